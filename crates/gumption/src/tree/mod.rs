//! Trees as plain data: what every format is read into, and what a behavior is built from.

mod branch;
mod choices;
mod data;
mod edit;
mod include;
mod indirect;
mod keywords;
pub(crate) mod nav2;
mod node;
mod per_agent;
mod project;
pub(crate) mod settings;
pub(crate) mod spelling;
mod view;

#[cfg(feature = "xml")]
pub(crate) use self::data::IndirectWrite;
pub use self::{
    branch::Branch,
    data::Tree,
    view::{Node, Subtree},
};
pub(crate) use self::{
    data::{SubtreeData, TreeData, UseLine},
    node::{NodeData, Notes, Setting},
};
