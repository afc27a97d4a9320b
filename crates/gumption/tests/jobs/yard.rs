//! A small game for the tests: workers with a borrowing context, piles of material, and a log of their actions.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    time::Duration,
};

use gumption::{
    Agent, Behavior, EntityId, Status, Tick, Tree,
    jobs::{self, Event, JobBoard, Request, RequestId, State, Worker},
};

pub(crate) const SECOND: Duration = Duration::from_secs(1);
pub(crate) const ANN: EntityId = EntityId(1);
pub(crate) const BOB: EntityId = EntityId(2);

const WORKER: &str = "
tree worker
  key $hungry bool initial=false
  selector
    sequence reactive
      check $hungry
      running
    sequence
      find_work!
      work
    idle
";

pub(crate) type Jobs = JobBoard<Hand<'static>, u8>;

#[derive(Clone, Default)]
pub(crate) struct World {
    pub piles: [u32; 3],
    pub built: u32,
    /// What each worker's running `toil` has taken from which pile.
    pub carried: BTreeMap<EntityId, (u8, u32)>,
    /// Where each worker stands. One that stands nowhere takes requests in their order.
    pub places: BTreeMap<EntityId, f32>,
    /// The same, for requests that have a position.
    pub positions: BTreeMap<EntityId, [f32; 3]>,
    pub priced: Cell<usize>,
    /// The `at` of each request that was refused.
    pub refused: RefCell<Vec<f32>>,
    pub log: Vec<String>,
}

pub(crate) struct Hand<'a> {
    pub id: EntityId,
    pub jobs: &'a mut Jobs,
    pub world: &'a mut World,
}

impl Worker for Hand<'_> {
    type Tasks = Hand<'static>;
    type Resource = u8;

    fn id(&self) -> EntityId {
        self.id
    }

    fn jobs(&self) -> &Jobs {
        self.jobs
    }

    fn jobs_mut(&mut self) -> &mut Jobs {
        self.jobs
    }

    fn position(&self) -> Option<[f32; 3]> {
        self.world.positions.get(&self.id).copied()
    }

    /// The distance to `at`, if that is within 100.
    fn cost(&self, request: &Request) -> Option<f32> {
        self.world.priced.update(|count| count + 1);
        let Some((here, there)) = self.world.places.get(&self.id).zip(request.get::<f32>("at")) else {
            return Some(0.0);
        };
        let distance = (here - there).abs();
        if distance > 100.0 {
            self.world.refused.borrow_mut().push(there);
            return None;
        }
        Some(distance)
    }

    fn prepare(&mut self, ability: &mut Agent<Hand<'static>>) {
        assert_eq!(ability.blackboard().get("unready"), None::<bool>);
        // Most abilities have no such key.
        _ = ability.blackboard().set("me", self.id);
    }
}

#[gumption::tasks]
impl Hand<'_> {
    #[task(skip)]
    fn say(&mut self, what: &str) {
        self.world.log.push(format!("{} {what}", self.id.0));
    }

    fn find_work(&mut self) -> bool {
        jobs::find(self)
    }

    fn work(&mut self, tick: &mut Tick) -> Status {
        jobs::work(self, tick.dt())
    }

    #[abort(work)]
    fn down_tools(&mut self) {
        jobs::interrupt(self);
    }

    fn idle(&mut self, _: &mut Tick) -> Status {
        Status::Running
    }

    #[abort(idle)]
    fn get_up(&mut self) {
        self.say("gets up");
    }

    /// Picks up what it has reserved of a pile, and after `seconds` builds with it.
    fn toil(&mut self, tick: &mut Tick, #[default(3)] seconds: u64, #[default(0)] pile: u8) -> Status {
        if tick.is_first() {
            let amount = Some(self.jobs.held(self.id, &pile)).filter(|&held| held != u32::MAX).unwrap_or(0);
            self.world.piles[pile as usize] -= amount;
            if amount > 0 {
                self.jobs.release(self.id, &pile);
            }
            assert_eq!(self.world.carried.insert(self.id, (pile, amount)), None, "a start with no end");
            self.say("starts");
        }
        if tick.elapsed() < Duration::from_secs(seconds) {
            return Status::Running;
        }
        self.world.built += self.world.carried.remove(&self.id).expect("a finish with no start").1;
        self.say("finishes");
        Status::Success
    }

    #[abort(toil)]
    fn put_back(&mut self) {
        let (pile, amount) = self.world.carried.remove(&self.id).expect("an abort with no start");
        self.world.piles[pile as usize] += amount;
        let holds = self.jobs.reservations().filter(|&(worker, ..)| worker == self.id).count();
        self.say(&format!("is aborted holding {holds}"));
    }

    #[pause(toil)]
    fn lean_on_shovel(&mut self) {
        self.say("pauses");
    }

    fn reserve(&mut self, pile: u8, amount: u32) -> Result<(), &'static str> {
        let held = self.jobs.reserve(self.id, pile, amount, self.world.piles[pile as usize]);
        if held > 0 { Ok(()) } else { Err("no material") }
    }

    fn claim(&mut self, place: u8) -> Result<(), &'static str> {
        if self.jobs.claim(self.id, place) { Ok(()) } else { Err("occupied") }
    }

    fn abandon(&mut self) -> bool {
        self.jobs.abandon(self.id, "flooded")
    }

    fn quit(&mut self) {
        self.jobs.dismiss(self.id);
    }

    fn knock_off(&mut self) {
        jobs::interrupt(self);
    }

    fn trip(&mut self, tick: &mut Tick) -> Status {
        assert!(tick.is_first(), "tripped");
        Status::Running
    }

    #[abort(trip)]
    fn stand_up(&mut self) {
        self.say("stands up");
    }

    fn hold(&mut self, _: &mut Tick, what: String) -> Status {
        _ = what;
        Status::Running
    }

    #[abort(hold)]
    fn let_go(&mut self, what: String) {
        self.say(&format!("drops the {what}"));
        assert!(!what.starts_with("glass"), "the {what} broke");
    }

    fn faint(&mut self) {
        panic!("fainted");
    }
}

pub(crate) fn behavior(text: &str) -> Behavior<Hand<'static>> {
    Behavior::new(&Tree::parse(text).unwrap()).unwrap()
}

#[derive(Clone, Default)]
pub(crate) struct Yard {
    pub jobs: Jobs,
    pub world: World,
    pub agents: BTreeMap<EntityId, Agent<Hand<'static>>>,
}

impl Yard {
    /// These workers have the job `builder`, whose one ability serves `build`. Nobody has the job `idler`.
    pub(crate) fn new(ability: &str, workers: &[EntityId]) -> Self {
        let mut yard = Self::default();
        yard.jobs.add_job("builder", [("build", &behavior(ability))]).unwrap();
        yard.jobs.add_job("idler", []).unwrap();
        workers.iter().for_each(|&worker| yard.hire(worker, "builder"));
        yard
    }

    pub(crate) fn hire(&mut self, worker: EntityId, job: &str) {
        self.agents.insert(worker, behavior(WORKER).spawn());
        self.jobs.set_job(worker, job).unwrap();
    }

    pub(crate) fn hand(&mut self, id: EntityId) -> Hand<'_> {
        Hand { id, jobs: &mut self.jobs, world: &mut self.world }
    }

    pub(crate) fn despawn(&mut self, worker: EntityId) {
        self.agents.remove(&worker).unwrap().despawn(&mut self.hand(worker));
        self.jobs.dismiss(worker);
    }

    pub(crate) fn set_hungry(&mut self, worker: EntityId, is_hungry: bool) {
        self.agents.get_mut(&worker).unwrap().blackboard().set("hungry", is_hungry).unwrap();
    }

    pub(crate) fn post(&mut self) -> RequestId {
        self.jobs.post(Request::new("build")).unwrap()
    }

    pub(crate) fn post_at(&mut self, at: f32) -> RequestId {
        self.jobs.post(Request::new("build").with("at", at)).unwrap()
    }

    pub(crate) fn state(&self, id: RequestId) -> Option<State> {
        self.jobs.request(id).map(|(_, state)| state)
    }

    pub(crate) fn assignment(&self, worker: EntityId) -> Option<RequestId> {
        self.jobs.assignment(worker).map(|(id, _)| id)
    }

    /// One second.
    pub(crate) fn frame(&mut self) -> Vec<Event> {
        for (&id, agent) in &mut self.agents {
            agent.tick(SECOND, &mut Hand { id, jobs: &mut self.jobs, world: &mut self.world });
        }
        self.jobs.tick(SECOND)
    }

    /// The events of so many frames as text, without the posts.
    pub(crate) fn run(&mut self, frames: usize) -> Vec<String> {
        let events = (0..frames).flat_map(|_| self.frame()).map(|event| event.to_string());
        events.filter(|event| !event.ends_with("posted")).collect()
    }
}
