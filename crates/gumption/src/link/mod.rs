//! The game's end of the debug link.
//!
//! A behavior has a [`Hook`] and each agent an [`AgentLink`], and a [`Connection`] joins the two while a page is looking. Without
//! the `debug` feature all three are empty, so the engine needs no `cfg` and pays nothing.

#[cfg(not(feature = "debug"))]
mod absent;
#[cfg(feature = "debug")]
mod agents;
#[cfg(feature = "debug")]
mod attachment;
mod badge;
#[cfg(feature = "debug")]
mod breakpoints;
#[cfg(feature = "debug")]
mod connection;
#[cfg(feature = "debug")]
mod open;
#[cfg(feature = "debug")]
mod state;
#[cfg(feature = "debug")]
mod watch;

#[cfg(not(feature = "debug"))]
pub(crate) use self::absent::{AgentLink, AgentLinks, Connection, Hook, Live};
pub use self::badge::Badge;
#[cfg(feature = "debug")]
pub use self::open::DebugLink;
#[cfg(feature = "debug")]
pub(crate) use self::{
    attachment::{Hook, Live},
    connection::{AgentLink, AgentLinks, Connection},
};

/// A task that panics must not take the debugger with it.
#[cfg(feature = "debug")]
fn lock<V>(mutex: &std::sync::Mutex<V>) -> std::sync::MutexGuard<'_, V> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
