//! Trees in code
//!
//! Nodes and settings have the names that they have in a `.bt` file, and are checked when a behavior is made.

use std::{ffi::c_char, ptr::null};

use gumption::{Branch, Builtin, Kind, NodeId, Tree};

use super::{
    handles::{GumptionNode, GumptionTree},
    results::GumptionResult::{self, *},
    trees::{Draft, TREES},
    values::GumptionValue,
};
use crate::{
    arguments::{RESERVED, check_reserved, list, optional_text, text},
    failure::{Result, give, give_if_wanted, guard, not_found, null_pointer},
};

/// A `name=value` of a node. A flag word, such as `reactive`, is true.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionSetting {
    /// Its name.
    pub name: *const c_char,
    /// Its value. None leaves it out.
    pub value: GumptionValue,
}

/// Describes a node.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionNodeDef {
    /// A keyword, such as "sequence" or "wait". For a task: "condition", "instant", "action" or "composite".
    pub kind: *const c_char,
    /// The task, option, scorer, signal or subtree that it names, or NULL.
    pub name: *const c_char,
    /// Its `@label` without the `@`, or NULL.
    pub label: *const c_char,
    /// Its title, or NULL.
    pub title: *const c_char,
    /// Its settings.
    pub settings: *const GumptionSetting,
    /// How many there are.
    pub setting_count: usize,
    /// Leave it as it is.
    pub reserved: [u64; 8],
}

/// A node of this kind, with this name or NULL, and with nothing else.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_default_node_def(kind: *const c_char, name: *const c_char) -> GumptionNodeDef {
    GumptionNodeDef { kind, name, label: null(), title: null(), settings: null(), setting_count: 0, reserved: RESERVED }
}

/// # Safety
///
/// `def` is null or [well-formed](crate#safety).
unsafe fn branch(def: *const GumptionNodeDef) -> Result<(Kind, Branch)> {
    // SAFETY: the caller promises that `def` is null or can be read.
    let def = unsafe { def.as_ref() }.ok_or_else(|| null_pointer("def"))?;
    check_reserved(&def.reserved, "gumption_default_node_def")?;
    // SAFETY: the texts of a well-formed `def` end in a zero.
    let kind = kind_of(unsafe { text(def.kind, "kind") }?)?;
    // SAFETY: as for `kind`.
    let mut branch = Branch::named(kind, unsafe { optional_text(def.name, "name") }?.unwrap_or_default());
    // SAFETY: as for `kind`.
    branch = unsafe { optional_text(def.label, "label") }?.into_iter().fold(branch, Branch::label);
    // SAFETY: as for `kind`.
    branch = unsafe { optional_text(def.title, "title") }?.into_iter().fold(branch, Branch::title);
    // SAFETY: a well-formed `def` has `setting_count` settings.
    for setting in unsafe { list(def.settings, def.setting_count, "settings") }? {
        // SAFETY: each of them has a well-formed value.
        if let Some(value) = unsafe { setting.value.for_tree() }? {
            // SAFETY: each of them has a name that ends in a zero.
            branch = branch.with(unsafe { text(setting.name, "settings.name") }?, value);
        }
    }
    Ok((kind, branch))
}

fn kind_of(word: &str) -> Result<Kind> {
    let tasks = [
        ("condition", Kind::Condition),
        ("instant", Kind::Instant),
        ("action", Kind::Action),
        ("composite", Kind::Custom),
    ];
    let mut kinds = Builtin::all().iter().map(|builtin| (builtin.keyword(), builtin.kind())).chain(tasks);
    kinds.find(|&(known, _)| known == word).map(|(_, kind)| kind).ok_or_else(|| not_found("kind of node", word))
}

impl Draft {
    fn handle(&mut self, tree: GumptionTree, node: NodeId) -> GumptionNode {
        self.nodes.push(node);
        GumptionNode { id: self.nodes.len() as u64, tree }
    }

    fn node(&self, node: GumptionNode) -> Result<NodeId> {
        let index =
            node.id.checked_sub(1).ok_or_else(|| GUMPTION_ERROR_NULL_HANDLE.because("the node handle is null"))?;
        let found = usize::try_from(index).ok().and_then(|index| self.nodes.get(index));
        found.copied().ok_or_else(|| GUMPTION_ERROR_STALE_HANDLE.because("the tree has no such node"))
    }

    fn root(&self, node: GumptionNode) -> Result<NodeId> {
        let id = self.node(node)?;
        match self.tree.subtrees().any(|subtree| subtree.root().id() == id) {
            true => Ok(id),
            false => Err(GUMPTION_ERROR_UNSUPPORTED.because("keys and parameters are added to the root of a subtree")),
        }
    }
}

/// Makes a tree, with one subtree called "main", and gives its root. The tree is `root->tree`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_create(def: *const GumptionNodeDef, root: *mut GumptionNode) -> GumptionResult {
    // SAFETY: the caller promises that `def` is well-formed and `root` can be written.
    unsafe {
        give(root, "root", || {
            let tree = Tree::new(branch(def)?.1);
            let (root, tree) = (tree.main().root().id(), GumptionTree::new(tree));
            Ok(TREES.lock(tree.id)?.handle(tree, root))
        })
    }
}

/// Adds a subtree for `run` nodes to call. `root` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_add_subtree(
    tree: GumptionTree,
    name: *const c_char,
    def: *const GumptionNodeDef,
    root: *mut GumptionNode,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, `def` is well-formed and `root` can be written.
    unsafe {
        give_if_wanted(root, || {
            let mut draft = TREES.lock(tree.id)?;
            let root = draft.tree.add_subtree(text(name, "name")?, branch(def)?.1);
            Ok(draft.handle(tree, root))
        })
    }
}

/// Gives the first node with this label, in a tree from anywhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_find(
    tree: GumptionTree,
    label: *const c_char,
    node: *mut GumptionNode,
) -> GumptionResult {
    // SAFETY: the caller promises that `label` ends in a zero and `node` can be written.
    unsafe {
        give(node, "node", || {
            let (mut draft, label) = (TREES.lock(tree.id)?, text(label, "label")?);
            let found = draft.tree.find(label).ok_or_else(|| not_found("label", label))?.id();
            Ok(draft.handle(tree, found))
        })
    }
}

/// Adds a last child. A "key" is added to a subtree's root, and becomes that subtree's declaration. `node` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_node_add(
    parent: GumptionNode,
    def: *const GumptionNodeDef,
    node: *mut GumptionNode,
) -> GumptionResult {
    // SAFETY: the caller promises that `def` is well-formed and `node` can be written.
    unsafe {
        give_if_wanted(node, || {
            let (mut draft, (kind, branch)) = (TREES.lock(parent.tree.id)?, branch(def)?);
            if kind == Kind::Key {
                let root = draft.root(parent)?;
                draft.tree.add_key(root, branch);
                return Ok(GumptionNode::default());
            }
            let above = draft.node(parent)?;
            let added = draft.tree.add(above, branch);
            Ok(draft.handle(parent.tree, added))
        })
    }
}

/// Gives the subtree with this root a parameter. If its default is none, every `run` must pass it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_node_add_parameter(
    root: GumptionNode,
    name: *const c_char,
    default_value: GumptionValue,
) -> GumptionResult {
    guard(|| {
        let mut draft = TREES.lock(root.tree.id)?;
        let root = draft.root(root)?;
        // SAFETY: the caller promises that `name` ends in a zero and `default_value` is well-formed.
        draft.tree.add_parameter(root, unsafe { text(name, "name") }?, unsafe { default_value.for_tree() }?);
        Ok(())
    })
}
