//! Runs of a tree on the real engine, in which the user answers for the game.

mod run;
mod scenario;
mod tasks;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
};

use gumption::{Manifest, Node, TaskKind, TaskSpec};
use gumption_scenario::load;
use serde::Deserialize;
use serde_json::json;

use self::run::{Run, Setup, Step};
use crate::{
    document::{Draft, Reading},
    error::{Error, Result},
    folder::Folder,
    frame::Frame,
    likeness::same_nodes,
    places::Places,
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
    /// A trial to go on with, if the draft's tree runs as its own does.
    resumes: Option<u64>,
    /// One that is of no more use.
    replaces: Option<u64>,
}

#[derive(Deserialize)]
pub(crate) struct Tick {
    trial: u64,
    /// If the trial has a tick of this number, this one takes the place of that and of all after it.
    number: Option<usize>,
    #[serde(flatten)]
    step: Step,
}

#[derive(Default)]
pub(crate) struct Trials(Mutex<Open>);

#[derive(Default)]
struct Open {
    trials: BTreeMap<u64, Trial>,
    next_id: u64,
}

struct Trial {
    setup: Setup,
    run: Run,
    places: Places,
    /// Those of all its ticks, from which it can be run again up to any.
    steps: Vec<Step>,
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
        let instants = tasks.iter().filter(|(_, kind)| *kind == TaskKind::Instant).map(|(name, _)| name.clone());
        let sure: BTreeSet<_> = instants.filter(|name| all_sure.contains(&**name)).collect();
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

        let setup = Setup::new(tree.clone(), start.main, tasks, sure, start.variables, &start.targets);
        let (run, mut open) = (Run::new(&setup), self.lock());
        start.replaces.inspect(|id| _ = open.trials.remove(id));
        let run = match run {
            Ok(run) => run,
            Err(error) => {
                answer["obstacle"] = error.to_string().into();
                return Ok(answer);
            }
        };
        answer["keys"] = json!(run.keys());
        let resumed = start.resumes.and_then(|id| Some((id, open.trials.get_mut(&id)?.resume(&setup, &reading)?)));
        if let Some((id, renamed)) = resumed {
            (answer["trial"], answer["renamed"]) = (id.into(), json!(renamed));
        } else {
            answer["trial"] = open.add(Trial { setup, run, places: Places::new(&reading), steps: Vec::new() }).into();
        }
        Ok(answer)
    }

    pub(crate) fn tick(&self, Tick { trial, number, step }: Tick) -> Result<Frame> {
        self.lock().get(trial)?.tick(number, step)
    }

    /// The run so far as a scenario file, which calls its tree's file `tree`.
    pub(crate) fn scenario(&self, trial: u64, tree: &str) -> Result<String> {
        self.lock().get(trial)?.run.scenario.write(tree)
    }

    fn lock(&self) -> MutexGuard<'_, Open> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Open {
    fn add(&mut self, trial: Trial) -> u64 {
        if self.trials.len() >= MOST_TRIALS {
            self.trials.pop_first();
        }
        self.next_id += 1;
        self.trials.insert(self.next_id, trial);
        self.next_id
    }

    fn get(&mut self, id: u64) -> Result<&mut Trial> {
        self.trials.get_mut(&id).ok_or_else(|| Error::new("this run has ended, so restart it"))
    }
}

impl Trial {
    /// Takes the names that an edited text has for its nodes, and tells the new name for each old one that differs.
    fn resume(&mut self, setup: &Setup, reading: &Reading) -> Option<BTreeMap<String, String>> {
        let pairs = same_nodes(&self.setup.tree, &setup.tree).filter(|_| self.setup.has_world_of(setup))?;
        let places = Places::of_pairs(&self.setup.tree, pairs.iter().copied(), reading);
        let names = pairs.iter().map(|&(node, _)| (self.places.of_id(node), places.of_id(node)));
        let renamed = names.filter(|(old, new)| old != new).map(|(old, new)| (old.into(), new.into())).collect();
        (self.places, self.setup.main) = (places, setup.main.clone());
        self.run.scenario.set_main(setup.main.clone());
        Some(renamed)
    }

    /// A refused step leaves the trial as it was.
    fn tick(&mut self, number: Option<usize>, step: Step) -> Result<Frame> {
        let kept = number.unwrap_or(usize::MAX).min(self.steps.len());
        let mut rerun =
            (kept < self.steps.len()).then(|| Run::through(&self.setup, &self.steps[..kept])).transpose()?;
        let frame = rerun.as_mut().unwrap_or(&mut self.run).show(&step, &self.places)?;
        if let Some(run) = rerun {
            self.run = run;
        }
        self.steps.truncate(kept);
        self.steps.push(step);
        Ok(frame)
    }
}
