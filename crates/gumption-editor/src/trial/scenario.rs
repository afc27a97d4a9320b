//! Writes a trial down as a scenario for `gumption test`.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
    time::Duration,
};

use gumption::{Activity, Event, EventKind, Kind, Status, TaskKind, Tree, Value};
use gumption_scenario::schema::{ExpectedTick, ScenarioFile, Values, letter, to_json};
use serde_json::json;

use super::{BUDGET, tasks};
use crate::error::{Error, Result};

const MOST_TICKS: usize = 10_000;
const MOST_ANSWERS: usize = 500_000;

#[derive(Default)]
pub(super) struct Scenario {
    file: ScenarioFile,
    custom_node: Option<String>,
    /// These three are of the tick that is running.
    calls: Vec<String>,
    aborts: Vec<String>,
    sent: Vec<serde_json::Value>,
    answers: usize,
}

impl Scenario {
    pub(super) fn new(
        tree: &Tree,
        main: Option<String>,
        variables: BTreeMap<String, String>,
        tasks: &[(String, TaskKind)],
        sure: &BTreeSet<&str>,
        targets: &BTreeMap<String, Vec<Value>>,
    ) -> Self {
        let named = |kind| tasks.iter().filter(move |task| task.1 == kind).map(|(name, _)| name.as_str());
        let is_imported = |name: &&str| tree.nodes().any(|node| tasks::is_imported_leaf(node) && node.name() == *name);
        let imported = |kind| named(kind).filter(is_imported).map(Into::into).collect();
        let spelt = |list: &[Value]| list.iter().map(Some).map(to_json).collect();
        let file = ScenarioFile {
            main,
            variables: variables.into_iter().map(|(name, text)| (name, text.into())).collect(),
            conditions: imported(TaskKind::Condition),
            instant: imported(TaskKind::Instant),
            sure: sure.iter().map(|&name| name.into()).collect(),
            targets: targets.iter().map(|(name, list)| (name.clone(), spelt(list))).collect(),
            ..ScenarioFile::default()
        };
        Self { file, custom_node: named(TaskKind::Composite).next().map(Into::into), ..Self::default() }
    }

    pub(super) fn set_main(&mut self, main: Option<String>) {
        self.file.main = main;
    }

    pub(super) fn check_room(&self) -> Result<()> {
        let has_room = self.file.expect.len() < MOST_TICKS && self.answers < MOST_ANSWERS;
        let limit = || format!("a run ends after {MOST_TICKS} ticks or {MOST_ANSWERS} calls, so restart it");
        has_room.then_some(()).ok_or_else(|| Error::new(limit()))
    }

    pub(super) fn add(&mut self, event: Event<'_>) {
        let node = event.place.node();
        let Some(name) = node.task().map(|(name, _)| name).or(node.subject()) else { return };
        match event.kind {
            EventKind::Tested { status, .. } | EventKind::Did { status, .. } | EventKind::Ticked { status, .. } => {
                let letter = letter(status);
                self.calls.push(format!("{name}={letter}"));
                self.file.script.entry(name.into()).or_default().push(json!(letter));
            }
            EventKind::Aborted { .. } if node.task().is_some() => self.aborts.push(name.into()),
            EventKind::Sent(_) => self.sent.push(name.into()),
            EventKind::Claimed => self.file.add_claim(name, true),
            EventKind::Refused(_) => self.file.add_claim(name, false),
            _ => {}
        }
    }

    pub(super) fn finish_tick(
        &mut self,
        dt: Duration,
        writes: Values,
        signals: Vec<serde_json::Value>,
        scored: &mut Vec<(String, f64)>,
        status: Status,
        activity: Activity<'_>,
    ) {
        let (tick, file) = (self.file.expect.len(), &mut self.file);
        self.answers += self.calls.len() + scored.len();
        if activity.is_suspended() {
            file.budget = vec![BUDGET.into()];
        }
        file.seconds.push(dt.as_secs_f64().into());
        file.writes.extend((!writes.is_empty()).then_some((tick, writes)));
        file.signals.extend((!signals.is_empty()).then_some((tick, signals)));
        scored.drain(..).for_each(|(name, score)| file.scores.entry(name).or_default().push(score.into()));
        let actions = activity.active().map(|leaf| leaf.node()).filter(|node| node.kind() == Kind::Action);
        let states: Vec<_> = activity.states().map(Into::into).collect();
        let plan: Vec<_> = activity.plan().map(|step| step.node().name().into()).collect();
        file.expect.push(ExpectedTick {
            status: Some(status.to_string()),
            active: Some(actions.map(|node| node.name().into()).collect()),
            states: (!states.is_empty()).then_some(states),
            plan: (!plan.is_empty()).then_some(plan),
            sent: take(&mut self.sent),
            calls: Some(take(&mut self.calls)),
            aborts: take(&mut self.aborts),
            blackboard: activity.keys().map(|(key, held)| (key.into(), to_json(held))).collect(),
            ..ExpectedTick::default()
        });
    }

    pub(super) fn write(&mut self, tree: &str) -> Result<String> {
        if let Some(name) = &self.custom_node {
            return Err(Error::new(format!("a scenario cannot say what the game's own node `{name}` does")));
        }
        if self.file.expect.is_empty() {
            return Err(Error::new("the run has no tick yet"));
        }
        self.file.tree = tree.into();
        Ok(self.file.text())
    }
}
