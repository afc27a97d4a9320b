//! Where the debug link joins the engine.
//!
//! A behavior has a [`Hook`] and each agent an [`AgentLink`], and a [`Connection`] joins the two while a page is looking.
//! Without the `debug` feature all three are empty, so the engine needs no `cfg` and pays nothing.

#[cfg(not(feature = "debug"))]
mod absent;
#[cfg(feature = "debug")]
mod agents;
mod badge;
#[cfg(feature = "debug")]
mod breakpoints;
#[cfg(feature = "debug")]
mod connection;
#[cfg(feature = "debug")]
mod debugger;
#[cfg(feature = "debug")]
mod lock;

#[cfg(not(feature = "debug"))]
pub(crate) use self::absent::{AgentLink, AgentLinks, Connection, Hook, Live};
pub use self::badge::Badge;
#[cfg(feature = "debug")]
pub(crate) use self::{
    agents::{Entry, WATCHED},
    breakpoints::Breakpoints,
    connection::{AgentLink, AgentLinks, Connection},
    debugger::{AnyVersion, Attached, Debugger, Hook, Live, Marks, Observer, Page},
    lock::lock,
};
