//! The blackboard, expressions, subtrees and utility AI, through the public API.

#![cfg(all(feature = "std", feature = "macros", feature = "text"))]

mod errors;
mod expressions;
mod files;
mod nodes;
mod subtrees;
mod support;
mod tasks;
mod utility;
