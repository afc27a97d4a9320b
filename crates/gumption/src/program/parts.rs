//! What a program is made of.

use alloc::{boxed::Box, string::String, sync::Arc};
use core::{any::Any, ops::Range};

use gumption_nodes::{
    Code, TaskKind,
    api::{Calling, CleanUp, Deadline, End, Pass, Pausing, Role, Slot, StateSpec},
};
use gumption_script::diagnostic::NodeId;

use crate::store::StateType;

/// An op's position. Zero is no op, so that zeroed state is a fresh agent.
pub(crate) type Pc = u32;

/// Where a frame is sent to deliver its aborts.
pub(crate) const ABANDON: Pc = 1;

/// Where every fresh run of the root starts.
pub(crate) const START: Pc = 2;

/// No word, column, watch, timeout or site.
pub(crate) const NONE: u32 = u32::MAX;

/// The lane of everything that is under no parallel.
pub(crate) const ROOT_LANE: u32 = 0;

/// The lane in which a watch can set its running leaf aside. It has no fixed place in document order.
pub(crate) const SIDE_LANE: u32 = 1;

pub(crate) struct Op {
    pub code: Code,
    pub role: Role,
    /// By [`End`].
    pub exits: [Pc; 3],
    pub next: Pc,
    pub other: Pc,
    /// Where its menu starts among the program's.
    pub menu: u32,
    pub site: u32,
    pub lane: u32,
    /// The innermost timeout and watch around the op.
    pub timeout: u32,
    pub watch: u32,
}

impl Op {
    /// For a leaf: the op that hears of its abort, in place of that around its node. Zero is none.
    #[inline(always)]
    pub(crate) fn own_listener(&self) -> Option<Pc> {
        match self.role {
            Role::Running | Role::Yield if self.other != 0 => Some(self.other),
            Role::StandIn(_) => Some(0),
            _ => None,
        }
    }
}

/// A node at one of the places where `run` has expanded it. Sites are in document order.
pub(crate) struct Site {
    pub node: NodeId,
    pub parent: u32,
    /// Its place among its parent's children.
    pub index: u32,
    /// Among the program's.
    pub rule: u32,
    /// The site after the last one under it.
    pub end: u32,
    pub ops: Range<Pc>,
    /// The words of the node and of all that is under it.
    pub words: Range<u32>,
    pub scope: Scope,
    /// By how this node ends: how its parent does, where that follows with no op between.
    pub decides: [Option<End>; 3],
    /// The kind of a leaf's task.
    pub task: Option<TaskKind>,
    /// The call of a task that keeps a state here, and the column of that. Either may be [`NONE`].
    pub call: u32,
    pub cell: u32,
    /// The state that a reload carries, among the program's.
    pub state: u32,
    pub cleans_up: Option<Slot<CleanUp>>,
    /// A plan goes straight through it.
    pub is_planned: bool,
}

impl Site {
    /// Marks a `state` that is among the scratch states.
    pub(crate) const SCRATCH: u32 = 1 << 31;
}

/// One state that a node has declared.
pub(crate) struct SiteState {
    pub site: u32,
    pub name: &'static str,
    pub spec: &'static StateSpec,
    /// With its list, if it has one. They are scratch words if its spec says so.
    pub words: Range<usize>,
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
    /// If it sets the running leaf aside, where control goes when another keeps running. Otherwise zero.
    pub replace: Pc,
    pub outer: u32,
    /// A watch further out, spaced so that a search along the chain takes logarithmic time.
    pub skip: u32,
    pub depth: u16,
    /// As in [`Retry`](gumption_nodes::api::Retry).
    pub is_beside: bool,
}

/// The root, or one child of a parallel: a stretch of the program with at most one running leaf.
#[derive(Clone, Copy)]
pub(crate) struct Lane {
    /// Its two words: the leaf, and the leaf's time. The root lane's are in the agent's core.
    pub slot: u32,
    /// The child of a parallel that it runs, or [`NONE`].
    pub site: u32,
    /// The lanes of one fork are numbered in a row.
    pub fork: Pc,
    /// Where control goes once this child has had its turn.
    pub next: Pc,
    /// If it can stand still: the state that says so, and the watch over what would make it.
    pub standstill: Option<(Slot<Pausing>, u32)>,
}

pub(crate) struct Timeout {
    pub slot: Slot<Deadline>,
    pub start: Pc,
    pub expire: Pc,
}

/// A tree as recursive calls run it.
pub(crate) struct Routine {
    pub root: u32,
    /// Its first op, which starts the pass.
    pub start: Pc,
    pub pass: Slot<Pass>,
    pub parameters: Box<[u32]>,
}

pub(crate) struct RecursiveCall {
    pub routine: u32,
    /// A script for each parameter.
    pub arguments: Box<[u32]>,
    pub slot: Slot<Calling>,
    /// For a call that is the last thing its tree does, the loop that this makes.
    pub pass: Option<Slot<Pass>>,
    /// Whether it is also the last thing its frame does, and so takes that frame over.
    pub reuses: bool,
}

/// A clean-up or a recursive call, which holds something that a reset must let go of.
pub(crate) struct Ending {
    pub op: Pc,
    /// It comes after every leaf before this.
    pub after: Pc,
}

/// The words that belong to the machine and to no node. Each is [`NONE`] unless the tree needs it.
#[derive(Default)]
pub(crate) struct Registers {
    /// The random stream.
    pub random: u32,
    /// These two are scratch words. The time at which a suspended tick ends, if later time is being held back.
    pub now: u32,
    /// The first op of the branch that an abort is for.
    pub boundary: u32,
    /// The watch that has set a leaf aside, and the time from which that goes on.
    pub aside_watch: u32,
    pub aside_time: u32,
    /// Has the bits of [`Truce`].
    pub truce: u32,
}

/// The first scratch words of a tree that has any.
impl Registers {
    /// Counts ticks, so that loops and utility nodes can tell this one from earlier ones, other agents' too.
    pub(crate) const TICK: u32 = 0;
    /// The lane that an abort has reached.
    pub(crate) const UNWINDING: u32 = 1;
    /// The op that an abort goes back to after a clean-up; zero when none is running.
    pub(crate) const RESUME: u32 = 2;
    pub(crate) const FIXED: usize = 3;
}

/// Keeps nodes from starting to hold, so that the guards above them get their turn.
pub(crate) struct Truce;

impl Truce {
    pub(crate) const IS_ON: u64 = 1;
    /// An urgent abort is under way, which calls none.
    pub(crate) const IS_WAIVED: u64 = 2;
}

/// A column of tasks' states.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub state: StateType,
    pub is_coroutine: bool,
}

/// Is the same in two versions of a behavior if a run of the one use of a task can go on as the other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Identity {
    /// Changes when the task is bound anew.
    pub binding: usize,
    /// A bit for each setting that reads keys. An abort needs its last value, which only those keep.
    pub live: u64,
}

/// Says why a task cannot go on with a state from a save.
pub(crate) type StateCheck = Arc<dyn Fn(&dyn Any) -> Result<(), String> + Send + Sync>;

/// What a behavior is built with, besides its tree and its tasks.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// Passes in one tick after which a loop with no count yields.
    pub loop_passes: u32,
    /// Recursive calls that may be nested.
    pub recursion: u32,
    /// Signals of one name that may wait.
    pub signals: u32,
    /// For replaying a recording from the first release. There an instant delivers no abort, a hold outlasts a
    /// success, and only the depth of recursive calls is limited.
    pub has_first_rules: bool,
}

impl Limits {
    pub(crate) const USUAL: Self = Self { loop_passes: 64, recursion: 256, signals: 64, has_first_rules: false };
}
