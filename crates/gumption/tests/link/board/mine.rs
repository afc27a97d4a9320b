//! A game with a job board, whose workers and abilities are in one file.

use std::{fs, path::PathBuf};

use gumption::{
    Agent, Badge, Behavior, DebugLink, EntityId, Plain, Registry, Tree,
    jobs::{self, JobBoard, Request, Worker},
};
use gumption_link::{
    Directory, Game,
    board::{BoardInfo, JobSearch},
};
use tempfile::TempDir;

use crate::support::{SECOND, eventually};

pub(super) const TREES: &str = "tree miner
  selector
    work
    wait 2s

tree dig face
  sequence
    enter!
    wait 1h

tree blast face
  running
";
pub(super) const ANN: EntityId = EntityId(70);
pub(super) const BOB: EntityId = EntityId(71);
/// Digging there fails, and nobody will go to the next.
pub(super) const FLOODED: EntityId = EntityId(1);
pub(super) const FAR: EntityId = EntityId(2);

type Mind = Plain<World>;

pub(super) struct World {
    pub jobs: JobBoard<Mind>,
    turn: EntityId,
}

impl Worker for World {
    type Tasks = Mind;
    type Resource = EntityId;

    fn id(&self) -> EntityId {
        self.turn
    }

    fn jobs(&self) -> &JobBoard<Mind> {
        &self.jobs
    }

    fn jobs_mut(&mut self) -> &mut JobBoard<Mind> {
        &mut self.jobs
    }

    fn cost(&self, request: &Request) -> Option<f32> {
        (request.get("face") != Some(FAR)).then_some(0.0)
    }
}

impl World {
    fn enter(&mut self) -> Result<(), &'static str> {
        let face = self.jobs.assignment(self.turn).and_then(|(_, request)| request.get("face"));
        let face = face.filter(|&face| face != FLOODED).ok_or("flooded")?;
        self.jobs.reserve(self.turn, face, 3, 5);
        Ok(())
    }
}

pub(super) struct Mine {
    pub world: World,
    pub link: DebugLink,
    pub game: Game,
    pub file: PathBuf,
    pub miner: Behavior<Mind>,
    pub dig: Behavior<Mind>,
    pub agents: Vec<(EntityId, &'static str, Agent<Mind>)>,
    pub folder: TempDir,
}

impl Mine {
    /// Ann and Bob dig, and nobody blasts.
    pub(super) fn new() -> Self {
        let mut registry = Registry::<Mind>::new();
        let work = registry.bind("work").action(|world, tick| jobs::work(world, tick.dt()));
        work.on_abort(jobs::interrupt);
        registry.bind("enter").instant(|world, _| world.enter());

        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("mine.bt");
        fs::write(&file, TREES).unwrap();
        let [miner, dig, blast] = ["miner", "dig", "blast"].map(|name| {
            let mut tree = Tree::load(&file).unwrap();
            tree.set_main(name).unwrap();
            Behavior::builder(&tree).registry(&registry).build().unwrap()
        });
        let mut jobs = JobBoard::new();
        jobs.set_back_off(60 * SECOND, 60 * SECOND);
        jobs.add_job("miner", [("dig", &dig)]).unwrap();
        jobs.add_job("blaster", [("blast", &blast)]).unwrap();
        [ANN, BOB].into_iter().for_each(|worker| jobs.set_job(worker, "miner").unwrap());

        let link = DebugLink::named_in("mine", folder.path()).unwrap();
        link.attach(&miner);
        link.show_jobs("mine", &jobs);
        link.is_paused();
        let agents = [(ANN, "Ann"), (BOB, "Bob")].map(|(id, name)| (id, name, miner.spawn())).into();
        let game = Directory::at(folder.path()).games().remove(0);
        Self { world: World { jobs, turn: ANN }, link, game, file, miner, dig, agents, folder }
    }

    pub(super) fn post(&mut self, kind: &str, face: EntityId) {
        self.world.jobs.post(Request::new(kind).with("face", face)).unwrap();
    }

    /// One second, with or without a page.
    pub(super) fn play(&mut self) {
        for (id, name, agent) in &mut self.agents {
            self.world.turn = *id;
            agent.describe(|| Badge::new(name));
            agent.tick(SECOND, &mut self.world);
        }
        self.world.jobs.tick(SECOND);
        self.link.show_jobs("mine", &self.world.jobs);
    }

    /// One second, with a page.
    pub(super) fn frame(&mut self) {
        self.game.jobs(JobSearch::default()).unwrap();
        self.play();
    }

    /// Waits until the link has the board as it is now.
    pub(super) fn search(&self, search: JobSearch) -> BoardInfo {
        let mut found = None;
        eventually(|| {
            self.link.show_jobs("mine", &self.world.jobs);
            found = self.game.jobs(search.clone()).unwrap();
            found.as_ref().is_some_and(|found| found.seconds == self.world.jobs.clock().as_secs_f64())
        });
        found.unwrap()
    }

    pub(super) fn find(&self, words: &str) -> BoardInfo {
        self.search(JobSearch { words: words.into(), most: 10, ..JobSearch::default() })
    }
}
