use std::fmt;

use bevy_asset::Handle;
use bevy_ecs::{
    entity::{ComponentCloneCtx, EntityMapper, MapEntities, SourceComponent},
    prelude::*,
};
use bevy_reflect::Reflect;
use gumption::{Error, FromValue, KeyError, Place, Save, SharedBlackboard, Status, TimeScaleError, Value};

use crate::{actor::Actor, asset::TreeAsset, number::Number, pending::Pending, state::State};

/// Makes its entity run a tree with the tasks of `T`.
///
/// It starts at the first tick after the tree has loaded, and keeps any keys and signals until then. Despawning the entity,
/// removing the component or inserting another aborts what runs at once. After an assignment over it, the next tick does.
///
/// A clone of the entity gets a new agent of the same tree, shared blackboard and time scale. A copy by reflection,
/// as in a scene, goes on as this one would. Ticks do not count as changes to the component.
#[derive(Component, Reflect)]
#[component(clone_behavior = Custom(start_anew::<T>), map_entities, summary_tick)]
#[require(Number<T>)]
#[reflect(Component, Debug, type_path = false)]
pub struct Agent<T: Actor> {
    pub(crate) tree: Handle<TreeAsset>,
    pub(crate) state: State<T>,
}

impl<T: Actor> Agent<T> {
    /// An agent of this tree, which need not have loaded.
    pub fn new(tree: Handle<TreeAsset>) -> Self {
        Self { tree, state: State::new(None) }
    }

    /// An agent that goes on from a [`save`](Self::save), or from one of gumption's own agent, at its first tick.
    ///
    /// The tree need not have loaded, and may have been edited since. What then cannot go on is logged.
    pub fn from_save(tree: Handle<TreeAsset>, save: &Save) -> Result<Self, Error> {
        let of_inner = || State::new(Some(Pending { save: Some(save.clone()), ..Pending::default() }));
        Ok(Self { tree, state: save.data().or_else(|error| save.tree().map(|_| of_inner()).ok_or(error))? })
    }

    /// All its state, whether or not it has started. A shared blackboard has a save of its own.
    pub fn save(&self) -> Result<Save, Error> {
        Save::from_data(&self.state)
    }

    /// Starts its random stream from this seed, in place of its number among the world's agents. One from a save goes
    /// on with the saved stream.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.state.pending().seed = Some(seed);
        self
    }

    /// Starts it with a value in this key, or in a [per-agent](gumption::BehaviorBuilder::per_agent) parameter of
    /// the entry tree. If the tree refuses that, the error is logged.
    #[doc(alias = "with_parameter")]
    #[must_use]
    pub fn with_key(mut self, key: &str, value: impl Into<Value>) -> Self {
        if let Err(error) = self.set(key, value) {
            log::error!("{error}");
        }
        self
    }

    /// The tree that it runs.
    pub fn tree(&self) -> &Handle<TreeAsset> {
        &self.tree
    }

    /// The result of its last tick, if it has had one. After the root finishes, the next tick starts it again.
    pub fn status(&self) -> Option<Status> {
        self.state.status
    }

    /// A key's value, if it has one of type `V`. A shared key is as the agent last saw it.
    pub fn get<V: FromValue>(&self, key: &str) -> Option<V> {
        self.state.keys().find(|&(name, _)| name == key)?.1.get()
    }

    /// Writes a key. It is an error if the tree has no such key, or declares it with another type.
    ///
    /// Before the agent has started that cannot be known, and the error is logged when it does.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), KeyError> {
        match &mut self.state.inner {
            Some(inner) => inner.blackboard().set(key, value)?,
            None => _ = self.state.pending().keys.0.insert(key.into(), value.into()),
        }
        Ok(())
    }

    /// Makes its time pass this much faster than Bevy's: 0.5 is slow motion, and at 0 it is frozen.
    ///
    /// See [`gumption::Agent::set_time_scale`].
    pub fn set_time_scale(&mut self, scale: f64) -> Result<(), TimeScaleError> {
        match self.state.inner_mut() {
            Some(inner) => inner.set_time_scale(scale),
            None => TimeScaleError::check(scale).map(|()| self.state.pending().time_scale = Some(scale)),
        }
    }

    /// Its [time scale](Self::set_time_scale), for the systems that move and animate its entity.
    pub fn time_scale(&self) -> f64 {
        self.state.time_scale()
    }

    /// Puts its `shared` keys and cooldowns, and its claims, on this blackboard. All who have it are its squad.
    pub fn share(&mut self, board: &SharedBlackboard) {
        match self.state.inner_mut() {
            Some(inner) => inner.share(board),
            None => self.state.pending().shared = Some(board.clone()),
        }
    }

    /// Wakes the agent, and makes `on NAME` true during its next whole tick. The signal also waits for any `receive`
    /// or `await` of that name.
    pub fn signal(&mut self, name: &str) {
        self.state.signal(name, None);
    }

    /// [`signal`](Self::signal), with a value for `into=`.
    pub fn signal_with(&mut self, name: &str, value: impl Into<Value>) {
        self.state.signal(name, Some(value.into()));
    }

    /// The names of the states that it is in, outer ones first.
    pub fn states(&self) -> impl Iterator<Item = &str> {
        self.inner().into_iter().flat_map(|inner| inner.activity().states())
    }

    /// The steps that its plan has yet to finish, the running one first.
    pub fn plan(&self) -> impl Iterator<Item = Place<'_>> {
        self.inner().into_iter().flat_map(|inner| inner.activity().plan())
    }

    /// Whether it is in a state of this name, at any depth.
    pub fn is_in_state(&self, name: &str) -> bool {
        self.states().any(|state| state == name)
    }

    /// What explanations call it, as in "held by #4", from its first tick on an entity. No other in the world has it.
    pub fn number(&self) -> Option<u64> {
        self.state.orphan_slot.as_ref().map(|slot| slot.number)
    }

    /// Makes its next tick begin with a [reset](gumption::Agent::reset), which aborts what runs. Signals that come
    /// after this call outlast that.
    pub fn reset(&mut self) {
        (self.state.wants_reset, self.state.is_ready) = (true, false);
    }

    /// gumption's own agent, once this has started: its active nodes, its last failure, its saves.
    pub fn inner(&self) -> Option<&gumption::Agent<T>> {
        self.state.inner.as_ref()
    }

    /// The same, to wake it, to clear a key or to roll it back.
    pub fn inner_mut(&mut self) -> Option<&mut gumption::Agent<T>> {
        self.state.inner_mut()
    }

    /// Whether reflection has put another tree in the component than the one that it runs.
    pub(crate) fn has_new_tree(&self) -> bool {
        self.state.orphan_slot.as_ref().is_some_and(|slot| slot.tree != self.tree.id())
    }
}

/// It finds the entities in all keys, and in the objects and the tasks' states that a save would hold.
impl<T: Actor> MapEntities for Agent<T> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        if let Err(error) = self.state.map_entities(mapper) {
            log::error!("not all of an agent's entities could be mapped: {error}");
        }
    }
}

/// A copy of a running agent would go on with actions that were never started for its entity.
fn start_anew<T: Actor>(source: &SourceComponent, clone: &mut ComponentCloneCtx) {
    if let Some(agent) = source.read::<Agent<T>>() {
        clone.write_target_component(Agent { tree: agent.tree.clone(), state: agent.state.fresh() });
    }
}

impl<T: Actor> fmt::Debug for Agent<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("tree", &self.tree).field("state", &self.state).finish()
    }
}
