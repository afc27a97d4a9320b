//! What a task may return.

use alloc::borrow::Cow;
use core::{
    any::Any,
    fmt::{Display, Write},
    time::Duration,
};

use gumption_nodes::Status;

use super::tick::{Memory, Tick, TickData};

/// What an action returns: `()`, `bool`, a [`Status`], a [`Progress`], or a `Result` of one of those.
///
/// `()` is success. An `Err` is failure, and its text is the reason, which the agent and the trace
/// keep. A `&'static str` is kept as it is; any other error is printed into the agent's buffer,
/// which allocates when it has to grow.
#[diagnostic::on_unimplemented(
    message = "an action cannot return `{Self}`",
    note = "return `()`, `bool`, `Status`, `Progress`, or a `Result` of one of those whose error is `Display + 'static`"
)]
pub trait Outcome {
    #[doc(hidden)]
    const EXPLAINS: bool = false;
    #[doc(hidden)]
    const SLEEPS: bool = false;

    /// The nanoseconds for which the action asks not to be called.
    #[doc(hidden)]
    #[inline]
    fn sleep(&self) -> u64 {
        0
    }

    #[doc(hidden)]
    fn into_status(self, memory: &mut Memory<'_>) -> Status;
}

/// What a condition, an instant or a coroutine returns: any [`Outcome`] that cannot be running.
#[diagnostic::on_unimplemented(
    message = "a condition, an instant or a coroutine cannot return `{Self}`",
    note = "return `()`, `bool`, or a `Result` of one of those; only an action that is not `async` says that it is running"
)]
pub trait Verdict: Outcome + Sized {
    /// Whether it is always a success.
    #[doc(hidden)]
    const IS_SURE: bool = false;

    #[doc(hidden)]
    #[inline]
    fn into_bool(self, memory: &mut Memory<'_>) -> bool {
        self.into_status(memory) == Status::Success
    }
}

impl Outcome for () {
    #[inline]
    fn into_status(self, _: &mut Memory<'_>) -> Status {
        Status::Success
    }
}

impl Outcome for bool {
    #[inline]
    fn into_status(self, _: &mut Memory<'_>) -> Status {
        self.into()
    }
}

impl Outcome for Status {
    #[inline]
    fn into_status(self, _: &mut Memory<'_>) -> Status {
        self
    }
}

/// What an action returns if it may sleep. Only trees with such an action pay for keeping track of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// It finished and did what it set out to do.
    Success,
    /// It finished without doing so.
    Failure,
    /// It needs the next tick.
    Running,
    /// It is running, but needs no tick until this much game time has passed or the agent is woken.
    /// It is then handed all the time that it slept through.
    Sleep(Duration),
    /// It is running, but needs no tick until the agent is woken or signalled.
    SleepUntilWoken,
}

impl Outcome for Progress {
    const SLEEPS: bool = true;

    fn sleep(&self) -> u64 {
        match *self {
            Self::Sleep(span) => nanos(span),
            Self::SleepUntilWoken => u64::MAX,
            _ => 0,
        }
    }

    fn into_status(self, _: &mut Memory<'_>) -> Status {
        match self {
            Self::Success => Status::Success,
            Self::Failure => Status::Failure,
            _ => Status::Running,
        }
    }
}

/// A span that is too long for a `u64` never ends.
pub(super) fn nanos(span: Duration) -> u64 {
    span.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl<O: Outcome, E: Display + 'static> Outcome for Result<O, E> {
    const EXPLAINS: bool = true;
    const SLEEPS: bool = O::SLEEPS;

    #[inline]
    fn sleep(&self) -> u64 {
        self.as_ref().map_or(0, O::sleep)
    }

    #[inline]
    fn into_status(self, memory: &mut Memory<'_>) -> Status {
        match self {
            Ok(outcome) => outcome.into_status(memory),
            Err(error) => {
                keep(&error, memory.reason());
                Status::Failure
            }
        }
    }
}

fn keep<E: Display + 'static>(error: &E, reason: &mut Cow<'static, str>) {
    match ((error as &dyn Any).downcast_ref::<&'static str>(), &mut *reason) {
        (Some(text), Cow::Borrowed(_)) => *reason = Cow::Borrowed(text),
        _ => {
            let buffer = reason.to_mut();
            buffer.clear();
            // Only the error's own `Display` can fail, and then what it wrote is the best there is.
            let _ = write!(buffer, "{error}");
        }
    }
}

impl Verdict for () {
    const IS_SURE: bool = true;
}

impl Verdict for bool {}
impl<O: Verdict, E: Display + 'static> Verdict for Result<O, E> {}

impl Memory<'_> {
    /// Ticks an action, which is handed its own state.
    #[inline(always)]
    pub fn act<S: Default + 'static, O: Outcome>(
        &mut self,
        tick_data: &mut TickData,
        action: impl FnOnce(&mut Tick<'_>, &mut S) -> O,
    ) -> Status {
        let (row, frame) = (self.row, self.frame);
        let outcome = self.split(
            #[inline(always)]
            |columns, state, _| {
                let mut tick = Tick { tick_data: *tick_data, columns, row, frame };
                let outcome = action(&mut tick, state);
                (tick_data.request, tick_data.sleep) = (tick.tick_data.request, tick.tick_data.sleep);
                outcome
            },
        );
        self.conclude(tick_data, outcome)
    }

    /// Takes in what an action has returned.
    #[inline(always)]
    pub(super) fn conclude<O: Outcome>(&mut self, tick_data: &mut TickData, outcome: O) -> Status {
        if O::SLEEPS {
            tick_data.sleep = tick_data.sleep.max(outcome.sleep());
        }
        outcome.into_status(self)
    }
}
