//! The game's end of the debug link.

mod attachment;
mod board;
mod jobs;
mod names;
mod open;
mod reload;
mod state;
mod watch;
mod words;

pub use self::open::DebugLink;
