//! Crowds that use everything at once: sleep, a budget, intervals, shared keys, coroutines, edits, rollbacks and saves.

use gumption::{Crowd, Handle, SharedBlackboard};

use crate::{
    generate::{Sample, Stream},
    properties::{for_samples, frame_time},
    versions::reload,
    world::{Game, World, behavior, ms},
};

struct Town {
    crowd: Crowd<Game, usize>,
    board: SharedBlackboard,
    /// By the numbers that are the crowd's data.
    worlds: Vec<World>,
    sample: Sample,
    has_coroutines: bool,
    stream: Stream,
}

fn text(sample: &Sample, has_coroutines: bool) -> String {
    let text = sample.text().replace("initial=0 global", "initial=0 shared");
    if has_coroutines {
        return text.replace(" z", " y").replace(" a1", " y1");
    }
    // A coroutine that never runs costs no exactness.
    format!(
        "tree main\n key $k int initial=0 shared\n if\n  failure\n  y\n  run body\n{}",
        text.replacen("main", "body", 1)
    )
}

impl Town {
    fn new(seed: u64, sample: &Sample, has_coroutines: bool) -> Self {
        let mut crowd = Crowd::new(&behavior(&text(sample, has_coroutines)));
        crowd.set_sleeping(!seed.is_multiple_of(5));
        crowd.set_budget(seed.is_multiple_of(2).then_some(7));
        let (board, sample) = (SharedBlackboard::new(), sample.clone());
        Self { crowd, board, worlds: Vec::new(), sample, has_coroutines, stream: Stream(seed) }
    }

    fn handles(&self) -> Vec<Handle> {
        self.crowd.iter().map(|(handle, ..)| handle).collect()
    }

    /// Something that a game does between frames.
    fn meddle(&mut self) {
        let handle = self.handles().get(self.stream.below(6) as usize).copied();
        let Self { crowd, board, worlds, sample, stream, .. } = self;
        match (stream.below(16), handle) {
            (_, None) => {
                let handle = crowd.spawn(worlds.len());
                crowd.share(handle, board);
                worlds.push(World::seeded(stream.next()));
            }
            (0, Some(handle)) => _ = crowd.despawn(handle, |leaving, index| leaving.abort(&mut worlds[*index])),
            (1, Some(handle)) => _ = crowd.set_interval(handle, 3),
            (2, Some(handle)) => _ = crowd.get_mut(handle).unwrap().0.signal("hit"),
            (3, Some(handle)) => crowd.get_mut(handle).unwrap().0.blackboard().set("k", 1).unwrap(),
            (4, _) => board.set("k", stream.below(3) as i64),
            (5, _) => {
                sample.edit(stream);
                reload(&mut crowd.behavior().clone(), &text(sample, self.has_coroutines));
                crowd.catch_up();
            }
            _ => {}
        }
    }

    /// Returns all that came of it.
    fn frame(&mut self) -> String {
        let Self { crowd, board, worlds, stream, .. } = self;
        let frame = crowd.tick(frame_time(stream) / 3, |member, index| {
            member.tick(&mut worlds[*index]);
        });
        let calls: Vec<_> = worlds.iter_mut().map(World::take_log).collect();
        format!("{calls:?} {frame:?} {board:?} {}", crowd.state_hash())
    }

    fn load_own_save(&mut self) {
        let (crowd, board) = (self.crowd.save().unwrap(), self.board.save().unwrap());
        self.crowd = Crowd::from_save(self.crowd.behavior(), &crowd).unwrap().0;
        self.board = SharedBlackboard::new();
        self.board.load(&board).unwrap();
        for handle in self.handles() {
            assert!(self.crowd.share(handle, &self.board));
        }
    }

    fn play_a_frame_and_roll_back(&mut self) {
        let snapshot = (self.crowd.clone(), self.board.snapshot(), self.worlds.clone(), self.stream);
        self.board.set("k", 2);
        self.frame();
        self.crowd.clone_from(&snapshot.0);
        self.board.restore(&snapshot.1);
        (self.worlds, self.stream) = (snapshot.2, snapshot.3);
    }
}

fn assert_changes_nothing(detour: fn(&mut Town)) {
    for_samples(150, |seed, sample| {
        let [mut plain, mut other] = [(); 2].map(|()| Town::new(seed, sample, false));
        for frame in 0..40 {
            plain.meddle();
            other.meddle();
            detour(&mut other);
            assert_eq!(other.frame(), plain.frame(), "frame {frame}");
        }
    });
}

#[test]
fn a_save_and_a_load_change_nothing() {
    assert_changes_nothing(Town::load_own_save);
}

#[test]
fn a_rollback_changes_nothing() {
    assert_changes_nothing(Town::play_a_frame_and_roll_back);
}

#[test]
fn sharing_wakes_only_a_sleeper_that_it_gives_something_to_do() {
    let mut crowd =
        Crowd::new(&behavior("tree main\n key $k int initial=0 shared\n if reactive\n  check $k == 1\n  a\n  running"));
    crowd.set_sleeping(true);
    let (handle, [calm, alarmed]) = (crowd.spawn(World::default()), [(); 2].map(|()| SharedBlackboard::new()));
    let turns = |crowd: &mut Crowd<Game, World>| crowd.tick(ms(10), |member, world| _ = member.tick(world)).turns;
    assert_eq!(turns(&mut crowd), 1);
    crowd.share(handle, &calm);
    assert_eq!(turns(&mut crowd), 0);
    calm.set("k", 2);
    assert_eq!([turns(&mut crowd), turns(&mut crowd)], [1, 0]);
    alarmed.set("k", 1);
    crowd.share(handle, &alarmed);
    assert_eq!(turns(&mut crowd), 1);
    crowd.despawn(handle, |leaving, world| leaving.abort(world));
    assert!(!crowd.share(handle, &calm));
}

#[test]
fn every_coroutine_that_starts_has_one_end() {
    for_samples(150, |seed, sample| {
        let mut town = Town::new(seed, sample, true);
        for _ in 0..50 {
            town.meddle();
            match town.stream.below(10) {
                0 => town.load_own_save(),
                1 => town.play_a_frame_and_roll_back(),
                _ => {}
            }
            town.frame();
        }
        for handle in town.handles() {
            town.crowd.despawn(handle, |leaving, index| leaving.abort(&mut town.worlds[*index]));
        }
        for world in town.worlds {
            assert_eq!((world.live, world.open), (vec![], vec![]));
        }
    });
}
