//! Builds each tree with an actor's tasks, when an agent of that actor first wants it.

use std::{
    any::type_name,
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use gumption::{Behavior, BehaviorBuilder, NodeId, Tree};

use crate::{actor::Actor, asset::TreeAsset, lock::lock};

pub(crate) type Configure<T> = Arc<dyn Fn(BehaviorBuilder<T>) -> BehaviorBuilder<T> + Send + Sync>;

#[derive(Resource)]
pub(crate) struct Behaviors<T: Actor> {
    configure: Configure<T>,
    /// Agents start in the midst of a parallel tick.
    built: Mutex<HashMap<AssetId<TreeAsset>, Built<T>>>,
}

struct Built<T: Actor> {
    /// The last tree that was tried.
    tree: Arc<Tree>,
    /// The last one that built.
    behavior: Option<Behavior<T>>,
    /// The nodes that have had a fault since then.
    faulty: HashSet<NodeId>,
}

impl<T: Actor> Behaviors<T> {
    pub(crate) fn new(configure: Configure<T>) -> Self {
        Self { configure, built: Mutex::default() }
    }

    /// The behavior of this tree, if it has ever loaded and built.
    pub(crate) fn get(&self, id: AssetId<TreeAsset>, trees: &Assets<TreeAsset>) -> Option<Behavior<T>> {
        let tree = &trees.get(id)?.tree;
        let mut all = lock(&self.built);
        let built = all.entry(id).or_insert_with(|| {
            let mut built = Built { tree: Arc::clone(tree), behavior: None, faulty: HashSet::new() };
            self.build(&mut built);
            built
        });
        built.behavior.clone()
    }

    /// Builds the trees that have changed. Their agents move over at their next tick.
    pub(crate) fn refresh(&self, trees: &Assets<TreeAsset>) {
        for (&id, built) in lock(&self.built).iter_mut() {
            if let Some(asset) = trees.get(id).filter(|asset| !Arc::ptr_eq(&asset.tree, &built.tree)) {
                built.tree = Arc::clone(&asset.tree);
                self.build(built);
            }
        }
    }

    fn build(&self, built: &mut Built<T>) {
        let result = match built.behavior.clone() {
            Some(mut behavior) => behavior.reload(&built.tree).map(|()| behavior),
            None => (self.configure)(Behavior::builder(&built.tree)).build(),
        };
        match result {
            Ok(behavior) => {
                behavior.warnings().iter().for_each(|warning| log::warn!("{warning}"));
                built.behavior = Some(behavior);
                built.faulty.clear();
            }
            Err(error) => {
                let (tree, actor) = (built.tree.main().name(), type_name::<T>());
                let agents = if built.behavior.is_some() { "go on with the old one" } else { "wait" };
                log::error!("the tree `{tree}` does not build for `{actor}`, so its agents {agents}\n{error}");
            }
        }
    }

    #[cfg(feature = "debug")]
    pub(crate) fn attach_to(&self, link: &gumption::DebugLink) {
        lock(&self.built).values().flat_map(|built| &built.behavior).for_each(|behavior| link.attach(behavior));
    }

    /// Whether this is the first fault at this node. A crowd of agents may have the same one in every frame.
    pub(crate) fn is_first_fault(&self, id: AssetId<TreeAsset>, node: NodeId) -> bool {
        lock(&self.built).get_mut(&id).is_none_or(|built| built.faulty.insert(node))
    }
}

pub(crate) fn forget_unused<T: Actor>(mut events: MessageReader<AssetEvent<TreeAsset>>, behaviors: Res<Behaviors<T>>) {
    for event in events.read() {
        if let AssetEvent::Unused { id } = event {
            lock(&behaviors.built).remove(id);
        }
    }
}
