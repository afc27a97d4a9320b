//! From a plan to a whole program: the layout, then labels, registers and columns.

use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};

use gumption_nodes::{
    Rule, TaskKind,
    api::{Assuming, Call, Ends, Role},
};
use gumption_script::script::Script;

use super::{
    compiler::{BARE, Compiler, Wants},
    skips::allow_for_skips,
};
use crate::{
    check::{Plan, Standing},
    claims::Claims,
    program::{Lane, Limits, NONE, Pc, Program, ROOT_LANE, Registers, Routine, SIDE_LANE, Site},
    state::Frames,
    store::{Column, FrameCells, KeyRows, Remarks, Shape},
    task::Needs,
    tree::Tree,
};

/// Also returns, by op, the most steps that it can take in a tick with no loop.
pub(crate) fn compile(
    tree: &Tree,
    mut plan: Plan,
    needs: &[Needs],
    limits: Limits,
    keeps_mailbox: bool,
) -> (Program, Vec<u32>) {
    let tasks_draw = needs.iter().any(|needs| needs.draws);
    let mut compiler = Compiler {
        program: Program { tasks_draw, ..blank(tree, &mut plan, limits) },
        may_skip: allow_for_skips(&mut plan),
        plan: &plan,
        needs,
        // What is added to a bound subtree later may draw, and must find the agent's seed.
        wants: Wants {
            random: tree.subtrees().any(|subtree| subtree.data().is_bound) || tasks_draw,
            mailbox: keeps_mailbox,
            faults: keeps_mailbox,
            ..Wants::default()
        },
        called_back: BTreeMap::new(),
        planners: BTreeMap::new(),
        routine: None,
        labels: alloc::vec![0],
        costs: Vec::new(),
        cells: BTreeMap::new(),
        sleeps: BTreeMap::new(),
        exclusive_groups: 0,
    };
    compiler.lay_out(0);
    for routine in &plan.routines {
        let (root, start) = (routine.root, compiler.program.ops.len() as Pc);
        compiler.lay_out(root);
        let (pass, parameters) = (compiler.called_back[&root].1, routine.parameters.clone());
        compiler.program.routines.push(Routine { root, start, pass, parameters });
    }
    compiler.resolve_labels();
    compiler.find_holders();
    compiler.place_columns();
    compiler.place_registers();
    compiler.forecast();

    let Compiler { mut program, labels, costs, wants, .. } = compiler;
    program.writes_shared_keys = names_a_shared_write(&program, wants.written_keys);
    if !limits.has_first_rules {
        program.most_frames = most_frames(&program);
    }
    program.rules = distinct_rules(plan.rules, &mut program.sites);
    let steps = costs.into_iter().map(|(own, repeated)| {
        own + repeated.map_or(0, |(from, to, times)| times * (labels[to.0 as usize] - labels[from.0 as usize]))
    });
    (program, steps.collect())
}

/// From the steps that [`compile`] has returned.
pub(crate) fn default_budget(costs: Vec<u32>) -> u32 {
    const LEAST: u32 = 64;
    costs.into_iter().fold(1, u32::saturating_add).max(LEAST)
}

fn distinct_rules(rules: Vec<Rule>, sites: &mut [Site]) -> Arc<[Rule]> {
    let (mut kept, mut shared) = (Vec::new(), Vec::new());
    for (rule, site) in rules.into_iter().zip(sites) {
        let likeness = rule.likeness().map(|number| (core::mem::discriminant(&rule), number));
        let known = shared.iter().find(|&&(other, _)| Some(other) == likeness);
        site.rule = known.map_or(kept.len() as u32, |&(_, index)| index);
        if known.is_none() {
            shared.extend(likeness.map(|likeness| (likeness, site.rule)));
            kept.push(rule);
        }
    }
    kept.into()
}

fn blank(tree: &Tree, plan: &mut Plan, limits: Limits) -> Program {
    let sites = plan.nodes.iter().map(|planned| Site {
        node: planned.node,
        parent: planned.parent.unwrap_or(NONE),
        index: 0,
        rule: 0,
        end: planned.end,
        ops: 0..0,
        words: 0..0,
        scope: BARE,
        decides: [None; 3],
        task: None,
        call: NONE,
        cell: NONE,
        state: NONE,
        cleans_up: None,
        is_planned: matches!(planned.standing, Standing::Structure(_)),
    });
    let mut sites: Vec<_> = sites.collect();
    for parent in 0..plan.nodes.len() as u32 {
        (0..).zip(plan.children(parent)).for_each(|(index, child)| sites[child as usize].index = index);
    }
    Program {
        tree: tree.clone(),
        ops: Vec::with_capacity(plan.nodes.len() + 4),
        holds_time: Vec::with_capacity(plan.nodes.len() + 4),
        sites,
        rules: Arc::default(),
        forecasts: Vec::new(),
        states: Vec::new(),
        scratch_states: Vec::new(),
        watches: Vec::new(),
        lanes: alloc::vec![Lane { slot: NONE, site: NONE, fork: 0, next: 0, standstill: None }; 2],
        lane_order: alloc::vec![ROOT_LANE],
        timeouts: Vec::new(),
        holders: Vec::new(),
        claims: Vec::new(),
        planners: Vec::new(),
        menus: Vec::new(),
        scripts: core::mem::take(&mut plan.scripts),
        ignored_settings: core::mem::take(&mut plan.ignored_settings),
        keys: Arc::new(core::mem::take(&mut plan.keys)),
        routines: Vec::new(),
        calls: Vec::new(),
        endings: Vec::new(),
        sleeps: Vec::new(),
        identities: Vec::new(),
        state_checks: BTreeMap::new(),
        writes_shared_keys: false,
        tasks_draw: false,
        registers: Registers::default(),
        shape: Shape::default(),
        node_words: 0,
        memos: 0..0,
        first_register: 0,
        first_cell: 0,
        cells: Vec::new(),
        mailbox_column: NONE,
        claims_column: NONE,
        limits,
        most_frames: u32::MAX,
        #[cfg(feature = "save")]
        op_names: Vec::new(),
        #[cfg(feature = "save")]
        names: Default::default(),
    }
}

impl Compiler<'_> {
    fn resolve_labels(&mut self) {
        let Program { ops, sites, watches, lanes, timeouts, menus, endings, .. } = &mut self.program;
        let resolve = |label: &mut u32| *label = self.labels[*label as usize];
        for (following, op) in (1..).zip(ops) {
            op.exits.iter_mut().chain([&mut op.other]).for_each(resolve);
            op.next = if op.next == 0 { following } else { self.labels[op.next as usize] };
        }
        sites.iter_mut().map(|site| &mut site.scope.listener).chain(menus).for_each(resolve);
        for watch in watches {
            [&mut watch.retry, &mut watch.child, &mut watch.end, &mut watch.replace].into_iter().for_each(resolve);
        }
        lanes.iter_mut().flat_map(|lane| [&mut lane.fork, &mut lane.next]).for_each(resolve);
        timeouts.iter_mut().flat_map(|timeout| [&mut timeout.start, &mut timeout.expire]).for_each(resolve);
        endings.iter_mut().flat_map(|ending| [&mut ending.op, &mut ending.after]).for_each(resolve);
        endings.sort_by_key(|ending| ending.after);
    }

    fn find_holders(&mut self) {
        let Program { sites, holders, .. } = &mut self.program;
        self.wants.holders.sort_unstable();
        for site in sites.iter().filter(|_| !self.wants.holders.is_empty()) {
            let outer = holders.get(site.parent as usize).copied().unwrap_or(NONE);
            holders.push(if self.wants.holders.binary_search(&site.parent).is_ok() { site.parent } else { outer });
        }
    }

    fn place_columns(&mut self) {
        let program = &mut self.program;
        let explains = self.needs.iter().any(|needs| needs.explains);
        program.first_cell = if !program.routines.is_empty() {
            4
        } else if !program.keys.keys.is_empty() || !program.scripts.is_empty() {
            2
        } else {
            usize::from(self.wants.faults || explains)
        };
        let fixed = [
            Column::Other(Box::new(Remarks::new(explains))),
            Column::Keys(Box::new(KeyRows::new(Arc::clone(&program.keys)))),
            Column::of::<FrameCells>(),
            Column::of::<Frames>(),
        ];
        let cells = program.cells.iter().map(|cell| (cell.state.new_column)());
        program.shape.columns = fixed.into_iter().take(program.first_cell).chain(cells).collect();
        let mut add = |column: Column| {
            program.shape.columns.push(column);
            program.shape.columns.len() as u32 - 1
        };
        if self.wants.mailbox {
            program.mailbox_column = add(Column::Mail(Vec::new()));
        }
        if !program.claims.is_empty() {
            program.claims_column = add(Column::of::<Claims>());
        }
        program.sites.iter_mut().for_each(|site| site.cell = site.cell.saturating_add(program.first_cell as u32));
    }

    fn place_registers(&mut self) {
        let first_extra = self.words(self.wants.extra_words);
        let first_memo = self.words(self.program.memos.len()) as usize;
        let program = &mut self.program;
        program.memos = first_memo..program.shape.words;
        (program.node_words, program.first_register) = (first_extra as usize, program.shape.words);
        program.sleeps = self.sleeps.values().copied().collect();
        program.sleeps.iter_mut().for_each(|slot| slot.0 += first_extra);
        for op in &mut program.ops {
            if let Role::Action { cell, sleep, .. } = &mut op.role {
                *cell = program.sites[op.site as usize].cell;
                sleep.iter_mut().for_each(|slot| slot.0 += first_extra);
            }
        }

        let (has_lanes, sets_aside) =
            (program.lane_order.len() > 1, program.watches.iter().any(|watch| watch.replace != 0));
        let holds_time = has_lanes || sets_aside || !program.timeouts.is_empty() || !program.routines.is_empty();
        let cleans_up = program.endings.iter().any(|ending| matches!(program.op(ending.op).role, Role::CleanUp(_)));
        let has_listeners = cleans_up || program.sites.iter().any(|site| site.scope.listener != 0);
        let holds = !program.holders.is_empty();
        let random = self.wants.random;
        let [now, boundary] =
            [holds_time, has_listeners].map(|is_wanted| if is_wanted { self.scratch_words(1) } else { NONE });
        let mut words = |is_wanted: bool, count| if is_wanted { self.words(count) } else { NONE };
        let side_lane = words(sets_aside, 2);
        self.program.registers = Registers {
            random: words(random, 1),
            now,
            boundary,
            aside_watch: words(sets_aside, 1),
            aside_time: words(sets_aside, 1),
            truce: words(holds, 1),
        };
        self.program.lanes[SIDE_LANE as usize].slot = side_lane;
    }

    /// Works out where control can get without a commit, which tells an instant whether an abort is certain.
    ///
    /// ```text
    /// selector
    ///   sequence
    ///     play! flinch     # sure, so `stagger` is next, and that commits: `walk` is aborted first
    ///     stagger
    ///   walk
    /// ```
    ///
    /// Nothing here looks at the agent: a task that can fail, a check, a cooldown and a score may go either way.
    fn forecast(&mut self) {
        let program = &self.program;
        let needs_it = |role| matches!(role, Role::Instant | Role::Test { is_instant: true, .. } | Role::Call(_));
        if !program.ops.iter().any(|op| needs_it(op.role)) {
            return;
        }
        let call = |site, call| match call {
            _ if program.site(site).task == Some(TaskKind::Action) => Ends::RUNNING,
            Call::Task(call) if self.needs[call as usize].is_sure => Ends::SUCCESS,
            // A call that is the last thing its tree does yields, unless time has passed.
            Call::Recursive if program.site(site).ops.len() > 1 => Ends::RUNNING,
            _ => Ends::RESULT,
        };
        self.program.forecasts =
            self.plan.forecasts(Assuming::NoCommit, &|site| self.plan.rule(site), &call, &|_, ends| ends);
    }
}

/// Whether the tree itself may write a shared key. A recursive call may write any that it is passed.
fn names_a_shared_write(program: &Program, by_nodes: Vec<u32>) -> bool {
    let set = program.scripts.iter().flat_map(Script::writes);
    let arguments = program.calls.iter().flat_map(|call| &call.arguments);
    let passed = arguments.filter_map(|&script| program.scripts[script as usize].as_key());
    set.chain(by_nodes).chain(passed).any(|slot| program.keys.keys[slot as usize].is_shared)
}

/// Under a parallel, calls can multiply without going deep. Both allowances grow with the recursion limit.
fn most_frames(program: &Program) -> u32 {
    const CALLS_A_LEVEL: u64 = 4;
    const BYTES_A_LEVEL: u64 = 256 << 10;
    /// A round figure that is the same on every platform.
    const VALUE_BYTES: usize = 32;

    let levels = u64::from(program.limits.recursion.max(Limits::USUAL.recursion));
    let bytes = program.shape.frame_words() * size_of::<u64>()
        + (program.keys.framed().len() + program.cells.len()) * VALUE_BYTES;
    (levels * CALLS_A_LEVEL).min(levels * BYTES_A_LEVEL / bytes.max(1) as u64).clamp(1, u32::MAX.into()) as u32
}
