//! A route's likely way as guards that each jump straight to the next, for the plain tick.

use alloc::{boxed::Box, sync::Arc};

use super::{
    check::{Check, Fact, kind},
    route::Route,
};
use crate::{
    store::Store,
    task::{Bound, Callee, Family, Guard, Guarded, Lent, Tasks},
};

pub(super) type Chain<T> = Arc<[Guard<<T as Tasks>::Family>]>;

/// `None` if a check on it needs the general tick. `width` is the words in a row.
pub(super) fn chain<T: Tasks>(route: &Route, calls: &[Callee<T>], width: usize) -> Option<Chain<T>> {
    let guard = |check: &Check| match *check {
        Check::Fact(ref fact) => Some(Guard { test: of_fact(fact.clone(), width), expected: true, site: 0 }),
        Check::Task { call, site, expected, .. } => {
            Some(Guard { test: calls[call as usize].as_test()?, expected, site })
        }
        Check::Op { .. } | Check::Pass { .. } => None,
    };
    route.likely().iter().map(|own| guard(&own.check)).collect()
}

fn of_fact<F: Family + ?Sized>(fact: Fact, width: usize) -> Box<dyn Bound<F>> {
    match fact.kind() {
        kind::EQUALS => Box::new(FactOfKind::<{ kind::EQUALS }>(fact, width)),
        kind::WITHIN => Box::new(FactOfKind::<{ kind::WITHIN }>(fact, width)),
        kind::WITHIN_ANY => Box::new(FactOfKind::<{ kind::WITHIN_ANY }>(fact, width)),
        kind::NO_SIGNAL => Box::new(FactOfKind::<{ kind::NO_SIGNAL }>(fact, width)),
        kind::KEY => Box::new(FactOfKind::<{ kind::KEY }>(fact, width)),
        _ => Box::new(FactOfKind::<{ kind::ANY }>(fact, width)),
    }
}

#[derive(Clone)]
struct FactOfKind<const KIND: u8>(Fact, usize);

impl<F: Family + ?Sized, const KIND: u8> Bound<F> for FactOfKind<KIND> {
    fn duplicate(&self) -> Box<dyn Bound<F>> {
        Box::new(self.clone())
    }

    fn guard(&self, guards: &[Guard<F>], context: &mut Lent<'_, '_, '_, F>, agent: &mut Guarded<'_>) -> usize {
        let (Self(fact, width), row) = (self, agent.row);
        let holds = |store: &Store| fact.holds::<KIND>(store.words_from(row * width), &store.columns, row, agent.clock);
        match guards {
            [_, rest @ ..] if agent.store.as_deref().is_some_and(holds) => Guard::ask(rest, context, agent),
            _ => guards.len(),
        }
    }
}
