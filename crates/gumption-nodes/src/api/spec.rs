//! How a node is written, which parsing, checking, printing, the editor and the manual all read.

use alloc::borrow::Cow;
use core::fmt;

use gumption_script::value::{SettingSpec, Value, ValueType};

pub struct Spec {
    pub keyword: &'static str,
    pub children: Children,
    /// What it does, in a sentence.
    pub help: &'static str,
    pub head: Head,
    /// The setting that the head or a bare value fills. Unless the head is a [`Head::Value`], it may read keys.
    pub positional: Option<&'static str>,
    pub settings: &'static [SettingSpec],
    /// The others that may read keys.
    pub live: &'static [&'static str],
    /// The setting that names a task which offers targets. Settings that the node lacks are that task's.
    pub targets: Option<&'static str>,
    /// The `@label` on its line is another node's.
    pub takes_label: bool,
    /// The most that it does itself, which decides where it may stand.
    pub effect: Effect,
    pub child_limit: Option<ChildLimit>,
    /// The only keywords that it may stand under, and the error.
    pub only_under: Option<(&'static [&'static str], &'static str)>,
    /// The only keywords that may stand under it, and the error.
    pub only_over: Option<(&'static [&'static str], &'static str)>,
}

impl Spec {
    pub const fn new(keyword: &'static str, children: Children, effect: Effect, help: &'static str) -> Self {
        Self {
            keyword,
            children,
            help,
            head: Head::Nothing,
            positional: None,
            settings: &[],
            live: &[],
            targets: None,
            takes_label: false,
            effect,
            child_limit: None,
            only_under: None,
            only_over: None,
        }
    }
}

/// What must follow a keyword.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Head {
    Nothing,
    /// `run patrol`
    Name,
    /// `case "idle"`
    Value,
    /// `consider danger` or `consider $health`
    NameOrValue,
    /// `check $ammo > 0`
    Expression,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Children {
    None,
    NoneOrOne,
    One,
    OneOrTwo,
    Two,
    TwoOrThree,
    Some,
    Any,
}

impl fmt::Display for Children {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "no children",
            Self::NoneOrOne => "at most one child",
            Self::Any => "any children",
            Self::One => "one child",
            Self::OneOrTwo => "one or two children",
            Self::Two => "two children",
            Self::TwoOrThree => "two or three children",
            Self::Some => "at least one child",
        })
    }
}

/// From the least to the most.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Effect {
    /// It changes nothing, as a condition.
    Asks,
    /// It ends at once, as an instant.
    Instant,
    /// It may take time, as an action.
    Lasts,
}

/// The most that the nodes in a branch may do.
#[derive(Clone, Copy)]
pub struct ChildLimit {
    pub child: usize,
    pub effect: Effect,
    /// It follows "`wait` cannot stand here: ".
    pub rule: &'static str,
}

pub const COUNT: ValueType = ValueType::Int(0, i64::MAX);
pub const FRACTION: ValueType = ValueType::Float(0.0, 1.0);
pub const NUMBER: ValueType = ValueType::Float(f64::MIN, f64::MAX);
pub const KEY: ValueType = ValueType::Output(None);

pub const REACTIVE: SettingSpec = flag("reactive", "Start from the first child on every tick.");
pub const RESUME: SettingSpec = flag("resume", "After being displaced, start again where it was.");
pub const MEMORY: SettingSpec = flag("memory", "Go straight to the running child.");

/// The type of a setting that is one of these words.
macro_rules! one_of {
    ($($word:literal),+) => {{
        const WORDS: &[alloc::borrow::Cow<'static, str>] = &[$(alloc::borrow::Cow::Borrowed($word)),+];
        ValueType::Choice(alloc::borrow::Cow::Borrowed(WORDS))
    }};
}
pub(crate) use one_of;

pub const fn optional(name: &'static str, value_type: ValueType, doc: &'static str) -> SettingSpec {
    setting(name, value_type, false, None, doc)
}

pub const fn required(name: &'static str, value_type: ValueType, doc: &'static str) -> SettingSpec {
    setting(name, value_type, true, None, doc)
}

pub const fn preset(name: &'static str, value_type: ValueType, value: Value, doc: &'static str) -> SettingSpec {
    setting(name, value_type, false, Some(value), doc)
}

pub const fn flag(name: &'static str, doc: &'static str) -> SettingSpec {
    optional(name, ValueType::Bool, doc)
}

const fn setting(
    name: &'static str,
    value_type: ValueType,
    required: bool,
    default: Option<Value>,
    doc: &'static str,
) -> SettingSpec {
    SettingSpec { name: Cow::Borrowed(name), value_type, required, default, doc: Cow::Borrowed(doc) }
}
