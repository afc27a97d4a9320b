//! The ops of each kind of node.

use alloc::vec::Vec;

use super::{
    Code, Lane, NONE, Op, Scope, Target, Timeout, Utility,
    compile::{Compiler, Item, Job, Label},
};
use crate::{
    Status,
    check::{Passes, Rule, Style},
    tree::{Kind, NodeId, TaskKind},
};

/// Where control goes when a child finishes with one result.
#[derive(Clone, Copy)]
enum Edge {
    /// Out of the parent, which has this result.
    Decides(bool),
    To(Label),
}

const SAME_RESULT: [Edge; 2] = [Edge::Decides(false), Edge::Decides(true)];

/// Lists the items of one node.
struct Emitter<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    job: Job,
    site: u32,
    children: &'a [NodeId],
}

/// The stretch that a reactive node tries again, shared by its children's watches.
#[derive(Clone, Copy)]
struct Retry {
    style: Style,
    start: Label,
    end: Label,
    replace: Label,
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self, job: Job, site: u32) {
        let (rule, children) = (&self.rules[job.node.index()], &self.tree.node(job.node).data().children);
        Emitter { compiler: self, job, site, children }.node(rule);
    }
}

impl Emitter<'_, '_> {
    fn node(&mut self, rule: &Rule) {
        match *rule {
            Rule::Chain { goes_on, style, shuffle: false } => self.chain(goes_on, style),
            Rule::Chain { goes_on, style, shuffle: true } => self.shuffled_chain(goes_on, style),
            Rule::If { style } => self.if_else(style),
            Rule::Parallel { reactive, successes, failures } => self.parallel(reactive, [failures, successes]),
            Rule::Random { style, ref weights } => self.random(style, weights),
            Rule::Utility { style, margin, hold } => self.utility(style, margin, hold),
            Rule::Option { .. } => {
                let body = self.children.iter().find(|&&child| self.compiler.tree.node(child).kind() != Kind::Consider);
                self.push(self.child(*body.expect("a checked option has a body"), SAME_RESULT));
            }
            Rule::Map(results) => self.push(self.child(self.children[0], results.map(Edge::Decides))),
            Rule::Run { root } => self.push(self.child(root, SAME_RESULT)),
            Rule::Repeat { passes, until, last_result } => self.repeat(passes, until, last_result),
            Rule::Timeout { limit, tick_end } => self.timeout(limit, tick_end),
            Rule::Cooldown { length, after_any } => self.cooldown(length, after_any),
            Rule::Limit { count } => self.limit(count),
            Rule::Wait { shortest, longest, tick_end } => {
                self.compiler.wants.random |= shortest != longest;
                self.op(Code::Wait { shortest, longest, tick_end });
            }
            Rule::Fixed(Status::Running) => self.op(Code::Idle),
            Rule::Fixed(status) => self.op(Code::Fixed(status == Status::Success)),
            Rule::Task { kind: TaskKind::Action, call } => {
                let cell = self.compiler.cell(call, self.job.exclusive);
                self.op(Code::Action { call, cell });
            }
            Rule::Task { call, .. } => self.op(Code::Test { call }),
            Rule::Unusable => unreachable!("a tree with errors is not compiled"),
        }
    }

    fn chain(&mut self, goes_on: bool, style: Style) {
        let retry = self.start_retry(style);
        let mut start = retry.start;
        for (index, &node) in self.children.iter().enumerate() {
            let mut edges = SAME_RESULT;
            let following = self.compiler.label();
            if index + 1 < self.children.len() {
                edges[usize::from(goes_on)] = Edge::To(following);
            }
            let child = self.child(node, edges);
            // Nothing comes before the first child, so there is nothing to try again.
            if index == 0 {
                self.push(child)
            } else {
                self.watched(child, start, retry)
            }
            start = following;
        }
        self.end_retry(retry);
    }

    fn shuffled_chain(&mut self, goes_on: bool, style: Style) {
        let slot = self.compiler.words(1 + self.children.len());
        let (menu, starts) = self.menu(core::iter::repeat(1.0));
        self.op(Code::Shuffle { slot, menu });
        let retry = self.start_retry(style);
        self.op(Code::FirstShuffled { slot, menu });
        let next = self.compiler.label();
        let mut edges = SAME_RESULT;
        edges[usize::from(goes_on)] = Edge::To(next);
        for (&node, start) in self.children.iter().zip(starts) {
            self.watched(self.child(node, edges), start, retry);
        }
        self.place(next);
        self.op(Code::NextShuffled { slot, menu, result: goes_on });
        self.end_retry(retry);
    }

    fn if_else(&mut self, style: Style) {
        let retry = self.start_retry(style);
        let starts = self.compiler.labels(self.children.len() - 1);
        let otherwise = starts.get(1).map_or(Edge::Decides(false), |&start| Edge::To(start));
        self.push(self.child(self.children[0], [otherwise, Edge::To(starts[0])]));
        for (&node, start) in self.children[1..].iter().zip(starts) {
            self.watched(self.child(node, SAME_RESULT), start, retry);
        }
        self.end_retry(retry);
    }

    fn random(&mut self, style: Style, weights: &[f64]) {
        let sums = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        let (menu, starts) = self.menu(sums);
        let retry = self.start_retry(style);
        self.op(Code::Pick { menu });
        for (&node, start) in self.children.iter().zip(starts) {
            self.watched(self.child(node, SAME_RESULT), start, retry);
        }
        self.end_retry(retry);
    }

    fn parallel(&mut self, reactive: bool, needed: [u32; 2]) {
        let slot = self.compiler.words(4);
        let first_lane = self.compiler.program.lanes.len() as u32;
        let closes = [self.compiler.label(), self.compiler.label()];
        let fork = self.here();
        self.op(Code::Fork { slot, first_lane, reactive });
        for (lane, &node) in (first_lane..).zip(self.children) {
            let (next, joins) = (self.compiler.label(), [self.compiler.label(), self.compiler.label()]);
            let is_last = (lane - first_lane) as usize + 1 == self.children.len();
            let lane_slot = self.compiler.words(2);
            self.compiler.program.lanes.push(Lane { slot: lane_slot, fork, next, is_last });

            self.op(Code::Branch { slot, lane, reactive });
            let scope = Scope { lane, watch: NONE, listener: 0, ..self.job.scope };
            let exclusive = self.compiler.exclusive_group();
            self.push(Job { scope, exclusive, ..self.child(node, joins.map(Edge::To)) });
            for (index, result) in [false, true].into_iter().enumerate() {
                self.place(joins[index]);
                let join =
                    Op { lane, ..self.new_op(Code::Join { slot, result, needed: needed[index] }, closes[index]) };
                self.compiler.items.push(Item::Op(join));
            }
            self.place(next);
        }
        self.op(Code::Gather { slot });
        self.ops_by_result(closes, |result| Code::Close { slot, result });
    }

    fn utility(&mut self, style: Style, margin: f64, hold: u64) {
        let (tree, rules) = (self.compiler.tree, self.compiler.rules);
        self.compiler.wants.tick = true;
        let utility = self.compiler.program.utilities.len() as u32;
        let slot = self.compiler.words(Utility::SCORES as usize + self.children.len());
        let (scoring, choose) = (self.compiler.label(), self.compiler.label());
        let ends = [self.compiler.label(), self.compiler.label()];

        self.op_to(Code::Weigh { utility, again: false }, scoring);
        let retry = self.start_retry(style);
        self.op(Code::Weigh { utility, again: true });
        self.place(scoring);
        let mut options = Vec::new();
        for (score, &node) in (slot + Utility::SCORES..).zip(self.children) {
            let Rule::Option { weight, commit, compensate } = rules[node.index()] else {
                unreachable!("a checked utility has only options")
            };
            let considerations = tree.node(node).children().filter(|child| child.kind() == Kind::Consider);
            let boost = if compensate { 1.0 - 1.0 / considerations.clone().count() as f64 } else { 0.0 };
            let mut scorers = Vec::new();
            for consideration in considerations {
                if let Rule::Task { call, .. } = rules[consideration.id().index()] {
                    scorers.push((consideration.id(), self.here()));
                    self.op(Code::Consider { call, slot: score, boost });
                }
            }
            options.push((node, Target { start: self.compiler.label(), weight }, commit, scorers));
        }
        self.place(choose);
        self.op(Code::Choose { utility });

        let mut targets = Vec::new();
        for (node, target, commit, scorers) in options {
            let retry = if commit { Retry { style: Style::Memory, ..retry } } else { retry };
            self.watched(self.child(node, ends.map(Edge::To)), target.start, retry);
            self.compiler.items.extend(scorers.into_iter().map(|(node, op)| Item::Consideration { node, op }));
            targets.push(target);
        }
        self.place(ends[0]);
        self.op_to(Code::EndOption { utility, result: false }, choose);
        self.place(ends[1]);
        self.op(Code::EndOption { utility, result: true });
        self.end_retry(retry);
        self.compiler.program.utilities.push(Utility { slot, margin, hold, options: targets.into(), scoring });
    }

    fn repeat(&mut self, passes: Passes, until: Option<bool>, last_result: bool) {
        let again = [self.compiler.label(), self.compiler.label()];
        let edges = [false, true].map(|result| match until {
            Some(until) if until == result => Edge::Decides(result || !last_result),
            _ => Edge::To(again[usize::from(result)]),
        });
        let child = self.child(self.children[0], edges);
        let start = self.here();
        match passes {
            Passes::Counted(0) => {
                self.op(Code::Fixed(until.is_none()));
            }
            Passes::Counted(passes) => {
                let slot = self.compiler.words(1);
                self.op(Code::StartCount { slot });
                let body = self.here();
                self.push(child);
                for (label, last) in again.into_iter().zip([false, true]).filter(|&(_, last)| until != Some(last)) {
                    self.place(label);
                    self.op_to(
                        Code::Count { slot, passes, result: if last_result { last } else { until.is_none() } },
                        body,
                    );
                }
            }
            Passes::Eager => {
                self.push(child);
                again.into_iter().for_each(|label| self.place(label));
                self.op_to(Code::Jump, start);
            }
            Passes::Yielding => {
                self.compiler.wants.tick = true;
                let slot = self.compiler.words(3);
                self.op(Code::StartLoop { slot });
                let body = self.here();
                self.push(child);
                again.into_iter().for_each(|label| self.place(label));
                self.op_to(Code::Loop { slot }, body);
                self.op_to(Code::Yield, start);
            }
        }
    }

    fn timeout(&mut self, limit: u64, tick_end: bool) {
        let timeout = self.compiler.program.timeouts.len() as u32;
        let (slot, start, in_time, expire) =
            (self.compiler.words(2), self.here(), self.compiler.label(), self.compiler.label());
        self.compiler.program.timeouts.push(Timeout { slot, limit, tick_end, start, expire });

        self.op(Code::StartTimeout { timeout });
        let edges = if tick_end { [Edge::Decides(false), Edge::To(in_time)] } else { SAME_RESULT };
        self.push(Job { scope: Scope { timeout, ..self.job.scope }, ..self.child(self.children[0], edges) });
        if tick_end {
            self.place(in_time);
            self.op(Code::InTime { timeout });
        }
        self.place(expire);
        self.op(Code::Expire);
    }

    fn cooldown(&mut self, length: u64, after_any: bool) {
        let (slot, gate) = (self.compiler.words(1), self.here());
        let stamps = [self.compiler.label(), self.compiler.label()];
        self.op(Code::Cooldown { slot, length, after_any });
        if after_any {
            self.compiler.wants.boundary = true;
            let scope = Scope { listener: gate, ..self.job.scope };
            self.push(Job { scope, ..self.child(self.children[0], stamps.map(Edge::To)) });
            self.ops_by_result(stamps, |result| Code::Stamp { slot, result });
        } else {
            self.push(self.child(self.children[0], [Edge::Decides(false), Edge::To(stamps[1])]));
            self.place(stamps[1]);
            self.op(Code::Stamp { slot, result: true });
        }
    }

    fn limit(&mut self, count: u64) {
        let slot = self.compiler.words(1);
        let tallies = [self.compiler.label(), self.compiler.label()];
        self.op(Code::Limit { slot, count });
        self.push(self.child(self.children[0], tallies.map(Edge::To)));
        self.ops_by_result(tallies, |result| Code::Tally { slot, result });
    }

    /// A table of the children, and the label at which each must be placed.
    fn menu(&mut self, weights: impl Iterator<Item = f64>) -> (u32, Vec<Label>) {
        self.compiler.wants.random = true;
        let starts = self.compiler.labels(self.children.len());
        let menus = &mut self.compiler.program.menus;
        menus.push(starts.iter().zip(weights).map(|(&start, weight)| Target { start, weight }).collect());
        (menus.len() as u32 - 1, starts)
    }

    fn start_retry(&mut self, style: Style) -> Retry {
        let is_late = style == Style::Late && self.children.len() > 1;
        self.compiler.wants.parked |= is_late;
        Retry {
            style,
            start: self.here(),
            end: self.compiler.label(),
            replace: if is_late { self.compiler.label() } else { 0 },
        }
    }

    fn end_retry(&mut self, retry: Retry) {
        if retry.replace != 0 {
            self.place(retry.replace);
            self.op(Code::Replace);
        }
        self.place(retry.end);
    }

    /// Lists a child at `start`, under a watch if the node is reactive.
    fn watched(&mut self, mut child: Job, start: Label, retry: Retry) {
        if retry.style != Style::Memory {
            child.scope.watch = self.compiler.add_watch(self.job.scope, [retry.start, start, retry.end, retry.replace]);
        }
        if retry.style == Style::Late {
            child.exclusive = self.compiler.exclusive_group();
        }
        self.place(start);
        self.push(child);
    }

    fn child(&self, node: NodeId, edges: [Edge; 2]) -> Job {
        let exits = edges.map(|edge| match edge {
            Edge::Decides(result) => self.job.exits[usize::from(result)],
            Edge::To(label) => label,
        });
        let decides = edges.map(|edge| if let Edge::Decides(result) = edge { Some(result) } else { None });
        Job { node, parent: self.site, exits, decides, ..self.job }
    }

    fn push(&mut self, child: Job) {
        self.compiler.items.push(Item::Node(child));
    }

    fn place(&mut self, label: Label) {
        self.compiler.items.push(Item::Place(label));
    }

    fn here(&mut self) -> Label {
        let label = self.compiler.label();
        self.place(label);
        label
    }

    fn new_op(&self, code: Code, next: Label) -> Op {
        let Scope { lane, timeout, .. } = self.job.scope;
        Op { code, exits: self.job.exits, next, site: self.site, lane, timeout }
    }

    /// Lists an op that goes on to the following one.
    fn op(&mut self, code: Code) {
        self.op_to(code, 0);
    }

    fn op_to(&mut self, code: Code, next: Label) {
        self.compiler.items.push(Item::Op(self.new_op(code, next)));
    }

    fn ops_by_result(&mut self, labels: [Label; 2], code: impl Fn(bool) -> Code) {
        for (label, result) in labels.into_iter().zip([false, true]) {
            self.place(label);
            self.op(code(result));
        }
    }
}
