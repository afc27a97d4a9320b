//! What the text of a port stands for.

use alloc::{format, string::String};

use gumption_script::value::{Value, variable_name};

use super::markup::Attribute;
use crate::tree::Setting;

/// The `name` of `{name}`.
pub(super) fn braced(text: &str) -> Option<&str> {
    Some(text.trim().strip_prefix('{')?.strip_suffix('}')?.trim()).filter(|name| !name.is_empty())
}

/// A key for `{name}`, a variable for `<name>`, and else the text itself.
fn literal(port: &str, text: &str) -> Value {
    match (braced(text), variable_name(text.trim())) {
        (Some("="), _) => Value::Key(port.into()),
        (Some(key), _) => Value::Key(key.into()),
        (_, Some(name)) => Value::Variable(name.into()),
        _ => text.into(),
    }
}

/// In a task's port a bare `=` is a key too, and text is the number or truth value that it spells exactly.
pub(super) fn value(port: &str, text: &str) -> Value {
    match Value::from_word(text) {
        _ if text == "=" => Value::Key(port.into()),
        Ok(spelt @ (Value::Bool(_) | Value::Int(_) | Value::Float(_))) if format!("{spelt}") == text => spelt,
        _ => literal(port, text),
    }
}

/// In a subtree's port of version 4, text is the number that it spells in any way.
pub(super) fn argument(port: &str, text: &str) -> Value {
    match Value::from_word(text) {
        Ok(number @ (Value::Int(_) | Value::Float(_))) if !text.starts_with('+') => number,
        _ => literal(port, text),
    }
}

impl Attribute<'_> {
    pub(super) fn port(&self) -> Value {
        value(self.name, &self.value)
    }

    pub(super) fn literal(&self) -> Value {
        literal(self.name, &self.value)
    }

    /// A task's port that is read as text.
    pub(super) fn text_port(&self) -> Value {
        if self.value == "=" { self.port() } else { self.literal() }
    }

    /// The port as a key's name, which needs no braces.
    pub(super) fn key(&self) -> Value {
        match self.port() {
            key @ Value::Key(_) => key,
            _ => Value::Key(self.text().into()),
        }
    }

    /// Version 3 also writes `{name}` as `${name}`.
    pub(super) fn drop_dollar(&mut self) {
        if let Some(rest) = self.text().strip_prefix('$').filter(|rest| braced(rest).is_some()) {
            self.value = String::from(rest).into();
        }
    }

    pub(super) fn setting(&self, value: Value) -> Setting {
        Setting { key: Some(String::from(self.name).into()), value, span: Some(self.span) }
    }
}

/// The flags that link a subtree's other keys to its caller's.
pub(super) const AUTOREMAP: [&str; 3] = ["_autoremap", "__autoremap", "__shared_blackboard"];
