//! A scenario: a tree, scripted tasks, and what each tick must do.

mod answer;
mod expect;
mod find;
pub mod hosted;
mod json;
mod keys;
mod outcome;
mod read;
mod recorded;
mod runner;
mod script;
mod settings;
mod signals;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Duration,
};

use gumption::{Save, TaskKind, Value};

use self::{answer::Answer, expect::Expectation, keys::KeyValue, signals::GivenSignal};
pub(crate) use self::{find::find, runner::test};
pub use self::{outcome::Outcome, recorded::Draft, runner::Runner};
use crate::{load::Variables, source::Location};

pub struct Scenario {
    pub tree: TreeSource,
    main: Option<String>,
    variables: Variables,
    /// For the entry tree.
    parameters: Vec<KeyValue>,
    /// By the tick from which they hold.
    time_scales: BTreeMap<u64, (f64, Location)>,
    /// The time handed to each tick.
    seconds: Cycle<Duration>,
    script: BTreeMap<String, Cycle<Answer>>,
    scores: BTreeMap<String, Cycle<f64>>,
    /// What each `each=` task offers, each time that it is asked for its targets.
    offers: BTreeMap<String, Cycle<Vec<Value>>>,
    /// Whether each request for a place of a name gets one.
    claims: BTreeMap<String, (Vec<bool>, Location)>,
    /// The agent to start from, in place of a new one.
    start: Option<(Save, Location)>,
    blackboard: Vec<KeyValue>,
    /// These two are by the tick before which they happen.
    writes: BTreeMap<u64, Vec<KeyValue>>,
    signals: BTreeMap<u64, Vec<GivenSignal>>,
    /// Whether the agent gets the signals that it sends to its squad.
    deliver: bool,
    /// The imported tasks that are not actions.
    kinds: BTreeMap<String, TaskKind>,
    /// The instants that cannot fail.
    sure: BTreeMap<String, Location>,
    /// The tasks that draw from the agent's stream at each call.
    random: BTreeMap<String, Location>,
    /// The ticks before which the agent is reset, and before which it is woken.
    resets: BTreeSet<u64>,
    wakes: BTreeSet<u64>,
    budget: Cycle<u32>,
    seed: u64,
    /// Whether a suspended tick is continued until it is decided.
    settle: bool,
    expect: Option<Vec<Expectation>>,
}

pub enum TreeSource {
    File(PathBuf),
    Text(String),
}

impl Scenario {
    /// As many as `expect` has entries.
    pub fn ticks(&self) -> Option<u64> {
        self.expect.as_ref().map(|entries| entries.len() as u64)
    }

    /// Cuts every tick into calls of this many steps.
    pub(crate) fn settle_within(&mut self, budget: u32) {
        (self.budget.items, self.settle) = (vec![budget], true);
    }
}

/// A list that starts again after its end.
pub(crate) struct Cycle<T> {
    /// Never empty.
    items: Vec<T>,
    location: Location,
}

impl<T> Cycle<T> {
    fn nth(&self, n: u64) -> &T {
        &self.items[(n % self.items.len() as u64) as usize]
    }
}
