//! The native end of the bindings' tests: it goes on from a script's save with tasks in Rust, and reads its recordings.
//!
//! `relay TREE FROM TICKS TO` loads `FROM` unless that is `-`, ticks, saves to `TO`, and prints the hash.
//! `relay RECORDING` replays it, and explains the last tick.

use std::{error::Error, time::Duration};

use gumption::{Agent, Behavior, Save, Status, Tick, Tree, record::Recording};

struct Walker;

#[gumption::tasks]
impl Walker {
    fn walk(&mut self, tick: &mut Tick, seconds: f64) -> Status {
        if tick.elapsed().as_secs_f64() < seconds { Status::Running } else { Status::Success }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [tree, from, ticks, to] => {
            let behavior = Behavior::<Walker>::new(&Tree::load(tree)?)?;
            let mut agent = behavior.spawn();
            if from != "-" {
                let report;
                (agent, report) = Agent::from_save(&behavior, &Save::read(from)?)?;
                assert!(report.is_whole(), "{report}");
            }
            (0..ticks.parse()?).for_each(|_: u32| _ = agent.tick(Duration::from_millis(50), &mut Walker));
            agent.save()?.write(to)?;
            println!("{:016x}", agent.state_hash());
        }
        [recording] => {
            let recording = Recording::read(recording)?;
            println!("{}", recording.replay()?.explain(recording.ticks().end - 1)?.why());
        }
        _ => return Err("give a tree, a save, a number of ticks and a path; or a recording".into()),
    }
    Ok(())
}
