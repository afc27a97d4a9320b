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

/// What imported trees add to a node. Each kind reads those that are for it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Compat {
    /// Of an `if` with two children, or of a `limit`.
    pub skips: bool,
    pub repeats_result: bool,
    pub keeps_place: bool,
    pub failures: Option<usize>,
    pub waits_for_all: bool,
    pub counts_skipped: bool,
    pub hurries: bool,
    pub yields: bool,
}

impl Compat {
    fn new(spec: &Spec, stream: &mut Stream) -> Self {
        let (usual, either) = (Self::default(), stream.one_in(2));
        match spec {
            Spec::If(_) => Self { skips: true, ..usual },
            Spec::Limit(_) => Self { skips: either, repeats_result: !either, ..usual },
            Spec::Chain { style: Style::Memory, shuffle: false, .. } => Self { keeps_place: either, ..usual },
            Spec::Repeat { .. } => Self { hurries: either, yields: !either, ..usual },
            Spec::Parallel { .. } => Self {
                failures: stream.pick(&[None, Some(1), Some(2)]),
                waits_for_all: stream.one_in(3),
                counts_skipped: either,
                ..usual
            },
            _ => usual,
        }
    }

    fn text(self) -> String {
        let flags = [
            (self.skips, "skip"),
            (self.repeats_result, "last_result"),
            (self.keeps_place, "keep_place"),
            (self.waits_for_all, "wait_all"),
            (self.counts_skipped, "count_skipped"),
            (self.hurries, "hurry"),
            (self.yields, "yield"),
        ];
        let flags = flags.into_iter().filter(|&(is_on, _)| is_on).map(|(_, name)| format!(" compat.{name}"));
        flags.chain(self.failures.map(|failures| format!(" compat.failures={failures}"))).collect()
    }
}

/// Times are in milliseconds.
#[derive(Clone)]
pub(crate) enum Spec {
    Chain {
        sequence: bool,
        style: Style,
        shuffle: bool,
    },
    If(Style),
    Parallel {
        style: Style,
        success: usize,
    },
    Race,
    Random {
        style: Style,
        weights: Vec<u64>,
    },
    Utility {
        style: Style,
        margin: f64,
        hold: u64,
    },
    Option {
        weight: f64,
        commit: bool,
        keep: bool,
        scorers: usize,
        has_targets: bool,
    },
    Invert,
    Force(bool),
    Run,
    Repeat {
        count: Option<u64>,
        until: Option<bool>,
        last_result: bool,
    },
    Timeout {
        limit: u64,
        tick_end: bool,
    },
    Cooldown {
        length: u64,
        after_any: bool,
    },
    Limit(u64),
    Wait {
        shortest: u64,
        longest: u64,
        tick_end: bool,
    },
    Fixed(bool),
    Running,
    Condition,
    Instant {
        is_sure: bool,
    },
    Action {
        sleeps: bool,
    },
    /// Whether the key `k`, which goes round from 0 to 2, has this value.
    Check(i64),
    /// Moves `k` on.
    Step,
    /// Sets the key `e`, or clears it.
    Provide(bool),
    On,
    /// On `k`. Its children are for 0, 1 and the default.
    Switch(Style),
    /// Of `e`.
    Ensure,
    Every(u64),
    Finally,
    Custom(Style),
    /// A `run` of a tree that can call itself, under a `limit` so that no call is its last act.
    Recursive,
    /// A call of the `Recursive` node with this index.
    Call(usize),
    /// A `run` of a tree that runs its child and then itself.
    Again,
}

/// What may grow in a place.
#[derive(Clone, Copy)]
struct Soil {
    depth: u64,
    /// Only the nodes that live on the fast path.
    plain: bool,
    instants: bool,
    leaves_may_run: bool,
    recursive: Option<usize>,
}

/// Each node is named and labelled after its index.
#[derive(Clone, Default)]
pub(crate) struct Sample {
    pub specs: Vec<Spec>,
    pub children: Vec<Vec<usize>>,
    pub compat: Vec<Compat>,
    /// It is rich in what imported trees have.
    is_imported: bool,
}

const TIMES: [u64; 6] = [0, 10, 50, 100, 125, 300];

impl Sample {
    pub(crate) fn new(seed: u64) -> Self {
        let (mut sample, mut stream) = (Self::default(), Stream(seed));
        let plain = stream.one_in(4);
        sample.is_imported = seed % 3 == 2;
        sample.grow(&mut stream, Soil { depth: 0, plain, instants: true, leaves_may_run: true, recursive: None });
        sample
    }

    pub(crate) fn has_loop(&self) -> bool {
        self.has_recursion() || self.specs.iter().any(|spec| matches!(spec, Spec::Repeat { .. } | Spec::Custom(_)))
    }

    pub(crate) fn has_recursion(&self) -> bool {
        self.specs.iter().any(|spec| matches!(spec, Spec::Call(_) | Spec::Again))
    }

    /// Adds, removes, moves or wraps a branch, as a designer or a mod might.
    pub(crate) fn edit(&mut self, stream: &mut Stream) {
        let (mut parents, mut pending) = (Vec::new(), vec![0]);
        while let Some(id) = pending.pop() {
            parents.extend(
                matches!(
                    self.specs[id],
                    Spec::Chain { .. }
                        | Spec::Race
                        | Spec::Parallel { success: 1, .. }
                        | Spec::Custom(_)
                        | Spec::Utility { .. }
                )
                .then_some(id),
            );
            let editable = match self.specs[id] {
                Spec::Every(_) => 0,
                Spec::Finally => 1,
                _ => usize::MAX,
            };
            pending.extend(self.children[id].iter().take(editable));
        }
        let Some(&parent) = parents.get(stream.below(parents.len() as u64) as usize) else { return };
        let at = stream.below(self.children[parent].len() as u64) as usize;
        match stream.below(4) {
            0 if self.children[parent].len() > 1 => drop(self.children[parent].remove(at)),
            1 => self.children[parent].swap(0, at),
            2 if !matches!(self.specs[parent], Spec::Utility { .. }) => {
                let wrappers =
                    [Spec::Invert, Spec::Race, Spec::Timeout { limit: 300, tick_end: false }, Spec::Limit(5)];
                let wrapper = self.add(wrappers[stream.below(4) as usize].clone());
                let wrapped = std::mem::replace(&mut self.children[parent][at], wrapper);
                self.children[wrapper].push(wrapped);
            }
            _ => {
                let child = self.child_of(
                    parent,
                    stream,
                    Soil { depth: 2, plain: false, instants: true, leaves_may_run: true, recursive: None },
                );
                self.children[parent].insert(at, child);
            }
        }
    }

    pub(crate) fn add(&mut self, spec: Spec) -> usize {
        self.specs.push(spec);
        self.children.push(Vec::new());
        self.compat.push(Compat::default());
        self.specs.len() - 1
    }

    fn grow(&mut self, stream: &mut Stream, soil: Soil) -> usize {
        if stream.below(5) < soil.depth {
            return self.add(leaf(stream, soil));
        }
        let (spec, count) = match self.is_imported.then(|| stream.below(6)) {
            Some(0 | 1) => {
                (Spec::If(stream.pick(&[Style::Memory, Style::Reactive, Style::Late])), stream.pick(&[2, 2, 3]))
            }
            _ => parent(stream, soil),
        };
        let id = self.add(spec.clone());
        if self.is_imported && !stream.one_in(4) {
            self.compat[id] = Compat::new(&spec, stream);
        }
        for index in 0..count {
            let soil = Soil { depth: soil.depth + 1, ..soil };
            let soil = match spec {
                Spec::Every(_) => Soil { instants: false, leaves_may_run: false, ..soil },
                Spec::Finally if index == 1 => Soil { leaves_may_run: false, ..soil },
                Spec::Recursive => Soil { recursive: Some(id), depth: soil.depth - 1, ..soil },
                Spec::Again => Soil { recursive: None, ..soil },
                _ => soil,
            };
            let child = self.child_of(id, stream, soil);
            self.children[id].push(child);
        }
        id
    }

    fn child_of(&mut self, parent: usize, stream: &mut Stream, soil: Soil) -> usize {
        if !matches!(self.specs[parent], Spec::Utility { .. }) {
            return self.grow(stream, soil);
        }
        let (weight, commit) = (stream.pick(&[1.0, 1.0, 0.5, 0.125]), stream.one_in(6));
        let option = self.add(Spec::Option {
            weight,
            commit,
            keep: stream.one_in(4),
            scorers: stream.pick(&[0, 1, 1, 2]),
            has_targets: stream.one_in(3),
        });
        let body = self.grow(stream, soil);
        self.children[option].push(body);
        option
    }

    pub(crate) fn text(&self) -> String {
        let header = |name: &str| format!("tree {name}\n  key $k int initial=0 global\n  key $e global\n");
        let mut text = header("main");
        self.write(&mut text, 0, 1, None);
        for (id, spec) in self.specs.iter().enumerate() {
            let (above, below) = match spec {
                Spec::Run => (None, String::new()),
                Spec::Recursive => (Some("  limit 1000000\n"), String::new()),
                Spec::Again => (Some("  sequence\n"), format!("    run t{id}\n")),
                _ => continue,
            };
            text += &(header(&format!("t{id}")) + above.unwrap_or(""));
            self.write(&mut text, self.children[id][0], 1 + usize::from(above.is_some()), None);
            text += &below;
        }
        text
    }

    fn write(&self, text: &mut String, id: usize, depth: usize, weight: Option<u64>) {
        let (indent, spec) = ("  ".repeat(depth), &self.specs[id]);
        let weight = weight.map_or(String::new(), |weight| format!(" weight={weight}"));
        writeln!(text, "{indent}{}{}{weight} @n{id}", line(spec, id), self.compat[id].text()).unwrap();
        match spec {
            Spec::Run | Spec::Recursive | Spec::Again => return,
            Spec::Option { scorers, .. } => {
                (0..*scorers).for_each(|n| writeln!(text, "{indent}  consider s{id}_{n}").unwrap())
            }
            _ => {}
        }
        for (index, &child) in self.children[id].iter().enumerate() {
            let above = match (spec, index) {
                (Spec::Switch(_), 2) => Some("default".into()),
                (Spec::Switch(_), _) => Some(format!("case {index}")),
                (Spec::Finally, 0) => Some(format!("sequence\n{indent}    open_{id}!")),
                (Spec::Finally, _) => Some(format!("sequence\n{indent}    force_success\n{indent}      close_{id}!")),
                _ => None,
            };
            above.iter().for_each(|above| writeln!(text, "{indent}  {above}").unwrap());
            let weight = if let Spec::Random { weights, .. } = spec { Some(weights[index]) } else { None };
            self.write(text, child, depth + 1 + usize::from(above.is_some()), weight);
        }
    }
}

fn leaf(stream: &mut Stream, soil: Soil) -> Spec {
    if let Some(target) = soil.recursive.filter(|_| soil.leaves_may_run && stream.one_in(4)) {
        return Spec::Call(target);
    }
    match stream.below(if soil.leaves_may_run { 20 } else { 7 + 2 * u64::from(soil.instants) }) {
        0..4 => Spec::Condition,
        4..6 => Spec::Check(stream.below(3) as i64),
        6 => Spec::On,
        7..9 => [
            Spec::Instant { is_sure: false },
            Spec::Instant { is_sure: true },
            Spec::Step,
            Spec::Provide(!stream.one_in(3)),
        ][stream.below(4) as usize]
            .clone(),
        9..16 => Spec::Action { sleeps: stream.one_in(4) },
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
fn parent(stream: &mut Stream, soil: Soil) -> (Spec, usize) {
    let style = stream.pick(&[Style::Memory, Style::Reactive]);
    let count = 1 + stream.below(4) as usize;
    let (time, sometimes) = (stream.pick(&TIMES), stream.one_in(3));
    let kinds = if soil.plain || !soil.leaves_may_run { 11 } else { 35 };
    match stream.below(kinds) {
        26 => (Spec::Switch(style), count.min(3)),
        27 => (Spec::Ensure, count.min(2)),
        28 => (Spec::Every(time), 1),
        29..32 => (Spec::Finally, 2),
        32 => (Spec::Custom(style), count),
        33 => (Spec::Recursive, 1),
        34 => (Spec::Again, 1),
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
        Spec::Option { weight, commit, keep, has_targets, .. } => {
            format!(
                "option o{id} weight={weight}{}{}{}",
                flag(commit, "commit"),
                flag(keep, "keep"),
                flag(has_targets, &format!("each=targets{id} into=$g{id}"))
            )
        }
        Spec::Invert => "invert".into(),
        Spec::Force(succeeded) => format!("force_{}", result(succeeded)),
        Spec::Call(target) => format!("run t{target}"),
        Spec::Run | Spec::Recursive | Spec::Again => format!("run t{id}"),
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
        Spec::Instant { is_sure } => format!("{}{id}!", if is_sure { "sure_" } else { "i" }),
        Spec::Action { sleeps } => format!("{}{id}", if sleeps { "z" } else { "a" }),
        Spec::Check(value) => format!("check $k == {value}"),
        Spec::Step => "set $k = ($k + 1) % 3".into(),
        Spec::Provide(provides) => format!("set $e = {}", if provides { "1" } else { "none" }),
        Spec::On => "on hit".into(),
        Spec::Switch(chosen) => format!("switch $k {}", style(chosen)),
        Spec::Ensure => "ensure $e".into(),
        Spec::Every(length) => format!("every {length}ms"),
        Spec::Finally => "finally".into(),
        Spec::Custom(chosen) => format!("x{id} {}", style(chosen)),
    }
}
