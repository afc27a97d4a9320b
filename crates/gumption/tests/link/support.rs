use std::{fs, path::PathBuf, thread, time::Duration};

use gumption::{Agent, Behavior, DebugLink, Plain, Registry, Status, Tree, record::Recording};
use gumption_link::{
    Directory, Game,
    message::{Cursor, Found, GameState, Mark, NodeName, Search},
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
        self.game.look(Cursor::default()).unwrap()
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

    pub(crate) fn recording(&self) -> Recording {
        Recording::from_bytes(&self.look().watched.unwrap().recording).unwrap()
    }
}

pub(crate) fn doing(agent: &Agent<Mind>) -> String {
    agent.active().map(|place| place.node().to_string()).collect()
}

#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let mut tries = (0..6000).inspect(|_| thread::sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| holds()), "it never came about");
}
