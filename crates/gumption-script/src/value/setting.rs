//! What a setting may hold. Built-in nodes and the game's tasks describe theirs the same way.

use alloc::{borrow::Cow, boxed::Box, format, string::String, vec::Vec};
use core::{fmt, time::Duration};

use super::{
    data::{Sort, Value},
    quoting::Name,
    word::{DECIMAL_POINT, has_decimal_comma},
};
use crate::{
    diagnostic::{Fix, nearest},
    limits,
};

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
    /// A vector.
    Vector,
    /// An entity.
    Entity,
    /// An object of the Rust type with this name; of any type if the name is empty.
    Object(Cow<'static, str>),
    /// A `$key` that the task writes to, and the type of what it writes, if that is fixed.
    Output(Option<Box<ValueType>>),
    /// Anything, as it was written.
    Any,
}

impl ValueType {
    /// A [`Choice`](Self::Choice) of these words.
    pub fn choice(words: &[&'static str]) -> Self {
        Self::Choice(words.iter().copied().map(Cow::Borrowed).collect())
    }

    /// [`fit`](Self::fit) for a value from a file, where editors often save numbers as text.
    #[doc(hidden)]
    pub fn accept(&self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::Text, Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Duration(_)) => {
                Some(format!("{value}").into())
            }
            (Self::DurationRange, _) if let Value::Range(bounds) = value.unquoted() => {
                let (low, high) = (duration(&bounds[0].unquoted())?, duration(&bounds[1].unquoted())?);
                (low <= high).then(|| Value::Range(Box::new([low.into(), high.into()])))
            }
            _ => self.fit(value).or_else(|| self.fit(&value.unquoted())),
        }
    }

    /// [`accept`](Self::accept) for an imported task, whose file may say `1` for true and `1;0;2` for a vector.
    #[doc(hidden)]
    pub fn accept_loosely(&self, value: &Value) -> Option<Value> {
        self.accept(value).or_else(|| match (self, value.unquoted()) {
            (Self::Bool, Value::Int(int @ (0 | 1))) => Some((int == 1).into()),
            (Self::Vector, Value::Text(text)) => {
                let parts = text.split(';').map(|part| part.trim().parse().ok().filter(|part: &f32| part.is_finite()));
                parts.collect::<Option<Vec<f32>>>()?.try_into().ok().map(Value::Vector)
            }
            _ => None,
        })
    }

    /// The value in this type's own form, if it is one of this type's.
    #[doc(hidden)]
    #[inline]
    pub fn fit(&self, value: &Value) -> Option<Value> {
        let is_as_it_is = match (self, value) {
            (&Self::Int(min, max), Value::Int(int)) => (min..=max).contains(int),
            (Self::Int(..), &Value::Float(float)) if float as i64 as f64 == float && float.abs() < 1e18 => {
                return self.fit(&Value::Int(float as i64));
            }
            (&Self::Float(min, max), _) => {
                return value.as_number().filter(|n| (min..=max).contains(n)).map(Value::Float);
            }
            (Self::Duration | Self::DurationRange, _) => return duration(value).map(Value::Duration),
            (Self::Choice(words), Value::Text(text)) => {
                let word = words.iter().find(|word| word.eq_ignore_ascii_case(text))?;
                return Some(if **word == **text { value.clone() } else { word.as_ref().into() });
            }
            (Self::Object(name), Value::Object(object)) => name.is_empty() || name == object.type_name(),
            (Self::Any, _) => true,
            _ => self.sort().is_some() && self.sort() == value.sort(),
        };
        is_as_it_is.then(|| value.clone())
    }

    /// [`fit`](Self::fit) for a value that is to be kept in a key. The usual ones need no copy. The error is its sort.
    #[doc(hidden)]
    #[inline(always)]
    pub fn keep(&self, value: Value) -> Result<Value, Option<Sort>> {
        match (self, &value) {
            (Self::Any, Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Vector(_) | Value::Entity(_))
            | (Self::Bool, Value::Bool(_))
            | (Self::Any | Self::Text, Value::Text(_))
            | (Self::Vector, Value::Vector(_))
            | (Self::Entity, Value::Entity(_)) => Ok(value),
            (&Self::Int(min, max), Value::Int(int)) if (min..=max).contains(int) => Ok(value),
            (&Self::Float(min, max), Value::Float(float)) if (min..=max).contains(float) => Ok(value),
            _ => self.fit(&value).filter(|_| value.sort().is_some()).ok_or(value.sort()),
        }
    }

    /// The sort of all its values, if they have one.
    #[doc(hidden)]
    #[inline]
    pub fn sort(&self) -> Option<Sort> {
        Some(match self {
            Self::Bool => Sort::Bool,
            Self::Int(..) => Sort::Int,
            Self::Float(..) => Sort::Float,
            Self::Text | Self::Choice(_) => Sort::Text,
            Self::Duration | Self::DurationRange => Sort::Duration,
            Self::Vector => Sort::Vector,
            Self::Entity => Sort::Entity,
            Self::Object(_) => Sort::Object,
            Self::Output(_) | Self::Any => return None,
        })
    }

    /// Whether some value of this sort may fit. A float may be a whole number.
    #[doc(hidden)]
    #[inline]
    pub fn may_hold(&self, sort: Sort) -> bool {
        let is_number = |sort| matches!(sort, Sort::Int | Sort::Float);
        self.sort().is_none_or(|own| own == sort || (is_number(own) && is_number(sort)))
    }

    /// Whether some value of the other type may fit.
    #[doc(hidden)]
    pub fn may_take(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Object(a), Self::Object(b)) => a.is_empty() || b.is_empty() || a == b,
            _ => other.sort().is_none_or(|sort| self.may_hold(sort)),
        }
    }

    /// The values that may have been meant by one that [`accept`](Self::accept) refused.
    #[doc(hidden)]
    pub fn fixes_for(&self, value: &Value) -> Vec<Fix> {
        let guesses = match (self, value.unquoted()) {
            (_, Value::Text(text)) if has_decimal_comma(&text) => alloc::vec![text.replace(',', ".")],
            (Self::Choice(words), Value::Text(text)) => {
                let words = words.iter().map(|word| &**word);
                let near = nearest(&text, words.clone());
                words.filter(|&word| near.is_none_or(|near| near == word)).map(Into::into).collect()
            }
            (Self::DurationRange, Value::Range(bounds)) => alloc::vec![format!("{}..{}", bounds[1], bounds[0])],
            (Self::Duration | Self::DurationRange, number) => alloc::vec![format!("{number}s"), format!("{number}ms")],
            _ => Vec::new(),
        };
        let fits = |guess: &String| Value::from_word(guess).is_ok_and(|guess| self.accept(&guess).is_some());
        guesses.into_iter().filter(fits).map(Fix::SetValue).collect()
    }

    /// Some value of this type as `.bt` text, for a setting with this name.
    #[doc(hidden)]
    pub fn example(&self, setting: &str) -> String {
        match self {
            Self::Bool => "true".into(),
            &Self::Int(min, max) => format!("{}", 1.min(max).max(min)),
            &Self::Float(min, max) => format!("{}", 1_f64.min(max).max(min)),
            Self::Choice(words) if let Some(first) = words.first() => format!("{}", Name(first)),
            Self::Text | Self::Choice(_) => "\"\"".into(),
            Self::Duration | Self::DurationRange => "1s".into(),
            Self::Vector => "(vec(0, 0, 0))".into(),
            Self::Entity | Self::Object(_) | Self::Output(_) | Self::Any => format!("{}", Value::Key(setting.into())),
        }
    }

    /// How to mend a value that [`accept`](Self::accept) refused.
    #[doc(hidden)]
    pub fn help_for(&self, value: &Value) -> Option<String> {
        match value.unquoted() {
            Value::Text(text) if has_decimal_comma(&text) => Some(DECIMAL_POINT.into()),
            Value::Text(text) if let Self::Choice(words) = self => {
                nearest(&text, words.iter().map(|word| &**word)).map(|near| format!("did you mean `{near}`?"))
            }
            _ if !matches!(self, Self::Duration | Self::DurationRange) => None,
            Value::Duration(_) => Some("the longest duration is 292 years".into()),
            Value::Range(_) if *self == Self::DurationRange => {
                Some("give both ends a unit and put the shorter first, as in `1s..3s`".into())
            }
            number => (number.as_number()? > 0.0).then(|| format!("give it a unit: `{number}s` or `{number}ms`")),
        }
    }
}

#[inline]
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
            Self::Int(i64::MIN, max) => write!(f, "a whole number, {max} or less"),
            Self::Int(min, max) => write!(f, "a whole number from {min} to {max}"),
            Self::Float(min, max) if min <= -HUGE && max >= HUGE => f.write_str("a number"),
            Self::Float(min, max) if max >= HUGE => write!(f, "a number, {min} or more"),
            Self::Float(min, max) if min <= -HUGE => write!(f, "a number, {max} or less"),
            Self::Float(min, max) => write!(f, "a number from {min} to {max}"),
            Self::Text => f.write_str("text"),
            Self::Choice(ref words) => {
                let words: Vec<String> = words.iter().map(|word| format!("`{word}`")).collect();
                f.write_str(&words.join(" or "))
            }
            Self::Duration => f.write_str("a duration"),
            Self::DurationRange => f.write_str("a duration or a range of durations"),
            Self::Object(ref name) if !name.is_empty() => write!(f, "a `{name}`"),
            Self::Vector => Sort::Vector.fmt(f),
            Self::Entity => Sort::Entity.fmt(f),
            Self::Object(_) => Sort::Object.fmt(f),
            Self::Output(_) => f.write_str("a `$key` to write to"),
            Self::Any => f.write_str("any value"),
        }
    }
}

/// Describes one setting of a task.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingSpec {
    #[doc(hidden)]
    pub name: Cow<'static, str>,
    #[doc(hidden)]
    pub value_type: ValueType,
    #[doc(hidden)]
    pub required: bool,
    #[doc(hidden)]
    pub default: Option<Value>,
    #[doc(hidden)]
    pub doc: Cow<'static, str>,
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
