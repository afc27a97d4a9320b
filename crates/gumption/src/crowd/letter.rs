//! A signal on its way from one agent of a crowd to others.

use crate::mailbox::Signal;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Address {
    Entity(u64),
    /// That of a shared blackboard.
    Squad(usize),
    /// The index of an agent that shares none, and so is a squad by itself.
    Alone(usize),
}

pub(super) struct Letter {
    pub to: Address,
    pub order: usize,
    pub sender: usize,
    pub signal: Signal,
    pub is_delivered: bool,
}
