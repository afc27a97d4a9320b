//! Says in plain words why an agent does what it does.
//!
//! [`memory`] follows the events and keeps each node's last run. When a run ends, [`grounds`] works out the facts
//! that decided it. [`answer`] and [`absence`] then only have to walk from the root to the node in question.

mod absence;
mod answer;
mod explanation;
mod grounds;
mod last_run;
mod memory;
mod outline;
mod plans;
mod words;
mod writers;

use core::fmt;

use gumption_script::diagnostic::NodeId;

pub use self::explanation::Explanation;
use self::memory::Memory;
use crate::{
    note::{Call, Detail, Note},
    trace::{Event, Trace},
};

/// A [`Trace`] that follows one agent, and can say why it does what it does.
///
/// It keeps only each node's last run, so it can stay on for good. It numbers the ticks that it sees from 0.
///
/// ```
/// # use gumption::*;
/// let mut registry = Registry::<Plain<()>>::new();
/// registry.bind("can_see").condition(|_| false);
/// registry.bind("patrol").action(|_, _| Status::Running);
/// let tree = Tree::parse("tree guard\n  selector\n    can_see?\n    patrol")?;
/// let mut agent = Behavior::builder(&tree).registry(&registry).build()?.spawn();
///
/// let mut explainer = Explainer::new();
/// agent.tick_with(Default::default(), &mut (), Options::new().trace(&mut explainer));
/// assert_eq!(explainer.why().to_string(), "doing `patrol` because `can_see` was false");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Explainer {
    memory: Option<Memory>,
    next_tick: u64,
}

impl Explainer {
    /// One that has seen nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    #[cfg(feature = "save")]
    pub(crate) fn starting_at(tick: u64) -> Self {
        Self { memory: None, next_tick: tick }
    }

    /// For an agent that is ticked inside another's ticks, and goes by their numbers.
    #[doc(hidden)]
    pub fn number_next_tick(&mut self, tick: u64) {
        self.next_tick = tick;
    }

    /// What ended in the last tick, what the agent is doing now, and why.
    pub fn why(&self) -> Explanation {
        self.memory.as_ref().map(Memory::why).unwrap_or_default()
    }

    /// Why a node of the agent's tree is running, or how it ended in the last tick, or why it did not run.
    pub fn why_node(&self, node: NodeId) -> Explanation {
        self.memory.as_ref().map(|memory| memory.why_node(node)).unwrap_or_default()
    }
}

impl Trace for &mut Explainer {
    const TAKES_NOTES: bool = true;

    fn event(&mut self, event: Event<'_>) {
        self.memory.iter_mut().for_each(|memory| memory.event(event));
    }

    fn note(&mut self, note: Note<'_>) {
        if let Detail::Before { agent, call } = note.0 {
            self.memory.take_if(|memory| !memory.has_followed(agent));
            self.memory.get_or_insert_with(|| Memory::new(agent, self.next_tick)).open_call(agent, self.next_tick);
            self.next_tick += u64::from(matches!(call, Call::Tick { .. }));
        } else if let Some(memory) = &mut self.memory {
            memory.note(note.0);
        }
    }
}

impl fmt::Debug for Explainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Explainer").field(&self.why()).finish()
    }
}
