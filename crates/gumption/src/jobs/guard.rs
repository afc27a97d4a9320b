//! Lends a worker its ability, whose tasks borrow the board, and takes it back whatever they do.

use alloc::string::ToString;
use core::borrow::BorrowMut;

use super::{board::Ending, event::EventKind, request::Request, worker::Worker};
use crate::{agent::Agent, hook::Badge, task::Context};

/// Takes the worker's ability out of the board for `user`. `None` if it has none, or that is out already.
pub(super) fn with_ability<'a, 'b, 'c, W, R>(
    worker: &mut W,
    user: impl FnOnce(&mut Agent<W::Tasks>, &mut W) -> R,
) -> Option<R>
where
    W: Worker + BorrowMut<Context<'a, 'b, 'c, W::Tasks>>,
{
    let me = worker.id();
    let ability = worker.jobs_mut().work_mut(me)?.ability.take();
    let reset = |ability: &mut Agent<W::Tasks>, worker: &mut W| ability.reset(worker.borrow_mut());
    let mut guard = AbilityGuard { worker, ability, reset };
    let ability = guard.ability.as_mut()?;
    ability.describe(|| guard.worker.jobs().work(me).map(|work| badge(&work.request)).unwrap_or_default());
    let result = user(ability, guard.worker);
    if guard.worker.jobs().work(me).is_none() {
        // One of its tasks dismissed the worker, which will have no other turn.
        reset(ability, guard.worker);
    }
    guard.give_back();
    Some(result)
}

fn badge(request: &Request) -> Badge {
    request
        .data()
        .fold(Badge::new(request.kind()), |badge, (key, value)| badge.with(key, value.clone()))
        .inside_caller()
}

/// If it is dropped while it has the ability, there has been a panic, and nothing else may come to end the work.
struct AbilityGuard<'w, W: Worker, F: Fn(&mut Agent<W::Tasks>, &mut W)> {
    worker: &'w mut W,
    ability: Option<Agent<W::Tasks>>,
    reset: F,
}

impl<W: Worker, F: Fn(&mut Agent<W::Tasks>, &mut W)> AbilityGuard<'_, W, F> {
    fn give_back(&mut self) {
        let me = self.worker.id();
        let board = self.worker.jobs_mut();
        let (Some(work), Some(mut ability)) = (board.work_mut(me), self.ability.take()) else { return };
        let fault = ability.take_fault().map(|fault| (work.id, work.request.clone(), fault));
        work.ability.get_or_insert(ability);
        if let Some((id, request, fault)) = fault {
            work.last_fault = fault.to_string().lines().next().map(Into::into);
            board.report(id, request, EventKind::Fault { worker: me, fault });
        }
    }
}

impl<W: Worker, F: Fn(&mut Agent<W::Tasks>, &mut W)> Drop for AbilityGuard<'_, W, F> {
    fn drop(&mut self) {
        let Some(ability) = &mut self.ability else { return };
        // The game gets the first panic.
        ignoring_panic(|| (self.reset)(ability, self.worker));
        self.give_back();
        let me = self.worker.id();
        self.worker.jobs_mut().end(me, Ending::Interrupted);
    }
}

#[cfg(feature = "std")]
fn ignoring_panic(work: impl FnOnce()) {
    _ = std::panic::catch_unwind(core::panic::AssertUnwindSafe(work));
}

#[cfg(not(feature = "std"))]
fn ignoring_panic(work: impl FnOnce()) {
    work();
}
