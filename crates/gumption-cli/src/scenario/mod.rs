//! A scenario: a tree, scripted tasks, and what each tick must do.

mod expect;
mod find;
mod json;
mod keys;
mod outcome;
mod read;
mod runner;
mod script;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Duration,
};

use gumption::{Status, TaskKind, Value};

use self::keys::KeyValue;
pub(crate) use self::{expect::Expectation, find::find, outcome::Outcome, runner::Runner};
use crate::{load::Variables, source::Location};

pub(crate) struct Scenario {
    pub tree: PathBuf,
    pub main: Option<String>,
    pub variables: Variables,
    /// The time handed to each tick.
    pub seconds: Cycle<Duration>,
    pub script: BTreeMap<String, Cycle<Status>>,
    pub scores: BTreeMap<String, Cycle<f64>>,
    /// What each `each=` task offers.
    pub targets: BTreeMap<String, Vec<Value>>,
    pub blackboard: Vec<KeyValue>,
    /// These two are by the tick before which they happen.
    pub writes: BTreeMap<u64, Vec<KeyValue>>,
    pub signals: BTreeMap<u64, Vec<(String, Location)>>,
    /// The imported tasks that are not actions.
    pub kinds: BTreeMap<String, TaskKind>,
    /// The ticks before which the agent is reset.
    pub resets: BTreeSet<u64>,
    pub budget: u32,
    pub seed: u64,
    /// Whether a suspended tick is continued until it is decided.
    pub settle: bool,
    pub expect: Option<Vec<Expectation>>,
}

/// A list that starts again after its end.
pub(crate) struct Cycle<T> {
    /// Never empty.
    items: Vec<T>,
    location: Location,
}

impl<T: Copy> Cycle<T> {
    fn nth(&self, n: u64) -> T {
        self.items[(n % self.items.len() as u64) as usize]
    }
}

/// How scripts and traces spell each status.
const LETTERS: [(char, Status); 3] = [('S', Status::Success), ('F', Status::Failure), ('R', Status::Running)];
