//! Reads and prints a value as one word of a `.bt` file.

use alloc::{boxed::Box, format, string::String};
use core::{fmt, time::Duration};

use super::{
    data::Value,
    object::EntityId,
    quoting::{self, Quoted},
};
use crate::diagnostic::{Diagnostic, Error};

/// Units and their nanoseconds, largest first. The first spelling of each is the one printed.
const UNITS: [(&str, u64); 8] = [
    ("h", 3_600_000_000_000),
    ("min", 60_000_000_000),
    ("s", 1_000_000_000),
    ("ms", 1_000_000),
    ("us", 1_000),
    ("µs", 1_000),
    ("μs", 1_000),
    ("ns", 1),
];

impl Value {
    /// Reads one unquoted word. The error says why a word that starts like a number is none.
    #[doc(hidden)]
    pub fn from_word(word: &str) -> Result<Self, String> {
        let is_bound = |word| starts_like_number(word) || variable_name(word).is_some();
        if word.contains('.')
            && let Some((low, high)) = word.split_once("..")
            && is_bound(low)
        {
            if !is_bound(high) {
                return Err("a range needs both its ends, as in `1s..3s`".into());
            }
            return Ok(Self::Range(Box::new([Self::from_bound(low)?, Self::from_bound(high)?])));
        }
        Self::from_bound(word)
    }

    fn from_bound(word: &str) -> Result<Self, String> {
        if starts_like_number(word) {
            return number(word);
        }
        Ok(if let Some(name) = variable_name(word) {
            Self::Variable(name.into())
        } else if let Some(key) = word.strip_prefix('$').filter(|key| quoting::is_plain_key(key)) {
            Self::Key(key.into())
        } else if word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false") {
            Self::Bool(word.eq_ignore_ascii_case("true"))
        } else {
            Self::Text(word.into())
        })
    }

    /// What text spells, if it spells a number, a duration or a truth value; else the value itself.
    #[doc(hidden)]
    pub fn unquoted(&self) -> Self {
        match self {
            Self::Text(text) => match Self::from_word(text.trim()) {
                Ok(Self::Text(_) | Self::Key(_) | Self::Variable(_)) | Err(_) => self.clone(),
                Ok(Self::Range(bounds)) if bounds.iter().any(|bound| matches!(bound, Self::Variable(_))) => {
                    self.clone()
                }
                Ok(spelt) => spelt,
            },
            other => other.clone(),
        }
    }
}

/// Reads a value as it is written in a `.bt` file without quotes: `3`, `2.5`, `true`, `250ms`, `idle`.
impl core::str::FromStr for Value {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let refuse = |why| Diagnostic::error(format!("cannot read `{word}`: {why}")).into();
        Self::from_word(word.trim()).map_err(refuse)
    }
}

/// The `name` of `<name>`.
pub fn variable_name(text: &str) -> Option<&str> {
    text.strip_prefix('<')?.strip_suffix('>').filter(|name| is_identifier(name))
}

fn is_identifier(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '-'))
}

fn starts_like_number(word: &str) -> bool {
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    unsigned.strip_prefix('.').unwrap_or(unsigned).starts_with(|c: char| c.is_ascii_digit())
}

/// The help for text that [`has_decimal_comma`].
pub const DECIMAL_POINT: &str = "a number has no comma; write decimals with a point, as in `0.5`";

pub fn has_decimal_comma(text: &str) -> bool {
    starts_like_number(text.trim()) && text.contains(',')
}

fn number(word: &str) -> Result<Value, String> {
    if has_decimal_comma(word) {
        return Err(DECIMAL_POINT.into());
    }
    let digits = word.trim_end_matches(char::is_alphabetic);
    let unit = &word[digits.len()..];
    let Ok(float) = digits.parse::<f64>() else {
        return Err("it is not a number; if it is text, put it in quotes".into());
    };
    if !float.is_finite() {
        return Err("it is too large".into());
    }
    if unit.is_empty() {
        return Ok(digits.parse().map_or(Value::Float(float), Value::Int));
    }
    let Some(&(_, scale)) = UNITS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit)) else {
        return Err(format!("`{unit}` is not a unit; the units are h, min, s, ms, us and ns"));
    };
    if float < 0.0 {
        return Err("a duration cannot be negative".into());
    }
    let nanos = exact_nanos(digits, scale).unwrap_or((float * scale as f64 + 0.5) as u128);
    let nanos = u64::try_from(nanos).map_err(|_| "it is too long")?;
    Ok(Value::Duration(Duration::from_nanos(nanos)))
}

/// Scales a plain decimal without the rounding of floats.
fn exact_nanos(decimal: &str, scale: u64) -> Option<u128> {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let mut digits = whole.chars().chain(fraction.chars());
    let mantissa = digits.try_fold(0_u128, |sum, c| sum.checked_mul(10)?.checked_add(c.to_digit(10)?.into()))?;
    let divisor = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    Some(mantissa.checked_mul(scale.into())?.checked_add(divisor / 2)? / divisor)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Text(text) => write!(f, "{}", Quoted('"', text)),
            Self::Duration(duration) => {
                let nanos = duration.as_nanos();
                let fits = |&(_, scale): &(&str, u64)| nanos > 0 && nanos.is_multiple_of(scale.into());
                let (unit, scale) = UNITS.into_iter().find(fits).unwrap_or(("s", 1));
                write!(f, "{}{unit}", nanos / u128::from(scale))
            }
            Self::Range(bounds) => write!(f, "{}..{}", bounds[0].unquoted(), bounds[1].unquoted()),
            Self::Vector([x, y, z]) => write!(f, "(vec({x:?}, {y:?}, {z:?}))"),
            Self::Entity(EntityId(id)) => write!(f, "(entity({id}))"),
            Self::Object(object) => write!(f, "{object:?}"),
            Self::Key(key) if quoting::is_plain_key(key) => write!(f, "${key}"),
            Self::Key(key) => write!(f, "${}", Quoted('`', key)),
            Self::Expression(text) => write!(f, "({})", quoting::OneLine(text)),
            Self::Variable(name) => write!(f, "<{name}>"),
        }
    }
}
