//! The label of the arrow for a `to` line.

use std::iter::once;

use gumption::{Kind, Node};
use unicode_width::UnicodeWidthStr;

use crate::card::{self, Card, Part};

/// The columns of a label in the editor, where several stand side by side.
const LABEL_WRAP: usize = 22;

/// What a line's label says above its guard, row by row.
pub fn line_rows(line: Node<'_>) -> Vec<(Part, String)> {
    let terms: Vec<_> = after(line).into_iter().chain(is_urgent(line).then(|| "urgent".into())).collect();
    let is_bare = terms.is_empty() && line.children().len() == 0;
    let terms = if is_bare { "always".into() } else { terms.join(", ") };
    rows(once((Part::Head, terms)).chain(captions(line)))
}

/// What a label says for one node of its guard, row by row.
pub fn guard_rows(node: Node<'_>) -> Vec<(Part, String)> {
    let card = Card::with_mode(node, 0, None, None);
    match node.kind() {
        Kind::Sequence if card.parts.len() == 1 => vec![(Part::Settings, "all of".into())],
        Kind::Selector if card.parts.len() == 1 => vec![(Part::Settings, "any of".into())],
        Kind::Invert if card.parts.len() == 1 => vec![(Part::Settings, "not".into())],
        _ if card.text().width() <= LABEL_WRAP => vec![(Part::Head, card.text())],
        _ => rows(card.parts),
    }
}

fn rows(parts: impl IntoIterator<Item = (Part, String)>) -> Vec<(Part, String)> {
    let mut rows = Vec::new();
    for (part, text) in parts {
        rows.extend(card::wrap(&text, LABEL_WRAP).map(|row| (part, row.into())));
    }
    rows
}

fn after(line: Node<'_>) -> Option<String> {
    line.setting("after").map(|after| card::visible(&format!("after {}", card::spelt(after))))
}

fn captions(line: Node<'_>) -> impl Iterator<Item = (Part, String)> {
    Card::node(line, 0, None).parts.into_iter().filter(|(part, _)| matches!(part, Part::Caption))
}

pub(crate) fn is_urgent(line: Node<'_>) -> bool {
    card::has_flag(line, "urgent")
}

/// `after 2s, can_see? and not hurt?, urgent`
pub(crate) fn label(line: Node<'_>) -> String {
    let mut words: Vec<_> = after(line).into_iter().chain(line.children().map(guard)).collect();
    if words.is_empty() {
        words.push("always".into());
    }
    words.extend(is_urgent(line).then(|| "urgent".into()));
    captions(line).fold(words.join(", "), |label, (_, caption)| format!("{label} {caption}"))
}

enum Piece<'a> {
    /// With whether it needs brackets if it has an `and` or an `or`.
    Node(Node<'a>, bool),
    Text(&'static str),
}

/// A branch as a formula. It has a stack of its own, since a guard may be as deep as any tree.
fn guard(root: Node<'_>) -> String {
    let (mut text, mut pending) = (String::new(), vec![Piece::Node(root, false)]);
    while let Some(piece) = pending.pop() {
        let (node, is_operand) = match piece {
            Piece::Node(node, is_operand) => (node, is_operand),
            Piece::Text(piece) => {
                text += piece;
                continue;
            }
        };
        let is_plain = node.settings().next().is_none() && node.label().is_none() && node.title().is_none();
        let brackets = |between| if is_operand { ["(", between, ")"] } else { ["", between, ""] };
        let [open, between, close] = match node.kind() {
            Kind::Sequence if is_plain => brackets(" and "),
            Kind::Selector if is_plain => brackets(" or "),
            Kind::Invert if is_plain => ["not ", ", ", ""],
            _ => {
                text += &Card::node(node, 0, None).text();
                if node.children().len() == 0 { ["", "", ""] } else { [" (", ", ", ")"] }
            }
        };
        text += open;
        pending.push(Piece::Text(close));
        for (index, child) in node.children().enumerate().rev() {
            pending.push(Piece::Node(child, true));
            pending.extend((index > 0).then_some(Piece::Text(between)));
        }
    }
    text
}
