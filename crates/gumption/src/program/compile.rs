//! Lays a checked tree out as a [`Program`], without recursion.
//!
//! A node's [`emit`](super::emit) function lists its ops and children in order, as a recursive
//! compiler would emit them. Edges are labels until the end, when every position is known.

use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};
use core::any::TypeId;

use gumption_script::script::Script;

use super::{
    Code, Kept, Lane, NONE, Op, PARKED_LANE, Pc, Program, ROOT_LANE, Registers, Routine, Scope, Site, Utility, Watch,
    outlook::outlooks,
};
use crate::{
    blackboard::KeyRows,
    check::{End, Plan, Rule},
    store::{Column, FrameCells, Remarks, Shape},
    task::Needs,
    tree::Tree,
};

/// What a behavior is built with, besides its tree and its tasks.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// Passes in one tick after which a loop with no count yields.
    pub loop_passes: u32,
    /// Recursive calls that may be nested.
    pub recursion: u32,
    /// For replaying a recording from the first release. There an instant delivers no abort, a hold outlasts a
    /// success, and only the depth of recursive calls is limited.
    pub has_first_rules: bool,
}

impl Limits {
    pub(crate) const USUAL: Self = Self { loop_passes: 64, recursion: 256, has_first_rules: false };
}

/// The targets of an `each` option that the default budget allows for.
const USUAL_TARGETS: u32 = 64;

/// A position that may not be known yet. Label zero stays position zero.
pub(super) type Label = u32;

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

pub(super) enum Item {
    Place(Label),
    Op(Op),
    Node(Job),
    EndSite(u32),
}

pub(super) struct Compiler<'a> {
    pub plan: &'a Plan,
    pub program: Program,
    pub wants: Wants,
    /// By site.
    pub may_skip: Vec<bool>,
    /// What the current node has listed.
    pub items: Vec<Item>,
    /// The root of each tree that calls itself, as it was listed, and the words of the loop that its last calls make.
    pub called_back: BTreeMap<u32, (Job, u32)>,
    /// The root being laid out, if it is a routine's.
    pub routine: Option<Job>,
    needs: &'a [Needs],
    labels: Vec<Pc>,
    cells: BTreeMap<(u32, TypeId), u32>,
    naps: BTreeMap<u32, u32>,
    exclusive_groups: u32,
}

/// Which registers the tree needs.
#[derive(Default)]
pub(super) struct Wants {
    pub random: bool,
    pub tick: bool,
    pub boundary: bool,
    pub parked: bool,
    pub resume: bool,
}

/// `frames` is an empty column of the machine's records of recursive calls.
pub(crate) fn compile(
    tree: &Tree,
    mut plan: Plan,
    needs: &[Needs],
    limits: Limits,
    frames: Box<dyn Column>,
) -> Program {
    let unused_lane = Lane { slot: NONE, site: NONE, fork: 0, next: 0, is_last: true };
    let keys = Arc::new(core::mem::take(&mut plan.keys));
    let scripts = core::mem::take(&mut plan.scripts);

    let may_fault = |rule: &Rule| matches!(rule, Rule::Utility { .. } | Rule::Custom { .. });
    let fixed_columns = if !plan.routines.is_empty() {
        4
    } else if !keys.keys.is_empty() || !scripts.is_empty() {
        2
    } else {
        usize::from(
            needs.iter().any(|needs| needs.explains) || plan.nodes.iter().any(|planned| may_fault(&planned.rule)),
        )
    };
    let columns: [Box<dyn Column>; 4] = [
        Box::new(Vec::<Remarks>::new()),
        Box::new(KeyRows::new(Arc::clone(&keys))),
        Box::new(Vec::<FrameCells>::new()),
        frames,
    ];

    let sites = plan.nodes.iter().map(|planned| Site {
        node: planned.node,
        parent: planned.parent.unwrap_or(NONE),
        index: 0,
        end: planned.end,
        ops: 0..0,
        words: 0..0,
        scope: BARE,
        decides: [None; 3],
        task: if let Rule::Task { kind, .. } = planned.rule { Some(kind) } else { None },
        kept: Kept::Nothing,
    });
    let program = Program {
        tree: tree.clone(),
        ops: Vec::with_capacity(plan.nodes.len() + 4),
        sites: sites.collect(),
        outlooks: Vec::new(),
        watches: Vec::new(),
        lanes: alloc::vec![unused_lane; 2],
        lane_order: alloc::vec![ROOT_LANE],
        timeouts: Vec::new(),
        utilities: Vec::new(),
        menus: Vec::new(),
        considerations: Vec::new(),
        scripts,
        keys,
        routines: Vec::new(),
        calls: Vec::new(),
        endings: Vec::new(),
        naps: Vec::new(),
        identities: Vec::new(),
        state_checks: BTreeMap::new(),
        writes_shared_keys: false,
        registers: Registers {
            random: NONE,
            tick: NONE,
            now: NONE,
            unwinding: NONE,
            boundary: NONE,
            resume: NONE,
            parked: NONE,
        },
        shape: Shape { words: 0, columns: columns.into_iter().take(fixed_columns).collect() },
        node_words: 0,
        first_cell: fixed_columns,
        cells: Vec::new(),
        most_steps: 0,
        limits,
        most_frames: u32::MAX,
        #[cfg(feature = "save")]
        atlas: Default::default(),
    };
    let mut compiler = Compiler {
        plan: &plan,
        program,
        // What is added to a bound subtree later may draw, and must find the agent's seed.
        wants: Wants { random: tree.subtrees().any(|subtree| subtree.data().is_bound), ..Wants::default() },
        may_skip: plan.may_skip(),
        items: Vec::new(),
        called_back: BTreeMap::new(),
        routine: None,
        needs,
        labels: alloc::vec![0],
        cells: BTreeMap::new(),
        naps: BTreeMap::new(),
        exclusive_groups: 0,
    };
    // The first only takes up position zero.
    compiler.program.ops.extend([bare_op(Code::Finish(false), 0), bare_op(Code::Abandon, 0)]);
    compiler.lay_out(0);
    for routine in &plan.routines {
        let start = compiler.program.ops.len() as Pc;
        compiler.lay_out(routine.root);
        compiler.program.routines.push(Routine {
            root: routine.root,
            start,
            pass: compiler.called_back[&routine.root].1,
            parameters: routine.parameters.clone(),
        });
    }
    compiler.resolve_labels();
    compiler.place_registers();
    for parent in 0..plan.nodes.len() as u32 {
        (0..)
            .zip(plan.children(parent))
            .for_each(|(index, child)| compiler.program.sites[child as usize].index = index);
    }
    compiler.program.outlooks = outlooks(&plan, &compiler.program, needs);
    compiler.program.writes_shared_keys = names_a_shared_write(&compiler.program);
    if !limits.has_first_rules {
        compiler.program.most_frames = most_frames(&compiler.program);
    }
    compiler.program.most_steps = most_steps(&compiler.program, |_| 1).try_into().unwrap_or(u32::MAX);
    compiler.program
}

const BARE: Scope = Scope { lane: ROOT_LANE, timeout: NONE, watch: NONE, listener: 0 };

fn bare_op(code: Code, site: u32) -> Op {
    Op { code, exits: [0; 2], next: 0, site, lane: ROOT_LANE, timeout: NONE }
}

impl Compiler<'_> {
    /// Lays out the entry tree or a routine.
    fn lay_out(&mut self, root: u32) {
        let exits = [self.label(), self.label()];
        let job =
            Job { site: root, exits: [exits[0], exits[1], exits[1]], decides: [None; 3], scope: BARE, exclusive: 0 };
        self.routine = (root != 0).then_some(job);
        let finish = |result| Item::Op(bare_op(Code::Finish(result), root));
        let mut pending =
            alloc::vec![Item::Node(job), Item::Place(exits[0]), finish(false), Item::Place(exits[1]), finish(true)];
        pending.reverse();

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
                    let site = &mut self.program.sites[job.site as usize];
                    (site.ops.start, site.words.start, site.scope, site.decides) = (pc, words, job.scope, job.decides);
                    self.emit(job);
                    pending.push(Item::EndSite(job.site));
                    pending.extend(self.items.drain(..).rev());
                }
                Item::EndSite(site) => {
                    let site = &mut self.program.sites[site as usize];
                    (site.ops.end, site.words.end) = (pc, words);
                }
            }
        }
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

    /// The column for the state of a task, if it has any.
    pub(super) fn cell(&mut self, call: u32, exclusive: u32) -> u32 {
        let Some(state) = self.needs[call as usize].state else { return NONE };
        let Program { shape: Shape { columns, .. }, cells, .. } = &mut self.program;
        *self.cells.entry((exclusive, state.id)).or_insert_with(|| {
            cells.push(self.needs[call as usize]);
            columns.push((state.new_column)());
            columns.len() as u32 - 1
        })
    }

    /// The words for the sleep of an action, if it can sleep. They are placed with the registers, and until then numbered.
    pub(super) fn nap(&mut self, call: u32, exclusive: u32) -> u32 {
        if !self.needs[call as usize].sleeps {
            return NONE;
        }
        let naps = &mut self.program.naps;
        *self.naps.entry(exclusive).or_insert_with(|| {
            naps.push(NONE);
            naps.len() as u32 - 1
        })
    }

    pub(super) fn add_watch(&mut self, site: u32, scope: Scope, [retry, child, end, replace]: [Label; 4]) -> u32 {
        let watches = &mut self.program.watches;
        let outer = scope.watch;
        let link = |watch: u32| watches.get(watch as usize).map_or((NONE, 0), |watch| (watch.skip, watch.depth));
        // Two skips of the same length merge into one, as the digits of a skew-binary number do.
        let (once, depth) = link(outer);
        let (twice, once_depth) = link(once);
        let skip = if depth - once_depth == once_depth - link(twice).1 { twice } else { outer };
        watches.push(Watch { retry, child, end, lane: scope.lane, site, replace, outer, skip, depth: depth + 1 });
        watches.len() as u32 - 1
    }

    fn resolve_labels(&mut self) {
        let Program { ops, sites, watches, lanes, timeouts, utilities, menus, endings, .. } = &mut self.program;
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
        endings.iter_mut().flat_map(|ending| [&mut ending.op, &mut ending.after]).for_each(resolve);
        endings.sort_by_key(|ending| ending.after);
    }

    fn place_registers(&mut self) {
        let Wants { random, tick, boundary, parked, resume } = self.wants;
        self.program.node_words = self.program.shape.words;
        for nap in 0..self.program.naps.len() {
            self.program.naps[nap] = self.words(2);
        }
        for index in 0..self.program.utilities.len() {
            let options = self.program.utilities[index].options.len();
            if options > Utility::NARROW {
                self.program.utilities[index].ranking = self.words(1 + options);
            }
        }
        for op in &mut self.program.ops {
            if let Code::Action { nap, .. } = &mut op.code {
                *nap = self.program.naps.get(*nap as usize).copied().unwrap_or(NONE);
            }
        }

        let has_parallel = self.program.lane_order.len() > 1;
        let holds_time =
            has_parallel || parked || !self.program.timeouts.is_empty() || !self.program.routines.is_empty();
        let mut words = |wanted: bool, count| if wanted { self.words(count) } else { NONE };
        let parked_lane = words(parked, 2);
        self.program.registers = Registers {
            random: words(random, 1),
            tick: words(tick, 1),
            now: words(holds_time, 1),
            unwinding: words(has_parallel, 1),
            boundary: words(boundary, 1),
            resume: words(resume, 1),
            parked: words(parked, 2),
        };
        self.program.lanes[PARKED_LANE as usize].slot = parked_lane;
    }
}

/// Whether the tree itself may write a shared key. A recursive call may write any that it is passed.
fn names_a_shared_write(program: &Program) -> bool {
    let set = program.scripts.iter().flat_map(Script::writes);
    let cleared = program.ops.iter().filter_map(|op| if let Code::Clear { key } = op.code { Some(key) } else { None });
    let options = program.utilities.iter().flat_map(|utility| &utility.options);
    let targets = options.filter_map(|option| Some(option.targets?.each.into));
    let arguments = program.calls.iter().flat_map(|call| &call.arguments);
    let passed = arguments.filter_map(|&script| program.scripts[script as usize].as_key());
    set.chain(cleared).chain(targets).chain(passed).any(|slot| program.keys.keys[slot as usize].is_shared)
}

/// Under a parallel, calls can multiply without going deep. Both allowances grow with the recursion limit.
fn most_frames(program: &Program) -> u32 {
    const CALLS_A_LEVEL: u64 = 4;
    const BYTES_A_LEVEL: u64 = 256 << 10;
    /// A round figure that is the same on every platform.
    const VALUE_BYTES: usize = 32;

    let levels = u64::from(program.limits.recursion.max(Limits::USUAL.recursion));
    let bytes =
        program.shape.words * size_of::<u64>() + (program.keys.framed().len() + program.cells.len()) * VALUE_BYTES;
    (levels * CALLS_A_LEVEL).min(levels * BYTES_A_LEVEL / bytes.max(1) as u64).clamp(1, u32::MAX.into()) as u32
}

/// Without loops an op runs once a tick, or once a child. A leaf can be aborted twice: as it was, and as it starts again.
/// `visits` is how often loops may bring control to a site.
pub(crate) fn most_steps(program: &Program, visits: impl Fn(u32) -> u64) -> u64 {
    let steps = |pc: Pc, op: &Op| match op.code {
        Code::Finish(_) | Code::Replace | Code::Abandon => 0,
        // The op, then for each of two aborts the way into the parallel, or the notice to the cooldown.
        Code::Fork { .. } | Code::Cooldown { after_any: true, .. } => 3,
        // The op, then for each of two aborts the lane and its action.
        Code::Branch { .. } => 5,
        // The op, and the abort or the new choice that follows it.
        Code::Expire | Code::Displace => 2,
        // Each option may fail in turn, and a new choice follows.
        Code::EndOption { utility, result: false } => 2 * program.utilities[utility as usize].options.len() as u32,
        Code::NextShuffled { menu, .. } => program.menus[menu as usize].len() as u32,
        // The op, and the clean-up of a run that is aborted as well as of the next.
        Code::Open { .. } => 3 + program.site(op.site).ops.end - op.next,
        Code::Offer { .. } => USUAL_TARGETS * (op.next - pc),
        // One question for each child.
        Code::Ask { menu, .. } => program.menus[menu as usize].len().div_ceil(2) as u32,
        _ => 1,
    };
    let all = (0..).zip(&program.ops).map(|(pc, op)| u64::from(steps(pc, op)).saturating_mul(visits(op.site)));
    all.fold(1, u64::saturating_add)
}
