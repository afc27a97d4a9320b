//! The server as an editor sees it.

mod diagnostics;
mod editor;
mod half_written;
mod keywords;
mod requests;
mod session;

/// A manifest of actions with these names.
fn manifest(names: &[&str]) -> String {
    let tasks: Vec<_> = names.iter().map(|name| serde_json::json!({ "name": name, "kind": "action" })).collect();
    format!("{{ \"gumption_tasks\": 1,\n\"tasks\": {} }}", serde_json::Value::from(tasks))
}
