//! Actions that are components.

use std::{
    fmt, mem,
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, OnceLock, Weak},
};

use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
use bevy_reflect::Reflect;
use gumption::Status;

use crate::lock::lock;

/// The state of an action that an ordinary system carries out.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_gumption::prelude::*};
/// # struct Cook<'a> { commands: EntityCommands<'a> }
/// struct Boil { minutes: f32 }
///
/// #[gumption::tasks]
/// impl Cook<'_> {
///     fn boil(&mut self, run: &mut Run, minutes: f32) -> Result<Status, &'static str> {
///         run.component(&mut self.commands, || Boil { minutes })
///     }
/// }
///
/// fn boil(mut commands: Commands, mut cooks: Query<&mut Running<Boil>>) {
///     for mut boil in &mut cooks {
///         boil.minutes -= 1.0;
///         if boil.minutes <= 0.0 {
///             boil.succeed(&mut commands);
///         }
///     }
/// }
/// ```
#[derive(Default)]
pub struct Run(Option<Arc<Lease>>);

impl Run {
    /// Gives the entity a [`Running`] with the value from `make`, for as long as this run of the action lasts.
    ///
    /// The result is running until a system finishes the component. If the action ends first, by an abort or by
    /// returning another result, the component is removed.
    pub fn component<A: Send + Sync + 'static>(
        &mut self,
        commands: &mut EntityCommands,
        make: impl FnOnce() -> A,
    ) -> Result<Status, &'static str> {
        let lease = self.0.get_or_insert_with(|| {
            let lease = Arc::default();
            let running = Running { action: make(), entity: commands.id(), lease: Arc::downgrade(&lease) };
            commands.queue_silenced(|entity: EntityWorldMut| running.insert_into(entity));
            lease
        });
        lease.result.get().map_or(Ok(Status::Running), |result| result.map(|()| Status::Success))
    }
}

/// A component is not copied with its agent, so the copy of a run makes one of its own.
impl Clone for Run {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").finish_non_exhaustive()
    }
}

/// What one run and its component share. The agent drops it when the run ends, however that comes about.
#[derive(Default)]
struct Lease {
    result: OnceLock<Result<(), &'static str>>,
    /// Set once the component is in place.
    removal: OnceLock<(Removals, Removal)>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some((removals, removal)) = self.removal.take() {
            lock(&removals.0).ended.push(removal);
        }
    }
}

struct Removal {
    /// How many components came before it. Runs end on many threads, so removals are put in this order.
    number: u64,
    entity: Entity,
    remove: fn(EntityWorldMut),
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Removals(Arc<Mutex<Components>>);

#[derive(Default)]
struct Components {
    inserted: u64,
    /// Those whose runs have ended.
    ended: Vec<Removal>,
}

impl Removals {
    fn prepare(&self, entity: Entity, remove: fn(EntityWorldMut)) -> (Self, Removal) {
        let mut components = lock(&self.0);
        components.inserted += 1;
        (self.clone(), Removal { number: components.inserted, entity, remove })
    }
}

/// Goes ahead of the agents' commands, so that an old action's component is gone before the next one's comes.
pub(crate) fn remove_ended(world: &mut World) {
    let mut removals = mem::take(&mut lock(&world.resource::<Removals>().0).ended);
    removals.sort_by_key(|removal| removal.number);
    for Removal { entity, remove, .. } in removals {
        world.get_entity_mut(entity).into_iter().for_each(remove);
    }
}

/// Is on an entity while an action [runs as a component](Run::component). It derefs to the action's own value.
///
/// If anything else removes or replaces it, the action fails. A copy by reflection belongs to no run, and is removed as
/// soon as it is inserted.
#[derive(Component, Reflect, Debug)]
#[component(on_insert = Self::remove_if_copy)]
#[reflect(Component)]
pub struct Running<A: Send + Sync + 'static> {
    action: A,
    #[reflect(ignore, clone, default = "no_entity")]
    entity: Entity,
    #[reflect(ignore, clone = "no_lease")]
    lease: Weak<Lease>,
}

fn no_entity() -> Entity {
    Entity::PLACEHOLDER
}

fn no_lease(_: &Weak<Lease>) -> Weak<Lease> {
    Weak::new()
}

impl<A: Send + Sync + 'static> Running<A> {
    /// Removes the component, and makes the action succeed at the agent's next tick.
    pub fn succeed(&self, commands: &mut Commands) {
        self.finish(commands, Ok(()));
    }

    /// Removes the component, and makes the action fail for this reason at the agent's next tick.
    pub fn fail(&self, commands: &mut Commands, reason: &'static str) {
        self.finish(commands, Err(reason));
    }

    fn finish(&self, commands: &mut Commands, result: Result<(), &'static str>) {
        self.settle(result);
        commands.entity(self.entity).queue_silenced(Self::remove_if_over);
    }

    /// The first result stands.
    fn settle(&self, result: Result<(), &'static str>) {
        if let Some(lease) = self.lease.upgrade() {
            lease.result.get_or_init(|| result);
        }
    }

    fn insert_into(self, mut entity: EntityWorldMut) {
        // The run may have ended in the tick in which it started.
        let Some(lease) = self.lease.upgrade() else { return };
        lease.removal.get_or_init(|| entity.resource::<Removals>().prepare(self.entity, Self::remove_if_over));
        // Observers of the insert may end the run.
        drop(lease);
        entity.insert(self);
    }

    fn remove_if_copy(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        if world.get::<Self>(entity).is_some_and(|running| running.lease.strong_count() == 0) {
            world.commands().entity(entity).queue_silenced(Self::remove_if_over);
        }
    }

    /// By now the entity may have the component of a later run.
    fn remove_if_over(mut entity: EntityWorldMut) {
        let is_over = |running: &Self| running.lease.upgrade().is_none_or(|lease| lease.result.get().is_some());
        if entity.get::<Self>().is_some_and(is_over) {
            entity.remove::<Self>();
        }
    }
}

impl<A: Send + Sync + 'static> Drop for Running<A> {
    fn drop(&mut self) {
        self.settle(Err("its component was removed"));
    }
}

impl<A: Send + Sync + 'static> Deref for Running<A> {
    type Target = A;

    fn deref(&self) -> &A {
        &self.action
    }
}

impl<A: Send + Sync + 'static> DerefMut for Running<A> {
    fn deref_mut(&mut self) -> &mut A {
        &mut self.action
    }
}
