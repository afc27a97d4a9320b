//! One use of a task, ready to call, whichever way the game supplied it.

use alloc::boxed::Box;

use super::{Context, Family, Lent, Memory, Outcome, Prepared, Tasks, Tick};
use crate::Status;

/// A task from a registry, with its settings. Each has the methods of its kind; no other is called.
pub(crate) trait Bound<F: Family + ?Sized>: Send + Sync {
    fn duplicate(&self) -> Box<dyn Bound<F>>;

    fn test(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) -> bool {
        false
    }

    fn score(&self, _: &mut Lent<'_, '_, '_, F>) -> f64 {
        0.0
    }

    fn act(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Tick, _: &mut Memory<'_>) -> Status {
        Status::Failure
    }

    fn abort(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) {}
}

/// A closure that can be part of a [`Bound`].
pub(super) trait Shared: Clone + Send + Sync + 'static {}

impl<C: Clone + Send + Sync + 'static> Shared for C {}

pub(super) fn tests<F: Family + ?Sized, C>(test: C) -> Box<dyn Bound<F>>
where
    C: Fn(&mut Lent<'_, '_, '_, F>, &mut Memory<'_>) -> bool + Shared,
{
    struct Tests<C>(C);

    impl<F: Family + ?Sized, C> Bound<F> for Tests<C>
    where
        C: Fn(&mut Lent<'_, '_, '_, F>, &mut Memory<'_>) -> bool + Shared,
    {
        fn duplicate(&self) -> Box<dyn Bound<F>> {
            tests(self.0.clone())
        }

        fn test(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) -> bool {
            self.0(context, memory)
        }
    }

    Box::new(Tests(test))
}

pub(super) fn scores<F: Family + ?Sized, C>(score: C) -> Box<dyn Bound<F>>
where
    C: Fn(&mut Lent<'_, '_, '_, F>) -> f64 + Shared,
{
    struct Scores<C>(C);

    impl<F: Family + ?Sized, C> Bound<F> for Scores<C>
    where
        C: Fn(&mut Lent<'_, '_, '_, F>) -> f64 + Shared,
    {
        fn duplicate(&self) -> Box<dyn Bound<F>> {
            scores(self.0.clone())
        }

        fn score(&self, context: &mut Lent<'_, '_, '_, F>) -> f64 {
            self.0(context)
        }
    }

    Box::new(Scores(score))
}

pub(super) fn acts<F: Family + ?Sized, C, A>(act: C, abort: A) -> Box<dyn Bound<F>>
where
    C: Fn(&mut Lent<'_, '_, '_, F>, &mut Tick, &mut Memory<'_>) -> Status + Shared,
    A: Fn(&mut Lent<'_, '_, '_, F>, &mut Memory<'_>) + Shared,
{
    struct Acts<C, A>(C, A);

    impl<F: Family + ?Sized, C, A> Bound<F> for Acts<C, A>
    where
        C: Fn(&mut Lent<'_, '_, '_, F>, &mut Tick, &mut Memory<'_>) -> Status + Shared,
        A: Fn(&mut Lent<'_, '_, '_, F>, &mut Memory<'_>) + Shared,
    {
        fn duplicate(&self) -> Box<dyn Bound<F>> {
            acts(self.0.clone(), self.1.clone())
        }

        fn act(&self, context: &mut Lent<'_, '_, '_, F>, tick: &mut Tick, memory: &mut Memory<'_>) -> Status {
            self.0(context, tick, memory)
        }

        fn abort(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) {
            self.1(context, memory);
        }
    }

    Box::new(Acts(act, abort))
}

pub(crate) enum Callee<T: Tasks> {
    Own(T::Call),
    Bound(Box<dyn Bound<T::Family>>),
}

impl<T: Tasks> Callee<T> {
    #[inline(always)]
    pub(crate) fn test(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) -> bool {
        match self {
            Self::Own(call) => T::test(call, context, memory),
            Self::Bound(task) => task.test(context, memory),
        }
    }

    #[inline(always)]
    pub(crate) fn score(&self, context: &mut Context<'_, '_, '_, T>) -> f64 {
        match self {
            Self::Own(call) => T::score(call, context),
            Self::Bound(task) => task.score(context),
        }
    }

    #[inline(always)]
    pub(crate) fn act(&self, context: &mut Context<'_, '_, '_, T>, tick: &mut Tick, memory: &mut Memory<'_>) -> Status {
        match self {
            Self::Own(call) => T::act(call, context, tick, memory),
            Self::Bound(task) => task.act(context, tick, memory),
        }
    }

    pub(crate) fn abort(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) {
        match self {
            Self::Own(call) => T::abort(call, context, memory),
            Self::Bound(task) => task.abort(context, memory),
        }
    }
}

impl<T: Tasks> Clone for Callee<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Own(call) => Self::Own(call.clone()),
            Self::Bound(task) => Self::Bound(task.duplicate()),
        }
    }
}

/// Stands in for a task that nothing is bound to.
pub(crate) struct Unbound;

impl Unbound {
    const FAILURE: Result<(), &str> = Err("the task is not bound");

    pub(crate) fn prepare<T: Tasks>() -> Prepared<Callee<T>> {
        Prepared { call: Callee::Bound(Box::new(Self)), state: None, explains: true }
    }
}

impl<F: Family + ?Sized> Bound<F> for Unbound {
    fn duplicate(&self) -> Box<dyn Bound<F>> {
        Box::new(Self)
    }

    fn test(&self, _: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) -> bool {
        Self::FAILURE.into_status(memory) == Status::Success
    }

    fn act(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Tick, memory: &mut Memory<'_>) -> Status {
        Self::FAILURE.into_status(memory)
    }
}
