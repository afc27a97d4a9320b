//! Numbers agents in the order in which they are added.
//!
//! An `Entity` would not do for a seed or an order: threads that spawn at once get their ids as they come.

use std::marker::PhantomData;

use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};

use crate::actor::Actor;

/// The default seed of the entity's agent, and its place among the others.
#[derive(Component)]
#[component(on_add = take_next::<T>)]
pub(crate) struct Number<T: Actor>(pub u64, PhantomData<fn() -> T>);

impl<T: Actor> Default for Number<T> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

/// Of the agents of all actors.
#[derive(Resource, Default)]
struct Count(u64);

fn take_next<T: Actor>(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| {
        let mut count = world.get_resource_or_init::<Count>();
        let next = count.0;
        count.0 += 1;
        if let Some(mut number) = world.get_mut::<Number<T>>(entity) {
            number.0 = next;
        }
    });
}
