//! Orders states and arrows from left to right, for few crossings.
//!
//! Each state, and the whole vertical run of each arrow, is a **block**: first the states, then the lines. Every block in
//! turn is tried at every place in one list, and moves only for fewer crossings. This is known as global sifting.

use std::{cmp::Ordering, collections::BTreeMap, mem::replace};

use super::{Graph, rows::Rows};

const MOST_ROUNDS: usize = 8;
/// The swaps after which no further round begins.
const MOST_SWAPS: usize = 300_000;

/// A row is level `2 * row`, and the gap under it the next.
struct Block {
    /// Its top level and its bottom one.
    levels: [usize; 2],
    /// The blocks that it is joined to, at its top and at its bottom.
    joined: [Vec<usize>; 2],
}

/// All blocks, from left to right. Sifting can get stuck, so it gets a second start if there are crossings left.
pub(super) fn untangled(graph: &Graph, rows: &Rows) -> Vec<usize> {
    let blocks = blocks(graph, rows);
    let rounds = (MOST_SWAPS / blocks.len().pow(2).max(1)).clamp(1, MOST_ROUNDS);
    let first = sifted(by_neighbours(graph, rows), &blocks, rounds);
    let left = if rounds > 1 { crossings(&first, &blocks) } else { 0 };
    let second = (left > 0).then(|| sifted(depth_first(graph.states.len(), &blocks), &blocks, rounds));
    second.filter(|second| crossings(second, &blocks) < left).unwrap_or(first)
}

fn sifted(mut order: Vec<usize>, blocks: &[Block], rounds: usize) -> Vec<usize> {
    let mut places = places(&order);
    for _ in 0..rounds {
        // The last written gives way first, so that what is added leaves the rest alone if it can.
        let moves = (0..blocks.len()).rev().filter(|&block| sift(block, blocks, &mut order, &mut places));
        if moves.count() == 0 {
            break;
        }
    }
    order
}

fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &block)| places[block] = place);
    places
}

fn crossings(order: &[usize], blocks: &[Block]) -> usize {
    // From each level to the next, the places between which something runs.
    let (places, mut runs) = (places(order), BTreeMap::<usize, Vec<[usize; 2]>>::new());
    for (Block { levels: [top, bottom], joined: [_, below] }, &own) in blocks.iter().zip(&places) {
        (*top..*bottom).for_each(|level| runs.entry(level).or_default().push([own, own]));
        runs.entry(*bottom).or_default().extend(below.iter().map(|&other| [own, places[other]]));
    }
    let crossed = |runs: &[[usize; 2]], one: &[usize; 2]| {
        runs.iter().filter(|other| one[0] < other[0] && one[1] > other[1]).count()
    };
    runs.values().flat_map(|runs| runs.iter().map(|one| crossed(runs, one))).sum()
}

fn blocks(graph: &Graph, rows: &Rows) -> Vec<Block> {
    let mut blocks: Vec<_> =
        rows.of_state.iter().map(|&row| Block { levels: [2 * row; 2], joined: Default::default() }).collect();
    for &line in &graph.lines {
        let (gaps, block, mut ends) = (rows.gaps(line), blocks.len(), [line.from, line.to]);
        ends.sort_by_key(|&state| rows.of_state[state]);
        let lower = Vec::from_iter((line.from != line.to).then_some(ends[1]));
        blocks[ends[0]].joined[1].push(block);
        lower.iter().for_each(|&state| blocks[state].joined[0].push(block));
        blocks.push(Block { levels: [2 * gaps.start + 1, 2 * gaps.end - 1], joined: [vec![ends[0]], lower] });
    }
    blocks
}

/// States stand under those that they have lines with, and else as written. Long arrows go round the outside, down on the
/// left and up on the right.
fn by_neighbours(graph: &Graph, rows: &Rows) -> Vec<usize> {
    let mut spots = vec![0; graph.states.len()];
    let mean = |spots: &[i32], state: usize, way: Ordering| {
        let others = graph.lines.iter().flat_map(|line| [(line.from, line.to), (line.to, line.from)]);
        let others =
            others.filter(|&(own, other)| own == state && rows.of_state[other].cmp(&rows.of_state[own]) == way);
        let (count, sum) = others.fold((0, 0), |(count, sum), (_, other)| (count + 1, sum + spots[other]));
        sum.checked_div(count)
    };
    // On the way back up, those with nothing above them go over what is below.
    for (row, is_down) in (0..rows.count).map(|row| (row, true)).chain((0..rows.count).rev().map(|row| (row, false))) {
        let wanted = |state: usize| match (mean(&spots, state, Ordering::Less), is_down) {
            (None, _) if graph.start == Some(state) => spots[state],
            (above, true) => above.unwrap_or(i32::MAX),
            (above, false) => {
                mean(&spots, state, Ordering::Greater).filter(|_| above.is_none()).unwrap_or(spots[state])
            }
        };
        let members = (0..spots.len()).filter(|&state| rows.of_state[state] == row);
        let mut members: Vec<_> = members.map(|state| (wanted(state), spots[state], state)).collect();
        members.sort_unstable();
        let count = members.len() as i32;
        (0..).zip(members).for_each(|(nth, (.., state))| spots[state] = 1000 * (2 * nth + 1) / count - 1000);
    }
    let lines = graph.lines.iter().map(|&line| {
        let side = if rows.of_state[line.from] < rows.of_state[line.to] { -1 } else { 1 };
        spots[line.from].midpoint(spots[line.to]) + side * rows.gaps(line).len() as i32
    });
    let mut order: Vec<_> = spots.iter().copied().chain(lines).zip(0..).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, block)| block).collect()
}

/// Each block, and then all that hangs from it.
fn depth_first(states: usize, blocks: &[Block]) -> Vec<usize> {
    let (mut order, mut seen, mut pending) = (Vec::new(), vec![false; blocks.len()], Vec::from_iter((0..states).rev()));
    while let Some(block) = pending.pop() {
        if !replace(&mut seen[block], true) {
            order.push(block);
            pending.extend(blocks[block].joined[1].iter().rev());
        }
    }
    order
}

/// Moves a block to the nearest of its best places, and tells whether that is another.
fn sift(block: usize, blocks: &[Block], order: &mut [usize], places: &mut [usize]) -> bool {
    let home = places[block];
    let mut shift = |to: usize, order: &mut [usize]| {
        let mut change = 0;
        while places[block] != to {
            let left = if places[block] < to { places[block] } else { places[block] - 1 };
            change += swap_cost(order[left], order[left + 1], blocks, places);
            places.swap(order[left], order[left + 1]);
            order.swap(left, left + 1);
        }
        change
    };
    let (mut best, mut crossings) = ((0, 0, home), 0);
    for place in 0..order.len() {
        crossings += shift(place, order);
        best = best.min((crossings, place.abs_diff(home), place));
    }
    shift(best.2, order);
    best.2 != home
}

/// How many more crossings there are if two neighbours in the list change places.
fn swap_cost(left: usize, right: usize, blocks: &[Block], places: &[usize]) -> i32 {
    let (one, other) = (&blocks[left].levels, &blocks[right].levels);
    let shared = [one[0].max(other[0]), one[1].min(other[1])];
    if shared[0] > shared[1] {
        return 0;
    }
    // Side by side they cannot cross, so only where one of them ends does anything change.
    let mut cost = 0;
    for (end, level) in shared.into_iter().enumerate() {
        let pair = [left, right];
        let [lefts, rights] = [0, 1].map(|side| {
            let block = &blocks[pair[side]];
            if block.levels[end] == level { &block.joined[end][..] } else { &pair[side..=side] }
        });
        for &one in lefts {
            cost += rights.iter().map(|&other| places[other].cmp(&places[one]) as i32).sum::<i32>();
        }
    }
    cost
}
