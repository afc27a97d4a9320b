//! Which agents of a block are due in a frame, when some sleep or are ticked less often.

use alloc::vec::Vec;
use core::ops::Range;

use super::handle::BLOCK;
use crate::shared_blackboard::{BoardWatch, SharedBlackboard};

const GROUP: usize = u64::BITS as usize;
const GROUPS: usize = BLOCK / GROUP;

/// Slots are in groups of 64, so that a frame looks only at the groups in which someone is due.
#[derive(Clone)]
pub(super) struct Schedule {
    asleep: [u64; GROUPS],
    /// No sleeper in the group is due before this.
    earliest: [u64; GROUPS],
    wake_times: Vec<u64>,
    /// The frames from one turn to the next. Empty if that is 1 for all.
    intervals: Vec<u8>,
    /// The shared blackboards of sleepers.
    boards: Vec<BoardWatch>,
    /// A sleeper has been loaded, and may lack its blackboard.
    pub has_newcomers: bool,
}

impl Schedule {
    pub(super) fn new() -> Self {
        Self {
            asleep: [0; GROUPS],
            earliest: [u64::MAX; GROUPS],
            wake_times: alloc::vec![0; BLOCK],
            intervals: Vec::new(),
            boards: Vec::new(),
            has_newcomers: false,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.wake_times[..]) + self.intervals.len()
    }

    pub(super) fn set_interval(&mut self, slot: usize, frames: u8) {
        if frames > 1 || !self.intervals.is_empty() {
            self.intervals.resize(BLOCK, 1);
            self.intervals[slot] = frames.max(1);
        }
    }

    /// A slot's interval, and until when it sleeps.
    #[cfg(feature = "save")]
    pub(super) fn of(&self, slot: usize) -> (Option<u8>, Option<u64>) {
        (self.intervals.get(slot).copied().filter(|&frames| frames > 1), self.sleeps_until(slot))
    }

    pub(super) fn sleeps_until(&self, slot: usize) -> Option<u64> {
        (self.asleep[slot / GROUP] >> (slot % GROUP) & 1 == 1).then(|| self.wake_times[slot])
    }

    pub(super) fn put_to_sleep(&mut self, slot: usize, until: u64, board: Option<(&SharedBlackboard, usize)>) {
        self.asleep[slot / GROUP] |= 1 << (slot % GROUP);
        self.wake_times[slot] = until;
        self.earliest[slot / GROUP] = self.earliest[slot / GROUP].min(until);
        if let Some((board, seen)) = board.filter(|(board, _)| self.boards.iter().all(|watch| !watch.is_of(board))) {
            self.boards.push(board.watch(seen));
        }
    }

    /// Says whether it was asleep.
    pub(super) fn wake(&mut self, slot: usize) -> bool {
        let (group, bit) = (&mut self.asleep[slot / GROUP], 1 << (slot % GROUP));
        core::mem::replace(group, *group & !bit) & bit != 0
    }

    /// Asks `wakes` about those whose time has come by `clock`, and about all once a shared blackboard has changed.
    /// It is told whether their time has come.
    pub(super) fn wake_due(&mut self, clock: u64, mut wakes: impl FnMut(usize, bool) -> bool) {
        let mut any_news = core::mem::take(&mut self.has_newcomers);
        self.boards.retain_mut(|watch| watch.has_changed().inspect(|&has_changed| any_news |= has_changed).is_some());
        for group in 0..GROUPS {
            if self.earliest[group] > clock && !any_news {
                continue;
            }
            self.earliest[group] = u64::MAX;
            for slot in Bits(self.asleep[group]).map(|bit| group * GROUP + bit) {
                let is_due = self.wake_times[slot] <= clock;
                if (is_due || any_news) && wakes(slot, is_due) {
                    self.wake(slot);
                } else {
                    self.earliest[group] = self.earliest[group].min(self.wake_times[slot]);
                }
            }
        }
    }

    /// Staggered by slot, so that each frame has its share of the seldom ticked.
    #[inline]
    fn has_turn(&self, slot: usize, frame: u64) -> bool {
        self.intervals.get(slot).is_none_or(|&frames| (frame + slot as u64).is_multiple_of(frames.into()))
    }

    /// The first slot that is due in this frame.
    #[inline]
    pub(super) fn next_due(&self, slots: Range<usize>, frame: u64) -> Option<usize> {
        let mut slot = self.first(slots.clone(), false)?;
        while !self.has_turn(slot, frame) {
            slot = self.first(slot + 1..slots.end, false)?;
        }
        Some(slot)
    }

    /// The first run of slots that are due in this frame.
    #[inline]
    pub(super) fn next_run(&self, slots: Range<usize>, frame: u64) -> Option<Range<usize>> {
        let start = self.next_due(slots.clone(), frame)?;
        // With intervals a run is short, so it is not worth a search to the block's end.
        let most = if self.intervals.is_empty() { slots.end } else { slots.end.min(start + GROUP) };
        let end = self.first(start..most, true).unwrap_or(most);
        Some(start..(start..end).find(|&slot| !self.intervals.is_empty() && !self.has_turn(slot, frame)).unwrap_or(end))
    }

    /// The first slot that is asleep, or the first that is not.
    #[inline(always)]
    fn first(&self, slots: Range<usize>, is_asleep: bool) -> Option<usize> {
        let mut slot = slots.start;
        while slot < slots.end {
            let asleep = self.asleep[slot / GROUP];
            match (if is_asleep { asleep } else { !asleep }) >> (slot % GROUP) {
                0 => slot += GROUP - slot % GROUP,
                found => return Some(slot + found.trailing_zeros() as usize).filter(|&slot| slot < slots.end),
            }
        }
        None
    }
}

/// The positions of the ones, lowest first.
struct Bits(u64);

impl Iterator for Bits {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
