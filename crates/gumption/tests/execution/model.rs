//! The rules of execution as a plain recursive walk, with state in each node and pending time as a count.

use std::time::Duration;

use gumption::Status::{self, Failure, Running, Success};

use crate::{
    generate::{Sample, Spec, Stream, Style},
    world::World,
};

const MS: u64 = 1_000_000;

pub(crate) struct Model<'a> {
    sample: &'a Sample,
    pub world: World,
    nodes: Vec<State>,
    stream: Stream,
    clock: u64,
    tick: u64,
}

#[derive(Clone, Default)]
struct State {
    running: bool,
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
    choice: Option<(usize, u64)>,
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
        Self {
            sample,
            world,
            nodes: vec![State::default(); sample.specs.len()],
            stream: Stream(seed),
            clock: 0,
            tick: 0,
        }
    }

    pub(crate) fn tick(&mut self, dt: Duration) -> Status {
        self.clock += dt.as_nanos() as u64;
        self.tick += 1;
        let mut lane = Lane { pending: dt.as_nanos() as u64, end: self.clock, ..Lane::default() };
        self.run_lane(0, &mut lane).unwrap_or_else(|Reset| {
            self.reset(0);
            Running
        })
    }

    pub(crate) fn reset(&mut self, id: usize) {
        if std::mem::take(&mut self.nodes[id]).running && matches!(self.sample.specs[id], Spec::Action) {
            self.world.abort(&format!("a{id}"));
        }
        self.sample.children[id].iter().for_each(|&child| self.reset(child));
    }

    fn run_lane(&mut self, id: usize, lane: &mut Lane) -> Outcome {
        let status = self.node(id, lane)?;
        self.deliver(lane);
        Ok(status)
    }

    fn forget(&mut self, id: usize, lane: &mut Lane) {
        let state = &mut self.nodes[id];
        if std::mem::take(&mut state.running) {
            match self.sample.specs[id] {
                Spec::Action => lane.owed.push(id),
                Spec::Utility { .. } => state.choice = None,
                Spec::Cooldown { after_any: true, .. } => state.stamp = Some(self.clock),
                _ => {}
            }
        }
        self.forget_children(id, lane);
    }

    fn forget_children(&mut self, id: usize, lane: &mut Lane) {
        self.sample.children[id].iter().for_each(|&child| self.forget(child, lane));
    }

    fn deliver(&mut self, lane: &mut Lane) {
        lane.owed.drain(..).for_each(|id| self.world.abort(&format!("a{id}")));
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
        let children = &self.sample.children[id];
        if let Some(&running) = children.iter().find(|&&child| self.nodes[child].running) {
            lane.displaced = (running != children[index] && style != Style::Late).then_some(running);
        }
        self.nodes[id].at = index;
        self.node(children[index], lane)
    }

    fn behave(&mut self, id: usize, resumed: bool, lane: &mut Lane) -> Outcome {
        let (children, at) = (&self.sample.children[id], self.nodes[id].at);
        Ok(match self.sample.specs[id] {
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
            Spec::Option { .. } | Spec::Run => self.node(children[0], lane)?,
            Spec::Invert | Spec::Force(_) => match (self.node(children[0], lane)?, &self.sample.specs[id]) {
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
            Spec::Condition => self.world.test(&format!("c{id}")).into(),
            Spec::Instant => self.world.test(&format!("i{id}")).into(),
            Spec::Action => {
                self.commit(lane);
                let (status, reset) = self.world.act(
                    &format!("a{id}"),
                    !resumed,
                    Duration::from_nanos(std::mem::take(&mut lane.pending)),
                );
                self.nodes[id].running = status == Running;
                if reset { Err(Reset)? } else { status }
            }
        })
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
        let children = &self.sample.children[id];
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
        let children = &self.sample.children[id];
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
        let (options, at) = (&self.sample.children[id], self.nodes[id].at);
        let is_committed = resumed
            && (style == Style::Memory || matches!(self.sample.specs[options[at]], Spec::Option { commit: true, .. }));
        if is_committed {
            match self.node(options[at], lane)? {
                Failure => self.nodes[id].choice = None,
                status => return Ok(status),
            }
        }
        let mut scores: Vec<f64> = options.iter().map(|&option| self.score(option)).collect();
        if is_committed {
            scores[at] = 0.0;
        }
        loop {
            let best = (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap();
            if scores[best] == 0.0 {
                self.nodes[id].choice = None;
                return Ok(Failure);
            }
            let choice = self.nodes[id].choice;
            let stays = |&(current, since): &(usize, u64)| {
                scores[current] > 0.0 && !(self.clock - since >= hold && scores[best] > scores[current] + margin)
            };
            let picked = choice.filter(stays).map_or(best, |(current, _)| current);
            let same = choice.filter(|&(current, _)| current == picked);
            let status = self.child(id, picked, Style::Reactive, lane)?;
            if status != Failure {
                self.nodes[id].choice = same.or(Some((picked, self.clock)));
                return Ok(status);
            }
            scores[picked] = 0.0;
            self.nodes[id].choice.take_if(|_| same.is_some());
        }
    }

    fn score(&mut self, option: usize) -> f64 {
        let Spec::Option { weight, scorers, .. } = self.sample.specs[option] else { unreachable!() };
        (0..scorers).fold(weight, |score, n| {
            let s = self.world.score(&format!("s{option}_{n}"));
            score * (s + s * (1.0 - s) * (1.0 - 1.0 / scorers as f64))
        })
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
            let status = self.node(self.sample.children[id][0], lane)?;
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
        let children = &self.sample.children[id];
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
