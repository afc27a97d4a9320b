//! For each leaf, the guards that its steady tick goes through, worked out once and kept side by side.

use alloc::{sync::Arc, vec::Vec};

use gumption_nodes::api::Role;

use super::conditions::pass;
use crate::{
    machine::instant::leads_back,
    program::{NONE, Pc, Program, ROOT_LANE},
    task::{Callee, Guard, Needs, Tasks},
};

/// The most guards above a leaf that has a steady tick. Each watch has its own copy of them.
const MOST_GUARDS: usize = 32;

/// The most guards copied in all, so that memory stays linear in the size of the tree.
const ALL_GUARDS: usize = 1 << 16;

/// Those above a leaf, outermost first.
type Guards<T> = Arc<[Guard<<T as Tasks>::Family>]>;

/// What the steady tick needs to know of an op.
pub(crate) struct Shortcut<T: Tasks> {
    /// The steps of a tick in which this leaf runs on, or `u64::MAX` unless it has a plain steady tick.
    pub(super) cost: u64,
    pub(super) guards: Guards<T>,
    /// Empty for a wait, and for an op that calls no task.
    pub callee: Callee<T>,
    pub(super) start: Start,
    /// It has a steady tick that is not plain: one with a deadline, a guard that is no task, or a dynamic task.
    pub(super) is_general: bool,
    pub(super) exits: [Pc; 2],
    pub(super) site: u32,
    pub(super) cell: u32,
}

/// What an op is to a tick that has no leaf running.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    Test,
    /// One with no state, that never sleeps.
    Action,
    /// These two are the ends of the root.
    Success,
    Failure,
    /// It needs the interpreter.
    Other,
}

/// By op. None costs more than `budget`, so a tick with that budget need not count.
pub(crate) fn plan<T: Tasks>(program: &Program, calls: &[Callee<T>], needs: &[Needs], budget: u32) -> Vec<Shortcut<T>> {
    let (no_guards, mut copied): (Guards<T>, _) = (Arc::new([]), 0);
    let is_dynamic = needs.iter().any(|needs| needs.is_dynamic);
    // An outer watch always comes before those inside it.
    let mut lists: Vec<Option<Guards<T>>> = Vec::with_capacity(program.watches.len());
    for (index, watch) in (0..).zip(&program.watches) {
        let outer = lists.get(watch.outer as usize).map_or(Some(&no_guards), Option::as_ref);
        let outer = outer.filter(|_| watch.lane == ROOT_LANE && copied < ALL_GUARDS);
        let list = outer.and_then(|outer| guards(program, calls, needs, outer, index));
        copied += list.as_ref().map_or(0, |list| list.len());
        lists.push(list);
    }

    let shortcuts = program.ops.iter().map(|op| {
        let (call, cell, start) = match op.role {
            Role::Test { call, .. } => (call, NONE, Start::Test),
            Role::Action { call, cell: NONE, sleep: None } => (call, NONE, Start::Action),
            Role::Action { call, cell, sleep: None } => (call, cell, Start::Other),
            Role::End(result) => (NONE, NONE, if result { Start::Success } else { Start::Failure }),
            _ => (NONE, NONE, Start::Other),
        };
        // Only the interpreter has the random stream, and passes over the watches that a hold keeps off.
        let is_usual = needs.get(call as usize).is_none_or(|needs| !needs.draws) && program.holder(op.site).is_none();
        let runs_on =
            is_usual && matches!(op.role, Role::Action { sleep: None, .. } | Role::Wait) && op.lane == ROOT_LANE;
        let guards = lists.get(op.watch as usize).map_or(Some(&no_guards), Option::as_ref);
        let guards = guards.filter(|guards| runs_on && guards.len() < budget as usize);
        let is_plain = is_usual && !is_dynamic && op.timeout == NONE;
        let plain = guards.filter(|guards| is_plain && guards.iter().all(|guard| !guard.is_step));
        Shortcut {
            cost: plain.map_or(u64::MAX, |guards| guards.len() as u64 + 1),
            guards: Arc::clone(guards.unwrap_or(&no_guards)),
            callee: calls.get(call as usize).cloned().unwrap_or(Callee::EMPTY),
            start: if is_plain { start } else { Start::Other },
            is_general: guards.is_some() && plain.is_none(),
            exits: [op.exits[0], op.exits[1]],
            site: op.site,
            cell,
        }
    });
    shortcuts.collect()
}

/// The outer guards, then this watch's, if a short run of them leads to its running child.
fn guards<T: Tasks>(
    program: &Program,
    calls: &[Callee<T>],
    needs: &[Needs],
    outer: &[Guard<T::Family>],
    index: u32,
) -> Option<Guards<T>> {
    let watch = program.watch(index);
    let mut list: Vec<_> = outer.iter().map(|guard| Guard { test: guard.test.duplicate(), ..*guard }).collect();
    pass(program, watch, |pc, op| {
        // The way that gets nearest to the running child is taken to be the one that let it run.
        let is_near = |&to: &Pc| to <= watch.child && list.len() < MOST_GUARDS;
        let may_return = || leads_back(program, watch, op.site, program.forecasts[op.site as usize].ends, |_| None);
        let test = match op.role {
            // The abort is certain, and comes first.
            Role::Test { is_instant: true, .. } if !may_return() => return None,
            Role::Test { call, .. } if !needs[call as usize].draws => calls[call as usize].as_test()?,
            Role::Check(script) => Callee::<T>::check(&program.scripts[script as usize]),
            Role::Guard => {
                let own = (op.site == program.site(watch.site).parent).then_some(watch.child);
                let to = [op.exits[0], op.exits[1], op.next].into_iter().chain(own).filter(is_near).max()?;
                let test = Callee::<T>::no_test();
                list.push(Guard { test, expected: true, is_step: true, site: to, otherwise: pc, watch: index });
                return Some(to).filter(|&to| to > pc);
            }
            _ => return None,
        };
        let answers = [false, true].into_iter().filter(|&answer| answer || !program.is_sure(op.site));
        let expected = answers.max_by_key(|&answer| Some(op.exits[usize::from(answer)]).filter(is_near))?;
        let (to, otherwise) =
            (Some(op.exits[usize::from(expected)]).filter(is_near)?, op.exits[usize::from(!expected)]);
        list.push(Guard { test, expected, is_step: false, site: op.site, otherwise, watch: index });
        Some(to)
    })?;
    Some(list.into())
}
