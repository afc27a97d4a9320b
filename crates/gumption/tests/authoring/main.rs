//! Everything between a file or Rust code and a built behavior, through the public API.

#![cfg(all(feature = "std", feature = "macros", feature = "text", feature = "json"))]

mod behavior3;
mod contexts;
mod errors;
mod foreign;
mod keywords;
mod limits;
mod manifest;
mod mutation;
mod nested;
mod support;
mod tasks;
mod text;
mod tree;
mod unconverted;
#[cfg(feature = "xml")]
mod xml;
