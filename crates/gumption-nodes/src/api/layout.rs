//! What the compiler offers a node that lists its ops and children.

use core::any::Any;

use gumption_script::diagnostic::NodeId;

use super::{
    ends::End,
    state::{CleanUp, Deadline, Pass, Pausing, ScratchList, Sleep, Slot, State, Turns},
    step::{Draws, Places, Spread, Step, Ticks},
    way::Memo,
};

/// A position among the ops, which need not be known yet.
#[derive(Clone, Copy, PartialEq)]
pub struct Label(pub u32);

/// One node of a tree that is being compiled.
pub trait Layout {
    fn site(&self) -> u32;
    fn children(&self) -> usize;
    fn child_rule<N: Any + Clone>(&self, index: usize) -> Option<N>;
    fn may_skip(&self, index: usize) -> bool;
    /// Whether it replays a recording of the first release, whose utility nodes held on after a success.
    fn has_first_rules(&self) -> bool;
    fn loop_passes(&self) -> u32;

    fn label(&mut self) -> Label;
    fn place(&mut self, label: Label);
    /// Lists an op. Saves name the place of a suspended tick by its node and this name.
    fn step(&mut self, name: &'static str, step: impl Step) -> &mut Draft;
    /// Lists a child, with where each of its ends leads.
    fn child(&mut self, index: usize, edges: Edges) -> &mut ChildDraft;
    /// Lists a child's ops and children here, in place of its own `lay_out`, under a watch.
    fn child_in_place(&mut self, index: usize, edges: Edges, watch: (Retry, Label), list: impl FnOnce(&mut Self));
    /// Lists ops here that belong to a child, as an option's scoring does.
    fn as_child<V>(&mut self, index: usize, list: impl FnOnce(&mut Self) -> V) -> V;
    /// Labels among which an op [picks](super::go::Go::Pick).
    fn menu(&mut self, labels: &[Label]) -> u32;

    /// Takes the node's state. It has at most one.
    fn state<S: State>(&mut self) -> Slot<S>;
    /// Takes a further state, which no reload carries. A scratch state may have the name of the node's own.
    fn further_state<S: State>(&mut self, name: &'static str) -> Slot<S>;
    /// Takes words that follow from a scratch state, so that no save has them. Zeroes must mean that they are not worked out.
    fn cache(&mut self, words: usize) -> ScratchList;
    /// `None` if the tree has as many as it may, or a task under the node may write a key in the middle of a steady tick.
    fn memo(&mut self) -> Option<Memo>;
    /// Whether the behavior has room for a table of so many words.
    fn has_room_for(&mut self, words: usize) -> bool;
    /// Makes room for the state of the node's task, which outlives a run.
    fn task_state(&mut self, call: u32);
    /// The node is a planner that starts at this label, and each agent keeps an `S` for it.
    fn plans<S: Default + Clone + Send + Sync + 'static>(&mut self, start: Label);
    /// Where the node's failure and its success lead.
    fn exits(&self) -> [Label; 2];
    fn draws(&mut self) -> Draws;
    fn ticks(&mut self) -> Ticks;
    /// The node may have a fault that comes from no script.
    fn may_fault(&mut self);
    /// The node writes this key with no script.
    fn writes(&mut self, key: u32);

    /// A lane for a child. `fork` is the leaf that stands for it, and control goes to `next` once it has had its turn.
    fn lane(&mut self, index: usize, fork: Label, next: Label) -> u32;
    /// Lets the lane after `first` stand still. Returns a watch over `first`, for which the op at `stand_in` is the
    /// running child.
    fn standstill(&mut self, first: u32, slot: Slot<Pausing>, retry: Retry, stand_in: Label) -> u32;
    /// What runs under the node holds off the watches above it.
    fn holds(&mut self);
    /// The node takes or sends signals.
    fn mailbox(&mut self);
    fn claims(&mut self, places: &Places);
    /// The site of a node of the same tree.
    fn site_of(&self, node: NodeId) -> u32;
    /// A limit on time, set at `start`. Control goes to `expire` when a leaf under it is running with none left.
    fn timeout(&mut self, slot: Slot<Deadline>, start: Label, expire: Label) -> u32;
    /// A reset must visit `op`, after the leaves before `after`.
    fn visit_on_reset(&mut self, op: Label, after: Label);
    /// Returns the call's number, and if it is the last thing that its tree does, the loop that this makes.
    fn recursive_call(&mut self, routine: u32, target: u32, arguments: &[u32]) -> (u32, Option<Slot<Pass>>);

    fn allow_for(&mut self, spread: Spread) {
        if spread.0 > 0 {
            self.draws();
        }
    }

    fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    fn labels<const N: usize>(&mut self) -> [Label; N] {
        [(); N].map(|()| self.label())
    }

    /// A label for each child, and their menu.
    fn starts(&mut self) -> (alloc::vec::Vec<Label>, u32) {
        let starts: alloc::vec::Vec<_> = (0..self.children()).map(|_| self.label()).collect();
        let menu = self.menu(&starts);
        (starts, menu)
    }

    /// Lists an op at each of these labels, for a child that has failed and for one that has succeeded.
    fn step_by_result<S: Step>(&mut self, labels: [Label; 2], step: impl Fn(bool) -> S) {
        for (label, result) in labels.into_iter().zip([false, true]) {
            self.place(label);
            self.step(AFTER[usize::from(result)], step(result));
        }
    }

    /// Starts the stretch that a reactive node tries again. Its `end` must be placed.
    fn retry(&mut self, is_reactive: bool) -> Retry {
        Retry { is_reactive, is_beside: false, start: self.here(), end: self.label(), sets_aside: None }
    }

    /// Lists a child at `start`, under a watch if the node is reactive.
    fn watched_child(&mut self, index: usize, edges: Edges, start: Label, retry: Retry) {
        self.place(start);
        self.child(index, edges).watch = Some((retry, start));
    }
}

/// By [`End`]: the usual name of the op that follows a child.
pub const AFTER: [&str; 3] = ["failed", "succeeded", "skipped"];

/// Where control goes when a child ends in one way.
#[derive(Clone, Copy)]
pub enum Edge {
    /// Out of the parent, with no op between.
    Ends(End),
    To(Label),
}

impl Edge {
    pub const FAILS: Self = Self::Ends(End::Failure);
    pub const SUCCEEDS: Self = Self::Ends(End::Success);
    pub const SKIPS: Self = Self::Ends(End::Skipped);
}

/// By [`End`].
pub type Edges = [Edge; 3];

pub const SAME_END: Edges = [Edge::FAILS, Edge::SUCCEEDS, Edge::SKIPS];

/// A skipped child counts as a success.
pub const SAME_RESULT: Edges = [Edge::FAILS, Edge::SUCCEEDS, Edge::SUCCEEDS];

/// To one label after a failure, and to the other after a success or a skip.
pub fn by_result([failed, succeeded]: [Label; 2]) -> Edges {
    [failed, succeeded, succeeded].map(Edge::To)
}

/// The ops that a reactive node runs again in each tick, up to the start of its running child.
#[derive(Clone, Copy)]
pub struct Retry {
    pub is_reactive: bool,
    /// What it tries goes on beside the running child: nothing there commits, and no hold keeps it off.
    pub is_beside: bool,
    pub start: Label,
    pub end: Label,
    /// The running child is set aside meanwhile, so that others can run without aborting it. If one then keeps
    /// running, control goes here.
    pub sets_aside: Option<Label>,
}

/// What stands around a child, besides what stands around its parent.
#[derive(Clone, Copy, Default)]
pub struct ChildDraft {
    /// With where the child starts.
    pub watch: Option<(Retry, Label)>,
    pub lane: Option<u32>,
    pub timeout: Option<u32>,
    /// An op that must hear of its abort.
    pub listener: Option<Label>,
    /// It is the clean-up of this.
    pub cleans_up: Option<Slot<CleanUp>>,
}

/// What the machine must know of an op without running it.
#[derive(Clone, Copy)]
pub enum Role {
    Work,
    /// The steady tick may pass it, if its step says so.
    Guard,
    /// It only tests this script.
    Check(u32),
    /// It only calls this condition or instant.
    Test {
        call: u32,
        is_instant: bool,
    },
    /// It gives a lane its turn. The steady tick can go through a fork that has only these between its lanes.
    Turn,
    /// It is a built-in instant.
    Instant,
    /// It ends the entry tree or a frame's with this result.
    End(bool),

    // The rest can be a lane's leaf.
    /// `cell` is the column of its state, and the compiler sets that and `sleep`.
    Action {
        call: u32,
        cell: u32,
        sleep: Option<Slot<Sleep>>,
    },
    /// It runs until its leaf time.
    Wait,
    /// It runs until it is aborted. For these two, an `other` is the listener in place of their node's.
    Running,
    Yield,
    /// It stands for this lane, whose actions are told of a pause where it would be aborted.
    StandIn(u32),
    /// It stands for these lanes.
    Fork {
        first_lane: u32,
        lanes: u32,
        turns: Slot<Turns>,
    },
    Call(u32),
    /// It opens a body, and after an abort control goes to its `other`.
    CleanUp(Slot<CleanUp>),
}

impl Role {
    pub fn is_leaf(self) -> bool {
        use Role::*;
        matches!(self, Action { .. } | Wait | Running | Yield | StandIn(_) | Fork { .. } | Call(_) | CleanUp(_))
    }
}

/// An op that is being listed.
pub struct Draft {
    pub next: Option<Label>,
    pub other: Option<Label>,
    pub menu: u32,
    pub role: Role,
    pub lane: u32,
    /// In place of the one around its node.
    pub watch: Option<u32>,
    pub holds_time: bool,
    pub cost: u32,
    pub repeated: Option<(Label, Label, u32)>,
}

impl Draft {
    pub fn to(&mut self, next: Label) -> &mut Self {
        self.next = Some(next);
        self
    }

    pub fn or(&mut self, other: Label) -> &mut Self {
        self.other = Some(other);
        self
    }

    pub fn menu(&mut self, menu: u32) -> &mut Self {
        self.menu = menu;
        self
    }

    pub fn role(&mut self, role: Role) -> &mut Self {
        self.role = role;
        self
    }

    pub fn in_lane(&mut self, lane: u32) -> &mut Self {
        self.lane = lane;
        self
    }

    /// Part of the tree has had its share of the tick here, so time that comes while suspended waits for the next.
    pub fn holding_time(&mut self) -> &mut Self {
        self.holds_time = true;
        self
    }

    /// The most steps that it takes in a tick with no loop, if that is not one. The default budget is their sum.
    pub fn costs(&mut self, steps: u32) -> &mut Self {
        self.cost = steps;
        self
    }

    /// Besides, it may have the ops between two labels run this often.
    pub fn repeats(&mut self, from: Label, to: Label, times: u32) -> &mut Self {
        self.repeated = Some((from, to, times));
        self
    }
}
