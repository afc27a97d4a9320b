//! What a task may return.

use alloc::borrow::Cow;
use core::{
    any::Any,
    fmt::{Display, Write},
};

use super::Memory;
use crate::Status;

/// What an action returns: `()`, `bool`, a [`Status`], or a `Result` of one of those.
///
/// `()` is success. An `Err` is failure, and its text is the reason, which the agent and the trace
/// keep. A `&'static str` is kept as it is; any other error is printed into the agent's buffer,
/// which allocates when it has to grow.
#[diagnostic::on_unimplemented(
    message = "an action cannot return `{Self}`",
    note = "return `()`, `bool`, `Status`, or a `Result` of one of those whose error is `Display + 'static`"
)]
pub trait Outcome {
    #[doc(hidden)]
    const EXPLAINS: bool = false;

    #[doc(hidden)]
    fn into_status(self, memory: &mut Memory<'_>) -> Status;
}

/// What a condition or an instant returns: any [`Outcome`] that cannot be running.
#[diagnostic::on_unimplemented(
    message = "a condition or an instant cannot return `{Self}`",
    note = "return `()`, `bool`, or a `Result` of one of those; a task that may be running is an action"
)]
pub trait Verdict: Outcome + Sized {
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

impl<O: Outcome, E: Display + 'static> Outcome for Result<O, E> {
    const EXPLAINS: bool = true;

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

impl Verdict for () {}
impl Verdict for bool {}
impl<O: Verdict, E: Display + 'static> Verdict for Result<O, E> {}
