//! Makes a tick or a reset under the link's trace, which records it and looks for breakpoints.

use alloc::{boxed::Box, vec::Vec};
use core::cell::RefCell;

use super::{
    attachment::Attachment,
    breakpoints::Breakpoints,
    nodes::name_of,
    ticks::{AbilityTick, AbilityTicks, FoundHit, Ticks},
    watch::Watch,
};
use crate::{
    hook::{
        Mirror, Observer, Page, TracedCall,
        flags::{Flags, PART, SMALL, STOPPING, TRACE, WATCHED},
        lock,
    },
    note::{Detail, Note},
    program::Program,
    record::Recorder,
    trace::{Event, Trace},
};

std::thread_local! {
    /// The agent that is being traced on this thread, for the abilities that its actions run.
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Worker {
    is_selected: bool,
    abilities: Option<Box<AbilityTicks>>,
    /// In the action that is being called.
    made: Vec<AbilityTick>,
    hit: Option<FoundHit>,
}

/// One agent of one behavior.
#[derive(Clone, Copy)]
pub(super) struct Tracing<'a> {
    pub page: &'a Page,
    pub watch: &'a Watch,
    pub attachment: &'a Attachment,
    pub mirror: &'a Mirror,
    pub slot: usize,
    pub program: &'a Program,
}

impl Tracing<'_> {
    pub(super) fn run(self, call: TracedCall<'_>) {
        let flags = self.page.flags() | self.mirror.flags(self.slot);
        if flags & PART != 0 {
            self.run_ability(call);
        } else if flags & (WATCHED | SMALL | TRACE) != 0 {
            self.run_agent(flags, call);
        }
    }

    fn run_agent(self, flags: Flags, call: TracedCall<'_>) {
        let Some(shared) = self.mirror.traced(self.slot, || Ticks::new(self.page)) else { return };
        let (id, marks, mut ticks) = (self.mirror.id(self.slot), self.attachment.marks(self.program), lock(&shared));
        if flags & (WATCHED | SMALL) != 0 || ticks.hit.is_some() {
            ticks.record(flags & WATCHED != 0);
        } else {
            ticks.keep_only_last();
        }
        let (is_selected, tick) = (self.watch.selected() == Some(id), ticks.recorder.next_tick());
        let outer =
            WORKER.replace(Some(Worker { is_selected, abilities: ticks.abilities.take(), ..Worker::default() }));
        let breakpoints = Breakpoints::new(&marks.breakpoints, is_selected);
        let mut trace = AgentTrace { agent: self, ticks: &mut ticks, tick, breakpoints, outer };
        call(if is_selected { &marks.answers } else { &[] }, &mut trace);
        drop(trace);

        if ticks.recorder.next_tick() > tick && (ticks.hit.is_some() || self.page.flags() & STOPPING != 0) {
            self.watch.end_tick(self.page, (self.mirror, self.slot), &shared, &mut ticks);
        }
    }

    /// An ability's own abilities are not traced, and nor is one whose worker is not.
    fn run_ability(self, call: TracedCall<'_>) {
        let Some(worker) = WORKER.take() else { return };
        let (marks, mut lent) = (self.attachment.marks(self.program), LentWorker(worker));
        let Worker { is_selected, abilities, made, hit } = &mut lent.0;
        let recorder = &mut abilities.get_or_insert_with(|| Box::new(AbilityTicks::new(self.page))).recorder;
        let (tick, breakpoints) = (recorder.next_tick(), Breakpoints::new(&marks.breakpoints, *is_selected));
        let mut trace = AbilityTrace { recorder, breakpoints };
        call(if *is_selected { &marks.answers } else { &[] }, &mut trace);

        *hit = hit.take().or_else(|| self.hit(&trace.breakpoints, true));
        if trace.recorder.next_tick() > tick {
            // Anything will do to tell that it has been traced before.
            let mut is_first = false;
            self.mirror.traced(self.slot, || is_first = true);
            made.push(AbilityTick { tick, behavior: self.attachment.id, name: self.mirror.name(self.slot), is_first });
        }
    }

    fn hit(self, breakpoints: &Breakpoints<'_>, is_in_ability: bool) -> Option<FoundHit> {
        let (site, trigger) = breakpoints.hit?;
        Some(FoundHit { behavior: self.attachment.id, is_in_ability, node: name_of(self.program, site), trigger })
    }
}

/// It goes back after a panic too.
struct LentWorker(Worker);

impl Drop for LentWorker {
    fn drop(&mut self) {
        WORKER.set(Some(core::mem::take(&mut self.0)));
    }
}

struct AgentTrace<'a> {
    agent: Tracing<'a>,
    ticks: &'a mut Ticks,
    tick: u64,
    breakpoints: Breakpoints<'a>,
    /// The agent that was being traced, if this one is ticked by its task.
    outer: Option<Worker>,
}

impl AgentTrace<'_> {
    /// After a task of this site has returned.
    fn take_ability_ticks(&mut self, site: u32) {
        WORKER.with_borrow_mut(|worker| {
            let Some(Worker { abilities: Some(abilities), made, hit, .. }) = worker else { return };
            made.drain(..).for_each(|made| abilities.add(made, self.tick, name_of(self.agent.program, site)));
            if self.breakpoints.hit.is_none() && self.ticks.hit.is_none() {
                self.ticks.hit = hit.take();
            }
        });
    }
}

impl Observer for AgentTrace<'_> {
    fn on_event(&mut self, event: Event<'_>) {
        (&mut self.ticks.recorder, &mut self.breakpoints).event(event);
    }

    fn on_note(&mut self, note: Note<'_>) {
        (&mut self.ticks.recorder, &mut self.breakpoints).note(note);
        let Tracing { attachment, program, watch, .. } = self.agent;
        match note.0 {
            Detail::Before { agent, .. } if !self.ticks.is_recording() => {
                self.ticks.copy_state(agent, || attachment.version_of(program));
            }
            Detail::Replied { place, .. } => self.take_ability_ticks(place.site),
            Detail::After { agent, .. } => {
                self.ticks.hit = self.ticks.hit.take().or_else(|| self.agent.hit(&self.breakpoints, false));
                if self.ticks.hit.is_some() && !self.ticks.is_recording() && watch.takes_hits() {
                    // Now, while the agent is as the tick has left it, the recording can go on with no gap.
                    self.ticks.record(true);
                    self.ticks.recorder.follow(agent);
                }
            }
            _ => {}
        }
    }
}

impl Drop for AgentTrace<'_> {
    fn drop(&mut self) {
        self.ticks.abilities = WORKER.replace(self.outer.take()).and_then(|worker| worker.abilities);
    }
}

struct AbilityTrace<'a> {
    recorder: &'a mut Recorder,
    breakpoints: Breakpoints<'a>,
}

impl Observer for AbilityTrace<'_> {
    fn on_event(&mut self, event: Event<'_>) {
        (&mut *self.recorder, &mut self.breakpoints).event(event);
    }

    fn on_note(&mut self, note: Note<'_>) {
        (&mut *self.recorder, &mut self.breakpoints).note(note);
    }
}
