//! Makes the graph of a planner's branch.

use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    vec::Vec,
};

use gumption_script::script::Script;

use super::graph::{Act, Call, CallOfTask, Graph, Key, Move, NOWHERE, Question};
use crate::api::{Callee, Shape, Sites};

/// A node that is still to be gone into, and the move that it starts with.
#[derive(Clone, Copy)]
struct Job {
    site: u32,
    at: u32,
    exits: [u32; 2],
    outer: u32,
    /// The move of the step that it is in, or none.
    step: u32,
    /// The site of the call that holds the copy which it is in, or none.
    copy: u32,
}

struct Builder<'a> {
    sites: &'a dyn Sites,
    graph: Graph,
    jobs: Vec<Job>,
    /// By slot.
    keys: BTreeMap<u32, u32>,
    forms: BTreeMap<&'a str, u32>,
    /// The sites, in order, that do more than ask.
    deeds: &'a [u32],
    /// Whether a recursive call's failure can lead anywhere. If not, it is a dead end at once.
    returns_failure: bool,
    /// By the call that holds it: where a copy starts.
    bodies: BTreeMap<u32, u32>,
    /// Each `run` in a copy, whose keys are that copy's.
    owners: BTreeMap<u32, u32>,
}

impl Graph {
    /// For `achieve`, `goal` has its script and that of each child's cost.
    pub(super) fn new(sites: &dyn Sites, site: u32, goal: Option<(u32, &[u32])>) -> Self {
        let deeds: Vec<_> = (site..sites.end(site)).filter(|&site| is_deed(sites, site)).collect();
        let build = |returns_failure| {
            let (graph, jobs, keys, forms, bodies, owners) = Default::default();
            Builder { sites, graph, jobs, keys, forms, deeds: &deeds, returns_failure, bodies, owners }
                .build(site, goal)
        };
        let graph = build(false);
        let is_caught = |own: &Move| matches!(own.act, Act::Call(_)) && own.exits[0] != NOWHERE;
        if graph.moves.iter().any(is_caught) { build(true) } else { graph }
    }
}

fn is_deed(sites: &dyn Sites, site: u32) -> bool {
    let ahead = sites.ahead(site);
    match ahead.shape {
        Shape::Run(Callee::InPlace { computed }) => !computed.is_empty(),
        Shape::Set(_) | Shape::Effect { .. } | Shape::Run(_) => true,
        _ => ahead.is_step,
    }
}

impl Builder<'_> {
    fn build(mut self, site: u32, goal: Option<(u32, &[u32])>) -> Graph {
        let root =
            Job { site, at: self.reserve(site), exits: [NOWHERE; 2], outer: NOWHERE, step: NOWHERE, copy: NOWHERE };
        let done = self.add(root, Act::Done);
        match goal {
            Some((goal, costs)) => self.goal(Job { exits: [NOWHERE, done], ..root }, goal, costs),
            None => self.jobs.push(Job { site: site + 1, exits: [NOWHERE, done], ..root }),
        }
        while let Some(job) = self.jobs.pop() {
            self.node(job);
        }
        self.link_calls();
        self.find_needs();
        self.graph.leaves.sort_by_key(|(sites, _)| sites.start);
        self.graph
    }

    fn goal(&mut self, job: Job, goal: u32, costs: &[u32]) {
        let (goal, mut options) = (self.script(goal), Vec::new());
        let children: Vec<_> = self.children(job.site).into_iter().zip(costs).collect();
        let (helpful, finishers) = self.helpful(&goal, &children);
        for (index, &(site, &cost)) in children.iter().enumerate() {
            let cost = Act::Arrive(self.script(cost));
            let (arrive, at) = (self.add(Job { exits: [NOWHERE, job.at], ..job }, cost), self.reserve(site));
            self.jobs.push(Job { site, at, exits: [NOWHERE, arrive], ..job });
            self.graph.finishers.extend(finishers.contains(&index).then_some((at, Vec::new())));
            // With none that helps, a search of all can at least say how far it got.
            options.extend((helpful.contains(&index) || helpful.is_empty()).then_some(at));
        }
        let choice = self.add(Job { exits: [NOWHERE; 2], ..job }, Act::Choose(options.into()));
        self.put(Job { exits: [choice, job.exits[1]], ..job }, Act::Goal(goal));
        self.graph.has_goal = true;
    }

    /// The children that write a key which the goal reads, or which such a child reads. No cheapest plan has any other.
    /// Also returns those of the first kind.
    fn helpful(&self, goal: &Script, children: &[(u32, &u32)]) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let (sites, mut reads, mut writers) = (self.sites, Vec::new(), BTreeMap::<u32, Vec<usize>>::new());
        for (index, &(child, &cost)) in children.iter().enumerate() {
            let mut scripts = alloc::vec![sites.script(cost)];
            for site in child..sites.end(child) {
                match sites.ahead(site).shape {
                    Shape::Check(script)
                    | Shape::Switch(script)
                    | Shape::Set(script)
                    | Shape::Effect { script, .. } => {
                        scripts.push(sites.script(script));
                    }
                    Shape::Condition(_) => scripts.extend(sites.question(site).1),
                    Shape::Run(Callee::InPlace { computed }) => {
                        scripts.extend(computed.iter().map(|&(_, script)| sites.script(script)));
                    }
                    // What it does may be written under another child.
                    Shape::Run(Callee::Planned { .. }) => return ((0..children.len()).collect(), BTreeSet::new()),
                    _ => {}
                }
            }
            scripts
                .iter()
                .flat_map(|script| script.writes())
                .for_each(|key| writers.entry(key).or_default().push(index));
            reads.push(scripts.into_iter().flat_map(Script::inputs).collect::<Vec<_>>());
        }
        let mut wanted: Vec<_> = goal.inputs().map(|key| self.graph.keys[key as usize].slot).collect();
        let finishers = wanted.iter().filter_map(|key| writers.get(key)).flatten().copied().collect();
        let mut helpful = BTreeSet::new();
        while let Some(key) = wanted.pop() {
            for child in writers.remove(&key).into_iter().flatten() {
                helpful.insert(child);
                wanted.append(&mut reads[child]);
            }
        }
        (helpful, finishers)
    }

    fn find_needs(&mut self) {
        let Graph { moves, finishers, .. } = &mut self.graph;
        let writes = moves.iter().flat_map(|own| own.act.scripts()).flat_map(Script::writes);
        let arguments =
            moves.iter().filter_map(|own| if let Act::Argument(key, _) = own.act { Some(key) } else { None });
        let written: BTreeSet<_> = writes.chain(arguments).collect();
        for (start, needs) in finishers {
            let mut at = *start;
            // As far as there is only one way.
            while let Some(own) = moves.get(at as usize).filter(|own| own.exits[0] == NOWHERE) {
                let next = match own.act {
                    Act::Step { body, .. } => body,
                    Act::Choose(_) | Act::Switch(..) | Act::Call(_) | Act::Arrive(_) => break,
                    _ => own.exits[1],
                };
                let is_test = matches!(own.act, Act::Check(_) | Act::Condition(_) | Act::Gate | Act::Step { .. });
                needs.extend((is_test && own.act.inputs().all(|key| !written.contains(&key))).then_some(at));
                at = next;
            }
        }
    }

    fn node(&mut self, job: Job) {
        let (sites, [failed, succeeded]) = (self.sites, job.exits);
        let (ahead, children) = (sites.ahead(job.site), self.children(job.site));
        if ahead.is_step && job.step == NOWHERE {
            return self.step(job);
        }
        let child = |index: usize| Job { site: children[index], ..job };
        let act = match ahead.shape {
            Shape::Through(index) => return self.jobs.push(child(index)),
            Shape::Case(_) => return self.jobs.push(child(0)),
            Shape::Remap(ends) => {
                let exits = [ends[0], ends[1]].map(|end| job.exits[usize::from(end.result())]);
                return self.jobs.push(Job { exits, ..child(0) });
            }
            Shape::Sequence => return self.chain(job, &children, true),
            Shape::Selector => return self.selector(job, &children),
            Shape::If => {
                let otherwise = if children.len() == 3 { self.start(child(2)) } else { failed };
                let exits = [otherwise, self.start(child(1))];
                return self.jobs.push(Job { exits, ..child(0) });
            }
            Shape::Gate => {
                let exits = [failed, self.start(child(0))];
                return self.put(Job { exits, ..job }, Act::Gate);
            }
            Shape::Effect { script, is_expected } => {
                let script = self.script(script);
                if let Some(Move { act: Act::Step { promises, .. }, .. }) = self.graph.moves.get_mut(job.step as usize)
                {
                    promises.extend(script.writes().filter(|_| is_expected));
                }
                let exits = [failed, self.add(job, Act::Effect { script, is_expected })];
                return self.jobs.push(Job { exits, ..child(0) });
            }
            Shape::Run(Callee::InPlace { computed }) => return self.run(job, computed),
            Shape::Run(Callee::Planned { holder, arguments }) => self.call(job, *holder, arguments),
            Shape::Switch(script) => {
                let value =
                    |&site: &u32| if let Shape::Case(value) = sites.ahead(site).shape { value.cloned() } else { None };
                let targets = (0..children.len()).map(|index| self.start(child(index))).collect();
                Act::Switch(self.script(script), children.iter().map(value).collect(), targets)
            }
            Shape::Fixed(result) => Act::Pass(result),
            Shape::Check(script) => Act::Check(self.script(script)),
            Shape::Condition(call) => Act::Condition(self.question(job.site, call)),
            Shape::Set(script) => Act::Set(self.script(script)),
            Shape::Opaque | Shape::Run(Callee::Recursive { .. }) => {
                self.graph.leaves.push((job.site..sites.end(job.site), job.at));
                Act::Pass(true)
            }
        };
        self.put(Job { exits: [failed, succeeded], ..job }, act);
    }

    fn step(&mut self, job: Job) {
        let inner = Job { step: job.at, ..job };
        let chosen = Act::Chosen { choice: job.at, is_final: true };
        let after = if job.exits[0] == NOWHERE { job.exits[1] } else { self.add(inner, chosen) };
        let body = self.start(Job { exits: [NOWHERE, after], ..inner });
        self.put(job, Act::Step { body, promises: Vec::new() });
    }

    fn chain(&mut self, job: Job, children: &[u32], goes_on: bool) {
        let mut exits = job.exits;
        for &site in children[1..].iter().rev() {
            exits[usize::from(goes_on)] = self.start(Job { site, exits, ..job });
        }
        self.jobs.push(Job { site: children[0], exits, ..job });
    }

    fn selector(&mut self, job: Job, children: &[u32]) {
        let next_deed = self.deeds.get(self.deeds.partition_point(|&site| site < job.site));
        let only_asks = next_deed.is_none_or(|&site| site >= self.sites.end(job.site));
        let may_fail = job.exits[0] != NOWHERE;
        if job.step != NOWHERE || (only_asks && may_fail) {
            return self.chain(job, children, false);
        }
        // Children that only ask all lead to the same keys, so one that succeeds is enough.
        let chosen = Act::Chosen { choice: job.at, is_final: only_asks };
        let exits = [NOWHERE, if only_asks || may_fail { self.add(job, chosen) } else { job.exits[1] }];
        let options = children.iter().map(|&site| self.start(Job { site, exits, outer: job.at, ..job })).collect();
        self.put(job, Act::Choose(options));
    }

    fn run(&mut self, job: Job, computed: &[(u32, u32)]) {
        self.owners.extend((job.copy != NOWHERE).then_some((job.site, job.copy)));
        let mut at = job.at;
        for &(key, script) in computed {
            let (act, next) = (Act::Argument(self.key(key), self.script(script)), self.reserve(job.site));
            self.put(Job { at, exits: [job.exits[0], next], ..job }, act);
            at = next;
        }
        self.jobs.push(Job { site: job.site + 1, at, ..job });
    }

    /// Until the calls are linked, a body is its holder's site.
    fn call(&mut self, job: Job, holder: u32, arguments: &[(u32, u32)]) -> Act {
        if holder == job.site {
            // A return goes on by the exits of whichever call it ends, and has none of its own.
            let inside = Job { exits: [NOWHERE; 2], outer: NOWHERE, copy: holder, ..job };
            let failed = if self.returns_failure { self.add(inside, Act::Return(false)) } else { NOWHERE };
            let exits = [failed, self.add(inside, Act::Return(true))];
            let body = self.start(Job { site: holder + 1, exits, ..inside });
            self.bodies.insert(holder, body);
            self.owners.insert(holder, holder);
        }
        let arguments = arguments.iter().map(|&(key, script)| (self.key(key), self.script(script))).collect();
        Act::Call(Box::new(Call { body: holder, locals: Vec::new(), arguments }))
    }

    fn link_calls(&mut self) {
        let mut locals = BTreeMap::<u32, Vec<u32>>::new();
        for (slot, key) in (0..).zip(self.sites.keys()).take(if self.owners.is_empty() { 0 } else { usize::MAX }) {
            if let Some(&holder) = key.owner.and_then(|owner| self.owners.get(&owner)) {
                locals.entry(holder).or_default().push(self.key(slot));
            }
        }
        for own in &mut self.graph.moves {
            if let Act::Call(call) = &mut own.act {
                call.locals = locals.get(&call.body).cloned().unwrap_or_default();
                call.body = self.bodies.get(&call.body).copied().unwrap_or(NOWHERE);
            }
        }
    }

    fn question(&mut self, site: u32, call: u32) -> Question {
        let ((form, settings), count) = (self.sites.question(site), self.forms.len() as u32);
        let settings: Box<[_]> = settings.iter().map(|script| script.renumbered(|slot| self.key(slot))).collect();
        let inputs = settings.iter().flat_map(Script::inputs).collect::<BTreeSet<_>>().into_iter().collect();
        Question { call: CallOfTask(call), form: *self.forms.entry(form).or_insert(count), settings, inputs }
    }

    fn children(&self, site: u32) -> Vec<u32> {
        let within = |child: u32| (child < self.sites.end(site)).then_some(child);
        core::iter::successors(within(site + 1), |&child| within(self.sites.end(child))).collect()
    }

    fn key(&mut self, slot: u32) -> u32 {
        *self.keys.entry(slot).or_insert_with(|| {
            let key = &self.sites.keys()[slot as usize];
            self.graph.keys.push(Key { slot, value_type: key.value_type.clone(), initial: key.initial.clone() });
            self.graph.keys.len() as u32 - 1
        })
    }

    fn script(&mut self, script: u32) -> Script {
        self.sites.script(script).renumbered(|slot| self.key(slot))
    }

    fn reserve(&mut self, top: u32) -> u32 {
        let blank = Move { act: Act::Done, exits: [NOWHERE; 2], outer: NOWHERE, is_inner: false, site: top, top };
        self.graph.moves.push(blank);
        self.graph.moves.len() as u32 - 1
    }

    /// Gives a node a move of its own to start with.
    fn start(&mut self, job: Job) -> u32 {
        let at = self.reserve(job.site);
        self.jobs.push(Job { at, ..job });
        at
    }

    fn add(&mut self, job: Job, act: Act) -> u32 {
        let at = self.reserve(job.site);
        self.put(Job { at, ..job }, act);
        at
    }

    fn put(&mut self, Job { site, at, exits, outer, step, .. }: Job, act: Act) {
        let own = &mut self.graph.moves[at as usize];
        *own = Move { act, exits, outer, is_inner: step != NOWHERE, site, top: own.top };
    }
}
