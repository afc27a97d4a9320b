//! Names the nodes of trees that ran as the page's text names their twins.

use std::{collections::BTreeMap, sync::Arc};

use gumption::{__private::is_same_tree, Node, Subtree, Tree, Value};

use super::{marks::Marked, tree_files::TreeFiles};
use crate::{likeness::settings, places::Places};

/// Enough for each version that has figures, of an agent and of its abilities.
const MOST_NAMINGS: usize = 140;

/// The page's text, and what has been worked out for it.
#[derive(Default)]
pub(super) struct Namer {
    marked: Option<Arc<Marked>>,
    /// The latest to be used is last.
    namings: Vec<(Tree, Arc<Naming>)>,
    count: u64,
}

#[derive(Default)]
pub(super) struct Naming {
    /// It changes with the tree and with the text.
    pub number: u64,
    pub places: Places,
    /// Whether the text has other nodes or other settings than the tree.
    pub differs: bool,
}

impl Namer {
    pub(super) fn take_text(&mut self, marked: Arc<Marked>) {
        self.marked = Some(marked);
        self.namings.clear();
    }

    /// A file that the tree is not in names none of its nodes, however like them its own are.
    pub(super) fn name<'a>(&mut self, tree: &Tree, homes: impl IntoIterator<Item = &'a TreeFiles>) -> Arc<Naming> {
        let is_home = |marked: &&Arc<Marked>| homes.into_iter().any(|home| home.has(&marked.path));
        let Some(marked) = self.marked.as_ref().filter(is_home) else { return Arc::default() };
        let known = self.namings.iter().rposition(|(known, _)| is_same_tree(known, tree));
        let naming = known.map(|index| self.namings.remove(index).1).unwrap_or_else(|| {
            self.count += 1;
            let (places, differs) = (Places::of_twins(tree, &marked.reading), differs(tree, &marked.reading.tree));
            Arc::new(Naming { number: self.count, places, differs })
        });
        self.namings.push((tree.clone(), Arc::clone(&naming)));
        self.namings.drain(..self.namings.len().saturating_sub(MOST_NAMINGS));
        naming
    }
}

/// The text may be one that the entry's file uses, so only the subtrees that it has count.
fn differs(ran: &Tree, written: &Tree) -> bool {
    let variables: Vec<_> = written.variables().map(|name| format!("<{name}>")).collect();
    // The game has put values in their place.
    let is_open = |value: &Value| variables.iter().any(|variable| value.to_string().contains(variable));
    let is_same = |ran: &Value, written: &Value| ran == written || is_open(written);
    let is_alike = |(ran, written): (Node<'_>, Node<'_>)| {
        let outside = |node: Node<'_>| (node.children().len(), node.settings().count());
        let mut settings = settings(ran).into_iter().zip(settings(written));
        (ran.name(), ran.subject(), outside(ran)) == (written.name(), written.subject(), outside(written))
            && settings.all(|(ran, written)| ran.0 == written.0 && is_same(ran.1, written.1))
    };
    let runs_alike = |(ran, written): (Subtree<'_>, Subtree<'_>)| {
        // A parameter that each agent has its own value for is a key in the game's tree.
        let is_parameter = |key: &Node<'_>| written.parameters().any(|(name, _)| name == key_name(*key));
        let made = ran.keys().filter(is_parameter).map(|key| (key_name(key), key.setting("initial")));
        let has_default = |(name, ran): (&str, Option<&Value>)| {
            let default = written.parameters().find(|&(other, _)| other == name).map(|(_, default)| default);
            default.is_some_and(|written| ran.zip(written).is_none_or(|(ran, written)| is_same(ran, written)))
        };
        let [ran_nodes, written_nodes] =
            [ran, written].map(|tree| tree.keys().filter(|key| !is_parameter(key)).chain(tree.root().descendants()));
        ran.parameters().chain(made).all(has_default) && ran_nodes.zip(written_nodes).all(is_alike)
    };
    let namesakes: BTreeMap<_, _> = written.subtrees().map(|subtree| (subtree.name(), subtree)).collect();
    let pairs: Vec<_> = ran.subtrees().filter_map(|ran| Some((ran, *namesakes.get(ran.name())?))).collect();
    pairs.is_empty() || !pairs.into_iter().all(runs_alike)
}

fn key_name(key: Node<'_>) -> &str {
    match key.setting("key") {
        Some(Value::Key(name)) => name,
        _ => "",
    }
}
