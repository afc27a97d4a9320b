//! A compiled script, and what can be told of it without running it.

use alloc::{boxed::Box, collections::BTreeSet};

use super::{comparison::Comparison, error::ScriptError, instruction::Instruction};
use crate::{
    limits,
    value::{Sort, Value},
};

/// The deepest that brackets and operators may nest, which bounds the stack.
pub(super) const DEEPEST: usize = 32;

/// The slot of whatever is not known while checking: an unresolved variable, or an argument that has an error.
pub(super) const UNKNOWN: u32 = u32::MAX;

/// A compiled expression, or a run of assignments.
#[derive(Clone, Debug)]
pub struct Script {
    pub(super) code: Box<[Instruction]>,
    /// The most values on the stack at once.
    pub(super) height: usize,
    /// Its quick form as a test, if it has one.
    pub comparison: Option<Comparison>,
    /// The sort of the result, if it is known.
    pub sort: Option<Sort>,
    /// The bytes in the longest text that it may make.
    pub longest_text: usize,
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

/// The keys that a script runs on.
pub trait Slots {
    fn load(&self, slot: u32) -> Option<&Value>;
    fn store(&mut self, slot: u32, value: Option<Value>) -> Result<(), ScriptError>;

    fn store_whole(&mut self, slot: u32, whole: i64) -> Result<(), ScriptError> {
        self.store(slot, Some(Value::Int(whole)))
    }
}

/// For a script that reads no keys.
impl Slots for () {
    fn load(&self, _: u32) -> Option<&Value> {
        None
    }

    fn store(&mut self, slot: u32, _: Option<Value>) -> Result<(), ScriptError> {
        Err(ScriptError::Unset(slot))
    }
}

impl Script {
    pub(super) fn new(code: impl Into<Box<[Instruction]>>, height: usize, sort: Option<Sort>) -> Self {
        let code = code.into();
        Self { comparison: Comparison::of(&code), code, height, sort, longest_text: limits::TEXT }
    }

    pub fn key(slot: u32, sort: Option<Sort>) -> Self {
        Self::new([Instruction::Load(slot)], 1, sort)
    }

    pub fn constant(value: Value) -> Self {
        let sort = value.sort();
        Self::new([Instruction::Push(value)], 1, sort)
    }

    /// The same script, for keys that have other slots.
    pub fn renumbered(&self, mut new: impl FnMut(u32) -> u32) -> Self {
        use Instruction::{Clear, Has, Load, Store};
        let mut code = self.code.clone();
        for instruction in &mut code {
            if let Load(slot) | Has(slot) | Store(slot) | Clear(slot) = instruction {
                *slot = new(*slot);
            }
        }
        Self { longest_text: self.longest_text, ..Self::new(code, self.height, self.sort) }
    }

    /// The slot, if the script only reads one key.
    #[inline]
    pub fn as_key(&self) -> Option<u32> {
        if let [Instruction::Load(slot)] = *self.code { Some(slot) } else { None }
    }

    pub fn is_constant(&self) -> bool {
        use Instruction::{Clear, Has, Load, Store};
        !self.code.iter().any(|instruction| matches!(instruction, Load(_) | Has(_) | Store(_) | Clear(_)))
    }

    /// Whether all that it names was known, so that it can be run.
    pub fn is_complete(&self) -> bool {
        use Instruction::{Clear, Has, Load, Store};
        !self.code.iter().any(|step| matches!(step, Load(UNKNOWN) | Has(UNKNOWN) | Store(UNKNOWN) | Clear(UNKNOWN)))
    }

    /// The slots that it may read.
    pub fn inputs(&self) -> impl Iterator<Item = u32> {
        self.code.iter().filter_map(|instruction| match *instruction {
            Instruction::Load(slot) | Instruction::Has(slot) => Some(slot),
            _ => None,
        })
    }

    /// The slots that it may write.
    pub fn writes(&self) -> impl Iterator<Item = u32> {
        self.code
            .iter()
            .filter_map(|instruction| if let Instruction::Store(slot) = *instruction { Some(slot) } else { None })
    }

    /// The slots that it is sure to read before it writes them, as `$count += 1` does.
    pub fn needs(&self) -> BTreeSet<u32> {
        let (mut needed, mut written) = (BTreeSet::new(), BTreeSet::new());
        for instruction in &self.code {
            match *instruction {
                Instruction::Load(slot) if !written.contains(&slot) => _ = needed.insert(slot),
                Instruction::Store(slot) => _ = written.insert(slot),
                Instruction::Link(..) | Instruction::Unless(_) | Instruction::Jump(_) => break,
                _ => {}
            }
        }
        needed
    }
}
