//! The expression language, compiled when a behavior is built to code for a small stack machine.

mod apply;
mod code;
mod comparison;
mod compat;
mod compile;
mod constants;
mod error;
mod instruction;
mod loose;
mod meter;
mod operator;
mod run;
mod signatures;

pub use self::{
    apply::identity,
    code::{Script, Slots},
    comparison::Comparison,
    compile::{CompileError, Name, Names, compile},
    error::ScriptError,
    operator::Operator,
    signatures::Signatures,
};
