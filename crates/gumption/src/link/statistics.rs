//! Counts the agents of a behavior, in whichever of its versions they are.

use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};
use core::iter::successors;

use gumption_link::message::{self, CrowdStatistics, NodeShare, Series};

use super::{nodes::names, survey::Survey};
use crate::{
    census::{Count, Shares, Suspicion},
    hook::{AnyVersion, Seen},
    matching::Matching,
    place::Place,
};

/// By the nodes of the newest version. `also` is shown each agent.
pub(super) fn count(
    survey: &Survey,
    behavior: u64,
    newest: &Arc<dyn AnyVersion>,
    mut also: impl FnMut(&Seen<'_>),
) -> Count {
    let (program, mut older) = (newest.program(), Vec::<(Arc<dyn AnyVersion>, Matching)>::new());
    let mut count = Count::new(program);
    for mirror in survey.mirrors.iter().filter(|mirror| mirror.behavior == behavior) {
        mirror.each(|agent| {
            also(agent);
            let (version, sites) = (agent.version(), agent.trail().sites());
            if Arc::ptr_eq(version, newest) {
                return count.add(program, sites);
            }
            // It takes up the newest at its next tick, which may be far off.
            let index = older.iter().position(|(known, _)| Arc::ptr_eq(known, version)).unwrap_or_else(|| {
                older.push((Arc::clone(version), Matching::new(version.program(), program)));
                older.len() - 1
            });
            let twin = |site| {
                let mut path = successors(Some(Place { program: version.program(), site }), |place| place.parent());
                path.find_map(|place| older[index].1.twin(place.site))
            };
            count.add(program, sites.filter_map(twin));
        });
    }
    count
}

/// With its agents' count and the suspects among them.
pub(super) fn census(
    survey: &Survey,
    behavior: u64,
    newest: &Arc<dyn AnyVersion>,
) -> (Count, [(message::Suspicion, usize); 4]) {
    let suspicions = |agent: &Seen<'_>| {
        let signs = survey.signs(agent);
        Suspicion::ALL.map(|suspicion| signs.as_ref().is_some_and(|signs| signs.severity(suspicion).is_some()))
    };
    let (mut of_abilities, mut suspects) = (BTreeMap::new(), message::Suspicion::ALL.map(|kind| (kind, 0)));
    survey.each_ability(|worker, ability| _ = of_abilities.insert(worker, suspicions(ability)));
    let count = count(survey, behavior, newest, |agent| {
        let (own, ability) = (suspicions(agent), of_abilities.get(&agent.id()).copied().unwrap_or_default());
        (0..).zip(&mut suspects).for_each(|(index, (_, count))| *count += usize::from(own[index] || ability[index]));
    });
    (count, suspects)
}

pub(super) fn tell(
    (version, number): (&Arc<dyn AnyVersion>, u64),
    shares: &Shares,
    (count, suspects): (Count, [(message::Suspicion, usize); 4]),
) -> CrowdStatistics {
    let names = names(version.program());
    let nodes = shares.nodes(version.program(), &count).into_iter().map(|share| {
        let series = share.series.zip(share.node.parent());
        NodeShare {
            node: names[&share.node.id()].clone(),
            agents: share.agents,
            share: share.share as f32,
            series: series.map(|((name, shares), parent)| Series {
                name,
                parent: names[&parent.id()].clone(),
                shares: shares.into(),
            }),
        }
    });
    CrowdStatistics {
        version: number,
        agents: count.agents,
        nodes: nodes.collect(),
        times: shares.times().into(),
        suspects,
    }
}
