//! The signs that an agent is in trouble. Each is judged so that it suits a game of frames and one of hours alike.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::{iter::successors, time::Duration};

use gumption_nodes::Kind;
use gumption_script::value::Value;

use crate::{
    fault::Fault,
    place::Place,
    program::{NONE, Program},
    tree::Node,
};

const SECOND: u64 = 1_000_000_000;
/// An action is overdue once it has run this long, and so many times as long as it usually does.
const LEAST_OVERDUE: u64 = 10 * SECOND;
const TIMES_USUAL: f64 = 3.0;
/// A stay in an option or a state is brief if it is within either of these.
const BRIEF: Moment = Moment { clock: 2 * SECOND, tick: 4 };
/// So many returns in a row, each after a brief stay, are dithering.
const RETURNS: u32 = 4;
/// For so many ticks after one that was suspended, an agent is out of budget.
const RECENT_TICKS: u32 = 100;

/// A sign that an agent is in trouble.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suspicion {
    /// One action has run far longer than it usually does.
    Stuck,
    /// It goes back and forth between two options or states.
    Dithering,
    /// It has had a fault.
    Faulting,
    /// One of its latest ticks ran out of steps.
    OutOfBudget,
}

impl Suspicion {
    /// Each of them.
    pub const ALL: [Self; 4] = [Self::Stuck, Self::Dithering, Self::Faulting, Self::OutOfBudget];
}

#[derive(Clone, Copy, Default)]
pub(super) struct Moment {
    pub clock: u64,
    pub tick: u32,
}

impl Moment {
    #[inline]
    fn is_soon_after(self, earlier: Self) -> bool {
        self.clock.saturating_sub(earlier.clock) <= BRIEF.clock || self.tick.wrapping_sub(earlier.tick) <= BRIEF.tick
    }
}

/// How long the runs of each action that have ended took: by site, the sum of their times and of the squares of those.
///
/// Their ratio is a mean in which each run counts by its length, so that many that were cut short do not drag it down.
#[derive(Clone)]
pub(crate) struct Durations(Vec<[f64; 2]>);

impl Durations {
    pub(crate) fn new(program: &Program) -> Self {
        Self(alloc::vec![[0.0; 2]; program.sites.len()])
    }

    #[inline]
    pub(super) fn add(&mut self, site: u32, time: u64) {
        let (time, [sum, squares]) = (time.cast_signed() as f64, &mut self.0[site as usize]);
        (*sum, *squares) = (*sum + time, *squares + time * time);
    }

    /// For the same program.
    #[cfg(feature = "debug")]
    pub(crate) fn merge(&mut self, other: &Self) {
        self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()).for_each(|(own, other)| *own += other);
    }

    pub(super) fn is_overdue(&self, site: u32, time: u64) -> bool {
        let [sum, squares] = self.0[site as usize];
        time >= LEAST_OVERDUE && time as f64 * sum >= TIMES_USUAL * squares
    }
}

/// The last change of option or state in a lane.
#[derive(Clone)]
pub(super) struct Switches {
    from: u32,
    to: u32,
    at: Moment,
    /// How many in a row have gone back to the one before.
    returns: u32,
}

impl Default for Switches {
    fn default() -> Self {
        Self { from: NONE, to: NONE, at: Moment::default(), returns: 0 }
    }
}

impl Switches {
    #[inline(always)]
    pub(super) fn take(&mut self, to: u32, now: Moment) {
        if to != self.to && to != NONE {
            let is_return = to == self.from && now.is_soon_after(self.at);
            *self = Self {
                from: self.to,
                to,
                at: now,
                returns: if is_return { self.returns.saturating_add(1) } else { 0 },
            };
        }
    }

    /// With the two rivals. Options of two nodes that run one after the other are none.
    pub(super) fn dithering(&self, program: &Program, now: Moment) -> Option<(u32, [u32; 2])> {
        (self.returns >= RETURNS && now.is_soon_after(self.at)).then_some(())?;
        let (first, second) = (self.from.min(self.to), self.from.max(self.to));
        let mut above = successors(Some(Place { program, site: first }), |place| place.parent());
        let chooser = above.find(|place| second < program.site(place.site).end)?;
        matches!(chooser.node().kind(), Kind::Utility | Kind::States).then_some(())?;
        Some((
            self.returns,
            [program.child_holding(chooser.site, first)?, program.child_holding(chooser.site, second)?],
        ))
    }
}

/// What is suspect about one agent.
pub(crate) struct Signs<'a> {
    pub(super) program: &'a Program,
    /// For how long, and in which action.
    pub(super) stuck: Option<(u64, u32)>,
    pub(super) dithering: Option<(u32, [u32; 2])>,
    pub(super) fault: Option<&'a Fault>,
    pub(super) ticks_since_suspension: Option<u32>,
}

impl Signs<'_> {
    /// If it is under this suspicion, a number that is greater for a worse case.
    pub(crate) fn severity(&self, suspicion: Suspicion) -> Option<u64> {
        match suspicion {
            Suspicion::Stuck => self.stuck.map(|(time, _)| time),
            Suspicion::Dithering => self.dithering.map(|(returns, _)| returns.into()),
            Suspicion::Faulting => self.fault.map(|_| 0),
            Suspicion::OutOfBudget => RECENT_TICKS.checked_sub(self.ticks_since_suspension?).map(u64::from),
        }
    }

    /// The facts, if it is under this suspicion.
    pub(crate) fn describe(&self, suspicion: Suspicion) -> Option<String> {
        let name = |site| name(Place { program: self.program, site }.node());
        self.severity(suspicion)?;
        match suspicion {
            Suspicion::Stuck => self.stuck.map(|(time, site)| {
                format!("in `{}` for {}", name(site), Value::from(Duration::from_secs(time / SECOND)))
            }),
            Suspicion::Dithering => self.dithering.map(|(returns, [first, second])| {
                format!("back and forth between `{}` and `{}`, {returns} times", name(first), name(second))
            }),
            Suspicion::Faulting => self.fault.map(|fault| format!("in `{}`, {}", fault.node(), fault.message())),
            Suspicion::OutOfBudget => Some("a tick ran out of steps".to_string()),
        }
    }
}

/// A state's own name, and any other node's.
pub(super) fn name(node: Node<'_>) -> &str {
    node.subject().filter(|_| node.kind() == Kind::State).unwrap_or(node.name())
}
