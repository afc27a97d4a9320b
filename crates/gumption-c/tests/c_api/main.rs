//! The C API, as C programs see it. They are in `tests/programs`, and these tests compile and run them.
//!
//! The tests that are ignored need valgrind, CMake and pkg-config.

#![cfg(unix)]

mod compiler;
#[cfg(feature = "debug")]
mod debugging;
mod header;
mod installing;
mod manual;
mod panics;
mod programs;
mod scenarios;
