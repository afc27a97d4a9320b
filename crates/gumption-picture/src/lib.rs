//! What a picture of a tree says about each node, and where it puts it. `gumption draw` and the editor share it.
//!
//! **This crate has no stable API.** It is a part of the `gumption` program.

mod arrange;
mod card;
pub mod chart;
mod geometry;
mod layout;
mod line;
mod look;
mod picture;
mod planned;

pub use crate::{
    arrange::{Figure, Form, Placed, arrange},
    card::{Card, Part, has_flag, title, visible},
    geometry::{Point, Rect, Size},
    layout::{COLUMN_GAP, Item, Place, place},
    line::{guard_rows, line_rows},
    look::{Look, Shape},
    picture::{Arrow, Picture, Role},
    planned::{planned_trees, plans_children},
};
