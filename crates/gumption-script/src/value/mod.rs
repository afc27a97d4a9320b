//! The values of settings and properties.

mod convert;
mod data;
#[cfg(feature = "serde")]
mod entity_serde;
pub mod quoting;
mod setting;
pub mod tokens;

use alloc::{boxed::Box, format, string::String, sync::Arc, vec::Vec};
use core::{fmt, ops::Range, time::Duration};

use self::quoting::Quoted;
pub use self::{
    convert::FromValue,
    data::{EntityId, Object, Sort},
    setting::{SettingSpec, ValueType},
};
use crate::{
    diagnostic::{Diagnostic, Error},
    limits,
};

/// The value of a setting, a property or a blackboard key. It prints as it is written in a `.bt` file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number: `3`.
    Int(i64),
    /// Any other number: `2.5`.
    Float(f64),
    /// `"text"`, or a bare word.
    Text(Arc<str>),
    /// A span of game time: `2s`, `250ms`.
    Duration(Duration),
    /// Three coordinates: `(vec(1, 0, 2))`.
    Vector([f32; 3]),
    /// One of the game's entities.
    Entity(EntityId),
    /// A value of any of the game's types.
    Object(Object),
    /// Two bounds: `1s..3s`.
    Range(Box<[Value; 2]>),
    /// `$key`: a blackboard key or a tree's parameter.
    Key(Arc<str>),
    /// `($speed * 2)`: an expression, without the brackets.
    Expression(Arc<str>),
    /// `<name>`: a variable that `Tree::resolve` has yet to replace.
    Variable(Arc<str>),
}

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
        if let Some((low, high)) = word.split_once("..")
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
        } else if let Some(key) = word.strip_prefix('$').filter(|key| tokens::is_plain_key(key)) {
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
                Ok(Self::Text(_) | Self::Key(_)) | Err(_) => self.clone(),
                Ok(spelt) if !spelt.variables().is_empty() => self.clone(),
                Ok(spelt) => spelt,
            },
            other => other.clone(),
        }
    }

    /// The text, if it is text.
    #[inline]
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The number, if it is one of either kind.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::Float(float) => Some(float),
            _ => None,
        }
    }

    /// The names of the unresolved variables in this value.
    #[doc(hidden)]
    pub fn variables(&self) -> Vec<&str> {
        match self {
            Self::Variable(name) => alloc::vec![name],
            Self::Range(bounds) => bounds.iter().flat_map(Self::variables).collect(),
            Self::Expression(text) => tokens::variables(text).map(|(_, name)| name).collect(),
            _ => Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn resolve(&mut self, lookup: &mut impl FnMut(&str) -> Option<Value>) {
        match self {
            Self::Variable(name) => {
                if let Some(value) = lookup(name) {
                    *self = value;
                }
            }
            Self::Range(bounds) => bounds.iter_mut().for_each(|bound| bound.resolve(lookup)),
            Self::Expression(text) => {
                let (mut resolved, mut copied) = (String::new(), 0);
                for (written, value) in
                    tokens::variables(text).filter_map(|(written, name)| Some((written, lookup(name)?)))
                {
                    let start = written.as_ptr().addr() - text.as_ptr().addr();
                    resolved += &format!("{}{}", &text[copied..start], value.unquoted());
                    copied = start + written.len();
                }
                *text = (resolved + &text[copied..]).into();
            }
            _ => {}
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

/// Behavior3's loop count: rounded up, and no limit if it is not positive or is endless.
pub fn max_loop(count: f64) -> Option<i64> {
    (count > 0.0 && count < 1e18).then(|| count as i64 + i64::from((count as i64 as f64) < count))
}

/// The count of Behavior3's `Limiter`, for which one that is not positive means never.
pub fn limiter_count(count: f64) -> i64 {
    max_loop(count).unwrap_or(if count > 0.0 { i64::MAX } else { 0 })
}

/// A bare number of milliseconds, unless it is negative or past the limit.
pub fn milliseconds(ms: f64) -> Option<Duration> {
    let nanos = ms * 1e6 + 0.5;
    (ms >= 0.0 && nanos < limits::TIME as f64).then(|| Duration::from_nanos(nanos as u64))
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
            Self::Key(key) if tokens::is_plain_key(key) => write!(f, "${key}"),
            Self::Key(key) => write!(f, "${}", Quoted('`', key)),
            Self::Expression(text) => write!(f, "({})", quoting::OneLine(text)),
            Self::Variable(name) => write!(f, "<{name}>"),
        }
    }
}

macro_rules! value_from {
    ($($variant:ident: $($source:ty),+;)+) => {$($(
        impl From<$source> for Value {
            #[inline]
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)+};
}

value_from! {
    Bool: bool;
    Int: i8, i16, i32, i64, u8, u16, u32;
    Float: f32, f64;
    Text: &str, String, Arc<str>;
    Vector: [f32; 3];
    Entity: EntityId;
    Duration: Duration;
}

impl From<Range<Duration>> for Value {
    #[inline]
    fn from(range: Range<Duration>) -> Self {
        Self::Range(Box::new([range.start.into(), range.end.into()]))
    }
}
