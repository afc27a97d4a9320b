//! Pairs the nodes of two versions of a behavior, so that agents can move from one to the other.

mod pairing;
mod prints;
mod shape;

use alloc::{collections::BTreeMap, vec::Vec};

pub use self::pairing::{is_same_tree, pair_nodes};
use self::{pairing::Matcher, shape::Shape};
use crate::{
    gather::Gather,
    program::{NONE, Program},
};

/// What becomes of each site and key of an older program in a newer one.
pub(crate) struct Matching {
    /// By old site: the new one with the same state, or [`NONE`].
    twins: Vec<u32>,
    /// By old site: whether its stateful ancestors are its twin's, so that a run of it can go on there.
    carries: Vec<bool>,
    /// By old routine: the new one for the same tree, if that has the same parameters.
    pub routines: Vec<Option<u32>>,
    /// The slots of each key that both have, in the order of the old ones.
    pub keys: Vec<(u32, u32)>,
    /// The old sites that keep something between runs.
    pub lasting: Vec<u32>,
}

impl Matching {
    pub(crate) fn new(old: &Program, new: &Program) -> Self {
        let new_routines: BTreeMap<_, _> = signatures(new).zip(0..).gather();
        let routines: Vec<_> = signatures(old).map(|signature| new_routines.get(&signature).copied()).collect();
        let shapes = [old, new].map(Shape::of_program);
        let mut matcher = Matcher::new(&shapes);
        matcher.pair_trees(0, 0);
        for (routine, twin) in old.routines.iter().zip(&routines).filter_map(|(routine, &twin)| Some((routine, twin?)))
        {
            matcher.pair_trees(routine.root, new.routines[twin as usize].root);
        }
        let mut twins = matcher.into_twins();
        for (site, twin) in (0..).zip(&mut twins) {
            if *twin != NONE && !are_compatible(old, site, new, *twin) {
                *twin = NONE;
            }
        }
        let (old_holders, new_holders) = (holders(old), holders(new));
        let mut carries = alloc::vec![false; twins.len()];
        for (site, &twin) in twins.iter().enumerate().filter(|&(_, &twin)| twin != NONE) {
            let (holder, new_holder) = (old_holders[site], new_holders[twin as usize]);
            carries[site] = if holder == NONE {
                new_holder == NONE
            } else {
                carries[holder as usize] && twins[holder as usize] == new_holder
            };
        }

        let slots: BTreeMap<_, _> =
            (0..).zip(&new.keys.keys).map(|(slot, key)| ((key.owner, &key.name), slot)).gather();
        // A routine's own keys belong to its root, which need not have a twin.
        let roots: BTreeMap<_, _> = old
            .routines
            .iter()
            .zip(&routines)
            .filter_map(|(routine, &twin)| Some((routine.root, new.routines[twin? as usize].root)))
            .gather();
        let heir = |owner: u32| roots.get(&owner).copied().unwrap_or(twins[owner as usize]);
        let keys = (0..)
            .zip(&old.keys.keys)
            .filter_map(|(slot, key)| Some((slot, *slots.get(&(key.owner.map(heir), &key.name))?)))
            .collect();
        let lasts = |&site: &u32| {
            twins[site as usize] != NONE
                && (old.state(site).is_some_and(|state| state.spec.remembers())
                    || (old.site(site).task.is_none() && old.site(site).cell != NONE))
        };
        let lasting = (0..old.sites.len() as u32).filter(lasts).collect();
        Self { twins, carries, routines, keys, lasting }
    }

    pub(crate) fn key(&self, slot: u32) -> Option<u32> {
        self.keys.binary_search_by_key(&slot, |&(old, _)| old).ok().map(|index| self.keys[index].1)
    }

    pub(crate) fn twin(&self, site: u32) -> Option<u32> {
        Some(self.twins[site as usize]).filter(|&twin| twin != NONE)
    }

    /// The twin, if a run can go on in it.
    pub(crate) fn heir(&self, site: u32) -> Option<u32> {
        self.twin(site).filter(|_| self.carries[site as usize])
    }
}

/// The name and the parameters of each routine.
fn signatures(program: &Program) -> impl Iterator<Item = Option<(&str, Vec<&str>)>> {
    let by_root: BTreeMap<_, _> = program.tree.subtrees().map(|subtree| (subtree.root().id(), subtree)).gather();
    program.routines.iter().map(move |routine| {
        let subtree = by_root.get(&program.site(routine.root).node)?;
        Some((subtree.name(), subtree.parameters().map(|(name, _)| name).collect()))
    })
}

/// By site: the nearest ancestor whose run has state.
fn holders(program: &Program) -> Vec<u32> {
    let mut holders = Vec::with_capacity(program.sites.len());
    for site in &program.sites {
        holders.push(match site.parent {
            NONE => NONE,
            parent if program.state(parent).is_some_and(|state| state.spec.ties_runs()) => parent,
            parent => holders[parent as usize],
        });
    }
    holders
}

/// Whether one node's state means the same to the other. A label can pair nodes that have nothing else in common.
fn are_compatible(old: &Program, old_site: u32, new: &Program, new_site: u32) -> bool {
    let describe = |program: &Program, site: u32| {
        let (state, site) = (program.state(site).map(|state| state.name), program.site(site));
        (program.tree.node(site.node).kind(), state, program.identities.get(site.call as usize).copied())
    };
    describe(old, old_site) == describe(new, new_site)
}
