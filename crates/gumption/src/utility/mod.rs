//! The parts of utility AI that need no tree: response [curves](Curve), and a [`Selector`] that stands alone.

mod curve;
mod rule;
mod selector;

pub use curve::Curve;
pub(crate) use rule::{HOLD, MARGIN, best, multiply, stays};
pub use selector::{Choice, Selector, SelectorBuilder, SelectorError};
