use gumption_language::{Project, TextEdit};

use crate::{main_file, project_with_caret};

fn texts(project: &Project, caret: usize) -> Vec<String> {
    project.completions(main_file(), caret).items.into_iter().map(|item| item.text).collect()
}

fn offered(text: &str) -> Vec<String> {
    let (project, caret) = project_with_caret(text);
    texts(&project, caret)
}

#[track_caller]
fn offers(text: &str, wanted: &[&str], unwanted: &[&str]) {
    let offered = offered(text);
    let has = |text: &&str| offered.iter().any(|own| own == text);
    assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "{offered:?}");
}

#[test]
fn a_line_starts_with_what_may_stand_there() {
    assert_eq!(offered("tree main\n  chase\n|"), ["tree", "use"]);
    offers(
        "tree main\n  |",
        &["key", "sequence", "can_see?", "shout!", "`Move To`"],
        &["case", "state", "tree", "danger"],
    );
    offers("tree main\n  sequence\n    ch|", &["check", "chase"], &["key"]);
    assert_eq!(offered("tree main\n  switch $a\n    |"), ["case", "default"]);
    assert_eq!(offered("tree main\n  states\n    |"), ["state", "to"]);
    offers("tree main\n  states\n    state a\n      chase\n      |", &["to", "enter", "chase"], &["state"]);
    offers("tree main\n  utility\n    option a\n      |", &["consider", "chase"], &["option"]);
}

#[test]
fn settings_are_those_not_yet_given() {
    assert_eq!(offered("tree main\n  chase |"), ["gait=", "quietly", "meta.allow="]);
    assert_eq!(offered("tree main\n  chase quietly g|"), ["gait=", "meta.allow="]);
    offers("tree main\n  sequence | reactive\n    chase", &["memory", "shuffle"], &["reactive"]);
    offers("tree main\n  random\n    can_see? |", &["range=", "weight="], &[]);
    offers("tree main\n  utility\n    option a each=foes |", &["radius=", "into="], &["each="]);
    offers("use \"lib/moves.bt\"\ntree main\n  run travel speed=1 |", &["place="], &["speed="]);
}

#[test]
fn values_suit_their_setting() {
    assert_eq!(offered("tree main\n  chase gait=|"), ["walk", "sprint"]);
    assert_eq!(offered("tree main pace\n  chase gait = sp|"), ["walk", "sprint", "$pace"]);
    assert_eq!(offered("tree main pace\n  repeat until=|\n    chase"), ["success", "failure"]);
    assert_eq!(offered("tree main\n  utility\n    option a each=|"), ["foes"]);
    assert_eq!(offered("tree main\n  utility\n    option a\n      consider |"), ["danger"]);
    offers("tree main\n  key $a |\n  chase", &["int", "vector", "global", "initial="], &["type=", "key="]);
    offers("tree main\n  chase meta.allow=un|", &["unreachable"], &[]);
}

#[test]
fn keys_are_those_of_the_tree() {
    let with = |line| {
        format!("tree other\n  key $alarm global\n  set $far = 1\ntree main pace\n  key $`hit points`\n  {line}")
    };
    for line in ["check $pa|", "check 1 + $|", "wait $|", "chase gait=($pace-$|", "check $`hit p|", "ensure |"] {
        assert_eq!(offered(&with(line)), ["$pace", "$`hit points`"], "{line}");
    }
    assert_eq!(offered(&with("key $|\n  chase")), ["$alarm"]);
    for line in ["check |", "check $pace > mi|", "wait (2 * |", "effect |"] {
        offers(&with(line), &["$pace", "min", "has"], &["$far", "compat_like"]);
    }
}

#[test]
fn states_labels_and_signals_are_offered_where_they_are_named() {
    let machine =
        "tree main\n  states\n    state idle\n      to flee\n      states\n        state inner\n    state `go on`\n";
    offers(&format!("{machine}      to |"), &["idle", "`go on`", "after="], &["inner", "flee"]);
    offers(&format!("{machine}      to idle |"), &["urgent"], &["idle"]);
    offers(&format!("{machine}    state |"), &["flee"], &["idle"]);
    let busy = "tree main\n  sequence @all\n    cooldown 1s @rest\n      send alarm\n    on hit\n";
    assert_eq!(offered(&format!("{busy}    refresh @|")), ["@rest"]);
    assert_eq!(offered(&format!("{busy}    on |")), ["alarm", "hit"]);
    offers(&format!("{busy}    receive a|"), &["alarm", "hit"], &["a"]);
}

#[test]
fn a_tree_in_another_file_comes_with_its_use_line() {
    let (project, caret) = project_with_caret("## Starts.\r\ntree main\r\n  run tr|");
    let found = project.completions(main_file(), caret);
    assert_eq!(texts(&project, caret), ["main", "travel", "moves"]);
    let edits = [found.items[1].import.clone().unwrap(), TextEdit::new(found.range, "travel")];
    let edited = TextEdit::apply(&edits, project.text(main_file()).unwrap());
    assert_eq!(edited, "use \"lib/moves.bt\"\r\n\r\n## Starts.\r\ntree main\r\n  run travel");
}

#[test]
fn a_path_gets_the_quotes_that_it_lacks() {
    assert_eq!(offered("use |"), ["\"lib/moves.bt\""]);
    assert_eq!(offered("use \"li|"), ["lib/moves.bt\""]);
    assert_eq!(offered("use \"|\""), ["lib/moves.bt"]);
    assert_eq!(offered("use \"lib/moves.bt\"\nuse \"|\""), [""; 0]);
}

#[test]
fn comments_and_text_get_nothing() {
    for line in ["# a |", "## $|", "chase # @|", "shout! words=\"a $|", "shout! \"one |two\"", "check $a == \"|\""] {
        assert_eq!(offered(&format!("tree main a\n  {line}")), [""; 0], "{line}");
    }
}

#[test]
fn with_no_manifest_the_tasks_are_those_in_use() {
    let (mut project, caret) = project_with_caret("tree main\n  sequence\n    is_near? metres=2\n    is_near? |\n    ");
    project.set_manifest(None);
    assert_eq!(texts(&project, caret), ["metres=", "meta.allow="]);
    assert!(texts(&project, caret + 5).ends_with(&["chase".into(), "is_near?".into()]));
}
