//! The game that the debugger looks into.

use std::time::Duration;

use gumption::{Agent, Badge, Behavior, Crowd, Status, Tick, Tree};

pub(crate) const FRAME: Duration = Duration::from_nanos(16_666_667);

/// Most citizens are at one thing for seconds. One in fifty has no margin to speak of, and dithers.
const TREE: &str = "
tree citizen
  key $coins int initial=0
  utility margin=0.1
    option work weight=0.5
      consider energy
      sequence
        pick_place!
        walk speed=6
        wait 200ms..2s
        set $coins += 1
    option shop
      consider $coins from=0 to=10
      sequence
        wait 1s
        set $coins = 0
    option rest
      consider energy from=1 to=0
      sleep
";

pub(crate) struct Citizen {
    number: u32,
    position: f32,
    goal: f32,
    energy: f32,
    dice: u32,
}

impl Citizen {
    fn new(number: u32) -> Self {
        let mut citizen = Self { number, position: 0.0, goal: 0.0, energy: 0.0, dice: number };
        (citizen.position, citizen.energy) = (1000.0 * citizen.roll(), citizen.roll());
        citizen
    }

    fn roll(&mut self) -> f32 {
        self.dice = (self.dice ^ self.dice >> 15).wrapping_mul(0x2C1B_3C6D).wrapping_add(0x9E37_79B9);
        self.dice as f32 / u32::MAX as f32
    }

    fn badge(&self) -> Badge {
        Badge::new(format_args!("citizen {}", self.number)).at(self.position, (self.number % 1000) as f32)
    }

    fn effort(&self, tick: &Tick) -> f32 {
        tick.seconds() * if self.number.is_multiple_of(50) { 5.0 } else { 0.05 }
    }
}

#[gumption::tasks]
impl Citizen {
    fn energy(&self) -> f32 {
        self.energy.clamp(0.0, 1.0)
    }

    fn pick_place(&mut self) {
        self.goal = self.position + 30.0 * (self.roll() - 0.5);
    }

    fn walk(&mut self, tick: &mut Tick, speed: f32) -> Status {
        let stride = speed * tick.seconds();
        self.position = self.goal.clamp(self.position - stride, self.position + stride);
        self.energy -= self.effort(tick);
        if self.position == self.goal { Status::Success } else { Status::Running }
    }

    fn sleep(&mut self, tick: &mut Tick) -> Status {
        self.energy += self.effort(tick);
        Status::Running
    }
}

pub(crate) fn behavior() -> Result<Behavior<Citizen>, gumption::Error> {
    Behavior::new(&Tree::parse(TREE)?)
}

pub(crate) enum Town {
    Crowd(Box<Crowd<Citizen, Citizen>>),
    Lone(Vec<(Agent<Citizen>, Citizen)>),
}

impl Town {
    pub(crate) fn new(behavior: &Behavior<Citizen>, agents: u32, is_crowd: bool) -> Self {
        let citizens = (1..=agents).map(Citizen::new);
        if !is_crowd {
            return Self::Lone(citizens.map(|citizen| (behavior.spawn(), citizen)).collect());
        }
        let mut crowd = Crowd::new(behavior);
        citizens.for_each(|citizen| _ = crowd.spawn(citizen));
        Self::Crowd(Box::new(crowd))
    }

    /// It does nothing but describe and tick its agents, so that the link's share is as large as it can be.
    pub(crate) fn frame(&mut self) {
        match self {
            Self::Crowd(crowd) => drop(crowd.tick(FRAME, |agent, citizen| {
                agent.describe(|| citizen.badge());
                agent.tick(citizen);
            })),
            Self::Lone(agents) => {
                for (agent, citizen) in agents {
                    agent.describe(|| citizen.badge());
                    agent.tick(FRAME, citizen);
                }
            }
        }
    }
}
