//! Binds the methods that `task_finder.gd` has described.

use std::{borrow::Cow, sync::Arc};

use godot::prelude::*;
use gumption::{Builtin, Setting, TaskKind, Value, ValueType};
use gumption_host::{Registry, quoted};

use crate::{
    host::{Agent, GodotHost},
    value::{self, Held, Space},
};

pub(crate) struct Task {
    /// The index of the object that has its methods.
    pub provider: usize,
    pub settings: Vec<Parameter>,
    pub run: Method,
    pub abort: Option<Method>,
    pub pause: Option<Method>,
}

pub(crate) struct Method {
    pub name: StringName,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Argument {
    Delta,
    Tick,
    Setting(usize),
}

/// How a setting is handed to a method.
pub(crate) struct Parameter {
    pub name: String,
    /// `None` if it is not declared as a vector.
    pub space: Option<Space>,
    /// An enum's words, with their numbers.
    pub choices: Vec<(String, i64)>,
    pub default: Option<Held>,
}

/// Adds the tasks that the registry lacks. So the first of a name counts, and running actions stay as they are.
pub(crate) fn bind_new(registry: &mut Registry<GodotHost>, descriptions: &VarArray) {
    for description in descriptions.iter_shared().map(|description| description.to::<VarDictionary>()) {
        let field = |name: &str| description.get_or_nil(name);
        let (settings, parameters): (Vec<_>, _) = field("settings").to::<VarArray>().iter_shared().map(setting).unzip();
        let task = Arc::new(Task {
            provider: field("provider").to::<u32>() as usize,
            settings: parameters,
            run: method(&field("run")).expect("every task has a method"),
            abort: method(&field("abort")),
            pause: method(&field("pause")),
        });
        let (name, doc) = (field("name").to_string(), field("doc").to_string());
        // A node's `exit()` or `send()` must not take the place of the tree's keyword by chance.
        let is_keyword = Builtin::all().iter().any(|node| node.keyword() == name && !node.is_reserved());
        for kind in field("kinds").to::<VarArray>().iter_shared().filter_map(|word| kind(&word.to_string())) {
            let is_by_chance = is_keyword && kind == TaskKind::Action && !field("is_named").booleanize();
            if is_by_chance || registry.get(&name, kind).is_some() {
                continue;
            }
            let binding = registry.bind(&quoted(&name)).doc(&doc);
            let binding = if field("ignores_settings").booleanize() { binding.ignore_settings() } else { binding };
            let is_sure = field("is_void").booleanize();
            Agent::bind(binding.dynamic(settings.clone()), (kind, is_sure), Arc::clone(&task));
        }
    }
}

const KINDS: [(TaskKind, &str); 5] = [
    (TaskKind::Condition, "condition"),
    (TaskKind::Instant, "instant"),
    (TaskKind::Action, "action"),
    (TaskKind::Scorer, "scorer"),
    (TaskKind::Targets, "targets"),
];

fn kind(word: &str) -> Option<TaskKind> {
    KINDS.iter().find(|known| known.1 == word).map(|known| known.0)
}

pub(crate) fn word(kind: TaskKind) -> &'static str {
    KINDS.iter().find(|known| known.0 == kind).map_or("composite", |known| known.1)
}

fn method(description: &Variant) -> Option<Method> {
    let description: VarDictionary = description.try_to().ok()?;
    let argument = |role: Variant| match role.try_to::<u32>() {
        Ok(index) => Argument::Setting(index as usize),
        Err(_) if role.to_string() == "delta" => Argument::Delta,
        Err(_) => Argument::Tick,
    };
    Some(Method {
        name: (&description.get_or_nil("name").stringify()).into(),
        arguments: description.get_or_nil("arguments").to::<VarArray>().iter_shared().map(argument).collect(),
    })
}

fn setting(description: Variant) -> (Setting<Value>, Parameter) {
    let description: VarDictionary = description.to();
    let (name, sort) = (description.get_or_nil("name").to_string(), description.get_or_nil("type").to_string());
    let choices = description.get_or_nil("choices").try_to::<VarDictionary>().unwrap_or_default();
    let choices: Vec<(String, i64)> = choices.iter_shared().map(|(word, n)| (word.to_string(), n.to())).collect();
    let value_type = match &*sort {
        "bool" => ValueType::Bool,
        "int" => ValueType::Int(i64::MIN, i64::MAX),
        "float" => ValueType::Float(f64::MIN, f64::MAX),
        "duration" => ValueType::Duration,
        "text" => ValueType::Text,
        "choice" => ValueType::Choice(choices.iter().map(|(word, _)| Cow::Owned(word.clone())).collect()),
        "vector2" | "vector3" => ValueType::Vector,
        "node" => ValueType::Entity,
        "output" => ValueType::Output(None),
        _ => ValueType::Any,
    };
    let default = description.get("default");
    let shown = default.as_ref().and_then(value::from_variant).and_then(|default| match (&value_type, default) {
        (ValueType::Choice(_), Value::Int(n)) => {
            choices.iter().find(|choice| choice.1 == n).map(|(word, _)| (&**word).into())
        }
        (ValueType::Duration, seconds) => {
            std::time::Duration::try_from_secs_f64(seconds.as_number()?).ok().map(Into::into)
        }
        (_, Value::Object(_) | Value::Vector(_)) => None,
        (value_type, default) => value_type.accept(&default),
    });
    let setting = Setting::of_type(name.clone(), value_type);
    let setting = match shown {
        Some(shown) => setting.default(shown),
        None if default.is_some() => setting.optional(),
        None => setting,
    };
    let space = [("vector2", Space::TwoD), ("vector3", Space::ThreeD)].into_iter().find(|(word, _)| *word == sort);
    (setting, Parameter { name, space: space.map(|(_, space)| space), choices, default: default.map(Held) })
}
