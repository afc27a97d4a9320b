//! The game with all its tasks, and each `main` that it has from step 4 on.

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

    /// How hungry the cat is, from 0 to 1.
    fn hunger(&self) -> f32 {
        self.yard.hunger.min(1.0)
    }

    fn eat(&mut self) {
        self.yard.say("eats");
        self.yard.hunger = 0.0;
    }

    async fn hunt(co: gumption::Co<Self>, patience: Duration) {
        co.with(|cat| cat.yard.say("crouches"));
        co.wait(patience).await;
        co.with(|cat| cat.yard.say("pounces"));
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

pub(crate) mod saving {
    use super::*;
    use gumption::Save;

    pub(crate) fn main() -> Result<(), Box<dyn Error>> {
        let mut game = Game::new()?;
        game.play(60);
        let Yard { frame, x, hunger } = game.yard;
        Save::from_data(&(frame, x, hunger, game.cat.save()?))?.write("cat.save")?;

        let (frame, x, hunger, saved): (_, _, _, Save) = Save::read("cat.save")?.data()?;
        let (cat, report) = Agent::from_save(game.cat.behavior(), &saved)?;
        print!("{report}");
        let mut game = Game { yard: Yard { frame, x, hunger }, cat };
        game.play(40);
        Ok(())
    }
}

pub(crate) mod debugging {
    use super::*;

    pub(crate) fn main() -> Result<(), Box<dyn Error>> {
        let mut game = Game::new()?;
        gumption::Manifest::of::<Cat>().write("tasks.json")?;
        gumption::DebugLink::open()?.attach(game.cat.behavior());
        loop {
            game.play(1);
            std::thread::sleep(FRAME);
        }
    }
}
