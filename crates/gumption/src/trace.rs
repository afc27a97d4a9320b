//! What an agent did, as it does it.

use core::time::Duration;

use gumption_nodes::Status;
use gumption_script::value::Value;

use crate::{fault::Fault, mailbox::Signal, note::Note, place::Place};

/// Receives an agent's [`Event`]s. Any `FnMut(Event<'_>)` is one.
///
/// `()` is the trace that is off: no code for events is compiled with it. A pair of traces sends
/// everything to both, and an `Option` of one suits a crowd in which only some agents are watched.
pub trait Trace {
    #[doc(hidden)]
    const ON: bool = true;
    #[doc(hidden)]
    const TAKES_NOTES: bool = false;

    /// Called for each event, in order.
    fn event(&mut self, event: Event<'_>);

    #[doc(hidden)]
    fn note(&mut self, _: Note<'_>) {}
}

impl Trace for () {
    const ON: bool = false;

    fn event(&mut self, _: Event<'_>) {}
}

impl<F: FnMut(Event<'_>)> Trace for F {
    fn event(&mut self, event: Event<'_>) {
        self(event);
    }
}

impl<A: Trace, B: Trace> Trace for (A, B) {
    const ON: bool = A::ON || B::ON;
    const TAKES_NOTES: bool = A::TAKES_NOTES || B::TAKES_NOTES;

    fn event(&mut self, event: Event<'_>) {
        self.0.event(event);
        self.1.event(event);
    }

    fn note(&mut self, note: Note<'_>) {
        self.0.note(note);
        self.1.note(note);
    }
}

impl<R: Trace> Trace for Option<R> {
    const ON: bool = R::ON;
    const TAKES_NOTES: bool = R::TAKES_NOTES;

    fn event(&mut self, event: Event<'_>) {
        self.iter_mut().for_each(|trace| trace.event(event));
    }

    fn note(&mut self, note: Note<'_>) {
        self.iter_mut().for_each(|trace| trace.note(note));
    }
}

/// One trace, for several calls.
#[cfg(feature = "save")]
pub(crate) struct Lent<'a, R>(pub &'a mut R);

#[cfg(feature = "save")]
impl<R: Trace> Trace for Lent<'_, R> {
    const ON: bool = R::ON;
    const TAKES_NOTES: bool = R::TAKES_NOTES;

    fn event(&mut self, event: Event<'_>) {
        self.0.event(event);
    }

    fn note(&mut self, note: Note<'_>) {
        self.0.note(note);
    }
}

/// Something that happened at a node.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Event<'a> {
    /// Where it happened.
    pub place: Place<'a>,
    /// What happened.
    pub kind: EventKind<'a>,
}

/// What happened in an [`Event`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum EventKind<'a> {
    /// A condition was asked.
    #[non_exhaustive]
    Tested {
        /// Its answer.
        status: Status,
        /// Why it failed, if it said.
        reason: Option<&'a str>,
    },
    /// An instant was done.
    #[non_exhaustive]
    Did {
        /// Its result.
        status: Status,
        /// Why it failed, if it said.
        reason: Option<&'a str>,
    },
    /// An action was ticked.
    #[non_exhaustive]
    Ticked {
        /// Whether it started in this tick.
        first: bool,
        /// The time it was handed.
        dt: Duration,
        /// Its result.
        status: Status,
        /// Why it failed, if it said.
        reason: Option<&'a str>,
    },
    /// A `wait` or a `running` started.
    Began,
    /// An action, a `wait` or a `running` was aborted.
    #[non_exhaustive]
    Aborted {
        /// What displaced it: a new leaf, a `to` line, or a node that finished. `None` for a reset.
        by: Option<Place<'a>>,
    },
    /// An action was told of a pause.
    Paused,
    /// A `to` line was taken.
    Followed,
    /// A state was entered.
    Entered,
    /// A state was left by a line before its branch finished. Otherwise it finishes with the branch's result.
    Left,
    /// A signal was sent.
    Sent(&'a Signal),
    /// A `receive` or an `await` took a signal, which carried this.
    Received(Option<&'a Value>),
    /// A `claim` got a place.
    Claimed,
    /// A `claim` got no place, because the agents with these [numbers](crate::Agent::set_number) hold them all.
    Refused(&'a [u64]),
    /// A `plan` or an `achieve` made a plan with these steps.
    Planned(&'a [Place<'a>]),
    /// It found none. This is the check that got furthest, or the node itself if there is none to blame.
    NoPlan(Place<'a>),
    /// A built-in node finished.
    Finished(Status),
    /// A node of an imported tree was skipped, so its parent passes over it.
    Skipped,
    /// A loop put off its next pass until the next tick.
    Yielded,
    /// A consideration gave this score.
    Scored(f64),
    /// An option is about to be scored for this target.
    Offered(&'a Value),
    /// A custom node named the child at this index.
    Picked(usize),
    /// A utility node is trying this option, which has this score.
    Chosen(f64),
    /// There was a fault.
    Fault(&'a Fault),
    /// The budget ran out here.
    Suspended,
    /// This node's branch was reset.
    Reset,
}
