//! `utility`, with its `option` and `consider` lines.

mod choice;
mod consider;
mod curve;
mod explain;
mod node;
mod option;
pub mod rule;
mod scoring;

pub use self::{
    choice::Choice,
    consider::{Consider, Source},
    curve::Curve,
    node::Utility,
    option::UtilityOption,
};
pub(super) use self::{consider::CONSIDER, node::UTILITY, option::OPTION};
