//! The game's side: its tasks, their settings, and what they are handed and hand back.

mod binding;
mod callee;
mod manifest;
#[cfg(feature = "json")]
mod manifest_file;
mod outcome;
mod registry;
mod setting;
mod tick;

use alloc::vec::Vec;
use core::{convert::Infallible, marker::PhantomData};

pub use binding::{Action, ActionBinding, Binding, BindingWith};
pub(crate) use callee::{Callee, Unbound};
pub use manifest::{Manifest, TaskSpec};
pub use outcome::{Outcome, Verdict};
pub use registry::Registry;
pub use setting::{Arguments, FromValue, Setting, Settings};
pub use tick::{Memory, Tick};

use crate::{Status, store::StateType};

/// A context type and the tasks written on it. [`#[tasks]`](crate::tasks) implements it.
///
/// The context is what the game hands to each tick. It may borrow, with up to three lifetimes.
/// The lifetimes in `Behavior<Guard<'static>>` only name the type: each tick takes a `Guard`
/// with fresh borrows. For a context with no `#[tasks]` block, see [`Plain`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `#[gumption::tasks]` block",
    note = "an empty block will do for a `Registry`; for a type that borrows nothing, so will `Plain<{Self}>`"
)]
pub trait Tasks {
    #[doc(hidden)]
    type Family: Family + ?Sized;
    /// One task with its typed settings.
    #[doc(hidden)]
    type Call: Clone + Send + Sync + 'static;

    #[doc(hidden)]
    fn specs() -> Vec<TaskSpec>;
    /// Types the settings of a use of `specs()[task]`.
    #[doc(hidden)]
    fn prepare(task: usize, arguments: &mut Arguments) -> Option<Prepared<Self::Call>>;
    /// Calls a condition or an instant.
    #[doc(hidden)]
    fn test(call: &Self::Call, context: &mut Context<'_, '_, '_, Self>, memory: &mut Memory<'_>) -> bool;
    #[doc(hidden)]
    fn score(call: &Self::Call, context: &mut Context<'_, '_, '_, Self>) -> f64;
    #[doc(hidden)]
    fn act(
        call: &Self::Call,
        context: &mut Context<'_, '_, '_, Self>,
        tick: &mut Tick,
        memory: &mut Memory<'_>,
    ) -> Status;
    #[doc(hidden)]
    fn abort(call: &Self::Call, context: &mut Context<'_, '_, '_, Self>, memory: &mut Memory<'_>);
}

/// The context of `T` with lifetimes of the caller's choosing: `Guard<'a>` for `Guard<'static>`.
pub type Context<'a, 'b, 'c, T> = Lent<'a, 'b, 'c, <T as Tasks>::Family>;

type Lent<'a, 'b, 'c, F> = <F as Lend<'a, 'b, 'c>>::Context;

/// Names a context type at any lifetimes, as `dyn for<'a, 'b, 'c> Lend<'a, 'b, 'c, Context = Guard<'a>>`.
///
/// A generic associated type would have to say which lifetime outlives which, and that differs
/// from context to context. Under the `dyn` binder the reference to the context implies it.
pub trait Lend<'a, 'b, 'c> {
    /// The context at these lifetimes.
    type Context: ?Sized;
}

/// A [`Lend`] for all lifetimes.
pub trait Family: for<'a, 'b, 'c> Lend<'a, 'b, 'c> + 'static {}

impl<F: for<'a, 'b, 'c> Lend<'a, 'b, 'c> + ?Sized + 'static> Family for F {}

/// One use of a task, and what an agent must have room for to call it.
#[derive(Clone)]
pub struct Prepared<C> {
    /// The task with its typed settings.
    pub call: C,
    /// An action's per-run state.
    pub state: Option<StateType>,
    /// Whether it can give a reason for failing.
    pub explains: bool,
}

impl<C> Prepared<C> {
    pub(crate) fn map<D>(self, wrap: impl FnOnce(C) -> D) -> Prepared<D> {
        Prepared { call: wrap(self.call), state: self.state, explains: self.explains }
    }
}

/// Makes a context of a type that borrows nothing and has no `#[tasks]` block.
///
/// All its tasks come from a [`Registry`]: see the example there.
pub struct Plain<C: ?Sized>(PhantomData<fn(&mut C)>);

impl<C: ?Sized + 'static> Tasks for Plain<C> {
    type Family = dyn for<'a, 'b, 'c> Lend<'a, 'b, 'c, Context = C>;
    type Call = Infallible;

    fn specs() -> Vec<TaskSpec> {
        Vec::new()
    }

    fn prepare(_: usize, _: &mut Arguments) -> Option<Prepared<Infallible>> {
        None
    }

    fn test(call: &Infallible, _: &mut C, _: &mut Memory<'_>) -> bool {
        match *call {}
    }

    fn score(call: &Infallible, _: &mut C) -> f64 {
        match *call {}
    }

    fn act(call: &Infallible, _: &mut C, _: &mut Tick, _: &mut Memory<'_>) -> Status {
        match *call {}
    }

    fn abort(call: &Infallible, _: &mut C, _: &mut Memory<'_>) {
        match *call {}
    }
}
