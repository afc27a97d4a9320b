//! A file as branches of lines, in the shape that the engine read it in.

use std::{collections::BTreeMap, iter, ops::Range};

use gumption::{Builtin, Kind, Manifest, Node, Position, Subtree, TaskSpec, Tree};

use super::{
    keywords::{self, TASK},
    request::Result,
    words::{self, Words},
};
use crate::syntax::LineKind;

/// The text of one file, and what it means.
pub struct File<'a> {
    pub(super) name: &'a str,
    pub(super) tree: &'a Tree,
    manifest: Option<&'a Manifest>,
    lines: Vec<&'a str>,
    /// By their lines' indexes.
    branches: BTreeMap<usize, Branch<'a>>,
}

/// A node or a `tree` line. Lines go by their indexes, counted from 0.
pub(super) struct Branch<'a> {
    pub index: usize,
    pub keyword: &'static str,
    pub subtree: Subtree<'a>,
    /// `None` for a `tree` line.
    pub node: Option<Node<'a>>,
    parent: Option<usize>,
    children: Vec<usize>,
}

impl PartialEq for Branch<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Branch<'a> {
    /// The name of a tree or a task, or what follows a keyword.
    pub(super) fn name(&self) -> &'a str {
        let Some(node) = self.node else { return self.subtree.name() };
        match node.setting("key") {
            Some(gumption::Value::Key(key)) if node.kind() == Kind::Key => key,
            _ => node.subject().unwrap_or(node.name()),
        }
    }

    /// What a message calls it.
    pub(super) fn head(&self) -> &'a str {
        self.node.map_or("tree", Node::name)
    }

    pub(super) fn has_children(&self) -> bool {
        !self.children.is_empty()
    }
}

impl<'a> File<'a> {
    /// `tree` is what `text` reads as, with the files that it uses, and its positions call this file `name`.
    pub fn new(name: &'a str, text: &'a str, tree: &'a Tree, manifest: Option<&'a Manifest>) -> Self {
        let lines: Vec<_> = split_lines(text.trim_start_matches('\u{feff}')).collect();
        let index_of = |position: Option<Position>| {
            position.filter(|position| position.file() == name)?.line().checked_sub(1).filter(|&at| at < lines.len())
        };
        let mut branches = BTreeMap::new();
        for subtree in tree.subtrees() {
            let Some(heading) = index_of(subtree.position()) else { continue };
            let branch =
                |index, keyword, node, parent| Branch { index, keyword, subtree, node, parent, children: Vec::new() };
            branches.insert(heading, branch(heading, "tree", None, None));
            for node in subtree.keys().chain(subtree.root().descendants()) {
                // A tree with no root has an invalid one, on its own line.
                let Some(index) = index_of(node.position()).filter(|&index| index != heading) else { continue };
                let parent = node.parent().and_then(|parent| index_of(parent.position())).unwrap_or(heading);
                let builtin = Builtin::all().iter().find(|builtin| builtin.kind() == node.kind());
                branches.insert(index, branch(index, builtin.map_or(TASK, Builtin::keyword), Some(node), Some(parent)));
                branches.entry(parent).and_modify(|parent| parent.children.push(index));
            }
        }
        Self { name, tree, manifest, lines, branches }
    }

    /// The selected branches as text, with their comments and without their indent.
    pub fn copy(&self, lines: &[usize]) -> Result<String> {
        Ok(self.text_of(&self.selection(lines)?))
    }

    pub(super) fn text_of(&self, branches: &[&Branch<'a>]) -> String {
        let lines = branches.iter().flat_map(|branch| {
            let indent = self.indent(branch.index);
            self.lines[self.extent(branch)]
                .iter()
                .map(move |line| line.strip_prefix(indent).unwrap_or(line.trim_start()))
        });
        lines.flat_map(|line| [line, "\n"]).collect()
    }

    pub(super) fn lines(&self) -> &[&'a str] {
        &self.lines
    }

    pub(super) fn branch(&self, line: usize) -> Result<&Branch<'a>> {
        self.branches.get(&line.wrapping_sub(1)).ok_or_else(|| format!("There is no node on line {line}."))
    }

    /// The branches on these lines, in order, without those that are in another. There is at least one.
    pub(super) fn selection(&self, lines: &[usize]) -> Result<Vec<&Branch<'a>>> {
        let found = lines.iter().map(|&line| self.branch(line).map(|branch| (branch.index, branch)));
        let all: BTreeMap<_, _> = found.collect::<Result<_>>()?;
        let is_top = |branch: &&Branch<'a>| !self.ancestry(branch).skip(1).any(|above| all.contains_key(&above.index));
        let tops: Vec<_> = all.values().copied().filter(is_top).collect();
        if tops.is_empty() { Err("Select a node first.".into()) } else { Ok(tops) }
    }

    pub(super) fn branches(&self) -> impl Iterator<Item = &Branch<'a>> {
        self.branches.values()
    }

    pub(super) fn headings(&self) -> impl Iterator<Item = &Branch<'a>> {
        self.branches().filter(|branch| branch.parent.is_none())
    }

    pub(super) fn parent(&self, branch: &Branch<'a>) -> Option<&Branch<'a>> {
        self.branches.get(&branch.parent?)
    }

    pub(super) fn children(&self, branch: &Branch<'a>) -> Vec<&Branch<'a>> {
        branch.children.iter().map(|index| &self.branches[index]).collect()
    }

    /// From the branch itself upward.
    pub(super) fn ancestry(&self, branch: &Branch<'a>) -> impl Iterator<Item = &Branch<'a>> + use<'_, 'a> {
        iter::successors(self.branches.get(&branch.index), |branch| self.parent(branch))
    }

    /// All the lines of the tree that it is in.
    pub(super) fn whole_tree(&self, branch: &Branch<'a>) -> impl Iterator<Item = &Branch<'a>> + use<'_, 'a> {
        let heading = self.ancestry(branch).last().unwrap_or(branch);
        self.branches.range(heading.index..=self.last(heading)).map(|(_, branch)| branch)
    }

    /// The states that a `to` line at or under this branch can lead to.
    pub(super) fn states_around(&self, branch: &Branch<'a>) -> Vec<&Branch<'a>> {
        let states = self.ancestry(branch).find(|above| above.keyword == "states");
        states.into_iter().flat_map(|states| self.children(states)).filter(|child| child.keyword == "state").collect()
    }

    fn last(&self, branch: &Branch<'a>) -> usize {
        let last_child = |index: &usize| self.branches[index].children.last().copied();
        iter::successors(Some(branch.index), last_child).last().unwrap_or(branch.index)
    }

    /// Its lines with its own comments: those directly above it at its indent, and those indented under it.
    /// The comment that a file starts with is the file's.
    pub(super) fn extent(&self, branch: &Branch<'a>) -> Range<usize> {
        let (indent, described) = (self.indent(branch.index), self.description(branch.index).start);
        let above = (0..described).rev().take_while(|&index| self.is_comment(index) && self.indent(index) == indent);
        let start = above.last().filter(|&start| !(0..start).all(|index| self.is_blank(index))).unwrap_or(described);

        let last = self.last(branch);
        let is_under = |&index: &usize| self.is_comment(index) && self.indent(index).len() > indent.len();
        let end = (last + 1..self.lines.len()).take_while(is_under).last().unwrap_or(last) + 1;
        start..if self.branches.contains_key(&end) { self.description(end).start } else { end }
    }

    /// The `##` lines directly above a line.
    pub(super) fn description(&self, index: usize) -> Range<usize> {
        let above = (0..index).rev().take_while(|&index| self.kind(index) == LineKind::Description);
        above.last().unwrap_or(index)..index
    }

    fn kind(&self, index: usize) -> LineKind {
        words::kind_of(self.lines[index])
    }

    fn is_comment(&self, index: usize) -> bool {
        matches!(self.kind(index), LineKind::Comment | LineKind::Description)
    }

    pub(super) fn is_blank(&self, index: usize) -> bool {
        self.lines[index].trim().is_empty()
    }

    /// Whether it is a `use` or a version line, which belongs to the file wherever it stands.
    pub(super) fn is_directive(&self, index: usize) -> bool {
        !self.branches.contains_key(&index) && matches!(self.kind(index), LineKind::Use | LineKind::Version)
    }

    pub(super) fn indent(&self, index: usize) -> &'a str {
        indent_of(self.lines[index])
    }

    /// One level of indent, as the file has it.
    pub(super) fn unit(&self) -> &'a str {
        let step = |branch: &Branch<'a>| self.indent(branch.index).strip_prefix(self.indent(branch.parent?));
        self.branches().filter_map(step).find(|step| !step.is_empty()).unwrap_or("  ")
    }

    pub(super) fn words(&self, branch: &Branch<'a>) -> Words {
        Words::read(self.lines[branch.index], branch.has_children())
    }

    pub(super) fn known_tasks(&self) -> &'a [TaskSpec] {
        self.manifest.map_or(&[], Manifest::tasks)
    }

    /// What the manifest says of the task that it calls.
    pub(super) fn task(&self, branch: &Branch<'a>) -> Option<&'a TaskSpec> {
        let (name, kind) = branch.node?.task()?;
        self.known_tasks().iter().filter(|task| task.name() == name).min_by_key(|task| task.kind() != kind)
    }

    /// A keyword that is not reserved reads as a task until its node is complete.
    pub(super) fn builtin(&self, branch: &Branch<'a>) -> Option<&'static Builtin> {
        let node = branch.node?;
        if !matches!(node.kind(), Kind::Action | Kind::Custom) {
            return keywords::builtin(branch.keyword);
        }
        keywords::builtin(node.name()).filter(|builtin| !builtin.is_reserved() && self.task(branch).is_none())
    }
}

/// At any line end. Text that ends with one has an empty last line.
pub(super) fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\r', '\n']))
}

pub(super) fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}
