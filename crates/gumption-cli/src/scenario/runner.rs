//! Plays a scenario, one tick at a time.

use std::time::Duration;

use gumption::{Agent, Diagnostic, Kind, Manifest, Node, Plain, TaskKind, TaskSpec, Tree};

use super::{Scenario, TreeSource, script::Script};
use crate::{
    error::{Error, Result},
    load,
    record::{MOST_STEPS, Record},
    watch::Watch,
};

pub(crate) struct Runner {
    scenario: Scenario,
    script: Script,
    agent: Agent<Plain<Script>>,
    /// The number of the next tick.
    tick: u64,
}

impl Runner {
    pub(crate) fn new(mut scenario: Scenario) -> Result<Self> {
        let mut tree = match &scenario.tree {
            TreeSource::File(path) => Tree::load(path)?,
            TreeSource::Text(text) => Tree::parse(text)?,
        };
        scenario.main.iter().try_for_each(|main| tree.set_main(main))?;
        tree.release_keywords(|node| scenario.script.contains_key(node.name()));
        let (mut script, registry) = Script::bind(&mut scenario, &tree);
        let behavior = load::build(tree, &scenario.variables, &registry, |name| {
            format!("give it one in the scenario: \"variables\": {{\"{name}\": VALUE}}")
        })?;
        script.find_keys(&behavior);
        check_sure(&scenario, &registry.manifest())?;
        // A spare agent finds the mistakes in ticks that this run may never reach.
        let mut spare = behavior.spawn();
        for &tick in scenario.writes.keys().chain(scenario.signals.keys()) {
            prepare(&mut spare, &scenario, tick)?;
        }
        let mut agent = behavior.spawn_seeded(scenario.seed);
        if let Some((save, location)) = &scenario.start {
            let refused = |error: gumption::Error| Error::at(location, error.diagnostics()[0].message());
            agent.load(save, &mut script).map_err(refused)?;
        }
        // Another library's blackboard takes any key, so a scenario from there may give some that the tree never names.
        let mut settings = behavior.tree().nodes().flat_map(Node::settings);
        if settings.any(|(name, _)| name.is_some_and(|name| name.starts_with("compat."))) {
            scenario.blackboard.retain(|entry| agent.activity().keys().any(|(key, _)| key == entry.key));
        }
        scenario.blackboard.iter().try_for_each(|entry| entry.write(&mut agent.blackboard()))?;
        Ok(Self { agent, scenario, script, tick: 0 })
    }

    pub(crate) fn tree(&self) -> &Tree {
        self.agent.behavior().tree()
    }

    pub(crate) fn warnings(&self) -> &[Diagnostic] {
        self.agent.behavior().warnings()
    }

    pub(crate) fn tick(&mut self, watch: &mut Watch) -> Result<Record> {
        let record = self.play(watch).map_err(|error| error.note("note", format!("this was in tick {}", self.tick)))?;
        self.tick += 1;
        Ok(record)
    }

    fn play(&mut self, watch: &mut Watch) -> Result<Record> {
        let Self { scenario, script, agent, tick } = self;
        let mut record = Record::new();
        if scenario.resets.contains(tick) {
            record.reset(agent, script, watch.trace());
        }
        prepare(agent, scenario, *tick)?;
        if scenario.wakes.contains(tick) {
            agent.wake();
        }
        let (mut dt, allowed, mut steps_left) = (*scenario.seconds.nth(*tick), *scenario.budget.nth(*tick), MOST_STEPS);
        while steps_left > 0 {
            let budget = allowed.min(steps_left);
            record.tick(agent, script, dt, budget, watch.trace());
            script.check()?;
            let may_stay_suspended = !scenario.settle && budget == allowed;
            if !record.suspended || may_stay_suspended {
                return Ok(record);
            }
            (dt, steps_left) = (Duration::ZERO, steps_left - budget);
        }
        Err(Error::new(format!("the tick is still not decided after {MOST_STEPS} steps"))
            .help("a loop that never yields goes on for as long as its child finishes at once"))
    }
}

/// A misspelt name would quietly change the order of aborts.
fn check_sure(scenario: &Scenario, manifest: &Manifest) -> Result<()> {
    let instants = || manifest.tasks().iter().filter(|task| task.kind() == TaskKind::Instant).map(TaskSpec::name);
    let Some((name, location)) = scenario.sure.iter().find(|(name, _)| instants().all(|instant| instant != *name))
    else {
        return Ok(());
    };
    let error = Error::at(location, format!("the tree has no instant `{name}`"));
    Err(error.suggest_or(name, instants(), "`sure` lists the instants that cannot fail, without their `!`"))
}

/// Makes the writes and sends the signals that come before a tick.
fn prepare(agent: &mut Agent<Plain<Script>>, scenario: &Scenario, tick: u64) -> Result<()> {
    scenario.writes.get(&tick).into_iter().flatten().try_for_each(|entry| entry.write(&mut agent.blackboard()))?;
    for (name, location) in scenario.signals.get(&tick).into_iter().flatten() {
        if !agent.signal(name) {
            let heard = agent.behavior().tree().nodes().filter(|node| node.kind() == Kind::On).map(|node| node.name());
            let error = Error::at(location, format!("the tree does not listen for the signal `{name}`"));
            return Err(error.suggest_or(
                name,
                heard.filter(|heard| heard != name),
                format!("a node `on {name}` would"),
            ));
        }
    }
    Ok(())
}
