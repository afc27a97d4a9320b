//! The values of the keys, for each agent of a store.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use gumption_nodes::api::{KeyInfo, KeyTable};
use gumption_script::{
    script::ScriptError,
    value::{Value, ValueType},
};

use super::rows::Rows;
use crate::shared_blackboard::SharedBlackboard;

/// Where a value is kept: an agent's own slot, or past those, a cell of one of its frames.
pub(crate) type Address = usize;

/// A key of a recursive call.
#[derive(Clone)]
pub(crate) enum Cell {
    Value(Option<Value>),
    /// A parameter that was passed a key.
    Alias(Address),
}

#[derive(Clone, Default)]
pub(super) struct Source {
    pub board: Option<SharedBlackboard>,
    /// The blackboard's version when it was last read.
    pub seen: usize,
}

#[derive(Clone)]
pub(crate) struct KeyRows {
    pub table: Arc<KeyTable>,
    values: Vec<Option<Value>>,
    /// For each row, its frames' cells. Empty if frames have no keys.
    spills: Vec<Vec<Cell>>,
    /// Marks the values that a reload must not replace with a new `initial`.
    pub written: Vec<bool>,
    /// By row: whether a value may have changed since [`take_change`](Self::take_change).
    changed: Vec<bool>,
    /// These two are empty if no key is shared. `unsent` marks the values that their blackboard has yet to get.
    pub(super) sources: Vec<Source>,
    pub unsent: Vec<bool>,
    /// Whether any row may have something to send.
    pub has_unsent: bool,
    /// Other threads are reading the shared blackboards, so writes to them must wait.
    pub holds_back: bool,
}

impl KeyRows {
    pub(crate) fn new(table: Arc<KeyTable>) -> Self {
        let (values, spills, written, changed, sources, unsent) = Default::default();
        Self { table, values, spills, written, changed, sources, unsent, has_unsent: false, holds_back: false }
    }

    /// The values of the keys that every agent has.
    #[inline(always)]
    pub(crate) fn row(&self, row: usize) -> &[Option<Value>] {
        &self.values[row * self.table.own..][..self.table.own]
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [Option<Value>] {
        self.changed[row] = true;
        &mut self.values[row * self.table.own..][..self.table.own]
    }

    #[inline]
    pub(crate) fn has(&self, frame: u32, slot: u32) -> bool {
        (slot as usize) < if frame == 0 { self.table.own } else { self.table.keys.len() }
    }

    /// Where a slot leads in a frame. Frames are numbered from 1.
    #[inline]
    pub(crate) fn address(&self, row: usize, frame: u32, slot: u32) -> Address {
        let Some(offset) = (slot as usize).checked_sub(self.table.own) else { return slot as Address };
        let cell = (frame as usize - 1) * self.table.framed().len() + offset;
        if let Cell::Alias(address) = self.spills[row][cell] { address } else { self.table.own + cell }
    }

    #[inline]
    pub(crate) fn read(&self, row: usize, address: Address) -> Option<&Value> {
        match address.checked_sub(self.table.own).map(|cell| &self.spills[row][cell]) {
            None => self.row(row)[address].as_ref(),
            Some(Cell::Value(value)) => value.as_ref(),
            Some(Cell::Alias(_)) => None,
        }
    }

    #[inline(always)]
    pub(crate) fn load(&self, row: usize, frame: u32, slot: u32) -> Option<&Value> {
        let (index, width) = (slot as usize, self.table.own);
        if index < width { self.values[row * width + index].as_ref() } else { self.load_framed(row, frame, slot) }
    }

    /// For a slot that every agent has.
    #[inline(always)]
    pub(crate) fn load_own(&self, row: usize, slot: u32) -> Option<&Value> {
        self.values.get(row * self.table.own + slot as usize)?.as_ref()
    }

    #[inline(never)]
    fn load_framed(&self, row: usize, frame: u32, slot: u32) -> Option<&Value> {
        // An output that a game has carried over from another behavior leads nowhere.
        self.has(frame, slot).then(|| self.read(row, self.address(row, frame, slot))).flatten()
    }

    /// Says whether that was all there was to do: the key is the agent's own, had a whole number, and can hold this one.
    #[inline(always)]
    pub(crate) fn replace_whole(&mut self, row: usize, slot: u32, whole: i64) -> bool {
        let (slot, own) = (slot as usize, self.table.own);
        let fits = |key: &KeyInfo| match key.value_type {
            ValueType::Int(least, most) => !key.is_shared && (least..=most).contains(&whole),
            ValueType::Any => !key.is_shared,
            _ => false,
        };
        if slot < own
            && self.table.keys.get(slot).is_some_and(fits)
            && let Some(Value::Int(old)) = &mut self.values[row * own + slot]
        {
            (*old, self.written[row * own + slot], self.changed[row]) = (whole, true, true);
            return true;
        }
        false
    }

    pub(crate) fn write(&mut self, row: usize, address: Address, value: Option<Value>) -> Result<(), ScriptError> {
        let own = self.table.own;
        let cell = address.checked_sub(own);
        let slot = cell.map_or(address, |cell| own + cell % self.table.framed().len());
        let key = &self.table.keys[slot];
        let keep = |value| key.value_type.keep(value).map_err(|sort| ScriptError::KeyMismatch(slot as u32, sort));
        let value = value.map(keep).transpose()?;
        match cell {
            Some(cell) => self.spills[row][cell] = Cell::Value(value),
            None => (self.values[row * own + slot], self.written[row * own + slot]) = (value, true),
        }
        self.changed[row] = true;
        if key.is_shared {
            self.publish(row, slot);
        }
        Ok(())
    }

    /// Nothing hears of it, so it must be undone before the tick goes on.
    pub(crate) fn swap(&mut self, row: usize, address: Address, value: &mut Option<Value>) {
        match address.checked_sub(self.table.own).map(|cell| &mut self.spills[row][cell]) {
            None => core::mem::swap(&mut self.values[row * self.table.own + address], value),
            Some(Cell::Value(own)) => core::mem::swap(own, value),
            Some(Cell::Alias(_)) => {}
        }
    }

    #[inline(always)]
    pub(crate) fn take_change(&mut self, row: usize) -> bool {
        self.changed.get_mut(row).filter(|changed| **changed).map(core::mem::take).is_some()
    }

    /// The addresses of a frame's own cells.
    pub(crate) fn addresses_of(&self, frame: u32) -> core::ops::Range<Address> {
        let width = self.table.framed().len();
        let start = self.table.own + (frame as usize - 1) * width;
        start..start + width
    }

    /// The cells of a row's frames, which are at the addresses after its own keys.
    #[cfg(feature = "save")]
    pub(crate) fn cells(&self, row: usize) -> &[Cell] {
        self.spills.get(row).map_or(&[], |cells| cells)
    }

    /// All the values that are a row's own: those of its frames too, and none of a shared blackboard's.
    #[cfg(feature = "save")]
    pub(crate) fn own_values_mut(&mut self, row: usize) -> impl Iterator<Item = &mut Value> {
        let (is_linked, own) = (self.shared_board(row).is_some(), self.table.own);
        let keys = self.values[row * own..][..own].iter_mut().zip(&self.table.keys);
        let cells = self.spills.get_mut(row).into_iter().flatten();
        let cells = cells.filter_map(|cell| if let Cell::Value(value) = cell { Some(value) } else { None });
        keys.filter(move |(_, key)| !(is_linked && key.is_shared)).map(|(value, _)| value).chain(cells).flatten()
    }

    /// Gives a frame fresh keys, and then its arguments, each with its parameter's slot.
    pub(crate) fn start_frame(&mut self, row: usize, frame: u32, arguments: impl Iterator<Item = (u32, Cell)>) {
        let (addresses, own) = (self.addresses_of(frame), self.table.own);
        let Some(spill) = self.spills.get_mut(row) else { return };
        spill.resize(spill.len().max(addresses.end - own), Cell::Value(None));
        let cells = &mut spill[addresses.start - own..addresses.end - own];
        for (cell, key) in cells.iter_mut().zip(self.table.framed()) {
            *cell = Cell::Value(key.initial.clone());
        }
        for (slot, argument) in arguments {
            cells[slot as usize - own] = argument;
        }
    }
}

impl Rows for KeyRows {
    fn add_row(&mut self) {
        let own = &self.table.keys[..self.table.own];
        self.values.extend(own.iter().map(|key| key.initial.clone()));
        self.written.resize(self.values.len(), false);
        self.changed.add_row();
        if !self.table.framed().is_empty() {
            self.spills.push(Vec::new());
        }
        if !self.table.shared.is_empty() {
            self.sources.push(Source::default());
            self.unsent.resize(self.values.len(), false);
        }
    }

    fn set_capacity(&mut self, rows: usize) {
        self.values.set_capacity(rows * self.table.own);
        self.written.set_capacity(rows * self.table.own);
        self.changed.set_capacity(rows);
        if !self.table.framed().is_empty() {
            self.spills.set_capacity(rows);
        }
        if !self.table.shared.is_empty() {
            self.sources.set_capacity(rows);
            self.unsent.set_capacity(rows * self.table.own);
        }
    }

    fn clear_row(&mut self, row: usize) {
        self.unshare(row);
        for (value, key) in self.values[row * self.table.own..].iter_mut().zip(&self.table.keys[..self.table.own]) {
            value.clone_from(&key.initial);
        }
        self.written[row * self.table.own..][..self.table.own].fill(false);
        self.spills.get_mut(row).into_iter().for_each(Vec::clear);
    }

    fn swap_row(&mut self, row: usize, other: &mut dyn Rows, other_row: usize) {
        let Some(other) = other.downcast_mut::<Self>() else { return };
        let own = self.table.own;
        self.written[row * own..][..own].swap_with_slice(&mut other.written[other_row * own..][..own]);
        self.row_mut(row).swap_with_slice(other.row_mut(other_row));
        if !self.spills.is_empty() {
            self.spills.swap_row(row, &mut other.spills, other_row);
        }
        if !self.sources.is_empty() {
            self.sources.swap_row(row, &mut other.sources, other_row);
        }
    }

    fn duplicate(&self) -> Box<dyn Rows> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, other: &dyn Rows) {
        let Some(Self { table: _, values, spills, written, changed, sources, unsent, has_unsent, holds_back: _ }) =
            other.downcast()
        else {
            return;
        };
        self.values.clone_from(values);
        self.spills.clone_from(spills);
        self.written.clone_from(written);
        self.changed.clone_from(changed);
        self.sources.clone_from(sources);
        self.unsent.clone_from(unsent);
        self.has_unsent = *has_unsent;
    }

    #[cfg(feature = "debug")]
    fn copy_row(&mut self, row: usize, other: &dyn Rows, other_row: usize) {
        let Some(other) = other.downcast::<Self>() else { return };
        let own = self.table.own;
        self.row_mut(row).clone_from_slice(other.row(other_row));
        self.written[row * own..][..own].copy_from_slice(&other.written[other_row * own..][..own]);
        if !self.spills.is_empty() {
            self.spills[row].clone_from(&other.spills[other_row]);
        }
        if !self.sources.is_empty() {
            self.sources[row].clone_from(&other.sources[other_row]);
            self.unsent[row * own..][..own].copy_from_slice(&other.unsent[other_row * own..][..own]);
        }
    }

    fn bytes(&self) -> usize {
        let marks = self.written.bytes() + self.changed.bytes() + self.unsent.bytes();
        self.values.bytes() + self.spills.bytes() + self.sources.bytes() + marks
    }
}
