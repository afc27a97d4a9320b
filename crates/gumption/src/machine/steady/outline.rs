//! A behavior's plain steady ticks as data. Code is generated from that ahead of time, and is used for any behavior whose
//! outline turns out the same.

#![allow(missing_docs, reason = "only `gumption-compile` sees these")]

use alloc::{format, string::String, vec::Vec};

use gumption_nodes::api::{Role, stream};
use gumption_script::value::Value;

use super::{
    check::Check,
    plan::{Start, Steady},
};
use crate::{program::Program, task::Tasks};

pub struct Outline {
    /// By position.
    pub ops: Vec<OpOutline>,
    pub calls: Vec<CallOutline>,
}

pub struct OpOutline {
    pub start: Start,
    /// After a failure, and after a success.
    pub exits: [u32; 2],
    pub site: u32,
    pub call: Option<u32>,
    /// If it is a leaf with a plain tick: the guards of that.
    pub leaf: Option<Vec<GuardOutline>>,
}

#[derive(Clone, Copy)]
pub enum GuardOutline {
    /// Of this kind.
    Fact(u8),
    /// The task at this op answers so.
    Task(u32, bool),
}

/// One use of a task.
pub struct CallOutline {
    pub name: String,
    /// In the manifest.
    pub task: usize,
    /// If they are all fixed.
    pub settings: Option<Vec<Option<Value>>>,
}

impl Outline {
    /// It takes in the settings of `literal_calls`, and is the same on every platform.
    pub fn fingerprint(&self, literal_calls: &[u32]) -> u64 {
        let mut words: Vec<u32> = Vec::new();
        for OpOutline { start, exits, site, call, leaf } in &self.ops {
            words.extend([*start as u32, exits[0], exits[1], *site, call.unwrap_or(u32::MAX)]);
            words.push(leaf.as_ref().map_or(u32::MAX, |guards| guards.len() as u32));
            words.extend(leaf.iter().flatten().flat_map(|guard| match *guard {
                GuardOutline::Fact(kind) => [u32::MAX, kind.into()],
                GuardOutline::Task(pc, expected) => [pc, expected.into()],
            }));
        }
        let settings = literal_calls.iter().map(|&call| self.calls.get(call as usize)?.settings.as_ref());
        let texts = settings.flat_map(|settings| {
            let values = settings
                .into_iter()
                .flatten()
                .map(|value| value.as_ref().map_or(String::new(), |value| format!("{value}")));
            values.chain([String::from(if settings.is_some() { "fixed" } else { "live" })])
        });
        for text in self.calls.iter().map(|call| call.name.clone()).chain(texts) {
            words.extend(text.chars().map(u32::from).chain([u32::MAX]));
        }
        words.into_iter().fold(0, |sum, word| stream::next(&mut (sum ^ u64::from(word))))
    }
}

impl<T: Tasks> Steady<T> {
    pub(crate) fn outline(&self, program: &Program, calls: Vec<CallOutline>) -> Outline {
        let guard = |check: &Check| match *check {
            Check::Fact(ref fact) => Some(GuardOutline::Fact(fact.kind())),
            Check::Task { pc, expected, .. } => Some(GuardOutline::Task(pc, expected)),
            Check::Op { .. } | Check::Pass { .. } => None,
        };
        let ops = self.shortcuts.iter().zip(&program.ops).map(|(shortcut, op)| {
            let guards = shortcut.route.iter().flat_map(|route| route.likely()).map(|own| guard(&own.check));
            let call =
                if let Role::Test { call, .. } | Role::Action { call, .. } = op.role { Some(call) } else { None };
            let leaf = guards.collect::<Option<_>>().filter(|_| shortcut.cost != u64::MAX);
            OpOutline { start: shortcut.start, exits: shortcut.exits, site: op.site, call, leaf }
        });
        Outline { ops: ops.collect(), calls }
    }

    /// Takes up the code of the context's compiled tree that has the same outline, if there is one.
    pub(crate) fn find_code(&mut self, outline: &Outline) {
        if let Some(tree) = T::COMPILED.iter().find(|tree| tree.fingerprint == outline.fingerprint(tree.literal_calls))
        {
            self.shortcuts.iter_mut().zip(tree.arms).for_each(|(shortcut, &arm)| shortcut.arm = arm);
            self.first_op = tree.first_op;
        }
    }

    pub(crate) fn is_compiled(&self) -> bool {
        self.first_op != 0
    }
}
