//! Places the ordered states and arrows across the page. Arrows pull their states into line, and neighbours keep apart.

use std::collections::BTreeMap;

use super::{
    Graph, LOOP, Line, START,
    rows::{GAP_ROOM, Rows},
};

/// Between two arrows side by side.
pub(super) const PITCH: i32 = 14;
/// From a state's corner to the nearest arrow that meets its top or its bottom.
pub(super) const CORNER: i32 = 14;
/// From a state's side to an arrow that passes it, or turns into it.
pub(super) const CLEARANCE: i32 = 22;
const STATE_GAP: i32 = 32;
/// A state that is this close to standing under its neighbour is put there.
const SNAP: i32 = 90;
const WIDE: i32 = 640;
const PULLS: u32 = 100;

pub(super) struct Columns {
    /// For each block.
    pub middles: Vec<i32>,
    /// For each state.
    pub widths: Vec<i32>,
    /// For each line, which tier of its gap has its label. A crowded gap has several, one above the other.
    pub tiers: Vec<usize>,
}

/// The middles of two blocks must be so far apart.
struct Spacing {
    left: usize,
    right: usize,
    least: i32,
}

impl Columns {
    pub(super) fn of(graph: &Graph, rows: &Rows, order: &[usize]) -> Self {
        let mut columns = Self { middles: Vec::new(), widths: widths(graph, rows), tiers: tiers(graph, rows, order) };
        let spacings = columns.spacings(graph, rows, order);
        columns.middles = settle(graph, rows, &spacings);
        columns.align_states(rows, &spacings);
        columns.meet_arrows(graph, &spacings);
        columns.straighten(graph, &spacings);
        columns
    }

    /// A state's left and right edge.
    pub(super) fn sides(&self, state: usize) -> [i32; 2] {
        let left = self.middles[state] - self.widths[state] / 2;
        [left, left + self.widths[state]]
    }

    /// In the order of their left blocks.
    fn spacings(&self, graph: &Graph, rows: &Rows, order: &[usize]) -> Vec<Spacing> {
        let (states, mut least) = (graph.states.len(), BTreeMap::new());
        // `reach` is how far a block extends to its left and to its right, if it is there at all.
        let mut keep_apart = |gap: i32, reach: &dyn Fn(usize) -> Option<[i32; 2]>| {
            let present: Vec<_> = (0..order.len()).filter_map(|place| Some((place, reach(order[place])?))).collect();
            for &[(left, [_, out]), (right, [back, _])] in present.array_windows() {
                let gap = [gap, CLEARANCE, STATE_GAP][[left, right].iter().filter(|&&at| order[at] < states).count()];
                let known = least.entry((left, right)).or_insert(0);
                *known = (out + gap + back).max(*known);
            }
        };
        for row in 0..rows.count {
            keep_apart(PITCH, &|block| match block.checked_sub(states) {
                Some(line) => {
                    let gaps = rows.gaps(graph.lines[line]);
                    (gaps.start < row && row < gaps.end).then_some([0; 2])
                }
                None => {
                    let (half, mark) = (self.widths[block] / 2, if graph.start == Some(block) { START } else { 0 });
                    (rows.of_state[block] == row).then_some([half + mark, half])
                }
            });
            let labelled = (0..graph.lines.len()).filter(|&line| rows.of_label[line] == row);
            for tier in 0..=labelled.map(|line| self.tiers[line]).max().unwrap_or(0) {
                keep_apart(PITCH, &|block| {
                    let index = block.checked_sub(states)?;
                    let line = graph.lines[index];
                    let bare = if line.from == line.to { LOOP } else { 0 };
                    let has_label = (rows.of_label[index], self.tiers[index]) == (row, tier);
                    let half = if has_label { bare.max((line.label.width + 1) / 2) } else { bare };
                    rows.gaps(line).contains(&row).then_some([half; 2])
                });
            }
        }
        let spacing = |((left, right), least)| Spacing { left: order[left], right: order[right], least };
        least.into_iter().map(spacing).collect()
    }

    /// As far as there is room, a state with one arrow stands over it, and a wide one starts at its first arrow.
    fn meet_arrows(&mut self, graph: &Graph, spacings: &[Spacing]) {
        let states = self.widths.len();
        for state in 0..states {
            let own = graph.lines.iter().zip(&self.middles[states..]);
            let own: Vec<_> = own.filter(|(line, _)| line.from == state || line.to == state).map(|(_, &x)| x).collect();
            let (now, half) = (self.middles[state], self.widths[state] / 2);
            let wanted = match own.iter().min() {
                Some(first) if 2 * half > WIDE => now.max(first - 4 * CORNER + half),
                Some(&only) if own.len() == 1 && (only - now).abs() > half - CORNER => only,
                _ => continue,
            };
            self.middles[state] = spacings.iter().fold(wanted, |x, &Spacing { left, right, least }| match state {
                _ if state == left => x.min(self.middles[right] - least),
                _ if state == right => x.max(self.middles[left] + least),
                _ => x,
            });
        }
    }

    /// Boxes that are almost in line look like a mistake.
    fn align_states(&mut self, rows: &Rows, spacings: &[Spacing]) {
        let mut states: Vec<_> = (0..self.widths.len()).collect();
        states.sort_by_key(|&state| rows.of_state[state]);
        for (done, &state) in states.iter().enumerate() {
            let own = self.middles[state];
            let above = states[..done].iter().filter(|&&other| rows.of_state[other] + 1 == rows.of_state[state]);
            let nearest = above.map(|&other| self.middles[other]).min_by_key(|middle| middle.abs_diff(own));
            let Some(wanted) = nearest.filter(|middle| (middle - own).abs() <= SNAP) else { continue };
            let middles = shoved(&self.middles, state, wanted, spacings);
            if states[..done].iter().all(|&other| middles[other] == self.middles[other]) {
                self.middles = middles;
            }
        }
    }

    /// Moves arrows to where they need the fewest bends: over their states, or else well clear of them.
    fn straighten(&mut self, graph: &Graph, spacings: &[Spacing]) {
        let states = graph.states.len();
        for (block, &line) in (states..).zip(&graph.lines) {
            let (now, strand) = (self.middles[block], if line.from == line.to { LOOP } else { 0 });
            let ends = [line.from, line.to];
            let edges = ends.map(|state| self.sides(state)).into_iter().flat_map(|[left, right]| {
                [left - CLEARANCE, left + CORNER + strand, right - CORNER - strand, right + CLEARANCE]
            });
            let spots = edges.chain(ends.map(|state| self.middles[state]));
            let better = spots.filter(|&x| self.flaws(line, x) + (x - now).abs() < self.flaws(line, now));
            let cost = |middles: &Vec<i32>| {
                let lines = graph.lines.iter().zip(&middles[states..]).zip(&self.middles[states..]);
                let moved = lines.filter(|&((_, new), old)| new != old);
                moved
                    .map(|((&line, &new), &old)| self.flaws(line, new) - self.flaws(line, old) + (new - old).abs())
                    .sum()
            };
            let moves = better.map(|x| shoved(&self.middles, block, x, spacings));
            let moves = moves.filter(|middles| middles[..states] == self.middles[..states]);
            let best: Option<(i32, _)> = moves.map(|middles| (cost(&middles), middles)).min();
            if let Some((..0, middles)) = best {
                self.middles = middles;
            }
        }
    }

    /// How far it is worth moving arrows, in pixels, to spare a line the bends that it has with its run at `x`.
    fn flaws(&self, line: Line, x: i32) -> i32 {
        let strand = if line.from == line.to { LOOP } else { 0 };
        let at_end = |state: usize| {
            let [left, right] = self.sides(state);
            match (left - x).max(x - right) + strand {
                _ if x == self.middles[state] => 0,
                outside if outside <= -CORNER => 15,
                outside if outside >= CLEARANCE && strand == 0 => 70,
                _ => 250,
            }
        };
        at_end(line.from) + at_end(line.to)
    }
}

/// With one block moved, and others out of its way.
fn shoved(middles: &[i32], block: usize, to: i32, spacings: &[Spacing]) -> Vec<i32> {
    let mut shoved = middles.to_vec();
    shoved[block] = to;
    if to > middles[block] {
        push_right(&mut shoved, spacings);
    } else {
        push_left(&mut shoved, spacings);
    }
    shoved
}

/// Even, and wide enough for all the arrows that may meet one edge.
fn widths(graph: &Graph, rows: &Rows) -> Vec<i32> {
    let mut ends = vec![[0; 2]; graph.states.len()];
    for line in &graph.lines {
        for (own, other) in [(line.from, line.to), (line.to, line.from)] {
            ends[own][usize::from(rows.of_state[other] >= rows.of_state[own])] += 1;
        }
    }
    let widths = graph.states.iter().zip(ends).map(|(size, [up, down])| size.width.max(PITCH * (up.max(down) + 1)));
    widths.map(|width| width + width % 2).collect()
}

fn tiers(graph: &Graph, rows: &Rows, order: &[usize]) -> Vec<usize> {
    let (mut widths, mut seen) = (vec![0; rows.count], vec![0; rows.count]);
    graph.lines.iter().zip(&rows.of_label).for_each(|(line, &gap)| widths[gap] += line.label.width);
    let mut tiers = vec![0; graph.lines.len()];
    for line in order.iter().filter_map(|block| block.checked_sub(graph.states.len())) {
        let gap = rows.of_label[line];
        tiers[line] = seen[gap] % if widths[gap] > GAP_ROOM + GAP_ROOM / 4 { 2 } else { 1 };
        seen[gap] += 1;
    }
    tiers
}

/// Pulls each block towards those that it is joined to, ever more gently, and in between pushes neighbours apart.
fn settle(graph: &Graph, rows: &Rows, spacings: &[Spacing]) -> Vec<i32> {
    let count = graph.states.len() + graph.lines.len();
    let (mut packed_left, mut packed_right) = (vec![0; count], vec![0; count]);
    push_right(&mut packed_left, spacings);
    push_left(&mut packed_right, spacings);
    let mut middles: Vec<_> = packed_left.iter().zip(packed_right).map(|(a, b)| f64::from(a + b) / 2.0).collect();

    // A long arrow pulls less, so it is the one that goes round. The least weight keeps loose parts together.
    let mut weights = vec![0.02; count];
    let springs: Vec<_> = (graph.states.len()..)
        .zip(&graph.lines)
        .flat_map(|(block, &line)| {
            [line.from, line.to].map(|end| (block, end, 1.0 / rows.gaps(line).len().pow(2) as f64))
        })
        .collect();
    for &(line, state, weight) in &springs {
        weights[line] += weight;
        weights[state] += weight;
    }
    for pull in (0..PULLS).rev() {
        let mut sums = vec![0.0; count];
        for &(line, state, weight) in &springs {
            sums[line] += weight * middles[state];
            sums[state] += weight * middles[line];
        }
        let strength = 0.8 * (f64::from(pull) / f64::from(PULLS)).powi(2);
        (0..count).for_each(|block| middles[block] += strength * (sums[block] / weights[block] - middles[block]));
        for &Spacing { left, right, least } in spacings.iter().chain(spacings.iter().rev()) {
            let push = (f64::from(least) - middles[right] + middles[left]).max(0.0) / (weights[left] + weights[right]);
            middles[left] -= push * weights[right];
            middles[right] += push * weights[left];
        }
    }
    let mut middles: Vec<_> = middles.into_iter().map(|middle| middle.round() as i32).collect();
    push_right(&mut middles, spacings);
    middles
}

fn push_right(middles: &mut [i32], spacings: &[Spacing]) {
    for &Spacing { left, right, least } in spacings {
        middles[right] = middles[right].max(middles[left] + least);
    }
}

fn push_left(middles: &mut [i32], spacings: &[Spacing]) {
    for &Spacing { left, right, least } in spacings.iter().rev() {
        middles[left] = middles[left].min(middles[right] - least);
    }
}
