//! The server and the page behind `gumption edit`.
//!
//! The page holds the one document, which is `.bt` text. The server reads and writes files, turns text into a
//! picture with its problems, and runs trials on the real engine.

mod api;
mod catalog;
mod document;
mod encoding;
mod error;
mod folder;
mod outline;
mod places;
mod server;
mod trial;

pub use crate::{error::Error, server::Editor};
