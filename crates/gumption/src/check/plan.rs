//! What checking makes of a tree: its nodes with subtrees expanded, each with a typed meaning.

use alloc::{boxed::Box, vec::Vec};

use crate::{
    Status,
    board::KeyTable,
    script::Script,
    task::Input,
    tree::{NodeId, TaskKind, Value},
    utility::Curve,
};

/// It is whole only if the purpose was to build and there are no errors.
#[derive(Default)]
pub(crate) struct Plan {
    /// The entry tree in document order, then each routine. An index here is a site.
    pub nodes: Vec<Planned>,
    pub uses: Vec<Use>,
    pub scripts: Vec<Script>,
    pub keys: KeyTable,
    pub routines: Vec<Routine>,
}

pub(crate) struct Planned {
    pub node: NodeId,
    pub parent: Option<u32>,
    /// The site after the last one under it.
    pub end: u32,
    pub rule: Rule,
    /// Whether it is the root of a tree that something under it calls.
    pub is_called_back: bool,
}

/// One node's call of a task.
pub(crate) struct Use {
    pub node: NodeId,
    /// The index in the manifest, unless the task is unbound.
    pub task: Option<usize>,
    pub inputs: Vec<Input>,
}

/// A tree as recursive calls run it, each in a frame of its own.
pub(crate) struct Routine {
    pub root: u32,
    pub parameters: Box<[u32]>,
}

/// A node's meaning. Times are nanoseconds, a `bool` result is `true` for success, and `call` and
/// `script` are indices into the plan's uses and scripts.
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// A sequence goes on after `true`, a selector after `false`.
    Chain {
        goes_on: bool,
        style: Style,
        shuffle: bool,
    },
    If {
        style: Style,
    },
    Switch {
        style: Style,
        script: u32,
    },
    /// `None` is the default.
    Case(Option<Value>),
    /// Decided as soon as either count is reached.
    Parallel {
        reactive: bool,
        successes: u32,
        failures: u32,
    },
    Random {
        style: Style,
        weights: Box<[f64]>,
    },
    Utility {
        style: Style,
        margin: f64,
        hold: u64,
    },
    Option {
        weight: f64,
        commit: bool,
        compensate: bool,
        each: Option<Each>,
    },
    Consider(Box<Consideration>),
    Custom {
        call: u32,
        style: Style,
    },
    /// The node's result, by its child's: failure, then success.
    Map([bool; 2]),
    Repeat {
        passes: Passes,
        until: Option<bool>,
        last_result: bool,
    },
    Timeout {
        limit: Amount,
        tick_end: bool,
    },
    Cooldown {
        length: Amount,
        after_any: bool,
    },
    Every {
        length: Amount,
    },
    Limit {
        count: Amount,
    },
    Finally,
    Ensure {
        key: u32,
    },
    /// `spread` is how much longer than the shortest it may be drawn.
    Wait {
        shortest: Amount,
        spread: u64,
        tick_end: bool,
    },
    Fixed(Status),
    Check {
        script: u32,
    },
    Set {
        script: u32,
    },
    /// Its callee follows as its child. `computed` has the slot and script of each argument that is an expression.
    Run {
        computed: Box<[(u32, u32)]>,
    },
    /// A `run` of a tree that it is inside of, whose root is the site `target`. It has a script for each parameter.
    Call {
        routine: u32,
        target: u32,
        arguments: Box<[u32]>,
    },
    Task {
        kind: TaskKind,
        call: u32,
    },
    /// It has an error.
    Unusable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    Memory,
    Reactive,
    /// Reactive, and the running child is aborted only after the other has been ticked.
    Late,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Passes {
    Counted(Amount),
    Yielding,
    Eager,
}

/// A count or a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Fixed(u64),
    /// `setting` is its entry in the table of settings.
    Live {
        script: u32,
        setting: u32,
    },
}

/// An option's targets. All but `call` are slots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Each {
    pub call: u32,
    pub into: u32,
    /// The one being scored.
    pub candidate: u32,
    /// The best so far; once the option is tried, the one that it is tried on.
    pub best: u32,
    /// The one that is part of the current choice.
    pub chosen: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Consideration {
    pub source: Source,
    /// The inputs that count as 0 and as 1. Without them, an input outside 0 to 1 is a fault.
    pub range: Option<[f64; 2]>,
    pub curve: Curve,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Scorer { call: u32 },
    Script(u32),
}

impl Plan {
    pub(crate) fn children(&self, site: u32) -> impl Iterator<Item = u32> + Clone {
        let end = self.nodes[site as usize].end;
        let within = move |child: u32| (child < end).then_some(child);
        core::iter::successors(within(site + 1), move |&child| within(self.nodes[child as usize].end))
    }

    pub(crate) fn rule(&self, site: u32) -> &Rule {
        &self.nodes[site as usize].rule
    }
}
