//! `<TreeNodesModel>`: the kinds and ports of the game's nodes.

use alloc::{string::String, sync::Arc, vec::Vec};

use gumption_nodes::TaskKind;
use gumption_script::{
    diagnostic::{Diagnostic, Source},
    value::{SettingSpec, Value, ValueType},
};

use super::{
    markup::{Document, Element, task_kind},
    ports::{self, AUTOREMAP},
    version::open,
};
use crate::tree::TreeData;

/// One of the game's nodes.
pub(crate) struct Declared {
    pub name: String,
    pub kind: TaskKind,
    pub doc: String,
    pub settings: Vec<SettingSpec>,
}

/// The tasks that a file's models declare.
pub(crate) fn read_model(source: &Arc<Source>) -> Result<Vec<Declared>, Diagnostic> {
    let document = open(source)?;
    let top = &document.elements[0];
    if !document.children(top).any(|element| element.is("TreeNodesModel")) {
        return Err(document.error(top.tag, "this file has no `<TreeNodesModel>`, so it is not a task manifest"));
    }
    let declared = entries(&document).filter_map(|(name, entry)| {
        let doc = document.children(entry).find(|element| element.is("description")).map(Element::text);
        let settings = ports_of(&document, entry).map(|(name, port)| setting(name, port)).collect();
        Some(Declared { name: name.into(), kind: task_kind(entry)?, doc: doc.unwrap_or_default().into(), settings })
    });
    Ok(declared.collect())
}

/// Notes what trees, in this file or another, need of a file's models.
pub(super) fn declare(document: &Document<'_>, data: &mut TreeData) {
    for (name, entry) in entries(document) {
        if let Some(kind) = task_kind(entry) {
            data.project.tasks.insert(name.into(), kind);
        } else if entry.is("SubTree") {
            let defaults = ports_of(document, entry)
                .filter(|(name, _)| !AUTOREMAP.contains(name))
                .filter_map(|(name, port)| Some((name.into(), ports::argument(name, &port.get("default")?.value))));
            data.project.defaults.insert(name.into(), defaults.collect());
        }
    }
}

fn entries<'d>(document: &'d Document<'d>) -> impl Iterator<Item = (&'d str, &'d Element<'d>)> {
    let models = document.children(&document.elements[0]).filter(|element| element.is("TreeNodesModel"));
    models.flat_map(|model| document.children(model)).filter_map(|entry| Some((entry.get("ID")?.text(), entry)))
}

fn ports_of<'d>(
    document: &'d Document<'d>,
    entry: &'d Element<'d>,
) -> impl Iterator<Item = (&'d str, &'d Element<'d>)> {
    let is_port = |element: &&Element<'_>| {
        ["input_port", "output_port", "inout_port", "bidirectional_port"].into_iter().any(|tag| element.is(tag))
    };
    document.children(entry).filter(is_port).filter_map(|port| Some((port.get("name")?.text(), port)))
}

/// A model does not say which ports must be given, so none must.
fn setting(name: &str, port: &Element<'_>) -> SettingSpec {
    let value_type = match port.get("type").map_or("", |name| name.text()) {
        _ if !port.is("input_port") => ValueType::Output(None),
        name => value_type(name.trim_start_matches("std::").trim_end_matches("_t")),
    };
    let default = port.get("default").map(|default| ports::value(name, &default.value));
    SettingSpec {
        name: String::from(name).into(),
        required: false,
        default: default
            .filter(|default| !matches!(default, Value::Key(_)))
            .and_then(|default| value_type.accept(&default)),
        doc: port.text().into_owned().into(),
        value_type,
    }
}

fn value_type(name: &str) -> ValueType {
    match name {
        "bool" => ValueType::Bool,
        "string" => ValueType::Text,
        "float" | "double" => ValueType::Float(f64::MIN, f64::MAX),
        "short" | "int" | "long" | "int8" | "int16" | "int32" | "int64" => ValueType::Int(i64::MIN, i64::MAX),
        "unsigned" | "unsigned int" | "unsigned long" | "size" | "uint8" | "uint16" | "uint32" | "uint64" => {
            ValueType::Int(0, i64::MAX)
        }
        _ => ValueType::Any,
    }
}
