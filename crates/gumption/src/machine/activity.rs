//! Reading an agent's state.

use alloc::vec::Vec;
use core::fmt;

use super::{
    frames::Frames,
    state::{Core, Leaf},
};
use crate::{
    Place,
    board::KeyRows,
    program::{Code, PARKED_LANE, Program, ROOT_LANE},
    store::{FRAMES, KEYS, REMARKS, Remarks, Store},
    tree::Value,
};

/// What an agent is doing.
#[derive(Clone, Copy)]
pub struct Activity<'a> {
    pub(crate) program: &'a Program,
    pub(crate) core: &'a Core,
    pub(crate) store: Option<&'a Store>,
    pub(crate) index: usize,
}

impl<'a> Activity<'a> {
    /// Whether the last tick ran out of steps before it was decided.
    pub fn is_suspended(self) -> bool {
        self.core.pause.pc() != 0
    }

    /// The actions, waits and `running` nodes that have started and not ended, in document order.
    pub fn active(self) -> impl Iterator<Item = Place<'a>> {
        let program = self.program;
        let (mut frame, mut lanes, mut callers) = (0, self.busy_lanes(0), Vec::new());
        core::iter::from_fn(move || {
            loop {
                let Some(lane) = lanes.next() else {
                    (frame, lanes) = callers.pop()?;
                    continue;
                };
                let op = program.op(self.leaf(frame, lane).pc());
                match op.code {
                    Code::Action { .. } | Code::Wait { .. } | Code::Idle => {
                        return Some(Place { program, site: op.site });
                    }
                    Code::Call { .. } => {
                        let callee = self.since(frame, lane) as u32;
                        callers.push((
                            core::mem::replace(&mut frame, callee),
                            core::mem::replace(&mut lanes, self.busy_lanes(callee)),
                        ));
                    }
                    _ => {}
                }
            }
        })
    }

    /// The last task that gave a reason for failing, and the reason. A reset clears it.
    pub fn failure(self) -> Option<(Place<'a>, &'a str)> {
        let (site, reason) = self.store?.columns.get(REMARKS)?.get::<Remarks>(self.index)?.failure.as_ref()?;
        Some((Place { program: self.program, site: *site }, reason))
    }

    /// The entry tree's keys by name, each with its value if it has one. Shared keys are as the agent last saw them.
    pub fn keys(self) -> impl Iterator<Item = (&'a str, Option<&'a Value>)> {
        let values = self.key_rows().map_or(&[][..], |rows| rows.row(self.index));
        self.program.keys.by_name.iter().map(move |(name, &slot)| (&**name, values[slot as usize].as_ref()))
    }

    pub(crate) fn key_rows(self) -> Option<&'a KeyRows> {
        self.store?.columns.get(KEYS)?.downcast()
    }

    /// The lanes of a frame that have a leaf, in the order of those.
    fn busy_lanes(self, frame: u32) -> impl Iterator<Item = u32> + 'a {
        let position = move |lane: u32| {
            Some(self.leaf(frame, lane)).filter(|leaf| !leaf.is_empty() && !leaf.has(Leaf::RESTART)).map(Leaf::pc)
        };
        let mut lanes =
            self.program.lane_order.iter().copied().filter(move |&lane| position(lane).is_some()).peekable();
        let mut parked = position(PARKED_LANE);
        core::iter::from_fn(move || {
            let is_next = |parked: &mut u32| lanes.peek().is_none_or(|&lane| Some(*parked) < position(lane));
            parked.take_if(is_next).map(|_| PARKED_LANE).or_else(|| lanes.next())
        })
    }

    pub(crate) fn frames(self) -> Option<&'a Frames> {
        self.store?.columns.get(FRAMES)?.get(self.index).filter(|_| !self.program.routines.is_empty())
    }

    pub(crate) fn parts(self, frame: u32) -> (&'a Core, &'a [u64]) {
        let Some(store) = self.store else { return (self.core, &[]) };
        match (frame != 0).then(|| self.frames()).flatten() {
            Some(frames) => (&frames.get(frame).core, &frames.get(frame).words),
            None => (self.core, &store.words[self.index * self.program.shape.words..][..self.program.shape.words]),
        }
    }

    pub(crate) fn leaf(self, frame: u32, lane: u32) -> Leaf {
        if frame == 0 && lane == ROOT_LANE {
            return self.core.leaf;
        }
        let (core, words) = self.parts(frame);
        if lane == ROOT_LANE {
            core.leaf
        } else {
            words.get(self.program.lane(lane).slot as usize).map_or(Leaf::NONE, |&word| Leaf(word as u32))
        }
    }

    pub(crate) fn since(self, frame: u32, lane: u32) -> u64 {
        let (core, words) = self.parts(frame);
        if lane == ROOT_LANE { core.since } else { words[self.program.lane(lane).slot as usize + 1] }
    }
}

impl fmt::Debug for Activity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.active()).finish()
    }
}
