//! A tree compiled to a flat list of ops, each with an edge for each way in which its node can end.

#[cfg(feature = "save")]
mod names;
mod parts;
mod whole;

#[cfg(feature = "save")]
pub(crate) use self::names::{LeafKind, Position};
pub(crate) use self::{parts::*, whole::*};
