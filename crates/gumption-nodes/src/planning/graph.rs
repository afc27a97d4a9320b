//! The branch under a planner, as looking ahead goes through it.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use gumption_script::script::Script;

use crate::api::*;

/// No move. An exit that leads there is a dead end.
pub const NOWHERE: u32 = u32::MAX;

/// Its scripts go by the place of a key in `keys`, and not by its slot. A search starts at the first move.
#[derive(Default)]
pub struct Graph {
    pub moves: Vec<Move>,
    pub keys: Vec<Key>,
    /// Where a running leaf can be: the sites of each opaque node inside a step, in order, and its move.
    pub(super) leaves: Vec<(Range<u32>, u32)>,
    pub(super) has_goal: bool,
    /// For each child of `achieve` that may write a key of the goal: the move that it starts with, and those that it
    /// cannot be got through without and that go the same way in every state.
    pub(super) finishers: Vec<(u32, Vec<u32>)>,
}

#[derive(Clone)]
pub struct Key {
    pub slot: u32,
    pub(super) value_type: ValueType,
    pub(super) initial: Option<Value>,
}

pub struct Move {
    pub act: Act,
    /// After a failure and after a success.
    pub(super) exits: [u32; 2],
    /// The choice that it is under, in its own call.
    pub(super) outer: u32,
    /// It is inside a step, so no plan lists it.
    pub(super) is_inner: bool,
    pub site: u32,
    /// The outermost node that starts with it.
    pub(super) top: u32,
}

#[derive(PartialEq)]
// A tag of its own is quicker to read than one that is hidden in a script.
#[repr(u8)]
pub enum Act {
    /// It ends so, with nothing done.
    Pass(bool),
    Check(Script),
    Condition(Question),
    /// Whether a cooldown or a limit lets control through.
    Gate,
    /// Its cases are numbered as branches, and one more is no case.
    Switch(Script, Box<[Option<Value>]>, Box<[u32]>),
    Set(Script),
    Effect {
        script: Script,
        is_expected: bool,
    },
    Argument(u32, Script),
    /// Any one of these. If none of them can be got through, it fails.
    Choose(Box<[u32]>),
    /// A choice or a step has been got through. If that `is_final`, there is no going back to it.
    Chosen {
        choice: u32,
        is_final: bool,
    },
    Step {
        /// What foresees its course.
        body: u32,
        /// The keys of the `expected` effects in it.
        promises: Vec<u32>,
    },
    Call(Box<Call>),
    Return(bool),
    /// These two are for `achieve`. One of its children has been got through, at this cost.
    Goal(Script),
    Arrive(Script),
    Done,
}

#[derive(PartialEq)]
pub struct Question {
    pub(super) call: CallOfTask,
    /// Is the same for the same task with the same names of settings.
    pub(super) form: u32,
    pub(super) settings: Box<[Script]>,
    /// The keys that those read.
    pub(super) inputs: Box<[u32]>,
}

/// Its number does not tell two versions of a tree apart.
pub(super) struct CallOfTask(pub u32);

impl PartialEq for CallOfTask {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A recursive call. All depths share one copy of the tree, whose keys each call puts aside.
#[derive(PartialEq)]
pub struct Call {
    pub(super) body: u32,
    pub locals: Vec<u32>,
    /// Each with its parameter.
    pub(super) arguments: Box<[(u32, Script)]>,
}

impl Act {
    /// As saves have it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Pass(_) => "pass",
            Self::Check(_) | Self::Condition(_) | Self::Gate | Self::Switch(..) => "test",
            Self::Set(_) | Self::Effect { .. } => "assign",
            Self::Argument(..) => "argument",
            Self::Choose(_) => "choose",
            Self::Chosen { .. } => "chosen",
            Self::Step { .. } => "step",
            Self::Call(_) => "call",
            Self::Return(false) => "failed",
            Self::Return(true) => "succeeded",
            Self::Goal(_) => "goal",
            Self::Arrive(_) => "arrive",
            Self::Done => "done",
        }
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        let (own, arguments): (&[Script], &[(u32, Script)]) = match self {
            Self::Check(script)
            | Self::Switch(script, ..)
            | Self::Set(script)
            | Self::Effect { script, .. }
            | Self::Argument(_, script)
            | Self::Goal(script)
            | Self::Arrive(script) => (core::slice::from_ref(script), &[]),
            Self::Condition(question) => (&question.settings, &[]),
            Self::Call(call) => (&[], &call.arguments),
            _ => (&[], &[]),
        };
        own.iter().chain(arguments.iter().map(|(_, script)| script))
    }

    /// The keys that it reads, maybe more than once.
    pub fn inputs(&self) -> impl Iterator<Item = u32> {
        self.scripts().flat_map(Script::inputs)
    }

    /// The keys that the world is asked about.
    pub fn asked_keys(&self) -> &[u32] {
        if let Self::Condition(question) = self { &question.inputs } else { &[] }
    }

    /// Whether it changes the world or the keys when a plan comes to it.
    pub(super) fn is_deed(&self) -> bool {
        matches!(self, Self::Step { .. } | Self::Set(_) | Self::Effect { .. })
    }
}

impl Move {
    /// Whether no plan goes on if it fails.
    pub fn must_succeed(&self) -> bool {
        self.exits[0] == NOWHERE
    }

    /// Where one of its branches leads.
    pub(super) fn target(&self, branch: u32) -> u32 {
        match &self.act {
            Act::Switch(.., targets) | Act::Choose(targets) => {
                targets.get(branch as usize).copied().unwrap_or(self.exits[0])
            }
            _ => self.exits[usize::from(branch != 0)],
        }
    }
}

impl Graph {
    #[inline(always)]
    pub fn at(&self, index: u32) -> &Move {
        &self.moves[index as usize]
    }

    /// For `achieve`: the move that picks one of its children, after the goal has been found false.
    #[inline(always)]
    pub(super) fn choice_of_child(&self) -> u32 {
        self.at(0).exits[0]
    }

    pub fn call(&self, index: u32) -> Option<&Call> {
        if let Act::Call(call) = &self.moves.get(index as usize)?.act { Some(call) } else { None }
    }

    /// Where looking ahead goes on, in a step that is running this leaf.
    pub(super) fn inside(&self, step: u32, leaf: u32) -> u32 {
        let before = self.leaves.partition_point(|(sites, _)| sites.start <= leaf);
        match (self.leaves[..before].last().filter(|(sites, _)| sites.contains(&leaf)), &self.at(step).act) {
            (Some(&(_, inner)), _) => inner,
            (None, &Act::Step { body, .. }) => body,
            _ => NOWHERE,
        }
    }

    /// The same error, with its key's slot.
    pub(super) fn in_slots(&self, error: ScriptError) -> FaultCause {
        error.renumbered(|key| self.keys[key as usize].slot, |setting| setting).into()
    }
}
