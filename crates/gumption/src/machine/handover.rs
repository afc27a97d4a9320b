use gumption_nodes::Status;

use crate::{program::Pc, task::Request};

/// Where the interpreter takes over from the steady tick.
#[derive(Clone, Copy)]
pub(super) enum Handover {
    Start,
    /// On the way to the lane's leaf, before any watch.
    Lane(u32),
    /// Control is at `pc`, in a watch.
    Surprised {
        pc: Pc,
        watch: u32,
    },
    /// No watch is open, and no leaf is left behind.
    At(Pc),
    /// The action at `pc` has been ticked.
    Acted {
        pc: Pc,
        status: Status,
        request: Request,
    },
}

/// A tick that the steady tick has begun.
#[derive(Clone, Copy)]
pub(crate) struct Handed {
    pub(super) at: Handover,
    pub(super) spent: u32,
    /// Whether it has its number.
    pub(super) is_counted: bool,
}

impl Handed {
    /// Nothing has been done yet.
    pub(crate) const UNTOUCHED: Self = Self { at: Handover::Start, spent: 0, is_counted: false };

    pub(crate) fn is_untouched(self) -> bool {
        matches!(self.at, Handover::Start)
    }
}
