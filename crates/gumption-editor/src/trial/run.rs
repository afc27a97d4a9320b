//! One agent, from its start, and the ticks that the user gives it.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use gumption::{Agent, Behavior, Event, Options, Plain, Status, TaskKind, Tree, Value};
use gumption_scenario::{
    record::deliver_signals,
    schema::{signal, to_json},
};
use serde::Deserialize;

use super::{
    BUDGET,
    scenario::Scenario,
    tasks::{self, Answers, TrialContext},
};
use crate::{
    error::{Error, Result},
    frame::{self, Frame, Trail},
    places::Places,
    values,
};

const LONGEST_TICK: Duration = Duration::from_secs(86_400);

/// What holds for a whole run.
pub(super) struct Setup {
    /// With its variables filled in.
    pub tree: Tree,
    pub main: Option<String>,
    tasks: Vec<(String, TaskKind)>,
    sure: BTreeSet<String>,
    variables: BTreeMap<String, String>,
    targets: BTreeMap<String, Vec<Value>>,
}

/// What the user gives one tick.
#[derive(Deserialize)]
pub(super) struct Step {
    /// As it was typed.
    seconds: String,
    #[serde(flatten)]
    answers: Answers,
    /// Keys to write first. Empty text clears one.
    writes: BTreeMap<String, String>,
    signals: Vec<String>,
    /// What signals carry, by name.
    #[serde(default)]
    carried: BTreeMap<String, String>,
    /// The claims that get no place.
    #[serde(default)]
    taken: BTreeSet<String>,
}

pub(super) struct Run {
    agent: Agent<Plain<TrialContext>>,
    context: TrialContext,
    clock: Duration,
    trail: Trail,
    pub scenario: Scenario,
}

impl Setup {
    pub(super) fn new(
        mut tree: Tree,
        main: Option<String>,
        tasks: Vec<(String, TaskKind)>,
        sure: BTreeSet<String>,
        mut variables: BTreeMap<String, String>,
        targets: &BTreeMap<String, String>,
    ) -> Self {
        variables.retain(|name, text| !text.is_empty() && tree.variables().any(|known| known == name));
        tree.resolve(|name| variables.get(name).cloned());
        let offers = tasks.iter().filter(|(_, kind)| *kind == TaskKind::Targets);
        let offered = |name| targets.get(name).map(|list| values::list(list)).unwrap_or_default();
        let targets = offers.map(|(name, _)| (name.clone(), offered(name))).collect();
        Self { tree, main, tasks, sure, variables, targets }
    }

    /// Whether the two are the same, but for their trees.
    pub(super) fn has_world_of(&self, other: &Self) -> bool {
        (&self.sure, &self.variables, &self.targets) == (&other.sure, &other.variables, &other.targets)
    }
}

impl Run {
    /// Each has a behavior of its own, as that has the shared keys.
    pub(super) fn new(Setup { tree, main, tasks, sure, variables, targets }: &Setup) -> Result<Self> {
        let sure = sure.iter().map(String::as_str).collect();
        let behavior = Behavior::builder(tree).registry(&tasks::registry(tasks, &sure)).build()?;
        Ok(Self {
            agent: behavior.spawn_seeded(0),
            context: TrialContext::new(targets.clone()),
            clock: Duration::ZERO,
            trail: Trail::default(),
            scenario: Scenario::new(tree, main.clone(), variables.clone(), tasks, &sure, targets),
        })
    }

    pub(super) fn through(setup: &Setup, steps: &[Step]) -> Result<Self> {
        let mut run = Self::new(setup)?;
        steps.iter().try_for_each(|step| run.tick(step, |_| {}).map(drop))?;
        Ok(run)
    }

    pub(super) fn keys(&self) -> Vec<(String, Option<String>)> {
        frame::keys(self.agent.activity())
    }

    /// Ticks, and tells what happened.
    pub(super) fn show(&mut self, step: &Step, places: &Places) -> Result<Frame> {
        let mut frame = Frame::default();
        let status = self.tick(step, |event| frame.add(event, places))?;
        frame.finish(status, self.clock, self.agent.activity(), places);
        frame.follow(&self.trail, self.agent.activity(), places);
        Ok(frame)
    }

    fn tick(&mut self, step: &Step, mut trace: impl FnMut(Event<'_>)) -> Result<Status> {
        let dt = values::duration(&step.seconds).filter(|&dt| dt <= LONGEST_TICK).ok_or_else(|| {
            Error::new(format!(
                "a tick cannot take `{}`: write a time up to a day, such as `0.5` or `500ms`",
                step.seconds
            ))
        })?;
        self.scenario.check_room()?;

        // On a copy, so that a refused write leaves the run as the scenario tells it.
        let mut agent = self.agent.clone();
        let write =
            |(key, text): (&String, &String)| Ok((key.clone(), values::write(&mut agent.blackboard(), key, text)?));
        let writes = step.writes.iter().map(write).collect::<Result<_>>()?;
        let send = |name: &String| {
            let value = step.carried.get(name).and_then(|text| values::plain(text));
            agent.signal_with(name, value.clone()).then(|| signal(name, value.map(|value| to_json(Some(&value)))))
        };
        let heard = step.signals.iter().filter_map(send).collect();
        agent.script_claims(step.taken.iter().map(|name| (name.as_str(), false)));

        self.context.answers = step.answers.clone();
        self.clock += dt;
        let options = Options::new().budget(BUDGET).trace(|event: Event<'_>| {
            trace(event);
            self.trail.add(event);
            self.scenario.add(event);
        });
        let status = agent.tick_with(dt, &mut self.context, options);
        self.scenario.finish_tick(dt, writes, heard, &mut self.context.scored, status, agent.activity());
        deliver_signals(&mut agent, true);
        self.agent = agent;
        Ok(status)
    }
}
