//! Trees as plain data: what every format is read into, and what a behavior is built from.

mod branch;
pub(crate) mod catalog;
mod choices;
mod curve;
mod data;
mod edit;
mod include;
mod indirect;
pub(crate) mod nav2;
mod node;
mod project;
pub(crate) mod spelling;
mod view;

#[cfg(feature = "xml")]
pub(crate) use self::data::IndirectWrite;
pub use self::{
    branch::Branch,
    catalog::Builtin,
    data::Tree,
    node::Kind,
    view::{Node, Subtree},
};
pub(crate) use self::{
    data::{SubtreeData, TreeData, UseLine},
    node::{NodeData, Notes, Setting},
};
