//! The server and the page behind `gumption edit`.
//!
//! **This crate has no stable API.** It is a part of the `gumption` program.
//!
//! The page holds the `.bt` text of each file that is being edited. The server reads and writes files, turns text into a
//! picture with its problems, runs trials on the real engine, and replays what a game or a file has recorded.

mod api;
mod catalog;
mod debug;
mod document;
mod editing;
mod encoding;
mod error;
mod folder;
mod frame;
mod likeness;
mod outline;
mod places;
mod refactor;
mod relocate;
mod server;
mod survey;
mod trial;
mod values;
mod wire;

pub use crate::{error::Error, server::Editor};
