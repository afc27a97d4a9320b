//! Saves of random trees that have been edited since, and crowds that are saved and rolled back.

use gumption::{Crowd, Fate, Handle};

use crate::{
    disturbances::meddle,
    generate::{Sample, Stream},
    properties::{active_actions, for_samples, frame_time},
    versions::reload,
    world::{Game, World, behavior},
};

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
        let actions = report.items().filter(|&(fate, what, _)| {
            fate == Fate::Aborted
                && !what.starts_with("`await")
                && ["`a", "`z", "`labor", "`slumber", "`fidget"].iter().any(|name| what.starts_with(name))
        });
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
