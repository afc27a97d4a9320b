//! What stands in for the link in a build without it.

use alloc::sync::Arc;
use core::marker::PhantomData;

use super::Badge;
use crate::{
    Activity, Status, Trace,
    machine::{Engine, Now, Row},
    task::{Context, Tasks},
    tree::NodeId,
    version::Version,
};

#[derive(Clone, Default)]
pub(crate) struct Hook(());

#[derive(Clone, Copy)]
pub(crate) struct Live<'a>(PhantomData<&'a ()>);

#[derive(Default)]
pub(crate) struct Seat(());

#[derive(Default)]
pub(crate) struct Seats(());

pub(crate) struct Line<'a>(PhantomData<&'a mut ()>);

impl Hook {
    #[inline(always)]
    pub(crate) fn live(&self) -> Live<'_> {
        Live(PhantomData)
    }

    pub(crate) fn follow<T: Tasks>(&self, _: &Arc<Version<T>>) {}
}

impl Seat {
    #[inline(always)]
    pub(crate) fn line<'a>(&'a mut self, _: Live<'a>) -> Line<'a> {
        Line(PhantomData)
    }
}

impl Seats {
    #[inline(always)]
    pub(crate) fn line<'a>(&'a mut self, _: Live<'a>, _: usize) -> Line<'a> {
        Line(PhantomData)
    }

    pub(crate) fn retain(&mut self, _: impl Fn(usize) -> bool) {}

    pub(crate) fn vacate(&mut self, _: usize) {}

    #[inline(always)]
    pub(crate) fn has_news(&mut self, _: Live<'_>) -> bool {
        false
    }
}

impl Line<'_> {
    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Line<'_> {
        Line(PhantomData)
    }

    #[inline(always)]
    pub(crate) fn is_wanted(&self) -> bool {
        false
    }

    #[inline(always)]
    pub(crate) fn describe(&mut self, _: impl FnOnce() -> Badge) {}

    pub(crate) fn tell(&mut self, _: Activity<'_>) -> bool {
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
