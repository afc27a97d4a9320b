//! All that is kept of one agent: its ticks, and those of the abilities that it has run.

use std::{collections::HashMap, ops::Range, time::Instant};

use gumption::{
    __private::{RecordingBuffer, ReplaySnapshot},
    Tree,
};
use gumption_link::message::{AgentInfo, Snapshot, Watched};

use super::{history::History, spans::Spans, tree_files::TreeFiles};
use crate::error::Result;

#[derive(Default)]
pub(super) struct Track {
    /// By which the page knows it. It is another when tick numbers start again.
    pub edition: u64,
    pub agent: AgentInfo,
    pub is_gone: bool,
    pub own: Stream,
    pub abilities: Stream,
    pub spans: Spans,
    /// The tick at which the game has stopped. Later ones of the same frame wait for a step.
    pub stopped_at: Option<u64>,
    /// What stands for the ticks while there are none.
    pub standing: Option<Standing>,
    /// The files of its behavior and of its abilities', by their ids.
    pub homes: HashMap<u64, TreeFiles>,
}

/// A recording that comes in pieces.
#[derive(Default)]
pub(super) struct Stream {
    /// The recording, until it has a tick.
    early_entries: Option<RecordingBuffer>,
    pub history: Option<History>,
    /// Why the history goes no further.
    pub trouble: Option<String>,
}

/// An agent between two ticks.
pub(super) struct Standing {
    /// As the game sent it.
    snapshot: Snapshot,
    pub own: ReplaySnapshot,
    ability: Option<ReplaySnapshot>,
}

impl Track {
    pub(super) fn of_recording(buffer: RecordingBuffer) -> Result<Self> {
        let cut = buffer.is_cut_short().then(|| "the end of the file is missing".into());
        let mut history = History::new(buffer)?;
        let trouble = match history.play_all() {
            Err(error) if history.ticks().is_empty() => return Err(error),
            played => played.err().map(|error| error.to_string()).or(cut),
        };
        Ok(Self { own: Stream { early_entries: None, history: Some(history), trouble }, ..Self::default() })
    }

    /// What is not replayed by the `deadline` waits for the next look.
    pub(super) fn take(&mut self, watched: &Watched, deadline: Instant) {
        (self.agent, self.is_gone) = (watched.agent.clone(), watched.is_gone);
        self.own.trouble = self.own.trouble.take().or_else(|| watched.error.clone());
        self.own.take(watched.is_new, &watched.recording, &Spans::default(), deadline);
        if watched.abilities.as_ref().map_or(watched.is_new, |abilities| abilities.is_new) {
            (self.abilities, self.spans) = Default::default();
        }
        if let Some(abilities) = &watched.abilities {
            self.spans.extend(&abilities.spans);
            self.abilities.take(abilities.is_new, &abilities.recording, &self.spans, deadline);
            self.spans.forget_before(self.abilities.ticks().start);
        }
        if !self.own.ticks().is_empty() {
            self.standing = None;
        }
    }

    /// Those that can be shown.
    pub(super) fn ticks(&self) -> Range<u64> {
        let Range { start, end } = self.own.ticks();
        let stop = self.stopped_at.filter(|&tick| tick >= start && !self.is_gone);
        start..stop.map_or(end, |tick| end.min(tick + 1))
    }

    pub(super) fn home(&self) -> Option<&TreeFiles> {
        self.homes.get(&self.agent.behavior)
    }

    /// Those of the abilities that a tick shows, or with none those that it stands in.
    pub(super) fn ability_trees(&self, tick: Option<u64>) -> Vec<&Tree> {
        let Some(tick) = tick else {
            return self.standing.iter().filter_map(|standing| Some(standing.ability()?.1.tree())).collect();
        };
        let made = self.spans.within(tick);
        let waiting = self.spans.last_before(tick).filter(|_| made.is_empty());
        made.into_iter().chain(waiting).filter_map(|(_, inner)| self.abilities.history.as_ref()?.tree(inner)).collect()
    }

    /// Returns whether it is another than before.
    pub(super) fn stand(&mut self, snapshot: Snapshot) -> Result<bool> {
        let contents = |snapshot: &'_ Snapshot| {
            (snapshot.state.clone(), snapshot.is_current, snapshot.ability.as_ref().map(|inner| inner.state.clone()))
        };
        if self.standing.as_ref().is_some_and(|standing| contents(&standing.snapshot) == contents(&snapshot)) {
            return Ok(false);
        }
        let own = ReplaySnapshot::from_bytes(&snapshot.state)?;
        let ability = snapshot.ability.as_ref().map(|inner| ReplaySnapshot::from_bytes(&inner.state)).transpose()?;
        self.standing = Some(Standing { snapshot, own, ability });
        Ok(true)
    }
}

impl Stream {
    pub(super) fn ticks(&self) -> Range<u64> {
        self.history.as_ref().map_or(0..0, History::ticks)
    }

    fn take(&mut self, is_new: bool, entries: &[u8], spans: &Spans, deadline: Instant) {
        if self.trouble.is_none() {
            self.trouble = self.follow(is_new, entries, spans, deadline).err().map(|error| error.to_string());
        }
    }

    fn follow(&mut self, is_new: bool, entries: &[u8], spans: &Spans, deadline: Instant) -> Result<()> {
        match (&mut self.history, &mut self.early_entries) {
            (Some(history), _) => return history.follow(entries, spans, deadline),
            (None, Some(buffer)) => buffer.extend(entries)?,
            (None, None) => self.early_entries = is_new.then(|| RecordingBuffer::new(entries)).transpose()?,
        }
        self.history = self.early_entries.take_if(|buffer| !buffer.ticks().is_empty()).map(History::new).transpose()?;
        self.history.as_mut().map_or(Ok(()), |history| history.follow(&[], spans, deadline))
    }
}

impl Standing {
    /// False if the agent has ticked since.
    pub(super) fn is_current(&self) -> bool {
        self.snapshot.is_current
    }

    /// The ability that it is running, which is named after its request.
    pub(super) fn ability(&self) -> Option<(&AgentInfo, &ReplaySnapshot)> {
        Some((&self.snapshot.ability.as_ref()?.agent, self.ability.as_ref()?))
    }
}
