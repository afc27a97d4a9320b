//! Plays a scenario, one tick at a time.

use std::time::Duration;

use gumption::{Agent, Diagnostic, Manifest, Node, Plain, TaskKind, TaskSpec, Tree};

use super::{KeyValue, Outcome, Scenario, TreeSource, script::Script};
use crate::{
    error::{Error, Result},
    load,
    record::{MOST_STEPS, Record, deliver_signals},
    watch::Watch,
};

pub struct Runner {
    scenario: Scenario,
    script: Script,
    agent: Agent<Plain<Script>>,
    /// The number of the next tick.
    tick: u64,
}

impl Runner {
    pub fn new(mut scenario: Scenario) -> Result<Self> {
        let mut tree = match &scenario.tree {
            TreeSource::File(path) => Tree::load(path)?,
            TreeSource::Text(text) => Tree::parse(text)?,
        };
        scenario.main.iter().try_for_each(|main| tree.set_main(main))?;
        tree.release_keywords(|node| scenario.script.contains_key(node.name()));
        let (mut script, registry) = Script::bind(&mut scenario, &tree);
        check_names(&scenario, &tree)?;
        let parameters: Vec<_> = scenario.parameters.iter().map(|parameter| parameter.key.as_str()).collect();
        let behavior = load::build(tree, &scenario.variables, &parameters, &registry, |name| {
            format!("give it one in the scenario: \"variables\": {{\"{name}\": VALUE}}")
        })?;
        script.find_keys(&behavior);
        for entry in scenario.writes.values_mut().flatten() {
            entry.output = behavior.cooldown_key(&entry.key);
        }
        check_sure(&scenario, &registry.manifest())?;
        check_random(&scenario, &registry.manifest())?;
        // A spare agent finds the mistakes in ticks that this run may never reach.
        let mut spare = behavior.spawn();
        for &tick in scenario.writes.keys().chain(scenario.signals.keys()).chain(scenario.time_scales.keys()) {
            prepare(&mut spare, &scenario, tick)?;
        }
        let mut agent = behavior.spawn_seeded(scenario.seed);
        if let Some((save, location)) = &scenario.start {
            let refused = |error: gumption::Error| Error::at(location, error.diagnostics()[0].message());
            agent.load(save, &mut script).map_err(refused)?;
        }
        for KeyValue { key, datum, location, .. } in &scenario.parameters {
            datum.write_parameter(&mut agent, key).map_err(|error| Error::at(location, error.to_string()))?;
        }
        let claims = scenario.claims.iter();
        agent.script_claims(claims.flat_map(|(name, (answers, _))| answers.iter().map(|&is_free| (&**name, is_free))));
        // Another library's blackboard takes any key, so a scenario from there may give some that the tree never names.
        let mut settings = behavior.tree().nodes().flat_map(Node::settings);
        if settings.any(|(name, _)| name.is_some_and(|name| name.starts_with("compat."))) {
            scenario.blackboard.retain(|entry| agent.activity().keys().any(|(key, _)| key == entry.key));
        }
        scenario.blackboard.iter().try_for_each(|entry| entry.write(&mut agent.blackboard()))?;
        Ok(Self { agent, scenario, script, tick: 0 })
    }

    pub fn tree(&self) -> &Tree {
        self.agent.behavior().tree()
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        self.agent.behavior().warnings()
    }

    pub fn tick(&mut self, watch: &mut Watch) -> Result<Record> {
        let record = self.play(watch).map_err(|error| error.note("note", format!("this was in tick {}", self.tick)))?;
        self.tick += 1;
        Ok(record)
    }

    fn play(&mut self, watch: &mut Watch) -> Result<Record> {
        let Self { scenario, script, agent, tick } = self;
        let mut record = Record::default();
        if scenario.resets.contains(tick) {
            record.reset(agent, script, watch.trace());
            deliver_signals(agent, scenario.deliver);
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
            if !record.suspended || record.frozen || may_stay_suspended {
                deliver_signals(agent, scenario.deliver);
                return Ok(record);
            }
            (dt, steps_left) = (Duration::ZERO, steps_left - budget);
        }
        Err(Error::new(format!("the tick is still not decided after {MOST_STEPS} steps"))
            .help("a loop that never yields goes on for as long as its child finishes at once"))
    }
}

/// Plays a whole scenario, and fails with the first difference from what it expects.
pub(crate) fn test(mut scenario: Scenario) -> Result<()> {
    let expectations = scenario.expect.take().filter(|entries| !entries.is_empty());
    let expectations = expectations
        .ok_or_else(|| Error::new("the scenario expects nothing").help("give `expect` an entry for each tick"))?;
    let mut runner = Runner::new(scenario)?;
    for (tick, expectation) in expectations.iter().enumerate() {
        let record = runner.tick(&mut Watch::default())?;
        expectation.compare(tick, Outcome::of(&record, runner.tree())).map_err(|difference| {
            record.faults().take(1).fold(difference, |difference, fault| difference.note("fault", fault))
        })?;
    }
    Ok(())
}

/// A misspelt parameter or claim would quietly do nothing.
fn check_names(scenario: &Scenario, tree: &Tree) -> Result<()> {
    let parameters = || tree.main().parameters().map(|(name, _)| name);
    if let Some(KeyValue { key, location, .. }) =
        scenario.parameters.iter().find(|given| parameters().all(|name| name != given.key))
    {
        let error = Error::at(location, format!("the tree `{}` has no parameter `{key}`", tree.main().name()));
        return Err(error.suggest_or(key, parameters(), "the first values of keys go in `blackboard`"));
    }
    let claims = load::claims(tree);
    if let Some((name, (_, location))) = scenario.claims.iter().find(|(name, _)| !claims.contains(name.as_str())) {
        let error = Error::at(location, format!("the tree has no `claim {name}`"));
        return Err(error.suggest_or(name, claims, "`claims` says which requests for a place get one"));
    }
    Ok(())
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

/// A misspelt name would quietly change every later draw.
fn check_random(scenario: &Scenario, manifest: &Manifest) -> Result<()> {
    let can_draw = |task: &&TaskSpec| matches!(task.kind(), TaskKind::Condition | TaskKind::Instant | TaskKind::Action);
    let tasks = || manifest.tasks().iter().filter(can_draw).map(TaskSpec::name);
    let Some((name, location)) = scenario.random.iter().find(|(name, _)| tasks().all(|task| task != *name)) else {
        return Ok(());
    };
    let error = Error::at(location, format!("the tree has no condition, instant or action `{name}`"));
    Err(error.suggest_or(name, tasks(), "`random` lists the tasks that take a `Random`, without their `?` or `!`"))
}

/// Does what the game does before a tick: it writes keys, sends signals and sets the time scale.
fn prepare(agent: &mut Agent<Plain<Script>>, scenario: &Scenario, tick: u64) -> Result<()> {
    scenario.writes.get(&tick).into_iter().flatten().try_for_each(|entry| entry.write(&mut agent.blackboard()))?;
    for signal in scenario.signals.get(&tick).into_iter().flatten() {
        if !agent.signal_with(&signal.name, signal.value()) {
            return Err(load::unheard(agent.behavior().tree(), &signal.name, |why| Error::at(&signal.location, why)));
        }
    }
    let Some((scale, location)) = scenario.time_scales.get(&tick) else { return Ok(()) };
    agent.set_time_scale(*scale).map_err(|error| Error::at(location, error.to_string()))
}
