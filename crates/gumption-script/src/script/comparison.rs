//! The commonest test, a key against a constant, in a form that takes a few instructions.

use super::{instruction::Instruction, operator::Operator};
use crate::value::Value;

/// Whether a key is within bounds, or outside them. The bounds are inclusive.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    pub slot: u32,
    is_outside: bool,
    bounds: Bounds,
}

#[derive(Clone, Copy, Debug)]
enum Bounds {
    /// Only `true` is within.
    Truth,
    /// For a key that holds a whole number, and for one that holds a float.
    Numbers([i64; 2], [f64; 2]),
}

/// Up to here, whole numbers and floats compare alike.
const EXACT: f64 = (1_u64 << 52) as f64;

impl Comparison {
    pub(super) fn of(code: &[Instruction]) -> Option<Self> {
        use Instruction::{Apply, Load, Push};
        use Operator::*;

        let (slot, constant, operator) = match *code {
            [Load(slot)] => return Some(Self { slot, is_outside: false, bounds: Bounds::Truth }),
            [Load(slot), Apply(Not)] => return Some(Self { slot, is_outside: true, bounds: Bounds::Truth }),
            [Load(slot), Push(ref constant), Apply(operator)] => (slot, constant.as_number()?, operator),
            _ => return None,
        };
        let (bounds, is_outside) = match operator {
            AtMost | Greater => ([f64::NEG_INFINITY, constant], operator == Greater),
            AtLeast | Less => ([constant, f64::INFINITY], operator == Less),
            Equal | Unequal => ([constant; 2], operator == Unequal),
            _ => return None,
        };
        let wholes = [libm::ceil(bounds[0]) as i64, libm::floor(bounds[1]) as i64];
        (constant.abs() < EXACT).then_some(Self { slot, is_outside, bounds: Bounds::Numbers(wholes, bounds) })
    }

    /// The same test, or the opposite one.
    pub fn expecting(self, answer: bool) -> Self {
        Self { is_outside: self.is_outside == answer, ..self }
    }

    /// `None` if it takes the script to say what comes of this value.
    #[inline(always)]
    pub fn of_value(&self, value: Option<&Value>) -> Option<bool> {
        let is_within = match (value?, &self.bounds) {
            (Value::Int(whole), Bounds::Numbers([low, high], _)) => (low <= whole) & (whole <= high),
            (Value::Float(float), Bounds::Numbers(_, [low, high])) if !float.is_nan() => {
                (low <= float) & (float <= high)
            }
            (&Value::Bool(truth), Bounds::Truth) => truth,
            _ => return None,
        };
        Some(is_within != self.is_outside)
    }
}
