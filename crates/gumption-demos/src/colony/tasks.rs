//! The tasks of `colony.bt`.

use std::time::Duration;

use gumption::{
    Blackboard, EntityId, Options, Output, Status, Tick,
    jobs::{self, JobBoard, Request, Worker},
};

use super::{
    Event, Tile,
    camp::{ARMFUL, Body, Camp, SATED_FOR},
    land::Ground,
};
use crate::{AgentId, Observer};

const STEP: Duration = Duration::from_millis(200);

/// Work reserves planks by their crate's tile.
pub(super) type Jobs = JobBoard<Colonist<'static>, Tile>;

pub(super) struct Colonist<'a> {
    pub who: usize,
    pub camp: &'a mut Camp,
    pub jobs: &'a mut Jobs,
    pub observer: &'a Observer,
}

pub(super) fn worker(who: usize) -> EntityId {
    EntityId(who as u64)
}

pub(super) fn ability_mind(who: usize) -> AgentId {
    AgentId { character: who, tree: 1 }
}

impl Worker for Colonist<'_> {
    type Tasks = Colonist<'static>;
    type Resource = Tile;

    fn id(&self) -> EntityId {
        worker(self.who)
    }

    fn jobs(&self) -> &Jobs {
        self.jobs
    }

    fn jobs_mut(&mut self) -> &mut Jobs {
        self.jobs
    }

    fn position(&self) -> Option<[f32; 3]> {
        Some(self.body().tile.into())
    }

    /// The nearest site first, and none that there is no way to.
    fn cost(&self, request: &Request) -> Option<f32> {
        // The walk ends beside the site. With the last two steps it is never shorter than the straight line.
        self.body().ways.distance(request.get("site")?).map(|steps| f32::from(steps) + 2.0)
    }
}

impl Colonist<'_> {
    fn body(&self) -> &Body {
        &self.camp.bodies[self.who]
    }

    fn body_mut(&mut self) -> &mut Body {
        &mut self.camp.bodies[self.who]
    }
}

#[gumption::tasks]
impl Colonist<'_> {
    /// Is there a request that this colonist's job serves?
    fn find_work(&mut self) -> bool {
        jobs::find(self)
    }

    /// Takes a request, and runs the ability that serves it.
    fn work(&mut self, tick: &mut Tick) -> Status {
        // Any trace keeps a tick in the interpreter.
        if !self.observer.takes_notes() {
            return jobs::work(self, tick.dt());
        }
        jobs::work_with(self, tick.dt(), Options::new().trace(self.observer.trace(ability_mind(self.who))))
    }

    #[abort(work)]
    fn down_tools(&mut self) {
        if !self.observer.takes_notes() {
            return jobs::interrupt(self);
        }
        jobs::interrupt_with(self, Options::new().trace(self.observer.trace(ability_mind(self.who))));
    }

    /// Is it time for a meal?
    fn hungry(&self) -> bool {
        self.body().since_meal >= SATED_FOR
    }

    /// Has a meal.
    fn eat(&mut self, tick: &mut Tick, takes: Duration) -> Status {
        if tick.elapsed() < takes {
            return Status::Running;
        }
        self.body_mut().since_meal = Duration::ZERO;
        self.camp.meals += 1;
        self.camp.events.push(Event::Eats(self.who));
        Status::Success
    }

    /// Leaves what the colonist carries for others.
    fn put_down(&mut self) {
        if self.camp.unload(self.who) {
            self.jobs.retry("build");
        }
    }

    /// Takes a step to nowhere in particular.
    fn stroll(&mut self) {
        let sides: Vec<_> = self.camp.land.open_sides(self.body().tile).collect();
        if let Some(tile) = self.camp.dice.choice(sides) {
            self.camp.move_body(self.who, tile);
        }
    }

    /// Is the tile within arm's reach?
    fn in_range(&self, of: Tile) -> bool {
        self.body().tile.touches(of)
    }

    /// Walks toward a tile, and succeeds in the tick after it has come in range.
    fn walk(&mut self, tick: &mut Tick, stride: &mut Duration, to: Tile) -> Result<Status, &'static str> {
        if self.in_range(to) {
            return Ok(Status::Success);
        }
        let next = self.body().ways.first_step(to).ok_or("no way there")?;
        if is_due(stride, tick, STEP) {
            self.camp.move_body(self.who, next);
        }
        Ok(Status::Running)
    }

    /// Does the colonist carry any planks?
    fn holding(&self) -> bool {
        self.body().planks > 0
    }

    /// Has this work reserved planks in the crate?
    fn reserved(&self, at: Tile) -> bool {
        self.jobs.held(self.id(), &at) > 0 && self.camp.crates.contains_key(&at)
    }

    /// Reserves as much as can be carried in the nearest crate that others have left any in.
    fn reserve_nearest(&mut self, board: &mut Blackboard, into: Output<Tile>) -> Result<(), &'static str> {
        let crates = self.camp.crates.iter().filter(|&(tile, &stock)| self.jobs.available(self.id(), tile, stock) > 0);
        let nearest = crates.filter_map(|(&tile, &stock)| Some((self.body().ways.distance(tile)?, tile, stock))).min();
        let (_, tile, stock) = nearest.ok_or("no material")?;
        self.jobs.reserve(self.id(), tile, ARMFUL, stock);
        board.write(into, tile).map_err(|_| "the key cannot hold a tile")
    }

    /// Picks up what is reserved in the crate. That does not finish the request, so it runs until it is replaced.
    fn pick_up(&mut self, tick: &mut Tick, from: Tile, takes: Duration) -> Status {
        if tick.elapsed() >= takes {
            self.body_mut().planks += self.camp.take(from, self.jobs.held(self.id(), &from));
            self.jobs.release(self.id(), &from);
        }
        Status::Running
    }

    /// Puts in one plank after another, and succeeds when the wall stands.
    fn build(
        &mut self,
        tick: &mut Tick,
        effort: &mut Duration,
        site: Tile,
        each: Duration,
    ) -> Result<Status, &'static str> {
        if self.camp.ground(site) == Ground::Water {
            self.camp.sites.remove(&site);
            self.jobs.abandon(self.id(), "too wet");
            return Ok(Status::Failure);
        }
        if !is_due(effort, tick, each) {
            return Ok(Status::Running);
        }
        let here = Some(self.body().tile).filter(|&tile| tile != site);
        let aside = here.or_else(|| self.camp.land.open_sides(site).next()).ok_or("no room")?;
        let wall = self.camp.sites.get_mut(&site).ok_or("not marked")?;
        let planks = &mut self.camp.bodies[self.who].planks;
        *planks = planks.checked_sub(1).ok_or("no material")?;
        wall.planks += 1;
        if wall.planks < Ground::Wall.planks() {
            return Ok(Status::Running);
        }
        self.camp.finish(site, Ground::Wall, aside);
        Ok(Status::Success)
    }

    /// Turns a tree or a wall into a crate of planks.
    fn take_down(&mut self, tick: &mut Tick, site: Tile, takes: Duration) -> Status {
        if tick.elapsed() < takes {
            return Status::Running;
        }
        self.camp.put_down(site, self.camp.ground(site).planks());
        self.camp.finish(site, Ground::Grass, site);
        self.jobs.retry("build");
        Status::Success
    }
}

/// Adds the tick's time to `spent`, and takes `span` from that if it can.
fn is_due(spent: &mut Duration, tick: &Tick, span: Duration) -> bool {
    *spent += tick.dt();
    spent.checked_sub(span).map(|left| *spent = left).is_some()
}
