//! An agent as its own tasks reach it, while the engine has it.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    fmt,
    time::Duration,
};

use gumption::{Blackboard, Call, KeyError, Kind, Node, NodeId, Output, Place, Value};

use crate::lend::Lent;

/// What lasts from the moment that the engine is handed an agent until it returns.
#[derive(Default)]
pub struct Turn {
    lent: Lent,
    /// Those of conditions and hooks, which have no blackboard.
    writes: RefCell<Vec<(String, Option<Value>)>>,
    refusals: RefCell<Vec<KeyError>>,
    is_stopping: Cell<bool>,
    pub(crate) targets: RefCell<BTreeMap<NodeId, Vec<Value>>>,
}

/// The agent is in the middle of a tick or an abort.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Busy;

impl Turn {
    /// The call that the agent is making.
    pub fn lent(&self) -> &Lent {
        &self.lent
    }

    /// Whether a reset waits, so that no action is ticked any more.
    #[inline(always)]
    pub fn is_stopping(&self) -> bool {
        self.is_stopping.get()
    }

    /// Says that a reset waits, or has been done. Returns what was so before.
    pub fn set_stopping(&self, is_stopping: bool) -> bool {
        self.is_stopping.replace(is_stopping)
    }

    /// Runs a script with the call lent to it.
    #[inline(always)]
    pub fn lend<R>(&self, call: &mut Call<'_>, script: impl FnOnce() -> R) -> R {
        if self.has_writes()
            && let Some(mut board) = call.blackboard()
        {
            self.write_waiting(&mut board);
        }
        self.lent.lend(call, script)
    }

    /// The states around the agent's running leaves and its task, outer ones first.
    pub fn states(&self) -> Vec<String> {
        let around = |call: &mut Call<'_>| {
            let nodes = call.active().chain([call.place()]).flat_map(Place::path).map(Place::node);
            let mut seen = BTreeSet::new();
            let states = nodes.filter(|node| node.kind() == Kind::State && seen.insert(node.id()));
            states.filter_map(Node::subject).map(Into::into).collect()
        };
        self.lent.with(around).unwrap_or_default()
    }

    /// What a key holds, or is about to.
    pub fn key(&self, name: &str) -> Result<Option<Value>, String> {
        let held = self.lent.with(|call| find_key(call.keys(), name)).ok_or_else(|| Busy.to_string())??;
        Ok(self.writes.borrow().iter().rfind(|(key, _)| key == name).map_or(held, |(_, value)| value.clone()))
    }

    /// Writes or clears a key. The tree sees a write from a condition or a hook only from the next instant or action on.
    pub fn set_key(&self, name: &str, value: Option<Value>) -> Result<(), KeyError> {
        let written = self.lent.with(|call| Some(write_key(&mut call.blackboard()?, name, value.clone())));
        written.flatten().unwrap_or_else(|| {
            self.writes.borrow_mut().push((name.into(), value));
            Ok(())
        })
    }

    /// Writes or clears the key that a setting names. `None` unless an instant or an action is being called.
    pub fn set_output(&self, output: Output<Value>, value: Option<Value>) -> Option<Result<(), KeyError>> {
        self.lent.with(|call| {
            let mut board = call.blackboard()?;
            Some(write(value, |value| board.write(output, value)))
        })?
    }

    /// Whether writes wait for a blackboard.
    #[inline(always)]
    pub fn has_writes(&self) -> bool {
        !self.writes.borrow().is_empty()
    }

    /// Makes those writes.
    #[cold]
    pub fn write_waiting(&self, board: &mut Blackboard<'_>) {
        for (name, value) in self.writes.take() {
            let refusal = write_key(board, &name, value).err();
            self.refusals.borrow_mut().extend(refusal);
        }
    }

    /// Forgets them.
    pub fn drop_writes(&self) {
        self.writes.take();
    }

    /// Makes it ready for the next turn, and returns why writes that had to wait were refused.
    #[inline(always)]
    pub fn end(&self) -> Vec<KeyError> {
        if !self.targets.borrow().is_empty() {
            self.targets.take();
        }
        if self.refusals.borrow().is_empty() { Vec::new() } else { self.refusals.take() }
    }
}

/// The value of one of an agent's keys.
pub fn find_key<'a>(
    mut keys: impl Iterator<Item = (&'a str, Option<&'a Value>)>,
    name: &str,
) -> Result<Option<Value>, String> {
    let found = keys.find(|&(key, _)| key == name);
    found.map(|(_, value)| value.cloned()).ok_or_else(|| format!("the tree has no key `${name}`"))
}

fn write_key(board: &mut Blackboard<'_>, name: &str, value: Option<Value>) -> Result<(), KeyError> {
    write(value, |value| match value {
        Some(value) => board.set(name, value),
        None => board.clear(name),
    })
}

/// Calls `set`. Scripts have no type for durations, so a key that holds one takes a number of seconds.
pub fn write(value: Option<Value>, mut set: impl FnMut(Option<Value>) -> Result<(), KeyError>) -> Result<(), KeyError> {
    let span = value.as_ref().and_then(|seconds| Duration::try_from_secs_f64(seconds.as_number()?).ok());
    set(value).or_else(|error| span.and_then(|span| set(Some(span.into())).ok()).ok_or(error))
}

impl fmt::Display for Busy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the agent is in the middle of its own tick")
    }
}

impl std::error::Error for Busy {}
