//! A world that logs its calls, and short ways to run a tree and read its errors.

use std::{sync::Arc, time::Duration};

use gumption::{Agent, Behavior, Blackboard, EntityId, Error, KeyError, Output, Status, Tick, Tree, Value};

pub(crate) const DT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct World {
    pub log: Vec<String>,
    /// One for each enemy.
    pub threats: Vec<f64>,
}

pub(crate) struct Path(pub u32);

#[gumption::tasks]
impl World {
    fn say(&mut self, what: Value) {
        self.log.push(what.as_text().map_or(what.to_string(), String::from));
    }

    fn work(&mut self, tick: &mut Tick, on: Value) -> Status {
        self.log.extend(tick.is_first().then(|| format!("start {on}")));
        Status::Running
    }

    #[abort(work)]
    fn stop(&mut self, on: Value) {
        self.log.push(format!("abort {on}"));
    }

    fn walk(&mut self, _: &mut Tick, speed: f32) -> Status {
        self.log.push(format!("walk {speed}"));
        Status::Running
    }

    #[abort(walk)]
    fn halt(&mut self, speed: f32) {
        self.log.push(format!("halt {speed}"));
    }

    fn plan(&mut self, board: &mut Blackboard, steps: u32, into: Output<Arc<Path>>) -> Result<(), KeyError> {
        self.log.push("plan".into());
        board.write(into, Arc::new(Path(steps)))
    }

    fn is_short(&self, path: Arc<Path>) -> bool {
        path.0 < 5
    }

    #[task(targets)]
    fn enemies(&self, index: usize) -> Option<EntityId> {
        (index < self.threats.len()).then_some(EntityId(index as u64))
    }

    fn threat(&self, of: EntityId) -> f64 {
        self.threats[of.0 as usize]
    }
}

pub(crate) struct Run {
    pub agent: Agent<World>,
    pub world: World,
}

impl Run {
    pub(crate) fn new(lines: &str) -> Self {
        Self::of(Behavior::new(&bt(lines)))
    }

    pub(crate) fn of(behavior: Result<Behavior<World>, Error>) -> Self {
        Self { agent: behavior.unwrap_or_else(|error| panic!("{error}")).spawn(), world: World::default() }
    }

    pub(crate) fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.agent.blackboard().set(key, value).unwrap();
        self
    }

    pub(crate) fn get(&mut self, key: &str) -> Option<Value> {
        self.agent.blackboard().get(key)
    }

    /// Plays one whole tick, and gives the calls and the result: `a, b -> Running`.
    pub(crate) fn tick(&mut self) -> String {
        let mut status = self.agent.tick(DT, &mut self.world);
        while self.agent.is_suspended() {
            status = self.agent.tick(Duration::ZERO, &mut self.world);
        }
        format!("{} -> {status:?}", std::mem::take(&mut self.world.log).join(", ")).trim_start().into()
    }

    pub(crate) fn fault(&mut self) -> String {
        self.agent.take_fault().expect("there is a fault").to_string()
    }
}

/// A file whose `main` has these lines from line 2 on, up to the next `tree` line.
pub(crate) fn bt(lines: &str) -> Tree {
    let text = format!("tree main\n  {}", lines.replace('\n', "\n  ").replace("\n  tree ", "\ntree "));
    Tree::read("t.bt", text.as_bytes())
}

/// Why the tree cannot be built, each as `line:column message`.
pub(crate) fn errors(lines: &str) -> Vec<String> {
    let error = Behavior::<World>::new(&bt(lines)).expect_err(lines);
    let brief = |problem: &gumption::Diagnostic| {
        let at = problem.position().unwrap();
        format!("{}:{} {}", at.line(), at.column(), problem.message())
    };
    error.diagnostics().iter().map(brief).collect()
}
