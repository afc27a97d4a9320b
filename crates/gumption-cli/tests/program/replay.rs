//! `--record`, `replay`, `why` and `--stats`.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Folder, GUARD};

const SCRIPT: &str = r#""script": {"can_see": "FFFSSF", "patrol": "R", "chase": "R"}"#;

/// A folder with the recording `r`, of this many ticks of a scenario.
fn recorded(tree: &str, fields: &str, ticks: u32) -> Folder {
    let folder = Folder::with_scenario(tree, fields);
    folder.run(&format!("run --scenario s.json --ticks {ticks} --record r")).exits(0).says("Recorded ticks 0 to");
    folder
}

#[test]
fn a_replay_prints_what_the_run_did() {
    let folder = Folder::with_tree(include_str!("../../../../examples/hunter.bt"));
    for options in ["", "--json", "--stats", "--stats --json"] {
        let run = folder.run(&format!("run t.bt --ticks 90 --budget 7 --record r {options}")).exits(0).stdout;
        let replay = folder.run(&format!("replay r {options}")).exits(0).stdout;
        let replay = replay.trim_end_matches("\nThe replay made the recorded decisions in ticks 0 to 89.\n");
        assert!(replay.len() > 300 && run.ends_with(replay), "{run}\n{replay}");
    }
    let whole = folder.run("replay r --json").lines();
    assert_eq!(folder.run("replay r --json --from 40 --until 42").lines(), whole[40..=42]);
    folder.run("replay r --until 90").exits(1).says("the recording has no tick 90: it holds ticks 0 to 89");
}

#[test]
fn why_answers_for_the_agent_and_for_a_node() {
    let folder = recorded(GUARD, SCRIPT, 6);
    let why = |arguments: &str| folder.run(&format!("why r {arguments}")).exits(0).stdout;
    assert_eq!(why("--tick 0"), "doing `patrol` because `can_see` was false\n");
    assert_eq!(why("--tick 3"), "`patrol` was aborted by `chase`\ndoing `chase` because `can_see` was true\n");
    assert_eq!(why("--tick 2 chase"), "not `chase`: `can_see` was false\n");
    assert_eq!(why("can_see? --tick 4"), "`can_see` was true\n");
    assert_eq!(why("@hunt"), "`@hunt` failed because `can_see` was false\n");
    folder.run("why r chaes").exits(1).says("no node `chaes`").says("did you mean `chase`?");
    folder.run("why r --tick 6").exits(1).says("the recording has no tick 6: its ticks are 0 to 5");
}

#[test]
fn an_edited_tree_is_held_to_the_recording() {
    let folder = recorded(GUARD, SCRIPT, 6)
        .with("faster.bt", GUARD.replace("speed=3", "speed=<pace>"))
        .with("deaf.bt", GUARD.replace("can_see", "can_hear"));
    folder.run("replay r --tree t.bt").exits(0).says("t.bt does the same in ticks 0 to 5.");
    folder.run("replay r --tree faster.bt --var pace=3").exits(0);
    folder.run("replay r --tree faster.bt --var pace=5 --until 2").exits(0);
    let faster = folder.run("replay r --tree faster.bt --var pace=5").exits(1).says("first differs in tick 3");
    faster.says("The recorded tree starts `chase speed=3`").says("The new tree starts `chase speed=5`");
    folder.run("replay r --tree deaf.bt").exits(1).says("asks `can_hear range=4`, and the recording has no answer");
}

#[test]
fn a_scenario_made_of_a_recording_tests_the_tree_file() {
    let folder = recorded(GUARD, SCRIPT, 6).with("tests/keep", "");
    folder.run("replay r --to-scenario --tree t.bt -o tests/bug.json").exits(0);
    let scenario: Value = serde_json::from_slice(&fs::read(folder.path().join("tests/bug.json")).unwrap()).unwrap();
    assert_eq!(scenario["tree"], "../t.bt");
    assert_eq!(scenario["script"], json!({"can_see": "FFFSSF", "patrol": "R", "chase": "R"}));
    folder.run("test tests").exits(0).says("1 passed");
    folder
        .with("t.bt", GUARD.replace("sequence reactive", "sequence"))
        .run("test tests")
        .exits(1)
        .says("tick 4 differs");
}

#[test]
fn a_scenario_keeps_all_that_the_game_did_from_any_tick_on() {
    let tree = "tree main\n key $n int initial=0\n selector\n  sequence\n   on hit\n   flinch!\n  sequence\n   check $n > 1\n   \
                turns\n    wait 10ms..900ms\n    doze\n  utility\n   option raid each=camps into=$camp\n    consider $camp to=4\n    \
                consider nerve\n    march";
    let fields = r#""seed": 5, "seconds": [0.1, 0.25], "budget": [99, 99, 3], "scores": {"nerve": [0.5, 0.25, 1]},
        "script": {"flinch": [{"result": "S", "writes": {"n": 2}}], "turns": [0, 1, "S"],
            "doze": [{"result": "R", "sleep": "forever"}, {"result": "R", "sleep": "300ms"}, {"result": "R", "reset": true}],
            "march": "RRS"},
        "offers": {"camps": [[1, 2], [], [3]]}, "signals": {"6": ["hit"]}, "wakes": [16], "writes": {"25": {"n": 0}}, "resets": [3]"#;
    let folder = recorded(tree, fields, 30);
    let original = folder.run("run --scenario s.json --ticks 30 --json").lines();
    let calls = original.iter().map(|tick| tick["calls"].to_string()).collect::<String>();
    assert_eq!([calls.matches("doze=R").count(), calls.matches("flinch=S").count()], [4, 1], "{calls}");
    for from in [0, 9, 17] {
        let scenario = folder.run(&format!("replay r --to-scenario --from {from}")).exits(0).stdout;
        let copy = Folder::new().with("s.json", scenario);
        assert_eq!(copy.run("run --scenario s.json --json").lines(), original[from..], "from tick {from}");
        copy.run("test s.json").exits(0);
    }
}

#[test]
fn a_task_writes_the_key_of_its_own_call_of_a_subtree() {
    let tree = "tree main\n sequence\n  run trip\n  run trip\ntree trip\n ensure $route\n  plan! $route";
    let plans = json!([
        {"result": "S", "writes": {"trip.route": {"object": 1}}},
        {"result": "S", "writes": {"trip#2.route": {"object": 2}}},
    ]);
    let folder = recorded(tree, &format!(r#""script": {{"plan": {plans}}}"#), 2);
    assert_eq!(folder.run("replay r --json").column("calls"), json!([["plan=S", "plan=S"], []]));
    let scenario: Value = serde_json::from_str(&folder.run("replay r --to-scenario").exits(0).stdout).unwrap();
    assert_eq!(scenario["script"]["plan"], plans);
}

#[test]
fn an_answer_that_its_task_cannot_give_is_an_error() {
    for (answers, message) in [
        (r#"[{"result": "S", "writes": {"n": 1}}]"#, "the condition `ready` cannot write keys"),
        (r#"[{"result": "S", "sleep": "1s"}]"#, "only an action whose result is R can sleep"),
        (r#"[{"result": "SF"}]"#, "expected one letter"),
        (r#"[{"reset": true}]"#, "an answer needs the field `result`"),
        ("[1]", "the condition `ready` cannot name a child"),
    ] {
        let folder = Folder::with_scenario("tree main\n ready?", &format!(r#""script": {{"ready": {answers}}}"#));
        folder.run("run --scenario s.json --ticks 1").exits(1).says(message);
    }
    let folder = Folder::with_scenario("tree main\n success", r#""start": "8942""#);
    folder.run("run --scenario s.json --ticks 1").exits(1).says("this is not a gumption save").says("s.json:2");
}

#[test]
fn statistics_name_what_never_happens() {
    let tree = "tree main\n selector\n  utility\n   option work\n    dig\n   option play weight=0.1\n    hop\n  sulk";
    let folder = Folder::with_scenario(tree, r#""script": {"dig": "RS"}"#);
    let text = folder.run("run --scenario s.json --ticks 10 --stats").exits(0);
    text.says("always wins: option work").says("never wins: option play").says("never reached: sulk");
    let counts = &folder.run("run --scenario s.json --ticks 10 --stats --json").lines()[0];
    assert_eq!(
        counts["nodes"][3],
        json!({"tree": "main", "depth": 3, "node": "dig", "visits": 10, "successes": 5, "failures": 0, "aborts": 0, "faults": 0, "seconds": 0.5})
    );
}

#[test]
fn a_cut_recording_opens_with_a_warning_and_any_other_bad_one_is_refused() {
    let folder = recorded(GUARD, SCRIPT, 6);
    let bytes = fs::read(folder.path().join("r")).unwrap();
    let mut damaged = bytes.clone();
    damaged[bytes.len() - 40] ^= 1;
    let folder = folder.with("cut", &bytes[..bytes.len() - 30]).with("damaged", damaged).with("empty", "");
    folder.run("why cut").exits(0).says("cut is cut short, and holds ticks 0 to 4").says("doing `chase`");
    for command in ["replay", "why"] {
        folder.run(&format!("{command} damaged")).exits(1).says("damaged: the recording is damaged at byte");
        folder.run(&format!("{command} t.bt")).exits(1).says("t.bt: this is not a gumption recording");
        folder.run(&format!("{command} empty")).exits(1).says("holds no whole tick");
    }
    folder.run("run t.bt --record t.bt").exits(1).says("would overwrite the tree");
    folder.run("replay r --to-scenario -o r").exits(1).says("would overwrite the recording");
}

#[test]
fn names_from_a_recording_stay_text() {
    let folder = Folder::with_tree("tree main\n `a\\u{1b}[2Jb` \"\\u{9b}2J\"");
    folder.run("run t.bt --record r").exits(0);
    for command in ["replay r", "replay r --stats", "replay r --stats --json", "replay r --to-scenario", "why r"] {
        let ran = crate::harness::Ran::from(folder.command(command).env("CLICOLOR_FORCE", "1")).exits(0).says("[2Jb");
        assert!(!ran.stdout.contains("\u{1b}[2J") && !ran.stdout.contains('\u{9b}'), "{command}");
    }
}
