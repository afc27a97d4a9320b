//! A tree compiled to a flat list of ops, each with an edge for success and one for failure.
//!
//! Sequences, selectors, `if`, `invert` and the forcing decorators become edges and leave no op.
//! Their memory is implied by which leaf is running. Ops are in document order, each node's are
//! one stretch, and only loops jump backwards out of a child.

#[cfg(feature = "save")]
mod atlas;
mod compile;
mod emit;
mod emit_choice;
mod emit_compat;
mod matching;
mod op;
mod outlook;
mod pairing;
mod prints;

use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};
use core::ops::Range;

#[cfg(feature = "save")]
pub(crate) use atlas::{Atlas, Spot, WordUse};
pub(crate) use compile::{Limits, compile, most_steps};
pub(crate) use matching::Matching;
pub(crate) use op::{Code, Occasion, Op, Stage};
pub(crate) use outlook::{Ends, Outlook};
pub use pairing::{is_same_tree, pair_nodes};

use gumption_script::{diagnostic::NodeId, script::Script, value::Value};

use crate::{
    blackboard::KeyTable,
    check::{Amount, Consideration, Each, End},
    store::Shape,
    task::{Identity, Needs, StateCheck},
    task_kind::TaskKind,
    tree::Tree,
};

/// An op's position. Zero is no op, so that zeroed state is a fresh agent.
pub(crate) type Pc = u32;

/// The [`Abandon`](Code::Abandon) op.
pub(crate) const ABANDON: Pc = 1;

/// Where every fresh run of the root starts.
pub(crate) const START: Pc = 2;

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
    /// By site. Empty if the tree has neither instants nor recursive calls.
    pub outlooks: Vec<Outlook>,
    pub watches: Vec<Watch>,
    pub lanes: Vec<Lane>,
    /// Every lane but the parked one, in document order.
    pub lane_order: Vec<u32>,
    pub timeouts: Vec<Timeout>,
    pub utilities: Vec<Utility>,
    pub menus: Vec<Box<[Target]>>,
    pub considerations: Vec<Consideration>,
    pub scripts: Vec<Script>,
    pub keys: Arc<KeyTable>,
    pub routines: Vec<Routine>,
    pub calls: Vec<RecursiveCall>,
    /// The ops that a reset must visit besides the leaves, in the order in which it does.
    pub endings: Vec<Ending>,
    /// The words of the actions that can sleep.
    pub naps: Vec<u32>,
    /// For each use of a task, what it was bound to.
    pub identities: Vec<Identity>,
    /// For the uses of tasks that can refuse a saved state.
    pub state_checks: BTreeMap<u32, StateCheck>,
    /// Whether a tick might write a shared key.
    pub writes_shared_keys: bool,
    pub registers: Registers,
    pub shape: Shape,
    /// The words that belong to nodes. The registers follow.
    pub node_words: usize,
    /// The first column of tasks' states.
    pub first_cell: usize,
    /// For each of those columns, the needs of a task that has it.
    pub cells: Vec<Needs>,
    /// At least the steps that a tick without loops can take.
    pub most_steps: u32,
    pub limits: Limits,
    /// The recursive calls that an agent may have in progress at once.
    pub most_frames: u32,
    #[cfg(feature = "save")]
    pub atlas: std::sync::OnceLock<Atlas>,
}

/// A node at one of the places where `run` has expanded it. Sites are in document order.
pub(crate) struct Site {
    pub node: NodeId,
    pub parent: u32,
    /// Its place among its parent's children.
    pub index: u32,
    /// The site after the last one under it.
    pub end: u32,
    pub ops: Range<Pc>,
    /// The words of the node and of all that is under it.
    pub words: Range<u32>,
    pub scope: Scope,
    /// By how this node ends: how its parent does, where that follows with no op between.
    pub decides: [Option<End>; 3],
    pub task: Option<TaskKind>,
    pub kept: Kept,
}

/// What a node keeps in an agent's row, for carrying it into another version of the behavior.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kept {
    Nothing,
    /// Words that last as long as the node runs.
    Run {
        slot: u32,
        words: u32,
    },
    /// Words that outlive a run.
    Lasting {
        slot: u32,
        words: u32,
    },
    Parallel {
        slot: u32,
    },
    Shuffle {
        slot: u32,
    },
    Utility(u32),
    /// No words of its own, but its utility node's are about it.
    Option,
    Custom {
        slot: u32,
        cell: u32,
        call: u32,
    },
}

/// What stands around a node.
#[derive(Clone, Copy, PartialEq)]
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
    /// The running child.
    pub site: u32,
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
    /// The child of a parallel that it runs, or [`NONE`].
    pub site: u32,
    pub fork: Pc,
    /// Where control goes once this child has had its turn.
    pub next: Pc,
    /// The lanes of one parallel are numbered in a row.
    pub is_last: bool,
}

pub(crate) struct Timeout {
    /// Its two words: its own deadline, and the time past which nothing under it may go.
    pub slot: u32,
    pub limit: Amount,
    pub tick_end: bool,
    pub start: Pc,
    pub expire: Pc,
}

pub(crate) struct Utility {
    /// Its first word. The scores follow after [`Utility::SCORES`] words.
    pub slot: u32,
    pub margin: f64,
    pub hold: u64,
    pub options: Box<[UtilityOption]>,
    /// The first op of scoring.
    pub scoring: Pc,
    /// Unless it is [narrow](Self::NARROW), words in which it sorts its options once one has failed: how many are
    /// left, or zero if they are not sorted; then the options, the best last. They follow from the scores, so no save has them.
    pub ranking: u32,
}

impl Utility {
    pub(crate) const SCORES: u32 = 5;
    /// The most options among which the best is searched for anew after each failure.
    const NARROW: usize = 32;
}

pub(crate) struct UtilityOption {
    pub site: u32,
    pub start: Pc,
    pub weight: f64,
    /// Whether its hold outlasts a success.
    pub keeps_hold: bool,
    pub targets: Option<Targets>,
}

#[derive(Clone, Copy)]
pub(crate) struct Targets {
    pub each: Each,
    /// Its words: the current target's score, the weight, the next index, and the chosen target's score.
    pub slot: u32,
}

impl Targets {
    pub(crate) const WORDS: usize = 4;
}

/// A child that is picked at run time.
pub(crate) struct Target {
    pub start: Pc,
    /// Under `random`, the sum of the weights up to this child's.
    pub weight: f64,
    /// Under `switch`, its value, unless it is the default.
    pub case: Option<Value>,
}

/// A tree as recursive calls run it.
pub(crate) struct Routine {
    pub root: u32,
    /// Its [`StartLoop`](Code::StartLoop), which is its first op, and that op's words.
    pub start: Pc,
    pub pass: u32,
    pub parameters: Box<[u32]>,
}

pub(crate) struct RecursiveCall {
    pub routine: u32,
    /// A script for each parameter.
    pub arguments: Box<[u32]>,
    /// The word that holds its frame until that has a leaf. From then on the lane's time does.
    pub slot: u32,
    /// For a call that is the last thing its tree does, the words of the loop that this makes.
    pub pass: Option<u32>,
    /// Whether it is also the last thing its frame does, and so takes that frame over.
    pub reuses: bool,
}

/// A `finally` or a recursive call, which holds something that a reset must let go of.
pub(crate) struct Ending {
    /// Its [`Open`](Code::Open) or [`Call`](Code::Call).
    pub op: Pc,
    /// It comes after every leaf before this.
    pub after: Pc,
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
    /// The op that an abort goes back to after a clean-up; zero when none is running.
    pub resume: u32,
    /// The watch that parked a leaf, then the time that the leaf is due.
    pub parked: u32,
}

impl Program {
    #[inline]
    pub(crate) fn op(&self, pc: Pc) -> &Op {
        &self.ops[pc as usize]
    }

    #[inline]
    pub(crate) fn site(&self, site: u32) -> &Site {
        &self.sites[site as usize]
    }

    pub(crate) fn children(&self, site: u32) -> impl Iterator<Item = u32> + Clone {
        let end = self.site(site).end;
        let within = move |child: u32| (child < end).then_some(child);
        core::iter::successors(within(site + 1), move |&child| within(self.site(child).end))
    }

    pub(crate) fn has_coroutines(&self) -> bool {
        self.cells.iter().any(|needs| needs.is_coroutine)
    }

    /// Whether a column holds the states of coroutines.
    pub(crate) fn is_coroutine(&self, cell: u32) -> bool {
        self.cells.get(cell as usize - self.first_cell).is_some_and(|needs| needs.is_coroutine)
    }

    /// Whether the task at a site is an instant that cannot fail.
    pub(crate) fn is_sure(&self, site: u32) -> bool {
        let always_succeeds = |outlook: &Outlook| outlook.ends == Ends::of(true);
        self.site(site).task.is_some() && self.outlooks.get(site as usize).is_some_and(always_succeeds)
    }

    /// The child of `parent` that `site` is, or is under.
    pub(crate) fn child_holding(&self, parent: u32, site: u32) -> Option<u32> {
        let mut path = core::iter::successors(Some(site), |&site| Some(self.sites.get(site as usize)?.parent));
        path.find(|&site| self.sites.get(site as usize).is_some_and(|site| site.parent == parent))
    }

    #[inline]
    pub(crate) fn watch(&self, watch: u32) -> &Watch {
        &self.watches[watch as usize]
    }

    #[inline]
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
