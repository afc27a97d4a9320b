//! The states that `achieve` has reached, to be visited cheapest first.

use alloc::{collections::BinaryHeap, vec::Vec};
use core::{cmp::Reverse, ops::Range};

use super::{
    graph::NOWHERE,
    index::{Index, hash},
    progress::Entry,
};

#[derive(Clone)]
struct Node {
    cost: f64,
    /// Its plan begins with the step that is running.
    is_calm: bool,
    parent: u32,
    /// The moves from its parent.
    way: Range<u32>,
}

impl Node {
    /// The bits of costs are in their order. Of equal costs, a calm one comes first.
    #[inline(always)]
    fn rank(&self) -> u64 {
        self.cost.to_bits() << 1 | u64::from(!self.is_calm)
    }
}

#[derive(Clone, Default)]
pub(super) struct Frontier {
    nodes: Vec<Node>,
    /// Each node's keys, in a row.
    states: Vec<u32>,
    width: usize,
    ways: Vec<Entry>,
    index: Index,
    /// By rank. Of equals, the first to be reached comes first.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    /// The one that is being visited.
    present: u32,
}

impl Frontier {
    pub(super) fn clear(&mut self, width: usize) {
        self.nodes.clear();
        self.states.clear();
        self.ways.clear();
        self.index.clear();
        self.queue.clear();
        (self.width, self.present) = (width, NOWHERE);
    }

    /// Of the present node. Before the first there is none.
    #[inline(always)]
    pub(super) fn state(&self) -> Option<&[u32]> {
        (self.present != NOWHERE).then(|| &self.states[self.present as usize * self.width..][..self.width])
    }

    pub(super) fn cost(&self) -> f64 {
        self.nodes.get(self.present as usize).map_or(0.0, |node| node.cost)
    }

    /// Notes a way from the present node, unless one that is no dearer is known. For a plan's first way, `is_calm`
    /// says whether it begins with the step that is running.
    pub(super) fn reach(&mut self, state: &[u32], way: &[Entry], cost: f64, is_calm: impl FnOnce() -> bool) {
        let is_calm = self
            .nodes
            .get(self.present as usize)
            .filter(|node| node.parent != NOWHERE)
            .map_or_else(is_calm, |node| node.is_calm);
        let (cost, width) = (self.cost() + cost, self.width);
        let is_same = |node: usize| self.states[node * width..][..width] == *state;
        let found = self.index.find_or_add(hash(state.iter().map(|&id| id.into())), is_same);
        let start = self.ways.len() as u32;
        let node = Node { cost, is_calm, parent: self.present, way: start..start + way.len() as u32 };
        let rank = node.rank();
        match found {
            Ok(known) if self.nodes[known as usize].rank() <= rank => return,
            Ok(known) => self.nodes[known as usize] = node,
            Err(_) => {
                self.nodes.push(node);
                self.states.extend_from_slice(state);
            }
        }
        let (Ok(number) | Err(number)) = found;
        self.ways.extend_from_slice(way);
        self.queue.push(Reverse((rank, number)));
    }

    /// Makes the cheapest node that has not been visited the present one.
    pub(super) fn visit(&mut self) -> Option<&[u32]> {
        loop {
            let Reverse((rank, number)) = self.queue.pop()?;
            if self.nodes[number as usize].rank() == rank {
                self.present = number;
                return self.state();
            }
        }
    }

    /// Puts the moves that lead to the present node before those in `path`.
    pub(super) fn complete(&self, path: &mut Vec<Entry>) {
        if self.present == NOWHERE {
            return;
        }
        path.reverse();
        let node = |number: u32| self.nodes.get(number as usize);
        for Node { way, .. } in core::iter::successors(node(self.present), |own| node(own.parent)) {
            path.extend(self.ways[way.start as usize..way.end as usize].iter().rev());
        }
        path.reverse();
    }

    /// A round figure that is the same on every platform.
    pub(super) fn bytes(&self) -> usize {
        self.nodes.len() * 48 + self.states.len() * 4 + self.ways.len() * 8 + self.queue.len() * 16
    }
}
