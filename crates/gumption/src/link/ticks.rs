//! What the link keeps of an agent's ticks: a recording, or only the last tick, and the ticks of its abilities.

use alloc::{
    boxed::Box,
    collections::VecDeque,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};
use core::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};
use std::{
    sync::{Mutex, MutexGuard, TryLockError},
    time::Instant,
};

use gumption_link::message::{Abilities, AbilitySpan, AgentInfo, Cursor, NodeName, Trigger, Watched};

use crate::{
    hook::{AnyVersion, Page, engine_store},
    record::Recorder,
    state::{Activity, Core},
    store::Store,
};

/// What is kept of a watched agent, for a page that falls behind, and of any other.
const WATCHED_BYTES: usize = 1 << 20;
const OTHER_BYTES: usize = 128 << 10;
/// Of the abilities of a worker that keeps only its last tick.
const FEW_BYTES: usize = 16 << 10;
/// A tick takes more than 32 bytes, so no recording has more.
const MOST_SPANS: usize = WATCHED_BYTES / 32;

/// How long a look waits for a tick to end. A slow task keeps no page waiting.
const PATIENCE: Duration = Duration::from_millis(100);

/// It is locked throughout the agent's ticks.
pub(super) struct Ticks {
    pub recorder: Recorder,
    /// Tells this recording from all others. It is zero while only the last tick is kept.
    number: u64,
    /// While only the last tick is kept: the agent before it.
    before: Option<StateCopy>,
    pub abilities: Option<Box<AbilityTicks>>,
    /// By a reset. The game stops after the next tick, since a recording shows the two together.
    pub hit: Option<FoundHit>,
    /// The last pause that it has ticked on the way to.
    pub pause: u64,
}

struct StateCopy {
    version: Arc<dyn AnyVersion>,
    core: Core,
    store: Store,
}

#[derive(Clone)]
pub(super) struct FoundHit {
    pub behavior: u64,
    pub is_in_ability: bool,
    pub node: NodeName,
    pub trigger: Trigger,
}

pub(super) struct AbilityTicks {
    pub recorder: Recorder,
    spans: VecDeque<AbilitySpan>,
    /// Where each span's last tick ends in the recording.
    ends: VecDeque<u64>,
}

/// The one way in which the link makes a recorder.
pub(super) fn recorder(page: &Page) -> Recorder {
    Recorder::within(OTHER_BYTES).with_names(Arc::clone(&page.names))
}

impl Ticks {
    pub(super) fn new(page: &Page) -> Mutex<Self> {
        let mut recorder = recorder(page);
        recorder.keep_only_last();
        Mutex::new(Self { recorder, number: 0, before: None, abilities: None, hit: None, pause: 0 })
    }

    /// `None` if the agent is in the middle of a long tick.
    pub(super) fn between_ticks(ticks: &Mutex<Self>) -> Option<MutexGuard<'_, Self>> {
        let start = Instant::now();
        loop {
            match ticks.try_lock() {
                Ok(ticks) => return Some(ticks),
                Err(TryLockError::Poisoned(ticks)) => return Some(ticks.into_inner()),
                Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => std::thread::yield_now(),
                Err(TryLockError::WouldBlock) => return None,
            }
        }
    }

    pub(super) fn is_recording(&self) -> bool {
        self.number != 0
    }

    /// Goes on recording, or starts to with the tick that it has kept.
    pub(super) fn record(&mut self, is_watched: bool) {
        static RECORDINGS: AtomicU64 = AtomicU64::new(0);
        let bytes = if is_watched { WATCHED_BYTES } else { OTHER_BYTES };
        self.recorder.set_limit(bytes);
        self.abilities.iter_mut().for_each(|abilities| abilities.recorder.set_limit(bytes));
        if !self.is_recording() {
            self.number = RECORDINGS.fetch_add(1, Relaxed) + 1;
            self.recorder.keep_all(self.before.take().as_ref().map(StateCopy::activity));
        }
    }

    pub(super) fn keep_only_last(&mut self) {
        if core::mem::take(&mut self.number) != 0 {
            self.recorder.keep_only_last();
        }
        self.abilities.iter_mut().for_each(|abilities| abilities.recorder.set_limit(FEW_BYTES));
    }

    /// A copy of the row costs far less than a keyframe, and one can be made from it later.
    pub(super) fn copy_state(&mut self, agent: Activity<'_>, version: impl FnOnce() -> Option<Arc<dyn AnyVersion>>) {
        let program = agent.program;
        if !self.before.as_ref().is_some_and(|before| core::ptr::eq(before.version.program(), program)) {
            self.before =
                version().map(|version| StateCopy { version, core: *agent.core, store: engine_store(program) });
        }
        let Some(before) = &mut self.before else { return };
        before.core = *agent.core;
        match agent.store {
            Some(store) => before.store.copy_row(&program.shape, 0, store, agent.index),
            None => before.store.add_rows_up_to(&program.shape, 0),
        }
    }

    /// What has been recorded since the cursor that is for it, if one is.
    pub(super) fn since(&mut self, cursors: &[Cursor], mut watched: Watched) -> Watched {
        self.record(true);
        let old = cursors.iter().find(|cursor| cursor.watch == self.number);
        let mut cursor = Cursor { watch: self.number, ..Cursor::default() };
        match self.recorder.since_offset(old.map(|cursor| cursor.offset)) {
            Ok(news) => (watched.recording, watched.is_new, cursor.offset) = news,
            Err(error) => watched.error = Some(error.to_string()),
        }
        // Until the editor has had some, it lacks the header.
        let offset = old.map(|cursor| cursor.ability_offset).filter(|&offset| offset > 0 && !watched.is_new);
        match self.abilities.as_ref().map(|abilities| (abilities.recorder.since_offset(offset), abilities)) {
            Some((Ok((recording, is_new, end)), abilities)) if end > 0 => {
                let first =
                    abilities.ends.partition_point(|&end| offset.is_some_and(|offset| !is_new && end <= offset));
                let spans = abilities.spans.range(first..).cloned().collect();
                (watched.abilities, cursor.ability_offset) = (Some(Abilities { is_new, recording, spans }), end);
            }
            Some((Err(error), _)) => watched.error = Some(error.to_string()),
            _ => {}
        }
        Watched { cursor, ..watched }
    }
}

/// With no news of its recording.
pub(super) fn watched(agent: AgentInfo, is_gone: bool, cursor: Cursor) -> Watched {
    Watched { agent, is_gone, cursor, is_new: false, recording: Vec::new(), error: None, abilities: None }
}

impl StateCopy {
    fn activity(&self) -> Activity<'_> {
        Activity { program: self.version.program(), core: &self.core, store: Some(&self.store), index: 0 }
    }
}

/// A tick of an ability, whose worker's action has yet to return.
pub(super) struct AbilityTick {
    pub tick: u64,
    pub behavior: u64,
    pub name: String,
    /// It is not of the same ability as the tick before.
    pub is_first: bool,
}

impl AbilityTicks {
    pub(super) fn new(page: &Page) -> Self {
        Self { recorder: recorder(page), spans: VecDeque::new(), ends: VecDeque::new() }
    }

    pub(super) fn add(&mut self, made: AbilityTick, worker_tick: u64, node: NodeName) {
        let AbilityTick { tick, behavior, name, is_first } = made;
        let goes_on = |span: &&mut AbilitySpan| {
            !is_first
                && (span.first + span.count, span.worker_tick + span.count) == (tick, worker_tick)
                && span.node == node
        };
        if let Some(span) = self.spans.back_mut().filter(goes_on) {
            span.count += 1;
            self.ends.pop_back();
        } else {
            self.spans.push_back(AbilitySpan { first: tick, worker_tick, count: 1, node, behavior, name });
        }
        let kept = self.recorder.offsets();
        self.ends.push_back(kept.end);
        while self.ends.front().is_some_and(|&end| end <= kept.start) || self.ends.len() > MOST_SPANS {
            self.spans.pop_front();
            self.ends.pop_front();
        }
    }
}
