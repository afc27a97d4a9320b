//! The C API of gumption. `include/gumption.h` is generated from the modules in [`api`], and is its reference.
//!
//! # Safety
//!
//! Every exported function asks the same of its caller, and a `SAFETY` comment names the part that it relies on:
//!
//! - A pointer is null, or is aligned and valid for what the header says is read or written through it. Null is
//!   checked, so the comments speak only of the other case.
//! - A struct is *well-formed*: its fields are initialized, its texts end in a zero, and its lists have as many
//!   well-formed items as their counts say. In a well-formed value, the member that its `type` names is set.
//! - A function that is bound stays callable for as long as a registry, a behavior or an agent holds it.
//!
//! Everything else that C can get wrong is checked. So an enum or a `bool` from C is a `MaybeUninit`, which must be
//! initialized but may hold any bits, and which the header shows as the plain type.

#![allow(unsafe_code)]
#![allow(clippy::missing_safety_doc, reason = "an exported function's comment goes into the header: see above")]
#![allow(non_camel_case_types, reason = "names are spelt as in the header, so that a search finds both")]

#[cfg(not(feature = "debug"))]
mod absent_link;
mod access;
pub mod api;
mod arguments;
mod binding;
mod callback;
mod event_log;
mod extras;
mod failure;
mod lending;
mod place;
mod pool;
mod sort;
mod state;
