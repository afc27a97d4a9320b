//! Keeps an agent's copies of shared keys in step with their blackboard.

use alloc::sync::Arc;

use super::keys::{KeyRows, Source};
use crate::shared_blackboard::SharedBlackboard;

const NO_VERSION: usize = usize::MAX;

impl KeyRows {
    /// Links a row to a blackboard. The tree must have keys to share.
    pub(crate) fn share(&mut self, row: usize, board: &SharedBlackboard) {
        self.sources[row] = Source { board: Some(board.clone()), seen: NO_VERSION };
        // With every name in place, sending a value never allocates.
        let mut values = board.0.values.lock();
        for key in self.table.shared.iter().map(|&slot| &self.table.keys[slot as usize]) {
            let entry = values.entry(Arc::clone(&key.name)).or_default();
            if !entry.is_written && key.initial.is_some() {
                board.change(entry, key.initial.clone());
            }
        }
        drop(values);
        // A save may hold writes that were still on their way.
        self.send(row);
        self.receive(row);
    }

    pub(crate) fn unshare(&mut self, row: usize) {
        if let Some(source) = self.sources.get_mut(row) {
            *source = Source::default();
            self.unsent[row * self.table.own..][..self.table.own].fill(false);
        }
    }

    pub(crate) fn shared_board(&self, row: usize) -> Option<&SharedBlackboard> {
        self.sources.get(row)?.board.as_ref()
    }

    /// The version of its blackboard that a row has seen.
    pub(crate) fn seen(&self, row: usize) -> Option<(&SharedBlackboard, usize)> {
        Some((self.shared_board(row)?, self.sources[row].seen))
    }

    /// Brings a row's copies up to date, but for those it has yet to send.
    pub(crate) fn receive(&mut self, row: usize) {
        let Some((board, _)) = self.seen(row).filter(|(board, seen)| board.version() != *seen) else { return };
        let (board, table) = (board.clone(), Arc::clone(&self.table));
        let values = board.0.values.lock();
        self.sources[row].seen = board.version();
        for slot in table.shared.iter().map(|&slot| slot as usize) {
            let key = &table.keys[slot];
            if !self.unsent[row * table.own + slot] {
                self.row_mut(row)[slot] =
                    values.get(&key.name).and_then(|entry| key.value_type.fit(entry.value.as_ref()?));
            }
        }
    }

    /// Passes a value that a row has written on to its blackboard.
    pub(super) fn publish(&mut self, row: usize, slot: usize) {
        let Source { board: Some(board), seen } = &self.sources[row] else { return };
        let is_unsent = &mut self.unsent[row * self.table.own + slot];
        (*is_unsent, self.has_unsent) = (self.holds_back, self.has_unsent || self.holds_back);
        if !self.holds_back {
            board.write(&self.table.keys[slot].name, self.row(row)[slot].clone());
        }
        // Its copies may have moved on from the version that it saw, which a restore can bring back.
        if board.version() != *seen {
            self.sources[row].seen = NO_VERSION;
        }
    }

    fn send(&mut self, row: usize) {
        for index in 0..self.table.shared.len() {
            let slot = self.table.shared[index] as usize;
            if self.unsent[row * self.table.own + slot] {
                self.publish(row, slot);
            }
        }
    }

    /// Stops holding writes back, and sends every row's in order.
    pub(crate) fn send_all(&mut self) {
        self.holds_back = false;
        if core::mem::take(&mut self.has_unsent) {
            (0..self.sources.len()).for_each(|row| self.send(row));
        }
    }
}
