//! What the text of a port stands for.

use alloc::format;

use super::markup::Attribute;
use crate::tree::{Setting, Value, value::variable_name};

/// A key for `{name}`, a variable for `<name>`, and else the text, or the number or truth value that it spells exactly.
pub(super) fn value(port: &str, text: &str) -> Value {
    let trimmed = text.trim();
    // Version 3 also wrote `${name}`.
    let braced = trimmed.strip_prefix('$').unwrap_or(trimmed).strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    match (braced.map(str::trim), variable_name(trimmed), Value::from_word(text)) {
        (key, ..) if key.unwrap_or(text) == "=" => Value::Key(port.into()),
        (Some(key), ..) if !key.is_empty() => Value::Key(key.into()),
        (_, Some(name), _) => Value::Variable(name.into()),
        (.., Ok(spelt @ (Value::Bool(_) | Value::Int(_) | Value::Float(_)))) if format!("{spelt}") == text => spelt,
        _ => text.into(),
    }
}

impl Attribute<'_> {
    pub(super) fn port(&self) -> Value {
        value(self.name, &self.value)
    }

    /// The port as a key's name, which needs no braces.
    pub(super) fn key(&self) -> Value {
        match self.port() {
            key @ Value::Key(_) => key,
            _ => Value::Key(self.text().into()),
        }
    }

    pub(super) fn setting(&self, value: Value) -> Setting {
        Setting { key: Some(alloc::string::String::from(self.name).into()), value, span: Some(self.span) }
    }
}
