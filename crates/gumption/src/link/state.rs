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
    board::{SquadSearch, SquadsFound},
    message::{Breakpoint, CrowdStatistics, Cursor, Found, GameState, LEASE, Mark, NodeName, Search, Snapshot},
};

use super::{
    attachment::Attachment,
    jobs::Boards,
    query::Query,
    reload::Checks,
    sampling::Sampler,
    search,
    squads::{self, HolderNaming},
    survey::Survey,
    ticks::FoundHit,
    tracing::Tracing,
    watch::{BreakpointsFor, Sight, Watch},
};
use crate::{
    hook::{AnyVersion, Attached, Debugger, Mirror, Page, TracedCall, lock},
    program::Program,
};

const NO_BEHAVIOR: &str = "the game no longer has this behavior";

pub(super) struct LinkState {
    pub page: Arc<Page>,
    pub watch: Watch,
    pub boards: Boards,
    pub checks: Checks,
    sampler: Sampler,
    holders: HolderNaming,
    lease_ends: Mutex<Option<Instant>>,
    /// With the number of those that there have been.
    attachments: Mutex<(Vec<Weak<Attachment>>, u64)>,
    _listing: Listing,
}

impl LinkState {
    pub(super) fn new(listing: Listing) -> Self {
        let (page, watch, boards, checks, sampler, holders, lease_ends, attachments) = Default::default();
        Self { page, watch, boards, checks, sampler, holders, lease_ends, attachments, _listing: listing }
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
        found.ok_or_else(|| NO_BEHAVIOR.into())
    }

    pub(super) fn look(&self, cursors: &[Cursor]) -> GameState {
        let behaviors = self.attachments().iter().filter_map(|attachment| attachment.info()).collect();
        let still_for = self.sampler.still_for();
        let Sight { is_paused, stopped_at, hits, hit_count, selected, others } =
            self.watch.look(&self.page, cursors, still_for);
        self.sample();
        self.holders.refresh(&self.page);
        GameState { behaviors, is_paused, still_for, stopped_at, hits, hit_count, watched: selected, others }
    }

    fn sample(&self) {
        if let Some(time) = self.sampler.take_due_sample() {
            let survey = Survey::new(&self.page.agents);
            self.attachments().iter().for_each(|attachment| attachment.sample(&survey, time));
        }
    }

    pub(super) fn find(&self, search: &Search) -> Result<Found, String> {
        let (query, mirrors) = (Query::new(&search.words)?, self.page.agents.mirrors());
        self.sampler.ask_for_badges(&mirrors);
        if query.expression.is_some() {
            self.sampler.refresh(&mirrors);
        }
        let newest = |behavior| self.attachment(behavior)?.newest_with_files().ok_or_else(|| String::from(NO_BEHAVIOR));
        let node = search.node.as_ref().map(|(behavior, node)| newest(*behavior).map(|(version, _)| (version, node)));
        search::find(&Survey::new(&self.page.agents), (search, &query), node.transpose()?)
    }

    pub(super) fn squads(&self, search: &SquadSearch) -> SquadsFound {
        squads::search(&self.page, search)
    }

    pub(super) fn statistics(&self, behavior: u64) -> Result<CrowdStatistics, String> {
        self.sample();
        self.attachment(behavior)?.statistics(&Survey::new(&self.page.agents))
    }

    pub(super) fn snapshot(&self, agent: u64) -> Result<Snapshot, String> {
        let survey = Survey::new(&self.page.agents);
        self.sampler.refresh(&survey.mirrors_of(&self.page.agents, agent));
        survey.snapshot(&self.page, agent)
    }

    pub(super) fn watch_agent(&self, id: Option<u64>) -> Result<(), String> {
        match id {
            Some(id) => self.watch.select(&self.page, id)?,
            None => self.watch.unwatch(&self.page, None),
        }
        self.wake_if_forced();
        Ok(())
    }

    pub(super) fn mark(&self, behavior: u64, version: u64, answers: &[(NodeName, Mark)]) -> Result<(), String> {
        self.attachment(behavior)?.mark(version, |marks, program| marks.set_answers(program, answers))?;
        self.wake_if_forced();
        Ok(())
    }

    /// A crowd's sleeper would not hear of its action's result.
    fn wake_if_forced(&self) {
        let Some(id) = self.watch.selected() else { return };
        let Some((mirror, slot)) = self.page.agents.at(id, |mirror, slot| (Arc::clone(mirror), slot)) else { return };
        if self.attachment(mirror.behavior).is_ok_and(|attachment| !attachment.newest_marks().answers.is_empty()) {
            mirror.wake(slot);
        }
    }

    pub(super) fn set_breakpoints(
        &self,
        behavior: u64,
        version: u64,
        wanted: &[Breakpoint],
    ) -> Result<Vec<Option<String>>, String> {
        let refusals =
            self.attachment(behavior)?.mark(version, |marks, program| Ok(marks.set_breakpoints(program, wanted)))?;
        let marks: Vec<_> = self.attachments().iter().map(|attachment| attachment.newest_marks()).collect();
        let whom = |any_agent| if any_agent { BreakpointsFor::Anybody } else { BreakpointsFor::Selected };
        let all = marks.iter().flat_map(|marks| &marks.breakpoints).map(|breakpoint| whom(breakpoint.any_agent));
        let is_set = |hit: &FoundHit| {
            hit.behavior != behavior || wanted.iter().any(|own| (&own.node, own.trigger) == (&hit.node, hit.trigger))
        };
        self.watch.set_breakpoints(&self.page, all.max().unwrap_or_default(), is_set);
        Ok(refusals)
    }

    /// Starts or lengthens the lease. Whatever a page sets must come after this, so that it ends with the lease.
    pub(super) fn renewed(self: &Arc<Self>) -> &Self {
        let mut lease_ends = lock(&self.lease_ends);
        let state = Arc::downgrade(self);
        if lease_ends.is_some() || thread::Builder::new().spawn(move || end_lease_in_time(&state)).is_ok() {
            let is_new = lease_ends.replace(Instant::now() + LEASE).is_none();
            self.page.check_size();
            self.sampler.take_call(&self.page, is_new);
            self.page.is_looking.store(true, Relaxed);
            self.watch.drop_old_ticks(&self.page);
        }
        self
    }

    /// Ends the lease if it is over, and otherwise says when it will be.
    fn end_lease(&self) -> Option<Instant> {
        let mut lease_ends = lock(&self.lease_ends);
        if lease_ends.take_if(|end| *end <= Instant::now()).is_some() {
            self.page.is_looking.store(false, Relaxed);
            self.attachments().iter().for_each(|attachment| attachment.clear());
            self.watch.clear(&self.page);
            self.page.agents.close();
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

    fn version_of(&self, program: &Program) -> Option<Arc<dyn AnyVersion>> {
        self.attachment.version_of(program)
    }

    fn trace(&self, mirror: &Mirror, slot: usize, program: &Program, call: TracedCall<'_>) {
        let (LinkState { page, watch, .. }, attachment) = (&*self.state, &*self.attachment);
        Tracing { page, watch, attachment, mirror, slot, program }.run(call);
    }

    fn hold_while_paused(&self) {
        self.state.watch.hold_while_paused();
    }
}
