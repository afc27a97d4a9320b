use std::fmt;

use bevy_ecs::entity::{Entity, EntityMapper, MapEntities};
use bevy_reflect::Reflect;
use gumption::{EntityId, Error, FromValue, Save, Value, ValueType};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An `Entity` as a task's setting, a target or the value of a key. In a tree it is of the type `entity`.
///
/// Use it in a task's state too: unlike a bare `Entity` it is found there when entities are mapped.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_gumption::EntityValue, gumption::Value};
/// let door = World::new().spawn_empty().id();
/// assert_eq!(Value::from(EntityValue(door)).get(), Some(EntityValue(door)));
/// assert_eq!(EntityValue(door).to_string(), door.to_string());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, PartialEq, Hash)]
pub struct EntityValue(pub Entity);

/// Maps every entity in a save, such as a shared blackboard's, to its counterpart in the world that loads it.
pub fn map_saved_entities(save: &mut Save, mapper: &mut impl EntityMapper) -> Result<(), Error> {
    save.remap_entities(|id| mapped(id, mapper))
}

/// An id that is no `Entity` is the game's own number, and stays.
pub(crate) fn mapped(id: EntityId, mapper: &mut impl EntityMapper) -> EntityId {
    Entity::try_from_bits(id.0).map_or(id, |entity| EntityValue(mapper.get_mapped(entity)).into())
}

impl MapEntities for EntityValue {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.map_entities(mapper);
    }
}

impl From<EntityValue> for EntityId {
    fn from(EntityValue(entity): EntityValue) -> Self {
        Self(entity.to_bits())
    }
}

impl From<EntityValue> for Value {
    fn from(entity: EntityValue) -> Self {
        Self::Entity(entity.into())
    }
}

impl FromValue for EntityValue {
    fn value_type() -> ValueType {
        EntityId::value_type()
    }

    fn from_value(value: Value) -> Option<Self> {
        Entity::try_from_bits(EntityId::from_value(value)?.0).map(Self)
    }
}

impl fmt::Display for EntityValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for EntityValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        EntityId::from(*self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for EntityValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let EntityId(bits) = EntityId::deserialize(deserializer)?;
        Entity::try_from_bits(bits).map(Self).ok_or_else(|| de::Error::custom(format!("{bits} is no entity of Bevy's")))
    }
}
