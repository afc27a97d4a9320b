//! The agents that are watched, and the pauses of the game.

use alloc::{string::String, sync::Arc, vec::Vec};
use core::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Duration,
};
use std::sync::{Condvar, Mutex, PoisonError};

use gumption_link::message::{AgentInfo, AgentTick, Cursor, Hit, MOST_WATCHED, Run, Watched};

use super::{
    run::{Control, Phase, SETTLED},
    survey::Survey,
    ticks::{FoundHit, Ticks, watched},
};
use crate::hook::{
    Mirror, Page,
    flags::{BADGE, COPY, PART, SMALL, STOPPING, TRACE, WATCHED},
    lock,
};

#[derive(Default)]
pub(super) struct Watch {
    state: Mutex<State>,
    changed: Condvar,
    /// An agent's id, or zero.
    selected: AtomicU64,
    /// The game asks whether it is paused, so no tick need be held.
    is_asked: AtomicBool,
}

/// No task runs under its lock, so a task may ask whether the game is paused, and a slow one keeps no page waiting.
#[derive(Default)]
struct State {
    control: Control,
    /// The one that was selected last comes first, and those that hit breakpoints come next.
    subjects: Vec<Subject>,
    breakpoints: BreakpointsFor,
    /// Every tick was traced when the page last called.
    traced_all: bool,
}

/// Whom the link's breakpoints are for.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BreakpointsFor {
    #[default]
    Nobody,
    Selected,
    Anybody,
}

#[derive(Clone)]
struct Subject {
    /// As it last was, for when it is gone.
    info: AgentInfo,
    ticks: Arc<Mutex<Ticks>>,
    /// As it was last given out.
    recording: u64,
    /// Otherwise it has only hit a breakpoint.
    was_selected: bool,
}

/// What a look finds.
pub(super) struct Sight {
    pub is_paused: bool,
    pub stopped_at: Option<AgentTick>,
    pub hits: Vec<Hit>,
    pub hit_count: usize,
    pub selected: Option<Watched>,
    pub others: Vec<Watched>,
}

impl Watch {
    pub(super) fn selected(&self) -> Option<u64> {
        Some(self.selected.load(Relaxed)).filter(|&id| id != 0)
    }

    pub(super) fn select(&self, page: &Page, id: u64) -> Result<(), String> {
        let state = &mut *lock(&self.state);
        let known = state.subjects.iter().position(|subject| subject.info.id == id);
        let new = || {
            page.agents.at(id, |mirror, slot| {
                (mirror.flags(slot) & PART == 0).then_some(())?;
                Some(Subject::new(mirror, slot, mirror.traced(slot, || Ticks::new(page))?))
            })?
        };
        let subject = known.map(|index| state.subjects.remove(index)).or_else(new).ok_or("that agent is gone")?;
        state.subjects.insert(0, Subject { was_selected: true, ..subject });
        self.selected.store(id, Relaxed);
        state.drop_excess(page);
        Ok(())
    }

    /// Stops watching one agent, or with `None` all.
    pub(super) fn unwatch(&self, page: &Page, id: Option<u64>) {
        let state = &mut *lock(&self.state);
        let is_meant = |other: u64| id.is_none_or(|id| id == other);
        state.subjects.extract_if(.., |subject| is_meant(subject.info.id)).for_each(|subject| subject.release(page));
        if self.selected().is_some_and(is_meant) {
            self.selected.store(0, Relaxed);
            if state.control.phase == Phase::Stepping {
                state.control.pause_after_frame();
            }
        }
    }

    /// `is_set` says whether the breakpoint of a hit is still there.
    pub(super) fn set_breakpoints(&self, page: &Page, breakpoints: BreakpointsFor, is_set: impl Fn(&FoundHit) -> bool) {
        let state = &mut *lock(&self.state);
        state.control.retain_hits_ahead(is_set);
        state.breakpoints = breakpoints;
        state.set_flags(page);
    }

    pub(super) fn set_run(&self, page: &Page, run: Run) {
        let state = &mut *lock(&self.state);
        let control = &mut state.control;
        match (run, self.selected()) {
            (Run::Free, _) if control.resume_without_running() => {}
            (Run::Free, _) => control.go(Phase::Free),
            (Run::Step, Some(id)) if control.step_without_running(id) => {}
            (Run::Step, Some(id)) if page.agents.at(id, |_, _| ()).is_some() => control.go(Phase::Stepping),
            (Run::Pause, _) if matches!(control.phase, Phase::Paused { .. } | Phase::Pausing { .. }) => {}
            (Run::Pause, _) if page.flags() & SMALL != 0 => control.go(Phase::Paused { is_held: false }),
            (Run::Pause | Run::Step, _) => {
                control.pause_after_frame();
                page.agents.mirrors().iter().for_each(|mirror| mirror.ask(BADGE));
            }
        }
        state.set_flags(page);
        self.changed.notify_all();
    }

    /// Forgets all that the page has said.
    pub(super) fn clear(&self, page: &Page) {
        self.unwatch(page, None);
        let state = &mut *lock(&self.state);
        state.control.go(Phase::Free);
        state.breakpoints = BreakpointsFor::Nobody;
        state.set_flags(page);
        self.changed.notify_all();
    }

    /// Drops the ticks that have been kept of agents which are no longer traced, since they are no longer the last.
    pub(super) fn drop_old_ticks(&self, page: &Page) {
        let traces_all = page.flags() & (SMALL | TRACE) != 0;
        if core::mem::replace(&mut lock(&self.state).traced_all, traces_all) && !traces_all {
            page.agents.mirrors().iter().for_each(|mirror| mirror.drop_traced(0..usize::MAX, WATCHED | PART));
        }
    }

    /// For the game.
    pub(super) fn is_paused(&self) -> bool {
        self.is_asked.store(true, Relaxed);
        lock(&self.state).control.ask()
    }

    /// Whether it is paused or on its way to a pause.
    pub(super) fn is_pausing(&self) -> bool {
        lock(&self.state).control.phase != Phase::Free
    }

    pub(super) fn hold_while_paused(&self) {
        if !self.is_asked.load(Relaxed) {
            let must_wait =
                |state: &mut State| state.control.is_paused() && !self.is_asked.load(Relaxed) && state.control.ask();
            drop(self.changed.wait_while(lock(&self.state), must_wait).unwrap_or_else(PoisonError::into_inner));
        }
    }

    pub(super) fn takes_hits(&self) -> bool {
        lock(&self.state).control.takes_hits()
    }

    /// After a tick that has hit a breakpoint, or while the game is stopping. `ticks` is what `shared` holds.
    pub(super) fn end_tick(
        &self,
        page: &Page,
        (mirror, slot): (&Mirror, usize),
        shared: &Arc<Mutex<Ticks>>,
        ticks: &mut Ticks,
    ) {
        let state = &mut *lock(&self.state);
        let at = AgentTick { agent: mirror.id(slot), tick: ticks.recorder.next_tick() - 1 };
        let is_again = core::mem::replace(&mut ticks.pause, state.control.pauses) == state.control.pauses;
        // The lease may have ended during the tick.
        let hit: Option<FoundHit> = ticks.hit.take().filter(|_| page.is_looking.load(Relaxed));
        if state.control.end_tick(at, hit, self.selected() == Some(at.agent), is_again) {
            let known = state.subjects.iter().position(|subject| subject.info.id == at.agent);
            if known != Some(0) {
                let subject = known.map(|index| state.subjects.remove(index));
                let subject = subject.unwrap_or_else(|| Subject::new(mirror, slot, Arc::clone(shared)));
                state.subjects.insert(state.subjects.len().min(1), subject);
            }
        }
        state.set_flags(page);
    }

    /// `still_for` is the time since any agent ticked.
    pub(super) fn look(&self, page: &Page, cursors: &[Cursor], still_for: Duration) -> Sight {
        let mut state = lock(&self.state);
        state.drop_excess(page);
        state.control.settle();
        let is_paused = match state.control.phase {
            // A large game may take a while to finish its frame, and until then its agents move on.
            Phase::Paused { is_held } => is_held || page.flags() & SMALL != 0 || still_for >= SETTLED,
            _ => false,
        };
        let (stopped_at, (hits, hit_count), selected) =
            (state.control.stopped_at, state.control.hits(), self.selected());
        let subjects = state.subjects.clone();
        // A tick holds its agent's lock and then wants this one.
        drop(state);

        let survey = (!subjects.is_empty()).then(|| Survey::new(&page.agents));
        let look = |subject: Subject| Some(subject.look(page, survey.as_ref()?, cursors));
        let mut others: Vec<_> = subjects.into_iter().filter_map(look).collect();
        let state = &mut *lock(&self.state);
        for subject in &mut state.subjects {
            let Some(watched) = others.iter().find(|watched| watched.agent.id == subject.info.id) else { continue };
            (subject.info, subject.recording) = (watched.agent.clone(), watched.cursor.watch);
            if watched.is_gone && self.selected() == Some(subject.info.id) && state.control.phase == Phase::Stepping {
                state.control.go(Phase::Paused { is_held: false });
            }
        }
        let tell = |(at, FoundHit { behavior, is_in_ability, node, trigger }): (AgentTick, _)| {
            let agent = others.iter().find(|watched| watched.agent.id == at.agent)?.agent.clone();
            Some(Hit { agent, tick: at.tick, behavior, is_in_ability, node, trigger })
        };
        let hits = hits.into_iter().filter_map(tell).collect();
        let selected =
            others.iter().position(|watched| Some(watched.agent.id) == selected).map(|index| others.remove(index));
        Sight { is_paused, stopped_at, hits, hit_count, selected, others }
    }
}

impl State {
    fn set_flags(&mut self, page: &Page) {
        let is_stopping = self.control.phase != Phase::Free;
        let traces = is_stopping || self.breakpoints == BreakpointsFor::Anybody;
        // At a breakpoint it is too late to copy the agents that have had their turn.
        let copies = traces || self.breakpoints == BreakpointsFor::Selected;
        for (flag, is_on) in [(STOPPING, is_stopping), (TRACE, traces), (COPY, copies)] {
            if is_on != (page.flags() & flag != 0) {
                page.set(flag, is_on);
            }
        }
        self.traced_all |= traces;
    }

    /// The oldest go, and first those that the page never turned to. The hits of this pause stay.
    fn drop_excess(&mut self, page: &Page) {
        while self.subjects.len() > MOST_WATCHED {
            let (hits, subjects) = (self.control.hits().0, self.subjects.iter().enumerate());
            let spare = subjects.filter(|(_, subject)| hits.iter().all(|(at, _)| at.agent != subject.info.id));
            let Some((index, _)) = spare.max_by_key(|(_, subject)| !subject.was_selected) else { return };
            self.subjects.remove(index).release(page);
        }
    }
}

impl Subject {
    fn new(mirror: &Mirror, slot: usize, ticks: Arc<Mutex<Ticks>>) -> Self {
        mirror.set(slot, WATCHED);
        let info = AgentInfo {
            id: mirror.id(slot),
            behavior: mirror.behavior,
            name: mirror.name(slot),
            ..AgentInfo::default()
        };
        Self { info, ticks, recording: 0, was_selected: false }
    }

    fn release(self, page: &Page) {
        page.agents.at(self.info.id, |mirror, slot| {
            mirror.clear(slot, WATCHED);
            if page.flags() & (SMALL | TRACE) == 0 {
                mirror.drop_traced(slot..slot + 1, 0);
            }
        });
    }

    fn look(self, page: &Page, survey: &Survey, cursors: &[Cursor]) -> Watched {
        let found = page.agents.at(self.info.id, |mirror, slot| {
            mirror.set(slot, BADGE);
            (Arc::clone(mirror), slot)
        });
        let info = found.as_ref().and_then(|(mirror, slot)| survey.info(mirror, *slot, self.info.id));
        let cursor = cursors.iter().copied().find(|cursor| cursor.watch == self.recording).unwrap_or_default();
        let watched = watched(info.unwrap_or(self.info), found.is_none(), cursor);
        match Ticks::between_ticks(&self.ticks) {
            Some(mut ticks) => ticks.since(cursors, watched),
            None => watched,
        }
    }
}
