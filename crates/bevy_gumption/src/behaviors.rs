//! Builds each tree with an actor's tasks, when an agent of that actor first wants it.

use std::{
    any::type_name,
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, OnceLock},
};

use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use gumption::{Behavior, BehaviorBuilder, NodeId, Reload, Tree};

use crate::{
    actor::Actor,
    asset::TreeAsset,
    lock::lock,
    versions::{Build, Versions},
};

pub(crate) type Configure<T> = Arc<dyn Fn(BehaviorBuilder<T>) -> BehaviorBuilder<T> + Send + Sync>;

#[derive(Resource)]
pub(crate) struct Behaviors<T: Actor> {
    configure: Configure<T>,
    pub versions: Versions,
    /// Agents start in the midst of a parallel tick.
    built: Mutex<HashMap<AssetId<TreeAsset>, Arc<Built<T>>>>,
}

struct Built<T: Actor> {
    configure: Configure<T>,
    /// The first version that built. It leads to the newest.
    behavior: OnceLock<Behavior<T>>,
    /// The nodes that have had a fault in the live version.
    faulty: Mutex<HashSet<NodeId>>,
}

impl<T: Actor> Behaviors<T> {
    pub(crate) fn new(configure: Configure<T>, versions: Versions) -> Self {
        Self { configure, versions, built: Mutex::default() }
    }

    /// The behavior of this tree, if it has ever loaded and built.
    pub(crate) fn get(&self, id: AssetId<TreeAsset>, trees: &Assets<TreeAsset>) -> Option<Behavior<T>> {
        let asset = trees.get(id)?;
        let mut all = lock(&self.built);
        let built = all.entry(id).or_insert_with(|| {
            let configure = Arc::clone(&self.configure);
            let built = Arc::new(Built { configure, behavior: OnceLock::new(), faulty: Mutex::default() });
            built.build_first(&self.versions.add(id, asset, built.clone()));
            built
        });
        built.behavior.get().cloned()
    }

    #[cfg(feature = "debug")]
    pub(crate) fn attach_to(&self, link: &gumption::DebugLink) {
        lock(&self.built).values().filter_map(|built| built.behavior.get()).for_each(|behavior| link.attach(behavior));
    }

    /// Whether this is the first fault at this node. A crowd of agents may have the same one in every frame.
    pub(crate) fn is_first_fault(&self, id: AssetId<TreeAsset>, node: NodeId) -> bool {
        lock(&self.built).get(&id).is_none_or(|built| lock(&built.faulty).insert(node))
    }
}

impl<T: Actor> Built<T> {
    fn build_first(&self, tree: &Tree) {
        match (self.configure)(Behavior::builder(tree)).build() {
            Ok(behavior) => log_warnings(self.behavior.get_or_init(|| behavior)),
            Err(error) => log_error::<T>(tree, "its agents wait", &error),
        }
    }
}

impl<T: Actor> Build for Built<T> {
    fn stage(&self, tree: &Tree, reload: &mut Reload) -> bool {
        // An actor that has never run the tree must not keep edits from those that do.
        let Some(behavior) = self.behavior.get() else { return true };
        if let Err(error) = reload.add(behavior, tree) {
            log_error::<T>(tree, "all agents go on with the old one", &error);
            return false;
        }
        reload.next(behavior).into_iter().for_each(log_warnings);
        true
    }

    fn went_live(&self, tree: &Tree) {
        lock(&self.faulty).clear();
        if self.behavior.get().is_none() {
            self.build_first(tree);
        }
    }
}

fn log_warnings<T: Actor>(behavior: &Behavior<T>) {
    behavior.warnings().iter().for_each(|warning| log::warn!("{warning}"));
}

fn log_error<T>(tree: &Tree, outcome: &str, error: &gumption::Error) {
    log::error!("the tree `{}` does not build for `{}`, so {outcome}\n{error}", tree.main().name(), type_name::<T>());
}

pub(crate) fn forget_unused<T: Actor>(mut events: MessageReader<AssetEvent<TreeAsset>>, behaviors: Res<Behaviors<T>>) {
    for event in events.read() {
        if let AssetEvent::Unused { id } = event {
            lock(&behaviors.built).remove(id);
            behaviors.versions.forget(*id);
        }
    }
}
