//! The blackboard: an agent's own named values, which trees reach by slot.

mod board;
mod rows;
mod sharing;

pub use self::board::{Blackboard, KeyError, Output};
pub(crate) use self::rows::{Cell, KeyRows};
