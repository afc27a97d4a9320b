//! What stands in for the link in a build without it.

use alloc::sync::Arc;
use core::{marker::PhantomData, ops::Range};

use gumption_nodes::Status;
use gumption_script::diagnostic::NodeId;

use super::badge::Badge;
use crate::{
    fault::Fault,
    machine::Engine,
    program::Program,
    state::{Activity, Core, Now, Row},
    store::Store,
    task::{Context, Tasks},
    trace::Trace,
};

#[derive(Clone, Default)]
pub(crate) struct Hook(());

#[derive(Clone, Copy)]
pub(crate) struct Live<'a>(PhantomData<&'a ()>);

#[derive(Default)]
pub(crate) struct AgentLink(());

#[derive(Default)]
pub(crate) struct AgentLinks(());

#[derive(Clone, Copy)]
pub(crate) struct BlockLink<'a>(PhantomData<&'a ()>);

#[derive(Clone, Copy)]
pub(crate) struct Connection<'a>(PhantomData<&'a ()>);

/// The debugger's id of the agent whose turn it is on this thread. `None` unless a page is looking.
///
/// A system that agents call into, as the job board is, keeps it so that the page can lead from there to the agent.
#[inline]
pub fn current_agent() -> Option<u64> {
    None
}

impl Hook {
    #[inline(always)]
    pub(crate) fn live(&self) -> Live<'_> {
        Live(PhantomData)
    }

    pub(crate) fn follow<V>(&self, _: &Arc<V>) {}
}

impl Live<'_> {
    #[inline(always)]
    pub(crate) fn is_on(self) -> bool {
        false
    }

    #[inline(always)]
    pub(crate) fn hold_while_paused(self) {}
}

pub(crate) enum PlainTick {}

impl PlainTick {
    pub(crate) fn end(self, _: &Program, _: &Core, _: Option<&Store>) -> bool {
        match self {}
    }
}

impl AgentLink {
    #[inline(always)]
    pub(crate) fn may_need_badge(&self) -> bool {
        false
    }

    #[inline(always)]
    pub(crate) fn begin_plain_tick(&self, _: Live<'_>, _: &Program) -> Option<PlainTick> {
        None
    }

    #[inline(always)]
    pub(crate) fn connection<'a>(&'a mut self, _: Live<'a>, _: &Program) -> Connection<'a> {
        Connection(PhantomData)
    }
}

impl AgentLinks {
    #[inline(always)]
    pub(crate) fn open<'a>(&'a mut self, _: Live<'a>, _: &Program) -> BlockLink<'a> {
        BlockLink(PhantomData)
    }

    pub(crate) fn retain(&mut self, _: usize, _: impl Fn(usize) -> bool) {}

    pub(crate) fn remove(&mut self, _: usize) {}
}

impl<'a> BlockLink<'a> {
    #[inline(always)]
    pub(crate) fn begin_frame(self) -> Option<usize> {
        None
    }

    #[inline(always)]
    pub(crate) fn begin_turns(self) -> impl Sized + use<> {}

    #[inline(always)]
    pub(crate) fn turn(self, _: usize) -> Connection<'a> {
        Connection(PhantomData)
    }

    #[inline(always)]
    pub(crate) fn member(self, _: usize) -> Connection<'a> {
        Connection(PhantomData)
    }

    #[inline(always)]
    pub(crate) fn end_turns(self, _: Range<usize>, _: &Program, _: &[Core], _: &Store) {}

    #[inline(always)]
    pub(crate) fn end_frame(self, _: (&Program, &[Core], &Store), _: u64, _: impl Fn(usize) -> bool) {}
}

impl Connection<'_> {
    #[inline(always)]
    pub(crate) fn is_wanted(self) -> bool {
        false
    }

    #[inline(always)]
    pub(crate) fn describe(self, _: impl FnOnce() -> Badge) {}

    #[inline(always)]
    pub(crate) fn report_unticked(self, _: Activity<'_>) {}

    #[inline(always)]
    pub(crate) fn report_fault(self, _: &Fault) {}

    #[inline(always)]
    pub(crate) fn report_activity(self, _: Activity<'_>) {}

    pub(crate) fn reset<T: Tasks>(
        self,
        engine: &Engine<T>,
        row: Row<'_>,
        node: Option<NodeId>,
        context: &mut Context<'_, '_, '_, T>,
        trace: &mut impl Trace,
    ) {
        engine.reset(row, node, context, trace);
    }

    pub(crate) fn tick<T: Tasks>(
        self,
        _: &Engine<T>,
        _: Row<'_>,
        _: Now,
        _: &mut Context<'_, '_, '_, T>,
        _: u32,
        _: &mut impl Trace,
    ) -> (Status, u32) {
        unreachable!("no tick is wanted")
    }
}
