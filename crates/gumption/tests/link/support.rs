use std::{fs, path::PathBuf, sync::mpsc, thread, time::Duration};

use gumption::{
    Agent, Badge, Behavior, Blackboard, Crowd, DebugLink, Plain, Registry, Status, Tree, record::Recording,
};
use gumption_link::{
    Directory, Game,
    message::{Breakpoint, Found, GameState, Mark, NodeName, Search, Trigger, Watched},
};
use tempfile::TempDir;

pub(crate) const SECOND: Duration = Duration::from_secs(1);

/// Its nodes are numbered from 0, as they stand.
pub(crate) const GUARD: &str = "tree guard
  selector
    sequence reactive @hunt
      sees?
      chase
    sequence @rounds
      step!
      wait 2s
";
pub(crate) const HUNT: usize = 1;
pub(crate) const SEES: usize = 2;
pub(crate) const CHASE: usize = 3;
pub(crate) const ROUNDS: usize = 4;
pub(crate) const WAIT: usize = 6;

#[derive(Clone, Default, Debug, PartialEq)]
pub(crate) struct Body {
    pub sees: bool,
    pub log: Vec<&'static str>,
}

pub(crate) type Mind = Plain<Body>;

pub(crate) fn build(tree: &Tree) -> Behavior<Mind> {
    let mut registry = Registry::<Mind>::new();
    registry.bind("sees").condition(|body| body.sees);
    registry.bind("alarm").scorer(|body| f64::from(u8::from(body.sees)));
    registry.bind("step").instant(|body, _| body.log.push("step"));
    // It prints no backtrace, which can take longer than the page's lease lasts.
    registry.bind("panic").instant(|body, _| {
        if body.sees {
            std::panic::resume_unwind(Box::new("a task panics"))
        }
    });
    let chase = registry.bind("chase").action(|body, _| {
        body.log.push("chase");
        Status::Running
    });
    chase.on_abort(|body| body.log.push("abort"));
    registry.bind("doze").action(|_, _| gumption::Progress::Sleep(Duration::from_secs(1000)));
    Behavior::builder(tree).registry(&registry).build().unwrap()
}

/// A game with its link, and an editor's end of it.
pub(crate) struct Rig {
    pub link: DebugLink,
    pub behavior: Behavior<Mind>,
    pub game: Game,
    pub folder: TempDir,
}

impl Rig {
    pub(crate) fn new(text: &str) -> Self {
        Self::with(&[("tree.bt", text)], |_| {})
    }

    /// The first file is the entry's.
    pub(crate) fn with(files: &[(&str, &str)], prepare: impl FnOnce(&mut Tree)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        let mut tree = Tree::load(folder.path().join(files[0].0)).unwrap();
        prepare(&mut tree);
        let (behavior, link) = (build(&tree), DebugLink::named_in("test", folder.path()).unwrap());
        link.attach(&behavior);
        Self { link, behavior, game: Directory::at(folder.path()).games().remove(0), folder }
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, text).unwrap();
        path
    }

    pub(crate) fn find(&self, words: &str) -> Found {
        self.game.find(Search { words: words.into(), most_listed: 10, most_mapped: 10, ..Search::default() }).unwrap()
    }

    pub(crate) fn look(&self) -> GameState {
        self.game.look_since(Vec::new()).unwrap()
    }

    /// A fresh agent that is watched. Its ticks are never held.
    pub(crate) fn watched(&self) -> Agent<Mind> {
        self.link.is_paused();
        self.watched_and_held()
    }

    pub(crate) fn watched_and_held(&self) -> Agent<Mind> {
        let mut agent = self.behavior.spawn();
        self.find("");
        agent.describe(|| gumption::Badge::new("watched"));
        self.game.watch(Some(self.find("watched").listed[0].id)).unwrap();
        agent
    }

    pub(crate) fn mark(&self, marks: &[(usize, Mark)]) {
        let behavior = self.look().behaviors.remove(0);
        let marks = marks.iter().map(|&(index, mark)| (NodeName { tree: behavior.name.clone(), index }, mark));
        self.game.mark(behavior.id, behavior.version, marks.collect()).unwrap();
    }

    /// Replaces the breakpoints of the first behavior, and says why each was refused.
    pub(crate) fn break_at(&self, breakpoints: &[(usize, Trigger, Whom, &str)]) -> Vec<Option<String>> {
        let behavior = self.look().behaviors.remove(0);
        let breakpoints = breakpoints.iter().map(|&(index, trigger, whom, condition)| Breakpoint {
            node: NodeName { tree: behavior.name.clone(), index },
            trigger,
            any_agent: whom == Whom::Anybody,
            condition: condition.into(),
        });
        self.game.set_breakpoints(behavior.id, behavior.version, breakpoints.collect()).unwrap()
    }

    /// The names of the first agents that a search lists.
    pub(crate) fn names(&self, words: &str) -> Vec<String> {
        self.find(words).listed.into_iter().map(|agent| agent.name).collect()
    }

    pub(crate) fn select(&self, name: &str) -> u64 {
        let id = self.find(name).listed[0].id;
        self.game.watch(Some(id)).unwrap();
        id
    }

    pub(crate) fn recording(&self) -> Recording {
        Recording::from_bytes(&self.look().watched.unwrap().recording).unwrap()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whom {
    Selected,
    Anybody,
}

/// The guards of a game, which keeps them in a crowd or each by itself. Guard `n` has the name `Guard n`.
pub(crate) enum Guards {
    Crowd(Crowd<Mind, Body>),
    Lone(Vec<(Agent<Mind>, Body)>),
}

/// Too many for all to be recorded.
pub(crate) const MANY: usize = 1500;

impl Guards {
    pub(crate) fn new(behavior: &Behavior<Mind>, count: usize, is_crowd: bool) -> Self {
        if !is_crowd {
            return Self::Lone((0..count as u64).map(|seed| (behavior.spawn_seeded(seed), Body::default())).collect());
        }
        let mut crowd = Crowd::new(behavior);
        (0..count).for_each(|_| _ = crowd.spawn(Body::default()));
        Self::Crowd(crowd)
    }

    /// One second, in which each is first given its number, its body and its keys. The game takes their faults.
    pub(crate) fn frame(&mut self, mut prepare: impl FnMut(usize, &mut Body, Blackboard<'_>)) {
        let badge = |index| Badge::new(format_args!("Guard {index}")).at(index as f32, 1.0);
        match self {
            Self::Crowd(crowd) => drop(crowd.tick(SECOND, |agent, body| {
                let index = agent.handle().index();
                prepare(index, body, agent.blackboard());
                agent.describe(|| badge(index));
                agent.tick(body);
                agent.take_fault();
            })),
            Self::Lone(agents) => agents.iter_mut().enumerate().for_each(|(index, (agent, body))| {
                prepare(index, body, agent.blackboard());
                agent.describe(|| badge(index));
                agent.tick(SECOND, body);
                agent.take_fault();
            }),
        }
    }

    /// A frame in which these see the player.
    pub(crate) fn see(&mut self, sees: impl Fn(usize) -> bool) {
        self.frame(|index, body, _| body.sees = sees(index));
    }

    /// All that the game could tell them apart by.
    pub(crate) fn state(&self) -> (Vec<u64>, Vec<Body>) {
        match self {
            Self::Crowd(crowd) => (vec![crowd.state_hash()], crowd.iter().map(|(.., body)| body.clone()).collect()),
            Self::Lone(agents) => agents.iter().map(|(agent, body)| (agent.state_hash(), body.clone())).unzip(),
        }
    }
}

/// Plays a test with a few agents and with many, in a crowd and alone. The page is there, and they have yet to tick.
pub(crate) fn in_each_game(tree: &str, test: impl Fn(&Rig, Guards, usize)) {
    for (count, is_crowd) in [(20, false), (20, true), (MANY, false), (MANY, true)] {
        println!("{count} agents, in a crowd: {is_crowd}");
        let rig = Rig::new(tree);
        rig.link.is_paused();
        rig.find("");
        thread::scope(|scope| {
            // It keeps the lease on a busy machine, and asks nothing of the agents.
            let (_alive, ended) = mpsc::channel::<()>();
            let rig = &rig;
            scope.spawn(move || {
                while ended.recv_timeout(SECOND / 2) == Err(mpsc::RecvTimeoutError::Timeout) {
                    rig.game.unwatch(0).unwrap();
                }
            });
            test(rig, Guards::new(&rig.behavior, count, is_crowd), count);
        });
    }
}

/// Why a watched agent did what it did in a tick, by its whole recording.
pub(crate) fn why(watched: &Watched, tick: u64) -> String {
    Recording::from_bytes(&watched.recording).unwrap().replay().unwrap().explain(tick).unwrap().why().to_string()
}

pub(crate) fn doing(agent: &Agent<Mind>) -> String {
    agent.active().map(|place| place.node().to_string()).collect()
}

#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let mut tries = (0..6000).inspect(|_| thread::sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| holds()), "it never came about");
}
