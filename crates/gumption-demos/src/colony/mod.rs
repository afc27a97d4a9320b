//! You mark tiles, and colonists take the work from a job board: building, felling and demolishing.

mod camp;
mod event;
mod land;
mod plan;
mod tasks;
mod view;

use std::{mem, time::Duration};

use fastrand::Rng;
use gumption::{
    Agent, Behavior, Error, Tree,
    jobs::{Request, State},
};

pub use camp::{Body, Camp};
pub use event::{Chore, Event};
pub use land::{Ground, Tile};

use crate::{Game, MindId, Observer};
use camp::Site;
use plan::{FIRE, Plan};
use tasks::{Colonist, Jobs, worker};

const FRAME: Duration = Duration::from_millis(50);

const HANDYMAN: &str = "Handyman";
const WOODCUTTER: &str = "Woodcutter";

/// When a cart brings the planks that the opening lacks.
const CART_DUE: Duration = Duration::from_secs(40);

/// The game.
#[derive(Clone)]
pub struct Colony {
    camp: Camp,
    jobs: Jobs,
    agents: Vec<Agent<Colonist<'static>>>,
    /// The planks on the cart, until it comes.
    cart: Option<u32>,
    cursor: Tile,
}

impl Colony {
    /// Two huts and three trees are marked. There are too few planks for the huts until a cart comes.
    pub fn new(seed: u64) -> Result<Self, Error> {
        let (mut colony, plan) = Self::settle(seed)?;
        plan.sites.iter().chain(plan.trees.iter().take(3)).for_each(|&tile| colony.mark(tile));
        plan.yards.iter().for_each(|&tile| colony.camp.put_down(tile, 12));
        colony.cart = Some(21);
        Ok(colony)
    }

    /// The same land and colonists, with no marks, crates or cart.
    pub fn bare(seed: u64) -> Result<Self, Error> {
        Ok(Self::settle(seed)?.0)
    }

    fn settle(seed: u64) -> Result<(Self, Plan), Error> {
        let mut tree = Tree::read("colony.bt", include_bytes!("../../trees/colony.bt"));
        let mut behavior = |name| tree.set_main(name).and_then(|()| Behavior::new(&tree));
        let (build, chop, demolish) = (behavior("build")?, behavior("chop")?, behavior("demolish")?);
        let colonist = behavior("colonist")?;

        let mut jobs = Jobs::seeded(seed);
        jobs.set_back_off(Duration::from_secs(2), Duration::from_secs(16));
        jobs.add_job(HANDYMAN, [("build", &build), ("demolish", &demolish)]).expect("the job is new");
        jobs.add_job(WOODCUTTER, [("chop", &chop)]).expect("the job is new");

        let mut dice = Rng::with_seed(seed);
        let plan = Plan::new(&mut dice);
        let hire = |(who, job)| {
            jobs.set_job(worker(who), job).expect("the job was added");
            let mut agent = colonist.spawn_seeded(dice.u64(..));
            // A tree with no such key has no use for the fire.
            _ = agent.board().set("fire", FIRE);
            agent
        };
        let agents = [HANDYMAN, HANDYMAN, HANDYMAN, WOODCUTTER].into_iter().enumerate().map(hire).collect();
        let camp = Camp::new(plan.land.clone(), FIRE, dice);
        Ok((Self { camp, jobs, agents, cart: None, cursor: Tile { y: FIRE.y + 2, ..FIRE } }, plan))
    }

    /// The world.
    pub fn camp(&self) -> &Camp {
        &self.camp
    }

    /// The requests on the job board, each with where it stands.
    pub fn requests(&self) -> impl ExactSizeIterator<Item = (&Request, State)> {
        self.jobs.requests().map(|(_, request, state)| (request, state))
    }

    /// The planks that work has reserved, crate by crate.
    pub fn reservations(&self) -> impl Iterator<Item = (Tile, u32)> {
        self.jobs.reservations().map(|(_, &tile, planks)| (tile, planks))
    }

    /// Asks for a tile to be built on, or if it has a tree or a wall, cleared. If it is marked, takes that back.
    pub fn mark(&mut self, tile: Tile) {
        if let Some(site) = self.camp.sites.remove(&tile) {
            self.jobs.cancel(site.request, "the player took the mark away");
            return self.camp.put_down(tile, site.planks);
        }
        let kind = match self.camp.ground(tile) {
            Ground::Grass | Ground::Water => "build",
            Ground::Tree => "chop",
            Ground::Wall => "demolish",
            Ground::Fire => return,
        };
        let request = self.jobs.post(Request::new(kind).with("site", tile)).expect("each ability takes a site");
        self.camp.sites.insert(tile, Site { request, planks: 0, was_put_off: false });
    }

    /// Sets down a crate, if the tile is open.
    pub fn deliver(&mut self, tile: Tile, planks: u32) {
        if self.camp.ground(tile) == Ground::Grass {
            self.camp.put_down(tile, planks);
            self.camp.events.push(Event::Delivery(planks));
            self.jobs.retry("build");
        }
    }

    /// Gives a colonist the other job.
    pub fn change_job(&mut self, who: usize) {
        let Some(old) = self.jobs.job(worker(who)) else { return };
        let job = if old == HANDYMAN { WOODCUTTER } else { HANDYMAN };
        self.jobs.set_job(worker(who), job).expect("the job was added");
        self.camp.events.push(Event::Becomes(who, job));
    }

    fn unload_cart(&mut self) {
        if self.clock() >= CART_DUE
            && let Some(tile) = FIRE.around().find(|&tile| self.camp.ground(tile) == Ground::Grass)
            && let Some(planks) = self.cart.take()
        {
            self.deliver(tile, planks);
        }
    }
}

impl Game for Colony {
    type Event = Event;

    const LENGTH: Duration = Duration::from_secs(70);

    fn step(&mut self, observer: &Observer) -> Vec<Event> {
        self.unload_cart();
        let Self { camp, jobs, agents, .. } = self;
        for (who, agent) in agents.iter_mut().enumerate() {
            camp.bodies[who].since_meal += FRAME;
            observer.tick(MindId::of(who), agent, FRAME, &mut Colonist { who, camp, jobs, observer });
        }
        camp.events.extend(jobs.tick(FRAME).into_iter().filter_map(|event| Event::of(event, &mut camp.sites)));
        mem::take(&mut camp.events)
    }

    fn clock(&self) -> Duration {
        self.jobs.clock()
    }

    fn summary(&self) -> Vec<(&'static str, String)> {
        vec![
            ("walls", self.camp.walls().to_string()),
            ("requests left", self.requests().len().to_string()),
            ("planks left", self.camp.stock().to_string()),
            ("meals", self.camp.meals.to_string()),
        ]
    }
}
