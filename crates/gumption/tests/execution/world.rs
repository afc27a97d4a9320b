//! A scripted game that logs every call into it.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use gumption::{Agent, Behavior, Options, Plain, Registry, Status, TaskKind, Tree};

use crate::generate::Stream;

pub(crate) type Game = Plain<World>;

pub(crate) const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

#[derive(Clone, Default)]
pub(crate) struct World {
    /// Results for the names that have no script.
    pub seed: u64,
    /// Letters S, F, R, and X for running with a reset asked for, used in a cycle.
    pub scripts: BTreeMap<String, String>,
    pub scores: BTreeMap<String, Vec<f64>>,
    pub log: Vec<String>,
    /// Actions that have started and not ended.
    pub live: BTreeSet<String>,
    calls: BTreeMap<String, usize>,
}

impl World {
    pub(crate) fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    fn count(&mut self, name: &str) -> usize {
        let count = self.calls.entry(name.into()).or_default();
        *count += 1;
        *count - 1
    }

    fn draw(&self, name: &str, call: usize) -> Stream {
        Stream(name.bytes().fold(self.seed ^ ((call as u64) << 32), |hash, byte| Stream(hash ^ u64::from(byte)).next()))
    }

    fn letter(&mut self, name: &str, unscripted: &str) -> char {
        let call = self.count(name);
        match self.scripts.get(name) {
            Some(script) => script.as_bytes()[call % script.len()].into(),
            None => self.draw(name, call).pick(unscripted.as_bytes()).into(),
        }
    }

    pub(crate) fn test(&mut self, name: &str) -> bool {
        let letter = self.letter(name, "SF");
        self.log.push(format!("{name} {letter}"));
        letter == 'S'
    }

    pub(crate) fn score(&mut self, name: &str) -> f64 {
        let call = self.count(name);
        self.log.push(format!("score {name}"));
        match self.scores.get(name) {
            Some(scores) => scores[call % scores.len()],
            None => self.draw(name, call).below(6) as f64 / 5.0,
        }
    }

    /// The action's result, and whether it asks for a reset.
    pub(crate) fn act(&mut self, name: &str, first: bool, dt: Duration) -> (Status, bool) {
        assert_eq!(first, self.live.insert(name.into()), "{name} must start exactly when it is not running");
        let letter = self.letter(name, "RRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRSSSSSSSSSSSSSSSSFFFFFFFFX");
        self.log.push(format!("{} {name} {dt:?} {letter}", if first { "start" } else { "tick" }));
        if matches!(letter, 'R' | 'X') {
            return (Status::Running, letter == 'X');
        }
        self.live.remove(name);
        ((letter == 'S').into(), false)
    }

    pub(crate) fn abort(&mut self, name: &str) {
        assert!(self.live.remove(name), "{name} was aborted while it was not running");
        self.log.push(format!("abort {name}"));
    }

    pub(crate) fn take_log(&mut self) -> String {
        std::mem::take(&mut self.log).join("; ")
    }
}

pub(crate) fn registry(tree: &Tree) -> Registry<Game> {
    let mut registry = Registry::<Game>::new();
    for (name, kind) in tree.tasks() {
        let (binding, name, same) = (registry.bind(name), name.to_owned(), name.to_owned());
        match kind {
            TaskKind::Condition => binding.condition(move |world| world.test(&name)),
            TaskKind::Instant => binding.instant(move |world, _| world.test(&name)),
            TaskKind::Scorer => binding.scorer(move |world| world.score(&name)),
            _ => binding
                .action(move |world, tick| {
                    let (status, reset) = world.act(&name, tick.is_first(), tick.dt());
                    if reset {
                        tick.request_reset();
                    }
                    status
                })
                .on_abort(move |world| world.abort(&same)),
        }
    }
    registry
}

pub(crate) fn behavior(text: &str) -> Behavior<Game> {
    let tree = Tree::parse(text).unwrap();
    Behavior::builder(&tree).registry(&registry(&tree)).build().unwrap()
}

/// One agent in a scripted world.
pub(crate) struct Run {
    pub agent: Agent<Game>,
    pub world: World,
}

impl Run {
    /// `root` is a tree's body, indented as it likes. `scripts` reads `name=LETTERS name=0.5,1`.
    pub(crate) fn new(root: &str, scripts: &str) -> Self {
        let mut world = World::default();
        for (name, script) in scripts.split_whitespace().map(|script| script.split_once('=').unwrap()) {
            match script.split(',').map(str::parse).collect() {
                Ok(scores) => drop(world.scores.insert(name.into(), scores)),
                Err(_) => drop(world.scripts.insert(name.into(), script.into())),
            }
        }
        Self { agent: behavior(&format!("tree main\n {root}")).spawn(), world }
    }

    /// Ticks, and returns the status and the calls: `running: a S; start b 10ms R`.
    pub(crate) fn tick(&mut self, milliseconds: u64) -> String {
        let status = self.agent.tick(ms(milliseconds), &mut self.world);
        self.report(status)
    }

    pub(crate) fn tick_within(&mut self, budget: u32, milliseconds: u64) -> String {
        let status = self.agent.tick_with(ms(milliseconds), &mut self.world, Options::new().budget(budget));
        self.report(status)
    }

    fn report(&mut self, status: Status) -> String {
        let status = if self.agent.is_suspended() { "suspended".into() } else { status.to_string() };
        format!("{status}: {}", self.world.take_log()).trim_end().into()
    }

    pub(crate) fn reset(&mut self) -> String {
        self.agent.reset(&mut self.world);
        self.world.take_log()
    }

    pub(crate) fn reset_node(&mut self, label: &str) -> String {
        let node = self.agent.behavior().tree().find(label).unwrap().id();
        self.agent.reset_node(node, &mut self.world);
        self.world.take_log()
    }

    pub(crate) fn active(&self) -> Vec<String> {
        self.agent.active().map(|place| place.to_string()).collect()
    }
}
