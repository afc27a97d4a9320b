//! A behavior's side of the link, and what it asks of a debugger.

use alloc::{boxed::Box, string::String, sync::Arc};
use core::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::OnceLock;

use gumption_link::message::Mark;
use gumption_script::diagnostic::Error;

use super::{
    agents::{AgentList, Entry},
    breakpoints::Breakpoints,
};
use crate::{
    names::GameNames,
    note::Note,
    program::Program,
    staged::Staged,
    task::Manifest,
    trace::{Event, Trace},
    tree::Tree,
};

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
    /// Counts its calls, so that a crowd looks at its sleepers once for each.
    pub calls: AtomicU64,
    pub agents: AgentList,
    pub names: Arc<GameNames>,
}

/// By site.
pub(crate) type Marks = Arc<[(u32, Mark)]>;

/// The debug link, for one behavior.
pub(crate) trait Debugger: Send + Sync {
    fn follow(&self, version: Arc<dyn AnyVersion>);
    fn marks(&self, program: &Program) -> Marks;
    /// Has `call` tick or reset the watched agent with a trace that records it.
    fn record(
        &self,
        entry: &Entry,
        breakpoints: Breakpoints<'_>,
        program: &Program,
        call: &mut dyn FnMut(&mut dyn Observer),
    );
    fn hold_while_paused(&self);
}

/// A [`Trace`] behind a pointer.
pub(crate) trait Observer {
    fn on_event(&mut self, event: Event<'_>);
    fn on_note(&mut self, note: Note<'_>);
}

impl<A: Trace, B: Trace> Observer for (A, B) {
    fn on_event(&mut self, event: Event<'_>) {
        self.event(event);
    }

    fn on_note(&mut self, note: Note<'_>) {
        self.note(note);
    }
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

/// A version of a behavior, whatever its tasks.
pub(crate) trait AnyVersion: Send + Sync {
    fn program(&self) -> &Program;
    /// As the game gave it.
    fn tree(&self) -> &Tree;
    fn manifest(&self) -> Manifest;
    fn newest(self: Arc<Self>) -> Arc<dyn AnyVersion>;
    fn stage(self: Arc<Self>, tree: &Tree) -> Result<Box<dyn Staged>, Error>;
    /// Why the last try to follow it with another tree has failed.
    fn refusal(&self) -> &spin::mutex::SpinMutex<Option<String>>;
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
