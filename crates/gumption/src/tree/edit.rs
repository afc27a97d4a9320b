//! Changes a tree in code.

use alloc::{collections::BTreeSet, vec::Vec};

use gumption_nodes::{Kind, planning::COST, random::WEIGHT};
use gumption_script::{diagnostic::NodeId, value::Value};

use super::{
    branch::Branch,
    data::{SubtreeData, Tree, TreeData},
    node::{NodeData, Notes},
    view::Node,
};
use crate::{catalog, gather::Gather};

impl Tree {
    /// Adds a branch as the last child of `parent`, and returns the id of its top node.
    ///
    /// # Panics
    /// May panic if the id is from another tree.
    pub fn add(&mut self, parent: NodeId, branch: Branch) -> NodeId {
        self.data_mut().graft(Some(parent), branch)
    }

    /// Adds a branch as the first child of `parent`, and returns the id of its top node.
    ///
    /// # Panics
    /// May panic if the id is from another tree.
    pub fn prepend(&mut self, parent: NodeId, branch: Branch) -> NodeId {
        let id = self.add(parent, branch);
        self.data_mut().nodes[parent.index()].children.rotate_right(1);
        id
    }

    /// Adds a [`Branch::key`] declaration to the subtree with this root.
    ///
    /// # Panics
    /// If no subtree has that root.
    pub fn add_key(&mut self, root: NodeId, key: Branch) {
        let id = self.data_mut().graft(None, key);
        self.subtree_mut(root).keys.push(id);
    }

    /// Gives the subtree with this root a parameter. Without a default, every `run` must pass it.
    ///
    /// # Panics
    /// If no subtree has that root.
    pub fn add_parameter(&mut self, root: NodeId, name: &str, default: Option<Value>) {
        self.data_mut().is_edited = true;
        self.subtree_mut(root).parameters.push((name.into(), default));
    }

    fn subtree_mut(&mut self, root: NodeId) -> &mut SubtreeData {
        self.data_mut().subtrees.iter_mut().find(|subtree| subtree.root == root).expect("a subtree has this root")
    }

    /// Asks `hook` about each node that is not built in, a leaf or one with children, and
    /// [replaces](Self::replace) those for which it has a branch. It is also asked about those with a
    /// keyword that is not reserved, such as `service`, since a game may have its own node of that name.
    ///
    /// ```
    /// use gumption::{Branch, Kind, Tree};
    ///
    /// let mut tree = Tree::parse("tree main\n  retry tries=3\n    open_door")?;
    /// tree.rewrite(|node| {
    ///     let tries = node.setting("tries").filter(|_| node.name() == "retry")?;
    ///     Some(Branch::new(Kind::Repeat).with("count", tries.clone()).with("until", "success"))
    /// });
    /// assert_eq!(tree.main().root().to_string(), "repeat 3 until=success");
    /// # Ok::<(), gumption::Error>(())
    /// ```
    pub fn rewrite(&mut self, mut hook: impl FnMut(Node<'_>) -> Option<Branch>) {
        let mut tasks = self.clone();
        tasks.release_keywords(|_| true);
        let unknown = tasks.nodes().filter(|node| node.task().is_some() && catalog::by_kind(node.kind()).is_none());
        let changes: Vec<_> = unknown.filter_map(|node| Some((node.id(), hook(node)?))).collect();
        let changed: BTreeSet<_> = changes.iter().map(|&(id, _)| id).gather();
        self.release_keywords(|node| changed.contains(&node.id()));
        for (id, branch) in changes {
            self.replace(id, branch);
        }
    }

    /// Adds a subtree for `run` nodes to call, and returns the id of its root.
    pub fn add_subtree(&mut self, name: &str, root: Branch) -> NodeId {
        let data = self.data_mut();
        let root = data.graft(None, root);
        data.subtrees.push(SubtreeData::new(name, root));
        root
    }

    /// Gives a node the kind, name and settings of `branch`, and adds the branch's children to its own.
    ///
    /// It keeps its id, its position, its weight under a `random` or its cost under an `achieve`, and its label, title, description and
    /// properties unless the branch has any.
    ///
    /// # Panics
    /// May panic if the id is from another tree.
    pub fn replace(&mut self, id: NodeId, branch: Branch) {
        self.data_mut().is_edited = true;
        let (mut new, children) = branch.into_parts();
        let spec = match self.node(id).parent().map(|parent| parent.kind()) {
            Some(Kind::Random) => Some(&WEIGHT),
            Some(Kind::Achieve) => Some(&COST),
            _ => None,
        };
        let share =
            |node: &NodeData| node.settings.iter().find(|setting| spec.is_some_and(|it| setting.is(it))).cloned();
        new.settings.extend(share(self.node(id).data()).filter(|_| share(&new).is_none()));
        let node = &mut self.data_mut().nodes[id.index()];
        (node.kind, node.name, node.settings) = (new.kind, new.name, new.settings);
        node.notes = new.notes.or(node.notes.take());
        for child in children {
            self.add(id, child);
        }
    }

    /// Sets the entry's title.
    pub fn set_title(&mut self, title: &str) {
        self.main_notes().title = Some(title.into());
    }

    /// Sets the entry's description.
    pub fn set_description(&mut self, description: &str) {
        self.main_notes().description = Some(description.into());
    }

    /// Sets one of the entry's free properties.
    pub fn set_property(&mut self, key: &str, value: impl Into<Value>) {
        self.main_notes().set_property(key, value.into());
    }

    fn main_notes(&mut self) -> &mut Notes {
        let data = self.data_mut();
        &mut data.subtrees[data.main].notes
    }
}

impl TreeData {
    fn graft(&mut self, parent: Option<NodeId>, branch: Branch) -> NodeId {
        self.is_edited = true;
        let top = self.next_id();
        let mut pending = alloc::vec![(parent, branch)];
        while let Some((parent, branch)) = pending.pop() {
            let (node, children) = branch.into_parts();
            let id = self.push(parent, node);
            pending.extend(children.into_iter().rev().map(|child| (Some(id), child)));
        }
        top
    }
}

impl Tree {
    /// A tree called `main` with this root.
    pub fn new(root: Branch) -> Self {
        let mut tree = Self::from_data(TreeData::default());
        tree.add_subtree("main", root);
        tree
    }
}
