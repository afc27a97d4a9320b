//! The `compat_` functions, which compare and convert values as BehaviorTree.CPP does.

use core::fmt::{self, Write};

use crate::value::{
    Value::{self, Bool, Float, Int, Text},
    ValueType,
};

/// Numbers this near are equal.
pub(super) const GAP: f64 = f32::EPSILON as f64;

/// How BehaviorTree.CPP 4's `Switch` compares: as text, and then as the numbers that the texts spell.
pub(super) fn matches(a: &Value, b: &Value) -> bool {
    let spelt = |value: &Value| match value {
        Text(text) => text.parse().ok().filter(|_| !text.starts_with('+')),
        other => as_printed(other),
    };
    a == b || spelt(a).zip(spelt(b)).is_some_and(|(a, b)| (a - b).abs() <= GAP)
}

/// How version 3's does: as text alone.
pub(super) fn matches_as_text(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Text(text), Bool(truth)) | (Bool(truth), Text(text)) => is_printed(text, format_args!("{}", u8::from(*truth))),
        (Text(text), Int(int)) | (Int(int), Text(text)) => is_printed(text, format_args!("{int}")),
        (Text(text), Float(float)) | (Float(float), Text(text)) => is_printed(text, format_args!("{float:.6}")),
        (Float(_), Float(_)) => as_printed(a) == as_printed(b),
        (Text(_), _) | (_, Text(_)) => a == b,
        _ => number(a) == number(b),
    }
}

/// The number that is left of a value once that library has made text of it, with six decimals.
fn as_printed(value: &Value) -> Option<f64> {
    match *value {
        Float(float) if float.abs() < 1e15 => Some(libm::round(float * 1e6) / 1e6),
        _ => number(value).as_number(),
    }
}

/// Whether `value` prints as `text`. A tick may ask this, so it allocates nothing.
fn is_printed(text: &str, value: fmt::Arguments<'_>) -> bool {
    struct Expected<'a>(&'a str);

    impl Write for Expected<'_> {
        fn write_str(&mut self, part: &str) -> fmt::Result {
            self.0.strip_prefix(part).map(|rest| self.0 = rest).ok_or(fmt::Error)
        }
    }

    let mut expected = Expected(text);
    expected.write_fmt(value).is_ok() && expected.0.is_empty()
}

/// Text that spells a value of `other`'s type, as that value. Anything else stays as it is.
pub(super) fn like(value: &Value, other: &Value) -> Value {
    let read = |wanted: ValueType| wanted.accept_loosely(value);
    let float = || read(ValueType::Float(f64::MIN, f64::MAX));
    match (value, other) {
        (Text(_), Bool(_)) => read(ValueType::Bool),
        (Text(_), Int(_)) => read(ValueType::Int(i64::MIN, i64::MAX)).or_else(float),
        (Text(_), Float(_)) => float(),
        (Text(_), Value::Vector(_)) => read(ValueType::Vector),
        _ => None,
    }
    .unwrap_or_else(|| value.clone())
}

pub(super) fn number(value: &Value) -> Value {
    match value.unquoted() {
        Bool(truth) => Int(truth.into()),
        other => other,
    }
}

pub(super) fn whole(value: Value) -> Value {
    match value {
        Float(float) if float as i64 as f64 == float => Int(float as i64),
        other => other,
    }
}
