//! A worker's turn: taking a request, ticking its ability, and aborting that.

use alloc::{boxed::Box, string::ToString};
use core::{borrow::BorrowMut, time::Duration};

use gumption_nodes::Status;

use super::{
    board::Ending,
    event::EventKind,
    guard::with_ability,
    request::State,
    search::{choose, introduce},
    worker::Worker,
    worker_state::Work,
};
use crate::{carryover::Carryover, options::Options, task::Context, trace::Trace};

/// Ticks the worker's ability, after taking a request if it has none. Call it from an action.
///
/// It is running while the ability is, and succeeds when the request is done. It fails if there is nothing to take,
/// if the ability fails, or if the work was called off, in which case the ability is aborted now. A panic in the
/// ability ends the work as [`interrupt`] does, and then goes on to the game.
///
/// The `BorrowMut` bound holds whenever [`Worker::Tasks`] names the worker's own type.
pub fn work<'a, 'b, 'c, W>(worker: &mut W, dt: Duration) -> Status
where
    W: Worker + BorrowMut<Context<'a, 'b, 'c, W::Tasks>>,
{
    work_with(worker, dt, Options::new())
}

/// [`work`] with a budget or a trace for the ability.
pub fn work_with<'a, 'b, 'c, W>(worker: &mut W, dt: Duration, options: Options<impl Trace>) -> Status
where
    W: Worker + BorrowMut<Context<'a, 'b, 'c, W::Tasks>>,
{
    introduce(worker);
    let me = worker.id();
    let is_new = match worker.jobs().work(me).map(|work| work.is_called_off) {
        Some(true) => {
            interrupt_with(worker, options);
            return Status::Failure;
        }
        Some(false) => false,
        None if take(worker).is_some() => true,
        None => return Status::Failure,
    };
    let ticked = with_ability(worker, |ability, worker| {
        if is_new {
            worker.prepare(ability);
        }
        ability.tick_with(dt, worker.borrow_mut(), options)
    });
    match ticked {
        // One of its tasks has dismissed the worker.
        _ if worker.jobs().work(me).is_none() => Status::Failure,
        Some(Status::Running) => Status::Running,
        Some(Status::Success) => worker.jobs_mut().end(me, Ending::Done).into(),
        Some(Status::Failure) => {
            worker.jobs_mut().end(me, Ending::Failed);
            Status::Failure
        }
        None => Status::Failure,
    }
}

/// Ends the worker's work, if it has any. Call it from the abort handler of the action that calls [`work`].
///
/// The ability's running actions get their one abort. Then its reservations are released, and the request has its old
/// place in the queue. Called from one of the ability's own tasks, it calls the work off for the worker's next turn.
pub fn interrupt<'a, 'b, 'c, W>(worker: &mut W)
where
    W: Worker + BorrowMut<Context<'a, 'b, 'c, W::Tasks>>,
{
    interrupt_with(worker, Options::new());
}

/// [`interrupt`] with a trace for the ability.
pub fn interrupt_with<'a, 'b, 'c, W>(worker: &mut W, options: Options<impl Trace>)
where
    W: Worker + BorrowMut<Context<'a, 'b, 'c, W::Tasks>>,
{
    let me = worker.id();
    worker.jobs_mut().call_off(me);
    if with_ability(worker, |ability, worker| ability.reset_with(None, worker.borrow_mut(), options)).is_some() {
        worker.jobs_mut().end(me, Ending::Interrupted);
    }
}

/// Tells the ability's running actions of a pause. Call it from the pause handler of the action that calls [`work`].
///
/// The worker keeps its request and its reservations.
pub fn pause<'a, 'b, 'c, W>(worker: &mut W)
where
    W: Worker + BorrowMut<Context<'a, 'b, 'c, W::Tasks>>,
{
    with_ability(worker, |ability, worker| ability.pause(worker.borrow_mut()));
}

/// [`Agent::catch_up`](crate::Agent::catch_up) for the worker's running ability, which cannot be borrowed from the board beside its context.
pub fn catch_up<'a, 'b, 'c, W>(worker: &mut W) -> Carryover
where
    W: Worker + BorrowMut<Context<'a, 'b, 'c, W::Tasks>>,
{
    with_ability(worker, |ability, worker| ability.catch_up(worker.borrow_mut())).unwrap_or_default()
}

fn take<W: Worker>(worker: &mut W) -> Option<()> {
    let (me, id) = (worker.id(), choose(worker)?);
    let board = worker.jobs_mut();
    let (state, request) = (board.workers.get_mut(&me)?, board.queue.get(id)?.request.clone());
    board.seed = board.seed.wrapping_add(1);
    state.end_search();
    let (ability, mismatch) = match board.jobs[state.job?].bind(&request, board.seed)? {
        Ok(ability) => (Some(ability), None),
        // It fitted when it was posted, so the ability has been reloaded or the job added since.
        Err(mismatch) => (None, Some(mismatch.to_string())),
    };
    let work = Work {
        id,
        request: request.clone(),
        ability,
        is_called_off: false,
        holds: Default::default(),
        last_fault: None,
    };
    state.work = Some(Box::new(work));
    board.queue.set_state(id, State::Taken(me));
    board.report(id, request, EventKind::Taken { worker: me });
    let Some(reason) = mismatch else { return Some(()) };
    board.end(me, Ending::Mismatch(reason));
    None
}
