//! Finds the agents behind the numbers by which a shared blackboard knows the holders of its places.

use alloc::{collections::BTreeMap, vec::Vec};
use std::{sync::Mutex, time::Instant};

use super::members::{Member, Members, Squad};
use crate::{
    claims::Held,
    hook::{Page, lock},
    names::HolderNames,
};

/// A pass over all agents is followed by this many times as long with none.
const REST: u32 = 50;

/// Keeps the holders' names at hand for recorders, which cannot search for them in mid-tick.
#[derive(Default)]
pub(in crate::link) struct HolderNaming {
    next: Mutex<Option<Instant>>,
}

impl HolderNaming {
    pub(in crate::link) fn refresh(&self, page: &Page) {
        let (mut next, start) = (lock(&self.next), Instant::now());
        if next.is_some_and(|next| start < next) {
            return;
        }
        let (all, mut names) = (Members::of(&page.agents), HolderNames::new());
        for squad in &all.squads {
            for (number, members) in by_number(squad) {
                // Agents of different behaviors may have one number, which then names neither.
                let (id, name) = (members[0].id, all.name(members[0].id));
                if !name.is_empty() && members.iter().all(|member| member.id == id) {
                    names.insert((squad.board.address(), number), name.into());
                }
            }
        }
        page.names.set_holders(names);
        *next = Some(Instant::now() + start.elapsed() * REST);
    }
}

pub(super) type ByNumber<'a> = BTreeMap<u64, Vec<&'a Member>>;

pub(super) fn by_number(squad: &Squad) -> ByNumber<'_> {
    let mut numbered = ByNumber::new();
    for (number, member) in squad.members.iter().filter_map(|member| Some((member.number?, member))) {
        numbered.entry(number).or_default().push(member);
    }
    numbered
}

/// The id of a place's holder, who has so many before it with the same number and a place of the same claim.
pub(super) fn holder(members: &ByNumber<'_>, place: &Held, earlier: usize) -> Option<u64> {
    let has_it = |member: &&&Member| member.places.iter().any(|(name, of)| *name == place.name && *of == place.of);
    match &members.get(&place.number)?[..] {
        [only] if earlier == 0 => Some(only.id),
        several => several.iter().filter(has_it).nth(earlier).map(|member| member.id),
    }
}
