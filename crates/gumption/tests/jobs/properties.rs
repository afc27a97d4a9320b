//! Random posts, cancellations, interruptions, changes of job and despawns. `GUMPTION_SEEDS=100000` tries more.

use std::collections::{BTreeMap, BTreeSet};

use gumption::{
    EntityId,
    jobs::{self, EventKind, Request, RequestId, State},
};

use crate::yard::{SECOND, Yard, behavior};

const BUILD: &str = "
tree build pile amount at
  sequence
    reserve! $pile $amount
    wait 0s..2s
    toil 2 $pile
";

/// Ends in each of the ways that an ability can.
const TINKER: &str = "
tree tinker pile amount at
  sequence
    claim! ($pile + 10)
    force_success
      reserve! $pile $amount
    random
      success weight=6
      failure weight=2
      abandon!
      knock_off!
    toil 3 $pile
";

const JOBS: [&str; 3] = ["builder", "tinker", "idler"];

#[derive(Clone)]
struct Trial {
    yard: Yard,
    random: u64,
    material: u32,
    /// Who has each request on the board, going by the events alone.
    ledger: BTreeMap<RequestId, Option<EntityId>>,
    story: Vec<String>,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut yard = Yard::new(BUILD, &[]);
        yard.jobs.add_job("tinker", [("tinker", &behavior(TINKER)), ("build", &behavior(BUILD))]).unwrap();
        yard.jobs.set_lookahead([1, 3, 64][seed as usize % 3]);
        yard.jobs.set_back_off(SECOND * (seed % 2) as u32, SECOND * 4);
        Self { yard, random: seed, material: 0, ledger: BTreeMap::new(), story: Vec::new() }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) as usize % bound
    }

    fn meddle(&mut self) {
        let worker = EntityId(self.below(6) as u64);
        let index = self.below(self.ledger.len() + 1);
        let (request, number) = (self.ledger.keys().nth(index).copied(), self.below(3));
        let is_alive = self.yard.agents.contains_key(&worker);
        match (self.below(16), request) {
            (0..=3, _) => {
                let request = Request::new(["build", "tinker"][self.below(2)]).with_priority(self.below(2) as i32);
                let request = request.with("pile", number as u8).with("amount", self.below(5) as u32 + 1);
                let at = self.below(200) as f32;
                let request = if self.below(3) == 0 { request } else { request.with_position([at, 0.0, 0.0]) };
                self.yard.jobs.post(request.with("at", at)).unwrap();
            }
            (4, Some(id)) => _ = self.yard.jobs.cancel(id, "on a whim"),
            (5, Some(id)) => _ = self.yard.jobs.set_priority(id, number as i32),
            (6, _) => self.yard.jobs.retry("build"),
            (7 | 8, _) => self.deliver(number, 3),
            _ if !is_alive => {
                self.yard.hire(worker, JOBS[number]);
                self.yard.world.places.insert(worker, number as f32 * 90.0);
                if worker.0 < 4 {
                    self.yard.world.positions.insert(worker, [number as f32 * 90.0, 0.0, 0.0]);
                }
            }
            (9, _) => self.yard.despawn(worker),
            (10, _) => self.yard.jobs.set_job(worker, JOBS[number]).unwrap(),
            (11, _) => jobs::interrupt(&mut self.yard.hand(worker)),
            _ => self.yard.set_hungry(worker, number == 0),
        }
    }

    fn deliver(&mut self, pile: usize, amount: u32) {
        self.yard.world.piles[pile] += amount;
        self.material += amount;
    }

    fn frame(&mut self) {
        for event in self.yard.frame() {
            let before = match event.kind {
                EventKind::Posted | EventKind::Interrupted { .. } | EventKind::Postponed { .. } => {
                    self.ledger.insert(event.id, None)
                }
                EventKind::Taken { worker, .. } => self.ledger.insert(event.id, Some(worker)),
                _ => self.ledger.remove(&event.id),
            };
            match event.kind {
                EventKind::Posted => assert_eq!(before, None, "{event}"),
                EventKind::Taken { .. } => assert_eq!(before, Some(None), "{event}"),
                EventKind::Cancelled { .. } => assert!(before.is_some(), "{event}"),
                EventKind::Interrupted { worker, .. }
                | EventKind::Postponed { worker, .. }
                | EventKind::Abandoned { worker, .. }
                | EventKind::Done { worker, .. } => assert_eq!(before, Some(Some(worker)), "{event}"),
                _ => panic!("{event}"),
            }
            self.story.push(event.to_string());
        }
        self.check();
    }

    fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            (0..self.below(4)).for_each(|_| self.meddle());
            self.frame();
        }
    }

    fn check(&self) {
        let Yard { jobs, world, agents } = &self.yard;
        let holder = |state| if let State::Taken(worker) = state { Some(worker) } else { None };
        let on_board: BTreeMap<_, _> = jobs.requests().map(|(id, _, state)| (id, holder(state))).collect();
        assert_eq!(on_board, self.ledger, "a request was lost");

        let at_work: BTreeMap<_, _> =
            (0..6).map(EntityId).filter_map(|worker| Some((worker, self.yard.assignment(worker)?))).collect();
        for (worker, id) in &at_work {
            assert!(on_board.get(id).is_none_or(|holder| *holder == Some(*worker)), "{id} is held twice");
            assert!(agents[worker].active().any(|place| place.node().name() == "work"), "work outside its branch");
        }
        assert!(on_board.iter().all(|(id, holder)| holder.is_none_or(|worker| at_work.get(&worker) == Some(id))));
        assert!(world.carried.keys().all(|worker| at_work.contains_key(worker)), "an action outlived its work");

        for resource in [0, 1, 2, 10, 11, 12] {
            let total: u64 = at_work.keys().map(|&worker| u64::from(jobs.held(worker, &resource))).sum();
            let stock = world.piles.get(resource as usize).copied().unwrap_or(u32::MAX);
            let left = u64::from(stock).checked_sub(total).expect("more is reserved than there is");
            assert_eq!(u64::from(jobs.available(EntityId(99), &resource, stock)), left, "a hold outlived its work");
        }

        let carried: u32 = world.carried.values().map(|(_, amount)| amount).sum();
        assert_eq!(world.piles.iter().sum::<u32>() + carried + world.built, self.material);
    }
}

pub(crate) fn seeds(count: u64) -> impl Iterator<Item = u64> {
    (0..std::env::var("GUMPTION_SEEDS").map_or(count, |count| count.parse().unwrap()))
        .inspect(|seed| println!("seed {seed}"))
}

#[test]
fn nothing_is_lost_held_twice_or_reserved_past_its_work() {
    let mut seen = BTreeSet::new();
    for seed in seeds(60) {
        let mut trial = Trial::new(seed);
        trial.run(200);

        // Given peace, material and able workers, the board empties.
        for worker in (0..6).map(EntityId) {
            if trial.yard.agents.contains_key(&worker) {
                trial.yard.despawn(worker);
            }
            trial.yard.hire(worker, "tinker");
            trial.yard.world.places.insert(worker, 100.0);
        }
        (0..3).for_each(|pile| trial.deliver(pile, 1000));
        (0..500).for_each(|_| trial.frame());
        assert_eq!((trial.ledger.len(), trial.yard.jobs.reservations().count()), (0, 0));
        assert!(trial.yard.world.carried.is_empty());

        let ways = ["done", "put back", "no material", "occupied", "abandoned", "cancelled"];
        seen.extend(ways.into_iter().filter(|way| trial.story.iter().any(|event| event.contains(way))));
    }
    assert_eq!(seen.len(), 6, "the trials reached only {seen:?}");
}

#[test]
#[cfg(feature = "save")]
fn a_board_that_is_saved_and_loaded_all_the_time_tells_the_same_story() {
    for seed in seeds(12) {
        let (mut whole, mut broken) = (Trial::new(seed), Trial::new(seed));
        for _ in 0..100 {
            for trial in [&mut whole, &mut broken] {
                trial.run(1);
                // This leaves events that the game has yet to be handed.
                trial.meddle();
            }
            let (board, report) =
                jobs::JobBoard::from_save(&broken.yard.jobs, &broken.yard.jobs.save().unwrap()).unwrap();
            broken.yard.jobs = board;
            assert!(report.is_whole(), "{report}");
            assert_eq!(broken.yard.jobs.state_hash(), whole.yard.jobs.state_hash());
        }
        assert_eq!((&broken.story, &broken.yard.world.log), (&whole.story, &whole.yard.world.log));
    }
}

#[test]
fn a_second_run_and_a_clone_tell_the_same_story() {
    for seed in seeds(20) {
        let (mut whole, mut original) = (Trial::new(seed), Trial::new(seed));
        whole.run(150);
        let cut = 30 + seed as usize % 100;
        original.run(cut);
        let mut copy = original.clone();
        for trial in [&mut original, &mut copy] {
            trial.run(150 - cut);
            assert_eq!((&trial.story, &trial.yard.world.log), (&whole.story, &whole.yard.world.log));
        }
    }
}

#[test]
#[cfg(feature = "save")]
fn a_hash_takes_in_the_boards_settings_and_the_names_in_a_request() {
    let hash = |key: &str, change: fn(&mut crate::yard::Jobs)| {
        let mut jobs = Yard::new("tree build\n  reserve! $pile $amount", &[]).jobs;
        jobs.post(Request::new("build").with(key, 1)).unwrap();
        change(&mut jobs);
        jobs.state_hash()
    };
    let hashes = BTreeSet::from([
        hash("pile", |_| {}),
        hash("pile", |_| {}),
        hash("amount", |_| {}),
        hash("pile", |jobs| jobs.set_lookahead(1)),
        hash("pile", |jobs| jobs.set_back_off(SECOND, SECOND)),
    ]);
    assert_eq!(hashes.len(), 4);
}
