//! The program itself.
//!
//! Ops are in document order, each node's are one stretch, and only loops jump backwards out of a child.

use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};
use core::{iter::successors, ops::Range};

use gumption_nodes::{
    Rule,
    api::{Ends, Forecast, Go, KeyTable, Places, Sleep, Slot},
    planning::Planner,
};
use gumption_script::script::Script;

use super::parts::*;
use crate::{store::Shape, tree::Tree};

pub(crate) struct Program {
    pub tree: Tree,
    pub ops: Vec<Op>,
    /// By op: time handed in while suspended there must wait for the next tick, since part of the tree has had its share.
    pub holds_time: Vec<bool>,
    pub sites: Vec<Site>,
    pub rules: Arc<[Rule]>,
    /// By site: where control can get with no commit. Empty if the tree has neither instants nor recursive calls.
    pub forecasts: Vec<Forecast>,
    /// In the order of their words.
    pub states: Vec<SiteState>,
    pub scratch_states: Vec<SiteState>,
    pub watches: Vec<Watch>,
    pub lanes: Vec<Lane>,
    /// Every lane but the side lane, in document order.
    pub lane_order: Vec<u32>,
    pub timeouts: Vec<Timeout>,
    /// By site: the innermost node above it that holds. Empty if the tree has none.
    pub holders: Vec<u32>,
    /// What each `claim` node competes for, with its site.
    pub claims: Vec<(u32, Places)>,
    /// The sites of the nodes that plan, in order.
    pub planners: Vec<u32>,
    pub menus: Vec<Pc>,
    pub scripts: Vec<Script>,
    /// By the site of a task that ignores its settings: a script for each that reads keys, so that tools can show it.
    pub ignored_settings: BTreeMap<u32, Vec<Option<Script>>>,
    pub keys: Arc<KeyTable>,
    pub routines: Vec<Routine>,
    pub calls: Vec<RecursiveCall>,
    /// The ops that a reset must visit besides the leaves, in the order in which it does.
    pub endings: Vec<Ending>,
    pub sleeps: Vec<Slot<Sleep>>,
    /// For each use of a task, what it was bound to.
    pub identities: Vec<Identity>,
    /// For the uses of tasks that can refuse a saved state.
    pub state_checks: BTreeMap<u32, StateCheck>,
    /// Whether a tick might write a shared key.
    pub writes_shared_keys: bool,
    /// Whether a task draws from the random stream.
    #[cfg_attr(not(feature = "save"), expect(dead_code, reason = "only recordings need it"))]
    pub tasks_draw: bool,
    pub registers: Registers,
    /// A row's words are the nodes' states and lanes, then sleeps and memos, and then the registers.
    pub shape: Shape,
    pub node_words: usize,
    pub memos: Range<usize>,
    pub first_register: usize,
    /// The first column of tasks' states, and what each of those holds.
    pub first_cell: usize,
    pub cells: Vec<Cell>,
    /// The columns of [`Mailbox`](crate::mailbox::Mailbox)es and [`Claims`](crate::claims::Claims), which come last, or [`NONE`].
    pub mailbox_column: u32,
    pub claims_column: u32,
    pub limits: Limits,
    /// The recursive calls that an agent may have in progress at once.
    pub most_frames: u32,
    #[cfg(feature = "save")]
    pub op_names: Vec<&'static str>,
    #[cfg(feature = "save")]
    pub names: std::sync::OnceLock<super::names::Names>,
}

impl Program {
    #[inline]
    pub(crate) fn op(&self, pc: Pc) -> &Op {
        &self.ops[pc as usize]
    }

    #[inline]
    pub(crate) fn site(&self, site: u32) -> &Site {
        &self.sites[site as usize]
    }

    pub(crate) fn children(&self, site: u32) -> impl Iterator<Item = u32> + Clone {
        let end = self.site(site).end;
        let within = move |child: u32| (child < end).then_some(child);
        successors(within(site + 1), move |&child| within(self.site(child).end))
    }

    /// The state that a reload carries for a site.
    pub(crate) fn state(&self, site: u32) -> Option<&SiteState> {
        let index = self.site(site).state;
        self.states.get(index as usize).or_else(|| self.scratch_states.get((index ^ Site::SCRATCH) as usize))
    }

    /// Where control goes from an op, unless the machine must see to that.
    #[inline(always)]
    pub(crate) fn target(&self, op: &Op, go: Go) -> Option<Pc> {
        match go {
            Go::Next => Some(op.next),
            Go::Other => Some(op.other),
            Go::Pick(entry) => Some(self.menus[(op.menu + entry) as usize]),
            Go::End(end) => Some(op.exits[end as usize]),
            Go::Running | Go::Moved => None,
        }
    }

    /// In document order, and then the side lane if the tree has one.
    pub(crate) fn all_lanes(&self) -> impl Iterator<Item = u32> + Clone {
        self.lane_order.iter().copied().chain((self.lane(SIDE_LANE).slot != NONE).then_some(SIDE_LANE))
    }

    /// The timeouts around an op in its own lane, innermost first.
    #[inline(always)]
    pub(crate) fn timeouts_around(&self, op: &Op) -> impl Iterator<Item = &Timeout> {
        let (outer, lane) = (|timeout: &&Timeout| self.timeouts.get(self.op(timeout.start).timeout as usize), op.lane);
        successors(self.timeouts.get(op.timeout as usize), outer)
            .take_while(move |timeout| self.op(timeout.start).lane == lane)
    }

    #[cfg(feature = "save")]
    pub(crate) fn names(&self) -> &super::names::Names {
        let bytecode = || self.tree.write_part(self.sites.iter().map(|site| site.node).collect());
        self.names.get_or_init(|| {
            super::names::Names::new(
                &self.ops,
                &self.op_names,
                &self.sites,
                [&self.states, &self.scratch_states],
                &self.keys,
                bytecode(),
            )
        })
    }

    /// A node's state and its scratch state may have one name in saves.
    #[cfg(feature = "save")]
    pub(crate) fn states_named(
        &self,
        site: u32,
        name: alloc::borrow::Cow<'static, str>,
    ) -> impl Iterator<Item = &SiteState> + Clone {
        let indices = self.names().states.get(&(site, name)).copied().unwrap_or([NONE; 2]);
        [&self.states, &self.scratch_states].into_iter().zip(indices).filter_map(|(list, at)| list.get(at as usize))
    }

    /// If the node at a site plans.
    pub(crate) fn planner(&self, site: u32) -> Option<&Planner> {
        self.planners.binary_search(&site).ok()?;
        self.rules[self.site(site).rule as usize].get()
    }

    /// The columns of tasks' states.
    pub(crate) fn cell_columns(&self) -> Range<usize> {
        self.first_cell..self.first_cell + self.cells.len()
    }

    /// The innermost node above a site that holds.
    pub(crate) fn holder(&self, site: u32) -> Option<u32> {
        self.holders.get(site as usize).copied().filter(|&holder| holder != NONE)
    }

    pub(crate) fn has_coroutines(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_coroutine)
    }

    /// Whether a column holds the states of coroutines.
    pub(crate) fn is_coroutine(&self, cell: u32) -> bool {
        self.cells.get(cell as usize - self.first_cell).is_some_and(|cell| cell.is_coroutine)
    }

    /// Whether the task at a site is an instant that cannot fail.
    pub(crate) fn is_sure(&self, site: u32) -> bool {
        let always_succeeds = |forecast: &Forecast| forecast.ends == Ends::SUCCESS;
        self.site(site).task.is_some() && self.forecasts.get(site as usize).is_some_and(always_succeeds)
    }

    /// The child of `parent` that `site` is, or is under.
    pub(crate) fn child_holding(&self, parent: u32, site: u32) -> Option<u32> {
        let mut path = successors(Some(site), |&site| Some(self.sites.get(site as usize)?.parent));
        path.find(|&site| self.sites.get(site as usize).is_some_and(|site| site.parent == parent))
    }

    #[inline]
    pub(crate) fn watch(&self, watch: u32) -> &Watch {
        &self.watches[watch as usize]
    }

    #[inline]
    pub(crate) fn lane(&self, lane: u32) -> &Lane {
        &self.lanes[lane as usize]
    }

    /// The outermost watch, from `innermost` out, whose child starts after `passed`.
    #[inline]
    pub(crate) fn next_watch(&self, innermost: u32, passed: Pc) -> Option<u32> {
        self.outermost(innermost, |watch| watch.child > passed)
    }

    /// The innermost watch, from `innermost` out, whose node holds `pc`.
    pub(crate) fn watch_around(&self, innermost: u32, pc: Pc) -> u32 {
        let misses = |watch: &Watch| !(watch.retry..watch.end).contains(&pc);
        self.outermost(innermost, misses).map_or(innermost, |watch| self.watch(watch).outer)
    }

    /// The last of the run of watches, from `innermost` out, for which `holds` does.
    #[inline]
    fn outermost(&self, innermost: u32, holds: impl Fn(&Watch) -> bool) -> Option<u32> {
        let holds = |&watch: &u32| self.watches.get(watch as usize).is_some_and(&holds);
        let mut found = Some(innermost).filter(holds)?;
        while let Some(further) = [self.watch(found).skip, self.watch(found).outer].into_iter().find(holds) {
            found = further;
        }
        Some(found)
    }
}
