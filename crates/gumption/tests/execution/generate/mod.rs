//! Random trees, as data for the model and as text for the engine.

mod interruptions;
mod spec;
mod text;

use gumption::utility::Curve;

pub(crate) use self::spec::*;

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

/// What may grow in a place.
#[derive(Clone, Copy)]
struct Soil {
    depth: u64,
    /// Only the nodes that live on the fast path.
    plain: bool,
    instants: bool,
    leaves_may_run: bool,
    recursive: Option<usize>,
    /// Otherwise `p` may be a fixed value.
    p_is_key: bool,
    /// It is in a tree that another runs.
    is_called: bool,
}

impl Soil {
    const TOP: Self = Self {
        depth: 0,
        plain: false,
        instants: true,
        leaves_may_run: true,
        recursive: None,
        p_is_key: false,
        is_called: false,
    };

    /// A key that is no fixed value.
    fn variable(self, stream: &mut Stream) -> Key {
        Some(key(stream)).filter(|&key| key != Key::P || self.p_is_key).unwrap_or(Key::K)
    }
}

/// Each node is named and labelled after its index.
#[derive(Clone, Default)]
pub(crate) struct Sample {
    pub specs: Vec<Spec>,
    pub children: Vec<Vec<usize>>,
    pub compat: Vec<Compat>,
    pub modifiers: Vec<Modifiers>,
    /// It has states, interruptions, signals and claims.
    is_interrupted: bool,
    /// Every claim, state and clean-up tells the world, by a name that is the same in all trees, and some signals go
    /// to the squad. The model knows nothing of that.
    is_in_squad: bool,
    /// It is rich in what imported trees have.
    is_imported: bool,
    /// Whether the nodes with an even and an odd index call the world's `#[tasks]` methods, and not a registry.
    methods: [bool; 2],
}

pub(crate) const TIMES: [u64; 6] = [0, 10, 50, 100, 125, 300];

impl Sample {
    pub(crate) fn new(seed: u64) -> Self {
        Self::grown(seed, Stream(seed ^ 0x5eed).one_in(2))
    }

    /// A tree whose agents meet on a blackboard.
    #[cfg(feature = "save")]
    pub(crate) fn for_squad(seed: u64) -> Self {
        let has_all = |sample: &Self| {
            let has = |is_it: fn(&Spec) -> bool| sample.specs.iter().take(30).any(is_it);
            has(|spec| matches!(spec, Spec::Claim(_)))
                && has(|spec| matches!(spec, Spec::States))
                && has(|spec| matches!(spec, Spec::Send { .. }))
        };
        let mut stream = Stream(seed);
        let samples = std::iter::repeat_with(|| Self::grown(stream.next(), true));
        let sample = samples.filter(|sample| sample.specs.len() < 80).find(has_all).unwrap();
        Self { is_in_squad: true, ..sample }
    }

    fn grown(seed: u64, is_interrupted: bool) -> Self {
        let (mut sample, mut stream) = (Self { is_interrupted, ..Self::default() }, Stream(seed));
        let plain = stream.one_in(4) && !is_interrupted;
        sample.is_imported = seed % 3 == 2;
        sample.methods = stream.pick(&[[false; 2], [false; 2], [true; 2], [false, true]]);
        sample.grow(&mut stream, Soil { plain, p_is_key: true, ..Soil::TOP });
        sample
    }

    pub(crate) fn has_loop(&self) -> bool {
        let goes_round = |spec: &Spec| {
            matches!(spec, Spec::Repeat { .. } | Spec::Custom(_) | Spec::For { .. })
                || matches!(spec, Spec::Line { after: Some(After::Result(_)), .. })
        };
        self.has_recursion() || self.specs.iter().any(goes_round)
    }

    /// Whether it has a loop whose passes in one tick the tree does not bound.
    pub(crate) fn has_open_loop(&self) -> bool {
        self.specs.iter().zip(&self.compat).any(|(spec, compat)| match spec {
            Spec::Repeat { count, .. } => count.map_or(compat.is_eager, |count| matches!(count, Amount::Key(_))),
            Spec::Line { after, .. } => matches!(after, Some(After::Result(_))),
            _ => false,
        })
    }

    pub(crate) fn has_recursion(&self) -> bool {
        self.specs.iter().any(|spec| matches!(spec, Spec::Call(..) | Spec::Again { .. }))
    }

    pub(crate) fn has_label(&self, id: usize) -> bool {
        match self.specs[id] {
            Spec::Hook { .. } | Spec::Refresh => false,
            // A label would pair one place with another in a reload.
            Spec::Claim(_) => !self.is_in_squad,
            _ => true,
        }
    }

    /// How much longer than the shortest the node's time may be.
    pub(crate) fn spread(&self, id: usize) -> u64 {
        match self.specs[id] {
            Spec::Timeout { limit: time, .. }
            | Spec::Cooldown { length: time, .. }
            | Spec::Every(time)
            | Spec::Service(time)
                if matches!(time, Amount::Key(_)) || self.compat[id].has_bare_number =>
            {
                0
            }
            _ => self.modifiers[id].spread,
        }
    }

    fn is_method(&self, id: usize) -> bool {
        self.methods[id % 2]
    }

    /// The task that offers this option's targets.
    pub(crate) fn targets(&self, option: usize) -> String {
        if self.is_method(option) { "foes".into() } else { format!("targets{option}") }
    }

    /// Adds, removes, moves or wraps a branch, as a designer or a mod might.
    pub(crate) fn edit(&mut self, stream: &mut Stream) {
        let (mut parents, mut pending) = (Vec::new(), vec![0]);
        while let Some(id) = pending.pop() {
            parents.extend(
                matches!(
                    self.specs[id],
                    Spec::Chain { .. }
                        | Spec::Race(_)
                        | Spec::Parallel { success: Some(1) | None, .. }
                        | Spec::Custom(_)
                        | Spec::Utility { .. }
                        | Spec::States
                )
                .then_some(id),
            );
            pending.extend(match self.specs[id] {
                Spec::Every(_) | Spec::Line { .. } | Spec::Hook { hook: Hook::Enter | Hook::Exit, .. } => &[],
                Spec::Finally { .. } => &self.children[id][..1],
                Spec::Service(_) => &self.children[id][1..],
                _ => &self.children[id][..],
            });
        }
        let Some(&parent) = parents.get(stream.below(parents.len() as u64) as usize) else { return };
        if let Spec::States = self.specs[parent] {
            return self.edit_chart(parent, stream);
        }
        let at = stream.below(self.children[parent].len() as u64) as usize;
        match stream.below(4) {
            0 if self.children[parent].len() > 1 => drop(self.children[parent].remove(at)),
            1 => self.children[parent].swap(0, at),
            2 if !matches!(self.specs[parent], Spec::Utility { .. }) => {
                let timeout = Spec::Timeout { limit: Amount::Fixed(300), tick_end: false };
                let wrappers = [Spec::Invert, Spec::Race(Style::Memory), timeout, Spec::Limit(Amount::Fixed(5))];
                let wrappers = [&wrappers[..], &[Spec::Uninterrupted, Spec::Claim(Place::Post)]].concat();
                let wrapper =
                    self.add(wrappers[stream.below(if self.is_interrupted { 6 } else { 4 }) as usize].clone());
                let wrapped = std::mem::replace(&mut self.children[parent][at], wrapper);
                self.children[wrapper].push(wrapped);
            }
            _ => {
                let child = self.child_of(parent, stream, Soil { depth: 2, ..Soil::TOP });
                self.children[parent].insert(at, child);
            }
        }
    }

    pub(crate) fn add(&mut self, spec: Spec) -> usize {
        self.specs.push(spec);
        self.children.push(Vec::new());
        self.compat.push(Compat::default());
        self.modifiers.push(Modifiers::default());
        self.specs.len() - 1
    }

    fn grow(&mut self, stream: &mut Stream, soil: Soil) -> usize {
        let (spec, count) = match self.is_imported.then(|| stream.below(12)) {
            _ if stream.below(5) < soil.depth => match self.is_interrupted && soil.instants && stream.one_in(5) {
                true => (interruptions::leaf(stream, soil), 0),
                false => (leaf(stream, soil), 0),
            },
            _ if self.is_interrupted && soil.leaves_may_run && stream.below(5) < 2 => {
                interruptions::parent(stream, soil)
            }
            Some(0..4) => {
                (Spec::If(stream.pick(&[Style::Memory, Style::Reactive, Style::Late])), stream.pick(&[2, 2, 3]))
            }
            Some(4) if soil.leaves_may_run && !soil.plain => (Spec::Finally { reports: false }, 2),
            Some(5) => (Spec::Run(argument(stream)), 1),
            _ => parent(stream, soil),
        };
        let id = self.add(spec.clone());
        if self.is_imported && !stream.one_in(4) {
            self.compat[id] = compat(&spec, stream);
        }
        if self.is_interrupted && !self.compat[id].keeps_place {
            self.modifiers[id] = interruptions::modifiers(&spec, stream);
        }
        if let Spec::States = spec {
            self.grow_chart(id, stream, Soil { depth: soil.depth + 1, ..soil });
        }
        let p_is_key = match spec.argument() {
            Some(Argument::Default | Argument::Fixed(_)) => false,
            Some(Argument::Reference(key) | Argument::Computed(key)) if key != Key::P => true,
            _ => soil.p_is_key,
        };
        let is_called = soil.is_called || spec.argument().is_some();
        for index in 0..count {
            let soil = Soil { depth: soil.depth + 1, p_is_key, is_called, ..soil };
            let soil = match spec {
                Spec::Every(_) => Soil { instants: false, leaves_may_run: false, ..soil },
                Spec::Finally { .. } if index == 1 => Soil { leaves_may_run: false, ..soil },
                Spec::Service(_) if index == 0 => Soil { leaves_may_run: false, ..soil },
                Spec::Recursive(_) => Soil { recursive: Some(id), depth: soil.depth - 1, ..soil },
                Spec::Again { .. } => Soil { recursive: None, ..soil },
                _ => soil,
            };
            let child = self.child_of(id, stream, soil);
            self.children[id].push(child);
        }
        id
    }

    fn child_of(&mut self, parent: usize, stream: &mut Stream, soil: Soil) -> usize {
        let (id, children) = match self.specs[parent] {
            Spec::Utility { .. } => (self.add(option(stream)), vec![self.grow(stream, soil)]),
            // Many interruptions have a guard, so that the body gets its turns.
            Spec::Pause if self.children[parent].is_empty() && stream.one_in(2) => (
                self.add(Spec::Chain { sequence: true, style: Style::Memory, shuffle: false }),
                vec![self.add(Spec::Condition), self.grow(stream, soil)],
            ),
            // Half of the passes come to an action, so that every tick ends.
            _ if self.compat[parent].is_eager => (
                self.add(Spec::If(Style::Memory)),
                vec![self.add(Spec::Condition), self.grow(stream, soil), self.add(Spec::Action { sleeps: false })],
            ),
            _ => return self.grow(stream, soil),
        };
        if self.is_interrupted {
            self.modifiers[id] = interruptions::modifiers(&self.specs[id], stream);
        }
        self.children[id] = children;
        id
    }
}

fn key(stream: &mut Stream) -> Key {
    stream.pick(&[Key::K, Key::K, Key::P, Key::Own])
}

fn time(stream: &mut Stream) -> Amount {
    match stream.below(8) {
        0 => Amount::Key(Key::D),
        1 => Amount::Key(key(stream)),
        _ => Amount::Fixed(stream.pick(&TIMES)),
    }
}

fn argument(stream: &mut Stream) -> Argument {
    let (value, key) = (stream.below(3) as i64, key(stream));
    let (reference, computed) = (Argument::Reference(key), Argument::Computed(key));
    stream.pick(&[Argument::Default, Argument::Fixed(value), reference, reference, computed, computed])
}

fn leaf(stream: &mut Stream, soil: Soil) -> Spec {
    if let Some(target) = soil.recursive.filter(|_| soil.leaves_may_run && stream.one_in(4)) {
        return Spec::Call(target, argument(stream));
    }
    if soil.is_called && soil.instants && stream.one_in(3) {
        return if stream.one_in(2) {
            Spec::Report
        } else {
            Spec::Step(if stream.one_in(2) { Key::Own } else { soil.variable(stream) })
        };
    }
    match stream.below(if soil.leaves_may_run { 21 } else { 7 + 3 * u64::from(soil.instants) }) {
        0..4 => Spec::Condition,
        4..6 => Spec::Check(key(stream), stream.below(3) as i64),
        6 => Spec::On,
        7 => Spec::Instant { is_sure: stream.one_in(2) },
        8 => Spec::Step(soil.variable(stream)),
        9 if stream.one_in(2) => Spec::Instant { is_sure: stream.one_in(2) },
        9 => Spec::Provide(!stream.one_in(3)),
        10..17 => Spec::Action { sleeps: stream.one_in(4) },
        17..20 => {
            let shortest = time(stream);
            let spread = if matches!(shortest, Amount::Fixed(_)) { stream.pick(&[0, 0, 0, 200]) } else { 0 };
            Spec::Wait { shortest, spread, tick_end: stream.one_in(6) }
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
    let (count, sometimes) = (1 + stream.below(4) as usize, stream.one_in(3));
    let kinds = if soil.plain || !soil.leaves_may_run { 11 } else { 39 };
    match stream.below(kinds) {
        0..8 => {
            let style = if sometimes { Style::Late } else { style };
            (Spec::Chain { sequence: stream.one_in(2), style, shuffle: false }, count)
        }
        8 => (Spec::If(style), 2 + usize::from(sometimes)),
        9 => (if sometimes { Spec::Force(stream.one_in(2)) } else { Spec::Invert }, 1),
        10 | 11 => (Spec::Run(argument(stream)), 1),
        12 => (Spec::Chain { sequence: stream.one_in(2), style, shuffle: true }, count),
        13 | 14 => {
            let success = Some(stream.below(1 + count as u64) as usize).filter(|&success| success > 0);
            (Spec::Parallel { style, success }, count)
        }
        15 => (Spec::Race(style), count),
        16 => (
            Spec::Random { style, weights: (0..count).map(|index| stream.below(3) + u64::from(index == 0)).collect() },
            count,
        ),
        17..20 => {
            let hold = if sometimes { 250 } else { stream.pick(&TIMES) };
            (Spec::Utility { style, margin: stream.pick(&[0.0, 0.1, 0.125, 0.5]), hold }, count)
        }
        20..23 => {
            let (fixed, key) = (Amount::Fixed(stream.pick(&[0, 1, 1, 2, 2, 3])), Amount::Key(soil.variable(stream)));
            let count = stream.pick(&[None, None, None, Some(fixed), Some(fixed), Some(key)]);
            (Spec::Repeat { count, until: stream.pick(&[None, Some(false), Some(true)]), last_result: sometimes }, 1)
        }
        23 | 24 => (Spec::Timeout { limit: time(stream), tick_end: sometimes }, 1),
        25 | 26 => (Spec::Cooldown { length: time(stream), after_any: stream.one_in(2) }, 1),
        27 => (Spec::Limit(if sometimes { Amount::Key(key(stream)) } else { Amount::Fixed(stream.below(6)) }), 1),
        28 => (Spec::Switch(key(stream), style), count.min(3)),
        29 => (Spec::Ensure, count.min(2)),
        30 => (Spec::Every(time(stream)), 1),
        31..34 => (Spec::Finally { reports: !stream.one_in(4) }, 2),
        34 => (Spec::Custom(style), count),
        35 => (Spec::Recursive(argument(stream)), 1),
        36 | 37 => (Spec::Service(time(stream)), 2),
        _ => (
            Spec::Again {
                first: argument(stream),
                then: if sometimes { Argument::Reference(Key::Own) } else { argument(stream) },
            },
            1,
        ),
    }
}

fn option(stream: &mut Stream) -> Spec {
    let has_targets = stream.one_in(3);
    Spec::Option {
        weight: stream.pick(&[1.0, 1.0, 0.5, 0.125]),
        commit: stream.one_in(6),
        keep: stream.one_in(4),
        compensate: !stream.one_in(3),
        considerations: (0..stream.pick(&[0, 1, 1, 2, 2, 3])).map(|_| consideration(stream, has_targets)).collect(),
        has_targets,
    }
}

/// With no range, some of its inputs are beyond 1, which is a fault.
fn consideration(stream: &mut Stream, has_targets: bool) -> Consideration {
    let (input, largest) = match stream.below(10) {
        0 => (Input::Key(key(stream)), 2.0),
        1 => (Input::Key(Key::D), 0.25),
        2 => (Input::Half(key(stream)), 1.0),
        3 => (Input::IsOne(key(stream)), 1.0),
        4..7 if has_targets => (Input::Target, 3.0),
        _ => (Input::Scorer, 0.75),
    };
    let curve = curves().get(stream.below(24) as usize).cloned().unwrap_or(("", Curve::Linear));
    let range = stream.pick(&[None, None, Some([0.0, largest]), Some([largest, 0.125]), Some([-1.0, 4.0])]);
    Consideration { input, range, curve }
}

fn compat(spec: &Spec, stream: &mut Stream) -> Compat {
    let either = stream.one_in(2);
    let (usual, bare) = (Compat::default(), Compat { has_bare_number: stream.one_in(2), ..Compat::default() });
    match spec {
        Spec::If(_) => Compat { skips: true, ..usual },
        Spec::Limit(_) => Compat { skips: either, repeats_result: !either, ..bare },
        Spec::Chain { style: Style::Memory, shuffle: false, .. } => Compat { keeps_place: either, ..usual },
        // To `compat.max_loop`, zero is no limit.
        Spec::Repeat { count: Some(Amount::Fixed(0)), .. } => usual,
        Spec::Repeat { .. } if stream.one_in(2) => Compat { is_eager: true, ..bare },
        Spec::Repeat { .. } => Compat { hurries: either, yields: !either, ..bare },
        Spec::Parallel { .. } => Compat {
            failures: stream.pick(&[None, Some(1), Some(2)]),
            waits_for_all: stream.one_in(3),
            counts_skipped: either,
            ..usual
        },
        Spec::Finally { reports: false } => Compat { hooks: [(); 3].map(|()| stream.one_in(2)), ..usual },
        Spec::Run(_) => {
            let port = Own::Port(either.then_some(1));
            Compat { own: stream.pick(&[Own::NotRemapped, Own::Remapped, port, port]), ..usual }
        }
        Spec::Wait { .. } | Spec::Timeout { .. } => bare,
        Spec::Check(..) => Compat { is_loose: true, ..usual },
        _ => usual,
    }
}
