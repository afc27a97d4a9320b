//! The task that stands in for all of a game's, and the context that tells it what to answer.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use gumption_nodes::{
    Status,
    api::{Next, Question},
};
use gumption_script::{script::Slots, value::Value};

use super::{
    behaviors::{Behaviors, is_effect},
    entry::{Answer, Response, Step, Write},
    lookup::Lookup,
    recording::{Part, Recording},
};
use crate::{
    blackboard::Blackboard,
    save::Tokens,
    task::{Bound, Memory, Outcome, Plain, Request, Tasks, TickData},
};

pub(super) type ReplayTasks = Plain<ReplayContext>;

pub(super) type ReplayBehaviors = Behaviors<ReplayTasks>;

pub(super) struct ReplayContext {
    pub behaviors: Arc<ReplayBehaviors>,
    pub tokens: Tokens,
    recording: Recording,
    /// The tick and the part of it that are being played.
    position: (u64, usize),
    /// The answers before this are behind it.
    cursor: usize,
    /// How many the step has.
    answers: usize,
    /// Only an edited tree needs it.
    lookup: Lookup,
    /// The sites that got a made-up answer, each after how many calls that act on the game.
    pub misses: Vec<(u32, usize)>,
    effects: usize,
    /// The index at which each of the step's targets was asked for.
    pub offered: Vec<usize>,
}

impl ReplayContext {
    pub(super) fn new(recording: Recording, behaviors: Arc<ReplayBehaviors>, tokens: Tokens) -> Self {
        let (lookup, misses, offered) = Default::default();
        Self {
            behaviors,
            tokens,
            recording,
            position: (0, 0),
            cursor: 0,
            answers: 0,
            lookup,
            misses,
            effects: 0,
            offered,
        }
    }

    pub(super) fn start_tick(&mut self) {
        self.misses.clear();
        self.effects = 0;
    }

    pub(super) fn start_step(&mut self, tick: u64, part: usize, step: &Step) {
        (self.position, self.cursor, self.answers) = ((tick, part), 0, step.answers.len());
        self.offered.clear();
        if let Some(edit) = &self.behaviors.edit {
            self.lookup = Lookup::new(&self.behaviors, edit, &step.answers);
        }
    }

    /// Takes back the answers that a trial of the recorded tree has been given.
    pub(super) fn restart_step(&mut self) {
        self.offered.clear();
        self.cursor = 0;
        self.misses.clear();
    }

    /// Whether the step's answers were asked for, all and in order, and no others.
    pub(super) fn was_followed(&self) -> bool {
        self.misses.is_empty() && self.cursor == self.answers
    }

    pub(super) fn write(&mut self, writes: &[Write], board: &mut Blackboard<'_>) {
        for (key, datum) in writes {
            let value = datum.as_ref().and_then(|datum| self.tokens.value(datum));
            // An edited tree may lack the key, or give it another type. The game's write would have failed too.
            _ = self.behaviors.slot(key).map(|slot| board.store(slot, value));
        }
    }

    /// Finds the recorded answer to a call, and has `read` take it. `read` refuses one of another kind.
    fn answer<V>(
        &mut self,
        memory: &mut Memory<'_>,
        read: impl FnOnce(&mut Self, &Answer, &mut Memory<'_>) -> Option<V>,
    ) -> Option<V> {
        let (recording, behaviors, site) = (self.recording.clone(), Arc::clone(&self.behaviors), memory.site);
        let Part::Step(Step { answers, .. }) = &recording.parts(self.position.0)?[self.position.1] else { return None };
        let index = match &behaviors.edit {
            None => Some(self.cursor).filter(|&next| answers.get(next).is_some_and(|answer| answer.0 == site)),
            Some(edit) => self.lookup.take(edit, answers, self.cursor, site),
        };
        let value = index.and_then(|index| read(self, &answers[index], memory));
        let is_effect =
            behaviors.edit.as_ref().is_some_and(|edit| is_effect(edit.behavior.engine().program.site(site).task));
        match index.filter(|_| value.is_some()) {
            Some(index) => {
                self.write(answers[index].1.writes(), &mut memory.blackboard());
                if is_effect || behaviors.edit.is_none() {
                    self.cursor = index + 1;
                }
            }
            None => self.misses.push((site, self.effects)),
        }
        self.effects += usize::from(is_effect);
        value
    }

    /// The index of the same child in the program that runs.
    fn child(&self, parent: u32, index: usize, site: u32) -> Option<usize> {
        let Some(edit) = &self.behaviors.edit else { return Some(index) };
        // A child that it never had is a fault in both trees.
        let Some(&child) = edit.children[0].get(&parent)?.get(index) else { return Some(usize::MAX) };
        edit.children[1].get(&site)?.binary_search(&edit.matching.twin(child)?).ok()
    }
}

fn result(reply: &Response, memory: &mut Memory<'_>) -> Option<Status> {
    if let (Response::Result(outcome), Some(own)) = (reply, memory.stream) {
        outcome.stream.inspect(|&stream| own.set(stream));
    }
    match reply {
        Response::Result(outcome) if let Some(reason) = &outcome.reason => {
            Some(Err::<(), _>(reason.clone()).into_status(memory))
        }
        _ => reply.status(),
    }
}

#[derive(Clone)]
pub(super) struct ReplayTask;

impl Bound<<ReplayTasks as Tasks>::Family> for ReplayTask {
    fn duplicate(&self) -> Box<dyn Bound<<ReplayTasks as Tasks>::Family>> {
        Box::new(Self)
    }

    fn test(&self, context: &mut ReplayContext, memory: &mut Memory<'_>) -> bool {
        context.answer(memory, |_, answer, memory| result(&answer.1, memory)) == Some(Status::Success)
    }

    fn score(&self, context: &mut ReplayContext, memory: &mut Memory<'_>) -> Option<f64> {
        context.answer(memory, |_, answer, _| if let Response::Score(input) = answer.1 { Some(input) } else { None })?
    }

    fn offer(&self, context: &mut ReplayContext, index: usize, memory: &mut Memory<'_>) -> Option<Value> {
        context.offered.push(index);
        context.answer(memory, |context, answer, _| match &answer.1 {
            Response::Target(target) => Some(target.as_ref().and_then(|target| context.tokens.value(target))),
            _ => None,
        })?
    }

    fn ask(&self, context: &mut ReplayContext, _: &Question, memory: &mut Memory<'_>) -> Next {
        let next = context.answer(memory, |context, answer, memory| match answer.1 {
            Response::Child(index) => context.child(answer.0, index, memory.site).map(Next::Child),
            Response::S => Some(Next::Success),
            Response::F => Some(Next::Failure),
            _ => None,
        });
        next.unwrap_or(Next::Failure)
    }

    fn act(&self, context: &mut ReplayContext, tick_data: &mut TickData, memory: &mut Memory<'_>) -> Status {
        let status = context.answer(memory, |_, answer, memory| {
            if let Response::Result(outcome) = &answer.1 {
                (tick_data.sleep, tick_data.request) =
                    (outcome.sleep, if outcome.reset { Request::Reset } else { Request::None });
            }
            result(&answer.1, memory)
        });
        status.unwrap_or(Status::Running)
    }

    fn abort(&self, context: &mut ReplayContext, memory: &mut Memory<'_>) {
        context.answer(memory, |_, answer, _| matches!(answer.1, Response::Aborted(_)).then_some(()));
    }

    fn pause(&self, context: &mut ReplayContext, memory: &mut Memory<'_>) {
        self.abort(context, memory);
    }
}
