//! Which nodes a planner looks ahead through. It makes their choices once, so they are not reactive.

use std::collections::{HashMap, HashSet};

use gumption::{Kind, Node, Subtree, Tree};

use crate::card::{self, Card};

impl Card {
    /// As [`Card::node`], for a node that may be a part of a plan.
    pub fn of(node: Node<'_>, parent: usize, namesake: Option<Subtree<'_>>, is_planned: bool) -> Self {
        if is_planned && matches!(node.kind(), Kind::Selector | Kind::Switch) && is_followed(node) {
            Self::with_mode(node, parent, namesake, Some("planned"))
        } else {
            Self::node(node, parent, namesake)
        }
    }
}

/// Whether a planner makes the choices of a node's children, given whether it makes the node's own.
pub fn plans_children(node: Node<'_>, is_planned: bool) -> bool {
    matches!(node.kind(), Kind::Plan | Kind::Achieve) || is_planned && is_followed(node)
}

/// Any other node is one step of a plan, and runs as it would anywhere.
fn is_followed(node: Node<'_>) -> bool {
    let has = |flag| card::has_flag(node, flag);
    match node.kind() {
        Kind::Selector | Kind::Sequence if has("shuffle") || has("resume") => false,
        Kind::Sequence | Kind::If => card::is_reactive(node) != Some(true),
        Kind::Selector | Kind::Switch | Kind::Case | Kind::Default | Kind::Run | Kind::Effect => true,
        Kind::Invert | Kind::ForceSuccess | Kind::ForceFailure => true,
        _ => false,
    }
}

/// The names of the subtrees that only ever run as a part of a plan.
pub fn planned_trees(tree: &Tree) -> HashSet<&str> {
    // The calls that a tree's own planners make, and for each tree those that are planned if it is.
    let (mut planned, mut unplanned, mut passed_on) = (Vec::new(), vec![tree.main().name()], HashMap::new());
    for subtree in tree.subtrees() {
        let mut pending = vec![(subtree.root(), [false, true])];
        while let Some((node, cases)) = pending.pop() {
            match cases {
                _ if node.kind() != Kind::Run => {}
                [true, _] => planned.push(node.name()),
                [_, true] => passed_on.entry(subtree.name()).or_insert_with(Vec::new).push(node.name()),
                _ => unplanned.push(node.name()),
            }
            let cases = cases.map(|is_planned| plans_children(node, is_planned));
            pending.extend(node.children().map(|child| (child, cases)));
        }
    }
    let planned = reached(planned, &passed_on);
    unplanned.extend(tree.subtrees().map(|subtree| subtree.name()).filter(|name| !planned.contains(name)));
    &planned - &reached(unplanned, &passed_on)
}

fn reached<'a>(mut pending: Vec<&'a str>, calls: &HashMap<&'a str, Vec<&'a str>>) -> HashSet<&'a str> {
    let mut reached = HashSet::new();
    while let Some(name) = pending.pop() {
        if reached.insert(name) {
            pending.extend(calls.get(name).into_iter().flatten());
        }
    }
    reached
}
