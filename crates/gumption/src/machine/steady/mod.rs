//! The tick in which nothing changes.
//!
//! For that, each watch above a running leaf must lead back to it, no deadline may come, and the leaf must run on. The
//! rules are the ops' own, which see an agent [`at_rest`]. An agent's [`idle`] time is how long they will hold.
//!
//! The [`plan`] has a [`route`] for each leaf: the [`check`]s on the way to it, worked out once. The [`plain`] tick is
//! inlined into the game's loop, and takes the likely way to a leaf of the root's lane; if that finishes, [`onward`]
//! finds the next. The [`general`] one takes
//! any way, weighs options and goes into lanes. At the first surprise they hand over to the interpreter, having spent
//! exactly the steps that it would have. A tree that is compiled ahead of time has code for the plain tick, made from
//! its [`outline`].

mod at_rest;
mod chain;
mod check;
mod general;
mod idle;
mod onward;
mod outline;
mod plain;
mod plan;
mod route;

pub(crate) use self::plain::Unsteady;
pub(super) use self::plan::{Shortcut, Steady};
pub use self::{
    outline::{CallOutline, GuardOutline, OpOutline, Outline},
    plan::Start,
};
