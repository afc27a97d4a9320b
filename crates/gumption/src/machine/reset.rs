//! Resetting a whole agent, or one branch. Both ignore the budget, and work whatever state the tick is in.

use core::ops::Range;

use gumption_nodes::api::{Calling, CleanUp, Role, Slots, Stage};

use super::interpreter::Interpreter;
use crate::{
    program::{Ending, Pc, ROOT_LANE, Registers, SIDE_LANE},
    state::{Answer, Control, Core, Leaf},
    store::Remarks,
    trace::EventKind,
};

/// How a branch's surroundings keep their place once it is reset.
#[derive(Clone, Copy)]
pub(super) struct ResetPlan {
    /// For its lane and the side lane: the marker to leave there, and the site that it stands for.
    markers: [Option<(u32, Leaf, u32)>; 2],
    control: u32,
}

/// The number of a frame that must be emptied first.
type Aborted = Result<(), u32>;

impl Interpreter<'_> {
    /// What is left of a reset once everything is aborted.
    pub(super) fn clear_all(&mut self) {
        let program = self.program;
        let stream = self.register(program.registers.random).copied();
        self.words.fill(0);
        self.scratch_register(Registers::RESUME).into_iter().for_each(|resume| *resume = 0);
        if let Some(stream) = stream {
            *self.word(program.registers.random) = stream;
        }
        self.columns[program.cell_columns()].iter_mut().for_each(|column| column.clear_row(self.row));
        self.mailbox().into_iter().for_each(|mailbox| mailbox.waiting.clear());
        for timer in program.keys.timers.values().filter(|timer| timer.offset.is_none()) {
            _ = self.blackboard().store(timer.last_used, None);
        }
        Remarks::of_mut(self.columns).and_then(|remarks| remarks.take_failure(self.row));
        *self.core = Core { control: self.core.control, since: Core::WAS_IDLE, ..Core::starting_at(self.core.clock) };
        self.core.control.set(0);
        self.emit(0, EventKind::Reset);
    }

    pub(super) fn plan_reset(&mut self, index: u32) -> ResetPlan {
        self.finish_clean_up();
        let (site, control) = (self.program.site(index), self.core.control);
        let lane = site.scope.lane;
        // A suspended tick that is inside the branch goes on from its start, and so needs no marker there.
        let holds_control = site.ops.contains(&control.pc());
        let markers = [lane, SIDE_LANE].map(|holder| {
            let leaf = self.leaf(holder);
            let is_inside = site.ops.contains(&leaf.pc()) && self.scope_of_leaf(holder).lane == lane;
            let site = if is_inside && leaf.has(Leaf::RESTART) { index.min(*self.since(holder) as u32) } else { index };
            // A stale leaf leaves one all the same, since nodes above the branch may be owed word of the abort.
            let keeps_place = is_inside && (!holds_control || (holder == lane && leaf.has(Leaf::STALE)));
            keeps_place
                .then(|| (holder, Leaf(self.program.site(site).ops.start | Leaf::RESTART | leaf.0 & Leaf::STALE), site))
        });
        let was_running = site.ops.contains(&self.leaf(lane).pc());
        let kept_flags = if was_running { Control::HOLDS } else { Control::HOLDS | Control::PROBING };
        ResetPlan { markers, control: if holds_control { site.ops.start | control.0 & kept_flags } else { control.0 } }
    }

    /// Makes an aborted branch start afresh when it is next reached. What is above it keeps its place.
    pub(super) fn clear_site(&mut self, index: u32, plan: ResetPlan) {
        let (program, site) = (self.program, self.program.site(index));
        for (holder, marker, site) in plan.markers.into_iter().flatten() {
            self.set_leaf(holder, marker);
            *self.since(holder) = site.into();
        }
        self.words[site.words.start as usize..site.words.end as usize].fill(0);
        for site in &program.sites[index as usize..site.end as usize] {
            // An action's column is shared, and was cleared with its abort.
            if site.task.is_none() {
                self.clear_cell(site.cell);
            }
        }
        if let Some(unwinding) = self.scratch_register(Registers::UNWINDING) {
            *unwinding = ROOT_LANE.into();
        }
        self.core.control.set(plan.control);
    }

    /// A clean-up runs once, so one that is suspended half-way runs to its end first. So does an `enter`, which its
    /// `exit` may count on.
    fn finish_clean_up(&mut self) {
        let is_cleaning = |this: &Self| {
            let cleans = |role| matches!(role, Role::CleanUp(slot) if this.get(slot).stage > Stage::Body);
            this.program.endings.iter().any(|ending| cleans(this.program.op(ending.op).role))
        };
        if self.core.control.has(Control::BUSY) || !is_cleaning(self) {
            return;
        }
        self.resume();
        self.core.control.0 |= Control::BUSY;
        while is_cleaning(self) {
            self.step_unbudgeted();
        }
        if self.pc >= self.fence && !self.has_set_aside() {
            // Only a watch that sets a leaf aside has work to do here that could stop it.
            _ = self.cross_fence();
        }
        self.suspend();
    }

    /// A clean-up has nothing in it that stops the machine, but for its steps.
    fn step_unbudgeted(&mut self) {
        let steps = core::mem::replace(&mut self.steps, u32::MAX);
        self.is_resetting = true;
        self.run_ops();
        (self.steps, self.is_resetting) = (steps, false);
    }

    /// Aborts every leaf and runs every clean-up among these ops, in document order. It can be called again to go on.
    pub(super) fn abort_range(&mut self, ops: &Range<Pc>) -> Aborted {
        self.finish_clean_up();
        self.core.control.0 |= Control::BUSY;
        let mut endings = self.program.endings.iter().filter(|ending| ops.contains(&ending.op)).peekable();
        let lanes = self.program.lane_order.iter().copied().map(Some);
        for lane in lanes.chain([None]) {
            let position = lane.map_or(Pc::MAX, |lane| self.leaf(lane).pc());
            while let Some(ending) = endings.next_if(|ending| ending.after < position) {
                self.abort_leaf_before(SIDE_LANE, ending.after, ops)?;
                self.end(ending)?;
            }
            self.abort_leaf_before(SIDE_LANE, position, ops)?;
            lane.map_or(Ok(()), |lane| self.abort_leaf_before(lane, Pc::MAX, ops))?;
        }
        Ok(())
    }

    fn abort_leaf_before(&mut self, lane: u32, position: Pc, ops: &Range<Pc>) -> Aborted {
        let leaf = self.leaf(lane);
        if leaf.is_empty() || leaf.pc() >= position || !ops.contains(&leaf.pc()) {
            return Ok(());
        }
        let op = Some(self.program.op(leaf.pc())).filter(|_| !leaf.has(Leaf::RESTART));
        if let Some(Role::Call(_)) = op.map(|op| op.role) {
            let frame = *self.since(lane);
            self.free_if_emptied(frame as u32)?;
        }
        self.set_leaf(lane, Leaf::NONE);
        if let Some(Role::Fork { first_lane, lanes, .. }) = op.map(|op| op.role) {
            // Its finished children are forgotten.
            for lane in first_lane..first_lane + lanes {
                if self.leaf(lane).is_empty() {
                    self.set_leaf(lane, Leaf::NONE);
                }
            }
        }
        op.into_iter().for_each(|op| self.abort_leaf(op, None));
        Ok(())
    }

    fn end(&mut self, ending: &Ending) -> Aborted {
        let op = self.program.op(ending.op);
        match op.role {
            Role::CleanUp(slot) if matches!(self.get(slot).stage, Stage::Body | Stage::Entering) => {
                slot.set(self.words, CleanUp { stage: Stage::Aborted });
                self.close_watch();
                self.pc = op.other;
                while self.get(slot).stage != Stage::Outside {
                    self.step_unbudgeted();
                }
            }
            Role::Call(call) => {
                let slot = self.program.calls[call as usize].slot;
                if let frame @ 1.. = self.get(slot).frame {
                    self.free_if_emptied(frame)?;
                    slot.set(self.words, Calling::default());
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn free_if_emptied(&mut self, frame: u32) -> Aborted {
        if self.frames().get(frame).answer != Some(Answer::Emptied) {
            return Err(frame);
        }
        self.free_frame(frame);
        Ok(())
    }
}
