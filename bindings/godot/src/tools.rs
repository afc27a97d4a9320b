//! What the addon's scripts ask of the library, apart from an agent.

use std::collections::BTreeSet;

use godot::prelude::*;
use gumption::{Node, Value};
use gumption_host::Registry;

use crate::{
    host::GodotHost,
    script, task,
    tree::{self, GumptionTree},
    value::{self, Space},
};

/// For the addon's own scripts. Games have no need of it.
#[derive(GodotClass)]
#[class(tool, no_init, base = Object)]
struct GumptionTools;

#[godot_api]
impl GumptionTools {
    /// Adds the addon's `Logger`, until the game ends.
    #[func]
    fn add_logger(logger: Variant) {
        script::listen(logger);
    }

    /// Fails the task that is being called on this thread.
    #[func]
    fn note_error(message: GString) {
        script::note_error(message.to_string());
    }

    /// The entry tree's parameters and its own declared keys, each with a `name`, a `group`, a `type` and a `default`.
    #[func]
    fn describe_keys(tree: Gd<GumptionTree>, entry: GString) -> VarArray {
        let Ok(tree) = tree.bind().with_entry(&entry.to_string()) else { return VarArray::new() };
        let describe = |group: &str, name: &str, sort: &str, default: Option<&Value>| {
            let default = value::to_variant(default, Space::ThreeD);
            vdict! { "name" => name, "group" => group, "type" => sort, "default" => &default }.to_variant()
        };
        let keys = || tree.main().keys().filter_map(|key| Some((key_name(key)?, key)));
        let parameters = tree.main().parameters().map(|(name, default)| {
            let key = keys().find(|&(key, _)| key == name);
            describe("parameters", name, key.and_then(|(_, key)| declared(key)).unwrap_or(sort(default)), default)
        });
        let is_own = |&(name, key): &(&str, Node<'_>)| {
            key.setting("shared") != Some(&Value::Bool(true))
                && tree.main().parameters().all(|(other, _)| other != name)
        };
        let keys = keys().filter(is_own).map(|(name, key)| {
            let initial = key.setting("initial");
            describe("keys", name, declared(key).unwrap_or(sort(initial)), initial)
        });
        parameters.chain(keys).collect()
    }

    /// Why an agent with these tasks could not start.
    #[func]
    fn check(tree: Gd<GumptionTree>, entry: GString, tasks: VarArray) -> PackedStringArray {
        let built = tree.bind().with_entry(&entry.to_string()).and_then(|tree| tree::build(&tree, &tasks));
        built.err().iter().flat_map(tree::lines).collect()
    }

    /// The tasks that a tree calls, each as its kind and its name: `condition can_see`.
    #[func]
    fn list_calls(tree: Gd<GumptionTree>) -> PackedStringArray {
        let Ok(tree) = tree.bind().with_entry("") else { return PackedStringArray::new() };
        let calls: BTreeSet<_> = tree.tasks().map(|(name, kind)| format!("{} {name}", task::word(kind))).collect();
        calls.iter().map(GString::from).collect()
    }

    /// These tasks as the text of a manifest.
    #[func]
    fn write_manifest(tasks: VarArray) -> GString {
        let mut registry = Registry::<GodotHost>::new();
        task::bind_new(&mut registry, &tasks);
        (&registry.manifest().to_json()).into()
    }
}

fn key_name(key: Node<'_>) -> Option<&str> {
    key.settings().find_map(|(_, value)| if let Value::Key(name) = value { Some(&**name) } else { None })
}

/// A type is written as a flag, or as `type=int`.
fn declared(key: Node<'_>) -> Option<&'static str> {
    let named = key.setting("type").and_then(Value::as_text);
    let types = ["bool", "int", "float", "text", "duration", "vector", "entity", "object"];
    types.into_iter().find(|&word| named == Some(word) || key.setting(word) == Some(&Value::Bool(true)))
}

fn sort(value: Option<&Value>) -> &'static str {
    match value {
        Some(Value::Bool(_)) => "bool",
        // The key of a parameter with a whole default takes any number.
        Some(Value::Int(_) | Value::Float(_)) => "float",
        Some(Value::Text(_)) => "text",
        Some(Value::Duration(_)) => "duration",
        _ => "any",
    }
}
