//! The tasks of the tree `cook`.

use std::time::Duration;

use gumption::{Status, Tick};

use super::{
    camp::Camp,
    chore::{Chore, KITCHEN},
};
use crate::lumberjack::clearing::Clearing;

pub(in crate::lumberjack) struct Hands<'a> {
    pub camp: &'a mut Camp,
    pub clearing: &'a Clearing,
}

#[gumption::tasks]
impl Hands<'_> {
    /// Takes three logs from the woodpile.
    fn take_logs(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::TakeLogs, spent, tick.dt(), self.clearing)
    }

    /// Gathers firewood at the edge of the forest. Rain spoils it.
    fn gather_sticks(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::GatherSticks, spent, tick.dt(), self.clearing)
    }

    /// Puts a roof over the hearth, until the weather changes.
    fn rig_tarp(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::RigTarp, spent, tick.dt(), self.clearing)
    }

    /// Needs wood, and a dry hearth.
    fn light_fire(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::LightFire, spent, tick.dt(), self.clearing)
    }

    /// Takes the meat of the carcass that is nearest to the fire, unless a wolf comes by.
    fn butcher(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::Butcher, spent, tick.dt(), self.clearing)
    }

    /// Digs up roots for a soup.
    fn dig_roots(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::DigRoots, spent, tick.dt(), self.clearing)
    }

    /// Goes to the spring, or in the rain holds out the pot.
    fn fetch_water(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::FetchWater, spent, tick.dt(), self.clearing)
    }

    /// Needs meat, and a fire until it is done.
    fn roast(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::Roast, spent, tick.dt(), self.clearing)
    }

    /// Needs roots, water, and a fire until it is done.
    fn boil(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::Boil, spent, tick.dt(), self.clearing)
    }

    /// Picks a meal, which needs no fire.
    fn pick_berries(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::PickBerries, spent, tick.dt(), self.clearing)
    }

    /// Takes the meal to the lumberjack.
    fn serve(&mut self, tick: &mut Tick, spent: &mut Duration) -> Status {
        self.camp.work(Chore::Serve, spent, tick.dt(), self.clearing)
    }

    /// Goes back to the fire, and is done when this much time has passed.
    fn rest(&mut self, tick: &mut Tick, takes: Duration) -> Status {
        self.camp.walk(KITCHEN, tick.dt());
        if tick.elapsed() < takes { Status::Running } else { Status::Success }
    }
}
