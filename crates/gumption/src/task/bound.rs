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

    fn pause(&self, _: &mut Lent<'_, '_, '_, F>, _: &mut Memory<'_>) {}
}

/// A test that a running leaf depends on.
pub(crate) struct Guard<F: Family + ?Sized> {
    pub test: Box<dyn Bound<F>>,
    /// The answer that leads on towards the leaf.
    pub expected: bool,
    /// It is an op that calls no task, and `site` is the op that it must lead to. `otherwise` is the op itself.
    pub is_step: bool,
    pub site: u32,
    /// The op that the other answer leads to, and the watch it is in.
    pub otherwise: u32,
    pub watch: u32,
}
