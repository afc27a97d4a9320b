//! Traces
//!
//! A traced agent keeps what happens in its ticks and resets, for the game to take afterwards. Its ticks are slower.

use std::{ffi::c_char, mem::MaybeUninit};

use super::{
    activity::GumptionPlace,
    calls::GumptionStatus,
    handles::GumptionAgent,
    results::GumptionResult::{self, *},
    values::GumptionValue,
};
use crate::{
    arguments::flag,
    failure::{give, guard},
    lending::lend,
};

/// The most events that an agent keeps. One more drops the oldest.
pub const GUMPTION_MAX_EVENTS: usize = 4096;

/// What happened in an event. Later releases may add kinds.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GumptionEventKind {
    /// There is no event.
    #[default]
    GUMPTION_EVENT_NONE = 0,
    /// A condition was asked, and gave `status`. `text` is any reason.
    GUMPTION_EVENT_TESTED = 1,
    /// An instant was done, and gave `status`. `text` is any reason.
    GUMPTION_EVENT_DID = 2,
    /// An action was handed the time in `value`, and gave `status`. `text` is any reason.
    GUMPTION_EVENT_TICKED = 3,
    /// A `wait` or a `running` started.
    GUMPTION_EVENT_BEGAN = 4,
    /// An action, a `wait` or a `running` was aborted. `text` is the path of what displaced it, if anything did.
    GUMPTION_EVENT_ABORTED = 5,
    /// An action was told of a pause.
    GUMPTION_EVENT_PAUSED = 6,
    /// A `to` line was taken, which leads to the state in `text`.
    GUMPTION_EVENT_FOLLOWED = 7,
    /// The state in `text` was entered.
    GUMPTION_EVENT_ENTERED = 8,
    /// The signal in `text` was sent, with any `value`.
    GUMPTION_EVENT_SENT = 9,
    /// A built-in node finished with `status`.
    GUMPTION_EVENT_FINISHED = 10,
    /// A node of an imported tree was skipped.
    GUMPTION_EVENT_SKIPPED = 11,
    /// A loop put off its next pass until the next tick.
    GUMPTION_EVENT_YIELDED = 12,
    /// A consideration gave the score in `value`, which is none if that was not finite.
    GUMPTION_EVENT_SCORED = 13,
    /// An option is about to be scored for the target in `value`.
    GUMPTION_EVENT_OFFERED = 14,
    /// A composite of the game's named the child whose index is in `value`.
    GUMPTION_EVENT_PICKED = 15,
    /// A utility node is trying this option, whose score is in `value`.
    GUMPTION_EVENT_CHOSEN = 16,
    /// There was the fault that `text` describes.
    GUMPTION_EVENT_FAULT = 17,
    /// The budget ran out here.
    GUMPTION_EVENT_SUSPENDED = 18,
    /// This node's branch was reset.
    GUMPTION_EVENT_RESET = 19,
    /// Any other.
    GUMPTION_EVENT_OTHER = 20,
    /// The state in `text` was left by a line before its branch finished.
    GUMPTION_EVENT_LEFT = 21,
    /// A `receive` or an `await` took the signal in `text`, with any `value`.
    GUMPTION_EVENT_RECEIVED = 22,
    /// The claim in `text` got a place.
    GUMPTION_EVENT_CLAIMED = 23,
    /// The claim in `text` got no place. `value` is a text of the holders' numbers, such as "4 9".
    GUMPTION_EVENT_REFUSED = 24,
    /// A `plan` or an `achieve` made a plan. `text` has its steps' names, such as "buy, chop", and `value` their number.
    GUMPTION_EVENT_PLANNED = 25,
    /// It found none. `text` is the path of the check that got furthest, or its own if there is none to blame.
    GUMPTION_EVENT_NO_PLAN = 26,
}

/// Something that happened at a node. Its texts are lent.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GumptionEvent {
    /// What happened.
    pub kind: GumptionEventKind,
    /// Running, unless its kind says otherwise.
    pub status: GumptionStatus,
    /// Where it happened.
    pub place: GumptionPlace,
    /// "", unless its kind says otherwise.
    pub text: *const c_char,
    /// None, unless its kind says otherwise.
    pub value: GumptionValue,
    /// How many events just before it were dropped, as too many were waiting.
    pub lost: usize,
    /// Room for later fields.
    pub reserved: [u64; 4],
}

/// Starts to trace an agent, or stops and drops the events that it has kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_set_traced(
    agent: GumptionAgent,
    is_traced: MaybeUninit<bool>,
) -> GumptionResult {
    guard(|| {
        let mut held = agent.hold()?;
        let events = &mut held.extras().rare().events;
        // SAFETY: an argument is initialized.
        *events = unsafe { flag(is_traced) }.then(|| events.take().unwrap_or_default());
        Ok(())
    })
}

/// Takes a traced agent's oldest event. For any other agent the result is GUMPTION_ERROR_UNSUPPORTED.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_take_event(agent: GumptionAgent, event: *mut GumptionEvent) -> GumptionResult {
    // SAFETY: the caller promises that `event` can be written.
    unsafe {
        give(event, "event", || {
            let mut held = agent.hold()?;
            let untraced = || GUMPTION_ERROR_UNSUPPORTED.because("call `gumption_agent_set_traced` first");
            let log = held.extras().events().ok_or_else(untraced)?;
            let Some(oldest) = log.events.pop_front() else { return Ok(GumptionEvent::default()) };
            Ok(lend("agent_take_event", |loan| GumptionEvent {
                kind: oldest.kind,
                status: oldest.status.into(),
                place: GumptionPlace::lent(&oldest.place, loan),
                text: loan.text(&oldest.text),
                value: GumptionValue::of(oldest.value.as_ref(), |text| loan.text(text)),
                lost: std::mem::take(&mut log.lost),
                reserved: [0; 4],
            }))
        })
    }
}
