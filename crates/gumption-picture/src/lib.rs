//! What a picture of a tree says about each node, and where it puts it. `gumption draw` and the editor share it.
//!
//! **This crate has no stable API.** It is a part of the `gumption` program.

mod card;
mod layout;
mod look;

pub use crate::{
    card::{Card, Part, cards, title},
    layout::{COLUMN_GAP, Item, Place, place},
    look::{Look, Shape},
};
