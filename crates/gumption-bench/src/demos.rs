//! Whole games: the demos, with their tasks and their worlds, and no screen.

use std::num::NonZeroU16;

use gumption_demos::{
    Error, Game, Observer, colony::Colony, guard::Guard, lumberjack::Lumberjack, overworld::Overworld, stealth::Stealth,
};

use crate::{
    engines::Population,
    measure::{self, Benchmark, Clock},
};

const SEED: u64 = 0;
const PARTIES: NonZeroU16 = NonZeroU16::new(1000).unwrap();

/// The games with frames last as long as their stories do. The colony, for one, has no work left after that.
pub(crate) fn trials() -> [Benchmark; 5] {
    [
        trial(100, 1500, || Guard::new(SEED)),
        trial(50, 3000, || Lumberjack::new(SEED)),
        trial(20, 1400, || Colony::new(SEED)),
        trial(1, 200_000, || Overworld::new(SEED, PARTIES)),
        trial(10, 2250, || Stealth::new(SEED)),
    ]
}

/// Plays a game from its start `plays` times. The figures are for one step, and have no bytes.
fn trial<G: Game + 'static>(plays: u32, steps: u32, start: fn() -> Result<G, Error>) -> Benchmark {
    let run = move || {
        let games = (0..plays).map(|_| start().expect("a demo starts with its own tree")).collect();
        let arcade = Arcade { games, steps, events: Vec::new() };
        let (ns, _, allocs, checksum) = measure::ticks(steps, plays, Clock::Cpu, || Some(Box::new(arcade)))?;
        Some((ns, 0.0, allocs, checksum))
    };
    Benchmark { engine: "gumption", workload: format!("demo-{}", G::NAME), run: Box::new(run) }
}

struct Arcade<G: Game> {
    games: Vec<G>,
    steps: u32,
    /// Each with its step. They are put into words only after the clock has stopped.
    events: Vec<(u32, G::Event)>,
}

/// A frame is one whole play.
impl<G: Game> Population for Arcade<G> {
    fn frame(&mut self, play: u32) {
        let (game, observer) = (&mut self.games[play as usize], Observer::default());
        for step in 0..self.steps {
            for event in game.step(&observer) {
                self.events.push((step, event));
            }
        }
    }

    fn checksum(&self) -> u32 {
        let events = self.events.iter().map(|(step, event)| format!("{step} {event}"));
        let figures = self.games.iter().flat_map(G::summary).map(|(_, figure)| figure);
        let bytes = events.chain(figures).flat_map(String::into_bytes);
        bytes.fold(0, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
    }
}
