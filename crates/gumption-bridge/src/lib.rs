//! All of gumption behind numbers and plain data, for languages that collect their own garbage.
//!
//! A script makes [requests](Runtime::request), and the engine [calls](Script::call) its tasks. No value of the
//! script's is ever kept here, since its collector could not see a cycle that led through Rust. Instead:
//!
//! | The script's | Is known here by | And is kept by |
//! | --- | --- | --- |
//! | Task | A number that `bind` gave | Its behavior, and the agents that are on an older version |
//! | Coroutine, or object with state | A number that its first call gave | Its agent or its crowd |
//! | Object in a key or a signal | An entity, from [`object_entity`] | Whoever the last `hold` notice named |
//!
//! The other way, a tree, a behavior, an agent and so on is a number, which the script [releases](Runtime::release)
//! when it collects what stood for it. An agent's address is two numbers: its own and 0, or its crowd's and one from 1.
//!
//! No listener of the script's is called from here. What it may want to hear of waits as [notices](Runtime::take_notices).

mod bindings;
mod branch;
mod cast;
mod changes;
mod data;
mod declaration;
mod directory;
mod failure;
mod guest;
mod numbers;
mod objects;
mod requests;
mod run;
mod runtime;
mod script;
mod things;
mod turns;
mod watch;

pub use self::{
    data::Data,
    failure::Failure,
    guest::Guests,
    objects::{object_entity, object_number},
    runtime::Runtime,
    script::{Invocation, Script},
};
