//! The small games behind `gumption demo`. They use only gumption's public API, and their AI is in `trees/`.
//!
//! A [`Game`] is a simulation that knows no screen, and ticks its agents through an [`Observer`].
//! [`narrate`] prints its story. With a [`View`] it can be [played](play) in the terminal.

pub mod colony;
pub mod guard;
pub mod lumberjack;
pub mod overworld;

mod choices;
mod game;
mod point;
mod screen;
mod watch;

pub use crate::{
    choices::Choices,
    game::{Game, narrate},
    point::Point,
    screen::{Mind, Portrait, Shell, View, play},
    watch::{MindId, Observer},
};
