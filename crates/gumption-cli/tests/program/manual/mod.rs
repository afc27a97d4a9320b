//! The manual is true. These tests find its pages by themselves.

mod examples;
mod links;
mod nodes;
mod page;
