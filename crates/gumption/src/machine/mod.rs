//! The interpreter. It neither recurses nor allocates, can stop between any two steps, and knows no particular node.
//!
//! [`steady`] handles the tick in which nothing changes, and hands anything else to the [`interpreter`].

mod abort;
mod action;
mod carry;
mod carry_frames;
mod carry_level;
mod driver;
mod engine;
mod frames;
mod game;
mod handover;
mod hold;
mod instant;
mod interpreter;
mod planning;
mod reset;
mod sat_out;
mod side_lane;
mod squad;
mod standstill;
mod steady;
mod step;
mod tracing;
mod watch;

#[cfg(feature = "debug")]
pub(crate) use self::game::Forced;
pub use self::steady::{CallOutline, GuardOutline, OpOutline, Outline, Start};
pub(crate) use self::{
    carry::{carry, copy_keys, move_sent},
    engine::Engine,
    steady::Unsteady,
};
