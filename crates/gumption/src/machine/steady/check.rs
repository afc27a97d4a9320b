//! What a steady tick makes sure of on its way.

use alloc::sync::Arc;

use gumption_nodes::api::Condition;
use gumption_script::script::{Comparison, Script};

use crate::{
    program::Pc,
    state::Keys,
    store::{Column, KeyRows},
};

#[derive(Clone)]
#[repr(u8)]
pub(super) enum Check {
    Fact(Fact),
    /// The condition or instant at an op answers so.
    Task {
        call: u32,
        pc: Pc,
        site: u32,
        expected: bool,
    },
    /// By its own rule, an op leads to another. To itself means that it runs on.
    Op {
        pc: Pc,
        to: Pc,
        is_held: bool,
    },
    /// An op passes by itself. The word of its memo may be [`NONE`](crate::program::NONE).
    Pass {
        pc: Pc,
        memo: u32,
    },
}

/// A check that only reads the agent.
#[derive(Clone)]
#[repr(u8)]
pub(super) enum Fact {
    /// These four are as a node's [`Condition`]s, so that one jump tells all facts apart.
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
    Within {
        word: u32,
        length: u64,
    },
    WithinAny {
        word: u32,
        length: u64,
        is_over: bool,
    },
    NoSignal {
        column: u32,
        signal: u32,
    },
    Key(Comparison),
    Script(Arc<Script>, bool),
}

/// Code that knows a fact's kind needs no jump to test it.
pub(super) mod kind {
    pub(crate) const ANY: u8 = 0;
    pub(crate) const EQUALS: u8 = 1;
    pub(crate) const WITHIN: u8 = 2;
    pub(crate) const WITHIN_ANY: u8 = 3;
    pub(crate) const NO_SIGNAL: u8 = 4;
    pub(crate) const KEY: u8 = 5;
}

impl From<Condition> for Fact {
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Equals { word, mask, bits } => Self::Equals { word, mask, bits },
            Condition::Below { word, mask, bits } => Self::Below { word, mask, bits },
            Condition::Within { word, length } => Self::Within { word, length },
            Condition::WithinAny { word, length, is_over } => Self::WithinAny { word, length, is_over },
        }
    }
}

impl Fact {
    pub(super) fn kind(&self) -> u8 {
        match self {
            Self::Equals { .. } => kind::EQUALS,
            Self::Within { .. } => kind::WITHIN,
            Self::WithinAny { .. } => kind::WITHIN_ANY,
            Self::NoSignal { .. } => kind::NO_SIGNAL,
            Self::Key(_) => kind::KEY,
            Self::Below { .. } | Self::Script(..) => kind::ANY,
        }
    }

    /// `false` is always safe, since the op is then run.
    #[inline(always)]
    pub(super) fn holds<const KIND: u8>(&self, words: &[u64], columns: &[Column], row: usize, clock: u64) -> bool {
        let (is, word) = (|kind| KIND == kind::ANY || KIND == kind, |word: u32| words.get(word as usize));
        match *self {
            Self::Equals { word: at, mask, bits } if is(kind::EQUALS) => {
                word(at).is_some_and(|word| word & mask == bits)
            }
            Self::Below { word: at, mask, bits } if is(kind::ANY) => word(at).is_some_and(|word| word & mask < bits),
            Self::Within { word: at, length } if is(kind::WITHIN) => {
                word(at).is_some_and(|time| clock < time.wrapping_add(length))
            }
            Self::WithinAny { word: at, length, is_over } if is(kind::WITHIN_ANY) => word(at).is_some_and(|time| {
                time.checked_sub(1).is_none_or(|time| clock >= time.saturating_add(length)) == is_over
            }),
            Self::NoSignal { column, signal } if is(kind::NO_SIGNAL) => {
                let mailbox = columns.get(column as usize).and_then(|column| column.mailbox(row));
                mailbox.is_some_and(|mailbox| !mailbox.has(signal))
            }
            Self::Key(ref comparison) if is(kind::KEY) => {
                comparison.of_value(KeyRows::of(columns).and_then(|keys| keys.load_own(row, comparison.slot)))
                    == Some(true)
            }
            Self::Script(ref script, expected) if is(kind::ANY) => answer(script, columns, row) == Some(expected),
            _ => false,
        }
    }
}

#[inline(never)]
fn answer(script: &Script, columns: &[Column], row: usize) -> Option<bool> {
    script.test(&mut Keys::of(columns, row, 0)).ok()
}
