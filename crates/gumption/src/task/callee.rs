//! One use of a task, ready to call, whichever way the game supplied it.

use alloc::{boxed::Box, sync::Arc};

use gumption_script::{script::Script, value::Value};

use super::{
    Context, Family, Identity, Lent, Memory, Needs, Next, Outcome, Prepared, Question, Tasks, TickData, closures,
    handler,
};
use crate::{status::Status, store::Store};

/// A task behind a pointer, with its settings. It has the methods of its kind; no other is called.
pub(crate) trait Bound<F: Family + ?Sized>: Send + Sync {
    fn duplicate(&self) -> Box<dyn Bound<F>>;

    fn test(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) -> bool {
        false
    }

    /// Asks the first of `guards`, which is this test, and goes on to the rest as long as each answers as expected.
    /// Returns how many are left, counting one that did not.
    ///
    /// Each task has a copy of this with its test inlined, which jumps straight to the next guard's.
    fn guard(
        &self,
        guards: &[Guard<F>],
        context: &mut Lent<'_, '_, '_, F>,
        mut store: Option<&mut Store>,
        row: usize,
    ) -> usize {
        let [own, rest @ ..] = guards else { return 0 };
        let columns = store.as_mut().map_or(&mut [][..], |store| &mut store.columns);
        if self.test(context, &mut Memory::new(columns, row, 0, own.site, 0)) != own.expected {
            return guards.len();
        }
        let Some(next) = rest.first() else { return 0 };
        next.test.guard(rest, context, store, row)
    }

    fn score(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) -> Option<f64> {
        None
    }

    fn offer(&self, _: &mut Lent<'_, '_, '_, F>, _: usize, _: &mut Memory<'_>) -> Option<Value> {
        None
    }

    fn ask(&self, _: &mut Lent<'_, '_, '_, F>, _: &Question, _: &mut Memory<'_>) -> Next {
        Next::Failure
    }

    fn act(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut TickData, _: &mut Memory<'_>) -> Status {
        Status::Failure
    }

    fn abort(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) {}
}

/// A test that a running leaf depends on.
pub(crate) struct Guard<F: Family + ?Sized> {
    pub test: Box<dyn Bound<F>>,
    /// The answer that leads on towards the leaf.
    pub expected: bool,
    pub site: u32,
    /// The op that the other answer leads to, and the watch it is in.
    pub otherwise: u32,
    pub watch: u32,
}

/// One use of a condition or an instant of a `#[tasks]` block, in a type of its own.
pub struct OwnTest<F: Family + ?Sized>(Box<dyn Bound<F>>);

impl<F: Family + ?Sized> OwnTest<F> {
    /// `test` is given the settings.
    pub fn new<A: Clone + Send + Sync + 'static>(
        settings: A,
        test: impl Fn(&A, &mut Lent<'_, '_, '_, F>, &mut Memory<'_>) -> bool + Clone + Send + Sync + 'static,
    ) -> Self {
        Self(handler::fixed(closures::tests(test), settings))
    }
}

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

    pub(crate) fn own(call: T::Call) -> Self {
        Self { own: Some(call), bound: None }
    }

    pub(crate) fn boxed(task: Box<dyn Bound<T::Family>>) -> Self {
        Self { own: None, bound: Some(task) }
    }

    /// Marked as rare, so that the registers which a call needs are not saved for the context's own tasks.
    #[inline(always)]
    fn bound(&self) -> Option<&dyn Bound<T::Family>> {
        core::hint::cold_path();
        self.bound.as_deref()
    }

    /// A `check`, in the form of a condition.
    pub(crate) fn check(script: &Script) -> Box<dyn Bound<T::Family>> {
        Box::new(Check(Arc::new(script.clone())))
    }

    /// A copy behind a pointer, if it is a condition or an instant.
    pub(crate) fn as_test(&self) -> Option<Box<dyn Bound<T::Family>>> {
        match &self.own {
            Some(call) => Some(T::own_test(call)?.0),
            None => Some(self.bound.as_ref()?.duplicate()),
        }
    }

    #[inline(always)]
    pub(crate) fn test(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) -> bool {
        match &self.own {
            Some(call) => T::test(call, context, memory),
            None => self.bound().is_some_and(|task| memory.lend(|memory| task.test(context, memory))),
        }
    }

    /// `None` if the scorer could not be called.
    pub(crate) fn score(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) -> Option<f64> {
        match &self.own {
            Some(call) => Some(T::score(call, context)),
            None => self.bound.as_ref()?.score(context, memory),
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
    pub(crate) fn act(
        &self,
        context: &mut Context<'_, '_, '_, T>,
        tick_data: &mut TickData,
        memory: &mut Memory<'_>,
    ) -> Status {
        match &self.own {
            Some(call) => T::act(call, context, tick_data, memory),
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
}

impl<T: Tasks> Clone for Callee<T> {
    fn clone(&self) -> Self {
        Self { own: self.own.clone(), bound: self.bound.as_ref().map(|task| task.duplicate()) }
    }
}

struct Check(Arc<Script>);

impl<F: Family + ?Sized> Bound<F> for Check {
    fn duplicate(&self) -> Box<dyn Bound<F>> {
        Box::new(Self(Arc::clone(&self.0)))
    }

    fn test(&self, _: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) -> bool {
        self.0.test(&mut memory.blackboard()).map_err(|cause| memory.fault(cause.into())) == Ok(true)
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
