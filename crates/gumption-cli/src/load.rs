//! The steps from a tree file to a behavior that scripts and stand-ins have in common.

use std::{collections::BTreeMap, path::Path};

use gumption::{Behavior, Binding, Diagnostic, Node, Plain, Registry, Tree, Value};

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

/// Reads `--var`. The value stays text, which the engine reads as each setting needs it.
pub(crate) fn variable(argument: &str) -> std::result::Result<(String, Value), &'static str> {
    let (name, value) = argument.split_once('=').ok_or("give a name and a value, such as rest=2s")?;
    Ok((name.into(), value.into()))
}

/// The variables that were given, if the tree has them all.
pub(crate) fn variables_of(tree: &Tree, given: &[(String, Value)]) -> Result<Variables> {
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
pub(crate) fn is_imported(node: Node<'_>) -> bool {
    node.setting("compat.loose") == Some(&Value::Bool(true))
}

/// Starts to bind a task that has any name, a keyword included, and any settings.
pub(crate) fn bind<'r, C: 'static>(registry: &'r mut Registry<Plain<C>>, name: &str) -> Binding<'r, Plain<C>> {
    registry.bind(&format!("`{name}`")).ignore_settings()
}

/// Resolves the variables and builds. `how_to_give` tells the user how to give a variable that is missing.
pub(crate) fn build<C: 'static>(
    tree: Tree,
    variables: &Variables,
    registry: &Registry<Plain<C>>,
    how_to_give: fn(&str) -> String,
) -> Result<Behavior<Plain<C>>> {
    build_with(tree, variables, &[], registry, how_to_give)
}

/// [`build`], with these parameters of the entry tree as keys.
pub(crate) fn build_with<C: 'static>(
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
