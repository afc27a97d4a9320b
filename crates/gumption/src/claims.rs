//! The places that `claim` nodes hold on a shared blackboard.
//!
//! What an agent holds is part of its own state, and is saved, copied and carried with that. The blackboard only has an
//! index of it, whose entries last as long as their agent's lease. So no way of losing an agent leaves a place taken,
//! and a snapshot, which has no lease, takes none.

use alloc::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Weak},
    vec::Vec,
};

use gumption_nodes::api::Places;
use gumption_script::value::Value;

/// An agent's side of the index.
#[derive(Default)]
pub(crate) struct Claims {
    /// What explanations call the agent: its seed.
    pub number: u64,
    pub lease: Option<Arc<()>>,
    /// Its places have been entered without asking, and others may have taken them meanwhile.
    pub is_unconfirmed: bool,
    /// A replay has no blackboard, and goes by these.
    pub recorded: VecDeque<Answer>,
    /// They are a scenario's, and start again after their end.
    pub repeats: bool,
}

/// The name that was asked for, and if it was refused, the numbers of those who held it.
pub(crate) type Answer = (Arc<str>, Option<Vec<u64>>);

impl Clone for Claims {
    fn clone(&self) -> Self {
        Self { number: self.number, recorded: self.recorded.clone(), repeats: self.repeats, ..Self::default() }
    }
}

/// One `claim` node of one agent.
pub(crate) struct Claim<'a> {
    pub places: &'a Places,
    pub of: Option<&'a Value>,
    pub lease: &'a Arc<()>,
    pub frame: u32,
}

struct Entry {
    of: Option<Value>,
    count: u32,
    lease: Weak<()>,
    number: u64,
    /// The frame and the state of its node.
    node: (u32, u32),
    /// Another node of its agent has this place too, and counts for both.
    is_extra: bool,
}

impl Entry {
    fn is_of(&self, lease: &Arc<()>) -> bool {
        self.lease.as_ptr() == Arc::as_ptr(lease)
    }

    fn is_for(&self, of: Option<&Value>) -> bool {
        self.of.as_ref() == of && self.lease.strong_count() > 0
    }
}

/// One place, for the debug link to show.
#[cfg(feature = "debug")]
pub(crate) struct Held {
    pub name: Arc<str>,
    pub of: Option<Value>,
    pub count: u32,
    pub number: u64,
}

/// A blackboard's side of the index, by name.
#[derive(Default)]
pub(crate) struct Holders(BTreeMap<Arc<str>, Vec<Entry>>);

impl Holders {
    fn of<'a>(&'a self, claim: &'a Claim<'_>) -> impl Iterator<Item = &'a Entry> {
        let entries = self.0.get(&claim.places.name).into_iter().flatten();
        entries.filter(|entry| !entry.is_extra && entry.is_for(claim.of))
    }

    pub(crate) fn has_room(&self, claim: &Claim<'_>) -> bool {
        self.of(claim).any(|entry| entry.is_of(claim.lease)) || self.of(claim).count() < claim.places.count as usize
    }

    /// Whether more hold it than any of them allows.
    pub(crate) fn is_overfull(&self, claim: &Claim<'_>) -> bool {
        self.of(claim).count() > self.of(claim).map(|entry| entry.count as usize).max().unwrap_or(0)
    }

    pub(crate) fn numbers(&self, claim: &Claim<'_>) -> Vec<u64> {
        let mut numbers: Vec<_> = self.of(claim).map(|entry| entry.number).collect();
        numbers.sort_unstable();
        numbers
    }

    /// The places that are held, by name.
    #[cfg(feature = "debug")]
    pub(crate) fn held(&self) -> Vec<Held> {
        let entries = self.0.iter().flat_map(|(name, entries)| entries.iter().map(move |entry| (name, entry)));
        let live = entries.filter(|(_, entry)| !entry.is_extra && entry.lease.strong_count() > 0);
        live.map(|(name, &Entry { ref of, count, number, .. })| Held {
            name: Arc::clone(name),
            of: of.clone(),
            count,
            number,
        })
        .collect()
    }

    pub(crate) fn enter(&mut self, claim: &Claim<'_>, number: u64) {
        let (places, is_extra) = (claim.places, self.of(claim).any(|entry| entry.is_of(claim.lease)));
        let entries = self.0.entry(Arc::clone(&places.name)).or_default();
        entries.retain(|entry| entry.lease.strong_count() > 0);
        let (of, lease, node) = (claim.of.cloned(), Arc::downgrade(claim.lease), (claim.frame, places.slot.0));
        entries.push(Entry { of, count: places.count, lease, number, node, is_extra });
    }

    pub(crate) fn remove(&mut self, claim: &Claim<'_>) -> Option<()> {
        let (entries, node) = (self.0.get_mut(&claim.places.name)?, (claim.frame, claim.places.slot.0));
        let gone =
            entries.swap_remove(entries.iter().position(|entry| entry.is_of(claim.lease) && entry.node == node)?);
        let other = entries.iter_mut().find(|entry| entry.is_of(claim.lease) && entry.of == gone.of)?;
        other.is_extra &= gone.is_extra;
        Some(())
    }
}
