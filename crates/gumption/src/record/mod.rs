//! Recording an agent in a game, and running it again without one.
//!
//! A [`Recorder`] keeps only what came from outside the engine: time, tasks' answers and writes. A [`Replay`] runs the
//! real engine on stand-in tasks that answer from it, so every trace works on a replay as it does in the game.

mod behaviors;
mod budget;
pub(crate) mod buffer;
mod compare;
mod entry;
mod input;
mod keys;
mod lookup;
mod names;
#[cfg(feature = "debug")]
mod naming;
mod recorder;
mod recording;
mod replay;
mod tasks;

pub use self::{
    compare::Difference,
    input::{Input, ReplayedTick},
    names::Names,
    recorder::Recorder,
    recording::Recording,
    replay::Replay,
};
