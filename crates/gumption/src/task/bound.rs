//! A task behind a pointer, and a chain of such tests.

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

    /// A copy of this test, at the head of a chain.
    fn link(&self, link: Link<F>) -> Box<dyn Chain<F>> {
        Box::new((Boxed(self.duplicate()), link))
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

/// The guards that a running leaf depends on. Each has its test inlined, and jumps straight to the next.
pub(crate) trait Chain<F: Family + ?Sized>: Send + Sync {
    /// Asks each as long as it answers as expected. Returns the place of one that does not, counted from 1, or zero.
    fn ask(&self, context: &mut Lent<'_, '_, '_, F>, store: Option<&mut Store>, row: usize, clock: u64) -> u8;
}

/// A guard's place in its chain.
pub(crate) struct Link<F: Family + ?Sized> {
    pub expected: bool,
    pub place: u8,
    pub site: u32,
    pub next: Option<Box<dyn Chain<F>>>,
}

impl<F: Family + ?Sized, B: Bound<F>> Chain<F> for (B, Link<F>) {
    fn ask(&self, context: &mut Lent<'_, '_, '_, F>, mut store: Option<&mut Store>, row: usize, clock: u64) -> u8 {
        let columns = store.as_mut().map_or(&mut [][..], |store| &mut store.columns);
        let (test, link) = self;
        if test.test(context, &mut Memory::new(columns, row, 0, link.site, 0)) != link.expected {
            core::hint::cold_path();
            return link.place;
        }
        link.next.as_ref().map_or(0, |next| next.ask(context, store, row, clock))
    }
}

/// For the tests that have no link of their own.
struct Boxed<F: Family + ?Sized>(Box<dyn Bound<F>>);

impl<F: Family + ?Sized> Bound<F> for Boxed<F> {
    fn duplicate(&self) -> Box<dyn Bound<F>> {
        self.0.duplicate()
    }

    fn test(&self, context: &mut Lent<'_, '_, '_, F>, memory: &mut Memory<'_>) -> bool {
        self.0.test(context, memory)
    }
}
