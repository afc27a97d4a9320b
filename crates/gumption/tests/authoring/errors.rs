//! What errors say, and where they point.

use gumption::{Behavior, Tree};
use serde_json::json;

use crate::support::{World, brief, bt, export, messages, read_json, refusal};

fn errors(text: &str) -> Vec<String> {
    brief(&refusal(&Tree::read("test.bt", text.as_bytes())))
}

#[test]
fn an_error_shows_its_file_line_and_column() {
    let error = Behavior::<World>::new(&bt("sequence\n  can_se? range=4")).unwrap_err();
    let expected = "\
error: the condition `can_se` is not bound
 --> test.bt:3:5
3 |     can_se? range=4
  |     ^^^^^^^
  = help: did you mean `can_see`?";
    assert_eq!(error.to_string(), expected);
    assert!(format!("{error:#}").starts_with("\x1b[1;31merror"));
}

#[test]
fn carets_line_up_after_tabs_and_wide_letters() {
    let error = Tree::parse("tree main\n\t巡逻 x=0,5").unwrap_err();
    assert!(error.to_string().ends_with("<text>:2:7\n2 |     巡逻 x=0,5\n  |            ^^^"), "{error}");
}

#[test]
fn a_long_line_is_cut_around_the_error() {
    let padding = "x".repeat(5000);
    let error = Tree::parse(&format!(r#"{{"a": "{padding}", oops "b": "{padding}"}}"#)).unwrap_err();
    assert_eq!(brief(error.diagnostics()), ["1:5011 this is not valid JSON: key must be a string"]);
    assert!(error.to_string().contains("x\", oops") && error.to_string().len() < 400);
}

#[test]
fn all_errors_come_at_once_in_file_order() {
    let tree = bt(
        "sequnce\n  wait 0,5s\n  CanSee? 4\n  can_see? rang=4\n  repeat untl=success\n    say! a b\n  invert\n  alarm\n  wiat 2s",
    );
    assert_eq!(
        brief(&refusal(&tree)),
        [
            "2:3 `sequnce` has children, but is not a built-in composite or decorator (did you mean `sequence`?)",
            "3:10 cannot read `0,5s`: a number has no comma; write decimals with a point, as in `0.5`",
            "4:5 the condition `CanSee` is not bound (did you mean `can_see`?)",
            "5:14 `can_see` has no setting `rang` (did you mean `range`?)",
            "6:12 `repeat` has no setting `untl` (did you mean `until`?)",
            "7:14 `say` has no setting `b` (it takes `words`)",
            "8:5 `invert` takes one child, but has 0 (Swaps its child's success and failure.)",
            "9:5 `alarm` is bound as a condition, but is used as an action (write `alarm?`)",
            "10:5 the action `wiat` is not bound (did you mean `wait`?)",
        ]
    );
}

#[test]
fn one_mistake_gives_one_error() {
    for (lines, expected) in [
        ("say! words=\"oops", "this quote is not closed on its line"),
        ("say! // hello", "a comment starts with `#`"),
        ("invert\n  // hello\n  success", "a comment starts with `#`"),
        ("wait 1s..", "cannot read `1s..`: a range needs both its ends, as in `1s..3s`"),
        ("say! words=", "`words=` has no value"),
        ("success?", "`success` is a keyword, and cannot stand here"),
        ("sequence:\n  success", "`sequence:` is not a name"),
        ("sequence reactive memory\n  success", "a node is either `reactive` or `memory`"),
        ("sequence @a\n  success @a", "the label `@a` is used twice in this tree"),
        ("sequence\n  dig\n  dig", "the action `dig` is not bound"),
        ("work a\n  work b", "the task `work` cannot have children"),
        ("parallel success=2\n  success", "`success=2` is out of reach with 1 children"),
        ("randm\n  success weight=2", "`randm` has children, but is not a built-in composite or decorator"),
        ("wait long", "`duration` must be a duration or a range of durations, but is `long`"),
        ("limit three\n  success", "`count` must be a whole number, 0 or more, but is `three`"),
        ("wait 2s long", "`wait` has no setting `long`"),
        ("limit\n  success", "`limit` needs the setting `count`, which is a whole number, 0 or more"),
        ("utility\n  option\n    consider danger\n    success", "`option` needs a name"),
        ("consider danger", "`consider` belongs directly under an `option`"),
        ("run man", "there is no tree `man` in this file"),
        ("success\nfailure", "a tree has one root, and this is a second"),
    ] {
        assert_eq!(messages(&refusal(&bt(lines))), [expected], "{lines}");
    }
}

#[test]
fn a_wrong_indent_is_reported_once_and_hides_nothing() {
    assert_eq!(
        errors("tree main\n  if\n    alarm?\n\twork a\n    wait 2s x=1\ntree other\n\tsuccess"),
        [
            "4:1 tabs and spaces are mixed, so it is unclear what this line is under (indent with only tabs or only spaces)",
            "5:13 `wait` has no setting `x` (it takes `duration`)",
        ]
    );
    assert_eq!(
        errors("tree main\n  random\n    alram?\n   work a\n    work b weight=2"),
        [
            "3:5 the condition `alram` is not bound (did you mean `alarm`?)",
            "4:4 this line is indented like none above it (line it up with its siblings)",
        ]
    );
    assert_eq!(
        errors("tree main\nsequence\n  success"),
        ["2:1 this node is in no tree (indent it under its `tree` line)"]
    );
}

#[test]
fn a_file_that_is_no_tree_says_what_it_is() {
    for (text, expected) in [
        ("", "test.bt has no tree (start with a line `tree main`, and indent its root under it)"),
        ("sequence\n  a", "1:1 this node is in no tree (put a line `tree main` above it, and indent it under that)"),
        ("// Saved by hand\n{}", "1:1 JSON has no comments, and in `.bt` a comment starts with `#`"),
        ("```json\n{}\n```", "1:1 this is Markdown: keep only what is between the fences"),
        ("tree main", "1:6 tree `main` has no root (indent a node under it)"),
        ("tree a\n success\ntree a\n failure", "3:6 there is already a tree `a`"),
        ("{\"nodes\": {", "1:11 this is not valid JSON: the file ends too soon"),
    ] {
        assert_eq!(errors(text), [expected]);
    }
    assert!(Tree::load("no/such.bt").unwrap_err().to_string().starts_with("error: cannot read no/such.bt: "));
}

#[test]
fn allow_unbound_does_not_let_a_custom_node_through() {
    let tree = bt("sequence\n  dig\n  dig\n    success");
    let error = Behavior::<World>::builder(&tree).allow_unbound().build().unwrap_err();
    assert_eq!(
        messages(error.diagnostics()),
        ["the action `dig` is not bound", "`dig` has children, but is not a built-in composite or decorator"]
    );
}

#[test]
fn errors_past_the_two_hundredth_are_counted() {
    let errors = refusal(&bt(&format!("sequence{}", "\n  wait 2".repeat(250))));
    assert_eq!((errors.len(), errors[200].message()), (201, "50 more errors are not shown"));
}

#[test]
fn control_characters_in_a_file_never_reach_the_terminal() {
    let odd = "a\u{1b}[2J\u{7}\u{9b}\u{202e}";
    let text = bt(&format!("sequence # {odd}\n  ## {odd}\n  `{odd}` @`{odd}` \"{odd}\"\n  {odd}\n  wait `{odd}`=1"));
    let node = json!({ "name": odd, "title": odd, "properties": { odd: odd }, "children": [odd] });
    for tree in [text, read_json(&export(json!({ "r": node })))] {
        let printed = format!("{}{tree}{tree:?}", Behavior::<World>::new(&tree).unwrap_err());
        assert!(printed.contains(r"a\u{1b}[2J\u{7}\u{9b}\u{202e}"), "{printed}");
        assert!(printed.chars().all(|c| c == '\n' || (' '..='~').contains(&c)), "{printed:?}");
    }
}
