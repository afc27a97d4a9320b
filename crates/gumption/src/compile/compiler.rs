//! The compiler's state. Edges are labels until the end, when every position is known.

use alloc::{collections::BTreeMap, vec::Vec};
use core::{any::TypeId, marker::PhantomData};

use gumption_nodes::{
    Code, TaskKind,
    api::{ChildDraft, Draft, End, Label, Pass, Retry, Role, Sleep, Slot, State},
};

use crate::{
    check::Plan,
    program::{Cell, NONE, Op, Pc, Program, ROOT_LANE, Registers, Scope, Watch},
    task::Needs,
};

/// A node that is still to be laid out.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub site: u32,
    /// By [`End`].
    pub exits: [Label; 3],
    pub decides: [Option<End>; 3],
    pub scope: Scope,
    /// Actions with the same number never run at once, so they can share a column.
    pub exclusive: u32,
}

pub(super) const BARE: Scope = Scope { lane: ROOT_LANE, timeout: NONE, watch: NONE, listener: 0 };

/// What a node lists, in the order in which a recursive compiler would emit it.
pub(super) enum Item {
    Place(Label),
    /// Its code is taken when it is placed.
    Op(Job, &'static str, Option<Code>, Draft),
    Node(Job, ChildDraft),
    /// These two enclose a child that its parent has listed in place.
    Open(Job),
    Close(u32),
}

/// What the tree needs besides its nodes' states.
#[derive(Default)]
pub(super) struct Wants {
    pub random: bool,
    pub faults: bool,
    pub mailbox: bool,
    /// The sites that hold.
    pub holders: Vec<u32>,
    /// The words of sleeps. Until the end they are numbered from zero, as are the columns of states.
    pub extra_words: usize,
    pub table_words: usize,
    pub written_keys: Vec<u32>,
}

/// The most steps that an op takes: its own, and those of the ops that it repeats.
pub(super) type Cost = (u32, Option<(Label, Label, u32)>);

pub(super) struct Compiler<'a> {
    pub plan: &'a Plan,
    pub needs: &'a [Needs],
    pub program: Program,
    pub wants: Wants,
    /// By site.
    pub may_skip: Vec<bool>,
    /// The root of each tree that calls itself, as it was listed, and the loop that its last calls make.
    pub called_back: BTreeMap<u32, (Job, Slot<Pass>)>,
    /// By site: where each planner starts.
    pub planners: BTreeMap<u32, Label>,
    /// The root being laid out, if it is a routine's.
    pub routine: Option<Job>,
    /// Label zero stays position zero.
    pub labels: Vec<Pc>,
    /// By op.
    pub costs: Vec<Cost>,
    pub cells: BTreeMap<(u32, TypeId), u32>,
    pub sleeps: BTreeMap<u32, Slot<Sleep>>,
    pub exclusive_groups: u32,
}

impl Compiler<'_> {
    pub(super) fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    /// Takes words in every agent's row, and returns the first.
    pub(super) fn words(&mut self, count: usize) -> u32 {
        self.program.shape.words += count;
        (self.program.shape.words - count) as u32
    }

    /// The same for words that last for one tick.
    pub(super) fn scratch_words(&mut self, count: usize) -> u32 {
        let first = self.program.shape.scratch.max(Registers::FIXED);
        self.program.shape.scratch = first + count;
        first as u32
    }

    fn extra_words(&mut self, count: usize) -> u32 {
        self.wants.extra_words += count;
        (self.wants.extra_words - count) as u32
    }

    pub(super) fn exclusive_group(&mut self) -> u32 {
        self.exclusive_groups += 1;
        self.exclusive_groups
    }

    /// Gives a site the column for the state of its task, if that has any.
    pub(super) fn keep_task_state(&mut self, site: u32, call: u32, exclusive: u32) {
        let (Program { sites, cells, .. }, needs) = (&mut self.program, self.needs[call as usize]);
        let cell = needs.state.map_or(NONE, |state| {
            *self.cells.entry((exclusive, state.id)).or_insert_with(|| {
                cells.push(Cell { state, is_coroutine: needs.is_coroutine });
                cells.len() as u32 - 1
            })
        });
        (sites[site as usize].call, sites[site as usize].cell) = (call, cell);
    }

    #[cfg_attr(not(feature = "save"), expect(unused_variables, reason = "only saves name ops"))]
    pub(super) fn add_op(&mut self, job: &Job, name: &'static str, code: Code, draft: &mut Draft) {
        let task = &mut self.program.sites[job.site as usize].task;
        match &mut draft.role {
            Role::Test { is_instant, .. } => {
                *task = Some(if *is_instant { TaskKind::Instant } else { TaskKind::Condition })
            }
            Role::Action { call, sleep, .. } => {
                *task = Some(TaskKind::Action);
                self.keep_task_state(job.site, *call, job.exclusive);
                if self.needs[*call as usize].sleeps && !self.sleeps.contains_key(&job.exclusive) {
                    let slot = Slot(self.extra_words(Sleep::SPEC.words), PhantomData);
                    self.sleeps.insert(job.exclusive, slot);
                }
                *sleep = self.sleeps.get(&job.exclusive).copied().filter(|_| self.needs[*call as usize].sleeps);
            }
            _ => {}
        }
        let Draft { next, other, menu, role, lane, watch, holds_time, cost, repeated } = *draft;
        let ([next, other], timeout) = ([next, other].map(|label| label.map_or(0, |label| label.0)), job.scope.timeout);
        let (exits, holds_time) = (job.exits.map(|exit| exit.0), holds_time || lane != ROOT_LANE || timeout != NONE);
        self.program.ops.push(Op {
            code,
            role,
            exits,
            next,
            other,
            menu,
            site: job.site,
            lane,
            timeout,
            watch: watch.unwrap_or(job.scope.watch),
        });
        self.program.holds_time.push(holds_time);
        #[cfg(feature = "save")]
        self.program.op_names.push(name);
        self.costs.push((cost, repeated));
    }

    /// Adds to a node's surroundings what its parent has asked for.
    pub(super) fn surround(&mut self, mut job: Job, draft: &ChildDraft) -> Job {
        if let Some((retry, start)) = draft.watch.filter(|(retry, _)| retry.is_reactive) {
            job.scope.watch = self.add_watch(job.site, job.scope, retry, start);
            if retry.sets_aside.is_some() {
                job.exclusive = self.exclusive_group();
            }
        }
        if let Some(lane) = draft.lane {
            self.program.lane_order.push(lane);
            (job.scope, job.exclusive) =
                (Scope { lane, watch: NONE, listener: 0, ..job.scope }, self.exclusive_group());
        }
        job.scope.timeout = draft.timeout.unwrap_or(job.scope.timeout);
        job.scope.listener = draft.listener.map_or(job.scope.listener, |listener| listener.0);
        self.program.sites[job.site as usize].cleans_up = draft.cleans_up;
        job
    }

    pub(super) fn add_watch(&mut self, site: u32, scope: Scope, retry: Retry, child: Label) -> u32 {
        let (watches, outer, lane) = (&mut self.program.watches, scope.watch, scope.lane);
        let link = |watch: u32| watches.get(watch as usize).map_or((NONE, 0), |watch| (watch.skip, watch.depth));
        // Two skips of the same length merge into one, as the digits of a skew-binary number do.
        let (once, depth) = link(outer);
        let (twice, once_depth) = link(once);
        let skip = if depth - once_depth == once_depth - link(twice).1 { twice } else { outer };
        let is_beside = retry.is_beside;
        let [retry, child, end, replace] =
            [retry.start, child, retry.end, retry.sets_aside.unwrap_or(Label(0))].map(|label| label.0);
        watches.push(Watch { retry, child, end, lane, site, replace, outer, skip, depth: depth + 1, is_beside });
        watches.len() as u32 - 1
    }
}
