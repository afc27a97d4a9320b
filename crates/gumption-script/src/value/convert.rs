//! Values as Rust types.

use alloc::{string::String, sync::Arc};
use core::{any::Any, time::Duration};

use super::{data::Value, object::EntityId, setting::ValueType};

/// A type that a task's setting can have, and that a key can be read as.
///
/// An enum of words can derive it, which writes much the same as this:
///
/// ```
/// # extern crate gumption_script as gumption;
/// use gumption::{FromValue, Value, ValueType};
///
/// #[derive(Clone, Copy)]
/// enum Gait { Walk, Run }
///
/// impl FromValue for Gait {
///     fn value_type() -> ValueType {
///         ValueType::choice(&["walk", "run"])
///     }
///
///     fn from_value(value: Value) -> Option<Self> {
///         Some(if value.as_text()? == "run" { Gait::Run } else { Gait::Walk })
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a task's setting cannot be a `{Self}`",
    note = "settings are numbers, `bool`, `String`, `&str`, `Duration`, `[f32; 3]`, `EntityId`, an `Arc` of any type, `Output`, `Value`, an `Option` of those, or a type that implements `FromValue`, which an enum of words can derive"
)]
pub trait FromValue: Clone + Send + Sync + 'static {
    /// The values that a tree may give. Any other is an error before `from_value` is called.
    fn value_type() -> ValueType;

    /// Converts a value of that type. `None` makes it a build error all the same.
    fn from_value(value: Value) -> Option<Self>;

    /// What the task gets if the setting is not given and has no default. `None` makes it required.
    #[doc(hidden)]
    fn absent() -> Option<Self> {
        None
    }
}

impl Value {
    /// The value as a `V`, if a setting of that type would take it.
    pub fn get<V: FromValue>(&self) -> Option<V> {
        V::from_value(V::value_type().fit(self)?)
    }
}

macro_rules! from_value {
    ($($target:ty),+: $value_type:expr, $pattern:pat => $converted:expr) => {$(
        impl FromValue for $target {
            #[inline]
            fn value_type() -> ValueType {
                $value_type
            }

            #[inline]
            fn from_value(value: Value) -> Option<Self> {
                if let $pattern = value { $converted } else { None }
            }
        }
    )+};
}

#[inline]
fn int_type(min: impl TryInto<i64>, max: impl TryInto<i64>) -> ValueType {
    ValueType::Int(min.try_into().unwrap_or(i64::MIN), max.try_into().unwrap_or(i64::MAX))
}

from_value!(i8, i16, i32, isize, u8, u16, u32, u64, usize: int_type(Self::MIN, Self::MAX), Value::Int(int) => int.try_into().ok());
from_value!(i64: int_type(Self::MIN, Self::MAX), Value::Int(int) => Some(int));
from_value!(f32: ValueType::Float(Self::MIN.into(), Self::MAX.into()), Value::Float(float) => Some(float as f32));
from_value!(f64: ValueType::Float(Self::MIN, Self::MAX), Value::Float(float) => Some(float));
from_value!(bool: ValueType::Bool, Value::Bool(truth) => Some(truth));
from_value!(String: ValueType::Text, Value::Text(text) => Some((*text).into()));
from_value!(Arc<str>: ValueType::Text, Value::Text(text) => Some(text));
from_value!([f32; 3]: ValueType::Vector, Value::Vector(vector) => Some(vector));
from_value!(EntityId: ValueType::Entity, Value::Entity(entity) => Some(entity));
from_value!(Duration: ValueType::Duration, Value::Duration(duration) => Some(duration));

/// Any of the game's types, which only a key can supply.
impl<O: Any + Send + Sync> FromValue for Arc<O> {
    #[inline]
    fn value_type() -> ValueType {
        ValueType::Object(core::any::type_name::<O>().into())
    }

    #[inline]
    fn from_value(value: Value) -> Option<Self> {
        if let Value::Object(object) = value { object.downcast() } else { None }
    }
}

impl FromValue for Value {
    #[inline]
    fn value_type() -> ValueType {
        ValueType::Any
    }

    #[inline]
    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}

impl<V: FromValue> FromValue for Option<V> {
    #[inline]
    fn value_type() -> ValueType {
        V::value_type()
    }

    #[inline]
    fn from_value(value: Value) -> Option<Self> {
        V::from_value(value).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}
