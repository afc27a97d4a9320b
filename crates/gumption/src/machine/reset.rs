//! Resetting a whole agent, or one branch. Both ignore the budget.

use core::ops::Range;

use super::{
    Game, Machine,
    state::{Leaf, Pause},
};
use crate::{
    EventKind, Trace,
    program::{PARKED_LANE, Pc, ROOT_LANE},
    store::Remarks,
};

impl<G: Game, R: Trace> Machine<'_, G, R> {
    #[cold]
    pub(super) fn reset(&mut self) {
        self.core.pause.set(Pause::BUSY);
        self.abort_range(0..Pc::MAX);
        let program = self.program;
        let stream = self.register(program.registers.random).copied();
        self.words.fill(0);
        if let Some(stream) = stream {
            *self.word(program.registers.random) = stream;
        }
        // After a panic in an abort handler, a state can outlive its action.
        self.columns[program.first_cell..].iter_mut().for_each(|column| column.clear_row(self.row));
        if let Some(remarks) = self.columns.first_mut().and_then(|column| column.get_mut::<Remarks>(self.row)) {
            remarks.failure = None;
        }
        (self.core.cursor, self.now) = (self.core.clock, self.core.clock);
        self.core.pause.set(0);
        self.emit(0, EventKind::Reset);
    }

    /// Makes a branch start afresh when it is next reached. What is above it keeps its place.
    pub(super) fn reset_site(&mut self, index: u32) {
        let (site, pause) = (self.program.site(index), self.core.pause);
        if index == 0 || pause.has(Pause::BUSY) {
            return self.reset();
        }
        self.core.pause.set(Pause::BUSY);
        let lane = site.scope.lane;
        // A suspended tick that is inside the branch goes on from its start, and so needs no marker there.
        let holds_control = site.ops.contains(&pause.pc());
        let was_running = site.ops.contains(&self.leaf(lane).pc());
        let markers = [lane, PARKED_LANE].map(|holder| {
            let leaf = self.leaf(holder);
            let is_inside = site.ops.contains(&leaf.pc()) && self.scope_of_leaf(holder).lane == lane;
            let outer_site = (is_inside && leaf.has(Leaf::RESTART)).then(|| index.min(*self.since(holder) as u32));
            // A stale leaf leaves one all the same, since nodes above the branch may be owed word of the abort.
            let keeps_place = is_inside && (!holds_control || (holder == lane && leaf.has(Leaf::STALE)));
            keeps_place.then(|| (holder, leaf.0 & Leaf::STALE, outer_site.unwrap_or(index)))
        });
        self.abort_range(site.ops.clone());
        for (holder, stale, site) in markers.into_iter().flatten() {
            self.set_leaf(holder, Leaf(self.program.site(site).ops.start | Leaf::RESTART | stale));
            *self.since(holder) = site.into();
        }
        self.words[site.words.start as usize..site.words.end as usize].fill(0);
        if let Some(unwinding) = self.register(self.program.registers.unwinding) {
            *unwinding = ROOT_LANE.into();
        }
        self.core.pause.set(match (holds_control, was_running) {
            (false, _) => pause.0,
            (true, false) => site.ops.start | pause.0 & Pause::PROBING,
            (true, true) => site.ops.start,
        });
        self.emit(index, EventKind::Reset);
    }

    /// Aborts every leaf among these ops, in document order, whatever state the tick is in.
    fn abort_range(&mut self, ops: Range<Pc>) {
        for &lane in &self.program.lane_order {
            if self.leaf(PARKED_LANE).pc() < self.leaf(lane).pc() {
                self.abort_if_among(PARKED_LANE, &ops);
            }
            self.abort_if_among(lane, &ops);
        }
        self.abort_if_among(PARKED_LANE, &ops);
    }

    fn abort_if_among(&mut self, lane: u32, ops: &Range<Pc>) {
        let leaf = self.leaf(lane);
        if !leaf.is_empty() && ops.contains(&leaf.pc()) {
            self.set_leaf(lane, Leaf::NONE);
            if !leaf.has(Leaf::RESTART) {
                self.abort_leaf(self.program.op(leaf.pc()), None);
            }
        }
    }
}
