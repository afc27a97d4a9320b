use super::operator::Operator;
use crate::value::Value;

/// One step of the stack machine.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Instruction {
    Push(Value),
    Load(u32),
    Has(u32),
    Store(u32),
    Clear(u32),
    Apply(Operator),
    ApplyLoosely(Operator),
    /// A comparison with another after it. It leaves its right side for that one, or else `false` and jumps.
    Link(Operator, usize),
    /// Pops a truth value, and jumps if it is false.
    Unless(usize),
    Jump(usize),
}
