//! Tells in a few instructions whether an agent has moved on.

use super::trail::{has_one_lane, lanes};
use crate::state::Activity;

/// Differs when the agent's trail would. It is never zero.
#[inline(always)]
pub(crate) fn fingerprint(agent: Activity<'_>) -> u32 {
    let core = agent.core;
    let own = u64::from(core.leaf.0) | u64::from(core.control.pc()) << 32;
    let is_simple = !core.leaf.is_empty() && has_one_lane(agent.program);
    (mix(own, if is_simple { core.since } else { fingerprint_of_words(agent) }) >> 32) as u32 | 1
}

#[inline(always)]
fn mix(sum: u64, word: u64) -> u64 {
    (sum.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline(never)]
fn fingerprint_of_words(agent: Activity<'_>) -> u64 {
    if agent.core.leaf.is_empty() {
        return agent.parts(0).1[..agent.program.node_words].iter().copied().fold(0, mix);
    }
    let lane = |(frame, lane)| [agent.leaf(frame, lane).0.into(), agent.since(frame, lane)];
    lanes(agent).flat_map(lane).fold(0, mix)
}
