//! Runs of a tree on the real engine, in which the user answers for the game.

mod scenario;
mod tasks;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use gumption::{Agent, Behavior, Event, Manifest, Node, Options, Plain, TaskKind, TaskSpec, Tree};
use gumption_scenario::{
    load,
    record::deliver_signals,
    schema::{signal, to_json},
};
use serde::Deserialize;
use serde_json::json;

use self::{
    scenario::Scenario,
    tasks::{Answers, TrialContext},
};
use crate::{
    document::Draft,
    error::{Error, Result},
    folder::Folder,
    frame::{self, Frame},
    places::Places,
    values,
};

/// The steps of one tick. It bounds the answer for a loop that never yields.
const BUDGET: u32 = 20_000;
/// Pages leave without a word, so the oldest trial makes way.
const MOST_TRIALS: usize = 8;

#[derive(Deserialize)]
pub(crate) struct Start {
    #[serde(flatten)]
    draft: Draft,
    main: Option<String>,
    variables: BTreeMap<String, String>,
    /// What each `each=` task offers, with commas between.
    targets: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub(crate) struct Step {
    trial: u64,
    seconds: f64,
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

#[derive(Default)]
pub(crate) struct Trials(Mutex<BTreeMap<u64, Trial>>);

struct Trial {
    agent: Agent<Plain<TrialContext>>,
    context: TrialContext,
    places: Places,
    clock: Duration,
    scenario: Scenario,
}

impl Trials {
    /// Tells what the user can set. A tree that cannot run yet has that too, with the reason in place of a trial.
    pub(crate) fn start(
        &self,
        start: Start,
        folder: &Folder,
        manifest: Option<&Manifest>,
    ) -> Result<serde_json::Value> {
        let reading = start.draft.read(folder)?;
        let mut tree = reading.tree.clone();
        start.main.iter().try_for_each(|main| tree.set_main(main))?;

        let (tasks, specs) = (tasks::tasks(&tree), manifest.map_or(&[][..], Manifest::tasks));
        let all_sure: BTreeSet<_> = specs.iter().filter(|spec| spec.is_sure()).map(TaskSpec::name).collect();
        let instants = tasks.iter().filter(|(_, kind)| *kind == TaskKind::Instant).map(|(name, _)| name.as_str());
        let sure: BTreeSet<_> = instants.filter(|name| all_sure.contains(name)).collect();
        let kind = |name: &str, kind: TaskKind| match kind {
            TaskKind::Instant if sure.contains(name) => "sure".into(),
            _ => kind.to_string(),
        };
        let keeps_value = |node: &Node<'_>| node.setting("into").is_some();
        let valued: BTreeSet<_> = tree.nodes().filter(keeps_value).filter_map(Node::subject).collect();
        let mut answer = json!({
            "main": tree.main().name(),
            "tasks": tasks.iter().map(|(name, task)| json!([name, kind(name, *task)])).collect::<Vec<_>>(),
            "variables": tree.variables().collect::<Vec<_>>(),
            "signals": load::heard_signals(&tree),
            "valuedSignals": valued,
            "claims": load::claims(&tree),
        });
        match Trial::new(tree.clone(), &tasks, &sure, start, Places::new(&reading)) {
            Ok(trial) => {
                let mut trials = self.lock();
                let id = trials.last_key_value().map_or(0, |(last, _)| last + 1);
                (answer["trial"], answer["keys"]) = (id.into(), json!(frame::keys(trial.agent.activity())));
                trials.insert(id, trial);
                if trials.len() > MOST_TRIALS {
                    trials.pop_first();
                }
            }
            Err(error) => answer["obstacle"] = error.to_string().into(),
        }
        Ok(answer)
    }

    pub(crate) fn tick(&self, step: Step) -> Result<Frame> {
        self.lock().get_mut(&step.trial).ok_or_else(ended)?.tick(step)
    }

    /// The run so far as a scenario file, which calls its tree's file `tree`.
    pub(crate) fn scenario(&self, trial: u64, tree: &str) -> Result<String> {
        self.lock().get_mut(&trial).ok_or_else(ended)?.scenario.write(tree)
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<u64, Trial>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn ended() -> Error {
    Error::new("this run has ended, so restart it")
}

impl Trial {
    fn new(
        mut tree: Tree,
        tasks: &[(String, TaskKind)],
        sure: &BTreeSet<&str>,
        start: Start,
        places: Places,
    ) -> Result<Self> {
        let is_given = |name: &str, text: &str| !text.is_empty() && tree.variables().any(|known| known == name);
        let variables: BTreeMap<_, _> =
            start.variables.into_iter().filter(|(name, text)| is_given(name, text)).collect();
        tree.resolve(|name| variables.get(name).cloned());
        let offers = tasks.iter().filter(|(_, kind)| *kind == TaskKind::Targets);
        let offered = |name| start.targets.get(name).map(|list| values::list(list)).unwrap_or_default();
        let context = TrialContext::new(offers.map(|(name, _)| (name.clone(), offered(name))).collect());
        let behavior = Behavior::builder(&tree).registry(&tasks::registry(tasks, sure)).build()?;
        let scenario = Scenario::new(&tree, start.main, variables, tasks, sure, &context.targets);
        Ok(Self { agent: behavior.spawn_seeded(0), context, places, clock: Duration::ZERO, scenario })
    }

    fn tick(&mut self, step: Step) -> Result<Frame> {
        let dt = Duration::try_from_secs_f64(step.seconds).ok().filter(|dt| dt.as_secs() <= 86_400);
        let dt = dt.ok_or_else(|| Error::new("a tick takes from 0 seconds to a day"))?;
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

        self.context.answers = step.answers;
        self.clock += dt;
        let mut frame = Frame::default();
        let options = Options::new().budget(BUDGET).trace(|event: Event<'_>| {
            frame.add(event, &self.places);
            self.scenario.add(event);
        });
        let status = agent.tick_with(dt, &mut self.context, options);
        frame.finish(status, self.clock, agent.activity(), &self.places);
        self.scenario.finish_tick(dt, writes, heard, &mut self.context.scored, status, agent.activity());
        deliver_signals(&mut agent, true);
        self.agent = agent;
        Ok(frame)
    }
}
