//! The values that only a game can make, and the sorts that all values fall into.

use alloc::sync::Arc;
use core::{any::Any, fmt, time::Duration};

use super::Value;

/// One of the game's entities, by a number of the game's choosing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u64);

/// A value of any of the game's types, such as a path. It is made from an `Arc`, and equals only its own clones.
#[derive(Clone)]
pub struct Object(Arc<dyn Named>);

trait Named: Any + Send + Sync {
    fn type_name(&self) -> &'static str;
}

impl<O: Any + Send + Sync> Named for O {
    fn type_name(&self) -> &'static str {
        core::any::type_name::<O>()
    }
}

impl Object {
    #[doc(hidden)]
    pub fn type_name(&self) -> &'static str {
        (*self.0).type_name()
    }

    #[doc(hidden)]
    pub fn as_any(&self) -> &dyn Any {
        &*self.0
    }

    /// The value, if it is an `O`.
    pub fn downcast<O: Any + Send + Sync>(self) -> Option<Arc<O>> {
        (self.0 as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}

impl<O: Any + Send + Sync> From<Arc<O>> for Value {
    fn from(object: Arc<O>) -> Self {
        Self::Object(Object(object))
    }
}

impl PartialEq for Object {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "object({})", self.type_name())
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
