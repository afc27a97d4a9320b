//! A world that logs its calls, and short ways to run trees in it.

use std::{mem, time::Duration};

use gumption::{
    Agent, Behavior, Crowd, Explainer, Frame, Handle, Options, Progress, Random, Registry, Status, Tick, Tree, Value,
};

#[derive(Clone, Default)]
pub(crate) struct World {
    pub log: Vec<String>,
    pub alarm: bool,
}

#[gumption::tasks]
impl World {
    fn alarm(&self) -> bool {
        self.alarm
    }

    /// A condition that shows when it is asked.
    #[task(condition)]
    fn look(&mut self) -> bool {
        self.say("look");
        self.alarm
    }

    pub(crate) fn say(&mut self, words: &str) {
        self.log.push(words.into());
    }

    /// Never ends. Logs `id` and the ticks of this run so far.
    fn work(&mut self, ticks: &mut u32, id: &str) -> Status {
        *ticks += 1;
        self.say(&format!("{id}{ticks}"));
        Status::Running
    }

    /// Never ends. Logs the milliseconds that it is handed, and sleeps for `span`, or with none until it is woken.
    fn nap(&mut self, tick: &mut Tick, id: &str, span: Option<Duration>) -> Progress {
        self.say(&format!("{id}+{}", tick.dt().as_millis()));
        span.map_or(Progress::SleepUntilWoken, Progress::Sleep)
    }

    #[abort(work, nap)]
    fn stop(&mut self, id: &str) {
        self.say(&format!("abort {id}"));
    }

    #[pause(work, nap)]
    fn hold_still(&mut self, id: &str) {
        self.say(&format!("pause {id}"));
    }

    /// Logs a value.
    fn show(&mut self, value: Value) {
        self.say(&value.to_string());
    }

    /// Offers 1, 2 and 3.
    #[task(targets)]
    fn posts(&self, index: usize) -> Option<i64> {
        (index < 3).then_some(index as i64 + 1)
    }

    /// Logs a number below 1,000.
    fn roll(&mut self, mut random: Random) {
        self.say(&random.below(1000).to_string());
    }

    /// The calls since it was last asked.
    #[task(skip)]
    pub(crate) fn calls(&mut self) -> String {
        mem::take(&mut self.log).join(", ")
    }
}

pub(crate) fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A tree with this body.
pub(crate) fn bt(body: &str) -> Tree {
    let lines: Vec<_> = body.lines().map(|line| format!("  {line}\n")).collect();
    Tree::parse(&format!("tree main\n{}", lines.concat())).unwrap()
}

pub(crate) fn behavior(body: &str) -> Behavior<World> {
    behavior_with(body, |_| {})
}

pub(crate) fn behavior_with(body: &str, bind: impl FnOnce(&mut Registry<World>)) -> Behavior<World> {
    let mut registry = Registry::new();
    bind(&mut registry);
    Behavior::builder(&bt(body)).registry(&registry).build().unwrap()
}

/// One agent and its world.
#[derive(Clone)]
pub(crate) struct Run {
    pub agent: Agent<World>,
    pub world: World,
}

impl Run {
    pub(crate) fn new(behavior: &Behavior<World>) -> Self {
        Self { agent: behavior.spawn(), world: World::default() }
    }

    pub(crate) fn tick(&mut self, millis: u64) -> Status {
        self.agent.tick(ms(millis), &mut self.world)
    }

    /// Ticks, and returns the calls since they were last asked for.
    pub(crate) fn calls(&mut self, millis: u64) -> String {
        self.tick(millis);
        self.world.calls()
    }

    /// Ticks, and returns the explainer's answer.
    pub(crate) fn why(&mut self, millis: u64, explainer: &mut Explainer) -> String {
        self.agent.tick_with(ms(millis), &mut self.world, Options::new().trace(&mut *explainer));
        explainer.why().to_string()
    }

    /// What an explainer says of the node with this label.
    pub(crate) fn why_not(&self, label: &str, explainer: &Explainer) -> String {
        explainer.why_node(self.agent.behavior().tree().find(label).unwrap().id()).to_string()
    }

    pub(crate) fn reset(&mut self) {
        self.agent.reset(&mut self.world);
    }
}

pub(crate) fn crowd_of<const N: usize>(behavior: &Behavior<World>) -> (Crowd<World, World>, [Handle; N]) {
    let mut crowd = Crowd::new(behavior);
    let handles = [(); N].map(|()| crowd.spawn(World::default()));
    (crowd, handles)
}

pub(crate) fn frame(crowd: &mut Crowd<World, World>, millis: u64) -> Frame {
    crowd.tick(ms(millis), |member, world| _ = member.tick(world))
}

/// Runs a frame, and returns each agent's calls.
pub(crate) fn frame_calls(crowd: &mut Crowd<World, World>, millis: u64) -> Vec<String> {
    frame(crowd, millis);
    let handles: Vec<_> = crowd.iter().map(|(handle, ..)| handle).collect();
    handles.into_iter().map(|handle| crowd.data_mut(handle).unwrap().calls()).collect()
}
