//! Lays a checked tree out as a [`Program`], without recursion.
//!
//! A node's [`emit`](super::emit) function lists its ops and children in order, as a recursive
//! compiler would emit them. Edges are labels until the end, when every position is known.

use alloc::{collections::BTreeMap, vec::Vec};
use core::any::TypeId;

use super::{Code, Lane, NONE, Op, PARKED_LANE, Pc, Program, ROOT_LANE, Registers, Scope, Site, Watch};
use crate::{
    check::Rule,
    store::{Remarks, Shape, StateType},
    tree::{NodeId, Tree},
};

/// What one use of a task needs an agent to have room for.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    pub state: Option<StateType>,
    pub explains: bool,
}

/// A position that may not be known yet. Label zero stays position zero.
pub(super) type Label = u32;

/// A node that is still to be laid out.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub node: NodeId,
    pub parent: u32,
    pub exits: [Label; 2],
    pub decides: [Option<bool>; 2],
    pub scope: Scope,
    /// Actions with the same number never run at once, so they can share a column.
    pub exclusive: u32,
}

pub(super) enum Item {
    Place(Label),
    Op(Op),
    Node(Job),
    /// Makes the site of a consideration of the option that has just ended. Its op came earlier.
    Consideration {
        node: NodeId,
        op: Label,
    },
    EndSite(u32),
}

pub(super) struct Compiler<'a> {
    pub tree: &'a Tree,
    pub rules: &'a [Rule],
    pub program: Program,
    pub wants: Wants,
    /// What the current node has listed.
    pub items: Vec<Item>,
    needs: &'a [Needs],
    labels: Vec<Pc>,
    cells: BTreeMap<(u32, TypeId), u32>,
    exclusive_groups: u32,
}

/// Which registers the tree needs.
#[derive(Default)]
pub(super) struct Wants {
    pub random: bool,
    pub tick: bool,
    pub boundary: bool,
    pub parked: bool,
}

pub(crate) fn compile(tree: &Tree, rules: &[Rule], needs: &[Needs], loop_passes: u32) -> Program {
    let unused_lane = Lane { slot: NONE, fork: 0, next: 0, is_last: true };
    let has_remarks =
        needs.iter().any(|needs| needs.explains) || rules.iter().any(|rule| matches!(rule, Rule::Utility { .. }));
    let remarks: Vec<_> = StateType::of::<Remarks>().into_iter().filter(|_| has_remarks).collect();
    let program = Program {
        tree: tree.clone(),
        ops: Vec::with_capacity(rules.len() + 3),
        sites: Vec::with_capacity(rules.len()),
        watches: Vec::new(),
        lanes: alloc::vec![unused_lane; 2],
        lane_order: alloc::vec![ROOT_LANE],
        timeouts: Vec::new(),
        utilities: Vec::new(),
        menus: Vec::new(),
        registers: Registers { random: NONE, tick: NONE, now: NONE, unwinding: NONE, boundary: NONE, parked: NONE },
        first_cell: remarks.len(),
        shape: Shape { words: 0, columns: remarks },
        most_steps: 0,
        loop_passes,
    };
    let mut compiler = Compiler {
        tree,
        rules,
        program,
        wants: Wants::default(),
        items: Vec::new(),
        needs,
        labels: alloc::vec![0],
        cells: BTreeMap::new(),
        exclusive_groups: 0,
    };
    compiler.lay_out();
    compiler.resolve_labels();
    compiler.place_registers();
    compiler.program.most_steps = most_steps(&compiler.program);
    compiler.program
}

impl Compiler<'_> {
    fn lay_out(&mut self) {
        let exits = [self.label(), self.label()];
        let scope = Scope { lane: ROOT_LANE, timeout: NONE, watch: NONE, listener: 0 };
        let finish = |result| {
            Item::Op(Op { code: Code::Finish(result), exits, next: 0, site: 0, lane: ROOT_LANE, timeout: NONE })
        };
        let root =
            Job { node: self.tree.main().root().id(), parent: NONE, exits, decides: [None; 2], scope, exclusive: 0 };
        // The first op only takes up position zero.
        let mut pending = alloc::vec![
            finish(false),
            Item::Node(root),
            Item::Place(exits[0]),
            finish(false),
            Item::Place(exits[1]),
            finish(true)
        ];
        pending.reverse();

        let mut ended = NONE;
        while let Some(item) = pending.pop() {
            let (pc, words) = (self.program.ops.len() as Pc, self.program.shape.words as u32);
            match item {
                Item::Place(label) => self.labels[label as usize] = pc,
                Item::Op(op) => {
                    if let Code::Branch { lane, .. } = op.code {
                        self.program.lane_order.push(lane);
                    }
                    self.program.ops.push(op);
                }
                Item::Node(job) => {
                    let site = self.add_site(job);
                    self.emit(job, site);
                    pending.push(Item::EndSite(site));
                    pending.extend(self.items.drain(..).rev());
                }
                Item::Consideration { node, op } => {
                    let scope = self.program.site(self.program.site(ended).parent).scope;
                    let site = self.add_site(Job { node, parent: ended, scope, ..root });
                    let op = self.labels[op as usize];
                    self.program.ops[op as usize].site = site;
                    self.program.sites[site as usize].ops = op..op + 1;
                }
                Item::EndSite(site) => {
                    ended = site;
                    let site = &mut self.program.sites[site as usize];
                    (site.ops.end, site.words.end) = (pc, words);
                }
            }
        }
    }

    fn add_site(&mut self, job: Job) -> u32 {
        let Job { node, parent, scope, decides, .. } = job;
        let (pc, words) = (self.program.ops.len() as Pc, self.program.shape.words as u32);
        let task = if let Rule::Task { kind, .. } = self.rules[node.index()] { Some(kind) } else { None };
        self.program.sites.push(Site { node, parent, ops: pc..pc, words: words..words, scope, decides, task });
        self.program.sites.len() as u32 - 1
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(0);
        self.labels.len() as Label - 1
    }

    pub(super) fn labels(&mut self, count: usize) -> Vec<Label> {
        (0..count).map(|_| self.label()).collect()
    }

    /// Takes words in every agent's row, and returns the first.
    pub(super) fn words(&mut self, count: usize) -> u32 {
        self.program.shape.words += count;
        (self.program.shape.words - count) as u32
    }

    pub(super) fn exclusive_group(&mut self) -> u32 {
        self.exclusive_groups += 1;
        self.exclusive_groups
    }

    /// The column for the state of an action, if it has any.
    pub(super) fn cell(&mut self, call: u32, exclusive: u32) -> u32 {
        let Some(state) = self.needs[call as usize].state else { return NONE };
        let columns = &mut self.program.shape.columns;
        *self.cells.entry((exclusive, state.id)).or_insert_with(|| {
            columns.push(state);
            columns.len() as u32 - 1
        })
    }

    pub(super) fn add_watch(&mut self, scope: Scope, [retry, child, end, replace]: [Label; 4]) -> u32 {
        let watches = &mut self.program.watches;
        let outer = scope.watch;
        let link = |watch: u32| watches.get(watch as usize).map_or((NONE, 0), |watch| (watch.skip, watch.depth));
        // Two skips of the same length merge into one, as the digits of a skew-binary number do.
        let (once, depth) = link(outer);
        let (twice, once_depth) = link(once);
        let skip = if depth - once_depth == once_depth - link(twice).1 { twice } else { outer };
        watches.push(Watch { retry, child, end, lane: scope.lane, replace, outer, skip, depth: depth + 1 });
        watches.len() as u32 - 1
    }

    fn resolve_labels(&mut self) {
        let Program { ops, sites, watches, lanes, timeouts, utilities, menus, .. } = &mut self.program;
        let resolve = |label: &mut Label| *label = self.labels[*label as usize];
        for (following, op) in (1..).zip(ops) {
            op.exits.iter_mut().for_each(resolve);
            op.next = if op.next == 0 { following } else { self.labels[op.next as usize] };
        }
        sites.iter_mut().map(|site| &mut site.scope.listener).for_each(resolve);
        watches
            .iter_mut()
            .flat_map(|watch| [&mut watch.retry, &mut watch.child, &mut watch.end, &mut watch.replace])
            .for_each(resolve);
        lanes.iter_mut().flat_map(|lane| [&mut lane.fork, &mut lane.next]).for_each(resolve);
        timeouts.iter_mut().flat_map(|timeout| [&mut timeout.start, &mut timeout.expire]).for_each(resolve);
        for utility in utilities {
            resolve(&mut utility.scoring);
            utility.options.iter_mut().map(|option| &mut option.start).for_each(resolve);
        }
        menus.iter_mut().flatten().map(|target| &mut target.start).for_each(resolve);
    }

    fn place_registers(&mut self) {
        let Wants { random, tick, boundary, parked } = self.wants;
        let has_parallel = self.program.lane_order.len() > 1;
        let holds_time = has_parallel || parked || !self.program.timeouts.is_empty();
        let mut words = |wanted: bool, count| if wanted { self.words(count) } else { NONE };
        let parked_lane = words(parked, 2);
        self.program.registers = Registers {
            random: words(random, 1),
            tick: words(tick, 1),
            now: words(holds_time, 1),
            unwinding: words(has_parallel, 1),
            boundary: words(boundary, 1),
            parked: words(parked, 2),
        };
        self.program.lanes[PARKED_LANE as usize].slot = parked_lane;
    }
}

/// Without loops an op runs once a tick at most. A leaf can be aborted twice: as it was, and as it starts again.
fn most_steps(program: &Program) -> u32 {
    let steps = |op: &Op| match op.code {
        Code::Finish(_) | Code::Replace => 0,
        // The op, then for each of two aborts the way into the parallel, or the notice to the cooldown.
        Code::Fork { .. } | Code::Cooldown { after_any: true, .. } => 3,
        // The op, then for each of two aborts the lane and its action.
        Code::Branch { .. } => 5,
        // The op, and the abort or the new choice that follows it.
        Code::Expire | Code::EndOption { result: false, .. } => 2,
        _ => 1,
    };
    program.ops.iter().map(steps).fold(1, u32::saturating_add)
}
