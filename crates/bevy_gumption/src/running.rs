//! Actions that are components.

use std::{
    fmt, mem,
    ops::{Deref, DerefMut},
    sync::{
        Arc, Mutex, OnceLock, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
use bevy_reflect::Reflect;
use gumption::{Pausable, Status};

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
    /// returning another result, the component is removed. While a `pause` makes the action stand still, the entity
    /// has a [`Paused`] in its place.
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
        if lease.is_paused.load(Ordering::Relaxed) {
            lease.is_paused.store(false, Ordering::Relaxed);
            let entity = commands.id();
            commands.commands().queue(move |world: &mut World| Paused::<A>::resume(world, entity));
        }
        lease.result.get().map_or(Ok(Status::Running), |result| result.map(|()| Status::Success))
    }
}

/// `#[tasks]` calls this for an action whose state is a `Run`. A state with a `Run` inside passes it on.
impl Pausable for Run {
    fn pause(&mut self) {
        if let Some(lease) = &self.0 {
            lease.is_paused.store(true, Ordering::Relaxed);
            lease.request_update();
        }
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
    is_paused: AtomicBool,
    /// Set once the component is in place.
    update: OnceLock<(Updates, Update)>,
}

impl Lease {
    /// Neither a pause nor a drop has commands at hand.
    fn request_update(&self) {
        if let Some((updates, update)) = self.update.get() {
            lock(&updates.0).due.push(*update);
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.request_update();
    }
}

/// Takes a component off its entity, if its run has ended or stands still.
#[derive(Clone, Copy)]
struct Update {
    /// How many components came before it. Runs end on many threads, so updates are put in this order.
    number: u64,
    entity: Entity,
    apply: fn(&mut World, Entity),
}

#[derive(Resource, Clone, Default)]
pub(crate) struct Updates(Arc<Mutex<Components>>);

#[derive(Default)]
struct Components {
    inserted: u64,
    due: Vec<Update>,
}

impl Updates {
    fn prepare(&self, entity: Entity, apply: fn(&mut World, Entity)) -> (Self, Update) {
        let mut components = lock(&self.0);
        components.inserted += 1;
        (self.clone(), Update { number: components.inserted, entity, apply })
    }
}

/// Goes ahead of the agents' commands, so that an old action's component is gone before the next one's comes.
pub(crate) fn update_components(world: &mut World) {
    let mut updates = mem::take(&mut lock(&world.resource::<Updates>().0).due);
    updates.sort_by_key(|update| update.number);
    updates.into_iter().for_each(|update| (update.apply)(world, update.entity));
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
        lease.update.get_or_init(|| entity.resource::<Updates>().prepare(self.entity, Self::update));
        if self.is_paused() {
            lease.request_update();
        }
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
        if entity.get::<Self>().is_some_and(Self::is_over) {
            entity.remove::<Self>();
        }
    }

    fn is_over(&self) -> bool {
        self.lease.upgrade().is_none_or(|lease| lease.result.get().is_some())
    }

    fn is_paused(&self) -> bool {
        self.lease.upgrade().is_some_and(|lease| lease.is_paused.load(Ordering::Relaxed))
    }

    /// Observers may despawn the entity at each step.
    fn update(world: &mut World, entity: Entity) {
        world.get_entity_mut(entity).into_iter().for_each(Self::remove_if_over);
        if world.get::<Self>(entity).is_some_and(Self::is_paused) {
            Paused::<A>::set_aside(world, entity);
        }
        Paused::<A>::forget_ended(world, entity);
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

/// Is on an entity in place of its [`Running<A>`] while a `pause` makes that action stand still.
///
/// So a system that carries the action out stops by itself. The `Running` comes back as it was when the action goes on.
/// If anything else removes this, the action fails then.
#[derive(Component)]
pub struct Paused<A: Send + Sync + 'static>(
    /// With one `pause` inside another, the same action can stand still twice.
    Vec<Running<A>>,
);

impl<A: Send + Sync + 'static> Paused<A> {
    /// The values of the actions that stand still, in the order in which they were paused.
    pub fn iter(&self) -> impl Iterator<Item = &A> {
        self.0.iter().map(Deref::deref)
    }

    /// This comes before the `Running` goes, so that an observer of that can tell a pause from an end.
    fn set_aside(world: &mut World, entity: Entity) {
        world.entity_mut(entity).insert_if_new(Self(Vec::new()));
        let running = world.get_entity_mut(entity).ok().and_then(|mut entity| entity.take::<Running<A>>());
        if let Some((mut paused, running)) = world.get_mut::<Self>(entity).zip(running) {
            paused.0.push(running);
        }
    }

    fn resume(world: &mut World, entity: Entity) {
        let Some(mut paused) = world.get_mut::<Self>(entity) else { return };
        let Some(index) = paused.0.iter().position(|running| !running.is_paused() && !running.is_over()) else {
            return;
        };
        let running = paused.0.remove(index);
        world.entity_mut(entity).insert(running);
        Self::forget_ended(world, entity);
    }

    fn forget_ended(world: &mut World, entity: Entity) {
        let Some(mut paused) = world.get_mut::<Self>(entity) else { return };
        paused.0.retain(|running| !running.is_over());
        if paused.0.is_empty() {
            world.entity_mut(entity).remove::<Self>();
        }
    }
}

impl<A: fmt::Debug + Send + Sync + 'static> fmt::Debug for Paused<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Paused").field(&Vec::from_iter(self.iter())).finish()
    }
}
