//! The game's agents.

use std::rc::{Rc, Weak};

use gumption_host::Directory;

use crate::{host::Agent, log};

thread_local! {
    static DIRECTORY: Rc<Directory<Weak<Agent>>> = Rc::default();
}

pub(crate) fn directory() -> Rc<Directory<Weak<Agent>>> {
    DIRECTORY.with(Rc::clone)
}

/// Agents reach each other, so all of them are kept to one thread.
pub(crate) fn on_main_thread() -> bool {
    let is_main = godot::init::is_main_thread();
    if !is_main {
        log::error("gumption's agents can be used only on the main thread.");
    }
    is_main
}
