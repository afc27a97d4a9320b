//! Values for the entry tree's parameters, which an agent keeps as keys.

use alloc::format;

use gumption_script::value::{Value, ValueType};

use crate::{blackboard::KeyError, program::Program, state::Row};

/// Writes a key of the entry tree, and explains a parameter that is not one.
pub(crate) fn set_parameter(program: &Program, mut row: Row<'_>, name: &str, value: Value) -> Result<(), KeyError> {
    if program.tree.main().parameters().any(|(other, default)| other == name && default.is_some()) {
        let message = format!("`{name}` is fixed at its default; build the behavior with it as a per-agent parameter");
        return Err(KeyError::new(message, true));
    }
    // A key with a whole number as its default has no type, so that it can take a fraction.
    let key = program.keys.by_name.get(name).map(|&slot| &program.keys.keys[slot as usize]);
    if key.is_some_and(|key| key.value_type == ValueType::Any && matches!(key.initial, Some(Value::Int(_))))
        && !matches!(value, Value::Int(_) | Value::Float(_))
    {
        return Err(KeyError::new(format!("`{name}` must be a number, but is {value}"), false));
    }
    row.blackboard().set(name, value)
}
