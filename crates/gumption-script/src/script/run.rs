//! The stack machine.

use core::mem::{ManuallyDrop, forget, replace};

use super::{
    apply::order,
    code::{DEEPEST, Script, Slots},
    error::ScriptError,
    instruction::Instruction,
    meter::TextMeter,
    operator::Operator,
};
use crate::value::{Sort, Value};

const SPARE: Value = Value::Bool(true);

impl Script {
    /// The expression's value; `true` for assignments. Only joining text allocates.
    pub fn run(&self, slots: &mut impl Slots) -> Result<Value, ScriptError> {
        self.run_from(0, slots)
    }

    fn run_from(&self, at: usize, slots: &mut impl Slots) -> Result<Value, ScriptError> {
        match self.height {
            0..=3 => self.run_within::<3>(at, slots),
            4..=8 => self.run_within::<8>(at, slots),
            // Each level holds at most the earlier arguments of a call.
            _ => self.run_within::<{ 3 * DEEPEST }>(at, slots),
        }
    }

    #[inline(always)]
    pub fn test(&self, slots: &mut impl Slots) -> Result<bool, ScriptError> {
        let quickly = self.comparison.as_ref().and_then(|comparison| comparison.of_value(slots.load(comparison.slot)));
        quickly.map_or_else(|| self.test_in_full(slots), Ok)
    }

    #[inline(never)]
    fn test_in_full(&self, slots: &mut impl Slots) -> Result<bool, ScriptError> {
        simple_test(&self.code, slots).map_or_else(|| self.with_value(slots, truth), Ok)
    }

    /// Runs assignments. Those that set a truth value or a whole number, or count with one, need no stack.
    #[inline(never)]
    pub fn assign(&self, slots: &mut impl Slots) -> Result<bool, ScriptError> {
        let mut rest = &*self.code;
        while !rest.is_empty() {
            rest = if let Some((slot, whole, after)) = whole_assignment(rest, slots) {
                slots.store_whole(slot, whole)?;
                after
            } else if let [Instruction::Push(Value::Bool(truth)), Instruction::Store(slot), after @ ..] = rest {
                slots.store(*slot, Some(Value::Bool(*truth)))?;
                after
            } else {
                return truth(&self.run_from(self.code.len() - rest.len(), slots)?);
            };
        }
        Ok(true)
    }

    /// What `read` makes of its value. The shapes that most scripts have need no stack and no copies.
    #[inline(always)]
    pub fn with_value<V>(
        &self,
        slots: &mut impl Slots,
        read: impl FnOnce(&Value) -> Result<V, ScriptError>,
    ) -> Result<V, ScriptError> {
        use Instruction::{Apply, Load, Push};

        let load = |slot| slots.load(slot).ok_or(ScriptError::Unset(slot));
        let mut meter = TextMeter::new(self.longest_text);
        let value = match *self.code {
            [Push(ref constant)] => return read(constant),
            [Load(slot)] => return read(load(slot)?),
            [Load(slot), Apply(operator)] => {
                let operand = load(slot)?;
                meter.apply([operand], || operator.apply(core::slice::from_ref(operand)))?
            }
            [Load(slot), Push(ref constant), Apply(operator)] if operator.arity() == 2 => {
                let operand = load(slot)?;
                meter.apply([operand, constant], || operator.apply_to_pair(operand, constant))?
            }
            _ => self.run(slots)?,
        };
        let result = read(&value);
        discard(value);
        result
    }

    fn run_within<const N: usize>(&self, at: usize, slots: &mut impl Slots) -> Result<Value, ScriptError> {
        let mut stack = ManuallyDrop::new([SPARE; N]);
        let result = self.run_on(at, &mut *stack, slots);
        stack.iter_mut().for_each(|value| discard(replace(value, SPARE)));
        result
    }

    #[inline(always)]
    fn run_on(&self, mut at: usize, stack: &mut [Value], slots: &mut impl Slots) -> Result<Value, ScriptError> {
        let (mut height, mut meter) = (0, TextMeter::new(self.longest_text));
        while let Some(instruction) = self.code.get(at) {
            at += 1;
            let pushed = match *instruction {
                Instruction::Push(ref value) => value.clone(),
                Instruction::Load(slot) => slots.load(slot).ok_or(ScriptError::Unset(slot))?.clone(),
                Instruction::Has(slot) => slots.load(slot).is_some().into(),
                Instruction::Apply(operator) => {
                    height -= operator.arity();
                    let operands = &stack[height..][..operator.arity()];
                    meter.apply(operands, || operator.apply(operands))?
                }
                Instruction::ApplyLoosely(operator) => {
                    height -= operator.arity();
                    let operands = &stack[height..][..operator.arity()];
                    meter.apply(operands, || operator.apply_loosely(operands))?
                }
                Instruction::Link(operator, target) => {
                    height -= 2;
                    let operands = &stack[height..][..2];
                    if truth(&meter.apply(operands, || operator.apply_loosely(operands))?)? {
                        stack[height + 1].clone()
                    } else {
                        at = target;
                        false.into()
                    }
                }
                Instruction::Store(slot) => {
                    height -= 1;
                    slots.store(slot, Some(replace(&mut stack[height], SPARE)))?;
                    continue;
                }
                Instruction::Clear(slot) => {
                    slots.store(slot, None)?;
                    continue;
                }
                Instruction::Unless(target) => {
                    height -= 1;
                    at = if truth(&stack[height])? { at } else { target };
                    continue;
                }
                Instruction::Jump(target) => {
                    at = target;
                    continue;
                }
            };
            discard(replace(&mut stack[height], pushed));
            height += 1;
        }
        Ok(replace(&mut stack[0], SPARE))
    }
}

/// The result, if the code only joins truth values and comparisons of numbers. That needs no stack.
#[inline(always)]
fn simple_test(code: &[Instruction], slots: &impl Slots) -> Option<bool> {
    use Instruction::{Apply, Jump, Load, Push, Unless};

    let (mut rest, mut truth) = (code, None);
    loop {
        (truth, rest) = match *rest {
            [] => return truth,
            [Unless(target), ref after @ ..] => (None, if truth? { after } else { &code[target..] }),
            [Jump(target), ..] => (truth, &code[target..]),
            [Apply(Operator::Not), ref after @ ..] => (Some(!truth?), after),
            [Push(Value::Bool(own)), ref after @ ..] => (Some(own), after),
            [Load(slot), ref after @ ..] if let Some(&Value::Bool(own)) = slots.load(slot) => (Some(own), after),
            [ref a, ref b, Apply(operator), ref after @ ..] => {
                (Some(compare(operand(a, slots)?, operator, operand(b, slots)?)?), after)
            }
            _ => return None,
        };
    }
}

#[inline(always)]
fn compare(a: &Value, operator: Operator, b: &Value) -> Option<bool> {
    // Text must be metered.
    let order = a.as_text().is_none().then(|| order(a, b))???;
    Some(match operator {
        Operator::Equal => order.is_eq(),
        Operator::Unequal => order.is_ne(),
        Operator::Less => order.is_lt(),
        Operator::AtMost => order.is_le(),
        Operator::Greater => order.is_gt(),
        Operator::AtLeast => order.is_ge(),
        _ => return None,
    })
}

/// The value that an instruction pushes, if that is all it does.
#[inline(always)]
fn operand<'v>(instruction: &'v Instruction, slots: &'v impl Slots) -> Option<&'v Value> {
    match instruction {
        Instruction::Push(value) => Some(value),
        Instruction::Load(slot) => slots.load(*slot),
        _ => None,
    }
}

/// If the code starts with an assignment of a whole number, and that has a result: its slot, its value, and the code after it.
#[inline(always)]
fn whole_assignment<'c>(code: &'c [Instruction], slots: &impl Slots) -> Option<(u32, i64, &'c [Instruction])> {
    use Instruction::{Apply, Store};

    let whole = |instruction| if let &Value::Int(whole) = operand(instruction, slots)? { Some(whole) } else { None };
    match code {
        [value, Store(slot), rest @ ..] => Some((*slot, whole(value)?, rest)),
        [a, b, Apply(Operator::Add), Store(slot), rest @ ..] => Some((*slot, whole(a)?.checked_add(whole(b)?)?, rest)),
        [a, b, Apply(Operator::Subtract), Store(slot), rest @ ..] => {
            Some((*slot, whole(a)?.checked_sub(whole(b)?)?, rest))
        }
        _ => None,
    }
}

#[inline]
fn truth(value: &Value) -> Result<bool, ScriptError> {
    if let Value::Bool(truth) = *value { Ok(truth) } else { Err(ScriptError::unexpected(value, Sort::Bool)) }
}

/// A drop that makes no call for the values which own nothing. `Value`'s own is recursive, so it is never inlined.
#[inline(always)]
fn discard(value: Value) {
    if matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Duration(_) | Value::Entity(_)) {
        forget(value);
    }
}
