//! The language service: what the page and the language server know about a project of `.bt` files.
//!
//! A [`Project`] has the files, saved or not. Each has its [`Syntax`], and the [`Symbol`]s that it names. A refactoring
//! changes nothing: it returns a [`Change`] for its caller to apply, or a [`Refusal`].
//!
//! Places are ranges of bytes in a file's text as it was given, whatever its line ends.

pub mod assist;
mod change;
pub mod edit;
mod file;
mod mention;
mod project;
mod refactor;
mod scope;
mod symbol;
pub mod syntax;

pub use self::{
    change::{Change, Refusal, TextEdit},
    file::relative,
    mention::{Mention, SymbolKind},
    project::{Disk, Project},
    symbol::{Location, Symbol},
    syntax::Syntax,
};
