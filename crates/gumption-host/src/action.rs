//! The life of an action, which may turn out to be a coroutine.

use std::{sync::Once, time::Duration};

use gumption::{Call, Progress, Save, Status, TaskKind};
use serde::{Deserialize, Serialize};

use crate::{
    agent::Context,
    host::{Answer, Host, Role, Wait},
};

/// As for a coroutine in Rust: a loop of short waits must not hold up a long tick.
const MOST_WAITS: usize = 64;

/// The state that the engine keeps for one run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Run {
    is_coroutine: bool,
    /// Where the agent keeps the coroutine.
    #[serde(skip)]
    slot: Option<usize>,
    /// The agent was already stopping, so the script has not heard of this run.
    #[serde(skip)]
    is_unstarted: bool,
}

/// A coroutine between ticks.
pub(crate) struct Suspended<C> {
    coroutine: C,
    /// The action's elapsed time at which its wait ends, if it waits for one.
    due: Option<Duration>,
}

impl Run {
    pub(crate) fn register() {
        static ONCE: Once = Once::new();
        ONCE.call_once(|| Save::register::<Self>("a script's action"));
    }

    pub(crate) fn check_saved(&self) -> Result<(), String> {
        if self.is_coroutine { Err("a coroutine cannot be saved".into()) } else { Ok(()) }
    }

    fn take<H: Host>(&mut self, agent: &Context<H>) -> Option<Suspended<H::Coroutine>> {
        self.is_coroutine = false;
        agent.coroutines.borrow_mut().get_mut(self.slot.take()?)?.take()
    }

    fn keep<H: Host>(&mut self, agent: &Context<H>, suspended: Suspended<H::Coroutine>) {
        let mut slots = agent.coroutines.borrow_mut();
        let slot = slots.iter().position(Option::is_none).unwrap_or_else(|| {
            slots.push(None);
            slots.len() - 1
        });
        slots[slot] = Some(suspended);
        (self.slot, self.is_coroutine) = (Some(slot), true);
    }
}

pub(crate) fn tick<H: Host>(
    agent: &Context<H>,
    task: &H::Task,
    call: &mut Call<'_>,
    run: &mut Run,
) -> Result<Progress, String> {
    let progress = if agent.is_stopping.get() {
        run.is_unstarted = call.tick().is_some_and(|tick| tick.is_first());
        Ok(Progress::Running)
    } else {
        advance(agent, task, call, run)
    };
    if agent.is_stopping.get()
        && let Some(tick) = call.tick()
    {
        tick.request_reset();
    }
    progress
}

fn advance<H: Host>(
    agent: &Context<H>,
    task: &H::Task,
    call: &mut Call<'_>,
    run: &mut Run,
) -> Result<Progress, String> {
    let (dt, now) = call.tick().map(|tick| (tick.dt(), tick.elapsed())).unwrap_or_default();
    // `cursor` is the time that the coroutine has come to.
    let (mut answer, mut cursor) = match run.take(agent) {
        None => (agent.call(task, Role::Task(TaskKind::Action), call), now.saturating_sub(dt)),
        Some(suspended @ Suspended { due: Some(due), .. }) if due > now => {
            run.keep(agent, suspended);
            return Ok(Progress::Sleep(due - now));
        }
        Some(Suspended { coroutine, due }) => (agent.resume(task, coroutine, call), due.unwrap_or(now)),
    };
    let mut waits = 0;
    loop {
        let (coroutine, due) = match answer {
            Some(Answer::Suspended(coroutine, Wait::Tick)) => (coroutine, None),
            Some(Answer::Suspended(coroutine, Wait::Time(span))) => (coroutine, Some(cursor.saturating_add(span))),
            Some(Answer::Status(Status::Success)) => return Ok(Progress::Success),
            Some(Answer::Status(Status::Running)) => return Ok(Progress::Running),
            Some(Answer::Sleep(span)) => return Ok(Progress::Sleep(span)),
            Some(Answer::Failed(reason)) => return Err(reason),
            _ => return Ok(Progress::Failure),
        };
        waits += 1;
        match due {
            Some(due) if due <= now && waits < MOST_WAITS && !agent.is_stopping.get() => {
                (answer, cursor) = (agent.resume(task, coroutine, call), due);
            }
            _ => {
                run.keep(agent, Suspended { coroutine, due });
                return Ok(due.filter(|&due| due > now).map_or(Progress::Running, |due| Progress::Sleep(due - now)));
            }
        }
    }
}

pub(crate) fn abort<H: Host>(agent: &Context<H>, task: &H::Task, call: &mut Call<'_>, run: &mut Run) {
    // First, so that nothing which the hook does can resume it.
    drop(run.take(agent));
    hook(agent, task, Role::Abort, call, run);
}

pub(crate) fn pause<H: Host>(agent: &Context<H>, task: &H::Task, call: &mut Call<'_>, run: &mut Run) {
    hook(agent, task, Role::Pause, call, run);
}

fn hook<H: Host>(agent: &Context<H>, task: &H::Task, role: Role, call: &mut Call<'_>, run: &Run) {
    if !run.is_unstarted
        && let Some(Answer::Suspended(..)) = agent.call(task, role, call)
    {
        call.fault(format!("a hook of `{}` did not finish at once", call.place().node().name()));
    }
}
