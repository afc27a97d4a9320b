use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use bevy_asset::Handle;
use bevy_ecs::{
    entity::{ComponentCloneCtx, SourceComponent},
    prelude::*,
};
use gumption::{Behavior, FromValue, KeyError, SharedBlackboard, Status, Value};

use crate::{actor::Actor, asset::TreeAsset, orphans::Home};

/// Makes its entity run a tree with the tasks of `T`.
///
/// It starts at the first tick after the tree has loaded, and keeps any keys and signals until then. Despawning the entity,
/// removing the component or inserting another aborts what runs at once. After an assignment over it, the next tick does.
///
/// A clone of the entity gets a new agent of the same tree. Ticks do not count as changes to the component.
#[derive(Component)]
#[component(clone_behavior = Custom(start_anew::<T>))]
pub struct Agent<T: Actor> {
    pub(crate) inner: Option<gumption::Agent<T>>,
    pub(crate) status: Option<Status>,
    pub(crate) wants_reset: bool,
    /// Set from its first tick on an entity until it is stopped.
    pub(crate) home: Option<Home<T>>,
    early: Option<Box<Early>>,
    tree: Handle<TreeAsset>,
}

/// What an agent was given before it started.
#[derive(Default)]
struct Early {
    seed: Option<u64>,
    shared: Option<SharedBlackboard>,
    keys: BTreeMap<String, Value>,
    signals: BTreeSet<String>,
}

impl<T: Actor> Agent<T> {
    /// An agent of this tree, which need not have loaded.
    pub fn new(tree: Handle<TreeAsset>) -> Self {
        Self { inner: None, status: None, wants_reset: false, home: None, early: None, tree }
    }

    /// Starts its random stream from this seed, in place of its entity's bits.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.early().seed = Some(seed);
        self
    }

    /// Starts it with a value in this key. If the tree refuses that, the error is logged.
    #[must_use]
    pub fn with_key(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.early().keys.insert(key.into(), value.into());
        self
    }

    /// The tree that it runs.
    pub fn tree(&self) -> &Handle<TreeAsset> {
        &self.tree
    }

    /// The result of its last tick, if it has had one. After the root finishes, the next tick starts it again.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// A key's value, if it has one of type `V`. A shared key is as the agent last saw it.
    pub fn get<V: FromValue>(&self, key: &str) -> Option<V> {
        match &self.inner {
            Some(inner) => inner.activity().keys().find(|&(name, _)| name == key)?.1?.get(),
            None => self.early.as_ref()?.keys.get(key)?.get(),
        }
    }

    /// Writes a key. It is an error if the tree has no such key, or declares it with another type.
    ///
    /// Before the agent has started that cannot be known, and the error is logged when it does.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), KeyError> {
        match &mut self.inner {
            Some(inner) => inner.blackboard().set(key, value)?,
            None => _ = self.early().keys.insert(key.into(), value.into()),
        }
        Ok(())
    }

    /// Puts the keys that its tree declares `shared` on this blackboard, which other agents may have too.
    pub fn share(&mut self, board: &SharedBlackboard) {
        match &mut self.inner {
            Some(inner) => inner.share(board),
            None => self.early().shared = Some(board.clone()),
        }
    }

    /// Wakes the agent, and makes `on NAME` true during its next whole tick.
    pub fn signal(&mut self, name: &str) {
        match &mut self.inner {
            Some(inner) => _ = inner.signal(name),
            None => _ = self.early().signals.insert(name.into()),
        }
    }

    /// Makes its next tick begin with a [reset](gumption::Agent::reset), which aborts what runs.
    pub fn reset(&mut self) {
        self.wants_reset = true;
    }

    /// gumption's own agent, once this has started: its active nodes, its last failure, its saves.
    pub fn inner(&self) -> Option<&gumption::Agent<T>> {
        self.inner.as_ref()
    }

    /// The same, to wake it, to clear a key or to roll it back.
    pub fn inner_mut(&mut self) -> Option<&mut gumption::Agent<T>> {
        self.inner.as_mut()
    }

    fn early(&mut self) -> &mut Early {
        self.early.get_or_insert_default()
    }

    /// Starts to run the behavior. Returns the errors for the keys that it refuses.
    pub(crate) fn start(&mut self, behavior: &Behavior<T>, entity: Entity) -> Vec<KeyError> {
        let Early { seed, shared, keys, signals } = self.early.take().map(|early| *early).unwrap_or_default();
        self.inner = Some(behavior.spawn_seeded(seed.unwrap_or(entity.to_bits())));
        shared.iter().for_each(|board| self.share(board));
        signals.iter().for_each(|name| self.signal(name));
        keys.into_iter().filter_map(|(key, value)| self.set(&key, value).err()).collect()
    }
}

impl<T: Actor> Drop for Agent<T> {
    fn drop(&mut self) {
        if let (Some(home), Some(inner)) = (self.home.take(), self.inner.take()) {
            home.take_in(inner);
        }
    }
}

/// A copy of a running agent would go on with actions that were never started for its entity.
fn start_anew<T: Actor>(source: &SourceComponent, clone: &mut ComponentCloneCtx) {
    if let Some(agent) = source.read::<Agent<T>>() {
        clone.write_target_component(Agent::<T>::new(agent.tree.clone()));
    }
}

impl<T: Actor> fmt::Debug for Agent<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("tree", &self.tree).field("inner", &self.inner).finish_non_exhaustive()
    }
}
