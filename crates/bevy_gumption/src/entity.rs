use bevy_ecs::entity::Entity;
use gumption::{EntityId, FromValue, Value, ValueType};

/// An `Entity` as a task's setting, a target or the value of a key. In a tree it is of the type `entity`.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_gumption::EntityValue, gumption::Value};
/// let door = World::new().spawn_empty().id();
/// assert_eq!(Value::from(EntityValue(door)).get(), Some(EntityValue(door)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntityValue(pub Entity);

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
