//! Runs the example in the manual's page on speed.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/speed.md")]
struct Speed;
