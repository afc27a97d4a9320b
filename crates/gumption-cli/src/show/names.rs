//! What nodes are called in output. All that comes from here is safe to print.

use std::{collections::HashMap, iter::successors};

use gumption::{EntityId, Kind, Node, NodeId, Subtree, Tree, Value};

use super::terminal::Printable;

/// A node without its settings, except for a length of time or a name: `can_see?`, `wait 2s`, `state patrol`.
pub(crate) fn short(node: Node<'_>) -> String {
    let name = Printable(node.name());
    if let Some(text) = expression(node) {
        return Printable(&text).to_string();
    }
    match (node.kind(), node.setting("duration")) {
        (Kind::On, _) => format!("on {name}"),
        (Kind::Refresh, _) => format!("{name} @{}", Printable(node.written_label().unwrap_or_default())),
        (Kind::For, _) if let Some(key) = node.setting("key") => format!("{name} {}", Printable(&key.to_string())),
        _ if let Some(subject) = node.subject() => format!("{name} {}", Printable(subject)),
        (Kind::Await, _) if let Some(test) = node.setting("name") => format!("{name} {}", Printable(&test.to_string())),
        (Kind::Achieve, _) if let Some(goal) = node.setting("expression") => {
            format!("{name} {}", Printable(&without_brackets(goal)))
        }
        (Kind::Condition, _) => format!("{name}?"),
        (Kind::Instant, _) => format!("{name}!"),
        (Kind::Wait | Kind::Timeout, Some(Value::Text(duration))) => format!("{name} {}", Printable(duration)),
        (Kind::Wait | Kind::Timeout, Some(duration)) => format!("{name} {}", Printable(&duration.to_string())),
        _ => name.to_string(),
    }
}

/// A running leaf. A planner is one only while its search goes on.
pub(crate) fn active(node: Node<'_>) -> String {
    short(node) + if is_planner(node) { " (thinking)" } else { "" }
}

pub(crate) fn is_planner(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Plan | Kind::Achieve)
}

/// What a `check`, a `set`, an `effect` or a consideration with no scorer computes.
fn expression(node: Node<'_>) -> Option<String> {
    let value = match node.kind() {
        Kind::Check | Kind::Set | Kind::Effect => node.setting("expression")?,
        Kind::Consider => node.setting("input")?,
        _ => return None,
    };
    Some(without_brackets(value))
}

fn without_brackets(value: &Value) -> String {
    if let Value::Expression(text) = value { text.to_string() } else { value.to_string() }
}

/// Whether it is an `effect` whose keys the game writes.
pub(crate) fn is_expected(node: Node<'_>) -> bool {
    node.kind() == Kind::Effect && node.setting("expected").and_then(Value::get) == Some(true)
}

/// The node's title in quotes, unless that only spells out its name; or else its label.
pub(crate) fn caption(node: Node<'_>) -> Option<String> {
    let title = gumption_picture::title(node).map(|title| format!("\"{}\"", Printable(&title)));
    title.or_else(|| Some(format!("@{}", Printable(node.label()?))))
}

/// A value as a person would say it: `#7` for an entity.
pub(crate) fn value(value: &Value) -> String {
    match value {
        Value::Entity(EntityId(id)) => format!("#{id}"),
        // A replay has only a placeholder for it, whose type would mislead.
        Value::Object(_) => "(an object)".into(),
        other => Printable(&other.to_string()).to_string(),
    }
}

/// The entry first.
pub(crate) fn subtrees(tree: &Tree) -> impl Iterator<Item = Subtree<'_>> {
    let others = tree.subtrees().filter(|subtree| subtree.root().id() != tree.main().root().id());
    [tree.main()].into_iter().chain(others)
}

/// Names the parts of one tree.
pub(crate) struct Branches {
    /// The subtrees but the entry, by their roots.
    subtrees: HashMap<NodeId, String>,
}

impl Branches {
    pub(crate) fn of(tree: &Tree) -> Self {
        let others = tree.subtrees().filter(|subtree| subtree.root().id() != tree.main().root().id());
        let name = |subtree: Subtree<'_>| format!("tree {}", Printable(subtree.title().unwrap_or(subtree.name())));
        Self { subtrees: others.map(|subtree| (subtree.root().id(), name(subtree))).collect() }
    }

    /// The nearest thing above the node that its author gave a name: a branch, an option, a state or a subtree.
    pub(crate) fn above(&self, node: Node<'_>) -> Option<String> {
        let ancestors = || successors(Some(node), |node| node.parent());
        let named = |node: Node<'_>| {
            caption(node).or_else(|| match node.kind() {
                Kind::Option => Some(format!("option {}", short(node))),
                Kind::State => Some(short(node)),
                _ => None,
            })
        };
        ancestors().skip(1).find_map(named).or_else(|| self.subtrees.get(&ancestors().last()?.id()).cloned())
    }
}
