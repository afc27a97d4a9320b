//! Gives each state a row, and each label a gap between two rows.

use std::ops::Range;

use super::{Graph, Line};

/// The width of labels after which a gap is crowded.
pub(super) const GAP_ROOM: i32 = 480;

pub(super) struct Rows {
    pub count: usize,
    /// For each state. The two ends of a line are never in one row, unless they are one state.
    pub of_state: Vec<usize>,
    /// For each line, the row under which its label stands.
    pub of_label: Vec<usize>,
}

impl Rows {
    pub(super) fn of(graph: &Graph) -> Self {
        let of_state = rank(graph);
        let count = of_state.iter().max().map_or(0, |last| last + 1);
        let mut rows = Self { count, of_state, of_label: vec![0; graph.lines.len()] };
        rows.spread_labels(graph);
        rows
    }

    /// The rows under which a line runs.
    pub(super) fn gaps(&self, line: Line) -> Range<usize> {
        let (from, to) = (self.of_state[line.from], self.of_state[line.to]);
        from.min(to)..from.max(to).max(from.min(to) + 1)
    }

    /// A label stands as near to the start of its line as there is room. Short lines have no choice, so they go first.
    fn spread_labels(&mut self, graph: &Graph) {
        let (mut taken, mut lines) = (vec![0; self.count], graph.lines.iter().copied().enumerate().collect::<Vec<_>>());
        lines.sort_by_key(|&(_, line)| self.gaps(line).len());
        for (index, line) in lines {
            let distance = |gap: usize| (2 * gap + 1).abs_diff(2 * self.of_state[line.from]);
            let crowding = |gap: usize| (taken[gap] + line.label.width).max(GAP_ROOM);
            let gap = self.gaps(line).min_by_key(|&gap| (crowding(gap), distance(gap))).unwrap_or_default();
            taken[gap] += line.label.width;
            self.of_label[index] = gap;
        }
    }
}

/// A state goes in the first row with room that is under all the earlier states that it has a line with.
fn rank(graph: &Graph) -> Vec<usize> {
    let count = graph.states.len();
    let (mut earlier, mut later) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for &Line { from, to, .. } in graph.lines.iter().filter(|line| line.from != line.to) {
        earlier[from.max(to)].push(from.min(to));
        later[from.min(to)].push(from.max(to));
    }
    let (room, mut rows, mut filled) = (count.isqrt().max(3), Vec::<usize>::new(), vec![0; count + 1]);
    for above in &earlier {
        let first = above.iter().map(|&state| rows[state] + 1).max().unwrap_or(0);
        let row = (first..count).find(|&row| filled[row] < room).unwrap_or(count);
        filled[row] += 1;
        rows.push(row);
    }
    // One that nothing holds up sinks to its neighbours.
    for state in (0..count).rev().filter(|&state| earlier[state].is_empty() && Some(state) != graph.start) {
        let floor = later[state].iter().map(|&other| rows[other]).min().unwrap_or(0);
        if let Some(row) = (rows[state] + 1..floor).rfind(|&row| filled[row] < room) {
            filled[rows[state]] -= 1;
            filled[row] += 1;
            rows[state] = row;
        }
    }
    rows
}
