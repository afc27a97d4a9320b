//! Finds which nodes of two versions of a tree are the same.
//!
//! Labels are matched first. The rest is matched by what nodes are and not by where they stand:
//! first among the children of matched nodes, then anywhere. Twins match in order.

use alloc::{collections::BTreeMap, vec::Vec};
use core::fmt::{self, Write};

use super::{NONE, Program};
use crate::tree::{Kind, Node, NodeId, Subtree, Tree};

/// Each node of `old` that `new` has too, in the subtree of the same name, with its id there.
///
/// Neither needs to be a tree that can be built.
pub fn pair_nodes(old: &Tree, new: &Tree) -> Vec<(NodeId, NodeId)> {
    let namesakes: BTreeMap<_, _> = new.subtrees().map(|subtree| (subtree.name(), subtree)).collect();
    let mut pairs = Vec::new();
    for subtrees in old.subtrees().filter_map(|subtree| Some([subtree, *namesakes.get(subtree.name())?])) {
        let shapes = subtrees.map(Shape::of_subtree);
        let mut matcher = Matcher::new(&shapes);
        matcher.pair_trees(0, 0);
        let twins = shapes[0].sites.iter().zip(matcher.twins);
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

/// Nodes in document order.
pub(super) struct Shape<'a> {
    sites: Vec<Site<'a>>,
}

struct Site<'a> {
    node: Node<'a>,
    parent: u32,
    /// The first site after its branch.
    end: u32,
}

impl<'a> Shape<'a> {
    pub(super) fn of_program(program: &'a Program) -> Self {
        let site = |site: &super::Site| Site { node: program.tree.node(site.node), parent: site.parent, end: site.end };
        Self { sites: program.sites.iter().map(site).collect() }
    }

    fn of_subtree(subtree: Subtree<'a>) -> Self {
        let (mut sites, mut pending) = (Vec::new(), alloc::vec![(subtree.root(), NONE)]);
        while let Some((node, parent)) = pending.pop() {
            let index = sites.len() as u32;
            sites.push(Site { node, parent, end: index + 1 });
            pending.extend(node.children().rev().map(|child| (child, index)));
        }
        for index in (1..sites.len()).rev() {
            let Site { parent, end, .. } = sites[index];
            sites[parent as usize].end = sites[parent as usize].end.max(end);
        }
        Self { sites }
    }

    fn end(&self, site: u32) -> u32 {
        self.sites[site as usize].end
    }

    fn children(&self, site: u32) -> impl Iterator<Item = u32> + Clone {
        let within = move |child: u32| (child < self.end(site)).then_some(child);
        core::iter::successors(within(site + 1), move |&child| within(self.end(child)))
    }
}

/// Ways to tell nodes apart, the most exacting first.
#[derive(Clone, Copy, Default)]
struct Prints {
    /// The node and all under it, with their settings.
    exact: u64,
    /// The same without settings.
    deep: u64,
    /// The node, and the first leaf under it.
    opening: u64,
    /// Its kind, name and title.
    own: u64,
    first_leaf: u64,
    label: Option<u64>,
}

pub(super) struct Matcher<'a> {
    shapes: &'a [Shape<'a>; 2],
    prints: [Vec<Prints>; 2],
    /// By old site: the new one, or [`NONE`].
    pub twins: Vec<u32>,
    is_taken: Vec<bool>,
    /// Pairs whose children are still to be matched.
    pending: Vec<(u32, u32)>,
}

type Print = fn(&Prints) -> Option<u64>;

const BY_CONTENT: [Print; 4] =
    [|prints| Some(prints.exact), |prints| Some(prints.deep), |prints| Some(prints.opening), |prints| Some(prints.own)];

impl<'a> Matcher<'a> {
    pub(super) fn new(shapes: &'a [Shape<'a>; 2]) -> Self {
        let [old, new] = shapes;
        let (twins, is_taken) = (alloc::vec![NONE; old.sites.len()], alloc::vec![false; new.sites.len()]);
        Self { shapes, prints: [old, new].map(prints), twins, is_taken, pending: Vec::new() }
    }

    /// Matches two trees.
    pub(super) fn pair_trees(&mut self, old_root: u32, new_root: u32) {
        let (old, new) = (old_root..self.shapes[0].end(old_root), new_root..self.shapes[1].end(new_root));
        self.pair(old.clone(), new.clone(), |prints| prints.label);
        self.pair(old.clone().take(1), new.clone().take(1), |prints| Some(prints.own));
        for print in BY_CONTENT {
            self.pair_children();
            self.pair(old.clone(), new.clone(), print);
        }
    }

    fn pair_children(&mut self) {
        let [old, new] = self.shapes;
        while let Some((site, twin)) = self.pending.pop() {
            for print in BY_CONTENT {
                self.pair(old.children(site), new.children(twin), print);
            }
        }
    }

    /// Pairs, in order, the unmatched sites that have the same print.
    fn pair(&mut self, old: impl Iterator<Item = u32>, new: impl Iterator<Item = u32>, print: Print) {
        let mut candidates = BTreeMap::<u64, alloc::collections::VecDeque<u32>>::new();
        for site in new.filter(|&site| !self.is_taken[site as usize]) {
            print(&self.prints[1][site as usize])
                .into_iter()
                .for_each(|print| candidates.entry(print).or_default().push_back(site));
        }
        for site in old {
            let print = print(&self.prints[0][site as usize]).filter(|_| self.twins[site as usize] == NONE);
            if let Some(twin) = print.and_then(|print| candidates.get_mut(&print)?.pop_front()) {
                (self.twins[site as usize], self.is_taken[twin as usize]) = (twin, true);
                self.pending.push((site, twin));
            }
        }
    }
}

fn prints(shape: &Shape<'_>) -> Vec<Prints> {
    // A label is only unique in its own call of its own tree, which the `run` nodes above it tell.
    let mut scopes: Vec<u64> = Vec::with_capacity(shape.sites.len());
    for site in &shape.sites {
        let parent = shape.sites.get(site.parent as usize).map(|parent| (parent.node, scopes[site.parent as usize]));
        scopes.push(match parent {
            Some((run, outer)) if run.kind() == Kind::Run => {
                hash(format_args!("{outer} {} {:?}", run.name(), run.label()))
            }
            parent => parent.map_or(0, |(_, scope)| scope),
        });
    }
    let mut all = alloc::vec![Prints::default(); shape.sites.len()];
    for (index, site) in shape.sites.iter().enumerate().rev() {
        let (node, children) = (site.node, shape.children(index as u32).map(|child| all[child as usize]));
        let own =
            hash(format_args!("{:?} {:?} {:?} {:?}", node.kind(), node.name(), node.title(), node.setting("value")));
        let first_leaf = children.clone().next().map_or(own, |first| first.first_leaf);
        all[index] = Prints {
            exact: children.clone().fold(hash(format_args!("{node}")), |sum, child| mix(sum, child.exact)),
            deep: children.fold(own, |sum, child| mix(sum, child.deep)),
            opening: mix(own, first_leaf),
            own,
            first_leaf,
            label: node.label().map(|label| hash(format_args!("{} {label}", scopes[index]))),
        };
    }
    all
}

fn mix(sum: u64, more: u64) -> u64 {
    crate::random::next(&mut (sum.rotate_left(5) ^ more))
}

/// A collision could only pair two nodes that are not alike, and those must still be compatible.
fn hash(text: fmt::Arguments<'_>) -> u64 {
    struct Hasher(u64);

    impl Write for Hasher {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = text.bytes().fold(self.0, |sum, byte| mix(sum, byte.into()));
            Ok(())
        }
    }

    let mut hasher = Hasher(0);
    _ = hasher.write_fmt(text);
    hasher.0
}
