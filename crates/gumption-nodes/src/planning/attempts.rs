//! The order in which a search tries things, so that planning again is calm.
//!
//! | After | It tries |
//! | --- | --- |
//! | the start | From the root. |
//! | a change of keys | The rest of the plan; from the root, unless that does again what is done; on from where it is; each choice around that, innermost first; from the root. |
//! | a failure | On from where it is, as under `force_success`; from the root; each choice around where it is. |

use alloc::{boxed::Box, vec::Vec};

use spin::mutex::SpinMutex;

use super::{
    graph::{Graph, NOWHERE},
    progress::{Entry, Occasion, Progress, insert},
    questions::World,
    search::{DeadEnd, Frame, Turn, Walk},
};
use crate::api::*;

/// The most memory that one search may take.
const MOST_BYTES: usize = 256 << 20;

/// The states after which a search for a goal makes sure that something could still reach it.
const PATIENCE: u32 = 256;

/// Searches that are over, for their room: how many are kept, and how large each may have been.
const SPARES: usize = 8;
const LARGEST_SPARE: usize = 32 << 20;

#[expect(clippy::vec_box, reason = "an agent holds one by its box")]
static SPARE: SpinMutex<Vec<Box<Search>>> = SpinMutex::new(Vec::new());

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Attempt {
    Review,
    Onward,
    #[default]
    Root,
    /// From this choice.
    Outer(u32),
    /// From the root, whatever that does again.
    Last,
}

#[derive(Clone, Default)]
pub(super) struct Search {
    pub walk: Walk,
    pub attempt: Attempt,
    /// The keys and the call from which it goes on. They move outwards with the attempts.
    origin: Vec<u32>,
    origin_frame: u32,
    /// A plan from the root was found, and put by.
    has_fallback: bool,
    /// How many calls the present attempt has left.
    pub calls_left: usize,
    /// Where the rest of the plan went wrong.
    pub flaw: Option<DeadEnd>,
    /// Where the attempt from the root did.
    pub obstacle: Option<DeadEnd>,
    /// Room for the values of all keys.
    pub values: Vec<Option<Value>>,
    /// Of the present attempt.
    states: u32,
    most_bytes: usize,
}

impl Search {
    /// From the keys that have been seen.
    pub(super) fn begin(graph: &Graph, progress: &Progress) -> Box<Self> {
        let spare = SPARE.lock().pop();
        let mut search = spare.unwrap_or_default();
        let Self { walk, origin, .. } = &mut *search;
        walk.clear();
        walk.left_out.clone_from(&progress.left_out);
        origin.clear();
        origin.extend(progress.seen.iter().map(|value| walk.scratch.id(value.clone())));
        walk.aside.extend_from_slice(&progress.aside);
        let mut aside = 0;
        for &call in &progress.calls {
            walk.frames.push(Frame { call, parent: walk.frame, aside });
            walk.frame = walk.frames.len() as u32 - 1;
            aside += graph.call(call).map_or(0, |call| call.locals.len() as u32);
        }
        (search.origin_frame, search.has_fallback, search.flaw, search.obstacle) =
            (search.walk.frame, false, None, None);
        let first =
            progress.occasion.map(|occasion| if occasion.is_review { Attempt::Review } else { Attempt::Onward });
        search.start(first.unwrap_or(Attempt::Root), graph, progress);
        search
    }

    pub(super) fn release(mut self: Box<Self>) {
        self.walk.clear();
        self.values.clear();
        let mut spare = SPARE.lock();
        if spare.len() < SPARES && self.most_bytes <= LARGEST_SPARE {
            spare.push(self);
        }
    }

    /// Visits one state.
    pub(super) fn go_on(&mut self, graph: &Graph, progress: &mut Progress, world: &mut dyn World) -> Turn {
        self.states += 1;
        let is_blocked =
            self.states == PATIENCE && self.walk.guide.is_none() && self.walk.is_blocked(graph, progress, world);
        let turn = if is_blocked { Turn::Exhausted } else { self.walk.go_on(graph, progress, world) };
        self.most_bytes = self.most_bytes.max(self.walk.bytes());
        let is_done = |entry: &Entry| entry.branch == 1 && progress.done.binary_search(&entry.at).is_ok();
        let is_careful = self.attempt == Attempt::Root && progress.occasion.is_some_and(|it| it.is_review);
        match turn {
            Turn::GoingOn if self.walk.bytes() > MOST_BYTES => {
                return Turn::GaveUp(FaultCause::SearchTooLarge((MOST_BYTES >> 20) as u32));
            }
            Turn::Found if is_careful && self.walk.path.iter().any(is_done) => self.has_fallback = true,
            Turn::Exhausted => {}
            turn => return turn,
        }
        if self.attempt == Attempt::Root {
            self.obstacle = self.walk.furthest;
        }
        let Some(next) = progress.occasion.and_then(|occasion| self.next_attempt(occasion, graph, progress)) else {
            return Turn::Exhausted;
        };
        self.start(next, graph, progress);
        Turn::GoingOn
    }

    fn next_attempt(&mut self, occasion: Occasion, graph: &Graph, progress: &Progress) -> Option<Attempt> {
        match (self.attempt, occasion.is_review) {
            (Attempt::Review, _) => {
                // A step that has not brought what was expected of it would only be done again and again.
                self.flaw = self.walk.furthest;
                let is_missed =
                    |key: u32| self.flaw.is_some_and(|flaw| graph.at(flaw.at).act.inputs().any(|it| it == key));
                let broken = progress.promises.iter().filter(|&&(key, _)| is_missed(key));
                broken.for_each(|&(_, step)| insert(&mut self.walk.left_out, step));
                Some(Attempt::Root)
            }
            (Attempt::Root, true) => Some(Attempt::Onward),
            (Attempt::Onward, false) => {
                occasion.suspect.into_iter().for_each(|suspect| insert(&mut self.walk.left_out, suspect));
                Some(Attempt::Root)
            }
            (Attempt::Onward | Attempt::Root, _) => self.choice_around(occasion.at, graph),
            (Attempt::Outer(choice), _) => self.choice_around(choice, graph),
            (Attempt::Last, _) => None,
        }
    }

    /// Moves the origin out of the calls that lie between.
    fn choice_around(&mut self, mut at: u32, graph: &Graph) -> Option<Attempt> {
        self.go_to_origin();
        while graph.at(at).outer == NOWHERE {
            let Some(call) = self.walk.leave_call(graph) else { return self.has_fallback.then_some(Attempt::Last) };
            at = call;
        }
        self.origin.clone_from(&self.walk.scratch.ids);
        self.origin_frame = self.walk.frame;
        Some(Attempt::Outer(graph.at(at).outer))
    }

    fn go_to_origin(&mut self) {
        self.walk.scratch.start_from(&self.origin);
        self.walk.frame = self.origin_frame;
    }

    fn start(&mut self, attempt: Attempt, graph: &Graph, progress: &Progress) {
        self.go_to_origin();
        (self.attempt, self.states, self.walk.furthest) = (attempt, 0, None);
        match (attempt, progress.occasion) {
            (Attempt::Review | Attempt::Onward, Some(Occasion { at, next, is_running, .. })) => {
                let guide = progress.position as usize + usize::from(is_running);
                self.walk.start_at(graph, next, (attempt == Attempt::Review).then_some(guide));
                self.walk.path.extend(is_running.then_some(Entry { at, branch: 1 }));
            }
            (Attempt::Outer(choice), _) => self.walk.start_at(graph, choice, None),
            _ => {
                while self.walk.leave_call(graph).is_some() {}
                self.walk.start_at(graph, 0, None);
            }
        }
        // The frames that it began with are in the order of their depths.
        self.calls_left = progress.calls.len() - self.walk.frame.wrapping_add(1) as usize;
        if graph.has_goal && self.walk.guide.is_none() && [0, graph.choice_of_child()].contains(&self.walk.at) {
            self.walk.frontier.reach(&self.walk.scratch.ids, &[], 0.0, || false);
            self.walk.frontier.visit();
        }
    }
}
