//! Finds each line's parent from its indent.

use alloc::vec::Vec;

use gumption_script::diagnostic::NodeId;

use super::words::Mistake;

/// The shape of one tree so far.
pub(super) struct Outline<'a> {
    /// The lines that a later one can be under, with their widths: the `tree` line, then nodes.
    open: Vec<(usize, Option<NodeId>)>,
    last_indent: &'a str,
    root: Option<NodeId>,
    /// Once tabs and spaces are mixed, widths mean nothing, and are not reported.
    mixed: bool,
}

impl<'a> Outline<'a> {
    /// Starts at a `tree` line with this indent.
    pub(super) fn new(indent: &'a str) -> Self {
        Self { open: alloc::vec![(indent.chars().count(), None)], last_indent: indent, root: None, mixed: false }
    }

    /// The parent of the node `id`, which only the root lacks, and what is wrong with its indent.
    pub(super) fn place(
        &mut self,
        id: NodeId,
        indent: &'a str,
        text: &'a str,
    ) -> (Option<NodeId>, Option<Mistake<'a>>) {
        let width = indent.chars().count();
        let depth = self.open.iter().rposition(|&(open, _)| open < width).map_or(0, |parent| parent + 1);
        let mistake = if self.mixed {
            None
        } else if disagree(self.last_indent, indent) {
            self.mixed = true;
            let mistake = Mistake::new(indent, "tabs and spaces are mixed, so it is unclear what this line is under");
            Some(mistake.with_help("indent with only tabs or only spaces"))
        } else {
            self.indent_mistake(depth, width).map(|(message, help)| Mistake::new(text, message).with_help(help))
        };

        self.open.truncate(depth.max(1));
        // A line with no parent goes under the root, so that it is still checked.
        let parent = self.open[self.open.len() - 1].1.or(self.root);
        self.open.push((width, Some(id)));
        self.root.get_or_insert(id);
        self.last_indent = indent;
        (parent, mistake)
    }

    /// Why a line cannot stand at this depth, and the cure.
    fn indent_mistake(&self, depth: usize, width: usize) -> Option<(&'static str, &'static str)> {
        let &(sibling, _) = self.open.get(depth)?;
        match depth {
            0 => Some(("this node is in no tree", "indent it under its `tree` line")),
            _ if sibling != width => Some(("this line is indented like none above it", "line it up with its siblings")),
            1 => Some(("a tree has one root, and this is a second", "put both under a `sequence` or a `selector`")),
            _ => None,
        }
    }
}

/// Whether one indent has a tab where the other has a space of any kind.
fn disagree(a: &str, b: &str) -> bool {
    !a.starts_with(b) && !b.starts_with(a) && a.chars().zip(b.chars()).any(|(a, b)| (a == '\t') != (b == '\t'))
}
