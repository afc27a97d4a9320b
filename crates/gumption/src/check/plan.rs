//! What checking makes of a tree: its nodes with subtrees expanded, each with a typed meaning.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use gumption_script::{diagnostic::NodeId, script::Script, value::Value};

use crate::{blackboard::KeyTable, status::Status, task::Input, task_kind::TaskKind, utility::Curve};

/// It is whole only if the purpose was to build and there are no errors.
#[derive(Default)]
pub(crate) struct Plan {
    /// The entry tree in document order, then each routine. An index here is a site.
    pub nodes: Vec<Planned>,
    pub uses: Vec<Use>,
    pub scripts: Vec<Script>,
    pub keys: KeyTable,
    pub routines: Vec<Routine>,
    /// In order of site. They are only gathered for lints.
    pub mentions: Vec<Mention>,
}

/// A node's naming of a key.
pub(crate) struct Mention {
    pub site: u32,
    pub slot: u32,
    /// As it is written there, which for a parameter is not the key's own name.
    pub name: Arc<str>,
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
        keeps_place: bool,
    },
    /// If it `skips`, that is what a failed test with no third child does.
    If {
        style: Style,
        skips: bool,
    },
    Switch {
        style: Style,
        script: u32,
    },
    /// `None` is the default.
    Case(Option<Value>),
    Parallel {
        reactive: bool,
        quorum: Quorum,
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
        keep: bool,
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
        spent: Spent,
    },
    /// Whether it cleans up, by how the body ends, and after an abort.
    Finally {
        after: [bool; 3],
        after_abort: bool,
    },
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
    /// With `hurries`, it goes round at once even after a pass that made no progress.
    Yielding {
        hurries: bool,
    },
    OneEachTick,
    Eager,
}

/// How a node can end. Only imported trees skip, and the game never sees that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum End {
    Failure,
    Success,
    Skipped,
}

impl End {
    pub(crate) const ALL: [Self; 3] = [Self::Failure, Self::Success, Self::Skipped];
}

impl From<bool> for End {
    #[inline(always)]
    fn from(result: bool) -> Self {
        if result { Self::Success } else { Self::Failure }
    }
}

/// What decides a parallel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quorum {
    /// The failures, and the successes, at which it is decided.
    pub needed: [u32; 2],
    pub children: u32,
    pub counts_skipped: bool,
    pub waits_for_all: bool,
}

impl Quorum {
    /// `skipped` are those of this tick, since a skipped child is tried again in the next.
    pub(crate) fn verdict(self, [failed, succeeded, skipped]: [u64; 3]) -> Option<End> {
        let ([failures, successes], children) = (self.needed.map(u64::from), self.children.into());
        let has_enough = succeeded + if self.counts_skipped { skipped } else { 0 } >= successes;
        match self.waits_for_all {
            false if has_enough => Some(End::Success),
            _ if skipped == children => Some(End::Skipped),
            false => (failed >= failures).then_some(End::Failure),
            true => (failed + succeeded + skipped >= children).then(|| (failed < failures).into()),
        }
    }
}

/// What a `limit` does once it is reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spent {
    Fails,
    Skips,
    RepeatsResult,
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
    /// The curve's, worked out once.
    pub ends: [f64; 2],
}

impl Consideration {
    pub(crate) fn new(source: Source, range: Option<[f64; 2]>, curve: Curve) -> Self {
        Self { source, range, ends: curve.ends(), curve }
    }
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

    /// By site: whether it might be skipped.
    pub(crate) fn may_skip(&self) -> Vec<bool> {
        let mut may_skip = alloc::vec![false; self.nodes.len()];
        for site in (0..self.nodes.len() as u32).rev() {
            let mut children = self.children(site).map(|child| may_skip[child as usize]);
            may_skip[site as usize] = match self.rule(site) {
                Rule::If { skips: true, .. } | Rule::Limit { spent: Spent::Skips, .. } => true,
                Rule::Chain { .. } | Rule::Parallel { .. } => children.all(|may_skip| may_skip),
                _ => children.any(|may_skip| may_skip),
            };
        }
        may_skip
    }

    pub(crate) fn rule(&self, site: u32) -> &Rule {
        &self.nodes[site as usize].rule
    }
}
