//! The part of gumption that knows no trees: diagnostics, values, and the expression language, each on the one before.
//!
//! Games depend on `gumption`, which re-exports the names that are shown here. The rest has no stable API.

#![no_std]

extern crate alloc;

#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod script;
#[doc(hidden)]
pub mod value;

#[doc(inline)]
pub use crate::{
    diagnostic::{Diagnostic, Error, Lint, NodeId, Position, Severity},
    value::{EntityId, FromValue, Object, SettingSpec, Value, ValueType},
};
