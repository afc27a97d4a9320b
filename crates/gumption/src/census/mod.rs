//! What many agents are doing, found by looking at them between ticks, so that their ticks need no trace.
//!
//! Each agent has a [`Trail`], which is brought up to date only when the agent's [`fingerprint`] has changed.

mod crowd;
mod layout;
mod shares;
mod suspicion;
mod trail;

pub use self::{crowd::Census, shares::NodeShare, suspicion::Suspicion};
#[cfg(feature = "debug")]
pub(crate) use self::{
    layout::Layout,
    shares::{Count, Shares},
    suspicion::{Durations, Signs},
    trail::{Trail, fingerprint},
};
