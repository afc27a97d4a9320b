//! Finds the nearest requests with an R*-tree. The answers do not depend on its shape, so a save need not hold that.

use alloc::{
    collections::{BTreeSet, BinaryHeap},
    vec::Vec,
};
use core::{cmp::Reverse, iter};

use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject, SelectionFunction};

use super::position::{Distance, Position};

type Bounds = AABB<[f64; 3]>;

/// The tickets of requests, by where those are.
#[derive(Clone, Default)]
pub(super) struct Places {
    /// Each point once, so that a thousand requests at one stockpile are no more to search than one.
    tree: RTree<Point>,
    tickets: BTreeSet<(Point, u64)>,
}

impl Places {
    pub(super) fn insert(&mut self, position: Position, ticket: u64) {
        let point = Point(position.map(f32::to_bits));
        if self.first_ticket(point, 0).is_none() {
            self.tree.insert(point);
        }
        self.tickets.insert((point, ticket));
    }

    pub(super) fn remove(&mut self, position: Position, ticket: u64) {
        let point = Point(position.map(f32::to_bits));
        self.tickets.remove(&(point, ticket));
        if self.first_ticket(point, 0).is_none() {
            self.tree.remove_with_selection_function(point);
        }
    }

    /// The tickets by their distance from `origin` and then by number, starting at `from`.
    ///
    /// The iterator that rstar has cannot start in the middle, and leaves ties to the shape of the tree.
    pub(super) fn nearest(&self, origin: Position, from: (Distance, u64)) -> impl Iterator<Item = (Distance, u64)> {
        let (nodes, open) = (Vec::with_capacity(32), BinaryHeap::with_capacity(32));
        let mut walk = Walk { places: self, origin, from, nodes, open };
        walk.unpack(self.tree.root());
        iter::from_fn(move || walk.next())
    }

    fn first_ticket(&self, point: Point, from: u64) -> Option<u64> {
        self.tickets.range((point, from)..=(point, u64::MAX)).next().map(|&(_, ticket)| ticket)
    }
}

/// The bits of a position, which can be sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point([u32; 3]);

impl Point {
    fn position(self) -> Position {
        self.0.map(f32::from_bits)
    }
}

impl RTreeObject for Point {
    type Envelope = Bounds;

    /// The tree sorts boxes by volume. On flat ground none would have any, unless a point has a little size.
    fn envelope(&self) -> Bounds {
        AABB::from_center(self.position().map(f64::from), 1e-4)
    }
}

impl SelectionFunction<Self> for Point {
    fn should_unpack_parent(&self, bounds: &Bounds) -> bool {
        rstar::Envelope::contains_point(bounds, &self.position().map(f64::from))
    }

    fn should_unpack_leaf(&self, leaf: &Self) -> bool {
        leaf == self
    }
}

/// A walk through the tree that always takes the nearest step.
struct Walk<'a> {
    places: &'a Places,
    origin: Position,
    from: (Distance, u64),
    nodes: Vec<&'a ParentNode<Point>>,
    open: BinaryHeap<Reverse<(Distance, Step)>>,
}

/// At one distance nodes and points come first, since they may hold an earlier ticket.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// An index into the walk's nodes.
    Node(usize),
    /// Most are never reached, so their tickets are not looked up until then.
    Point(Point),
    Ticket(u64, Point),
}

impl<'a> Walk<'a> {
    fn next(&mut self) -> Option<(Distance, u64)> {
        loop {
            match self.open.pop()?.0 {
                (_, Step::Node(index)) => self.unpack(self.nodes[index]),
                (distance, Step::Point(point)) => {
                    self.add_ticket(distance, point, if distance == self.from.0 { self.from.1 } else { 0 });
                }
                (distance, Step::Ticket(ticket, point)) => {
                    if let Some(later) = ticket.checked_add(1) {
                        self.add_ticket(distance, point, later);
                    }
                    return Some((distance, ticket));
                }
            }
        }
    }

    fn unpack(&mut self, parent: &'a ParentNode<Point>) {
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
                &RTreeNode::Leaf(point) => {
                    let distance = Distance::between(self.origin, point.position());
                    if distance >= least {
                        self.open.push(Reverse((distance, Step::Point(point))));
                    }
                }
            }
        }
    }

    fn add_ticket(&mut self, distance: Distance, point: Point, from: u64) {
        if let Some(ticket) = self.places.first_ticket(point, from) {
            self.open.push(Reverse((distance, Step::Ticket(ticket, point))));
        }
    }
}

/// How far the nearest and the farthest point of a box are.
fn distances(origin: Position, bounds: &Bounds) -> (Distance, Distance) {
    let (origin, lower, upper) = (origin.map(f64::from), bounds.lower(), bounds.upper());
    let gaps = [0, 1, 2].map(|axis| (lower[axis] - origin[axis], origin[axis] - upper[axis]));
    let nearest = gaps.map(|(below, above)| below.max(above).max(0.0));
    (Distance::of(nearest), Distance::of(gaps.map(|(below, above)| below.min(above))))
}
