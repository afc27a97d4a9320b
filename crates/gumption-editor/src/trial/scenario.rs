//! Writes a trial down as a scenario for `gumption test`.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
    time::Duration,
};

use gumption::{Activity, Event, EventKind, Kind, Status, TaskKind, Tree};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{BUDGET, hand};
use crate::{
    error::{Error, Result},
    values,
};

const MOST_TICKS: usize = 10_000;
const MOST_ANSWERS: usize = 500_000;

#[derive(Default)]
pub(super) struct Scenario {
    /// The fields that are known before the first tick.
    setup: Vec<(&'static str, Json)>,
    custom_node: Option<String>,
    seconds: Vec<f64>,
    script: BTreeMap<String, String>,
    scores: BTreeMap<String, Vec<f64>>,
    writes: BTreeMap<usize, BTreeMap<String, Json>>,
    signals: BTreeMap<usize, Vec<String>>,
    expect: Vec<Expectation>,
    current: Expectation,
    answers: usize,
    was_suspended: bool,
}

#[derive(Default, Serialize)]
struct Expectation {
    status: String,
    calls: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    aborts: Vec<String>,
    active: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    blackboard: BTreeMap<String, Json>,
}

impl Scenario {
    pub(super) fn new(
        tree: &Tree,
        main: Option<String>,
        variables: BTreeMap<String, String>,
        tasks: &[(String, TaskKind)],
        sure: &BTreeSet<&str>,
        targets: &BTreeMap<String, Vec<gumption::Value>>,
    ) -> Self {
        let named = |kind| tasks.iter().filter(move |task| task.1 == kind).map(|(name, _)| name.as_str());
        let is_imported = |name: &&str| tree.nodes().any(|node| hand::is_imported_leaf(node) && node.name() == *name);
        let offers = targets.iter().map(|(name, list)| (name, list.iter().map(values::to_json).collect::<Json>()));
        let setup = vec![
            ("main", json!(main)),
            ("variables", json!(variables)),
            ("conditions", named(TaskKind::Condition).filter(is_imported).collect()),
            ("instant", named(TaskKind::Instant).filter(is_imported).collect()),
            ("sure", json!(sure)),
            ("targets", offers.collect()),
        ];
        Self { setup, custom_node: named(TaskKind::Composite).next().map(Into::into), ..Self::default() }
    }

    pub(super) fn check_room(&self) -> Result<()> {
        let has_room = self.expect.len() < MOST_TICKS && self.answers < MOST_ANSWERS;
        let limit = || format!("a run ends after {MOST_TICKS} ticks or {MOST_ANSWERS} calls, so restart it");
        has_room.then_some(()).ok_or_else(|| Error::new(limit()))
    }

    pub(super) fn add(&mut self, event: Event<'_>) {
        let Some((name, _)) = event.place.node().task() else { return };
        match event.kind {
            EventKind::Tested { status, .. } | EventKind::Did { status, .. } | EventKind::Ticked { status, .. } => {
                let letter = status.to_string()[..1].to_uppercase();
                self.current.calls.push(format!("{name}={letter}"));
                self.script.entry(name.into()).or_default().push_str(&letter);
            }
            EventKind::Aborted { .. } => self.current.aborts.push(name.into()),
            _ => {}
        }
    }

    pub(super) fn finish_tick(
        &mut self,
        dt: Duration,
        writes: BTreeMap<String, Json>,
        signals: Vec<String>,
        scored: &mut Vec<(String, f64)>,
        status: Status,
        activity: Activity<'_>,
    ) {
        let tick = self.expect.len();
        self.answers += self.current.calls.len() + scored.len();
        self.was_suspended |= activity.is_suspended();
        self.seconds.push(dt.as_secs_f64());
        self.writes.extend((!writes.is_empty()).then_some((tick, writes)));
        self.signals.extend((!signals.is_empty()).then_some((tick, signals)));
        scored.drain(..).for_each(|(name, score)| self.scores.entry(name).or_default().push(score));
        let actions = activity.active().map(|leaf| leaf.node()).filter(|node| node.kind() == Kind::Action);
        self.expect.push(Expectation {
            status: status.to_string(),
            active: actions.map(|node| node.name().into()).collect(),
            blackboard: activity.keys().map(|(key, held)| (key.into(), json!(held.map(values::to_json)))).collect(),
            ..take(&mut self.current)
        });
    }

    /// A field a line and a tick a line, as a person would write it.
    pub(super) fn write(&self, tree: &str) -> Result<String> {
        if let Some(name) = &self.custom_node {
            return Err(Error::new(format!("a scenario cannot say what the game's own node `{name}` does")));
        }
        if self.expect.is_empty() {
            return Err(Error::new("the run has no tick yet"));
        }
        let scores = self.scores.iter().map(|(name, scores)| (name, shortest(scores))).collect();
        let recorded = [
            ("seconds", shortest(&self.seconds)),
            ("budget", json!(self.was_suspended.then_some(BUDGET))),
            ("script", json!(self.script)),
            ("scores", scores),
            ("writes", json!(self.writes)),
            ("signals", json!(self.signals)),
        ];
        let mut text = format!("{{\n  \"tree\": {},\n", json!(tree));
        for (name, value) in self.setup.iter().chain(&recorded) {
            if ![json!(null), json!([]), json!({})].contains(value) {
                text += &format!("  \"{name}\": {value},\n");
            }
        }
        let ticks: Vec<_> = self.expect.iter().flat_map(serde_json::to_string).collect();
        Ok(text + &format!("  \"expect\": [\n    {}\n  ]\n}}\n", ticks.join(",\n    ")))
    }
}

/// A scenario cycles its lists, so one number stands for a list of the same.
fn shortest(numbers: &[f64]) -> Json {
    match numbers {
        [first, rest @ ..] if rest.iter().all(|number| number == first) => json!(first),
        _ => json!(numbers),
    }
}
