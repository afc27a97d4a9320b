//! The game as it is after step 2.

use gumption::{Agent, Behavior, Status, Tick, Tree};
use std::{error::Error, time::Duration};

const FRAME: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Yard { frame: u32, x: f32, hunger: f32 }

impl Yard {
    fn say(&self, what: &str) {
        println!("{:4.1}s  {what}", self.frame as f32 / 10.0);
    }
}

/// The context: what the cat's tasks may see and change, borrowed for one tick.
struct Cat<'a> { yard: &'a mut Yard }

#[gumption::tasks]
impl Cat<'_> {
    /// Is the dog out? It is, for a second in every twenty.
    fn in_danger(&self) -> bool {
        (10..20).contains(&(self.yard.frame % 200))
    }

    fn flee(&mut self, tick: &Tick, speed: f32) -> Status {
        if tick.is_first() { self.yard.say("flees") }
        self.yard.x += speed * tick.seconds();
        Status::Running
    }

    fn wander(&mut self, tick: &Tick) -> Status {
        if tick.is_first() { self.yard.say("wanders") }
        if tick.elapsed() < Duration::from_secs(3) { Status::Running } else { Status::Success }
    }

    #[abort(wander)]
    fn look_up(&mut self) {
        self.yard.say("looks up");
    }
}

struct Game { yard: Yard, cat: Agent<Cat<'static>> }

impl Game {
    fn new() -> Result<Self, Box<dyn Error>> {
        let behavior = Behavior::<Cat>::new(&Tree::load("cat.bt")?)?;
        Ok(Game { yard: Yard::default(), cat: behavior.spawn() })
    }

    fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.cat.tick(FRAME, &mut Cat { yard: &mut self.yard });
            self.yard.hunger += 0.01;
            self.yard.frame += 1;
        }
    }
}

pub(crate) fn main() -> Result<(), Box<dyn Error>> {
    Game::new()?.play(100);
    Ok(())
}
