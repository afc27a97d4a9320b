//! The values that only a game can make.

use alloc::sync::Arc;
use core::{any::Any, fmt};

/// One of the game's entities, by a number of the game's choosing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityId(pub u64);

/// A value of any of the game's types, such as a path. It is made from an `Arc`, and equals only its own clones.
#[derive(Clone)]
pub struct Object(pub(super) Arc<dyn Named>);

pub(super) trait Named: Any + Send + Sync {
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
