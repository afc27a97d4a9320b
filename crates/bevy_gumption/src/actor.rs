use bevy_ecs::{
    prelude::*,
    query::{IterQueryData, QueryData, QueryItem, ReleaseStateQueryData},
};
use gumption::{Context, SizedTasks};

use crate::access::Access;

/// A context with a [`#[tasks]`](macro@gumption::tasks) block, and what it borrows from Bevy's world for one tick.
///
/// ```
/// # use {bevy_ecs::prelude::*, bevy_transform::prelude::*};
/// use bevy_gumption::prelude::*;
///
/// #[derive(Resource)]
/// struct Tide(f32);
///
/// struct Crab<'a> { transform: Mut<'a, Transform>, tide: &'a Tide }
///
/// impl Actor for Crab<'static> {
///     type Data = &'static mut Transform;
///     type Param = Res<'static, Tide>;
///
///     fn context<'a>(lent: Lent<'a, '_, '_, Self>) -> Crab<'a> {
///         Crab { transform: lent.data, tide: lent.param }
///     }
/// }
///
/// #[gumption::tasks]
/// impl Crab<'_> {
///     fn is_wet(&self) -> bool {
///         self.transform.translation.y < self.tide.0
///     }
/// }
/// ```
pub trait Actor: SizedTasks + Sized + 'static {
    /// The components of the agent's own entity, as in a `Query`. An entity that does not match is not ticked.
    type Data: IterQueryData + ReleaseStateQueryData + 'static;

    /// The rest of the world, as a system parameter. Tasks can write to it if it is in [`Serial`](crate::Serial).
    type Param: Access;

    /// Makes the context for one tick, or for an abort. A context with several lifetimes gets them in this order.
    fn context<'a, 'w, 's>(lent: Lent<'a, 'w, 's, Self>) -> Context<'a, 'w, 's, Self>;
}

/// What an [`Actor`] can borrow. `'a` is one agent's tick, and `'w` and `'s` are the lifetimes of its `Param`.
#[non_exhaustive]
pub struct Lent<'a, 'w: 'a, 's: 'a, T: Actor> {
    /// The entity's [`Actor::Data`].
    pub data: QueryItem<'a, 'static, T::Data>,
    /// A reference to the [`Actor::Param`].
    pub param: <T::Param as Access>::Lent<'a, 'w, 's>,
    /// The entity's commands, with its `id()` and the world's `commands()`.
    pub commands: EntityCommands<'a>,
}

#[inline(always)]
pub(crate) fn context<'a, 'data: 'a, 'w: 'a, 's: 'a, T: Actor>(
    data: QueryItem<'data, '_, T::Data>,
    param: <T::Param as Access>::Lent<'a, 'w, 's>,
    commands: EntityCommands<'a>,
) -> Context<'a, 'w, 's, T> {
    T::context(Lent { data: T::Data::shrink(T::Data::release_state(data)), param, commands })
}
