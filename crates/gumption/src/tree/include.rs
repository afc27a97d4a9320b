//! Joins trees from several files into one.

use alloc::{collections::BTreeSet, sync::Arc, vec::Vec};

use gumption_nodes::{Kind, api::Children, compat::LOOSE, planning::COST, random::WEIGHT};
use gumption_script::diagnostic::{NodeId, Span};

use super::{
    branch::Branch,
    data::{SubtreeData, Tree, TreeData, UseLine},
    view::Node,
};
use crate::catalog;

impl Tree {
    /// The files that `use` lines name, and that are not yet [included](Self::include).
    ///
    /// [`load`](Self::load) includes them itself. This is for a game that reads its files in its own way.
    pub fn uses(&self) -> impl Iterator<Item = &str> {
        self.data().uses.iter().map(|line| line.path.as_str())
    }

    /// Adds the subtrees of `other`, which was read from `path`.
    ///
    /// One called `main` takes the file's name, less its ending. In XML, one with no `ID` does.
    pub fn include(&mut self, path: &str, other: &Self) {
        let line = self.data().uses.iter().find(|line| line.path == path).cloned();
        self.data_mut().include(&line.unwrap_or_else(|| UseLine::new(path, None)), other.data().clone());
        self.data_mut().link();
    }

    /// Makes the root of `other`'s entry a child of `parent`, with its place in its file. The trees that it runs come too.
    ///
    /// [`find_keywords`](Self::find_keywords) must follow, since a `state` is one only under its `states`.
    pub(crate) fn adopt(&mut self, parent: NodeId, other: &Self, is_first: bool) {
        let top = core::iter::successors(Some(self.node(parent)), |node| node.parent()).last().map(Node::id);
        let data = self.data_mut();
        let entry = data.subtrees.len() + other.data().main;
        data.append(other.data().clone(), "main");
        let SubtreeData { root, mut keys, .. } = data.subtrees.remove(entry);
        data.subtrees.iter_mut().filter(|own| Some(own.root) == top).for_each(|own| own.keys.append(&mut keys));
        data.nodes[root.index()].parent = Some(parent);
        let children = &mut data.nodes[parent.index()].children;
        children.insert(if is_first { 0 } else { children.len() }, root);
    }

    /// Adds these subtrees, and turns each leaf that calls a task of one's name into a `run` of it.
    pub(crate) fn bind_subtrees<'a>(&mut self, subtrees: impl Iterator<Item = (&'a str, &'a Self)>) {
        let mut names = BTreeSet::new();
        for (name, subtree) in subtrees {
            let (mut subtree, root) = (subtree.clone(), subtree.main().root());
            let is_empty_composite = root.children().len() == 0
                && (root.kind() == Kind::Custom
                    || catalog::by_kind(root.kind()).is_some_and(|builtin| builtin.spec.children == Children::Some));
            if is_empty_composite {
                let succeeds = matches!(root.kind(), Kind::Sequence | Kind::Parallel);
                subtree.replace(root.id(), Branch::new(if succeeds { Kind::Success } else { Kind::Failure }));
            }
            let mut data = subtree.data().clone();
            let entry = &mut data.subtrees[data.main];
            let written = core::mem::replace(&mut entry.name, name.into());
            entry.is_bound = true;
            // A tree from a file may run itself. A branch had no name of its own.
            let calls = data.nodes.iter_mut().filter(|node| node.kind == Kind::Run && *node.name == *written);
            calls.filter(|_| !data.sources.is_empty()).for_each(|node| node.name = name.into());
            self.data_mut().append(data, "main");
            names.insert(name);
        }
        if names.is_empty() {
            return;
        }
        self.release_keywords(|node| node.children().len() == 0 && names.contains(node.name()));
        for node in &mut self.data_mut().nodes {
            if matches!(node.kind, Kind::Condition | Kind::Instant | Kind::Action) && names.contains(&*node.name) {
                node.kind = Kind::Run;
                // An imported node's settings may go unused.
                if node.settings.iter().any(|setting| setting.is(&LOOSE)) {
                    node.settings.retain(|setting| setting.is(&WEIGHT) || setting.is(&COST));
                }
            }
        }
    }
}

impl TreeData {
    /// [`Tree::include`], but for the [`link`](Self::link) that must follow.
    pub(crate) fn include(&mut self, line: &UseLine, mut other: Self) {
        self.uses.retain(|own| own.path != line.path);
        if other.project.has_no_tree {
            other.subtrees.clear();
        } else if core::mem::take(&mut self.project.has_no_tree) {
            self.subtrees.clear();
        }
        self.lacks_file |= other.lacks_file;
        self.project.tasks.append(&mut other.project.tasks);
        self.project.defaults.append(&mut other.project.defaults);
        self.project.enums.append(&mut other.project.enums);
        let main = line.name_for_main(&other);
        self.append(other, main);
    }

    /// Takes in the nodes and subtrees of `other`, whose `main` is given another name.
    fn append(&mut self, mut other: Self, main: &str) {
        let first = self.next_id().0;
        let base = self.sources.last().map_or(0, |(base, source)| base.saturating_add(source.text.len() as u32 + 1));
        let shift_id = |id: &mut NodeId| id.0 += first;
        // Past 4 GB of files in all, positions are given up rather than wrapped.
        let shift = |span: &mut Option<Span>| {
            *span = span.and_then(|Span { start, end }| {
                Some(Span { start: start.checked_add(base)?, end: end.checked_add(base)? })
            });
        };
        for node in &mut other.nodes {
            node.parent.iter_mut().chain(&mut node.children).for_each(shift_id);
            node.settings.iter_mut().map(|setting| &mut setting.span).chain([&mut node.span]).for_each(shift);
            if node.kind == Kind::Run && &*node.name == "main" {
                node.name = main.into();
            }
        }
        for subtree in &mut other.subtrees {
            subtree.keys.iter_mut().chain([&mut subtree.root]).for_each(shift_id);
            shift(&mut subtree.span);
            if subtree.name == "main" {
                subtree.name = main.into();
            }
        }
        other.project.indirect_writes.iter_mut().map(|write| &mut write.switch).for_each(shift_id);
        self.project.indirect_writes.append(&mut other.project.indirect_writes);
        other.uses.iter_mut().map(|line| &mut line.span).for_each(shift);
        let sources: Vec<_> =
            other.sources.iter().map(|(own, source)| (own.saturating_add(base), Arc::clone(source))).collect();
        self.sources.extend(sources);
        self.nodes.append(&mut other.nodes);
        self.subtrees.append(&mut other.subtrees);
        self.uses.append(&mut other.uses);
        self.report.append(other.report);
    }
}
