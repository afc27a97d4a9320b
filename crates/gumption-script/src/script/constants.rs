//! The fixed values that a script gives its keys, and that it compares them with.

use alloc::{collections::BTreeMap, vec::Vec};

use super::{code::Script, instruction::Instruction, operator::Operator};
use crate::value::Value;

impl Script {
    /// Each slot that it may write, with each value that it may put there; `None` for one that is computed.
    pub fn assignments(&self) -> Vec<(u32, Option<&Value>)> {
        let (jumps, mut found) = (self.jumps(), Vec::new());
        for (at, instruction) in self.code.iter().enumerate() {
            let Instruction::Store(slot) = *instruction else { continue };
            // The value comes from just before the store, or from just before a jump to it.
            let mut ends = alloc::vec![at];
            while let Some(end) = ends.pop() {
                let is_plain = !matches!(self.code[end], Instruction::Link(..));
                found.push(match &self.code[end - 1] {
                    Instruction::Push(value) if is_plain => (slot, Some(value)),
                    _ => (slot, None),
                });
                ends.extend(jumps.get(&end).into_iter().flatten());
            }
        }
        found
    }

    /// Each slot that it tests with `==` or `!=` against a fixed value, and that value.
    pub fn comparisons(&self) -> Vec<(u32, &Value)> {
        use Instruction::{Apply, Load, Push};
        let jumps = self.jumps();
        let unbroken = self.code.windows(3).enumerate().filter(|(at, _)| jumps.range(at + 1..at + 3).next().is_none());
        let comparisons = unbroken.filter_map(|(_, code)| match code {
            [Load(slot), Push(value), Apply(Operator::Equal | Operator::Unequal)]
            | [Push(value), Load(slot), Apply(Operator::Equal | Operator::Unequal)] => Some((*slot, value)),
            _ => None,
        });
        comparisons.collect()
    }

    /// Each slot that it only adds a fixed number to, and that number.
    pub fn increments(&self) -> Vec<(u32, f64)> {
        use Instruction::{Apply, Load, Push, Store};
        let increments = self.code.windows(4).filter_map(|code| match code {
            [Load(from), Push(value), Apply(operator @ (Operator::Add | Operator::Subtract)), Store(to)]
                if from == to =>
            {
                Some((*to, value.as_number()? * if *operator == Operator::Add { 1.0 } else { -1.0 }))
            }
            _ => None,
        });
        increments.filter(|_| self.jumps().is_empty()).collect()
    }

    /// If it only compares keys with fixed values and joins the results: each slot with such a value.
    pub fn bounds(&self) -> Option<Vec<(u32, &Value)>> {
        use Instruction::{Apply, Jump, Load, Push, Unless};
        let (mut rest, mut bounds) = (&*self.code, Vec::new());
        loop {
            rest = match rest {
                [] => return Some(bounds),
                [Load(slot), Push(value), Apply(operator), rest @ ..] if operator.is_comparison() => {
                    bounds.push((*slot, value));
                    rest
                }
                [Load(_) | Push(Value::Bool(_)) | Apply(Operator::Not) | Unless(_) | Jump(_), rest @ ..] => rest,
                _ => return None,
            };
        }
    }

    /// By target, the jumps that carry a value there.
    fn jumps(&self) -> BTreeMap<usize, Vec<usize>> {
        let mut jumps: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (at, instruction) in self.code.iter().enumerate() {
            if let Instruction::Jump(target) | Instruction::Link(_, target) = *instruction {
                jumps.entry(target).or_default().push(at);
            }
        }
        jumps
    }
}
