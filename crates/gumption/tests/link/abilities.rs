//! A worker's ability, which is an agent of another behavior inside one of the worker's actions.

use gumption::{
    __private::ReplaySnapshot,
    Agent, Badge, Behavior, DebugLink, EntityId, Status, Tick, Tree,
    jobs::{self, JobBoard, Request, Worker},
    record::Recording,
};
use gumption_link::{
    Directory, Game,
    message::{Abilities, Breakpoint, Mark, NodeName, Search, Trigger},
};

use crate::support::SECOND;

const TREES: &str = "tree mason
  selector
    work
    wait 1s @idle

tree build site
  sequence
    has_bricks? $site
    lay @laying
    check 6 / $site > 0
";

struct Mason {
    who: u64,
    jobs: JobBoard<Self, EntityId>,
}

#[gumption::tasks]
impl Mason {
    fn work(&mut self, tick: &mut Tick) -> Status {
        jobs::work(self, tick.dt())
    }

    #[abort(work)]
    fn interrupt(&mut self) {
        jobs::interrupt(self);
    }

    fn has_bricks(&self, site: i64) -> bool {
        site != 2
    }

    fn lay(&mut self, tick: &mut Tick) -> Status {
        if tick.elapsed() >= SECOND * 3 { Status::Success } else { Status::Running }
    }
}

impl Worker for Mason {
    type Tasks = Self;
    type Resource = EntityId;

    fn id(&self) -> EntityId {
        EntityId(self.who)
    }

    fn jobs(&self) -> &JobBoard<Self, EntityId> {
        &self.jobs
    }

    fn jobs_mut(&mut self) -> &mut JobBoard<Self, EntityId> {
        &mut self.jobs
    }
}

/// Only the last of its masons has the job.
struct Yard {
    context: Mason,
    masons: Vec<Agent<Mason>>,
    link: DebugLink,
    game: Game,
    _folder: tempfile::TempDir,
}

const BUILD: u64 = 2;

impl Yard {
    fn new(masons: u64) -> Self {
        let [mason, build] = ["mason", "build"].map(|name| {
            let mut tree = Tree::parse(TREES).unwrap();
            tree.set_main(name).unwrap();
            Behavior::<Mason>::new(&tree).unwrap()
        });
        let (folder, mut jobs) = (tempfile::tempdir().unwrap(), JobBoard::new());
        let link = DebugLink::named_in("yard", folder.path()).unwrap();
        link.attach(&mason);
        link.attach(&build);
        jobs.add_job("mason", [("build", &build)]).unwrap();
        jobs.set_job(EntityId(masons - 1), "mason").unwrap();
        let (game, masons) =
            (Directory::at(folder.path()).games().remove(0), (0..masons).map(|_| mason.spawn()).collect());
        let mut yard = Self { context: Mason { who: 0, jobs }, masons, link, game, _folder: folder };
        yard.find("");
        yard.frame();
        yard
    }

    fn post(&mut self, site: i64) {
        self.context.jobs.post(Request::new("build").with("site", site)).unwrap();
    }

    fn frame(&mut self) {
        assert!(!self.link.is_paused());
        for (who, mason) in (0..).zip(&mut self.masons) {
            self.context.who = who;
            mason.describe(|| Badge::new(format_args!("Mason {who}")));
            mason.tick(SECOND, &mut self.context);
        }
        self.context.jobs.tick(SECOND);
    }

    fn find(&self, words: &str) -> gumption_link::message::Found {
        self.game.find(Search { words: words.into(), most_listed: 9, ..Search::default() }).unwrap()
    }

    fn select_worker(&self) -> u64 {
        let id = self.find(&format!("Mason {}", self.masons.len() - 1)).listed[0].id;
        self.game.watch(Some(id)).unwrap();
        id
    }

    fn break_at(&self, index: usize, trigger: Trigger, any_agent: bool, condition: &str) {
        let breakpoint = Breakpoint { node: in_build(index), trigger, any_agent, condition: condition.into() };
        assert_eq!(self.game.set_breakpoints(BUILD, 0, vec![breakpoint]).unwrap(), [None]);
    }
}

fn in_build(index: usize) -> NodeName {
    NodeName { tree: "build".into(), index }
}

fn why(abilities: &Abilities, worker_tick: u64) -> String {
    let span = abilities.spans.iter().rfind(|span| span.worker_tick <= worker_tick).unwrap();
    let mut replay = Recording::from_bytes(&abilities.recording).unwrap().replay().unwrap();
    replay.explain(span.first + worker_tick - span.worker_tick).unwrap().why().to_string()
}

#[test]
fn a_worker_is_found_by_its_ability_which_is_not_listed() {
    for masons in [3, 700] {
        let mut yard = Yard::new(masons);
        yard.post(1);
        yard.frame();
        for words in ["@laying", "work lay", "\"build 1\"", "mason $site == 1"] {
            let found = yard.find(words);
            assert_eq!((found.known as u64, found.matching), (masons, 1), "{words}");
            assert_eq!((&*found.listed[0].doing, found.listed[0].path.join("/")), ("work", "build 1/laying".into()));
        }
        let ability = yard.game.snapshot(yard.select_worker()).unwrap().ability.unwrap();
        let state = ReplaySnapshot::from_bytes(&ability.state).unwrap();
        assert_eq!(state.activity().keys().collect::<Vec<_>>(), [("site", Some(&1.into()))]);
        assert_eq!(yard.game.statistics(BUILD).unwrap().agents, 1);
        (0..3).for_each(|_| yard.frame());
        assert_eq!(yard.find("build").matching, 0);
    }
}

#[test]
fn a_workers_abilities_are_recorded_with_it_even_one_that_fails_in_its_first_tick() {
    for masons in [3, 700] {
        let mut yard = Yard::new(masons);
        yard.select_worker();
        [1, 2].into_iter().for_each(|site| yard.post(site));
        let (mut cursors, mut bytes, mut spans) =
            (Vec::new(), Vec::new(), Vec::<gumption_link::message::AbilitySpan>::new());
        for _ in 0..4 {
            yard.frame();
            let watched = yard.game.look_since(cursors).unwrap().watched.unwrap();
            let abilities = watched.abilities.unwrap();
            assert_eq!(abilities.is_new, bytes.is_empty());
            bytes.extend(abilities.recording);
            spans.retain(|old| abilities.spans.iter().all(|new| new.first != old.first));
            spans.extend(abilities.spans);
            cursors = vec![watched.cursor];
        }
        let told: Vec<_> = spans.iter().map(|span| (&*span.name, span.count, span.node.index, span.behavior)).collect();
        assert_eq!(told, [("build 1", 3, 1, BUILD), ("build 2", 1, 1, BUILD)]);
        let (start, abilities) = (spans[0].worker_tick, Abilities { is_new: true, recording: bytes, spans });
        assert!(why(&abilities, start + 1).contains("doing `lay`"));
        assert!(why(&abilities, start + 3).contains("`has_bricks` was false"));
    }
}

#[test]
fn a_breakpoint_in_an_ability_stops_for_its_worker() {
    for (masons, any_agent) in [(3, false), (3, true), (700, false), (700, true)] {
        let mut yard = Yard::new(masons);
        if !any_agent {
            yard.select_worker();
        }
        yard.break_at(1, Trigger::Start, any_agent, "$site == 2");
        [1, 2].into_iter().for_each(|site| yard.post(site));
        (0..4).for_each(|_| yard.frame());
        assert!(yard.link.is_paused());
        let state = yard.game.look_since(Vec::new()).unwrap();
        let (hit, watched) = (&state.hits[0], state.watched.as_ref().or(state.others.first()).unwrap());
        assert_eq!((hit.is_in_ability, hit.behavior, &hit.node), (true, BUILD, &in_build(1)));
        assert_eq!(hit.agent.name, format!("Mason {}", masons - 1));
        assert!(crate::support::why(watched, hit.tick).contains("`work`"));
        assert!(why(watched.abilities.as_ref().unwrap(), hit.tick).contains("`has_bricks` was false"));
    }
}

#[test]
fn a_forced_result_reaches_the_selected_workers_ability() {
    let mut yard = Yard::new(2);
    yard.select_worker();
    yard.game.mark(BUILD, 0, vec![(in_build(1), Mark::Result(true))]).unwrap();
    yard.post(2);
    yard.frame();
    assert_eq!(yard.find("@laying").matching, 1);
}

#[test]
fn a_worker_keeps_the_fault_of_an_ability_that_is_gone() {
    let mut yard = Yard::new(2);
    yard.post(0);
    (0..3).for_each(|_| yard.frame());
    let found = yard.find("is:faulting");
    assert_eq!((found.matching, &*found.listed[0].name, yard.find("build").matching), (1, "Mason 1", 0));
}
