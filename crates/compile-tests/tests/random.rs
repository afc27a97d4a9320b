//! Random trees make the same calls on the interpreter, on the steady tick and in compiled code.

use std::{fs, time::Duration};

use gumption::{Behavior, Crowd, Event, Options, Progress, Random, Status, Tick, Trace, Tree};

include!(concat!(env!("OUT_DIR"), "/trees.rs"));

/// Its answers change now and then, so that most ticks are steady.
#[derive(Clone, Default)]
struct World {
    seed: u64,
    frame: u64,
    log: Vec<String>,
}

impl World {
    fn draw(&self, about: u64, lasts: u64, bound: u64) -> u64 {
        Random::seeded(self.seed << 40 | about << 20 | ((self.frame + about * 5) / lasts)).below(bound)
    }

    fn answer(&mut self, call: String, about: u8) -> bool {
        self.log.push(call);
        self.draw(about.into(), 16, 4) == 0
    }

    fn progress(&mut self, call: String, about: u8, tick: &mut Tick) -> Status {
        self.log.push(format!("{call} {:?} {:?} {}", tick.dt(), tick.elapsed(), tick.is_first()));
        match self.draw(u64::from(about) + 10, 1, 200) {
            0 => tick.request_reset(),
            1..=24 => return Status::Success,
            25..=32 => return Status::Failure,
            _ => {}
        }
        Status::Running
    }
}

macro_rules! context {
    ($name:ident, $($arguments:tt)*) => {
        struct $name<'a>(&'a mut World, std::cell::RefCell<Vec<String>>);

        impl Drop for $name<'_> {
            fn drop(&mut self) {
                self.0.log.append(self.1.get_mut());
            }
        }

        #[gumption::tasks($($arguments)*)]
        impl $name<'_> {
            fn ask(&self, k: u8, flip: Option<bool>) -> bool {
                self.1.borrow_mut().push(format!("ask {k} {flip:?} after {}", self.0.log.len()));
                (self.0.draw(k.into(), 16, 4) == 0) != flip.unwrap_or(false)
            }

            fn is_named(&self, word: &str) -> bool {
                self.1.borrow_mut().push(format!("is_named {word} after {}", self.0.log.len()));
                self.0.draw(word.bytes().map(u64::from).sum(), 16, 4) == 0
            }

            fn mood(&self, k: u8) -> f64 {
                self.1.borrow_mut().push(format!("mood {k} after {}", self.0.log.len()));
                self.0.draw(k.into(), 8, 5) as f64 / 4.0
            }

            fn r#try(&mut self, k: u8) -> bool {
                self.0.answer(format!("try {k}"), k)
            }

            fn say(&mut self, k: u8) {
                self.0.log.push(format!("say {k}"));
            }

            fn work(&mut self, tick: &mut Tick, k: u8, #[default(0.5)] pace: f32, span: Option<Duration>) -> Status {
                self.0.progress(format!("work {k} {pace} {span:?}"), k, tick)
            }

            #[abort(work)]
            fn stop(&mut self, k: u8) {
                self.0.log.push(format!("abort {k}"));
            }

            fn count(&mut self, tick: &mut Tick, k: u8, ticks: &mut u32) -> Status {
                *ticks += 1;
                self.0.progress(format!("count {k} {ticks}"), k, tick)
            }

            fn doze(&mut self, tick: &mut Tick, k: u8) -> Progress {
                match self.0.progress(format!("doze {k}"), k, tick) {
                    Status::Running => Progress::Sleep(Duration::from_millis(10) * k.into()),
                    _ => Progress::Success,
                }
            }

            fn gamble(&mut self, tick: &mut Tick, k: u8, mut random: Random) -> Status {
                self.0.progress(format!("gamble {k} {}", random.below(100)), k, tick)
            }
        }
    };
}

macro_rules! contexts {
    ($($path:literal),*) => {
        const PATHS: &[&str] = &[$($path),*];
        context!(Loaded,);
        context!(Compiled, compile($($path),*));
    };
}

with_trees!(contexts);

/// A traced tick never takes the steady tick.
struct Watching;

impl Trace for Watching {
    fn event(&mut self, _: Event<'_>) {}
}

/// All that three agents of a crowd do, and one that is alone, with budgets, signals, writes and frames sat out.
macro_rules! play {
    ($context:ident, $tree:expr, $trace:expr, $is_compiled:expr) => {{
        let behavior = Behavior::<$context>::new($tree).unwrap();
        assert_eq!(behavior.is_compiled(), $is_compiled);
        let (mut crowd, mut agent, mut log) = (Crowd::new(&behavior), behavior.spawn(), Vec::new());
        let handles = [1, 2, 3].map(|seed| crowd.spawn(seed));
        crowd.set_time_scale(handles[2], 0.5).unwrap();
        for frame in 0..200 {
            let dt = Duration::from_millis([10, 10, 16, 0, 33][frame as usize % 5]);
            let options = |world: &World| match world.draw(30, 1, 60) {
                // Only one of the crowd has budgets, and only later, so that its agents first share their scratch words.
                steps @ 1..=6 if world.seed == 0 || (world.seed == 2 && frame > 120) => Options::new().budget(steps as u32),
                _ => Options::new(),
            };
            macro_rules! turn {
                ($agent:expr, $seed:expr, |$lent:ident, $options:ident| $tick:expr) => {{
                    let mut world = World { seed: $seed, frame, log: Vec::new() };
                    match world.draw(31, 1, 40) {
                        0 => _ = $agent.signal("hit"),
                        1 => $agent.blackboard().set("n", world.draw(32, 1, 8) as i64).unwrap(),
                        2 => $agent.blackboard().set("x", world.draw(32, 1, 11) as f64 / 10.0).unwrap(),
                        _ => {}
                    }
                    let ($options, sits_out) = (options(&world).trace($trace), world.draw(33, 2, 12) == 0);
                    let status = (!sits_out).then(|| {
                        let $lent = &mut $context(&mut world, Default::default());
                        $tick
                    });
                    log.push(format!("{frame} {}: {status:?} {:?} {:?}", $seed, world.log, $agent.take_fault()));
                }};
            }
            turn!(agent, 0, |lent, options| agent.tick_with(dt, lent, options));
            let steps = crowd.tick(dt, |member, &mut seed| turn!(member, seed, |lent, options| member.tick_with(lent, options))).steps;
            log.push(format!("{frame}: {steps} steps, {} {}", agent.state_hash(), crowd.state_hash()));
        }
        log
    }};
}

#[test]
fn the_three_ways_to_tick_make_the_same_calls() {
    let mut calls = 0;
    for path in PATHS {
        let text = fs::read_to_string(path).unwrap();
        let tree = &Tree::parse(&text).unwrap();
        let interpreted = play!(Loaded, tree, Watching, false);
        let others =
            [play!(Loaded, tree, (), false), play!(Compiled, tree, (), true), play!(Compiled, tree, Watching, true)];
        for (way, log) in ["steady", "compiled", "compiled and traced"].into_iter().zip(others) {
            log.iter()
                .zip(&interpreted)
                .for_each(|(own, expected)| assert_eq!(own, expected, "{way}, {path}:\n{text}"));
        }
        calls += interpreted.iter().filter(|line| line.contains("work")).count();
    }
    assert!(calls > 100 * PATHS.len(), "{calls}");
}
