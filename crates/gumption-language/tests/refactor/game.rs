//! Plays a project, and writes down all that a game could see of it.

use std::time::Duration;

use gumption::{Behavior, Call, Plain, Registry, Setting, SharedBlackboard, Status, Value, ValueType};
use gumption_language::Project;

use crate::support::path;

pub(crate) struct Game {
    log: Vec<String>,
    dice: fastrand::Rng,
}

impl Game {
    fn note(&mut self, what: &str, call: &Call<'_>) -> u8 {
        self.log.push(format!("{what} {:?}", call.setting(0)));
        self.dice.u8(..6)
    }
}

fn registry() -> Registry<Plain<Game>> {
    let mut registry = Registry::<Plain<Game>>::new();
    let value = || [Setting::of_type("what", ValueType::Any).optional()];
    registry.bind("ask").dynamic(value()).condition(|game, call| game.note("ask", call) < 3);
    registry.bind("say").dynamic(value()).instant(|game, call| game.note("say", call) < 5);
    registry.bind("rate").dynamic(value()).scorer(|game, call| f64::from(game.note("rate", call)) / 5.0);
    registry.bind("offer").dynamic([]).targets(|_, _, index| (index < 2).then_some(Value::Int(index as i64 + 7)));
    registry.bind("act").dynamic(value()).action(
        |game, call, ticks: &mut u32| {
            *ticks += 1;
            let dt = call.tick().map(|tick| tick.dt());
            match game.note(&format!("act {ticks} {dt:?}"), call) {
                0 => Status::Failure,
                1..4 => Status::Success,
                _ => Status::Running,
            }
        },
        |game, call, _| _ = game.note("abort", call),
    );
    registry
}

/// Two agents of each of the two games' files, on one shared blackboard. The error is why one cannot be built.
pub(crate) fn trace(project: &Project, signals: &[String]) -> Result<Vec<String>, String> {
    let (registry, board, mut agents) = (registry(), SharedBlackboard::new(), Vec::new());
    for name in ["main.bt", "other.bt"] {
        let behavior = Behavior::builder(&project.tree(&path(name))).registry(&registry).build();
        let behavior = behavior.map_err(|error| error.to_string())?;
        agents.extend([behavior.spawn(), behavior.spawn()]);
    }
    agents.iter_mut().for_each(|agent| agent.share(&board));
    let mut game = Game { log: Vec::new(), dice: fastrand::Rng::with_seed(1) };
    for _ in 0..12 {
        for agent in &mut agents {
            agent.signal_with(&signals[game.dice.usize(..signals.len())], Value::Int(game.dice.i64(..9) % 9));
            let status = agent.tick(Duration::from_millis(300), &mut game);
            game.log.push(format!("{status:?} {:?}", agent.take_fault().map(|fault| fault.kind())));
            while let Some(signal) = agent.take_sent() {
                game.log.push(format!("sent {:?}", signals.iter().position(|name| name == signal.name())));
            }
        }
    }
    agents.into_iter().for_each(|agent| agent.despawn(&mut game));
    Ok(game.log)
}
