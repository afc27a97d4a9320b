//! Moves the leaves and the states of an agent, or of one of its frames, to another version of its behavior.

use alloc::{collections::BTreeMap, vec::Vec};

use gumption_nodes::{
    api::{Carry, Child, Field, FieldType, Role, Stage},
    planning::Planning,
};

use crate::{
    matching::Matching,
    program::{NONE, Op, Program, ROOT_LANE, SIDE_LANE},
    state::{Control, Leaf, Parts},
    store::Remarks,
};

/// An agent, or one of its frames, in one version.
pub(super) struct Side<'a> {
    pub program: &'a Program,
    pub parts: Parts<'a>,
    pub scratch: &'a [u64],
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
        let is_inside = (core.leaf.pc() + 1..program.site(leaf.site).ops.end).contains(&core.control.pc());
        match leaf.role {
            Role::Fork { turns, .. } if is_inside && !core.leaf.has(Leaf::RESTART) => {
                Some(turns.get(self.scratch).start)
            }
            _ => self.lane(SIDE_LANE).0.is_live().then(|| words[program.registers.aside_time as usize]),
        }
    }

    /// The index of the child of `parent` that `site` is, or is under.
    fn child_holding(&self, parent: u32, site: u32) -> Option<usize> {
        Some(self.program.site(self.program.child_holding(parent, site)?).index as usize)
    }
}

pub(super) struct Carrier<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    matching: &'a Matching,
    /// The old sites whose runs go on, each with the new leaf that it is above or is.
    running: BTreeMap<u32, u32>,
    /// By frame, from 1: whether the new version has its routine.
    can_go_on: &'a [bool],
    /// The frames of the recursive calls that go on.
    pub callees: Vec<u32>,
}

impl<'a> Carrier<'a> {
    pub(super) fn new(old: Side<'a>, new: Side<'a>, matching: &'a Matching, can_go_on: &'a [bool]) -> Self {
        Self { old, new, matching, can_go_on, running: BTreeMap::new(), callees: Vec::new() }
    }

    /// Carries the state of the entry tree, or of a routine.
    pub(super) fn carry_tree(&mut self, root: u32) {
        self.lanes();
        let sites = root..self.old.program.site(root).end;
        let lasting =
            self.matching.lasting.iter().filter(|site| sites.contains(site) && !self.running.contains_key(site));
        for site in lasting.chain(self.running.keys()).copied().collect::<Vec<_>>() {
            self.state(site);
        }
    }

    pub(super) fn registers(&mut self) {
        let (old, new) = (&self.old.program.registers, &self.new.program.registers);
        for (from, to) in [(old.random, new.random), (old.truce, new.truce)] {
            if from != NONE && to != NONE {
                *self.new.word(to) = *self.old.word(from);
            }
        }
    }

    pub(super) fn rewind_time(&mut self) {
        self.new.parts.0.cursor = self.old.shared_out_from().unwrap_or(self.old.parts.0.cursor);
    }

    fn lanes(&mut self) {
        let program = self.old.program;
        let home = self
            .old
            .lane(SIDE_LANE)
            .0
            .is_live()
            .then(|| program.watch(*self.old.word(program.registers.aside_watch) as u32).lane);
        for &lane in &program.lane_order {
            // A parallel's children go on only if it does.
            if lane != ROOT_LANE && !self.running.contains_key(&program.op(program.lane(lane).fork).site) {
                continue;
            }
            let is_aside = home == Some(lane) && self.old.lane(lane).0.is_empty();
            self.leaf(if is_aside { SIDE_LANE } else { lane });
        }
    }

    fn leaf(&mut self, lane: u32) -> Option<()> {
        let (old, new) = (self.old.program, self.new.program);
        let (leaf, since) = self.old.lane(lane);
        if leaf.has(Leaf::DONE) {
            return self.finished_child(lane, since);
        }
        let is_stand_in = |op: &Op| matches!(op.role, Role::StandIn(_)) && !leaf.has(Leaf::RESTART);
        let op = Some(old.op(leaf.pc())).filter(|op| leaf.is_live() && !is_stand_in(op))?;
        let site = if leaf.has(Leaf::RESTART) { since as u32 } else { op.site };
        let heir = self.matching.heir(site)?;
        let (ops, new_lane) = (new.site(heir).ops.clone(), new.site(heir).scope.lane);
        let is_same = |&pc: &u32| {
            new.op(pc).site == heir && core::mem::discriminant(&new.op(pc).role) == core::mem::discriminant(&op.role)
        };
        let carried = match leaf.has(Leaf::RESTART) {
            true => (Leaf(ops.start | Leaf::RESTART), heir.into()),
            // A leaf's op is nearly always among its node's last two or its first two.
            false => {
                let pc = ops.clone().rev().take(2).chain(ops.clone()).find(is_same)?;
                (Leaf(pc | leaf.0 & (Leaf::INTERRUPTED | Leaf::PAUSED)), since)
            }
        };
        // Two children of a parallel may have been put in one.
        self.new.lane(new_lane).0.is_empty().then_some(())?;
        match new.op(carried.0.pc()).role {
            Role::Call(call) if !leaf.has(Leaf::RESTART) => {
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
        if old.op(self.old.parts.0.control.pc()).lane == lane {
            // The suspended tick that stays behind has no running child to come back to.
            self.old.parts.0.control.0 &= !Control::PROBING;
        }

        if let (Role::Action { cell, sleep, .. }, Role::Action { cell: new_cell, sleep: new_sleep, .. }, false) =
            (op.role, new.op(carried.0.pc()).role, leaf.has(Leaf::RESTART))
        {
            self.move_cell(cell, new_cell);
            sleep.zip(new_sleep).inspect(|(from, to)| to.set(self.new.parts.1, from.get(self.old.parts.1)));
        }
        let mut ancestor = if leaf.has(Leaf::RESTART) { old.site(site).parent } else { site };
        while ancestor != NONE && !self.running.contains_key(&ancestor) {
            self.running.insert(ancestor, heir);
            ancestor = old.site(ancestor).parent;
        }
        Some(())
    }

    fn finished_child(&mut self, lane: u32, result: u64) -> Option<()> {
        let (old, new) = (self.old.program, self.new.program);
        let parallel = old.op(old.lane(lane).fork).site;
        let (heir, twin) = (self.matching.heir(parallel)?, new.site(self.matching.twin(old.lane(lane).site)?));
        if twin.parent == heir && self.new.lane(twin.scope.lane).0.is_empty() {
            self.new.set_lane(twin.scope.lane, (Leaf(Leaf::DONE), result));
        }
        Some(())
    }

    /// Carries what a node remembers, and its run if that goes on.
    fn state(&mut self, site: u32) -> Option<()> {
        let (old, new, matching) = (self.old.program, self.new.program, self.matching);
        let (twin, leaf) = (matching.twin(site)?, self.running.get(&site).copied());
        let leaf = leaf.filter(|_| matching.heir(site).is_some());
        let running = leaf.map(|leaf| self.new.child_holding(twin, leaf));
        if old.site(site).task.is_none() {
            self.move_cell(old.site(site).cell, new.site(twin).cell);
        }
        self.plan(site, twin, leaf);
        let (from, to) = (old.state(site)?, new.state(twin).filter(|state| !state.spec.is_scratch)?);
        let twin_of = |child: u32| matching.twin(child);
        let same_child = |child: Child| {
            let same = new.site(twin_of(old.children(site).nth(child.0)?)?);
            (same.parent == twin).then_some(Child(same.index as usize))
        };
        let finished = [0, 1].map(|result| {
            let lanes = new.children(twin).map(|child| new.site(child).scope.lane);
            lanes.filter(|&lane| self.new.lane(lane) == (Leaf(Leaf::DONE), result)).count() as u32
        });

        let (old_words, new_words) =
            (&mut self.old.parts.1[from.words.clone()], &mut self.new.parts.1[to.words.clone()]);
        for (field, place) in to.spec.fields().filter(|(field, _)| field.is_remembered || running.is_some()) {
            let Some((_, old_place)) = from.spec.fields().find(|(old, _)| old.name == field.name) else { continue };
            let bits = old_place.read(old_words);
            place.write(
                new_words,
                match field.field_type {
                    FieldType::Child if field.is_remembered => {
                        Option::<Child>::from_bits(bits).and_then(same_child).to_bits()
                    }
                    FieldType::Child => running.flatten().map(Child).to_bits(),
                    _ => bits,
                },
            );
        }
        let successors = || {
            old.children(site)
                .map(|child| Some(new.site(new.child_holding(twin, twin_of(child)?)?).index as usize))
                .collect()
        };
        new.rules[new.site(twin).rule as usize].carry(&mut Carry {
            old: old_words,
            new: new_words,
            running,
            successors: &successors,
            finished,
        });
        if running.is_some() && !from.spec.remembers() {
            // A clean-up that goes on must not be run in the old version.
            old_words.fill(0);
        }
        Some(())
    }

    /// For a planner whose state has been moved. `leaf` is where its run goes on, if it does.
    fn plan(&mut self, site: u32, twin: u32, leaf: Option<u32>) -> Option<()> {
        let (new, matching) = (self.new.program, self.matching);
        let graphs = [&*self.old.program.planner(site)?.graph, &new.planner(twin)?.graph];
        let up = |&site: &u32| Some(new.site(site).parent).filter(|_| site != twin);
        let running: Option<Vec<_>> = leaf.map(|leaf| core::iter::successors(Some(leaf), up).collect());
        let column = self.new.parts.2.get_mut(new.site(twin).cell as usize - self.new.first_column)?;
        let planning = column.get_mut::<Planning>(self.new.row)?;
        planning.carry(graphs, &|site| matching.twin(site), &|slot| matching.key(slot), running.as_deref());
        Some(())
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
    pub(super) fn remarks(&mut self) -> Option<()> {
        let (old, new) = (Remarks::of_mut(self.old.parts.2)?, Remarks::of_mut(self.new.parts.2)?);
        if let Some((site, reason)) = old.take_failure(self.old.row)
            && let Some(twin) = self.matching.twin(site)
        {
            *new.failure_mut(self.new.row) = Some((twin, reason));
        }
        let key = |slot| self.matching.key(slot).unwrap_or(NONE);
        let setting = |index: u32| {
            let old = self.old.program.keys.settings.get(index as usize);
            self.new.program.keys.settings.iter().position(|new| Some(new) == old).map_or(NONE, |index| index as u32)
        };
        let (site, cause, said) = old.take_fault(self.old.row)?;
        new.keep_fault(self.new.row, (self.matching.twin(site).unwrap_or(0), cause.renumbered(key, setting), said));
        Some(())
    }

    pub(super) fn has_leftovers(&self) -> bool {
        let program = self.old.program;
        let is_action =
            |lane| matches!(program.op(self.old.lane(lane).0.pc()).role, Role::Action { .. } | Role::Call(_));
        let is_open = |pc| matches!(program.op(pc).role, Role::CleanUp(slot) if slot.get(self.old.parts.1).stage != Stage::Outside);
        let is_in_frame = !program.routines.is_empty() && self.old.parts.0.control.pc() != 0;
        program.all_lanes().any(is_action) || program.endings.iter().any(|ending| is_open(ending.op)) || is_in_frame
    }
}
