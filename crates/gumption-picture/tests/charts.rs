//! What holds for the layout of any state chart.

use gumption_picture::{
    Point, Rect, Size,
    chart::{Chart, Graph, Line, MOST_LINES, MOST_STATES},
};

fn graph(states: usize, lines: &[(usize, usize)]) -> Graph {
    let label = Size { width: 90, height: 22 };
    let lines = lines.iter().map(|&(from, to)| Line { from, to, label }).collect();
    Graph { states: vec![Size { width: 160, height: 88 }; states], start: Some(0), lines }
}

fn random(seed: u64, states: usize, lines: usize) -> Graph {
    let mut random = fastrand::Rng::with_seed(seed);
    let pairs: Vec<_> = (0..lines).map(|_| (random.usize(..states), random.usize(..states))).collect();
    let mut graph = graph(states, &pairs);
    let mut size = |widths, heights| Size { width: random.i32(widths), height: random.i32(heights) };
    graph.states.iter_mut().for_each(|state| *state = size(100..500, 34..200));
    graph.lines.iter_mut().for_each(|line| line.label = size(50..180, 22..70));
    graph
}

fn overlap(one: Rect, other: Rect) -> bool {
    one.left < other.right() && other.left < one.right() && one.top < other.bottom() && other.top < one.bottom()
}

/// Each straight piece, as a box with no width or no height.
fn pieces(route: &[Point]) -> impl Iterator<Item = Rect> {
    route.array_windows().map(move |&[[x, y], [to_x, to_y]]| {
        assert!((x == to_x) != (y == to_y), "{route:?} has a piece that is slanted or empty");
        Rect { left: x.min(to_x), top: y.min(to_y), width: (x - to_x).abs(), height: (y - to_y).abs() }
    })
}

fn pairs_of_pieces(chart: &Chart) -> impl Iterator<Item = (Rect, Rect)> {
    let routes =
        chart.routes.iter().enumerate().flat_map(|(at, one)| chart.routes[..at].iter().map(move |to| (one, to)));
    routes.flat_map(|(one, other)| pieces(one).flat_map(|one| pieces(other).map(move |other| (one, other))))
}

fn crossings(chart: &Chart) -> usize {
    pairs_of_pieces(chart).filter(|&(one, other)| overlap(one, other)).count()
}

fn is_on_edge([x, y]: Point, of: Rect) -> bool {
    let (across, down) = ((of.left..=of.right()).contains(&x), (of.top..=of.bottom()).contains(&y));
    across && [of.top, of.bottom()].contains(&y) || down && [of.left, of.right()].contains(&x)
}

fn assert_sound(graph: &Graph, name: &str) -> Chart {
    let chart = Chart::of(graph);
    let boxes: Vec<_> = chart.states.iter().chain(&chart.labels).copied().collect();
    for (index, &own) in boxes.iter().enumerate() {
        assert!(own.left >= 0 && own.top >= 0 && own.right() <= chart.size.width && own.bottom() <= chart.size.height);
        assert!(boxes[..index].iter().all(|&other| !overlap(own, other)), "{name}: box {index} is covered");
    }
    for (index, (line, route)) in graph.lines.iter().zip(&chart.routes).enumerate() {
        assert!(is_on_edge(route[0], chart.states[line.from]), "{name}: line {index} starts loose");
        assert!(is_on_edge(route[route.len() - 1], chart.states[line.to]), "{name}: line {index} ends loose");
        let met: Vec<_> = (0..boxes.len()).filter(|&at| pieces(route).any(|piece| overlap(piece, boxes[at]))).collect();
        assert_eq!(met, [graph.states.len() + index], "{name}: line {index} must meet its own label and nothing else");
    }
    chart
}

#[test]
fn nothing_covers_anything_and_no_two_arrows_merge() {
    for seed in 0..300 {
        let states = 1 + seed as usize % 20;
        let chart = assert_sound(&random(seed, states, seed as usize % (2 * states + 4)), &format!("seed {seed}"));
        let widened = |piece: Rect| match piece.width {
            0 => Rect { left: piece.left - 1, width: 2, ..piece },
            _ => Rect { top: piece.top - 1, height: 2, ..piece },
        };
        let mut parallel = pairs_of_pieces(&chart).filter(|(one, other)| (one.width == 0) == (other.width == 0));
        assert_eq!(parallel.find(|&(one, other)| overlap(widened(one), widened(other))), None, "seed {seed}");
    }
}

#[test]
fn the_largest_chart_is_sound_too() {
    assert_sound(&random(1, MOST_STATES, MOST_LINES), "the largest");
}

#[test]
fn the_usual_shapes_have_no_crossings() {
    let ring: Vec<_> = (0..20).map(|state| (state, (state + 1) % 20)).collect();
    let ladder: Vec<_> = (0..19).flat_map(|state| [(state, state + 1), (state + 1, state), (state, state)]).collect();
    let hub: Vec<_> = (1..20).flat_map(|state| [(0, state), (state, 0)]).collect();
    let tree: Vec<_> = (1..20).map(|state| ((state - 1) / 2, state)).collect();
    let all_return: Vec<_> = (1..20).flat_map(|state| [(state - 1, state), (state, 0)]).collect();
    for (name, lines) in [("ring", ring), ("ladder", ladder), ("hub", hub), ("tree", tree), ("returns", all_return)] {
        assert_eq!(crossings(&assert_sound(&graph(20, &lines), name)), 0, "{name}");
    }
}

/// For each state, the states that are above it or, in its row, on its left.
fn arrangement(chart: &Chart, count: usize) -> Vec<Vec<usize>> {
    let before =
        |own: Rect| (0..count).filter(move |&at| (chart.states[at].top, chart.states[at].left) < (own.top, own.left));
    chart.states[..count].iter().map(|&own| before(own).collect()).collect()
}

#[test]
fn other_text_and_a_new_state_rearrange_nothing() {
    for seed in 0..100 {
        let mut graph = random(seed, 10, 14);
        let before = arrangement(&Chart::of(&graph), 10);
        graph.lines[0].label.width += 70;
        graph.states[3] = Size { width: 900, height: 400 };
        assert_eq!(arrangement(&Chart::of(&graph), 10), before, "seed {seed}");
    }
    let mut guard = graph(4, &[(0, 1), (0, 2), (1, 3), (2, 3), (3, 0)]);
    let before = arrangement(&Chart::of(&guard), 4);
    guard.states.push(guard.states[0]);
    for (from, to) in [(2, 4), (1, 0), (3, 3), (4, 0)] {
        guard.lines.push(Line { from, to, ..guard.lines[0] });
        assert_eq!(arrangement(&Chart::of(&guard), 4), before, "{from} to {to}");
    }
}
