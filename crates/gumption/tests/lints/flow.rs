//! Branches, loops, recursion, timeouts and trees that lead nowhere.

use gumption::{Branch, Kind, Severity, Tree, lint::Linter};

use crate::support::{brief, finds, is_clean, told, tree};

#[test]
fn a_branch_after_one_that_never_passes_control_on_is_unreachable() {
    finds("unreachable:5", "selector memory | .force_success | ..eat | .sleep");
    finds("unreachable:5", "sequence | .repeat | ..patrol | .sleep");
    finds("unreachable:4", "selector memory | .wait 1s | .sleep");
    finds("unreachable:6", "sequence | .parallel | ..work | ..running | .sleep");
    finds("unreachable:4", "sequence | .run fail | .sleep | tree fail | failure");
    is_clean("selector memory | .invert | ..eat | .sleep");
    is_clean("sequence | .repeat 3 | ..patrol | .sleep");
    is_clean("sequence | .parallel success=1 | ..work | ..running | .sleep");
    is_clean("selector shuffle | .success | .sleep");
    is_clean("selector memory | .timeout 1s | ..running | .sleep");
}

#[test]
fn so_is_one_that_its_parent_never_picks() {
    finds("unreachable:5", "if | .check 1 < 2 | .eat | .sleep");
    finds("unreachable:3", "random | .eat weight=0 | .sleep");
    finds("unreachable:3", "limit 0 | .eat");
    finds("unreachable:3", "repeat 0 | .eat");
    finds("unreachable:4", "race | .check 1 < 2 | .eat");
    finds("unreachable:4", "finally compat.on_failure | .success | .tidy!");
    is_clean("random | .eat weight=0.001 | .sleep");
    is_clean("race | .wait 0 | .eat");
}

#[test]
fn one_cause_is_told_once() {
    assert_eq!(
        told("sequence | .running | .eat | .sequence | ..failure | ..drink | .sleep"),
        "warning[unreachable]: `eat` and the 2 branches after it are never reached: the `running` before it never ends
 --> <text>:4:5
4 |     eat
  |     ^^^
  = help: move it up, let the branch before it pass control on, or remove it"
    );
    finds("unreachable:8", "sequence | .run a | .run a | tree a | selector | .success | .eat");
}

#[test]
fn nothing_is_unreachable_that_a_fault_the_game_or_another_caller_can_reach() {
    is_clean("key $n initial=1 | selector | .set $n += 1 | .eat");
    is_clean("key $time | selector memory | .wait $time | .eat");
    is_clean("key $on bool initial=true | if | .check $on | .eat | .sleep");
    is_clean("run a on=true | tree a on | if | .check $on | .eat | .sleep");
    is_clean("run a n=0 | tree a n | sequence | .repeat $n | ..eat | .random | ..eat weight=$n | ..sleep");
    is_clean("sequence | .repeat <laps> | ..eat | .sleep");
    is_clean("selector | .force_success | ..if compat.skip | ...ready? | ...eat! | .sleep");
    // The name may be bound to a subtree, which can run.
    is_clean("race | .alarm? | .eat");
}

#[test]
fn a_loop_that_waits_for_what_cannot_come_is_endless() {
    finds("endless-loop:2", "repeat until=failure | .wait 1s");
    finds("endless-loop:2", "repeat until=success | .force_failure | ..knock");
    is_clean("repeat until=failure | .knock");
    is_clean("repeat 3 until=failure | .wait 1s");
    is_clean("repeat | .wait 1s");
    is_clean("repeat until=failure compat.yield | .wait 1s");
}

#[test]
fn an_eager_loop_over_what_never_runs_is_busy() {
    finds("busy-loop:2", "repeat compat.eager | .count!");
    is_clean("repeat compat.eager | .work");
    is_clean("repeat compat.eager | .count! compat.loose");
    is_clean("repeat compat.eager until=failure | .count!");
    is_clean("repeat | .count!");
}

#[test]
fn recursion_needs_a_way_out() {
    finds("endless-recursion:2", "run main");
    finds("endless-recursion:4", "sequence | .wait 1s | .run main | .eat");
    finds("endless-recursion:5", "run b | tree b | invert | .run main");
    finds("endless-recursion:4 endless-recursion:5", "if | .left? | .run main | .run main");
    is_clean("sequence | .deeper! | .run main | .eat");
    is_clean("selector | .done? | .run main");
    is_clean("if | .done? | .running | .invert | ..run main");
    // Only by calling itself can `b` succeed, and so spare `main` its own call.
    is_clean("selector | .run b | .run main | tree b | if | .flat? | .failure | .invert | ..run b");
}

#[test]
fn last_calls_with_time_between_them_are_a_state_machine() {
    is_clean("sequence | .wait 1s | .run night | tree night | sequence | .wait 2s | .run main");
    finds("endless-recursion:4", "sequence | .success | .run main");
}

#[test]
fn a_wait_must_fit_its_timeout() {
    finds("wait-too-long:3", "timeout 1s | .wait 1001ms");
    finds("wait-too-long:4", "timeout 1s | .timeout 9s | ..wait 2s..3s");
    finds("wait-too-long:5", "timeout 1s | .run nap time=2s | tree nap time | wait $time");
    finds("wait-too-long:3", "timeout 1s compat.tick_end | .wait 1s compat.tick_end");
    is_clean("timeout 1s | .wait 1s");
    is_clean("timeout 1s | .wait 1s..3s");
    is_clean("timeout <limit> | .wait 1h");
    is_clean("timeout 1s compat.tick_end | .wait 2s");
}

#[test]
fn waits_in_a_sequence_add_up() {
    let waits = "..wait 2s | ..eat | ..wait 2s | ..wait 5s";
    finds("wait-too-long:6", &format!("timeout 3s | .sequence | {waits}"));
    assert!(told(&format!("timeout 3s | .sequence | {waits}")).contains("3s, of which earlier waits leave 1s"));
    is_clean(&format!("timeout 5s | .parallel | {waits}"));
}

#[test]
fn a_tree_that_the_entry_never_leads_to_is_unused() {
    finds("unused-tree:3 unused-tree:5", "eat | tree a | run b | tree b | sleep");
    is_clean("run a | tree a | run b | tree b | sleep");
    is_clean("eat | tree a meta.allow=unused-tree | run b | tree b | sleep");
    is_clean("tree main meta.allow=unused-tree | eat | tree a | sleep");
}

#[test]
fn the_trees_of_a_library_or_of_another_editors_project_need_no_use() {
    is_clean("eat compat.loose | tree a | sleep compat.loose");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lib.bt"), tree("tree a | eat | tree b | sleep").to_string()).unwrap();
    std::fs::write(folder.path().join("t.bt"), "use \"lib.bt\"\ntree main\n  run a").unwrap();
    assert_eq!(brief(&Linter::new().review(&Tree::read_file(folder.path().join("t.bt")))), "");
}

#[test]
fn a_tree_built_in_code_has_its_lints_on_its_nodes() {
    let dead_end = || Branch::new(Kind::Selector).child(Branch::new(Kind::Success)).child(Branch::action("eat"));
    let tree = Tree::new(Branch::new(Kind::Sequence).child(dead_end()).child(dead_end()));
    let found: Vec<_> = Linter::new().review(&tree).diagnostics().iter().filter_map(|found| found.node()).collect();
    let eats: Vec<_> = tree.nodes().filter(|node| node.name() == "eat").map(|node| node.id()).collect();
    assert_eq!((found.len(), found), (2, eats));
}

#[test]
fn too_many_findings_are_counted() {
    let review = Linter::new().review(&tree(&format!("random | .eat {}", "| .sleep weight=0".repeat(250))));
    assert_eq!((review.diagnostics().len(), review.count(Severity::Warning)), (201, 250));
    assert_eq!(review.diagnostics()[200].message(), "50 more warnings are not shown");
}
