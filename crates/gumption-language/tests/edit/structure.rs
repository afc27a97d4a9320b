use std::{collections::BTreeMap, path::PathBuf};

use gumption::{Builtin, Tree};
use gumption_language::{
    Project,
    edit::{Edit, NewNode, Side, Way, catalog, neighbours},
};

use crate::{edit, with_file};

fn add(text: &str, line: usize, side: Side) -> Edit {
    Edit::Add { node: text.into(), line: Some(line), side }
}

#[test]
fn the_comment_that_a_file_starts_with_is_the_files() {
    let text = "# Licence\n# Authors\n## What a does.\ntree a\n  one\n\n# About b\ntree b\n  two\n";
    let without = |line| edit(text, Edit::Remove { lines: vec![line] }).unwrap();
    assert_eq!(without(4), "# Licence\n# Authors\n\n# About b\ntree b\n  two\n");
    assert_eq!(without(8), "# Licence\n# Authors\n## What a does.\ntree a\n  one\n");
    assert_eq!(with_file(text, |file| file.copy(&[4])).unwrap(), "## What a does.\ntree a\n  one\n");
}

#[test]
fn a_deleted_branch_takes_only_its_own_comments() {
    let text = "tree a\n  sequence\n    one\n      # under one\n# a section\n    # own\n    two # own\n      # own\n    # after\n";
    let left = "tree a\n  sequence\n    one\n      # under one\n# a section\n    # after\n";
    assert_eq!(edit(text, Edit::Remove { lines: vec![7] }).unwrap(), left);
    let text = "tree a\n  sequence\nuse \"b.bt\" # why\n    one\n";
    assert_eq!(edit(text, Edit::Remove { lines: vec![2] }).unwrap(), "tree a\nuse \"b.bt\" # why\n");
}

#[test]
fn unwrapping_keeps_every_comment_and_gives_no_child_a_description() {
    let text =
        "tree a\n  random\n    # above\n    ## described\n    invert weight=2 ## beside\n      one\n      # below\n";
    let left = "tree a\n  random\n    # above\n    # described\n    # beside\n    one weight=2\n    # below\n";
    assert_eq!(edit(text, Edit::Unwrap { line: 5 }).unwrap(), left);
}

#[test]
fn an_only_child_shares_its_place_with_what_is_put_beside_it() {
    let text = "tree a\n\tselector\n\t\trepeat\n\t\t\t# why\n\t\t\tone\n\t\ttwo\n";
    let moved = edit(text, Edit::Move { lines: vec![6], line: 5, side: Side::Before }).unwrap();
    assert_eq!(moved, "tree a\n\tselector\n\t\trepeat\n\t\t\tsequence\n\t\t\t\ttwo\n\t\t\t\t# why\n\t\t\t\tone\n");
    let pasted = edit("tree a\n  repeat\n    one\n", add("x\ny\n", 3, Side::After)).unwrap();
    assert_eq!(pasted, "tree a\n  repeat\n    sequence\n      one\n      x\n      y\n");
    let lifted =
        edit("tree a\n  selector\n    one\n    two\n", Edit::Move { lines: vec![4], line: 1, side: Side::Inside });
    assert_eq!(lifted.unwrap_err(), "It is there already.");
}

#[test]
fn what_cannot_be_done_says_why() {
    let text = "tree a\n  sequence\n    one\n    utility\n      option x\n        two\n";
    let nudge = |line, way| Edit::Nudge { lines: vec![line], way };
    let cases = [
        (nudge(3, Way::Up), "It is the first child already."),
        (nudge(4, Way::In), "`one` takes no children."),
        (nudge(5, Way::Out), "`option` goes under `utility`."),
        (nudge(3, Way::Out), "`tree` has room for only one branch."),
        (nudge(1, Way::Down), "A whole tree is moved in the text."),
        (Edit::Move { lines: vec![2], line: 3, side: Side::After }, "A node cannot go inside itself."),
        (add("case 1", 3, Side::After), "`case` goes under `switch`."),
        (add("# only a comment\n", 3, Side::After), "There is no node in that text."),
        (add("refresh @label", 3, Side::After), "`refresh` clears a `cooldown` or a `limit`. Add one first."),
        (Edit::Wrap { lines: vec![5], node: "invert".into() }, "`option` cannot be wrapped. Wrap the branch under it."),
        (Edit::Wrap { lines: vec![3, 6], node: "sequence".into() }, "Only siblings can be wrapped together."),
        (Edit::Unwrap { line: 3 }, "Only a node with children can be unwrapped."),
        (Edit::Remove { lines: vec![70] }, "There is no node on line 70."),
        (Edit::Remove { lines: vec![] }, "Select a node first."),
    ];
    for (request, why) in cases {
        assert_eq!(edit(text, request.clone()).err().unwrap_or_default(), why, "{request:?}");
    }
}

#[test]
fn a_copy_gets_names_of_its_own() {
    let text = "tree a\n  key $n\n  sequence\n    cooldown 1s @rest\n      refresh @rest\n";
    let duplicate = |text, line| edit(text, Edit::Duplicate { lines: vec![line] }).unwrap();
    assert_eq!(duplicate(text, 4), format!("{text}    cooldown 1s @rest_2\n      refresh @rest_2\n"));
    assert!(duplicate(text, 5).ends_with("      sequence\n        refresh @rest\n        refresh @rest\n"));
    assert!(duplicate(text, 2).starts_with("tree a\n  key $n\n  key $n_2\n"));
    assert_eq!(duplicate(text, 1), format!("{text}\n{}", text.replace("tree a", "tree a_2")));
    let states = "tree a\n  states\n    state sealed name=\"at rest\"\n";
    assert_eq!(duplicate(states, 3), format!("{states}    state sealed name=`at rest_2`\n"));
}

#[test]
fn lines_lead_to_states_of_any_name() {
    let text = "tree a\n  states\n    state name=urgent\n      one\n    state `at rest`\n";
    let connect = |text, line, state| edit(text, Edit::Connect { line, state }).unwrap();
    let connected = connect(text, 3, Some(5));
    assert_eq!(connected, text.replace("      one", "      to name=\"at rest\"\n      one"));
    assert_eq!(connect(text, 2, Some(3)), text.replace("  states\n", "  states\n    to name=urgent\n"));
    assert_eq!(connect(text, 5, None), format!("{text}      to state_2\n    state state_2\n"));
    let retargeted = edit(&connect(text, 5, None), Edit::Retarget { line: 6, state: 3 }).unwrap();
    assert_eq!(retargeted, format!("{text}      to name=urgent\n    state state_2\n"));
}

#[test]
fn every_wrapper_of_the_palette_is_its_own_node_over_a_branch() {
    for entry in catalog(None).into_iter().filter(|entry| entry.wraps) {
        let text = edit("tree a\n  success\n", Edit::Wrap { lines: vec![2], node: entry.node }).unwrap();
        let tree = Tree::read("a.bt", text.as_bytes());
        assert_eq!(Some(tree.main().root().kind()), entry.kind, "{text}");
    }
}

#[test]
fn every_node_of_the_palette_finds_a_place_where_it_is_that_node() {
    let text = "tree a\n  states\n    state x\n      utility\n        option y\n          switch $z\n            case 1\n              limit 1\n                sequence\n                  one\n";
    for (entry, builtin) in catalog(None).into_iter().zip(Builtin::all()) {
        let request = Edit::Add { node: entry.node, line: Some(10), side: Side::After };
        let edited = with_file(text, |file| file.edit(&request)).unwrap();
        let tree = Tree::read("a.bt", edited.text().as_bytes());
        let mut nodes = tree.main().keys().chain(tree.nodes());
        let added = nodes.find(|node| node.position().map(|position| position.line()) == edited.focus);
        assert!(!tree.check(None).is_err_and(|error| error.to_string().contains("needs")), "{}", edited.text());
        assert_eq!(added.map(|node| node.kind()), Some(builtin.kind()), "{}", edited.text());
    }
}

#[test]
fn a_tree_of_another_file_brings_its_use_line() {
    let text = "# Header\n## About a.\ntree a\n  sequence\n    one\n";
    let files = [
        ("ai/a.bt", text),
        ("lib/moves.bt", "tree main\n  x\ntree hop\n  y\n"),
        ("boss.bt", "use \"ai/a.bt\"\ntree b\n  z\n"),
    ];
    let project = Project::new(BTreeMap::from(files.map(|(path, text)| (PathBuf::from(path), text.to_string()))));
    let entries = with_file(text, |file| file.entries(&neighbours(&project, "ai/a.bt".as_ref())));
    let offered: Vec<_> = entries.iter().filter(|entry| entry.group == "Other files").collect();
    let labels: Vec<_> = offered.iter().map(|entry| &entry.label).collect();
    assert_eq!(labels, ["use \"../lib/moves.bt\"", "run moves", "run hop"]);

    let add = |text: &str, node: &NewNode| edit(text, Edit::Add { node: node.clone(), line: None, side: Side::Inside });
    let once = add(text, &offered[2].node).unwrap();
    assert_eq!(once, "# Header\nuse \"../lib/moves.bt\"\n\n## About a.\ntree a\n  sequence\n    one\n    run hop\n");
    assert_eq!(add(&once, &offered[1].node).unwrap(), format!("{once}    run moves\n"));
    assert_eq!(add(&once, &offered[0].node).unwrap_err(), "That file is used already.");
    assert_eq!(add(&once, &"use b.bt".into()).unwrap(), once.replace("moves.bt\"\n", "moves.bt\"\nuse \"b.bt\"\n"));
}
