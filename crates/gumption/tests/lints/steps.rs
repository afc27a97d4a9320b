//! The bound on one tick's work. The tests of execution hold it against random runs.

use gumption::lint::Linter;

use crate::support::tree;

/// The bound, and the name of the node that may break it.
fn steps(lines: &str) -> (u64, Option<String>) {
    let tree = tree(lines);
    let steps = Linter::new().review(&tree).steps().unwrap();
    (steps.most(), steps.unless().map(|node| tree.node(node).name().into()))
}

#[test]
fn a_step_is_a_call_or_an_abort() {
    assert_eq!(steps("selector | .a? | .b? | .work"), (4, None));
}

#[test]
fn loops_multiply_by_the_passes_that_fit_in_a_tick() {
    let one_more_in = |head: &str, first: &str| {
        let [fewer, more] = ["", "| ..b!"].map(|more| steps(&format!("{head} | .sequence | ..{first} {more}")));
        assert_eq!(more.1, None);
        more.0 - fewer.0
    };
    assert_eq!(one_more_in("repeat 10", "a!"), 10);
    assert_eq!(one_more_in("repeat", "work"), 2);
    assert_eq!(one_more_in("repeat", "wait <rest>"), 64);
    assert_eq!(one_more_in("repeat compat.eager", "wait 1s compat.tick_end"), 2);
}

#[test]
fn what_has_no_bound_is_named() {
    for (name, lines) in [
        ("repeat", "repeat compat.eager | .work"),
        ("repeat", "repeat <laps> | .work"),
        ("main", "selector | .done? | .run main"),
        ("elsewhere", "run elsewhere"),
        ("twice", "twice | .consider (1) | .option o | ..work"),
        ("bite", "utility | .option bite each=prey into=$prey | ..work"),
    ] {
        assert_eq!(steps(lines).1.as_deref(), Some(name));
    }
}

#[test]
fn a_tree_with_errors_has_no_bound() {
    assert_eq!(Linter::new().review(&tree("invert")).steps(), None);
}
