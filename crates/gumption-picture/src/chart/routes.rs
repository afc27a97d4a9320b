//! Joins each arrow to its states, and stacks the rows with room for that.
//!
//! An arrow that comes down beside its state turns into that side. Any other meets the top or the bottom, after a **jog**
//! across if it has to. Jogs run on tracks, in a channel above each row and one below it.

use super::{
    Chart, Graph, LOOP, START,
    columns::{CLEARANCE, CORNER, Columns, PITCH},
    rows::Rows,
};
use crate::geometry::{Point, Rect, Size};

/// From a row to its nearest track or label: room for an arrowhead and a bend.
const STUB: i32 = 20;
const TRACK_GAP: i32 = 10;
/// How far under its label a line to its own state turns back.
const TURN: i32 = 13;
const TIER_GAP: i32 = 8;
/// From a state's corner to the first arrow in its side.
const SHOULDER: i32 = 17;

/// One end of a line. Those of line `n` are at `2 * n` and after it.
struct End {
    state: usize,
    /// Where its vertical run is.
    x: i32,
    is_below: bool,
    is_loop: bool,
    port: Port,
}

#[derive(Clone, Copy, PartialEq)]
enum Port {
    /// In the top or the bottom. Tracks count from the top of their channel.
    Edge { x: i32, track: i32 },
    /// In a side, so far from the corner.
    Side { depth: i32 },
}

pub(super) fn draw(graph: &Graph, rows: &Rows, columns: &Columns) -> Chart {
    let mut ends = ends(graph, rows, columns);
    let mut own = vec![Vec::new(); graph.states.len()];
    ends.iter().enumerate().for_each(|(index, end)| own[end.state].push(index));
    own.iter_mut().for_each(|indices| indices.sort_by_key(|&index| ends[index].x));
    turn_into_sides(graph, rows, columns, &own, &mut ends);
    for (state, indices) in own.iter().enumerate() {
        [false, true].into_iter().for_each(|is_below| share_edge(columns.sides(state), indices, is_below, &mut ends));
    }

    let (mut states, mut labels) = (vec![Rect::default(); own.len()], vec![Rect::default(); graph.lines.len()]);
    let (mut channels, mut y) = (Vec::new(), 0);
    for row in 0..rows.count {
        let members = || (0..own.len()).filter(|&state| rows.of_state[state] == row);
        let [above, below] = [false, true].map(|is_below| {
            let all = members().flat_map(|state| &own[state]).copied();
            let channel: Vec<_> = all.filter(|&end| ends[end].is_below == is_below).collect();
            lay_tracks(&channel, &mut ends) * TRACK_GAP
        });
        let top = if row == 0 { 0 } else { y + above + STUB };
        for state in members() {
            let size = Size { width: columns.widths[state], ..graph.states[state] };
            states[state] = Rect::at([columns.sides(state)[0], top], size);
        }
        let bottom = members().map(|state| states[state].bottom()).max().unwrap_or(top);
        channels.push([y + TRACK_GAP, bottom + STUB]);
        y = bottom + STUB + below;
        for tier in 0.. {
            let lines = (0..labels.len()).filter(|&line| (rows.of_label[line], columns.tiers[line]) == (row, tier));
            let room = |line: usize| graph.lines[line].label.height + if ends[2 * line].is_loop { TURN } else { 0 };
            let Some(height) = lines.clone().map(room).max() else { break };
            y += if tier == 0 { 0 } else { TIER_GAP };
            for line in lines {
                let (size, x) = (graph.lines[line].label, columns.middles[own.len() + line]);
                labels[line] = Rect::at([x - size.width / 2, y + (height - room(line)) / 2], size);
            }
            y += height;
        }
    }

    let route = |(pair, label): (&[End], &Rect)| {
        let [mut out, back] = [&pair[0], &pair[1]]
            .map(|end| corners(end, states[end.state], channels[rows.of_state[end.state]][usize::from(end.is_below)]));
        if pair[0].is_loop {
            out.extend(pair.iter().map(|end| [end.x, label.bottom() + TURN]));
        }
        out.into_iter().chain(back.into_iter().rev()).collect()
    };
    let routes = ends.chunks(2).zip(&labels).map(route).collect();
    at_origin(Chart { size: Size::default(), states, labels, routes }, graph.start)
}

fn ends(graph: &Graph, rows: &Rows, columns: &Columns) -> Vec<End> {
    let lines = graph.lines.iter().zip(&columns.middles[graph.states.len()..]);
    let both = lines.flat_map(|(line, &middle)| {
        [(line.from, line.to, -LOOP), (line.to, line.from, LOOP)].map(|(state, other, strand)| {
            let (is_loop, is_below) = (state == other, rows.of_state[other] >= rows.of_state[state]);
            let x = if is_loop { middle + strand } else { middle };
            End { state, x, is_below, is_loop, port: Port::Edge { x, track: 0 } }
        })
    });
    both.collect()
}

/// From the outermost arrow inwards, for as long as the way is free and the side has room.
fn turn_into_sides(graph: &Graph, rows: &Rows, columns: &Columns, own: &[Vec<usize>], ends: &mut [End]) {
    // How much of its row each state takes, with the arrows in its sides.
    let mut taken: Vec<_> = (0..own.len()).map(|state| columns.sides(state)).collect();
    graph.start.inspect(|&start| taken[start][0] -= START);
    for (state, side) in (0..own.len()).flat_map(|state| [(state, 0), (state, 1)]) {
        let (edge, has_mark) = (columns.sides(state)[side], side == 0 && graph.start == Some(state));
        let mut room = (graph.states[state].height - 2 * SHOULDER) / PITCH + 1 - i32::from(has_mark);
        for is_below in [true, false].into_iter().filter(|&is_below| is_below || !has_mark) {
            let mut inwards: Vec<_> =
                own[state].iter().copied().filter(|&end| ends[end].is_below == is_below).collect();
            if side == 1 {
                inwards.reverse();
            }
            let can_turn = |&end: &usize| {
                let End { x, is_loop, .. } = ends[end];
                let mut others = (0..own.len()).filter(|&o| o != state && rows.of_state[o] == rows.of_state[state]);
                let is_clear =
                    |other: usize| taken[other][0] >= x.max(edge) + PITCH || taken[other][1] <= x.min(edge) - PITCH;
                !is_loop && [edge - x, x - edge][side] >= CLEARANCE && others.all(is_clear)
            };
            let turning: Vec<_> = inwards.into_iter().take_while(can_turn).take(room.max(0) as usize).collect();
            for (nth, &end) in (0..).zip(turning.iter().rev()) {
                ends[end].port = Port::Side { depth: SHOULDER + nth * PITCH };
                taken[state] = [taken[state][0].min(ends[end].x), taken[state][1].max(ends[end].x)];
                room -= 1;
            }
        }
    }
}

/// Gives the arrows that meet one edge each a place in it, as near to their runs as can be.
fn share_edge([left, right]: [i32; 2], own: &[usize], is_below: bool, ends: &mut [End]) {
    let meets = |&&end: &&usize| ends[end].is_below == is_below && matches!(ends[end].port, Port::Edge { .. });
    let meeting: Vec<_> = own.iter().filter(meets).copied().collect();
    let mut least = left + CORNER;
    for (after, &end) in (0..meeting.len() as i32).rev().zip(&meeting) {
        let x = ends[end].x.max(least).min(right - CORNER - after * PITCH);
        (ends[end].port, least) = (Port::Edge { x, track: 0 }, x + PITCH);
    }
}

/// Stacks the jogs of one channel for few crossings, and tells how many tracks that takes.
fn lay_tracks(channel: &[usize], ends: &mut [End]) -> i32 {
    // Where each comes down to its track, and where it goes on down.
    let jog = |&index: &usize| match ends[index] {
        End { x: run, is_below, port: Port::Edge { x, .. }, .. } if x != run => {
            Some((index, if is_below { [x, run] } else { [run, x] }))
        }
        _ => None,
    };
    let jogs: Vec<_> = channel.iter().filter_map(jog).collect();
    let span = |[top, bottom]: [i32; 2]| top.min(bottom)..=top.max(bottom);
    let cost = |upper: [i32; 2], lower: [i32; 2]| {
        let are_merged = (upper[1] - lower[0]).abs() < PITCH / 2;
        i32::from(span(upper).contains(&lower[0]))
            + i32::from(span(lower).contains(&upper[1]))
            + 100 * i32::from(are_merged)
    };
    let regret = |one, other| cost(one, other) - cost(other, one);
    let mut waiting: Vec<_> = jogs
        .iter()
        .map(|&(end, own)| (jogs.iter().map(|&(_, other)| regret(own, other)).sum::<i32>(), end, own))
        .collect();
    let mut laid = Vec::<([i32; 2], i32)>::new();
    loop {
        // First one that should be under none of the rest, if there is such a one.
        let is_top = |own| waiting.iter().all(|&(_, _, other)| regret(own, other) <= 0);
        let least_bad = || (0..waiting.len()).min_by_key(|&at| waiting[at].0);
        let Some(next) = waiting.iter().position(|&(_, _, own)| is_top(own)).or_else(least_bad) else { break };
        let (_, end, own) = waiting.remove(next);
        waiting.iter_mut().for_each(|(sum, _, other)| *sum -= regret(*other, own));
        let is_near =
            |other| *span(other).start() < span(own).end() + PITCH && *span(own).start() < span(other).end() + PITCH;
        let track = laid.iter().filter(|&&(other, _)| is_near(other)).map(|(_, track)| track + 1).max().unwrap_or(0);
        ends[end].port = Port::Edge { x: own[usize::from(!ends[end].is_below)], track };
        laid.push((own, track));
    }
    laid.iter().map(|(_, track)| track + 1).max().unwrap_or(0)
}

/// From the state outwards.
fn corners(end: &End, state: Rect, first_track: i32) -> Vec<Point> {
    let (edge, inwards) = if end.is_below { (state.bottom(), -1) } else { (state.top, 1) };
    match end.port {
        Port::Edge { x, .. } if x == end.x => vec![[x, edge]],
        Port::Edge { x, track } => {
            let y = first_track + track * TRACK_GAP;
            vec![[x, edge], [x, y], [end.x, y]]
        }
        Port::Side { depth } => {
            let y = edge + inwards * depth;
            vec![[end.x.clamp(state.left, state.right()), y], [end.x, y]]
        }
    }
}

fn at_origin(mut chart: Chart, start: Option<usize>) -> Chart {
    let boxes = || chart.states.iter().chain(&chart.labels);
    let across = boxes().flat_map(|own| [own.left, own.right()]).chain(chart.routes.iter().flatten().map(|&[x, _]| x));
    let across = across.chain(start.map(|start| chart.states[start].left - START));
    let (left, right) = (across.clone().min().unwrap_or(0), across.max().unwrap_or(0));
    let down = boxes().map(|own| own.bottom()).chain(chart.routes.iter().flatten().map(|&[_, y]| y));
    chart.size = Size { width: right - left, height: down.max().unwrap_or(0) };
    chart.states.iter_mut().chain(&mut chart.labels).for_each(|own| own.left -= left);
    chart.routes.iter_mut().flatten().for_each(|[x, _]| *x -= left);
    chart
}
