//! Measures what nodes hold, since each call of a subtree has its own copy of that.

use alloc::{format, vec::Vec};

use gumption_script::{
    diagnostic::Diagnostic,
    value::{
        Value,
        tokens::{self, Token},
    },
};

use crate::{
    limits,
    tree::{Node, Subtree, Tree},
};

/// The words that a `$key` or a parameter counts as, since it may need a slot with a name and a type.
const KEY: usize = 4;

/// The bytes of text that count as one more word.
const BYTES: usize = 16;

/// The recursive calls that may nest by default, each with keys of its own.
pub(super) const FRAMES: usize = 256;

/// The words of a tree as it is written, and how many more its expansion may take.
pub(super) struct Words {
    by_node: Vec<usize>,
    /// By subtree: those of its parameters and its `key` lines.
    by_heading: Vec<usize>,
    /// A tree that is expanded once has only its own, and is never refused.
    pub limit: usize,
    pub spent: usize,
}

impl Words {
    pub(super) fn of(tree: &Tree) -> Self {
        let mut by_node = alloc::vec![0; tree.data().nodes.len()];
        for node in tree.subtrees().flat_map(|subtree| subtree.root().descendants()) {
            by_node[node.id().index()] = in_node(node);
        }
        let by_heading: Vec<_> = tree.subtrees().map(in_heading).collect();
        let limit = limits::WORDS + by_node.iter().chain(&by_heading).sum::<usize>();
        Self { by_node, by_heading, limit, spent: 0 }
    }

    pub(super) fn of_node(&self, node: Node<'_>) -> usize {
        self.by_node[node.id().index()]
    }

    pub(super) fn of_heading(&self, subtree: Subtree<'_>) -> usize {
        self.by_heading[subtree.index()]
    }

    pub(super) fn are_spent(&self) -> bool {
        self.spent > self.limit
    }
}

fn in_heading(subtree: Subtree<'_>) -> usize {
    let parameters = subtree.parameters().map(|(name, default)| KEY + name.len() / BYTES + default.map_or(0, in_value));
    parameters.chain(subtree.keys().map(in_node)).sum()
}

fn in_node(node: Node<'_>) -> usize {
    let texts = [Some(&*node.data().name), node.written_label(), node.title()].into_iter().flatten();
    let settings = node.settings().map(|(key, value)| key.unwrap_or_default().len() / BYTES + in_value(value));
    texts.map(|text| text.len() / BYTES).chain(settings).sum()
}

fn in_value(value: &Value) -> usize {
    let words = match value {
        Value::Key(_) => KEY,
        Value::Expression(text) => {
            tokens::all(text).map(|(_, token)| if matches!(token, Token::Key(_)) { KEY } else { 1 }).sum()
        }
        _ => 1,
    };
    words + in_text(value)
}

/// The words that a value counts as for its length alone.
pub(super) fn in_text(value: &Value) -> usize {
    match value {
        Value::Text(text) | Value::Key(text) | Value::Expression(text) | Value::Variable(text) => text.len() / BYTES,
        Value::Range(bounds) => bounds.iter().map(in_text).sum(),
        _ => 0,
    }
}

pub(super) fn too_many() -> Diagnostic {
    let message = format!(
        "expanding subtrees adds more keys, settings and expressions than the word limit of {} words",
        limits::WORDS
    );
    Diagnostic::error(message).with_help("each `run` has its own copy of its tree; a `repeat` runs one copy many times")
}
