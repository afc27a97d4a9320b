//! What a binding to a scripting language needs, whatever the language.
//!
//! [`bind`] makes a task of the engine's out of a script's [`Task`], and a [`Turn`] is how the script reaches its agent
//! in the middle of a tick:
//!
//! - A script's error is a failure with that reason, and a fault.
//! - A script's coroutine goes on only inside a tick, and is cancelled by an abort.
//!
//! A binding that can keep its language's values in Rust implements [`Host`] instead. It then has an [`Agent`] that a
//! script may use from anywhere, and whose signals are delivered through a [`Directory`].

mod action;
mod agent;
mod answer;
mod bind;
mod directory;
mod host;
mod lend;
mod task;
mod turn;

pub use self::{
    agent::{Agent, Behavior, Context, Core, Registry},
    answer::{Answer, Role, Wait},
    bind::{bind, quoted},
    directory::Directory,
    host::{Host, Notice},
    lend::Lent,
    task::{Run, Task},
    turn::{Busy, Turn, find_key, write},
};
