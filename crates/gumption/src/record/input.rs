//! What a replayed tick was given, for tools that show a recording or turn it into something else.

use alloc::{format, string::String, vec::Vec};
use core::time::Duration;

use gumption_nodes::Status;
use gumption_script::{diagnostic::NodeId, value::Value};

use super::{
    entry::{Answer, Response, Step, Write},
    tasks::ReplayContext,
};
use crate::save::KeyName;

/// One tick of a [`Replay`](super::Replay).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReplayedTick {
    /// Its number.
    pub number: u64,
    /// The agent's clock at its end.
    pub clock: Duration,
    /// The time that it was handed.
    pub dt: Duration,
    /// The budget that makes it end where it did.
    #[doc(hidden)]
    pub budget: u32,
    /// Its result.
    pub status: Status,
    /// What came from the game since the tick before, in order.
    #[doc(hidden)]
    pub inputs: Vec<Input>,
}

/// Something that came from the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Input {
    /// The agent changed in a way that was not recorded, such as a reload, a rollback or an untraced tick.
    Gap,
    /// This time passed with no tick, as for a crowd's sleepers.
    Idle(Duration),
    /// The agent was reset, or this node's branch was.
    Reset(Option<NodeId>),
    /// Its sleeping actions were woken.
    Wake,
    /// It was sent this signal, with this value.
    Signal(String, Option<Value>),
    /// It asked for a place of this name, and got one or did not. A tick in which it got all has none of these.
    Claim(String, bool),
    /// The game wrote one of the entry tree's keys.
    Write(String, Option<Value>),
    /// A condition, an instant or an action returned, or a custom node finished.
    #[non_exhaustive]
    Result {
        /// The node that called it.
        node: NodeId,
        /// What it returned.
        status: Status,
        /// How long it asked not to be called.
        sleep: Duration,
        /// Whether it asked for a reset.
        reset: bool,
        /// Whether it took a [`Random`](crate::Random).
        drew: bool,
        /// The keys that it wrote. A subtree's are named as [`subtree_key`](crate::Behavior::subtree_key) takes them.
        writes: Vec<(String, Option<Value>)>,
    },
    /// A consideration's scorer gave this number, before `from`, `to` and the curve.
    Score(NodeId, f64),
    /// An option or a `for` asked for the target at this index, and was offered this one or no more.
    Target(NodeId, usize, Option<Value>),
    /// A custom node named the child at this index.
    Child(NodeId, usize),
}

impl ReplayedTick {
    pub(super) fn new(number: u64) -> Self {
        Self {
            number,
            clock: Duration::ZERO,
            dt: Duration::ZERO,
            budget: 0,
            status: Status::Running,
            inputs: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, step: &Step, status: Status, budget: u32, context: &mut ReplayContext) {
        let ReplayContext { behaviors, tokens, offered, .. } = context;
        let mut offered = offered.iter().copied();
        let node = |site: u32| behaviors.program().sites.get(site as usize).map(|site| site.node);
        let mut value = |datum: &Option<_>| datum.as_ref().and_then(|datum| tokens.value(datum));
        let named = |writes: &[Write], value: &mut dyn FnMut(&Option<_>) -> _| -> Vec<_> {
            let name = |(owner, key): &KeyName| match owner {
                Some(owner) => Some(format!("{}.{key}", behaviors.call_names.get(owner)?)),
                None => Some(key.clone()),
            };
            writes.iter().filter_map(|(key, datum)| Some((name(key)?, value(datum)))).collect()
        };
        let inputs = &mut self.inputs;
        inputs.extend((step.idle > 0).then(|| Input::Idle(Duration::from_nanos(step.idle))));
        inputs.extend(named(&step.writes, &mut value).into_iter().map(|(key, value)| Input::Write(key, value)));
        let heard = step.signals.iter().filter(|&name| step.queued.iter().all(|(other, ..)| other != name));
        inputs.extend(heard.map(|name| Input::Signal(name.clone(), None)));
        inputs.extend(step.queued.iter().map(|(name, datum, _)| Input::Signal(name.clone(), value(datum))));
        inputs.extend(step.claims.iter().map(|(name, holders)| Input::Claim(name.clone(), holders.is_none())));
        inputs.extend((step.woke && step.signals.is_empty()).then_some(Input::Wake));
        match step.tick {
            Some((dt, _)) => (self.dt, self.budget, self.status) = (Duration::from_nanos(dt), budget, status),
            None => inputs.push(Input::Reset(node(step.site).filter(|_| step.site != 0))),
        }
        inputs.extend(step.answers.iter().filter_map(|Answer(site, reply)| {
            let node = node(*site)?;
            let (sleep, reset) =
                if let Response::Result(outcome) = reply { (outcome.sleep, outcome.reset) } else { (0, false) };
            let sleep = if sleep == u64::MAX { Duration::MAX } else { Duration::from_nanos(sleep) };
            Some(match reply {
                Response::Score(input) => Input::Score(node, (*input)?),
                Response::Target(target) => Input::Target(node, offered.next()?, value(target)),
                Response::Child(index) => Input::Child(node, *index),
                _ => Input::Result {
                    node,
                    status: reply.status()?,
                    sleep,
                    reset,
                    drew: matches!(reply, Response::Result(outcome) if outcome.stream.is_some()),
                    writes: named(reply.writes(), &mut value),
                },
            })
        }));
    }
}
