//! The keys of a behavior, each with its slot.

use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};

use gumption_script::{
    script::ScriptError,
    value::{Value, ValueType},
};

#[derive(Debug, Default)]
pub struct KeyTable {
    /// By slot: first those that every agent has, then those of a recursive call's frame.
    pub keys: Vec<KeyInfo>,
    /// How many every agent has.
    pub own: usize,
    /// The entry tree's keys, which are the ones that the game can name.
    pub by_name: BTreeMap<Arc<str>, u32>,
    /// Each signal's slot, which is true in the tick that hears it. The next slot is true while it waits for that tick.
    pub signals: BTreeMap<Arc<str>, u32>,
    /// The slots of the signals that wait in the agent's queue, each with the site of a node that takes it.
    pub queued: BTreeMap<u32, u32>,
    /// The named cooldowns.
    pub timers: BTreeMap<Arc<str>, Timer>,
    pub shared: Vec<u32>,
    /// The name and type of each setting that is read at run time.
    pub settings: Vec<(Arc<str>, ValueType)>,
}

/// The keys of a named cooldown. They hold nanoseconds.
#[derive(Clone, Copy, Debug)]
pub struct Timer {
    pub last_used: u32,
    /// If it is shared, that time is on the blackboard's clock. This is how far that is ahead of the agent's.
    pub offset: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct KeyInfo {
    pub name: Arc<str>,
    pub value_type: ValueType,
    pub initial: Option<Value>,
    pub is_shared: bool,
    /// The site that it belongs to; none for the entry tree's keys and for signals.
    pub owner: Option<u32>,
}

impl KeyTable {
    /// The key or setting that an error is about.
    pub fn subject(&self, error: ScriptError) -> Option<(&str, &ValueType)> {
        match error {
            ScriptError::Unset(slot) | ScriptError::KeyMismatch(slot, _) => {
                self.keys.get(slot as usize).map(|key| (&*key.name, &key.value_type))
            }
            ScriptError::SettingMismatch(setting, _) => {
                self.settings.get(setting as usize).map(|(name, value_type)| (&**name, value_type))
            }
            _ => None,
        }
    }

    /// The value in the form that a setting takes.
    pub fn fit_setting(&self, setting: u32, value: &Value) -> Result<Value, ScriptError> {
        self.settings[setting as usize].1.fit(value).ok_or(ScriptError::SettingMismatch(setting, value.sort()))
    }

    /// [`fit_setting`](Self::fit_setting) for an imported task, whose keys often hold numbers as text.
    pub fn convert_setting(&self, setting: u32, value: &Value) -> Option<Value> {
        self.settings[setting as usize].1.accept_loosely(value)
    }

    pub fn signal_name(&self, slot: u32) -> &str {
        self.keys[slot as usize].name.strip_prefix("on ").unwrap_or_default()
    }

    /// The key that all shared [`Timer`]s have as their offset.
    pub fn clock_offset(&self) -> Option<u32> {
        self.timers.values().find_map(|timer| timer.offset)
    }

    /// The keys of one frame.
    pub fn framed(&self) -> &[KeyInfo] {
        &self.keys[self.own..]
    }
}
