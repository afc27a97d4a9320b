//! Behavior3 import.

use std::collections::{BTreeSet, HashMap};

use gumption::{
    Kind,
    Status::{Failure, Running, Success},
    Tree, Value,
};
use serde_json::{Value as Json, json};

use crate::support::{Run, assert_reads_back, brief, export, messages, read_json, refusal, work};

fn tree(nodes: Json) -> Tree {
    read_json(&export(nodes))
}

/// A composite over the actions `a` and `b`.
fn over_two(name: &str) -> Run {
    Run::new(&tree(json!({ "r": { "name": name, "children": ["a", "b"] }, "a": work("a"), "b": work("b") })))
}

/// A decorator over the action `a`.
fn decorated(name: &str, properties: Json) -> Tree {
    tree(json!({ "r": { "name": name, "properties": properties, "child": "a" }, "a": work("a") }))
}

fn wait(properties: Json) -> Tree {
    tree(json!({ "r": { "name": "Wait", "properties": properties } }))
}

pub(crate) fn project() -> Json {
    json!({
        "selectedTree": "top",
        "custom_nodes": [{ "name": "alarm", "category": "condition" }],
        "trees": [
            { "id": "job", "title": "Job", "root": "r", "nodes": {
                "r": { "name": "MemSequence", "children": ["a", "w"] },
                "a": work("a"),
                "w": { "name": "Wait", "properties": { "milliseconds": 50 } },
            } },
            { "id": "top", "title": "Top", "description": "Two jobs.", "properties": { "team": 2 }, "root": "r", "nodes": {
                "r": { "name": "Priority", "title": "Choose", "children": ["c", "p"] },
                "c": { "name": "alarm", "title": "alarm", "description": "Is it ringing?" },
                "p": { "name": "MemParallel", "children": ["x", "y"] },
                "x": { "name": "job", "category": "tree" },
                "y": { "name": "job" },
            } },
        ],
    })
}

#[test]
fn the_three_file_shapes_give_one_tree() {
    let one = export(json!({ "r": { "name": "Inverter", "child": "a" }, "a": work("a") }));
    let project = json!({ "trees": [one] });
    let saved = json!({ "name": "saved", "data": project });
    for file in [one, project, saved] {
        assert_eq!(read_json(&file).to_string(), "tree main\n  invert\n    work id=a compat.loose\n");
    }
    assert_eq!(
        messages(&refusal(&read_json(&json!({ "name": "a package" })))),
        ["this JSON is not a Behavior3 tree or project"]
    );
}

#[test]
fn a_project_keeps_its_entry_categories_and_notes() {
    let mut tree = read_json(&project());
    let top = tree.main();
    assert_eq!((top.name(), top.title(), top.description()), ("top", Some("Top"), Some("Two jobs.")));
    assert_eq!(top.properties().collect::<Vec<_>>(), [("team", &Value::Int(2))]);
    assert_eq!(top.root().title(), Some("Choose"));
    let alarm = top.root().children().next().unwrap();
    assert_eq!((alarm.kind(), alarm.title(), alarm.description()), (Kind::Condition, None, Some("Is it ringing?")));

    tree.set_main("Job").unwrap();
    assert_eq!(tree.main().name(), "job");
    assert_reads_back(&tree);
}

#[test]
fn each_use_of_a_subtree_has_its_own_state() {
    let mut run = Run::new(&read_json(&project()));
    assert_eq!(run.tick(), "a1, a1 -> Running");
    assert_eq!(run.tick(), "a2, a2 -> Running");
    run.world.alarm = true;
    assert_eq!(run.tick(), "abort a2, abort a2 -> Success");
}

#[test]
fn plain_composites_start_over_and_mem_ones_go_on() {
    for (name, first, again) in [
        ("Sequence", Success, "a1, b2"),
        ("MemSequence", Success, "b2"),
        ("Priority", Failure, "a1, b2"),
        ("MemPriority", Failure, "b2"),
        ("Select", Failure, "a1, b2"),
        ("MemSelect", Failure, "b2"),
        ("Parallel", Success, "a1, b2"),
        ("MemParallel", Success, "b2"),
    ] {
        let mut run = over_two(name);
        assert_eq!(run.set("a", first).tick(), "a1, b1 -> Running", "{name}");
        assert_eq!(run.tick(), format!("{again} -> Running"), "{name}");
        assert!(run.set("b", Success).tick().ends_with("b3 -> Success"), "{name}");
    }
}

#[test]
fn a_parallel_fails_with_its_first_failure() {
    for name in ["Parallel", "MemParallel"] {
        assert_eq!(over_two(name).set("b", Failure).tick(), "a1, b1, abort a1 -> Failure");
    }
}

#[test]
fn random_draws_on_every_tick_and_mem_random_once() {
    let mut run = over_two("Random");
    assert!((0..40).filter(|_| run.tick().contains("abort")).count() > 10);

    let mut run = over_two("MemRandom");
    let first = run.tick().remove(0);
    assert!((2..40).all(|tick| run.tick() == format!("{first}{tick} -> Running")));
    run.set("a", Success).set("b", Success);
    assert_eq!((0..40).map(|_| run.tick().remove(0)).collect::<BTreeSet<_>>(), ['a', 'b'].into());
}

#[test]
fn a_leaf_may_have_the_name_of_an_addition() {
    assert_eq!(tree(json!({ "r": { "name": "Select" } })).main().root().kind(), Kind::Action);
}

#[test]
fn an_undeclared_leaf_takes_its_kind_from_its_binding() {
    let tree = tree(json!({
        "r": { "name": "Sequence", "children": ["c", "s"] },
        "c": { "name": "can_see", "properties": { "range": "4" } },
        "s": { "name": "say", "properties": { "words": 7, "": "", "colour": "red" } },
    }));
    let mut run = Run::new(&tree);
    assert_eq!(run.tick(), "7 -> Success");
    assert_eq!(messages(run.agent.behavior().warnings()), ["`say` has no setting `colour`"]);
    assert_reads_back(&tree);
}

#[test]
fn repeaters_return_their_last_result() {
    for (name, result, expected) in [
        ("Repeater", Failure, "a1, a1 -> Failure"),
        ("RepeatUntilFailure", Success, "a1, a1 -> Success"),
        ("RepeatUntilFailure", Failure, "a1 -> Failure"),
        ("RepeatUntilSuccess", Failure, "a1, a1 -> Failure"),
        ("RepeatUntilSuccess", Success, "a1 -> Success"),
    ] {
        assert_eq!(Run::new(&decorated(name, json!({ "maxLoop": 2 }))).set("a", result).tick(), expected, "{name}");
    }
}

#[test]
fn max_loop_reads_the_same_as_a_number_as_text_and_as_a_variable() {
    let forms = |name, count: f64| {
        let mut variable = decorated(name, json!({ "maxLoop": "<n>" }));
        variable.resolve(|_| Some(count));
        let given = [json!(count), json!(format!(" {count}"))].map(|n| decorated(name, json!({ "maxLoop": n })));
        given.into_iter().chain([variable]).map(|tree| Run::new(&tree))
    };
    for mut run in forms("Repeater", 2.5) {
        assert_eq!(run.set("a", Success).tick(), "a1, a1, a1 -> Success");
    }
    for mut run in forms("Repeater", -1.0).chain(forms("Repeater", 0.0)) {
        assert!(run.set("a", Success).tick().ends_with("a1, a1, a1 -> Running"));
        assert!(run.agent.is_suspended(), "only the budget ends the tick");
    }
    for mut run in forms("Limiter", 1.5) {
        run.set("a", Success);
        assert_eq!([run.tick(), run.tick(), run.tick()], ["a1 -> Success", "a1 -> Success", " -> Failure"]);
    }
    for mut run in forms("Limiter", -1.0) {
        assert_eq!(run.tick(), " -> Failure");
    }
}

#[test]
fn a_wait_counts_from_the_end_of_its_first_tick() {
    let ticks = |tree: Tree| Run::new(&tree).ticks_to_finish();
    assert_eq!(ticks(wait(json!({ "milliseconds": 0 }))), 2);
    assert_eq!(ticks(wait(json!({ "milliseconds": 250 }))), 4);
    assert_eq!(ticks(wait(json!({ "milliseconds": "300" }))), 5);
    let oldest = json!({ "r": { "name": "Wait", "parameters": { "milliseconds": 250 }, "properties": {} } });
    assert_eq!(ticks(tree(oldest)), 4);
}

#[test]
fn variables_resolve_in_times_and_task_settings() {
    let mut tree = tree(json!({
        "r": { "name": "MaxTime", "properties": { "maxTime": "<most>" }, "child": "q" },
        "q": { "name": "MemSequence", "children": ["w", "a"] },
        "w": { "name": "Wait", "properties": { "milliseconds": "<pause>" } },
        "a": work("<job>"),
    }));
    let texts = HashMap::from([("pause", "150"), ("job", "dig")]);
    tree.resolve(|name| texts.get(name).copied());
    tree.resolve(|name| (name == "most").then_some(250));
    let mut run = Run::new(&tree);
    let ticks = [run.tick(), run.tick(), run.tick(), run.tick()];
    assert_eq!(ticks, [" -> Running", " -> Running", "dig1 -> Running", "dig2, abort dig2 -> Failure"]);
}

#[test]
fn a_wrong_number_is_pointed_at() {
    let errors = |number| {
        let text = format!(
            "{{\"root\": 1, \"nodes\": {{\"1\": {{\"name\": \"Wait\",\n\"properties\": {{\"milliseconds\": {number}}}}}}}}}"
        );
        brief(&refusal(&Tree::parse(&text).unwrap()))
    };
    assert_eq!(errors("\"<t>\""), ["2:32 the variable `<t>` has no value"]);
    assert_eq!(
        errors("\"0,5\""),
        ["2:32 `milliseconds` of `Wait` must be a number, but is \"0,5\": \
          a number has no comma; write decimals with a point, as in `0.5`"]
    );
}

#[test]
fn oddities_are_warnings() {
    let tree = tree(json!({
        "r": { "name": "Sequence", "children": ["s", "p"], "properties": { "shuffle": false } },
        "s": { "name": "Sequence", "children": ["e"], "properties": { "shuffle": false } },
        "e": { "name": "MemSequence", "children": [] },
        "p": { "name": "Priority" },
        "x": work("x"),
        "y": work("y"),
    }));
    assert_eq!(Run::new(&tree).tick(), " -> Failure");
    assert_eq!(
        messages(&tree.check(None).unwrap()).into_iter().collect::<BTreeSet<_>>(),
        BTreeSet::from([
            "this `MemSequence` has no children, so it always succeeds",
            "this `Priority` has no children, so it always fails",
            "`Sequence` has no setting `shuffle`, so that has no effect",
            "this node and 1 more are not connected to the root, and left out",
        ])
    );
    assert_eq!(tree.check(None).unwrap().len(), 4);

    let warnings = wait(json!({ "time": 5 })).check(None).unwrap();
    assert_eq!(messages(&warnings), ["this `Wait` has no `milliseconds`, so it waits for one tick"]);
    assert_eq!(warnings[0].help(), Some("`time` has no effect; give the length as `milliseconds`"));
}

#[test]
fn a_broken_tree_stops_only_what_runs_it() {
    for (nodes, why) in [
        (
            r#""r": {"name": "Inverter", "child": "r"}"#,
            "node `r` is reached twice: it is in a cycle, or has two parents",
        ),
        (r#""r": {"name": "Inverter", "child": "gone"}"#, "there is no node with the id `gone`"),
        (r#""r": {"name": "Inverter"}"#, "the decorator `Inverter` has no child"),
        (r#""r": {"name": "Error"}"#, "`Error` returns a fourth status, which gumption does not have"),
        (r#""r": {"name": "Runner"}, "r": {"name": "Failer"}"#, "two nodes have the id `r`"),
        (r#""r": {"child": "a"}, "a": {"name": "Runner"}"#, "this object has no `name`"),
        (r#""r": {"name": "Sequence", "children": 3}"#, "expected a list here"),
        (
            r#""r": {"name": "Limiter", "child": "a"}, "a": {"name": "Runner"}"#,
            "`Limiter` needs a `maxLoop` other than 0",
        ),
    ] {
        let good = export(json!({ "r": work("a") }));
        let mut tree =
            Tree::parse(&format!(r#"{{"trees": [{good}, {{"id": "bad", "root": "r", "nodes": {{{nodes}}}}}]}}"#))
                .unwrap();
        assert_eq!(Run::new(&tree).tick(), "a1 -> Running");
        assert_eq!(messages(tree.check(None).unwrap_err().diagnostics()), [why]);
        tree.set_main("bad").unwrap();
        assert_eq!(messages(&refusal(&tree)), [why]);
    }
}

#[test]
fn an_empty_tree_that_nothing_runs_is_left_out() {
    let empty = json!({ "id": "new", "root": null, "nodes": {} });
    let tree = read_json(&json!({ "trees": [empty, export(json!({ "r": work("a") }))] }));
    assert_eq!(messages(&tree.check(None).unwrap()), ["tree `new` has no root, and is left out"]);
    assert_eq!(Run::new(&tree).tick(), "a1 -> Running");
    assert_eq!(messages(&refusal(&read_json(&empty))), ["this tree is empty: it has no root"]);
}

#[test]
fn a_custom_node_can_be_replaced_with_a_built_in() {
    let mut tree = decorated("AlwaysSucceed", json!({}));
    assert_eq!(messages(&refusal(&tree)), ["`AlwaysSucceed` is a composite or decorator of the game's own"]);
    tree.replace(tree.main().root().id(), gumption::Branch::new(Kind::ForceSuccess));
    assert_eq!(Run::new(&tree).set("a", Failure).tick(), "a1 -> Success");
}

// behavior3js gets each of the following wrong.

#[test]
fn a_displaced_branch_is_aborted_and_starts_afresh() {
    let mut run = Run::new(&tree(json!({
        "r": { "name": "Priority", "children": ["a", "m"] },
        "m": { "name": "MemSequence", "children": ["b", "c"] },
        "a": work("a"), "b": work("b"), "c": work("c"),
    })));
    assert_eq!(run.set("a", Failure).set("b", Success).tick(), "a1, b1, c1 -> Running");
    assert_eq!(run.tick(), "a1, c2 -> Running");
    assert_eq!(run.set("a", Running).tick(), "a1, abort c2 -> Running");
    assert_eq!(run.set("a", Failure).tick(), "a2, b1, c1 -> Running");
}

#[test]
fn a_branch_left_and_entered_again_in_one_tick_is_aborted_in_between() {
    let mut run = Run::new(&tree(json!({
        "r": { "name": "Repeater", "child": "p" },
        "p": { "name": "Priority", "children": ["once", "b"] },
        "once": { "name": "Limiter", "properties": { "maxLoop": 2 }, "child": "a" },
        "a": work("a"), "b": work("b"),
    })));
    assert_eq!(run.set("a", Failure).tick(), "a1, b1 -> Running");
    assert_eq!(run.set("a", Success).tick(), "a1, abort b1, b1 -> Running");
}

#[test]
fn an_expired_max_time_aborts_its_child_and_not_its_sibling() {
    let mut run = Run::new(&tree(json!({
        "r": { "name": "MemPriority", "children": ["t", "b"] },
        "t": { "name": "MaxTime", "properties": { "maxTime": 50 }, "child": "a" },
        "a": work("a"), "b": work("b"),
    })));
    let ticks = [run.tick(), run.tick(), run.tick(), run.tick()];
    assert_eq!(ticks, ["a1 -> Running", "a2, abort a2, b1 -> Running", "b2 -> Running", "b3 -> Running"]);
}

#[test]
fn a_limiter_limits() {
    let mut run = Run::new(&decorated("Limiter", json!({ "maxLoop": 1 })));
    assert_eq!(run.tick(), "a1 -> Running");
    assert_eq!(run.set("a", Success).tick(), "a2 -> Success");
    assert_eq!(run.tick(), " -> Failure");
}

#[test]
fn a_built_ins_property_may_be_in_another_letter_case() {
    assert_eq!(wait(json!({ "Milliseconds": 50 })).to_string(), wait(json!({ "milliseconds": 50 })).to_string());
    let repeater = decorated("Repeater", json!({ "maxloop": 3 }));
    assert_eq!(repeater.main().root().setting("count"), Some(&Value::Int(3)));
}

#[test]
fn a_childless_node_with_a_trees_name_calls_it_whatever_its_category() {
    for (id, category) in [("job", "composite"), ("job", "decorator"), ("job", "condition"), ("Parallel", "composite")]
    {
        let top = export(json!({ "r": { "name": id, "category": category, "children": [] } }));
        let called = json!({ "id": id, "root": "r", "nodes": { "r": work("a") } });
        assert_eq!(Run::new(&read_json(&json!({ "trees": [top, called] }))).tick(), "a1 -> Running", "{category}");
    }
}
