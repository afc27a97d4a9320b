//! Stands in for the debug link in a build without it, so that every build has the same functions.

use std::io;

use gumption::{Behavior, EntityId, SharedBlackboard};

use crate::callback::Game;

#[derive(Clone)]
pub(crate) enum DebugLink {}

impl DebugLink {
    pub(crate) fn open() -> io::Result<Self> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "the library was built without the `debug` feature"))
    }

    pub(crate) fn named(_: &str) -> io::Result<Self> {
        Self::open()
    }

    pub(crate) fn attach(&self, _: &Behavior<Game>) {}

    pub(crate) fn name(&self, _: EntityId, _: &str) {}

    pub(crate) fn name_squad(&self, _: &SharedBlackboard, _: &str) {}

    pub(crate) fn is_paused(&self) -> bool {
        match *self {}
    }
}
