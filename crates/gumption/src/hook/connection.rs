//! An agent's side of the link, for one turn.

use core::sync::atomic::Ordering::Relaxed;

use gumption_nodes::Status;
use gumption_script::diagnostic::NodeId;

use super::{
    badge::Badge,
    current::{Turn, current_agent},
    debugger::{Attached, Live, TracedCall},
    flags::{ALONE, BADGE, COPY, Flags, PART, SMALL, STILL, TRACED},
    mirror::Mirror,
};
use crate::{
    fault::Fault,
    machine::{Engine, Unsteady},
    program::Program,
    state::{Activity, Now, Row},
    task::{Context, Tasks},
    trace::{Lent, Trace},
};

/// The most characters of a name that are kept.
const LONGEST_NAME: usize = 200;

/// An agent's slot and what is attached to its behavior, while a page is looking.
#[derive(Clone, Copy)]
pub(crate) struct Connection<'a> {
    link: Option<(&'a Attached, &'a Mirror)>,
    slot: u16,
    /// As they were when the turn began.
    flags: Flags,
}

impl<'a> Connection<'a> {
    pub(super) const NONE: Self = Self { link: None, slot: 0, flags: 0 };

    #[inline(always)]
    pub(super) fn new(attached: &'a Attached, mirror: &'a Mirror, slot: usize, flags: Flags) -> Self {
        let flags = flags | attached.page.flags() | mirror.slot(slot).wants.load(Relaxed);
        Self { link: Some((attached, mirror)), slot: slot as u16, flags }
    }

    /// Whether the next tick must go through [`tick`](Self::tick).
    #[inline(always)]
    pub(crate) fn is_wanted(self) -> bool {
        self.flags & (TRACED | ALONE) != 0
    }

    #[inline(always)]
    pub(crate) fn describe(self, badge: impl FnOnce() -> Badge) {
        if self.flags & BADGE != 0 {
            self.set_badge(badge());
        }
    }

    #[cold]
    fn set_badge(self, Badge { mut name, values, position, is_inside_caller }: Badge) {
        let (Some((attached, mirror)), slot) = (self.link, self.slot.into()) else { return };
        if !values.is_empty() {
            name = attached.page.names.title(&name, values.iter().map(|(key, value)| (&**key, value)));
        }
        let whole = current_agent().filter(|&id| is_inside_caller && id != mirror.id(slot));
        if name.len() > LONGEST_NAME {
            name.truncate(name.char_indices().nth(LONGEST_NAME).map_or(name.len(), |(end, _)| end));
        }
        mirror.with_record(slot, |record| {
            (record.name, record.position, record.whole) = (name, position, whole.or(record.whole));
            record.is_known |= !is_inside_caller;
        });
        if whole.is_some() {
            mirror.set(slot, PART);
            mirror.has_parts.store(true, Relaxed);
        }
        // A part that is used outside its whole's turn is asked again.
        if whole.is_some() || !is_inside_caller {
            mirror.clear(slot, BADGE);
        }
    }

    /// After a lone agent has been described: copies it if it is new, or if the game may have paused itself.
    #[inline(always)]
    pub(crate) fn report_unticked(self, agent: Activity<'_>) {
        if self.flags & BADGE != 0 {
            self.copy_now(agent);
        }
    }

    #[cold]
    fn copy_now(self, agent: Activity<'_>) {
        let slot = self.slot.into();
        if let Some((_, mirror)) = self.link.filter(|(_, mirror)| mirror.flags(slot) & (BADGE | PART) == 0)
            && (self.flags & STILL != 0 || mirror.with_record(slot, |record| record.copied_at.is_none()) == Some(true))
        {
            mirror.update(slot, agent, COPY);
            // If a tick comes after all, that is the one to copy.
            mirror.set(slot, COPY);
        }
    }

    /// For a fault that the game has taken.
    #[cold]
    pub(crate) fn report_fault(self, fault: &Fault) {
        let Some((attached, mirror)) = self.link else { return };
        let whole = mirror.with_record(self.slot.into(), |record| {
            record.trail.set_fault(fault);
            record.whole
        });
        whole.flatten().inspect(|&whole| attached.page.agents.note_fault_of_part(whole, fault));
    }

    /// Tells the mirror of the agent, unless its crowd will.
    #[inline(always)]
    pub(crate) fn report_activity(self, agent: Activity<'_>) {
        if let Some((_, mirror)) = self.link.filter(|_| self.flags & ALONE != 0) {
            mirror.update(self.slot.into(), agent, if self.flags & SMALL != 0 { COPY } else { self.flags });
        }
    }

    /// A whole tick. Returns its result and the steps left.
    #[inline(always)]
    pub(crate) fn tick<T: Tasks, R: Trace>(
        self,
        engine: &Engine<T>,
        mut row: Row<'_>,
        now: Now,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut R,
    ) -> (Status, u32) {
        let turn = self.begin();
        let traced =
            (self.flags & TRACED != 0).then(|| self.tick_traced(engine, row.reborrow(), now, context, budget, trace));
        let outcome = traced.flatten().unwrap_or_else(|| {
            let started = match now.is_plain_after(row.core.cursor) {
                true => engine.start::<R>(row.reborrow(), now.clock, context, budget.into()),
                false => Err(Unsteady::Declined),
            };
            match started {
                Ok(steps) => (Status::Running, budget - steps as u32),
                Err(unsteady) => engine.finish(row.reborrow(), now, unsteady, context, budget, trace),
            }
        });
        drop(turn);
        self.report_activity(row.activity(&engine.program));
        if self.flags & ALONE != 0 {
            Live(self.link.map(|(attached, _)| attached)).hold_while_paused();
        }
        outcome
    }

    /// Outside a crowd's frame, counts a tick or a reset and takes the turn.
    #[inline(always)]
    fn begin(self) -> Option<Turn> {
        let (attached, mirror) = self.link.filter(|_| self.flags & ALONE != 0)?;
        let slot = mirror.slot(self.slot.into());
        attached.page.note_tick();
        slot.count_tick();
        (self.flags & PART == 0).then(|| Turn::of(slot.id.load(Relaxed)))
    }

    /// `None` if the debugger has no use for the tick after all, and has not made it.
    #[inline(never)]
    fn tick_traced<T: Tasks>(
        self,
        engine: &Engine<T>,
        mut row: Row<'_>,
        now: Now,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut impl Trace,
    ) -> Option<(Status, u32)> {
        let (program, mut outcome) = (&engine.program, None);
        self.trace(program, &mut |answers, own| {
            let is_forced = |site| answers.iter().any(|&(forced, _)| forced == site);
            if !answers.is_empty() && row.activity(program).active().any(|leaf| is_forced(leaf.site)) {
                // An action that sleeps would not hear of its result.
                row.wake(program);
            }
            outcome =
                Some(engine.run_with_notes(row.reborrow(), now, answers, context, budget, &mut (own, Lent(trace))));
        });
        outcome
    }

    fn trace(self, program: &Program, call: TracedCall<'_>) {
        if let Some((attached, mirror)) = self.link.filter(|_| self.flags & TRACED != 0) {
            attached.debugger.trace(mirror, self.slot.into(), program, call);
        }
    }

    /// Resets the agent, or each place of one of its nodes.
    pub(crate) fn reset<T: Tasks>(
        self,
        engine: &Engine<T>,
        mut row: Row<'_>,
        node: Option<NodeId>,
        context: &mut Context<'_, '_, '_, T>,
        trace: &mut impl Trace,
    ) {
        let (_turn, mut is_done) = (self.begin(), false);
        self.trace(&engine.program, &mut |_, own| {
            engine.reset(row.reborrow(), node, context, &mut (own, Lent(trace)));
            is_done = true;
        });
        if !is_done {
            engine.reset(row.reborrow(), node, context, trace);
        }
        self.report_activity(row.activity(&engine.program));
    }
}
