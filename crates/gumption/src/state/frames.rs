//! The frames of an agent's recursive calls. Each is a small agent of its own.

use alloc::{collections::BTreeMap, vec::Vec};

use gumption_nodes::{Status, api::Ends};

use super::core::Core;
use crate::store::{Column, FRAMES};

/// One agent's recursive calls. Frames are numbered from 1; 0 is the agent itself.
#[derive(Clone, Default)]
pub(crate) struct Frames {
    pub records: Vec<Frame>,
    pub free: Vec<u32>,
    /// The frame in which a suspended tick goes on.
    pub current: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Frame {
    pub core: Core,
    /// With its scratch words at the end. Empty while the frame is free.
    pub words: Vec<u64>,
    pub parent: u32,
    pub depth: u32,
    pub routine: u32,
    /// The time past which its callers' timeouts let nothing go.
    pub ceiling: u64,
    /// Whether it is inside a parallel or a timeout of a caller's.
    pub holds_time: bool,
    /// Whether it is under a caller's node that holds.
    pub is_inside_hold: bool,
    /// Whether its caller's lane has it as its leaf.
    pub is_committed: bool,
    /// Until then: the ends after which its callers may come back to their running branch. `None` if they have none to abort.
    pub comes_back: Option<Ends>,
    /// The site for which it is being aborted.
    pub displacer: u32,
    pub answer: Option<Answer>,
}

/// Why a frame has handed control back to its caller.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Answer {
    /// It has reached its first leaf, so its callers must displace theirs.
    WantsToCommit,
    Decided(Status),
    /// It has delivered its aborts.
    Emptied,
}

impl Frames {
    pub(crate) fn of(columns: &mut [Column], row: usize) -> &mut Self {
        columns[FRAMES].get_mut(row).expect("a tree that calls itself has frames")
    }

    pub(crate) fn get(&self, frame: u32) -> &Frame {
        &self.records[frame as usize - 1]
    }

    pub(crate) fn get_mut(&mut self, frame: u32) -> &mut Frame {
        &mut self.records[frame as usize - 1]
    }

    /// Records for another version of the behavior, in which the same frames are running but for those that `carried` lacks.
    pub(crate) fn succeeding(&self, mut carried: BTreeMap<u32, (Core, Vec<u64>, u32)>) -> Self {
        let heir = |(frame, old): (u32, &Frame)| match carried.remove(&frame) {
            Some((core, words, routine)) => Frame {
                core,
                words,
                routine,
                parent: old.parent,
                depth: old.depth,
                is_committed: true,
                ..Frame::default()
            },
            None => Frame::default(),
        };
        let records: Vec<_> = (1..).zip(&self.records).map(heir).collect();
        let free = (1..).zip(&records).filter(|(_, record)| record.words.is_empty()).map(|(frame, _)| frame).collect();
        Self { records, free, current: 0 }
    }

    pub(crate) fn len(&self) -> usize {
        self.records.len()
    }

    pub(crate) fn in_use(&self) -> impl Iterator<Item = u32> {
        (1..).zip(&self.records).filter(|(_, record)| !record.words.is_empty()).map(|(frame, _)| frame)
    }
}
