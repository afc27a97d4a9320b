//! Binds the game's functions as dynamic tasks.
//!
//! State, sleep and reasons each cost every agent memory, so a task gets the types for only those that it asks for.
//!
//! # Safety
//!
//! The game's function that is bound must stay callable, from any thread that ticks, for as long as a registry, a
//! behavior or an agent holds it. What it returns must be initialized, and a target that it gives must be
//! [well-formed](crate#safety).

use std::{mem::MaybeUninit, time::Duration};

use gumption::{Call, Cue, DynamicBinding, Next, Outcome, Progress, Status};

use crate::{
    api::{
        calls::{GumptionCue::*, GumptionStatus::*, *},
        results::GumptionResult::*,
        values::GumptionValue,
    },
    arguments::{flag, up_to},
    callback::{Game, Host, Task},
    state::{Bytes, State},
};

type Binding<'r> = DynamicBinding<'r, Game>;
type Function<R> = unsafe extern "C-unwind" fn(*const GumptionCall) -> R;

const NO_STATE: *mut std::ffi::c_void = std::ptr::null_mut();

/// # Safety
///
/// See [the module](self#safety).
pub(crate) unsafe fn test(binding: Binding<'_>, task: Task, is_instant: bool, function: Function<MaybeUninit<bool>>) {
    // SAFETY: the function is still callable, `view` lasts until it returns, and its answer is initialized.
    let test = move |view| unsafe { flag(function(view)) };
    if task.gives_reasons {
        let explained = move |host: &mut Host, call: &mut Call<'_>| {
            let (answer, report) = task.invoke(host, call, NO_STATE, test);
            report.reason.take().filter(|_| !answer).map_or(Ok(answer), Err)
        };
        return if is_instant { binding.instant(explained) } else { binding.condition(explained) };
    }
    let plain = move |host: &mut Host, call: &mut Call<'_>| task.invoke(host, call, NO_STATE, test).0;
    if is_instant { binding.instant(plain) } else { binding.condition(plain) }
}

/// # Safety
///
/// See [the module](self#safety).
pub(crate) unsafe fn sure_instant(binding: Binding<'_>, task: Task, function: Function<()>) {
    // SAFETY: the function is still callable, and `view` lasts until it returns.
    binding.instant(move |host, call| task.invoke(host, call, NO_STATE, |view| unsafe { function(view) }).0);
}

/// # Safety
///
/// See [the module](self#safety).
pub(crate) unsafe fn scorer(binding: Binding<'_>, task: Task, function: Function<f64>) {
    // SAFETY: the function is still callable, and `view` lasts until it returns.
    binding.scorer(move |host, call| task.invoke(host, call, NO_STATE, |view| unsafe { function(view) }).0);
}

/// # Safety
///
/// See [the module](self#safety).
pub(crate) unsafe fn targets(
    binding: Binding<'_>,
    task: Task,
    function: unsafe extern "C-unwind" fn(*const GumptionCall, usize, *mut GumptionValue) -> MaybeUninit<bool>,
) {
    binding.targets(move |host, call, index| {
        // The target is read while the call lasts, as its text may be that of a setting.
        let (answer, _) = task.invoke(host, call, NO_STATE, |view| {
            let mut target = GumptionValue::default();
            // SAFETY: the function is still callable, both pointers last until it returns, its answer is initialized,
            // and the target that it gives is well-formed.
            unsafe { flag(function(view, index, &mut target)).then(|| target.for_key()) }
        });
        let empty = || GUMPTION_ERROR_BAD_ANSWER.because("it returned true, but gave no target");
        host.accept(call, answer?.and_then(|target| target.ok_or_else(empty)))
    });
}

type Composite = unsafe extern "C-unwind" fn(*const GumptionCall, *const GumptionQuestion) -> i32;

/// # Safety
///
/// See [the module](self#safety).
pub(crate) unsafe fn composite(binding: Binding<'_>, task: Task, function: Composite) {
    // SAFETY: it is the same function, under the same promise.
    unsafe {
        if task.state_size == 0 { ask::<()>(binding, task, function) } else { ask::<Bytes>(binding, task, function) }
    }
}

/// # Safety
///
/// See [the module](self#safety).
unsafe fn ask<S: State>(binding: Binding<'_>, task: Task, function: Composite) {
    binding.composite(move |host, call, question, state: &mut S| {
        let (cue, child) = match question.cue {
            Cue::Running(child) => (GUMPTION_CUE_RUNNING, child as i32),
            Cue::Succeeded(child) => (GUMPTION_CUE_SUCCEEDED, child as i32),
            Cue::Failed(child) => (GUMPTION_CUE_FAILED, child as i32),
            _ => (GUMPTION_CUE_START, -1),
        };
        let question =
            GumptionQuestion { cue, child, children: question.children as i32, clock: question.clock.as_secs_f64() };
        // SAFETY: the function is still callable, and both pointers last until it returns.
        let ask = |view| unsafe { function(view, &question) };
        let next = match task.invoke(host, call, state.open(task.state_size), ask).0 {
            GUMPTION_NEXT_SUCCESS => Ok(Next::Success),
            GUMPTION_NEXT_FAILURE => Ok(Next::Failure),
            child if (0..question.children).contains(&child) => Ok(Next::Child(child as usize)),
            child => Err(GUMPTION_ERROR_BAD_ANSWER.because(format_args!("it has no child {child}"))),
        };
        host.accept(call, next).unwrap_or(Next::Failure)
    });
}

pub(crate) struct Action {
    pub task: Task,
    pub tick: Function<MaybeUninit<GumptionStatus>>,
    pub abort: GumptionAbortFn,
    pub pause: GumptionPauseFn,
}

impl Action {
    /// # Safety
    ///
    /// See [the module](self#safety).
    pub(crate) unsafe fn bind(self, binding: Binding<'_>) {
        // SAFETY: they are the same functions, under the same promise.
        unsafe {
            if self.task.state_size == 0 { self.bind_with::<()>(binding) } else { self.bind_with::<Bytes>(binding) }
        }
    }

    /// # Safety
    ///
    /// See [the module](self#safety).
    unsafe fn bind_with<S: State>(self, binding: Binding<'_>) {
        fn explained<O>(outcome: O, reason: Option<String>) -> Result<O, String> {
            reason.map_or(Ok(outcome), Err)
        }
        let progress = |status, sleep| match status {
            Status::Success => Progress::Success,
            Status::Failure => Progress::Failure,
            Status::Running => Progress::Sleep(sleep),
        };
        // SAFETY: they are the same functions, under the same promise.
        unsafe {
            match (self.task.may_sleep, self.task.gives_reasons) {
                (false, false) => self.bind_as::<S, _>(binding, |status, _, _| status),
                (false, true) => self.bind_as::<S, _>(binding, |status, _, reason| explained(status, reason)),
                (true, false) => self.bind_as::<S, _>(binding, move |status, sleep, _| progress(status, sleep)),
                (true, true) => {
                    self.bind_as::<S, _>(binding, move |status, sleep, reason| {
                        explained(progress(status, sleep), reason)
                    });
                }
            }
        }
    }

    /// # Safety
    ///
    /// See [the module](self#safety).
    unsafe fn bind_as<S: State, O: Outcome>(
        self,
        binding: Binding<'_>,
        outcome: impl Fn(Status, Duration, Option<String>) -> O + Send + Sync + 'static,
    ) {
        let Self { task, tick, abort, pause } = self;
        let [on_abort, on_pause] = [abort, pause].map(|handler| {
            let task = task.clone();
            move |host: &mut Host, call: &mut Call<'_>, state: &mut S| {
                if let Some(handler) = handler {
                    // SAFETY: the function is still callable, and `view` lasts until it returns.
                    task.invoke(host, call, state.open(task.state_size), |view| unsafe { handler(view) });
                }
            }
        });
        binding.pausable_action(
            move |host, call, state: &mut S| {
                // SAFETY: the function is still callable, and `view` lasts until it returns.
                let (answer, report) =
                    task.invoke(host, call, state.open(task.state_size), |view| unsafe { tick(view) });
                // SAFETY: its answer is initialized, and the statuses are numbered up to this one with no gaps.
                let status = match host.accept(call, unsafe { up_to(GUMPTION_RUNNING, answer, "GumptionStatus") }) {
                    Some(GUMPTION_SUCCESS) => Status::Success,
                    Some(GUMPTION_RUNNING) => Status::Running,
                    Some(GUMPTION_FAILURE) | None => Status::Failure,
                };
                outcome(status, report.sleep.get(), report.reason.take().filter(|_| status == Status::Failure))
            },
            on_abort,
            on_pause,
        );
    }
}
