//! The ways through the watches above a leaf, as a small graph of checks.

use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};
use core::iter::successors;

use gumption_nodes::api::{Bearing, Go, Need, Role, Way};

use super::check::{Check, Fact};
use crate::{
    machine::{handover::Handover, instant::leads_back},
    program::{NONE, Op, Pc, Program, Watch},
    task::Needs,
};

/// The most checks on a route, and watches above a leaf that has one. Each route has its own copy of them.
pub(super) const MOST_GUARDS: usize = 48;

/// The most ops in a row that need no check.
const LONGEST_EDGE: u32 = 256;

/// The ops after a guard by which its likely answer is judged.
const LOOK_AHEAD: u32 = 12;

pub(super) struct Route {
    /// Those on the likely way come first, outermost first.
    pub guards: Box<[Guard]>,
    likely: usize,
    /// The steps of the likely way, and of no more than the longest.
    pub cost: u32,
    pub most: u32,
}

pub(super) struct Guard {
    pub check: Check,
    /// Where the interpreter would make the same check.
    pub again: Handover,
    /// On the likely way: the steps before it.
    pub spent: u32,
    /// By whether the check holds.
    pub edges: [Edge; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub steps: u32,
    pub to: Target,
}

#[derive(Clone, Copy)]
pub(super) enum Target {
    Guard(u32),
    Leaf,
    Interpreter(Handover),
}

impl Route {
    #[inline(always)]
    pub(super) fn likely(&self) -> &[Guard] {
        &self.guards[..self.likely]
    }

    /// To a leaf. `holder` is the innermost site that holds. `None` if the likely way needs the interpreter.
    pub(super) fn to_leaf(program: &Program, needs: &[Needs], leaf: &Op, holder: Option<u32>) -> Option<Self> {
        let watch = |index: u32| Some((index, program.watches.get(index as usize)?));
        let mut watches: Vec<_> = successors(watch(leaf.watch), |(_, inner)| watch(inner.outer))
            .take(MOST_GUARDS + 1)
            .map(|(index, watch)| Level { index, watch, is_held: holder.is_some_and(|holder| holder >= watch.site) })
            .collect();
        (watches.len() <= MOST_GUARDS).then_some(())?;
        watches.retain(|level| level.watch.is_beside || !level.is_held);
        watches.reverse();

        let mut builder = Builder::new(program, needs, watches);
        for timeout in program.timeouts_around(leaf).take(MOST_GUARDS) {
            let check = Check::Fact(Fact::from(timeout.slot.is_within("deadline", 0)));
            builder.presume(check, Handover::Lane(leaf.lane));
        }
        builder.build()
    }

    /// Through one watch that no hold keeps off.
    pub(super) fn through(program: &Program, needs: &[Needs], index: u32) -> Option<Self> {
        Builder::new(program, needs, alloc::vec![Level { index, watch: program.watch(index), is_held: false }]).build()
    }
}

#[derive(Clone, Copy)]
struct Level<'a> {
    index: u32,
    watch: &'a Watch,
    is_held: bool,
}

/// An op, in one of the watches.
#[derive(Clone, Copy, PartialEq)]
struct Position {
    level: usize,
    pc: Pc,
}

/// One way out of an op.
struct Exit {
    check: Option<Check>,
    to: Pc,
    steps: u32,
}

/// How the steady tick gets past an op.
struct Crossing {
    presumes: Vec<Check>,
    likely: Exit,
    /// If the check of the likely way fails.
    otherwise: Option<Exit>,
}

struct Builder<'a> {
    program: &'a Program,
    needs: &'a [Needs],
    /// Outermost first.
    watches: Vec<Level<'a>>,
    guards: Vec<Guard>,
    /// The first guard of each op that has any.
    known: Vec<(Position, u32)>,
    /// The guards whose other way is still to be followed.
    pending: Vec<(usize, Position, Exit)>,
    /// What [`doubts`](Self::doubts) has found, by watch and op.
    doubts: BTreeMap<(u32, Pc), Option<u32>>,
}

impl<'a> Builder<'a> {
    fn new(program: &'a Program, needs: &'a [Needs], watches: Vec<Level<'a>>) -> Self {
        Self {
            program,
            needs,
            watches,
            guards: Vec::new(),
            known: Vec::new(),
            pending: Vec::new(),
            doubts: BTreeMap::new(),
        }
    }

    fn build(mut self) -> Option<Route> {
        let deadlines = Some(self.guards.len()).filter(|&count| count < MOST_GUARDS)?;
        let mut entry = self.edge(self.start_of(0), 0);
        if deadlines > 0 {
            self.guards[deadlines - 1].edges[1] = entry;
            entry = Edge { steps: 0, to: Target::Guard(0) };
        }
        let (likely, mut cost, mut last) = (self.guards.len(), entry.steps, entry.to);
        for guard in &mut self.guards {
            guard.spent = cost;
            (cost, last) = (cost + guard.edges[1].steps, guard.edges[1].to);
        }
        matches!(last, Target::Leaf).then_some(())?;

        while let Some((guard, at, exit)) = self.pending.pop() {
            let (own, to) = (self.guards.len(), Position { pc: exit.to, ..at });
            self.guards[guard].edges[0] = match exit.check {
                None => self.edge(to, exit.steps),
                Some(_) if own >= MOST_GUARDS => continue,
                Some(check) => {
                    self.presume(check, self.handover(at));
                    self.guards[own].edges[1] = self.edge(to, exit.steps);
                    Edge { steps: 0, to: Target::Guard(own as u32) }
                }
            };
        }
        let most =
            self.guards.iter().map(|guard| guard.edges[0].steps.max(guard.edges[1].steps)).sum::<u32>() + entry.steps;
        Some(Route { guards: self.guards.into(), likely, cost, most })
    }

    fn start_of(&self, level: usize) -> Position {
        Position { level, pc: self.watches.get(level).map_or(0, |level| level.watch.retry) }
    }

    fn handover(&self, at: Position) -> Handover {
        Handover::Surprised { pc: at.pc, watch: self.watches[at.level].index }
    }

    /// Adds a guard that leads to the next one.
    fn presume(&mut self, check: Check, otherwise: Handover) {
        let edges = [Target::Interpreter(otherwise), Target::Guard(self.guards.len() as u32 + 1)];
        self.guards.push(Guard { check, again: otherwise, spent: 0, edges: edges.map(|to| Edge { steps: 0, to }) });
    }

    /// Goes on to the next check, and adds that and all those on the likely way from there.
    fn edge(&mut self, mut at: Position, mut steps: u32) -> Edge {
        loop {
            let Some(&level) = self.watches.get(at.level) else { return Edge { steps, to: Target::Leaf } };
            if at.pc == level.watch.child {
                at = self.start_of(at.level + 1);
                continue;
            }
            if let Some(&(_, guard)) = self.known.iter().find(|(known, _)| *known == at) {
                return Edge { steps, to: Target::Guard(guard) };
            }
            let is_short = steps < LONGEST_EDGE && self.guards.len() < MOST_GUARDS;
            let Some(Crossing { presumes, likely, otherwise }) =
                is_short.then(|| self.crossing(level, at.pc, LOOK_AHEAD)).flatten()
            else {
                return Edge { steps, to: Target::Interpreter(self.handover(at)) };
            };
            let (first, to) = (self.guards.len(), Position { pc: likely.to, ..at });
            presumes.into_iter().chain(likely.check).for_each(|check| self.presume(check, self.handover(at)));
            let Some(last) = self.guards.len().checked_sub(1).filter(|&last| last >= first) else {
                (at, steps) = (to, steps + likely.steps);
                continue;
            };
            self.known.push((at, first as u32));
            self.pending.extend(otherwise.map(|exit| (last, at, exit)));
            self.guards[last].edges[1] = self.edge(to, likely.steps);
            return Edge { steps, to: Target::Guard(first as u32) };
        }
    }

    /// The answer that let the running child run: one that leads back to it, most surely and then most nearly.
    fn likely_answer(&mut self, level: Level<'_>, pc: Pc, reach: u32) -> bool {
        let exits = self.program.op(pc).exits;
        let nearer = nearness(level.watch, pc, exits[1]) >= nearness(level.watch, pc, exits[0]);
        let mut doubts = |answer: bool| self.doubts(level, exits[usize::from(answer)], reach).unwrap_or(u32::MAX);
        match doubts(nearer) {
            own @ 1.. if doubts(!nearer) < own => !nearer,
            _ => nearer,
        }
    }

    /// How many ops do not say where they lead, on the likely way from one to the running child. `None` if that way
    /// needs the interpreter.
    fn doubts(&mut self, level: Level<'_>, pc: Pc, reach: u32) -> Option<u32> {
        if pc == level.watch.child || reach == 0 {
            return Some(0);
        }
        if let Some(&known) = self.doubts.get(&(level.index, pc)) {
            return known;
        }
        let doubts = self.crossing(level, pc, reach - 1).and_then(|Crossing { likely, .. }| {
            Some(self.doubts(level, likely.to, reach - 1)? + u32::from(matches!(likely.check, Some(Check::Op { .. }))))
        });
        self.doubts.insert((level.index, pc), doubts);
        doubts
    }

    fn crossing(&mut self, level: Level<'_>, pc: Pc, reach: u32) -> Option<Crossing> {
        let (program, watch) = (self.program, level.watch);
        let op = Some(program.op(pc)).filter(|_| pc < watch.end)?;
        let exit = |check, answer: bool| Exit { check, to: op.exits[usize::from(answer)], steps: 1 };
        match op.role {
            Role::Test { call, is_instant } => {
                // If the abort is certain, that comes first.
                let may_return =
                    || leads_back(program, watch, op.site, program.forecasts[op.site as usize].ends, |_| None);
                (!self.needs[call as usize].draws && (!is_instant || may_return())).then_some(())?;
                let expected = program.is_sure(op.site) || self.likely_answer(level, pc, reach);
                let likely = exit(Some(Check::Task { call, pc, site: op.site, expected }), expected);
                Some(Crossing { presumes: Vec::new(), likely, otherwise: Some(exit(None, !expected)) })
            }
            Role::Check(script) => {
                let (script, answer) = (&program.scripts[script as usize], self.likely_answer(level, pc, reach));
                let exit = |answer| {
                    let key = script.comparison.map(|comparison| Fact::Key(comparison.expecting(answer)));
                    exit(
                        Some(Check::Fact(key.unwrap_or_else(|| Fact::Script(Arc::new(script.clone()), answer)))),
                        answer,
                    )
                };
                let otherwise = self.may_pass(watch, op.exits[usize::from(!answer)]).then(|| exit(!answer));
                Some(Crossing { presumes: Vec::new(), likely: exit(answer), otherwise })
            }
            Role::Guard => self.node_crossing(level, pc),
            _ => None,
        }
    }

    fn node_crossing(&self, Level { watch, is_held, .. }: Level<'_>, pc: Pc) -> Option<Crossing> {
        let (program, op) = (self.program, self.program.op(pc));
        let target = |go| program.target(op, go).unwrap_or(0);
        let mut ways = [Go::Next, Go::Other, false.into(), true.into()];
        ways.sort_by_key(|&go| core::cmp::Reverse(nearness(watch, pc, target(go))));

        let running = program.site(watch.site);
        let is_own = op.site == running.parent || op.site == watch.site;
        let running = is_own.then_some(running.index as usize);
        let way = op.code.way(Bearing { likely: ways[0], running, is_first: pc == watch.retry, is_held });
        // A node that watches and says no more is taken to lead straight back.
        let to =
            way.as_ref().map_or(if is_own && pc == watch.retry { None } else { Some(ways[0]) }, |way| Some(way.go));
        let to = to.map_or(watch.child, target);
        let Way { presumes, needs, .. } = way.unwrap_or(Way::to(Go::Next).needing(Need::Steady));

        let asking = |to| Exit { check: Some(Check::Op { pc, to, is_held }), to, steps: 1 };
        let other = ways.map(target).into_iter().find(|&other| other != to && self.may_pass(watch, other)).map(asking);
        let fact = |fact| Exit { check: Some(Check::Fact(fact)), to, steps: 1 };
        let (likely, otherwise) = match needs {
            None => (Exit { check: None, to, steps: 1 }, None),
            Some(Need::State(condition)) => (fact(Fact::from(condition)), other),
            Some(Need::NoSignal(signal)) => (fact(Fact::NoSignal { column: program.mailbox_column, signal }), None),
            Some(Need::Steady) => (asking(to), other),
            Some(Need::Pass(steps, memo)) => (
                Exit {
                    check: Some(Check::Pass {
                        pc,
                        memo: memo.map_or(NONE, |memo| program.memos.start as u32 + memo.0),
                    }),
                    to,
                    steps,
                },
                Some(Exit { check: None, to: op.next, steps: steps - 1 }),
            ),
        };
        let presumes = presumes.into_iter().map(|condition| Check::Fact(Fact::from(condition))).collect();
        (to != 0).then_some(Crossing { presumes, likely, otherwise })
    }

    fn may_pass(&self, watch: &Watch, pc: Pc) -> bool {
        let is_guard = || matches!(self.program.op(pc).role, Role::Test { .. } | Role::Check(_) | Role::Guard);
        pc == watch.child || ((watch.retry..watch.end).contains(&pc) && is_guard())
    }
}

/// Of the ways out of an op, the one that gets nearest to the running child is the likeliest to have let it run.
fn nearness(watch: &Watch, from: Pc, to: Pc) -> (u8, Pc) {
    match to {
        _ if !(watch.retry..watch.end).contains(&to) => (0, 0),
        _ if to <= watch.child => (2, to),
        // The child's own ops may have a part in the watch, as a state's lines do.
        _ if from > watch.child => (1, to),
        _ => (0, 0),
    }
}
