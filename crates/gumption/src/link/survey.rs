//! Tells of agents as the mirrors show them, each together with the ability that it runs.

use alloc::{
    boxed::Box,
    collections::BTreeMap,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};

use gumption_link::message::{self, AgentInfo, Snapshot};
use gumption_nodes::Kind;

use super::ticks::recorder;
use crate::{
    census::{Durations, Signs, Suspicion},
    hook::{AnyVersion, Mirror, Page, Roster, Seen},
    place::Place,
    program::Program,
    tree::Node,
};

/// The most names of a path that are told.
const LONGEST_PATH: usize = 16;

pub(super) struct Survey {
    pub mirrors: Vec<Arc<Mirror>>,
    /// Those that have agents, each with how long its actions have taken.
    pub versions: Vec<(Arc<dyn AnyVersion>, Durations)>,
    /// By a worker's id, its ability's mirror, slot and id.
    abilities: BTreeMap<u64, (Arc<Mirror>, usize, u64)>,
}

impl Survey {
    pub(super) fn new(roster: &Roster) -> Self {
        roster.pass_on_faults();
        let mut survey = Self { mirrors: roster.mirrors(), versions: Vec::new(), abilities: BTreeMap::new() };
        for mirror in &survey.mirrors {
            let Some((version, durations)) = mirror.durations() else { continue };
            match survey.versions.iter_mut().find(|(known, _)| Arc::ptr_eq(known, &version)) {
                Some((_, all)) => all.merge(&durations),
                None => survey.versions.push((version, durations)),
            }
            if mirror.has_parts() {
                mirror.each(|agent| {
                    survey
                        .abilities
                        .extend(agent.whole().map(|whole| (whole, (Arc::clone(mirror), agent.slot, agent.id()))));
                });
            }
        }
        survey
    }

    /// Among [`versions`](Self::versions). `None` if the agent has moved to a newer one since the survey began.
    pub(super) fn version_of(&self, agent: &Seen<'_>) -> Option<usize> {
        self.versions.iter().position(|(known, _)| Arc::ptr_eq(known, agent.version()))
    }

    pub(super) fn signs<'a>(&self, agent: &Seen<'a>) -> Option<Signs<'a>> {
        Some(agent.trail().signs(agent.version().program(), &self.versions[self.version_of(agent)?].1))
    }

    /// Shows each ability, with the id of its worker.
    pub(super) fn each_ability(&self, mut visit: impl FnMut(u64, &Seen<'_>)) {
        for (&worker, (mirror, slot, id)) in &self.abilities {
            mirror.get(*slot, *id, |ability| visit(worker, ability));
        }
    }

    fn ability<V>(&self, worker: u64, visit: impl FnOnce(&Seen<'_>) -> V) -> Option<V> {
        let (mirror, slot, id) = self.abilities.get(&worker)?;
        mirror.get(*slot, *id, visit)
    }

    pub(super) fn info(&self, mirror: &Mirror, slot: usize, id: u64) -> Option<AgentInfo> {
        let mut info = mirror.get(slot, id, |agent| self.own_info(agent))?;
        if let Some(ability) = self.ability(id, |ability| self.own_info(ability)) {
            info.path.extend([ability.name].into_iter().filter(|name| !name.is_empty()).chain(ability.path));
            // What holds up the ability is the nearer cause.
            info.suspicions.retain(|(own, _)| ability.suspicions.iter().all(|(other, _)| other != own));
            info.suspicions.extend(ability.suspicions);
        }
        Some(info)
    }

    fn own_info(&self, agent: &Seen<'_>) -> AgentInfo {
        let (program, trail) = (agent.version().program(), agent.trail());
        let leaf = trail.leaves().min().map(|site| Place { program, site });
        let innermost = leaf.or_else(|| Some(Place { program, site: trail.sites().max()? }));
        let path = innermost.into_iter().flat_map(Place::path).filter_map(|place| own_name(program, place.node()));
        let signs = self.signs(agent);
        let suspicion = |(own, told): (_, message::Suspicion)| Some((told, signs.as_ref()?.describe(own)?));
        AgentInfo {
            id: agent.id(),
            behavior: agent.mirror.behavior,
            name: agent.name().into(),
            position: agent.position(),
            doing: leaf.map_or("", |leaf| leaf.node().name()).into(),
            path: path.take(LONGEST_PATH).map(String::from).collect(),
            suspicions: Suspicion::ALL.into_iter().zip(message::Suspicion::ALL).filter_map(suspicion).collect(),
        }
    }

    /// The mirrors that have an agent and its ability.
    pub(super) fn mirrors_of(&self, roster: &Roster, id: u64) -> Vec<Arc<Mirror>> {
        let own = roster.at(id, |mirror, _| Arc::clone(mirror));
        own.into_iter().chain(self.abilities.get(&id).map(|(mirror, ..)| Arc::clone(mirror))).collect()
    }

    pub(super) fn snapshot(&self, page: &Page, id: u64) -> Result<Snapshot, String> {
        let take = |agent: &Seen<'_>| {
            let activity = agent.activity().ok_or("that agent has not ticked since the page came")?;
            let state = recorder(page).snapshot(activity).map_err(|error| error.to_string())?;
            Ok::<_, String>(Snapshot {
                agent: self.own_info(agent),
                state,
                is_current: agent.is_current(),
                ability: None,
            })
        };
        let (mirror, slot) =
            page.agents.at(id, |mirror, slot| (Arc::clone(mirror), slot)).ok_or("that agent is gone")?;
        let own = mirror.get(slot, id, take).ok_or("that agent has not ticked since the page came")??;
        let ability = self.ability(id, take).and_then(Result::ok).map(Box::new);
        Ok(Snapshot { agent: self.info(&mirror, slot, id).unwrap_or(own.agent), ability, ..own })
    }
}

/// What a node's author has called it, if anything.
fn own_name<'a>(program: &'a Program, node: Node<'a>) -> Option<&'a str> {
    match node.kind() {
        Kind::Option => Some(node.name()),
        Kind::State => node.subject(),
        _ => node.title().or(node.label()).or_else(|| subtree_name(program, node)),
    }
}

/// If the node is a `run`: the title of its subtree, or else the name.
pub(super) fn subtree_name<'a>(program: &'a Program, node: Node<'a>) -> Option<&'a str> {
    (node.kind() == Kind::Run).then_some(())?;
    let subtree = program.tree.subtrees().find(|subtree| subtree.name() == node.name());
    Some(subtree.and_then(|subtree| subtree.title()).unwrap_or(node.name()))
}
