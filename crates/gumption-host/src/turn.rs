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

    /// What a key holds.
    pub fn key(&self, name: &str) -> Result<Option<Value>, String> {
        self.lent.with(|call| find_key(call.keys(), name)).ok_or_else(|| Busy.to_string())?
    }

    /// Writes or clears a key.
    pub fn set_key(&self, name: &str, value: Option<Value>) -> Result<(), String> {
        self.write_with(|board| {
            write(board.get(name), value, |value| match value {
                Some(value) => board.set(name, value),
                None => board.clear(name),
            })
        })
    }

    /// Writes or clears the key that a setting names.
    pub fn set_output(&self, output: Output<Value>, value: Option<Value>) -> Result<(), String> {
        self.write_with(|board| write(board.read(output), value, |value| board.write(output, value)))
    }

    /// The engine asks questions when and as often as it likes, while it plans too, so those must change nothing.
    fn write_with(&self, write: impl FnOnce(&mut Blackboard<'_>) -> Result<(), KeyError>) -> Result<(), String> {
        let written = self.lent.with(|call| match call.writable_keys() {
            Some(mut board) => write(&mut board).map_err(|error| error.to_string()),
            None => {
                Err(format!("`{}` only asks, so it cannot write a key: an instant can", call.place().node().name()))
            }
        });
        written.unwrap_or_else(|| Err(Busy.to_string()))
    }

    /// Makes it ready for the next turn.
    #[inline(always)]
    pub fn end(&self) {
        if !self.targets.borrow().is_empty() {
            self.targets.take();
        }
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

/// Calls `set` for a key that holds `old`. Scripts get durations as seconds, so a key for one takes a number too.
pub fn write<E>(
    old: Option<Value>,
    value: Option<Value>,
    mut set: impl FnMut(Option<Value>) -> Result<(), E>,
) -> Result<(), E> {
    let span = value.as_ref().and_then(|seconds| Duration::try_from_secs_f64(seconds.as_number()?).ok());
    let (first, second) = match (old, span.map(Value::from)) {
        (Some(Value::Duration(_)), span @ Some(_)) => (span, None),
        (_, span) => (value, span),
    };
    set(first).or_else(|error| second.and_then(|span| set(Some(span)).ok()).ok_or(error))
}

impl fmt::Display for Busy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the agent is in the middle of its own tick")
    }
}

impl std::error::Error for Busy {}
