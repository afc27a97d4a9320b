//! A scripted game that logs every call into it.

use std::{collections::BTreeMap, time::Duration};

use gumption::{Agent, Behavior, Co, Cue, Next, Options, Progress, Registry, Status, TaskKind, Tick, Tree};

use crate::generate::Stream;

pub(crate) type Game = World;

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
    /// Actions that have started and not ended, sorted. Recursion can run one node several times at once.
    pub live: Vec<String>,
    /// The `finally` nodes whose bodies have begun and that have not been cleaned up, and the states that have not been exited.
    pub open: Vec<String>,
    /// Decides which calls end in a [`Crash`], if any do.
    pub crashes: Option<Stream>,
    calls: BTreeMap<String, usize>,
    /// What the next call's line in the log begins with.
    note: String,
}

/// The payload of a panic that the game catches.
pub(crate) struct Crash;

impl World {
    pub(crate) fn seeded(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    fn may_crash(&mut self, chances: u64) {
        if self.crashes.as_mut().is_some_and(|stream| stream.one_in(chances)) {
            std::panic::resume_unwind(Box::new(Crash));
        }
    }

    /// The next call has drawn these bits.
    pub(crate) fn roll(&mut self, bits: u64) {
        self.note += &format!("rolled {}: ", bits % 1000);
    }

    pub(crate) fn note_pause(&mut self, was_paused: bool) {
        self.note += if was_paused { "unpaused: " } else { "" };
    }

    fn log_call(&mut self, call: String) {
        self.log.push(std::mem::take(&mut self.note) + &call);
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
        if let Some(node) = name.strip_prefix("open_") {
            self.open.push(node.into());
        } else if let Some(at) = self.open.iter().position(|node| name.strip_prefix("close_") == Some(node)) {
            self.open.remove(at);
        } else {
            assert!(!name.starts_with("close_s"), "{name}: the state was not entered");
        }
        let letter = self.letter(name, if is_sure(name) { "S" } else { "SF" });
        self.log_call(format!("{name} {letter}"));
        self.may_crash(40);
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
        if first {
            self.live.insert(self.live.partition_point(|other| **other < *name), name.into());
        }
        assert!(self.live.iter().any(|live| live == name), "{name} was ticked while it was not running");
        let letter = self.letter(name, "RRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRRSSSSSSSSSSSSSSSSFFFFFFFFX");
        self.log_call(format!("{} {name} {dt:?} {letter}", if first { "start" } else { "tick" }));
        self.may_crash(40);
        if matches!(letter, 'R' | 'X') {
            return (Status::Running, letter == 'X');
        }
        self.end(name);
        ((letter == 'S').into(), false)
    }

    pub(crate) fn work(&mut self, name: &str, tick: &mut Tick) -> Status {
        self.note_pause(tick.was_paused());
        let (status, reset) = self.act(name, tick.is_first(), tick.dt());
        if reset {
            tick.request_reset();
        }
        status
    }

    pub(crate) fn work_or_sleep(&mut self, name: &str, tick: &Tick) -> Progress {
        self.note_pause(tick.was_paused());
        match self.act(name, tick.is_first(), tick.dt()).0 {
            Status::Running => Progress::Sleep(self.nap(name)),
            Status::Success => Progress::Success,
            Status::Failure => Progress::Failure,
        }
    }

    pub(crate) fn abort(&mut self, name: &str) {
        self.end(name);
        self.log.push(format!("abort {name}"));
        self.may_crash(2);
    }

    pub(crate) fn pause(&mut self, name: &str) {
        assert!(self.live.iter().any(|live| live == name), "{name} was paused while it was not running");
        self.log.push(format!("{name} pauses"));
        self.may_crash(10);
    }

    fn end(&mut self, name: &str) {
        let at = self.live.iter().position(|live| live == name);
        self.live.remove(at.unwrap_or_else(|| panic!("{name} was aborted while it was not running")));
    }

    /// How long an action that may sleep does so now.
    pub(crate) fn nap(&self, name: &str) -> Duration {
        self.draw(name, self.calls[name]).pick(&[ms(0), ms(60), ms(300), Duration::MAX])
    }

    /// Up to three targets, drawn anew at each index 0.
    pub(crate) fn offer(&mut self, name: &str, index: usize) -> Option<u32> {
        let round = if index == 0 { self.count(name) } else { self.calls.get(name).map_or(0, |calls| calls - 1) };
        self.log.push(format!("offer {name} {index}"));
        self.draw(name, round).pick(&[&[1, 2, 3][..], &[3, 1], &[1, 2], &[2], &[]]).get(index).copied()
    }

    pub(crate) fn ask(&mut self, name: &str, cue: Cue, children: usize) -> Next {
        let call = self.count(name);
        let mut stream = self.draw(name, call);
        self.log.push(format!("ask {name} {cue:?}"));
        let child = Next::Child(stream.below(children as u64) as usize);
        match cue {
            Cue::Running(running) => stream.pick(&[Next::Child(running), Next::Child(running), child, Next::Failure]),
            Cue::Start => stream.pick(&[child, child, child, Next::Success]),
            _ => stream.pick(&[child, Next::Success, Next::Failure]),
        }
    }

    pub(crate) fn take_log(&mut self) -> String {
        std::mem::take(&mut self.log).join("; ")
    }
}

fn is_sure(instant: &str) -> bool {
    instant.starts_with("sure_") || instant.starts_with("open_")
}

pub(crate) fn registry(tree: &Tree) -> Registry<Game> {
    let mut registry = Registry::new();
    bind_missing(&mut registry, tree);
    registry
}

/// The tree's tasks that are neither in the registry nor the world's methods.
pub(crate) fn unbound<'a>(registry: &Registry<Game>, tree: &'a Tree) -> Vec<(&'a str, TaskKind)> {
    let manifest = registry.manifest();
    let is_bound = |name, kind| manifest.tasks().iter().any(|task| (task.name(), task.kind()) == (name, kind));
    tree.tasks().filter(|&(name, kind)| !is_bound(name, kind)).collect()
}

/// Actions whose names start with `z` may sleep, and those with `y` are coroutines.
pub(crate) fn bind_missing(registry: &mut Registry<Game>, tree: &Tree) {
    for (name, kind) in unbound(registry, tree) {
        let (binding, name, same) = (registry.bind(name), name.to_owned(), name.to_owned());
        let paused = name.clone();
        let on_pause = move |world: &mut World| world.pause(&paused);
        match kind {
            TaskKind::Condition => binding.condition(move |world| world.test(&name)),
            TaskKind::Instant if is_sure(&name) => binding.instant(move |world, _| _ = world.test(&name)),
            TaskKind::Instant => binding.instant(move |world, _| world.test(&name)),
            TaskKind::Scorer => binding.scorer(move |world| world.score(&name)),
            TaskKind::Targets => binding.targets(move |world, index| world.offer(&name, index)),
            TaskKind::Composite => {
                binding.composite(move |world, question, ()| world.ask(&name, question.cue, question.children))
            }
            _ if name.starts_with('y') => binding
                .coroutine(move |co| sleep_or_end(co, name.clone()))
                .on_pause(on_pause)
                .on_abort(move |world| world.abort(&same)),
            _ if name.starts_with('z') => binding
                .action(move |world, tick| world.work_or_sleep(&name, tick))
                .on_pause(on_pause)
                .on_abort(move |world| world.abort(&same)),
            _ => binding
                .action(move |world, tick| world.work(&name, tick))
                .on_pause(on_pause)
                .on_abort(move |world| world.abort(&same)),
        }
    }
}

async fn sleep_or_end(co: Co<Game>, name: String) -> bool {
    let mut is_first = true;
    loop {
        let dt = co.dt();
        match co.with(|world| world.act(&name, std::mem::take(&mut is_first), dt).0) {
            Status::Running => co.wait(co.with(|world| world.nap(&name)).max(ms(20))).await,
            status => return status == Status::Success,
        }
    }
}

pub(crate) const RECURSION_LIMIT: u32 = 2;
pub(crate) const SIGNAL_LIMIT: u32 = 3;

pub(crate) fn behavior(text: &str) -> Behavior<Game> {
    let tree = Tree::parse(text).unwrap();
    Behavior::builder(&tree)
        .registry(&registry(&tree))
        .recursion_limit(RECURSION_LIMIT)
        .signal_limit(SIGNAL_LIMIT)
        .build()
        .unwrap()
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
