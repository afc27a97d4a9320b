//! What an agent is given before it has started.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::entity::EntityMapper;
use gumption::{Error, Save, SharedBlackboard, Value};
use serde::{Deserialize, Serialize};

use crate::entity::{map_saved_entities, mapped};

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
    pub signals: BTreeSet<String>,
    #[serde(default)]
    pub time_scale: Option<f64>,
}

impl Pending {
    pub(crate) fn map_entities(&mut self, mapper: &mut impl EntityMapper) -> Result<(), Error> {
        self.save.iter_mut().try_for_each(|save| map_saved_entities(save, mapper))?;
        self.keys.0.values_mut().try_for_each(|value| {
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
