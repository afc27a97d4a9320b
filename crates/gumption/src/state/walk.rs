//! Goes through what runs under a leaf, into parallels and recursive calls, with no recursion of its own.

use alloc::vec::Vec;

use gumption_nodes::api::Role;

use super::{
    core::Leaf,
    lanes::{Level, leaf, since},
};
use crate::program::{Program, ROOT_LANE};

/// A lane, in a walk in document order. It borrows nothing, so the state may change between its steps.
pub(crate) struct Walk {
    pub frame: u32,
    pub lane: u32,
    origin: (u32, u32),
    callers: Vec<(u32, u32)>,
}

impl Walk {
    pub(crate) fn from(frame: u32, lane: u32) -> Self {
        Self { frame, lane, origin: (frame, lane), callers: Vec::new() }
    }

    /// The lane's leaf, unless its abort is owed. `level` is that of the frame, here and below.
    pub(crate) fn leaf(&self, program: &Program, level: Level<'_>) -> Option<Leaf> {
        Some(leaf(program, level, self.lane)).filter(|leaf| leaf.is_live())
    }

    /// Goes to the first lane under the leaf, or else as [`pass`](Self::pass) does.
    pub(crate) fn enter(&mut self, program: &Program, level: Level<'_>) -> bool {
        let leaf = self.leaf(program, level).filter(|leaf| !leaf.has(Leaf::RESTART));
        match leaf.map(|leaf| program.op(leaf.pc()).role) {
            Some(Role::Fork { first_lane, .. }) => self.lane = first_lane,
            Some(Role::Call(_)) => {
                self.callers.push((self.frame, self.lane));
                (self.frame, self.lane) = (since(program, level, self.lane) as u32, ROOT_LANE);
            }
            _ => return self.pass(program),
        }
        true
    }

    /// Goes to the next lane that is not under this one. Says whether there is one.
    pub(crate) fn pass(&mut self, program: &Program) -> bool {
        while (self.frame, self.lane) != self.origin {
            let fork = program.lane(self.lane).fork;
            if self.lane == ROOT_LANE {
                (self.frame, self.lane) = self.callers.pop().unwrap_or(self.origin);
            } else if program.lanes.get(self.lane as usize + 1).is_some_and(|following| following.fork == fork) {
                self.lane += 1;
                return true;
            } else {
                self.lane = program.op(fork).lane;
            }
        }
        false
    }
}

/// Whether a lane stands still by its own node's doing.
pub(crate) fn is_still(program: &Program, (_, words): Level<'_>, lane: u32) -> bool {
    program.lane(lane).standstill.is_some_and(|(slot, _)| slot.get(words).is_still)
}

/// Whether a node holds, at or under the site `top`, which the walk's first leaf is under.
pub(crate) fn holds<'a>(program: &Program, level_of: impl Fn(u32) -> Level<'a>, mut walk: Walk, top: u32) -> bool {
    loop {
        let level = level_of(walk.frame);
        let Some(leaf) = walk.leaf(program, level).filter(|_| !is_still(program, level, walk.lane)) else {
            if walk.pass(program) { continue } else { return false }
        };
        let site =
            if leaf.has(Leaf::RESTART) { since(program, level, walk.lane) as u32 } else { program.op(leaf.pc()).site };
        if program.holder(site).is_some_and(|holder| holder >= top || walk.frame != walk.origin.0) {
            return true;
        }
        if !walk.enter(program, level) {
            return false;
        }
    }
}
