//! Hands a task its settings as Rust values.

use alloc::{borrow::Cow, string::String, vec::Vec};
use core::{marker::PhantomData, time::Duration};

use crate::tree::{SettingSpec, Value, ValueType};

/// A type that a task's setting can have.
///
/// ```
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
///         Some(if value == "run".into() { Gait::Run } else { Gait::Walk })
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a task's setting cannot be a `{Self}`",
    note = "settings are numbers, `bool`, `String`, `&str`, `Duration`, `Value`, an `Option` of those, or a type that implements `FromValue`"
)]
pub trait FromValue: Clone + Send + Sync + 'static {
    /// The values that a tree may give. Any other is an error before `from_value` is called.
    fn value_type() -> ValueType;

    /// Converts a value of that type. `None` makes it a build error all the same.
    fn from_value(value: Value) -> Option<Self>;

    /// What the task gets if the setting is not given and has no default. `None` makes it required.
    fn absent() -> Option<Self> {
        None
    }
}

macro_rules! from_value {
    ($($target:ty),+: $value_type:expr, $pattern:pat => $converted:expr) => {$(
        impl FromValue for $target {
            fn value_type() -> ValueType {
                $value_type
            }

            fn from_value(value: Value) -> Option<Self> {
                if let $pattern = value { $converted } else { None }
            }
        }
    )+};
}

fn int_type(min: impl TryInto<i64>, max: impl TryInto<i64>) -> ValueType {
    ValueType::Int(min.try_into().unwrap_or(i64::MIN), max.try_into().unwrap_or(i64::MAX))
}

from_value!(i8, i16, i32, isize, u8, u16, u32, u64, usize: int_type(Self::MIN, Self::MAX), Value::Int(int) => int.try_into().ok());
from_value!(i64: int_type(Self::MIN, Self::MAX), Value::Int(int) => Some(int));
from_value!(f32: ValueType::Float(Self::MIN.into(), Self::MAX.into()), Value::Float(float) => Some(float as f32));
from_value!(f64: ValueType::Float(Self::MIN, Self::MAX), Value::Float(float) => Some(float));
from_value!(bool: ValueType::Bool, Value::Bool(truth) => Some(truth));
from_value!(String: ValueType::Text, Value::Text(text) => Some(text));
from_value!(Duration: ValueType::Duration, Value::Duration(duration) => Some(duration));

impl FromValue for Value {
    fn value_type() -> ValueType {
        ValueType::Any
    }

    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
}

impl<V: FromValue> FromValue for Option<V> {
    fn value_type() -> ValueType {
        V::value_type()
    }

    fn from_value(value: Value) -> Option<Self> {
        V::from_value(value).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

/// Declares a setting of type `V` for a task in a [`Registry`](crate::Registry).
#[derive(Clone, Debug)]
#[must_use]
pub struct Setting<V> {
    spec: SettingSpec,
    value: PhantomData<fn() -> V>,
}

impl<V: FromValue> Setting<V> {
    /// A setting that trees must give, unless `V` is an `Option`.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        let required = V::absent().is_none();
        let spec =
            SettingSpec { name: name.into(), value_type: V::value_type(), required, default: None, doc: "".into() };
        Self { spec, value: PhantomData }
    }

    /// What it is when a tree does not give it.
    pub fn default(mut self, value: impl Into<Value>) -> Self {
        let value = value.into();
        // One that does not fit is kept, to be reported when a tree leans on it.
        self.spec.default = Some(self.spec.value_type.accept(&value).unwrap_or(value));
        self.spec.required = false;
        self
    }

    /// What it is for.
    pub fn doc(mut self, doc: impl Into<Cow<'static, str>>) -> Self {
        self.spec.doc = doc.into();
        self
    }
}

/// The settings of one task: a [`Setting`], or a tuple of up to eight.
pub trait Settings: 'static {
    /// The values that the task is handed, in the same shape.
    type Values: Clone + Send + Sync + 'static;

    #[doc(hidden)]
    fn declare(self, specs: &mut Vec<SettingSpec>);
    #[doc(hidden)]
    fn read(arguments: &mut Arguments) -> Option<Self::Values>;
}

impl<V: FromValue> Settings for Setting<V> {
    type Values = V;

    fn declare(self, specs: &mut Vec<SettingSpec>) {
        specs.push(self.spec);
    }

    fn read(arguments: &mut Arguments) -> Option<V> {
        arguments.take()
    }
}

impl Settings for () {
    type Values = ();

    fn declare(self, _: &mut Vec<SettingSpec>) {}

    fn read(_: &mut Arguments) -> Option<()> {
        Some(())
    }
}

macro_rules! settings_for_tuples {
    ($(($($index:tt $member:ident)+))+) => {$(
        impl<$($member: Settings),+> Settings for ($($member,)+) {
            type Values = ($($member::Values,)+);

            fn declare(self, specs: &mut Vec<SettingSpec>) {
                $(self.$index.declare(specs);)+
            }

            fn read(arguments: &mut Arguments) -> Option<Self::Values> {
                Some(($($member::read(arguments)?,)+))
            }
        }
    )+};
}

settings_for_tuples! {
    (0 A 1 B)
    (0 A 1 B 2 C)
    (0 A 1 B 2 C 3 D)
    (0 A 1 B 2 C 3 D 4 E)
    (0 A 1 B 2 C 3 D 4 E 5 F)
    (0 A 1 B 2 C 3 D 4 E 5 F 6 G)
    (0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H)
}

/// The checked values of one use of a task, in the order in which its settings were declared.
#[derive(Debug)]
pub struct Arguments {
    pub(crate) values: Vec<Option<Value>>,
    pub(crate) taken: usize,
}

impl Arguments {
    /// The next one, as the type it was declared with.
    pub fn take<V: FromValue>(&mut self) -> Option<V> {
        let value = self.values.get_mut(self.taken)?.take();
        self.taken += 1;
        value.map_or_else(V::absent, V::from_value)
    }
}
