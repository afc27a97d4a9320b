//! The tick in which nothing changes.
//!
//! For that, each watch above a running leaf must lead back to it, no deadline may come, and the leaf must run on.
//! [`conditions`] says what that takes. The [`tick`] checks it, by the list that [`plan`] has made for the leaf, and an
//! agent's idle time is how long it will hold.

mod conditions;
mod plan;
mod tick;

pub(crate) use self::tick::Unsteady;
pub(super) use self::{
    plan::{Shortcut, plan},
    tick::Steady,
};
