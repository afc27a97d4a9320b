//! What a setting may hold. Built-in nodes and the game's tasks describe theirs the same way.

use alloc::{borrow::Cow, boxed::Box, format, string::String, vec::Vec};
use core::{fmt, time::Duration};

use super::{
    Value,
    value::{DECIMAL_POINT, has_decimal_comma},
};
use crate::limits;

/// The values that a setting accepts. It prints as a phrase: "a number from 0 to 1".
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ValueType {
    /// `true` or `false`. The setting's name alone, as a flag word, means `true`.
    Bool,
    /// A whole number within these bounds, both included.
    Int(i64, i64),
    /// A number within these bounds, both included.
    Float(f64, f64),
    /// Any text.
    Text,
    /// One of these words, in any letter case.
    Choice(Cow<'static, [Cow<'static, str>]>),
    /// A duration.
    Duration,
    /// A duration, or a range of them.
    DurationRange,
    /// Anything, as it was written.
    Any,
}

impl ValueType {
    /// A [`Choice`](Self::Choice) of these words.
    pub fn choice(words: &[&'static str]) -> Self {
        Self::Choice(words.iter().copied().map(Cow::Borrowed).collect())
    }

    /// The value in this type's own form, if it fits. Editors often save numbers as text.
    pub(crate) fn accept(&self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Any, _) | (Self::Text, Value::Text(_)) => return Some(value.clone()),
            (Self::Text, Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Duration(_)) => {
                return Some(format!("{value}").into());
            }
            (Self::Choice(words), Value::Text(text)) => {
                return words.iter().find(|word| word.eq_ignore_ascii_case(text)).map(|word| word.as_ref().into());
            }
            _ => {}
        }
        match (self, value.unquoted()) {
            (Self::Bool, value @ Value::Bool(_)) => Some(value),
            (&Self::Int(min, max), Value::Int(int)) => (min..=max).contains(&int).then_some(int.into()),
            (Self::Int(..), Value::Float(float)) if float as i64 as f64 == float && float.abs() < 1e18 => {
                self.accept(&Value::Int(float as i64))
            }
            (&Self::Float(min, max), value) => value.as_number().filter(|n| (min..=max).contains(n)).map(Value::Float),
            (Self::DurationRange, Value::Range(bounds)) => {
                let (low, high) = (duration(&bounds[0].unquoted())?, duration(&bounds[1].unquoted())?);
                (low <= high).then(|| Value::Range(Box::new([low.into(), high.into()])))
            }
            (Self::Duration | Self::DurationRange, value) => duration(&value).map(Value::Duration),
            _ => None,
        }
    }

    /// How to mend a value that [`accept`](Self::accept) refused.
    pub(crate) fn cure(&self, value: &Value) -> Option<String> {
        match value.unquoted() {
            Value::Text(text) if has_decimal_comma(&text) => Some(DECIMAL_POINT.into()),
            _ if !matches!(self, Self::Duration | Self::DurationRange) => None,
            Value::Duration(_) => Some("the longest duration is 292 years".into()),
            Value::Range(_) if *self == Self::DurationRange => {
                Some("give both ends a unit and put the shorter first, as in `1s..3s`".into())
            }
            number => (number.as_number()? > 0.0).then(|| format!("give it a unit: `{number}s` or `{number}ms`")),
        }
    }
}

fn duration(value: &Value) -> Option<Duration> {
    match *value {
        Value::Duration(duration) if duration.as_nanos() < limits::TIME.into() => Some(duration),
        Value::Int(0) => Some(Duration::ZERO),
        _ => None,
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const HUGE: f64 = f32::MAX as f64;
        match *self {
            Self::Bool => f.write_str("`true` or `false`"),
            Self::Int(i64::MIN, i64::MAX) => f.write_str("a whole number"),
            Self::Int(min, i64::MAX) => write!(f, "a whole number, {min} or more"),
            Self::Int(min, max) => write!(f, "a whole number from {min} to {max}"),
            Self::Float(min, max) if min <= -HUGE && max >= HUGE => f.write_str("a number"),
            Self::Float(min, max) if max >= HUGE => write!(f, "a number, {min} or more"),
            Self::Float(min, max) => write!(f, "a number from {min} to {max}"),
            Self::Text => f.write_str("text"),
            Self::Choice(ref words) => {
                let words: Vec<String> = words.iter().map(|word| format!("`{word}`")).collect();
                f.write_str(&words.join(" or "))
            }
            Self::Duration => f.write_str("a duration"),
            Self::DurationRange => f.write_str("a duration or a range of durations"),
            Self::Any => f.write_str("any value"),
        }
    }
}

/// Describes one setting of a task.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingSpec {
    pub(crate) name: Cow<'static, str>,
    pub(crate) value_type: ValueType,
    pub(crate) required: bool,
    pub(crate) default: Option<Value>,
    pub(crate) doc: Cow<'static, str>,
}

impl SettingSpec {
    /// The `key` of `key=value`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The values it accepts.
    pub fn value_type(&self) -> &ValueType {
        &self.value_type
    }

    /// Whether a tree must give it.
    pub fn is_required(&self) -> bool {
        self.required
    }

    /// What it is when a tree does not give it.
    pub fn default(&self) -> Option<&Value> {
        self.default.as_ref()
    }

    /// What it is for.
    pub fn doc(&self) -> &str {
        &self.doc
    }
}
