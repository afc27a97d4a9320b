//! Finds the nearest requests with an R*-tree. The answers do not depend on its shape, so a save need not hold that.

use alloc::{
    collections::{BTreeSet, BinaryHeap},
    vec::Vec,
};
use core::{cmp::Reverse, iter};

use rstar::{
    AABB, Envelope, ParentNode, RStarInsertionStrategy, RTree, RTreeNode, RTreeObject, RTreeParams, SelectionFunction,
};

use super::{
    entry::Entry,
    position::{Distance, Position},
    slab::{Slab, Slot},
};

/// A leaf takes as much room as a branch with its box, so a box of `f64` would make the tree half as large again.
type Bounds = AABB<Position>;

/// A node's `Vec` doubles as it grows. These sizes split 16 children into 8 and 8, so it doubles to just what it needs.
#[derive(Clone)]
struct NodeSizes;

impl RTreeParams for NodeSizes {
    const MIN_SIZE: usize = 8;
    const MAX_SIZE: usize = 15;
    const REINSERTION_COUNT: usize = 5;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// Requests that have a position, by where that is.
#[derive(Clone, Default)]
pub(super) struct Places {
    /// Each point once, so that a thousand requests at one stockpile are no more to search than one. It is made for
    /// the first request, since even an empty tree allocates.
    tree: Option<RTree<Leaf, NodeSizes>>,
    /// The requests at a point besides the one in its leaf, by ticket.
    others: BTreeSet<(Point, u64, Slot)>,
}

impl Places {
    pub(super) fn insert(&mut self, slot: Slot, entries: &Slab<Entry>) {
        let (point, tree) = (Point::of(&entries[slot]), self.tree.get_or_insert_with(RTree::new_with_params));
        if tree.locate_with_selection_function(point).next().is_some() {
            self.others.insert((point, entries[slot].ticket, slot));
        } else {
            tree.insert(Leaf { point, slot });
        }
    }

    pub(super) fn remove(&mut self, slot: Slot, entries: &Slab<Entry>) {
        let point = Point::of(&entries[slot]);
        if self.others.remove(&(point, entries[slot].ticket, slot)) {
            return;
        }
        let heir = self.first_other(point, 0, Slot::FIRST);
        let Some(tree) = &mut self.tree else { return };
        if let Some((ticket, slot)) = heir
            && let Some(leaf) = tree.locate_with_selection_function_mut(point).next()
        {
            self.others.remove(&(point, ticket, slot));
            leaf.slot = slot;
        } else {
            tree.remove_with_selection_function(point);
        }
    }

    /// The requests by their distance from `origin` and then by ticket, starting at `from`.
    ///
    /// The iterator that rstar has cannot start in the middle, and leaves ties to the shape of the tree.
    pub(super) fn nearest<'a>(
        &'a self,
        entries: &'a Slab<Entry>,
        origin: Position,
        from: (Distance, u64),
    ) -> impl Iterator<Item = (Distance, &'a Entry)> {
        let (nodes, open) = (Vec::with_capacity(64), BinaryHeap::with_capacity(96));
        let mut walk = Walk { places: self, entries, origin, from, nodes, open };
        if let Some(tree) = &self.tree {
            walk.unpack(tree.root());
        }
        iter::from_fn(move || walk.next())
    }

    /// The first of the others at a point, starting at this ticket and slot.
    fn first_other(&self, point: Point, ticket: u64, slot: Slot) -> Option<(u64, Slot)> {
        let &(at, ticket, slot) = self.others.range((point, ticket, slot)..).next()?;
        (at == point).then_some((ticket, slot))
    }
}

/// The bits of a position, which can be sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point([u32; 3]);

impl Point {
    fn of(entry: &Entry) -> Self {
        Self(entry.request.coordinates().map(f32::to_bits))
    }

    fn position(self) -> Position {
        self.0.map(f32::from_bits)
    }
}

impl SelectionFunction<Leaf> for Point {
    fn should_unpack_parent(&self, bounds: &Bounds) -> bool {
        bounds.contains_point(&self.position())
    }

    fn should_unpack_leaf(&self, leaf: &Leaf) -> bool {
        leaf.point == *self
    }
}

/// A point, and any one of the requests there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Leaf {
    point: Point,
    slot: Slot,
}

impl RTreeObject for Leaf {
    type Envelope = Bounds;

    /// The tree sorts boxes by volume. On flat ground none would have any, unless a point has a little size. That
    /// grows with the coordinate, or rounding would lose it.
    fn envelope(&self) -> Bounds {
        let lower = self.point.position();
        AABB::from_bounds(lower, lower.map(|coordinate| coordinate + (1e-4 + coordinate.abs() * f32::EPSILON)))
    }
}

/// A walk through the tree that always takes the nearest step.
struct Walk<'a> {
    places: &'a Places,
    entries: &'a Slab<Entry>,
    origin: Position,
    from: (Distance, u64),
    nodes: Vec<&'a ParentNode<Leaf>>,
    open: BinaryHeap<Reverse<(Distance, Step)>>,
}

/// At one distance nodes and leaves come first, since they may hold an earlier ticket.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// An index into the walk's nodes.
    Node(usize),
    /// Most are never reached, so their tickets are not looked up until then.
    Leaf(Leaf),
    Request {
        ticket: u64,
        slot: Slot,
        is_other: bool,
    },
}

impl<'a> Walk<'a> {
    fn next(&mut self) -> Option<(Distance, &'a Entry)> {
        loop {
            match self.open.pop()?.0 {
                (_, Step::Node(index)) => self.unpack(self.nodes[index]),
                (distance, Step::Leaf(Leaf { point, slot })) => {
                    let ticket = self.entries[slot].ticket;
                    let from = if distance == self.from.0 { self.from.1 } else { 0 };
                    if ticket >= from {
                        self.open.push(Reverse((distance, Step::Request { ticket, slot, is_other: false })));
                    }
                    self.add_other(distance, point, from, Slot::FIRST);
                }
                (distance, Step::Request { ticket, slot, is_other }) => {
                    let entry = &self.entries[slot];
                    if is_other {
                        self.add_other(distance, Point::of(entry), ticket, slot.next());
                    }
                    return Some((distance, entry));
                }
            }
        }
    }

    fn unpack(&mut self, parent: &'a ParentNode<Leaf>) {
        let least = self.from.0;
        for child in parent.children() {
            match child {
                RTreeNode::Parent(node) => {
                    let (nearest, farthest) = distances(self.origin, &node.envelope());
                    if farthest >= least {
                        self.open.push(Reverse((nearest, Step::Node(self.nodes.len()))));
                        self.nodes.push(node);
                    }
                }
                &RTreeNode::Leaf(leaf) => {
                    let distance = Distance::between(self.origin, leaf.point.position());
                    if distance >= least {
                        self.open.push(Reverse((distance, Step::Leaf(leaf))));
                    }
                }
            }
        }
    }

    fn add_other(&mut self, distance: Distance, point: Point, ticket: u64, slot: Slot) {
        if let Some((ticket, slot)) = self.places.first_other(point, ticket, slot) {
            self.open.push(Reverse((distance, Step::Request { ticket, slot, is_other: true })));
        }
    }
}

/// How far the nearest and the farthest point of a box are.
fn distances(origin: Position, bounds: &Bounds) -> (Distance, Distance) {
    let [origin, lower, upper] = [origin, bounds.lower(), bounds.upper()].map(|position| position.map(f64::from));
    let gaps = [0, 1, 2].map(|axis| (lower[axis] - origin[axis], origin[axis] - upper[axis]));
    let nearest = gaps.map(|(below, above)| below.max(above).max(0.0));
    (Distance::of(nearest), Distance::of(gaps.map(|(below, above)| below.min(above))))
}
