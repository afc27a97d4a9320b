//! The ops of each kind of node. Those that pick a child at run time are in [`emit_choice`](super::emit_choice).

use alloc::vec::Vec;

use super::{
    Code, Ending, Kept, Lane, NONE, Op, RecursiveCall, Scope, Timeout,
    compile::{Compiler, Item, Job, Label},
};
use crate::{
    check::{Amount, End, Passes, Quorum, Rule, Spent, Style},
    status::Status,
    task_kind::TaskKind,
};

/// Where control goes when a child finishes with one result.
#[derive(Clone, Copy)]
pub(super) enum Edge {
    /// Out of the parent, which has this result.
    Decides(bool),
    /// Out of the parent, which is skipped.
    Skips,
    To(Label),
}

pub(super) const SAME_RESULT: [Edge; 2] = [Edge::Decides(false), Edge::Decides(true)];

/// Lists the items of one node.
pub(super) struct Emitter<'c, 'a> {
    pub compiler: &'c mut Compiler<'a>,
    pub job: Job,
    pub children: &'c [u32],
}

/// The stretch that a reactive node tries again, shared by its children's watches.
#[derive(Clone, Copy)]
pub(super) struct Retry {
    pub style: Style,
    pub start: Label,
    pub end: Label,
    pub replace: Label,
}

impl Compiler<'_> {
    pub(super) fn emit(&mut self, job: Job) {
        let plan = self.plan;
        let children: Vec<u32> = plan.children(job.site).collect();
        let is_called_back =
            plan.nodes[job.site as usize].is_called_back || self.routine.is_some_and(|root| root.site == job.site);
        let mut emitter = Emitter { compiler: self, job, children: &children };
        if is_called_back {
            // A call that is the last thing this tree does makes a loop of it.
            let slot = emitter.start_loop();
            emitter.compiler.called_back.insert(job.site, (job, slot));
        }
        emitter.node(plan.rule(job.site));
    }
}

impl Emitter<'_, '_> {
    fn node(&mut self, rule: &Rule) {
        match *rule {
            Rule::Chain { goes_on, style, shuffle: true, .. } => self.shuffled_chain(goes_on, style),
            Rule::Chain { goes_on, style, keeps_place, .. } if keeps_place || self.may_skip(self.job.site) => {
                self.counting_chain(goes_on, style, keeps_place)
            }
            Rule::Chain { goes_on, style, .. } => self.chain(goes_on, style),
            Rule::If { style, skips } => self.if_else(style, skips),
            Rule::Parallel { reactive, quorum } => self.parallel(reactive, quorum),
            Rule::Random { style, ref weights } => self.random(style, weights),
            Rule::Utility { style, margin, hold } => self.utility(style, margin, hold),
            Rule::Option { .. } => {
                self.keep(Kept::Option);
                let body =
                    self.children.iter().find(|&&child| !matches!(self.compiler.plan.rule(child), Rule::Consider(_)));
                self.push(self.child(*body.expect("a checked option has a body"), SAME_RESULT));
            }
            Rule::Switch { style, script } => self.switch(style, script),
            Rule::Case(_) => self.push(self.child(self.children[0], SAME_RESULT)),
            Rule::Custom { call, style } => self.custom(call, style),
            Rule::Every { length } => self.every(length),
            Rule::Finally { after, after_abort } => self.finally(after, after_abort),
            Rule::Ensure { key } => self.ensure(key),
            Rule::Check { script } => self.op(Code::Check { script }),
            Rule::Set { script } => self.op(Code::Set { script, is_instant: !self.has_first_rules() }),
            Rule::Call { routine, target, ref arguments } => self.recursive_call(routine, target, arguments),
            Rule::Map(results) => self.push(self.skipping(self.children[0], results.map(Edge::Decides), Edge::Skips)),
            Rule::Run { ref computed } => {
                computed.iter().for_each(|&(key, script)| self.op(Code::Pass { script, key }));
                self.push(self.skipping(self.children[0], SAME_RESULT, Edge::Skips));
            }
            Rule::Repeat { passes, until, last_result } => self.repeat(passes, until, last_result),
            Rule::Timeout { limit, tick_end } => self.timeout(limit, tick_end),
            Rule::Cooldown { length, after_any } => self.cooldown(length, after_any),
            Rule::Limit { count, spent } => self.limit(count, spent),
            Rule::Wait { shortest, spread, tick_end } => {
                self.compiler.wants.random |= spread > 0;
                self.op(Code::Wait { shortest, spread, tick_end });
            }
            Rule::Fixed(Status::Running) => self.op(Code::Idle),
            Rule::Fixed(status) => self.op(Code::Fixed(status == Status::Success)),
            Rule::Task { kind: TaskKind::Action, call } => {
                let cell = self.compiler.cell(call, self.job.exclusive);
                let nap = self.compiler.nap(call, self.job.exclusive);
                self.op(Code::Action { call, cell, nap });
            }
            Rule::Task { kind, call } => {
                self.op(Code::Test { call, is_instant: kind == TaskKind::Instant && !self.has_first_rules() })
            }
            Rule::Consider(_) | Rule::Unusable => {
                unreachable!("considerations belong to their option, and a tree with errors is not compiled")
            }
        }
    }

    fn chain(&mut self, goes_on: bool, style: Style) {
        let retry = self.start_retry(style);
        let mut start = retry.start;
        for (index, &site) in self.children.iter().enumerate() {
            let mut edges = SAME_RESULT;
            let following = self.compiler.label();
            if index + 1 < self.children.len() {
                edges[usize::from(goes_on)] = Edge::To(following);
            }
            let child = self.skipping(site, edges, edges[usize::from(goes_on)]);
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

    fn if_else(&mut self, style: Style, skips: bool) {
        let retry = self.start_retry(style);
        let starts = self.compiler.labels(self.children.len() - 1);
        let no_else = if skips { Edge::Skips } else { Edge::Decides(false) };
        let otherwise = starts.get(1).map_or(no_else, |&start| Edge::To(start));
        self.push(self.skipping(self.children[0], [otherwise, Edge::To(starts[0])], Edge::Skips));
        for (&site, &start) in self.children[1..].iter().zip(&starts) {
            let branch = self.watch(self.skipping(site, SAME_RESULT, Edge::Skips), start, retry);
            if style == Style::Late && starts.len() > 1 {
                self.op(Code::Displace);
            }
            self.push(branch);
        }
        self.end_retry(retry);
    }

    fn parallel(&mut self, reactive: bool, quorum: Quorum) {
        let is_judged = quorum.waits_for_all || self.children.iter().any(|&child| self.may_skip(child));
        let needed = if is_judged { [u32::MAX; 2] } else { quorum.needed };
        let slot = self.compiler.words(4 + usize::from(is_judged));
        let first_lane = self.compiler.program.lanes.len() as u32;
        self.keep(Kept::Parallel { slot });
        let closes = [self.compiler.label(), self.compiler.label()];
        let fork = self.here();
        self.op(Code::Fork { slot, first_lane, reactive });
        if is_judged {
            self.op(Code::Put { slot: slot + 4, value: 0 });
        }
        for (lane, &site) in (first_lane..).zip(self.children) {
            let [next, failed, succeeded, skipped] = [(); 4].map(|()| self.compiler.label());
            let is_last = (lane - first_lane) as usize + 1 == self.children.len();
            let lane_slot = self.compiler.words(2);
            self.compiler.program.lanes.push(Lane { slot: lane_slot, site, fork, next, is_last });

            self.op(Code::Branch { slot, lane, reactive });
            let scope = Scope { lane, watch: NONE, listener: 0, ..self.job.scope };
            let exclusive = self.compiler.exclusive_group();
            let child = self.skipping(site, [failed, succeeded].map(Edge::To), Edge::To(skipped));
            self.push(Job { scope, exclusive, ..child });
            let joins = [
                (failed, Code::Join { slot, result: false, needed: needed[0] }, closes[0]),
                (succeeded, Code::Join { slot, result: true, needed: needed[1] }, closes[1]),
                (skipped, Code::PassOver { slot }, next),
            ];
            for (label, code, next) in joins.into_iter().take(2 + usize::from(is_judged)) {
                self.place(label);
                self.compiler.items.push(Item::Op(Op { lane, ..self.new_op(code, next) }));
            }
            self.place(next);
            if is_judged {
                self.op_to(Code::Judge { slot, quorum }, closes[0]);
            }
        }
        self.op(Code::Gather { slot, needed });
        self.ops_by_result(closes, |result| Code::Close { slot, end: result.into() });
        if is_judged {
            self.op_that_skips(Code::Close { slot, end: End::Skipped });
        }
    }

    fn repeat(&mut self, passes: Passes, until: Option<bool>, last_result: bool) {
        let again = [self.compiler.label(), self.compiler.label()];
        let edges = [false, true].map(|result| match until {
            Some(until) if until == result => Edge::Decides(result || !last_result),
            _ => Edge::To(again[usize::from(result)]),
        });
        let skip = if let Passes::OneEachTick = passes { Edge::To(again[0]) } else { Edge::Skips };
        let child = self.skipping(self.children[0], edges, skip);
        let start = self.here();
        match passes {
            Passes::Counted(passes) => {
                let slot = self.run_words(1);
                self.op(Code::StartCount { slot, passes, result: until.is_none_or(|until| last_result && !until) });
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
            Passes::Eager | Passes::OneEachTick => {
                self.push(child);
                again.into_iter().for_each(|label| self.place(label));
                self.op_to(if let Passes::Eager = passes { Code::Jump } else { Code::Yield }, start);
            }
            Passes::Yielding { hurries } => {
                let slot = self.start_loop();
                self.keep(Kept::Run { slot, words: 3 });
                let body = self.here();
                self.push(child);
                again.into_iter().for_each(|label| self.place(label));
                self.op_to(Code::Loop { slot, hurries }, body);
                self.op_to(Code::Yield, start);
            }
        }
    }

    fn start_loop(&mut self) -> u32 {
        self.compiler.wants.tick = true;
        let slot = self.compiler.words(3);
        self.op(Code::StartLoop { slot });
        slot
    }

    fn recursive_call(&mut self, routine: u32, target: u32, arguments: &[u32]) {
        // With the same exits and surroundings as a root, a node leaves that root nothing to do or to watch.
        let is_last_of = |root: Job| root.exits[..2] == self.job.exits[..2] && root.scope == self.job.scope;
        let (root, pass) = self.compiler.called_back[&target];
        let (pass, reuses) = (is_last_of(root).then_some(pass), self.compiler.routine.is_some_and(is_last_of));
        let (call, slot) = (self.compiler.program.calls.len() as u32, self.compiler.words(1));
        self.compiler.program.calls.push(RecursiveCall { routine, arguments: arguments.into(), slot, pass, reuses });

        let (after_yield, op) = (self.compiler.label(), self.compiler.label());
        if let Some(slot) = pass {
            self.op_to(Code::Loop { slot, hurries: false }, op);
            self.place(after_yield);
            self.op(Code::StartLoop { slot });
        }
        self.place(op);
        self.op(Code::Call { call });
        self.compiler.program.endings.push(Ending { op, after: op });
        if pass.is_some() {
            self.op_to(Code::Yield, after_yield);
        }
    }

    fn every(&mut self, length: Amount) {
        self.compiler.wants.random = true;
        let (slot, answers) = (self.lasting_words(2), [self.compiler.label(), self.compiler.label()]);
        self.op(Code::Every { slot });
        self.push(self.child(self.children[0], answers.map(Edge::To)));
        self.ops_by_result(answers, |result| Code::Answer { slot, length, result });
    }

    fn finally(&mut self, after: [bool; 3], after_abort: bool) {
        (self.compiler.wants.boundary, self.compiler.wants.resume) = (true, true);
        let (slot, open) = (self.run_words(1), self.here());
        let [failed, succeeded, skipped, clean_up, cleaned] = [(); 5].map(|()| self.compiler.label());
        let start = |cleans: bool| if cleans { clean_up } else { cleaned };
        self.compiler.program.endings.push(Ending { op: open, after: failed });

        self.op_to(Code::Open { slot }, start(after_abort));
        let scope = Scope { listener: open, ..self.job.scope };
        let body = self.children[0];
        self.push(Job { scope, ..self.skipping(body, [failed, succeeded].map(Edge::To), Edge::To(skipped)) });
        let ends = [failed, succeeded, skipped].into_iter().zip(End::ALL);
        for (label, end) in ends.take(2 + usize::from(self.may_skip(body))) {
            self.place(label);
            self.op_to(Code::Clean { slot, end }, start(after[end as usize]));
        }
        self.place(clean_up);
        self.push(self.child(self.children[1], [Edge::To(cleaned); 2]));
        self.place(cleaned);
        self.op_that_skips(Code::Cleaned { slot });
    }

    fn ensure(&mut self, key: u32) {
        let (clear, provided) = (self.compiler.label(), self.compiler.label());
        self.op_to(Code::IfHas { key }, clear);
        match *self.children {
            [test, _] => self.push(self.child(test, [Edge::To(clear), Edge::Decides(true)])),
            _ => self.op(Code::Fixed(true)),
        }
        self.place(clear);
        self.op(Code::Clear { key });
        self.push(self.child(self.children[self.children.len() - 1], [Edge::To(provided); 2]));
        self.place(provided);
        self.op(Code::Has { key });
    }

    fn timeout(&mut self, limit: Amount, tick_end: bool) {
        let timeout = self.compiler.program.timeouts.len() as u32;
        let (slot, start, in_time, expire) =
            (self.run_words(2), self.here(), self.compiler.label(), self.compiler.label());
        self.compiler.program.timeouts.push(Timeout { slot, limit, tick_end, start, expire });

        self.op(Code::StartTimeout { timeout });
        let edges = if tick_end { [Edge::Decides(false), Edge::To(in_time)] } else { SAME_RESULT };
        let child = self.skipping(self.children[0], edges, Edge::Skips);
        self.push(Job { scope: Scope { timeout, ..self.job.scope }, ..child });
        if tick_end {
            self.place(in_time);
            self.op(Code::InTime { timeout });
        }
        self.place(expire);
        self.op(Code::Expire);
    }

    fn cooldown(&mut self, length: Amount, after_any: bool) {
        let (slot, gate) = (self.lasting_words(1), self.here());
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

    fn limit(&mut self, count: Amount, spent: Spent) {
        let slot = self.lasting_words(1);
        let tallies = [self.compiler.label(), self.compiler.label()];
        self.op_that_skips(Code::Limit { slot, count, spent });
        self.push(self.skipping(self.children[0], tallies.map(Edge::To), Edge::Skips));
        self.ops_by_result(tallies, |result| Code::Tally { slot, result });
    }

    pub(super) fn run_words(&mut self, words: u32) -> u32 {
        let slot = self.compiler.words(words as usize);
        self.keep(Kept::Run { slot, words });
        slot
    }

    pub(super) fn lasting_words(&mut self, words: u32) -> u32 {
        let slot = self.compiler.words(words as usize);
        self.keep(Kept::Lasting { slot, words });
        slot
    }

    pub(super) fn keep(&mut self, kept: Kept) {
        self.compiler.program.sites[self.job.site as usize].kept = kept;
    }

    pub(super) fn start_retry(&mut self, style: Style) -> Retry {
        let is_late = style == Style::Late && self.children.len() > 1;
        self.compiler.wants.parked |= is_late;
        Retry {
            style,
            start: self.here(),
            end: self.compiler.label(),
            replace: if is_late { self.compiler.label() } else { 0 },
        }
    }

    pub(super) fn end_retry(&mut self, retry: Retry) {
        if retry.replace != 0 {
            self.place(retry.replace);
            self.op(Code::Replace);
        }
        self.place(retry.end);
    }

    /// Lists a child at `start`, under a watch if the node is reactive.
    pub(super) fn watched(&mut self, child: Job, start: Label, retry: Retry) {
        let child = self.watch(child, start, retry);
        self.push(child);
    }

    /// [`watched`](Self::watched), for a child that has ops of its parent's before it.
    pub(super) fn watch(&mut self, mut child: Job, start: Label, retry: Retry) -> Job {
        if retry.style != Style::Memory {
            child.scope.watch =
                self.compiler.add_watch(child.site, self.job.scope, [retry.start, start, retry.end, retry.replace]);
        }
        if retry.style == Style::Late {
            child.exclusive = self.compiler.exclusive_group();
        }
        self.place(start);
        child
    }

    /// A child that counts as a success if it is skipped.
    pub(super) fn child(&self, site: u32, edges: [Edge; 2]) -> Job {
        self.skipping(site, edges, edges[1])
    }

    pub(super) fn skipping(&self, site: u32, [failed, succeeded]: [Edge; 2], skipped: Edge) -> Job {
        let lead = |end: End| (self.job.exits[end as usize], Some(end));
        let leads = [failed, succeeded, skipped].map(|edge| match edge {
            Edge::Decides(result) => lead(result.into()),
            Edge::Skips => lead(End::Skipped),
            Edge::To(label) => (label, None),
        });
        Job { site, exits: leads.map(|(exit, _)| exit), decides: leads.map(|(_, end)| end), ..self.job }
    }

    pub(super) fn has_first_rules(&self) -> bool {
        self.compiler.program.limits.has_first_rules
    }

    pub(super) fn may_skip(&self, site: u32) -> bool {
        self.compiler.may_skip[site as usize]
    }

    pub(super) fn push(&mut self, child: Job) {
        self.compiler.items.push(Item::Node(child));
    }

    pub(super) fn place(&mut self, label: Label) {
        self.compiler.items.push(Item::Place(label));
    }

    fn here(&mut self) -> Label {
        let label = self.compiler.label();
        self.place(label);
        label
    }

    pub(super) fn new_op(&self, code: Code, next: Label) -> Op {
        let Scope { lane, timeout, .. } = self.job.scope;
        let [failed, succeeded, _] = self.job.exits;
        Op { code, exits: [failed, succeeded], next, site: self.job.site, lane, timeout }
    }

    /// Lists an op that goes on to the following one.
    pub(super) fn op(&mut self, code: Code) {
        self.op_to(code, 0);
    }

    pub(super) fn op_to(&mut self, code: Code, next: Label) {
        self.compiler.items.push(Item::Op(self.new_op(code, next)));
    }

    pub(super) fn op_that_skips(&mut self, code: Code) {
        self.op_to(code, self.job.exits[End::Skipped as usize]);
    }

    pub(super) fn ops_by_result(&mut self, labels: [Label; 2], code: impl Fn(bool) -> Code) {
        for (label, result) in labels.into_iter().zip([false, true]) {
            self.place(label);
            self.op(code(result));
        }
    }
}
