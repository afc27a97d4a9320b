//! What a crowd did over a whole run, as the debugger's statistics tell it.

use std::collections::HashMap;

use gumption::{
    __private::{Census, NodeShare, Suspicion},
    Kind, Tree,
};
use serde::Serialize;

use crate::show::names::{self, Branches};

#[derive(Serialize)]
pub(crate) struct CrowdStatistics {
    /// The second at which each point of a series ends.
    pub times: Vec<f32>,
    /// The options and states, and the branches of a selector that makes the first choice.
    pub choices: Vec<Choice>,
    /// Each node that an agent has been in.
    pub nodes: Vec<Heat>,
    pub suspects: Vec<Suspects>,
}

#[derive(Serialize)]
pub(crate) struct Choice {
    pub kind: &'static str,
    pub name: String,
    /// The named branch that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<String>,
    /// After the last tick.
    pub agents: usize,
    /// Over the whole run, from 0 to 1.
    pub share: f64,
    pub series: Vec<f32>,
}

#[derive(Serialize)]
pub(crate) struct Heat {
    pub tree: String,
    pub depth: usize,
    pub node: String,
    pub agents: usize,
    pub share: f64,
}

#[derive(Serialize)]
pub(crate) struct Suspects {
    pub kind: &'static str,
    pub agents: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub worst: Option<Suspect>,
}

#[derive(Serialize)]
pub(crate) struct Suspect {
    /// With which it runs alone as it did in the crowd, unless it has a squad.
    pub seed: u64,
    pub facts: String,
}

impl CrowdStatistics {
    pub(crate) fn new(census: &Census<'_>, tree: &Tree, seed_of: impl Fn(usize) -> u64) -> Self {
        let (shares, branches) = (census.nodes(), Branches::of(tree));
        let choice = |&NodeShare { node, agents, share, ref series }: &NodeShare<'_>| {
            let (name, series) = series.clone()?;
            let kind = match node.kind() {
                Kind::Option => "option",
                Kind::State => "state",
                _ => "branch",
            };
            Some(Choice { kind, name, within: branches.above(node), agents, share, series: series.into() })
        };
        let suspects = Suspicion::ALL.into_iter().zip(["stuck", "dithering", "faulting", "out of budget"]).map(
            |(suspicion, kind)| {
                let (agents, worst) = census.suspects(suspicion);
                Suspects { kind, agents, worst: worst.map(|(index, facts)| Suspect { seed: seed_of(index), facts }) }
            },
        );
        Self {
            times: census.times().into(),
            choices: shares.iter().filter_map(choice).collect(),
            nodes: heat(&shares, tree),
            suspects: suspects.collect(),
        }
    }
}

/// Subtree by subtree, the entry first.
fn heat(shares: &[NodeShare<'_>], tree: &Tree) -> Vec<Heat> {
    let by_node: HashMap<_, _> = shares.iter().map(|share| (share.node.id(), share)).collect();
    let mut nodes = Vec::new();
    for subtree in names::subtrees(tree) {
        let mut pending = vec![(subtree.root(), 0)];
        while let Some((node, depth)) = pending.pop() {
            let Some(&&NodeShare { agents, share, .. }) = by_node.get(&node.id()) else { continue };
            nodes.push(Heat { tree: subtree.name().into(), depth, node: node.to_string(), agents, share });
            pending.extend(node.children().rev().map(|child| (child, depth + 1)));
        }
    }
    nodes
}
