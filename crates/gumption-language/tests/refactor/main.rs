//! Symbols and refactorings, through the service's API.

mod extract;
mod game;
mod inline;
mod properties;
mod random_project;
mod rename;
mod support;
mod symbols;
mod syntax;
