//! The postfix language: commands for a stack machine that builds trees from the leaves up.
//!
//! Text and bytecode are two spellings of one list of commands.

pub(super) mod bytecode;
mod command;
mod stack;
#[cfg(feature = "text")]
pub(super) mod text;
mod writer;
