//! Lays a checked tree out as a [`Program`](crate::program::Program), without recursion.

mod compiler;
mod finish;
mod layout;
mod skips;

pub(crate) use finish::{compile, default_budget};
