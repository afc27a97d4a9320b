//! Keeps an agent that was assigned over until it has had its abort. Bevy tells no observer of an assignment.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use bevy_asset::AssetId;
use bevy_ecs::prelude::*;

use crate::{actor::Actor, asset::TreeAsset, lock::lock};

/// With the tree that it ran.
type Orphan<T> = (AssetId<TreeAsset>, gumption::Agent<T>);

#[derive(Resource)]
pub(crate) struct Orphans<T: Actor>(Arc<Mutex<BTreeMap<Entity, Vec<Orphan<T>>>>>);

impl<T: Actor> Default for Orphans<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Actor> Orphans<T> {
    pub(crate) fn orphan_slot(&self, entity: Entity, number: u64, tree: AssetId<TreeAsset>) -> OrphanSlot<T> {
        OrphanSlot { entity, number, tree, orphans: Self(Arc::clone(&self.0)) }
    }

    pub(crate) fn entities(&self) -> Vec<Entity> {
        lock(&self.0).keys().copied().collect()
    }

    pub(crate) fn take(&self, entity: Entity) -> Vec<Orphan<T>> {
        lock(&self.0).remove(&entity).unwrap_or_default()
    }
}

/// Where an agent that has been ticked goes if its component is dropped.
pub(crate) struct OrphanSlot<T: Actor> {
    entity: Entity,
    pub number: u64,
    /// The one that it runs, even if reflection has put another in its component since.
    pub tree: AssetId<TreeAsset>,
    orphans: Orphans<T>,
}

impl<T: Actor> OrphanSlot<T> {
    pub(crate) fn put(self, agent: gumption::Agent<T>) {
        lock(&self.orphans.0).entry(self.entity).or_default().push((self.tree, agent));
    }
}
