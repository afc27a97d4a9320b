//! A scenario: a tree, scripted tasks, and what each tick must do.

mod answer;
mod expect;
mod find;
mod json;
mod keys;
mod outcome;
mod read;
mod recorded;
mod runner;
mod script;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Duration,
};

use gumption::{Save, TaskKind, Value};

use self::{answer::Answer, keys::KeyValue};
pub(crate) use self::{expect::Expectation, find::find, outcome::Outcome, recorded::Draft, runner::Runner};
use crate::{load::Variables, source::Location};

pub(crate) struct Scenario {
    pub tree: TreeSource,
    pub main: Option<String>,
    pub variables: Variables,
    /// The time handed to each tick.
    pub seconds: Cycle<Duration>,
    pub script: BTreeMap<String, Cycle<Answer>>,
    pub scores: BTreeMap<String, Cycle<f64>>,
    /// What each `each=` task offers, each time that it is asked for its targets.
    pub offers: BTreeMap<String, Cycle<Vec<Value>>>,
    /// The agent to start from, in place of a new one.
    pub start: Option<(Save, Location)>,
    pub blackboard: Vec<KeyValue>,
    /// These two are by the tick before which they happen.
    pub writes: BTreeMap<u64, Vec<KeyValue>>,
    pub signals: BTreeMap<u64, Vec<(String, Location)>>,
    /// The imported tasks that are not actions.
    pub kinds: BTreeMap<String, TaskKind>,
    /// The instants that cannot fail.
    pub sure: BTreeMap<String, Location>,
    /// The ticks before which the agent is reset, and before which it is woken.
    pub resets: BTreeSet<u64>,
    pub wakes: BTreeSet<u64>,
    pub budget: Cycle<u32>,
    pub seed: u64,
    /// Whether a suspended tick is continued until it is decided.
    pub settle: bool,
    pub expect: Option<Vec<Expectation>>,
}

pub(crate) enum TreeSource {
    File(PathBuf),
    Text(String),
}

impl Scenario {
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
