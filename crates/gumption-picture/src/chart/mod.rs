//! Lays out a state chart, so that no state, label or arrow covers another.
//!
//! States stand in rows, from the top down in written order. An arrow is one straight vertical run, which carries its
//! label, and a bend or two at each end. Rows and order follow from the lines alone, so a change to a label or a branch
//! only makes room.

mod columns;
mod order;
mod routes;
mod rows;

use crate::geometry::{Point, Rect, Size};

/// A larger `states` node is drawn as a tree. Its chart could not be read, and would be slow to lay out.
pub const MOST_STATES: usize = 150;
/// The same for its lines.
pub const MOST_LINES: usize = 450;

/// Left of the first state, for its mark.
const START: i32 = 32;
/// From the middle of a line to its own state to either of its strands.
const LOOP: i32 = 11;

/// What is to be laid out.
pub struct Graph {
    /// The least size of each, in written order.
    pub states: Vec<Size>,
    /// The state that is marked as the first.
    pub start: Option<usize>,
    /// In written order.
    pub lines: Vec<Line>,
}

/// An arrow between two states, or from one to itself.
#[derive(Clone, Copy)]
pub struct Line {
    /// Where it starts.
    pub from: usize,
    /// Where it points.
    pub to: usize,
    /// The room for its label.
    pub label: Size,
}

/// Where everything goes. Its top left corner is at zero.
pub struct Chart {
    /// Of the whole.
    pub size: Size,
    /// A state with many arrows may have grown.
    pub states: Vec<Rect>,
    /// For each line.
    pub labels: Vec<Rect>,
    /// For each line, its corners from start to tip.
    pub routes: Vec<Vec<Point>>,
}

impl Chart {
    /// The same graph always has the same chart.
    pub fn of(graph: &Graph) -> Self {
        let rows = rows::Rows::of(graph);
        let order = order::untangled(graph, &rows);
        let columns = columns::Columns::of(graph, &rows, &order);
        routes::draw(graph, &rows, &columns)
    }
}
