//! An agent's state, as the traces that explain, count and record it read it.

use alloc::vec::Vec;

use gumption_nodes::api::{CleanUp, KeyInfo, Pausing, Role, Sleep, Stage, State, stream};
use gumption_nodes::planning::{Planner, Planning, Progress};
use gumption_script::{
    script::{ScriptError, Slots},
    value::Value,
};

use super::{
    activity::Activity,
    core::{Control, Leaf},
};
use crate::{
    place::Place,
    store::{Column, KeyRows, cell_of},
};

/// A site in one recursive call, or with frame zero in the agent itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FrameSite {
    pub frame: u32,
    pub site: u32,
}

/// The keys that one frame can reach.
#[derive(Clone, Copy)]
pub(crate) struct Keys<'a> {
    rows: Option<&'a KeyRows>,
    row: usize,
    frame: u32,
}

impl<'a> Keys<'a> {
    pub(crate) fn of(columns: &'a [Column], row: usize, frame: u32) -> Self {
        Self { rows: KeyRows::of(columns), row, frame }
    }

    pub(crate) fn get(self, slot: u32) -> Option<(&'a KeyInfo, Option<&'a Value>)> {
        let rows = self.rows.filter(|rows| self.frame != 0 || (slot as usize) < rows.table.own)?;
        Some((rows.table.keys.get(slot as usize)?, rows.read(self.row, rows.address(self.row, self.frame, slot))))
    }
}

impl Slots for Keys<'_> {
    #[inline(always)]
    fn load(&self, slot: u32) -> Option<&Value> {
        self.rows?.load(self.row, self.frame, slot)
    }

    fn store(&mut self, slot: u32, _: Option<Value>) -> Result<(), ScriptError> {
        Err(ScriptError::Unset(slot))
    }
}

/// Tells whether an agent is as a trace last saw it, but for its keys and its tasks' own state.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Mark {
    pub clock: u64,
    /// The time that has been handed in and not used.
    pending: u64,
    print: u64,
    /// What `print` would be after a wake.
    woken: u64,
}

impl Mark {
    /// Whether the agent has at most been woken, or let time pass as a crowd's sleepers do.
    pub(crate) fn follows(self, earlier: Self) -> bool {
        let is_idle = self.clock > earlier.clock && self.pending == 0;
        [earlier.print, earlier.woken].contains(&self.print)
            && self.pending == earlier.pending
            && (self.clock == earlier.clock || is_idle)
    }

    /// Of one that follows the other: whether a wake has changed it.
    #[cfg(feature = "save")]
    pub(crate) fn differs_from(self, earlier: Self) -> bool {
        self.print != earlier.print
    }

    /// Whether it is as a wake would have left the other.
    #[cfg(feature = "save")]
    pub(crate) fn is_woken_from(self, earlier: Self) -> bool {
        self.print == earlier.woken
    }
}

impl<'a> Activity<'a> {
    #[cfg(feature = "save")]
    pub(crate) fn own_keys(self) -> Keys<'a> {
        Keys { rows: self.key_rows(), row: self.index, frame: 0 }
    }

    /// Where control can come back to, each with the frame that it has called, if it is a recursive call.
    pub(crate) fn live_leaves(self) -> impl Iterator<Item = (FrameSite, Option<u32>)> + 'a {
        self.frame_numbers().flat_map(move |frame| self.program.all_lanes().map(move |lane| (frame, lane))).filter_map(
            move |(frame, lane)| {
                let leaf = Some(self.leaf(frame, lane)).filter(|leaf| leaf.is_live() && !leaf.has(Leaf::RESTART))?;
                let op = self.program.op(leaf.pc());
                let callee = matches!(op.role, Role::Call(_)).then(|| self.since(frame, lane) as u32);
                // A parallel can be undecided with no child running, if it tries some of them again in the next tick.
                let has_leaf_below = matches!(op.role, Role::Fork { first_lane, lanes, .. }
                    if (first_lane..first_lane + lanes).any(|lane| !self.leaf(frame, lane).is_empty()));
                (!has_leaf_below && !matches!(op.role, Role::StandIn(_)))
                    .then_some((FrameSite { frame, site: op.site }, callee))
            },
        )
    }

    /// The names of the states that it is in, outer ones first.
    pub fn states(self) -> impl Iterator<Item = &'a str> {
        let open = self.node_states::<CleanUp>().filter(|(_, state)| state.stage != Stage::Outside);
        open.filter_map(move |(site, _)| self.program.tree.node(self.program.site(site).node).subject())
    }

    /// The steps that its plan has yet to finish, the running one first. If several nodes have a plan, an outer one's
    /// comes first.
    pub fn plan(self) -> impl Iterator<Item = Place<'a>> {
        let plans = self.frame_numbers().flat_map(move |frame| self.plans(frame));
        let steps = plans.flat_map(|(_, planner, progress)| progress.steps(&planner.graph));
        steps.map(move |site| Place { program: self.program, site })
    }

    /// Each planner that has steps to finish, with the steps that are done and with those.
    #[doc(hidden)]
    pub fn whole_plans(self) -> impl Iterator<Item = (Place<'a>, Vec<Place<'a>>, Vec<Place<'a>>)> {
        let place = move |site| Place { program: self.program, site };
        self.frame_numbers().flat_map(move |frame| self.plans(frame)).filter_map(move |(site, planner, progress)| {
            let left: Vec<_> = progress.steps(&planner.graph).map(place).collect();
            (!left.is_empty()).then(|| (place(site), progress.steps_done(&planner.graph).map(place).collect(), left))
        })
    }

    /// The planners that keep anything in a frame, each with its site.
    pub(crate) fn plans(self, frame: u32) -> impl Iterator<Item = (u32, &'a Planner, &'a Progress)> {
        self.program.planners.iter().filter_map(move |&site| {
            let planning: &Planning = cell_of(&self.store?.columns, self.index, frame, self.program.site(site).cell)?;
            Some((site, self.program.planner(site)?, planning.progress()?))
        })
    }

    /// The body of each `pause` that stood still when it last had a turn. What is active in one is paused.
    #[doc(hidden)]
    pub fn paused_bodies(self) -> impl Iterator<Item = Place<'a>> {
        let (program, still) = (self.program, self.node_states::<Pausing>().filter(|(_, state)| state.is_still));
        still.filter_map(move |(pause, _)| Some(Place { program, site: program.children(pause).nth(1)? }))
    }

    /// Each state of one type, in any frame, with its site.
    pub(crate) fn node_states<S: State>(self) -> impl Iterator<Item = (u32, S)> + 'a {
        self.frame_numbers().flat_map(move |frame| {
            let states = self.program.states.iter().filter(|state| state.name == S::SPEC.name);
            states.map(move |state| (state.site, S::load(&self.parts(frame).1[state.words.clone()])))
        })
    }

    pub(crate) fn mark(self) -> Mark {
        let mix = |sum: u64, word: u64| stream::next(&mut (sum.rotate_left(5) ^ word));
        let (program, mut print, mut woken) = (self.program, 0, 0);
        for frame in self.frame_numbers() {
            let (core, words) = self.parts(frame);
            let fixed = [core.since, core.leaf.0.into(), (core.control.0 & !Control::LASTING).into()];
            let own = fixed
                .iter()
                .chain(&words[..program.node_words])
                .chain(&words[program.first_register..program.shape.words]);
            let own = own.copied().fold(0, mix);
            (print, woken) = (mix(print, own), mix(woken, own));
            for Sleep { wake_at, last_ticked } in program.sleeps.iter().map(|slot| slot.get(words)) {
                let [asleep, awake] = [wake_at, wake_at.and(Some(0))].map(|wake_at| wake_at.map_or(0, |time| !time));
                (print, woken) = (mix(mix(print, asleep), last_ticked), mix(mix(woken, awake), last_ticked));
            }
        }
        Mark { clock: self.core.clock, pending: self.core.clock.wrapping_sub(self.core.cursor), print, woken }
    }
}
