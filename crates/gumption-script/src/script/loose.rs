//! The operators inside `compat(...)`, where imported trees mix numbers, truth values and text.

use super::{
    compat::{GAP, number, whole},
    error::ScriptError,
    operator::Operator::{self, *},
};
use crate::value::Value::{self, Bool, Float, Text};

impl Operator {
    pub(super) fn apply_loosely(self, operands: &[Value]) -> Result<Value, ScriptError> {
        match (self, operands) {
            (Not, _) => Not.apply(&[ToBool.apply(operands)?]),
            (Negate | Complement, [a]) => self.apply(&[whole(number(a))]),
            (Add, [Text(_), Text(_)]) => self.apply(operands),
            (_, [Text(_), Text(_)]) if self.is_comparison() => self.apply(operands),
            (Equal | Unequal, [a, b]) => {
                let numbers = number(a).as_number().zip(number(b).as_number());
                Ok(Bool(numbers.map_or(a == b, |(a, b)| a == b || (a - b).abs() < GAP) == (self == Equal)))
            }
            (BitAnd | BitOr | BitXor, [a, b]) => self.apply(&[a, b].map(number).map(whole)),
            (Add | Subtract | Multiply | Divide | Less | AtMost | Greater | AtLeast, [a, b]) => {
                let numbers = [a, b].map(number);
                // Whole numbers that overflow go on as floats.
                self.apply(&numbers).or_else(|_| self.apply(&numbers.map(|a| a.as_number().map_or(a, Float))))
            }
            _ => self.apply(operands),
        }
    }
}
