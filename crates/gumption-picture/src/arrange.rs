//! Places a picture in which trees hold state charts, whose states hold trees again.

use crate::{
    chart::{Chart, Graph, Line},
    geometry::{Point, Rect, Size},
    layout::{self, COLUMN_GAP, Item},
};

/// Between a state's frame and its branch, and between a chart's frame and its states.
const STATE_INSET: i32 = 12;
const CHART_INSET: i32 = 28;
const LEAST_STATE_WIDTH: i32 = 160;
const ANY_STATE: Size = Size { width: 104, height: 34 };
/// Around the text of a line's label. Its number is on the left.
const LABEL_LEFT: i32 = 23;
const LABEL_RIGHT: i32 = 6;
const LABEL_PADDING: i32 = 3;
const GUARD_INDENT: i32 = 9;

/// Something to be placed. Figures come in document order, and one with no parent starts a new tree.
#[derive(Clone, Copy)]
pub struct Figure {
    /// An earlier figure.
    pub parent: Option<usize>,
    /// How it holds its children.
    pub form: Form,
    /// Of its own text, with any padding.
    pub size: Size,
}

/// What a figure is drawn as.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A box with its children on its right.
    Card,
    /// The heading of a frame. Its children are states, and the lines from any state.
    Chart,
    /// A frame around its children, but for its lines.
    State {
        /// Whether its chart starts there.
        is_first: bool,
    },
    /// An arrow, whose label holds its guard.
    Line {
        /// A state of the same chart.
        to: usize,
    },
    /// A row of a label, with its children indented under it.
    Guard,
}

/// Where a figure goes.
#[derive(Clone, Default)]
pub struct Placed {
    /// A card, the heading of a frame, or a whole label.
    pub own: Rect,
    /// Of a chart or a state.
    pub frame: Option<Rect>,
    /// Where a chart's lines from any state start, if it has some.
    pub any_state: Option<Rect>,
    /// A line's corners, from start to tip.
    pub route: Vec<Point>,
}

impl Placed {
    fn whole(&self) -> Size {
        let Rect { width, height, .. } = self.frame.unwrap_or(self.own);
        Size { width, height }
    }

    fn shift(&mut self, by: Point) {
        self.own = self.own.moved(by);
        [&mut self.frame, &mut self.any_state].into_iter().flatten().for_each(|rect| *rect = rect.moved(by));
        self.route.iter_mut().for_each(|[x, y]| (*x, *y) = (*x + by[0], *y + by[1]));
    }
}

/// A place for each figure.
pub fn arrange(figures: &[Figure]) -> Vec<Placed> {
    // The chart, state or label that each figure is directly in, and those that are in each. The last is the page.
    let (page, mut holders, mut contents) = (figures.len(), Vec::new(), vec![Vec::new(); figures.len() + 1]);
    for (index, figure) in figures.iter().enumerate() {
        holders.push(figure.parent.map_or(page, |parent| match (figures[parent].form, figure.form) {
            (Form::Card | Form::Guard, _) | (Form::State { .. }, Form::Line { .. }) => holders[parent],
            _ => parent,
        }));
        contents[holders[index]].push(index);
    }
    let at_zero = |figure: &Figure| Placed { own: Rect::at([0, 0], figure.size), ..Placed::default() };
    let mut scene = Scene { figures, placed: figures.iter().map(at_zero).collect() };
    // Sizes are known from the inside out, and places from the outside in.
    for (index, figure) in figures.iter().enumerate().rev() {
        match figure.form {
            Form::Card | Form::Guard => {}
            Form::Chart => scene.fill_chart(index, &contents[index]),
            Form::State { .. } => scene.fill_state(index, &contents[index]),
            Form::Line { .. } => scene.fill_label(index, &contents[index]),
        }
    }
    scene.place_trees(&contents[page], None);
    for (index, holder) in holders.into_iter().enumerate().filter(|&(_, holder)| holder != page) {
        let Rect { left, top, .. } = scene.placed[holder].own;
        scene.placed[index].shift([left, top]);
    }
    scene.placed
}

struct Scene<'a> {
    figures: &'a [Figure],
    placed: Vec<Placed>,
}

impl Scene<'_> {
    /// In a state the trees are one group, which starts at `corner`.
    fn place_trees(&mut self, members: &[usize], corner: Option<Point>) {
        let group = corner.map(|_| Item::default());
        let first = usize::from(group.is_some());
        let item = |&member: &usize| {
            let (Figure { parent, size, .. }, whole) = (&self.figures[member], self.placed[member].whole());
            let parent = parent.map(|parent| members.binary_search(&parent).map_or(0, |at| at + first));
            let [width, height, overhang] = [whole.width, size.height, whole.height - size.height].map(|n| n as usize);
            Item { parent, width, height, overhang }
        };
        let items: Vec<_> = group.into_iter().chain(members.iter().map(item)).collect();
        let [left, top] = corner.map_or([0, 0], |[left, top]| [left - COLUMN_GAP as i32, top]);
        for (&member, place) in members.iter().zip(&layout::place(&items)[first..]) {
            let half = self.figures[member].size.height / 2;
            self.placed[member].shift([left + place.left as i32, top + place.middle as i32 - half]);
        }
    }

    fn fill_state(&mut self, state: usize, members: &[usize]) {
        let heading = self.figures[state].size;
        self.place_trees(members, Some([STATE_INSET, heading.height + STATE_INSET]));
        let mut size = Size { width: heading.width.max(LEAST_STATE_WIDTH), ..heading };
        for member in members.iter().map(|&member| &self.placed[member]) {
            let whole = member.frame.unwrap_or(member.own);
            size.width = size.width.max(whole.right() + STATE_INSET);
            size.height = size.height.max(whole.bottom() + STATE_INSET);
        }
        self.placed[state].frame = Some(Rect::at([0, 0], size));
    }

    fn fill_label(&mut self, line: usize, rows: &[usize]) {
        let own = self.figures[line].size;
        let (mut right, mut top) = (LABEL_LEFT + own.width, LABEL_PADDING + own.height);
        for &row in rows {
            let above = self.figures[row].parent.filter(|&parent| parent != line);
            let left = above.map_or(LABEL_LEFT, |above| self.placed[above].own.left + GUARD_INDENT);
            self.placed[row].shift([left, top]);
            (right, top) = (right.max(self.placed[row].own.right()), self.placed[row].own.bottom());
        }
        self.placed[line].own = Rect::at([0, 0], Size { width: right + LABEL_RIGHT, height: top + LABEL_PADDING });
    }

    fn fill_chart(&mut self, chart: usize, members: &[usize]) {
        let figures = self.figures;
        let (lines, states): (Vec<usize>, Vec<usize>) =
            members.iter().partition(|&&member| matches!(figures[member].form, Form::Line { .. }));
        // "Any state" comes before the others, and stands for the chart itself.
        let any = lines.iter().any(|&line| figures[line].parent == Some(chart)).then_some(chart);
        let ends: Vec<_> = any.into_iter().chain(states).collect();
        let end = |figure: usize| ends.binary_search(&figure).unwrap_or_default();
        let line = |&line: &usize| match figures[line] {
            Figure { parent: Some(from), form: Form::Line { to }, .. } => {
                Some(Line { from: end(from), to: end(to), label: self.placed[line].whole() })
            }
            _ => None,
        };
        let laid = Chart::of(&Graph {
            states: ends.iter().map(|&end| if end == chart { ANY_STATE } else { self.placed[end].whole() }).collect(),
            start: ends.iter().position(|&end| figures[end].form == Form::State { is_first: true }),
            lines: lines.iter().filter_map(line).collect(),
        });

        for (&end, rect) in ends.iter().zip(laid.states) {
            if end == chart {
                self.placed[chart].any_state =
                    Some(rect.moved([CHART_INSET, figures[chart].size.height + STATE_INSET]));
            } else {
                self.placed[end].own = Rect { height: figures[end].size.height, ..rect };
                self.placed[end].frame = Some(rect);
            }
        }
        for ((&line, own), route) in lines.iter().zip(laid.labels).zip(laid.routes) {
            self.placed[line] = Placed { own, route, ..Placed::default() };
        }
        let heading = figures[chart].size;
        members.iter().for_each(|&member| self.placed[member].shift([CHART_INSET, heading.height + STATE_INSET]));
        let width = laid.size.width.max(heading.width) + 2 * CHART_INSET;
        let height = heading.height + STATE_INSET + laid.size.height + CHART_INSET;
        self.placed[chart].frame = Some(Rect::at([0, 0], Size { width, height }));
    }
}
