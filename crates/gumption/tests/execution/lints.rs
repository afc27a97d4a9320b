//! What the linter says that no tick can do, no tick of a random tree does.

use std::{cell::Cell, collections::BTreeSet};

use gumption::{
    Event, EventKind, Kind, Node, NodeId, Options, Tree,
    lint::{Lint, Linter},
};

use crate::{
    generate::{Sample, Spec, Stream},
    properties::{for_samples, frame_time},
    world::{Run, World, behavior, registry},
};

/// The sample, and a twin in which many leaves have fixed results, so that much of it is dead.
fn texts(seed: u64, sample: &Sample) -> [String; 2] {
    let (mut twin, mut stream) = (sample.clone(), Stream(seed ^ 0x11));
    for spec in &mut twin.specs {
        match spec {
            Spec::Condition | Spec::Instant { .. } if stream.one_in(2) => *spec = Spec::Fixed(stream.one_in(2)),
            Spec::Action { .. } if stream.one_in(3) => {
                *spec = if stream.one_in(3) { Spec::Running } else { Spec::Fixed(stream.one_in(2)) }
            }
            _ => {}
        }
    }
    [sample.text(), twin.text()]
}

/// Every node that an `unreachable` is about: the branch, and in turn those after it.
fn dead_nodes(tree: &Tree, linter: Linter<'_>) -> BTreeSet<NodeId> {
    let review = linter.review(tree);
    let found = review.diagnostics().iter().filter(|found| found.lint() == Some(Lint::Unreachable));
    let branches = found.flat_map(|found| {
        let node = tree.node(found.node().unwrap());
        let rest = node.parent().unwrap().children().skip_while(move |sibling| sibling.id() != node.id());
        rest.take(if found.message().contains("after it") { usize::MAX } else { 1 })
    });
    branches.flat_map(Node::descendants).map(Node::id).collect()
}

#[test]
fn what_is_called_unreachable_is_never_reached() {
    let (trees, nodes) = (Cell::new(0), Cell::new(0));
    for_samples(500, |seed, sample| {
        for text in texts(seed, sample) {
            let behavior = behavior(&text);
            let (tree, mut stream) = (behavior.tree(), Stream(!seed));
            let mut dead = dead_nodes(tree, Linter::new());
            dead.extend(dead_nodes(tree, Linter::new().manifest(&registry(tree).manifest())));
            trees.set(trees.get() + usize::from(!dead.is_empty()));
            nodes.set(nodes.get() + dead.len());

            let (mut agent, mut world) = (behavior.spawn_seeded(seed), World::seeded(seed));
            let ids: Vec<_> = tree.nodes().map(Node::id).collect();
            for _ in (0..100).filter(|_| !dead.is_empty()) {
                match stream.below(20) {
                    0 => agent.reset(&mut world),
                    1 | 2 => agent.reset_node(stream.pick(&ids), &mut world),
                    3 => _ = agent.signal("hit"),
                    4 | 5 => agent.blackboard().set("k", stream.pick(&[0, 1, 2, i64::MAX])).unwrap(),
                    // What reads it now has a fault.
                    6 => agent.blackboard().clear(stream.pick(&["k", "e"])).unwrap(),
                    _ => {}
                }
                let trace = |event: Event<'_>| {
                    let is_dead = event.place.path().iter().any(|place| dead.contains(&place.node().id()));
                    assert!(!is_dead || matches!(event.kind, EventKind::Reset), "{event:?} in\n{text}");
                };
                let options = Options::new().budget(stream.pick(&[2, 7, 1000, 1000])).trace(trace);
                agent.tick_with(frame_time(&mut stream), &mut world, options);
            }
        }
    });
    println!("{} trees had {} dead nodes", trees.get(), nodes.get());
    assert!(trees.get() > 0);
}

#[test]
fn no_tick_takes_more_steps_than_the_bound() {
    let bounded = Cell::new(0);
    for_samples(500, |seed, sample| {
        for text in texts(seed, sample) {
            let (behavior, mut stream) = (behavior(&text), Stream(!seed));
            let tree = behavior.tree();
            let steps = Linter::new().review(tree).steps().unwrap();
            // This world offers few targets.
            let is_open = |node: Node<'_>| node.kind() == Kind::Custom;
            if steps.unless().is_some() && sample.has_open_loop() {
                continue;
            }
            if sample.has_recursion() || tree.nodes().any(is_open) {
                assert!(steps.unless().is_some());
                continue;
            }
            bounded.set(bounded.get() + 1);
            let (mut agent, mut world) = (behavior.spawn_seeded(seed), World::seeded(seed));
            let options = || Options::new().budget(steps.most().try_into().unwrap_or(u32::MAX));
            for _ in 0..30 {
                agent.tick_with(frame_time(&mut stream), &mut world, options());
                assert!(!agent.is_suspended(), "{steps:?} for\n{text}");
            }
        }
    });
    println!("{} trees had a bound", bounded.get());
    assert!(bounded.get() > 0);
}

/// These go through ops of their own once for each child.
#[test]
fn the_default_budget_is_enough_for_wide_shuffles_and_utilities() {
    let options: String = (0..100).map(|index| format!("\n  option o{index}\n   no?")).collect();
    for root in [format!("selector shuffle{}", "\n  no?".repeat(100)), format!("utility{options}")] {
        assert!(Run::new(&root, "no=F").tick(10).starts_with("failure"));
    }
}
