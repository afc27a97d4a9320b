//! The part of gumption that knows no trees: diagnostics, values, and the expression language, each on the one before.
//!
//! Games depend on `gumption`, which re-exports the names that are shown here. The rest has no stable API.

#![no_std]

extern crate alloc;

// Rustdoc lists nothing that is defined in a hidden module, so to it these two are private.
#[cfg(doc)]
mod diagnostic;
#[cfg(not(doc))]
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod script;
#[cfg(doc)]
mod value;
#[cfg(not(doc))]
#[doc(hidden)]
pub mod value;

#[doc(inline)]
pub use crate::{
    diagnostic::{Diagnostic, Error, Lint, NodeId, Position, Severity},
    value::{EntityId, FromValue, Object, SettingSpec, Value, ValueType},
};
