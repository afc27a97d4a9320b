//! What each node has done in all of a history's ticks, whichever versions of the tree made them.

use std::{collections::BTreeMap, ops::AddAssign};

use gumption::{Node, Statistics, Tree};
use serde::Serialize;

/// The versions whose figures are kept.
const MOST_VERSIONS: usize = 64;

#[derive(Default)]
pub(super) struct Figures {
    /// Of the tree that ran last. It starts afresh when it meets another, so it must be [kept](Self::keep) before.
    pub current: Statistics,
    earlier: Vec<Version>,
}

/// One tree's figures. Abilities take turns, so a tree may come back.
struct Version {
    tree: Tree,
    text: String,
    totals: Totals,
    /// In the order of [`Tree::nodes`].
    nodes: Vec<NodeFigures>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Totals {
    ticks: u64,
    seconds: f64,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct NodeFigures {
    visits: u64,
    successes: u64,
    failures: u64,
    aborts: u64,
    seconds: f64,
    /// For an option or a state: the ticks in which it was its parent's choice, and those in which that had one.
    share: Option<[f64; 2]>,
}

impl Figures {
    pub(super) fn keep(&mut self, statistics: &Statistics) {
        let Some(tree) = statistics.tree() else { return };
        let (text, totals) = (tree.to_string(), Totals::of(statistics));
        let nodes = tree.nodes().map(|node| NodeFigures::of(node, statistics));
        if let Some(same) = self.earlier.iter_mut().find(|version| version.text == text) {
            same.totals += totals;
            same.nodes.iter_mut().zip(nodes).for_each(|(sum, more)| *sum += more);
        } else {
            self.earlier.push(Version { tree: tree.clone(), text, totals, nodes: nodes.collect() });
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_VERSIONS));
        }
    }

    pub(super) fn totals(&self) -> Totals {
        let mut totals = Totals::of(&self.current);
        self.earlier.iter().for_each(|version| totals += version.totals);
        totals
    }

    /// Adds up each node's figures under the name that `namer` has for it, if it has one.
    pub(super) fn add_to<N: Fn(Node<'_>) -> Option<String>>(
        &self,
        sums: &mut BTreeMap<String, NodeFigures>,
        mut namer: impl FnMut(&Tree) -> N,
    ) {
        let mut add = |tree: &Tree, figures: &dyn Fn(usize, Node<'_>) -> NodeFigures| {
            let name = namer(tree);
            for (index, node) in tree.nodes().enumerate() {
                name(node).into_iter().for_each(|name| *sums.entry(name).or_default() += figures(index, node));
            }
        };
        self.earlier.iter().for_each(|version| add(&version.tree, &|index, _| version.nodes[index]));
        self.current.tree().into_iter().for_each(|tree| add(tree, &|_, node| NodeFigures::of(node, &self.current)));
    }
}

impl Totals {
    fn of(statistics: &Statistics) -> Self {
        Self { ticks: statistics.ticks(), seconds: statistics.time().as_secs_f64() }
    }
}

impl NodeFigures {
    fn of(node: Node<'_>, statistics: &Statistics) -> Self {
        let counts = statistics.node(node.id());
        let share = counts.share.zip(node.parent()).map(|(share, parent)| {
            let parent = statistics.node(parent.id());
            let choices = parent.visits.saturating_sub(parent.failures) as f64;
            [share * choices, choices]
        });
        let (visits, successes, failures, aborts) = (counts.visits, counts.successes, counts.failures, counts.aborts);
        Self { visits, successes, failures, aborts, seconds: counts.time.as_secs_f64(), share }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, more: Self) {
        self.ticks += more.ticks;
        self.seconds += more.seconds;
    }
}

impl AddAssign for NodeFigures {
    fn add_assign(&mut self, more: Self) {
        self.visits += more.visits;
        self.successes += more.successes;
        self.failures += more.failures;
        self.aborts += more.aborts;
        self.seconds += more.seconds;
        self.share = self.share.into_iter().chain(more.share).reduce(|[a, b], [c, d]| [a + c, b + d]);
    }
}
