//! Trees from files
//!
//! The format is told from the contents: `.bt`, Behavior3, BehaviorTree.CPP, postfix text or bytecode.

use std::{
    ffi::{c_char, c_void},
    mem::MaybeUninit,
};

use gumption::{Format, NodeId, Tree, TreeFile};

use self::GumptionFormat::*;
use super::{
    handles::{GumptionTree, GumptionTreeFile},
    results::GumptionResult::{self, *},
    values::GumptionValue,
};
use crate::{
    arguments::{self, list, text, up_to},
    failure::{bad_tree, fill, give, guard, not_found, refused_file},
    pool::Pool,
    sort::Sort,
};

pub(crate) struct Draft {
    pub tree: Tree,
    /// The nodes that C has handles to. A handle's id counts from 1.
    pub nodes: Vec<NodeId>,
    pub per_agent: Vec<String>,
}

pub(crate) static TREES: Pool<Draft> = Pool::new(Sort::Tree);
static FILES: Pool<TreeFile> = Pool::new(Sort::TreeFile);

impl GumptionTree {
    pub(crate) fn new(tree: Tree) -> Self {
        Self { id: TREES.insert(Draft { tree, nodes: Vec::new(), per_agent: Vec::new() }) }
    }
}

/// Reads a tree file, and the files that it uses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_load(path: *const c_char, tree: *mut GumptionTree) -> GumptionResult {
    // SAFETY: the caller promises that `path` ends in a zero and `tree` can be written.
    unsafe {
        give(tree, "tree", || {
            let path = arguments::path(path)?;
            path.metadata().map_err(|cause| refused_file("read", path, cause))?;
            Tree::load(path).map(GumptionTree::new).map_err(bad_tree)
        })
    }
}

/// Reads a tree from text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_parse(text: *const c_char, tree: *mut GumptionTree) -> GumptionResult {
    // SAFETY: the caller promises that `text` ends in a zero and `tree` can be written.
    unsafe {
        give(tree, "tree", || Tree::parse(arguments::text(text, "text")?).map(GumptionTree::new).map_err(bad_tree))
    }
}

/// Reads a tree from a file's bytes, such as those of a packed asset. `name` is what messages call the file.
///
/// What is wrong in them is reported, with all other errors, when a behavior is made or reloaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_read(
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
    tree: *mut GumptionTree,
) -> GumptionResult {
    // SAFETY: the caller promises that `name` ends in a zero, `bytes` has `size` bytes and `tree` can be written.
    unsafe {
        give(tree, "tree", || {
            Ok(GumptionTree::new(Tree::read(text(name, "name")?, list(bytes.cast(), size, "bytes")?)))
        })
    }
}

/// Destroys a tree. Behaviors that were made from it go on.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_tree_destroy(tree: GumptionTree) -> GumptionResult {
    guard(|| TREES.remove(tree.id))
}

/// Makes the subtree with this name the one that agents start in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_set_main(tree: GumptionTree, name: *const c_char) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `name` ends in a zero.
        let name = unsafe { text(name, "name") }?;
        TREES.lock(tree.id)?.tree.set_main(name).map_err(|error| GUMPTION_ERROR_NOT_FOUND.because(error))
    })
}

/// Lets each agent have its own value for this parameter of the entry tree, in behaviors that are made from the tree.
///
/// The parameter becomes a key, for `gumption_agent_set_parameter`, and stays one through reloads. Making a behavior
/// fails if it is used where only a fixed value may stand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_per_agent(tree: GumptionTree, name: *const c_char) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `name` ends in a zero.
        let (mut draft, name) = (TREES.lock(tree.id)?, unsafe { text(name, "name") }?);
        if draft.tree.main().parameters().all(|(other, _)| other != name) {
            return Err(not_found("parameter", name));
        }
        draft.per_agent.push(name.into());
        Ok(())
    })
}

/// Replaces the variable `<name>` with a value. Text is read as each setting needs it, so "2s" serves as a duration.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_resolve(
    tree: GumptionTree,
    name: *const c_char,
    value: GumptionValue,
) -> GumptionResult {
    guard(|| {
        // SAFETY: the caller promises that `name` ends in a zero.
        let name = unsafe { text(name, "name") }?;
        // SAFETY: the caller promises that `value` is well-formed.
        let value = unsafe { value.for_tree() }?
            .ok_or_else(|| GUMPTION_ERROR_WRONG_TYPE.because("a variable needs a value"))?;
        let tree = &mut TREES.lock(tree.id)?.tree;
        if tree.variables().all(|variable| variable != name) {
            return Err(not_found("unresolved variable", name));
        }
        tree.resolve(|variable| (variable == name).then(|| value.clone()));
        Ok(())
    })
}

/// A format that a tree can be written in.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GumptionFormat {
    /// `.bt` text.
    GUMPTION_FORMAT_BT = 0,
    /// Postfix commands as text.
    GUMPTION_FORMAT_POSTFIX = 1,
    /// Postfix commands as bytes.
    GUMPTION_FORMAT_BYTECODE = 2,
    /// Behavior3's JSON.
    GUMPTION_FORMAT_BEHAVIOR3 = 3,
}

/// Fills a buffer with the bytes of a file that reads back as this tree. No zero is added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_to_bytes(
    tree: GumptionTree,
    format: MaybeUninit<GumptionFormat>,
    buffer: *mut c_void,
    capacity: usize,
    count: *mut usize,
) -> GumptionResult {
    // SAFETY: the caller promises that `format` is initialized, `buffer` has room for `capacity` items and `count` can
    // be written.
    unsafe {
        fill(buffer.cast(), capacity, count, || {
            let format = match up_to(GUMPTION_FORMAT_BEHAVIOR3, format, "GumptionFormat")? {
                GUMPTION_FORMAT_BT => Format::Bt,
                GUMPTION_FORMAT_POSTFIX => Format::Postfix,
                GUMPTION_FORMAT_BYTECODE => Format::Bytecode,
                GUMPTION_FORMAT_BEHAVIOR3 => Format::Behavior3,
            };
            TREES.lock(tree.id)?.tree.to_bytes(format).map_err(bad_tree)
        })
    }
}

/// Starts to watch a tree file and the files that it uses. Nothing is read yet, and no thread is started.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_file_create(path: *const c_char, file: *mut GumptionTreeFile) -> GumptionResult {
    // SAFETY: the caller promises that `path` ends in a zero and `file` can be written.
    unsafe { give(file, "file", || Ok(GumptionTreeFile { id: FILES.insert(TreeFile::new(arguments::path(path)?)) })) }
}

/// Gives a new tree, for you to destroy, at the first call and whenever a file has changed. Otherwise it gives null.
///
/// A change counts once two calls in a row find the files the same. Errors wait as for `gumption_tree_read`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gumption_tree_file_changed(file: GumptionTreeFile, tree: *mut GumptionTree) -> GumptionResult {
    // SAFETY: the caller promises that `tree` can be written.
    unsafe {
        give(tree, "tree", || {
            let changed = FILES.lock(file.id)?.changed();
            Ok(changed.map(GumptionTree::new).unwrap_or_default())
        })
    }
}

/// Stops watching.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_tree_file_destroy(file: GumptionTreeFile) -> GumptionResult {
    guard(|| FILES.remove(file.id))
}
