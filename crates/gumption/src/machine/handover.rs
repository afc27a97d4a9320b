use gumption_nodes::Status;

use crate::{program::Pc, task::Request};

/// Where the interpreter takes over from the steady tick.
#[derive(Clone, Copy)]
pub(crate) enum Handover {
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

/// A tick as the interpreter gets it.
#[derive(Clone, Copy)]
pub(crate) struct Handed {
    pub at: Handover,
    /// Those that are left.
    pub steps: u32,
    /// Whether it has its number.
    pub is_counted: bool,
}

impl Handed {
    pub(super) fn untouched(budget: u32) -> Self {
        Self { at: Handover::Start, steps: budget, is_counted: false }
    }
}
