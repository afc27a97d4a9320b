//! The rules of execution as a plain recursive walk, with state in each node and pending time as a count.

mod certainty;
mod due;
mod interruptions;
mod keys;
mod nodes;
mod signals;
mod states;

use std::time::Duration;

use gumption::Status::{self, Failure, Running, Success};

pub(crate) use self::signals::Claimed;
use self::{
    certainty::End,
    keys::{ENTRY_SCOPE, FIRST_VALUES, Scope},
    signals::Waiting,
};
use crate::{
    generate::{Compat, Key, Modifiers, SHARED_COOLDOWN, Sample, Signal, Spec, Stream, Style},
    world::{RECURSION_LIMIT, World},
};

const MS: u64 = 1_000_000;

pub(crate) struct Model<'a> {
    sample: &'a Sample,
    /// Of all keys but `e`.
    values: Vec<Option<i64>>,
    /// Whether `e` has a value, and whether the signal is heard.
    e: bool,
    hit: bool,
    /// The next tick is to hear it.
    is_hit_due: bool,
    pub has_fault: bool,
    pub world: World,
    nodes: Vec<State>,
    stream: Stream,
    clock: u64,
    tick: u64,
    /// The nodes that control is in, from the root down.
    path: Vec<usize>,
    /// No `uninterrupted` may start until the guards have had their turn.
    must_yield: bool,
    named_cooldowns: [Option<u64>; 3],
    queue: Vec<Waiting>,
    sent: Vec<(Signal, Option<i64>)>,
    pub claimed_by_others: Vec<Claimed>,
}

#[derive(Clone, Default)]
struct State {
    /// The node of the sample that this is. A recursive call makes fresh copies.
    name: usize,
    children: Vec<usize>,
    scope: Scope,
    /// Of the tree that it is written in.
    root: usize,
    /// The frames that it is inside of, and how many of those count as depth.
    frames: u32,
    depth: u32,
    running: bool,
    /// A `finally` that has yet to clean up, or a state that has yet to be exited.
    open: bool,
    /// How its body has ended, while it does.
    body: Option<End>,
    /// When a sleeping action is due, and the time that it has slept through.
    nap: Option<(u64, u64)>,
    /// The running child's index, or the present state.
    at: usize,
    order: Vec<usize>,
    finished: Vec<Option<bool>>,
    passes: u64,
    skipped_children: usize,
    /// The tick in which the loop's pass began; none if it has yielded.
    pass_began: Option<u64>,
    /// A timer's time left; under `tick_end`, the last moment that is in time.
    timer: u64,
    /// The state that a line leads to, and whether it was urgent.
    bound_for: Option<(usize, bool)>,
    /// Drawn on entering a state. Its lines' times follow from it.
    luck: u64,
    is_in_branch: bool,
    /// The tick in which an `uninterrupted` began, and whether it is inside another.
    holds_since: u64,
    is_yielding: bool,
    is_inner: bool,
    /// Of the body of a `pause`.
    stands_still: bool,
    was_paused: bool,
    claimed: Option<Claimed>,
    // These outlive a run.
    kept_place: Option<u64>,
    picks: Vec<usize>,
    /// The node whose range is yet to lengthen the hold of the choice.
    hold_to_draw: Option<usize>,
    stamp: Option<u64>,
    tally: u64,
    place: usize,
    /// The option and its target, and when its hold ends.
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
    /// The body that a commit would make stand still.
    to_pause: Option<usize>,
    owed: Vec<usize>,
    /// The node that has just succeeded was in truth skipped.
    skipped: bool,
}

impl Spec {
    /// Any other node counts a skipped child as a success.
    fn can_be_skipped(&self) -> bool {
        use Spec::*;
        matches!(self, If(_) | Chain { shuffle: false, .. } | Parallel { .. } | Race(_))
            || matches!(self, Invert | Force(_) | Run(_) | Recursive(_) | Repeat { .. } | Timeout { .. } | Limit(_))
            || matches!(self, Finally { reports: false } | Service(_))
    }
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
        let mut model = Self {
            sample,
            values: FIRST_VALUES.into(),
            has_fault: false,
            e: false,
            hit: false,
            is_hit_due: false,
            world,
            nodes: nodes.collect(),
            stream: Stream(seed),
            clock: 0,
            tick: 0,
            path: Vec::new(),
            must_yield: false,
            named_cooldowns: [None; 3],
            queue: Vec::new(),
            sent: Vec::new(),
            claimed_by_others: Vec::new(),
        };
        model.set_scope(0, ENTRY_SCOPE, 0);
        model
    }

    /// The running actions, in document order.
    pub(crate) fn active(&self, id: usize) -> Vec<String> {
        let own = (self.nodes[id].running && matches!(self.spec(id), Spec::Action { .. })).then(|| self.action(id));
        own.into_iter().chain(self.nodes[id].children.iter().flat_map(|&child| self.active(child))).collect()
    }

    fn spec(&self, id: usize) -> &'a Spec {
        &self.sample.specs[self.nodes[id].name]
    }

    fn compat(&self, id: usize) -> Compat {
        self.sample.compat[self.nodes[id].name]
    }

    fn modifiers(&self, id: usize) -> Modifiers {
        self.sample.modifiers[self.nodes[id].name]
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
        self.hit = std::mem::take(&mut self.is_hit_due);
        self.must_yield &= self.is_held(0);
        let mut lane = Lane { pending: dt.as_nanos() as u64, end: self.clock, ..Lane::default() };
        let status = self.run_lane(0, &mut lane).unwrap_or_else(|Reset| {
            self.stop(None);
            Running
        });
        self.hit = false;
        self.deliver_sent();
        status
    }

    /// Resets one node, or else the agent.
    pub(crate) fn reset(&mut self, node: Option<usize>) {
        self.stop(node);
        self.deliver_sent();
    }

    fn stop(&mut self, node: Option<usize>) {
        self.abort_all(node.unwrap_or(0));
        self.clear(node.unwrap_or(0));
        if node.is_none_or(|node| node == 0) {
            self.queue.clear();
            self.named_cooldowns[..SHARED_COOLDOWN].fill(None);
        }
    }

    fn abort_all(&mut self, id: usize) {
        self.children(id).into_iter().for_each(|child| self.abort_all(child));
        if self.nodes[id].open || (self.nodes[id].running && matches!(self.spec(id), Spec::Action { .. })) {
            self.abort(id);
        }
    }

    fn clear(&mut self, id: usize) {
        let State { name, scope, root, frames, depth, stands_still, .. } = self.nodes[id];
        self.nodes[id] =
            State { name, scope, root, frames, depth, stands_still, children: self.children(id), ..State::default() };
        self.children(id).into_iter().for_each(|child| self.clear(child));
    }

    fn abort(&mut self, id: usize) {
        match self.spec(id) {
            Spec::Action { .. } => self.world.abort(&self.action(id)),
            Spec::Finally { .. } => self.clean_up(id, None, &mut Lane::default()),
            Spec::State { .. } => self.exit(id),
            Spec::Claim(_) => self.nodes[id].claimed = None,
            Spec::Cooldown { .. } => self.start_cooling(id),
            Spec::Uninterrupted => self.let_go(id),
            _ => {}
        }
    }

    fn fault(&mut self) -> Status {
        self.has_fault = true;
        Failure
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
        let (spec, resumes, state) = (self.spec(id), self.modifiers(id).resumes, &mut self.nodes[id]);
        if std::mem::take(&mut state.running) {
            match spec {
                Spec::Action { .. } | Spec::Finally { .. } | Spec::State { .. } => lane.owed.push(id),
                Spec::Chain { .. } | Spec::States if resumes => state.kept_place = Some(state.at as u64),
                Spec::Repeat { .. } | Spec::For { .. } if resumes => state.kept_place = Some(state.passes),
                Spec::Uninterrupted if state.is_yielding => {}
                Spec::Claim(_) | Spec::Uninterrupted | Spec::Cooldown { after_any: true, .. } => lane.owed.push(id),
                Spec::Wait { .. } | Spec::Running | Spec::Await(..) | Spec::Receive { .. } => lane.owed.push(id),
                Spec::Utility { .. } => state.choice = None,
                _ => {}
            }
        }
    }

    fn forget_children(&mut self, id: usize, lane: &mut Lane) {
        self.children(id).into_iter().for_each(|child| self.forget(child, lane));
    }

    fn deliver(&mut self, lane: &mut Lane) {
        lane.owed.drain(..).for_each(|id| self.abort(id));
    }

    /// Delivers what is owed, if any of it is under this node.
    fn deliver_inside(&mut self, id: usize, lane: &mut Lane) {
        if lane.owed.iter().any(|&owed| self.holds(id, owed)) {
            self.deliver(lane);
        }
    }

    fn commit(&mut self, lane: &mut Lane) {
        if let Some(displaced) = lane.displaced.take() {
            self.forget(displaced, lane);
        }
        if let Some(body) = lane.to_pause.take() {
            self.tell_of_pause(body);
            self.nodes[body].stands_still = true;
        }
        self.deliver(lane);
    }

    fn node(&mut self, id: usize, lane: &mut Lane) -> Outcome {
        let resumed = self.nodes[id].running;
        lane.skipped = false;
        self.path.push(id);
        let status = self.behave(id, resumed, lane);
        self.path.pop();
        let status = status?;
        lane.skipped &= status == Success && self.spec(id).can_be_skipped() && !self.modifiers(id).resumes;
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
        let style_now = |model: &Self, style: Style| if model.is_held(id) { Style::Memory } else { style };
        if matches!(
            self.spec(id),
            Spec::Instant { .. } | Spec::Step(_) | Spec::Report | Spec::Provide(_) | Spec::Send { .. } | Spec::Refresh
        ) {
            self.before_instant(self.ends(name), lane);
        }
        if let Some(argument) = self.spec(id).argument().filter(|_| !resumed) {
            self.compute_argument(id, argument, children[0]);
        }
        Ok(match *self.spec(id) {
            Spec::Check(key, value) => (self.read(id, key) == Some(value)).into(),
            Spec::On => self.hit.into(),
            Spec::Step(key) => {
                *self.key(id, key) = self.following(id, key);
                Success
            }
            Spec::Report => {
                let [p, own] = [Key::P, Key::Own].map(|key| self.read(id, key).unwrap());
                self.world.report(p, own);
                Success
            }
            Spec::Provide(provides) => {
                self.e = provides;
                Success
            }
            Spec::Switch(_, style) if resumed && style_now(self, style) == Style::Memory => {
                self.node(children[at], lane)?
            }
            Spec::Switch(key, style) => match self.read(id, key).unwrap().min(2) as usize {
                case if case < children.len() => self.child(id, case, style, lane)?,
                _ => Failure,
            },
            Spec::Ensure => self.ensure(id, resumed, lane)?,
            Spec::Every(_) if self.nodes[id].stamp.is_some_and(|due| self.clock < due) => self.nodes[id].answer.into(),
            Spec::Every(length) => {
                let status = self.node(children[0], lane)?;
                let Some(length) = self.time(id, length) else { return Ok(Failure) };
                let length = length + self.draw_extra(id);
                let stagger = if self.nodes[id].stamp.is_none() { self.stream.below(length) } else { 0 };
                (self.nodes[id].stamp, self.nodes[id].answer) =
                    (Some(self.clock + length + stagger), status == Success);
                status
            }
            Spec::Finally { reports } => self.finally(id, resumed, reports, lane)?,
            Spec::Service(interval) => {
                let Some(left) = (if resumed { self.time(id, interval) } else { Some(0) }) else { return Ok(Failure) };
                if !resumed || self.clock >= self.nodes[id].timer + left {
                    self.nodes[id].timer = self.clock + self.draw_extra(id);
                    self.child(id, 0, Style::Reactive, lane)?;
                }
                self.child(id, 1, Style::Reactive, lane)?
            }
            Spec::Custom(style) => self.custom(id, resumed, style_now(self, style), lane)?,
            Spec::Call(..) if !resumed && self.nodes[id].depth == RECURSION_LIMIT => self.fault(),
            Spec::Call(target, argument) => {
                if !resumed {
                    let nesting = [self.nodes[id].frames + 1, self.nodes[id].depth + 1];
                    let root = self.start_frame(id, argument, self.sample.children[target][0], nesting);
                    self.nodes[id].children.insert(0, root);
                }
                self.node(self.nodes[id].children[0], lane)?
            }
            Spec::Again { then, .. } => self.again(id, resumed, then, lane)?,
            Spec::Chain { sequence, style, shuffle } => {
                self.chain(id, resumed, sequence.into(), style_now(self, style), shuffle, lane)?
            }
            Spec::If(style) if resumed && at > 0 && style_now(self, style) == Style::Memory => {
                self.node(children[at], lane)?
            }
            Spec::If(style) => self.if_else(id, resumed, style, lane)?,
            Spec::Parallel { style, success } => {
                let Compat { failures, waits_for_all, .. } = self.compat(id);
                let successes = success.unwrap_or(children.len());
                let out_of_reach = children.len() - successes + 1;
                // One that waits for all, and asks for no number of successes, bears as many failures as it is told to.
                let most = if waits_for_all && success.is_none() { usize::MAX } else { out_of_reach };
                let failures = failures.map_or(out_of_reach, |failures| failures.min(most));
                self.parallel(id, resumed && style == Style::Memory, successes, failures, lane)?
            }
            Spec::Race(style) => self.parallel(id, resumed && style == Style::Memory, 1, 1, lane)?,
            Spec::Random { style, .. } if resumed && style_now(self, style) == Style::Memory => {
                self.node(children[at], lane)?
            }
            Spec::Random { style, ref weights } => {
                let mut weights: Vec<_> = weights.iter().map(|&weight| weight as f64).collect();
                let avoided = self.nodes[id].picks.iter().rev().take(self.modifiers(id).avoids as usize);
                avoided.for_each(|&pick| weights[pick] = 0.0);
                let index = self.draw_by_weight(&weights);
                self.nodes[id].picks.push(index);
                self.child(id, index, style, lane)?
            }
            Spec::Utility { style, margin, hold } => {
                self.utility(id, resumed, style_now(self, style), margin, hold, lane)?
            }
            Spec::Option { .. } | Spec::Run(_) | Spec::Recursive(_) => self.node(children[0], lane)?,
            Spec::Invert | Spec::Force(_) => match (self.node(children[0], lane)?, self.spec(id)) {
                (Running, _) => Running,
                _ if lane.skipped => Success,
                (_, &Spec::Force(result)) => result.into(),
                (status, _) => (status == Failure).into(),
            },
            Spec::Repeat { count, until, last_result } => self.repeat(id, resumed, count, until, last_result, lane)?,
            Spec::Timeout { limit, tick_end } => self.timeout(id, resumed, limit, tick_end, lane)?,
            Spec::Cooldown { length, after_any } => {
                if !resumed {
                    let (stamp, length) = (
                        if lane.owed.contains(&id) { Some(self.clock) } else { *self.last_used(id) },
                        self.time(id, length),
                    );
                    if length.is_none_or(|length| stamp.is_some_and(|at| self.clock < at + length)) {
                        return Ok(Failure);
                    }
                }
                let status = self.node(children[0], lane)?;
                if status == Success || (after_any && status == Failure) {
                    self.start_cooling(id);
                }
                status
            }
            Spec::Limit(count) if !resumed && self.count(id, count) <= self.nodes[id].tally => {
                lane.skipped = self.compat(id).skips;
                (lane.skipped || (self.compat(id).repeats_result && self.nodes[id].answer)).into()
            }
            Spec::Limit(_) => {
                let status = self.node(children[0], lane)?;
                if status != Running && !lane.skipped {
                    (self.nodes[id].tally, self.nodes[id].answer) = (self.nodes[id].tally + 1, status == Success);
                }
                status
            }
            Spec::Wait { shortest, spread, tick_end } => {
                self.commit(lane);
                if !resumed {
                    let Some(shortest) = self.time(id, shortest) else { return Ok(Failure) };
                    let extra = self.draw_within(spread);
                    self.nodes[id].timer = shortest + extra + if tick_end { lane.pending + 1 } else { 0 };
                }
                let taken = lane.pending.min(self.nodes[id].timer);
                lane.pending -= taken;
                self.nodes[id].timer -= taken;
                if self.nodes[id].timer == 0 { Success } else { Running }
            }
            Spec::Fixed(result) => result.into(),
            Spec::Running => self.take_all(lane),
            Spec::Condition => {
                self.roll(id);
                self.world.test(&format!("c{name}")).into()
            }
            Spec::Instant { is_sure } => {
                self.world.test(&format!("{}{name}", if is_sure { "sure_" } else { "i" })).into()
            }
            Spec::Action { sleeps } => self.act(id, resumed, sleeps, lane)?,
            Spec::States => self.states(id, resumed, lane)?,
            Spec::State { .. } | Spec::Line { .. } | Spec::Hook { .. } => unreachable!("their `states` node runs them"),
            Spec::Uninterrupted => self.uninterrupted(id, resumed, lane)?,
            Spec::Pause => self.pause(id, resumed, lane)?,
            Spec::For { key, until_success } => self.for_each(id, resumed, key, until_success, lane)?,
            Spec::Refresh => {
                match self.sample.refreshed(name) {
                    Some(target) => self.refresh(id, target),
                    None => _ = self.world.test(&format!("sure_{name}")),
                }
                Success
            }
            Spec::Receive { signal, into, within, waits: false } => self.receive(id, signal, into, within),
            Spec::Receive { signal, into, within, waits: true } => {
                self.commit(lane);
                if self.receive(id, signal, into, within) == Success { Success } else { self.take_all(lane) }
            }
            Spec::Await(key, value) => {
                self.commit(lane);
                if self.read(id, key) == Some(value) { Success } else { self.take_all(lane) }
            }
            Spec::Send { signal, value } => {
                let value = value.and_then(|key| self.read(id, key));
                self.sent.push((signal, value));
                Success
            }
            Spec::Claim(place) => self.claim(id, resumed, place, lane)?,
        })
    }

    fn draw_by_weight(&mut self, weights: &[f64]) -> usize {
        let point = (self.stream.next() >> 11) as f64 / 2f64.powi(53) * weights.iter().sum::<f64>();
        (0..).find(|&index| weights[..=index].iter().sum::<f64>() > point).unwrap()
    }

    /// A task that draws has a stream of its own for each call.
    fn roll(&mut self, id: usize) {
        if self.modifiers(id).draws {
            self.world.roll(Stream(self.stream.next()).next());
        }
    }
}
