//! How a worker chooses a request.

use super::{
    request::{RequestId, State},
    worker::Worker,
    worker_state::Search,
};

/// Whether the worker has work, or [`work`](super::work) would take a request now. It takes none itself.
///
/// Ask it before `work` in a reactive tree, so that an empty board does not abort the branches below.
pub fn find(worker: &mut impl Worker) -> bool {
    worker.jobs().work(worker.id()).is_some() || choose(worker).is_some()
}

/// The request that an idle worker should take.
pub(super) fn choose(worker: &mut impl Worker) -> Option<RequestId> {
    let (me, board) = (worker.id(), worker.jobs());
    let state = board.workers.get(&me)?;
    let Search { from, found } = state.search;
    if let Some((id, frame)) = found
        && frame == board.queue.frame
        && matches!(board.request(id), Some((_, State::Waiting)))
    {
        return Some(id);
    }

    let mut wait_list = board.queue.wait_list(state.job?, from);
    let mut best: Option<(RequestId, i32, f32)> = None;
    for (_, id, request) in wait_list.by_ref().take(board.lookahead.get()) {
        if best.is_some_and(|(_, priority, cost)| request.priority() < priority || cost <= 0.0) {
            break;
        }
        let is_better = |&cost: &f32| best.map_or(!cost.is_nan(), |(_, _, lowest)| cost < lowest);
        if let Some(cost) = worker.cost(request).filter(is_better)
            && !board.queue.is_others_turn(id, me)
        {
            best = Some((id, request.priority(), cost));
        }
    }

    let search = match best {
        Some((id, ..)) => Search { from, found: Some((id, board.queue.frame)) },
        None => wait_list.next().map_or(Search::FRESH, |(from, ..)| Search { from, found: None }),
    };
    drop(wait_list);
    worker.jobs_mut().workers.get_mut(&me)?.search = search;
    best.map(|(id, ..)| id)
}
