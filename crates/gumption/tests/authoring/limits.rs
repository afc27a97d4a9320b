//! The largest trees run on a small stack, and larger ones are refused by name.

use std::{fmt::Write, thread};

use gumption::{Branch, Kind, Tree, lint::Linter};

use crate::support::{Run, brief, messages, refusal};

const DEPTH: usize = 4096;
const TOO_DEEP: &str = "the tree is deeper than the depth limit of 4096 levels";

/// A kind of level: as a Behavior3 name, and a first child that lets control through to the next level.
struct Level(Kind, &'static str, Option<Kind>);

const LEVELS: [Level; 4] = [
    Level(Kind::Sequence, "MemSequence", Some(Kind::Success)),
    Level(Kind::Selector, "Priority", Some(Kind::Failure)),
    Level(Kind::Invert, "Inverter", None),
    Level(Kind::Parallel, "MemParallel", Some(Kind::Success)),
];

fn in_code(depth: usize, levels: &[Level]) -> Tree {
    let wrap = |inner, &Level(kind, _, first): &Level| Branch::new(kind).children(first.map(Branch::new)).child(inner);
    Tree::new(levels.iter().cycle().take(depth - 1).fold(Branch::action("work").with("id", "a"), wrap))
}

fn in_json(depth: usize, levels: &[Level]) -> Tree {
    let mut nodes = format!(r#""{depth}": {{"name": "work", "properties": {{"id": "a"}}}}"#);
    for (id, Level(_, name, first)) in (1..depth).zip(levels.iter().cycle()) {
        let next = id + 1;
        match first.map(|kind| if kind == Kind::Success { "Succeeder" } else { "Failer" }) {
            Some(first) => write!(
                nodes,
                r#", "{id}": {{"name": "{name}", "children": ["f{id}", {next}]}}, "f{id}": {{"name": "{first}"}}"#
            ),
            None => write!(nodes, r#", "{id}": {{"name": "{name}", "child": {next}}}"#),
        }
        .unwrap();
    }
    Tree::parse(&format!(r#"{{"root": 1, "nodes": {{{nodes}}}}}"#)).unwrap()
}

fn in_text(depth: usize) -> Tree {
    let keywords = ["sequence", "selector", "invert", "parallel"].into_iter().cycle().take(depth - 1);
    let lines = (1..).zip(keywords.chain(["work a"])).map(|(indent, line)| "\t".repeat(indent) + line + "\n");
    Tree::parse(&format!("tree main\n{}", lines.collect::<String>())).unwrap()
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

fn use_in_every_way(tree: Tree) {
    assert_eq!(tree.to_string().lines().count(), 1 + tree.nodes().count());
    let mut copy = tree.clone();
    copy.set_title("An edit makes the clone a real copy");
    assert!(Linter::new().review(&copy).steps().is_some());
    let mut run = Run::new(&copy);
    assert_eq!([run.tick(), run.tick()], ["a1 -> Running", "a2 -> Running"]);
    assert_eq!(run.agent.active().next().unwrap().path().len(), DEPTH);
    run.agent.clone().despawn(&mut run.world);
    assert_eq!(run.world.log, ["abort a2"]);
}

#[test]
fn the_deepest_tree_from_code() {
    on_a_small_stack(|| {
        LEVELS.chunks(1).for_each(|level| use_in_every_way(in_code(DEPTH, level)));
        assert_eq!(messages(&refusal(&in_code(DEPTH + 1, &LEVELS))), [TOO_DEEP]);
    });
}

#[test]
fn the_deepest_tree_from_behavior3() {
    on_a_small_stack(|| {
        LEVELS.chunks(1).for_each(|level| use_in_every_way(in_json(DEPTH, level)));
        assert_eq!(messages(&refusal(&in_json(DEPTH + 1, &LEVELS))), [TOO_DEEP]);
    });
}

#[test]
fn the_deepest_tree_from_text() {
    on_a_small_stack(|| {
        use_in_every_way(in_text(DEPTH));
        assert_eq!(brief(&refusal(&in_text(DEPTH + 1))), [format!("4098:4098 {TOO_DEEP}")]);
    });
}

#[test]
fn far_deeper_input_is_refused_on_a_small_stack_too() {
    on_a_small_stack(|| {
        drop((0..50_000).fold(Branch::action("work"), |inner, _| Branch::new(Kind::Invert).child(inner)));
        let nested = format!(r#"{{"nodes": {}{}}}"#, "[".repeat(50_000), "]".repeat(50_000));
        assert_eq!(
            messages(&refusal(&Tree::read("nested", nested.as_bytes()))),
            ["this tree is empty: it has no root"]
        );
    });
}

/// Trees `t0` to `t{count}`, each but the last with this body, in which `NEXT` runs the following one.
fn chain(count: usize, body: &str) -> Tree {
    let trees =
        (0..count).map(|index| format!("tree t{index}\n{body}\n").replace("NEXT", &format!("run t{}", index + 1)));
    Tree::parse(&format!("{}tree t{count}\n work a", trees.collect::<String>())).unwrap()
}

#[test]
fn depth_counts_through_subtrees() {
    on_a_small_stack(|| {
        assert_eq!(Run::new(&chain(DEPTH - 1, " invert\n  NEXT")).tick(), "a1 -> Running");
        assert_eq!(messages(&refusal(&chain(DEPTH, " invert\n  NEXT"))), [TOO_DEEP]);
    });
}

#[test]
fn subtrees_that_expand_past_the_node_limit_are_refused_unexpanded() {
    assert_eq!(
        messages(&refusal(&chain(100, " sequence\n  NEXT\n  NEXT"))),
        ["the tree is larger than the node limit of 1000000 nodes, with subtrees expanded"]
    );
}

const TOO_WORDY: &str =
    "expanding subtrees adds more keys, settings and expressions than the word limit of 2000000 words";

/// `main`, which runs the tree `leaf` 2 to the power of `levels` times. `leaf` is the text after that tree's name.
fn doubling(levels: usize, leaf: &str) -> Tree {
    let mut text = String::from("tree main\n run t0\n");
    for level in 0..levels {
        write!(text, "tree t{level}\n sequence\n  run t{0}\n  run t{0}\n", level + 1).unwrap();
    }
    Tree::parse(&format!("{text}tree t{levels}\n run leaf\ntree leaf{leaf}")).unwrap()
}

#[track_caller]
fn assert_too_wordy(tree: &Tree) {
    assert!(messages(&refusal(tree)).contains(&TOO_WORDY));
    assert_eq!(messages(tree.check(None).unwrap_err().diagnostics()), [TOO_WORDY]);
    assert_eq!(Linter::new().review(tree).diagnostics()[0].message(), TOO_WORDY);
}

fn numbered(count: usize, part: &str) -> String {
    (0..count).map(|number| part.replace('#', &number.to_string())).collect()
}

#[test]
fn all_that_expansion_multiplies_counts_against_the_word_limit() {
    let long = "x".repeat(4000);
    for leaf in [
        format!("{}\n success", numbered(200, "\n key $k#")),
        format!("{}\n success", numbered(200, " p#=1")),
        format!("\n set {}", numbered(200, "$k# = 1;")),
        format!("\n check {} 1 > 0", numbered(200, "# + ")),
        format!("\n check $a == '{long}'"),
        format!("\n check ${long}"),
        format!("\n other{}", numbered(200, " s#=1")),
        format!("\n work id={long}"),
        format!("\n on {long}"),
        format!("\n success @{long}"),
        format!("\n success \"{long}\""),
        format!(
            "\n utility\n  option o\n   consider $a points=\"{}\"\n   success",
            (100..500).map(|n| format!("0.{n}:1 ")).collect::<String>()
        ),
    ] {
        assert_too_wordy(&doubling(14, &leaf));
    }
}

#[test]
fn an_argument_counts_wherever_it_is_used() {
    let text = format!("tree main\n run a {}\ntree a s\n sequence\n", "x".repeat(60_000));
    assert_too_wordy(&Tree::parse(&(text + &numbered(1000, "  work ($s .. #)\n"))).unwrap());
}

#[test]
fn words_count_in_trees_that_call_each_other() {
    let (calls, long) = (numbered(8, "  run t#\n"), "x".repeat(60_000));
    assert_too_wordy(&Tree::parse(&numbered(8, &format!("tree t#\n sequence @{long}\n{calls}"))).unwrap());
}

#[test]
fn a_key_of_a_recursive_tree_counts_for_each_call_that_may_nest() {
    let tree = |keys| Tree::parse(&format!("tree main{}\n run main", numbered(keys, "\n key $k#"))).unwrap();
    assert!(tree(1000).check(None).is_ok());
    assert_too_wordy(&tree(8000));
}

#[test]
fn the_word_limit_is_on_what_expansion_adds() {
    let leaf = |words: usize| format!("\n success @{}", "x".repeat(16 * words));
    // Sixteen calls add fifteen copies.
    assert!(doubling(4, &leaf(133_333)).check(None).is_ok());
    assert_too_wordy(&doubling(4, &leaf(133_334)));
}

#[test]
fn a_file_may_have_64_megabytes() {
    // Bytes that are not text, so that a file within the limit is not read to its end.
    let file = vec![0xff; (64 << 20) + 1];
    assert_eq!(messages(&refusal(&Tree::read("big", &file))), ["big is larger than the file size limit of 64 MB"]);
    assert_eq!(messages(&refusal(&Tree::read("big", &file[1..]))), ["this is not UTF-8 text"]);
}

#[test]
fn a_check_refuses_trees_that_only_their_calls_of_each_other_make_too_large() {
    let calls: String = (0..14).map(|callee| format!("  run t{callee}\n")).collect();
    let text: String = (0..14).map(|name| format!("tree t{name}\n sequence\n{calls}")).collect();
    let error = Tree::parse(&text).unwrap().check(None).unwrap_err();
    assert!(error.to_string().contains("node limit"), "{error}");
}
