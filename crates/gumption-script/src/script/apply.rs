//! What each operator and function computes. The compiler learns their types by trying them.

use alloc::{
    format,
    string::{String, ToString},
};
use core::{cmp::Ordering, time::Duration};

use super::{
    compat,
    error::ScriptError,
    operator::Operator::{self, *},
};
use crate::{
    limits,
    value::{
        EntityId,
        Value::{self, Bool, Float, Int, Text, Vector},
    },
};

impl Operator {
    #[inline]
    pub fn apply(self, operands: &[Value]) -> Result<Value, ScriptError> {
        let result = match operands {
            [a] => self.unary(a),
            [a, b] => return self.apply_to_pair(a, b),
            [a, b, c] => self.ternary(a, b, c),
            _ => None,
        };
        let sort = |index: usize| operands.get(index).and_then(Value::sort);
        result.ok_or_else(|| ScriptError::Operands(self, [0, 1, 2].map(sort)))?.ok_or(ScriptError::NoResult(self))
    }

    /// [`apply`](Self::apply) for two values that do not stand side by side.
    #[inline]
    pub(super) fn apply_to_pair(self, a: &Value, b: &Value) -> Result<Value, ScriptError> {
        let result = self.binary(a, b).ok_or_else(|| ScriptError::Operands(self, [a.sort(), b.sort(), None]));
        result?.ok_or(ScriptError::NoResult(self))
    }

    fn unary(self, a: &Value) -> Computed {
        Some(match (self, a) {
            (Not, &Bool(a)) => Some(Bool(!a)),
            (Negate, &Int(a)) => a.checked_neg().map(Int),
            (Negate, &Float(a)) => Some(Float(-a)),
            (Negate, &Vector(a)) => vector(a.map(|a| -a)),
            (Complement, &Int(a)) => Some(Int(!a)),
            (Abs, &Int(a)) => a.checked_abs().map(Int),
            (Abs, &Float(a)) => Some(Float(a.abs())),
            (Floor | Round, &Int(a)) | (ToNumber, &Int(a)) => Some(Int(a)),
            (Floor, &Float(a)) => whole(libm::floor(a)),
            (Round, &Float(a)) => whole(libm::round(a)),
            (Entity, &Int(a)) => a.try_into().ok().map(|id| EntityId(id).into()),
            (Sqrt, a) => float(libm::sqrt(a.as_number()?)),
            (X, &Vector([a, _, _])) | (Y, &Vector([_, a, _])) | (Z, &Vector([_, _, a])) => Some(a.into()),
            (Length, &Vector(a)) => float(libm::sqrt(a.iter().map(|&a| f64::from(a) * f64::from(a)).sum())),
            (Length, Text(a)) => Some(Int(a.chars().count() as i64)),
            (ToBool, &Bool(a)) => Some(Bool(a)),
            (ToBool, Text(_)) => Some(a.unquoted()).filter(|a| !matches!(a, Text(_))).and_then(|a| self.unary(&a)?),
            (ToBool, a) => Some(Bool(a.as_number()? != 0.0)),
            (ToNumber, &Float(a)) => Some(Float(a)),
            (ToNumber, &Bool(a)) => Some(Int(a.into())),
            (ToNumber, Value::Duration(a)) => Some(Float(a.as_secs_f64())),
            (ToNumber, Text(_)) => a.unquoted().as_number().map(Float),
            (ToText, Text(_)) => Some(a.clone()),
            (ToText, a) => Some(format!("{a}").into()),
            (First, Text(list)) => list.split(';').next().map(Value::from),
            (Rest, Text(list)) => Some(list.split_once(';').map_or("", |(_, rest)| rest).into()),
            _ => return None,
        })
    }

    fn binary(self, a: &Value, b: &Value) -> Computed {
        Some(match (self, a, b) {
            (Equal | Unequal, ..) => {
                let equal = order(a, b)
                    .map(|order| order == Some(Ordering::Equal))
                    .or((a.sort() == b.sort()).then(|| a == b))?;
                Some(Bool(equal == (self == Equal)))
            }
            (Matches, ..) => Some(Bool(compat::matches(a, b))),
            (MatchesAsText, ..) => Some(Bool(compat::matches_as_text(a, b))),
            (Like, ..) => Some(compat::like(a, b)),
            (Less, ..) => order(a, b)?.map(|order| order.is_lt().into()),
            (AtMost, ..) => order(a, b)?.map(|order| order.is_le().into()),
            (Greater, ..) => order(a, b)?.map(|order| order.is_gt().into()),
            (AtLeast, ..) => order(a, b)?.map(|order| order.is_ge().into()),
            (Min | Max, ..) => {
                let picked = order(a, b)?.map(|order| if order.is_lt() == (self == Min) { a } else { b });
                // Whichever is picked, a mix of a whole number and a float gives a float.
                picked.and_then(
                    |picked| if a.sort() == b.sort() { Some(picked.clone()) } else { picked.as_number().map(Float) },
                )
            }
            (Add | Join, Text(a), Text(b)) => Some(format!("{a}{b}").into()),
            (Join, Text(a), b) => Some(format!("{a}{b}").into()),
            (Join, a, Text(b)) => Some(format!("{a}{b}").into()),
            (BitAnd, &Bool(a), &Bool(b)) => Some(Bool(a & b)),
            (BitOr, &Bool(a), &Bool(b)) => Some(Bool(a | b)),
            (BitXor, &Bool(a), &Bool(b)) => Some(Bool(a ^ b)),
            (BitAnd, &Int(a), &Int(b)) => Some(Int(a & b)),
            (BitOr, &Int(a), &Int(b)) => Some(Int(a | b)),
            (BitXor, &Int(a), &Int(b)) => Some(Int(a ^ b)),
            (Add, &Int(a), &Int(b)) => a.checked_add(b).map(Int),
            (Subtract, &Int(a), &Int(b)) => a.checked_sub(b).map(Int),
            (Multiply, &Int(a), &Int(b)) => a.checked_mul(b).map(Int),
            (Remainder, &Int(a), &Int(b)) => a.checked_rem(b).map(Int),
            (_, Value::Duration(_), _) | (_, _, Value::Duration(_)) => self.on_durations(a, b)?,
            (_, Vector(_), _) | (_, _, Vector(_)) => self.on_vectors(a, b)?,
            _ => float(self.arithmetic(a.as_number()?, b.as_number()?)?),
        })
    }

    fn arithmetic(self, a: f64, b: f64) -> Option<f64> {
        Some(match self {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            Remainder => libm::fmod(a, b),
            _ => return None,
        })
    }

    fn on_durations(self, a: &Value, b: &Value) -> Computed {
        let scaled = |duration: &Duration, factor: &Value| {
            let nanos = self.arithmetic(duration.as_nanos() as f64, factor.as_number()?)?;
            Some((nanos >= 0.0).then(|| Duration::from_nanos((nanos + 0.5) as u64)))
        };
        let duration = match (self, a, b) {
            (Add, Value::Duration(a), Value::Duration(b)) => a.checked_add(*b),
            (Subtract, Value::Duration(a), Value::Duration(b)) => a.checked_sub(*b),
            (Divide, Value::Duration(a), Value::Duration(b)) => {
                return Some(float(a.as_nanos() as f64 / b.as_nanos() as f64));
            }
            (Multiply | Divide, Value::Duration(a), factor) | (Multiply, factor, Value::Duration(a)) => {
                scaled(a, factor)?
            }
            _ => return None,
        };
        Some(duration.filter(|duration| duration.as_nanos() < limits::TIME.into()).map(Value::Duration))
    }

    fn on_vectors(self, a: &Value, b: &Value) -> Computed {
        let (a, b) = match (self, a, b) {
            (Distance, Vector(_), Vector(_)) => {
                return Subtract.on_vectors(a, b)?.map_or(Some(None), |gap| Length.unary(&gap));
            }
            (Add | Subtract, &Vector(a), &Vector(b)) => (a, b.map(f64::from)),
            (Multiply | Divide, &Vector(a), factor) | (Multiply, factor, &Vector(a)) => (a, [factor.as_number()?; 3]),
            _ => return None,
        };
        Some(vector([0, 1, 2].map(|axis| self.arithmetic(a[axis].into(), b[axis]).unwrap_or(f64::NAN) as f32)))
    }

    fn ternary(self, a: &Value, b: &Value, c: &Value) -> Computed {
        match self {
            Clamp => Max.binary(a, b)?.map_or(Some(None), |raised| Min.binary(&raised, c)),
            _ => Some(vector([a.as_number()? as f32, b.as_number()? as f32, c.as_number()? as f32])),
        }
    }
}

/// A text that is the same for values which are equal, so that they can be looked up. An object has none.
pub fn identity(value: &Value) -> Option<String> {
    // Adding zero turns -0 into 0.
    let plain = match *value {
        Value::Object(_) => return None,
        Float(number) if number == libm::floor(number) => whole(number),
        Vector(parts) => Some(Vector(parts.map(|part| part + 0.0))),
        _ => None,
    };
    Some(plain.as_ref().unwrap_or(value).to_string())
}

/// `None` if the operands are of the wrong sorts; `Some(None)` if they are right but there is no result.
type Computed = Option<Option<Value>>;

/// `None` if the values are of sorts that have no order; `Some(None)` for NaN.
#[inline]
pub(super) fn order(a: &Value, b: &Value) -> Option<Option<Ordering>> {
    Some(match (a, b) {
        (Int(a), Int(b)) => a.partial_cmp(b),
        (Text(a), Text(b)) => a.partial_cmp(b),
        (Value::Duration(a), Value::Duration(b)) => a.partial_cmp(b),
        _ => a.as_number()?.partial_cmp(&b.as_number()?),
    })
}

fn float(number: f64) -> Option<Value> {
    number.is_finite().then_some(Float(number))
}

fn whole(number: f64) -> Option<Value> {
    (number.abs() < i64::MAX as f64).then_some(Int(number as i64))
}

fn vector(parts: [f32; 3]) -> Option<Value> {
    parts.iter().all(|part| part.is_finite()).then_some(Vector(parts))
}
