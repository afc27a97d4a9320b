//! The signals that `run --signal` sends.

use std::str::FromStr;

use gumption::{Behavior, EntityId, Tasks, Value};

use crate::{
    datum::Datum,
    error::{Error, Result},
    load,
};

#[derive(Clone)]
pub(crate) struct TimedSignal {
    /// The tick before which it is sent.
    pub tick: u64,
    pub name: String,
    pub value: Option<Value>,
}

impl TimedSignal {
    /// Fails if it could have no effect on a run of so many ticks.
    pub(crate) fn check<T: Tasks>(&self, behavior: &Behavior<T>, ticks: u64) -> Result<()> {
        let Self { tick, name, .. } = self;
        if !behavior.spawn_seeded(0).signal(name) {
            return Err(load::unheard(behavior.tree(), name, Error::new));
        }
        if *tick >= ticks {
            let error = Error::new(format!("the run ends before tick {tick}, for which `{name}` is meant"));
            return Err(error.help("ticks count from 0, and --ticks makes a run longer"));
        }
        Ok(())
    }
}

impl FromStr for TimedSignal {
    type Err = &'static str;

    fn from_str(argument: &str) -> std::result::Result<Self, Self::Err> {
        const HOW: &str = "give a tick, a name and perhaps a value, such as 3:alarm or 3:hit=12";
        let (tick, signal) = argument.split_once(':').ok_or(HOW)?;
        let (name, word) = signal.split_once('=').map_or((signal, None), |(name, word)| (name, Some(word)));
        if name.is_empty() || word == Some("") {
            return Err(HOW);
        }
        Ok(Self { tick: tick.parse().map_err(|_| HOW)?, name: name.into(), value: word.and_then(value) })
    }
}

/// No key is there to say that a number means an entity, so that is `#7`.
fn value(word: &str) -> Option<Value> {
    let entity = word.strip_prefix('#').and_then(|id| id.parse().ok());
    entity.map(|id| EntityId(id).into()).or_else(|| Datum::spelt(word).plainest().cloned())
}
