//! The life of an action, which may turn out to be a coroutine.

use std::time::Duration;

use gumption::{Call, Context, Progress, Status, TaskKind, Tasks};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    answer::{Answer, Role, Wait},
    task::{Run, Task},
    turn::Turn,
};

/// As for a coroutine in Rust: a loop of short waits must not hold up a long tick.
const MOST_WAITS: usize = 64;

const ACTION: Role = Role::Task(TaskKind::Action);

/// What the engine keeps for an action. It is small, since a plain function needs none of it.
#[derive(Default)]
pub(crate) enum State<R> {
    #[default]
    Plain,
    /// With the action's elapsed time at which its wait ends, if it waits for one.
    Kept(Box<(Option<R>, Option<Duration>)>),
    /// It had a run, which did not come along into a copy or a save.
    Lost,
    /// The agent was already stopping, so the script has not heard of this action.
    Unstarted,
}

impl<R> State<R> {
    pub(crate) fn check_saved(&self) -> Result<(), String> {
        if let Self::Lost = self {
            Err("a coroutine cannot be saved, nor a state that is more than values".into())
        } else {
            Ok(())
        }
    }
}

impl<R> Clone for State<R> {
    fn clone(&self) -> Self {
        match self {
            Self::Plain => Self::Plain,
            Self::Kept(_) | Self::Lost => Self::Lost,
            Self::Unstarted => Self::Unstarted,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<S> {
    is_coroutine: bool,
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    state: Option<S>,
}

impl<R: Run> Serialize for State<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let state = match self {
            Self::Plain | Self::Unstarted => return serializer.serialize_none(),
            Self::Kept(kept) if kept.0.as_ref().is_some_and(Run::is_blank) => return serializer.serialize_none(),
            Self::Kept(kept) => kept.0.as_ref().and_then(Run::save),
            Self::Lost => None,
        };
        Saved { is_coroutine: state.is_none(), state }.serialize(serializer)
    }
}

impl<'de, R: Run> Deserialize<'de> for State<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match Saved::deserialize(deserializer)? {
            Saved { is_coroutine: false, state: None } => Self::Plain,
            Saved { state, .. } => {
                state.and_then(R::load).map_or(Self::Lost, |run| Self::Kept((Some(run), None).into()))
            }
        })
    }
}

#[inline(always)]
fn is_stopping<T: Tasks>(context: &Context<'_, '_, '_, T>, task: &impl Task<T>) -> bool {
    task.turn(context).is_some_and(Turn::is_stopping)
}

#[inline(always)]
pub(crate) fn tick<T: Tasks, S: Task<T>>(
    context: &mut Context<'_, '_, '_, T>,
    task: &S,
    call: &mut Call<'_>,
    state: &mut State<S::Run>,
) -> Result<Progress, String> {
    let progress = match state {
        State::Plain if !is_stopping(context, task) => {
            let mut run = None;
            match task.call(context, ACTION, &mut run, call) {
                Some(Answer::Suspended((), wait)) => {
                    // Its first wait has the time of this tick.
                    let (now, dt) = call.tick().map(|tick| (tick.elapsed(), tick.dt())).unwrap_or_default();
                    *state = State::Kept((run, None).into());
                    go_on(context, task, call, state, Some((wait, now.saturating_sub(dt))))
                }
                answer => progress(answer),
            }
        }
        _ => go_on(context, task, call, state, None),
    };
    if is_stopping(context, task)
        && let Some(tick) = call.tick()
    {
        tick.request_reset();
    }
    progress
}

/// `waiting` is what the action has just asked for, and the time that it has come to.
fn go_on<T: Tasks, S: Task<T>>(
    context: &mut Context<'_, '_, '_, T>,
    task: &S,
    call: &mut Call<'_>,
    state: &mut State<S::Run>,
    mut waiting: Option<(Wait, Duration)>,
) -> Result<Progress, String> {
    let (now, is_first) = call.tick().map(|tick| (tick.elapsed(), tick.is_first())).unwrap_or_default();
    let (run, due) = match state {
        State::Kept(kept) => &mut **kept,
        State::Lost => {
            abort(context, task, call, state);
            *state = if is_stopping(context, task) { State::Unstarted } else { State::Plain };
            return tick(context, task, call, state);
        }
        _ => {
            *state = if is_first { State::Unstarted } else { std::mem::take(state) };
            return Ok(Progress::Running);
        }
    };
    for calls in usize::from(waiting.is_some()).. {
        match waiting {
            Some((Wait::Tick, _)) => break,
            Some((Wait::Sleep(span), _)) => return Ok(Progress::Sleep(span)),
            Some((Wait::Time(span), from)) => *due = Some(from.saturating_add(span)),
            None => {}
        }
        if let Some(due) = due.filter(|&due| due > now) {
            return Ok(Progress::Sleep(due - now));
        } else if calls == MOST_WAITS || is_stopping(context, task) {
            break;
        }
        let cursor = due.take().unwrap_or(now);
        match task.call(context, ACTION, run, call) {
            Some(Answer::Suspended((), wait)) => waiting = Some((wait, cursor)),
            answer => {
                *state = State::Plain;
                return progress(answer);
            }
        }
    }
    Ok(Progress::Running)
}

#[inline(always)]
fn progress(answer: Option<Answer>) -> Result<Progress, String> {
    match answer {
        Some(Answer::Status(Status::Success)) => Ok(Progress::Success),
        Some(Answer::Status(Status::Running)) => Ok(Progress::Running),
        Some(Answer::Sleep(span)) => Ok(Progress::Sleep(span)),
        Some(Answer::Failed(reason)) => Err(reason),
        _ => Ok(Progress::Failure),
    }
}

pub(crate) fn abort<T: Tasks, S: Task<T>>(
    context: &mut Context<'_, '_, '_, T>,
    task: &S,
    call: &mut Call<'_>,
    state: &mut State<S::Run>,
) {
    hook(context, task, Role::Abort, call, state);
    *state = State::Plain;
}

pub(crate) fn hook<T: Tasks, S: Task<T>>(
    context: &mut Context<'_, '_, '_, T>,
    task: &S,
    role: Role,
    call: &mut Call<'_>,
    state: &mut State<S::Run>,
) {
    let run = match state {
        State::Kept(kept) => &mut kept.0,
        State::Plain | State::Lost => &mut None,
        State::Unstarted => return,
    };
    if let Some(Answer::Suspended(..)) = task.call(context, role, run, call) {
        call.fault(format!("a hook of `{}` did not finish at once", call.place().node().name()));
    }
}
