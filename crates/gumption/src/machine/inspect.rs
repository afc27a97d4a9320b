//! An agent's state, as the traces that explain, count and record it read it.

use alloc::boxed::Box;

use gumption_script::value::Value;

use super::{
    Activity,
    frames::Frames,
    state::{Leaf, Pause},
};
use crate::{
    blackboard::{KeyInfo, KeyRows},
    program::{Code, PARKED_LANE},
    random,
    store::{Column, KEYS},
};

/// A site in one recursive call, or with frame zero in the agent itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Locus {
    pub frame: u32,
    pub site: u32,
}

/// The keys that one frame can reach.
#[derive(Clone, Copy)]
pub(crate) struct Keys<'a> {
    rows: Option<&'a KeyRows>,
    row: usize,
    frame: u32,
}

impl<'a> Keys<'a> {
    pub(super) fn of(columns: &'a [Box<dyn Column>], row: usize, frame: u32) -> Self {
        Self { rows: columns.get(KEYS).and_then(|column| column.downcast()), row, frame }
    }

    pub(crate) fn get(self, slot: u32) -> Option<(&'a KeyInfo, Option<&'a Value>)> {
        let rows = self.rows.filter(|rows| self.frame != 0 || (slot as usize) < rows.table.own)?;
        Some((rows.table.keys.get(slot as usize)?, rows.read(self.row, rows.address(self.row, self.frame, slot))))
    }
}

/// Tells whether an agent is as a trace last saw it, but for its keys and its tasks' own state.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Mark {
    pub clock: u64,
    /// The time that has been handed in and not used.
    pending: u64,
    print: u64,
    /// What `print` would be after a wake.
    woken: u64,
}

impl Mark {
    /// Whether the agent has at most been woken, or let time pass as a crowd's sleepers do.
    pub(crate) fn follows(self, earlier: Self) -> bool {
        let is_idle = self.clock > earlier.clock && self.pending == 0;
        [earlier.print, earlier.woken].contains(&self.print)
            && self.pending == earlier.pending
            && (self.clock == earlier.clock || is_idle)
    }

    /// Of one that follows the other: whether a wake has changed it.
    #[cfg(feature = "save")]
    pub(crate) fn differs_from(self, earlier: Self) -> bool {
        self.print != earlier.print
    }

    /// Whether it is as a wake would have left the other.
    #[cfg(feature = "save")]
    pub(crate) fn is_woken_from(self, earlier: Self) -> bool {
        self.print == earlier.woken
    }
}

impl<'a> Activity<'a> {
    #[cfg(feature = "save")]
    pub(crate) fn own_keys(self) -> Keys<'a> {
        Keys { rows: self.key_rows(), row: self.index, frame: 0 }
    }

    fn frame_numbers(self) -> impl Iterator<Item = u32> + 'a {
        core::iter::once(0).chain(self.frames().into_iter().flat_map(Frames::in_use))
    }

    /// Where control can come back to, each with the frame that it has called, if it is a recursive call.
    pub(crate) fn live_leaves(self) -> impl Iterator<Item = (Locus, Option<u32>)> + 'a {
        let lanes = || self.program.lane_order.iter().copied().chain([PARKED_LANE]);
        self.frame_numbers().flat_map(move |frame| lanes().map(move |lane| (frame, lane))).filter_map(
            move |(frame, lane)| {
                let leaf = Some(self.leaf(frame, lane)).filter(|leaf| leaf.is_live() && !leaf.has(Leaf::RESTART))?;
                let op = self.program.op(leaf.pc());
                let callee = matches!(op.code, Code::Call { .. }).then(|| self.since(frame, lane) as u32);
                let has_leaf_below =
                    matches!(op.code, Code::Fork { first_lane, .. } if self.has_leaf_in(frame, first_lane));
                (!has_leaf_below).then_some((Locus { frame, site: op.site }, callee))
            },
        )
    }

    /// A parallel can be undecided with no child running, if it tries some of them again in the next tick.
    fn has_leaf_in(self, frame: u32, first_lane: u32) -> bool {
        let last = (first_lane..).find(|&lane| self.program.lane(lane).is_last).unwrap_or(first_lane);
        (first_lane..=last).any(|lane| !self.leaf(frame, lane).is_empty())
    }

    /// The site of the option that each utility node last ran, unless that failed.
    pub(crate) fn choices(self) -> impl Iterator<Item = u32> + 'a {
        self.frame_numbers().flat_map(move |frame| {
            self.program.utilities.iter().filter_map(move |utility| {
                let &[choice, _, trying, ..] = &self.parts(frame).1[utility.slot as usize..] else { return None };
                Some(utility.options[(if trying == 0 { choice } else { trying } as usize).checked_sub(1)?].site)
            })
        })
    }

    pub(crate) fn mark(self) -> Mark {
        let mix = |sum: u64, word: u64| random::next(&mut (sum.rotate_left(5) ^ word));
        let (mut print, mut woken) = (0, 0);
        for frame in self.frame_numbers() {
            let (core, words) = self.parts(frame);
            let fixed = [core.since, core.leaf.0.into(), (core.pause.0 & !Pause::LASTING).into()];
            (print, woken) = (fixed.into_iter().fold(print, mix), fixed.into_iter().fold(woken, mix));
            let mut naps = self.program.naps.iter().copied().peekable();
            for (slot, &word) in (0..).zip(words) {
                let awake = naps.next_if_eq(&slot).map_or(word, |_| word.min(1));
                (print, woken) = (mix(print, word), mix(woken, awake));
            }
        }
        Mark { clock: self.core.clock, pending: self.core.clock.wrapping_sub(self.core.cursor), print, woken }
    }
}
