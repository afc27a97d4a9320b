//! A tick in the words of a scenario's `expect` entries.

use gumption::{Kind, Tree};
use gumption_scenario::{letter, to_json};
use serde::{Serialize, Serializer};

use crate::{
    record::{EntryKind, Keys, Record},
    time,
};

/// It tells of the game's tasks only: built-in leaves are in none of its lists.
#[derive(Default, Serialize)]
pub(crate) struct Outcome {
    pub(super) status: String,
    pub(super) suspended: bool,
    pub(super) active: Vec<String>,
    pub(super) calls: Vec<String>,
    pub(super) aborts: Vec<String>,
    pub(super) events: Vec<String>,
    #[serde(skip_serializing_if = "Keys::is_empty", serialize_with = "write_keys")]
    pub(super) blackboard: Keys,
}

impl Outcome {
    pub(crate) fn of(record: &Record, tree: &Tree) -> Self {
        let task = |id| tree.node(id).task().map(|(name, _)| name);
        let actions = record.active.iter().map(|&id| tree.node(id)).filter(|node| node.kind() == Kind::Action);
        let mut outcome = Self {
            status: record.status.to_string(),
            suspended: record.suspended,
            active: actions.map(|node| node.name().into()).collect(),
            blackboard: record.keys.clone(),
            ..Self::default()
        };
        for entry in &record.entries {
            if let Some(name) = task(entry.node) {
                outcome.add(name, &entry.what);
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

fn write_keys<S: Serializer>(keys: &Keys, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(keys.iter().map(|(key, held)| (key, to_json(held.as_ref()))))
}
