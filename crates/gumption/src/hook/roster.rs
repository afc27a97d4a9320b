//! All the agents that the page has heard of.

use alloc::{
    collections::BTreeMap,
    sync::{Arc, Weak},
    vec::Vec,
};
use core::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

use super::{
    lock::lock,
    mirror::{Mirror, Record, SLOTS, Seen},
    version::AnyVersion,
};
use crate::fault::Fault;

#[derive(Default)]
pub(crate) struct Roster {
    /// Their agents own them. A lone agent moves from one to another only under this lock.
    mirrors: Mutex<Vec<Weak<Mirror>>>,
    last_id: AtomicU64,
    population: Arc<AtomicUsize>,
    /// By the id of the whole: an ability is soon gone, so its worker keeps its fault.
    faults_of_parts: Mutex<BTreeMap<u64, Fault>>,
}

impl Roster {
    pub(crate) fn population(&self) -> usize {
        self.population.load(Relaxed)
    }

    pub(crate) fn mirrors(&self) -> Vec<Arc<Mirror>> {
        lock(&self.mirrors).iter().filter_map(Weak::upgrade).collect()
    }

    /// Shows each agent that is known, parts too.
    pub(crate) fn each(&self, mut visit: impl FnMut(&Seen<'_>)) {
        self.mirrors().iter().for_each(|mirror| mirror.each(&mut visit));
    }

    /// Finds the slot of the agent with this id, in which it stays during `visit` unless it goes.
    pub(crate) fn at<V>(&self, id: u64, visit: impl FnOnce(&Arc<Mirror>, usize) -> V) -> Option<V> {
        let mirrors = lock(&self.mirrors);
        let find = |mirror: Arc<Mirror>| Some(((0..SLOTS).find(|&slot| mirror.id(slot) == id)?, mirror));
        let (slot, mirror) = mirrors.iter().filter(|_| id != 0).filter_map(Weak::upgrade).find_map(find)?;
        Some(visit(&mirror, slot))
    }

    pub(super) fn add_block(&self, behavior: u64) -> Arc<Mirror> {
        self.add(&mut lock(&self.mirrors), behavior, false)
    }

    fn add(&self, mirrors: &mut Vec<Weak<Mirror>>, behavior: u64, is_for_lone_agents: bool) -> Arc<Mirror> {
        let mirror = Arc::new(Mirror::new(behavior, is_for_lone_agents, Arc::clone(&self.population)));
        mirrors.retain(|mirror| mirror.strong_count() > 0);
        mirrors.push(Arc::downgrade(&mirror));
        mirror
    }

    /// Gives a new id to the agent in a slot of a crowd's block.
    pub(super) fn admit(&self, mirror: &Mirror, slot: usize) {
        mirror.insert(Some(slot), self.newcomer());
    }

    fn newcomer(&self) -> (u64, u16, Record) {
        (self.last_id.fetch_add(1, Relaxed) + 1, 0, Record::default())
    }

    /// Gives a lone agent a slot among others of its version. If it had one, it keeps its id.
    pub(super) fn seat(
        &self,
        old: Option<(Arc<Mirror>, usize)>,
        behavior: u64,
        version: Arc<dyn AnyVersion>,
    ) -> (Arc<Mirror>, usize) {
        let mirrors = &mut *lock(&self.mirrors);
        let is_ours = |mirror: &Arc<Mirror>| Arc::ptr_eq(&self.population, mirror.population());
        if let Some((mirror, slot)) = old.as_ref().filter(|(mirror, _)| is_ours(mirror) && mirror.behavior == behavior)
        {
            if mirror.is_closed() {
                mirror.restart(Some(Arc::clone(&version)));
            }
            if mirror.is_of(version.program()) {
                return (Arc::clone(mirror), *slot);
            }
        }
        let agent = old.and_then(|(mirror, slot)| mirror.remove(slot).filter(|_| is_ours(&mirror)));
        let has_room = |mirror: &Arc<Mirror>| {
            mirror.is_for_lone_agents && mirror.is_of(version.program()) && mirror.agents.load(Relaxed) < SLOTS
        };
        let mirror = mirrors.iter().rev().filter_map(Weak::upgrade).find(has_room).unwrap_or_else(|| {
            let mirror = self.add(mirrors, behavior, true);
            mirror.restart(Some(version));
            mirror
        });
        let slot = mirror.insert(None, agent.unwrap_or_else(|| self.newcomer()));
        (mirror, slot)
    }

    pub(super) fn note_fault_of_part(&self, whole: u64, fault: &Fault) {
        lock(&self.faults_of_parts).insert(whole, fault.clone());
    }

    /// Gives each agent the faults that its parts have had.
    pub(crate) fn pass_on_faults(&self) {
        let faults = core::mem::take(&mut *lock(&self.faults_of_parts));
        for mirror in self.mirrors().iter().filter(|_| !faults.is_empty()) {
            for (slot, fault) in (0..SLOTS).filter_map(|slot| Some((slot, faults.get(&mirror.id(slot))?))) {
                mirror.with_record(slot, |record| record.trail.set_fault(fault));
            }
        }
    }

    /// Lets go of all copies, and of the game's objects in them. Agents keep their ids.
    pub(crate) fn close(&self) {
        lock(&self.faults_of_parts).clear();
        for mirror in self.mirrors() {
            mirror.restart(None);
            mirror.drop_traced(0..SLOTS, 0);
        }
    }
}
