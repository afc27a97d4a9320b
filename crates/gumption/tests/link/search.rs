//! Finding agents by what they are doing.

use gumption::Tree;
use gumption_link::message::{NodeName, Search, Suspicion};

use crate::support::*;

const PARTY: &str = r#"tree party
  key $health float initial=1
  utility
    option retreat
      consider ($health < 0.5)
      run travel
    option camp weight=0.5
      states
        state asleep
          to awake
            sees?
          doze @bed
        state awake
          sequence "Sound the alarm"
            step!
            parallel
              chase
              wait 99s @vigil

tree travel
  key $miles int initial=7
  wait 99s
"#;

/// Of ten, the first retreats, the second is awake, and the others sleep.
fn frame(guards: &mut Guards) {
    guards.frame(|index, body, mut keys| {
        body.sees = index % 10 == 1;
        keys.set("health", if index % 10 == 0 { 0.25 } else { 1.0 }).unwrap();
    });
}

#[test]
fn every_name_on_the_way_to_what_runs_finds_an_agent() {
    in_each_game(PARTY, |rig, mut guards, count| {
        (0..2).for_each(|_| frame(&mut guards));
        let tenths = [
            ("retreat", 1),
            ("RETREAT guard", 1),
            ("option:camp", 9),
            ("state:camp", 0),
            ("state:awake", 1),
            ("awake asleep", 0),
            ("@bed", 8),
            ("label:vigil action:chase", 1),
            ("subtree:travel", 1),
            ("tree:party", 10),
            ("branch:\"sound the\"", 1),
            ("branch:retreat", 1),
            ("action:wait", 2),
            ("action:retreat", 0),
            ("name:chase", 0),
            ("step", 0),
            ("$health < 0.5", 1),
            ("0.5 > $health", 1),
            ("wait not ($health < 0.5)", 1),
            ("wait 1 - 0.5 < min($health, 2)", 1),
            ("retreat $miles == 7", 1),
        ];
        for (words, tenths) in tenths {
            assert_eq!(rig.find(words).matching, count / 10 * tenths, "{words}");
        }
        let first = rig.find("retreat").listed.remove(0);
        assert_eq!((&*first.name, first.path.join(" "), &*first.doing), ("Guard 0", "retreat travel".into(), "wait"));
        assert_eq!(rig.find("chase").listed[0].path, ["camp", "awake", "Sound the alarm"]);

        let node = Some((1, NodeName { tree: "travel".into(), index: 0 }));
        assert_eq!(rig.game.find(Search { node, ..Search::default() }).unwrap().matching, count / 10);
    });
}

#[test]
fn a_search_finds_what_agents_do_in_this_very_frame() {
    in_each_game(GUARD, |rig, mut guards, _| {
        for seer in [3, 17, 4] {
            (0..2).for_each(|_| guards.see(|index| index == seer));
            assert_eq!(rig.names("hunt"), [format!("Guard {seer}")]);
        }
    });
}

#[test]
fn an_option_that_ends_at_once_is_found_too() {
    let tree = "tree main\n  utility\n    option shout\n      consider alarm\n      step!\n    option idle weight=0.1\n      step!";
    in_each_game(tree, |rig, mut guards, count| {
        for seer in [3, 5] {
            guards.see(|index| index == seer);
            assert_eq!((rig.names("shout"), rig.find("idle").matching), (vec![format!("Guard {seer}")], count - 1));
        }
    });
}

#[test]
fn an_agent_deep_in_its_own_calls_is_found() {
    let tree = "tree main\n  run down 3\ntree down n\n  if\n    check $n > 0\n    invert\n      run down ($n - 1)\n    chase @bottom";
    in_each_game(tree, |rig, mut guards, count| {
        guards.see(|_| false);
        assert_eq!(rig.find("@bottom").matching, count);
    });
}

#[test]
fn a_fault_is_found_after_the_game_has_taken_it() {
    let tree = "tree main\n  selector\n    sequence\n      sees?\n      check $ammo > 0\n    wait 1s";
    in_each_game(tree, |rig, mut guards, _| {
        guards.see(|index| index == 7);
        guards.see(|_| false);
        for words in ["is:faulting", "fault:ammo", "fault:", "\"no value\""] {
            assert_eq!(rig.names(words), ["Guard 7"], "{words}");
        }
        let suspicions = rig.find("Guard 7").listed.remove(0).suspicions;
        assert!(matches!(&suspicions[..], [(Suspicion::Faulting, why)] if why.contains("$ammo")), "{suspicions:?}");
    });
}

#[test]
fn a_fault_that_the_game_leaves_is_found() {
    let rig = Rig::new("tree main\n  check $ammo > 0");
    rig.watched().tick(SECOND, &mut Body::default());
    let mut agent = rig.behavior.spawn();
    agent.tick(SECOND, &mut Body::default());
    assert_eq!(rig.find("is:faulting").matching, 1);
    assert!(agent.take_fault().is_some());
}

#[test]
fn a_bad_search_is_refused_with_the_reason() {
    let rig = Rig::new(PARTY);
    rig.find("");
    let mut guards = Guards::new(&rig.behavior, 1, false);
    frame(&mut guards);
    let (many, long) = ("a ".repeat(31), "$health + ".repeat(200));
    for (words, reason) in [
        ("$helth < 1", "there is no key `$helth`; did you mean `$health`?"),
        ("$health <", "at the end"),
        ("$health = 1", "to compare, write `==`"),
        ("$health + 1", "`$health + 1` is neither true nor false"),
        ("$health < <limit>", "only keys"),
        ("is:lost", "`is:` takes one of `stuck`, `dithering`, `faulting`, `out-of-budget`, and not `lost`"),
        (&many, "at most 30 words"),
        (&long, "at most 1000 bytes"),
    ] {
        let error = rig.game.find(Search { words: words.into(), ..Search::default() }).unwrap_err().to_string();
        assert!(error.contains(reason), "{words}: {error}");
    }
    assert_eq!(["\"", "é\u{2003}İ", "@", "\"$5\""].map(|words| rig.find(words).matching), [1, 0, 0, 0]);
}

#[test]
fn agents_keep_their_ids_through_a_reload_and_are_found_in_either_version() {
    in_each_game(GUARD, |rig, mut guards, count| {
        guards.see(|index| index == 3);
        let id = rig.find("chase").listed[0].id;
        rig.behavior.clone().reload(&Tree::parse(&GUARD.replace("chase", "chase \"Pursuit\"")).unwrap()).unwrap();
        let node = Some((1, NodeName { tree: "guard".into(), index: CHASE }));
        assert_eq!(rig.game.find(Search { node, ..Search::default() }).unwrap().matching, 1);
        guards.see(|index| index == 3);
        let found = rig.find("pursuit");
        assert_eq!((found.known, found.matching, found.listed[0].id), (count, 1, id));
    });
}
