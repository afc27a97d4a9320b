//! The C API of gumption. `include/gumption.h` is generated from the modules in [`api`], and is its reference.
//!
//! # Safety
//!
//! Every function has the same contract: a pointer is null, or is valid for what the header says is read or written
//! through it. Everything else that C can get wrong is checked. So an enum or a `bool` from C is a `MaybeUninit`,
//! which may hold any bits, and which the header shows as the plain type.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "see the one contract above")]
#![allow(non_camel_case_types, reason = "names are spelt as in the header, so that a search finds both")]

#[cfg(not(feature = "debug"))]
mod absent_link;
mod access;
pub mod api;
mod arguments;
mod binding;
mod callback;
mod failure;
mod lending;
mod pool;
mod sort;
mod state;
