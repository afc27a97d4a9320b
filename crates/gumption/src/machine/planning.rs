//! What a planner needs of the machine.

use alloc::{borrow::Cow, string::String, vec::Vec};
use core::{any::Any, fmt::Write};

use gumption_nodes::api::{End, Findings, Obstacle, Shape, Value};

use super::interpreter::Interpreter;
use crate::{
    note::Detail,
    panics::despite_panics,
    program::Op,
    store::{FIRST_FRAMED_CELL, KeyRows, Remarks},
    trace::EventKind,
};

impl Interpreter<'_> {
    pub(super) fn cell<S: Any>(&mut self, op: &Op) -> &mut S {
        let cell = self.program.site(op.site).cell as usize;
        let state = match (self.frame as usize).checked_sub(1) {
            None => self.columns[cell].get_mut(self.row),
            Some(frame) => self.frame_cells()[cell - FIRST_FRAMED_CELL].get_mut(frame),
        };
        state.expect("a planner has a column")
    }

    /// The keys get their own values back after a panic too.
    pub(super) fn test_supposing(
        &mut self,
        site: u32,
        call: u32,
        slot: &dyn Fn(usize) -> u32,
        values: &mut [Option<Value>],
    ) -> bool {
        let swap = |(this, values): &mut (&mut Self, &mut [Option<Value>]), index: usize| {
            if let Some(rows) = KeyRows::of_mut(this.columns) {
                rows.swap(this.row, rows.address(this.row, this.frame, slot(index)), &mut values[index]);
            }
        };
        let (count, op) = (values.len(), self.program.op(self.program.site(site).ops.end - 1));
        let (subject, mut answer) = (&mut (self, values), None);
        (0..count).for_each(|index| swap(subject, index));
        let ask = |(this, _): &mut (&mut Self, _)| {
            if answer.replace(false).is_none() {
                answer = Some(this.test(op, call));
            }
        };
        despite_panics(subject, ask, |subject| (0..count).rev().for_each(|index| swap(subject, index)));
        answer == Some(true)
    }

    pub(super) fn give_reason(&mut self, op: &Op, obstacle: &Obstacle) {
        let node = self.place(obstacle.site).node();
        let Some(remarks) = Remarks::of_mut(self.columns) else { return };
        let mut reason = match remarks.take_failure(self.row) {
            Some((_, Cow::Owned(room))) => room,
            _ => String::new(),
        };
        reason.clear();
        _ = write!(reason, "no plan: `{}` {}", node.brief(), obstacle.verdict.words());
        *remarks.failure_mut(self.row) = Some((op.site, reason.into()));
    }

    #[cold]
    pub(super) fn trace_findings(&mut self, site: u32, findings: &Findings) {
        self.note(Detail::Planned { site, findings, keys: &self.program.keys });
        match &findings.plan {
            Ok(steps) => {
                let steps: Vec<_> = steps.iter().map(|&site| self.place(site)).collect();
                self.emit(site, EventKind::Planned(&steps));
            }
            Err(obstacle) => self.emit(site, EventKind::NoPlan(self.place(obstacle.site))),
        }
    }

    /// Reports the results of the nodes that a plan leaves between two of its moves.
    #[cold]
    pub(super) fn trace_passage(&mut self, planner: u32, (mut site, mut result): (u32, bool), next: u32) {
        let program = self.program;
        loop {
            let (parent, end) = (program.site(site).parent, program.site(site).end);
            if parent <= planner || next == parent || (end..program.site(parent).end).contains(&next) {
                return;
            }
            if let Shape::Remap(ends) = program.rules[program.site(parent).rule as usize].ahead().shape {
                result = ends[End::from(result) as usize].result();
            }
            self.emit(parent, EventKind::Finished(result.into()));
            site = parent;
        }
    }
}
