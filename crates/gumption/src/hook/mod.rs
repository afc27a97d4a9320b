//! Where the debug link joins the engine.
//!
//! A behavior has a [`Hook`] and each agent an [`AgentLink`], and a [`Connection`] joins the two while a page is looking.
//! Without the `debug` feature all three are empty, so the engine needs no `cfg` and pays nothing.
//!
//! The game owns its agents, so the link's threads cannot read them. While a page is looking, agents keep a mirror up to
//! date, and the link answers from that whether or not the game runs.

#[cfg(not(feature = "debug"))]
mod absent;
mod badge;
#[cfg(feature = "debug")]
mod connection;
#[cfg(feature = "debug")]
mod current;
#[cfg(feature = "debug")]
mod debugger;
#[cfg(feature = "debug")]
pub(crate) mod flags;
#[cfg(feature = "debug")]
mod links;
#[cfg(feature = "debug")]
mod lock;
#[cfg(feature = "debug")]
mod mirror;
#[cfg(feature = "debug")]
mod roster;
#[cfg(feature = "debug")]
mod version;

#[cfg(not(feature = "debug"))]
pub use self::absent::current_agent;
#[cfg(not(feature = "debug"))]
pub(crate) use self::absent::{AgentLink, AgentLinks, Connection, Hook, Live};
pub use self::badge::Badge;
#[cfg(feature = "debug")]
pub use self::current::current_agent;
#[cfg(feature = "debug")]
pub(crate) use self::{
    connection::Connection,
    debugger::{Attached, Debugger, Hook, Live, Observer, Page, TracedCall},
    links::{AgentLink, AgentLinks},
    lock::lock,
    mirror::{Mirror, Seen, engine_store},
    roster::Roster,
    version::AnyVersion,
};
