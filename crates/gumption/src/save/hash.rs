//! Hashes of state, which are the same on every platform.

use std::io;

use ciborium::Value as Cbor;
use gumption_nodes::{
    Recipient,
    api::{Field, Role, stream},
};
use gumption_script::value::Value;

use super::document::State;
use super::{document::Datum, plans};
use crate::{
    codec::Types,
    mailbox::Mailbox,
    state::{Activity, Control, Leaf},
    store::Cell,
};

/// A quick hash of a run of words. Saves hold it as their checksum, so it never changes.
#[derive(Default)]
pub(crate) struct Digest(u64);

impl Digest {
    pub(crate) fn of(bytes: &[u8]) -> u64 {
        let mut digest = Self::default();
        digest.bytes(bytes);
        digest.finish()
    }

    #[inline]
    pub(crate) fn word(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    pub(crate) fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        words.into_iter().for_each(|word| self.word(word));
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        self.word(bytes.len() as u64);
        self.words(words.iter().copied().map(u64::from_le_bytes).chain(rest.iter().map(|&byte| byte.into())));
    }

    pub(crate) fn data(&mut self, data: &impl serde::Serialize) {
        // What was written before an error is as good a part of the hash as any.
        _ = ciborium::into_writer(data, self);
    }

    /// The order of a map's entries does not count, since a `HashMap` has none.
    fn cbor(&mut self, value: &Cbor) {
        match value {
            Cbor::Map(entries) => {
                let entry = |(key, value): &(Cbor, Cbor)| {
                    let mut own = Self::default();
                    [key, value].into_iter().for_each(|part| own.cbor(part));
                    own.finish()
                };
                self.word(entries.iter().map(entry).fold(0, u64::wrapping_add));
            }
            Cbor::Array(items) => {
                self.word(items.len() as u64);
                items.iter().for_each(|item| self.cbor(item));
            }
            plain => self.data(plain),
        }
    }

    pub(crate) fn finish(mut self) -> u64 {
        stream::next(&mut self.0)
    }
}

impl io::Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.words(bytes.iter().map(|&byte| byte.into()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Takes in only what bears on an agent's future, so that a trace, or a save and a load, changes no hash.
pub(crate) struct StateHasher {
    pub digest: Digest,
    types: Types,
}

impl StateHasher {
    pub(crate) fn new() -> Self {
        Self { digest: Digest::default(), types: Types::current() }
    }

    pub(crate) fn value(&mut self, value: Option<&Value>) {
        let digest = &mut self.digest;
        digest.word(value.and_then(Value::sort).map_or(0, |sort| sort as u64 + 1));
        match value {
            Some(&Value::Bool(truth)) => digest.word(truth.into()),
            Some(&Value::Int(int)) => digest.word(int as u64),
            Some(Value::Float(float)) => digest.word(float.to_bits()),
            Some(Value::Text(text)) => digest.bytes(text.as_bytes()),
            Some(Value::Duration(duration)) => digest.word(duration.as_nanos() as u64),
            Some(Value::Vector(vector)) => digest.words(vector.map(|part| part.to_bits().into())),
            Some(Value::Entity(entity)) => digest.word(entity.0),
            Some(Value::Object(object)) => {
                let codec = self.types.by_id(object.as_any().type_id());
                digest.cbor(&codec.and_then(|(_, codec)| (codec.write)(object.as_any()).ok()).unwrap_or(Cbor::Null));
            }
            _ => {}
        }
    }

    pub(crate) fn agent(&mut self, agent: Activity<'_>) {
        let spare = if agent.core.is_between_runs() { agent.core.since } else { 0 };
        self.digest.words([agent.core.clock, agent.core.cursor, spare]);
        self.digest.words(agent.scaled_clock().map(|clock| clock.scale.0).filter(|_| agent.time_scale() != 1.0));
        self.level(agent, 0);
        let Some(store) = agent.store.filter(|_| !agent.program.shape.is_empty()) else { return };
        let random = agent.program.registers.random as usize;
        self.digest.words(agent.parts(0).1.get(random).copied());
        self.digest.words(agent.has_truce().then_some(1));
        if store.columns.is_empty() {
            return;
        }
        let has_signals = |mailbox: &&Mailbox| !(mailbox.waiting.is_empty() && mailbox.sent.is_empty());
        agent.mailbox().filter(has_signals).into_iter().for_each(|mailbox| self.mailbox(mailbox));
        let rows = agent.key_rows();
        if let Some(rows) = rows {
            // A shared blackboard has a hash of its own.
            let shares = rows.shared_board(agent.index).is_some();
            let keys = rows.row(agent.index).iter().zip(&rows.table.keys);
            keys.filter(|(_, key)| !(shares && key.is_shared)).for_each(|(value, _)| self.value(value.as_ref()));
        }
        let Some((frames, rows)) = agent.frames().zip(rows) else { return };
        for frame in frames.in_use() {
            self.digest.words([frame, frames.get(frame).parent, frames.get(frame).routine].map(u64::from));
            self.level(agent, frame);
            for address in rows.addresses_of(frame) {
                match &rows.cells(agent.index)[address - rows.table.own] {
                    Cell::Value(value) => self.value(value.as_ref()),
                    &Cell::Alias(address) => self.digest.word(!(address as u64)),
                }
            }
        }
    }

    fn mailbox(&mut self, Mailbox { waiting, sent }: &Mailbox) {
        self.digest.words([waiting.len() as u64, sent.len() as u64]);
        for waiting in waiting {
            self.digest.words([waiting.signal.into(), waiting.at]);
            self.value(waiting.value.as_ref());
        }
        for signal in sent {
            self.digest.bytes(signal.name.as_bytes());
            self.value(signal.value());
            self.digest.word(if let Recipient::Entity(entity) = signal.to {
                entity.0
            } else {
                (signal.to == Recipient::Squad).into()
            });
        }
    }

    fn level(&mut self, agent: Activity<'_>, frame: u32) {
        let (program, names, (core, words)) = (agent.program, agent.program.names(), agent.parts(frame));
        self.digest.word((core.control.0 & !(Control::SHARING | Control::LEFTOVER | Control::SCALED)).into());
        for lane in program.all_lanes() {
            let leaf = agent.leaf(frame, lane);
            // A copy has the hash of its original.
            self.digest.word((leaf.0 & !Leaf::INTERRUPTED).into());
            // Under any other leaf, the lane's time is only left over.
            let is_timed =
                matches!(program.op(leaf.pc()).role, Role::Action { .. } | Role::Wait | Role::Yield | Role::Call(_));
            if is_timed || leaf.has(Leaf::DONE | Leaf::RESTART) {
                let (sleep, cell) = agent.action(frame, leaf);
                // Only a sleeper's last tick counts, so an action has the same hash whether or not its task can sleep.
                let last_ticked = sleep.wake_at.map_or(0, |_| sleep.last_ticked);
                self.digest.words([agent.since(frame, lane), sleep.wake_at.to_bits(), last_ticked]);
                self.state(agent, frame, cell);
            }
        }
        names.customs.iter().for_each(|&site| self.state(agent, frame, program.site(site).cell));
        for (site, planner, progress) in agent.plans(frame) {
            let plan = plans::write(program, &planner.graph, progress, &mut |value| {
                self.value(Some(value));
                Datum::Bool(true)
            });
            self.digest.data(&(site, plan));
        }
        // Scratch words are left out. Those that a suspended tick has not reached hold what any earlier one left.
        program.states.iter().for_each(|state| self.digest.words(words[state.words.clone()].iter().copied()));
    }

    fn state(&mut self, agent: Activity<'_>, frame: u32, cell: u32) {
        if let Some(State::Saved(state)) = agent.state(&self.types, frame, cell) {
            self.digest.cbor(&state);
        }
        for (name, value) in agent.remembered(frame, cell) {
            self.digest.bytes(name.as_bytes());
            self.value(Some(value));
        }
    }
}
