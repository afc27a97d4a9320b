//! Works out how long an agent can go unticked, by reading its guards without running anything.

use core::time::Duration;

use gumption_script::{
    script::{ScriptError, Slots},
    value::Value,
};

use super::{
    Activity,
    data::{amount_of, case_for},
    frames::Frames,
    state::{Leaf, Pause},
};
use crate::{
    check::Spent,
    program::{Code, NONE, Op, Pc, ROOT_LANE, Watch},
};

/// An agent or one of its frames, for reading.
#[derive(Clone, Copy)]
struct View<'a> {
    agent: Activity<'a>,
    frame: u32,
}

impl Slots for View<'_> {
    fn load(&self, slot: u32) -> Option<&Value> {
        let (rows, row) = (self.agent.key_rows()?, self.agent.index);
        rows.read(row, rows.address(row, self.frame, slot))
    }

    fn store(&mut self, slot: u32, _: Option<Value>) -> Result<(), ScriptError> {
        Err(ScriptError::Unset(slot))
    }
}

impl Activity<'_> {
    /// How long the agent can go unticked and miss nothing, unless a key is written or it is woken.
    ///
    /// It is zero unless every leaf is a wait or asleep, and every guard above them reads only the
    /// blackboard. It is [`Duration::MAX`] if nothing is ever due.
    pub fn idle_time(self) -> Duration {
        self.time_until(self.wake_time(true))
    }

    /// How long until a wait ends, a timeout expires or a sleeping action is due, whatever the guards might say meanwhile.
    ///
    /// This is the length of the turn, in a turn-based game.
    pub fn next_due(self) -> Duration {
        self.time_until(self.wake_time(false))
    }

    fn time_until(self, time: Option<u64>) -> Duration {
        match time {
            Some(u64::MAX) => Duration::MAX,
            time => Duration::from_nanos(time.unwrap_or(0).saturating_sub(self.core.clock)),
        }
    }

    /// Whether its shared blackboard has changed since it last looked, or is missing.
    #[inline]
    pub(crate) fn has_news(self) -> bool {
        let seen = || self.key_rows().and_then(|rows| rows.seen(self.index));
        self.core.pause.has(Pause::SHARING) && seen().is_none_or(|(board, seen)| board.version() != seen)
    }

    /// The clock at which it next needs a tick. `None` if that is the very next.
    pub(crate) fn wake_time(self, minds_guards: bool) -> Option<u64> {
        let is_settled =
            self.core.pause.0 & !(Pause::OVERFLOWED | Pause::SHARING) == 0 && self.core.cursor == self.core.clock;
        if !is_settled || (minds_guards && self.has_news()) {
            return None;
        }
        let mut frames = core::iter::once(0).chain(self.frames().into_iter().flat_map(Frames::in_use));
        frames.try_fold(u64::MAX, |earliest, frame| {
            Some(earliest.min(View { agent: self, frame }.wake_time(minds_guards)?))
        })
    }
}

impl View<'_> {
    fn word(self, slot: u32) -> u64 {
        self.agent.parts(self.frame).1[slot as usize]
    }

    fn leaf(self, lane: u32) -> Leaf {
        self.agent.leaf(self.frame, lane)
    }

    fn wake_time(self, minds_guards: bool) -> Option<u64> {
        let program = self.agent.program;
        let mut earliest = self.leaf(ROOT_LANE).is_live().then_some(u64::MAX)?;
        for &lane in &program.lane_order {
            let leaf = self.leaf(lane);
            if leaf.is_empty() {
                continue;
            }
            let op = Some(program.op(leaf.pc())).filter(|_| !leaf.has(Leaf::RESTART | Leaf::INTERRUPTED))?;
            earliest = earliest.min(self.leaf_due(op)?).min(self.first_deadline(op));
            let watches =
                core::iter::successors(program.watches.get(program.site(op.site).scope.watch as usize), |watch| {
                    program.watches.get(watch.outer as usize)
                });
            for watch in watches.filter(|_| minds_guards) {
                earliest = earliest.min(self.guards_hold_until(watch)?);
            }
        }
        Some(earliest)
    }

    fn leaf_due(self, op: &Op) -> Option<u64> {
        match op.code {
            Code::Wait { .. } => Some(self.agent.since(self.frame, op.lane)),
            // A call's frame speaks for itself.
            Code::Idle | Code::Call { .. } => Some(u64::MAX),
            Code::Action { nap, .. } if nap != NONE => match self.word(nap) {
                u64::MAX => Some(u64::MAX),
                due => due.checked_sub(1).filter(|&due| due > self.agent.core.clock),
            },
            Code::Fork { first_lane, reactive, .. } => {
                let last = (first_lane..).find(|&lane| self.agent.program.lane(lane).is_last)?;
                let restarts = |leaf: Leaf| leaf.is_empty() && (reactive || !leaf.has(Leaf::DONE));
                (!(first_lane..=last).any(|lane| restarts(self.leaf(lane)))).then_some(u64::MAX)
            }
            _ => None,
        }
    }

    /// Of the timeouts around an op in its own lane.
    fn first_deadline(self, op: &Op) -> u64 {
        let program = self.agent.program;
        let around = core::iter::successors(program.timeouts.get(op.timeout as usize), |timeout| {
            program.timeouts.get(program.op(timeout.start).timeout as usize)
        });
        around
            .take_while(|timeout| program.op(timeout.start).lane == op.lane)
            .map(|timeout| self.word(timeout.slot))
            .min()
            .unwrap_or(u64::MAX)
    }

    /// Until when a watch leads back to its running child with no call into the game. `None` if it does not now.
    fn guards_hold_until(self, watch: &Watch) -> Option<u64> {
        let (program, now) = (self.agent.program, self.agent.core.clock);
        let mut keys = self;
        let (mut pc, mut until): (Pc, u64) = (watch.retry, u64::MAX);
        while pc != watch.child {
            let op = Some(program.op(pc)).filter(|_| pc < watch.end)?;
            let mut answers_until = |due: u64, result: bool| {
                until = until.min(due);
                op.exits[usize::from(result)]
            };
            pc = match op.code {
                Code::Fixed(result) => op.exits[usize::from(result)],
                Code::Check { script } => op.exits[usize::from(program.scripts[script as usize].test(&mut keys).ok()?)],
                Code::Switch { script, menu } => {
                    let value = program.scripts[script as usize].run(&mut keys).ok()?;
                    case_for(&program.menus[menu as usize], value).ok()?.map_or(op.exits[0], |case| case.start)
                }
                Code::IfHas { key } => keys.load(key).map_or(op.next, |_| pc + 1),
                Code::Limit { slot, count, spent } => match (self.word(slot), spent) {
                    (tally, _) if tally / 2 < amount_of(program, count, &mut keys).ok()? => pc + 1,
                    (_, Spent::Fails) => op.exits[0],
                    _ => return None,
                },
                Code::Cooldown { slot, length, .. } => {
                    let length = amount_of(program, length, &mut keys).ok()?;
                    let ready = self.word(slot).checked_sub(1).map(|stamp| stamp + length).filter(|&ready| ready > now);
                    ready.map_or(op.next, |ready| answers_until(ready, false))
                }
                Code::Every { slot } => {
                    answers_until(self.word(slot).checked_sub(1).filter(|&due| due > now)?, self.word(slot + 1) != 0)
                }
                _ => return None,
            };
        }
        Some(until)
    }
}
