//! The game's side: its tasks, their settings, and what they are handed and hand back.

mod binding;
mod call;
mod callee;
mod closures;
mod composite;
#[cfg(feature = "std")]
mod coroutine;
mod dynamic;
mod handler;
mod manifest;
#[cfg(feature = "json")]
mod manifest_file;
mod outcome;
mod parameter;
mod registry;
mod setting;
mod tick;

use alloc::{string::String, sync::Arc, vec::Vec};
use core::{any::Any, convert::Infallible, marker::PhantomData};

pub use binding::{Action, ActionBinding, Binding, BindingWith};
pub use call::Call;
#[cfg(feature = "save")]
pub(crate) use callee::Bound;
pub use callee::OwnTest;
pub(crate) use callee::{Callee, Guard, Unbound};
pub use composite::{Cue, Next, Question};
#[cfg(feature = "std")]
pub use coroutine::{Cancellation, Co, Coroutine};
pub use dynamic::DynamicBinding;
pub(crate) use handler::{Input, LiveInput};
pub use manifest::{Manifest, TaskSpec};
pub use outcome::{Outcome, Progress, Verdict};
pub use parameter::SettingType;
use parameter::State;
pub use registry::{Children, Registry};
pub use setting::{Arguments, Setting, Settings};
pub use tick::{Memory, Tick, TickData};
pub(crate) use tick::{Reported, Request};

use gumption_script::value::Value;

use crate::{codec::Codec, status::Status, store::StateType};

/// A context type and the tasks written on it. [`#[tasks]`](crate::tasks) implements it.
///
/// The context is what the game hands to each tick. It may borrow, with up to three lifetimes.
/// The lifetimes in `Behavior<Guard<'static>>` only name the type: each tick takes a `Guard`
/// with fresh borrows. For a context with no `#[tasks]` block, see [`Plain`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `#[gumption::tasks]` block",
    label = "put `#[gumption::tasks]` on the `impl` block that has its tasks",
    note = "if all its tasks come from a `Registry`, an empty block will do; for a type that borrows nothing, so will `Plain<{Self}>`"
)]
pub trait Tasks {
    #[doc(hidden)]
    type Family: Family + ?Sized;
    /// One task with its typed settings.
    #[doc(hidden)]
    type Call: Clone + Send + Sync + 'static;

    #[doc(hidden)]
    fn specs() -> Vec<TaskSpec>;
    #[doc(hidden)]
    fn needs() -> Vec<Needs>;
    /// Types the settings of a use of `specs()[task]`.
    #[doc(hidden)]
    fn read(task: usize, arguments: &mut Arguments<'_>) -> Option<Self::Call>;
    /// Calls a condition or an instant.
    #[doc(hidden)]
    fn test(call: &Self::Call, context: &mut Context<'_, '_, '_, Self>, memory: &mut Memory<'_>) -> bool;
    #[doc(hidden)]
    fn own_test(_: &Self::Call) -> Option<OwnTest<Self::Family>> {
        None
    }
    #[doc(hidden)]
    fn score(call: &Self::Call, context: &mut Context<'_, '_, '_, Self>) -> f64;
    #[doc(hidden)]
    fn offer(call: &Self::Call, context: &mut Context<'_, '_, '_, Self>, index: usize) -> Option<Value>;
    #[doc(hidden)]
    fn ask(
        call: &Self::Call,
        context: &mut Context<'_, '_, '_, Self>,
        question: &Question,
        memory: &mut Memory<'_>,
    ) -> Next;
    #[doc(hidden)]
    fn act(
        call: &Self::Call,
        context: &mut Context<'_, '_, '_, Self>,
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
    ) -> Status;
    #[doc(hidden)]
    fn abort(call: &Self::Call, context: &mut Context<'_, '_, '_, Self>, memory: &mut Memory<'_>);
}

/// The context of `T` with lifetimes of the caller's choosing: `Guard<'a>` for `Guard<'static>`.
pub type Context<'a, 'b, 'c, T> = Lent<'a, 'b, 'c, <T as Tasks>::Family>;

/// [`Tasks`] whose [`Context`] has a size, as any but that of a `Plain<dyn Trait>` or the like does.
///
/// It is the bound for generic code that makes contexts, such as an engine's plugin.
pub trait SizedTasks: Tasks<Family: for<'a, 'b, 'c> Lend<'a, 'b, 'c, Context: Sized>> {}

impl<T: Tasks<Family: for<'a, 'b, 'c> Lend<'a, 'b, 'c, Context: Sized>>> SizedTasks for T {}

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

/// What an agent must have room for to call a task.
#[derive(Clone, Copy)]
pub struct Needs {
    pub(crate) state: Option<StateType>,
    /// Whether it can give a reason for failing.
    pub(crate) explains: bool,
    pub(crate) sleeps: bool,
    pub(crate) is_coroutine: bool,
    pub(crate) is_dynamic: bool,
    /// Whether it is known to write no key, though it is of a kind that can.
    pub(crate) writes_no_keys: bool,
    /// As in its [`TaskSpec`].
    pub(crate) is_sure: bool,
    #[cfg(feature = "std")]
    pub(crate) resume: Option<coroutine::Resume>,
}

impl Needs {
    /// For a task with the state `S` that returns an `O`.
    pub fn of<S: State, O: Outcome>() -> Self {
        Self {
            state: StateType::of::<S>(),
            explains: O::EXPLAINS,
            sleeps: O::SLEEPS,
            is_coroutine: false,
            is_dynamic: false,
            writes_no_keys: false,
            is_sure: false,
            #[cfg(feature = "std")]
            resume: None,
        }
    }

    /// For a condition or an instant that returns an `O`.
    pub fn of_test<O: Verdict>() -> Self {
        Self::of::<(), O>()
    }

    /// For a task that makes no use of the blackboard.
    #[must_use]
    pub fn writing_no_keys(self) -> Self {
        Self { writes_no_keys: true, ..self }
    }

    /// With a way to save the state, if there is one.
    #[must_use]
    pub fn saved_by(self, codec: Option<Codec>) -> Self {
        Self { state: self.state.map(|state| StateType { codec, ..state }), ..self }
    }

    /// For a coroutine that returns an `O`.
    #[cfg(feature = "std")]
    pub fn of_coroutine<O: Verdict + 'static>() -> Self {
        Self {
            sleeps: true,
            is_coroutine: true,
            resume: Some(Coroutine::resume_if_running::<O>),
            ..Self::of::<Coroutine, O>()
        }
    }
}

/// Is the same in two versions of a behavior if a run of the one use can go on as the other.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Identity {
    /// Changes when the task is bound anew.
    binding: usize,
    /// A bit for each setting that reads keys. An abort needs its last value, which only those keep.
    live: u64,
}

/// One use of a task.
pub(crate) struct Prepared<T: Tasks> {
    pub callee: Callee<T>,
    pub needs: Needs,
    pub identity: Identity,
    pub state_check: Option<StateCheck>,
}

/// Says why a task cannot go on with a state from a save.
pub(crate) type StateCheck = Arc<dyn Fn(&dyn Any) -> Result<(), String> + Send + Sync>;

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

    fn needs() -> Vec<Needs> {
        Vec::new()
    }

    fn read(_: usize, _: &mut Arguments<'_>) -> Option<Infallible> {
        None
    }

    fn test(call: &Infallible, _: &mut C, _: &mut Memory<'_>) -> bool {
        match *call {}
    }

    fn score(call: &Infallible, _: &mut C) -> f64 {
        match *call {}
    }

    fn offer(call: &Infallible, _: &mut C, _: usize) -> Option<Value> {
        match *call {}
    }

    fn ask(call: &Infallible, _: &mut C, _: &Question, _: &mut Memory<'_>) -> Next {
        match *call {}
    }

    fn act(call: &Infallible, _: &mut C, _: &mut TickData, _: &mut Memory<'_>) -> Status {
        match *call {}
    }

    fn abort(call: &Infallible, _: &mut C, _: &mut Memory<'_>) {
        match *call {}
    }
}
