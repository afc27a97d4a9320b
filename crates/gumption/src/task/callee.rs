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

/// Exactly one field is set. As an enum it would have a tag of its own, to be tested before the call's.
pub(crate) struct Callee<T: Tasks> {
    own: Option<T::Call>,
    bound: Option<Box<dyn Bound<T::Family>>>,
}

/// A registry's task gets copies of its arguments, so that for the context's own tasks they never leave the registers.
impl<T: Tasks> Callee<T> {
    pub(crate) fn own(call: T::Call) -> Self {
        Self { own: Some(call), bound: None }
    }

    pub(crate) fn bound(task: Box<dyn Bound<T::Family>>) -> Self {
        Self { own: None, bound: Some(task) }
    }

    #[inline(always)]
    pub(crate) fn test(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) -> bool {
        match &self.own {
            Some(call) => T::test(call, context, memory),
            None => self.bound.as_ref().is_some_and(|task| memory.lend(|memory| task.test(context, memory))),
        }
    }

    #[inline(always)]
    pub(crate) fn score(&self, context: &mut Context<'_, '_, '_, T>) -> f64 {
        match &self.own {
            Some(call) => T::score(call, context),
            None => self.bound.as_ref().map_or(0.0, |task| task.score(context)),
        }
    }

    #[inline(always)]
    pub(crate) fn act(&self, context: &mut Context<'_, '_, '_, T>, tick: &mut Tick, memory: &mut Memory<'_>) -> Status {
        match &self.own {
            Some(call) => T::act(call, context, tick, memory),
            None => self.bound.as_ref().map_or(Status::Failure, |task| {
                let mut copy = Tick { ..*tick };
                let status = memory.lend(|memory| task.act(context, &mut copy, memory));
                tick.reset = copy.reset;
                status
            }),
        }
    }

    pub(crate) fn abort(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) {
        match &self.own {
            Some(call) => T::abort(call, context, memory),
            None => self.bound.iter().for_each(|task| task.abort(context, memory)),
        }
    }
}

impl<T: Tasks> Clone for Callee<T> {
    fn clone(&self) -> Self {
        Self { own: self.own.clone(), bound: self.bound.as_ref().map(|task| task.duplicate()) }
    }
}

/// Stands in for a task that nothing is bound to.
pub(crate) struct Unbound;

impl Unbound {
    const FAILURE: Result<(), &str> = Err("the task is not bound");

    pub(crate) fn prepare<T: Tasks>() -> Prepared<Callee<T>> {
        Prepared { call: Callee::bound(Box::new(Self)), state: None, explains: true }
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
