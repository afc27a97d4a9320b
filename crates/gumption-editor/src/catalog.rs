//! What the palette offers and the settings panel shows: the built-in nodes, and the game's tasks.

use gumption::{Builtin, Kind, Manifest, SettingSpec, TaskSpec, ValueType};
use gumption_picture::Look;
use serde_json::{Value, json};

pub(crate) fn describe(manifest: Option<&Manifest>) -> Value {
    json!({
        "builtins": Builtin::all().iter().map(builtin).collect::<Value>(),
        "tasks": manifest.map_or(&[][..], Manifest::tasks).iter().map(task).collect::<Value>(),
    })
}

pub(crate) fn family(kind: Kind) -> &'static str {
    if kind == Kind::Key { "key" } else { Look::of(kind).name }
}

fn builtin(builtin: &Builtin) -> Value {
    json!({
        "keyword": builtin.keyword(),
        "family": family(builtin.kind()),
        "help": builtin.help(),
        "mostChildren": u32::try_from(*builtin.children().end()).unwrap_or(u32::MAX),
        "isReserved": builtin.is_reserved(),
        "hasArgument": builtin.has_argument(),
        "positional": builtin.positional(),
        "settings": builtin.settings().iter().map(setting).collect::<Value>(),
    })
}

fn task(task: &TaskSpec) -> Value {
    json!({
        "name": task.name(),
        "kind": task.kind().to_string(),
        "help": task.doc(),
        "settings": task.settings().iter().map(setting).collect::<Value>(),
    })
}

fn setting(spec: &SettingSpec) -> Value {
    let mut json = match spec.value_type() {
        ValueType::Bool => json!({ "type": "bool" }),
        ValueType::Int(min, max) => json!({ "type": "int", "min": min, "max": max }),
        ValueType::Float(min, max) => json!({ "type": "float", "min": min, "max": max }),
        ValueType::Choice(words) => json!({ "type": "choice", "choices": words }),
        ValueType::Text => json!({ "type": "text" }),
        ValueType::Duration | ValueType::DurationRange => json!({ "type": "duration" }),
        ValueType::Output(_) => json!({ "type": "key" }),
        _ => json!({ "type": "other" }),
    };
    json["name"] = spec.name().into();
    json["help"] = spec.doc().into();
    json["accepts"] = spec.value_type().to_string().into();
    json["isRequired"] = spec.is_required().into();
    json["default"] = spec.default().map(ToString::to_string).into();
    json
}
