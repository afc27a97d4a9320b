//! Fingerprints by which the nodes of two versions of a tree are recognised.
//!
//! A number in a task's settings tunes it: `walk speed=2` is still `walk speed=3`. A word or a key says which task it
//! is: `play open` is not `play knock`.

use alloc::{collections::BTreeMap, vec::Vec};
use core::fmt::{self, Write};

use gumption_nodes::Kind;
use gumption_script::value::Value;

use super::shape::Shape;
use crate::tree::{Node, settings::for_task};

/// The first four tell nodes apart, the most exacting first.
#[derive(Clone, Copy, Default)]
pub(super) struct Prints {
    /// The node and all under it, with their settings.
    pub exact: u64,
    /// The same without what only tunes them.
    pub deep: u64,
    /// The node, and the first leaf under it.
    pub opening: u64,
    /// The node alone.
    pub own: u64,
    pub label: Option<u64>,
    /// The `run` nodes above it. A label is unique only in one call of its tree.
    pub scope: u64,
    /// The exact prints, in any order, of it and its siblings with the same deep one.
    pub family: u64,
    /// For a `sequence` or an `if` that opens with a condition: that condition.
    pub guard: Option<u64>,
    /// The nearest label, guard or state above it, which says what it is there for.
    pub purpose: u64,
    pub has_children: bool,
    pub first_leaf: u64,
    pub last_leaf: u64,
    opens_with_condition: bool,
}

/// By site.
pub(super) fn prints(shape: &Shape<'_>) -> Vec<Prints> {
    let mut all = alloc::vec![Prints::default(); shape.sites.len()];
    for (index, site) in shape.sites.iter().enumerate().rev() {
        let (node, children) = (site.node, shape.children(index as u32).map(|child| all[child as usize]));
        let (own, first) = (own_print(node), children.clone().next());
        let first_leaf = first.map_or(own, |first| first.first_leaf);
        let is_condition = matches!(node.kind(), Kind::Condition | Kind::Check | Kind::On);
        let opens_with_condition = first.map_or(is_condition, |first| first.opens_with_condition);
        all[index] = Prints {
            guard: (opens_with_condition && matches!(node.kind(), Kind::Sequence | Kind::If)).then_some(first_leaf),
            last_leaf: children.clone().last().map_or(own, |last| last.last_leaf),
            opens_with_condition,
            exact: children.clone().fold(hash(format_args!("{node}")), |sum, child| mix(sum, child.exact)),
            deep: children.fold(own, |sum, child| mix(sum, child.deep)),
            opening: mix(own, first_leaf),
            own,
            label: node.label().map(|label| hash(format_args!("{label}"))),
            has_children: first.is_some(),
            first_leaf,
            ..Prints::default()
        };
    }
    let mut families = BTreeMap::<_, u64>::new();
    for (site, prints) in shape.sites.iter().zip(&all) {
        let family = families.entry((site.parent, prints.deep)).or_default();
        *family = family.wrapping_add(prints.exact);
    }
    for (index, site) in shape.sites.iter().enumerate() {
        all[index].family = families[&(site.parent, all[index].deep)];
        let Some(&parent) = all.get(site.parent as usize) else { continue };
        let state = (shape.sites[site.parent as usize].node.kind() == Kind::State).then_some(parent.own);
        all[index].purpose = parent.label.or(parent.guard).or(state).unwrap_or(parent.purpose);
        let is_call = shape.sites[site.parent as usize].node.kind() == Kind::Run;
        all[index].scope = if is_call { mix(parent.scope, parent.label.unwrap_or(parent.own)) } else { parent.scope };
    }
    all
}

fn own_print(node: Node<'_>) -> u64 {
    let head = hash(format_args!("{} {}", node.kind() as u32, node.name()));
    match node.kind() {
        Kind::Case => node.setting("value").map_or(head, |value| mix(head, hash(format_args!("{value}")))),
        Kind::Check | Kind::Set | Kind::Effect | Kind::Achieve => {
            node.setting("expression").map_or(head, |value| mix(head, identity(value)))
        }
        Kind::Condition | Kind::Instant | Kind::Action | Kind::Run => {
            let settings = for_task(node);
            let words = settings.map(|setting| (&setting.key, identity(&setting.value))).filter(|&(_, word)| word != 0);
            // Named settings may come in any order, and bare ones may not.
            words.fold(head, |sum, (name, word)| match name {
                Some(name) => sum.wrapping_add(mix(hash(format_args!("{name}")), word)),
                None => mix(sum, word),
            })
        }
        _ => node.subject().map_or(head, |subject| mix(head, hash(format_args!("{subject}")))),
    }
}

/// Zero for a value that only tunes.
fn identity(value: &Value) -> u64 {
    match value {
        Value::Int(_) | Value::Float(_) | Value::Duration(_) | Value::Range(_) | Value::Vector(_) => 0,
        // Imported trees have their numbers as text.
        Value::Text(text) if text.parse().is_ok_and(f64::is_finite) => 0,
        Value::Expression(text) => {
            let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
            let words = text.split(|letter| !is_in_name(letter)).filter(|word| word.starts_with(char::is_alphabetic));
            words.fold(0, |sum, word| mix(sum, hash(format_args!("{word}"))))
        }
        other => hash(format_args!("{}", other.unquoted())),
    }
}

pub(super) fn mix(sum: u64, more: u64) -> u64 {
    gumption_nodes::api::stream::next(&mut (sum.rotate_left(5) ^ more))
}

/// A collision could only pair two nodes that are not alike, and those must still be compatible.
fn hash(text: fmt::Arguments<'_>) -> u64 {
    struct Hasher(u64);

    impl Write for Hasher {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = text.bytes().fold(self.0, |sum, byte| mix(sum, byte.into()));
            Ok(())
        }
    }

    let mut hasher = Hasher(0);
    _ = hasher.write_fmt(text);
    hasher.0
}
