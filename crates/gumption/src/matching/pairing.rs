//! Finds which nodes of two versions of a tree are the same.
//!
//! Labels are matched first. The rest is matched by what nodes are: first among the children of matched nodes, then
//! anywhere. Nodes that look alike are told apart by the matched sibling that they follow. Where that leaves a choice,
//! they stay unmatched, since an action that goes on at the wrong node is worse than one that is aborted.

use alloc::{collections::BTreeMap, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::diagnostic::NodeId;

use super::{
    prints::{Prints, mix, prints},
    shape::Shape,
};
use crate::{gather::Gather, program::NONE, tree::Tree};

/// Each node of `old` that `new` has too, in the subtree of the same name, with its id there.
///
/// Neither needs to be a tree that can be built.
pub fn pair_nodes(old: &Tree, new: &Tree) -> Vec<(NodeId, NodeId)> {
    let namesakes: BTreeMap<_, _> = new.subtrees().map(|subtree| (subtree.name(), subtree)).gather();
    let mut pairs = Vec::new();
    for subtrees in old.subtrees().filter_map(|subtree| Some([subtree, *namesakes.get(subtree.name())?])) {
        let shapes = subtrees.map(Shape::of_subtree);
        let mut matcher = Matcher::new(&shapes);
        matcher.pair_trees(0, 0);
        let twins = shapes[0].sites.iter().zip(matcher.into_twins());
        pairs.extend(
            twins.filter_map(|(site, twin)| Some((site.node.id(), shapes[1].sites.get(twin as usize)?.node.id()))),
        );
    }
    pairs
}

/// Whether the two are clones, so that a node's id means the same in both.
pub fn is_same_tree(one: &Tree, other: &Tree) -> bool {
    one.is_clone_of(other)
}

pub(super) struct Matcher<'a> {
    shapes: &'a [Shape<'a>; 2],
    prints: [Vec<Prints>; 2],
    /// By old site, the new one, and by new site, the old one; or [`NONE`].
    twins: [Vec<u32>; 2],
    /// Pairs whose children are still to be matched.
    pending: Vec<(u32, u32)>,
}

type Print = fn(&Prints) -> Option<u64>;

#[derive(Clone, Copy)]
enum Pass {
    /// Pairs two nodes if no other has their print.
    Unique(Print),
    /// Pairs, in order, the unmatched nodes of one print that follow the same matched sibling, if they are as many as before.
    InPlace(Print),
}

const AMONG_SIBLINGS: [Pass; 10] = [
    Pass::Unique(|prints| prints.label),
    Pass::Unique(|prints| Some(prints.deep)),
    Pass::Unique(|prints| Some(prints.opening)),
    // Look-alikes that have only changed places.
    Pass::Unique(|prints| Some(mix(prints.exact, prints.family))),
    Pass::InPlace(|prints| Some(prints.exact)),
    Pass::InPlace(|prints| Some(prints.deep)),
    Pass::Unique(|prints| Some(prints.exact)),
    Pass::Unique(|prints| Some(prints.own)),
    Pass::InPlace(|prints| Some(prints.opening)),
    Pass::InPlace(|prints| Some(prints.own)),
];

/// A leaf that has moved and changed as well could be any other.
const ANYWHERE: [Print; 4] = [
    |prints| Some(prints.exact),
    |prints| prints.has_children.then_some(prints.deep),
    |prints| prints.has_children.then_some(prints.opening),
    |prints| prints.has_children.then_some(prints.own),
];

impl<'a> Matcher<'a> {
    pub(super) fn new(shapes: &'a [Shape<'a>; 2]) -> Self {
        let twins = shapes.each_ref().map(|shape| alloc::vec![NONE; shape.sites.len()]);
        Self { shapes, prints: shapes.each_ref().map(prints), twins, pending: Vec::new() }
    }

    /// By old site: the new one, or [`NONE`].
    pub(super) fn into_twins(self) -> Vec<u32> {
        let [twins, _] = self.twins;
        twins
    }

    /// Matches two trees.
    pub(super) fn pair_trees(&mut self, old_root: u32, new_root: u32) {
        let all = [(0, old_root), (1, new_root)].map(|(side, root)| (root..self.shapes[side].end(root)).collect());
        self.pair_unique(&all, |prints| Some(mix(prints.label?, prints.scope)));
        self.pair_unique(&[old_root, new_root].map(|root| alloc::vec![root]), |prints| Some(prints.own));
        self.pair_children();
        for print in ANYWHERE {
            // Under another guard or label, the same action is part of another deed.
            let moved = |prints: &Prints| Some(mix(print(prints)?, prints.purpose));
            // A subtree's nodes are there once for each call of it.
            self.pair_unique(&all, |prints| Some(mix(moved(prints)?, prints.scope)));
            self.pair_children();
            self.pair_unique(&all, moved);
            self.pair_children();
        }
    }

    fn pair_children(&mut self) {
        let [old, new] = self.shapes;
        while let Some((site, twin)) = self.pending.pop() {
            if self.prints[0][site as usize].exact == self.prints[1][twin as usize].exact {
                old.children(site).zip(new.children(twin)).for_each(|(child, twin)| self.pair(child, twin));
                continue;
            }
            let children = [old.children(site).collect(), new.children(twin).collect()];
            for pass in AMONG_SIBLINGS {
                match pass {
                    Pass::Unique(print) => self.pair_unique(&children, print),
                    Pass::InPlace(print) => self.pair_in_place([site, twin], &children, print),
                }
            }
        }
    }

    fn is_free(&self, side: usize, site: u32) -> bool {
        self.twins[side][site as usize] == NONE
    }

    /// Whether two nodes that look alike could be one, by what they are for.
    fn may_be_one(&self, site: u32, twin: u32) -> bool {
        let (old, new) = (self.prints[0][site as usize], self.prints[1][twin as usize]);
        if let Some((label, new_label)) = old.label.zip(new.label) {
            return label == new_label;
        }
        // A new guard may have been put in front of the old one.
        let has = |guard| self.shapes[1].children(twin).any(|child| self.prints[1][child as usize].first_leaf == guard);
        match self.shapes[0].sites[site as usize].node.kind() {
            Kind::Limit | Kind::Cooldown => old.first_leaf == new.first_leaf || old.last_leaf == new.last_leaf,
            _ => old.guard.filter(|_| new.guard.is_some()).is_none_or(has),
        }
    }

    fn pair(&mut self, site: u32, twin: u32) {
        if self.is_free(0, site) && self.is_free(1, twin) && self.may_be_one(site, twin) {
            (self.twins[0][site as usize], self.twins[1][twin as usize]) = (twin, site);
            self.pending.push((site, twin));
        }
    }

    fn pair_unique(&mut self, sites: &[Vec<u32>; 2], print: impl Fn(&Prints) -> Option<u64>) {
        let print_of = |side: usize, site: u32| print(&self.prints[side][site as usize]);
        let free = sites[0].iter().filter(|&&site| self.is_free(0, site));
        let mut groups: BTreeMap<u64, [Vec<u32>; 2]> =
            free.filter_map(|&site| Some((print_of(0, site)?, Default::default()))).gather();
        if groups.is_empty() {
            return;
        }
        for (side, sites) in sites.iter().enumerate() {
            for &site in sites {
                print_of(side, site)
                    .and_then(|print| groups.get_mut(&print))
                    .into_iter()
                    .for_each(|group| group[side].push(site));
            }
        }
        for [old, new] in groups.into_values() {
            if let (&[site], &[twin]) = (&old[..], &new[..]) {
                self.pair(site, twin);
            }
        }
    }

    fn pair_in_place(&mut self, parents: [u32; 2], children: &[Vec<u32>; 2], print: Print) {
        let mut groups = BTreeMap::<_, [Vec<u32>; 2]>::new();
        for (side, children) in children.iter().enumerate() {
            // The matched sibling before, by its old site.
            let mut anchor = NONE;
            for &child in children {
                let twin = self.twins[side][child as usize];
                if twin == NONE {
                    groups.entry((anchor, print(&self.prints[side][child as usize]))).or_default()[side].push(child);
                } else if self.shapes[1 - side].sites[twin as usize].parent == parents[1 - side] {
                    anchor = [child, twin][side];
                }
            }
        }
        for [old, new] in groups.into_values().filter(|[old, new]| old.len() == new.len()) {
            old.into_iter().zip(new).for_each(|(site, twin)| self.pair(site, twin));
        }
    }
}
