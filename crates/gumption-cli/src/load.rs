//! The steps from a tree file to a behavior that scripts and stand-ins have in common.

use std::{collections::BTreeMap, path::Path};

use gumption::{Behavior, Binding, Node, Plain, Registry, Tree, Value};

use crate::error::{Error, Result};

/// The values of `<name>` variables, by name.
pub(crate) type Variables = BTreeMap<String, Value>;

pub(crate) fn tree(path: &Path, main: Option<&str>) -> Result<Tree> {
    let mut tree = Tree::load(path)?;
    if let Some(main) = main {
        tree.set_main(main)?;
    }
    Ok(tree)
}

/// Whether a node comes from another format, whose tasks take their kind from their binding.
pub(crate) fn is_imported(node: Node<'_>) -> bool {
    node.setting("compat.loose") == Some(&Value::Bool(true))
}

/// Starts to bind a task that has any name, a keyword included, and any settings.
pub(crate) fn bind<'r, C: 'static>(registry: &'r mut Registry<Plain<C>>, name: &str) -> Binding<'r, Plain<C>> {
    registry.bind(&format!("`{name}`")).ignore_settings()
}

/// Resolves the variables and builds. `how_to_give` tells the user how to give a variable that is missing.
pub(crate) fn build<C: 'static>(
    mut tree: Tree,
    variables: &Variables,
    registry: &Registry<Plain<C>>,
    how_to_give: fn(&str) -> String,
) -> Result<Behavior<Plain<C>>> {
    tree.resolve(|name| variables.get(name).cloned());
    Behavior::builder(&tree).registry(registry).build().map_err(|error| {
        let is_named = |name: &&str| error.diagnostics().iter().any(|d| d.message().contains(&format!("`<{name}>`")));
        match tree.variables().find(is_named) {
            Some(name) => Error::from(error).help(how_to_give(name)),
            None => error.into(),
        }
    })
}
