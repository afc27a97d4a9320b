//! Follows an agent's events, and keeps the last run of each node.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    sync::Arc,
    vec::Vec,
};

use gumption_nodes::{
    Kind, Status,
    api::{End, Remark, Weighing, score_in_words, span_in_words},
};
use gumption_script::{script::Script, value::Value};

use super::{
    outline::Outline,
    words::{Fact, Grounds, Weight, held},
    writers::{Writer, Writers},
};
use crate::{
    gather::Gather,
    note::Detail,
    state::{Activity, FrameSite, Keys, Mark},
    trace::{Event, EventKind},
};

/// The endings of one tick that are kept. A loop can make thousands.
const MOST_NEWS: usize = 6;

#[derive(Clone)]
pub(super) struct Memory {
    pub outline: Outline,
    pub runs: BTreeMap<FrameSite, Run>,
    /// The runs that have not ended.
    open: BTreeSet<FrameSite>,
    /// The first tick that it saw, and the last.
    pub first_tick: u64,
    pub tick: u64,
    /// Counts ticks too, but a suspended one and its continuations are one.
    pub round: u64,
    /// Counts the runs that have begun.
    order: u64,
    frame: u32,
    is_in_call: bool,
    is_decided: bool,
    mark: Mark,
    /// The last endings and faults of this tick that are worth a line.
    pub news: Vec<(u32, Fact)>,
    pub leaves: Vec<FrameSite>,
    /// The call that each frame runs for.
    pub callers: BTreeMap<u32, FrameSite>,
    pub suspended_at: Option<u32>,
    /// The run that ended last.
    pub last_ended: Option<FrameSite>,
    /// For each `states` node that has taken a line and not yet entered its target: that line, and why.
    moves: BTreeMap<FrameSite, (u32, Grounds)>,
    writers: Writers,
}

#[derive(Clone, Default)]
pub(super) struct Run {
    /// A child's run is part of its parent's if it is later in this order.
    pub order: u64,
    /// The tick in which it began, unless that was before the first that was seen.
    pub began: Option<u64>,
    /// The last round in which control was in it.
    pub round: u64,
    /// The child that control was in last.
    pub latest: Option<u32>,
    /// What it last went by, with the tick; and the round of that.
    pub remark: Option<(u64, Remark)>,
    pub remarked_in: u64,
    pub fault: Option<Arc<str>>,
    /// For a state: why a line has led to it.
    pub entry: Option<Grounds>,
    /// For an action: the tick in which it was told of a pause, if it has not been ticked since.
    pub paused_at: Option<u64>,
    /// For an option that has failed: the score that it was chosen with.
    pub chosen_with: Option<f64>,
    /// For a utility node: a round, and the options that failed in it before its present choice.
    pub failed_choices: (u64, Grounds),
    pub ending: Option<Ending>,
}

#[derive(Clone)]
pub(super) struct Ending {
    /// None if it was aborted.
    pub end: Option<End>,
    /// That it ended so.
    pub fact: Fact,
    /// What decided that, unless the node did so itself.
    pub grounds: Option<Grounds>,
}

impl Ending {
    /// What to give as the reason for something that followed from this.
    pub(super) fn cause(&self) -> Grounds {
        self.grounds.clone().unwrap_or_else(|| self.fact.clone().into())
    }
}

impl Memory {
    pub(super) fn new(agent: Activity<'_>, tick: u64) -> Self {
        let mut memory = Self {
            outline: Outline::of(agent.program),
            runs: BTreeMap::new(),
            open: BTreeSet::new(),
            first_tick: tick,
            tick,
            round: 0,
            order: 0,
            frame: 0,
            is_in_call: false,
            is_decided: true,
            mark: agent.mark(),
            news: Vec::new(),
            leaves: Vec::new(),
            callers: BTreeMap::new(),
            suspended_at: None,
            last_ended: None,
            moves: BTreeMap::new(),
            writers: Writers::new(agent.program.keys.own, keys_of(agent)),
        };
        memory.take_stock(agent);
        memory.runs.values_mut().for_each(|run| run.began = None);
        memory
    }

    /// Whether nothing has happened to the agent that it has not seen.
    pub(super) fn has_followed(&self, agent: Activity<'_>) -> bool {
        !self.is_in_call && self.outline.tree.is_clone_of(&agent.program.tree) && agent.mark().follows(self.mark)
    }

    /// A reset counts as the start of the tick after it.
    pub(super) fn open_call(&mut self, agent: Activity<'_>, tick: u64) {
        self.writers.compare(keys_of(agent), Writer::Game, tick);
        if core::mem::take(&mut self.is_decided) {
            self.round += 1;
            self.news.clear();
        }
        (self.tick, self.is_in_call, self.suspended_at) = (tick, true, None);
    }

    pub(super) fn note(&mut self, detail: Detail<'_>) {
        match detail {
            Detail::After { agent, status } => {
                (self.mark, self.is_in_call) = (agent.mark(), false);
                self.is_decided = status.is_some() && !agent.is_suspended();
                self.take_stock(agent);
                self.writers.compare(keys_of(agent), Writer::Unknown, self.tick);
            }
            Detail::Calling { keys, .. } => self.writers.compare(keys, Writer::Unknown, self.tick),
            Detail::Replied { place, keys, .. } => self.writers.compare(keys, Writer::Node(place.site), self.tick),
            Detail::Stored { site, slot, keys } => self.writers.note(keys, slot, Writer::Node(site), self.tick),
            Detail::Frame(frame) => self.frame = frame,
            Detail::Reading { site, script, keys } => {
                let values = script.and_then(|script| self.reading(script, keys));
                self.remark(site, Remark::Read(values));
            }
            Detail::Planned { site, findings, keys } => {
                self.remark(site, Remark::Planned(self.in_words(findings, keys)))
            }
            Detail::TimeLeft { site, left } => self.remark(site, Remark::TimeLeft(left)),
            Detail::Claimed { site, holders: Some(holders), .. } => self.remark(site, Remark::Refused(holders.into())),
            Detail::Moved { line, branch, waited } => {
                let states = self.states_above(line);
                let grounds = self.grounds_of_move(FrameSite { frame: self.frame, site: line }, branch, waited);
                self.moves.extend(states.map(|site| (FrameSite { frame: self.frame, site }, (line, grounds))));
            }
            Detail::Weighed { site, scores, is_repeat, weighing } => {
                // To copy them again for each option that fails would be quadratic.
                let round = self.round;
                let run = self.enter(FrameSite { frame: self.frame, site });
                if run.failed_choices.0 != round {
                    run.failed_choices = Default::default();
                }
                let last = run.remark.take().filter(|_| is_repeat);
                let scores = match last {
                    Some((_, Remark::Weighed(mut scores, Weighing { chosen: Some((failed, _)), .. }))) => {
                        scores[failed] = 0.0;
                        scores
                    }
                    _ => scores.iter().copied().map(f64::from_bits).collect(),
                };
                self.remark(site, Remark::Weighed(scores, weighing));
            }
            _ => {}
        }
    }

    pub(super) fn event(&mut self, Event { place, kind }: Event<'_>) {
        let at = FrameSite { frame: self.frame, site: place.site };
        match kind {
            _ if !self.is_in_call || !self.outline.tree.is_clone_of(&place.program.tree) => {}
            EventKind::Ticked { status: Status::Running, .. }
            | EventKind::Began
            | EventKind::Yielded
            | EventKind::Chosen(_) => self.enter(at).paused_at = None,
            EventKind::Paused => self.runs.entry(at).or_default().paused_at = Some(self.tick),
            EventKind::Entered => {
                let states = self.outline.parent(at.site).map(|site| FrameSite { site, ..at });
                self.enter(at).entry = states.and_then(|states| self.moves.remove(&states)).map(|(_, grounds)| grounds);
            }
            EventKind::Left => self.leave(at),
            EventKind::Tested { status, reason }
            | EventKind::Did { status, reason }
            | EventKind::Ticked { status, reason, .. } => self.finish(at, (status == Status::Success).into(), reason),
            EventKind::Finished(status) => self.finish(at, (status == Status::Success).into(), None),
            EventKind::Skipped => self.finish(at, End::Skipped, None),
            EventKind::Aborted { by } => self.abort(at, by.map(|by| by.site)),
            EventKind::Picked(_) => self.remark(at.site, Remark::Picked),
            EventKind::Scored(score) => {
                // Scoring an option is not running it.
                let remark = Some((self.tick, Remark::Scored(score)));
                self.runs.insert(at, Run { remark, round: self.round, ..Run::default() });
            }
            EventKind::Fault(fault) => {
                let fault: Arc<str> = fault.message().into();
                let fact = Fact::new(self.tick, format!("{} had a fault", self.outline.name(at.site)));
                if matches!(self.outline.kind(at.site), Kind::Consider | Kind::Option) {
                    self.tell(at.site, fact.with(Some(fault)));
                } else {
                    self.enter(at).fault = Some(fault);
                }
            }
            EventKind::Suspended => self.suspended_at = Some(at.site),
            EventKind::Reset => {
                let name = if at.site == 0 { "the agent".into() } else { self.outline.name(at.site) };
                let fact = Fact::new(self.tick, format!("{name} was reset"));
                self.close_branch(at, Some(&fact));
                self.tell(at.site, fact);
            }
            _ => {}
        }
    }

    /// Control is at this node, so it and those above it are running.
    fn enter(&mut self, at: FrameSite) -> &mut Run {
        // The usual way to a parent is from a child that has just ended, which has entered it already.
        let ended = self.last_ended.filter(|ended| ended.frame == at.frame);
        let is_entered = ended.is_some_and(|ended| self.outline.parent(ended.site) == Some(at.site))
            && self.open.contains(&at)
            && self.runs[&at].round == self.round;
        let path = if is_entered { Vec::new() } else { self.outline.path(at.site) };
        // The clean-up after an abort comes when its branch has ended, and does not start that again.
        let is_late_clean_up =
            |step: &[u32]| self.outline.is_clean_up(step[1]) && !self.is_open(FrameSite { site: step[0], ..at });
        let path = &path[path.windows(2).position(is_late_clean_up).map_or(0, |depth| depth + 1)..];
        for (depth, &site) in path.iter().enumerate() {
            let step = FrameSite { site, ..at };
            let run = self.runs.entry(step).or_default();
            if self.open.insert(step) {
                self.order += 1;
                *run = Run { order: self.order, began: Some(self.tick), ..Run::default() };
            }
            (run.round, run.latest) = (self.round, path.get(depth + 1).copied().or(run.latest));
        }
        self.runs.entry(at).or_default()
    }

    fn remark(&mut self, site: u32, remark: Remark) {
        let (tick, round) = (self.tick, self.round);
        let run = self.enter(FrameSite { frame: self.frame, site });
        (run.remark, run.remarked_in) = (Some((tick, remark)), round);
    }

    fn finish(&mut self, at: FrameSite, end: End, reason: Option<&str>) {
        let has_fault = self.enter(at).fault.is_some();
        let ending = self.ending(at, end, reason);
        if has_fault
            || reason.is_some()
            || matches!(self.outline.kind(at.site), Kind::Action | Kind::Wait | Kind::Await)
        {
            self.tell(at.site, ending.fact.clone());
        }
        if end == End::Failure && self.outline.kind(at.site) == Kind::Option {
            self.note_failed_choice(at, &ending);
        }
        self.close(at, ending);
        self.close_branch(at, None);
        self.last_ended = Some(at);
    }

    /// The next choice has the failed option at zero, which would hide that it had won.
    fn note_failed_choice(&mut self, option: FrameSite, ending: &Ending) -> Option<()> {
        let utility = self.runs.get_mut(&FrameSite { site: self.outline.parent(option.site)?, ..option })?;
        let Some((_, Remark::Weighed(_, Weighing { chosen: Some((_, score)), .. }))) = utility.remark else {
            return None;
        };
        if utility.failed_choices.0 != self.round {
            utility.failed_choices = (self.round, Grounds::default());
        }
        let claim = format!("{} scored {} but failed", self.outline.name(option.site), score_in_words(score, 0.0));
        let why = ending.grounds.clone().unwrap_or_default().without_choices();
        utility.failed_choices.1.push(Fact::new(self.tick, claim).following(why).weighing(Weight::Choice));
        self.runs.get_mut(&option)?.chosen_with = Some(score);
        Some(())
    }

    /// A line has cut a state short.
    fn leave(&mut self, state: FrameSite) {
        let by = self.way_out(state).map_or("a line".into(), |&(line, _)| self.outline.name(line));
        let fact = Fact::new(self.tick, format!("{} was left by {by}", self.outline.name(state.site)));
        self.enter(state);
        self.close(state, Ending { end: None, fact, grounds: None });
        self.close_branch(state, None);
        self.last_ended = Some(state);
    }

    /// The line by which a state is being left, and why that was taken.
    pub(super) fn way_out(&self, state: FrameSite) -> Option<&(u32, Grounds)> {
        self.moves.get(&FrameSite { site: self.states_above(state.site)?, ..state })
    }

    fn states_above(&self, site: u32) -> Option<u32> {
        self.outline.path(site).into_iter().rfind(|&site| self.outline.kind(site) == Kind::States)
    }

    fn abort(&mut self, leaf: FrameSite, by: Option<u32>) {
        // A line aborts what is in its state, which goes on until it has been left.
        let line = by.filter(|&by| self.outline.kind(by) == Kind::To);
        let by = line.map_or(by, |line| self.states_above(line));
        let state = line
            .and_then(|_| self.outline.children(by?).find(|&state| self.outline.branch(state).contains(&leaf.site)));
        let cause = match by {
            None => "by a reset".into(),
            Some(_) if let Some(line) = line => format!("by {}", self.outline.name(line)),
            Some(by) if by == leaf.site => "to start again".into(),
            Some(by)
                if matches!(self.outline.kind(by), Kind::Plan | Kind::Achieve)
                    && self.is_open(FrameSite { site: by, ..leaf }) =>
            {
                format!("when {} planned again", self.outline.name(by))
            }
            Some(by) if self.outline.branch(by).len() > 1 && self.outline.kind(by) != Kind::Timeout => {
                let is_above = self.outline.branch(by).contains(&leaf.site);
                format!("{} {}", if is_above { "at the end of" } else { "by" }, self.outline.name(by))
            }
            Some(by) => format!("by {}", self.outline.name(by)),
        };
        // What is above the new leaf goes on, and a reset says itself how far it reaches.
        let mut ended = self.outline.path(leaf.site);
        ended.retain(|&site| site == leaf.site || by.is_some_and(|by| !self.outline.branch(site).contains(&by)));
        ended.retain(|&site| Some(site) != state);
        for site in ended {
            let fact = Fact::new(self.tick, format!("{} was aborted {cause}", self.outline.name(site)));
            if site == leaf.site {
                self.tell(site, fact.clone());
            }
            if site == leaf.site || self.open.contains(&FrameSite { site, ..leaf }) {
                self.close(FrameSite { site, ..leaf }, Ending { end: None, fact, grounds: None });
            }
        }
    }

    fn close(&mut self, at: FrameSite, ending: Ending) {
        self.open.remove(&at);
        self.moves.remove(&at);
        self.runs.entry(at).or_default().ending = Some(ending);
    }

    /// Ends what still runs at or under a node.
    fn close_branch(&mut self, top: FrameSite, fact: Option<&Fact>) {
        let end = FrameSite { site: self.outline.branch(top.site).end, ..top };
        while let Some(&at) = self.open.range(top..end).next() {
            self.leave_behind(at, fact);
        }
    }

    fn leave_behind(&mut self, at: FrameSite, fact: Option<&Fact>) {
        let left = || Fact::new(self.tick, format!("{} was left behind", self.outline.name(at.site)));
        self.close(at, Ending { end: None, fact: fact.cloned().unwrap_or_else(left), grounds: None });
    }

    fn tell(&mut self, site: u32, fact: Fact) {
        self.news.retain(|(_, known)| *known != fact);
        if self.news.len() == MOST_NEWS {
            self.news.remove(0);
        }
        self.news.push((site, fact));
    }

    /// Learns from the agent what runs, since a wait and a sleeping action go on without an event.
    fn take_stock(&mut self, agent: Activity<'_>) {
        let live: Vec<_> = agent.live_leaves().collect();
        self.callers = live.iter().filter_map(|&(at, callee)| Some((callee?, at))).gather();
        self.leaves = live.iter().filter(|(_, callee)| callee.is_none()).map(|&(at, _)| at).collect();
        if !self.is_decided {
            return;
        }
        self.last_ended = None;
        let mut running = BTreeSet::new();
        for &(at, _) in &live {
            self.enter(at);
            running.extend(self.outline.path(at.site).into_iter().map(|site| FrameSite { site, ..at }));
        }
        for at in self.open.difference(&running).copied().collect::<Vec<_>>() {
            self.leave_behind(at, None);
        }
    }

    /// Why a line is taken: the result or the time that it waited for, and its guard.
    fn grounds_of_move(&self, line: FrameSite, branch: Option<u32>, waited: Option<u64>) -> Grounds {
        let (mut grounds, ending) =
            (Grounds::default(), |site| self.runs.get(&FrameSite { site, ..line })?.ending.as_ref());
        branch.and_then(ending).into_iter().for_each(|ending| grounds.append(&ending.cause()));
        if let Some(time) = waited {
            grounds.push(Fact::new(self.tick, format!("{} had passed", span_in_words(time))));
        }
        let guard = self.outline.children(line.site).next();
        guard.and_then(ending).into_iter().for_each(|ending| grounds.append(&ending.cause()));
        if grounds.is_empty() {
            grounds.push(Fact::new(self.tick, format!("{} was taken", self.outline.name(line.site))));
        }
        grounds
    }

    /// The run of a child, if it is part of its parent's last.
    pub(super) fn child_run(&self, parent: FrameSite, child: u32) -> Option<&Run> {
        let order = self.runs.get(&parent)?.order;
        self.runs.get(&FrameSite { site: child, ..parent }).filter(|run| run.order > order)
    }

    /// How a child ended, if it has in its parent's last run.
    pub(super) fn ending_of(&self, parent: FrameSite, child: u32) -> Option<&Ending> {
        self.child_run(parent, child)?.ending.as_ref().filter(|ending| ending.end.is_some())
    }

    pub(super) fn is_open(&self, at: FrameSite) -> bool {
        self.open.contains(&at)
    }

    /// The values of the keys that a script reads, and who wrote them: `$health was 42`.
    fn reading(&self, script: &Script, keys: Keys<'_>) -> Option<Arc<str>> {
        let describe = |slot| {
            let (key, value) = keys.get(slot)?;
            let writer = self.writers.in_words(slot, value, &self.outline);
            // A script that is only a key is named after it, and its result tells its value.
            let is_plain = script.as_key().is_some() && matches!(value, Some(Value::Bool(_)));
            (!is_plain || writer.is_some()).then(|| held(key, value) + writer.as_deref().unwrap_or_default())
        };
        let mut seen = BTreeSet::new();
        let values: Vec<_> = script.inputs().filter(|&slot| seen.insert(slot)).filter_map(describe).collect();
        (!values.is_empty()).then(|| values.join("; ").into())
    }
}

fn keys_of(agent: Activity<'_>) -> Keys<'_> {
    Keys::of(agent.store.map_or(&[], |store| &store.columns), agent.index, 0)
}
