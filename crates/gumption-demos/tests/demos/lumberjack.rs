use std::sync::LazyLock;

use gumption_demos::{
    Choices, Game, Point,
    lumberjack::{Event, Lumberjack, Weapon},
};

use crate::support::{SEEDS, watch};

/// A wolf moves less than this between the start of a frame and the attack in it.
const STRIDE: f32 = 0.35;

/// An attack, and where the wolves were at the start of its frame.
struct Attack {
    weapon: Weapon,
    hits: u32,
    wolves: Vec<Point>,
}

impl Attack {
    fn nearest(&self) -> f32 {
        self.wolves.iter().map(|wolf| wolf.length()).fold(f32::INFINITY, f32::min)
    }

    /// Three wolves close together, a few metres off.
    fn faces_pack(&self) -> bool {
        let near = || self.wolves.iter().filter(|wolf| (4.0..6.5).contains(&wolf.length()));
        near().any(|wolf| near().filter(|other| other.distance(*wolf) < 1.4).count() >= 3)
    }
}

static RUNS: LazyLock<Vec<(Choices, Vec<Attack>)>> = LazyLock::new(|| SEEDS.map(run).collect());

fn run(seed: u64) -> (Choices, Vec<Attack>) {
    let (mut game, mut attacks, mut wolves) = (Lumberjack::new(seed).unwrap(), Vec::new(), Vec::new());
    watch(&mut game, Lumberjack::LENGTH, |game, events| {
        for event in events {
            if let Event::Attacks { weapon, hits, .. } = event {
                attacks.push(Attack { weapon, hits, wolves: wolves.clone() });
            }
        }
        wolves = game.clearing().wolves().collect();
    });
    (game.choices().clone(), attacks)
}

fn attacks() -> impl Iterator<Item = &'static Attack> {
    RUNS.iter().flat_map(|(_, attacks)| attacks)
}

/// Asserts that the situation came up often, and that he always took this weapon in it.
#[track_caller]
fn assert_wins(weapon: Weapon, is_situation: impl Fn(&Attack) -> bool) {
    let taken: Vec<_> = attacks().filter(|attack| is_situation(attack)).map(|attack| attack.weapon).collect();
    assert!(taken.len() >= 100, "only {} times", taken.len());
    assert_eq!(taken.iter().find(|&&other| other != weapon), None);
}

#[test]
fn each_weapon_takes_a_tenth_of_the_choices_with_every_seed() {
    for (seed, (choices, attacks)) in RUNS.iter().enumerate() {
        for (weapon, name) in [(Weapon::Knife, "knife"), (Weapon::Pistol, "pistol"), (Weapon::Shotgun, "shotgun")] {
            let share = attacks.iter().filter(|attack| attack.weapon == weapon).count() as f64 / attacks.len() as f64;
            assert!(share >= 0.1, "seed {seed}: {choices}");
            assert_eq!(choices.share(name), share);
        }
    }
}

#[test]
fn the_knife_wins_up_close_and_only_there() {
    assert_wins(Weapon::Knife, |attack| attack.nearest() < 1.4);
    assert!(attacks().all(|attack| attack.weapon != Weapon::Knife || attack.nearest() < 1.6 + STRIDE));
}

#[test]
fn the_shotgun_wins_against_a_pack_and_is_never_spent_on_one_wolf() {
    assert_wins(Weapon::Shotgun, |attack| attack.faces_pack() && attack.nearest() > 1.6 + STRIDE);
    assert!(attacks().all(|attack| attack.weapon != Weapon::Shotgun || attack.hits >= 2));
}

#[test]
fn the_pistol_wins_against_a_lone_wolf_out_of_reach() {
    assert_wins(Weapon::Pistol, |attack| attack.wolves.len() == 1 && attack.nearest() > 1.6 + STRIDE);
}

#[test]
fn no_attack_misses() {
    assert!(attacks().all(|attack| attack.hits > 0));
}
