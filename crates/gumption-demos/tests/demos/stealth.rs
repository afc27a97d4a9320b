use std::{collections::BTreeSet, ops::Range, time::Duration};

use gumption::{Kind, Tree, Value};
use gumption_demos::{
    Game, Observer, Shell, View,
    stealth::{Event, Stealth},
};
use ratatui::crossterm::event::KeyCode;

use crate::{
    screen::{SECOND, line, pass, press, screen},
    support::{story, watch},
};

const SEEDS: Range<u64> = 0..4;
const GUARDS: Range<usize> = 0..8;
const SQUADS: [Range<usize>; 2] = [0..4, 4..8];
const FRAME: Duration = Duration::from_millis(40);

fn state(game: &Stealth, who: usize) -> &str {
    game.activity(who).states().next().unwrap_or_default()
}

fn holds(game: &Stealth, who: usize, claim: &str) -> bool {
    let mut running = game.activity(who).active().flat_map(|leaf| leaf.path()).map(|place| place.node());
    running.any(|node| node.kind() == Kind::Claim && node.subject() == Some(claim))
}

fn key(game: &Stealth, who: usize, name: &str) -> Option<Value> {
    game.activity(who).keys().find(|key| key.0 == name)?.1.cloned()
}

/// The path of what runs in the body of the `pause`.
fn work(game: &Stealth, who: usize) -> String {
    game.activity(who).active().last().unwrap().to_string()
}

/// A game at the first moment, over all seeds, at which `is_wanted`.
fn first(is_wanted: impl Fn(&Stealth) -> bool) -> Stealth {
    let run = |seed| {
        let mut game = Stealth::new(seed).unwrap();
        while game.clock() < Stealth::LENGTH && !is_wanted(&game) {
            story(&mut game, FRAME);
        }
        Some(game).filter(&is_wanted)
    };
    SEEDS.into_iter().find_map(run).expect("no run comes to that")
}

/// The intruder walks a step into the bushes by the gate, and stays there.
fn hiding(tree: &Tree) -> Stealth {
    let mut game = Stealth::with_tree(0, tree).unwrap();
    game.press(KeyCode::Right, 0);
    game
}

#[test]
fn left_alone_every_guard_reaches_every_state_and_everything_happens() {
    let (mut states, mut happened) = (BTreeSet::new(), BTreeSet::new());
    for seed in SEEDS {
        for (_, event) in story(&mut Stealth::new(seed).unwrap(), Stealth::LENGTH) {
            happened.insert(format!("{event:?}").split('(').next().unwrap().to_owned());
            if let Event::Enters(who, state) = event {
                states.insert((who, state));
            }
        }
    }
    let tree = Stealth::own_tree();
    let all = tree.nodes().filter(|node| node.kind() == Kind::State).map(|node| node.subject().unwrap().to_owned());
    assert_eq!(states, all.flat_map(|state| GUARDS.map(move |who| (who, state.clone()))).collect());
    assert_eq!(happened.len(), 10, "{happened:?}");
}

/// The most attackers in one squad and the most guards with one spot, over all seeds.
fn most_holders(tree: &Tree) -> (usize, usize) {
    let (mut attackers, mut sharers) = (0, 0);
    for seed in SEEDS {
        watch(&mut Stealth::with_tree(seed, tree).unwrap(), Stealth::LENGTH, |game, _| {
            for squad in SQUADS {
                attackers = attackers.max(squad.filter(|&who| holds(game, who, "attack")).count());
            }
            assert!(
                GUARDS.into_iter().all(|who| !game.compound().guards[who].is_swinging() || holds(game, who, "attack"))
            );
            let spots: Vec<_> =
                GUARDS.filter(|&who| holds(game, who, "cover")).map(|who| key(game, who, "spot")).collect();
            for spot in &spots {
                sharers = sharers.max(spots.iter().filter(|&other| other == spot).count());
            }
        });
    }
    (attackers, sharers)
}

#[test]
fn two_of_a_squad_attack_at_a_time_and_a_spot_of_cover_has_one_guard() {
    assert_eq!(most_holders(&Stealth::own_tree()), (2, 1));
}

#[test]
fn it_is_the_claims_that_hold_them_back() {
    let text = Stealth::TREE.replace("attack slots=2", "attack slots=4").replace("claim cover", "claim cover slots=4");
    let (attackers, sharers) = most_holders(&Tree::parse(&text).unwrap());
    assert!(attackers > 2 && sharers > 1, "{attackers} and {sharers}");
}

#[test]
fn a_shout_reaches_the_squad_with_its_place_and_one_voice_shouts_at_a_time() {
    let mut answers = 0;
    for seed in SEEDS {
        let (mut last_shouts, mut calls) = ([None; 2], [None, None]);
        watch(&mut Stealth::new(seed).unwrap(), Stealth::LENGTH / 2, |game, events| {
            for event in events {
                match event {
                    Event::Says(who, line) if line == "Over here!" => {
                        let last = last_shouts[who / 4].replace(game.clock());
                        assert!(last.is_none_or(|last| game.clock() - last >= 3 * SECOND - FRAME), "seed {seed}");
                        calls[who / 4] = key(game, who, "lead");
                    }
                    Event::Enters(who, state) if state == "respond" => {
                        assert_eq!(key(game, who, "lead"), calls[who / 4], "seed {seed}");
                        answers += 1;
                    }
                    _ => {}
                }
            }
        });
    }
    assert!(answers > 10);
}

#[test]
fn a_stunned_guard_keeps_their_place_and_a_veteran_recovers_sooner() {
    let mut stuns = BTreeSet::new();
    for seed in SEEDS {
        let mut stunned = GUARDS.map(|_| None).collect::<Vec<_>>();
        let mut before = Vec::new();
        watch(&mut Stealth::new(seed).unwrap(), Stealth::LENGTH, |game, _| {
            let place = |who: usize| (work(game, who), game.compound().guards[who].place());
            for who in GUARDS.filter(|&who| game.compound().guards[who].is_stunned()) {
                assert_eq!(Some(&place(who)), before.get(who), "seed {seed}");
                assert!(!game.compound().guards[who].is_swinging());
                *stunned[who].get_or_insert(Duration::ZERO) += FRAME.mul_f64(game.compound().time_scale());
            }
            for who in GUARDS.filter(|&who| !game.compound().guards[who].is_stunned()) {
                stuns.extend(stunned[who].take().map(|span| (who % 2 == 0, (span.as_millis() + 50) / 100)));
            }
            before = GUARDS.map(place).collect();
        });
    }
    assert_eq!(stuns, [(false, 40), (true, 25)].into());
}

#[test]
fn a_swing_that_a_stun_breaks_off_keeps_its_claim_and_is_wound_up_again() {
    let is_staggered =
        |game: &Stealth, who: usize| game.compound().guards[who].is_stunned() && work(game, who).contains("swing");
    let mut game = first(|game| GUARDS.into_iter().any(|who| is_staggered(game, who)));
    let who = GUARDS.into_iter().find(|&who| is_staggered(&game, who)).unwrap();
    while game.compound().guards[who].is_stunned() {
        assert!(holds(&game, who, "attack"));
        story(&mut game, FRAME);
    }
    let (mut raised_for, mut has_swung) = (Duration::ZERO, false);
    while !has_swung {
        assert_eq!(state(&game, who), "combat");
        has_swung =
            story(&mut game, FRAME).iter().any(|(_, event)| matches!(event, Event::Swings(by, _) if *by == who));
        raised_for += FRAME.mul_f64(game.compound().time_scale());
    }
    assert!(Some(raised_for) >= key(&game, who, "reaction").unwrap().get());
}

#[test]
fn the_rounds_go_on_with_the_post_that_was_next() {
    let place_later = |tree: &str| {
        let mut game = hiding(&Tree::parse(tree).unwrap());
        story(&mut game, 14 * SECOND);
        game.compound().guards[0].place()
    };
    // The guards are called off their rounds every few seconds, which is less than two posts take.
    let restless =
        Stealth::TREE.replace("        state patrol\n", "        state patrol\n          to patrol after=4s\n");
    let start = Stealth::new(0).unwrap().compound().guards[0].place();
    assert_eq!(place_later(&restless.replace("posts resume", "posts")).y, start.y);
    assert!(place_later(&restless).y < start.y);
}

#[test]
fn slow_motion_slows_the_guards_and_not_you() {
    let strides = |keys: &[KeyCode]| {
        let mut game = hiding(&Stealth::own_tree());
        story(&mut game, 2 * SECOND + 5 * FRAME);
        let places = |game: &Stealth| (game.compound().intruder().unwrap(), game.compound().guards.clone());
        let before = places(&game);
        keys.iter().for_each(|&key| game.press(key, 0));
        story(&mut game, 5 * FRAME);
        let after = places(&game);
        let guards = before.1.iter().zip(&after.1).map(|(from, to)| from.place().distance(to.place()));
        (before.0.distance(after.0), guards.fold(0.0, f32::max))
    };
    let (usual, slowed) = (strides(&[KeyCode::Left]), strides(&[KeyCode::Left, KeyCode::Char('t')]));
    assert!(usual.0 > 0.0 && slowed.0 == usual.0, "{usual:?} {slowed:?}");
    assert!((slowed.1 / usual.1 - 0.25).abs() < 0.01, "{usual:?} {slowed:?}");
}

#[test]
fn keys_move_you_a_tile_but_not_off_the_map_and_a_gadget_must_recharge() {
    let mut game = Stealth::new(0).unwrap();
    let start = game.compound().intruder().unwrap();
    let outward = if start.y < 1.0 { KeyCode::Up } else { KeyCode::Down };
    let mut events = Vec::new();
    for key in [KeyCode::Right, outward, KeyCode::Char('f'), KeyCode::Char('f')] {
        game.press(key, 0);
        events.extend(story(&mut game, SECOND / 2));
    }
    assert_eq!(game.compound().intruder().map(|place| (place.x - start.x, place.y)), Some((1.0, start.y)));
    assert_eq!(events.iter().filter(|(_, event)| matches!(event, Event::Flashes(_))).count(), 1);
}

#[test]
fn a_save_in_the_thick_of_it_goes_on_identically() {
    fn attackers(game: &Stealth) -> usize {
        SQUADS.map(|squad| squad.filter(|&who| holds(game, who, "attack")).count()).into_iter().max().unwrap()
    }
    let moments: [fn(&Stealth) -> bool; 4] = [
        |game| attackers(game) == 2,
        |game| GUARDS.into_iter().any(|who| holds(game, who, "cover")),
        |game| game.compound().guards.iter().any(|guard| guard.is_stunned()),
        |game| game.compound().time_scale() < 1.0,
    ];
    for moment in moments {
        let mut game = first(moment);
        let (mut loaded, report) = Stealth::from_save(&game.save().unwrap(), &Stealth::own_tree()).unwrap();
        assert!(report.is_whole(), "{report}");
        assert_eq!(story(&mut loaded, 15 * SECOND), story(&mut game, 15 * SECOND));
        assert!(loaded.save().unwrap() == game.save().unwrap());
    }
}

#[test]
fn a_tree_whose_parameter_cannot_take_a_veterans_value_is_refused() {
    let refusal = Stealth::with_tree(0, &Tree::parse("tree guard reaction=true\n  running").unwrap()).err().unwrap();
    assert!(refusal.to_string().contains("does not suit a veteran"), "{refusal}");
}

#[test]
fn a_signal_to_one_guard_arrives_and_one_to_nobody_is_a_fault() {
    let faults = |entity: u32| {
        let text = format!(
            "tree guard\n  states\n    state calm\n      to told\n        \
            receive hey\n      enter\n        send hey to=(entity({entity}))\n    state told"
        );
        let (mut game, observer) = (Stealth::with_tree(0, &Tree::parse(&text).unwrap()).unwrap(), Observer::default());
        (0..2).for_each(|_| _ = game.step(&observer));
        (GUARDS.filter(|&who| state(&game, who) == "told").collect::<Vec<_>>(), observer.take_faults().len())
    };
    assert_eq!(faults(3), (vec![2], 0));
    assert_eq!(faults(9), (vec![], 8));
}

/// A screen on which the first guard for whom `is_wanted` is selected.
fn watching(is_wanted: impl Fn(&Stealth, usize) -> bool) -> Shell<Stealth> {
    let found = |game: &Stealth| GUARDS.into_iter().find(|&who| is_wanted(game, who));
    let run = |seed| {
        let mut shell = Shell::new(Stealth::new(seed).unwrap());
        while shell.game().clock() < Stealth::LENGTH && found(shell.game()).is_none() {
            pass(&mut shell, FRAME);
        }
        let tabs = "\t".repeat(found(shell.game())?);
        press(&mut shell, &tabs);
        Some(shell)
    };
    SEEDS.into_iter().find_map(run).expect("no run comes to that")
}

#[test]
fn the_screen_says_why_a_guard_is_in_their_state_and_marks_what_is_paused() {
    let shown = screen(&watching(|game, who| state(game, who) == "respond"), 80, 24);
    line(&shown, "in respond because receive alarm");
    assert!(line(&shown, "walk $lead").contains('◀'), "{shown}");
    line(&shown, "to combat");

    let shell = watching(|game, who| game.compound().guards[who].is_stunned() && work(game, who).contains("swing"));
    for (width, height) in [(80, 24), (160, 50)] {
        let shown = screen(&shell, width, height);
        assert!(line(&shown, "swing ").contains('‖') && line(&shown, "reel $recovery").contains('◀'), "{shown}");
        line(&shown, "state combat");
    }
}

#[test]
fn the_screen_says_who_holds_the_places_that_a_guard_is_refused() {
    let attackers = |game: &Stealth, who: usize| -> Vec<_> {
        SQUADS[who / 4].clone().filter(|&other| other != who && holds(game, other, "attack")).collect()
    };
    // With no breather, only the claim keeps a guard from attacking.
    let tree = Tree::parse(&Stealth::TREE.replace("cooldown 2s..3s", "cooldown 0s")).unwrap();
    let is_refused = |game: &Stealth, who| attackers(game, who).len() == 2 && state(game, who) == "combat";
    // The guards go by their own numbers, whatever their seeds.
    let mut shell = Shell::new(Stealth::with_tree(1, &tree).unwrap());
    while !is_refused(shell.game(), 0) && shell.game().clock() < 3 * Stealth::LENGTH {
        pass(&mut shell, FRAME);
    }
    pass(&mut shell, FRAME);
    let [one, other] = attackers(shell.game(), 0)[..] else { panic!("the first guard is never refused") };
    let holders = format!("#{} and #{}", one + 1, other + 1);
    line(&screen(&shell, 200, 50), &format!("claim attack had no place: held by {holders}"));
    line(&screen(&shell, 80, 24), &holders);
}
