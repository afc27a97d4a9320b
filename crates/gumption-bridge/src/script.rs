//! Calls a script's tasks.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use gumption::{Call, Plain, Status, TaskKind};
use gumption_host::{Answer, Role, Task, Turn, Wait};

use crate::{declaration::Declaration, numbers::Number, run::Run};

/// The way into a scripting language.
pub trait Script {
    /// Calls a task, which may make requests meanwhile. An error is the script's message.
    ///
    /// It returns a scorer's number; or 0 for failure, 1 for success, 2 for running, and 3 for running with something
    /// kept under `run`. Any other outcome is told by the request `answer`, as the last thing before it returns.
    fn call(&self, invocation: Invocation) -> Result<f64, Box<str>>;
}

/// One call of a task.
#[derive(Clone, Copy, Debug)]
pub struct Invocation {
    /// 0 for a condition, 1 an instant, 2 a scorer and 3 targets. For an action 4 is its first tick, 5 a later one, 6 a
    /// later one with something kept, 7 its abort and 8 its pause.
    pub step: u32,
    /// A number for the task's place in the tree. It is negative until the request `place` has told what is there.
    pub place: i32,
    /// The agent's number in its crowd, or 0.
    pub member: u32,
    /// The number under which an action's coroutine or object is kept, or is to be. In a hook 0 is for none.
    pub run: u32,
    /// The time handed to an action.
    pub seconds: f64,
}

/// The context of a script's own behaviors. There is one for each level of ticks within ticks.
pub(crate) struct Scope {
    pub script: Rc<dyn Script>,
    pub turn: Turn,
    pub member: Cell<u32>,
    pub answer: Cell<Option<Box<Result<Answer, String>>>>,
    /// The script has told of a task's error itself, as the engine keeps only one fault of a tick.
    pub has_reported: Cell<bool>,
    /// The number for the next action that keeps something.
    spare: RefCell<Run>,
}

pub(crate) type Scripted = Plain<Rc<Scope>>;

/// What the engine keeps for a place in a tree that calls a script.
pub(crate) struct Place {
    number: Number,
    pub task: u32,
    pub settings: usize,
    pub is_known: AtomicBool,
}

impl Scope {
    pub(crate) fn new(script: Rc<dyn Script>) -> Self {
        Self {
            script,
            turn: Turn::default(),
            member: Cell::new(0),
            answer: Cell::new(None),
            has_reported: Cell::new(false),
            spare: Run::new().into(),
        }
    }

    /// It is inlined for each role, so that the usual answers never take their full form.
    #[inline(always)]
    pub(crate) fn call(
        &self,
        task: &Declaration,
        role: Role,
        run: &mut Option<Run>,
        call: &mut Call<'_>,
    ) -> Option<Answer> {
        let (step, seconds) = match role {
            Role::Task(TaskKind::Condition) => (0, 0.0),
            Role::Task(TaskKind::Instant) => (1, 0.0),
            Role::Task(TaskKind::Scorer) => (2, 0.0),
            Role::Task(TaskKind::Action) => {
                let tick = call.tick()?;
                // After a short wait a coroutine goes on in the same tick, whose time it has had.
                let has_had_time =
                    run.as_mut().is_some_and(|run| run.1.replace(tick.elapsed()) == Some(tick.elapsed()));
                let seconds = if has_had_time { 0.0 } else { tick.dt().as_secs_f64() };
                (if run.is_some() { 6 } else { 5 - u32::from(tick.is_first()) }, seconds)
            }
            Role::Task(_) => (3, 0.0),
            Role::Abort => (7, 0.0),
            Role::Pause => (8, 0.0),
        };
        let number = match run {
            Some(run) => run.0.get(),
            None if role == Role::Task(TaskKind::Action) => self.spare.borrow().0.get(),
            None => 0,
        };
        let returned = self.invoke(task, (step, number, seconds), call);
        let answer = match self.answer.take() {
            Some(told) => told.map_err(|message| call.fault(message)).ok()?,
            None if step == 2 => return Some(Answer::Score(returned)),
            None if returned == 0.0 => return Some(Answer::Status(Status::Failure)),
            None if returned == 1.0 => return Some(Answer::Status(Status::Success)),
            None if returned == 2.0 => return Some(Answer::Status(Status::Running)),
            None => Answer::Suspended((), Wait::Tick),
        };
        if let (Answer::Suspended(..), 4 | 5) = (&answer, step) {
            *run = Some(Run(self.spare.replace(Run::new()).0, call.tick().map(|tick| tick.elapsed())));
        }
        Some(answer)
    }

    fn invoke(&self, task: &Declaration, (step, run, seconds): (u32, u32, f64), call: &mut Call<'_>) -> f64 {
        let place = call.memo(|| Place {
            number: task.places.take(),
            task: task.number.get(),
            settings: call.settings().count(),
            is_known: false.into(),
        });
        let place = place.map_or(0, |place| {
            let number = place.number.get() as i32;
            if place.is_known.load(Ordering::Relaxed) { number } else { -number }
        });
        let invocation = Invocation { step, place, member: self.member.get(), run, seconds };
        self.turn.lend(call, || self.script.call(invocation)).unwrap_or_else(|message| {
            self.answer.set(Some(Box::new(Err(message.into()))));
            0.0
        })
    }
}

/// A task of a script's own behavior.
pub(crate) struct OwnTask(pub Arc<Declaration>);

impl Task<Scripted> for OwnTask {
    type Run = Run;

    #[inline(always)]
    fn call(&self, scope: &mut Rc<Scope>, role: Role, run: &mut Option<Run>, call: &mut Call<'_>) -> Option<Answer> {
        scope.call(&self.0, role, run, call)
    }

    #[inline(always)]
    fn turn<'a>(&self, scope: &'a Rc<Scope>) -> Option<&'a Turn> {
        Some(&scope.turn)
    }
}
