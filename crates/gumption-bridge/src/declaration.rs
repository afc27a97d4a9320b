//! What a script says of a task when it binds it.

use std::borrow::Cow;

use gumption::{Binding, DynamicBinding, Setting, TaskKind, Tasks, Value, ValueType};

use crate::{
    data::{Data, Fields},
    failure::Result,
    numbers::{Number, Numbers},
};

/// A function with no declared kind serves as each of these.
const KINDS: [TaskKind; 5] =
    [TaskKind::Condition, TaskKind::Instant, TaskKind::Action, TaskKind::Scorer, TaskKind::Targets];

pub(crate) struct Declaration {
    pub number: Number,
    /// For the places that call it.
    pub places: Numbers,
    pub kind: Option<TaskKind>,
    pub is_sure: bool,
    /// With none, it takes whatever a tree gives.
    settings: Option<Vec<Setting<Value>>>,
    draws: bool,
    doc: String,
}

impl Declaration {
    pub(crate) fn read(mut fields: Fields, number: Number, places: &Numbers) -> Result<Self> {
        let kind = fields.take::<Option<String>>("kind")?.map(|word| {
            let kind = KINDS.into_iter().find(|kind| kind.to_string() == word);
            kind.ok_or_else(|| format!("`kind` must be condition, instant, action, scorer or targets, but is {word}"))
        });
        let settings: Option<Vec<Fields>> = fields.take("settings")?;
        let declaration = Self {
            number,
            places: places.clone(),
            kind: kind.transpose()?,
            is_sure: fields.flag("sure")?,
            settings: settings.map(|settings| settings.into_iter().map(setting).collect()).transpose()?,
            draws: fields.flag("draws")?,
            doc: fields.take::<Option<_>>("doc")?.unwrap_or_default(),
        };
        fields.finish()?;
        Ok(declaration)
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = TaskKind> {
        KINDS.into_iter().filter(|&kind| self.kind.is_none_or(|own| own == kind))
    }

    pub(crate) fn declare<'r, T: Tasks>(&self, binding: Binding<'r, T>) -> DynamicBinding<'r, T> {
        let binding = match &self.settings {
            Some(settings) => binding.doc(&self.doc).dynamic(settings.clone()),
            None => binding.doc(&self.doc).any_settings(),
        };
        if self.draws { binding.draws() } else { binding }
    }
}

fn setting(mut fields: Fields) -> Result<Setting<Value>> {
    let name: String = fields.take("name")?;
    let choices: Option<Vec<String>> = fields.take("choices")?;
    let (min, max): (Option<f64>, Option<f64>) = (fields.take("min")?, fields.take("max")?);
    let value_type = match (fields.take::<Option<String>>("type")?.as_deref(), choices) {
        (None | Some("choice"), Some(words)) => ValueType::Choice(words.into_iter().map(Cow::Owned).collect()),
        (None | Some("any"), _) => ValueType::Any,
        (Some("bool"), _) => ValueType::Bool,
        (Some("int"), _) => {
            ValueType::Int(min.map_or(i64::MIN, |min| min as i64), max.map_or(i64::MAX, |max| max as i64))
        }
        (Some("float"), _) => ValueType::Float(min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX)),
        (Some("text"), _) => ValueType::Text,
        (Some("duration"), _) => ValueType::Duration,
        (Some("vector"), _) => ValueType::Vector,
        (Some("entity"), _) => ValueType::Entity,
        (Some("output"), _) => ValueType::Output(None),
        (Some(other), _) => {
            let types = "any, bool, int, float, text, duration, vector, entity or output";
            return Err(format!("the type of `{name}` must be {types}, but is {other}").into());
        }
    };
    let default = match (&value_type, fields.take::<Data>("default")?) {
        (ValueType::Duration, seconds @ Data::Value(Value::Int(_) | Value::Float(_))) => {
            Some(Value::Duration(seconds.read("`default`")?))
        }
        (_, default) => default.read("`default`")?,
    };
    let setting = Setting::of_type(name, value_type).doc(fields.take::<Option<String>>("doc")?.unwrap_or_default());
    let is_optional = fields.flag("optional")?;
    fields.finish()?;
    Ok(match default {
        Some(default) => setting.default(default),
        None if is_optional => setting.optional(),
        None => setting,
    })
}
