//! All that a kind of node must say about itself.

use core::any::Any;

use super::{
    ahead::{Ahead, Shape},
    carry::Carry,
    ends::{Ends, Outlook},
    explain::{LastRun, Order, Reason, Why},
    layout::Layout,
    read::Reader,
    step::{Amount, Step},
};

/// A node's checked settings, and what follows from them.
pub trait NodeType: Any + Sized {
    /// What its ops do at run time. A node that is only edges has [`NoStep`](super::step::NoStep).
    type Step: Step;

    /// Checks one node of a tree. `None` once an error is reported, or while a setting is not known.
    fn read(reader: &mut dyn Reader) -> Option<Self>;

    /// Takes its state, and lists its ops and its children in order.
    fn lay_out(&self, layout: &mut impl Layout);

    /// How it may end, given how its children may. It must err only towards "may".
    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends;

    /// Its part of the answer to `why` or `why not`.
    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason;

    /// What it is to a planner above it.
    fn ahead(&self) -> Ahead<'_> {
        Ahead::step(Shape::Opaque)
    }

    /// How it comes to its children, for `why not`.
    fn order(&self) -> Order {
        Order::Stages
    }

    /// How often it may run its children in one tick.
    fn passes(&self) -> Passes {
        Passes::Once
    }

    /// Mends its state after a reload, where carrying each field by itself is not enough.
    fn carry(&self, _: &mut Carry<'_>) {}

    /// Nodes of one type with the same number are explained and carried alike, so a program keeps only one of them.
    fn likeness(&self) -> Option<u8> {
        None
    }

    /// Itself, or the node of which it is a variant.
    fn plain(&self) -> &dyn Any {
        self
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passes {
    Once,
    /// It is no loop, but there is no telling.
    Unknown,
    Counted(Amount),
    /// It goes round at once after a pass that made progress.
    Yielding,
    /// It goes round at once, up to the limit of passes in a tick.
    Hurried,
    OneEachTick,
    /// It never yields.
    Eager,
}

impl Passes {
    pub fn is_loop(self) -> bool {
        !matches!(self, Self::Once | Self::Unknown)
    }
}
