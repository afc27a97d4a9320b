//! BehaviorTree.CPP and Groot XML, versions 3 and 4.

mod builtins;
mod conditions;
mod enums;
mod folder;
mod keys;
mod lower;
mod lowering;
mod markup;
mod model;
mod ports;
mod script;
mod switch;
mod version;

use alloc::{collections::BTreeSet, format, sync::Arc, vec::Vec};

use gumption_script::diagnostic::{ALLOW, Diagnostic, Excerpt, FOREIGN_ALLOW, NodeId, Source};

pub(super) use self::folder::{Levels, read_folder};
pub(crate) use self::model::read_model;
use self::{
    lowering::{File, Lowering},
    markup::{Document, Element, description},
    version::open,
};
use super::errors::room_for_node;
use super::unconverted;
use crate::{
    gather::Gather,
    tree::{Notes, SubtreeData, TreeData, UseLine},
};

pub(super) fn read(source: &Arc<Source>, data: &mut TreeData) -> Result<(), Diagnostic> {
    let document = &open(source)?;
    let top = &document.elements[0];
    let entry = top.get("main_tree_to_execute");
    let bare_trees = if document.is_version_3 { bare_trees(document) } else { BTreeSet::new() };
    let file = File { document, bare_trees, entries: enums::entries(document) };
    model::declare(document, data);
    for element in document.children(top) {
        if element.is("BehaviorTree") {
            let id = element.get("ID");
            let unnamed =
                || if data.subtrees.is_empty() { "main".into() } else { format!("tree{}", data.subtrees.len()) };
            let name = id.map_or_else(unnamed, |id| id.text().into());
            data.project.has_unnamed_main |= id.is_none() && name == "main";
            let root = read_tree(&file, element, &name, data)?;
            let properties = element.get(FOREIGN_ALLOW).map(|lints| (ALLOW.into(), lints.text().into()));
            data.subtrees.push(SubtreeData {
                notes: Notes {
                    description: description(element),
                    properties: properties.into_iter().collect(),
                    ..Notes::default()
                },
                span: Some(id.map_or(source.span_of(element.tag), |id| id.span)),
                is_nominated: entry.is_some_and(|entry| entry.text() == name),
                ..SubtreeData::new(&name, root)
            });
        } else if element.is("include") {
            match include(document, element) {
                Ok(line) => data.uses.push(line),
                Err(error) => data.lack_file(error),
            }
        } else if !element.is("TreeNodesModel") {
            let problem = format!("`<{}>` is not in a `<BehaviorTree>`, and is left out", Excerpt(element.tag));
            data.report.add(document.error(element.tag, problem).error_if(false));
        }
    }
    data.start_project(entry.map(|entry| (entry.text().into(), entry.span)));
    Ok(())
}

/// The trees that only a tag of their name can be meant to call, as version 3 allows.
fn bare_trees<'d>(document: &'d Document<'_>) -> BTreeSet<&'d str> {
    let (trees, others): (Vec<_>, Vec<_>) = document.elements.iter().partition(|element| element.is("BehaviorTree"));
    let id = |element: &'d Element<'_>| Some(element.get("ID")?.text());
    let mut bare: BTreeSet<_> = trees.into_iter().filter_map(id).gather();
    let entry = document.elements[0].get("main_tree_to_execute").map(|entry| entry.text());
    for name in others.into_iter().filter_map(id).chain(entry) {
        bare.remove(name);
    }
    bare
}

fn include(document: &Document<'_>, element: &Element<'_>) -> Result<UseLine, Diagnostic> {
    match (element.get("path"), element.get("ros_pkg")) {
        (_, Some(package)) => Err(document
            .error_at(package.span, "gumption cannot find a ROS package")
            .with_help("give `path` relative to this file, with no `ros_pkg`")),
        (Some(path), _) => Ok(UseLine::new(path.text(), Some(path.span))),
        (None, _) => Err(document.error(element.tag, "`include` needs a `path`")),
    }
}

/// Lowers each element after those under it.
fn read_tree(file: &File<'_>, tree: &Element<'_>, name: &str, data: &mut TreeData) -> Result<NodeId, Diagnostic> {
    let document = file.document;
    let mut lowered: Vec<NodeId> = Vec::new();
    let mut open = alloc::vec![(tree, document.children(tree))];
    while let Some((element, children)) = open.last_mut() {
        if let Some(child) = children.next() {
            open.push((child, document.children(child)));
            continue;
        }
        let element = *element;
        open.pop();
        if !open.is_empty() {
            room_for_node(data).map_err(|error| document.error(element.tag, error.message()))?;
            let children = lowered.split_off(lowered.len() - element.children.len());
            lowered.push(Lowering::new(file, element, name, data).lower(children));
        }
    }
    let problem = match lowered[..] {
        [root] => return Ok(root),
        [] => "this tree is empty".into(),
        _ => format!("a tree has one root, but this has {}; put them in a `<Sequence>`", lowered.len()),
    };
    let span = Some(document.source.span_of(tree.tag));
    let line = unconverted::as_written(&problem, tree.tag, []);
    Ok(data.push_over(unconverted::with_line(&problem, span, line), lowered))
}
