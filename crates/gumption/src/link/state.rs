//! What a link's threads and the game's share, and the lease that says whether a page is there.

use alloc::{
    string::String,
    sync::{Arc, Weak},
    vec::Vec,
};
use core::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::{sync::Mutex, thread, time::Instant};

use gumption_link::{
    Listing,
    message::{Cursor, EntityNotation, Found, LEASE, Run, Search, Sight},
};

use super::{agents::AgentList, attachment::Attachment, lock, watch::Watch};

pub(super) struct LinkState {
    pub agents: AgentList,
    pub watch: Watch,
    /// Counts the page's calls, so that a crowd looks at its sleepers once for each.
    pub calls: AtomicU64,
    pub entities: Mutex<EntityNotation>,
    /// Whether there is a lease. Every tick reads this, and takes no lock.
    is_live: AtomicBool,
    lease_ends: Mutex<Option<Instant>>,
    /// With the number of those that there have been.
    attachments: Mutex<(Vec<Weak<Attachment>>, u64)>,
    _listing: Listing,
}

impl LinkState {
    pub(super) fn new(listing: Listing) -> Self {
        let (agents, watch, calls, entities, is_live, lease_ends, attachments) = Default::default();
        Self { agents, watch, calls, entities, is_live, lease_ends, attachments, _listing: listing }
    }

    #[inline]
    pub(super) fn is_live(&self) -> bool {
        self.is_live.load(Relaxed)
    }

    /// Lists the attachment that `make` makes from an id.
    pub(super) fn add(&self, make: impl FnOnce(u64) -> Attachment) -> Arc<Attachment> {
        let (all, count) = &mut *lock(&self.attachments);
        *count += 1;
        let attachment = Arc::new(make(*count));
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&attachment));
        attachment
    }

    fn attachments(&self) -> Vec<Arc<Attachment>> {
        lock(&self.attachments).0.iter().filter_map(Weak::upgrade).collect()
    }

    pub(super) fn attachment(&self, id: u64) -> Result<Arc<Attachment>, String> {
        let found = self.attachments().into_iter().find(|attachment| attachment.id == id);
        found.ok_or_else(|| "the game no longer has this behavior".into())
    }

    pub(super) fn look(self: &Arc<Self>, cursor: Cursor) -> Sight {
        let behaviors = self.renewed().attachments().iter().filter_map(|attachment| attachment.info()).collect();
        let entities = *lock(&self.entities);
        self.watch.sight(behaviors, entities, cursor)
    }

    pub(super) fn find(self: &Arc<Self>, search: &Search) -> Found {
        let behaviors: Vec<_> =
            self.renewed().attachments().iter().filter_map(|attachment| attachment.info()).collect();
        self.agents.find(search, &behaviors)
    }

    pub(super) fn watch_agent(&self, id: Option<u64>) -> Result<(), String> {
        self.watch.turn_to(id.map(|id| self.agents.get(id).ok_or("that agent is gone")).transpose()?);
        Ok(())
    }

    /// Starts or lengthens the lease. Whatever a page sets must come after this, so that it ends with the lease.
    pub(super) fn renewed(self: &Arc<Self>) -> &Self {
        self.calls.fetch_add(1, Relaxed);
        let mut lease_ends = lock(&self.lease_ends);
        let state = Arc::downgrade(self);
        if lease_ends.is_some() || thread::Builder::new().spawn(move || end_lease_in_time(&state)).is_ok() {
            *lease_ends = Some(Instant::now() + LEASE);
            self.is_live.store(true, Relaxed);
        }
        self
    }

    /// Ends the lease if it is over, and otherwise says when it will be.
    fn end_lease(&self) -> Option<Instant> {
        let mut lease_ends = lock(&self.lease_ends);
        if lease_ends.take_if(|end| *end <= Instant::now()).is_some() {
            self.is_live.store(false, Relaxed);
            self.watch.turn_to(None);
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
