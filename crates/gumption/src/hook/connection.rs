//! An agent's side of the link.

use alloc::{borrow::ToOwned, sync::Arc, vec::Vec};
use core::sync::atomic::Ordering::Relaxed;

use gumption_link::message::Mark;
use gumption_nodes::Status;
use gumption_script::diagnostic::NodeId;

use super::{
    agents::{BADGE, DOING, Entry, PATIENT, WATCHED},
    badge::Badge,
    breakpoints::Breakpoints,
    debugger::{Attached, Live},
    lock,
};
use crate::{
    machine::{Engine, Forced, Unsteady},
    state::{Activity, Now, Row},
    task::{Context, Tasks},
    trace::{Lent, Trace},
};

/// The most characters of a name that are kept.
const LONGEST_NAME: usize = 200;

/// Empty until a page has asked for agents.
#[derive(Default)]
pub(crate) struct AgentLink(Option<Arc<Entry>>);

/// The links of a crowd's block, by slot.
#[derive(Default)]
pub(crate) struct AgentLinks {
    links: Vec<AgentLink>,
    /// The page's calls when the block's sleepers were last looked at.
    calls: u64,
}

/// An agent's link and what is attached to its behavior, while a page is looking.
pub(crate) struct Connection<'a>(Option<(&'a Attached, &'a mut AgentLink)>);

impl AgentLink {
    #[inline(always)]
    pub(crate) fn connection<'a>(&'a mut self, live: Live<'a>) -> Connection<'a> {
        Connection(live.0.map(|attached| (attached, self)))
    }
}

impl AgentLinks {
    #[inline(always)]
    pub(crate) fn connection<'a>(&'a mut self, live: Live<'a>, slot: usize) -> Connection<'a> {
        Connection(live.0.map(|attached| {
            if slot >= self.links.len() {
                self.links.resize_with(slot + 1, AgentLink::default);
            }
            (attached, &mut self.links[slot])
        }))
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        (0..self.links.len()).filter(|&slot| !is_kept(slot)).for_each(|slot| self.remove(slot));
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        self.links.get_mut(slot).map(core::mem::take);
    }

    /// Whether the page has called since this was last asked.
    #[inline(always)]
    pub(crate) fn has_news(&mut self, live: Live<'_>) -> bool {
        let calls = live.0.map_or(self.calls, |attached| attached.page.calls.load(Relaxed));
        core::mem::replace(&mut self.calls, calls) != calls
    }
}

impl<'a> Connection<'a> {
    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> Connection<'_> {
        Connection(self.0.as_mut().map(|(attached, link)| (*attached, &mut **link)))
    }

    /// Whether the next tick must go through [`tick`](Self::tick).
    #[inline(always)]
    pub(crate) fn is_wanted(&self) -> bool {
        self.wants(DOING | WATCHED)
    }

    #[inline(always)]
    fn wants(&self, what: u8) -> bool {
        self.0.as_ref().is_some_and(|(attached, link)| match &link.0 {
            Some(entry) => entry.wanted.load(Relaxed) & what != 0,
            None => attached.page.agents.has_room(),
        })
    }

    /// Lists the agent, if it is not listed and there is room.
    fn entry(&mut self) -> Option<&Entry> {
        let (attached, AgentLink(entry)) = self.0.as_mut()?;
        if entry.is_none() {
            *entry = attached.page.agents.admit(attached.id);
        }
        entry.as_deref()
    }

    #[inline(always)]
    pub(crate) fn describe(&mut self, badge: impl FnOnce() -> Badge) {
        if self.wants(BADGE) {
            self.set_badge(badge());
        }
    }

    #[cold]
    fn set_badge(&mut self, Badge { mut name, position }: Badge) {
        let Some(entry) = self.entry() else { return };
        name.truncate(name.char_indices().nth(LONGEST_NAME).map_or(name.len(), |(end, _)| end));
        entry.wanted.fetch_and(!BADGE, Relaxed);
        let mut info = lock(&entry.info);
        (info.name, info.position) = (name, position);
    }

    /// Tells the page what the agent is doing, if it has asked. Says whether the agent is the watched one.
    pub(crate) fn report_activity(&mut self, agent: Activity<'_>) -> bool {
        let Some(entry) = self.is_wanted().then(|| self.entry()).flatten() else { return false };
        let (doing, wanted) = (agent.active().next(), entry.wanted.fetch_and(!PATIENT, Relaxed));
        if doing.is_some() || wanted & PATIENT == 0 {
            doing.map_or("", |place| place.node().name()).clone_into(&mut lock(&entry.info).doing);
            entry.wanted.fetch_and(!DOING, Relaxed);
        }
        wanted & WATCHED != 0
    }

    /// A whole tick. Returns its result and the steps left.
    #[cold]
    #[inline(never)]
    pub(crate) fn tick<T: Tasks>(
        mut self,
        engine: &Engine<T>,
        mut row: Row<'_>,
        now: Now,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut impl Trace,
    ) -> (Status, u32) {
        let program = &engine.program;
        let Some((attached, entry)) = self.watched() else {
            let outcome = engine.finish(row.reborrow(), now, Unsteady::Declined, context, budget, trace);
            self.report_activity(row.activity(program));
            return outcome;
        };
        let marks = attached.debugger.marks(program);
        let answers: Vec<_> = marks.iter().filter_map(|&(site, mark)| Some((site, forced(mark)?))).collect();
        if row.activity(program).active().any(|leaf| answers.iter().any(|&(site, _)| site == leaf.site)) {
            // An action that sleeps would not hear of its result.
            row.wake(program);
        }
        let mut outcome = (Status::Running, budget);
        attached.debugger.record(entry, Breakpoints::new(&marks, row.activity(program)), program, &mut |own| {
            outcome = engine.run_with_notes(row.reborrow(), now, &answers, context, budget, &mut (own, Lent(trace)));
        });
        self.report_activity(row.activity(program));
        attached.debugger.hold_while_paused();
        outcome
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
        let Some((attached, entry)) = self.watched() else { return engine.reset(row, node, context, trace) };
        let (program, marks) = (&engine.program, attached.debugger.marks(&engine.program));
        attached.debugger.record(entry, Breakpoints::new(&marks, row.activity(program)), program, &mut |own| {
            engine.reset(row.reborrow(), node, context, &mut (own, Lent(trace)));
        });
    }

    fn watched(&self) -> Option<(&'a Attached, &Entry)> {
        let (attached, AgentLink(entry)) = self.0.as_ref()?;
        Some((attached, entry.as_deref().filter(|entry| entry.wanted.load(Relaxed) & WATCHED != 0)?))
    }
}

fn forced(mark: Mark) -> Option<Forced> {
    match mark {
        Mark::Break(_) => None,
        Mark::Result(result) => Some(Forced::Result(result)),
        Mark::Score(score) => Some(Forced::Score(score)),
    }
}
