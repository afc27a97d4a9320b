//! `plan`, `achieve` and `effect` in traces, scenarios, statistics, conversions and drawings.

use std::fs;

use serde_json::json;

use crate::harness::{Folder, behavior3};

const CAMP: &str = r#"tree camp
  key $wood int initial=1
  key $has_flint bool initial=true
  key $warm bool initial=false
  achieve $warm
    sequence cost=2
      check $wood >= 2 and $has_flint
      effect $wood -= 2; $warm = true
        light_fire
    sequence cost=($wood + 1)
      check $wood < 3
      effect $wood += 1
        timeout 5s
          gather what=sticks
"#;

const SCRIPT: &str = r#""script": {"gather": "RS", "light_fire": "RS"}"#;

#[test]
fn a_run_and_its_replay_show_the_plan_and_its_effects() {
    let expected = r#"camp
   tick     time  status     what happened
      0     0.1s  running    plan   achieve $warm: timeout 5s (gather what="sticks"), light_fire
                             check  $wood < 3 yes
                             start  gather what="sticks"
      1     0.2s  running    end    gather: success
                             set    $wood += 1
                             check  $wood >= 2 and $has_flint yes
                             start  light_fire
      2     0.3s  success    end    light_fire: success
                             set    $wood -= 2; $warm = true
      3     0.4s  success    plan   achieve $warm: no step is needed
"#;
    let folder = Folder::with_scenario(CAMP, SCRIPT);
    assert_eq!(folder.run("run --scenario s.json --ticks 4 --record r").exits(0).stdout, expected);
    folder.run("replay r").exits(0).says(expected);
    folder.run("replay r --to-scenario").exits(0).says(r#""plan":["timeout","light_fire"]"#);
}

#[test]
fn with_no_plan_the_trace_blames_a_check_once() {
    let tree = "tree t\n  key $gold initial=1\n  selector\n    plan @shop\n      check $gold >= 5\n    idle";
    let ran = Folder::with_scenario(tree, r#""script": {"idle": "R"}"#).run("run --scenario s.json --ticks 9").exits(0);
    let ran = ran.says("plan   @shop: none, blocked by check $gold >= 5 on line 5").says("idle for 8 more ticks");
    assert_eq!(ran.stdout.matches("blocked").count(), 1);
}

#[test]
fn a_long_search_shows_as_thinking_and_a_long_plan_is_cut_short() {
    let tree = "tree t\n  key $n initial=0\n  achieve $n >= 50 effort=5\n    effect $n += 1\n      step";
    let folder = Folder::with_tree(tree);
    let ran = folder.run("run t.bt --ticks 100").exits(0).says("think  achieve $n >= 50");
    ran.says("...    achieve $n >= 50 (thinking) for").says("step, step and 10 more");
    folder.run("run t.bt --ticks 2 --agents 3").exits(0).says("achieve $n >= 50 (thinking)");
}

#[test]
fn json_has_the_plan_and_a_scenario_can_expect_it() {
    let plans = Folder::with_scenario(CAMP, SCRIPT).run("run --scenario s.json --ticks 3 --json").column("plan");
    assert_eq!(plans, json!([["timeout", "light_fire"], ["light_fire"], null]));

    let test =
        |expect: &str| Folder::with_scenario(CAMP, &format!("{SCRIPT}, \"expect\": {expect}")).run("test s.json");
    test(r#"[{"plan": ["timeout", "light_fire"]}, {}, {"plan": []}]"#).exits(0);
    test(r#"[{"plan": ["light_fire", "timeout"]}]"#).exits(1).says("`plan`").says(r#"["timeout", "light_fire"]"#);
    test(r#"[{"plan": []}]"#).exits(1).says("`plan`");
}

#[test]
fn an_expected_effect_is_left_to_a_script_and_made_for_stand_ins() {
    let tree = "tree t\n  key $at initial=0\n  plan\n    sequence\n      find! into=$tree\n      \
                effect expected $at = 1\n        walk $tree\n      check $at == 1\n      chop";
    let script = r#""script": {"find": [{"result": "S", "writes": {"tree": 7}}], "walk": "S"}"#;
    let folder = Folder::with_scenario(tree, script);
    folder.run("run --scenario s.json --ticks 1").exits(0).says("expect $at = 1").says("check  $at == 1 no");
    let ran = folder.run("run t.bt").exits(0).says("expected effects, which come true: $at = 1");
    ran.says("start  walk #1").says("set    $at = 1").says("start  chop");
}

#[test]
fn statistics_count_a_branch_that_was_given_up_as_reached() {
    let tree = "tree t\n  plan\n    selector\n      sequence @first\n        try!\n        more\n      \
                sequence\n        success\n        other\n      spare";
    let folder = Folder::with_scenario(tree, r#""script": {"try": "F", "other": "S"}"#);
    let report = folder.run("run --scenario s.json --ticks 3 --stats --json").lines().remove(0);
    assert_eq!(report["never_reached"], json!(["more", "spare"]));
}

/// Holds every format, and `fmt`, to what the tree does and to its text.
#[track_caller]
fn survives(root: &str) {
    let keys = "  key $a initial=false\n  key $b initial=true\n  key $n initial=0\n  key $t\n";
    let folder = Folder::with_tree(&format!("tree main\n{keys}{root}\ntree sub\n  go\n"));
    let seen = |file: &str| {
        [format!("run {file} --json --ticks 20"), format!("convert {file} --to bt")]
            .map(|line| folder.run(&line).exits(0).stdout)
    };
    let original = seen("t.bt");
    folder.run("check t.bt --json").exits(0);
    for format in ["bt", "postfix", "bytecode"] {
        folder.run(&format!("convert t.bt --to {format} -o copy")).exits(0);
        assert_eq!(seen("copy"), original, "{format} of\n{root}");
    }
    folder.run("fmt t.bt").exits(0);
    folder.run("fmt --check t.bt").exits(0);
    assert_eq!(seen("t.bt"), original, "`fmt` of\n{root}");
}

#[test]
fn goals_and_assignments_survive_conversion_and_formatting() {
    let goals = [
        "$a",
        "memory $a @goal \"A title\" # a comment",
        "not $b and $a effort=5",
        "effort=5 $n>=3 memory",
        "($a or $n == 2) limit=90",
        "expression=($a) memory",
    ];
    let effects = ["$n += 1; $a = true; $b = false", "expected $n -= 1", "$t = \"#\" expected @e \"Title\" # why"];
    let children: String = effects.iter().map(|effect| format!("\n    effect {effect}\n      go")).collect();
    goals.iter().for_each(|goal| survives(&format!("  achieve {goal}{children}")));
}

#[test]
fn a_cost_survives_on_every_kind_of_child() {
    let leaves = ["go", "go!", "go?", "check $b", "set $a = true", "wait 1s", "run sub", "send x", "await ($b)"];
    let parents = ["sequence", "plan memory", "achieve $b", "achieve $n < 1", "effect $a = true", "claim x"];
    let leaves = leaves.map(|leaf| format!("\n    {leaf} cost=2")).concat();
    let parents = parents.map(|parent| format!("\n    {parent} cost=($n + 3)\n      go")).concat();
    survives(&format!("  achieve $a{leaves}{parents}"));
}

#[test]
fn a_planners_flags_are_written_bare() {
    let tree = "tree t\n  plan memory\n    achieve $a memory\n      effect $a = true expected\n        go\n";
    let folder = Folder::with_tree(tree);
    folder.run("convert t.bt --to bt -o copy").exits(0);
    assert_eq!(fs::read_to_string(folder.path().join("copy")).unwrap(), tree);
    folder.run("convert t.bt --to behavior3").exits(1).says("Behavior3 has no such node");
}

#[test]
fn a_games_own_tasks_keep_these_names() {
    let leaves = "  sequence\n    effect sparks $t\n    effect $t size=($n + 1)\n    plan trip\n    achieve $a";
    survives(leaves);
    Folder::with_tree(&format!("tree t\n{leaves}")).run("run t.bt").says("made-up results: achieve, effect, plan\n");

    let composites = "tree t\n  plan\n    achieve $a\n      effect $a\n        go";
    let script = r#""script": {"plan": [0, "S"], "achieve": [0, "S"], "effect": [0, "S"], "go": "S"}"#;
    let tick =
        Folder::with_scenario(composites, script).run("run --scenario s.json --ticks 1 --json").lines().remove(0);
    assert_eq!((&tick["status"], &tick["calls"]), (&json!("success"), &json!(["go=S"])));

    let imported = Folder::new().with("t.json", behavior3("plan", &["effect"]));
    imported.run("convert t.json --to behavior3 -o copy").exits(0);
    imported.run("run copy").exits(0).says("random one on: plan");
}

#[test]
fn drawings_show_expressions_flags_and_costs() {
    let tree =
        "tree t\n  plan memory\n    achieve $warm effort=9\n      effect expected $warm = true cost=2\n        go";
    let expected = "■ tree t
└─ ◈ plan  memory
   └─ ◈ achieve $warm  effort=9
      └─ = effect $warm = true  expected cost=2
         └─ ▸ go
";
    assert_eq!(Folder::with_tree(tree).run("draw t.bt").exits(0).stdout, expected);
}
