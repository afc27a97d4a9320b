//! `key`. It is a line of a tree's heading, so the checker reads it and nothing runs it.

use super::api::*;

pub(super) static DECLARATION: Spec = Spec {
    head: Head::Value,
    positional: Some("key"),
    settings: &[
        required("key", KEY, "The key."),
        optional(
            "type",
            one_of!("bool", "int", "float", "text", "duration", "vector", "entity", "object", "any"),
            "What it holds. Default: any.",
        ),
        optional("initial", ValueType::Any, "Its value in a new agent. Default: none."),
        flag("global", "It is the entry tree's key of this name."),
        flag("shared", "It is global, and on the shared blackboard if the agent has one."),
    ],
    only_under: Some((&["tree"], "a `key` declaration belongs to a tree, not under a node")),
    ..Spec::new("key", Children::None, Effect::Lasts, "Declares a key of its tree.")
};
