//! `plan` and `achieve`.
//!
//! The branch under one becomes a `graph` of moves. A `search` goes through that on `scratch` keys, and finds a
//! list of moves, which the agent keeps in its [`Planning`]. The node's ops then `follow` the list, going straight to
//! each check and step. So the sequences and selectors under it have no run of their own.

mod attempts;
mod build;
mod calls;
mod carry;
mod findings;
mod follow;
mod frontier;
mod graph;
mod index;
mod node;
mod progress;
mod questions;
mod scratch;
mod search;
mod think;

pub(crate) use self::node::{ACHIEVE, PLAN};
pub use self::{
    graph::{Act, Graph, Move, NOWHERE},
    node::{COST, Planner, lay_out_structure},
    progress::{Entry, Occasion, Progress},
    scratch::is_same,
    think::Planning,
};
