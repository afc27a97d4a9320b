//! The trait that `#[tasks]` implements.

use alloc::{boxed::Box, vec::Vec};
use core::{convert::Infallible, marker::PhantomData};

use gumption_nodes::{
    Status,
    api::{Next, Question},
};
use gumption_script::value::Value;

use super::{
    bound::Bound,
    closures,
    compiled::{Compiled, Onward, Quick},
    family::{Family, Lend, Lent},
    handler,
    needs::Needs,
    setting::Arguments,
    spec::TaskSpec,
    tick::{Memory, TickData},
};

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
    const COMPILED: &'static [Compiled] = &[];

    /// A plain steady tick, by the code for an arm of a compiled tree if there is any.
    #[doc(hidden)]
    #[inline(always)]
    fn steady_tick<Q: Quick<Self::Family, Self::Call>>(
        _arm: u32,
        mut agent: Q,
        context: &mut Context<'_, '_, '_, Self>,
    ) -> Q::Outcome {
        agent.interpret(context)
    }

    /// What follows with no leaf running, by the code for an op of a compiled tree if there is any.
    #[doc(hidden)]
    #[inline(always)]
    fn follow<O: Onward<Self::Family, Self::Call>>(
        _op: u32,
        agent: &mut O,
        context: &mut Context<'_, '_, '_, Self>,
    ) -> O::Outcome {
        agent.interpret(context)
    }

    #[doc(hidden)]
    fn specs() -> Vec<TaskSpec>;
    #[doc(hidden)]
    fn needs() -> Vec<Needs>;
    /// Types the settings of a use of `specs()[task]`.
    #[doc(hidden)]
    fn read(task: usize, arguments: &mut Arguments<'_>) -> Option<Self::Call>;
    /// Calls a condition or an instant.
    #[doc(hidden)]
    fn test<const TASK: u64>(
        call: &Self::Call,
        context: &mut Context<'_, '_, '_, Self>,
        memory: &mut Memory<'_>,
    ) -> bool;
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
    fn act<const TASK: u64>(
        call: &Self::Call,
        context: &mut Context<'_, '_, '_, Self>,
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
    ) -> Status;
    #[doc(hidden)]
    fn abort(call: &Self::Call, context: &mut Context<'_, '_, '_, Self>, memory: &mut Memory<'_>);
    #[doc(hidden)]
    fn pause(_: &Self::Call, _: &mut Context<'_, '_, '_, Self>, _: &mut Memory<'_>) {}
}

/// The context of `T` with lifetimes of the caller's choosing: `Guard<'a>` for `Guard<'static>`.
pub type Context<'a, 'b, 'c, T> = Lent<'a, 'b, 'c, <T as Tasks>::Family>;

/// [`Tasks`] whose [`Context`] has a size, as any but that of a `Plain<dyn Trait>` or the like does.
///
/// It is the bound for generic code that makes contexts, such as an engine's plugin.
pub trait SizedTasks: Tasks<Family: for<'a, 'b, 'c> Lend<'a, 'b, 'c, Context: Sized>> {}

impl<T: Tasks<Family: for<'a, 'b, 'c> Lend<'a, 'b, 'c, Context: Sized>>> SizedTasks for T {}

/// Makes a context of a type that borrows nothing and has no `#[tasks]` block.
///
/// All its tasks come from a [`Registry`](crate::Registry): see the example there.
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

    fn test<const TASK: u64>(call: &Infallible, _: &mut C, _: &mut Memory<'_>) -> bool {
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

    fn act<const TASK: u64>(call: &Infallible, _: &mut C, _: &mut TickData, _: &mut Memory<'_>) -> Status {
        match *call {}
    }

    fn abort(call: &Infallible, _: &mut C, _: &mut Memory<'_>) {
        match *call {}
    }
}

/// One use of a condition or an instant of a `#[tasks]` block, in a type of its own.
pub struct OwnTest<F: Family + ?Sized>(pub(super) Box<dyn Bound<F>>);

impl<F: Family + ?Sized> OwnTest<F> {
    /// `test` is given the settings.
    pub fn new<A: Clone + Send + Sync + 'static>(
        settings: A,
        test: impl Fn(&A, &mut Lent<'_, '_, '_, F>, &mut Memory<'_>) -> bool + Clone + Send + Sync + 'static,
    ) -> Self {
        Self(handler::fixed(closures::tests(test), settings))
    }
}
