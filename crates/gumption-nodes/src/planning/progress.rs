//! What an agent keeps for a planner. Moves and keys go by their places in the graph.

use alloc::vec::Vec;

use super::{
    graph::{Act, Graph},
    scratch::is_same,
};
use crate::api::*;

/// A move of a plan, and which way it is to go: 0 for failure and 1 for success, or the number of a case or an option.
#[derive(Clone, Copy, PartialEq)]
pub struct Entry {
    pub at: u32,
    pub branch: u32,
}

/// Why a plan that is under way must be looked at again.
#[derive(Clone, Copy, PartialEq)]
pub struct Occasion {
    /// The move that the plan has got to, and the one from which it might go on.
    pub at: u32,
    pub next: u32,
    /// The move is a step that is running.
    pub is_running: bool,
    /// The rest of the plan may still work.
    pub is_review: bool,
    /// What to leave out if there is no going on.
    pub suspect: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Progress {
    /// Empty if it has none. `position` is the entry that runs, or is next.
    pub plan: Vec<Entry>,
    pub position: u32,
    /// The recursive calls that the plan is in, outermost first, and the values that they have put aside.
    pub calls: Vec<u32>,
    pub aside: Vec<Option<Value>>,
    /// These two are sorted. What has failed in this run, and what need not be done again.
    pub left_out: Vec<u32>,
    pub done: Vec<u32>,
    /// The last step of this plan to succeed, and how often plans have gone astray since any did.
    pub last_step: Option<u32>,
    pub detours: u32,

    /// By key: its value when it was last looked at, or when the search began.
    pub seen: Vec<Option<Value>>,
    /// Something other than the plan has changed a key since the plan was last looked through.
    pub is_stale: bool,
    /// It must be looked through before it goes on.
    pub is_doubtful: bool,
    /// The keys that have changed since the last step began.
    pub moved: Vec<u32>,
    /// Each key that the game was expected to write and has not, with the step.
    pub promises: Vec<(u32, u32)>,

    /// If a search is under way: the states that it has visited. It follows from that and the rest of this.
    pub states: Option<u64>,
    /// None for a search from the start.
    pub occasion: Option<Occasion>,
    /// What the world has answered in the last search, in order, and the values of the keys that it was asked about.
    pub answers: Vec<(u32, bool)>,
    pub asked_about: Vec<Option<Value>>,
    /// The last search found no plan. That stands while the keys and the answers do.
    pub refusal: Option<Obstacle>,
    /// The answers that have been found to stand, and their values, while those are being asked for again.
    pub recalled: [u32; 2],
}

impl Progress {
    /// The sites of the steps that are still to finish.
    pub fn steps<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = u32> {
        // A plan that is being made again stands only while one of its steps runs.
        let stands = self.states.is_none() || self.occasion.is_some_and(|occasion| occasion.is_running);
        steps(self.plan.get(self.position as usize..).filter(|_| stands).unwrap_or_default(), graph)
    }

    /// The sites of the steps that come before those.
    pub fn steps_done<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = u32> {
        steps(self.plan.get(..self.position as usize).unwrap_or_default(), graph)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let seen = self.refusal.iter_mut().flat_map(|obstacle| &mut obstacle.values).map(|(_, value)| value);
        self.aside.iter_mut().chain(&mut self.seen).chain(&mut self.asked_about).chain(seen).flatten()
    }

    /// The values that may come back into keys.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.aside.iter().chain(&self.seen).chain(&self.asked_about).flatten()
    }

    /// Whether it can be followed with no fear, as what a damaged save holds might not.
    pub fn fits(&self, graph: &Graph) -> bool {
        let aside: Option<usize> = self.calls.iter().map(|&call| Some(graph.call(call)?.locals.len())).sum();
        let asked: usize = self.answers.iter().map(|&(at, _)| graph.at(at).act.asked_keys().len()).sum();
        let recalled = self.answers.iter().take(self.recalled[0] as usize);
        let recalled: usize = recalled.map(|&(at, _)| graph.at(at).act.asked_keys().len()).sum();
        (aside, asked, recalled) == (Some(self.aside.len()), self.asked_about.len(), self.recalled[1] as usize)
            && self.recalled[0] as usize <= self.answers.len()
            && self.position as usize <= self.plan.len()
            && (self.seen.len() == graph.keys.len() || (self.seen.is_empty() && self.is_idle()))
    }

    pub fn is_idle(&self) -> bool {
        self.plan.is_empty() && self.states.is_none() && self.refusal.is_none()
    }

    pub(super) fn entry(&self) -> Option<Entry> {
        self.plan.get(self.position as usize).copied()
    }

    /// Keeps only that there was no plan, if so, and its room.
    pub(super) fn end_run(&mut self) {
        [&mut self.calls, &mut self.left_out, &mut self.done, &mut self.moved].into_iter().for_each(Vec::clear);
        self.plan.clear();
        self.aside.clear();
        self.promises.clear();
        (self.position, self.last_step, self.detours, self.recalled) = (0, None, 0, [0; 2]);
        (self.is_stale, self.is_doubtful, self.states, self.occasion) = (false, false, None, None);
        if self.refusal.is_none() {
            self.seen.clear();
            self.forget_answers();
        }
    }

    pub(super) fn forget_answers(&mut self) {
        self.answers.clear();
        self.asked_about.clear();
    }

    pub(super) fn has_seen(&self, graph: &Graph, keys: &impl Slots) -> bool {
        graph.keys.iter().zip(&self.seen).all(|(key, seen)| is_same(keys.load(key.slot), seen.as_ref()))
    }

    /// Takes in what the game and the steps have written.
    pub(super) fn look(&mut self, graph: &Graph, keys: &impl Slots) {
        if self.seen.is_empty() {
            return self.seen.extend(graph.keys.iter().map(|key| keys.load(key.slot).cloned()));
        }
        for ((index, key), seen) in (0..).zip(&graph.keys).zip(&mut self.seen) {
            if !is_same(keys.load(key.slot), seen.as_ref()) {
                (*seen, self.is_stale) = (keys.load(key.slot).cloned(), true);
                self.promises.retain(|&(promised, _)| promised != index);
                insert(&mut self.moved, index);
            }
        }
    }

    /// The game should have written these keys for the last step.
    pub(super) fn expect(&mut self, keys: impl Iterator<Item = u32>) {
        for promise in keys.filter_map(|key| Some((key, self.last_step?))) {
            if !self.moved.contains(&promise.0) && !self.promises.contains(&promise) {
                self.promises.push(promise);
            }
        }
    }

    /// Leaves the innermost recursive call, and returns that.
    pub(super) fn leave_call(&mut self, graph: &Graph, keys: impl Slots) -> Option<u32> {
        let (at, mut keys) = (self.calls.pop()?, Own { graph, keys, seen: &mut self.seen });
        let call = graph.call(at)?;
        let start = self.aside.len() - call.locals.len();
        call.leave(&mut keys, &mut self.aside, start);
        self.aside.truncate(start);
        Some(at)
    }
}

/// The sites of the steps that these moves run.
pub(super) fn steps(entries: &[Entry], graph: &Graph) -> impl Iterator<Item = u32> {
    let taken = entries.iter().filter(|entry| entry.branch == 1).map(|entry| graph.at(entry.at));
    taken.filter(|own| matches!(own.act, Act::Step { .. })).map(|own| own.site)
}

/// Into a sorted list, unless it is there.
pub(super) fn insert(list: &mut Vec<u32>, item: u32) {
    if let Err(place) = list.binary_search(&item) {
        list.insert(place, item);
    }
}

/// The agent's keys, for the graph's scripts. What is written here is no news to the planner.
pub(super) struct Own<'a, S> {
    pub graph: &'a Graph,
    pub keys: S,
    pub seen: &'a mut [Option<Value>],
}

impl<S: Slots> Slots for Own<'_, S> {
    fn load(&self, key: u32) -> Option<&Value> {
        self.keys.load(self.graph.keys[key as usize].slot)
    }

    fn store(&mut self, key: u32, value: Option<Value>) -> Result<(), ScriptError> {
        let stored = self.keys.store(self.graph.keys[key as usize].slot, value);
        self.seen[key as usize] = self.load(key).cloned();
        stored.map_err(|error| error.renumbered(|_| key, |setting| setting))
    }
}
