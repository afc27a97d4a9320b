//! The rules of execution as a plain recursive walk, with state in each node and pending time as a count.

use std::time::Duration;

use gumption::{
    Cue, Next,
    Status::{self, Failure, Running, Success},
};

use crate::{
    generate::{Sample, Spec, Stream, Style},
    world::{RECURSION_LIMIT, World},
};

const MS: u64 = 1_000_000;

pub(crate) struct Model<'a> {
    sample: &'a Sample,
    /// The key that goes round, whether the other has a value, and whether the signal is heard.
    pub k: i64,
    e: bool,
    hit: bool,
    pub world: World,
    nodes: Vec<State>,
    stream: Stream,
    clock: u64,
    tick: u64,
}

#[derive(Clone, Default)]
struct State {
    /// The node of the sample that this is. A recursive call makes fresh copies.
    name: usize,
    children: Vec<usize>,
    /// The frames that it is inside of, and how many of those count as depth.
    frames: u32,
    depth: u32,
    running: bool,
    /// A `finally` that has yet to clean up.
    open: bool,
    /// When a sleeping action is due, and the time that it has slept through.
    nap: Option<(u64, u64)>,
    /// The running child's index.
    at: usize,
    order: Vec<usize>,
    finished: Vec<Option<bool>>,
    passes: u64,
    /// The tick in which the loop's pass began; none if it has yielded.
    pass_began: Option<u64>,
    /// A timer's time left; under `tick_end`, the last moment that is in time.
    timer: u64,
    // These outlive a run.
    stamp: Option<u64>,
    tally: u64,
    /// The option and its target, and since when.
    choice: Option<((usize, u32), u64)>,
    answer: bool,
}

/// What the root, or one child of a parallel, carries through a tick.
#[derive(Default)]
struct Lane {
    pending: u64,
    /// The moment at which the pending time ends.
    end: u64,

    /// The running branch that a commit would displace.
    displaced: Option<usize>,
    owed: Vec<usize>,
}

/// An action has asked for a reset.
struct Reset;

type Outcome = Result<Status, Reset>;

impl<'a> Model<'a> {
    pub(crate) fn new(sample: &'a Sample, world: World, seed: u64) -> Self {
        let nodes = sample.children.iter().enumerate().map(|(name, children)| State {
            name,
            children: children.clone(),
            ..State::default()
        });
        Self {
            sample,
            k: 0,
            e: false,
            hit: false,
            world,
            nodes: nodes.collect(),
            stream: Stream(seed),
            clock: 0,
            tick: 0,
        }
    }

    pub(crate) fn signal(&mut self) {
        self.hit = true;
        self.nodes.iter_mut().filter_map(|node| node.nap.as_mut()).for_each(|(due, _)| *due = 0);
    }

    /// The running actions, in document order.
    pub(crate) fn active(&self, id: usize) -> Vec<String> {
        let own = (self.nodes[id].running && matches!(self.spec(id), Spec::Action { .. })).then(|| self.action(id));
        own.into_iter().chain(self.nodes[id].children.iter().flat_map(|&child| self.active(child))).collect()
    }

    fn spec(&self, id: usize) -> &'a Spec {
        &self.sample.specs[self.nodes[id].name]
    }

    fn children(&self, id: usize) -> Vec<usize> {
        self.nodes[id].children.clone()
    }

    fn action(&self, id: usize) -> String {
        format!(
            "{}{}",
            if matches!(self.spec(id), Spec::Action { sleeps: true }) { "z" } else { "a" },
            self.nodes[id].name
        )
    }

    /// Fresh nodes for a branch of the sample.
    fn copy(&mut self, name: usize, frames: u32, depth: u32) -> usize {
        let children = self.sample.children[name].iter().map(|&child| self.copy(child, frames, depth)).collect();
        self.nodes.push(State { name, children, frames, depth, ..State::default() });
        self.nodes.len() - 1
    }

    pub(crate) fn tick(&mut self, dt: Duration) -> Status {
        self.clock += dt.as_nanos() as u64;
        self.tick += 1;
        let mut lane = Lane { pending: dt.as_nanos() as u64, end: self.clock, ..Lane::default() };
        let status = self.run_lane(0, &mut lane).unwrap_or_else(|Reset| {
            self.reset(0);
            Running
        });
        self.hit = false;
        status
    }

    pub(crate) fn reset(&mut self, id: usize) {
        self.abort_all(id);
        self.clear(id);
    }

    fn abort_all(&mut self, id: usize) {
        self.children(id).into_iter().for_each(|child| self.abort_all(child));
        if self.nodes[id].open || (self.nodes[id].running && matches!(self.spec(id), Spec::Action { .. })) {
            self.end(id);
        }
    }

    fn clear(&mut self, id: usize) {
        let State { name, frames, depth, .. } = self.nodes[id];
        self.nodes[id] = State { name, frames, depth, children: self.children(id), ..State::default() };
        self.children(id).into_iter().for_each(|child| self.clear(child));
    }

    /// Aborts an action, or cleans up a `finally`.
    fn end(&mut self, id: usize) {
        if !std::mem::take(&mut self.nodes[id].open) {
            return self.world.abort(&self.action(id));
        }
        self.world.test(&format!("close_{}", self.nodes[id].name));
        assert!(self.node(self.nodes[id].children[1], &mut Lane::default()).is_ok());
    }

    fn holds(&self, id: usize, other: usize) -> bool {
        id == other || self.nodes[id].children.iter().any(|&child| self.holds(child, other))
    }

    fn run_lane(&mut self, id: usize, lane: &mut Lane) -> Outcome {
        let status = self.node(id, lane)?;
        self.deliver(lane);
        Ok(status)
    }

    fn forget(&mut self, id: usize, lane: &mut Lane) {
        self.forget_children(id, lane);
        let (spec, state) = (self.spec(id), &mut self.nodes[id]);
        if std::mem::take(&mut state.running) {
            match spec {
                Spec::Action { .. } | Spec::Finally => lane.owed.push(id),
                Spec::Utility { .. } => state.choice = None,
                Spec::Cooldown { after_any: true, .. } => state.stamp = Some(self.clock),
                _ => {}
            }
        }
    }

    fn forget_children(&mut self, id: usize, lane: &mut Lane) {
        self.children(id).into_iter().for_each(|child| self.forget(child, lane));
    }

    fn deliver(&mut self, lane: &mut Lane) {
        lane.owed.drain(..).for_each(|id| self.end(id));
    }

    fn commit(&mut self, lane: &mut Lane) {
        if let Some(displaced) = lane.displaced.take() {
            self.forget(displaced, lane);
        }
        self.deliver(lane);
    }

    fn node(&mut self, id: usize, lane: &mut Lane) -> Outcome {
        let resumed = self.nodes[id].running;
        let status = self.behave(id, resumed, lane)?;
        self.nodes[id].running = status == Running;
        if status != Running && resumed {
            // A node that finishes on conditions alone leaves its running branch behind.
            lane.displaced = None;
            self.forget_children(id, lane);
        }
        Ok(status)
    }

    /// Ticks a child, while another may be running.
    fn child(&mut self, id: usize, index: usize, style: Style, lane: &mut Lane) -> Outcome {
        let children = &self.children(id);
        if let Some(&running) = children.iter().find(|&&child| self.nodes[child].running) {
            lane.displaced = (running != children[index] && style != Style::Late).then_some(running);
        }
        self.nodes[id].at = index;
        self.node(children[index], lane)
    }

    fn behave(&mut self, id: usize, resumed: bool, lane: &mut Lane) -> Outcome {
        let (children, at) = (&self.children(id), self.nodes[id].at);
        let name = self.nodes[id].name;
        Ok(match *self.spec(id) {
            Spec::Check(value) => (self.k == value).into(),
            Spec::On => self.hit.into(),
            Spec::Step => {
                self.k = (self.k + 1) % 3;
                Success
            }
            Spec::Provide(provides) => {
                self.e = provides;
                Success
            }
            Spec::Switch(Style::Memory) if resumed => self.node(children[at], lane)?,
            Spec::Switch(style) if (self.k as usize) < children.len() => {
                self.child(id, self.k as usize, style, lane)?
            }
            Spec::Switch(_) => Failure,
            Spec::Ensure => self.ensure(id, resumed, lane)?,
            Spec::Every(_) if self.nodes[id].stamp.is_some_and(|due| self.clock < due) => self.nodes[id].answer.into(),
            Spec::Every(length) => {
                let status = self.node(children[0], lane)?;
                let stagger = if self.nodes[id].stamp.is_none() { self.stream.below(length * MS) } else { 0 };
                (self.nodes[id].stamp, self.nodes[id].answer) =
                    (Some(self.clock + length * MS + stagger), status == Success);
                status
            }
            Spec::Finally => self.finally(id, resumed, lane)?,
            Spec::Custom(style) => self.custom(id, resumed, style, lane)?,
            Spec::Call(_) if !resumed && self.nodes[id].depth == RECURSION_LIMIT => Failure,
            Spec::Call(target) => {
                if !resumed {
                    let copy =
                        self.copy(self.sample.children[target][0], self.nodes[id].frames + 1, self.nodes[id].depth + 1);
                    self.nodes[id].children.insert(0, copy);
                }
                self.node(self.nodes[id].children[0], lane)?
            }
            Spec::Again => self.again(id, resumed, lane)?,
            Spec::Chain { sequence, style, shuffle } => {
                self.chain(id, resumed, sequence.into(), style, shuffle, lane)?
            }
            Spec::If(Style::Memory) if resumed && at > 0 => self.node(children[at], lane)?,
            Spec::If(style) => match self.child(id, 0, style, lane)? {
                Success => self.child(id, 1, style, lane)?,
                Failure if children.len() == 3 => self.child(id, 2, style, lane)?,
                status => status,
            },
            Spec::Parallel { style, success } => {
                self.parallel(id, resumed && style == Style::Memory, success, children.len() - success + 1, lane)?
            }
            Spec::Race => self.parallel(id, resumed, 1, 1, lane)?,
            Spec::Random { style: Style::Memory, .. } if resumed => self.node(children[at], lane)?,
            Spec::Random { style, ref weights } => {
                let point = (self.stream.next() >> 11) as f64 / 2f64.powi(53) * weights.iter().sum::<u64>() as f64;
                let index = (0..).find(|&index| weights[..=index].iter().sum::<u64>() as f64 > point).unwrap();
                self.child(id, index, style, lane)?
            }
            Spec::Utility { style, margin, hold } => self.utility(id, resumed, style, margin, hold * MS, lane)?,
            Spec::Option { .. } | Spec::Run | Spec::Recursive => self.node(children[0], lane)?,
            Spec::Invert | Spec::Force(_) => match (self.node(children[0], lane)?, self.spec(id)) {
                (Running, _) => Running,
                (_, &Spec::Force(result)) => result.into(),
                (status, _) => (status == Failure).into(),
            },
            Spec::Repeat { count, until, last_result } => self.repeat(id, resumed, count, until, last_result, lane)?,
            Spec::Timeout { limit, tick_end } => self.timeout(id, resumed, limit * MS, tick_end, lane)?,
            Spec::Cooldown { length, .. }
                if !resumed && self.nodes[id].stamp.is_some_and(|at| self.clock < at + length * MS) =>
            {
                Failure
            }
            Spec::Cooldown { after_any, .. } => {
                let status = self.node(children[0], lane)?;
                if status == Success || (after_any && status == Failure) {
                    self.nodes[id].stamp = Some(self.clock);
                }
                status
            }
            Spec::Limit(count) if self.nodes[id].tally >= count => Failure,
            Spec::Limit(_) => {
                let status = self.node(children[0], lane)?;
                self.nodes[id].tally += u64::from(status != Running);
                status
            }
            Spec::Wait { shortest, longest, tick_end } => {
                self.commit(lane);
                if !resumed {
                    let extra = if longest > shortest { self.stream.below((longest - shortest) * MS + 1) } else { 0 };
                    self.nodes[id].timer = shortest * MS + extra + if tick_end { lane.pending + 1 } else { 0 };
                }
                let taken = lane.pending.min(self.nodes[id].timer);
                lane.pending -= taken;
                self.nodes[id].timer -= taken;
                if self.nodes[id].timer == 0 { Success } else { Running }
            }
            Spec::Fixed(result) => result.into(),
            Spec::Running => self.take_all(lane),
            Spec::Condition => self.world.test(&format!("c{name}")).into(),
            Spec::Instant => self.world.test(&format!("i{name}")).into(),
            Spec::Action { sleeps } => self.act(id, resumed, sleeps, lane)?,
        })
    }

    fn act(&mut self, id: usize, resumed: bool, sleeps: bool, lane: &mut Lane) -> Outcome {
        self.commit(lane);
        let (due, slept) = self.nodes[id].nap.take().filter(|_| resumed).unwrap_or_default();
        let dt = slept + std::mem::take(&mut lane.pending);
        if lane.end < due {
            self.nodes[id].nap = Some((due, dt));
            return Ok(Running);
        }
        let name = self.action(id);
        let (status, reset) = self.world.act(&name, !resumed, Duration::from_nanos(dt));
        self.nodes[id].running = status == Running;
        if sleeps {
            self.nodes[id].nap =
                Some((lane.end.saturating_add(self.world.nap(&name).as_nanos().try_into().unwrap_or(u64::MAX)), 0));
        }
        if reset && !sleeps { Err(Reset) } else { Ok(status) }
    }

    fn ensure(&mut self, id: usize, resumed: bool, lane: &mut Lane) -> Outcome {
        let (children, at) = (self.children(id), self.nodes[id].at);
        let provider = children.len() - 1;
        if !(resumed && at == provider) {
            let is_valid = match (resumed || self.e, provider) {
                (false, _) => Failure,
                (true, 0) => Success,
                (true, _) => self.child(id, 0, Style::Memory, lane)?,
            };
            if is_valid != Failure {
                return Ok(is_valid);
            }
            self.e = false;
        }
        Ok(if self.child(id, provider, Style::Memory, lane)? == Running { Running } else { self.e.into() })
    }

    fn finally(&mut self, id: usize, resumed: bool, lane: &mut Lane) -> Outcome {
        if !resumed {
            if self.nodes[id].open {
                self.deliver(lane);
            }
            self.nodes[id].open = true;
            self.world.test(&format!("open_{}", self.nodes[id].name));
        }
        let status = self.node(self.nodes[id].children[0], lane)?;
        if status != Running {
            if lane.owed.iter().any(|&owed| self.holds(id, owed)) {
                self.deliver(lane);
            }
            self.end(id);
        }
        Ok(status)
    }

    fn custom(&mut self, id: usize, resumed: bool, style: Style, lane: &mut Lane) -> Outcome {
        let (name, count, at) = (format!("x{}", self.nodes[id].name), self.nodes[id].children.len(), self.nodes[id].at);
        let mut next = match (resumed, style) {
            (false, _) => self.world.ask(&name, Cue::Start, count),
            (true, Style::Memory) => Next::Child(at),
            (true, _) => self.world.ask(&name, Cue::Running(at), count),
        };
        while let Next::Child(index) = next {
            next = match self.child(id, index, Style::Reactive, lane)? {
                Running => return Ok(Running),
                Success => self.world.ask(&name, Cue::Succeeded(index), count),
                Failure => self.world.ask(&name, Cue::Failed(index), count),
            };
        }
        Ok((next == Next::Success).into())
    }

    /// A loop whose first pass is the node's own child, and whose others are fresh copies of it.
    fn again(&mut self, id: usize, resumed: bool, lane: &mut Lane) -> Outcome {
        let State { name, frames, depth, .. } = self.nodes[id];
        if !resumed {
            (self.nodes[id].at, self.nodes[id].passes, self.nodes[id].pass_began) = (0, 0, None);
        }
        for passes_now in 1.. {
            if self.nodes[id].pass_began.is_none() && self.nodes[id].passes > 0 {
                let depth = depth + u32::from(frames > 0);
                if depth > RECURSION_LIMIT {
                    return Ok(Failure);
                }
                // A frame delivers what it owes before the next pass takes it over.
                if lane.owed.iter().any(|&owed| {
                    self.nodes[id].passes > 1 && self.holds(self.nodes[id].children[self.nodes[id].at], owed)
                }) {
                    self.deliver(lane);
                }
                let copy = self.copy(self.sample.children[name][0], frames + 1, depth);
                self.nodes[id].at = self.nodes[id].children.len();
                self.nodes[id].children.push(copy);
            }
            let (began, handed) = (*self.nodes[id].pass_began.get_or_insert(self.tick), lane.pending);
            match self.node(self.nodes[id].children[self.nodes[id].at], lane)? {
                Success => (self.nodes[id].pass_began, self.nodes[id].passes) = (None, self.nodes[id].passes + 1),
                status => return Ok(status),
            }
            if !(began < self.tick || (0 < lane.pending && lane.pending < handed)) || passes_now == 64 {
                break;
            }
        }
        Ok(self.take_all(lane))
    }

    fn take_all(&mut self, lane: &mut Lane) -> Status {
        self.commit(lane);
        lane.pending = 0;
        Running
    }

    fn abort_now(&mut self, branches: &[usize], lane: &mut Lane) {
        branches.iter().for_each(|&branch| self.forget(branch, lane));
        self.deliver(lane);
    }

    fn chain(
        &mut self,
        id: usize,
        resumed: bool,
        goes_on: Status,
        style: Style,
        shuffle: bool,
        lane: &mut Lane,
    ) -> Outcome {
        let children = &self.children(id);
        if !resumed {
            self.nodes[id].order = (0..children.len()).collect();
            for last in (1..children.len()).rev().filter(|_| shuffle) {
                self.nodes[id].order.swap(last, self.stream.below(last as u64 + 1) as usize);
            }
        }
        let (was_at, handed) = (self.nodes[id].at, lane.pending);
        let is_late = resumed && style == Style::Late;
        let mut status = goes_on;
        for index in self.nodes[id]
            .order
            .clone()
            .into_iter()
            .skip_while(|&index| resumed && style == Style::Memory && index != was_at)
        {
            if is_late && index == was_at {
                lane.pending = handed;
            }
            status = self.child(id, index, style, lane)?;
            if status != goes_on {
                if is_late && index < was_at {
                    self.abort_now(&[children[was_at]], lane);
                }
                break;
            }
        }
        Ok(status)
    }

    fn parallel(&mut self, id: usize, remembers: bool, successes: usize, failures: usize, lane: &mut Lane) -> Outcome {
        self.commit(lane);
        let children = &self.children(id);
        if !remembers {
            self.nodes[id].finished = vec![None; children.len()];
        }
        let handed = lane.pending;
        for (index, &child) in children.iter().enumerate() {
            if self.nodes[id].finished[index].is_some() {
                continue;
            }
            let mut own = Lane { pending: handed, end: lane.end, ..Lane::default() };
            let status = self.run_lane(child, &mut own)?;
            lane.pending = lane.pending.min(own.pending);
            self.nodes[id].finished[index] = (status != Running).then_some(status == Success);
            let count = |result| self.nodes[id].finished.iter().filter(|&&finished| finished == Some(result)).count();
            if count(true) >= successes || count(false) >= failures {
                self.abort_now(children, lane);
                return Ok(status);
            }
        }
        Ok(Running)
    }

    fn utility(&mut self, id: usize, resumed: bool, style: Style, margin: f64, hold: u64, lane: &mut Lane) -> Outcome {
        let (options, at) = (&self.children(id), self.nodes[id].at);
        let is_committed =
            resumed && (style == Style::Memory || matches!(self.spec(options[at]), Spec::Option { commit: true, .. }));
        if is_committed {
            match self.node(options[at], lane)? {
                Failure => self.nodes[id].choice = None,
                status => return Ok(status),
            }
        }
        // Every option and target with its score. An option with no targets counts as having the target 0.
        let mut scores: Vec<((usize, u32), f64)> = Vec::new();
        for (index, &option) in options.iter().enumerate() {
            scores.extend(self.score(option).into_iter().map(|(target, score)| ((index, target), score)));
        }
        scores.retain(|&((index, _), score)| score > 0.0 && !(is_committed && index == at));
        loop {
            let Some(&(best, lead)) = scores.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)) else {
                self.nodes[id].choice = None;
                return Ok(Failure);
            };
            let choice = self.nodes[id].choice;
            let stays = |&(current, since): &((usize, u32), u64)| {
                scores
                    .iter()
                    .any(|&(pair, own)| pair == current && !(self.clock - since >= hold && lead > own + margin))
            };
            let picked = choice.filter(stays).map_or(best, |(current, _)| current);
            let same = choice.filter(|&(current, _)| current == picked);
            if same.is_none() && self.nodes[options[picked.0]].running {
                self.forget(options[picked.0], lane);
                lane.displaced = None;
            }
            let status = self.child(id, picked.0, Style::Reactive, lane)?;
            if status != Failure {
                self.nodes[id].choice = same.or(Some((picked, self.clock)));
                return Ok(status);
            }
            scores.retain(|&((index, _), _)| index != picked.0);
            self.nodes[id].choice.take_if(|((index, _), _)| *index == picked.0);
        }
    }

    fn score(&mut self, option: usize) -> Vec<(u32, f64)> {
        let (&Spec::Option { weight, scorers, has_targets, .. }, name) = (self.spec(option), self.nodes[option].name)
        else {
            unreachable!()
        };
        let mut scores = Vec::new();
        while let Some(target) = if has_targets {
            self.world.offer(&format!("targets{name}"), scores.len())
        } else {
            scores.is_empty().then_some(0)
        } {
            let score = (0..scorers).fold(weight, |score, n| {
                let s = self.world.score(&format!("s{name}_{n}"));
                score * (s + s * (1.0 - s) * (1.0 - 1.0 / scorers as f64))
            });
            scores.push((target, score));
        }
        scores
    }

    fn repeat(
        &mut self,
        id: usize,
        resumed: bool,
        count: Option<u64>,
        until: Option<bool>,
        last_result: bool,
        lane: &mut Lane,
    ) -> Outcome {
        if !resumed {
            (self.nodes[id].passes, self.nodes[id].pass_began) = (0, None);
        }
        for passes_now in 1.. {
            let (began, handed) = (*self.nodes[id].pass_began.get_or_insert(self.tick), lane.pending);
            let status = self.node(self.nodes[id].children[0], lane)?;
            if status == Running {
                break;
            }
            self.nodes[id].pass_began = None;
            self.nodes[id].passes += 1;
            let is_met = until == Some(status == Success);
            if is_met || count == Some(self.nodes[id].passes) {
                return Ok(if last_result { status } else { (is_met || until.is_none()).into() });
            }
            let made_progress = began < self.tick || (0 < lane.pending && lane.pending < handed);
            if count.is_none() && (!made_progress || passes_now == 64) {
                return Ok(self.take_all(lane));
            }
        }
        Ok(Running)
    }

    fn timeout(&mut self, id: usize, resumed: bool, limit: u64, tick_end: bool, lane: &mut Lane) -> Outcome {
        let children = &self.children(id);
        if !resumed {
            self.nodes[id].timer = if tick_end { lane.end + limit } else { limit };
        }
        let timer = self.nodes[id].timer;
        let beyond = if tick_end { 0 } else { lane.pending.saturating_sub(timer) };
        (lane.pending, lane.end) = (lane.pending - beyond, lane.end - beyond);
        let handed = lane.pending;
        let status = self.node(children[0], lane)?;
        if !tick_end {
            self.nodes[id].timer -= handed - lane.pending;
        }
        (lane.pending, lane.end) = (lane.pending + beyond, lane.end + beyond);

        let is_over = if tick_end { lane.end > timer } else { self.nodes[id].timer == 0 };
        if is_over && status == Running {
            self.abort_now(children, lane);
        }
        Ok(if is_over && (status == Running || tick_end) { Failure } else { status })
    }
}
