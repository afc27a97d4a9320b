//! What an agent is doing

use std::{ffi::c_char, time::Duration};

use gumption::{Fault, FaultKind, Place};

use self::GumptionFaultKind::*;
use super::{calls::GumptionStatus, handles::GumptionAgent, results::GumptionResult};
use crate::{
    access::either,
    arguments::text,
    failure::{fill, give},
    lending::{LentText, lend},
    place::OwnedPlace,
};

/// A node at one place in a behavior. Its texts are lent.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GumptionPlace {
    /// Its task's name or its keyword: "chase", "wait".
    pub name: *const c_char,
    /// Its label without the `@`, or "".
    pub label: *const c_char,
    /// The way to it from the root: `selector/@rounds/wait[1]`.
    pub path: *const c_char,
    /// Its line, from 1. It is zero in a tree that was built in code.
    pub line: usize,
    /// Room for later fields.
    pub reserved: [u64; 4],
}

impl GumptionPlace {
    fn of(place: Place<'_>, loan: &mut LentText) -> Self {
        Self::lent(&OwnedPlace::of(place), loan)
    }

    pub(crate) fn lent(place: &OwnedPlace, loan: &mut LentText) -> Self {
        let [name, label, path] = [&place.name, &place.label, &place.path].map(|text| loan.text(text));
        Self { name, label, path, line: place.line, reserved: [0; 4] }
    }
}

/// Gives the status of an agent's last tick. Before its first, that is running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_status(agent: GumptionAgent, status: *mut GumptionStatus) -> GumptionResult {
    // SAFETY: the caller promises that `status` can be written.
    unsafe { give(status, "status", || Ok(agent.hold()?.extras().status)) }
}

/// Gives whether an agent's last tick ran out of steps before it was decided.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_is_suspended(agent: GumptionAgent, is_suspended: *mut bool) -> GumptionResult {
    // SAFETY: the caller promises that `is_suspended` can be written.
    unsafe { give(is_suspended, "is_suspended", || Ok(agent.hold()?.activity().is_suspended())) }
}

/// Fills a buffer with the actions, waits and `running` nodes that have started and not ended, in document order.
///
/// In a callback they are as at that moment. An action is among them during its tick, but not during its abort.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_active(
    agent: GumptionAgent,
    buffer: *mut GumptionPlace,
    capacity: usize,
    count: *mut usize,
) -> GumptionResult {
    fn places<'a>(active: impl Iterator<Item = Place<'a>>) -> Vec<GumptionPlace> {
        lend("agent_active", |loan| active.map(|place| GumptionPlace::of(place, loan)).collect())
    }
    // SAFETY: the caller promises that `buffer` has room for `capacity` items and `count` can be written.
    unsafe {
        fill(buffer, capacity, count, || match agent.in_callback(|call| places(call.active())) {
            Some(places) => Ok(places),
            None => Ok(places(agent.hold()?.activity().active())),
        })
    }
}

/// Fills a buffer with the names of the states that an agent is in, outer ones first. They are lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_states(
    agent: GumptionAgent,
    buffer: *mut *const c_char,
    capacity: usize,
    count: *mut usize,
) -> GumptionResult {
    // SAFETY: the caller promises that `buffer` has room for `capacity` items and `count` can be written.
    unsafe {
        fill(buffer, capacity, count, || {
            let held = agent.hold()?;
            Ok(lend("agent_states", |loan| held.activity().states().map(|state| loan.text(state)).collect()))
        })
    }
}

/// Gives whether an agent is in a state of this name, at any depth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_is_in_state(
    agent: GumptionAgent,
    name: *const c_char,
    is_in_state: *mut bool,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero and `is_in_state` can be written.
    unsafe {
        give(is_in_state, "is_in_state", || {
            let (held, name) = (agent.hold()?, text(name, "name")?);
            Ok(held.activity().states().any(|state| state == name))
        })
    }
}

/// Fills a buffer with the steps that an agent's plan has yet to finish, the running one first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_plan(
    agent: GumptionAgent,
    buffer: *mut GumptionPlace,
    capacity: usize,
    count: *mut usize,
) -> GumptionResult {
    // SAFETY: the caller promises that `buffer` has room for `capacity` items and `count` can be written.
    unsafe {
        fill(buffer, capacity, count, || {
            let held = agent.hold()?;
            Ok(lend("agent_plan", |loan| held.activity().plan().map(|step| GumptionPlace::of(step, loan)).collect()))
        })
    }
}

/// Gives how long an agent can go unticked and miss nothing, unless a key is written or it is woken: up to INFINITY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_idle_time(agent: GumptionAgent, seconds: *mut f64) -> GumptionResult {
    // SAFETY: the caller promises that `seconds` can be written.
    unsafe { give(seconds, "seconds", || Ok(in_seconds(agent.hold()?.activity().idle_time()))) }
}

/// Gives how long until a wait ends, a timeout expires or a sleeping action is due: up to INFINITY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_next_due(agent: GumptionAgent, seconds: *mut f64) -> GumptionResult {
    // SAFETY: the caller promises that `seconds` can be written.
    unsafe { give(seconds, "seconds", || Ok(in_seconds(agent.hold()?.activity().next_due()))) }
}

fn in_seconds(span: Duration) -> f64 {
    if span == Duration::MAX { f64::INFINITY } else { span.as_secs_f64() }
}

/// A task that failed and said why.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GumptionFailure {
    /// Lent. It is NULL if there is no failure.
    pub reason: *const c_char,
    /// The task's node.
    pub place: GumptionPlace,
}

/// Gives the last failure that had a reason, since the agent's last reset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_failure(agent: GumptionAgent, failure: *mut GumptionFailure) -> GumptionResult {
    // SAFETY: the caller promises that `failure` can be written.
    unsafe {
        give(failure, "failure", || {
            let held = agent.hold()?;
            Ok(held.activity().failure().map_or_else(GumptionFailure::default, |(place, reason)| {
                lend("agent_failure", |loan| GumptionFailure {
                    reason: loan.text(reason),
                    place: GumptionPlace::of(place, loan),
                })
            }))
        })
    }
}

/// What went wrong in a fault. Later releases may add kinds.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GumptionFaultKind {
    /// There is no fault.
    #[default]
    GUMPTION_FAULT_NONE = 0,
    /// A score was NaN or outside 0 to 1. It counted as zero.
    GUMPTION_FAULT_BAD_SCORE = 1,
    /// A tick would have taken the clock past 292 years. The agent was reset, and the tick failed.
    GUMPTION_FAULT_TIME_OVERFLOW = 2,
    /// A key that has no value was read.
    GUMPTION_FAULT_UNSET_KEY = 3,
    /// A value did not fit a key, a setting or an operator.
    GUMPTION_FAULT_WRONG_TYPE = 4,
    /// An operator overflowed, or divided by zero.
    GUMPTION_FAULT_ARITHMETIC = 5,
    /// A tree called itself past the recursion limit.
    GUMPTION_FAULT_RECURSION = 6,
    /// Any other.
    GUMPTION_FAULT_OTHER = 7,
    /// A signal was lost: too many were waiting, or it was sent to an entity that has no agent.
    GUMPTION_FAULT_LOST_SIGNAL = 8,
    /// A `plan` or an `achieve` gave up its search at the limit.
    GUMPTION_FAULT_SEARCH_LIMIT = 9,
    /// A child of `achieve` had a cost that is not a positive number. The search failed.
    GUMPTION_FAULT_BAD_COST = 10,
    /// A task has called `gumption_call_fault`.
    GUMPTION_FAULT_TASK = 11,
}

/// A mistake in a tree that showed only at run time. Its node failed, and the agent went on.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GumptionFault {
    /// What went wrong.
    pub kind: GumptionFaultKind,
    /// The same in words, with the file and the line. It is lent, and NULL if there is no fault.
    pub message: *const c_char,
    /// The line, from 1. It is zero in a tree that was built in code.
    pub line: u64,
    /// The file, which is lent, or "".
    pub file: *const c_char,
    /// Room for later fields.
    pub reserved: [u64; 2],
}

/// Takes the fault that an agent has kept. It keeps the first until then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_take_fault(agent: GumptionAgent, fault: *mut GumptionFault) -> GumptionResult {
    // SAFETY: the caller promises that `fault` can be written.
    unsafe {
        give(fault, "fault", || {
            let mut held = agent.hold()?;
            Ok(either!(held, |agent| agent.take_fault()).map(GumptionFault::lent).unwrap_or_default())
        })
    }
}

impl GumptionFault {
    pub(crate) fn lent(fault: Fault) -> Self {
        let kind = match fault.kind() {
            FaultKind::BadScore(_) => GUMPTION_FAULT_BAD_SCORE,
            FaultKind::TimeOverflow => GUMPTION_FAULT_TIME_OVERFLOW,
            FaultKind::UnsetKey => GUMPTION_FAULT_UNSET_KEY,
            FaultKind::WrongType => GUMPTION_FAULT_WRONG_TYPE,
            FaultKind::Arithmetic => GUMPTION_FAULT_ARITHMETIC,
            FaultKind::Recursion => GUMPTION_FAULT_RECURSION,
            FaultKind::LostSignal => GUMPTION_FAULT_LOST_SIGNAL,
            FaultKind::SearchLimit => GUMPTION_FAULT_SEARCH_LIMIT,
            FaultKind::BadCost(_) => GUMPTION_FAULT_BAD_COST,
            FaultKind::Task => GUMPTION_FAULT_TASK,
            _ => GUMPTION_FAULT_OTHER,
        };
        let (file, line) = fault.position().map(|at| (at.file().to_string(), at.line())).unwrap_or_default();
        let [message, file] = lend("agent_take_fault", |loan| [loan.text(&fault.to_string()), loan.text(&file)]);
        Self { kind, message, file, line: line as u64, reserved: [0; 2] }
    }
}
