//! An agent's blackboard, as the game and its tasks see it.

use alloc::{boxed::Box, format, string::String};
use core::{fmt, marker::PhantomData};

use gumption_script::{
    diagnostic::nearest,
    script::{ScriptError, Slots},
    value::{FromValue, Value, ValueType},
};

use crate::store::{Column, KeyRows};

/// One agent's blackboard.
///
/// The game reaches the entry tree's keys by name. A task usually gets its inputs as settings
/// (`walk to=$target`), and writes through an [`Output`].
///
/// ```
/// use gumption::{Behavior, Plain, Tree};
/// use std::time::Duration;
///
/// let tree = Tree::parse("tree medic\n  key $health int\n  set $health += 10")?;
/// let mut agent = Behavior::<Plain<()>>::new(&tree)?.spawn();
/// agent.blackboard().set("health", 40)?;
/// agent.tick(Duration::ZERO, &mut ());
/// assert_eq!(agent.blackboard().get("health"), Some(50));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Blackboard<'a> {
    /// `None` if the tree has no keys.
    pub(crate) rows: Option<&'a mut KeyRows>,
    pub(crate) row: usize,
    pub(crate) frame: u32,
}

impl<'a> Blackboard<'a> {
    #[inline(always)]
    pub(crate) fn of(columns: &'a mut [Column], row: usize, frame: u32) -> Self {
        Self { rows: KeyRows::of_mut(columns), row, frame }
    }

    /// A key's value, if it has one of type `V`.
    pub fn get<V: FromValue>(&self, key: &str) -> Option<V> {
        self.load(self.slot(key).ok()?)?.get()
    }

    /// Writes a key. It is an error if the tree has no such key, or declares it with another type.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), KeyError> {
        self.put(self.slot(key).map_err(|()| self.unknown(key))?, Some(value.into()))
    }

    /// Takes a key's value away.
    pub fn clear(&mut self, key: &str) -> Result<(), KeyError> {
        self.put(self.slot(key).map_err(|()| self.unknown(key))?, None)
    }

    /// Clears every key that holds an entity which is gone, those of subtrees and shared ones included.
    #[cfg(feature = "save")]
    #[doc(hidden)]
    pub fn forget_entities(&mut self, mut is_gone: impl FnMut(gumption_script::value::EntityId) -> bool) {
        let Some(rows) = &mut self.rows else { return };
        for address in 0..rows.table.own + rows.cells(self.row).len() {
            if matches!(rows.read(self.row, address), Some(&Value::Entity(entity)) if is_gone(entity)) {
                // Any key can be empty.
                _ = rows.write(self.row, address, None);
            }
        }
    }

    /// Takes up what has been written to its shared blackboard since the tick began.
    #[doc(hidden)]
    pub fn receive_shared(&mut self) {
        self.rows.iter_mut().for_each(|rows| rows.receive(self.row));
    }

    /// What the key behind an output holds now.
    pub fn read<V: FromValue>(&self, output: Output<V>) -> Option<V> {
        self.load(output.slot)?.get()
    }

    /// Writes the key behind an output; `None` clears it.
    ///
    /// The types were matched when the behavior was built, so this fails only if the value is
    /// outside the key's own, such as 2.5 for a whole number.
    pub fn write<V: Into<Value>>(&mut self, output: Output<V>, value: impl Into<Option<V>>) -> Result<(), KeyError> {
        self.put(output.slot, value.into().map(Into::into))
    }

    fn slot(&self, key: &str) -> Result<u32, ()> {
        self.rows.as_ref().and_then(|rows| rows.table.by_name.get(key).copied()).ok_or(())
    }

    fn unknown(&self, key: &str) -> KeyError {
        let near = nearest(key, self.rows.iter().flat_map(|rows| rows.table.by_name.keys()).map(|name| &**name));
        let hint = near.map_or(String::new(), |near| format!("; did you mean `${}`?", near.escape_debug()));
        KeyError { message: format!("the tree has no key `${}`{hint}", key.escape_debug()), is_unknown_key: true }
    }

    fn put(&mut self, slot: u32, value: Option<Value>) -> Result<(), KeyError> {
        let subject = |board: &Self, error: ScriptError| {
            error.describe(board.rows.as_ref().and_then(|rows| rows.table.subject(error)))
        };
        self.store(slot, value).map_err(|error| KeyError { message: subject(self, error), is_unknown_key: false })
    }

    /// The value in the form that a setting takes.
    pub(crate) fn fit_setting(&self, setting: u32, value: &Value, is_loose: bool) -> Result<Value, ScriptError> {
        let table = &self.rows.as_ref().ok_or(ScriptError::SettingMismatch(setting, None))?.table;
        let converted = || is_loose.then(|| table.convert_setting(setting, value)).flatten();
        table.fit_setting(setting, value).or_else(|error| converted().ok_or(error))
    }
}

#[doc(hidden)]
impl Slots for Blackboard<'_> {
    #[inline(always)]
    fn load(&self, slot: u32) -> Option<&Value> {
        self.rows.as_ref()?.load(self.row, self.frame, slot)
    }

    fn store(&mut self, slot: u32, value: Option<Value>) -> Result<(), ScriptError> {
        let rows = self.rows.as_mut().filter(|rows| rows.has(self.frame, slot)).ok_or(ScriptError::Unset(slot))?;
        rows.write(self.row, rows.address(self.row, self.frame, slot), value)
    }

    #[inline(always)]
    fn store_whole(&mut self, slot: u32, whole: i64) -> Result<(), ScriptError> {
        let is_done = self.rows.as_mut().is_some_and(|rows| rows.replace_whole(self.row, slot, whole));
        if is_done { Ok(()) } else { self.store(slot, Some(Value::Int(whole))) }
    }
}

impl fmt::Debug for Blackboard<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.rows.iter().flat_map(|rows| &rows.table.by_name);
        f.debug_map().entries(names.map(|(name, &slot)| (name, self.load(slot)))).finish()
    }
}

/// A task's setting that names a key for it to write: `find_food! into=$target`.
///
/// ```
/// use gumption::{Blackboard, EntityId, KeyError, Output};
///
/// struct Animal { nearest_food: Option<EntityId> }
///
/// #[gumption::tasks]
/// impl Animal {
///     fn find_food(&self, blackboard: &mut Blackboard, into: Output<EntityId>) -> Result<bool, KeyError> {
///         blackboard.write(into, self.nearest_food)?;
///         Ok(self.nearest_food.is_some())
///     }
/// }
/// ```
pub struct Output<V> {
    pub(crate) slot: u32,
    value: PhantomData<fn(V)>,
}

impl<V: FromValue> FromValue for Output<V> {
    fn value_type() -> ValueType {
        ValueType::Output(Some(Box::new(V::value_type())))
    }

    /// The checker hands over the key's slot.
    fn from_value(value: Value) -> Option<Self> {
        let Value::Int(slot) = value else { return None };
        Some(Self { slot: slot.try_into().ok()?, value: PhantomData })
    }
}

impl<V> Clone for Output<V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Output<V> {}

impl<V> fmt::Debug for Output<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Output").field(&self.slot).finish()
    }
}

/// A key could not be written: the tree has none of that name, or it holds another type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyError {
    message: String,
    is_unknown_key: bool,
}

impl KeyError {
    pub(crate) fn new(message: String, is_unknown_key: bool) -> Self {
        Self { message, is_unknown_key }
    }

    /// Whether the tree has no key of that name. If not, the value did not fit.
    pub fn is_unknown_key(&self) -> bool {
        self.is_unknown_key
    }
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl core::error::Error for KeyError {}
