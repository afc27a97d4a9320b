//! The game's end of the debug link, as an editor sees it.

mod abilities;
mod absence;
mod board;
mod breakpoints;
mod control;
mod hashes;
mod history;
mod reloading;
mod roster;
mod safety;
mod search;
mod statistics;
mod support;
