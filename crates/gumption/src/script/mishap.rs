use alloc::{format, string::String, vec::Vec};

use super::Operator;
use crate::tree::{Sort, Value, ValueType};

/// What went wrong at run time. It is small and owns nothing, so that noting it allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mishap {
    BadScore(f64),
    TimeOverflow,
    NoSharedBlackboard,
    /// The key in this slot was read, but has no value.
    Unset(u32),
    /// A value of this sort does not fit the key in this slot.
    KeyMisfit(u32, Option<Sort>),
    /// A value of this sort does not fit this entry in the table of settings.
    SettingMisfit(u32, Option<Sort>),
    /// What was found, and what was wanted.
    Unexpected(Option<Sort>, Sort),
    Operands(Operator, [Option<Sort>; 3]),
    NoResult(Operator),
    /// The limit on the bytes of a text that is made, which was passed.
    LongText(usize),
    /// The limit on the bytes of text that one expression goes through, which was passed.
    MuchText(usize),
    /// The limit on recursive calls, which was reached.
    TooDeep(u32),
    /// The limit on those that are in progress at once.
    TooManyCalls(u32),
    /// A custom composite asked for a child that it does not have.
    NoSuchChild(usize),
}

impl Mishap {
    pub(crate) fn unexpected(found: &Value, wanted: Sort) -> Self {
        Self::Unexpected(found.sort(), wanted)
    }

    /// The same mishap, for a program in which keys and settings have other numbers.
    pub(crate) fn renumbered(self, key: impl FnOnce(u32) -> u32, setting: impl FnOnce(u32) -> u32) -> Self {
        match self {
            Self::Unset(slot) => Self::Unset(key(slot)),
            Self::KeyMisfit(slot, found) => Self::KeyMisfit(key(slot), found),
            Self::SettingMisfit(index, found) => Self::SettingMisfit(setting(index), found),
            other => other,
        }
    }

    /// `subject` is the name and type of the key or setting that it is about.
    pub(crate) fn describe(self, subject: Option<(&str, &ValueType)>) -> String {
        let (name, wanted) = subject.unwrap_or(("", &ValueType::Any));
        let name = name.escape_debug();
        let given = |found: Option<Sort>| match found {
            Some(sort) if !wanted.may_hold(sort) => format!("{sort}"),
            _ => "another value".into(),
        };
        match self {
            Self::BadScore(score) => format!("the score is {score}, but scores are from 0 to 1"),
            Self::TimeOverflow => "time overflowed: the clock cannot pass 292 years".into(),
            Self::NoSharedBlackboard => {
                "the agent had a shared blackboard when it was saved, and needs it again: call `share`".into()
            }
            Self::Unset(_) => format!("`${name}` has no value"),
            Self::KeyMisfit(_, found) => format!("`${name}` holds {wanted}, but was given {}", given(found)),
            Self::SettingMisfit(_, found) => format!("`{name}` must be {wanted}, but was given {}", given(found)),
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
            Self::TooDeep(limit) => {
                format!("the tree has called itself more deeply than the recursion limit of {limit}")
            }
            Self::TooManyCalls(limit) => {
                format!("the tree has reached its limit of {limit} recursive calls in progress at once")
            }
            Self::NoSuchChild(index) => format!("the node asked for its child {index}, which it does not have"),
        }
    }
}
