//! Values

use std::{ffi::c_char, mem::MaybeUninit};

use gumption::{EntityId, Value};

use self::GumptionType::*;
use super::results::GumptionResult::*;
use crate::{
    arguments::{duration, flag, text, up_to},
    failure::Result,
};

/// The type of a value or of a setting.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GumptionType {
    /// No value: an empty key, or a setting that is left out.
    GUMPTION_TYPE_NONE = 0,
    /// In `as.boolean`.
    GUMPTION_TYPE_BOOL = 1,
    /// In `as.integer`.
    GUMPTION_TYPE_INT = 2,
    /// In `as.number`. It is finite.
    GUMPTION_TYPE_FLOAT = 3,
    /// In `as.text`. What C has no type for, such as the range `1s..3s`, is text too.
    GUMPTION_TYPE_TEXT = 4,
    /// In `as.seconds`.
    GUMPTION_TYPE_DURATION = 5,
    /// In `as.vector`. It is finite.
    GUMPTION_TYPE_VECTOR = 6,
    /// In `as.entity`.
    GUMPTION_TYPE_ENTITY = 7,
    /// Only for building trees: the `$key` named in `as.text`.
    GUMPTION_TYPE_KEY = 8,
    /// Only for building trees: the `(expression)` in `as.text`.
    GUMPTION_TYPE_EXPRESSION = 9,
    /// Only for declaring a setting: it takes any value.
    GUMPTION_TYPE_ANY = 10,
}

/// The contents of a value.
#[repr(C)]
#[derive(Clone, Copy)]
pub union GumptionContents {
    /// True or false.
    pub boolean: MaybeUninit<bool>,
    /// A whole number.
    pub integer: i64,
    /// Any number.
    pub number: f64,
    /// Text.
    pub text: *const c_char,
    /// A span of game time.
    pub seconds: f64,
    /// Three coordinates.
    pub vector: [f32; 3],
    /// The game's own number for one of its entities.
    pub entity: u64,
    /// Room for later types.
    pub reserved: [u64; 2],
}

/// The value of a key, a setting or a target. All zeroes is none.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct GumptionValue {
    /// Says which member of `as` to read.
    pub r#type: MaybeUninit<GumptionType>,
    /// The value.
    pub r#as: GumptionContents,
}

impl Default for GumptionValue {
    fn default() -> Self {
        Self::new(GUMPTION_TYPE_NONE, |_| {})
    }
}

impl GumptionValue {
    #[inline]
    fn new(value_type: GumptionType, fill: impl FnOnce(&mut GumptionContents)) -> Self {
        let mut contents = GumptionContents { reserved: [0; 2] };
        fill(&mut contents);
        Self { r#type: MaybeUninit::new(value_type), r#as: contents }
    }

    /// `keep` gives text a home.
    #[inline]
    pub(crate) fn of(value: Option<&Value>, keep: impl FnOnce(&str) -> *const c_char) -> Self {
        match value {
            None => gumption_none(),
            Some(&Value::Bool(boolean)) => gumption_bool(MaybeUninit::new(boolean)),
            Some(&Value::Int(integer)) => gumption_int(integer),
            Some(&Value::Float(number)) => gumption_float(number),
            Some(Value::Text(text)) => gumption_text(keep(text)),
            Some(Value::Duration(duration)) => gumption_duration(duration.as_secs_f64()),
            Some(&Value::Vector([x, y, z])) => gumption_vector(x, y, z),
            Some(&Value::Entity(EntityId(entity))) => gumption_entity(entity),
            Some(other) => gumption_text(keep(&other.to_string())),
        }
    }

    /// As a tree may hold it.
    ///
    /// # Safety
    ///
    /// The value is [well-formed](crate#safety).
    pub(crate) unsafe fn for_tree(self) -> Result<Option<Value>> {
        let contents = self.r#as;
        let finite = |number: f64| match number.is_finite() {
            true => Ok(number),
            false => Err(GUMPTION_ERROR_BAD_NUMBER.because(format_args!("a value cannot be {number}"))),
        };
        // SAFETY: a well-formed value's `type` is initialized, and the types are numbered up to this one with no gaps.
        let value_type = unsafe { up_to(GUMPTION_TYPE_ANY, self.r#type, "GumptionType") }?;
        // SAFETY: each arm reads the member that its type names. In a well-formed value that one is set, and its text
        // ends in a zero.
        Ok(Some(unsafe {
            match value_type {
                GUMPTION_TYPE_NONE => return Ok(None),
                GUMPTION_TYPE_BOOL => flag(contents.boolean).into(),
                GUMPTION_TYPE_INT => contents.integer.into(),
                GUMPTION_TYPE_FLOAT => finite(contents.number)?.into(),
                GUMPTION_TYPE_TEXT => text(contents.text, "as.text")?.into(),
                GUMPTION_TYPE_DURATION => duration(contents.seconds, "as.seconds")?.into(),
                GUMPTION_TYPE_VECTOR => {
                    contents.vector.into_iter().try_for_each(|part| finite(part.into()).map(drop))?;
                    contents.vector.into()
                }
                GUMPTION_TYPE_ENTITY => EntityId(contents.entity).into(),
                GUMPTION_TYPE_KEY => Value::Key(text(contents.text, "as.text")?.into()),
                GUMPTION_TYPE_EXPRESSION => Value::Expression(text(contents.text, "as.text")?.into()),
                GUMPTION_TYPE_ANY => return Err(GUMPTION_ERROR_BAD_ENUM.because("no value is of GUMPTION_TYPE_ANY")),
            }
        }))
    }

    /// As a key may hold it.
    ///
    /// # Safety
    ///
    /// The value is [well-formed](crate#safety).
    pub(crate) unsafe fn for_key(self) -> Result<Option<Value>> {
        // SAFETY: the caller promises that the value is well-formed.
        match unsafe { self.for_tree() }? {
            Some(Value::Key(_) | Value::Expression(_)) => {
                Err(GUMPTION_ERROR_WRONG_TYPE.because("only a node's setting can be a key or an expression"))
            }
            value => Ok(value),
        }
    }
}

/// No value. Writing it clears a key.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_none() -> GumptionValue {
    GumptionValue::default()
}

/// True or false.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_bool(boolean: MaybeUninit<bool>) -> GumptionValue {
    GumptionValue::new(GUMPTION_TYPE_BOOL, |contents| contents.boolean = boolean)
}

/// A whole number.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_int(integer: i64) -> GumptionValue {
    GumptionValue::new(GUMPTION_TYPE_INT, |contents| contents.integer = integer)
}

/// Any number.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_float(number: f64) -> GumptionValue {
    GumptionValue::new(GUMPTION_TYPE_FLOAT, |contents| contents.number = number)
}

/// Text. The value only points to it; the function that takes the value copies it.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_text(text: *const c_char) -> GumptionValue {
    GumptionValue::new(GUMPTION_TYPE_TEXT, |contents| contents.text = text)
}

/// A span of game time.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_duration(seconds: f64) -> GumptionValue {
    GumptionValue::new(GUMPTION_TYPE_DURATION, |contents| contents.seconds = seconds)
}

/// Three coordinates.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_vector(x: f32, y: f32, z: f32) -> GumptionValue {
    GumptionValue::new(GUMPTION_TYPE_VECTOR, |contents| contents.vector = [x, y, z])
}

/// One of the game's entities.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_entity(entity: u64) -> GumptionValue {
    GumptionValue::new(GUMPTION_TYPE_ENTITY, |contents| contents.entity = entity)
}

/// For a node's setting: the key with this name, without its `$`.
#[unsafe(no_mangle)]
pub extern "C" fn gumption_key(name: *const c_char) -> GumptionValue {
    GumptionValue::new(GUMPTION_TYPE_KEY, |contents| contents.text = name)
}

/// For a node's setting: an expression, such as "$health < 30".
#[unsafe(no_mangle)]
pub extern "C" fn gumption_expression(expression: *const c_char) -> GumptionValue {
    GumptionValue::new(GUMPTION_TYPE_EXPRESSION, |contents| contents.text = expression)
}
