//! Delivers the signals that a crowd's agents send each other.
//!
//! That is done between frames, in the order of the senders' handles, so threads make no difference.

use alloc::vec::Vec;

use gumption_nodes::Recipient;
use gumption_script::value::EntityId;

use super::{
    agents::Crowd,
    handle::{BLOCK, Handle},
    letter::{Address, Letter},
};
use crate::task::Tasks;

impl<T: Tasks, D> Crowd<T, D> {
    /// Says which entity each agent is, for `send ... to=$entity`. By default it is its handle, as an [`EntityId`].
    ///
    /// A save does not hold this, so a crowd that comes [from one](Self::from_save) needs it again.
    pub fn set_entities(&mut self, entity_of: fn(Handle, &D) -> EntityId) {
        self.entity_of = entity_of;
    }

    pub(super) fn deliver_signals(&mut self) {
        if !self.blocks.iter().any(|block| block.backlog.has_mail) {
            return;
        }
        let mut letters = core::mem::take(&mut self.letters);
        self.collect(&mut letters);
        letters.sort_unstable_by_key(|letter| (letter.to, letter.order));
        for index in 0..if letters.is_empty() { 0 } else { self.slots } {
            self.hand_out(index, &mut letters);
        }
        letters.sort_unstable_by_key(|letter| letter.order);
        for Letter { sender, signal, .. } in letters.drain(..).filter(|letter| !letter.is_delivered) {
            self.blocks[sender / BLOCK]
                .row(sender % BLOCK)
                .report_undelivered(&self.behavior.engine().program, &signal);
        }
        self.letters = letters;
    }

    fn collect(&mut self, letters: &mut Vec<Letter>) {
        let program = &self.behavior.engine().program;
        for (number, block) in self.blocks.iter_mut().enumerate() {
            let slots = if core::mem::take(&mut block.backlog.has_mail) { block.cores.len() } else { 0 };
            for slot in 0..slots {
                let (mut row, sender) = (block.row(slot), number * BLOCK + slot);
                while let Some(signal) = row.take_sent(program) {
                    let to = match (signal.to, row.activity(program).shared_board()) {
                        (Recipient::Entity(entity), _) => Address::Entity(entity.0),
                        (_, board) => board.map_or(Address::Alone(sender), |board| Address::Squad(board.address())),
                    };
                    letters.push(Letter { to, order: letters.len(), sender, signal, is_delivered: false });
                }
            }
        }
    }

    /// Gives one agent its letters, which are sorted by address.
    fn hand_out(&mut self, index: usize, letters: &mut [Letter]) {
        let Some((handle, agent, data)) = self.at(index) else { return };
        let squad = agent.shared_board().map_or(Address::Alone(index), |board| Address::Squad(board.address()));
        let mut runs = [Address::Entity((self.entity_of)(handle, data).0), squad].map(|address| {
            letters.partition_point(|letter| letter.to < address)
                ..letters.partition_point(|letter| letter.to <= address)
        });
        let (program, now) = (&self.behavior.engine().program, agent.clock_at(self.clock));
        while let Some(run) =
            runs.iter_mut().filter(|run| run.start < run.end).min_by_key(|run| letters[run.start].order)
        {
            let (block, Letter { signal, is_delivered, .. }) =
                (&mut self.blocks[index / BLOCK], &mut letters[run.start]);
            block.wake(index % BLOCK, self.clock);
            block.row(index % BLOCK).signal(program, &signal.name, signal.value.clone(), now);
            (*is_delivered, run.start) = (true, run.start + 1);
        }
    }
}
