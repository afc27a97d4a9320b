//! Hands a task its settings as Rust values.

use alloc::{borrow::Cow, vec::Vec};
use core::marker::PhantomData;

use gumption_script::value::{FromValue, SettingSpec, Value, ValueType};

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

impl Setting<Value> {
    /// A setting of a type that is known only at run time. Trees must give it.
    pub fn of_type(name: impl Into<Cow<'static, str>>, value_type: ValueType) -> Self {
        let setting = Self::new(name);
        Self { spec: SettingSpec { value_type, ..setting.spec }, ..setting }
    }

    /// Lets trees leave out a setting of a [dynamic](crate::Binding::dynamic) task.
    pub fn optional(mut self) -> Self {
        self.spec.required = false;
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
    fn read(arguments: &mut Arguments<'_>) -> Option<Self::Values>;
}

impl<V: FromValue> Settings for Setting<V> {
    type Values = V;

    fn declare(self, specs: &mut Vec<SettingSpec>) {
        specs.push(self.spec);
    }

    fn read(arguments: &mut Arguments<'_>) -> Option<V> {
        arguments.take()
    }
}

impl Settings for () {
    type Values = ();

    fn declare(self, _: &mut Vec<SettingSpec>) {}

    fn read(_: &mut Arguments<'_>) -> Option<()> {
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

            fn read(arguments: &mut Arguments<'_>) -> Option<Self::Values> {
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
pub struct Arguments<'a> {
    /// The value at an index: `None` if it cannot be had, and `Some(None)` if it was left out.
    source: &'a mut dyn FnMut(usize) -> Option<Option<Value>>,
    taken: usize,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(source: &'a mut dyn FnMut(usize) -> Option<Option<Value>>) -> Self {
        Self { source, taken: 0 }
    }

    /// The next one, as the type it was declared with.
    pub fn take<V: FromValue>(&mut self) -> Option<V> {
        self.taken += 1;
        (self.source)(self.taken - 1)?.map_or_else(V::absent, V::from_value)
    }
}
