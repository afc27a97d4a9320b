//! The fast path for a tree with a dynamic task. It is that of [`steady`](super::steady), but out of line and lending
//! the lanes, which would cost every other tree a register.

use core::ops::ControlFlow::{self, Break, Continue};

use super::{Engine, Lanes, Row, state::Pause, steady::Handover};
use crate::{
    limits,
    program::NONE,
    status::Status,
    task::{Context, Memory, Request, Tasks, TickData},
};

impl<T: Tasks> Engine<T> {
    /// Ticks as far as nothing changes. It breaks if the tick is over and running.
    #[inline(never)]
    pub(super) fn start_dynamic(
        &self,
        mut row: Row<'_>,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        steps: &mut u32,
    ) -> ControlFlow<(), Handover> {
        let core = *row.core;
        // A flag of the leaf's puts the index out of range.
        let leaf = self.dynamic_shortcuts.get(core.leaf.0 as usize);
        let leaf = leaf.filter(|leaf| core.pause == Pause(0) && clock <= limits::TIME && leaf.cost <= (*steps).into());
        let Some(leaf) = leaf else { return Continue(Handover::Start) };
        // Only the root lane has a leaf, and that does not change here.
        let (lanes, index) = (Some(&Lanes { program: &self.program, own: (&core, &[]), agent: None } as _), row.index);
        row.core.clock = clock;
        for guard in &*leaf.guards {
            *steps -= 1;
            let memory = &mut Memory { lanes, ..Memory::new(row.columns(), index, 0, guard.site, NONE) };
            if guard.test.test(context, memory) != guard.expected {
                return Continue(Handover::Surprised { pc: guard.otherwise, watch: guard.watch });
            }
        }
        let is_wait = leaf.callee.is_empty();
        if is_wait && core.since <= clock {
            return Continue(Handover::At(core.leaf.pc()));
        }
        (*steps, row.core.cursor) = (*steps - 1, clock);
        if is_wait {
            return Break(());
        }
        let mut tick_data = TickData::new(clock - core.cursor, clock - core.since, false);
        let memory = &mut Memory { lanes, ..Memory::new(row.columns(), index, 0, leaf.site, leaf.cell) };
        match leaf.callee.act(context, &mut tick_data, memory) {
            Status::Running if tick_data.request == Request::None => Break(()),
            status => Continue(Handover::Acted { status, request: tick_data.request }),
        }
    }
}
