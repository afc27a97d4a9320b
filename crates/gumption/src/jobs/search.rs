//! How a worker chooses a request.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{
    entry::Entry,
    position::{Distance, Position, is_finite},
    queue::Queue,
    request::{RequestId, State},
    wait_list::Rank,
    worker::Worker,
    worker_state::{Cursor, Found, Search},
};
use crate::hook::current_agent;

/// Whether the worker has work, or [`work`](super::work) would take a request now. It takes none itself.
///
/// Ask it before `work` in a reactive tree, so that an empty board does not abort the branches below.
pub fn find(worker: &mut impl Worker) -> bool {
    introduce(worker);
    worker.jobs().work(worker.id()).is_some() || choose(worker).is_some()
}

/// Lets the debugger lead from a worker to the agent whose turn this is.
#[inline]
pub(super) fn introduce(worker: &mut impl Worker) {
    if let Some(agent) = current_agent() {
        let me = worker.id();
        worker.jobs_mut().workers.get_mut(&me).into_iter().for_each(|state| state.agent = Some(agent));
    }
}

/// The request that an idle worker should take.
pub(super) fn choose(worker: &mut impl Worker) -> Option<RequestId> {
    let (me, board) = (worker.id(), worker.jobs());
    let (state, queue) = (board.workers.get(&me)?, &board.queue);
    let Search { cursor, found } = state.search();
    if let Some(Found { id, frame, last_arrival }) = found
        && (frame, last_arrival) == (queue.frame, queue.last_arrival)
        && matches!(board.request(id), Some((_, State::Waiting)))
    {
        return Some(id);
    }

    let (job, lookahead, here) = (state.job?, board.lookahead.get(), worker.position().filter(is_finite));
    let resumed = cursor.filter(|cursor| cursor.origin.is_some() == here.is_some());
    let resumed = resumed.and_then(|cursor| Some((cursor, newcomers(queue, job, cursor, lookahead)?)));
    let (origin, from) = resumed.as_ref().map_or((here, Rank::FIRST), |(cursor, _)| (cursor.origin, cursor.from));

    let mut choice = Choice { worker: &*worker, here, best: None, seen: queue.last_arrival };
    for entry in resumed.iter().flat_map(|(_, newcomers)| newcomers) {
        choice.consider(entry);
    }
    let rest = choice.look_through(job, origin, from, lookahead);

    let best = choice.best.map(|(_, id)| id);
    let search = match best {
        Some(id) => Search { cursor, found: Some(Found { id, frame: queue.frame, last_arrival: queue.last_arrival }) },
        None => Search { cursor: rest.map(|from| Cursor { origin, from, seen: choice.seen }), found: None },
    };
    let (seen, state) = (choice.seen, worker.jobs_mut().workers.get_mut(&me)?);
    state.set_search(search);
    if best.is_none() && rest.is_none() {
        state.refused_up_to = seen;
    }
    best
}

/// The requests that have joined the queue ahead of a cursor. `None` if there are more than `most`, and the search had
/// better start again.
fn newcomers(queue: &Queue, job: usize, cursor: Cursor, most: usize) -> Option<Vec<&Entry>> {
    let mut ahead = queue.arrived_after(cursor.seen).filter(|Entry { request, ticket, .. }| {
        queue.serves(job, request) && Rank::of(request, *ticket, cursor.origin) < cursor.from
    });
    let newcomers = ahead.by_ref().take(most).collect();
    ahead.next().is_none().then_some(newcomers)
}

/// A priority, a cost and a ticket. The lowest is taken.
type Price = (Reverse<i32>, f32, u64);

/// One search, and the best request that it has met.
struct Choice<'a, W> {
    worker: &'a W,
    here: Option<Position>,
    best: Option<(Price, RequestId)>,
    /// The last arrival that the next search need not look back at.
    seen: u64,
}

impl<W: Worker> Choice<'_, W> {
    /// Goes on until no request can beat the best. If the worker refuses `lookahead` before it has one, this returns
    /// where to go on next time.
    fn look_through(&mut self, job: usize, origin: Option<Position>, from: Rank, lookahead: usize) -> Option<Rank> {
        let queue = &self.worker.jobs().queue;
        // Ranks are measured from where the search began, and the worker may have come this much nearer since.
        let moved = origin.zip(self.here).map_or(0.0, |(from, to)| Distance::between(from, to).get());
        let (mut requests, mut count) = (queue.ranked(job, origin, from), 0);
        while let Some((rank, entry)) = requests.next() {
            let is_over = count >= lookahead;
            match rank.distance {
                _ if self.best.is_none() && is_over => return Some(rank),
                Some(distance) if !self.is_better((rank.priority, distance.get() - moved, rank.ticket)) => break,
                // With no distance to go by, the rest could only be ruled out by pricing each. Skip to those with one.
                None if is_over || !self.is_better((rank.priority, 0.0, rank.ticket)) => {
                    if origin.is_none() || !self.is_better((rank.priority, 0.0, 0)) {
                        break;
                    }
                    requests = queue.ranked(job, origin, Rank { distance: Some(Distance(0)), ticket: 0, ..rank });
                }
                _ => self.consider(entry),
            }
            count += 1;
        }
        None
    }

    #[inline(always)]
    fn consider(&mut self, entry: &Entry) {
        let &Entry { id, ref request, ticket, .. } = entry;
        let Rank { priority, distance, .. } = Rank::of(request, ticket, self.here);
        if !self.is_better((priority, distance.map_or(0.0, Distance::get), ticket)) {
            return;
        }
        let Some(cost) = self.worker.cost(request).filter(|cost| !cost.is_nan()) else { return };
        let price = (priority, distance.map_or(cost, |distance| cost.max(distance.get())), ticket);
        if !self.is_better(price) {
            return;
        }
        if entry.is_others_turn(self.worker.id(), self.worker.jobs().queue.frame) {
            self.seen = self.seen.min(entry.arrival.saturating_sub(1));
        } else {
            self.best = Some((price, id));
        }
    }

    fn is_better(&self, price: Price) -> bool {
        self.best.is_none_or(|(best, _)| price < best)
    }
}
