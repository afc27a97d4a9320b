//! Reading trees, and looking at them.

use std::{
    collections::BTreeMap,
    io,
    path::PathBuf,
    pin::pin,
    task::{Context, Poll, Waker},
};

use gumption::{Node, Subtree, Tree, Value};

use super::unknown;
use crate::{
    data::{Arguments, Bytes, Data, Fields, fields},
    failure::Result,
    runtime::Runtime,
    things::Thing,
};

pub(super) fn request(runtime: &Runtime, what: &str, mut arguments: Arguments) -> Result<Data> {
    let keep = |tree| Data::from(runtime.things.insert(Thing::Tree(tree)));
    if what == "read" {
        return read(arguments.take("the path")?, arguments.take("the files")?, keep);
    }
    let mut tree = runtime.things.tree(arguments.take("the tree")?, |tree| tree.clone())?;
    Ok(match what {
        "choose" => {
            let Fields(values) = arguments.take("the variables")?;
            let value = |(name, data): (String, Data)| data.read(&format!("`<{name}>`")).map(|value| (name, value));
            let values: BTreeMap<_, Option<Value>> = values.into_iter().map(value).collect::<Result<_>>()?;
            tree.resolve(|name| values.get(name)?.clone());
            arguments.take::<Option<String>>("`main`")?.map_or(Ok(()), |main| tree.set_main(&main))?;
            keep(tree)
        }
        "variables" => Data::list(tree.variables()),
        "tasks" => Data::list(tree.tasks().map(task)),
        "about" => about(tree.main()).with(fields! { trees: Data::list(tree.subtrees().map(Subtree::name)) }),
        "nodes" => nodes(&tree),
        "text" => tree.to_string().into(),
        _ => return Err(unknown(what)),
    })
}

/// A script reads files in its own way and time. `files` has the path and the bytes of each that it has been asked for, or an `error`.
/// The reply has the `tree`, or the paths that are `missing`.
fn read(path: String, files: Vec<(String, Data)>, keep: impl FnOnce(Tree) -> Data) -> Result<Data> {
    let (mut files, mut missing) = (BTreeMap::from_iter(files), Vec::new());
    let open = |path: PathBuf| {
        let path = path.to_string_lossy().replace('\\', "/");
        std::future::ready(match files.remove(&path) {
            Some(Data::Map(why)) => Err(io::Error::other(Fields(why).take::<String>("error").unwrap_or_default())),
            Some(bytes) => bytes.read("a file").map(|Bytes(bytes)| bytes).map_err(|why| io::Error::other(why.message)),
            None => {
                missing.push(path);
                Err(io::ErrorKind::NotFound.into())
            }
        })
    };
    let loaded = pin!(Tree::load_async(path, open)).poll(&mut Context::from_waker(Waker::noop()));
    match loaded {
        Poll::Ready(tree) if missing.is_empty() => Ok(fields! { tree: keep(tree?) }),
        _ => Ok(fields! { missing: Data::list(missing) }),
    }
}

pub(super) fn task((name, kind): (&str, gumption::TaskKind)) -> Data {
    fields! { name: name, kind: kind.to_string() }
}

fn about(tree: Subtree<'_>) -> Data {
    fields! {
        name: tree.name(),
        title: tree.title(),
        description: tree.description(),
        properties: Data::map(tree.properties()),
        parameters: Data::list(tree.parameters().map(|(name, default)| fields! { name: name, default: default })),
    }
}

/// In document order. A `parent` counts from 1, and a root has the name of its `tree`.
fn nodes(tree: &Tree) -> Data {
    let mut numbers = BTreeMap::new();
    let all = tree.subtrees().flat_map(|own| own.root().descendants().map(move |node| (own.name(), node)));
    Data::list(all.map(|(tree, node)| {
        numbers.insert(node.id(), numbers.len() + 1);
        let parent = node.parent().and_then(|parent| numbers.get(&parent.id()).copied());
        describe(node).with(fields! {
            tree: tree,
            parent: parent,
            description: node.description(),
            properties: Data::map(node.properties()),
        })
    }))
}

pub(super) fn describe(node: Node<'_>) -> Data {
    let place = node.position();
    let kind = node.task().filter(|&(name, _)| name == node.name()).map(|(_, kind)| kind.to_string());
    let keyword = || gumption::Builtin::all().iter().find(|builtin| builtin.kind() == node.kind());
    fields! {
        kind: keyword().map(|builtin| builtin.keyword().to_owned()).or(kind),
        name: node.name(),
        label: node.label(),
        title: node.title(),
        text: node.to_string(),
        names: Data::list(node.settings().map(|(name, _)| name.unwrap_or_default())),
        values: Data::list(node.settings().map(|(_, value)| value)),
        file: place.as_ref().map(|place| place.file()),
        line: place.as_ref().map(|place| place.line()),
    }
}
