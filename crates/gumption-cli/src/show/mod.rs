//! Output for people to read.

mod census;
pub(crate) mod crowd;
pub(crate) mod names;
pub(crate) mod statistics;
pub(crate) mod terminal;
pub(crate) mod trace;
