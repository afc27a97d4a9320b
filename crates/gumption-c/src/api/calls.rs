//! Callbacks

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
    ptr,
    time::Duration,
};

use gumption::{Random, Status};

use self::GumptionStatus::*;
use super::{
    handles::GumptionAgent,
    results::GumptionResult::{self, *},
    values::GumptionValue,
};
use crate::{
    access::{board_of, key_error},
    arguments::{duration, text},
    callback::{self, Callback},
    failure::{Result, give, guard, null_pointer},
};

/// The result of ticking an action or a whole tree.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GumptionStatus {
    /// It finished without doing what it set out to do.
    #[default]
    GUMPTION_FAILURE = 0,
    /// It finished, and did.
    GUMPTION_SUCCESS = 1,
    /// It needs more ticks.
    GUMPTION_RUNNING = 2,
}

impl From<Status> for GumptionStatus {
    fn from(status: Status) -> Self {
        match status {
            Status::Failure => GUMPTION_FAILURE,
            Status::Success => GUMPTION_SUCCESS,
            Status::Running => GUMPTION_RUNNING,
        }
    }
}

/// What a callback is handed. It and all that it points to are lent until the callback returns.
///
/// Later releases may add fields at the end.
#[repr(C)]
pub struct GumptionCall {
    /// The agent that calls.
    pub agent: GumptionAgent,
    /// What was passed to the function that led here: a tick, a reset, a load or a destroy.
    pub context: *mut c_void,
    /// The agent's `user_data`.
    pub agent_data: *mut c_void,
    /// The task's `user_data`.
    pub task_data: *mut c_void,
    /// In the order of their declaration. Each has its declared type, or is none if it is optional and left out.
    /// An output shows what its key holds, or none if that is of another type. An abort handler gets the values that
    /// its action last got.
    pub settings: *const GumptionValue,
    /// How many were declared.
    pub setting_count: usize,
    /// The `state_size` bytes of an action or a composite, or NULL. They may move between calls.
    pub state: *mut c_void,
    /// In an action's tick: the time handed to it now. It is zero if an earlier action took this tick's time.
    pub seconds: f64,
    /// In an action's tick: all the time handed to it since it started, this tick's included.
    pub elapsed: f64,
    /// In an action's tick: whether it starts now.
    pub is_first: bool,
    /// In an action's tick: whether a `pause` has made it stand still since its last.
    pub was_paused: bool,
}

/// Why a composite is asked what comes next.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GumptionCue {
    /// It starts a run.
    GUMPTION_CUE_START = 0,
    /// A new tick has begun while a child runs. Only a `reactive` node is asked then.
    GUMPTION_CUE_RUNNING = 1,
    /// A child has succeeded.
    GUMPTION_CUE_SUCCEEDED = 2,
    /// A child has failed.
    GUMPTION_CUE_FAILED = 3,
}

/// What a composite is told. Later releases may add fields at the end.
#[repr(C)]
pub struct GumptionQuestion {
    /// Why it is asked.
    pub cue: GumptionCue,
    /// The index of the child that the cue is about, or -1.
    pub child: i32,
    /// How many children it has: one at least.
    pub children: i32,
    /// The agent's clock, in seconds.
    pub clock: f64,
}

/// A composite's answer: it succeeds.
pub const GUMPTION_NEXT_SUCCESS: i32 = -1;

/// A composite's answer: it fails.
pub const GUMPTION_NEXT_FAILURE: i32 = -2;

/// A condition, `name?`, which has no side effects; or an instant, `name!`, which does something at once.
pub type GumptionTestFn = Option<unsafe extern "C-unwind" fn(call: *const GumptionCall) -> MaybeUninit<bool>>;

/// An instant that cannot fail.
pub type GumptionSureFn = Option<unsafe extern "C-unwind" fn(call: *const GumptionCall)>;

/// One tick of an action.
pub type GumptionActionFn =
    Option<unsafe extern "C-unwind" fn(call: *const GumptionCall) -> MaybeUninit<GumptionStatus>>;

/// Cleans up after an action. Every run that starts either finishes or gets exactly one of these calls.
pub type GumptionAbortFn = Option<unsafe extern "C-unwind" fn(call: *const GumptionCall)>;

/// Hears, once, that a `pause` has made an action stand still. Its next tick has `was_paused`, unless it is aborted first.
pub type GumptionPauseFn = Option<unsafe extern "C-unwind" fn(call: *const GumptionCall)>;

/// The input of `consider name`. One that is NaN, or outside 0 to 1 with no `from` and `to`, is zero and a fault.
pub type GumptionScorerFn = Option<unsafe extern "C-unwind" fn(call: *const GumptionCall) -> f64>;

/// Gives the target at index 0, 1, 2 and so on, for `option ... each=name`, and returns false when there are no more.
///
/// Text in a target is copied after the function returns, so it cannot be in a local variable.
pub type GumptionTargetsFn = Option<
    unsafe extern "C-unwind" fn(
        call: *const GumptionCall,
        index: usize,
        target: *mut GumptionValue,
    ) -> MaybeUninit<bool>,
>;

/// A composite or decorator. Returns the index of the child to tick, GUMPTION_NEXT_SUCCESS or GUMPTION_NEXT_FAILURE.
pub type GumptionCompositeFn =
    Option<unsafe extern "C-unwind" fn(call: *const GumptionCall, question: *const GumptionQuestion) -> i32>;

/// The pointer is only compared, so one that a game has kept too long does no harm.
fn with_callback<T>(call: *const GumptionCall, body: impl FnOnce(&Callback<'_, '_>) -> Result<T>) -> Result<T> {
    callback::find(|view| ptr::eq(view, call), body).unwrap_or_else(|| match call.is_null() {
        true => Err(null_pointer("call")),
        false => Err(GUMPTION_ERROR_STALE_HANDLE.because("the call is over, is another thread's, or is a copy")),
    })
}

fn during(call: *const GumptionCall, body: impl FnOnce(&Callback<'_, '_>) -> Result) -> GumptionResult {
    guard(|| with_callback(call, body))
}

/// From an instant or an action's tick: writes the key that the output at this index of `settings` names.
///
/// If the output is optional and left out, the result is GUMPTION_ERROR_NOT_FOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_call_write(
    call: *const GumptionCall,
    setting: usize,
    value: GumptionValue,
) -> GumptionResult {
    during(call, |callback| {
        let mut call = callback.call.borrow_mut();
        let missing = || GUMPTION_ERROR_NOT_FOUND.because(format_args!("setting {setting} names no key to write"));
        let output = call.output(setting).ok_or_else(missing)?;
        // SAFETY: the caller promises that `value` is well-formed.
        board_of(&mut call)?.write(output, unsafe { value.for_key() }?).map_err(key_error)
    })
}

/// From the tick of an action that `may_sleep`: if it returns running, it is not called again for this long, or
/// until its agent is woken or signalled. INFINITY waits for that alone.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_call_sleep(call: *const GumptionCall, seconds: f64) -> GumptionResult {
    during(call, |callback| {
        if callback.call.borrow_mut().tick().is_none() {
            return Err(GUMPTION_ERROR_WRONG_CALLBACK.because("only an action's tick can sleep"));
        }
        if !callback.task.may_sleep {
            return Err(GUMPTION_ERROR_UNSUPPORTED.because("the action was not bound with `may_sleep`"));
        }
        callback.report.sleep.set(if seconds == f64::INFINITY { Duration::MAX } else { duration(seconds, "seconds")? });
        Ok(())
    })
}

/// From a task that `gives_reasons`: says why, in case it now fails. `gumption_agent_failure` and the debugger show it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_call_explain(call: *const GumptionCall, reason: *const c_char) -> GumptionResult {
    during(call, |callback| {
        if !callback.task.gives_reasons {
            return Err(GUMPTION_ERROR_UNSUPPORTED.because("the task was not bound with `gives_reasons`"));
        }
        // SAFETY: the caller promises that `reason` ends in a zero.
        callback.report.reason.set(Some(unsafe { text(reason, "reason") }?.into()));
        Ok(())
    })
}

fn draw<T>(call: *const GumptionCall, draw: impl FnOnce(&mut Random) -> T) -> Result<T> {
    with_callback(call, |callback| {
        if !callback.task.may_draw {
            return Err(GUMPTION_ERROR_UNSUPPORTED.because("the task was not bound with `may_draw`"));
        }
        let refusal = || GUMPTION_ERROR_WRONG_CALLBACK.because("an abort or a pause handler cannot draw");
        callback.call.borrow_mut().random().map(draw).ok_or_else(refusal)
    })
}

/// From any callback of a task that `may_fault`: reports an error, such as an exception that it has caught.
///
/// The agent keeps a GUMPTION_FAULT_TASK with the message. A condition, an instant or an action then fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_call_fault(call: *const GumptionCall, message: *const c_char) -> GumptionResult {
    during(call, |callback| {
        if !callback.task.may_fault {
            return Err(GUMPTION_ERROR_UNSUPPORTED.because("the task was not bound with `may_fault`"));
        }
        // SAFETY: the caller promises that `message` ends in a zero.
        callback.call.borrow_mut().fault(unsafe { text(message, "message") }?);
        Ok(())
    })
}

/// From a task that `may_draw`: gives a number from 0 up to, but not including, 1.
///
/// Draws come from the agent's own stream, so they are saved with it and are the same on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_call_draw_fraction(call: *const GumptionCall, fraction: *mut f64) -> GumptionResult {
    // SAFETY: the caller promises that `fraction` can be written.
    unsafe { give(fraction, "fraction", || draw(call, Random::fraction)) }
}

/// The same for a whole number from 0 up to, but not including, `bound`. That cannot be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_call_draw_below(
    call: *const GumptionCall,
    bound: u64,
    number: *mut u64,
) -> GumptionResult {
    // SAFETY: the caller promises that `number` can be written.
    unsafe {
        give(number, "number", || match bound {
            0 => Err(GUMPTION_ERROR_BAD_NUMBER.because("no number is below a `bound` of 0")),
            _ => draw(call, |random| random.below(bound)),
        })
    }
}

/// The same for 64 random bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_call_draw_bits(call: *const GumptionCall, bits: *mut u64) -> GumptionResult {
    // SAFETY: the caller promises that `bits` can be written.
    unsafe { give(bits, "bits", || draw(call, Random::bits)) }
}
