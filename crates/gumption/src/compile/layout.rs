//! Has each node list its ops and children, and puts those in order.

use alloc::vec::Vec;
use core::{any::Any, iter::successors, marker::PhantomData};

use gumption_nodes::{Code, Rule, api::*, planning::lay_out_structure, repeat::start_pass, run::RunStep};
use gumption_script::diagnostic::NodeId;

use super::compiler::{BARE, Compiler, Item, Job};
use crate::{
    check::Standing,
    program::{Cell, Ending, Lane, NONE, Pc, Program, RecursiveCall, Scope, Site, SiteState, Timeout},
    store::StateType,
};

/// What nodes may work out ahead, so that a huge tree stays small.
const MOST_TABLE_WORDS: usize = 1 << 16;

/// Each write to a key costs the clearing of all.
const MOST_MEMOS: usize = 8;

/// Lists the items of one node.
struct Lister<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    job: Job,
    children: Vec<u32>,
    items: &'c mut Vec<Item>,
}

impl Compiler<'_> {
    /// Lays out the entry tree or a routine.
    pub(super) fn lay_out(&mut self, root: u32) {
        let (ends, mut items) = ([self.label(), self.label()], Vec::new());
        let job = Job { site: root, exits: [ends[0], ends[1], ends[1]], decides: [None; 3], scope: BARE, exclusive: 0 };
        self.routine = (root != 0).then_some(job);
        let mut lister = Lister { compiler: self, job, children: Vec::new(), items: &mut items };
        if root == 0 {
            // The first only takes up position zero.
            lister.step("none", RunStep::End(false)).costs(0);
            lister.step("abandon", RunStep::Abandon).costs(0);
        }
        lister.items.push(Item::Node(job, ChildDraft::default()));
        for (result, name) in [(false, "tree_failed"), (true, "tree_succeeded")] {
            lister.place(ends[usize::from(result)]);
            lister.step(name, RunStep::End(result)).role(Role::End(result)).costs(0);
        }

        // The items of each node that is open, outermost first, and how far each has got.
        let (mut open, mut children) = (alloc::vec![(NONE, 0, 0)], Vec::new());
        while let Some((site, first, next)) = open.last_mut() {
            let item = items.get_mut(*next);
            *next += 1;
            match item {
                Some(&mut Item::Place(label)) => self.labels[label.0 as usize] = self.program.ops.len() as Pc,
                Some(Item::Op(job, name, code, draft)) => {
                    code.take().into_iter().for_each(|code| self.add_op(job, name, code, draft));
                }
                Some(Item::Node(job, draft)) => {
                    let job = self.surround(*job, draft);
                    self.open_site(job);
                    open.push((job.site, items.len(), items.len()));
                    children = self.list(job, children, &mut items);
                }
                Some(&mut Item::Open(job)) => self.open_site(job),
                Some(&mut Item::Close(site)) => self.close_site(site),
                None => {
                    self.close_site(*site);
                    items.truncate(*first);
                    open.pop();
                }
            }
        }
    }

    fn open_site(&mut self, job: Job) {
        let Program { sites, ops, shape, .. } = &mut self.program;
        let site = &mut sites[job.site as usize];
        (site.ops.start, site.words.start) = (ops.len() as Pc, shape.words as u32);
        (site.scope, site.decides) = (job.scope, job.decides);
    }

    fn close_site(&mut self, site: u32) {
        let Program { sites, ops, shape, .. } = &mut self.program;
        if let Some(site) = sites.get_mut(site as usize) {
            (site.ops.end, site.words.end) = (ops.len() as Pc, shape.words as u32);
        }
    }

    /// Hands back the room for children.
    fn list(&mut self, job: Job, mut children: Vec<u32>, items: &mut Vec<Item>) -> Vec<u32> {
        let plan = self.plan;
        children.clear();
        children.extend(plan.children(job.site));
        let is_called =
            plan.nodes[job.site as usize].is_called_back || self.routine.is_some_and(|root| root.site == job.site);
        let mut lister = Lister { compiler: self, job, children, items };
        if is_called {
            // A call that is the last thing this tree does makes a loop of it.
            let pass = lister.further_state("called");
            start_pass(&mut lister, "called", pass);
            lister.compiler.called_back.insert(job.site, (job, pass));
        }
        match plan.nodes[job.site as usize].standing {
            Standing::Structure(planner) if let Some(&start) = lister.compiler.planners.get(&planner) => {
                lay_out_structure(plan.rule(job.site).ahead(), start, &mut lister);
            }
            _ => plan.rule(job.site).lay_out(&mut lister),
        }
        lister.children
    }
}

impl Lister<'_, '_> {
    #[inline]
    fn job_of_child(&self, index: usize, edges: Edges) -> Job {
        let leads = edges.map(|edge| match edge {
            Edge::Ends(end) => (self.job.exits[end as usize], Some(end)),
            Edge::To(label) => (label, None),
        });
        let (exits, decides) = (leads.map(|(exit, _)| exit), leads.map(|(_, end)| end));
        Job { site: self.children[index], exits, decides, ..self.job }
    }
}

impl Layout for Lister<'_, '_> {
    fn site(&self) -> u32 {
        self.job.site
    }

    fn children(&self) -> usize {
        self.children.len()
    }

    fn child_rule<N: Any + Clone>(&self, index: usize) -> Option<N> {
        self.compiler.plan.rule(self.children[index]).plain().downcast_ref().cloned()
    }

    fn may_skip(&self, index: usize) -> bool {
        self.compiler.may_skip[self.children[index] as usize]
    }

    fn has_first_rules(&self) -> bool {
        self.compiler.program.limits.has_first_rules
    }

    fn loop_passes(&self) -> u32 {
        self.compiler.program.limits.loop_passes
    }

    fn label(&mut self) -> Label {
        self.compiler.label()
    }

    fn place(&mut self, label: Label) {
        self.items.push(Item::Place(label));
    }

    fn step(&mut self, name: &'static str, step: impl Step) -> &mut Draft {
        let (role, lane) = (Role::Work, self.job.scope.lane);
        let draft = Draft {
            next: None,
            other: None,
            menu: NONE,
            role,
            lane,
            watch: None,
            holds_time: false,
            cost: 1,
            repeated: None,
        };
        let Item::Op(.., draft) = self.items.push_mut(Item::Op(self.job, name, Some(Code::of(step)), draft)) else {
            unreachable!()
        };
        draft
    }

    fn child(&mut self, index: usize, edges: Edges) -> &mut ChildDraft {
        let job = self.job_of_child(index, edges);
        let Item::Node(_, draft) = self.items.push_mut(Item::Node(job, ChildDraft::default())) else { unreachable!() };
        draft
    }

    fn child_in_place(&mut self, index: usize, edges: Edges, watch: (Retry, Label), list: impl FnOnce(&mut Self)) {
        let draft = ChildDraft { watch: Some(watch), ..ChildDraft::default() };
        let job = self.compiler.surround(self.job_of_child(index, edges), &draft);
        let own = core::mem::replace(&mut self.job, job);
        self.items.push(Item::Open(job));
        self.as_child(index, list);
        self.items.push(Item::Close(job.site));
        self.job = own;
    }

    fn as_child<V>(&mut self, index: usize, list: impl FnOnce(&mut Self) -> V) -> V {
        let (own, child) = (self.job.site, self.children[index]);
        let children = core::mem::replace(&mut self.children, self.compiler.plan.children(child).collect());
        self.job.site = child;
        let value = list(self);
        (self.job.site, self.children) = (own, children);
        value
    }

    fn menu(&mut self, labels: &[Label]) -> u32 {
        let menus = &mut self.compiler.program.menus;
        menus.extend(labels.iter().map(|label| label.0));
        (menus.len() - labels.len()) as u32
    }

    fn state<S: State>(&mut self) -> Slot<S> {
        let Program { sites, states, scratch_states, .. } = &mut self.compiler.program;
        sites[self.job.site as usize].state =
            if S::SPEC.is_scratch { scratch_states.len() as u32 | Site::SCRATCH } else { states.len() as u32 };
        self.further_state(S::SPEC.name)
    }

    fn further_state<S: State>(&mut self, name: &'static str) -> Slot<S> {
        let length = S::SPEC.words + S::SPEC.list.map_or(0, |_| self.children.len());
        let compiler = &mut *self.compiler;
        let (slot, states) = match S::SPEC.is_scratch {
            true => (compiler.scratch_words(length), &mut compiler.program.scratch_states),
            false => (compiler.words(length), &mut compiler.program.states),
        };
        let words = slot as usize..slot as usize + length;
        states.push(SiteState { site: self.job.site, name, spec: S::SPEC, words });
        Slot(slot, PhantomData)
    }

    fn cache(&mut self, words: usize) -> ScratchList {
        List { start: self.compiler.scratch_words(words), length: words as u32 }
    }

    fn memo(&mut self) -> Option<Memo> {
        let Compiler { plan, needs, program: Program { memos, .. }, .. } = &mut *self.compiler;
        let writes =
            |site| matches!(plan.rule(site), Rule::Task(task) if needs[task.call as usize].may_write(task.kind));
        (memos.end < MOST_MEMOS && !(self.job.site..plan.nodes[self.job.site as usize].end).any(writes)).then(|| {
            memos.end += 1;
            Memo(memos.end as u32 - 1)
        })
    }

    fn has_room_for(&mut self, words: usize) -> bool {
        self.compiler.wants.table_words += words;
        self.compiler.wants.table_words <= MOST_TABLE_WORDS
    }

    fn task_state(&mut self, call: u32) {
        let exclusive = self.compiler.exclusive_group();
        self.compiler.keep_task_state(self.job.site, call, exclusive);
    }

    fn plans<S: Default + Clone + Send + Sync + 'static>(&mut self, start: Label) {
        let (Compiler { program, planners, wants, .. }, site) = (&mut *self.compiler, self.job.site);
        program.sites[site as usize].cell = program.cells.len() as u32;
        program.cells.extend(StateType::of::<S>().map(|state| Cell { state, is_coroutine: false }));
        program.planners.push(site);
        planners.insert(site, start);
        wants.faults = true;
    }

    fn exits(&self) -> [Label; 2] {
        [self.job.exits[0], self.job.exits[1]]
    }

    fn draws(&mut self) -> Draws {
        self.compiler.wants.random = true;
        Draws(())
    }

    fn ticks(&mut self) -> Ticks {
        self.compiler.scratch_words(0);
        Ticks(())
    }

    fn may_fault(&mut self) {
        self.compiler.wants.faults = true;
    }

    fn writes(&mut self, key: u32) {
        self.compiler.wants.written_keys.push(key);
    }

    fn lane(&mut self, index: usize, fork: Label, next: Label) -> u32 {
        let lane = Lane {
            slot: self.compiler.words(2),
            site: self.children[index],
            fork: fork.0,
            next: next.0,
            standstill: None,
        };
        self.compiler.program.lanes.push(lane);
        self.compiler.program.lanes.len() as u32 - 1
    }

    fn standstill(&mut self, first: u32, slot: Slot<Pausing>, retry: Retry, stand_in: Label) -> u32 {
        let (still, scope) = (first as usize + 1, Scope { lane: first, watch: NONE, ..self.job.scope });
        let watch = self.compiler.add_watch(self.compiler.program.lanes[still].site, scope, retry, stand_in);
        self.compiler.program.lanes[still].standstill = Some((slot, watch));
        watch
    }

    fn holds(&mut self) {
        self.compiler.wants.holders.push(self.job.site);
    }

    fn mailbox(&mut self) {
        (self.compiler.wants.mailbox, self.compiler.wants.faults) = (true, true);
    }

    fn claims(&mut self, places: &Places) {
        self.compiler.program.claims.push((self.job.site, places.clone()));
    }

    fn site_of(&self, node: NodeId) -> u32 {
        let Compiler { plan, program, .. } = &*self.compiler;
        let up = |node| successors(Some(program.tree.node(node)), |node| node.parent()).map(|node| node.id());
        let root =
            up(program.site(self.job.site).node).skip(1).fold(self.job.site, |site, _| program.site(site).parent);
        let way: Vec<_> = up(node).collect();
        let child = |site, &node| plan.children(site).find(|&child| program.site(child).node == node).unwrap_or(site);
        way.iter().rev().skip(1).fold(root, child)
    }

    fn timeout(&mut self, slot: Slot<Deadline>, start: Label, expire: Label) -> u32 {
        self.compiler.program.timeouts.push(Timeout { slot, start: start.0, expire: expire.0 });
        self.compiler.program.timeouts.len() as u32 - 1
    }

    fn visit_on_reset(&mut self, op: Label, after: Label) {
        self.compiler.program.endings.push(Ending { op: op.0, after: after.0 });
    }

    fn recursive_call(&mut self, routine: u32, target: u32, arguments: &[u32]) -> (u32, Option<Slot<Pass>>) {
        // With the same exits and surroundings as a root, a node leaves that root nothing to do or to watch.
        let is_last_of = |root: Job| root.exits[..2] == self.job.exits[..2] && root.scope == self.job.scope;
        let (root, pass) = self.compiler.called_back[&target];
        let (pass, reuses) = (is_last_of(root).then_some(pass), self.compiler.routine.is_some_and(is_last_of));
        let call =
            RecursiveCall { routine, arguments: arguments.into(), slot: self.further_state("calling"), pass, reuses };
        self.compiler.program.calls.push(call);
        (self.compiler.program.calls.len() as u32 - 1, pass)
    }
}
