//! Testing a character: settings, states, signals, claims, parameters and time scales, in scenarios and in traces.

use serde_json::json;

use crate::harness::{Folder, Ran};

const GUARD: &str = "
tree guard pace=2
  states
    to dead urgent
      on killed
    state patrol
      to fight
        receive seen into=$enemy
      pause
        stunned?
        walk speed=$pace
    state fight
      to patrol after=failure
      enter
        send alarm value=$enemy to=squad
      claim attack
        run strike power=($pace * 3) target=$enemy
    state dead

tree strike power target
  swing $target force=($power + 1)
";

const INPUTS: &str = r#"
"script": {"stunned": "FSF", "walk": "R", "swing": "R"},
"parameters": {"pace": 5},
"claims": {"attack": "FS"},
"signals": {
  "3": [{"name": "seen", "value": {"entity": 7}}, {"name": "seen", "value": {"entity": 8}}],
  "5": ["killed"]
}"#;

fn test(tree: &str, fields: &str) -> Ran {
    Folder::with_scenario(tree, fields).run("test s.json")
}

/// Tests the guard, with this entry for tick 4.
fn guard(entry: &str) -> Ran {
    test(GUARD, &format!(r#"{INPUTS}, "expect": [{{}}, {{}}, {{}}, {{}}, {entry}]"#))
}

#[test]
fn what_a_run_prints_can_be_expected_at_any_budget() {
    let ticks = Folder::with_scenario(GUARD, INPUTS).run("run --scenario s.json --ticks 6 --json").lines();
    let states: Vec<_> = ticks.iter().map(|tick| tick["states"][0].as_str().unwrap()).collect();
    assert_eq!(states, ["patrol", "patrol", "patrol", "patrol", "fight", "dead"]);
    assert_eq!(ticks[0]["settings"], json!({"walk": [{"speed": 5}]}));
    assert_eq!(ticks[4]["settings"], json!({"swing": [{"1": {"entity": 8}, "force": 16}]}));
    assert_eq!(ticks[3]["sent"], json!([{"name": "alarm", "value": {"entity": 7}, "to": "squad"}]));

    let folder = Folder::with_scenario(GUARD, &format!(r#"{INPUTS}, "expect": {}"#, json!(ticks)));
    folder.run("test s.json").exits(0);
    folder.run("test s.json --budget 1").exits(0);
}

#[test]
fn an_entry_compares_only_what_it_names() {
    guard(r#"{"states": ["fight"], "settings": {"swing": {"force": 16.0}}, "sent": ["alarm"]}"#).exits(0);
    guard(r#"{"settings": {"swing": [{"1": 8}], "walk": []}, "sent": [{"name": "alarm", "value": 8}]}"#).exits(0);
}

#[test]
fn a_difference_says_what_it_was() {
    for (entry, what, actual) in [
        (r#"{"states": ["patrol"]}"#, "`states`", r#"["fight"]"#),
        (r#"{"settings": {"swing": {"force": 7}}}"#, "the setting `force` of `swing`", "16"),
        (r#"{"settings": {"swing": {"forse": 16}}}"#, "the setting `forse` of `swing`", "no such setting, but {"),
        (r#"{"settings": {"swimg": {}}}"#, "the calls of `swimg`", "0\n  = help: did you mean `swing`?"),
        (r#"{"settings": {"swing": [{}, {}]}}"#, "the calls of `swing`", "1"),
        (r#"{"sent": []}"#, "`sent`", r#"[{"name":"alarm","to":"squad","value":{"entity":8}}]"#),
        (r#"{"sent": [{"name": "alarm", "to": "self"}]}"#, "`sent`", r#"[{"name":"alarm","to":"squad""#),
    ] {
        guard(entry).exits(1).says(&format!("tick 4 differs in {what}\n")).says(&format!("actual: {actual}"));
    }
}

#[test]
fn settings_are_as_they_were_at_each_call() {
    let tree = "tree main\n  key $n initial=0\n  repeat 2\n    sequence\n      say! n=$n who=$nobody rest=1s..2s\n      set $n += 1";
    let expect = |settings| format!(r#""sure": ["say"], "expect": [{{"settings": {{"say": {settings}}}}}]"#);
    test(tree, &expect(r#"[{"n": 0, "who": null}, {"n": 1, "rest": "1s..2s"}]"#)).exits(0);
    test(tree, &expect(r#"{"n": 0}"#)).exits(1).says("the setting `n` of call 2 of `say`");

    let tree = "tree main\n  run down n=1\ntree down n\n  sequence\n    say! $n\n    check $n > 0\n    run down n=($n - 1)\n    say!";
    test(tree, &expect(r#"[{"1": 1}, {"1": 0}]"#)).exits(0);
}

#[test]
fn an_agent_hears_what_it_sends_to_its_squad_unless_told_otherwise() {
    let tree = "tree main\n  sequence\n    send call value=3 to=squad\n    await call into=$n";
    let heard = r#""expect": [{"status": "running"}, {"status": "success", "blackboard": {"n": 3}}]"#;
    Folder::with_scenario(tree, heard).run("test s.json --budget 1").exits(0);
    test(tree, r#""deliver": false, "expect": [{}, {"status": "running"}]"#).exits(0);
}

#[test]
fn scripted_claims_go_round_and_outlast_a_reset() {
    let fields = r#""claims": {"door": "SFF"}, "resets": [2]"#;
    let ran = Folder::with_scenario("tree main\n  claim door\n    success", fields)
        .run("run --scenario s.json --ticks 5 --json");
    assert_eq!(ran.column("status"), json!(["success", "failure", "failure", "success", "failure"]));
}

#[test]
fn a_time_scale_slows_and_freezes() {
    let run = |scale: &str, how: &str| {
        let fields = format!(r#""script": {{"walk": "R"}}, "time_scale": {scale}"#);
        Folder::with_scenario("tree main\n  walk", &fields).run(&format!("run --scenario s.json --ticks 3 {how}"))
    };
    assert_eq!(run("0.5", "--json").column("events")[2], json!(["tick walk 50ms R"]));
    let changing = r#"{"1": 0, "2": 2}"#;
    assert_eq!(run(changing, "--json").column("events"), json!([["start walk 100ms R"], [], ["tick walk 200ms R"]]));
    run(changing, "").says("1     0.1s  frozen").says("2     0.3s  running");
}

#[test]
fn mistakes_are_found_before_the_first_tick() {
    for (field, message) in [
        (r#""parameters": {"pase": 1}"#, "did you mean `pace`?"),
        (r#""parameters": {"pace": "fast"}"#, "must be a number"),
        (r#""claims": {"atack": "F"}"#, "did you mean `attack`?"),
        (r#""random": ["swimg"]"#, "did you mean `swing`?"),
        (r#""claims": {"attack": "R"}"#, "the letters S and F"),
        (r#""signals": {"9": [{"name": "sean"}]}"#, "did you mean `seen`?"),
        (r#""signals": {"9": [{"value": 1}]}"#, "needs the field `name`"),
        (r#""signals": {"9": [{"name": "seen", "to": "squad"}]}"#, "a signal has no field `to`"),
        (r#""time_scale": {"9": -1}"#, "time scale"),
        (r#""expect": [{"sent": [{"name": "alarm", "to": "all"}]}]"#, r#"expected "self", "squad" or an entity"#),
    ] {
        let ran = Folder::with_scenario(GUARD, field).run("run --scenario s.json --ticks 0");
        ran.exits(1).says(message).says("s.json:2:");
    }
}

#[test]
fn the_trace_tells_of_states_signals_pauses_and_claims() {
    let ran = Folder::with_scenario(GUARD, INPUTS).run("run --scenario s.json --ticks 6").exits(0);
    let mut lines = ran.stdout.lines();
    for wanted in [
        "enter  state patrol",
        "start  walk speed=5 in state patrol",
        "pause  walk",
        "resume walk",
        "take   signal seen with #7",
        "follow patrol -> fight",
        "abort  walk, by to fight",
        "send   signal alarm with #7 to the squad",
        "claim  attack: no place",
        "follow fight -> patrol after failure",
        "claim  attack: got a place",
        "start  swing #8 force=16 in tree strike",
        "follow any state -> dead, urgently",
    ] {
        assert!(lines.any(|line| line.ends_with(wanted)), "{wanted:?} is not in its place in:\n{}", ran.stdout);
    }
}

#[test]
fn a_running_action_shows_again_when_its_settings_change() {
    let fields = r#""script": {"chase": "R"}, "blackboard": {"prey": "rat"}, "writes": {"3": {"prey": "orc"}}"#;
    let ran = Folder::with_scenario("tree main\n  chase target=$prey", fields).run("run --scenario s.json --ticks 4");
    ran.says("chase for 2 more ticks").says(r#"tick   chase target="orc""#);
}

#[test]
fn statistics_and_why_know_states_by_name() {
    let folder = Folder::with_scenario(GUARD, INPUTS);
    let run = "run --scenario s.json --ticks 5 --stats --record r.rec";
    folder.run(run).says("state patrol  share 80%, entered 2 times").says("never reached: state dead");
    let counts = folder.run(&format!("{run} --json")).lines().remove(0);
    let fight = counts["nodes"].as_array().unwrap().iter().find(|node| node["node"] == "state fight").unwrap();
    assert_eq!((&fight["entries"], &fight["share"]), (&json!(2), &json!(0.2)));

    folder.run("why r.rec fight").exits(0).says("in `fight` because");
    folder.run("why r.rec patrol").exits(0).says("`patrol` was left by `to fight`");
    folder.run("why r.rec dead").exits(0).says("not `dead`");
    folder.run("why r.rec attack --tick 3").exits(0).says("had no place");
    folder.run("why r.rec fihgt").exits(1).says("did you mean `fight`?");
}

#[test]
fn a_random_task_takes_one_draw_at_each_call() {
    let picks = |first: &str, fields: &str| {
        let tree = format!("tree main\n  sequence\n    {first}\n    random\n      a!\n      b!\n      c!");
        let fields = format!(r#""script": {{"roll": "S", "a": "S", "b": "S", "c": "S"}}{fields}"#);
        let ticks = Folder::with_scenario(&tree, &fields).run("run --scenario s.json --ticks 20 --json").lines();
        ticks.iter().map(|tick| tick["calls"][1].clone()).collect::<Vec<_>>()
    };
    let every_other: Vec<_> = picks("random\n      a!\n      b!", "");
    for task in ["roll? sides=6", "roll! sides=6", "roll sides=6"] {
        assert_eq!(picks(task, r#", "random": ["roll"]"#), every_other, "{task}");
        assert_ne!(picks(task, ""), every_other, "{task}");
    }
}

#[test]
fn a_stand_in_fills_the_empty_key_that_an_instant_finds_into() {
    let tree = "tree main\n  key $enemy entity\n  sequence\n    find! into=$enemy\n    claim attack of=$enemy\n      hit $enemy";
    let folder = Folder::new().with("a.bt", tree);
    folder.run("run a.bt --ticks 5").exits(0).says("start  hit #1");
    folder.run("run a.bt --ticks 5 --set enemy=7").exits(0).says("start  hit #7");
}

#[test]
fn why_says_where_a_state_is_being_left_for_and_a_scenario_lists_its_ticks_in_order() {
    let tree = "tree main\n  states\n    state fight\n      to rest\n        on safe\n      leave\n        wait 9s\n    state rest";
    let folder = Folder::new().with("a.bt", tree);
    folder.run("run a.bt --ticks 12 --signal 9:safe --signal 10:safe --record r.rec").exits(0);
    folder.run("why r.rec").says("leaving `fight` by `to rest` because `on safe` was true at tick 9");
    folder.run("replay r.rec --to-scenario").says("\"9\": [\"safe\"],\n    \"10\": [\"safe\"]");
}
