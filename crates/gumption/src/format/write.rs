//! Writes a [`Tree`] in a format, or says what that format cannot hold.

use alloc::{format, vec::Vec};

use gumption_script::{
    diagnostic::{Diagnostic, Error},
    value::Value,
};

use super::{
    errors::{refuse, refuse_tree},
    postfix,
};
use crate::tree::Tree;

/// A format that [`Tree::to_bytes`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `.bt` text.
    #[cfg(feature = "text")]
    Bt,
    /// Postfix commands as text: `.btp`.
    #[cfg(feature = "text")]
    Postfix,
    /// Postfix commands as bytes: `.btb`. Reading it needs no feature.
    Bytecode,
    /// A Behavior3 tree, or a project if there are several subtrees.
    #[cfg(feature = "json")]
    Behavior3,
    /// A project as the Behavior3 editor saves it: `.b3`.
    #[cfg(feature = "json")]
    Behavior3Project,
}

impl Tree {
    /// The contents of a file that reads back as this tree.
    ///
    /// It is an error if the tree fails its [`check`](Self::check), or has something that the format cannot express.
    ///
    /// ```
    /// use gumption::{Format, Tree};
    ///
    /// let bytes = Tree::parse("tree nap\n  wait 2s")?.to_bytes(Format::Bytecode)?;
    /// assert_eq!(Tree::read("nap.btb", &bytes).to_string(), "tree nap\n  wait 2s\n");
    /// # Ok::<(), gumption::Error>(())
    /// ```
    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>, Error> {
        self.check(None)?;
        self.has_tree()?;
        Ok(match format {
            #[cfg(feature = "text")]
            Format::Bt => {
                check_values(self, |value| postfix::text::spelling(value).is_some())?;
                super::bt::write(self)?.into()
            }
            #[cfg(feature = "text")]
            Format::Postfix => {
                check_values(self, |value| postfix::text::spelling(value).is_some())?;
                postfix::text::write(self)?.into()
            }
            Format::Bytecode => {
                check_values(self, postfix::bytecode::can_hold)?;
                postfix::bytecode::write(self)?
            }
            #[cfg(feature = "json")]
            Format::Behavior3 => super::behavior3::write_export(self)?.into(),
            #[cfg(feature = "json")]
            Format::Behavior3Project => super::behavior3::write_saved_project(self)?.into(),
        })
    }
}

#[cfg(feature = "save")]
impl Tree {
    /// The subtrees whose roots are among these nodes, as bytecode. An object is written as its type's name.
    pub(crate) fn write_part(
        &self,
        nodes: alloc::collections::BTreeSet<gumption_script::diagnostic::NodeId>,
    ) -> Result<Vec<u8>, Diagnostic> {
        let mut part = self.clone();
        let (entry, data) = (self.main().root().id(), part.data_mut());
        data.subtrees.retain(|subtree| nodes.contains(&subtree.root));
        data.main = data.subtrees.iter().position(|subtree| subtree.root == entry).unwrap_or(0);
        data.uses.clear();
        for node in &mut data.nodes {
            let is_declaration = node.kind == gumption_nodes::Kind::Key;
            node.settings.retain(|setting| !is_declaration || postfix::bytecode::can_hold(&setting.value));
        }
        let nodes = data.nodes.iter_mut().flat_map(|node| {
            let properties = node.notes.iter_mut().flat_map(|notes| &mut notes.properties).map(|(_, value)| value);
            node.settings.iter_mut().map(|setting| &mut setting.value).chain(properties)
        });
        let headers = data.subtrees.iter_mut().flat_map(|subtree| {
            let defaults = subtree.parameters.iter_mut().filter_map(|(_, default)| default.as_mut());
            defaults.chain(subtree.notes.properties.iter_mut().map(|(_, value)| value))
        });
        for value in nodes.chain(headers).filter(|value| !postfix::bytecode::can_hold(value)) {
            *value = format!("{value}").into();
        }
        postfix::bytecode::write(&part)
    }
}

fn check_values(tree: &Tree, can_hold: fn(&Value) -> bool) -> Result<(), Diagnostic> {
    let why = |value: &Value| match value {
        Value::Object(_) => format!("the object {value} exists only in the game"),
        _ => format!("this format has no way to say {value}"),
    };
    for subtree in tree.subtrees() {
        let defaults = subtree.parameters().filter_map(|(_, default)| default);
        if let Some(value) = defaults.chain(subtree.properties().map(|(_, value)| value)).find(|&v| !can_hold(v)) {
            return Err(refuse_tree(subtree, &why(value)));
        }
        for node in subtree.keys().chain(subtree.root().descendants()) {
            let mut values = node.settings().map(|(_, value)| value).chain(node.properties().map(|(_, value)| value));
            if let Some(value) = values.find(|&value| !can_hold(value)) {
                return Err(refuse(node, &why(value)));
            }
        }
    }
    Ok(())
}
