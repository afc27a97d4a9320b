//! For how long ticks would change nothing.

use core::{iter::successors, time::Duration};

use gumption_nodes::api::{Go, Readings, Role};

use super::at_rest::AtRest;
use crate::{
    program::{ROOT_LANE, Watch},
    state::{Activity, Control, Leaf, Walk, holds, is_still},
};

impl AtRest<'_> {
    /// Until when the lane's leaf runs on with no call into the game. `None` if it does not now.
    fn holds_until(self, agent: Activity<'_>, minds_guards: bool) -> Option<u64> {
        let (program, leaf) = (self.program, agent.leaf(self.frame, self.lane));
        let op = Some(program.op(leaf.pc())).filter(|_| !leaf.has(Leaf::RESTART | Leaf::INTERRUPTED | Leaf::PAUSED))?;
        let mut until = match op.role {
            // The latest time that can be stored stands for never.
            Role::Action { sleep, .. } => match self.get(sleep?).wake_at.filter(|&due| due > self.clock)? {
                due if due == u64::MAX - 1 => u64::MAX,
                due => due,
            },
            _ => self.steady(op).filter(|steady| steady.go == Go::Running)?.until,
        };
        until = program.timeouts_around(op).map(|timeout| self.get(timeout.slot).deadline).fold(until, u64::min);
        let watch = |watch: u32| program.watches.get(watch as usize);
        for watch in successors(watch(op.watch), |inner| watch(inner.outer)) {
            let is_held = agent.holds(self.frame, self.lane, watch.site);
            if watch.is_beside || !is_held {
                until = until.min(Self { is_held, ..self }.passes_until(watch, minds_guards)?);
            }
        }
        // What would make the lane stand still is tried in every tick.
        if let Some((_, watch)) = program.lane(self.lane).standstill.filter(|_| minds_guards) {
            until = until.min(self.passes_until(program.watch(watch), true)?);
        }
        Some(until)
    }

    /// Until when a watch leads back to its running child with no call into the game.
    fn passes_until(mut self, watch: &Watch, minds_guards: bool) -> Option<u64> {
        let (program, mut pc, mut until) = (self.program, watch.retry, u64::MAX);
        if !minds_guards {
            return Some(program.op(pc).code.due(&mut self));
        }
        while pc != watch.child {
            let op =
                Some(program.op(pc)).filter(|op| pc < watch.end && matches!(op.role, Role::Guard | Role::Check(_)))?;
            let (next, holds_until) = self.follow(op)?;
            (pc, until) = (next, until.min(holds_until));
        }
        Some(until)
    }
}

impl Activity<'_> {
    /// How long the agent can go unticked and miss nothing, unless a key is written or it is woken.
    ///
    /// It is zero unless every leaf is a wait or asleep, and every guard above them reads only the
    /// blackboard. It is [`Duration::MAX`] if nothing is ever due, or the agent is frozen. Like
    /// [`next_due`](Self::next_due), it is in the game's time, whatever the agent's time scale.
    pub fn idle_time(self) -> Duration {
        self.time_until(self.wake_time(true))
    }

    /// How long until a wait ends, a timeout expires, or a sleeping action or a node's timer is due, whatever the
    /// guards might say meanwhile.
    ///
    /// This is the length of the turn, in a turn-based game.
    pub fn next_due(self) -> Duration {
        self.time_until(self.wake_time(false))
    }

    fn time_until(self, time: Option<u64>) -> Duration {
        let span = time.unwrap_or(0).saturating_sub(self.core.clock);
        match self.scaled_clock().map_or(span, |clock| clock.time_until(clock.own.saturating_add(span))) {
            _ if time == Some(u64::MAX) || self.is_frozen() => Duration::MAX,
            span => Duration::from_nanos(span),
        }
    }

    /// Whether its shared blackboard has changed since it last looked, or is missing.
    #[inline]
    pub(crate) fn has_news(self) -> bool {
        let seen = || self.key_rows().and_then(|rows| rows.seen(self.index));
        self.core.control.has(Control::SHARING) && seen().is_none_or(|(board, seen)| board.version() != seen)
    }

    /// The clock at which it next needs a tick. `None` if that is the very next.
    pub(crate) fn wake_time(self, minds_guards: bool) -> Option<u64> {
        let is_settled = self.core.control.0 & !(Control::OVERFLOWED | Control::SHARING | Control::SCALED) == 0
            && self.core.cursor == self.core.clock;
        if !is_settled || (minds_guards && self.has_news()) {
            return None;
        }
        let (program, mut walk, mut until) = (self.program, Walk::from(0, ROOT_LANE), u64::MAX);
        loop {
            let (Walk { frame, lane, .. }, level) = (&walk, self.parts(walk.frame));
            let runs = walk.leaf(program, level).is_some() && !is_still(program, level, *lane);
            if runs {
                let (columns, row) = (self.store.map_or(&[][..], |store| &store.columns), self.index);
                let (clock, frame, lane) = (self.core.clock, *frame, *lane);
                let at_rest = AtRest { program, level, columns, row, clock, frame, lane, is_held: false, site: 0 };
                until = until.min(at_rest.holds_until(self, minds_guards)?);
            } else if *lane == ROOT_LANE {
                return None;
            }
            if !if runs { walk.enter(program, level) } else { walk.pass(program) } {
                return Some(until);
            }
        }
    }

    /// Whether a node holds, at or under a site that is above a lane's leaf.
    pub(crate) fn holds(self, frame: u32, lane: u32, top: u32) -> bool {
        !self.program.holders.is_empty() && holds(self.program, |frame| self.parts(frame), Walk::from(frame, lane), top)
    }
}
