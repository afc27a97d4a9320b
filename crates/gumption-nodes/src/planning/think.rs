//! Runs an agent's search, for as long as a tick allows, and takes up what it finds.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use super::{
    attempts::{Attempt, Search},
    graph::{Act, Graph, Move},
    progress::{Entry, Occasion, Own, Progress, steps},
    questions::World,
    scratch::is_same,
    search::{Turn, assign},
};
use crate::api::*;

state! {
    struct Effort as "plan" {
        scratch spent_in: TickNumber,
        scratch spent: u64,
    }
}

/// What the ops of one node share.
pub struct Thinker {
    pub(super) graph: Arc<Graph>,
    pub(super) site: u32,
    pub(super) slot: Slot<Effort>,
    pub(super) ticks: Ticks,
    /// The most states in one tick, and in one search.
    pub(super) effort: u64,
    pub(super) limit: u64,
}

/// An agent's state for one planner. It takes no more than this until the planner has run.
#[derive(Clone, Default)]
pub struct Planning(pub(super) Option<Box<Mind>>);

#[derive(Clone, Default)]
pub(super) struct Mind {
    pub progress: Progress,
    pub search: Option<Box<Search>>,
    /// Room for a refusal's values.
    pub room: Vec<(u32, Option<Value>)>,
}

pub(super) enum Thought {
    Unfinished,
    /// The plan stands, or the new one goes on with the running step.
    GoOn,
    NewPlan,
    NoPlan,
}

impl Planning {
    pub fn progress(&self) -> Option<&Progress> {
        self.0.as_ref().map(|mind| &mind.progress).filter(|progress| !progress.is_idle())
    }

    /// Runs its search again, as far as that had got, though no further than `limit`.
    pub fn resume(graph: &Graph, mut progress: Progress, limit: u64) -> Self {
        let search = progress.states.filter(|&states| (1..=limit).contains(&states)).and_then(|states| {
            let mut search = Search::begin(graph, &progress);
            let goes_on = |_| matches!(search.go_on(graph, &mut progress, &mut Past), Turn::GoingOn);
            (0..states).all(goes_on).then_some(search)
        });
        if search.is_none() && progress.states.is_some_and(|states| states > 0) {
            progress.states = Some(0);
            progress.forget_answers();
        }
        Self(Some(Box::new(Mind { progress, search, room: Vec::new() })))
    }
}

/// The world of a search that is run again, whose answers are all noted.
struct Past;

impl World for Past {
    fn ask(&mut self, _: &Move, _: &mut [Option<Value>]) -> Option<bool> {
        None
    }

    fn fault(&mut self, _: u32, _: FaultCause) {}
}

struct Present<'a, M>(&'a Graph, &'a mut M);

impl<M: Machine> World for Present<'_, M> {
    fn ask(&mut self, at: &Move, values: &mut [Option<Value>]) -> Option<bool> {
        let Act::Condition(question) = &at.act else { return Some(self.1.lets_through(at.site)) };
        let slot = |index: usize| self.0.keys[question.inputs[index] as usize].slot;
        Some(self.1.test_supposing(at.site, question.call.0, &slot, values))
    }

    fn fault(&mut self, site: u32, cause: FaultCause) {
        self.1.fault_at(site, cause);
    }
}

impl Mind {
    pub(super) fn end_run(&mut self) {
        self.drop_search();
        self.progress.end_run();
    }

    pub(super) fn drop_search(&mut self) {
        self.search.take().into_iter().for_each(Search::release);
        (self.progress.states, self.progress.occasion) = (None, None);
    }

    pub(super) fn forget_refusal(&mut self) {
        if let Some(Obstacle { mut values, .. }) = self.progress.refusal.take() {
            values.clear();
            self.room = values;
        }
    }

    /// The next thought is a search from the present keys.
    pub(super) fn reconsider(&mut self, occasion: Option<Occasion>, graph: &Graph, keys: &impl Slots) {
        self.forget_refusal();
        let progress = &mut self.progress;
        progress.look(graph, keys);
        progress.forget_answers();
        (progress.states, progress.occasion, progress.is_stale, progress.is_doubtful) =
            (Some(0), occasion, false, false);
    }
}

impl Thinker {
    pub(super) fn think(&self, mind: &mut Mind, machine: &mut impl Machine) -> Flow<Thought> {
        let (graph, spent_in) = (&*self.graph, machine.tick_number(self.ticks));
        let mut spent =
            Some(machine.get(self.slot)).filter(|effort| effort.spent_in == spent_in).map_or(0, |it| it.spent);
        while spent < self.effort {
            machine.spend()?;
            spent += 1;
            machine.set(self.slot, Effort { spent_in, spent });
            if mind.progress.refusal.is_some() {
                if self.recall(mind, machine) {
                    return Ok(self.refuse_again(mind, machine));
                }
                continue;
            }
            let Mind { progress, search, .. } = mind;
            let states = *progress.states.insert(progress.states.unwrap_or(0) + 1);
            let search = search.get_or_insert_with(|| Search::begin(graph, progress));
            match search.go_on(graph, progress, &mut Present(graph, machine)) {
                Turn::GoingOn if states < self.limit => {}
                Turn::GoingOn => {
                    return Ok(self.refuse(mind, machine, Some(FaultCause::SearchTooLong(states))));
                }
                Turn::GaveUp(cause) => return Ok(self.refuse(mind, machine, Some(cause))),
                Turn::Exhausted => return Ok(self.refuse(mind, machine, None)),
                Turn::Found => return Ok(self.adopt(mind, machine)),
                // The noted answers were for another search.
                Turn::Unanswered => {
                    let occasion = progress.occasion;
                    mind.drop_search();
                    mind.reconsider(occasion, graph, &machine.scripts().2);
                }
            }
        }
        Ok(Thought::Unfinished)
    }

    /// Asks the next of the questions that led to no plan. Says whether all have been answered as before. After one
    /// that has not, a search begins, which has the answers so far.
    fn recall(&self, mind: &mut Mind, machine: &mut impl Machine) -> bool {
        let Progress { answers, asked_about, recalled, .. } = &mut mind.progress;
        let [next, first] = recalled.map(|count| count as usize);
        let Some((at, answer)) = answers.get_mut(next) else { return true };
        let end = first + self.graph.at(*at).act.asked_keys().len();
        *recalled = [next as u32 + 1, end as u32];
        if Present(&self.graph, machine).ask(self.graph.at(*at), &mut asked_about[first..end]) == Some(*answer) {
            return next + 1 == answers.len();
        }
        *answer = !*answer;
        answers.truncate(next + 1);
        asked_about.truncate(end);
        *recalled = [0; 2];
        mind.forget_refusal();
        mind.progress.states = Some(0);
        false
    }

    pub(super) fn refuse_again(&self, mind: &mut Mind, machine: &mut impl Machine) -> Thought {
        if let Some(obstacle) = mind.progress.refusal.as_ref().filter(|_| machine.is_traced()) {
            let (children, rejected) = Default::default();
            let findings = Findings { plan: Err(obstacle.clone()), children, cost: None, cause: None, rejected };
            machine.report(Report::Planned(&findings));
        }
        mind.end_run();
        Thought::NoPlan
    }

    fn refuse(&self, mind: &mut Mind, machine: &mut impl Machine, fault: Option<FaultCause>) -> Thought {
        let (graph, values) = (&*self.graph, core::mem::take(&mut mind.room));
        let Some(search) = &mind.search else { return Thought::NoPlan };
        let obstacle = match fault {
            None => search.refusal(graph, self.site, values),
            Some(_) => Obstacle { site: self.site, verdict: Verdict::GaveUp, values },
        };
        fault.into_iter().for_each(|cause| machine.fault_at(self.site, cause));
        machine.give_reason(&obstacle);
        if machine.is_traced() {
            machine.report(Report::Planned(&search.findings(graph, &mind.progress, Err(obstacle.clone()))));
        }
        // What is left out comes back when the node next starts, and may then give a plan.
        let is_lasting = mind.progress.occasion.is_none();
        mind.progress.refusal = Some(obstacle);
        if !is_lasting {
            mind.forget_refusal();
        }
        mind.end_run();
        Thought::NoPlan
    }

    fn adopt(&self, mind: &mut Mind, machine: &mut impl Machine) -> Thought {
        let (graph, Mind { progress, search: Some(search), .. }) = (&*self.graph, &mut *mind) else {
            return Thought::NoPlan;
        };
        let running = progress.occasion.filter(|occasion| occasion.is_running).map(|occasion| occasion.at);
        let is_outdated = !progress.has_seen(graph, &machine.scripts().2);
        let mut goes_on = running.is_some();
        if search.attempt != Attempt::Review {
            if machine.is_traced() {
                let steps = steps(&search.walk.path, graph).collect();
                machine.report(Report::Planned(&search.findings(graph, progress, Ok(steps))));
            }
            progress.plan.clone_from(&search.walk.path);
            progress.left_out.clone_from(&search.walk.left_out);
            progress.position = 0;
            if search.attempt != Attempt::Onward {
                progress.last_step = None;
            }
            if running.is_some() {
                let keys = machine.scripts().2;
                search.values.extend(graph.keys.iter().map(|key| keys.load(key.slot).cloned()));
            }
            (0..search.calls_left).for_each(|_| _ = progress.leave_call(graph, machine.scripts().2));
            goes_on = running.is_some_and(|step| self.rejoin(step, progress, &search.values, machine));
        }
        progress.is_doubtful = is_outdated && !goes_on;
        progress.forget_answers();
        mind.drop_search();
        if goes_on { Thought::GoOn } else { Thought::NewPlan }
    }

    /// If the new plan's first deed is the running step, goes on to there. Says whether the keys are then as `before`.
    fn rejoin(&self, step: u32, progress: &mut Progress, before: &[Option<Value>], machine: &mut impl Machine) -> bool {
        let graph = &*self.graph;
        let first = progress.plan.iter().position(|entry| graph.at(entry.at).act.is_deed());
        let Some(first) = first.filter(|&first| progress.plan[first] == Entry { at: step, branch: 1 }) else {
            return false;
        };
        // The search has just made the tests among these.
        (0..first).for_each(|index| _ = self.pass_keys(progress.plan[index].at, progress, machine));
        progress.position = first as u32;
        let keys = machine.scripts().2;
        graph.keys.iter().zip(before).all(|(key, before)| is_same(keys.load(key.slot), before.as_ref()))
    }

    /// Does what a move does to the keys of calls, and says whether that went well.
    pub(super) fn pass_keys(
        &self,
        at: u32,
        progress: &mut Progress,
        machine: &mut impl Machine,
    ) -> Result<bool, ScriptError> {
        let (graph, keys) = (&*self.graph, machine.scripts().2);
        match &graph.at(at).act {
            Act::Argument(key, script) => assign(*key, script, &mut Own { graph, keys, seen: &mut progress.seen }),
            Act::Call(call) => {
                call.enter(&graph.keys, &mut Own { graph, keys, seen: &mut progress.seen }, &mut progress.aside)?;
                progress.calls.push(at);
                Ok(true)
            }
            Act::Return(_) => Ok(progress.leave_call(graph, keys).is_some()),
            _ => Ok(true),
        }
    }
}
