//! The latest ticks of one agent. Each is replayed once as it comes, and again from a checkpoint when it is shown.

use std::{collections::VecDeque, ops::Range, time::Instant};

use gumption::{
    __private::{RecordingBuffer, ReplaySnapshot, is_same_tree},
    Event, EventKind, Explainer, NodeId, Place, Statistics, Trace, Tree, Value,
    record::{Names, Replay, ReplayedTick},
};

use super::{
    figures::Figures,
    spans::Spans,
    timeline::{TickSummary, Timeline},
};
use crate::{
    error::{Error, Result},
    frame::{Frame, Trail},
    places::Places,
    values,
};

/// What is kept of a game. A recording's file may have twice the bytes, so it can always be saved.
const MOST_TICKS: u64 = 40_000;
const MOST_BYTES: usize = 8 << 20;
/// The ticks between checkpoints, unless that would make more than [`MOST_CHECKPOINTS`].
const SPACING: u64 = 256;
const MOST_CHECKPOINTS: u64 = 160;
const MOST_RECENT: usize = 4;

/// Each with its value, if it has one.
pub(super) type Keys = Vec<(String, Option<String>)>;

pub(super) struct History {
    buffer: RecordingBuffer,
    /// In order. The first is at the first tick that can be shown.
    checkpoints: VecDeque<Checkpoint>,
    /// Just before the ticks that were shown last, from which the next to be shown is seldom far.
    recent: VecDeque<Checkpoint>,
    /// After the last tick that has been replayed.
    head: Checkpoint,
    pub timeline: Timeline,
    pub figures: Figures,
}

struct Checkpoint {
    snapshot: ReplaySnapshot,
    memory: Memory,
}

/// What a tick's telling needs of the ticks before it.
#[derive(Clone)]
struct Memory {
    explainer: Explainer,
    trail: Trail,
}

/// One tick in full.
pub(super) struct Replayed {
    pub frame: Frame,
    pub explainer: Explainer,
    /// The keys that it changed, each with its old value.
    pub changes: Keys,
    /// What it left running, and nothing of what happened.
    pub afterwards: Frame,
    pub actions: Vec<Action>,
    /// Those that wait afterwards, each with its value.
    pub signals: Keys,
}

/// One that was ticked, or left running.
pub(super) struct Action {
    pub node: NodeId,
    pub place: String,
    pub is_running: bool,
}

impl Checkpoint {
    fn new(replay: &Replay, memory: &Memory) -> Self {
        Self { snapshot: ReplaySnapshot::of(replay), memory: memory.clone() }
    }

    fn tick(&self) -> u64 {
        self.snapshot.tick()
    }
}

impl History {
    /// The buffer must have a tick.
    pub(super) fn new(buffer: RecordingBuffer) -> Result<Self> {
        let (head, timeline) = (start_of(&buffer)?, Timeline::new(buffer.ticks().start));
        let (checkpoints, recent, figures) = Default::default();
        Ok(Self { buffer, checkpoints, recent, head, timeline, figures })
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
            self.play_stretch(spacing, &Spans::default())?;
        }
        Ok(())
    }

    /// Takes in a game's next entries. If they come faster than they can be replayed, it starts again from the latest.
    pub(super) fn follow(&mut self, entries: &[u8], spans: &Spans, deadline: Instant) -> Result<()> {
        self.buffer.extend(entries)?;
        let end = self.buffer.ticks().end;
        while self.head.tick() < end && Instant::now() < deadline {
            self.play_stretch(SPACING, spans)?;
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
            let statistics = std::mem::take(&mut self.figures.current);
            self.figures.keep(&statistics);
        }
        self.timeline.forget_before(self.ticks().start);
        Ok(())
    }

    /// Replays up to where the next checkpoint belongs, or to a new tree. After an error the head stays where it was.
    fn play_stretch(&mut self, spacing: u64, spans: &Spans) -> Result<()> {
        let start = self.head.tick();
        let last = self.checkpoints.back().map(Checkpoint::tick).filter(|last| start < last + spacing);
        let mut replay = self.buffer.replay(&self.head.snapshot, last.unwrap_or(start) + spacing)?;
        let (mut memory, statistics) = (self.head.memory.clone(), self.figures.current.clone());
        self.checkpoints.extend(last.is_none().then(|| Checkpoint::new(&replay, &memory)));
        loop {
            let mut summary = TickSummary::default();
            let traces = (&mut self.figures.current, |event: Event<'_>| summary.add(event));
            let Some(tick) = memory.step(&mut replay, spans, traces)? else { break };
            self.timeline.push(summary, tick.status, &replay);
            if !is_same_tree(replay.tree(), self.head.snapshot.tree()) {
                self.keep_figures(statistics, replay.next_tick() - 1)?;
                break;
            }
        }
        self.head = Checkpoint { snapshot: ReplaySnapshot::of(&replay), memory };
        Ok(())
    }

    /// A new tree has wiped the statistics in the tick `end`, so this counts again from those of the head.
    fn keep_figures(&mut self, mut statistics: Statistics, end: u64) -> Result<()> {
        let mut replay = self.buffer.replay(&self.head.snapshot, end)?;
        while replay.step(&mut statistics)?.is_some() {}
        self.figures.keep(&statistics);
        Ok(())
    }

    /// A tick, with the scores that stand in it.
    pub(super) fn replay_with_scores(&mut self, tick: u64, spans: &Spans, places: &Places) -> Result<Replayed> {
        let mut replayed = self.replay(tick, spans, places)?;
        if let Some(scored) = self.timeline.last_scored(tick).filter(|&scored| scored != tick) {
            replayed.frame.scores = self.replay(scored, spans, places)?.frame.scores;
        }
        Ok(replayed)
    }

    /// `places` names the nodes of the tick's [tree](Self::tree).
    fn replay(&mut self, tick: u64, spans: &Spans, places: &Places) -> Result<Replayed> {
        let missing = || Error::new(format!("there is no tick {tick}"));
        let earlier = self.checkpoints.iter().chain(&self.recent).filter(|checkpoint| checkpoint.tick() <= tick);
        let from = earlier.max_by_key(|checkpoint| checkpoint.tick()).ok_or_else(missing)?;
        let (mut replay, mut memory) = (self.buffer.replay(&from.snapshot, tick + 1)?, from.memory.clone());
        if from.tick() < tick {
            while replay.next_tick() < tick {
                memory.step(&mut replay, spans, ())?.ok_or_else(missing)?;
            }
            self.recent.truncate(MOST_RECENT - 1);
            self.recent.push_front(Checkpoint::new(&replay, &memory));
        }
        let (mut frame, mut changes) = (Frame::default(), spelt(replay.activity().keys(), replay.names()));
        frame.names = replay.next_names();
        let before: Vec<_> = replay.activity().keys().map(|(key, value)| (key.to_owned(), value.cloned())).collect();
        let action =
            |place: Place<'_>, is_running| Action { node: place.node().id(), place: places.of(place), is_running };
        let (mut afterwards, mut actions) = (Frame::default(), Vec::new());
        let trace = |event: Event<'_>| {
            actions.extend(matches!(event.kind, EventKind::Ticked { .. }).then(|| action(event.place, false)));
            frame.add(event, places);
        };
        let played = memory.step(&mut replay, spans, trace)?.ok_or_else(missing)?;
        actions.extend(replay.activity().active().map(|place| action(place, true)));
        for frame in [&mut frame, &mut afterwards] {
            frame.finish(played.status, played.clock, replay.activity(), places);
            frame.follow(&memory.trail, replay.activity(), places);
            frame.names = replay.names().clone();
            frame.keys = spelt(replay.activity().keys(), &frame.names);
        }
        let signals = spelt(replay.activity().waiting_signals(), &frame.names);
        let mut kept = before.iter().map(|(key, old)| replay.activity().keys().any(|now| now == (key, old.as_ref())));
        changes.retain(|_| kept.next() == Some(false));
        Ok(Replayed { frame, explainer: memory.explainer, changes, afterwards, actions, signals })
    }

    /// The one that the agent had in a tick.
    pub(super) fn tree(&self, tick: u64) -> Option<&Tree> {
        self.timeline.tree(tick).filter(|_| self.ticks().contains(&tick))
    }
}

impl Memory {
    /// An ability's reasons go by its worker's ticks, which are the ones that the page shows.
    fn step(&mut self, replay: &mut Replay, spans: &Spans, trace: impl Trace) -> Result<Option<ReplayedTick>> {
        let Self { explainer, trail } = self;
        spans.worker_tick(replay.next_tick()).into_iter().for_each(|tick| explainer.number_next_tick(tick));
        Ok(replay.step(((explainer, |event: Event<'_>| trail.add(event)), trace))?)
    }
}

/// Keys or signals, with the game's names for what they hold.
pub(super) fn spelt<'a>(held: impl Iterator<Item = (&'a str, Option<&'a Value>)>, names: &Names) -> Keys {
    let spell = |value| names.of(value).map_or_else(|| values::spell(value), String::from);
    held.map(|(name, value)| (name.into(), value.map(spell))).collect()
}

fn start_of(buffer: &RecordingBuffer) -> Result<Checkpoint> {
    let snapshot = buffer.start()?;
    Ok(Checkpoint { memory: Memory { explainer: snapshot.explainer(), trail: Trail::default() }, snapshot })
}
