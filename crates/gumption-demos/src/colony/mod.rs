//! You mark tiles, and colonists take the work from a job board: building, felling and demolishing.

mod camp;
mod event;
mod land;
mod minds;
mod plan;
mod tasks;
mod view;

use std::{mem, time::Duration};

use fastrand::Rng;
use gumption::{
    Agent, Badge, Carryover, DebugLink, Save, Tree,
    jobs::{self, Request, State},
};
use serde::{Deserialize, Serialize};

pub use camp::{Body, Camp};
pub use event::{Chore, Event};
pub use land::Ground;

pub use crate::tile::Tile;
use crate::{AgentId, Error, Game, Observer};
use camp::{NAMES, Site};
use minds::{Behaviors, HANDYMAN, WOODCUTTER};
use plan::{FIRE, Plan};
use tasks::{Colonist, Jobs, worker};

const FRAME: Duration = Duration::from_millis(50);

/// When a cart brings the planks that the opening lacks.
const CART_DUE: Duration = Duration::from_secs(40);

/// The game.
#[derive(Clone)]
pub struct Colony {
    camp: Camp,
    minds: Behaviors,
    jobs: Jobs,
    agents: Vec<Agent<Colonist<'static>>>,
    /// The planks on the cart, until it comes.
    cart: Option<u32>,
    cursor: Tile,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    camp: Camp,
    jobs: Save,
    agents: Vec<Save>,
    cart: Option<u32>,
    cursor: Tile,
}

impl Colony {
    /// Two huts and three trees are marked. There are too few planks for the huts until a cart comes.
    pub fn new(seed: u64) -> Result<Self, Error> {
        Self::with_tree(seed, &Self::own_tree())
    }

    /// The same with other trees.
    pub fn with_tree(seed: u64, tree: &Tree) -> Result<Self, Error> {
        let (mut colony, plan) = Self::settle(seed, Behaviors::new(tree)?);
        plan.sites.iter().chain(plan.trees.iter().take(3)).for_each(|&tile| colony.mark(tile));
        plan.yards.iter().for_each(|&tile| colony.camp.put_down(tile, 12));
        colony.cart = Some(21);
        Ok(colony)
    }

    /// The same land and colonists, with no marks, crates or cart.
    pub fn bare(seed: u64) -> Result<Self, Error> {
        Ok(Self::settle(seed, Behaviors::new(&Self::own_tree())?).0)
    }

    fn settle(seed: u64, minds: Behaviors) -> (Self, Plan) {
        let mut jobs = minds.job_board(seed);
        let mut dice = Rng::with_seed(seed);
        let plan = Plan::new(&mut dice);
        let hire = |(who, job)| {
            jobs.set_job(worker(who), job).expect("the job was added");
            minds.colonist.spawn_seeded(dice.u64(..))
        };
        let agents = [HANDYMAN, HANDYMAN, HANDYMAN, WOODCUTTER].into_iter().enumerate().map(hire).collect();
        let camp = Camp::new(plan.land.clone(), FIRE, dice);
        (Self { camp, minds, jobs, agents, cart: None, cursor: Tile { y: FIRE.y + 2, ..FIRE } }, plan)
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
        let request = self.jobs.post(minds::request(kind, tile)).expect("`Minds` has tried such a request");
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

    /// Moves everyone to the newest trees. An ability comes second, since its colonist's move may end it.
    fn catch_up(&mut self, observer: &Observer) -> Carryover {
        let Self { camp, jobs, agents, .. } = self;
        let catch_up = |(who, agent): (usize, &mut Agent<Colonist<'static>>)| {
            let colonist = &mut Colonist { who, camp, jobs, observer };
            [agent.catch_up(colonist), jobs::catch_up(colonist)]
        };
        agents.iter_mut().enumerate().flat_map(catch_up).collect()
    }

    fn unload_cart(&mut self) {
        if self.clock() >= CART_DUE
            && let Some(tile) = FIRE.around().find(|&tile| self.camp.ground(tile) == Ground::Grass)
            && let Some(planks) = self.cart.take()
        {
            self.deliver(tile, planks);
        }
    }

    fn describe_colonists(&mut self) {
        for ((agent, body), name) in self.agents.iter_mut().zip(&self.camp.bodies).zip(NAMES) {
            agent.describe(|| Badge::new(name).at(body.tile.x.into(), -f32::from(body.tile.y)));
        }
    }
}

impl Game for Colony {
    type Event = Event;

    const NAME: &str = "colony";
    const TREE: &str = include_str!("../../trees/colony.bt");
    const LENGTH: Duration = Duration::from_secs(70);

    fn step(&mut self, observer: &Observer) -> Vec<Event> {
        self.unload_cart();
        self.describe_colonists();
        let Self { camp, jobs, agents, .. } = self;
        for (who, agent) in agents.iter_mut().enumerate() {
            camp.bodies[who].since_meal += FRAME;
            // A tree with no such key has no use for the fire.
            _ = agent.blackboard().set("fire", FIRE);
            observer.tick(AgentId::of(who), agent, FRAME, &mut Colonist { who, camp, jobs, observer });
        }
        for event in jobs.tick(FRAME) {
            match event.kind {
                jobs::EventKind::Fault { fault, .. } if !observer.takes_notes() => observer.report(fault),
                _ => camp.events.extend(Event::of(event, &mut camp.sites)),
            }
        }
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

    fn reload(&mut self, tree: &Tree, observer: &Observer) -> Result<Carryover, Error> {
        self.minds.reload(tree)?;
        Ok(self.catch_up(observer))
    }

    fn attach(&mut self, link: &DebugLink) {
        link.attach(&self.minds.colonist);
        link.name_objects(|tile: &Tile| format!("crate {tile}"));
        NAMES.iter().enumerate().for_each(|(who, name)| link.name(worker(who), name));
        link.check_reloads(|_, tree| Behaviors::new(tree).map(drop));
        self.show(link);
    }

    fn show(&mut self, link: &DebugLink) {
        self.describe_colonists();
        link.show_jobs(Self::NAME, &self.jobs);
    }

    fn save(&self) -> Result<Save, Error> {
        let (jobs, agents) = (self.jobs.save()?, self.agents.iter().map(Agent::save).collect::<Result<_, _>>()?);
        Ok(Save::from_data(&Saved { camp: self.camp.clone(), jobs, agents, cart: self.cart, cursor: self.cursor })?)
    }

    fn from_save(save: &Save, tree: &Tree) -> Result<(Self, Carryover), Error> {
        let (Saved { camp, jobs, agents, cart, cursor }, minds) = (save.data()?, Behaviors::new(tree)?);
        let agents = agents.iter().map(|agent| Agent::from_save(&minds.colonist, agent));
        let (agents, of_agents) = agents.collect::<Result<_, _>>()?;
        let (jobs, of_jobs) = Jobs::from_save(&minds.job_board(0), &jobs)?;
        let mut colony = Self { camp, minds, jobs, agents, cart, cursor };
        colony.catch_up(&Observer::default());
        Ok((colony, Carryover::from_iter([of_agents, of_jobs])))
    }
}
