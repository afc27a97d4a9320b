//! Tells in a few instructions whether an agent has moved on.

use super::trail::lanes;
use crate::{
    program::{Lane, Program, SIDE_LANE},
    state::{Activity, Core},
    store::Store,
};

/// What a fingerprint needs of a program, so that a loop over agents can keep it in registers.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprints<'a> {
    program: &'a Program,
    /// Those of its parallels.
    lanes: &'a [Lane],
    has_frames: bool,
}

impl<'a> Fingerprints<'a> {
    #[inline(always)]
    pub(crate) fn new(program: &'a Program) -> Self {
        let lanes = program.lanes.get(SIDE_LANE as usize + 1..).unwrap_or_default();
        Self { program, lanes, has_frames: !program.routines.is_empty() }
    }

    /// Of the agent in a row. It differs when the agent's trail would, and is never zero.
    #[inline(always)]
    pub(crate) fn of(self, core: &Core, store: Option<&Store>, row: usize) -> u32 {
        let mut rest = core.since;
        if core.leaf.is_empty() || self.has_frames {
            rest = of_whole_state(self.program, core, store, row);
        } else if !self.lanes.is_empty() {
            let words = store.map_or(&[][..], |store| store.words_from(row * self.program.shape.words));
            for lane in self.lanes {
                if let Some(&[leaf, since]) = words.get(lane.slot as usize..lane.slot as usize + 2) {
                    rest = mix(rest, leaf.rotate_left(32) ^ since);
                }
            }
        }
        (mix(u64::from(core.leaf.0) | u64::from(core.control.0) << 32, rest) >> 32) as u32 | 1
    }
}

#[inline(always)]
fn mix(sum: u64, word: u64) -> u64 {
    (sum.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// With nothing running, the nodes' words say which option it took last.
#[inline(never)]
fn of_whole_state(program: &Program, core: &Core, store: Option<&Store>, index: usize) -> u64 {
    let agent = Activity { program, core, store, index };
    if core.leaf.is_empty() {
        return agent.parts(0).1[..program.node_words].iter().copied().fold(0, mix);
    }
    lanes(agent).fold(0, |sum, (frame, lane)| mix(mix(sum, agent.leaf(frame, lane).0.into()), agent.since(frame, lane)))
}
