//! Whether the game may run, and why it has stopped.

use alloc::vec::Vec;
use core::time::Duration;
use std::time::Instant;

use gumption_link::message::AgentTick;

use super::ticks::FoundHit;

/// The agents whose hits are kept for one pause, and the hits of the first of them.
const MOST_HITS: usize = 8;
const MOST_OWN_HITS: usize = 64;

/// A game that makes no tick for so long has none left to make before a pause.
pub(super) const SETTLED: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Control {
    pub phase: Phase,
    /// Counts the times that it has been on its way to a pause.
    pub pauses: u64,
    pub stopped_at: Option<AgentTick>,
    /// The last tick of the agent at which it has stopped. A game that asks whether it is paused finishes its frame.
    last_tick: u64,
    hits: Vec<(AgentTick, FoundHit)>,
    /// Those that there was no room for.
    other_hits: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Phase {
    #[default]
    Free,
    /// Until the selected agent has ticked.
    Stepping,
    /// For one whole frame, so that every agent leaves its last tick.
    Pausing {
        /// Or the start, if there has been none.
        last_tick: Instant,
        frame: Frame,
    },
    Paused {
        /// The game has been told, or is waiting in a tick.
        is_held: bool,
    },
}

/// How far that frame has got, in a game that asks before each whether it is paused.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Frame {
    Awaited,
    Begun,
    HasTicked,
}

impl Control {
    pub(super) fn is_paused(&self) -> bool {
        matches!(self.phase, Phase::Paused { .. })
    }

    pub(super) fn go(&mut self, phase: Phase) {
        *self = Self { phase, pauses: self.pauses, ..Self::default() };
    }

    pub(super) fn pause_after_frame(&mut self) {
        self.go(Phase::Pausing { last_tick: Instant::now(), frame: Frame::Awaited });
        self.pauses += 1;
    }

    /// Goes on to the agent's next tick, if the game has made that since it stopped. Says whether it has.
    pub(super) fn step_without_running(&mut self, agent: u64) -> bool {
        let next = self.stopped_at.filter(|stop| stop.agent == agent && stop.tick < self.last_tick);
        next.inspect(|stop| self.move_to(AgentTick { tick: stop.tick + 1, ..*stop })).is_some()
    }

    /// Goes on to a breakpoint that the agent has hit since the game stopped for it. Says whether there is one.
    pub(super) fn resume_without_running(&mut self) -> bool {
        let next = self.hits.iter().map(|&(at, _)| at).find(|&at| self.is_ahead(at));
        next.inspect(|&at| self.move_to(at)).is_some()
    }

    pub(super) fn retain_hits_ahead(&mut self, is_kept: impl Fn(&FoundHit) -> bool) {
        let hits = core::mem::take(&mut self.hits).into_iter();
        self.hits = hits.filter(|(at, hit)| !self.is_ahead(*at) || is_kept(hit)).collect();
    }

    fn move_to(&mut self, stop: AgentTick) {
        self.hits.retain(|(at, _)| at.agent == stop.agent && at.tick >= stop.tick);
        (self.stopped_at, self.other_hits) = (Some(stop), 0);
    }

    fn is_ahead(&self, at: AgentTick) -> bool {
        self.stopped_at.is_some_and(|stop| stop.agent == at.agent && stop.tick < at.tick)
    }

    pub(super) fn takes_hits(&self) -> bool {
        self.hits.len() < MOST_HITS
    }

    /// Takes note of a tick, and says whether its hit is kept.
    ///
    /// `is_again` says that the agent has ticked before on the way to this pause.
    pub(super) fn end_tick(&mut self, at: AgentTick, hit: Option<FoundHit>, is_selected: bool, is_again: bool) -> bool {
        match &mut self.phase {
            Phase::Paused { .. } if self.stopped_at.is_some() || hit.is_none() => {}
            phase if hit.is_some() || (*phase == Phase::Stepping && is_selected) => {
                (self.phase, self.stopped_at) = (Phase::Paused { is_held: false }, Some(at));
            }
            Phase::Pausing { frame: Frame::Awaited, .. } if is_again => self.phase = Phase::Paused { is_held: false },
            Phase::Pausing { last_tick, frame } => {
                *last_tick = Instant::now();
                if *frame == Frame::Begun {
                    *frame = Frame::HasTicked;
                }
            }
            _ => {}
        }
        if self.stopped_at.is_some_and(|stop| stop.agent == at.agent) {
            self.last_tick = at.tick;
        }
        let Some(hit) = hit else { return false };
        let is_kept = self.takes_hits() || (self.is_ahead(at) && self.hits.len() < MOST_OWN_HITS);
        if is_kept {
            self.hits.push((at, hit));
        } else {
            self.other_hits += 1;
        }
        is_kept
    }

    /// The game asks whether it is paused.
    pub(super) fn ask(&mut self) -> bool {
        match &mut self.phase {
            Phase::Pausing { frame: frame @ Frame::Awaited, .. } => *frame = Frame::Begun,
            Phase::Pausing { frame: Frame::HasTicked, .. } | Phase::Paused { .. } => {
                self.phase = Phase::Paused { is_held: true };
            }
            _ => {}
        }
        self.is_paused()
    }

    /// Waits no longer for a frame that does not come.
    pub(super) fn settle(&mut self) {
        if matches!(self.phase, Phase::Pausing { last_tick, .. } if last_tick.elapsed() >= SETTLED) {
            self.phase = Phase::Paused { is_held: false };
        }
    }

    /// Those up to the tick at which it has stopped, and how many there were.
    pub(super) fn hits(&self) -> (Vec<(AgentTick, FoundHit)>, usize) {
        let hits: Vec<_> = self.hits.iter().filter(|&&(at, _)| !self.is_ahead(at)).cloned().collect();
        let count = hits.len() + self.other_hits;
        (hits, count)
    }
}
