//! The one place that every tick goes through.

mod notes;

use std::{
    cell::{Ref, RefCell, RefMut},
    collections::BTreeMap,
    time::Duration,
};

use gumption::{
    Agent, Context, Event, EventKind, Explainer, Fault, Options, Status, Tasks, Trace, Tree, record::Recorder,
};

pub(crate) use notes::{Mark, Notes, has_planner};

/// Names one agent of a game. A character may have several, such as its own and its running ability's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AgentId {
    /// The character's index.
    pub character: usize,
    /// Which of its agents, from 0.
    pub tree: usize,
}

impl AgentId {
    /// A character's first agent.
    pub fn of(character: usize) -> Self {
        Self { character, tree: 0 }
    }
}

/// Ticks a game's agents, and sees what they do. The default one keeps only their faults, and traces nothing.
///
/// It is used through `&self`, so that a task can tick another agent while its own tick is traced.
#[derive(Default)]
pub struct Observer {
    takes_notes: bool,
    notes: RefCell<BTreeMap<AgentId, Notes>>,
    faults: RefCell<Vec<Fault>>,
    recorder: Option<(AgentId, RefCell<Recorder>)>,
}

impl Observer {
    /// An observer that records one character's own agent.
    pub fn recording(character: usize) -> Self {
        Self { recorder: Some((AgentId::of(character), RefCell::default())), ..Self::default() }
    }

    /// Its recorder, if it has one.
    pub fn into_recorder(self) -> Option<Recorder> {
        self.recorder.map(|(_, recorder)| recorder.into_inner())
    }

    /// Makes it keep each node's last result and score, for the screen.
    pub(crate) fn taking_notes(self) -> Self {
        Self { takes_notes: true, ..self }
    }

    pub(crate) fn takes_notes(&self) -> bool {
        self.takes_notes
    }

    /// For a fault that no trace has shown.
    pub(crate) fn report(&self, fault: Fault) {
        self.faults.borrow_mut().push(fault);
    }

    fn recorder(&self, id: AgentId) -> Option<RefMut<'_, Recorder>> {
        self.recorder.as_ref().filter(|(recorded, _)| *recorded == id).map(|(_, recorder)| recorder.borrow_mut())
    }

    /// It is out of the notes for the tick, whose trace writes to them.
    fn lend_explainer(&self, id: AgentId, tree: &Tree) -> Option<Explainer> {
        self.takes_notes.then(|| self.notes.borrow_mut().entry(id).or_default().lend_explainer(tree)).flatten()
    }

    /// [`Agent::tick`], observed.
    pub fn tick<T: Tasks>(
        &self,
        id: AgentId,
        agent: &mut Agent<T>,
        dt: Duration,
        context: &mut Context<'_, '_, '_, T>,
    ) -> Status {
        let mut recorder = self.recorder(id);
        if self.takes_notes || recorder.is_some() {
            let mut explainer = self.lend_explainer(id, agent.behavior().tree());
            let trace = (self.trace(id), (recorder.as_deref_mut(), explainer.as_mut()));
            let status = agent.tick_with(dt, context, Options::new().trace(trace));
            if let Some(explainer) = explainer {
                self.notes.borrow_mut().entry(id).or_default().explain(explainer);
            }
            return status;
        }
        let status = agent.tick(dt, context);
        self.faults.borrow_mut().extend(agent.take_fault());
        status
    }

    /// [`Agent::reset`], observed.
    pub fn reset<T: Tasks>(&self, id: AgentId, agent: &mut Agent<T>, context: &mut Context<'_, '_, '_, T>) {
        agent.reset_with(None, context, Options::new().trace((self.trace(id), self.recorder(id).as_deref_mut())));
    }

    /// The trace for one tick of an agent that the game does not hold itself.
    pub fn trace(&self, id: AgentId) -> impl Trace {
        let mut is_first = true;
        move |event: Event<'_>| {
            if let EventKind::Fault(fault) = event.kind {
                self.report(fault.clone());
            }
            if self.takes_notes {
                self.notes.borrow_mut().entry(id).or_default().take(event, std::mem::take(&mut is_first));
            }
        }
    }

    /// The faults since the last call.
    pub fn take_faults(&self) -> Vec<Fault> {
        self.faults.take()
    }

    /// Notes go by node, so they mean nothing in another tree.
    pub(crate) fn forget_notes(&self) {
        self.notes.take();
    }

    pub(crate) fn notes(&self, id: AgentId) -> Ref<'_, Notes> {
        Ref::map(self.notes.borrow(), |notes| notes.get(&id).unwrap_or(Notes::BLANK))
    }
}
