use alloc::{format, string::String, vec::Vec};

use super::operator::Operator;
use crate::value::{Sort, Value, ValueType};

/// What went wrong when a script ran. It is small and owns nothing, so that noting it allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScriptError {
    /// The key in this slot was read, but has no value.
    Unset(u32),
    /// A value of this sort does not fit the key in this slot.
    KeyMismatch(u32, Option<Sort>),
    /// A value of this sort does not fit this entry in the table of settings.
    SettingMismatch(u32, Option<Sort>),
    /// What was found, and what was wanted.
    Unexpected(Option<Sort>, Sort),
    Operands(Operator, [Option<Sort>; 3]),
    NoResult(Operator),
    /// The limit on the bytes of a text that is made, which was passed.
    LongText(usize),
    /// The limit on the bytes of text that one expression goes through, which was passed.
    MuchText(usize),
}

impl ScriptError {
    #[inline]
    pub fn unexpected(found: &Value, wanted: Sort) -> Self {
        Self::Unexpected(found.sort(), wanted)
    }

    /// The same error, for a program in which keys and settings have other numbers.
    pub fn renumbered(self, key: impl FnOnce(u32) -> u32, setting: impl FnOnce(u32) -> u32) -> Self {
        match self {
            Self::Unset(slot) => Self::Unset(key(slot)),
            Self::KeyMismatch(slot, found) => Self::KeyMismatch(key(slot), found),
            Self::SettingMismatch(index, found) => Self::SettingMismatch(setting(index), found),
            other => other,
        }
    }

    /// `subject` is the name and type of the key or setting that it is about.
    pub fn describe(self, subject: Option<(&str, &ValueType)>) -> String {
        let (name, wanted) = subject.unwrap_or(("", &ValueType::Any));
        let name = name.escape_debug();
        let given = |found: Option<Sort>| match found {
            Some(sort) if !wanted.may_hold(sort) => format!("{sort}"),
            _ => "another value".into(),
        };
        match self {
            Self::Unset(_) => format!("`${name}` has no value"),
            Self::KeyMismatch(_, found) => format!("`${name}` holds {wanted}, but was given {}", given(found)),
            Self::SettingMismatch(_, found) => format!("`{name}` must be {wanted}, but was given {}", given(found)),
            Self::Unexpected(Some(found), wanted) => format!("expected {wanted}, but this is {found}"),
            Self::Unexpected(None, wanted) => format!("expected {wanted}"),
            Self::Operands(operator, sorts) => {
                let sorts: Vec<_> = sorts.iter().flatten().map(|sort| format!("{sort}")).collect();
                format!("`{}` does not work on {}", operator.spelling(), sorts.join(" and "))
            }
            Self::NoResult(operator) => {
                format!(
                    "`{}` has no result for these values: it would be infinite, undefined or out of range",
                    operator.spelling()
                )
            }
            Self::LongText(limit) => format!("this would make a text longer than the text limit of {limit} bytes"),
            Self::MuchText(limit) => {
                format!("this goes through more text than the limit of {limit} bytes for one expression")
            }
        }
    }
}
