//! One use of a task, ready to call, whichever way the game supplied it.

use alloc::{boxed::Box, sync::Arc};

use super::{Context, Family, Identity, Lent, Memory, Moment, Needs, Next, Outcome, Prepared, Question, Tasks};
use crate::{Status, script::Script, tree::Value};

/// A task behind a pointer, with its settings. It has the methods of its kind; no other is called.
pub(crate) trait Bound<F: Family + ?Sized>: Send + Sync {
    fn duplicate(&self) -> Box<dyn Bound<F>>;

    fn test(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) -> bool {
        false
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

    fn act(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Moment, _: &mut Memory<'_>) -> Status {
        Status::Failure
    }

    fn abort(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) {}
}

/// Exactly one field is set. As an enum it would have a tag of its own, to be tested before the call's.
pub(crate) struct Callee<T: Tasks> {
    own: Option<T::Call>,
    bound: Option<Box<dyn Bound<T::Family>>>,
}

/// A bound task gets copies of its arguments, so that for the context's own tasks they never leave the registers.
impl<T: Tasks> Callee<T> {
    pub(crate) fn own(call: T::Call) -> Self {
        Self { own: Some(call), bound: None }
    }

    pub(crate) fn bound(task: Box<dyn Bound<T::Family>>) -> Self {
        Self { own: None, bound: Some(task) }
    }

    /// A `check`, in the form of a condition.
    pub(crate) fn check(script: &Script) -> Self {
        Self::bound(Box::new(Check(Arc::new(script.clone()))))
    }

    #[inline(always)]
    pub(crate) fn test(&self, context: &mut Context<'_, '_, '_, T>, memory: &mut Memory<'_>) -> bool {
        match &self.own {
            Some(call) => T::test(call, context, memory),
            None => self.bound.as_ref().is_some_and(|task| memory.lend(|memory| task.test(context, memory))),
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
        moment: &mut Moment,
        memory: &mut Memory<'_>,
    ) -> Status {
        match &self.own {
            Some(call) => T::act(call, context, moment, memory),
            None => self.bound.as_ref().map_or(Status::Failure, |task| {
                let mut copy = *moment;
                let status = memory.lend(|memory| task.act(context, &mut copy, memory));
                (moment.reset, moment.sleep) = (copy.reset, copy.sleep);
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
        self.0.test(&mut memory.board()).map_err(|mishap| memory.fault(mishap)) == Ok(true)
    }
}

/// Stands in for a task that nothing is bound to.
pub(crate) struct Unbound;

impl Unbound {
    const FAILURE: Result<(), &str> = Err("the task is not bound");

    pub(crate) fn prepare<T: Tasks>() -> Prepared<T> {
        Prepared {
            callee: Callee::bound(Box::new(Self)),
            needs: Needs::of::<(), Result<(), &str>>(),
            identity: Identity { binding: usize::MAX, live: 0 },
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

    fn act(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Moment, memory: &mut Memory<'_>) -> Status {
        Self::FAILURE.into_status(memory)
    }
}
