//! Behavior3 JSON: a tree export, a project export, a saved project, or a tree of the nested dialect.

mod lower;
mod nested;
mod raise;
mod write;

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    sync::Arc,
    vec::Vec,
};

use gumption_nodes::Kind;
use gumption_script::diagnostic::{Diagnostic, NodeId, Report, Source};

use self::lower::{Names, invalid, notes};
pub(super) use self::write::{write_export, write_saved_project};
use super::{
    errors::room_for_node,
    json::{Json, Object},
};
use crate::{
    gather::Gather,
    tree::{SubtreeData, TreeData},
};

pub(super) fn read(source: &Arc<Source>, data: &mut TreeData) -> Result<(), Diagnostic> {
    let file = Json::parse(source)?;
    let not_behavior3 = || {
        file.error("this JSON is not a Behavior3 tree or project")
            .with_help("a tree has `root` and `nodes`, or a `root` with `children`; a project has `trees`")
    };
    let mut project = file.object().map_err(|_| not_behavior3())?;
    if let Some(root) = project.get("root").filter(|root| root.is_object()) {
        return nested::read(&project, root, data);
    }
    if let (Some(saved), None) = (project.get("data"), project.get("nodes")) {
        project = saved.object().map_err(|_| not_behavior3())?;
    }
    let listed = project.list("trees")?.into_iter().map(Json::object).collect::<Result<Vec<_>, _>>()?;
    let trees = match (project.get("trees"), project.get("nodes")) {
        (Some(_), _) => &listed[..],
        (None, Some(_)) => core::slice::from_ref(&project),
        (None, None) if project.get("gumption_tasks").is_some() => {
            let help = "`gumption check TREE --tasks FILE` holds a tree to it";
            return Err(file.error("this is a manifest of tasks, not a tree").with_help(help));
        }
        (None, None) if project.get("tree").is_some() && project.get("expect").or(project.get("script")).is_some() => {
            let help = "`gumption test FILE` tests it, and `gumption run --scenario FILE` shows its trace";
            return Err(file.error("this is a scenario, not a tree").with_help(help));
        }
        (None, None) if project.get("type").is_some_and(|kind| kind.value() == "root".into()) => {
            return Err(file.error(super::foreign::MISTREEVOUS));
        }
        (None, None) => return Err(not_behavior3()),
    };

    let mut names = Names::default();
    names.declare(&project)?;
    for tree in &listed {
        names.declare(tree)?;
    }
    for tree in trees {
        names.trees.extend(tree.text("id")?);
    }
    for (index, tree) in trees.iter().enumerate() {
        let name = tree.text("id")?.unwrap_or_else(|| if index == 0 { "main".into() } else { format!("tree{index}") });
        let root = read_nodes(tree, &mut names, data)?;
        let span = Some(tree.get("id").unwrap_or(tree.json).span());
        let mut notes = notes(tree, tree.entries("properties")?)?;
        notes.title.take_if(|title| *title == name);
        data.subtrees.push(SubtreeData { notes, span, ..SubtreeData::new(&name, root) });
    }
    drop_unused_empty_trees(trees, data)?;
    if data.subtrees.is_empty() {
        return Err(project.json.error("the project has no tree"));
    }
    let selected = project.text("selectedTree")?;
    data.main = data.subtrees.iter().position(|subtree| Some(&subtree.name) == selected.as_ref()).unwrap_or(0);
    Ok(())
}

/// The editor starts each new tree empty, so many projects hold one that nothing uses.
fn drop_unused_empty_trees(trees: &[Object<'_>], data: &mut TreeData) -> Result<(), Diagnostic> {
    let roots = trees.iter().map(|tree| tree.text("root")).collect::<Result<Vec<_>, _>>()?;
    if roots.iter().all(Option::is_none) {
        return Ok(());
    }
    let called: BTreeSet<&str> =
        data.nodes.iter().filter(|node| node.kind == Kind::Run).map(|node| &*node.name).gather();
    for ((subtree, tree), root) in core::mem::take(&mut data.subtrees).into_iter().zip(trees).zip(roots) {
        if root.is_some() || called.contains(&*subtree.name) {
            data.subtrees.push(subtree);
        } else {
            let title = subtree.notes.title.unwrap_or(subtree.name);
            data.report.add(tree.json.warning(format!("tree `{title}` has no root, and is left out")));
        }
    }
    Ok(())
}

/// Reads the nodes that hang from a tree's root.
fn read_nodes(tree: &Object<'_>, names: &mut Names, data: &mut TreeData) -> Result<NodeId, Diagnostic> {
    let root = data.next_id();
    let Some(top) = tree.text("root")?.and(tree.get("root")) else {
        return Ok(data.push(None, invalid(&tree.json.error("this tree is empty: it has no root"), None)));
    };
    let mut entries = BTreeMap::new();
    for (id, node) in tree.entries("nodes")? {
        entries.entry(id).and_modify(|entry| *entry = Entry::Twice(node)).or_insert(Entry::Unread(node));
    }

    // The children of a node that cannot be read are unknown, and would look like strays.
    let mut knows_all_children = true;
    let mut pending = alloc::vec![(None, top)];
    while let Some((parent, reference)) = pending.pop() {
        room_for_node(data).map_err(|error| reference.error(error.message()))?;
        let read = take(&mut entries, reference).and_then(|node| names.lower(&node.object()?, &mut data.report));
        knows_all_children &= read.is_ok();
        let (node, children) = read.unwrap_or_else(|error| (invalid(&error, None), Vec::new()));
        let id = data.push(parent, node);
        pending.extend(children.into_iter().rev().map(|child| (Some(id), child)));
    }
    if knows_all_children {
        warn_of_strays(entries, &mut data.report);
    }
    Ok(root)
}

/// What a tree holds under one node id.
enum Entry<'a> {
    Unread(Json<'a>),
    /// The last of several nodes with the id.
    Twice(Json<'a>),
    Read,
}

/// The node that an id refers to. Each is given out once, which shows cycles.
fn take<'a>(entries: &mut BTreeMap<String, Entry<'a>>, reference: Json<'a>) -> Result<Json<'a>, Diagnostic> {
    let id = reference.text()?;
    match entries.get_mut(&id).map(|entry| core::mem::replace(entry, Entry::Read)) {
        Some(Entry::Unread(node)) => Ok(node),
        Some(Entry::Twice(node)) => Err(node.error(format!("two nodes have the id `{id}`"))),
        Some(Entry::Read) => {
            Err(reference.error(format!("node `{id}` is reached twice: it is in a cycle, or has two parents")))
        }
        None => Err(reference.error(format!("there is no node with the id `{id}`"))),
    }
}

fn warn_of_strays(entries: BTreeMap<String, Entry<'_>>, report: &mut Report) {
    let strays = entries.into_values().filter_map(|entry| match entry {
        Entry::Unread(node) | Entry::Twice(node) => Some(node),
        Entry::Read => None,
    });
    let strays: Vec<_> = strays.collect();
    if let Some(first) = strays.iter().min_by_key(|node| node.span().start) {
        let which = match strays.len() {
            1 => "this node is".into(),
            count => format!("this node and {} more are", count - 1),
        };
        report.add(first.warning(format!("{which} not connected to the root, and left out")));
    }
}
