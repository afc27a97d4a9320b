//! The job board.

mod choosing;
mod endings;
mod errors;
mod panics;
mod properties;
mod reservations;
mod yard;

// The module must build here too, where it can reach only what any game can.
extern crate alloc;
use gumption::*;
#[allow(dead_code, unreachable_pub, unused_imports)]
#[path = "../../src/jobs/mod.rs"]
mod as_a_game_would_write_it;
