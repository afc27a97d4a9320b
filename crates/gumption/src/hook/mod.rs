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
pub(crate) use self::absent::AgentLink;
#[cfg(not(feature = "debug"))]
pub(crate) use self::absent::AgentLinks;
#[cfg(not(feature = "debug"))]
pub(crate) use self::absent::Connection;
#[cfg(not(feature = "debug"))]
pub(crate) use self::absent::Hook;
#[cfg(not(feature = "debug"))]
pub(crate) use self::absent::Live;
#[cfg(feature = "debug")]
pub(crate) use self::agents::Entry;
#[cfg(feature = "debug")]
pub(crate) use self::agents::WATCHED;
pub use self::badge::Badge;
#[cfg(feature = "debug")]
pub(crate) use self::breakpoints::Breakpoints;
#[cfg(feature = "debug")]
pub(crate) use self::connection::AgentLink;
#[cfg(feature = "debug")]
pub(crate) use self::connection::AgentLinks;
#[cfg(feature = "debug")]
pub(crate) use self::connection::Connection;
#[cfg(feature = "debug")]
pub(crate) use self::debugger::AnyVersion;
#[cfg(feature = "debug")]
pub(crate) use self::debugger::Attached;
#[cfg(feature = "debug")]
pub(crate) use self::debugger::Debugger;
#[cfg(feature = "debug")]
pub(crate) use self::debugger::Hook;
#[cfg(feature = "debug")]
pub(crate) use self::debugger::Live;
#[cfg(feature = "debug")]
pub(crate) use self::debugger::Marks;
#[cfg(feature = "debug")]
pub(crate) use self::debugger::Observer;
#[cfg(feature = "debug")]
pub(crate) use self::debugger::Page;
#[cfg(feature = "debug")]
pub(crate) use self::lock::lock;
