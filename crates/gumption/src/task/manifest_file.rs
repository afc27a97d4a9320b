//! A manifest as JSON, or as a BehaviorTree.CPP node model.

use alloc::{format, string::String, sync::Arc, vec::Vec};

use gumption_nodes::TaskKind;
use gumption_script::{
    diagnostic::{Diagnostic, Error, Source},
    value::{SettingSpec, Value, ValueType},
};
use serde_json::json;

use super::{
    manifest::Manifest,
    spec::{Origin, TaskSpec},
};
use crate::format::{
    encoding,
    json::{Json, Object},
};

const VERSION_FIELD: &str = "gumption_tasks";
const VERSION: u32 = 1;

impl Manifest {
    /// Writes the manifest to a file.
    #[cfg(feature = "std")]
    pub fn write(&self, path: impl AsRef<std::path::Path>) -> std::io::Result<()> {
        crate::file::replace_file(path.as_ref(), self.to_json().as_bytes())
    }

    /// Reads a file that [`write`](Self::write) wrote; with the `xml` feature, also one with a `<TreeNodesModel>`.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let source = encoding::read_file(path.as_ref())?;
        #[cfg(feature = "xml")]
        if crate::format::Syntax::of(&source.text) == crate::format::Syntax::Xml {
            let tasks = crate::format::xml::read_model(&source)?.into_iter().map(|task| {
                let name = if crate::catalog::is_reserved(&task.name) { format!("`{}`", task.name) } else { task.name };
                TaskSpec { settings: task.settings, ..TaskSpec::new(&name, task.kind, &task.doc) }
            });
            return Ok(Self { tasks: tasks.collect() });
        }
        Ok(read(&source)?)
    }

    /// The text that [`write`](Self::write) writes.
    pub fn to_json(&self) -> String {
        let tasks: Vec<_> = self.tasks.iter().map(task_json).collect();
        format!("{:#}\n", json!({ VERSION_FIELD: VERSION, "tasks": tasks }))
    }

    /// Reads the text that [`to_json`](Self::to_json) gives.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Ok(read(&encoding::decode("<text>", text.as_bytes())?)?)
    }
}

fn task_json(task: &TaskSpec) -> serde_json::Value {
    let settings: Vec<_> = task.settings.iter().map(setting_json).collect();
    let mut json = json!({ "name": task.bound_as, "kind": task.kind.word(), "doc": task.doc, "settings": settings });
    if task.ignores_settings || task.takes_any {
        json["ignores_settings"] = true.into();
    }
    if task.is_sure {
        json["sure"] = true.into();
    }
    if let Some((file, line)) = task.source() {
        json["source"] = json!({ "file": file.replace('\\', "/"), "line": line });
    }
    json
}

fn type_json(value_type: &ValueType) -> serde_json::Value {
    match value_type {
        ValueType::Bool => json!({ "type": "bool" }),
        ValueType::Int(min, max) => json!({ "type": "int", "min": min, "max": max }),
        ValueType::Float(min, max) => json!({ "type": "float", "min": min, "max": max }),
        ValueType::Text => json!({ "type": "text" }),
        ValueType::Choice(words) => json!({ "type": "choice", "choices": words }),
        ValueType::Duration => json!({ "type": "duration" }),
        ValueType::DurationRange => json!({ "type": "duration_range" }),
        ValueType::Vector => json!({ "type": "vector" }),
        ValueType::Entity => json!({ "type": "entity" }),
        ValueType::Object(name) => json!({ "type": "object", "rust_type": name }),
        ValueType::Output(writes) => json!({ "type": "output", "writes": writes.as_deref().map(type_json) }),
        _ => json!({ "type": "any" }),
    }
}

fn setting_json(setting: &SettingSpec) -> serde_json::Value {
    let mut json = type_json(&setting.value_type);
    json["name"] = setting.name().into();
    json["doc"] = setting.doc().into();
    json["required"] = setting.required.into();
    if let Some(default) = &setting.default {
        json["default"] = match default {
            &Value::Bool(truth) => truth.into(),
            &Value::Int(int) => int.into(),
            &Value::Float(float) => float.into(),
            Value::Text(text) => (**text).into(),
            other => format!("{other}").into(),
        };
    }
    json
}

fn read(source: &Arc<Source>) -> Result<Manifest, Diagnostic> {
    let file = Json::parse(source)?.object()?;
    let version = file.get(VERSION_FIELD).ok_or_else(|| {
        file.json.error("this is not a task manifest").with_help("a game writes its manifest with `Manifest::write`")
    })?;
    let number: u32 = version.expect("a version number")?;
    if number != VERSION {
        return Err(version.error(format!(
            "the manifest is in version {number} of the format, and this gumption reads version {VERSION}"
        )));
    }
    let tasks = file.require("tasks")?.list()?.into_iter().map(|task| read_task(&task.object()?));
    Ok(Manifest { tasks: tasks.collect::<Result<_, _>>()? })
}

fn read_task(task: &Object<'_>) -> Result<TaskSpec, Diagnostic> {
    let kind = task.require("kind")?;
    let word = kind.text()?;
    let unknown =
        || kind.error("a task's kind is `condition`, `instant`, `action`, `scorer`, `targets` or `composite`");
    let settings = task.list("settings")?.into_iter().map(|setting| read_setting(&setting.object()?));
    let (kind, is_sure) =
        (TaskKind::ALL.into_iter().find(|kind| kind.word() == word).ok_or_else(unknown)?, flag(task, "sure")?);
    if is_sure && kind != TaskKind::Instant {
        return Err(task.require("sure")?.error("only an instant can be `sure`"));
    }
    Ok(TaskSpec {
        bound_as: task.require("name")?.text()?,
        kind,
        is_sure,
        doc: task.text("doc")?.unwrap_or_default(),
        settings: settings.collect::<Result<_, _>>()?,
        ignores_settings: flag(task, "ignores_settings")?,
        takes_any: false,
        origin: task.get("source").map(|source| read_origin(&source.object()?)).transpose()?.unwrap_or_default(),
    })
}

fn read_origin(source: &Object<'_>) -> Result<Origin, Diagnostic> {
    Ok(Origin(Some((source.require("file")?.text()?.into(), source.require("line")?.expect("a line number")?))))
}

fn read_type(setting: &Object<'_>, may_be_output: bool) -> Result<ValueType, Diagnostic> {
    let int = |key, unbounded| setting.get(key).map_or(Ok(unbounded), |json| json.expect("a whole number"));
    let float = |key, unbounded| setting.get(key).map_or(Ok(unbounded), |json| json.expect("a number"));
    let name = setting.require("type")?;
    Ok(match name.text()?.as_str() {
        "bool" => ValueType::Bool,
        "int" => ValueType::Int(int("min", i64::MIN)?, int("max", i64::MAX)?),
        "float" => ValueType::Float(float("min", f64::MIN)?, float("max", f64::MAX)?),
        "text" => ValueType::Text,
        "choice" => ValueType::Choice(setting.require("choices")?.expect("a list of words")?),
        "duration" => ValueType::Duration,
        "duration_range" => ValueType::DurationRange,
        "vector" => ValueType::Vector,
        "entity" => ValueType::Entity,
        "object" => ValueType::Object(setting.text("rust_type")?.unwrap_or_default().into()),
        "output" if may_be_output => ValueType::Output(
            setting.get("writes").map(|writes| read_type(&writes.object()?, false)).transpose()?.map(Into::into),
        ),
        "any" => ValueType::Any,
        other => return Err(name.error(format!("there is no setting type `{other}`"))),
    })
}

fn read_setting(setting: &Object<'_>) -> Result<SettingSpec, Diagnostic> {
    let value_type = read_type(setting, true)?;
    Ok(SettingSpec {
        name: setting.require("name")?.text()?.into(),
        required: flag(setting, "required")?,
        default: setting.get("default").map(Json::value).map(|value| value_type.accept(&value).unwrap_or(value)),
        doc: setting.text("doc")?.unwrap_or_default().into(),
        value_type,
    })
}

fn flag(object: &Object<'_>, key: &str) -> Result<bool, Diagnostic> {
    object.get(key).map_or(Ok(false), |json| json.expect("`true` or `false`"))
}
