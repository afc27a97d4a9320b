//! What stands in for the link in a build without it.

use alloc::sync::Arc;
use core::marker::PhantomData;

use gumption_nodes::Status;
use gumption_script::diagnostic::NodeId;

use super::badge::Badge;
use crate::{
    machine::Engine,
    state::{Activity, Now, Row},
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

pub(crate) struct Connection<'a>(PhantomData<&'a mut ()>);

impl Hook {
    #[inline(always)]
    pub(crate) fn live(&self) -> Live<'_> {
        Live(PhantomData)
    }

    pub(crate) fn follow<V>(&self, _: &Arc<V>) {}
}

impl AgentLink {
    #[inline(always)]
    pub(crate) fn connection<'a>(&'a mut self, _: Live<'a>) -> Connection<'a> {
        Connection(PhantomData)
    }
}

impl AgentLinks {
    #[inline(always)]
    pub(crate) fn connection<'a>(&'a mut self, _: Live<'a>, _: usize) -> Connection<'a> {
        Connection(PhantomData)
    }

    pub(crate) fn retain(&mut self, _: impl Fn(usize) -> bool) {}

    pub(crate) fn remove(&mut self, _: usize) {}

    #[inline(always)]
    pub(crate) fn has_news(&mut self, _: Live<'_>) -> bool {
        false
    }
}

impl Connection<'_> {
    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Connection<'_> {
        Connection(PhantomData)
    }

    #[inline(always)]
    pub(crate) fn is_wanted(&self) -> bool {
        false
    }

    #[inline(always)]
    pub(crate) fn describe(&mut self, _: impl FnOnce() -> Badge) {}

    pub(crate) fn report_activity(&mut self, _: Activity<'_>) -> bool {
        false
    }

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
