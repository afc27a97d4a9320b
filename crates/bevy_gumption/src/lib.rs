//! Behavior trees and utility AI for Bevy, by [`gumption`].
//!
//! A tree file is a [`TreeAsset`], and an [`Agent`] is a component that runs one. The game's tasks are methods of an
//! [`Actor`], which borrows from the entity and the world for one tick. An [`AgentPlugin`] ticks the agents of one actor.

mod access;
mod actor;
mod agent;
mod agent_commands;
mod asset;
mod behaviors;
#[cfg(feature = "debug")]
mod debugger;
mod entity;
mod lock;
mod mail;
mod number;
mod orphans;
mod pending;
mod plugin;
mod problems;
mod processor;
mod recipients;
mod runner;
mod running;
mod state;
mod stop;
mod tick;
mod type_path;
mod versions;
mod watch;

#[cfg(feature = "debug")]
pub use crate::debugger::DebuggerPlugin;
pub use crate::{
    access::{Access, Serial},
    actor::{Actor, Lent},
    agent::Agent,
    asset::TreeAsset,
    entity::{EntityValue, map_saved_entities},
    mail::SignalSent,
    plugin::{AgentPlugin, AgentSystems},
    running::{Paused, Run, Running},
};

/// All that a game usually names, of this crate and of `gumption`.
pub mod prelude {
    pub use gumption::{Status, Tick};

    #[cfg(feature = "debug")]
    pub use crate::DebuggerPlugin;
    pub use crate::{Actor, Agent, AgentPlugin, AgentSystems, EntityValue, Lent, Run, Running, Serial, TreeAsset};
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct BevyPage;
