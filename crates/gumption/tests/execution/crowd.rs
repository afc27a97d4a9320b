//! A crowd behaves as so many single agents.

use std::time::Duration;

use gumption::{Crowd, FaultKind, Frame, Handle, Member};

use crate::{
    generate::Stream,
    properties::{for_samples, frame_time},
    world::{Game, World, behavior, ms},
};

type Worlds = Crowd<Game, World>;

fn turn(member: &mut Member<'_, Game>, world: &mut World) {
    let status = member.tick(world);
    world.log.push(status.to_string());
}

fn scripted(text: &str, agents: usize, scripts: &[(&str, &str)]) -> Worlds {
    let mut world = World::default();
    world.scripts.extend(scripts.iter().map(|&(name, script)| (name.into(), script.into())));
    let mut crowd = Crowd::new(&behavior(text));
    for _ in 0..agents {
        crowd.spawn(world.clone());
    }
    crowd
}

fn logs(crowd: &Worlds) -> Vec<String> {
    crowd.iter().map(|(_, _, world)| world.log.join("; ")).collect()
}

/// Runs a crowd and single agents side by side, with despawns and spawns between frames.
fn assert_matches_single_agents(
    text: &str,
    seed: u64,
    agents: u64,
    frames: usize,
    tick: impl Fn(&mut Worlds, Duration) -> Frame,
) {
    let (behavior, mut stream) = (behavior(text), Stream(seed));
    let mut crowd = Crowd::new(&behavior);
    let spawn = |crowd: &mut Worlds, seed| {
        (crowd.spawn_seeded(seed, World::seeded(seed)), behavior.spawn_seeded(seed), World::seeded(seed))
    };
    let mut singles: Vec<_> = (0..agents).map(|seed| spawn(&mut crowd, seed)).collect();
    for _ in 0..frames {
        let dt = frame_time(&mut stream);
        assert_eq!(tick(&mut crowd, dt).turns, singles.len());
        for (handle, agent, world) in &mut singles {
            let status = agent.tick(dt, world);
            world.log.push(status.to_string());
            assert!(crowd.get(*handle).unwrap().0.active().eq(agent.active()));
            assert_eq!(crowd.get_mut(*handle).unwrap().1.take_log(), world.take_log());
        }
        let (handle, agent, mut world) = singles.swap_remove(stream.below(singles.len() as u64) as usize);
        agent.despawn(&mut world);
        assert_eq!(crowd.despawn(handle, |leaving, world| leaving.abort(world)).unwrap().log, world.log);
        if !stream.one_in(4) {
            singles.push(spawn(&mut crowd, stream.next()));
        }
    }
}

#[test]
fn a_crowd_matches_single_agents() {
    for_samples(200, |seed, sample| {
        assert_matches_single_agents(&sample.text(), seed, 12, 12, |crowd, dt| crowd.tick(dt, turn))
    });
}

#[cfg(feature = "rayon")]
#[test]
fn a_crowd_on_any_number_of_threads_matches_single_agents() {
    let pools = [1, 2, 8].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for_samples(4, |seed, sample| {
        for pool in &pools {
            assert_matches_single_agents(&sample.text(), seed, 3500, 4, |crowd, dt| {
                pool.install(|| crowd.par_tick(dt, turn))
            });
        }
    });
}

#[cfg(feature = "rayon")]
#[test]
fn threads_change_nothing_under_a_budget() {
    let text = format!("tree main\n selector\n  sequence\n   coin?\n   work\n{}  work", "  failure\n".repeat(55));
    let mut serial = Crowd::new(&behavior(&text));
    for seed in 0..5000 {
        serial.spawn(World::seeded(seed));
    }
    serial.set_budget(Some(140_000));
    let mut parallel = serial.clone();
    let frames: Vec<_> = (0..4).map(|_| serial.tick(ms(10), turn)).collect();
    assert!(frames[0].turns < 5000);
    assert_eq!((0..4).map(|_| parallel.par_tick(ms(10), turn)).collect::<Vec<_>>(), frames);
    assert_eq!(logs(&parallel), logs(&serial));
}

#[test]
fn a_stale_handle_names_no_agent() {
    let mut crowd = scripted("tree main\n work", 0, &[]);
    let old = crowd.spawn(World::seeded(1));
    assert_eq!(crowd.despawn(old, |leaving, world| leaving.abort(world)).unwrap().seed, 1);
    let new = crowd.spawn(World::seeded(2));
    assert_eq!((new.index(), crowd.len()), (old.index(), 1));
    assert!(crowd.get(old).is_none() && crowd.get_mut(old).is_none());
    assert!(crowd.despawn(old, |leaving, world| leaving.abort(world)).is_none());
    assert_eq!(crowd.get(new).unwrap().1.seed, 2);
}

#[test]
fn a_frame_that_runs_out_of_steps_is_taken_up_where_it_stopped() {
    let mut crowd = scripted("tree main\n sequence reactive\n  ok?\n  work", 3, &[("ok", "S"), ("work", "R")]);
    crowd.set_budget(Some(3));
    let frames = [10, 20, 40].map(|dt| crowd.tick(ms(dt), |member, world| _ = member.tick(world)));
    assert_eq!(frames.map(|frame| (frame.turns, frame.steps)), [(2, 3); 3]);
    assert_eq!(
        logs(&crowd),
        ["ok S; start work 10ms R; ok S; tick work 60ms R", "ok S; start work 30ms R; ok S", "ok S; start work 30ms R"]
    );
}

#[test]
fn a_budget_is_shared_fairly_and_loses_no_time() {
    let mut crowd =
        scripted("tree main\n sequence reactive\n  ok?\n  ok?\n  work", 2500, &[("ok", "S"), ("work", "R")]);
    crowd.set_budget(Some(1000));
    for _ in 0..40 {
        assert_eq!(crowd.tick(ms(10), turn).steps, 1000);
    }
    crowd.set_budget(None);
    crowd.tick(ms(10), turn);
    for log in logs(&crowd) {
        let times: Vec<u64> = log.split(' ').filter_map(|word| word.strip_suffix("ms")?.parse().ok()).collect();
        assert_eq!(times.iter().sum::<u64>(), 410);
        assert!((6..=7).contains(&times.len()), "{log}");
    }
}

#[test]
fn an_endless_loop_starves_nobody() {
    let mut crowd = scripted("tree main\n repeat compat.eager\n  spin!", 4, &[("spin", "S")]);
    crowd.set_budget(Some(10));
    for _ in 0..8 {
        crowd.tick(ms(10), turn);
    }
    assert!(logs(&crowd).iter().all(|log| log.matches("spin").count() == 10));
}

#[test]
fn an_agent_that_skips_its_turn_keeps_its_time() {
    let mut crowd = scripted("tree main\n work", 1, &[("work", "R")]);
    crowd.tick(ms(10), |_, _| {});
    crowd.tick(ms(20), turn);
    assert_eq!(logs(&crowd), ["start work 30ms R; running"]);
}

#[test]
fn overflow_of_time_is_a_fault_of_each_agent() {
    let mut crowd = scripted("tree main\n work", 2, &[("work", "R")]);
    crowd.tick(ms(10), turn);
    crowd.tick(Duration::MAX, turn);
    crowd.tick(ms(20), |member, world| {
        assert_eq!(member.take_fault().unwrap().kind(), FaultKind::TimeOverflow);
        turn(member, world);
    });
    assert_eq!(logs(&crowd), ["start work 10ms R; running; abort work; failure; start work 20ms R; running"; 2]);
}

#[test]
fn a_handle_comes_back_from_its_bits() {
    let crowd = scripted("tree main\n  success", 3, &[]);
    assert!(crowd.iter().all(|(handle, ..)| Handle::from_bits(handle.to_bits()) == Some(handle)));
    assert_eq!(Handle::from_bits(0), None);
}
