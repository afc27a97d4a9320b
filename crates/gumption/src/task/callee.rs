//! One use of a task, ready to call, whichever way the game supplied it.

use alloc::boxed::Box;
use core::marker::PhantomData;

use gumption_nodes::{
    Status,
    api::{Next, Question},
};
use gumption_script::value::Value;

use super::{
    bound::Bound,
    compiled::ANY_TASK,
    family::{Family, Lent},
    handler::Handler,
    needs::Needs,
    outcome::Outcome,
    tasks::{Context, Tasks},
    tick::{Memory, TickData},
};
use crate::program::{Identity, StateCheck};

/// At most one field is set. As an enum it would have a tag of its own, to be tested before the call's.
pub(crate) struct Callee<T: Tasks> {
    own: Option<T::Call>,
    bound: Option<Box<dyn Bound<T::Family>>>,
}

/// A bound task gets copies of its arguments, so that for the context's own tasks they never leave the registers.
impl<T: Tasks> Callee<T> {
    pub(crate) const EMPTY: Self = Self { own: None, bound: None };

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.own.is_none() && self.bound().is_none()
    }

    /// If it is one of the context's own tasks, with fixed settings.
    #[inline(always)]
    pub(crate) fn as_own(&self) -> Option<&T::Call> {
        self.own.as_ref()
    }

    pub(crate) fn own(call: T::Call) -> Self {
        Self { own: Some(call), bound: None }
    }

    pub(crate) fn boxed(task: Box<dyn Bound<T::Family>>) -> Self {
        Self { own: None, bound: Some(task) }
    }

    /// Marked as rare, so that the registers which a call needs are not saved for the context's own tasks.
    #[inline(always)]
    pub(crate) fn bound(&self) -> Option<&dyn Bound<T::Family>> {
        core::hint::cold_path();
        self.bound.as_deref()
    }

    /// A copy behind a pointer, if it is a condition or an instant.
    pub(crate) fn as_test(&self) -> Option<Box<dyn Bound<T::Family>>> {
        match &self.own {
            Some(call) => Some(T::own_test(call)?.0),
            None => Some(self.bound.as_ref()?.duplicate()),
        }
    }

    #[inline(always)]
    pub(crate) fn test<const TASK: u64>(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) -> bool {
        match &self.own {
            Some(call) => T::test::<TASK>(call, context, memory),
            None => self.bound().is_some_and(|task| memory.lend(|memory| task.test(context, memory))),
        }
    }

    /// `None` if the scorer could not be called.
    #[inline(always)]
    pub(crate) fn score(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) -> Option<f64> {
        match &self.own {
            Some(call) => Some(T::score(call, context)),
            None => self.bound().and_then(|task| memory.lend(|memory| task.score(context, memory))),
        }
    }

    pub(crate) fn offer(
        &self,
        context: &mut Context<'_, '_, '_, T>,
        index: usize,
        memory: &mut Memory<'_>,
    ) -> Option<Value> {
        match &self.own {
            Some(call) => T::offer(call, context, index),
            None => self.bound.as_ref()?.offer(context, index, memory),
        }
    }

    pub(crate) fn ask(
        &self,
        context: &mut Context<'_, '_, '_, T>,
        question: &Question,
        memory: &mut Memory<'_>,
    ) -> Next {
        match &self.own {
            Some(call) => T::ask(call, context, question, memory),
            None => self.bound.as_ref().map_or(Next::Failure, |task| task.ask(context, question, memory)),
        }
    }

    #[inline(always)]
    pub(crate) fn act<const TASK: u64>(
        &self,
        context: &mut Context<'_, '_, '_, T>,
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
    ) -> Status {
        match &self.own {
            Some(call) => T::act::<TASK>(call, context, tick_data, memory),
            None => self.bound().map_or(Status::Failure, |task| {
                let mut copy = *tick_data;
                let status = memory.lend(|memory| task.act(context, &mut copy, memory));
                (tick_data.request, tick_data.sleep) = (copy.request, copy.sleep);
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

    pub(crate) fn pause(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) {
        match &self.own {
            Some(call) => T::pause(call, context, memory),
            None => self.bound.iter().for_each(|task| task.pause(context, memory)),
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

    pub(crate) fn prepare<T: Tasks>() -> Prepared<T> {
        Prepared {
            callee: Callee::boxed(Box::new(Self)),
            needs: Needs::of::<(), Result<(), &str>>(),
            identity: Identity { binding: usize::MAX, live: 0 },
            state_check: None,
        }
    }
}

impl<F: Family + ?Sized> Bound<F> for Unbound {
    fn duplicate(&self) -> Box<dyn Bound<F>> {
        Box::new(Self)
    }

    fn test(&self, _: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) -> bool {
        Self::FAILURE.into_status(memory) == Status::Success
    }

    fn act(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut TickData, memory: &mut Memory<'_>) -> Status {
        Self::FAILURE.into_status(memory)
    }
}

/// One use of a task.
pub(crate) struct Prepared<T: Tasks> {
    pub callee: Callee<T>,
    pub needs: Needs,
    pub identity: Identity,
    pub state_check: Option<StateCheck>,
}

/// The tasks of a `#[tasks]` block.
pub(super) struct Own<T>(pub PhantomData<fn() -> T>);

impl<T> Clone for Own<T> {
    fn clone(&self) -> Self {
        Self(PhantomData)
    }
}

impl<T: Tasks + 'static> Handler<T::Family, T::Call> for Own<T> {
    fn test(&self, call: &T::Call, context: &mut Lent<'_, '_, '_, T::Family>, memory: &mut Memory<'_>) -> bool {
        T::test::<ANY_TASK>(call, context, memory)
    }

    fn score(&self, call: &T::Call, context: &mut Lent<'_, '_, '_, T::Family>, _: &mut Memory<'_>) -> f64 {
        T::score(call, context)
    }

    fn offer(
        &self,
        call: &T::Call,
        context: &mut Lent<'_, '_, '_, T::Family>,
        index: usize,
        _: &mut Memory<'_>,
    ) -> Option<Value> {
        T::offer(call, context, index)
    }

    fn ask(
        &self,
        call: &T::Call,
        context: &mut Lent<'_, '_, '_, T::Family>,
        question: &Question,
        memory: &mut Memory<'_>,
    ) -> Next {
        T::ask(call, context, question, memory)
    }

    fn act(
        &self,
        call: &T::Call,
        context: &mut Lent<'_, '_, '_, T::Family>,
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
    ) -> Status {
        T::act::<ANY_TASK>(call, context, tick_data, memory)
    }

    fn abort(&self, call: &T::Call, context: &mut Lent<'_, '_, '_, T::Family>, memory: &mut Memory<'_>) {
        T::abort(call, context, memory);
    }

    fn pause(&self, call: &T::Call, context: &mut Lent<'_, '_, '_, T::Family>, memory: &mut Memory<'_>) {
        T::pause(call, context, memory);
    }
}
