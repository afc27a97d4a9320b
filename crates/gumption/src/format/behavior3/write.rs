//! Writes a tree or a project as the Behavior3 editor exports it.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    vec::Vec,
};

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{Diagnostic, NodeId},
    value::Value,
};

use super::raise::raise;
use crate::{
    format::errors::{refuse, refuse_tree},
    gather::Gather,
    tree::{Node, Subtree, Tree},
};

/// The editor's own distances between levels, and between leaves.
const COLUMN: u64 = 208;
const ROW: u64 = 88;

/// The category of each name that the editor does not know. It has one for a name, whatever a node says.
type Custom<'a> = BTreeMap<&'a str, &'static str>;

/// A tree export, or a project export if there are several trees.
pub(crate) fn write_export(tree: &Tree) -> Result<String, Diagnostic> {
    Ok(write(tree, tree.subtrees().len() > 1)? + "\n")
}

/// A `.b3` file, which the editor opens and does not import.
pub(crate) fn write_saved_project(tree: &Tree) -> Result<String, Diagnostic> {
    let (name, data) = (string(title(tree.main().title(), tree.main().name())), write(tree, true)?);
    Ok(format!("{{\n\"name\": {name}, \"description\": \"\",\n\"data\": {data}\n}}\n"))
}

fn write(tree: &Tree, is_project: bool) -> Result<String, Diagnostic> {
    if let Some(path) = tree.uses().next() {
        return Err(refuse_tree(tree.main(), &format!("Behavior3 cannot use another file, such as \"{path}\"")));
    }
    let by_name: BTreeMap<_, _> = tree.subtrees().map(|subtree| (subtree.name(), subtree)).gather();
    if let Some(task) = tree.nodes().find(|node| node.task().is_some() && by_name.contains_key(node.name())) {
        return Err(refuse(task, "in Behavior3 it would run the tree of that name"));
    }
    let order = called_first(tree, &by_name);
    let custom = custom_nodes(&order)?;
    let trees = order.into_iter().map(|subtree| tree_fields(subtree, &custom)).collect::<Result<Vec<_>, _>>()?;
    let fields = if is_project {
        format!(
            "\"version\": \"0.3.0\", \"scope\": \"project\", \"selectedTree\": {},\n\"trees\": [{{\n{}\n}}]",
            string(tree.main().name()),
            trees.join("\n}, {\n")
        )
    } else {
        trees.concat()
    };
    let declare = |(name, category)| {
        let name = string(name);
        format!("\n  {{\"name\": {name}, \"category\": \"{category}\", \"title\": {name}, \"properties\": {{}}}}")
    };
    let declared: Vec<_> = custom.into_iter().map(declare).collect();
    Ok(format!("{{\n{fields},\n\"custom_nodes\": [{}\n]\n}}", declared.join(",")))
}

/// Each tree after those that it calls, as far as cycles allow. The editor knows a tree only once it has read it.
fn called_first<'a>(tree: &'a Tree, by_name: &BTreeMap<&str, Subtree<'a>>) -> Vec<Subtree<'a>> {
    let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
    let walk = |subtree: Subtree<'a>| (subtree, subtree.root().descendants().filter(|node| node.kind() == Kind::Run));
    for start in tree.subtrees() {
        let mut open = Vec::from_iter(seen.insert(start.name()).then(|| walk(start)));
        while let Some((subtree, calls)) = open.last_mut() {
            match calls.filter_map(|call| by_name.get(call.name())).find(|callee| seen.insert(callee.name())) {
                Some(&callee) => open.push(walk(callee)),
                None => {
                    order.push(*subtree);
                    open.pop();
                }
            }
        }
    }
    order
}

/// The names that the editor must be told of. Among them is a tree that is called before it has been read.
fn custom_nodes<'a>(trees: &[Subtree<'a>]) -> Result<Custom<'a>, Diagnostic> {
    let (mut custom, mut read) = (Custom::new(), BTreeSet::new());
    for subtree in trees {
        read.insert(subtree.name());
        for node in subtree.root().descendants() {
            let raised = raise(node).map_err(|why| refuse(node, &why))?;
            if raised.is_custom() && !(raised.category == "tree" && read.contains(raised.name)) {
                declare(&mut custom, raised.name, raised.category).map_err(|why| refuse(node, &why))?;
            }
        }
    }
    Ok(custom)
}

/// Gives a name the category that serves all its uses.
fn declare<'a>(custom: &mut Custom<'a>, name: &'a str, category: &'static str) -> Result<(), String> {
    let known = custom.entry(name).or_insert(category);
    match (*known, category) {
        ("decorator", "composite") => *known = category,
        ("composite", "decorator") | ("action", "condition") | ("condition", "action") => {}
        (other, _) if other != category => {
            return Err(format!("in Behavior3 a name has one category, and this one's is `{other}` elsewhere"));
        }
        _ => {}
    }
    Ok(())
}

/// The editor shows a tree or a node by its title alone.
fn title<'a>(title: Option<&'a str>, name: &'a str) -> &'a str {
    title.filter(|title| !title.trim().is_empty()).unwrap_or(name)
}

fn tree_fields<'a>(subtree: Subtree<'a>, custom: &Custom<'a>) -> Result<String, Diagnostic> {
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
    let notes = notes(title(subtree.title(), subtree.name()), subtree.description(), subtree.properties())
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

fn node_fields(node: Node<'_>, custom: &Custom<'_>) -> Result<String, String> {
    let raised = raise(node)?;
    let category = match raised.category {
        "decorator" => custom.get(raised.name).copied().unwrap_or("decorator"),
        own => own,
    };
    let properties = raised.properties.iter().map(|(key, value)| (*key, value));
    let notes = notes(title(node.title(), raised.name), node.description(), properties)?;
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
