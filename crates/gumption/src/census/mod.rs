//! What many agents are doing, found by looking at them between ticks, so that their ticks need no trace.
//!
//! Each agent has a trail. The debug link brings it up to date only when the agent's fingerprint has changed.

mod crowd;
#[cfg(feature = "debug")]
mod fingerprint;
mod layout;
mod shares;
mod suspicion;
mod trail;

pub use self::{crowd::Census, shares::NodeShare, suspicion::Suspicion};
#[cfg(feature = "debug")]
pub(crate) use self::{
    fingerprint::Fingerprints,
    layout::Layout,
    shares::{Count, Shares},
    suspicion::{Durations, Signs},
    trail::Trail,
};
