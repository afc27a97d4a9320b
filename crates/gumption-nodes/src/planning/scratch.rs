//! The keys on which a search works. Each value is kept once, so a state is a few small numbers.

use alloc::vec::Vec;

use super::{
    graph::Key,
    index::{Index, hash},
};
use crate::api::*;

/// These come first in the table: no value, `false`, `true`, and the whole numbers from [`LEAST`].
const COMMON: usize = 3 + 320;
const LEAST: i64 = -64;

#[derive(Clone, Default)]
pub(super) struct Scratch {
    /// By key: the number of its value.
    pub ids: Vec<u32>,
    /// Each write's key and what that held before.
    pub trail: Vec<(u32, u32)>,
    values: Vec<Option<Value>>,
    index: Index,
    /// A round figure for those that are not common.
    pub bytes: usize,
}

impl Scratch {
    /// Lets go of the values, which may be the game's objects.
    pub(super) fn clear(&mut self) {
        self.values.truncate(COMMON);
        if self.values.is_empty() {
            self.values.extend([None, Some(false.into()), Some(true.into())]);
            self.values.extend((LEAST..).take(COMMON - 3).map(|whole| Some(Value::Int(whole))));
        }
        self.index.clear();
        self.bytes = 0;
    }

    pub(super) fn start_from(&mut self, ids: &[u32]) {
        self.ids.clear();
        self.ids.extend_from_slice(ids);
        self.trail.clear();
    }

    #[inline(always)]
    pub(super) fn value(&self, id: u32) -> &Option<Value> {
        &self.values[id as usize]
    }

    #[inline(always)]
    pub(super) fn id(&mut self, value: Option<Value>) -> u32 {
        match value {
            None => 0,
            Some(Value::Bool(truth)) => 1 + u32::from(truth),
            Some(Value::Int(whole)) if let Some(id) = common(whole) => id,
            Some(value) => self.rare(value),
        }
    }

    #[inline(never)]
    fn rare(&mut self, value: Value) -> u32 {
        let hash = match &value {
            Value::Int(whole) => hash([*whole as u64]),
            Value::Float(float) => hash([float.to_bits()]),
            Value::Text(text) => hash(text.bytes().map(u64::from)),
            Value::Duration(span) => hash([span.as_nanos() as u64]),
            Value::Vector(vector) => hash(vector.map(|part| part.to_bits().into())),
            Value::Entity(entity) => hash([entity.0]),
            _ => 0,
        };
        let found = self.index.find_or_add(hash, |rare| is_same(self.values[COMMON + rare].as_ref(), Some(&value)));
        if found.is_err() {
            self.bytes += 48 + value.as_text().map_or(0, str::len);
            self.values.push(Some(value));
        }
        let (Ok(rare) | Err(rare)) = found;
        COMMON as u32 + rare
    }

    #[inline(always)]
    fn write(&mut self, key: u32, id: u32) {
        let old = core::mem::replace(&mut self.ids[key as usize], id);
        if old != id {
            self.trail.push((key, old));
        }
    }

    /// Takes back the writes after the first so many.
    #[inline(always)]
    pub(super) fn undo(&mut self, writes: usize) {
        while self.trail.len() > writes
            && let Some((key, old)) = self.trail.pop()
        {
            self.ids[key as usize] = old;
        }
    }

    #[inline(always)]
    pub(super) fn with<'a>(&'a mut self, keys: &'a [Key]) -> impl Slots {
        Typed(self, keys)
    }

    /// Another state, for reading.
    pub(super) fn at<'a>(&'a self, ids: &'a [u32]) -> impl Slots {
        Earlier(self, ids)
    }
}

#[inline(always)]
fn common(whole: i64) -> Option<u32> {
    (LEAST..LEAST + COMMON as i64 - 3).contains(&whole).then(|| (whole - LEAST) as u32 + 3)
}

/// Unlike `==`, it tells 0 from -0, and finds a NaN the same as itself.
#[inline]
pub fn is_same(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(Value::Int(a)), Some(Value::Int(b))) => a == b,
        (Some(Value::Bool(a)), Some(Value::Bool(b))) => a == b,
        (Some(Value::Float(a)), Some(Value::Float(b))) => a.to_bits() == b.to_bits(),
        (Some(Value::Vector(a)), Some(Value::Vector(b))) => a.map(f32::to_bits) == b.map(f32::to_bits),
        _ => a == b,
    }
}

struct Typed<'a>(&'a mut Scratch, &'a [Key]);

impl Slots for Typed<'_> {
    #[inline(always)]
    fn load(&self, key: u32) -> Option<&Value> {
        self.0.value(self.0.ids[key as usize]).as_ref()
    }

    #[inline]
    fn store(&mut self, key: u32, value: Option<Value>) -> Result<(), ScriptError> {
        let keep =
            |value| self.1[key as usize].value_type.keep(value).map_err(|sort| ScriptError::KeyMismatch(key, sort));
        let value = value.map(keep).transpose()?;
        let id = self.0.id(value);
        self.0.write(key, id);
        Ok(())
    }

    #[inline(always)]
    fn store_whole(&mut self, key: u32, whole: i64) -> Result<(), ScriptError> {
        match (common(whole), &self.1[key as usize].value_type) {
            (Some(id), ValueType::Any | ValueType::Int(i64::MIN, i64::MAX)) => self.0.write(key, id),
            _ => return self.store(key, Some(Value::Int(whole))),
        }
        Ok(())
    }
}

struct Earlier<'a>(&'a Scratch, &'a [u32]);

impl Slots for Earlier<'_> {
    #[inline(always)]
    fn load(&self, key: u32) -> Option<&Value> {
        self.0.value(*self.1.get(key as usize)?).as_ref()
    }

    fn store(&mut self, key: u32, _: Option<Value>) -> Result<(), ScriptError> {
        Err(ScriptError::Unset(key))
    }
}
