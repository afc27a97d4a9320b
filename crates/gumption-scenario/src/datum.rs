//! Blackboard values as a scenario or the command line gives them.

use gumption::{Agent, Blackboard, EntityId, KeyError, Tasks, Value};

use crate::error::Error;

/// The readings of one value, the plainest first: `"2s"` is text, unless its key holds a duration. None clears a key.
#[derive(Clone, Default)]
pub struct Datum(Vec<Value>);

impl Datum {
    /// A value from JSON, which has no durations or entities.
    pub fn of(value: Value) -> Self {
        let other = match value {
            Value::Text(ref text) => text.parse().ok().filter(|spelt| matches!(spelt, Value::Duration(_))),
            Value::Int(id) => id.try_into().ok().map(|id| EntityId(id).into()),
            _ => None,
        };
        Self([value].into_iter().chain(other).collect())
    }

    /// A word from the command line, in which `1,0,2` is a vector.
    pub fn spelt(word: &str) -> Self {
        let parts: Option<Vec<f32>> =
            word.split(',').map(|part| part.trim().parse().ok().filter(|part: &f32| part.is_finite())).collect();
        let vector = parts.and_then(|parts| parts.try_into().ok()).map(Value::Vector);
        let is_plain =
            |value: &Value| matches!(value, Value::Bool(_) | Value::Duration(_)) || value.as_number().is_some();
        let mut datum = vector.or(word.parse().ok().filter(is_plain)).map(Self::of).unwrap_or_default();
        datum.0.push(word.into());
        datum
    }

    pub fn plainest(&self) -> Option<&Value> {
        self.0.first()
    }

    /// Gives a parameter the first reading that it can hold.
    pub fn write_parameter<T: Tasks>(&self, agent: &mut Agent<T>, name: &str) -> Result<(), KeyError> {
        self.write_with(|value| match value {
            Some(value) => agent.set_parameter(name, value),
            None => agent.blackboard().clear(name),
        })
    }

    /// Writes the first reading that the key can hold.
    pub fn write(&self, board: &mut Blackboard<'_>, key: &str) -> Result<(), KeyError> {
        self.write_with(|value| match value {
            Some(value) => board.set(key, value),
            None => board.clear(key),
        })
    }

    pub fn write_with(&self, mut set: impl FnMut(Option<Value>) -> Result<(), KeyError>) -> Result<(), KeyError> {
        let Some((first, others)) = self.0.split_first() else { return set(None) };
        let mut set = |value: &Value| set(Some(value.clone()));
        set(first).or_else(|error| others.iter().find_map(|other| set(other).ok()).ok_or(error))
    }

    /// Whether this is what a key holds. `3` and `3.0` are one number, as in JSON.
    pub fn is(&self, held: Option<&Value>) -> bool {
        let Some(held) = held else { return self.0.is_empty() };
        self.0.iter().any(|value| match (value, held) {
            (Value::Int(_), Value::Float(_)) | (Value::Float(_), Value::Int(_)) => {
                value.as_number() == held.as_number()
            }
            (Value::Text(text), Value::Range(_)) => text.parse::<Value>().is_ok_and(|range| range == *held),
            _ => value == held,
        })
    }
}

pub fn write_all(keys: &[(String, Datum)], board: &mut Blackboard<'_>) -> Result<(), Error> {
    keys.iter().try_for_each(|(key, datum)| datum.write(board, key)).map_err(|error| Error::new(error.to_string()))
}
