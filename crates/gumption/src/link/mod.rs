//! The game's end of the debug link.

mod attachment;
mod board;
mod breakpoints;
mod expression;
mod jobs;
mod marks;
mod names;
mod nodes;
mod open;
mod query;
mod reload;
mod run;
mod sampling;
mod search;
mod squads;
mod state;
mod statistics;
mod survey;
mod ticks;
mod tracing;
mod watch;
mod words;

pub use self::open::DebugLink;
