//! A behavior's side of the link, and what it asks of a debugger.

use alloc::{boxed::Box, sync::Arc};
use core::sync::atomic::{AtomicBool, AtomicU16, Ordering::Relaxed};
use std::sync::OnceLock;

use super::{
    current::current_agent,
    flags::{Flags, SMALL, STILL, STOPPING},
    mirror::Mirror,
    roster::Roster,
    version::AnyVersion,
};
use crate::{
    machine::Forced,
    names::GameNames,
    note::Note,
    program::Program,
    trace::{Event, Trace},
};

/// A game with no more agents than this has all of them recorded.
const SMALL_GAME: usize = 512;

/// Where a debugger is attached. All versions of a behavior share one.
#[derive(Clone, Default)]
pub(crate) struct Hook(Arc<OnceLock<Attached>>);

/// What is attached, if anything is and a page is looking.
#[derive(Clone, Copy)]
pub(crate) struct Live<'a>(pub(super) Option<&'a Attached>);

pub(crate) struct Attached {
    pub page: Arc<Page>,
    /// By which the page knows the behavior.
    pub id: u64,
    pub debugger: Box<dyn Debugger>,
}

/// What every tick may read of the page, without a lock.
#[derive(Default)]
pub(crate) struct Page {
    pub is_looking: AtomicBool,
    /// Those that hold for every agent.
    flags: AtomicU16,
    pub agents: Roster,
    pub names: Arc<GameNames>,
}

/// Ticks or resets an agent with these answers in place of its tasks', by site, and with this trace.
pub(crate) type TracedCall<'a> = &'a mut dyn FnMut(&[(u32, Forced)], &mut dyn Observer);

/// The debug link, for one behavior.
pub(crate) trait Debugger: Send + Sync {
    fn follow(&self, version: Arc<dyn AnyVersion>);
    fn version_of(&self, program: &Program) -> Option<Arc<dyn AnyVersion>>;
    /// Makes the call for the agent in a slot, unless it turns out to need no trace.
    fn trace(&self, mirror: &Mirror, slot: usize, program: &Program, call: TracedCall<'_>);
    fn hold_while_paused(&self);
}

/// A [`Trace`] behind a pointer.
pub(crate) trait Observer {
    fn on_event(&mut self, event: Event<'_>);
    fn on_note(&mut self, note: Note<'_>);
}

impl Trace for &mut (dyn Observer + '_) {
    const TAKES_NOTES: bool = true;

    fn event(&mut self, event: Event<'_>) {
        self.on_event(event);
    }

    fn note(&mut self, note: Note<'_>) {
        self.on_note(note);
    }
}

impl Page {
    #[inline(always)]
    pub(crate) fn flags(&self) -> Flags {
        self.flags.load(Relaxed)
    }

    /// Turns these on or off, and says whether any of them was on.
    pub(crate) fn set(&self, flags: Flags, is_on: bool) -> bool {
        let old = if is_on { self.flags.fetch_or(flags, Relaxed) } else { self.flags.fetch_and(!flags, Relaxed) };
        old & flags != 0
    }

    pub(crate) fn check_size(&self) {
        let is_small = self.agents.population() <= SMALL_GAME;
        if is_small != (self.flags() & SMALL != 0) {
            self.set(SMALL, is_small);
        }
    }

    #[inline(always)]
    pub(super) fn note_tick(&self) {
        if self.flags() & STILL != 0 {
            self.set(STILL, false);
        }
    }
}

impl Live<'_> {
    #[inline(always)]
    pub(crate) fn is_on(self) -> bool {
        self.0.is_some()
    }

    /// After a crowd's frame or a lone agent's tick: waits out a pause, unless that was a part of another agent's turn.
    #[inline(always)]
    pub(crate) fn hold_while_paused(self) {
        if let Some(attached) = self.0
            && attached.page.flags() & STOPPING != 0
            && current_agent().is_none()
        {
            attached.debugger.hold_while_paused();
        }
    }
}

impl Hook {
    /// Does nothing if something is attached already.
    pub(crate) fn attach(&self, make: impl FnOnce() -> Attached) {
        self.0.get_or_init(make);
    }

    #[inline(always)]
    pub(crate) fn live(&self) -> Live<'_> {
        Live(self.0.get().filter(|attached| attached.page.is_looking.load(Relaxed)))
    }

    /// Tells the debugger of a new version.
    pub(crate) fn follow(&self, version: &Arc<impl AnyVersion + 'static>) {
        self.0.get().inspect(|attached| attached.debugger.follow(Arc::clone(version) as _));
    }
}
