//! A tick in the words of a scenario's `expect` entries.

use std::collections::BTreeMap;

use gumption::{Kind, Tree};
use serde::{Serialize, Serializer};

use super::signals::SentSignal;
use crate::{
    record::{EntryKind, Keys, Record, Settings},
    schema::{letter, to_json},
    time,
};

/// It tells of the game's tasks only: built-in nodes are in none of its lists but `plan`.
#[derive(Default, Serialize)]
pub struct Outcome {
    pub(super) status: String,
    pub(super) suspended: bool,
    pub(super) active: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) states: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) plan: Vec<String>,
    pub(super) calls: Vec<String>,
    pub(super) aborts: Vec<String>,
    pub(super) events: Vec<String>,
    /// By task: what each of its calls was given.
    #[serde(skip_serializing_if = "has_no_settings", serialize_with = "write_settings")]
    pub(super) settings: BTreeMap<String, Vec<Keys>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) sent: Vec<SentSignal>,
    #[serde(skip_serializing_if = "Keys::is_empty", serialize_with = "write_keys")]
    pub(super) blackboard: Keys,
}

impl Outcome {
    pub fn of(record: &Record, tree: &Tree) -> Self {
        let task = |id| tree.node(id).task().map(|(name, _)| name);
        let actions = record.active.iter().map(|&id| tree.node(id)).filter(|node| node.kind() == Kind::Action);
        let mut outcome = Self {
            status: record.status.to_string(),
            suspended: record.suspended,
            active: actions.map(|node| node.name().into()).collect(),
            states: record.states.clone(),
            plan: record.plan.iter().map(|&step| tree.node(step).name().into()).collect(),
            blackboard: record.keys.clone(),
            ..Self::default()
        };
        for entry in &record.entries {
            if let Some(name) = task(entry.node) {
                outcome.add(name, &entry.what);
                if entry.what.is_answer() {
                    outcome.settings.entry(name.into()).or_default().push(by_name(&entry.settings));
                }
            } else if let EntryKind::Sent(signal) = &entry.what {
                outcome.sent.push(signal.into());
            }
        }
        outcome.aborts.sort();
        outcome
    }

    fn add(&mut self, name: &str, what: &EntryKind) {
        let (event, result) = match *what {
            EntryKind::Tested(status) => (format!("test {name}"), Some(status)),
            EntryKind::Did(status) => (format!("do {name}"), Some(status)),
            EntryKind::Ticked { first, dt, status } => {
                (format!("{} {name} {}", if first { "start" } else { "tick" }, time::milliseconds(dt)), Some(status))
            }
            EntryKind::Scored(_) => (format!("score {name}"), None),
            EntryKind::Offered(ref target) => (format!("offer {name} {target}"), None),
            EntryKind::Aborted { .. } => {
                self.aborts.push(name.into());
                (format!("abort {name}"), None)
            }
            EntryKind::Paused => (format!("pause {name}"), None),
            _ => return,
        };
        match result.map(letter) {
            Some(letter) => {
                self.calls.push(format!("{name}={letter}"));
                self.events.push(format!("{event} {letter}"));
            }
            None => self.events.push(event),
        }
    }
}

/// A bare value goes by its place among the bare ones, from 1.
fn by_name(settings: &Settings) -> Keys {
    let mut bare = 0;
    let mut next_bare = || {
        bare += 1;
        bare.to_string()
    };
    settings.iter().map(|(name, value)| (name.clone().unwrap_or_else(&mut next_bare), value.clone())).collect()
}

pub(super) fn keys_to_json(keys: &Keys) -> serde_json::Value {
    keys.iter().map(|(key, held)| (key, to_json(held.as_ref()))).collect()
}

fn write_keys<S: Serializer>(keys: &Keys, serializer: S) -> Result<S::Ok, S::Error> {
    keys_to_json(keys).serialize(serializer)
}

fn has_no_settings(tasks: &BTreeMap<String, Vec<Keys>>) -> bool {
    tasks.values().flatten().all(Keys::is_empty)
}

fn write_settings<S: Serializer>(tasks: &BTreeMap<String, Vec<Keys>>, serializer: S) -> Result<S::Ok, S::Error> {
    let given = tasks.iter().filter(|(_, calls)| !calls.iter().all(Keys::is_empty));
    serializer.collect_map(given.map(|(task, calls)| (task, calls.iter().map(keys_to_json).collect::<Vec<_>>())))
}
