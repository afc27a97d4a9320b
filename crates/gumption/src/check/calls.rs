//! Follows `run` nodes, and measures each tree as it would be with them expanded.

use alloc::{format, string::String, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::diagnostic::{Diagnostic, Fix, Position};

use super::{
    checker::{Checker, Purpose, error},
    words,
};
use crate::{
    limits,
    tree::{Node, Subtree},
};

#[derive(Clone, Copy)]
enum Progress {
    Unseen,
    Open,
    /// `None` once a limit has been reported, here or in a tree that this one runs.
    Measured(Option<Size>),
}

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: u32,
    depth: u32,
    words: usize,
}

/// A subtree that is being walked.
struct Walk<'a> {
    subtree: Subtree<'a>,
    /// Nodes still to count, with the number of levels above each.
    pending: Vec<(Node<'a>, u32)>,
    size: Option<Size>,
}

impl<'a> Walk<'a> {
    fn new(subtree: Subtree<'a>, words: &words::Words) -> Self {
        let size = Size { words: words.of_heading(subtree), ..Size::default() };
        Self { subtree, pending: alloc::vec![(subtree.root(), 0)], size: Some(size) }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn report_no_tree(&mut self) {
        let problem = match self.tree.uses().next() {
            _ if self.report.has_errors() => return,
            Some(path) => Diagnostic::error("this file has no tree of its own").with_help(unread(path)),
            None => self.tree.lack_of_trees(),
        };
        let is_manifest = !self.tree.data().project.tasks.is_empty() || self.tree.uses().next().is_some();
        self.report.add(problem.error_if(self.purpose != Purpose::Inspect || !is_manifest));
    }

    pub(super) fn index_subtrees(&mut self) {
        for subtree in self.tree.subtrees() {
            if self.subtrees.insert(subtree.name(), subtree).is_some() && !subtree.name().is_empty() {
                let error = Diagnostic::error(format!("there is already a tree `{}`", subtree.name()));
                self.report.add(error.at(self.tree.position(subtree.data().span)));
            }
        }
    }

    /// Returns the subtrees that matter to this check, in file order.
    pub(super) fn follow_calls(&mut self) -> Vec<Subtree<'a>> {
        let mut progress = alloc::vec![Progress::Unseen; self.tree.subtrees().len()];
        for subtree in self.tree.subtrees() {
            let matters = subtree.is_main() || self.purpose == Purpose::Inspect;
            if matters && matches!(progress[subtree.index()], Progress::Unseen) {
                self.measure(subtree, &mut progress);
            }
        }
        self.tree.subtrees().filter(|subtree| !matches!(progress[subtree.index()], Progress::Unseen)).collect()
    }

    fn measure(&mut self, start: Subtree<'a>, progress: &mut [Progress]) {
        let mut walks = alloc::vec![Walk::new(start, &self.words)];
        while let Some(walk) = walks.last_mut() {
            progress[walk.subtree.index()] = Progress::Open;
            let Some((node, above)) = walk.pending.pop() else {
                progress[walk.subtree.index()] = Progress::Measured(walk.size);
                walks.pop();
                continue;
            };
            let callee = (node.kind() == Kind::Run).then(|| self.subtrees.get(node.name()).copied()).flatten();
            let leaf = Size { nodes: 1, depth: 1, words: self.words.of_node(node) };
            let own = match callee.map(|callee| (callee, progress[callee.index()])) {
                None => Some(leaf),
                Some((callee, Progress::Unseen)) => {
                    walk.pending.push((node, above));
                    walks.push(Walk::new(callee, &self.words));
                    continue;
                }
                // A recursive call is a leaf.
                Some((_, Progress::Open)) => Some(leaf),
                // The call counts as a node, so that chains of them are bounded, but not as a level.
                Some((_, Progress::Measured(size))) => {
                    size.map(|size| Size { nodes: size.nodes + 1, words: size.words + leaf.words, ..size })
                }
            };
            walk.size = walk.size.zip(own).and_then(|(size, own)| {
                let (nodes, words) = (size.nodes + own.nodes, size.words + own.words);
                self.within_limits(node, Size { nodes, words, depth: size.depth.max(above + own.depth) })
            });
            walk.pending.extend(node.children().rev().map(|child| (child, above + 1)));
        }
    }

    fn within_limits(&mut self, node: Node<'_>, size: Size) -> Option<Size> {
        let problem = if size.depth > limits::DEPTH {
            error(node, format!("the tree is deeper than the depth limit of {} levels", limits::DEPTH))
        } else if size.nodes > limits::NODES {
            too_large(node)
        } else if size.words > self.words.limit {
            words::too_many().at(node.position()).on(node.id())
        } else {
            return Some(size);
        };
        self.report.add(problem);
        None
    }

    /// The tree that a `run` node names.
    pub(super) fn callee(&mut self, node: Node<'_>) -> Option<Subtree<'a>> {
        let callee = self.subtrees.get(node.name()).copied();
        if callee.is_none() && self.lost_calls.insert(node.id()) {
            self.report_missing_tree(node.name(), node.position(), node.has_flag("compat.ports"));
        }
        callee
    }

    pub(super) fn check_entry(&mut self) {
        if let Some((name, span)) = &self.tree.data().project.missing_entry {
            self.report_missing_tree(name, self.tree.position(Some(*span)), true);
        }
    }

    fn report_missing_tree(&mut self, name: &str, position: Option<Position>, is_project: bool) {
        if self.tree.data().lacks_file {
            return;
        }
        let near = self.report.nearest(name, self.tree.subtrees().map(Subtree::name));
        let is_needed = self.tasks.is_some() || self.purpose != Purpose::Inspect;
        let problem = Diagnostic::error(format!("there is no tree `{name}` in this file"))
            .at(position)
            .correcting(name, near)
            .with_fixes([Fix::ProvideTree(name.into())]);
        let problem = match self.tree.uses().next() {
            Some(path) => problem.with_help(unread(path)),
            None if is_project => {
                problem.with_help("include the file that has it, or load their folder as one project")
            }
            None => problem,
        };
        // A project's trees often have names alike, in different files.
        self.report.add(problem.error_if(is_needed || (near.is_some() && !is_project)));
    }
}

pub(super) fn unread(path: &str) -> String {
    format!("\"{path}\" has not been read: use `Tree::load`, or `Tree::include`")
}

pub(super) fn too_large(node: Node<'_>) -> Diagnostic {
    error(node, format!("the tree is larger than the node limit of {} nodes, with subtrees expanded", limits::NODES))
}
