//! Writes `.bt` text. A tree prints as that whatever it holds, so the print is read back to find what it lost.

use alloc::{
    format,
    string::{String, ToString},
};

use gumption_script::diagnostic::Diagnostic;

use super::errors::{refuse, refuse_tree};
use crate::tree::{Node, Subtree, Tree};

const LOST: &str = "`.bt` text would not read it back the same";

pub(super) fn write(tree: &Tree) -> Result<String, Diagnostic> {
    if tree.subtrees().any(|subtree| subtree.name() == "main" && !subtree.is_main()) {
        return Err(refuse_tree(tree.main(), "it is the entry, but in `.bt` text the tree `main` would be")
            .with_help("rename the tree `main`, or write another format"));
    }
    let text = tree.to_string();
    let copy = Tree::read("", text.as_bytes());
    // The tree has passed its check, so an error in the copy is in a line that says something else.
    let errors = copy.check(None).err();
    let wrong_line =
        errors.as_ref().and_then(|errors| errors.diagnostics().iter().find(|found| found.is_error())?.position());
    let is_right =
        |copy: Node<'_>| wrong_line.is_none_or(|wrong| copy.position().is_none_or(|at| at.line() != wrong.line()));
    let mut copies = copy.subtrees();
    for subtree in [tree.main()].into_iter().chain(tree.subtrees().filter(|subtree| !subtree.is_main())) {
        let copy =
            copies.next().filter(|&copy| same_header(subtree, copy)).ok_or_else(|| refuse_tree(subtree, LOST))?;
        let [mut nodes, mut copies] = [subtree, copy].map(|tree| tree.keys().chain(tree.root().descendants()));
        if let Some(node) =
            nodes.find(|&node| !copies.next().is_some_and(|copy| same_node(node, copy) && is_right(copy)))
        {
            return Err(refuse(node, LOST));
        }
    }
    errors.map_or(Ok(text), |_| Err(refuse_tree(tree.main(), LOST)))
}

fn same_header(a: Subtree<'_>, b: Subtree<'_>) -> bool {
    a.name() == b.name()
        && a.title() == b.title()
        && a.parameters().count() == b.parameters().count()
        && a.properties().count() == b.properties().count()
        && same_words(a.description(), b.description())
}

fn same_node(a: Node<'_>, b: Node<'_>) -> bool {
    a.as_written() == b.as_written() && format!("{a}") == format!("{b}") && same_words(a.description(), b.description())
}

/// `##` lines keep no space at their ends.
fn same_words(a: Option<&str>, b: Option<&str>) -> bool {
    a.unwrap_or_default().split_whitespace().eq(b.unwrap_or_default().split_whitespace())
}
