//! What a link's threads and the game's share, and the lease that says whether a page is there.

use alloc::{
    boxed::Box,
    string::String,
    sync::{Arc, Weak},
    vec::Vec,
};
use core::sync::atomic::Ordering::Relaxed;
use std::{sync::Mutex, thread, time::Instant};

use gumption_link::{
    Listing,
    message::{Cursor, EntityNotation, Found, GameState, LEASE, Run, Search},
};

use super::{attachment::Attachment, jobs::Boards, reload::Checks, watch::Watch};
use crate::{
    hook::{AnyVersion, Attached, Breakpoints, Debugger, Entry, Marks, Observer, Page, lock},
    program::Program,
};

pub(super) struct LinkState {
    pub page: Arc<Page>,
    pub watch: Watch,
    pub boards: Boards,
    pub checks: Checks,
    pub entities: Mutex<EntityNotation>,
    lease_ends: Mutex<Option<Instant>>,
    /// With the number of those that there have been.
    attachments: Mutex<(Vec<Weak<Attachment>>, u64)>,
    _listing: Listing,
}

impl LinkState {
    pub(super) fn new(listing: Listing) -> Self {
        let (page, watch, boards, checks, entities, lease_ends, attachments) = Default::default();
        Self { page, watch, boards, checks, entities, lease_ends, attachments, _listing: listing }
    }

    /// Lists another behavior.
    pub(super) fn add(self: &Arc<Self>) -> Attached {
        let (all, count) = &mut *lock(&self.attachments);
        *count += 1;
        let attachment = Arc::new(Attachment::new(*count));
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&attachment));
        let debugger = Box::new(BehaviorLink { state: Arc::clone(self), attachment });
        Attached { page: Arc::clone(&self.page), id: *count, debugger }
    }

    pub(super) fn attachments(&self) -> Vec<Arc<Attachment>> {
        lock(&self.attachments).0.iter().filter_map(Weak::upgrade).collect()
    }

    pub(super) fn attachment(&self, id: u64) -> Result<Arc<Attachment>, String> {
        let found = self.attachments().into_iter().find(|attachment| attachment.id == id);
        found.ok_or_else(|| "the game no longer has this behavior".into())
    }

    pub(super) fn look(self: &Arc<Self>, cursor: Cursor) -> GameState {
        let behaviors = self.renewed().attachments().iter().filter_map(|attachment| attachment.info()).collect();
        let entities = *lock(&self.entities);
        self.watch.game_state(behaviors, entities, cursor)
    }

    pub(super) fn find(self: &Arc<Self>, search: &Search) -> Found {
        let behaviors: Vec<_> =
            self.renewed().attachments().iter().filter_map(|attachment| attachment.info()).collect();
        self.page.agents.find(search, &behaviors)
    }

    pub(super) fn watch_agent(&self, id: Option<u64>) -> Result<(), String> {
        self.watch
            .set_agent(id.map(|id| self.page.agents.get(id).ok_or("that agent is gone")).transpose()?, &self.page);
        Ok(())
    }

    /// Starts or lengthens the lease. Whatever a page sets must come after this, so that it ends with the lease.
    pub(super) fn renewed(self: &Arc<Self>) -> &Self {
        self.page.calls.fetch_add(1, Relaxed);
        let mut lease_ends = lock(&self.lease_ends);
        let state = Arc::downgrade(self);
        if lease_ends.is_some() || thread::Builder::new().spawn(move || end_lease_in_time(&state)).is_ok() {
            *lease_ends = Some(Instant::now() + LEASE);
            self.page.is_looking.store(true, Relaxed);
        }
        self
    }

    /// Ends the lease if it is over, and otherwise says when it will be.
    fn end_lease(&self) -> Option<Instant> {
        let mut lease_ends = lock(&self.lease_ends);
        if lease_ends.take_if(|end| *end <= Instant::now()).is_some() {
            self.page.is_looking.store(false, Relaxed);
            self.watch.set_agent(None, &self.page);
            self.watch.set_run(Run::Free);
            self.attachments().iter().for_each(|attachment| attachment.clear_marks());
        }
        *lease_ends
    }
}

fn end_lease_in_time(state: &Weak<LinkState>) {
    while let Some(end) = state.upgrade().and_then(|state| state.end_lease()) {
        thread::sleep(end.saturating_duration_since(Instant::now()));
    }
}

/// What a behavior holds of the link, which keeps that open.
struct BehaviorLink {
    state: Arc<LinkState>,
    attachment: Arc<Attachment>,
}

impl Debugger for BehaviorLink {
    fn follow(&self, version: Arc<dyn AnyVersion>) {
        self.attachment.follow(version);
    }

    fn marks(&self, program: &Program) -> Marks {
        self.attachment.marks(program)
    }

    fn record(
        &self,
        entry: &Entry,
        breakpoints: Breakpoints<'_>,
        program: &Program,
        call: &mut dyn FnMut(&mut dyn Observer),
    ) {
        self.state.watch.record(entry, breakpoints, program, call);
    }

    fn hold_while_paused(&self) {
        self.state.watch.hold_while_paused();
    }
}
