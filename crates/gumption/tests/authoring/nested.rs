//! The nested dialect of Behavior3.

use std::{fs, thread};

use gumption::{
    Format,
    Status::{Failure, Running, Success},
    Tree,
};
use serde_json::{Value as Json, json};

use crate::support::{Run, brief, messages, read_json, refusal};

fn work(id: &str) -> Json {
    json!({ "id": id, "name": "work", "args": { "id": id }, "children": [] })
}

fn tree(root: Json) -> Tree {
    read_json(&json!({ "root": root }))
}

fn over(name: &str, ids: &[&str]) -> Json {
    json!({ "id": 1, "name": name, "children": ids.iter().map(|id| work(id)).collect::<Vec<_>>() })
}

fn with(mut node: Json, field: &str, value: Json) -> Json {
    node[field] = value;
    node
}

#[test]
fn composites_have_memory() {
    for (name, first) in [("Sequence", Success), ("Selector", Failure), ("IfElse", Success)] {
        let mut run = Run::new(&tree(over(name, &["a", "b"])));
        assert_eq!([run.set("a", first).tick(), run.tick()], ["a1, b1 -> Running", "b2 -> Running"], "{name}");
    }
}

#[test]
fn a_parallel_waits_for_all_and_succeeds() {
    let mut run = Run::new(&tree(over("Parallel", &["a", "b"])));
    assert_eq!([run.set("a", Failure).tick(), run.set("b", Failure).tick()], ["a1, b1 -> Running", "b2 -> Success"]);
}

#[test]
fn a_decorator_runs_its_first_child_alone() {
    for (name, child, result) in [
        ("Invert", Success, Failure),
        ("AlwaysSuccess", Failure, Success),
        ("AlwaysFail", Success, Failure),
        ("Once", Failure, Success),
    ] {
        let tree = tree(over(name, &["a", "b"]));
        assert_eq!(messages(&tree.check(None).unwrap()), [format!("this `{name}` has 2 children, but runs only 1")]);
        let mut run = Run::new(&tree);
        assert_eq!([run.tick(), run.set("a", child).tick()], ["a1 -> Running".into(), format!("a2 -> {result:?}")]);
        assert_eq!(run.tick() == " -> Failure", name == "Once");
    }
    assert_eq!(
        ["AlwaysSuccess", "AlwaysFail"].map(|name| Run::new(&tree(over(name, &[]))).tick()),
        [" -> Success", " -> Failure"]
    );
}

#[test]
fn a_repeat_takes_its_count_from_its_input_or_else_its_argument() {
    let node = with(with(over("Repeat", &["a"]), "args", json!({ "count": 2 })), "input", json!(["n"]));
    let mut run = Run::new(&tree(node));
    assert_eq!(run.set("a", Success).tick(), "a1, a1 -> Success");
    run.agent.blackboard().set("n", 3).unwrap();
    assert_eq!([run.tick(), run.set("a", Failure).tick()], ["a1, a1, a1 -> Success", "a1 -> Failure"]);
}

#[test]
fn a_retry_makes_one_instant_pass_a_tick_and_gives_up_in_the_next() {
    for (name, wanted, other) in [("RepeatUntilSuccess", Success, Failure), ("RepeatUntilFailure", Failure, Success)] {
        let node = with(with(over(name, &["a"]), "args", json!({ "maxLoop": 2 })), "input", json!([""]));
        let mut run = Run::new(&tree(node));
        assert_eq!(
            [run.set("a", other).tick(), run.tick(), run.tick()],
            ["a1 -> Running", "a1 -> Running", " -> Failure"]
        );
        assert_eq!([run.tick(), run.set("a", wanted).tick()], ["a1 -> Running", "a1 -> Success"]);
        assert_eq!([run.set("a", Running).tick(), run.set("a", other).tick()], ["a1 -> Running", "a2, a1 -> Running"]);

        let mut endless = Run::new(&tree(over(name, &["a"])));
        assert_eq!(
            [endless.set("a", other).tick(), endless.set("a", wanted).tick()],
            ["a1 -> Running", "a1 -> Success"]
        );
    }
}

#[test]
fn a_disabled_node_is_left_out_with_all_under_it() {
    let broken = json!({ "name": "Sequence", "disabled": true, "children": [{ "name": "Invert" }] });
    let tree = tree(json!({ "name": "Invert", "children": [broken, with(work("a"), "disabled", json!(false))] }));
    assert_eq!(tree.to_string(), "tree main\n  invert\n    work id=a compat.loose\n");
    assert_eq!(tree.check(None).unwrap().len(), 0);
}

#[test]
fn a_leaf_is_a_task_with_its_arguments_and_variables() {
    let leaf = json!({ "name": "Wait", "desc": "Rest", "args": { "time": 2 }, "input": ["", "b"], "output": ["c"] });
    let tree = read_json(&json!({ "name": "fox", "root": { "name": "Listen", "children": [leaf] } }));
    let text =
        "tree main \"fox\"\n  Listen compat.loose\n    ## Rest\n    `Wait` time=2 input2=$b output1=$c compat.loose\n";
    assert_eq!(String::from_utf8(tree.to_bytes(Format::Bt).unwrap()).unwrap(), text);
}

#[test]
fn a_path_is_from_a_folder_above_and_its_tree_has_the_callers_variables() {
    let folder = tempfile::tempdir().unwrap();
    let call = |path: &str| json!({ "name": "Sequence", "path": path });
    let built = with(over("Sequence", &["built"]), "path", json!("gone.json"));
    for (path, root) in [
        ("ai/top.json", json!({ "name": "Parallel", "children": [call("ai/job.json"), call("lib/job.json"), built] })),
        ("ai/job.json", call("lib/job.json")),
        ("lib/job.json", with(with(over("Repeat", &["a"]), "input", json!(["n"])), "args", json!({ "count": 0 }))),
        ("ai/lost.json", call("ai/none.json")),
    ] {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), json!({ "root": root }).to_string()).unwrap();
    }
    let mut run = Run::new(&Tree::load(folder.path().join("ai/top.json")).unwrap());
    run.agent.blackboard().set("n", 1).unwrap();
    assert_eq!(run.tick(), "a1, a1, built1 -> Running");
    let error = Tree::load(folder.path().join("ai/lost.json")).unwrap_err();
    assert_eq!(
        messages(error.diagnostics()),
        ["cannot read ai/none.json from this file's folder, or from any above it"]
    );
}

#[test]
fn mistakes_are_pointed_at() {
    for (root, error) in [
        (r#"{"name": "Invert", "children": {}}"#, "2:10 the decorator `Invert` has no child"),
        (r#"{"name": "Sequence", "children": [{"id": 2}]}"#, "2:35 this object has no `name`"),
        (r#"{"name": "Sequence", "children": [[3]]}"#, "2:35 expected an object here"),
        (r#"{"name": "Sequence", "children": 3}"#, "2:34 expected a list here"),
        (r#"{"name": "say", "disabled": "no"}"#, "2:29 expected `true` or `false` here"),
        (r#"{"name": "Repeat", "children": [{"name": "alarm"}]}"#, "2:10 `Repeat` needs a `count`"),
    ] {
        assert_eq!(brief(&refusal(&Tree::read("t.json", format!("{{\"root\":\n{root}}}").as_bytes()))), [error]);
    }
}

#[test]
fn the_deepest_tree_needs_little_stack() {
    let nested = |depth: usize| {
        let (open, close) = (r#"{"name": "Invert", "children": ["#.repeat(depth), "]}".repeat(depth));
        Tree::read("t.json", format!(r#"{{"root": {open}{}{close}}}"#, work("a")).as_bytes())
    };
    let work = move || {
        assert_eq!(Run::new(&nested(4095)).tick(), "a1 -> Running");
        assert!(messages(&refusal(&nested(50_000)))[0].contains("depth limit"));
    };
    thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
