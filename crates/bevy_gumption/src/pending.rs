//! What an agent is given before it has started.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::EntityMapper;
use gumption::{Error, Save, SharedBlackboard, Value};
use serde::{Deserialize, Serialize};

use crate::{
    actor::Actor,
    entity::{map_saved_entities, mapped},
};

/// The most signals of one name that are kept for an agent that cannot take them yet. Its tree may never load.
const QUEUE_LIMIT: usize = 1024;

/// It is stored in saves and scenes, so its fields keep their names.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename = "Early")]
pub(crate) struct Pending {
    pub seed: Option<u64>,
    /// Of gumption's own agent.
    pub save: Option<Save>,
    #[serde(skip)]
    pub shared: Option<SharedBlackboard>,
    pub keys: Keys,
    /// Only from saves that have no `queue`.
    pub signals: BTreeSet<String>,
    #[serde(default)]
    pub time_scale: Option<f64>,
    #[serde(default)]
    pub queue: Queue,
}

impl Pending {
    #[cold]
    pub(crate) fn give_signals<T: Actor>(self, agent: &mut gumption::Agent<T>) {
        let signals = self.signals.into_iter().map(|name| (name, None)).chain(self.queue.signals);
        signals.for_each(|(name, value)| _ = agent.signal_with(&name, value));
    }

    pub(crate) fn map_entities(&mut self, mapper: &mut impl EntityMapper) -> Result<(), Error> {
        self.save.iter_mut().try_for_each(|save| map_saved_entities(save, mapper))?;
        let carried = self.queue.signals.iter_mut().filter_map(|(_, value)| value.as_mut());
        self.keys.0.values_mut().chain(carried).try_for_each(|value| {
            *value = match &*value {
                &Value::Entity(id) => mapped(id, mapper).into(),
                Value::Object(_) => mapped_object(value, mapper)?,
                _ => return Ok(()),
            };
            Ok(())
        })
    }
}

/// Only a save can look into an object. One with nothing to map stays the same object.
fn mapped_object(object: &Value, mapper: &mut impl EntityMapper) -> Result<Value, Error> {
    let board = SharedBlackboard::new();
    board.set("object", object.clone());
    let before = board.save()?;
    let mut after = before.clone();
    map_saved_entities(&mut after, mapper)?;
    if after != before {
        board.load(&after)?;
    }
    Ok(board.get("object").unwrap_or_else(|| object.clone()))
}

/// They are stored as their names and a blackboard's save, which can hold every kind of value.
#[derive(Clone, Default)]
pub(crate) struct Keys(pub BTreeMap<String, Value>);

impl Serialize for Keys {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let board = SharedBlackboard::new();
        self.0.iter().for_each(|(key, value)| board.set(key, value.clone()));
        (Vec::from_iter(self.0.keys()), board.save().map_err(serde::ser::Error::custom)?).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ((names, save), board) = (<(Vec<String>, Save)>::deserialize(deserializer)?, SharedBlackboard::new());
        let report = board.load(&save).map_err(serde::de::Error::custom)?;
        if !report.is_whole() {
            log::warn!("an agent's keys did not load whole\n{report}");
        }
        Ok(Self(names.into_iter().filter_map(|name| board.get(&name).map(|value| (name, value))).collect()))
    }
}

/// Signals, oldest first.
#[derive(Clone, Default)]
pub(crate) struct Queue {
    signals: Vec<(String, Option<Value>)>,
    has_overflowed: bool,
}

impl Queue {
    pub(crate) fn is_empty(&self) -> bool {
        self.signals.is_empty()
    }

    pub(crate) fn push(&mut self, name: &str, value: Option<Value>) {
        let mut same = self.signals.iter().enumerate().filter(|(_, (other, _))| other == name);
        if let Some((oldest, _)) = same.next().filter(|_| same.count() + 1 >= QUEUE_LIMIT) {
            self.signals.remove(oldest);
            if !std::mem::replace(&mut self.has_overflowed, true) {
                log::error!("over {QUEUE_LIMIT} signals `{name}` await an agent's next tick, so the oldest are lost");
            }
        }
        self.signals.push((name.into(), value));
    }
}

/// It is stored as the names, and the values as keys that are named for their indices.
impl Serialize for Queue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = Vec::from_iter(self.signals.iter().map(|(name, _)| name));
        let values = self.signals.iter().enumerate();
        let values = values.filter_map(|(index, (_, value))| Some((index.to_string(), value.clone()?)));
        (names, Keys(values.collect())).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Queue {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (names, Keys(mut values)) = <(Vec<String>, Keys)>::deserialize(deserializer)?;
        let signals = names.into_iter().enumerate().map(|(index, name)| (name, values.remove(&index.to_string())));
        Ok(Self { signals: signals.collect(), has_overflowed: false })
    }
}
