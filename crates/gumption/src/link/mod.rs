//! The game's end of the debug link.

mod attachment;
mod open;
mod state;
mod watch;

pub use self::open::DebugLink;
