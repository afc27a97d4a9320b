//! A route's likely way as a chain of guards, for the plain tick.

use alloc::boxed::Box;

use super::{
    check::{Check, Fact, kind},
    route::Route,
};
use crate::{
    store::Store,
    task::{Callee, Chain, Family, Lent, Link, Tasks},
};

/// `None` if a check on it needs the general tick.
pub(super) fn chain<T: Tasks>(
    route: &Route,
    calls: &[Callee<T>],
    width: usize,
) -> Option<Option<Box<dyn Chain<T::Family>>>> {
    route.likely().iter().enumerate().try_rfold(None, |next, (index, guard)| {
        let link = Link { expected: true, place: index as u8 + 1, site: 0, next };
        let head = match guard.check {
            Check::Fact(ref fact) => of_fact(fact.clone(), width, link),
            Check::Task { call, site, expected, .. } => calls[call as usize].link(Link { expected, site, ..link })?,
            Check::Op { .. } | Check::Pass(_) => return None,
        };
        Some(Some(head))
    })
}

fn of_fact<F: Family + ?Sized>(fact: Fact, width: usize, link: Link<F>) -> Box<dyn Chain<F>> {
    match fact.kind() {
        kind::EQUALS => Box::new(FactLink::<F, { kind::EQUALS }> { fact, width, link }),
        kind::WITHIN => Box::new(FactLink::<F, { kind::WITHIN }> { fact, width, link }),
        kind::WITHIN_ANY => Box::new(FactLink::<F, { kind::WITHIN_ANY }> { fact, width, link }),
        kind::NO_SIGNAL => Box::new(FactLink::<F, { kind::NO_SIGNAL }> { fact, width, link }),
        kind::KEY => Box::new(FactLink::<F, { kind::KEY }> { fact, width, link }),
        _ => Box::new(FactLink::<F, { kind::ANY }> { fact, width, link }),
    }
}

struct FactLink<F: Family + ?Sized, const KIND: u8> {
    fact: Fact,
    /// The words in a row.
    width: usize,
    link: Link<F>,
}

impl<F: Family + ?Sized, const KIND: u8> Chain<F> for FactLink<F, KIND> {
    fn ask(&self, context: &mut Lent<'_, '_, '_, F>, store: Option<&mut Store>, row: usize, clock: u64) -> u8 {
        let holds =
            |store: &Store| self.fact.holds::<KIND>(store.words_from(row * self.width), &store.columns, row, clock);
        if !store.as_deref().is_some_and(holds) {
            core::hint::cold_path();
            return self.link.place;
        }
        self.link.next.as_ref().map_or(0, |next| next.ask(context, store, row, clock))
    }
}
