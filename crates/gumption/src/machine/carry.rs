//! Moves an agent's state from one version of its behavior to another.
//!
//! What can go on is taken out of the old row and put in the new. What stays behind is an agent
//! of the old version that only needs a reset, so its aborts go to the tasks that it started.

use alloc::{collections::BTreeSet, vec::Vec};

use gumption_script::script::Slots;

use super::{
    Row,
    carry_frames::carry_frames,
    frames::Frames,
    row::Parts,
    state::{Core, Leaf, Pause},
    utility::State,
};
use crate::{
    blackboard::Blackboard,
    program::{Code, Kept, Matching, NONE, PARKED_LANE, Program, ROOT_LANE, Utility},
    store::{FRAMES, REMARKS, Remarks},
};

/// An agent, or one of its frames, in one version.
pub(super) struct Side<'a> {
    pub program: &'a Program,
    pub parts: Parts<'a>,
    pub row: usize,
    /// The number of the first of its columns.
    pub first_column: usize,
}

impl Side<'_> {
    fn word(&mut self, slot: u32) -> &mut u64 {
        &mut self.parts.1[slot as usize]
    }

    fn lane(&self, lane: u32) -> (Leaf, u64) {
        let (core, words, _) = &self.parts;
        match words.get(self.program.lane(lane).slot as usize..) {
            Some(&[leaf, since, ..]) => (Leaf(leaf as u32), since),
            _ if lane == ROOT_LANE => (core.leaf, core.since),
            _ => (Leaf::NONE, 0),
        }
    }

    fn set_lane(&mut self, lane: u32, (leaf, since): (Leaf, u64)) {
        match self.program.lane(lane).slot {
            NONE => (self.parts.0.leaf, self.parts.0.since) = (leaf, since),
            slot => (*self.word(slot), *self.word(slot + 1)) = (leaf.0.into(), since),
        }
    }

    /// Where a suspended tick has shared out time that some leaves are still to get: the time from which.
    pub(super) fn shared_out_from(&self) -> Option<u64> {
        let (program, (core, words, _)) = (self.program, &self.parts);
        let leaf = program.op(core.leaf.pc());
        let is_inside = (core.leaf.pc() + 1..program.site(leaf.site).ops.end).contains(&core.pause.pc());
        match leaf.code {
            Code::Fork { slot, .. } if is_inside && !core.leaf.has(Leaf::RESTART) => Some(words[slot as usize + 2]),
            _ => self.lane(PARKED_LANE).0.is_live().then(|| words[program.registers.parked as usize + 1]),
        }
    }

    /// The index of the child of `parent` that `site` is, or is under.
    fn child_holding(&self, parent: u32, site: u32) -> Option<usize> {
        Some(self.program.site(self.program.child_holding(parent, site)?).index as usize)
    }
}

pub(super) struct Carrier<'a> {
    old: Side<'a>,
    new: Side<'a>,
    matching: &'a Matching,
    /// The old sites whose runs go on.
    running: BTreeSet<u32>,
    /// By frame, from 1: whether the new version has its routine.
    can_go_on: &'a [bool],
    /// The frames of the recursive calls that go on.
    pub callees: Vec<u32>,
}

/// Fills a fresh row. Says whether the old one has anything left to abort or clean up.
///
/// A suspended tick is dropped, and its time kept.
pub(crate) fn carry(programs: [&Program; 2], matching: &Matching, mut old: Row<'_>, mut new: Row<'_>) -> bool {
    *new.core =
        Core { leaf: Leaf::NONE, pause: Pause(old.core.pause.0 & Pause::LASTING & !Pause::SHARING), ..*old.core };
    if !old.core.is_between_runs() {
        new.core.since = Core::WAS_IDLE;
    }
    if let Some(link) = old.activity(programs[0]).link() {
        new.link(programs[1], link);
    }
    carry_keys(matching, &mut old, &mut new);

    let ([old_program, new_program], old_row, new_row) = (programs, old.index, new.index);
    let old = Side { program: old_program, parts: old.split(old_program), row: old_row, first_column: 0 };
    let new = Side { program: new_program, parts: new.split(new_program), row: new_row, first_column: 0 };
    let frames = old.parts.2.get(FRAMES).and_then(|column| column.get::<Frames>(old_row));
    let routines = frames.iter().flat_map(|frames| (1..=frames.len()).map(|frame| frames.get(frame as u32).routine));
    let can_go_on: Vec<bool> = routines.map(|routine| matching.routines[routine as usize].is_some()).collect();
    let mut carrier = Carrier::new(old, new, matching, &can_go_on);
    carrier.registers();
    if !carrier.old.parts.0.pause.has(Pause::BUSY) {
        carrier.rewind_time();
        carrier.carry_tree(0);
    }
    if !carrier.callees.is_empty() {
        carry_frames(&mut carrier.old, &mut carrier.new, matching, &can_go_on, core::mem::take(&mut carrier.callees));
    }
    carrier.remarks();
    carrier.has_leftovers()
}

/// A key that has never been written takes the new version's `initial`, so that an edit to it tunes running agents.
fn carry_keys(matching: &Matching, old: &mut Row<'_>, new: &mut Row<'_>) -> Option<()> {
    let (old_row, new_row) = (old.index, new.index);
    let (from, to) = (old.blackboard().rows?, new.blackboard().rows?);
    let (own, shares) = (from.table.own, to.shared_board(new_row).is_some());
    for (slot, new_slot) in matching.keys.iter().map(|&(old, new)| (old as usize, new as usize)) {
        let Some(value) = from.row(old_row).get(slot) else { continue };
        let is_written = from.written[old_row * own + slot] || *value != from.table.keys[slot].initial;
        // What is on a shared blackboard is others' too, so the agent's own value must not replace it.
        if is_written && new_slot < to.table.own && !(shares && to.table.keys[new_slot].is_shared) {
            // If its type has changed, the key starts anew.
            _ = to.write(new_row, new_slot, value.clone());
        }
    }
    Some(())
}

/// Copies the values that differ and fit, given the slots to copy from and to.
pub(crate) fn copy_keys(from: &mut Row<'_>, to: &mut Row<'_>, slots: impl Iterator<Item = (u32, u32)>) {
    let (from, mut to): (Blackboard<'_>, _) = (from.blackboard(), to.blackboard());
    for (from_slot, to_slot) in slots {
        if from.load(from_slot) != to.load(to_slot) {
            // If its type has changed, the key starts anew.
            _ = to.store(to_slot, from.load(from_slot).cloned());
        }
    }
}

impl<'a> Carrier<'a> {
    pub(super) fn new(old: Side<'a>, new: Side<'a>, matching: &'a Matching, can_go_on: &'a [bool]) -> Self {
        Self { old, new, matching, can_go_on, running: BTreeSet::new(), callees: Vec::new() }
    }

    /// Carries the state of the entry tree, or of a routine.
    pub(super) fn carry_tree(&mut self, root: u32) {
        self.lanes();
        let sites = root..self.old.program.site(root).end;
        self.matching.lasting.iter().filter(|site| sites.contains(site)).for_each(|&site| self.lasting(site));
    }

    fn copy_words(&mut self, from: u32, to: u32, count: u32) {
        (0..count).for_each(|offset| *self.new.word(to + offset) = *self.old.word(from + offset));
    }

    fn registers(&mut self) {
        let (old, new) = (&self.old.program.registers, &self.new.program.registers);
        for (from, to) in [(old.random, new.random), (old.tick, new.tick)]
            .into_iter()
            .filter(|&(from, to)| from != NONE && to != NONE)
        {
            self.copy_words(from, to, 1);
        }
    }

    fn rewind_time(&mut self) {
        self.new.parts.0.cursor = self.old.shared_out_from().unwrap_or(self.old.parts.0.cursor);
    }

    fn lanes(&mut self) {
        let program = self.old.program;
        let parked = self
            .old
            .lane(PARKED_LANE)
            .0
            .is_live()
            .then(|| program.watch(*self.old.word(program.registers.parked) as u32).lane);
        for &lane in &program.lane_order {
            // A parallel's children go on only if it does.
            if lane != ROOT_LANE && !self.running.contains(&program.op(program.lane(lane).fork).site) {
                continue;
            }
            let is_unparked = parked == Some(lane) && self.old.lane(lane).0.is_empty();
            self.leaf(if is_unparked { PARKED_LANE } else { lane });
        }
    }

    fn leaf(&mut self, lane: u32) -> Option<()> {
        let (old, new) = (self.old.program, self.new.program);
        let (leaf, since) = self.old.lane(lane);
        if leaf.has(Leaf::DONE) {
            return self.finished_child(lane, since);
        }
        let op = Some(old.op(leaf.pc())).filter(|_| leaf.is_live())?;
        let site = if leaf.has(Leaf::RESTART) { since as u32 } else { op.site };
        let heir = self.matching.heir(site)?;
        let (ops, new_lane) = (new.site(heir).ops.clone(), new.site(heir).scope.lane);
        let is_same = |&pc: &u32| {
            new.op(pc).site == heir && core::mem::discriminant(&new.op(pc).code) == core::mem::discriminant(&op.code)
        };
        let carried = match op.code {
            _ if leaf.has(Leaf::RESTART) => (Leaf(ops.start | Leaf::RESTART), heir.into()),
            // A leaf's op is among its node's last two, but a parallel's is among its first.
            _ => {
                let pc = ops.clone().rev().take(2).chain(ops.clone().take(2)).find(is_same)?;
                (Leaf(pc | leaf.0 & Leaf::INTERRUPTED), since)
            }
        };
        // Two children of a parallel may have been put in one.
        self.new.lane(new_lane).0.is_empty().then_some(())?;
        match new.op(carried.0.pc()).code {
            Code::Call { call } if !leaf.has(Leaf::RESTART) => {
                let is_same_call =
                    old.tree.node(old.site(site).node).name() == new.tree.node(new.site(heir).node).name();
                (is_same_call && !new.calls[call as usize].reuses && self.can_go_on[since as usize - 1])
                    .then_some(())?;
                // The old leaf stays, as the way to whatever its frame leaves behind.
                self.callees.push(since as u32);
            }
            _ => self.old.set_lane(lane, (Leaf::NONE, 0)),
        }
        self.new.set_lane(new_lane, carried);
        if old.op(self.old.parts.0.pause.pc()).lane == lane {
            // The suspended tick that stays behind has no running child to come back to.
            self.old.parts.0.pause.0 &= !Pause::PROBING;
        }

        if let (Code::Action { cell, nap, .. }, Code::Action { cell: new_cell, nap: new_nap, .. }, false) =
            (op.code, new.op(carried.0.pc()).code, leaf.has(Leaf::RESTART))
        {
            self.move_cell(cell, new_cell);
            self.copy_words(nap, new_nap, if nap == NONE { 0 } else { 2 });
        }
        let mut ancestor = if leaf.has(Leaf::RESTART) { old.site(site).parent } else { site };
        while ancestor != NONE && self.running.insert(ancestor) {
            self.run(ancestor, heir);
            ancestor = old.site(ancestor).parent;
        }
        Some(())
    }

    fn finished_child(&mut self, lane: u32, result: u64) -> Option<()> {
        let (old, new) = (self.old.program, self.new.program);
        let parallel = old.op(old.lane(lane).fork).site;
        let (heir, twin) = (self.matching.heir(parallel)?, new.site(self.matching.twin(old.lane(lane).site)?));
        let Kept::Parallel { slot, .. } = new.site(heir).kept else { return None };
        if twin.parent == heir && self.new.lane(twin.scope.lane).0.is_empty() {
            self.new.set_lane(twin.scope.lane, (Leaf(Leaf::DONE), result));
            *self.new.word(slot + result as u32) += 1;
        }
        Some(())
    }

    /// Carries the run of a node above the new leaf `leaf`.
    fn run(&mut self, site: u32, leaf: u32) -> Option<()> {
        let (program, heir) = (self.old.program, self.matching.heir(site)?);
        match (program.site(site).kept, self.new.program.site(heir).kept) {
            (Kept::Run { slot, words }, Kept::Run { slot: new_slot, .. }) => {
                self.copy_words(slot, new_slot, words);
                // A `finally` that goes on must not be cleaned up in the old version.
                *self.old.word(slot) = 0;
            }
            (Kept::Custom { .. }, Kept::Custom { slot, .. }) => {
                *self.new.word(slot) = self.new.child_holding(heir, leaf)? as u64
            }
            (Kept::Shuffle { slot }, Kept::Shuffle { slot: new_slot }) => {
                let children: Vec<u32> = program.children(site).collect();
                let old_order = self.old.parts.1[slot as usize + 1..][..children.len()]
                    .iter()
                    .map(|&child| children[child as usize]);
                let kept = old_order.filter_map(|child| self.new.child_holding(heir, self.matching.twin(child)?));
                let mut seen = BTreeSet::new();
                let order: Vec<usize> = kept
                    .chain(0..self.new.program.children(heir).count())
                    .filter(|&child| seen.insert(child))
                    .collect();
                let running = self.new.child_holding(heir, leaf)?;
                *self.new.word(new_slot) = order.iter().position(|&child| child == running)? as u64;
                (new_slot + 1..).zip(order).for_each(|(slot, child)| *self.new.word(slot) = child as u64);
            }
            _ => {}
        }
        Some(())
    }

    fn lasting(&mut self, site: u32) {
        let (old, new) = (self.old.program, self.new.program);
        let Some(twin) = self.matching.twin(site) else { return };
        match (old.site(site).kept, new.site(twin).kept) {
            (Kept::Lasting { slot, words }, Kept::Lasting { slot: new_slot, .. }) => {
                self.copy_words(slot, new_slot, words)
            }
            (Kept::Custom { cell, .. }, Kept::Custom { cell: new_cell, .. }) => self.move_cell(cell, new_cell),
            (Kept::Utility(from), Kept::Utility(to)) => {
                self.choice(site, &old.utilities[from as usize], &new.utilities[to as usize])
            }
            _ => {}
        }
    }

    fn choice(&mut self, site: u32, old: &Utility, new: &Utility) {
        self.copy_words(old.slot, new.slot, Utility::SCORES);
        let renumber = |option: u64| {
            let twin = self.matching.twin(old.options[(option as usize).checked_sub(1)?].site)?;
            Some(new.options.iter().position(|option| option.site == twin)? as u64 + 1)
        };
        let goes_on = self.running.contains(&site);
        State::update(self.new.parts.1, new, |state| {
            let was_displaced = state.trying != 0 && !goes_on;
            state.choice = renumber(state.choice).filter(|_| !was_displaced).unwrap_or(0);
            state.trying = 0;
        });
        // A suspended tick may have been trying another option than the one that runs.
        let running = old
            .options
            .iter()
            .position(|option| self.running.contains(&option.site) || self.restarts(option.site, site));
        if let Some(trying) = running.and_then(|option| renumber(option as u64 + 1)).filter(|_| goes_on) {
            State::update(self.new.parts.1, new, |state| state.trying = trying);
        }
    }

    /// Whether an option's twin is itself a marker for a branch that was reset.
    fn restarts(&self, option: u32, utility: u32) -> bool {
        let (leaf, site) = self
            .matching
            .twin(utility)
            .map_or((Leaf::NONE, 0), |twin| self.new.lane(self.new.program.site(twin).scope.lane));
        leaf.has(Leaf::RESTART) && self.matching.twin(option) == Some(site as u32)
    }

    fn move_cell(&mut self, from: u32, to: u32) {
        if let (Some(from), Some(to)) = (
            self.old.parts.2.get_mut(from as usize - self.old.first_column),
            self.new.parts.2.get_mut(to as usize - self.new.first_column),
        ) {
            from.swap_row(self.old.row, &mut **to, self.new.row);
        }
    }

    /// A reason goes with its node. A fault is kept even if its node is gone, and is then put down to the root.
    fn remarks(&mut self) -> Option<()> {
        let old = core::mem::take(self.old.parts.2.get_mut(REMARKS)?.get_mut::<Remarks>(self.old.row)?);
        let new = self.new.parts.2.get_mut(REMARKS)?.get_mut::<Remarks>(self.new.row)?;
        new.failure = old.failure.and_then(|(site, reason)| Some((self.matching.twin(site)?, reason)));
        let key = |slot| self.matching.key(slot).unwrap_or(NONE);
        let setting = |index: u32| {
            let old = self.old.program.keys.settings.get(index as usize);
            self.new.program.keys.settings.iter().position(|new| Some(new) == old).map_or(NONE, |index| index as u32)
        };
        new.fault =
            old.fault.map(|(site, cause)| (self.matching.twin(site).unwrap_or(0), cause.renumbered(key, setting)));
        Some(())
    }

    fn has_leftovers(&self) -> bool {
        let program = self.old.program;
        let is_action =
            |lane: u32| matches!(program.op(self.old.lane(lane).0.pc()).code, Code::Action { .. } | Code::Call { .. });
        let is_open = |pc| matches!(program.op(pc).code, Code::Open { slot } if self.old.parts.1[slot as usize] != 0);
        let is_in_frame = !program.routines.is_empty() && self.old.parts.0.pause.pc() != 0;
        program.lane_order.iter().copied().chain([PARKED_LANE]).any(is_action)
            || program.endings.iter().any(|ending| is_open(ending.op))
            || is_in_frame
    }
}
