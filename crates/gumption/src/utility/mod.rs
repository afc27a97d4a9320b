//! The parts of utility AI that need no tree: response [curves](Curve), and a [`Selector`] that stands alone.

mod selector;

pub use gumption_nodes::Curve;
pub use selector::{Choice, Selector, SelectorBuilder, SelectorError};
