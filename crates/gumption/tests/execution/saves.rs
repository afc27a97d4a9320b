//! Random trees, saved, loaded and rolled back at any point.

use gumption::{Agent, Crowd, Event, Fate, Handle, Options};

use crate::{
    generate::{Sample, Stream},
    properties::{ENOUGH, active_actions, for_samples, frame_time},
    versions::reload,
    world::{Game, World, behavior},
};

/// What a game might do to an agent. It returns what came of it.
fn meddle(agent: &mut Agent<Game>, world: &mut World, sample: &Sample, mut stream: Stream, is_traced: bool) -> String {
    let label = format!("n{}", stream.below(sample.specs.len() as u64));
    let (dt, options) = (frame_time(&mut stream), Options::new().budget(stream.pick(&[1, 1, 2, 3, 7, ENOUGH, ENOUGH])));
    let mut status = None;
    match (stream.below(20), agent.behavior().tree().find(&label).map(|node| node.id())) {
        (0, Some(node)) => agent.reset_node(node, world),
        (1, _) => _ = agent.signal("hit"),
        (2, _) => agent.blackboard().set("k", stream.below(3) as i64).unwrap(),
        _ if is_traced => status = Some(agent.tick_with(dt, world, options.trace(|_: Event<'_>| {}))),
        _ => status = Some(agent.tick_with(dt, world, options)),
    }
    let fault = agent.take_fault().map(|fault| fault.kind());
    format!("{status:?} {} {:?} {fault:?} {}", world.take_log(), agent.activity(), agent.is_suspended())
}

#[test]
fn an_agent_that_is_loaded_at_any_step_goes_on_exactly_and_has_the_same_hash() {
    for_samples(300, |seed, sample| {
        // The second stands for another process.
        let (here, there) = (behavior(&sample.text()), behavior(&sample.text()));
        let (mut original, mut copy) = (here.spawn_seeded(seed), here.spawn_seeded(seed));
        let (mut world, mut other_world, mut stream) = (World::seeded(seed), World::seeded(seed), Stream(!seed));
        for step in 0..60 {
            let (loaded, report) = Agent::from_save(&there, &copy.save().unwrap()).unwrap();
            assert_eq!(report.to_string(), "");
            copy = loaded;
            assert_eq!(copy.activity().state_hash(), original.activity().state_hash(), "step {step}");
            let event = Stream(stream.next());
            let expected = meddle(&mut original, &mut world, sample, event, false);
            assert_eq!(meddle(&mut copy, &mut other_world, sample, event, true), expected, "step {step}");
        }
    });
}

#[test]
fn a_save_of_an_older_tree_loads_as_a_reload_would_move_it() {
    for_samples(150, |seed, sample| {
        let (mut live, mut edited, mut stream) = (behavior(&sample.text()), sample.clone(), Stream(seed));
        let (mut agent, mut world) = (live.spawn_seeded(seed), World::seeded(seed));
        (0..stream.below(20)).for_each(|_| _ = meddle(&mut agent, &mut world, sample, Stream(stream.next()), false));
        let (save, mut other_world) = (agent.save().unwrap(), world.clone());
        edited.edit(&mut stream);
        if edited.text() == sample.text() {
            return;
        }
        reload(&mut live, &edited.text());

        // A later build of the game, which has both trees' tasks and has never run the first tree.
        let mut later = behavior(&sample.text());
        reload(&mut later, &edited.text());
        let mut loaded = later.spawn();
        let report = loaded.load(&save, &mut other_world).unwrap();
        assert_eq!(report, agent.catch_up(&mut world));
        let actions = report
            .items()
            .filter(|&(fate, what, _)| fate == Fate::Aborted && ["`a", "`z"].iter().any(|name| what.starts_with(name)));
        assert_eq!(
            actions.map(|(.., count)| count).sum::<usize>(),
            world.log.iter().filter(|call| call.starts_with("abort")).count()
        );
        for event in (0..20).map(|_| Stream(stream.next())) {
            let expected = meddle(&mut agent, &mut world, &edited, event, false);
            assert_eq!(meddle(&mut loaded, &mut other_world, &edited, event, false), expected);
        }
        let mut active = active_actions(loaded.active());
        active.sort();
        assert_eq!(active, other_world.live);
    });
}

/// A crowd whose worlds are kept beside it, by the numbers that are its data.
#[derive(Clone)]
struct Session {
    crowd: Crowd<Game, usize>,
    worlds: Vec<World>,
    stream: Stream,
}

impl Session {
    fn new(sample: &Sample, seed: u64) -> Self {
        let mut crowd = Crowd::new(&behavior(&sample.text()));
        crowd.set_sleeping(seed.is_multiple_of(2));
        crowd.set_budget(seed.is_multiple_of(3).then_some(11));
        Self { crowd, worlds: Vec::new(), stream: Stream(seed) }
    }

    /// Returns the hash and the calls.
    fn frame(&mut self) -> (u64, String) {
        let Self { crowd, worlds, stream } = self;
        let handles: Vec<Handle> = crowd.iter().map(|(handle, ..)| handle).collect();
        match (stream.below(8), handles.get(stream.below(6) as usize)) {
            (0, Some(&handle)) => _ = crowd.despawn(handle, |leaving, index| leaving.abort(&mut worlds[*index])),
            (1, Some(&handle)) => _ = crowd.set_interval(handle, 3),
            (2, Some(&handle)) => _ = crowd.get_mut(handle).unwrap().0.signal("hit"),
            (_, None) => {
                crowd.spawn(worlds.len());
                worlds.push(World::seeded(stream.next()));
            }
            _ => {}
        }
        crowd.tick(frame_time(stream), |member, index| {
            member.tick(&mut worlds[*index]);
            member.take_fault();
        });
        (crowd.state_hash(), worlds.iter_mut().map(World::take_log).collect())
    }
}

#[test]
fn rolling_back_eight_frames_gives_the_same_hashes_again() {
    for_samples(100, |seed, sample| {
        let mut game = Session::new(sample, seed);
        let mut snapshot = game.crowd.clone();
        for _ in 0..4 {
            snapshot.clone_from(&game.crowd);
            let (worlds, stream) = (game.worlds.clone(), game.stream);
            let first: Vec<_> = (0..8).map(|_| game.frame()).collect();
            assert!(first.windows(2).all(|pair| pair[0].0 != pair[1].0));
            game.crowd.clone_from(&snapshot);
            (game.worlds, game.stream) = (worlds, stream);
            assert_eq!((0..8).map(|_| game.frame()).collect::<Vec<_>>(), first);
        }
    });
}

#[test]
fn a_crowd_that_is_loaded_in_every_frame_goes_on_exactly_through_edits() {
    for_samples(60, |seed, sample| {
        let (mut whole, mut broken) = (Session::new(sample, seed), Session::new(sample, seed));
        let (mut edited, mut stream) = (sample.clone(), Stream(!seed));
        for frame in 0..30 {
            if frame % 8 == 7 {
                edited.edit(&mut stream);
                for game in [&mut whole, &mut broken] {
                    reload(&mut game.crowd.behavior().clone(), &edited.text());
                    // This leaves aborts that the old tree still owes.
                    game.crowd.catch_up();
                }
            }
            let (behavior, save) = (broken.crowd.behavior().clone(), broken.crowd.save().unwrap());
            broken.crowd = Crowd::new(&behavior);
            assert_eq!(broken.crowd.load(&save, |_, _| unreachable!()).unwrap().to_string(), "");
            assert_eq!(broken.frame(), whole.frame(), "frame {frame}");
        }
    });
}
