//! The plugin in real apps with no window.

mod aborts;
mod access;
mod agents;
mod components;
mod debugger;
mod files;
mod game;
mod order;
mod pauses;
mod plans;
mod saves;
mod signals;
mod squads;
mod time;
