//! What the steady tick needs to know of each op, worked out once.

use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    vec::Vec,
};
use core::iter::successors;

use gumption_nodes::api::{Bearing, Go, Need, Pausing, Role, Sleep, Slot, Turns, Way};

use super::{
    chain::{Chain, chain},
    check::{Check, Fact},
    route::{MOST_GUARDS, Route},
};
use crate::{
    gather::Gather,
    program::{NONE, Op, Pc, Program, ROOT_LANE},
    task::{Callee, Needs, Tasks},
};

/// The most guards on all routes, those that are given up too, so that time and memory stay linear in the size of the tree.
const ALL_GUARDS: usize = 1 << 16;

/// The most forks that a steady tick goes into, one inside the other. Each takes some stack.
const DEEPEST_LANE: usize = 8;

pub(crate) struct Shortcut<T: Tasks> {
    /// The steps of a tick in which this leaf runs on, or `u64::MAX` unless it has a plain steady tick.
    pub(super) cost: u64,
    /// The guards of that tick.
    pub(super) chain: Chain<T>,
    /// Empty for an op that calls no task.
    pub(super) callee: Callee<T>,
    pub(super) start: Start,
    pub(super) exits: [Pc; 2],
    pub(super) site: u32,
    pub(super) cell: u32,
    /// If it is a leaf that has a steady tick.
    pub(super) route: Option<Arc<Route>>,
    /// That route has no guard and takes no step.
    pub(super) is_bare: bool,
    pub(super) leaf: LeafKind,
    /// Of the code that was compiled for it, or zero.
    pub(super) arm: u32,
}

/// What an op is to a tick that has no leaf running.
#[derive(Clone, Copy, PartialEq)]
#[allow(missing_docs)]
pub enum Start {
    Test,
    /// One with no state, that never sleeps.
    Action,
    /// These two are the ends of the root.
    Success,
    Failure,
    /// It needs the interpreter.
    Other,
}

/// How a leaf runs on.
pub(super) enum LeafKind {
    Action,
    Sleeper(Slot<Sleep>),
    Wait,
    /// For as long as this holds.
    Running(Option<Box<Check>>),
    Fork(Box<Fork>),
    /// Only the interpreter knows.
    Other,
}

pub(super) struct Fork {
    pub turns: Slot<Turns>,
    /// If something in its lanes may hold: the route to it while that does.
    pub held: Option<Arc<Route>>,
    pub presumes: Box<[Fact]>,
    pub lanes: Lanes,
}

pub(super) enum Lanes {
    /// Each has its turn. `gather` is the op after them, which presumes the facts if a lane has finished.
    Together { turns: Box<[Turn]>, gather: Pc, undecided: Box<[Fact]> },
    /// The second goes on unless the first interrupts it. `stand_in` is the first's leaf meanwhile.
    Pause { slot: Slot<Pausing>, turns: [Turn; 2], stand_in: Pc, interruption: Route },
}

#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub lane: u32,
    /// The lane's words.
    pub slot: u32,
    /// The op that starts its turn.
    pub pc: Pc,
}

impl<T: Tasks> Shortcut<T> {
    /// Whether it is an action that never sleeps.
    pub(crate) fn is_busy(&self) -> bool {
        matches!(self.leaf, LeafKind::Action)
    }
}

/// A route, and its chain if it has a plain form.
type Ways<T> = (Option<Arc<Route>>, Option<Chain<T>>);

struct Planner<'a, T: Tasks> {
    program: &'a Program,
    calls: &'a [Callee<T>],
    needs: &'a [Needs],
    /// By a leaf's lane, watch, timeout and holder.
    routes: BTreeMap<[u32; 4], Ways<T>>,
    guards: usize,
}

/// A program's tasks, and its steady ticks.
pub(crate) struct Steady<T: Tasks> {
    pub calls: Vec<Callee<T>>,
    /// By op.
    pub(super) shortcuts: Vec<Shortcut<T>>,
    /// The ops that have a memo.
    pub(super) with_memos: Vec<Pc>,
    /// As in its [`Compiled`](crate::task::Compiled) tree, or zero.
    pub(super) first_op: u32,
}

impl<T: Tasks> Steady<T> {
    /// No plain tick costs more than `budget`, so one with that budget need not count.
    pub(crate) fn new(program: &Program, calls: Vec<Callee<T>>, needs: &[Needs], budget: u32) -> Self {
        let has_memo = |&pc: &Pc| {
            let bearing = Bearing { likely: Go::Next, running: Some(0), is_first: true, is_held: false };
            matches!(program.op(pc).code.way(bearing), Some(Way { needs: Some(Need::Pass(_, Some(_))), .. }))
        };
        let starts = program.watches.iter().filter(|_| !program.memos.is_empty()).map(|watch| watch.retry);
        let with_memos = starts.gather::<BTreeSet<_>>().into_iter().filter(has_memo).collect();
        Self { shortcuts: plan(program, &calls, needs, budget), calls, with_memos, first_op: 0 }
    }
}

fn plan<T: Tasks>(program: &Program, calls: &[Callee<T>], needs: &[Needs], budget: u32) -> Vec<Shortcut<T>> {
    let mut planner = Planner { program, calls, needs, routes: BTreeMap::new(), guards: 0 };
    let no_guards: Chain<T> = Arc::new([]);
    let is_dynamic = needs.iter().any(|needs| needs.is_dynamic);
    let shortcuts = (0..).zip(&program.ops).map(|(pc, op)| {
        let (call, cell, start) = match op.role {
            Role::Test { call, .. } => (call, NONE, Start::Test),
            Role::Action { call, cell: NONE, sleep: None } => (call, NONE, Start::Action),
            Role::Action { call, cell, .. } => (call, cell, Start::Other),
            Role::End(result) => (NONE, NONE, if result { Start::Success } else { Start::Failure }),
            _ => (NONE, NONE, Start::Other),
        };
        // Only the interpreter has the random stream.
        let draws = needs.get(call as usize).is_some_and(|needs| needs.draws);
        let leaf = if draws { Some(LeafKind::Other).filter(|_| op.role.is_leaf()) } else { planner.leaf(pc, op) };
        let (route, chain) = leaf.as_ref().map_or((None, None), |_| planner.ways(op, program.holder(op.site)));
        let is_plain = !is_dynamic && op.lane == ROOT_LANE && matches!(leaf, Some(LeafKind::Action | LeafKind::Wait));
        let cost =
            route.as_ref().map(|route| route.cost + 1).filter(|&cost| is_plain && chain.is_some() && cost <= budget);
        Shortcut {
            cost: cost.map_or(u64::MAX, u64::from),
            chain: cost.and(chain).unwrap_or_else(|| Arc::clone(&no_guards)),
            callee: calls.get(call as usize).cloned().unwrap_or(Callee::EMPTY),
            start: if draws || is_dynamic || op.timeout != NONE { Start::Other } else { start },
            exits: [op.exits[0], op.exits[1]],
            site: op.site,
            cell,
            is_bare: route.as_ref().is_some_and(|route| route.most == 0 && route.guards.is_empty()),
            arm: 0,
            route,
            leaf: leaf.unwrap_or(LeafKind::Other),
        }
    });
    shortcuts.collect()
}

impl<T: Tasks> Planner<'_, T> {
    fn ways(&mut self, op: &Op, holder: Option<u32>) -> Ways<T> {
        let ways = self.routes.entry([op.lane, op.watch, op.timeout, holder.unwrap_or(NONE)]).or_insert_with(|| {
            let route =
                (self.guards < ALL_GUARDS).then(|| Route::to_leaf(self.program, self.needs, op, holder)).flatten();
            self.guards += route.as_ref().map_or(MOST_GUARDS, |route| route.guards.len());
            let chain = route.as_ref().and_then(|route| chain(route, self.calls, self.program.shape.words));
            (route.map(Arc::new), chain)
        });
        ways.clone()
    }

    /// `None` if not even the way to it is steady.
    fn leaf(&mut self, pc: Pc, op: &Op) -> Option<LeafKind> {
        Some(match op.role {
            Role::Action { sleep, .. } => sleep.map_or(LeafKind::Action, LeafKind::Sleeper),
            Role::Wait => LeafKind::Wait,
            Role::Running => LeafKind::Running(match way(op).map_or(Some(Need::Steady), |way| way.needs) {
                Some(Need::NoSignal(signal)) => {
                    Some(Check::Fact(Fact::NoSignal { column: self.program.mailbox_column, signal }).into())
                }
                need => need.map(|_| Check::Op { pc, to: pc, is_held: false }.into()),
            }),
            Role::Yield => LeafKind::Other,
            Role::Fork { first_lane, lanes, turns } => {
                let may_hold = op.watch != NONE && self.may_hold(op.site)?;
                let held = may_hold.then(|| self.ways(op, Some(op.site)).0);
                match self.lanes(op, first_lane..first_lane + lanes) {
                    Some(lanes) if held.as_ref().is_none_or(Option::is_some) => {
                        let presumes = way(op).map(facts).unwrap_or_default();
                        LeafKind::Fork(Box::new(Fork { turns, held: held.flatten(), presumes, lanes }))
                    }
                    _ if may_hold => return None,
                    _ => LeafKind::Other,
                }
            }
            _ => return None,
        })
    }

    /// Whether a node under a site may hold. `None` if that may be in a recursive call.
    fn may_hold(&self, site: u32) -> Option<bool> {
        let program = self.program;
        (program.holders.is_empty() || program.routines.is_empty()).then_some(())?;
        let below = program.holders.get(site as usize..program.site(site).end as usize).unwrap_or_default();
        Some(below.iter().any(|&holder| holder != NONE && holder > site))
    }

    fn lanes(&self, fork: &Op, lanes: core::ops::Range<u32>) -> Option<Lanes> {
        let program = self.program;
        let outer = |&lane: &u32| (lane != ROOT_LANE).then(|| program.op(program.lane(lane).fork).lane);
        successors(Some(fork.lane), outer).nth(DEEPEST_LANE).is_none().then_some(())?;
        let turn = |lane: u32| {
            let pc = if lane == lanes.start { fork.next } else { program.lane(lane - 1).next };
            Turn { lane, slot: program.lane(lane).slot, pc }
        };
        let last = program.lane(lanes.end - 1);
        if let Some((slot, watch)) = last.standstill {
            let (interruption, turns) =
                (Route::through(program, self.needs, watch)?, [lanes.start, lanes.start + 1].map(turn));
            return Some(Lanes::Pause { slot, turns, stand_in: fork.other, interruption });
        }
        let turns: Box<[_]> = lanes.clone().map(turn).collect();
        turns.iter().all(|turn| matches!(program.op(turn.pc).role, Role::Turn)).then_some(())?;
        Some(Lanes::Together { turns, gather: last.next, undecided: facts(way(program.op(last.next))?) })
    }
}

/// Of an op that is in no watch.
fn way(op: &Op) -> Option<Way> {
    op.code.way(Bearing { likely: Go::Running, running: None, is_first: false, is_held: false })
}

fn facts(way: Way) -> Box<[Fact]> {
    way.presumes.into_iter().map(Fact::from).collect()
}
