//! What a picture of a tree says about each node, and where it puts it. `gumption draw` and the editor share it.

mod card;
mod layout;
mod look;

pub use crate::{
    card::{Card, Part, cards, title},
    layout::{COLUMN_GAP, Item, Place, place},
    look::{Look, Shape},
};
