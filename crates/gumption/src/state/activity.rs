//! Reading an agent's state.

use core::fmt;

use gumption_script::value::Value;

use super::{
    core::{Control, Core, Leaf},
    frames::Frames,
    lanes::{active, leaf, since},
};
use crate::{
    place::Place,
    program::{Program, ROOT_LANE},
    shared_blackboard::{Link, SharedBlackboard},
    store::{FRAMES, KeyRows, Remarks, Store},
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
        self.core.control.pc() != 0
    }

    /// The actions, waits and `running` nodes that have started and not ended, in document order.
    pub fn active(self) -> impl Iterator<Item = Place<'a>> {
        active(self.program, move |frame| self.parts(frame)).map(|(_, place)| place)
    }

    /// The last task that gave a reason for failing, and the reason. A reset clears it.
    pub fn failure(self) -> Option<(Place<'a>, &'a str)> {
        let (site, reason) = Remarks::of(&self.store?.columns)?.failure(self.index)?;
        Some((Place { program: self.program, site: *site }, reason))
    }

    /// The entry tree's keys by name, each with its value if it has one. Shared keys are as the agent last saw them.
    pub fn keys(self) -> impl Iterator<Item = (&'a str, Option<&'a Value>)> {
        let values = self.key_rows().map_or(&[][..], |rows| rows.row(self.index));
        self.program.keys.by_name.iter().map(move |(name, &slot)| (&**name, values[slot as usize].as_ref()))
    }

    /// If not, it has no fault to take, has sent no signal and holds no entity.
    #[doc(hidden)]
    #[inline(always)]
    pub fn has_keys_or_fault(self) -> bool {
        let columns = self.store.map_or(&[][..], |store| &store.columns);
        KeyRows::of(columns).is_some()
            || self.mailbox().is_some()
            || self.core.control.has(Control::OVERFLOWED)
            || Remarks::of(columns).is_some_and(|remarks| remarks.has_fault(self.index))
    }

    pub(crate) fn key_rows(self) -> Option<&'a KeyRows> {
        KeyRows::of(&self.store?.columns)
    }

    pub(crate) fn shared_board(self) -> Option<&'a SharedBlackboard> {
        match self.store?.unused_link(self.index) {
            Some(Link::To(board)) => Some(board),
            _ => self.key_rows()?.shared_board(self.index),
        }
    }

    pub(crate) fn link(self) -> Option<Link> {
        if !self.core.control.has(Control::SHARING) {
            return self.store?.unused_link(self.index).cloned();
        }
        Some(self.shared_board().cloned().map_or(Link::Missing, Link::To))
    }

    /// Whether it has shared keys, and has been loaded without their blackboard.
    pub(crate) fn lacks_board(self) -> bool {
        self.core.control.has(Control::SHARING) && self.shared_board().is_none()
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

    /// What a suspended tick has in hand. It is empty for any other agent.
    #[cfg(feature = "save")]
    pub(crate) fn scratch(self, frame: u32) -> &'a [u64] {
        let shape = &self.program.shape;
        match self.store.filter(|_| self.is_suspended() && !self.core.control.has(Control::BUSY)) {
            None => &[],
            Some(store) if frame == 0 => store.scratch(shape, self.index),
            Some(_) => &self.parts(frame).1[shape.words..],
        }
    }

    /// Zero for the agent itself, and then those of its recursive calls.
    pub(crate) fn frame_numbers(self) -> impl Iterator<Item = u32> + 'a {
        core::iter::once(0).chain(self.frames().into_iter().flat_map(Frames::in_use))
    }

    pub(crate) fn leaf(self, frame: u32, lane: u32) -> Leaf {
        if frame == 0 && lane == ROOT_LANE {
            return self.core.leaf;
        }
        leaf(self.program, self.parts(frame), lane)
    }

    pub(crate) fn since(self, frame: u32, lane: u32) -> u64 {
        since(self.program, self.parts(frame), lane)
    }
}

impl fmt::Debug for Activity<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.active()).finish()
    }
}
