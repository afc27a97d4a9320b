//! What work has set aside for itself.

use gumption_script::value::EntityId;

use super::board::JobBoard;
use crate::task::Tasks;

/// A claim is a hold on more than there can be.
const ALL: u32 = u32::MAX;

/// Reservations belong to a worker's present work, and are released when that ends, however it ends. A worker that is
/// not at work gets none.
impl<T: Tasks, R: Ord + Clone> JobBoard<T, R> {
    /// Reserves up to `wanted` of a resource of which there is `stock`, and returns how much the worker now holds.
    ///
    /// That replaces what it held of it before, so a task may ask again on every tick. After taking from the
    /// resource, [release](Self::release) it.
    pub fn reserve(&mut self, worker: EntityId, resource: R, wanted: u32, stock: u32) -> u32 {
        let amount = wanted.min(self.available(worker, &resource, stock));
        self.hold(worker, resource, amount)
    }

    /// Reserves a place, or all of a pile, unless another worker holds any of it. Says whether it did.
    pub fn claim(&mut self, worker: EntityId, resource: R) -> bool {
        self.available(worker, &resource, ALL) == ALL && self.hold(worker, resource, ALL) == ALL
    }

    /// Releases a reservation before its work ends.
    pub fn release(&mut self, worker: EntityId, resource: &R) {
        self.hold(worker, resource.clone(), 0);
    }

    /// How much of a resource's `stock` other workers have left for this one.
    pub fn available(&self, worker: EntityId, resource: &R, stock: u32) -> u32 {
        self.reserved.get(resource).map_or(stock, |total| stock.saturating_sub(total - self.held(worker, resource)))
    }

    /// How much of a resource a worker holds. A claim is `u32::MAX`.
    pub fn held(&self, worker: EntityId, resource: &R) -> u32 {
        let hold = self.work(worker).and_then(|work| work.holds.iter().find(|(held, _)| held == resource));
        hold.map_or(0, |&(_, amount)| amount)
    }

    /// Every reservation, in the order of the workers: who holds how much of what.
    pub fn reservations(&self) -> impl Iterator<Item = (EntityId, &R, u32)> {
        let works = self.workers.iter().filter_map(|(&worker, state)| Some((worker, state.work.as_ref()?)));
        works.flat_map(|(worker, work)| work.holds.iter().map(move |(resource, amount)| (worker, resource, *amount)))
    }

    fn hold(&mut self, worker: EntityId, resource: R, amount: u32) -> u32 {
        let before = self.held(worker, &resource);
        let Some(work) = self.work_mut(worker) else { return 0 };
        if amount != before {
            work.holds.retain(|(held, _)| *held != resource);
            work.holds.extend((amount > 0).then(|| (resource.clone(), amount)));
            self.recount(resource, before, amount);
        }
        amount
    }

    /// Follows a change in one worker's hold. A total cannot overflow, as no hold takes it past a stock.
    pub(crate) fn recount(&mut self, resource: R, before: u32, now: u32) {
        let total = self.reserved.remove(&resource).unwrap_or(0) - before + now;
        if total > 0 {
            self.reserved.insert(resource, total);
        }
    }
}
