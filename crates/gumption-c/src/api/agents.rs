//! Agents
//!
//! These work on an agent of a crowd too. Each `context` is handed to the callbacks that the function leads to.

use std::{
    ffi::{c_char, c_void},
    ptr::null_mut,
};

use gumption::{Call, Options};

use super::{
    behaviors::{BEHAVIORS, GUMPTION_DEFAULT_BUDGET},
    calls::GumptionStatus,
    handles::{GumptionAgent, GumptionBehavior, GumptionCrowd},
    results::GumptionResult::{self, *},
    signals::gumption_agent_signal_with,
    values::gumption_none,
};
use crate::{
    access::{AGENTS, AgentGuard, either},
    arguments::{RESERVED, UserData, budget, check_reserved, duration, text},
    extras::Extras,
    failure::{Result, give, guard, not_found, put},
};

/// In place of a seed: the agent is numbered, from 0, among those of its crowd or else of its behavior.
pub const GUMPTION_DEFAULT_SEED: u64 = 0xFFFF_FFFF_FFFF_FFFF;

/// The options of an agent.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionAgentDef {
    /// Handed to its callbacks as `agent_data`.
    pub user_data: *mut c_void,
    /// Starts its random stream. Agents with one seed make the same draws, so an entity's number makes a good one.
    pub seed: u64,
    /// Leave it as it is.
    pub reserved: [u64; 8],
}

/// An agent with no data and the default seed.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_default_agent_def() -> GumptionAgentDef {
    GumptionAgentDef { user_data: null_mut(), seed: GUMPTION_DEFAULT_SEED, reserved: RESERVED }
}

impl GumptionAgentDef {
    /// # Safety
    ///
    /// `def` is null or can be read.
    pub(crate) unsafe fn read(def: *const Self) -> Result<(Option<u64>, Extras)> {
        // SAFETY: the caller promises that `def` is null or can be read.
        let def = unsafe { def.as_ref() }.copied().unwrap_or_else(|| gumption_default_agent_def());
        check_reserved(&def.reserved, "gumption_default_agent_def")?;
        Ok(((def.seed != GUMPTION_DEFAULT_SEED).then_some(def.seed), Extras::new(def.user_data)))
    }
}

/// Makes an agent on its own. `def` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_create(
    behavior: GumptionBehavior,
    def: *const GumptionAgentDef,
    agent: *mut GumptionAgent,
) -> GumptionResult {
    // SAFETY: the caller promises that `def` is well-formed and `agent` can be written.
    unsafe {
        give(agent, "agent", || {
            let (seed, extras) = GumptionAgentDef::read(def)?;
            let behavior = BEHAVIORS.cloned(behavior.id)?;
            let agent = seed.map_or_else(|| behavior.spawn(), |seed| behavior.spawn_seeded(seed));
            Ok(GumptionAgent { id: AGENTS.insert((agent, extras)), crowd: GumptionCrowd::default() })
        })
    }
}

/// Aborts what an agent runs, and destroys it.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_destroy(agent: GumptionAgent, context: *mut c_void) -> GumptionResult {
    guard(|| {
        let (held, mut host) = agent.hold_with(context)?;
        match held {
            AgentGuard::Lone(mut lease) => {
                lease.0.reset(&mut host);
                lease.remove();
            }
            AgentGuard::Member(mut crowd, handle) => _ = crowd.despawn(handle, |leaving, _| leaving.abort(&mut host)),
        }
        Ok(())
    })
}

/// Changes the `user_data` that an agent was made with.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_set_user_data(agent: GumptionAgent, user_data: *mut c_void) -> GumptionResult {
    guard(|| {
        agent.hold()?.extras().user_data = UserData(user_data);
        Ok(())
    })
}

/// Gives an agent's `user_data`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_user_data(agent: GumptionAgent, user_data: *mut *mut c_void) -> GumptionResult {
    // SAFETY: the caller promises that `user_data` can be written.
    unsafe { give(user_data, "user_data", || Ok(agent.hold()?.extras().user_data.0)) }
}

/// Hands an agent game time and lets it decide. After the root finishes, the next tick starts it again.
///
/// A crowd keeps its agents' time, so for one of those `seconds` must be zero. `status` may be NULL. With
/// GUMPTION_ERROR_BAD_ANSWER the tick has happened, and the status is given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_tick(
    agent: GumptionAgent,
    seconds: f64,
    context: *mut c_void,
    status: *mut GumptionStatus,
) -> GumptionResult {
    // SAFETY: the options may be null, and the caller promises that `status` can be written.
    unsafe { gumption_agent_tick_with(agent, seconds, context, std::ptr::null(), status) }
}

/// The options of one tick.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionTickOptions {
    /// The steps that it may take, below 2^32. By default it is the behavior's own budget.
    pub budget: i64,
    /// Leave it as it is.
    pub reserved: [u64; 8],
}

/// The options of `gumption_agent_tick`.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_default_tick_options() -> GumptionTickOptions {
    GumptionTickOptions { budget: GUMPTION_DEFAULT_BUDGET, reserved: RESERVED }
}

/// `gumption_agent_tick` with options, which may be NULL.
///
/// Out of steps, the status is running and the agent is suspended. Its next tick goes on from that very point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_tick_with(
    agent: GumptionAgent,
    seconds: f64,
    context: *mut c_void,
    options: *const GumptionTickOptions,
    status: *mut GumptionStatus,
) -> GumptionResult {
    let mut outcome = GumptionStatus::default();
    let result = guard(|| {
        let (dt, mut chosen) = (duration(seconds, "seconds")?, Options::new());
        // SAFETY: the caller promises that `options` is well-formed.
        if let Some(options) = unsafe { options.as_ref() } {
            check_reserved(&options.reserved, "gumption_default_tick_options")?;
            chosen = budget(options.budget)?.into_iter().fold(chosen, Options::budget);
        }
        let (mut held, mut host) = agent.hold_with(context)?;
        outcome = held.tick(dt, &mut host, chosen)?.into();
        held.extras().status = outcome;
        host.finish()
    });
    // SAFETY: the caller promises that `status` can be written.
    unsafe { put(status, outcome) };
    result
}

/// Aborts what an agent runs, and clears its timers, cooldowns, choices and a suspended tick. Its keys stay.
///
/// From the tick of one of its actions, the reset waits until that returns, and has that tick's context. From any
/// other of its callbacks it is GUMPTION_ERROR_WRONG_CALLBACK.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_reset(agent: GumptionAgent, context: *mut c_void) -> GumptionResult {
    let request = |call: &mut Call<'_>| {
        let refusal = || GUMPTION_ERROR_WRONG_CALLBACK.because("only an action's tick can reset its own agent");
        call.tick().map(|tick| tick.request_reset()).ok_or_else(refusal)
    };
    guard(|| {
        agent.in_callback(request).unwrap_or_else(|| {
            let (mut held, mut host) = agent.hold_with(context)?;
            held.reset(None, &mut host);
            Ok(())
        })
    })
}

/// Resets the branch with this label. It starts afresh when it is next reached, and the nodes above keep their place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_reset_node(
    agent: GumptionAgent,
    label: *const c_char,
    context: *mut c_void,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `label` ends in a zero.
        let ((mut held, mut host), label) = (agent.hold_with(context)?, unsafe { text(label, "label") }?);
        let node = held.behavior().tree().find(label).ok_or_else(|| not_found("label", label))?.id();
        held.reset(Some(node), &mut host);
        Ok(())
    })
}

/// Wakes an agent, and makes `on NAME` true during its next whole tick.
/// The signal also waits in the agent's queue for any `receive` or `await` of that name.
///
/// If its tree has no such node the result is GUMPTION_ERROR_NOT_FOUND, but it is woken all the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_signal(agent: GumptionAgent, name: *const c_char) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, and none is a well-formed value.
    unsafe { gumption_agent_signal_with(agent, name, gumption_none()) }
}

/// Makes an agent's sleeping actions due at its next tick.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_wake(agent: GumptionAgent) -> GumptionResult {
    guard(|| {
        let mut held = agent.hold()?;
        either!(held, |agent| agent.wake());
        Ok(())
    })
}

/// Makes an agent's time pass this much faster than the game's: 0.5 is slow motion, and the default is 1.
///
/// At 0 it is frozen: a tick calls nothing and gives running, signals wait, and no time is paid back afterwards.
/// A scale that is negative, NaN, infinite or above a billion is GUMPTION_ERROR_BAD_NUMBER.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_set_time_scale(agent: GumptionAgent, scale: f64) -> GumptionResult {
    guard(|| {
        let result = match agent.hold()? {
            AgentGuard::Lone(mut lease) => lease.0.set_time_scale(scale),
            AgentGuard::Member(mut crowd, handle) => crowd.set_time_scale(handle, scale).map(drop),
        };
        result.map_err(|error| GUMPTION_ERROR_BAD_NUMBER.because(error))
    })
}

/// Gives an agent's time scale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_agent_time_scale(agent: GumptionAgent, scale: *mut f64) -> GumptionResult {
    // SAFETY: the caller promises that `scale` can be written.
    unsafe { give(scale, "scale", || Ok(agent.hold()?.activity().time_scale())) }
}
