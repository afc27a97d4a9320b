//! Trees built, inspected and edited in code.

use gumption::{Branch, Kind, Manifest, TaskKind, Tree, Value};

use crate::support::{Run, World, brief, bt, ms, refusal};

const SENTRY: &str = "\
tree main
  selector
    sequence @hunt
      can_see? range=2
      say! words=halt
    wait 200ms
";

#[test]
fn a_tree_is_built_from_the_leaves_up_or_from_the_root_down() {
    let leaves = || [Branch::condition("can_see").with("range", 2), Branch::instant("say").with("words", "halt")];
    let nested = Tree::new(Branch::selector([Branch::sequence(leaves()).label("hunt"), Branch::wait(ms(200))]));

    let mut grown = Tree::new(Branch::new(Kind::Selector));
    let root = grown.main().root().id();
    let hunt = grown.add(root, Branch::new(Kind::Sequence).label("hunt"));
    grown.add(root, Branch::wait(ms(200)));
    for leaf in leaves() {
        grown.add(hunt, leaf);
    }

    for tree in [nested, grown] {
        assert_eq!(tree.to_string(), SENTRY);
        assert_eq!(Run::new(&tree).ticks_to_finish(), 2);
    }
}

#[test]
fn a_tree_built_in_code_is_checked_like_a_file() {
    let wrong = [Branch::new(Kind::Run), Branch::wait(ms(1)).with("durration", 2), Branch::new(Kind::Action)];
    assert_eq!(
        brief(&refusal(&Tree::new(Branch::sequence(wrong)))),
        [
            "`run` needs a name",
            "`wait` has no setting `durration` (did you mean `duration`?)",
            "this action has no name"
        ]
    );
}

#[test]
fn trees_and_nodes_keep_their_notes() {
    let root = Branch::action("dig").title("Dig").description("Deep.").property("x", 1).property("x", 2);
    let mut tree = Tree::new(root);
    tree.set_title("Miner");
    tree.set_description("Digs.");
    tree.set_property("author", "Ada");

    let (main, root) = (tree.main(), tree.main().root());
    assert_eq!((main.title(), main.description()), (Some("Miner"), Some("Digs.")));
    assert_eq!(main.properties().collect::<Vec<_>>(), [("author", &"Ada".into())]);
    assert_eq!((root.title(), root.description()), (Some("Dig"), Some("Deep.")));
    assert_eq!(root.properties().collect::<Vec<_>>(), [("x", &Value::Int(2))]);
}

#[test]
fn a_tree_lists_its_nodes_tasks_and_missing_tasks() {
    let tree = bt("sequence\n  alarm?\n  invert\n    dig @deep\n  alarm?\n  flee!");
    let names: Vec<_> = tree.nodes().map(|node| node.name()).collect();
    assert_eq!(names, ["sequence", "alarm", "invert", "dig", "alarm", "flee"]);

    let tasks = [("alarm", TaskKind::Condition), ("dig", TaskKind::Action), ("flee", TaskKind::Instant)];
    assert_eq!(tree.tasks().collect::<Vec<_>>(), tasks);
    assert_eq!(tree.missing_tasks(&Manifest::of::<World>()), tasks[1..]);

    let dig = tree.find("deep").unwrap();
    assert_eq!(dig.parent().unwrap().kind(), Kind::Invert);
    assert_eq!(dig.position().unwrap().to_string(), "test.bt:5:7");
}

#[test]
fn an_edit_touches_neither_clones_nor_built_behaviors() {
    let original = Tree::parse(SENTRY).unwrap();
    let mut run = Run::new(&original);
    let mut edited = original.clone();
    let hunt = original.find("hunt").unwrap().id();
    edited.replace(hunt, Branch::new(Kind::Selector));

    assert_eq!(edited.node(hunt).to_string(), "selector @hunt");
    assert_eq!(Run::new(&edited).tick(), "halt -> Success");
    assert_eq!(original.to_string(), SENTRY);
    assert_eq!(run.tick(), " -> Running");
}

#[test]
fn any_subtree_can_be_the_entry() {
    let mut tree = Tree::new(Branch::sequence([Branch::named(Kind::Run, "greet"), Branch::new(Kind::Failure)]));
    tree.add_subtree("greet", Branch::instant("say").with("words", "hi"));
    assert_eq!(Run::new(&tree).tick(), "hi -> Failure");

    let error = tree.set_main("great").unwrap_err();
    assert_eq!(brief(error.diagnostics()), ["there is no tree `great` (did you mean `greet`?)"]);
    tree.set_main("greet").unwrap();
    assert_eq!(Run::new(&tree).tick(), "hi -> Success");
}
