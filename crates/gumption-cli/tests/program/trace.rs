//! The readable trace.

use crate::harness::{Folder, GUARD, Ran};

fn trace(tree: &str, fields: &str, ticks: u32) -> Ran {
    Folder::with_scenario(tree, fields).run(&format!("run --scenario s.json --ticks {ticks}")).exits(0)
}

#[test]
fn shows_changes_and_folds_the_ticks_between() {
    let fields = r#""seconds": 0.25, "resets": [7], "script": {"can_see": "FFFFFSSS", "patrol": "RRRS", "chase": "R"}"#;
    let expected = r#"The guard
   tick     time  status     what happened
      0    0.25s  running    test   can_see? range=4 no
                             start  patrol speed=1 in "Walk the rounds"
    1-2    0.75s  running    ...    patrol for 2 more ticks
      3       1s  running    test   can_see? range=4 no
                             end    patrol: success
                             start  wait 1s @rest in "Walk the rounds"
      4    1.25s  running    ...    wait 1s for 1 more tick
      5     1.5s  running    test   can_see? range=4 yes
                             abort  wait 1s @rest, by chase
                             start  chase speed=3 in "Go after the player"
      6    1.75s  running    ...    chase for 1 more tick
      7       2s  running    abort  chase, by a reset
                             reset
                             test   can_see? range=4 yes
                             start  chase speed=3 in "Go after the player"
"#;
    assert_eq!(trace(GUARD, fields, 8).stdout, expected);
}

#[test]
fn folds_ticks_that_do_the_same_again() {
    trace("tree t\n  fire!", r#""script": {"fire": "S"}"#, 1000)
        .says("1-999     100s  success    ...    the same for 999");
}

#[test]
fn shows_scores_choices_and_faults() {
    let tree = "tree t\n  utility\n    option eat\n      consider hunger\n      chew";
    let ran = trace(tree, r#""scores": {"hunger": [0.75, 2]}, "script": {"chew": "R"}"#, 2);
    ran.says("score  hunger 0.75").says("choose eat 0.75").says("start  chew in option eat").says("fault  t.bt:4:");
}

#[test]
fn fills_in_the_settings_that_a_title_names() {
    let tree =
        r#"{"root": "1", "nodes": {"1": {"name": "Go", "title": "Go to <place>", "properties": {"place": "bed"}}}}"#;
    trace(tree, r#""script": {"Go": "S"}"#, 1).says("start  Go place=\"bed\" \"Go to bed\": success");
}

#[test]
fn cuts_a_long_tick_short() {
    let ran = trace("tree t\n  repeat 500\n    ask?", r#""script": {"ask": "S"}"#, 1).says("and 460 more");
    assert_eq!(ran.stdout.matches("ask?").count(), 40);
}
