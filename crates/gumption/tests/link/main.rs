//! The game's end of the debug link, as an editor sees it.

mod absence;
mod board;
mod control;
mod reloading;
mod roster;
mod safety;
mod support;
