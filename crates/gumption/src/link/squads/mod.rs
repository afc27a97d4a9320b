//! The game's squads and waiting signals. Members are found among the link's copies of agents, and the rest is read
//! from their shared blackboards.

mod holders;
mod members;
mod search;

pub(super) use self::{holders::HolderNaming, search::search};
