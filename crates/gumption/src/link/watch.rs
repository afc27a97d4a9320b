//! The one agent that is recorded, and whether the game may run.

use alloc::{
    string::ToString,
    sync::{Arc, Weak},
    vec::Vec,
};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex};

use gumption_link::message::{
    AgentInfo, BehaviorInfo, Cursor, EntityNotation, GameState, NodeName, Run, Stop, Trigger, Watched,
};

use crate::{
    hook::{Breakpoints, Entry, Observer, WATCHED, lock},
    program::Program,
    record::Recorder,
};

/// What is kept for a page that falls behind.
const RECORDED_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Watch {
    state: Mutex<State>,
    changed: Condvar,
    /// The game asks whether it is paused, so no tick need be held.
    is_asked: AtomicBool,
}

/// No task runs under its lock, so a task may ask whether the game is paused, and a slow one keeps no page waiting.
#[derive(Default)]
struct State {
    run: Run,
    stop: Option<Stop>,
    /// Counts the agents that have been watched.
    count: u64,
    subject: Option<Subject>,
}

struct Subject {
    entry: Weak<Entry>,
    /// For when it is gone.
    info: AgentInfo,
    /// Away during a tick.
    recorder: Option<Recorder>,
    /// By a reset. The game stops after the next tick, since a recording shows the two together.
    hit: Option<(NodeName, Trigger)>,
}

impl Watch {
    pub(super) fn set_agent(&self, entry: Option<Arc<Entry>>, page: &crate::hook::Page) {
        let mut state = lock(&self.state);
        if let Some(old) = state.subject.take().and_then(|old| old.entry.upgrade()) {
            old.wanted.fetch_and(!WATCHED, Relaxed);
        }
        let Some(entry) = entry else { return };
        entry.wanted.fetch_or(WATCHED, Relaxed);
        let (info, recorder) =
            (lock(&entry.info).clone(), Some(Recorder::within(RECORDED_BYTES).with_names(Arc::clone(&page.names))));
        state.subject = Some(Subject { entry: Arc::downgrade(&entry), info, recorder, hit: None });
        state.count += 1;
        if state.run == Run::Pause {
            (state.run, state.stop) = (Run::Step, None);
            self.changed.notify_all();
        }
    }

    pub(super) fn set_run(&self, run: Run) {
        let mut state = lock(&self.state);
        if state.run != run {
            (state.run, state.stop) = (run, None);
        }
        self.changed.notify_all();
    }

    pub(super) fn is_paused(&self) -> bool {
        self.is_asked.store(true, Relaxed);
        lock(&self.state).run == Run::Pause
    }

    /// As `is_paused`, but the game does not promise to pause itself by asking.
    pub(super) fn is_pausing(&self) -> bool {
        lock(&self.state).run == Run::Pause
    }

    pub(super) fn hold_while_paused(&self) {
        drop(
            self.changed.wait_while(lock(&self.state), |state| state.run == Run::Pause && !self.is_asked.load(Relaxed)),
        );
    }

    /// Has `call` tick or reset the watched agent with this trace, and pauses if a breakpoint or a step says so.
    pub(super) fn record(
        &self,
        entry: &Entry,
        mut breakpoints: Breakpoints<'_>,
        program: &Program,
        call: &mut dyn FnMut(&mut dyn Observer),
    ) {
        let mut guard = RecorderGuard::take(self, entry);
        call(&mut (guard.recorder.as_mut(), &mut breakpoints));
        guard.hit = breakpoints.hit(program);
    }

    pub(super) fn game_state(
        &self,
        behaviors: Vec<BehaviorInfo>,
        entities: EntityNotation,
        cursor: Cursor,
    ) -> GameState {
        let state = lock(&self.state);
        let is_recording = |state: &mut State| state.subject.as_ref().is_some_and(|subject| subject.recorder.is_none());
        let waited = self.changed.wait_timeout_while(state, core::time::Duration::from_millis(100), is_recording);
        let state = &mut *waited.unwrap_or_else(std::sync::PoisonError::into_inner).0;
        let watched = state.subject.as_mut().map(|subject| subject.watched(state.count, cursor));
        GameState {
            behaviors,
            is_paused: state.run == Run::Pause,
            stop: state.stop.clone(),
            watched,
            entities,
            still_for: Default::default(),
            stopped_at: None,
            hits: Vec::new(),
            hit_count: 0,
            others: Vec::new(),
        }
    }
}

impl Subject {
    fn watched(&mut self, count: u64, cursor: Cursor) -> Watched {
        let entry = self.entry.upgrade().inspect(|entry| entry.ask());
        entry.iter().for_each(|entry| self.info.clone_from(&lock(&entry.info)));
        let offset = (cursor.watch == count).then_some(cursor.offset);
        let (recording, is_new, cursor, error) =
            match self.recorder.as_ref().map(|recorder| recorder.since_offset(offset)) {
                Some(Ok((bytes, is_new, offset))) => {
                    (bytes, is_new, Cursor { watch: count, offset, ability_offset: 0 }, None)
                }
                other => (Vec::new(), false, cursor, other.and_then(Result::err).map(|error| error.to_string())),
            };
        Watched {
            agent: self.info.clone(),
            is_gone: entry.is_none(),
            cursor,
            is_new,
            recording,
            error,
            abilities: None,
        }
    }
}

/// The recorder, for one call. It goes back after a panic too.
struct RecorderGuard<'a> {
    watch: &'a Watch,
    count: u64,
    /// `None` if the page has turned to another agent.
    recorder: Option<Recorder>,
    /// The number of the tick that this is, or that a reset is recorded with.
    tick: u64,
    hit: Option<(NodeName, Trigger)>,
}

impl<'a> RecorderGuard<'a> {
    fn take(watch: &'a Watch, entry: &Entry) -> Self {
        let state = &mut *lock(&watch.state);
        let subject = state.subject.as_mut().filter(|subject| core::ptr::eq(subject.entry.as_ptr(), entry));
        let recorder = subject.and_then(|subject| subject.recorder.take());
        let tick = recorder.as_ref().map_or(0, Recorder::next_tick);
        Self { watch, count: state.count, recorder, tick, hit: None }
    }
}

impl Drop for RecorderGuard<'_> {
    fn drop(&mut self) {
        let state = &mut *lock(&self.watch.state);
        let subject = state.subject.as_mut().filter(|_| state.count == self.count);
        if let Some((subject, recorder)) = subject.zip(self.recorder.take()) {
            let hit = subject.hit.take().or(self.hit.take());
            if recorder.next_tick() == self.tick {
                subject.hit = hit;
            } else if state.stop.is_none() && (hit.is_some() || state.run == Run::Step) {
                state.run = Run::Pause;
                state.stop = hit.map(|(node, trigger)| Stop { tick: self.tick, node, trigger });
            }
            subject.recorder = Some(recorder);
        }
        self.watch.changed.notify_all();
    }
}
