//! Applies what agents command, in ticks and in aborts.

use std::{cell::Cell, marker::PhantomData, mem, ptr, sync::Mutex};

use bevy_ecs::{
    error::{ErrorContext, ErrorHandler, FallbackErrorHandler},
    prelude::*,
    world::{CommandQueue, error::EntityMutableFetchError},
};

use crate::{actor::Actor, lock::lock, running::update_components};

/// The commands of one actor's agents that have yet to apply.
///
/// They are one queue, so that what an abort commands never overtakes what its action did.
#[derive(Resource)]
pub(crate) struct AgentCommands<T: Actor> {
    queue: Mutex<CommandQueue>,
    is_applying: bool,
    actor: PhantomData<fn() -> T>,
}

impl<T: Actor> Default for AgentCommands<T> {
    fn default() -> Self {
        Self { queue: Mutex::default(), is_applying: false, actor: PhantomData }
    }
}

impl<T: Actor> AgentCommands<T> {
    /// Lends commands for agents, which apply when the system's own do.
    pub(crate) fn collect(&self, commands: &mut Commands, agents: impl FnOnce(&mut Commands)) {
        self.lend(commands, agents);
        commands.queue(Self::apply);
    }

    /// Lends commands that apply with the next to be [collected](Self::collect).
    pub(crate) fn lend(&self, commands: &mut Commands, agents: impl FnOnce(&mut Commands)) {
        agents(&mut commands.rebound_to(&mut lock(&self.queue)));
    }

    fn apply(world: &mut World) {
        // A command may stop an agent, and so lead back here.
        if mem::replace(&mut world.resource_mut::<Self>().is_applying, true) {
            return;
        }
        loop {
            update_components(world);
            let mut queue = mem::take(&mut *lock(&world.resource::<Self>().queue));
            if queue.is_empty() {
                break;
            }
            apply_to_the_living(world, &mut queue);
        }
        world.resource_mut::<Self>().is_applying = false;
    }
}

thread_local! {
    /// The game's error handler, while [`FORGIVE`] has its place. A handler is a plain function, with no way to the world.
    static USUAL: Cell<FallbackErrorHandler> = Cell::default();
}

static FORGIVE: ErrorHandler = |error, context| {
    let is_gone = matches!(error.downcast_ref(), Some(EntityMutableFetchError::NotSpawned(_)));
    if !(is_gone && matches!(context, ErrorContext::Command { .. })) {
        USUAL.get().0(error, context);
    }
};

/// A task cannot know that an earlier command despawns its entity, and an `insert` on that would panic.
fn apply_to_the_living(world: &mut World, queue: &mut CommandQueue) {
    let handler = FallbackErrorHandler(world.fallback_error_handler());
    if ptr::fn_addr_eq(handler.0, FORGIVE) {
        return queue.apply(world);
    }
    USUAL.set(handler);
    world.insert_resource(FallbackErrorHandler(FORGIVE));
    queue.apply(world);
    world.insert_resource(handler);
}
