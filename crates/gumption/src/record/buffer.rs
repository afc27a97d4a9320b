//! A recording that grows at its end and is forgotten from its start, for a debugger that follows a game.

use alloc::{collections::VecDeque, format, sync::Arc, vec::Vec};
use core::{mem, ops::Range};

use gumption_script::diagnostic::Error;

use super::{
    entry::Entry,
    names::Names,
    recording::{MAGIC, Part, Recording, VERSION, after_header},
    replay::{Replay, restore},
    tasks::{ReplayBehaviors, ReplayTasks},
};
use crate::{
    agent::Agent,
    explain::Explainer,
    save::{Tokens, refuse},
    state::Activity,
    tree::Tree,
};

/// A recording's ticks as bytes. Only those that are replayed are read again.
pub struct RecordingBuffer {
    ticks: VecDeque<TickBytes>,
    first_tick: u64,
    /// What has come of the next tick.
    unfinished: TickBytes,
    size: usize,
    is_cut_short: bool,
}

/// The entries of one tick.
#[derive(Default)]
struct TickBytes {
    bytes: Vec<u8>,
    starts_with_keyframe: bool,
}

/// An agent just before a tick of a [`RecordingBuffer`], for replays to start from.
pub struct ReplaySnapshot {
    agent: Agent<ReplayTasks>,
    behaviors: Arc<ReplayBehaviors>,
    tokens: Tokens,
    names: Names,
    tick: u64,
}

impl RecordingBuffer {
    /// Whether a file starts as a recording does.
    pub fn is_recording(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Starts with a recording, or the beginning of one.
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        let (ticks, unfinished) = Default::default();
        let mut buffer = Self { ticks, first_tick: 0, unfinished, size: 0, is_cut_short: true };
        buffer.extend(after_header(bytes)?)?;
        Ok(buffer)
    }

    /// Adds the entries that come next.
    pub fn extend(&mut self, mut entries: &[u8]) -> Result<(), Error> {
        loop {
            let (start, next_tick) = (entries, self.ticks().end);
            let damaged = |why: &str| refuse(format!("the recording is damaged at tick {next_tick}: {why}"));
            let Some(entry) = Entry::read(&mut entries).map_err(|why| damaged(&why))? else { return Ok(()) };
            let is_first = self.size == 0;
            match &entry {
                Entry::End if entries.is_empty() => {
                    self.is_cut_short = false;
                    return Ok(());
                }
                Entry::End => return Err(damaged("something follows its end")),
                Entry::Keyframe(keyframe) if is_first && keyframe.tick <= i64::MAX as u64 => {
                    self.first_tick = keyframe.tick
                }
                Entry::Keyframe(keyframe) if keyframe.tick != next_tick => return Err(damaged("ticks are missing")),
                Entry::Step(_) if is_first => return Err(damaged("its first keyframe is missing")),
                _ => {}
            }
            let (bytes, tick) = (&start[..start.len() - entries.len()], &mut self.unfinished);
            tick.starts_with_keyframe |= tick.bytes.is_empty() && matches!(entry, Entry::Keyframe(_));
            tick.bytes.extend(bytes);
            self.size += bytes.len();
            if matches!(entry, Entry::Step(step) if step.tick.is_some()) {
                self.ticks.push_back(mem::take(tick));
            }
        }
    }

    /// The numbers of its whole ticks.
    pub fn ticks(&self) -> Range<u64> {
        self.first_tick..self.first_tick + self.ticks.len() as u64
    }

    /// The bytes that it holds.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether it has not met the end of a file.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// Drops what comes before the last keyframe that is not after this tick.
    pub fn forget_before(&mut self, tick: u64) {
        let candidates = self.ticks.iter().take(tick.saturating_sub(self.first_tick) as usize + 1);
        let count = candidates.enumerate().rfind(|(_, tick)| tick.starts_with_keyframe).map_or(0, |(index, _)| index);
        self.size -= self.ticks.drain(..count).map(|tick| tick.bytes.len()).sum::<usize>();
        self.first_tick += count as u64;
    }

    /// As a recording's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        self.ticks.iter().for_each(|tick| bytes.extend(&tick.bytes));
        Entry::End.write(&mut bytes);
        bytes
    }

    /// The agent before the first tick. It is an error if there is none.
    pub fn start(&self) -> Result<ReplaySnapshot, Error> {
        Ok(ReplaySnapshot::of(&self.piece(self.first_tick..self.first_tick + 1)?.replay()?))
    }

    /// A replay of the ticks from a bookmark's up to `end`, which can only step.
    pub fn replay(&self, from: &ReplaySnapshot, end: u64) -> Result<Replay, Error> {
        let ReplaySnapshot { agent, behaviors, tokens, names, tick } = from;
        let mut replay = Replay::resume(self.piece(*tick..end)?, agent.clone(), Arc::clone(behaviors), tokens.in_use());
        replay.names = names.clone();
        Ok(replay)
    }

    fn piece(&self, ticks: Range<u64>) -> Result<Recording, Error> {
        let skipped = ticks.start.checked_sub(self.first_tick).ok_or_else(|| refuse("that tick has been forgotten"))?;
        let read = |tick: &TickBytes| {
            let (mut bytes, mut parts) = (&tick.bytes[..], Vec::new());
            loop {
                parts.push(match Entry::read(&mut bytes).map_err(refuse)? {
                    Some(Entry::Keyframe(keyframe)) => Part::Keyframe(keyframe),
                    Some(Entry::Step(step)) => Part::Step(step),
                    _ => return Ok(parts),
                });
            }
        };
        let wanted = self.ticks.iter().skip(skipped as usize).take(ticks.end.saturating_sub(ticks.start) as usize);
        let parts = wanted.map(read).collect::<Result<_, Error>>()?;
        Ok(Recording { bytes: Arc::default(), ticks: parts, first_tick: ticks.start, is_cut_short: false })
    }
}

impl ReplaySnapshot {
    /// Where a replay stands.
    pub fn of(replay: &Replay) -> Self {
        let (behaviors, tokens) = (Arc::clone(&replay.context.behaviors), replay.context.tokens.in_use());
        Self { agent: replay.agent.clone(), behaviors, tokens, names: replay.names.clone(), tick: replay.next_tick() }
    }

    /// The agent in the first keyframe of a recording, which need have no tick.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let Some(Entry::Keyframe(keyframe)) = Entry::read(&mut after_header(bytes)?).map_err(refuse)? else {
            return Err(refuse("the recording's first keyframe is missing"));
        };
        let mut tokens = Tokens::default();
        let (agent, behaviors) = restore(&keyframe.agent, &keyframe.setup, None, &mut Vec::new(), &mut tokens)?;
        Ok(Self { agent, behaviors, tokens, names: Names::default().with(&keyframe.names), tick: keyframe.tick })
    }

    /// The agent's tree.
    pub fn tree(&self) -> &Tree {
        self.agent.behavior().tree()
    }

    /// What the game called the entities and objects in its keys.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// What it is doing, and what its keys hold.
    pub fn activity(&self) -> Activity<'_> {
        self.agent.activity()
    }

    /// The number of the tick that comes next.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// One that has seen nothing, and numbers its ticks from here.
    pub fn explainer(&self) -> Explainer {
        Explainer::starting_at(self.tick)
    }
}
