//! All that a script holds by a number.

use std::{cell::RefCell, rc::Rc};

use gumption::{Behavior, EntityId, SharedBlackboard, Tree, utility::Selector};
use slab::Slab;

use crate::{bindings::Bindings, cast::Cast, failure::Result, script::Scripted};

pub(crate) enum Thing {
    Tree(Tree),
    Tasks(Box<TaskSet>),
    Cast(Rc<Cast>),
    Board(Box<Board>),
    Selector(Box<Selector>),
    #[cfg(feature = "native")]
    File(Box<gumption::TreeFile>),
    #[cfg(feature = "native")]
    Link(gumption::DebugLink),
}

/// With no behavior, its tasks are for those of a game in Rust.
#[derive(Default)]
pub(crate) struct TaskSet {
    pub bindings: Bindings,
    pub behavior: Option<Behavior<Scripted>>,
}

#[derive(Default)]
pub(crate) struct Board {
    pub board: SharedBlackboard,
    /// The objects that the script has been told to keep for it.
    pub held: Vec<EntityId>,
}

/// They are numbered from 1. No script runs while they are borrowed.
#[derive(Default)]
pub(crate) struct Things(RefCell<Slab<Thing>>);

/// Defines a method that lends one sort of thing.
macro_rules! lend {
    ($($(#[$cfg:meta])? $name:ident: $Variant:ident($Thing:ty), $what:literal;)+) => {$(
        $(#[$cfg])?
        #[inline]
        pub(crate) fn $name<R>(&self, number: u32, lend: impl FnOnce(&mut $Thing) -> R) -> Result<R> {
            match self.0.borrow_mut().get_mut(number.wrapping_sub(1) as usize) {
                Some(Thing::$Variant(thing)) => Ok(lend(thing)),
                _ => Err(concat!("this is not ", $what).into()),
            }
        }
    )+};
}

impl Things {
    pub(crate) fn insert(&self, thing: Thing) -> u32 {
        self.0.borrow_mut().insert(thing) as u32 + 1
    }

    pub(crate) fn remove(&self, number: u32) -> Option<Thing> {
        self.0.borrow_mut().try_remove(number.wrapping_sub(1) as usize)
    }

    lend! {
        tree: Tree(Tree), "a tree";
        tasks: Tasks(TaskSet), "a behavior";
        cast: Cast(Rc<Cast>), "an agent or a crowd";
        board: Board(Board), "a shared blackboard";
        selector: Selector(Selector), "a selector";
        #[cfg(feature = "native")] file: File(gumption::TreeFile), "a watched file";
        #[cfg(feature = "native")] link: Link(gumption::DebugLink), "a debug link";
    }

    pub(crate) fn behavior(&self, number: u32) -> Result<Behavior<Scripted>> {
        self.tasks(number, |tasks| tasks.behavior.clone())?.ok_or_else(|| "these tasks have no tree".into())
    }
}
