//! Where one agent is, and what is remembered of how it got there.

use alloc::{boxed::Box, vec::Vec};

use gumption_nodes::api::{FaultCause, Role};

use super::{
    layout::Layout,
    suspicion::{Durations, Moment, Signs, Switches},
};
use crate::{
    fault::Fault,
    place::Place,
    program::{NONE, Program, ROOT_LANE, SIDE_LANE},
    state::{Activity, Control, Leaf},
    store::Remarks,
};

/// The most lanes of an agent that are followed. Only deep recursion has more.
const MOST_LANES: usize = 1024;

#[derive(Clone, Default)]
pub(crate) struct Trail {
    root: Lane,
    /// Those of parallels and recursive calls.
    others: Vec<Lane>,
    now: Moment,
    /// The last tick that it was seen to leave undecided.
    suspended_in: Option<u32>,
    fault: Option<Box<Fault>>,
}

#[derive(Clone)]
struct Lane {
    site: u32,
    doing: Doing,
    switches: Switches,
}

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Nothing,
    /// A wait, a `running`, or an action that is paused.
    Waiting,
    /// An action that started at this time.
    Acting(u64),
}

impl Default for Lane {
    fn default() -> Self {
        Self { site: NONE, doing: Doing::Nothing, switches: Switches::default() }
    }
}

#[inline(always)]
fn has_one_lane(program: &Program) -> bool {
    program.lane_order.len() == 1 && program.routines.is_empty()
}

/// Each with its frame, the root's first. The side lane has a leaf only in the middle of a tick.
pub(super) fn lanes(agent: Activity<'_>) -> impl Iterator<Item = (u32, u32)> {
    let lanes = (ROOT_LANE..agent.program.lanes.len() as u32).filter(|&lane| lane != SIDE_LANE);
    agent.frame_numbers().flat_map(move |frame| lanes.clone().map(move |lane| (frame, lane))).take(MOST_LANES)
}

#[inline(always)]
fn position(agent: Activity<'_>, frame: u32, lane: u32) -> (u32, Doing) {
    let leaf = agent.leaf(frame, lane);
    if !leaf.is_live() || leaf.has(Leaf::RESTART) {
        return (NONE, Doing::Nothing);
    }
    let op = agent.program.op(leaf.pc());
    let doing = match op.role {
        Role::Action { .. } if !leaf.has(Leaf::PAUSED) => Doing::Acting(agent.since(frame, lane)),
        Role::Action { .. } | Role::Wait | Role::Running => Doing::Waiting,
        _ => Doing::Nothing,
    };
    (op.site, doing)
}

impl Lane {
    #[inline(always)]
    fn move_to(&mut self, (site, doing): (u32, Doing), now: Moment, layout: &Layout, durations: &mut Durations) {
        if let Doing::Acting(start) = self.doing
            && (self.site != site || matches!(doing, Doing::Acting(other) if other != start))
        {
            durations.add(self.site, now.clock.saturating_sub(start));
        }
        (self.site, self.doing) = (site, doing);
        self.switches.take(layout.alternative(site), now);
    }
}

impl Trail {
    /// `clock` is the agent's own time, and `tick` counts its ticks or its crowd's frames.
    #[inline]
    pub(crate) fn follow(
        &mut self,
        agent: Activity<'_>,
        (clock, tick): (u64, u32),
        layout: &Layout,
        durations: &mut Durations,
    ) {
        self.now = Moment { clock, tick };
        let mut root = position(agent, 0, ROOT_LANE);
        if agent.is_suspended() {
            self.suspended_in = Some(tick);
        } else if root.0 == NONE {
            root.0 = layout.last_choice(agent);
        }
        self.root.move_to(root, self.now, layout, durations);
        if !has_one_lane(agent.program) {
            self.follow_others(agent, layout, durations);
        }
    }

    fn follow_others(&mut self, agent: Activity<'_>, layout: &Layout, durations: &mut Durations) {
        self.others.resize_with(lanes(agent).count() - 1, Lane::default);
        for (own, (frame, lane)) in self.others.iter_mut().zip(lanes(agent).skip(1)) {
            own.move_to(position(agent, frame, lane), self.now, layout, durations);
        }
    }

    /// Notes the fault that the agent keeps for the game to take, if it is the first.
    pub(crate) fn look_for_fault(&mut self, agent: Activity<'_>) {
        if self.fault.is_none() {
            let kept = agent.store.and_then(|store| Remarks::of(&store.columns)?.fault(agent.index));
            let fault =
                kept.or(agent.core.control.has(Control::OVERFLOWED).then_some((0, FaultCause::TimeOverflow, None)));
            self.fault = fault.map(|(site, cause, said)| {
                Box::new(Fault::new(Place { program: agent.program, site }, cause).saying(said))
            });
        }
    }

    #[cfg(feature = "debug")]
    pub(crate) fn set_fault(&mut self, fault: &Fault) {
        self.fault = Some(Box::new(fault.clone()));
    }

    #[cfg(feature = "debug")]
    pub(crate) fn fault(&self) -> Option<&Fault> {
        self.fault.as_deref()
    }

    fn lanes(&self) -> impl Iterator<Item = &Lane> + Clone {
        core::iter::once(&self.root).chain(&self.others).filter(|lane| lane.site != NONE)
    }

    /// The innermost sites that it is in. With nothing running, that is the option which it took last.
    pub(crate) fn sites(&self) -> impl Iterator<Item = u32> + Clone {
        self.lanes().map(|lane| lane.site)
    }

    /// Those of its actions, waits and `running` nodes.
    #[cfg(feature = "debug")]
    pub(crate) fn leaves(&self) -> impl Iterator<Item = u32> + Clone {
        self.lanes().filter(|lane| lane.doing != Doing::Nothing).map(|lane| lane.site)
    }

    /// What may be suspect about it, by how long actions have taken in its crowd.
    pub(crate) fn signs<'a>(&'a self, program: &'a Program, durations: &Durations) -> Signs<'a> {
        let overdue = self.lanes().filter_map(|lane| {
            let Doing::Acting(start) = lane.doing else { return None };
            Some((self.now.clock.saturating_sub(start), lane.site))
                .filter(|&(time, site)| durations.is_overdue(site, time))
        });
        let lanes = core::iter::once(&self.root).chain(&self.others);
        Signs {
            program,
            stuck: overdue.max(),
            dithering: lanes.filter_map(|lane| lane.switches.dithering(program, self.now)).max(),
            fault: self.fault.as_deref(),
            ticks_since_suspension: self.suspended_in.map(|tick| self.now.tick.wrapping_sub(tick)),
        }
    }
}
