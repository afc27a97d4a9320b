//! Whether two versions of a tree run alike.

use std::collections::HashMap;

use gumption::{Kind, Node, NodeId, Tree, Value};

/// Each node that the entry reaches, with its twin. `None` if the two differ in more than comments, titles, layout, and
/// trees that are not reached.
pub(crate) fn same_nodes(old: &Tree, new: &Tree) -> Option<Vec<(NodeId, NodeId)>> {
    let [mut unreached, others] =
        [old, new].map(|tree| tree.subtrees().map(|own| (own.name(), own)).collect::<HashMap<_, _>>());
    unreached.remove(old.main().name());
    let (mut trees, mut pairs) = (vec![(old.main(), new.main())], Vec::new());
    while let Some((one, other)) = trees.pop() {
        (one.parameters().eq(other.parameters()) && one.keys().count() == other.keys().count()).then_some(())?;
        let mut pending: Vec<_> = one.keys().zip(other.keys()).chain([(one.root(), other.root())]).collect();
        while let Some((node, twin)) = pending.pop() {
            is_like(node, twin).then_some(())?;
            pairs.push((node.id(), twin.id()));
            pending.extend(node.children().zip(twin.children()));
            if node.kind() == Kind::Run
                && let Some(callee) = unreached.remove(node.name())
            {
                trees.push((callee, *others.get(node.name())?));
            }
        }
    }
    Some(pairs)
}

fn is_like<'a>(one: Node<'a>, other: Node<'a>) -> bool {
    let words =
        |node: Node<'a>| (node.kind(), node.name(), node.subject(), node.written_label(), node.children().len());
    words(one) == words(other) && settings(one) == settings(other)
}

/// Only those with no name have an order.
pub(crate) fn settings(node: Node<'_>) -> Vec<(Option<&str>, &Value)> {
    let mut settings: Vec<_> = node.settings().collect();
    settings.sort_by_key(|&(name, _)| name);
    settings
}
