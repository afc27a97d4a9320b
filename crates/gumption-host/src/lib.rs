//! What a binding to a scripting language needs, whatever the language.
//!
//! The binding implements [`Host`], which calls its language, and [`bind`]s the tasks that it finds at run time. It
//! then has an [`Agent`] that a script may use from anywhere, its own tasks included:
//!
//! - A script's error is a failure with that reason, and a fault.
//! - A script's coroutine goes on only inside a tick, and is cancelled by an abort.
//! - What cannot be done in the middle of a tick is done at its end.
//! - Signals that agents send are delivered, through a [`Directory`].

mod action;
mod agent;
mod directory;
mod host;
mod lend;
mod task;

pub use self::{
    agent::{Agent, Behavior, Busy, Context, Core, Registry},
    directory::Directory,
    host::{Answer, Host, Notice, Role, Wait},
    lend::Lent,
    task::bind,
};
