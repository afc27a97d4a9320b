//! The way from an agent's handle to the agent: on its own, in a crowd, or in the middle of a callback.

use std::{ffi::c_void, time::Duration};

use gumption::{Activity, Agent, Behavior, Blackboard, Call, Crowd, Handle, KeyError, Member, NodeId, Options, Status};

use crate::{
    api::{
        calls::GumptionCall,
        handles::{GumptionAgent, GumptionCrowd},
        results::GumptionResult::*,
    },
    callback::{self, Game, Host},
    extras::Extras,
    failure::{Failure, Result},
    pool::{Lease, Pool},
    sort::Sort,
};

pub(crate) static AGENTS: Pool<(Agent<Game>, Extras)> = Pool::new(Sort::Agent);
pub(crate) static CROWDS: Pool<Crowd<Game, Extras>> = Pool::new(Sort::Crowd);

/// The sole use of a living agent.
pub(crate) enum AgentGuard {
    Lone(Lease<'static, (Agent<Game>, Extras)>),
    Member(Lease<'static, Crowd<Game, Extras>>, Handle),
}

pub(crate) const IS_THERE: &str = "a member that is held is in its crowd";

/// Runs code on an [`Agent`] or a `Member`, which have the same methods but no trait in common.
macro_rules! either {
    ($held:expr, |$agent:ident| $body:expr) => {
        match &mut $held {
            $crate::access::AgentGuard::Lone(lease) => {
                let $agent = &mut lease.0;
                $body
            }
            $crate::access::AgentGuard::Member(crowd, handle) => {
                let $agent = &mut crowd.get_mut(*handle).expect($crate::access::IS_THERE).0;
                $body
            }
        }
    };
}

pub(crate) use either;

impl AgentGuard {
    /// Unlike [`either`], it leaves a member asleep. So do the others here.
    pub(crate) fn activity(&self) -> Activity<'_> {
        match self {
            Self::Lone(lease) => lease.0.activity(),
            Self::Member(crowd, handle) => crowd.get(*handle).expect(IS_THERE).0,
        }
    }

    #[inline]
    pub(crate) fn extras(&mut self) -> &mut Extras {
        match self {
            Self::Lone(lease) => &mut lease.1,
            Self::Member(crowd, handle) => crowd.data_mut(*handle).expect(IS_THERE),
        }
    }

    pub(crate) fn behavior(&self) -> &Behavior<Game> {
        match self {
            Self::Lone(lease) => lease.0.behavior(),
            Self::Member(crowd, _) => crowd.behavior(),
        }
    }

    /// A crowd keeps its agents' time, so for one of those `dt` must be zero.
    #[inline]
    pub(crate) fn tick(&mut self, dt: Duration, host: &mut Host, options: Options) -> Result<Status> {
        match self {
            Self::Lone(lease) => {
                let (agent, extras) = &mut **lease;
                Ok(match extras.events() {
                    Some(events) => agent.tick_with(dt, host, options.trace(events)),
                    None => agent.tick_with(dt, host, options),
                })
            }
            Self::Member(crowd, handle) if dt.is_zero() => {
                let (mut member, extras) = crowd.get_mut(*handle).expect(IS_THERE);
                Ok(tick_member(&mut member, extras, host, options))
            }
            Self::Member(..) => Err(in_crowd("`gumption_crowd_tick` hands it its time")),
        }
    }

    pub(crate) fn reset(&mut self, node: Option<NodeId>, host: &mut Host) {
        match self {
            Self::Lone(lease) => {
                let (agent, extras) = &mut **lease;
                match extras.events() {
                    Some(events) => agent.reset_with(node, host, Options::new().trace(events)),
                    None => agent.reset_with(node, host, Options::new()),
                }
            }
            Self::Member(crowd, handle) => {
                let (mut member, extras) = crowd.get_mut(*handle).expect(IS_THERE);
                match extras.events() {
                    Some(events) => member.reset_with(node, host, Options::new().trace(events)),
                    None => member.reset_with(node, host, Options::new()),
                }
            }
        }
    }

    /// For what only an agent on its own can do.
    #[inline]
    pub(crate) fn lone(&mut self, instead: &str) -> Result<&mut Agent<Game>> {
        match self {
            Self::Lone(lease) => Ok(&mut lease.0),
            Self::Member(..) => Err(in_crowd(instead)),
        }
    }
}

fn in_crowd(instead: &str) -> Failure {
    GUMPTION_ERROR_UNSUPPORTED.because(format_args!("the agent is in a crowd: {instead}"))
}

#[inline(always)]
pub(crate) fn tick_member(
    member: &mut Member<'_, Game>,
    extras: &mut Extras,
    host: &mut Host,
    options: Options,
) -> Status {
    match extras.events() {
        Some(events) => member.tick_with(host, options.trace(events)),
        None => member.tick_with(host, options),
    }
}

/// Its agents are the entities that the game has said they are.
pub(crate) fn keep_crowd(mut crowd: Crowd<Game, Extras>) -> GumptionCrowd {
    crowd.set_entities(Extras::entity);
    GumptionCrowd { id: CROWDS.insert(crowd) }
}

impl GumptionAgent {
    #[inline(always)]
    pub(crate) fn hold(self) -> Result<AgentGuard> {
        if self.crowd.id == 0 {
            return AGENTS
                .try_lock(self.id)?
                .map(AgentGuard::Lone)
                .ok_or_else(|| in_use("agent", |view| view.agent == self));
        }
        let crowd = self.crowd.hold()?;
        let handle = Handle::from_bits(self.id).filter(|&handle| crowd.get(handle).is_some());
        Ok(AgentGuard::Member(crowd, handle.ok_or_else(|| Sort::Agent.refusal(self.id))?))
    }

    /// [`hold`](Self::hold), with the context for its callbacks.
    #[inline(always)]
    pub(crate) fn hold_with(self, context: *mut c_void) -> Result<(AgentGuard, Host)> {
        let mut held = self.hold()?;
        let host = Host::new(self, held.extras().user_data, context);
        Ok((held, host))
    }

    /// Uses the call that this agent is making further up the stack, if it is making one.
    pub(crate) fn in_callback<R>(self, user: impl FnOnce(&mut Call<'_>) -> R) -> Option<R> {
        callback::find(|view| view.agent == self, |callback| user(&mut callback.call.borrow_mut()))
    }
}

impl GumptionCrowd {
    pub(crate) fn hold(self) -> Result<Lease<'static, Crowd<Game, Extras>>> {
        CROWDS.try_lock(self.id)?.ok_or_else(|| in_use("crowd", |view| view.agent.crowd == self))
    }

    pub(crate) fn agent(self, handle: Handle) -> GumptionAgent {
        GumptionAgent { id: handle.to_bits(), crowd: self }
    }
}

/// Only a callback can bring a thread back to what it is using, so with none it is another thread.
#[cold]
fn in_use(noun: &str, is_its_call: impl Fn(&GumptionCall) -> bool) -> Failure {
    let reentry = callback::find(is_its_call, |callback| {
        let call = callback.call.borrow();
        let why = format_args!("the {noun} is calling {}; do this once that is over", call.place());
        GUMPTION_ERROR_REENTRY.because(why)
    });
    reentry.unwrap_or_else(|| GUMPTION_ERROR_BUSY.because(format_args!("another thread is using the {noun}")))
}

pub(crate) fn board_of<'a>(call: &'a mut Call<'_>) -> Result<Blackboard<'a>> {
    call.blackboard()
        .ok_or_else(|| GUMPTION_ERROR_WRONG_CALLBACK.because("only an instant or an action's tick can write keys"))
}

pub(crate) fn key_error(error: KeyError) -> Failure {
    if error.is_unknown_key() { GUMPTION_ERROR_NOT_FOUND } else { GUMPTION_ERROR_WRONG_TYPE }.because(error)
}
