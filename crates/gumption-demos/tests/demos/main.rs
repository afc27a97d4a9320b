//! The story of each game over many seeds, and the screen around them.

mod colony;
mod guard;
mod overworld;
mod support;
