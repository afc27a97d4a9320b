//! How gumption's editor talks to a running game, and the guarded server that both of them run.
//!
//! **This crate has no stable API**, and its messages are private. A game uses the `debug` feature of `gumption`.
//!
//! The editor asks and the game answers, so a game never waits for a page and queues nothing for one.

pub mod board;
mod connection;
mod directory;
mod game;
mod handover;
pub mod http;
pub mod message;
pub mod server;

pub use crate::{
    directory::{Directory, Listing},
    game::{Failure, Game},
};
