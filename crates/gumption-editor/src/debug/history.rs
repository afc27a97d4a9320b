//! The latest ticks of one agent. Each is replayed once as it comes, and again from a checkpoint when it is shown.

use std::{
    collections::VecDeque,
    ops::Range,
    time::{Duration, Instant},
};

use gumption::{
    __private::{RecordingBuffer, ReplaySnapshot},
    Event, Explainer, Statistics, Tree,
    record::Replay,
};

use super::timeline::{TickSummary, Timeline};
use crate::{
    error::{Error, Result},
    frame::{self, Frame},
    places::Places,
};

/// What is kept of a game. A recording's file may have twice the bytes, so it can always be saved.
const MOST_TICKS: u64 = 40_000;
const MOST_BYTES: usize = 8 << 20;
/// The ticks between checkpoints, unless that would make more than [`MOST_CHECKPOINTS`].
const SPACING: u64 = 256;
const MOST_CHECKPOINTS: u64 = 160;
const MOST_RECENT: usize = 4;
/// For one look's replaying, which must leave time to keep the lease.
const PATIENCE: Duration = Duration::from_millis(400);

pub(super) struct History {
    buffer: RecordingBuffer,
    /// In order. The first is at the first tick that can be shown.
    checkpoints: VecDeque<Checkpoint>,
    /// Just before the ticks that were shown last, from which the next to be shown is seldom far.
    recent: VecDeque<Checkpoint>,
    /// After the last tick that has been replayed.
    head: Checkpoint,
    pub timeline: Timeline,
    pub statistics: Statistics,
}

struct Checkpoint {
    snapshot: ReplaySnapshot,
    explainer: Explainer,
}

/// One tick in full.
pub(super) struct Replayed {
    pub frame: Frame,
    pub explainer: Explainer,
    /// The keys that it changed, each with its old value.
    pub changes: Vec<(String, Option<String>)>,
}

impl Checkpoint {
    fn new(replay: &Replay, explainer: &Explainer) -> Self {
        Self { snapshot: ReplaySnapshot::of(replay), explainer: explainer.clone() }
    }

    fn tick(&self) -> u64 {
        self.snapshot.tick()
    }
}

impl History {
    /// The buffer must have a tick.
    pub(super) fn new(buffer: RecordingBuffer) -> Result<Self> {
        let (head, timeline) = (start_of(&buffer)?, Timeline::new(buffer.ticks().start));
        let (checkpoints, recent, statistics) = Default::default();
        Ok(Self { buffer, checkpoints, recent, head, timeline, statistics })
    }

    /// Those that can be shown.
    pub(super) fn ticks(&self) -> Range<u64> {
        self.checkpoints.front().unwrap_or(&self.head).tick()..self.head.tick()
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.buffer.to_bytes()
    }

    pub(super) fn play_all(&mut self) -> Result<()> {
        let ticks = self.buffer.ticks();
        let spacing = SPACING.max((ticks.end - ticks.start) / MOST_CHECKPOINTS);
        while self.head.tick() < ticks.end {
            self.play_stretch(spacing)?;
        }
        Ok(())
    }

    /// Takes in a game's next entries. If they come faster than they can be replayed, it starts again from the latest.
    pub(super) fn follow(&mut self, entries: &[u8]) -> Result<()> {
        self.buffer.extend(entries)?;
        let (started, end) = (Instant::now(), self.buffer.ticks().end);
        while self.head.tick() < end && started.elapsed() < PATIENCE {
            self.play_stretch(SPACING)?;
        }
        let first = self.buffer.ticks().start;
        if end - self.head.tick() > MOST_TICKS / 4 {
            self.buffer.forget_before(end);
        } else if end - first > MOST_TICKS || self.buffer.size() > MOST_BYTES {
            self.buffer.forget_before(first + (end - first) / 4);
        }
        self.forget_with_buffer()
    }

    fn forget_with_buffer(&mut self) -> Result<()> {
        let first = self.buffer.ticks().start;
        self.checkpoints.retain(|checkpoint| checkpoint.tick() >= first);
        self.recent.retain(|checkpoint| checkpoint.tick() >= first);
        if self.head.tick() < first {
            (self.head, self.timeline) = (start_of(&self.buffer)?, Timeline::new(first));
        }
        self.timeline.forget_before(self.ticks().start);
        Ok(())
    }

    /// Replays up to where the next checkpoint belongs. After an error the head stays where it was.
    fn play_stretch(&mut self, spacing: u64) -> Result<()> {
        let start = self.head.tick();
        let last = self.checkpoints.back().map(Checkpoint::tick).filter(|last| start < last + spacing);
        let mut replay = self.buffer.replay(&self.head.snapshot, last.unwrap_or(start) + spacing)?;
        let mut explainer = self.head.explainer.clone();
        self.checkpoints.extend(last.is_none().then(|| Checkpoint::new(&replay, &explainer)));
        loop {
            let mut summary = TickSummary::default();
            let traces = ((&mut explainer, &mut self.statistics), |event: Event<'_>| summary.add(event));
            let Some(tick) = replay.step(traces)? else { break };
            self.timeline.push(summary, tick.status, &replay);
        }
        self.head = Checkpoint { snapshot: ReplaySnapshot::of(&replay), explainer };
        Ok(())
    }

    /// `places` names the nodes of the tick's [tree](Self::tree).
    pub(super) fn replay(&mut self, tick: u64, places: &Places) -> Result<Replayed> {
        let missing = || Error::new(format!("there is no tick {tick}"));
        let earlier = self.checkpoints.iter().chain(&self.recent).filter(|checkpoint| checkpoint.tick() <= tick);
        let from = earlier.max_by_key(|checkpoint| checkpoint.tick()).ok_or_else(missing)?;
        let (mut replay, mut explainer) = (self.buffer.replay(&from.snapshot, tick + 1)?, from.explainer.clone());
        if from.tick() < tick {
            while replay.next_tick() < tick {
                replay.step(&mut explainer)?.ok_or_else(missing)?;
            }
            self.recent.truncate(MOST_RECENT - 1);
            self.recent.push_front(Checkpoint::new(&replay, &explainer));
        }
        let (mut frame, mut changes) = (Frame::default(), frame::keys(replay.activity()));
        let before: Vec<_> = replay.activity().keys().map(|(key, value)| (key.to_owned(), value.cloned())).collect();
        let played = replay.step((&mut explainer, |event: Event<'_>| frame.add(event, places)))?.ok_or_else(missing)?;
        frame.finish(played.status, played.clock, replay.activity(), places);
        let mut kept = before.iter().map(|(key, old)| replay.activity().keys().any(|now| now == (key, old.as_ref())));
        changes.retain(|_| kept.next() == Some(false));
        Ok(Replayed { frame, explainer, changes })
    }

    /// The one that the agent had in a tick.
    pub(super) fn tree(&self, tick: u64) -> Option<&Tree> {
        self.timeline.tree(tick).filter(|_| self.ticks().contains(&tick))
    }
}

fn start_of(buffer: &RecordingBuffer) -> Result<Checkpoint> {
    let snapshot = buffer.start()?;
    Ok(Checkpoint { explainer: snapshot.explainer(), snapshot })
}
