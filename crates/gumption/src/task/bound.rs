//! A task behind a pointer, and a run of such tests.

use alloc::boxed::Box;

use gumption_nodes::{
    Status,
    api::{Next, Question},
};
use gumption_script::value::Value;

use super::{
    family::{Family, Lent},
    tick::{Memory, TickData},
};
use crate::store::Store;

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
    fn guard(&self, guards: &[Guard<F>], context: &mut Lent<'_, '_, '_, F>, agent: &mut Guarded<'_>) -> usize {
        let Some(own) = guards.first() else { return 0 };
        let columns = agent.store.as_mut().map_or(&mut [][..], |store| &mut store.columns);
        let answer = self.test(context, &mut Memory::new(columns, agent.row, 0, own.site, 0));
        if answer == own.expected { Guard::ask(&guards[1..], context, agent) } else { guards.len() }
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

    fn pause(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) {}
}

/// A test that a running leaf depends on.
pub(crate) struct Guard<F: Family + ?Sized> {
    pub test: Box<dyn Bound<F>>,
    /// The answer that leads on towards the leaf.
    pub expected: bool,
    pub site: u32,
}

/// The agent whose guards are asked.
pub(crate) struct Guarded<'a> {
    pub store: Option<&'a mut Store>,
    pub row: usize,
    pub clock: u64,
}

impl<F: Family + ?Sized> Guard<F> {
    /// As [`Bound::guard`].
    #[inline(always)]
    pub(crate) fn ask(guards: &[Self], context: &mut Lent<'_, '_, '_, F>, agent: &mut Guarded<'_>) -> usize {
        guards.first().map_or(0, |first| first.test.guard(guards, context, agent))
    }
}
