//! How the steady tick gets past an op with no call of [`Step::steady`](super::step::Step::steady): the same rule,
//! worked out for one running child, as a few comparisons.

use alloc::vec::Vec;

use super::{
    go::Go,
    state::{FieldType, Slot, State},
};

/// A test of one of an agent's words.
#[derive(Clone, Copy)]
pub enum Condition {
    Equals {
        word: u32,
        mask: u64,
        bits: u64,
    },
    Below {
        word: u32,
        mask: u64,
        bits: u64,
    },
    /// The clock is less than `length` past a time.
    Within {
        word: u32,
        length: u64,
    },
    /// The same, or with `is_over` the opposite, for a time that may be missing.
    WithinAny {
        word: u32,
        length: u64,
        is_over: bool,
    },
}

/// A word in which an op keeps what follows from the keys. It is zero again once any has been written, and no save or
/// hash has it.
#[derive(Clone, Copy)]
pub struct Memo(pub u32);

/// What an op's way depends on.
#[derive(Clone, Copy)]
pub enum Need {
    State(Condition),
    /// No such signal waits.
    NoSignal(u32),
    /// `steady` must be asked.
    Steady,
    /// [`Step::pass`](super::step::Step::pass) runs the ops up to there in one go, for so many steps. If it stops, it has
    /// taken all but one, and control is at the op's next.
    Pass(u32, Option<Memo>),
}

/// What is known of a tick before it is run.
#[derive(Clone, Copy)]
pub struct Bearing {
    /// Of the op's ways out, the one that gets nearest to the running child.
    pub likely: Go,
    /// If the op's own node is the one that watches: the child that runs.
    pub running: Option<usize>,
    /// The watch starts at this op.
    pub is_first: bool,
    /// What runs must not be interrupted.
    pub is_held: bool,
}

/// Where an op most likely leads.
pub struct Way {
    pub go: Go,
    /// Unless these hold, the op must be run.
    pub presumes: Vec<Condition>,
    /// If this does not hold, `steady` may know another way.
    pub needs: Option<Need>,
}

impl Way {
    pub fn to(go: Go) -> Self {
        Self { go, presumes: Vec::new(), needs: None }
    }

    pub fn needing(self, need: Need) -> Self {
        Self { needs: Some(need), ..self }
    }

    pub fn presuming(mut self, conditions: impl IntoIterator<Item = Condition>) -> Self {
        self.presumes.extend(conditions);
        self
    }
}

impl<S: State> Slot<S> {
    /// These fields, which share a word, are as in `state`.
    pub fn is_like(self, state: S, fields: &[&str]) -> Condition {
        let mut words = alloc::vec![0; S::SPEC.words];
        state.store(&mut words);
        let (word, mask) = (Self::place(fields[0]).1, fields.iter().fold(0, |mask, field| mask | Self::place(field).2));
        debug_assert!(fields.iter().all(|field| Self::place(field).1 == word));
        Condition::Equals { word: self.0 + word, mask, bits: words[word as usize] & mask }
    }

    pub fn is_below(self, field: &str, limit: u32) -> Condition {
        let (_, word, mask) = Self::place(field);
        Condition::Below { word: self.0 + word, mask, bits: u64::from(limit) << mask.trailing_zeros() }
    }

    /// The clock is less than `length` past the time in a field.
    pub fn is_within(self, field: &str, length: u64) -> Condition {
        match Self::place(field) {
            (FieldType::OptionalNumber, word, _) => {
                Condition::WithinAny { word: self.0 + word, length, is_over: false }
            }
            (_, word, _) => Condition::Within { word: self.0 + word, length },
        }
    }

    /// The field has no time, or the clock is `length` past it.
    pub fn is_over(self, field: &str, length: u64) -> Condition {
        Condition::WithinAny { word: self.0 + Self::place(field).1, length, is_over: true }
    }

    fn place(name: &str) -> (FieldType, u32, u64) {
        const { assert!(!S::SPEC.is_scratch) };
        let (field, bits) = S::SPEC.fields().find(|(field, _)| field.name == name).expect("the state has this field");
        (field.field_type, bits.word as u32, bits.in_place())
    }
}
