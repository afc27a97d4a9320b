use std::{collections::BTreeMap, num::NonZeroU16, sync::LazyLock, time::Duration};

use gumption_demos::{
    Choices, Game,
    overworld::{Deed, Event, Name, Overworld, Party},
};

use crate::support::{SEEDS, story, watch};

const PARTIES: NonZeroU16 = NonZeroU16::new(5).unwrap();

/// A deed, with the party as it was before and after the turn.
struct Entry {
    at: Duration,
    deed: Deed,
    before: Party,
    after: Party,
}

struct Run {
    seed: u64,
    /// Each party's deeds, from its forming to its death.
    lives: BTreeMap<Name, Vec<Entry>>,
    choices: Choices,
}

static RUNS: LazyLock<Vec<Run>> = LazyLock::new(|| SEEDS.map(Run::new).collect());

impl Run {
    fn new(seed: u64) -> Self {
        let mut game = Overworld::new(seed, PARTIES).unwrap();
        let (mut lives, mut parties) = (BTreeMap::<_, Vec<_>>::new(), game.parties().to_vec());
        watch(&mut game, Overworld::LENGTH, |game, events| {
            for Event { party, name, deed } in events {
                let (before, after) = (parties[party].clone(), game.parties()[party].clone());
                lives.entry(name).or_default().push(Entry { at: game.clock(), deed, before, after });
            }
            parties = game.parties().to_vec();
        });
        Self { seed, lives, choices: game.choices().clone() }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.lives.values().flatten()
    }

    fn is_cleared(&self, dungeon: Name, by: Duration) -> bool {
        self.entries().any(|entry| entry.deed == Deed::Clears(dungeon) && entry.at <= by)
    }

    fn count(&self, is_it: impl Fn(Deed) -> bool) -> usize {
        self.entries().filter(|entry| is_it(entry.deed)).count()
    }
}

#[test]
fn parties_clear_new_dungeons_heal_buy_and_are_ambushed() {
    for run in &*RUNS {
        // The island starts with two dungeons for each party.
        assert!(run.count(|deed| matches!(deed, Deed::Clears(_))) > 20, "seed {}", run.seed);
        assert!(run.count(|deed| deed == Deed::Heals) >= 10, "seed {}", run.seed);
        assert!(run.count(|deed| matches!(deed, Deed::Buys(_))) >= 10, "seed {}", run.seed);
        assert!(run.count(|deed| matches!(deed, Deed::IsAmbushed(_))) >= 5, "seed {}", run.seed);
    }
}

#[test]
fn all_five_options_are_used_and_none_has_half_the_turns() {
    for Run { seed, choices, .. } in &*RUNS {
        for option in ["retreat", "battle", "shop", "raid", "idle"] {
            assert!(choices.share(option) > 0.0 && choices.share(option) < 0.5, "seed {seed}: {choices}");
        }
    }
}

#[test]
fn treasure_buys_health_and_power() {
    for Entry { deed, before, after, .. } in RUNS.iter().flat_map(Run::entries) {
        match *deed {
            Deed::Clears(_) | Deed::BeatsAmbush => assert!(after.gold > before.gold),
            Deed::Heals => {
                assert!(before.health < after.health && after.health == after.full_health());
                assert!(after.gold < before.gold);
            }
            Deed::Buys(price) => {
                assert!(after.power() > before.power() && after.full_health() > before.full_health());
                assert_eq!(after.gold, before.gold - price);
            }
            _ => {}
        }
    }
}

/// To dither is to turn from one target to another and back, when nothing has happened to the party in between
/// and no rival has cleared the dungeon that it turned to.
#[test]
fn no_party_dithers_between_two_targets() {
    for run in &*RUNS {
        for (party, life) in &run.lives {
            let mut targets = Vec::new();
            for entry in life {
                match entry.deed {
                    Deed::HeadsFor(target) => {
                        if targets.last().is_some_and(|&last| run.is_cleared(last, entry.at)) {
                            targets.clear();
                        }
                        assert!(!targets.contains(&target), "seed {}: {party} turn back to {target}", run.seed);
                        targets.push(target);
                    }
                    _ => targets.clear(),
                }
            }
        }
    }
}

#[test]
fn a_dungeon_that_was_far_too_hard_is_avoided_until_the_party_is_stronger() {
    let mut lessons = 0;
    for life in RUNS.iter().flat_map(|run| run.lives.values()) {
        for (index, Entry { deed, after: party, .. }) in life.iter().enumerate() {
            let &Deed::Enters(dungeon, monsters) = deed else { continue };
            if monsters.level >= 2 * party.equipment + 3 {
                let mut as_weak = life[index..].iter().take_while(|later| later.after.equipment == party.equipment);
                assert!(as_weak.all(|later| later.deed != Deed::HeadsFor(dungeon)), "{} in {dungeon}", party.name);
                lessons += 1;
            }
        }
    }
    assert!(lessons >= 20, "{lessons}");
}

#[test]
fn an_ambush_interrupts_an_action_and_the_next_starts_at_once() {
    let mut game = Overworld::new(0, NonZeroU16::MIN).unwrap();
    let story = story(&mut game, 5 * Overworld::LENGTH);
    let is_ambush = |event: &Event| matches!(event.deed, Deed::IsAmbushed(_));
    let ambushes: Vec<_> = (0..story.len()).filter(|&index| is_ambush(&story[index].1)).collect();
    assert!(ambushes.len() >= 5);
    // Actions take whole hours, so what follows an ambush is in step with it, and not with what went before.
    for index in ambushes {
        let (ambushed_at, _) = story[index];
        for &(at, _) in story[index + 1..].iter().take_while(|(_, event)| !is_ambush(event)) {
            assert_eq!((at - ambushed_at).as_secs() % 3600, 0);
        }
    }
    assert!(story.iter().any(|(at, _)| at.as_secs() % 3600 != 0));
}

#[test]
fn a_party_that_dies_is_replaced_by_a_fresh_one() {
    let deaths: Vec<_> = RUNS.iter().flat_map(Run::entries).filter(|entry| entry.deed == Deed::Dies).collect();
    assert!(!deaths.is_empty());
    for Entry { before, after, .. } in deaths {
        assert_ne!(after.name, before.name);
        assert_eq!((after.health, after.equipment), (after.full_health(), 0));
    }
}

#[test]
fn a_larger_island_keeps_more_parties_as_busy() {
    let mut game = Overworld::new(0, NonZeroU16::new(100).unwrap()).unwrap();
    let story = story(&mut game, Duration::from_hours(4 * 24));
    let has_raided =
        |&party: &usize| story.iter().any(|(_, event)| event.party == party && matches!(event.deed, Deed::Enters(..)));
    assert!((0..100).filter(has_raided).count() >= 90);
}
