//! How many agents are in each node, now and over time.

use alloc::{collections::BTreeMap, format, string::String, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::diagnostic::NodeId;

use super::suspicion::name;
use crate::{
    program::{NONE, Program},
    tree::Node,
};

/// With one more, the points are merged in pairs.
const MOST_POINTS: usize = 240;

/// The agents at or under each node of a program, at one moment.
pub(crate) struct Count {
    pub agents: usize,
    /// By node, with the number of the last agent that was counted there.
    nodes: Vec<(usize, usize)>,
}

impl Count {
    pub(crate) fn new(program: &Program) -> Self {
        Self { agents: 0, nodes: alloc::vec![(0, 0); program.tree.data().nodes.len()] }
    }

    /// Counts an agent that is in these sites.
    pub(crate) fn add(&mut self, program: &Program, sites: impl Iterator<Item = u32>) {
        self.agents += 1;
        for mut site in sites {
            while site != NONE {
                let (count, last) = &mut self.nodes[program.site(site).node.index()];
                *count += usize::from(core::mem::replace(last, self.agents) != self.agents);
                site = program.site(site).parent;
            }
        }
    }

    fn share(&self, node: NodeId) -> f64 {
        self.nodes[node.index()].0 as f64 / self.agents.max(1) as f64
    }
}

/// Counts that were taken at even intervals.
#[derive(Default)]
pub(crate) struct Shares {
    /// Those in which there were agents.
    samples: u64,
    sums: BTreeMap<NodeId, f64>,
    /// Each point is the mean of 2 to the power of `halvings` samples, but for the last.
    series: BTreeMap<NodeId, Vec<f32>>,
    times: Vec<f32>,
    halvings: u32,
    in_last_point: u32,
}

/// The agents at or under one node, in every call of its subtree.
pub struct NodeShare<'a> {
    /// The node.
    pub node: Node<'a>,
    /// How many are there now.
    pub agents: usize,
    /// Their part of all, from 0 to 1, on average over time.
    pub share: f64,
    /// For an option, a state, or a child of the topmost selector: its name, and its share at each point in time.
    pub series: Option<(String, &'a [f32])>,
}

impl Shares {
    pub(crate) fn add(&mut self, program: &Program, count: &Count, time: f32) {
        if self.times.is_empty() || self.in_last_point >> self.halvings > 0 {
            self.start_point();
        }
        self.in_last_point += 1;
        self.samples += u64::from(count.agents > 0);
        self.times.last_mut().into_iter().for_each(|last| *last = time);
        let selector = top_selector(program);
        for node in program.tree.nodes() {
            let share = count.share(node.id());
            if share > 0.0 {
                *self.sums.entry(node.id()).or_default() += share;
            }
            if is_charted(node, selector) {
                let points = self.series.entry(node.id()).or_default();
                points.resize(self.times.len(), 0.0);
                points
                    .last_mut()
                    .into_iter()
                    .for_each(|mean| *mean += (share as f32 - *mean) / self.in_last_point as f32);
            }
        }
    }

    fn start_point(&mut self) {
        if self.times.len() == MOST_POINTS {
            self.times = self.times.iter().copied().skip(1).step_by(2).collect();
            for points in self.series.values_mut() {
                *points = points.chunks(2).map(|pair| pair.iter().sum::<f32>() / 2.0).collect();
            }
            self.halvings += 1;
        }
        self.times.push(0.0);
        self.in_last_point = 0;
    }

    /// Goes on with another tree, given pairs of an old node and its new self.
    #[cfg(feature = "debug")]
    pub(crate) fn carry_over(&mut self, twins: &BTreeMap<NodeId, NodeId>) {
        fn carried<V>(by_node: &mut BTreeMap<NodeId, V>, twins: &BTreeMap<NodeId, NodeId>) -> BTreeMap<NodeId, V> {
            core::mem::take(by_node).into_iter().filter_map(|(old, value)| Some((*twins.get(&old)?, value))).collect()
        }
        (self.sums, self.series) = (carried(&mut self.sums, twins), carried(&mut self.series, twins));
    }

    /// When each point ends.
    pub(crate) fn times(&self) -> &[f32] {
        &self.times
    }

    /// Each node that the entry leads to and that has had an agent or has a series, in document order.
    pub(crate) fn nodes<'a>(&'a self, program: &'a Program, now: &Count) -> Vec<NodeShare<'a>> {
        static NEVER: [f32; MOST_POINTS] = [0.0; MOST_POINTS];
        let (selector, mut is_listed) = (top_selector(program), alloc::vec![false; now.nodes.len()]);
        let sites = program.sites.iter().filter(|site| !core::mem::replace(&mut is_listed[site.node.index()], true));
        let shares = sites.map(|site| {
            let node = program.tree.node(site.node);
            let points = self.series.get(&site.node).filter(|points| points.len() == self.times.len());
            let series = || (caption(node, site.index), points.map_or(&NEVER[..self.times.len()], |points| points));
            NodeShare {
                node,
                agents: now.nodes[site.node.index()].0,
                share: self.sums.get(&site.node).map_or(0.0, |sum| sum / self.samples as f64),
                series: is_charted(node, selector).then(series),
            }
        });
        shares.filter(|share| share.agents > 0 || share.share > 0.0 || share.series.is_some()).collect()
    }
}

/// The entry's first choice, if a selector makes it.
fn top_selector(program: &Program) -> Option<NodeId> {
    let mut nodes = program.sites.iter().map(|site| program.tree.node(site.node));
    let first = nodes.find(|node| matches!(node.kind(), Kind::Selector | Kind::Utility | Kind::States))?;
    (first.kind() == Kind::Selector).then(|| first.id())
}

fn is_charted(node: Node<'_>, top_selector: Option<NodeId>) -> bool {
    matches!(node.kind(), Kind::Option | Kind::State)
        || node.parent().is_some_and(|parent| Some(parent.id()) == top_selector)
}

fn caption(node: Node<'_>, index: u32) -> String {
    match node.title().or(node.label()) {
        _ if matches!(node.kind(), Kind::Option | Kind::State) => name(node).into(),
        Some(own) => own.into(),
        None if node.children().len() == 0 => name(node).into(),
        None => format!("{} {}", name(node), index + 1),
    }
}
