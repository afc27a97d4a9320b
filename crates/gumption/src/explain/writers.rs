//! Who last wrote each key, so that a check can name what made it true.

use alloc::{collections::BTreeMap, format, string::String};

use gumption_script::value::Value;

use super::outline::Outline;
use crate::state::Keys;

/// The game's writes show only by comparing keys around each of its calls, so only this many are compared.
const MOST_COMPARED: u32 = 256;

#[derive(Clone, Copy)]
pub(super) enum Writer {
    Node(u32),
    /// Between two ticks.
    Game,
    Unknown,
}

#[derive(Clone)]
struct Write {
    value: Option<Value>,
    writer: Writer,
    tick: u64,
}

/// It leaves out the keys of recursive calls, which do not last.
#[derive(Clone)]
pub(super) struct Writers {
    lasting: u32,
    by_slot: BTreeMap<u32, Write>,
}

impl Writers {
    pub(super) fn new(lasting: usize, keys: Keys<'_>) -> Self {
        let mut writers = Self { lasting: lasting as u32, by_slot: BTreeMap::new() };
        writers.compare(keys, Writer::Unknown, 0);
        writers
    }

    pub(super) fn note(&mut self, keys: Keys<'_>, slot: u32, writer: Writer, tick: u64) {
        if let Some((_, value)) = keys.get(slot).filter(|_| slot < self.lasting) {
            self.by_slot.insert(slot, Write { value: value.cloned(), writer, tick });
        }
    }

    /// Puts whatever has changed down to this writer.
    pub(super) fn compare(&mut self, keys: Keys<'_>, writer: Writer, tick: u64) {
        for slot in 0..self.lasting.min(MOST_COMPARED) {
            let Some((key, value)) = keys.get(slot) else { return };
            if self.last(slot, value).is_none() {
                // Other agents write a shared key too.
                let writer = if key.is_shared && matches!(writer, Writer::Game) { Writer::Unknown } else { writer };
                self.note(keys, slot, writer, tick);
            }
        }
    }

    /// ``, written by `set $a = 1` at tick 3``, if it is known who gave the key this value.
    pub(super) fn in_words(&self, slot: u32, value: Option<&Value>, outline: &Outline) -> Option<String> {
        let &Write { writer, tick, .. } = self.last(slot, value)?;
        let verb = if value.is_some() { "written" } else { "cleared" };
        match writer {
            Writer::Node(site) => Some(format!(", {verb} by {} at tick {tick}", outline.name(site))),
            Writer::Game => Some(format!(", {verb} by the game before tick {tick}")),
            Writer::Unknown => None,
        }
    }

    fn last(&self, slot: u32, value: Option<&Value>) -> Option<&Write> {
        self.by_slot.get(&slot).filter(|write| match (&write.value, value) {
            (Some(Value::Float(old)), Some(Value::Float(new))) => old.to_bits() == new.to_bits(),
            (Some(Value::Vector(old)), Some(Value::Vector(new))) => old.map(f32::to_bits) == new.map(f32::to_bits),
            (old, new) => old.as_ref() == new,
        })
    }
}
