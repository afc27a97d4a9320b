//! What all of a game's agents are doing, for the page's chart, its heat map and its list of suspects.

use std::collections::{BTreeMap, HashMap};

use gumption::{Kind, Node};
use gumption_link::{
    Game,
    message::{CrowdStatistics, NodeName, NodeShare, Suspicion},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    behaviors::{Behaviors, Known, unless_refused},
    marks,
    naming::Namer,
    timeline::own_name,
};
use crate::{error::Result, folder::Folder, frame};

#[derive(Deserialize)]
pub(crate) struct CrowdRequest {
    /// The key of the choice to chart. With none that the game has, it is the first.
    choice: Option<String>,
    /// The behavior whose choices come first, and whose figures count for a node that several have.
    behavior: Option<u64>,
}

/// The game's figures, by behavior.
pub(super) struct Crowd(Vec<(u64, CrowdStatistics)>);

/// A node that chooses among its children, such as a `utility` or a `states`.
#[derive(Serialize)]
struct Choice<'a> {
    key: String,
    name: String,
    #[serde(skip)]
    origin: (u64, &'a CrowdStatistics, &'a NodeName),
}

impl Crowd {
    /// It takes no lock, so that looks go on while the game counts.
    pub(super) fn ask(game: &Game, mut behaviors: Vec<u64>, request: &CrowdRequest) -> Result<Self> {
        behaviors.sort_by_key(|&id| Some(id) != request.behavior);
        let ask = |id| Some(unless_refused(game.statistics(id)).transpose()?.map(|statistics| (id, statistics)));
        let mut all = behaviors.into_iter().filter_map(ask).collect::<Result<Vec<_>>>()?;
        all.retain(|(_, statistics)| statistics.agents > 0);
        Ok(Self(all))
    }

    pub(super) fn fetch_trees(&self, behaviors: &mut Behaviors, folder: &Folder) -> Result<()> {
        self.0.iter().try_for_each(|&(id, _)| behaviors.fetch(id, folder).map(drop))
    }

    /// `None` if the game has reloaded since the last look, and so names nodes of another tree.
    pub(super) fn tell(&self, request: &CrowdRequest, behaviors: &Behaviors, namer: &mut Namer) -> Option<Value> {
        let (mut choices, mut nodes, mut crowds) = (Vec::<Choice<'_>>::new(), BTreeMap::new(), Vec::new());
        for (id, statistics) in &self.0 {
            let Known { tree, home, .. } = behaviors.get(*id).filter(|known| known.version == statistics.version)?;
            let (naming, named) = (namer.name(tree, Some(home)), marks::named_nodes(tree).collect::<HashMap<_, _>>());
            let shares: HashMap<_, _> = statistics.nodes.iter().map(|share| (&share.node, share)).collect();
            let before = nodes.len();
            for (name, &node) in named.iter().filter(|&(_, &node)| node.kind() != Kind::Consider) {
                let (agents, share) = shares.get(name).map_or((0, 0.0), |share| (share.agents, share.share));
                let figures =
                    || json!({ "agents": agents, "of": statistics.agents, "share": share, "node": (id, name) });
                let place = naming.places.of_node(node);
                if !place.is_empty() {
                    nodes.entry(place.to_owned()).or_insert_with(figures);
                }
            }
            crowds.extend((nodes.len() > before).then(|| (tree.main().name(), statistics.agents)));
            for parent in statistics.nodes.iter().filter_map(|share| Some(&share.series.as_ref()?.parent)) {
                let key = format!("{id} {} {}", parent.index, parent.tree);
                if let Some(&node) = named.get(parent).filter(|_| choices.iter().all(|choice| choice.key != key)) {
                    let name = choice_name(tree.main().name(), &parent.tree, node);
                    choices.push(Choice { key, name, origin: (*id, statistics, parent) });
                }
            }
        }
        let charted = choices.iter().find(|choice| Some(&choice.key) == request.choice.as_ref()).or(choices.first());
        let suspects = |kind: Suspicion| {
            let counts = self.0.iter().flat_map(|(_, statistics)| statistics.suspects);
            (kind.word(), counts.filter(|&(other, _)| other == kind).map(|(_, count)| count).sum::<usize>())
        };
        Some(json!({
            "suspects": Suspicion::ALL.map(suspects),
            "crowds": crowds,
            "nodes": nodes,
            "choices": choices,
            "chart": charted.map(Choice::chart),
        }))
    }
}

impl Choice<'_> {
    fn chart(&self) -> Value {
        let (behavior, statistics, parent) = self.origin;
        let band = |NodeShare { node, agents, series, .. }: &NodeShare| {
            let series = series.as_ref().filter(|series| series.parent == *parent)?;
            Some(json!({ "name": series.name, "node": (behavior, node), "agents": agents, "shares": series.shares }))
        };
        let bands: Vec<_> = statistics.nodes.iter().filter_map(band).collect();
        json!({ "key": self.key, "agents": statistics.agents, "times": statistics.times, "bands": bands })
    }
}

/// The way down to it, as in `guard › combat › utility`.
fn choice_name(behavior: &str, subtree: &str, node: Node<'_>) -> String {
    let above: Vec<_> = std::iter::successors(node.parent(), |node| node.parent()).filter_map(own_name).collect();
    let own = own_name(node).map_or_else(|| frame::name(node), String::from);
    let trees = [behavior].into_iter().chain((subtree != behavior).then_some(subtree));
    trees.chain(above.into_iter().rev()).chain([&*own]).collect::<Vec<_>>().join(" › ")
}
