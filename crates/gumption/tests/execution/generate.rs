//! Random trees, as data for the model and as text for the engine.

use std::fmt::Write;

/// SplitMix64, written from the manual.
#[derive(Clone, Copy)]
pub(crate) struct Stream(pub u64);

impl Stream {
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e3779b97f4a7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58476d1ce4e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d049bb133111eb);
        z ^ (z >> 31)
    }

    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        ((self.next() as u128 * bound as u128) >> 64) as u64
    }

    pub(crate) fn one_in(&mut self, chances: u64) -> bool {
        self.below(chances) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.below(from.len() as u64) as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Memory,
    Reactive,
    Late,
}

/// Times are in milliseconds.
#[derive(Clone)]
pub(crate) enum Spec {
    Chain { sequence: bool, style: Style, shuffle: bool },
    If(Style),
    Parallel { style: Style, success: usize },
    Race,
    Random { style: Style, weights: Vec<u64> },
    Utility { style: Style, margin: f64, hold: u64 },
    Option { weight: f64, commit: bool, scorers: usize },
    Invert,
    Force(bool),
    Run,
    Repeat { count: Option<u64>, until: Option<bool>, last_result: bool },
    Timeout { limit: u64, tick_end: bool },
    Cooldown { length: u64, after_any: bool },
    Limit(u64),
    Wait { shortest: u64, longest: u64, tick_end: bool },
    Fixed(bool),
    Running,
    Condition,
    Instant,
    Action,
}

/// Nodes in document order. Each is named and labelled after its index.
#[derive(Default)]
pub(crate) struct Sample {
    pub specs: Vec<Spec>,
    pub children: Vec<Vec<usize>>,
}

const TIMES: [u64; 6] = [0, 10, 50, 100, 125, 300];

impl Sample {
    pub(crate) fn new(seed: u64) -> Self {
        let (mut sample, mut stream) = (Self::default(), Stream(seed));
        // Plain trees are the ones that live on the fast path.
        let plain = stream.one_in(3);
        sample.grow(&mut stream, 0, plain);
        sample
    }

    pub(crate) fn has_loop(&self) -> bool {
        self.specs.iter().any(|spec| matches!(spec, Spec::Repeat { .. }))
    }

    pub(crate) fn add(&mut self, spec: Spec) -> usize {
        self.specs.push(spec);
        self.children.push(Vec::new());
        self.specs.len() - 1
    }

    fn grow(&mut self, stream: &mut Stream, depth: u64, plain: bool) -> usize {
        if stream.below(5) < depth {
            return self.add(leaf(stream));
        }
        let (spec, count) = parent(stream, plain);
        let id = self.add(spec.clone());
        for _ in 0..count {
            let child = if matches!(spec, Spec::Utility { .. }) {
                let (weight, commit) = (stream.pick(&[1.0, 1.0, 0.5, 0.125]), stream.one_in(6));
                let option = self.add(Spec::Option { weight, commit, scorers: stream.pick(&[0, 1, 1, 2]) });
                let body = self.grow(stream, depth + 1, plain);
                self.children[option].push(body);
                option
            } else {
                self.grow(stream, depth + 1, plain)
            };
            self.children[id].push(child);
        }
        id
    }

    pub(crate) fn text(&self) -> String {
        let mut text = String::from("tree main\n");
        self.write(&mut text, 0, 1, None);
        for (id, _) in self.specs.iter().enumerate().filter(|(_, spec)| matches!(spec, Spec::Run)) {
            writeln!(text, "tree t{id}").unwrap();
            self.write(&mut text, self.children[id][0], 1, None);
        }
        text
    }

    fn write(&self, text: &mut String, id: usize, depth: usize, weight: Option<u64>) {
        let (indent, spec) = ("  ".repeat(depth), &self.specs[id]);
        let weight = weight.map_or(String::new(), |weight| format!(" weight={weight}"));
        writeln!(text, "{indent}{}{weight} @n{id}", line(spec, id)).unwrap();
        match spec {
            Spec::Run => return,
            Spec::Option { scorers, .. } => {
                (0..*scorers).for_each(|n| writeln!(text, "{indent}  consider s{id}_{n}").unwrap())
            }
            _ => {}
        }
        for (index, &child) in self.children[id].iter().enumerate() {
            let weight = if let Spec::Random { weights, .. } = spec { Some(weights[index]) } else { None };
            self.write(text, child, depth + 1, weight);
        }
    }
}

fn leaf(stream: &mut Stream) -> Spec {
    match stream.below(20) {
        0..7 => Spec::Condition,
        7..9 => Spec::Instant,
        9..16 => Spec::Action,
        16..19 => {
            let shortest = stream.pick(&TIMES);
            Spec::Wait { shortest, longest: shortest + stream.pick(&[0, 0, 0, 200]), tick_end: stream.one_in(6) }
        }
        _ => match stream.below(3) {
            0 => Spec::Running,
            result => Spec::Fixed(result == 1),
        },
    }
}

/// A node with children, and how many.
fn parent(stream: &mut Stream, plain: bool) -> (Spec, usize) {
    let style = stream.pick(&[Style::Memory, Style::Reactive]);
    let count = 1 + stream.below(4) as usize;
    let (time, sometimes) = (stream.pick(&TIMES), stream.one_in(3));
    match stream.below(if plain { 11 } else { 26 }) {
        0..8 => (
            Spec::Chain {
                sequence: stream.one_in(2),
                style: if sometimes { Style::Late } else { style },
                shuffle: false,
            },
            count,
        ),
        8 => (Spec::If(style), 2 + usize::from(sometimes)),
        9 => (if sometimes { Spec::Force(stream.one_in(2)) } else { Spec::Invert }, 1),
        10 => (Spec::Run, 1),
        11 => (Spec::Chain { sequence: stream.one_in(2), style, shuffle: true }, count),
        12 | 13 => (Spec::Parallel { style, success: 1 + stream.below(count as u64) as usize }, count),
        14 => (Spec::Race, count),
        15 => (
            Spec::Random { style, weights: (0..count).map(|index| stream.below(3) + u64::from(index == 0)).collect() },
            count,
        ),
        16 | 17 => (Spec::Utility { style, margin: stream.pick(&[0.0, 0.125, 0.5]), hold: time }, count),
        18..21 => {
            let count = stream.pick(&[None, None, Some(1), Some(2), Some(3)]);
            (Spec::Repeat { count, until: stream.pick(&[None, Some(false), Some(true)]), last_result: sometimes }, 1)
        }
        21 | 22 => (Spec::Timeout { limit: time, tick_end: sometimes }, 1),
        23 | 24 => (Spec::Cooldown { length: time, after_any: stream.one_in(2) }, 1),
        _ => (Spec::Limit(stream.below(6)), 1),
    }
}

fn line(spec: &Spec, id: usize) -> String {
    let style = |style: Style| match style {
        Style::Memory => "memory",
        Style::Reactive => "reactive",
        Style::Late => "reactive compat.late",
    };
    let flag = |on: bool, word: &str| if on { format!(" {word}") } else { String::new() };
    let result = |succeeded: bool| if succeeded { "success" } else { "failure" };
    match *spec {
        Spec::Chain { sequence, style: chosen, shuffle } => {
            format!("{} {}{}", if sequence { "sequence" } else { "selector" }, style(chosen), flag(shuffle, "shuffle"))
        }
        Spec::If(chosen) => format!("if {}", style(chosen)),
        Spec::Parallel { style: chosen, success } => format!("parallel {} success={success}", style(chosen)),
        Spec::Race => "race".into(),
        Spec::Random { style: chosen, .. } => format!("random {}", style(chosen)),
        Spec::Utility { style: chosen, margin, hold } => {
            format!("utility {} margin={margin} hold={hold}ms", style(chosen))
        }
        Spec::Option { weight, commit, .. } => format!("option o{id} weight={weight}{}", flag(commit, "commit")),
        Spec::Invert => "invert".into(),
        Spec::Force(succeeded) => format!("force_{}", result(succeeded)),
        Spec::Run => format!("run t{id}"),
        Spec::Repeat { count, until, last_result } => format!(
            "repeat{}{}{}",
            count.map_or(String::new(), |count| format!(" {count}")),
            until.map_or(String::new(), |until| format!(" until={}", result(until))),
            flag(last_result, "compat.last_result"),
        ),
        Spec::Timeout { limit, tick_end } => format!("timeout {limit}ms{}", flag(tick_end, "compat.tick_end")),
        Spec::Cooldown { length, after_any } => format!("cooldown {length}ms{}", flag(after_any, "after=any")),
        Spec::Limit(count) => format!("limit {count}"),
        Spec::Wait { shortest, longest, tick_end } => {
            format!("wait {shortest}ms..{longest}ms{}", flag(tick_end, "compat.tick_end"))
        }
        Spec::Fixed(succeeded) => result(succeeded).into(),
        Spec::Running => "running".into(),
        Spec::Condition => format!("c{id}?"),
        Spec::Instant => format!("i{id}!"),
        Spec::Action => format!("a{id}"),
    }
}
