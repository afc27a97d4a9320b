//! The steps from a tree file to a behavior that scripts and stand-ins have in common.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use gumption::{Behavior, Binding, Diagnostic, Kind, Node, Plain, Registry, Tree, Value};

use crate::error::{Error, Result};

/// The values of `<name>` variables, by name.
pub type Variables = BTreeMap<String, Value>;

pub fn tree(path: &Path, main: Option<&str>) -> Result<Tree> {
    let mut tree = Tree::load(path)?;
    if let Some(main) = main {
        tree.set_main(main)?;
    }
    Ok(tree)
}

/// Reads `--var`. The value stays text, which the engine reads as each setting needs it.
pub fn variable(argument: &str) -> std::result::Result<(String, Value), &'static str> {
    let (name, value) = argument.split_once('=').ok_or("give a name and a value, such as rest=2s")?;
    Ok((name.into(), value.into()))
}

/// The variables that were given, if the tree has them all.
pub fn variables_of(tree: &Tree, given: &[(String, Value)]) -> Result<Variables> {
    match given.iter().find(|(name, _)| tree.variables().all(|known| known != name)) {
        Some((name, _)) => Err(Error::new(format!("the tree has no variable `<{name}>`")).suggest_or(
            name,
            tree.variables(),
            "a variable is a setting whose value is a name in angle brackets",
        )),
        None => Ok(given.iter().cloned().collect()),
    }
}

/// Whether a node comes from another format, whose tasks take their kind from their binding.
pub fn is_imported(node: Node<'_>) -> bool {
    node.setting("compat.loose") == Some(&Value::Bool(true))
}

/// The signals that the tree listens for.
pub fn heard_signals(tree: &Tree) -> BTreeSet<&str> {
    let heard = tree.nodes().filter_map(|node| match node.kind() {
        Kind::On => Some(node.name()),
        Kind::Receive | Kind::Await => node.subject(),
        _ => None,
    });
    heard.collect()
}

/// Says why an agent did not take a signal.
pub fn unheard(tree: &Tree, name: &str, error: impl FnOnce(String) -> Error) -> Error {
    error(format!("the tree does not listen for the signal `{name}`")).suggest_or(
        name,
        heard_signals(tree).into_iter().filter(|&heard| heard != name),
        format!("a node `on {name}` would, and so would `receive` or `await`"),
    )
}

/// The names of the places that the tree claims.
pub fn claims(tree: &Tree) -> BTreeSet<&str> {
    tree.nodes().filter(|node| node.kind() == Kind::Claim).filter_map(Node::subject).collect()
}

/// Starts to bind a task that has any name, a keyword included, and any settings.
pub fn bind<'r, C: 'static>(registry: &'r mut Registry<Plain<C>>, name: &str) -> Binding<'r, Plain<C>> {
    registry.bind(&format!("`{name}`")).ignore_settings()
}

/// Resolves the variables and builds, with these parameters of the entry tree as keys.
///
/// `how_to_give` tells the user how to give a variable that is missing.
pub fn build<C: 'static>(
    mut tree: Tree,
    variables: &Variables,
    per_agent: &[&str],
    registry: &Registry<Plain<C>>,
    how_to_give: fn(&str) -> String,
) -> Result<Behavior<Plain<C>>> {
    tree.resolve(|name| variables.get(name).cloned());
    Behavior::builder(&tree).registry(registry).per_agent(per_agent).build().map_err(|error| {
        match error.diagnostics().iter().find_map(Diagnostic::unresolved_variable).map(how_to_give) {
            Some(help) => Error::from(error).help(help),
            None => error.into(),
        }
    })
}
