//! A value, and the sorts that values fall into.

use alloc::{boxed::Box, string::String, sync::Arc};
use core::{any::Any, fmt, ops::Range, time::Duration};

use super::object::{EntityId, Object};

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

impl Value {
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

impl<O: Any + Send + Sync> From<Arc<O>> for Value {
    fn from(object: Arc<O>) -> Self {
        Self::Object(Object(object))
    }
}

/// What a value on a blackboard is, without bounds or other detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Bool,
    Int,
    Float,
    Text,
    Duration,
    Vector,
    Entity,
    Object,
}

impl Sort {
    pub const ALL: [Self; 8] =
        [Self::Bool, Self::Int, Self::Float, Self::Text, Self::Duration, Self::Vector, Self::Entity, Self::Object];

    /// A value of this sort on which no operator fails for its size.
    pub fn sample(self) -> Value {
        match self {
            Self::Bool => true.into(),
            Self::Int => 1.into(),
            Self::Float => 1.0.into(),
            Self::Text => "1".into(),
            Self::Duration => Duration::from_secs(1).into(),
            Self::Vector => [1.0; 3].into(),
            Self::Entity => EntityId(1).into(),
            Self::Object => Arc::new(()).into(),
        }
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "`true` or `false`",
            Self::Int => "a whole number",
            Self::Float => "a number",
            Self::Text => "text",
            Self::Duration => "a duration",
            Self::Vector => "a vector",
            Self::Entity => "an entity",
            Self::Object => "an object",
        })
    }
}

impl Value {
    /// `None` for the values that only a tree can hold.
    #[doc(hidden)]
    #[inline]
    pub fn sort(&self) -> Option<Sort> {
        Some(match self {
            Self::Bool(_) => Sort::Bool,
            Self::Int(_) => Sort::Int,
            Self::Float(_) => Sort::Float,
            Self::Text(_) => Sort::Text,
            Self::Duration(_) => Sort::Duration,
            Self::Vector(_) => Sort::Vector,
            Self::Entity(_) => Sort::Entity,
            Self::Object(_) => Sort::Object,
            Self::Range(_) | Self::Key(_) | Self::Expression(_) | Self::Variable(_) => return None,
        })
    }
}
