//! Goes through a graph depth first, going back on its choices. For `achieve`, each way through a child leads to the
//! frontier, from which the cheapest state is gone through in turn.

use alloc::vec::Vec;

use gumption_script::{script::Script, value::Sort};

use super::{
    frontier::Frontier,
    graph::{Act, Graph, Move, NOWHERE},
    progress::{Entry, Progress},
    questions::{Questions, World},
    scratch::Scratch,
};
use crate::{api::*, switch::find_case};

/// The most moves that count as one state, so that a step of the budget is never much work.
const MOVES_IN_A_STATE: u32 = 256;

/// The keys whose values a dead end keeps.
const KEYS_SHOWN: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct DeadEnd {
    pub at: u32,
    pub verdict: Verdict,
    /// The moves before it.
    depth: u32,
    /// Of the first keys that the move reads.
    pub ids: [u32; KEYS_SHOWN],
}

/// A recursive call. It stays when it returns, since the search may go back into it.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub call: u32,
    pub parent: u32,
    pub aside: u32,
}

/// A place to go back to.
#[derive(Clone, Copy)]
struct Fork {
    at: u32,
    /// The option being tried.
    branch: u32,
    frame: u32,
    /// The lengths of the path, the trail, the frames and what those have put aside.
    lengths: [u32; 4],
    /// It is among the children of `achieve`.
    is_of_goal: bool,
    has_succeeded: bool,
    furthest: Option<DeadEnd>,
}

pub(super) enum Turn {
    GoingOn,
    Found,
    Exhausted,
    GaveUp(FaultCause),
    /// The world could not be asked.
    Unanswered,
}

#[derive(Clone, Default)]
pub(super) struct Walk {
    pub scratch: Scratch,
    pub at: u32,
    pub path: Vec<Entry>,
    forks: Vec<Fork>,
    pub frame: u32,
    pub frames: Vec<Frame>,
    pub aside: Vec<Option<Value>>,
    pub frontier: Frontier,
    pub left_out: Vec<u32>,
    /// If it only looks through the plan: the entry that is next.
    pub guide: Option<usize>,

    questions: Questions,
    has_had_fault: bool,

    pub furthest: Option<DeadEnd>,
    /// By the move that starts an option: why it was last given up.
    pub rejected: Vec<Option<DeadEnd>>,
    /// By the move that starts a child of `achieve`: whether it has been got through.
    pub is_usable: Vec<bool>,
}

impl Walk {
    pub(super) fn clear(&mut self) {
        self.scratch.clear();
        self.frames.clear();
        self.aside.clear();
        self.questions.clear();
        self.rejected.clear();
        self.is_usable.clear();
        (self.frame, self.has_had_fault, self.furthest) = (NOWHERE, false, None);
    }

    /// The keys and the frame must have been set.
    pub(super) fn start_at(&mut self, graph: &Graph, at: u32, guide: Option<usize>) {
        self.path.clear();
        self.forks.clear();
        self.frontier.clear(graph.keys.len());
        (self.at, self.guide) = (at, guide);
        if guide.is_none() {
            self.rejected.resize(graph.moves.len(), None);
            self.is_usable.resize(if graph.has_goal { graph.moves.len() } else { 0 }, false);
        }
    }

    /// Visits one state.
    pub(super) fn go_on(&mut self, graph: &Graph, progress: &mut Progress, world: &mut dyn World) -> Turn {
        for _ in 0..MOVES_IN_A_STATE {
            let at = self.at;
            let Some(own) = graph.moves.get(at as usize) else { return Turn::Exhausted };
            let branch = match &own.act {
                _ if !self.left_out.is_empty() && self.left_out.binary_search(&at).is_ok() => {
                    if let Some(turn) = self.leave_out(at, graph, progress) {
                        return turn;
                    }
                    continue;
                }
                &Act::Pass(result) if own.is_inner && own.exits[usize::from(result)] != NOWHERE => {
                    self.at = own.exits[usize::from(result)];
                    continue;
                }
                &Act::Pass(result) => result.into(),
                Act::Check(script) => {
                    let result = script.test(&mut self.scratch.with(&graph.keys));
                    self.branch(result, graph, own, world)
                }
                Act::Set(script) | Act::Effect { script, .. } => {
                    let result = script.assign(&mut self.scratch.with(&graph.keys));
                    self.branch(result, graph, own, world)
                }
                Act::Condition(_) | Act::Gate => {
                    match self.questions.answer(at, graph, &mut self.scratch, progress, world) {
                        Some(answer) => answer.into(),
                        None => return Turn::Unanswered,
                    }
                }
                Act::Argument(key, script) => {
                    let result = assign(*key, script, &mut self.scratch.with(&graph.keys));
                    self.branch(result, graph, own, world)
                }
                Act::Switch(script, cases, _) => {
                    let value = script.run(&mut self.scratch.with(&graph.keys));
                    let case = value.and_then(|value| find_case(cases, value));
                    let case = case.map_err(|error| self.fault(graph, own, error, world)).ok().flatten();
                    case.unwrap_or(cases.len()) as u32
                }
                Act::Choose(_) => self.guided(progress).unwrap_or_else(|| self.fork(graph, at, 0)),
                &Act::Step { body, .. } => {
                    let is_run = self.guided(progress) != Some(0);
                    if own.exits[0] != NOWHERE && self.guide.is_none() {
                        self.fork(graph, at, 1);
                    }
                    if is_run && self.list(at, 1, progress) {
                        self.at = body;
                        continue;
                    }
                    0
                }
                &Act::Chosen { choice, is_final } => {
                    self.note_success(choice, is_final);
                    if own.exits[1] != NOWHERE {
                        self.at = own.exits[1];
                        continue;
                    }
                    1
                }
                Act::Call(call) => {
                    let frame = Frame { call: at, parent: self.frame, aside: self.aside.len() as u32 };
                    let entered = call.enter(&graph.keys, &mut self.scratch.with(&graph.keys), &mut self.aside);
                    if self.branch(entered.map(|()| true), graph, own, world) == 1 && self.list(at, 1, progress) {
                        (self.at, self.frame) = (call.body, self.frames.len() as u32);
                        self.frames.push(frame);
                        return Turn::GoingOn;
                    }
                    0
                }
                &Act::Return(result) => {
                    self.at = self.leave_call(graph).map_or(NOWHERE, |call| graph.at(call).exits[usize::from(result)]);
                    if self.at != NOWHERE && self.list(at, result.into(), progress) {
                        continue;
                    }
                    result.into()
                }
                Act::Goal(script) => {
                    let is_next = |next: usize| progress.plan.get(next).is_some_and(|entry| entry.at == at);
                    let result = script.test(&mut self.scratch.with(&graph.keys));
                    let is_met = self.branch(result, graph, own, world);
                    if !self.guide.map_or(is_met == 1, is_next) {
                        self.at = own.exits[0];
                        continue;
                    }
                    is_met
                }
                Act::Arrive(_) if self.guide.is_some() => 1,
                Act::Arrive(cost) => {
                    self.arrive(at, cost, graph, progress, world);
                    if let Some(turn) = self.go_back(graph, None) {
                        return turn;
                    }
                    continue;
                }
                Act::Done => {
                    self.path.push(Entry { at, branch: 1 });
                    self.frontier.complete(&mut self.path);
                    return Turn::Found;
                }
            };
            if !self.take(at, own, branch, progress) {
                let dead_end = self.dead_end(at, own, verdict(&own.act, branch));
                if let Some(turn) = self.go_back(graph, Some(dead_end)) {
                    return turn;
                }
            }
        }
        Turn::GoingOn
    }

    /// Whether each child that could meet the goal needs something that no state has. A child that gathers for one of
    /// them would otherwise be tried up to the limit.
    #[cold]
    pub(super) fn is_blocked(&mut self, graph: &Graph, progress: &mut Progress, world: &mut dyn World) -> bool {
        let is_blocked = |(start, needs): &(u32, Vec<u32>)| {
            let verdict = |&at: &u32| {
                let holds = match &graph.at(at).act {
                    _ if self.left_out.binary_search(&at).is_ok() => return Some((at, Verdict::LeftOut)),
                    Act::Check(script) => script.test(&mut self.scratch.with(&graph.keys)) == Ok(true),
                    Act::Condition(_) | Act::Gate => {
                        self.questions.answer(at, graph, &mut self.scratch, progress, world) != Some(false)
                    }
                    _ => true,
                };
                (!holds).then(|| (at, verdict(&graph.at(at).act, 0)))
            };
            let Some((at, verdict)) = needs.iter().find_map(verdict) else { return false };
            self.rejected[*start as usize] =
                Some(DeadEnd { depth: u32::MAX, ..self.dead_end(at, graph.at(at), verdict) });
            true
        };
        !graph.finishers.is_empty() && graph.finishers.iter().all(is_blocked)
    }

    /// A step that is left out fails, and any other move is a dead end.
    #[cold]
    fn leave_out(&mut self, at: u32, graph: &Graph, progress: &Progress) -> Option<Turn> {
        let own = graph.at(at);
        if matches!(own.act, Act::Step { .. }) && self.take(at, own, 0, progress) {
            return None;
        }
        self.go_back(graph, Some(self.dead_end(at, own, Verdict::LeftOut)))
    }

    /// Goes on by a branch of a move, unless that is a dead end.
    #[inline(always)]
    fn take(&mut self, at: u32, own: &Move, branch: u32, progress: &Progress) -> bool {
        self.at = own.target(branch);
        self.at != NOWHERE && (own.is_inner || self.list(at, branch, progress))
    }

    /// Adds a move to the path. Says whether the plan, if that is being looked through, has it too.
    #[inline(always)]
    fn list(&mut self, at: u32, branch: u32, progress: &Progress) -> bool {
        let Some(next) = &mut self.guide else {
            self.path.push(Entry { at, branch });
            return true;
        };
        let is_listed = progress.plan.get(*next) == Some(&Entry { at, branch });
        *next += usize::from(is_listed);
        is_listed
    }

    #[inline(always)]
    fn guided(&self, progress: &Progress) -> Option<u32> {
        self.guide.map(|next| progress.plan.get(next).map_or(0, |entry| entry.branch))
    }

    /// A fault fails the node.
    #[inline(always)]
    fn branch(&mut self, result: Result<bool, ScriptError>, graph: &Graph, own: &Move, world: &mut dyn World) -> u32 {
        result.map_err(|error| self.fault(graph, own, error, world)).is_ok_and(|result| result).into()
    }

    #[cold]
    fn fault(&mut self, graph: &Graph, own: &Move, error: ScriptError, world: &mut dyn World) {
        self.note_fault(own.site, graph.in_slots(error), world);
    }

    /// A search reports only its first.
    #[cold]
    fn note_fault(&mut self, site: u32, cause: FaultCause, world: &mut dyn World) {
        if !core::mem::replace(&mut self.has_had_fault, true) {
            world.fault(site, cause);
        }
    }

    #[inline(always)]
    fn fork(&mut self, graph: &Graph, at: u32, branch: u32) -> u32 {
        let lengths =
            [self.path.len(), self.scratch.trail.len(), self.frames.len(), self.aside.len()].map(|it| it as u32);
        let (frame, is_of_goal) = (self.frame, graph.has_goal && at == graph.choice_of_child());
        self.forks.push(Fork { at, branch, frame, lengths, is_of_goal, has_succeeded: false, furthest: None });
        branch
    }

    /// A search that began inside the choice has no fork for it.
    fn note_success(&mut self, choice: u32, is_final: bool) {
        let mut forks = self.forks.iter_mut().rev().take(if is_final { 1 } else { usize::MAX });
        if let Some(fork) = forks.find(|fork| (fork.at, fork.frame) == (choice, self.frame)) {
            fork.has_succeeded = true;
            self.forks.pop_if(|_| is_final);
        }
    }

    /// Returns the call.
    pub(super) fn leave_call(&mut self, graph: &Graph) -> Option<u32> {
        let Frame { call, parent, aside } = *self.frames.get(self.frame as usize)?;
        graph.call(call)?.leave(&mut self.scratch.with(&graph.keys), &mut self.aside, aside as usize);
        self.frame = parent;
        Some(call)
    }

    /// The rest of a child that is under way is free. A child whose cost is wrong is of no use.
    fn arrive(&mut self, at: u32, cost: &Script, graph: &Graph, progress: &Progress, world: &mut dyn World) {
        let choice = graph.at(graph.choice_of_child());
        let option = self.path.first().filter(|first| first.at == graph.choice_of_child());
        let cost = match (self.frontier.state(), option.map(|first| choice.target(first.branch))) {
            (Some(before), Some(option)) => {
                let number = |value: &Value| value.as_number().ok_or(ScriptError::unexpected(value, Sort::Float));
                let cost = cost.with_value(&mut self.scratch.at(before), number).map_err(|error| graph.in_slots(error));
                match cost.and_then(|cost| {
                    if cost > 0.0 && cost.is_finite() { Ok(cost) } else { Err(FaultCause::BadCost(cost)) }
                }) {
                    Ok(cost) => {
                        self.is_usable[option as usize] = true;
                        cost
                    }
                    Err(cause) => return self.note_fault(graph.at(option).top, cause, world),
                }
            }
            _ => 0.0,
        };
        self.path.push(Entry { at, branch: 1 });
        let is_calm = || {
            let first = || self.path.iter().map(|entry| entry.at).find(|&at| graph.at(at).act.is_deed());
            progress.occasion.is_some_and(|occasion| occasion.is_running && first() == Some(occasion.at))
        };
        self.frontier.reach(&self.scratch.ids, &self.path, cost, is_calm);
    }

    #[inline(always)]
    fn dead_end(&self, at: u32, own: &Move, verdict: Verdict) -> DeadEnd {
        let mut ids = [0; KEYS_SHOWN];
        match &own.act {
            Act::Check(script) if let Some(test) = script.comparison => ids[0] = self.scratch.ids[test.slot as usize],
            act => self.note_inputs(act, &mut ids),
        }
        DeadEnd { at, verdict, depth: self.path.len() as u32, ids }
    }

    #[inline(never)]
    fn note_inputs(&self, act: &Act, ids: &mut [u32]) {
        let Some(script) = act.scripts().next() else { return };
        ids.iter_mut().zip(script.inputs()).for_each(|(id, key)| *id = self.scratch.ids[key as usize]);
    }

    /// Takes the next option of the last choice that has one, or else the next state. `None` if that is no new state.
    #[inline(always)]
    fn go_back(&mut self, graph: &Graph, mut dead_end: Option<DeadEnd>) -> Option<Turn> {
        while let Some(fork) = self.forks.last_mut() {
            let own = graph.at(fork.at);
            let options = if let Act::Choose(options) = &own.act { &options[..] } else { &[] };
            if let Some(&option) = options.get(fork.branch as usize) {
                let rejected = &mut self.rejected[option as usize];
                if !fork.is_of_goal || is_further(&dead_end, rejected) {
                    *rejected = dead_end;
                }
            }
            if !is_further(&fork.furthest, &dead_end) {
                fork.furthest = dead_end;
            }
            fork.branch = if options.is_empty() { 0 } else { fork.branch + 1 };
            let Fork { at, branch, frame, lengths: [path, trail, frames, aside], .. } = *fork;
            if let Some(&option) = options.get(branch as usize) {
                self.at = option;
            } else {
                (self.at, dead_end) = (if fork.has_succeeded { NOWHERE } else { own.exits[0] }, fork.furthest);
                self.forks.pop();
                if self.at == NOWHERE {
                    continue;
                }
            }
            self.path.truncate(path as usize);
            self.path.push(Entry { at, branch });
            self.scratch.undo(trail as usize);
            if self.frames.len() > frames as usize {
                self.frames.truncate(frames as usize);
                self.aside.truncate(aside as usize);
            }
            self.frame = frame;
            return (!graph.has_goal).then_some(Turn::GoingOn);
        }
        let Some(state) = self.frontier.visit() else {
            self.furthest = dead_end;
            return Some(Turn::Exhausted);
        };
        self.scratch.start_from(state);
        self.path.clear();
        (self.at, self.frame) = (0, NOWHERE);
        Some(Turn::GoingOn)
    }

    /// A round figure that is the same on every platform.
    pub(super) fn bytes(&self) -> usize {
        let lists = (self.path.len() + self.scratch.trail.len()) * 8 + self.frames.len() * 12 + self.forks.len() * 64;
        lists + self.aside.len() * 32 + self.questions.bytes() + self.scratch.bytes + self.frontier.bytes()
    }
}

/// Computes an argument.
pub(super) fn assign(key: u32, script: &Script, keys: &mut impl Slots) -> Result<bool, ScriptError> {
    let value = script.run(keys)?;
    keys.store(key, Some(value)).map(|()| true)
}

/// Of two that are as far, the first.
#[inline(always)]
pub(super) fn further(first: Option<DeadEnd>, second: Option<DeadEnd>) -> Option<DeadEnd> {
    if is_further(&second, &first) { second } else { first }
}

#[inline(always)]
fn is_further(end: &Option<DeadEnd>, than: &Option<DeadEnd>) -> bool {
    end.as_ref().is_some_and(|end| than.as_ref().is_none_or(|than| end.depth > than.depth))
}

#[inline(always)]
pub(super) fn verdict(act: &Act, branch: u32) -> Verdict {
    match (act, branch) {
        (Act::Check(_) | Act::Condition(_) | Act::Goal(_), 0) => Verdict::False,
        (Act::Check(_) | Act::Condition(_), _) => Verdict::True,
        (Act::Switch(..) | Act::Choose(_), _) | (_, 0) => Verdict::Fails,
        _ => Verdict::Succeeds,
    }
}
