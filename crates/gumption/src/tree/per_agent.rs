//! Turns parameters of the entry tree into keys, so that each agent can have its own value.
//!
//! It is done to the tree, so saves, reloads and recordings see only keys. Other parameters stay constants.

use alloc::{collections::BTreeSet, string::String, vec::Vec};

use gumption_script::value::Value;

use super::{branch::Branch, data::Tree};

impl Tree {
    /// Makes `speed=2.5` into `key $speed float initial=2.5`, for each of these names. Returns those that it found.
    pub(crate) fn turn_parameters_into_keys(&mut self, names: &BTreeSet<String>) -> Vec<String> {
        let (main, mut found) = (self.main(), Vec::new());
        let (root, index) = (main.root().id(), main.index());
        let mut keys = Vec::new();
        for (name, default) in main.parameters().filter(|&(name, _)| names.contains(name)) {
            let Some(default) = default else { continue };
            keys.push(Branch::key(name).with("type", type_of(default)).with("initial", default.clone()));
            found.push(String::from(name));
        }
        if !found.is_empty() {
            // Every build does this anew, so the debugger may still reload the tree from its file.
            let is_edited = self.data().is_edited;
            self.data_mut().subtrees[index].parameters.retain(|(name, _)| !found.contains(name));
            keys.into_iter().for_each(|key| self.add_key(root, key));
            self.data_mut().is_edited = is_edited;
        }
        found
    }
}

/// Whoever writes `speed=2` may mean any number, and text from a variable is read as each setting needs it.
fn type_of(default: &Value) -> &'static str {
    match default {
        Value::Bool(_) => "bool",
        Value::Float(_) => "float",
        Value::Duration(_) => "duration",
        Value::Vector(_) => "vector",
        Value::Entity(_) => "entity",
        _ => "any",
    }
}
