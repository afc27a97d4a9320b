//! Writes a tree or a project as the Behavior3 editor exports it.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};

use super::raise::raise;
use crate::{
    diagnostic::Diagnostic,
    format::write::{refuse, refuse_tree},
    tree::{Kind, Node, NodeId, Subtree, Tree, Value},
};

/// The editor's own distances between levels, and between leaves.
const COLUMN: u64 = 208;
const ROW: u64 = 88;

/// The category of each name that the editor does not know.
type Custom<'a> = BTreeMap<&'a str, &'static str>;

pub(crate) fn write(tree: &Tree) -> Result<String, Diagnostic> {
    if let Some(path) = tree.uses().next() {
        return Err(refuse_tree(tree.main(), &format!("Behavior3 cannot use another file, such as \"{path}\"")));
    }
    let names: BTreeSet<_> = tree.subtrees().map(Subtree::name).collect();
    let is_leaf_task = |node: &Node<'_>| matches!(node.kind(), Kind::Condition | Kind::Instant | Kind::Action);
    if let Some(task) = tree.nodes().filter(is_leaf_task).find(|task| names.contains(task.name())) {
        return Err(refuse(task, "in Behavior3 it would run the tree of that name"));
    }
    let mut custom = Custom::new();
    let trees = tree.subtrees().map(|subtree| tree_fields(subtree, &mut custom)).collect::<Result<Vec<_>, _>>()?;
    let fields = match &trees[..] {
        [only] => only.clone(),
        _ => format!(
            "\"version\": \"0.3.0\", \"scope\": \"project\", \"selectedTree\": {},\n\"trees\": [{{\n{}\n}}]",
            string(tree.main().name()),
            trees.join("\n}, {\n")
        ),
    };
    let declare = |(name, category)| {
        let name = string(name);
        format!("\n  {{\"name\": {name}, \"category\": \"{category}\", \"title\": {name}, \"properties\": {{}}}}")
    };
    let declared: Vec<_> = custom.into_iter().map(declare).collect();
    Ok(format!("{{\n{fields},\n\"custom_nodes\": [{}\n]\n}}\n", declared.join(",")))
}

fn tree_fields<'a>(subtree: Subtree<'a>, custom: &mut Custom<'a>) -> Result<String, Diagnostic> {
    if let Some(key) = subtree.keys().next() {
        return Err(refuse(key, "Behavior3 declares no keys"));
    }
    if subtree.parameters().next().is_some() {
        return Err(refuse_tree(subtree, "a Behavior3 tree has no parameters"));
    }
    let places = layout(subtree.root());
    let entry = |node: Node<'a>| {
        let (fields, (x, y)) = (node_fields(node, custom).map_err(|why| refuse(node, &why))?, places[&node.id()]);
        Ok(format!("  {0}: {{\"id\": {0}, {fields}, \"display\": {{\"x\": {x}, \"y\": {y}}}}}", id(node)))
    };
    let nodes = subtree.root().descendants().map(entry).collect::<Result<Vec<_>, Diagnostic>>()?;
    let notes = notes(subtree.title().unwrap_or_default(), subtree.description(), subtree.properties())
        .map_err(|why| refuse_tree(subtree, &why))?;
    let (_, y) = places[&subtree.root().id()];
    let camera = 400 - y.cast_signed();
    Ok(format!(
        "\"version\": \"0.3.0\", \"scope\": \"tree\", \"id\": {}, {notes},\n\
         \"display\": {{\"camera_x\": 300, \"camera_y\": {camera}, \"camera_z\": 1, \"x\": 0, \"y\": {y}}},\n\
         \"root\": {},\n\"nodes\": {{\n{}\n}}",
        string(subtree.name()),
        id(subtree.root()),
        nodes.join(",\n")
    ))
}

fn node_fields<'a>(node: Node<'a>, custom: &mut Custom<'a>) -> Result<String, String> {
    let raised = raise(node)?;
    let category = raised.category;
    if raised.is_custom() {
        custom.entry(raised.name).or_insert(category);
    }
    let properties = raised.properties.iter().map(|(key, value)| (*key, value));
    let notes = notes(node.title().unwrap_or(raised.name), node.description(), properties)?;
    let children = node.children().map(id).collect::<Vec<_>>().join(", ");
    let children = match category {
        "composite" => format!(", \"children\": [{children}]"),
        "decorator" => format!(", \"child\": {children}"),
        _ => String::new(),
    };
    Ok(format!("\"name\": {}, \"category\": \"{category}\", {notes}{children}", string(raised.name)))
}

fn notes<'a>(
    title: &str,
    description: Option<&str>,
    properties: impl Iterator<Item = (&'a str, &'a Value)>,
) -> Result<String, String> {
    let mut seen = BTreeSet::new();
    let field = |(key, value): (&'a str, &Value)| match value {
        _ if key.is_empty() || !seen.insert(key) => {
            Err(format!("each Behavior3 property needs a name of its own, and `{key}` is none"))
        }
        Value::Text(text) => Ok(format!("{}: {}", string(key), string(text))),
        Value::Bool(_) | Value::Int(_) | Value::Float(f64::MIN..=f64::MAX) => Ok(format!("{}: {value}", string(key))),
        _ => Err(format!("a Behavior3 property is a number, text or a truth value, and `{key}` is {value}")),
    };
    let fields = properties.map(field).collect::<Result<Vec<_>, _>>()?.join(", ");
    let [title, description] = [title, description.unwrap_or_default()].map(string);
    Ok(format!("\"title\": {title}, \"description\": {description}, \"properties\": {{{fields}}}"))
}

/// Left to right, with a row for each leaf and each parent midway along its children.
/// The editor takes the order of children from their rows.
fn layout(root: Node<'_>) -> BTreeMap<NodeId, (u64, u64)> {
    let nodes: Vec<_> = root.descendants().collect();
    let mut places = BTreeMap::<_, (u64, u64)>::new();
    let mut y = 0;
    for node in &nodes {
        places.insert(node.id(), (node.parent().map_or(0, |parent| places[&parent.id()].0) + COLUMN, y));
        y += if node.children().len() == 0 { ROW } else { 0 };
    }
    for node in nodes.iter().rev() {
        if let Some((first, last)) = node.children().next().zip(node.children().next_back()) {
            let y = places[&first.id()].1.midpoint(places[&last.id()].1);
            places.entry(node.id()).and_modify(|place| place.1 = y);
        }
    }
    places
}

fn id(node: Node<'_>) -> String {
    format!("\"node-{}\"", node.id().index())
}

fn string(text: &str) -> String {
    format!("{}", serde_json::Value::from(text))
}
