//! Signals
//!
//! A crowd delivers what its agents `send` to each other, after each frame. An agent on its own hands that to the game.

use std::ffi::c_char;

use gumption::{EntityId, Recipient};

use self::GumptionRecipient::*;
use super::{
    handles::GumptionAgent,
    results::GumptionResult::{self, *},
    values::GumptionValue,
};
use crate::{
    access::{AgentGuard, either},
    arguments::text,
    extras::Extras,
    failure::{Result, give, guard, not_found},
    lending::lend,
};

const CROWD_DELIVERS: &str = "that delivers its signals";

/// `gumption_agent_signal`, with a value for the `into=` of a `receive` or an `await`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_signal_with(
    agent: GumptionAgent,
    name: *const c_char,
    value: GumptionValue,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `name` ends in a zero and `value` is well-formed.
        let (mut held, name, value) = (agent.hold()?, unsafe { text(name, "name") }?, unsafe { value.for_key() }?);
        if either!(held, |agent| agent.signal_with(name, value)) { Ok(()) } else { Err(not_found("signal", name)) }
    })
}

/// Who a signal is for. Later releases may add kinds.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GumptionRecipient {
    /// There is no signal.
    #[default]
    GUMPTION_TO_NONE = 0,
    /// The agent of its `entity`.
    GUMPTION_TO_ENTITY = 1,
    /// Every agent that shares the sender's blackboard, and the sender.
    GUMPTION_TO_SQUAD = 2,
}

/// A signal that a `send` node has sent. Its texts are lent.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GumptionSignal {
    /// Who it is for.
    pub to: GumptionRecipient,
    /// With GUMPTION_TO_ENTITY.
    pub entity: u64,
    /// Its name, or NULL if there is no signal.
    pub name: *const c_char,
    /// What it carries, or none.
    pub value: GumptionValue,
    /// Room for later fields.
    pub reserved: [u64; 4],
}

/// Takes the oldest signal that an agent on its own has sent to others, for the game to deliver.
///
/// Ask after each tick, reset and load. To have what its `exit` hooks send as it ends, reset it before you destroy it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_take_sent(agent: GumptionAgent, signal: *mut GumptionSignal) -> GumptionResult {
    // SAFETY: the caller promises that `signal` can be written.
    unsafe { give(signal, "signal", || take_sent(&mut agent.hold()?)) }
}

#[inline]
pub(super) fn take_sent(held: &mut AgentGuard) -> Result<GumptionSignal> {
    let Some(sent) = held.lone(CROWD_DELIVERS)?.take_sent() else { return Ok(GumptionSignal::default()) };
    let (to, entity) = match sent.to() {
        Recipient::Entity(EntityId(entity)) => (GUMPTION_TO_ENTITY, entity),
        _ => (GUMPTION_TO_SQUAD, 0),
    };
    let sent = held.extras().rare().taken.insert(sent);
    Ok(lend("agent_take_sent", |loan| GumptionSignal {
        to,
        entity,
        name: loan.text(sent.name()),
        value: GumptionValue::of(sent.value(), |text| loan.text(text)),
        reserved: [0; 4],
    }))
}

/// Says that the signal last taken from an agent was for an entity with no agent. That is a fault at its `send`.
///
/// If that signal was not for an entity, or has been reported, the result is GUMPTION_ERROR_NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_report_undelivered(agent: GumptionAgent) -> GumptionResult {
    guard(|| {
        let mut held = agent.hold()?;
        let taken = held.extras().rare().taken.take_if(|signal| matches!(signal.to(), Recipient::Entity(_)));
        let missing = || GUMPTION_ERROR_NOT_FOUND.because("no signal for an entity has just been taken from the agent");
        held.lone(CROWD_DELIVERS)?.report_undelivered(&taken.ok_or_else(missing)?);
        Ok(())
    })
}

/// Says which entity an agent of a crowd is, for `send ... to=$entity`. By default that is the `id` of its handle.
///
/// The crowd's save holds it, and `gumption_save_remap_entities` changes it with those in keys.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_set_entity(agent: GumptionAgent, entity: u64) -> GumptionResult {
    guard(|| {
        let mut held = agent.hold()?;
        entity_of(&held)?;
        held.extras().rare().entity = Some(EntityId(entity));
        Ok(())
    })
}

/// Gives the entity that an agent of a crowd is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_entity(agent: GumptionAgent, entity: *mut u64) -> GumptionResult {
    // SAFETY: the caller promises that `entity` can be written.
    unsafe { give(entity, "entity", || Ok(entity_of(&agent.hold()?)?.0)) }
}

fn entity_of(held: &AgentGuard) -> Result<EntityId> {
    let entity = match held {
        AgentGuard::Member(crowd, handle) => crowd.get(*handle).map(|(_, extras)| Extras::entity(*handle, extras)),
        AgentGuard::Lone(_) => None,
    };
    entity.ok_or_else(|| GUMPTION_ERROR_UNSUPPORTED.because("only an agent of a crowd has an entity"))
}
