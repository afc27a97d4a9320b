//! The small games behind `gumption demo`. They use only gumption's public API, and their AI is in `trees/`.
//!
//! **This crate has no stable API.** It is a part of the `gumption` program.
//!
//! A [`Game`] is a simulation that knows no screen, and ticks its agents through an [`Observer`].
//! [`narrate`] prints its story. With a [`View`] it can be [played](play) in the terminal.

pub mod colony;
pub mod guard;
pub mod lumberjack;
pub mod overworld;
pub mod stealth;

mod choices;
mod dice;
mod error;
mod game;
mod live;
mod point;
mod save_file;
mod screen;
mod tile;
mod watch;

pub use crate::{
    choices::Choices,
    error::Error,
    game::{Game, narrate},
    live::narrate_live,
    point::Point,
    save_file::{load, save},
    screen::{AgentView, CharacterView, Shell, View, play},
    watch::{AgentId, Observer},
};
