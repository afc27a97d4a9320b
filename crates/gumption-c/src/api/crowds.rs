//! Crowds
//!
//! A crowd ticks on the thread that calls. To use several threads, give each a crowd.

use std::{ffi::c_void, mem::MaybeUninit};

use gumption::{Crowd, Options};

use super::{
    agents::GumptionAgentDef,
    behaviors::{BEHAVIORS, GUMPTION_DEFAULT_BUDGET},
    handles::{GumptionAgent, GumptionBehavior, GumptionCrowd},
    results::GumptionResult::{self, *},
};
use crate::{
    access::{AgentGuard, keep_crowd, tick_member},
    arguments::{self, RESERVED, UserData, check_reserved, duration, flag},
    callback::Host,
    failure::{fill, give, give_if_wanted, guard, put},
};

/// The options of a crowd.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionCrowdDef {
    /// As for `gumption_crowd_set_budget`.
    pub budget: i64,
    /// Whether frames skip each agent for its idle time, at no cost. Its tasks get the same calls in the same frames.
    pub lets_sleep: MaybeUninit<bool>,
    /// Leave it as it is.
    pub reserved: [u64; 8],
}

/// A crowd that ticks every agent in every frame.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_default_crowd_def() -> GumptionCrowdDef {
    GumptionCrowdDef { budget: GUMPTION_DEFAULT_BUDGET, lets_sleep: MaybeUninit::new(false), reserved: RESERVED }
}

/// Makes an empty crowd. `def` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_crowd_create(
    behavior: GumptionBehavior,
    def: *const GumptionCrowdDef,
    crowd: *mut GumptionCrowd,
) -> GumptionResult {
    // SAFETY: the caller promises that `def` is well-formed and `crowd` can be written.
    unsafe {
        give(crowd, "crowd", || {
            let def = def.as_ref().copied().unwrap_or_else(|| gumption_default_crowd_def());
            check_reserved(&def.reserved, "gumption_default_crowd_def")?;
            let mut crowd = Crowd::new(&BEHAVIORS.cloned(behavior.id)?);
            crowd.set_budget(arguments::budget(def.budget)?);
            crowd.set_sleeping(flag(def.lets_sleep));
            Ok(keep_crowd(crowd))
        })
    }
}

/// Aborts what its agents run, and destroys them and the crowd.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_crowd_destroy(crowd: GumptionCrowd, context: *mut c_void) -> GumptionResult {
    guard(|| {
        let mut members = crowd.hold()?;
        for handle in members.iter().map(|(handle, ..)| handle).collect::<Vec<_>>() {
            members.despawn(handle, |leaving, extras| {
                leaving.abort(&mut Host::new(crowd.agent(handle), extras.user_data, context))
            });
        }
        members.remove();
        Ok(())
    })
}

/// Adds an agent, which `gumption_agent_destroy` removes. `def` and `agent` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_crowd_spawn(
    crowd: GumptionCrowd,
    def: *const GumptionAgentDef,
    agent: *mut GumptionAgent,
) -> GumptionResult {
    // SAFETY: the caller promises that `def` is well-formed and `agent` can be written.
    unsafe {
        give_if_wanted(agent, || {
            let (mut members, (seed, extras)) = (crowd.hold()?, GumptionAgentDef::read(def)?);
            Ok(crowd.agent(match seed {
                Some(seed) => members.spawn_seeded(seed, extras),
                None => members.spawn(extras),
            }))
        })
    }
}

/// What one frame of a crowd did.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct GumptionFrame {
    /// The agents that had their turn: all, unless some sleep, have an interval, or the budget ran out.
    pub turns: usize,
    /// The steps that they took.
    pub steps: u64,
    /// Room for later fields.
    pub reserved: [u64; 4],
}

/// Lets time pass for every agent, and ticks each in its turn. `frame` may be NULL.
///
/// With GUMPTION_ERROR_BAD_ANSWER the whole frame has happened, and the message is about the first such answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_crowd_tick(
    crowd: GumptionCrowd,
    seconds: f64,
    context: *mut c_void,
    frame: *mut GumptionFrame,
) -> GumptionResult {
    let mut done = GumptionFrame::default();
    let result = guard(|| {
        let mut host = Host::new(GumptionAgent { id: 0, crowd }, UserData::default(), context);
        let frame = crowd.hold()?.tick(duration(seconds, "seconds")?, |member, extras| {
            (host.agent.id, host.agent_data) = (member.handle().to_bits(), extras.user_data);
            extras.status = tick_member(member, extras, &mut host, Options::new()).into();
        });
        (done.turns, done.steps) = (frame.turns, frame.steps);
        host.finish()
    });
    // SAFETY: the caller promises that `frame` can be written.
    unsafe { put(frame, done) };
    result
}

/// Fills a buffer with a crowd's agents, in the order of their turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_crowd_agents(
    crowd: GumptionCrowd,
    buffer: *mut GumptionAgent,
    capacity: usize,
    count: *mut usize,
) -> GumptionResult {
    // SAFETY: the caller promises that `buffer` has room for `capacity` items and `count` can be written.
    unsafe {
        fill(buffer, capacity, count, || Ok(crowd.hold()?.iter().map(|(handle, ..)| crowd.agent(handle)).collect()))
    }
}

/// Limits the steps that all its agents together take in a frame. GUMPTION_DEFAULT_BUDGET lifts the limit.
///
/// A frame that runs out stops, and the next goes on from there. An agent that had to wait loses no time.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_crowd_set_budget(crowd: GumptionCrowd, budget: i64) -> GumptionResult {
    guard(|| {
        crowd.hold()?.set_budget(arguments::budget(budget)?);
        Ok(())
    })
}

/// Gives an agent of a crowd its turn only once in so many frames, from 1 to 255, with all the time since its last.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_agent_set_interval(agent: GumptionAgent, frames: i32) -> GumptionResult {
    guard(|| {
        let AgentGuard::Member(mut crowd, handle) = agent.hold()? else {
            return Err(GUMPTION_ERROR_UNSUPPORTED.because("only an agent of a crowd has an interval"));
        };
        let Ok(frames @ 1..) = u8::try_from(frames) else {
            return Err(GUMPTION_ERROR_BAD_NUMBER.because(format_args!("`frames` is {frames}, not from 1 to 255")));
        };
        crowd.set_interval(handle, frames);
        Ok(())
    })
}
