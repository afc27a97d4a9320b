//! What the fast paths need to know of each op, worked out once and kept side by side.

use alloc::{sync::Arc, vec::Vec};

use super::Engine;
use crate::{
    program::{Code, NONE, Pc, ROOT_LANE},
    task::{Callee, Guard, Tasks},
};

/// The most guards above a leaf that has a fast path. Each watch has its own copy of them.
const MOST_GUARDS: usize = 32;

/// The most guards copied in all, so that memory stays linear in the size of the tree.
const ALL_GUARDS: usize = 1 << 16;

/// Those above a leaf, outermost first.
type Guards<T> = Arc<[Guard<<T as Tasks>::Family>]>;

pub(super) struct Shortcut<T: Tasks> {
    /// The steps of a tick in which this leaf runs on, or `u64::MAX` if the op has no such fast path.
    pub cost: u64,
    pub guards: Guards<T>,
    /// Empty for a wait, and for an op that calls no task.
    pub callee: Callee<T>,
    pub role: Role,
    pub exits: [Pc; 2],
    pub site: u32,
    pub cell: u32,
}

/// What an op is to a tick that has no leaf running.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Test,
    /// One with no state, that never sleeps.
    Action,
    /// These two are the ends of the root.
    Success,
    Failure,
    /// It needs the machine.
    Other,
}

impl<T: Tasks> Engine<T> {
    /// None costs more than `budget`, so a tick with that budget need not count.
    pub(super) fn plan(&self, budget: u32) -> Vec<Shortcut<T>> {
        let program = &self.program;
        let no_guards: Guards<T> = Arc::new([]);
        let mut copied = 0;
        // An outer watch always comes before those inside it.
        let mut runs: Vec<Option<Guards<T>>> = Vec::with_capacity(program.watches.len());
        for (index, watch) in (0..).zip(&program.watches) {
            let outer = runs.get(watch.outer as usize).map_or(Some(&no_guards), Option::as_ref);
            let run = outer
                .filter(|_| watch.lane == ROOT_LANE && copied < ALL_GUARDS)
                .and_then(|outer| self.guards(outer, index));
            copied += run.as_ref().map_or(0, |run| run.len());
            runs.push(run);
        }

        let shortcuts = program.ops.iter().map(|op| {
            let (call, cell, role) = match op.code {
                Code::Test { call, .. } => (call, NONE, Role::Test),
                Code::Action { call, cell: NONE, nap: NONE } => (call, NONE, Role::Action),
                Code::Action { call, cell, nap: NONE } => (call, cell, Role::Other),
                Code::Finish(result) => (NONE, NONE, if result { Role::Success } else { Role::Failure }),
                _ => (NONE, NONE, Role::Other),
            };
            let runs_on = matches!(op.code, Code::Action { nap: NONE, .. } | Code::Wait { .. });
            let guards = (runs_on && op.lane == ROOT_LANE && op.timeout == NONE)
                .then(|| runs.get(program.site(op.site).scope.watch as usize).map_or(Some(&no_guards), Option::as_ref));
            let guards = guards.flatten().filter(|guards| guards.len() < budget as usize);
            Shortcut {
                cost: guards.map_or(u64::MAX, |guards| guards.len() as u64 + 1),
                guards: Arc::clone(guards.unwrap_or(&no_guards)),
                callee: self.calls.get(call as usize).cloned().unwrap_or(Callee::EMPTY),
                role,
                exits: op.exits,
                site: op.site,
                cell,
            }
        });
        shortcuts.collect()
    }

    /// The outer guards, then this watch's, if a short run of tests leads to its running child.
    fn guards(&self, outer: &[Guard<T::Family>], index: u32) -> Option<Guards<T>> {
        let watch = self.program.watch(index);
        let mut run: Vec<_> = outer.iter().map(|guard| Guard { test: guard.test.duplicate(), ..*guard }).collect();
        let mut pc = watch.retry;
        while pc != watch.child {
            let op = self.program.op(pc);
            let test = match op.code {
                Code::Test { call, .. } => self.calls[call as usize].as_test()?,
                Code::Check { script } => Callee::<T>::check(&self.program.scripts[script as usize]),
                _ => return None,
            };
            // The answer that gets nearest to the running child is the one that let it run.
            let nearness = |answer: &bool| Some(op.exits[usize::from(*answer)]).filter(|&exit| exit <= watch.child);
            let is_sure = self.program.is_sure(op.site);
            let expected = [false, true].into_iter().filter(|&answer| answer || !is_sure).max_by_key(nearness)?;
            pc = nearness(&expected).filter(|_| run.len() < MOST_GUARDS)?;
            run.push(Guard {
                test,
                expected,
                site: op.site,
                otherwise: op.exits[usize::from(!expected)],
                watch: index,
            });
        }
        Some(run.into())
    }
}
