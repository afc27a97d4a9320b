//! A town of 100,000 citizens, or as many as its argument says, for the debugger to look into. It runs until stopped.
//!
//! ```sh
//! cargo run --release -p gumption --features debug --example town
//! gumption edit crates/gumption/examples/town.bt
//! ```

use std::{
    env,
    error::Error,
    thread,
    time::{Duration, Instant},
};

use gumption::{Badge, Behavior, Crowd, DebugLink, Status, Tick, Tree};

const FRAME: Duration = Duration::from_millis(16);

struct Citizen {
    number: u32,
    position: [f32; 2],
    goal: [f32; 2],
    energy: f32,
    dice: u32,
}

impl Citizen {
    fn new(number: u32) -> Self {
        let mut citizen = Self { number, position: [0.0; 2], goal: [0.0; 2], energy: 0.0, dice: number };
        (citizen.position, citizen.energy) = ([(); 2].map(|()| 1000.0 * citizen.roll()), citizen.roll());
        citizen
    }

    fn roll(&mut self) -> f32 {
        self.dice = (self.dice ^ self.dice >> 15).wrapping_mul(0x2C1B_3C6D).wrapping_add(0x9E37_79B9);
        self.dice as f32 / u32::MAX as f32
    }
}

#[gumption::tasks]
impl Citizen {
    fn energy(&self) -> f32 {
        self.energy
    }

    fn pick_place(&mut self) {
        self.goal = self.position.map(|here| here + 60.0 * (self.roll() - 0.5));
    }

    fn walk(&mut self, tick: &mut Tick, speed: f32) -> Status {
        let stride = speed * tick.seconds();
        self.position =
            [0, 1].map(|axis| self.goal[axis].clamp(self.position[axis] - stride, self.position[axis] + stride));
        self.energy -= 0.05 * tick.seconds();
        if self.position == self.goal { Status::Success } else { Status::Running }
    }

    fn sleep(&mut self, tick: &mut Tick) -> Status {
        self.energy += 0.05 * tick.seconds();
        Status::Running
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let behavior = Behavior::<Citizen>::new(&Tree::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/town.bt"))?)?;
    DebugLink::open()?.attach(&behavior);

    let mut town = Crowd::new(&behavior);
    for number in 1..=env::args().nth(1).map_or(Ok(100_000), |count| count.parse())? {
        town.spawn(Citizen::new(number));
    }
    loop {
        let mut times = [(); 120].map(|()| {
            let start = Instant::now();
            town.tick(FRAME, |agent, citizen| {
                let Citizen { number, position: [x, y], .. } = *citizen;
                agent.describe(|| Badge::new(format_args!("citizen {number}")).at(x, y));
                agent.tick(citizen);
            });
            let time = start.elapsed();
            thread::sleep(FRAME.saturating_sub(time));
            time
        });
        times.sort();
        println!("a frame takes {:.1?}, and at worst {:.1?}", times[times.len() / 2], times[times.len() - 1]);
    }
}

#[test]
fn a_rested_citizen_goes_for_a_walk() -> Result<(), gumption::Error> {
    let mut agent = Behavior::<Citizen>::new(&Tree::parse(include_str!("town.bt"))?)?.spawn();
    agent.tick(FRAME, &mut Citizen { energy: 1.0, ..Citizen::new(1) });
    assert_eq!(agent.active().map(|place| place.node().name()).collect::<Vec<_>>(), ["walk"]);
    Ok(())
}
