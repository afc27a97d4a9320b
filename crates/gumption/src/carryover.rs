//! What became of agents' state in a move to another version of their tree, or in a load.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use core::fmt;

use gumption_nodes::Kind;
use gumption_script::value::Value;

use crate::{matching::Matching, place::Place, program::Program, state::Activity};

/// What became of one thing in a [`Carryover`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// It goes on as it was.
    Kept,
    /// It was running, and has no place in the new tree. It gets its one abort.
    Aborted,
    /// It was running, but its state could not be saved. It gets its abort, and starts again.
    Restarted,
    /// It is gone.
    Dropped,
}

/// Lists what a reload or a load kept, and what it did not. It prints a line for each thing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Carryover(BTreeMap<(Fate, String), usize>);

impl Carryover {
    /// The item that reminds a game to share its blackboard again.
    #[doc(hidden)]
    pub const NEEDS_BOARD: &str = "the link to a shared board: give it again with `share`";

    /// Each thing in words, with its fate and how often that befell it: in a crowd, once for each agent.
    pub fn items(&self) -> impl Iterator<Item = (Fate, &str, usize)> {
        self.0.iter().map(|((fate, what), &count)| (*fate, &**what, count))
    }

    /// Whether everything was kept.
    pub fn is_whole(&self) -> bool {
        self.items().all(|(fate, ..)| fate == Fate::Kept)
    }

    pub(crate) fn add(&mut self, fate: Fate, what: String, count: usize) {
        *self.0.entry((fate, what)).or_default() += count;
    }
}

/// Adds the items of other reports.
impl Extend<Self> for Carryover {
    fn extend<I: IntoIterator<Item = Self>>(&mut self, others: I) {
        others.into_iter().flat_map(|other| other.0).for_each(|((fate, what), count)| self.add(fate, what, count));
    }
}

/// One report of many, such as those of a game's agents.
impl FromIterator<Self> for Carryover {
    fn from_iter<I: IntoIterator<Item = Self>>(reports: I) -> Self {
        let mut all = Self::default();
        all.extend(reports);
        all
    }
}

impl fmt::Display for Carryover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items().try_for_each(|(fate, what, count)| {
            write!(f, "{}: {what}", format!("{fate:?}").to_lowercase())?;
            if count > 1 { writeln!(f, " ({count} times)") } else { writeln!(f) }
        })
    }
}

/// Sites and slots are the old version's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Thing {
    Leaf(u32),
    /// What a node remembers between runs.
    Memory(u32),
    Key(u32),
    /// One that waits in the queue.
    Signal(u32),
    SuspendedTick,
}

/// All that an agent has that a move may lose.
pub(crate) struct Belongings(Vec<(Thing, Option<Value>)>);

impl Belongings {
    pub(crate) fn of(agent: Activity<'_>) -> Self {
        let (program, (_, words)) = (agent.program, agent.parts(0));
        let leaves = agent.active().map(|place| Thing::Leaf(place.site));
        let remembers = |&site: &u32| {
            program.state(site).is_some_and(|state| {
                state
                    .spec
                    .fields()
                    .any(|(field, place)| field.is_remembered && place.read(&words[state.words.clone()]) != 0)
            })
        };
        let memories = (0..program.site(0).end).filter(remembers).map(Thing::Memory);
        let signals =
            agent.mailbox().into_iter().flat_map(|mailbox| &mailbox.waiting).map(|it| Thing::Signal(it.signal));
        let things = leaves.chain(memories).chain(signals).chain(agent.is_suspended().then_some(Thing::SuspendedTick));

        let values = (0..).zip(agent.key_rows().map_or(&[][..], |rows| rows.row(agent.index)));
        let keys = values.filter(|&(slot, value)| value.is_some() && is_written_in_tree(program, slot));
        Self(
            things
                .map(|thing| (thing, None))
                .chain(keys.map(|(slot, value)| (Thing::Key(slot), value.clone())))
                .collect(),
        )
    }
}

/// Whether a slot is a `$key`, and not one that the engine keeps for itself.
fn is_written_in_tree(program: &Program, slot: u32) -> bool {
    let key = &program.keys.keys[slot as usize];
    match key.owner {
        Some(site) => Place { program, site }.node().kind() == Kind::Run,
        None => program.keys.by_name.contains_key(&key.name),
    }
}

/// Counts the fates of things over the agents of one version, and words each only once.
#[derive(Default)]
pub(crate) struct Tally(BTreeMap<(Fate, Thing), usize>);

impl Tally {
    pub(crate) fn count(&mut self, before: Belongings, matching: &Matching, after: Activity<'_>) {
        // Recursion can run one site several times at once.
        let mut running = BTreeMap::<u32, usize>::new();
        after.active().for_each(|place| *running.entry(place.site).or_default() += 1);
        for (thing, value) in before.0 {
            let (is_kept, otherwise) = match thing {
                Thing::Leaf(site) => {
                    let runs = matching.heir(site).and_then(|heir| running.get_mut(&heir)).filter(|runs| **runs > 0);
                    (runs.map(|runs| *runs -= 1).is_some(), Fate::Aborted)
                }
                Thing::Memory(site) => (matching.twin(site).is_some(), Fate::Dropped),
                Thing::Key(slot) => {
                    let key = matching.key(slot).map(|slot| &after.program.keys.keys[slot as usize]);
                    (key.zip(value).is_some_and(|(key, value)| key.value_type.fit(&value).is_some()), Fate::Dropped)
                }
                Thing::Signal(slot) => (
                    matching.key(slot).is_some_and(|slot| after.program.keys.queued.contains_key(&slot)),
                    Fate::Dropped,
                ),
                Thing::SuspendedTick => (false, Fate::Dropped),
            };
            *self.0.entry((if is_kept { Fate::Kept } else { otherwise }, thing)).or_default() += 1;
        }
    }

    pub(crate) fn report(self, old: &Program) -> Carryover {
        let mut report = Carryover::default();
        for ((fate, thing), count) in self.0 {
            let what = match thing {
                Thing::Leaf(site) => describe(Place { program: old, site }),
                Thing::Memory(site) => format!("the memory of {}", describe(Place { program: old, site })),
                Thing::Key(slot) => describe_key(old, slot),
                Thing::Signal(slot) => format!("a waiting signal `{}`", old.keys.signal_name(slot).escape_debug()),
                Thing::SuspendedTick => "a suspended tick, whose time goes to the next".into(),
            };
            report.add(fate, what, count);
        }
        report
    }
}

pub(crate) fn describe(place: Place<'_>) -> String {
    format!("`{}` at {place}", place.node().name().escape_debug())
}

pub(crate) fn describe_key(program: &Program, slot: u32) -> String {
    let key = &program.keys.keys[slot as usize];
    let owner = key.owner.map(|site| format!(" of {}", describe(Place { program, site })));
    format!("`{}`{}", Value::Key(key.name.clone()), owner.unwrap_or_default())
}
