//! What a picture of a tree says about each node, and where it puts it. `gumption draw` and the editor share it.
//!
//! **This crate has no stable API.** It is a part of the `gumption` program.

mod card;
mod layout;
mod line;
mod look;
mod picture;

pub use crate::{
    card::{Card, Part, title},
    layout::{COLUMN_GAP, Item, Place, place},
    look::{Look, Shape},
    picture::{Arrow, Picture, Role},
};
