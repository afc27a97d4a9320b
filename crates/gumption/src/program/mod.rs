//! A tree compiled to a flat list of ops, each with an edge for success and one for failure.
//!
//! Sequences, selectors, `if`, `invert` and the forcing decorators become edges and leave no op.
//! Their memory is implied by which leaf is running. Ops are in document order, each node's are
//! one stretch, and only loops jump backwards out of a child.

mod compile;
mod emit;

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

pub(crate) use compile::{Needs, compile};

use crate::{
    store::Shape,
    tree::{NodeId, TaskKind, Tree},
};

/// An op's position. Zero is no op, so that zeroed state is a fresh agent.
pub(crate) type Pc = u32;

/// Where every fresh run of the root starts.
pub(crate) const START: Pc = 1;

/// No word, column, watch, timeout or site.
pub(crate) const NONE: u32 = u32::MAX;

/// The lane of everything that is under no parallel.
pub(crate) const ROOT_LANE: u32 = 0;

/// The lane in which a late node keeps its running leaf while it tries other children.
pub(crate) const PARKED_LANE: u32 = 1;

pub(crate) struct Program {
    pub tree: Tree,
    pub ops: Vec<Op>,
    pub sites: Vec<Site>,
    pub watches: Vec<Watch>,
    pub lanes: Vec<Lane>,
    /// Every lane but the parked one, in document order.
    pub lane_order: Vec<u32>,
    pub timeouts: Vec<Timeout>,
    pub utilities: Vec<Utility>,
    pub menus: Vec<Box<[Target]>>,
    pub registers: Registers,
    pub shape: Shape,
    /// The first column of action state. Remarks come before it, if there are any.
    pub first_cell: usize,
    /// At least the steps that a tick without loops can take.
    pub most_steps: u32,
    /// Passes after which a loop with no count yields.
    pub loop_passes: u32,
}

pub(crate) struct Op {
    pub code: Code,
    /// Where control goes when the op's node fails, and when it succeeds.
    pub exits: [Pc; 2],
    /// Where it goes when the node has more to do.
    pub next: Pc,
    pub site: u32,
    pub lane: u32,
    /// The innermost timeout around the op.
    pub timeout: u32,
}

/// `slot` is the first of the node's words in an agent's row. Times are nanoseconds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Code {
    /// A condition or an instant.
    Test {
        call: u32,
    },
    Action {
        call: u32,
        cell: u32,
    },
    Wait {
        shortest: u64,
        longest: u64,
        tick_end: bool,
    },
    /// `running`
    Idle,
    Fixed(bool),
    /// The root has finished.
    Finish(bool),

    /// Starts a counted loop.
    StartCount {
        slot: u32,
    },
    /// Ends a pass of a counted loop, which has `result` if it was the last.
    Count {
        slot: u32,
        passes: u64,
        result: bool,
    },
    /// Ends a pass of an eager loop.
    Jump,
    /// Starts a yielding loop. Its words: passes in this tick, and the tick and time at which this pass began.
    StartLoop {
        slot: u32,
    },
    /// Ends a pass of a yielding loop. Its [`Yield`](Self::Yield) is the next op.
    Loop {
        slot: u32,
    },
    Yield,

    StartTimeout {
        timeout: u32,
    },
    /// Fails a success that came too late, under `compat.tick_end`.
    InTime {
        timeout: u32,
    },
    Expire,

    /// Its word is the time of the last stamp plus one.
    Cooldown {
        slot: u32,
        length: u64,
        after_any: bool,
    },
    Stamp {
        slot: u32,
        result: bool,
    },
    Limit {
        slot: u32,
        count: u64,
    },
    Tally {
        slot: u32,
        result: bool,
    },

    /// A parallel, which is a leaf of its own lane. Its words: successes, failures, the time at which
    /// each child starts, and the latest time that one reached.
    Fork {
        slot: u32,
        first_lane: u32,
        reactive: bool,
    },
    /// Ticks one child of a parallel.
    Branch {
        slot: u32,
        lane: u32,
        reactive: bool,
    },
    /// A child has finished. With `needed` such results the parallel is decided, and `next` closes it.
    Join {
        slot: u32,
        result: bool,
        needed: u32,
    },
    /// Every child has had its turn, and the parallel runs on.
    Gather {
        slot: u32,
    },
    Close {
        slot: u32,
        result: bool,
    },

    /// A late node's other child is running, so the parked leaf is aborted.
    Replace,

    Pick {
        menu: u32,
    },
    /// Its words: the position, then the order.
    Shuffle {
        slot: u32,
        menu: u32,
    },
    FirstShuffled {
        slot: u32,
        menu: u32,
    },
    NextShuffled {
        slot: u32,
        menu: u32,
        result: bool,
    },

    /// Enters a utility node: afresh, or `again` while one of its options runs.
    Weigh {
        utility: u32,
        again: bool,
    },
    /// Multiplies the score in `slot` by a scorer's, with `boost` as the compensation's strength.
    Consider {
        call: u32,
        slot: u32,
        boost: f64,
    },
    Choose {
        utility: u32,
    },
    EndOption {
        utility: u32,
        result: bool,
    },
}

/// A node at one of the places where `run` has expanded it. A site comes after its parent.
pub(crate) struct Site {
    pub node: NodeId,
    pub parent: u32,
    pub ops: Range<Pc>,
    /// The words of the node and of all that is under it.
    pub words: Range<u32>,
    pub scope: Scope,
    /// For failure and success: the parent's result, where it follows from this node's with no op between.
    pub decides: [Option<bool>; 2],
    pub task: Option<TaskKind>,
}

/// What stands around a node.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub lane: u32,
    /// The innermost timeout, in any lane.
    pub timeout: u32,
    /// The innermost watch in this lane.
    pub watch: u32,
    /// The op of the innermost node in this lane that must hear of an abort; zero if none.
    pub listener: Pc,
}

/// What a reactive node tries again while one of its children runs.
///
/// Control starts at `retry`. Reaching `child` means it has come back to the running child, and
/// reaching `end` or beyond means the node has finished without it.
pub(crate) struct Watch {
    pub retry: Pc,
    pub child: Pc,
    pub end: Pc,
    pub lane: u32,
    /// A late node's [`Replace`](Code::Replace) op; zero for any other.
    pub replace: Pc,
    pub outer: u32,
    /// A watch further out, spaced so that a search along the chain takes logarithmic time.
    skip: u32,
    depth: u32,
}

/// The root, or one child of a parallel: a stretch of the program with at most one running leaf.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    /// Its two words: the leaf, and the leaf's time. The root lane's are in the agent's core.
    pub slot: u32,
    pub fork: Pc,
    /// Where control goes once this child has had its turn.
    pub next: Pc,
    /// The lanes of one parallel are numbered in a row.
    pub is_last: bool,
}

pub(crate) struct Timeout {
    /// Its two words: its own deadline, and the time past which nothing under it may go.
    pub slot: u32,
    pub limit: u64,
    pub tick_end: bool,
    pub start: Pc,
    pub expire: Pc,
}

pub(crate) struct Utility {
    /// Its first word. The scores follow after [`Utility::SCORES`] words.
    pub slot: u32,
    pub margin: f64,
    pub hold: u64,
    pub options: Box<[Target]>,
    /// The first op of scoring.
    pub scoring: Pc,
}

impl Utility {
    pub(crate) const SCORES: u32 = 5;
}

/// A child that is picked at run time.
pub(crate) struct Target {
    pub start: Pc,
    /// An option's weight; under `random`, the sum of the weights up to this child's.
    pub weight: f64,
}

/// The words that belong to the machine and to no node. Each is [`NONE`] unless the tree needs it.
pub(crate) struct Registers {
    /// The random stream.
    pub random: u32,
    /// Counts ticks, so that loops and utility nodes can tell this one from earlier ones.
    pub tick: u32,
    /// The time at which a suspended tick ends, if later time is being held back.
    pub now: u32,
    /// The lane that an abort has reached.
    pub unwinding: u32,
    /// The first op of the branch that an abort is for.
    pub boundary: u32,
    /// The watch that parked a leaf, then the time that the leaf is due.
    pub parked: u32,
}

impl Program {
    pub(crate) fn op(&self, pc: Pc) -> &Op {
        &self.ops[pc as usize]
    }

    pub(crate) fn site(&self, site: u32) -> &Site {
        &self.sites[site as usize]
    }

    pub(crate) fn watch(&self, watch: u32) -> &Watch {
        &self.watches[watch as usize]
    }

    pub(crate) fn lane(&self, lane: u32) -> &Lane {
        &self.lanes[lane as usize]
    }

    /// The outermost watch, from `innermost` out, whose child starts after `passed`.
    #[inline]
    pub(crate) fn next_watch(&self, innermost: u32, passed: Pc) -> Option<u32> {
        self.outermost(innermost, |watch| watch.child > passed)
    }

    /// The innermost watch, from `innermost` out, whose node holds `pc`.
    pub(crate) fn watch_around(&self, innermost: u32, pc: Pc) -> u32 {
        let misses = |watch: &Watch| !(watch.retry..watch.end).contains(&pc);
        self.outermost(innermost, misses).map_or(innermost, |watch| self.watch(watch).outer)
    }

    /// The last of the run of watches, from `innermost` out, for which `holds` does.
    #[inline]
    fn outermost(&self, innermost: u32, holds: impl Fn(&Watch) -> bool) -> Option<u32> {
        let holds = |&watch: &u32| self.watches.get(watch as usize).is_some_and(&holds);
        let mut found = Some(innermost).filter(holds)?;
        while let Some(further) = [self.watch(found).skip, self.watch(found).outer].into_iter().find(holds) {
            found = further;
        }
        Some(found)
    }
}
