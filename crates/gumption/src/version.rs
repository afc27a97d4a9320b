//! One build of a behavior, and the way from it to the newest.

use alloc::{
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    format,
    string::String,
    sync::{Arc, Weak},
    vec::Vec,
};
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use gumption_nodes::Kind;
use gumption_script::diagnostic::{Diagnostic, Error, Report};
use spin::mutex::SpinMutex;

use crate::{
    carryover::{Belongings, Tally},
    check::{Purpose, Use, check},
    compile::{compile, default_budget},
    hook::Hook,
    machine::{Engine, carry, copy_keys, move_sent},
    matching::Matching,
    outline::outline_calls,
    panics::despite_panics,
    program::{Limits, NONE},
    shared_blackboard::Link,
    state::{Control, Core, Row},
    store::Store,
    task::{Context, Manifest, Needs, Registry, Tasks, Unbound},
    trace::Trace,
    tree::Tree,
};

/// All that a version is built from.
pub(crate) struct Recipe<T: Tasks> {
    pub tree: Tree,
    pub registry: Registry<T>,
    /// The parameters of the entry tree that become keys.
    pub per_agent: BTreeSet<String>,
    pub allow_unbound: bool,
    /// The game has said that no task writes a shared key.
    pub tasks_only_read_shared_keys: bool,
    pub budget: Option<u32>,
    pub limits: Limits,
    /// An earlier version had signals, so its clean-ups may send some when agents move to this one.
    pub keeps_mailbox: bool,
}

impl<T: Tasks> Recipe<T> {
    pub(crate) fn replace_tree(&mut self, tree: &Tree) {
        let old = core::mem::replace(&mut self.tree, tree.clone());
        self.tree.take_choices_from(&old);
    }
}

pub(crate) struct Version<T: Tasks> {
    pub engine: Engine<T>,
    pub budget: u32,
    pub warnings: Vec<Diagnostic>,
    pub recipe: Recipe<T>,
    pub hook: Hook,
    /// The agents of any version that were spawned without a seed.
    pub spawned: Arc<AtomicUsize>,
    /// Why the last try to follow this version with another tree has failed, for the debugger.
    #[cfg(feature = "debug")]
    pub refusal: SpinMutex<Option<String>>,
    /// Whether there is a successor. Every tick reads this, and takes no lock.
    is_outdated: AtomicBool,
    /// Always the newest, so that a version that nobody uses is freed at once.
    successor: SpinMutex<Option<Successor<T>>>,
    /// The versions of this behavior that may still be in use, oldest first.
    lineage: Arc<SpinMutex<Vec<Weak<Self>>>>,
}

pub(crate) type Successor<T> = (Arc<Version<T>>, Arc<Matching>);

impl<T: Tasks> Version<T> {
    pub(crate) fn build(recipe: Recipe<T>) -> Result<Self, Error>
    where
        T: 'static,
    {
        let purpose = Purpose::Build { allow_unbound: recipe.allow_unbound };
        let (tree, manifest) = (recipe.registry.graft_subtrees(&recipe.tree)?, recipe.registry.manifest());
        let fixed = tree.for_game(Some(&manifest));
        let mut tree = Tree::clone(&fixed);
        let names = tree.turn_parameters_into_keys(&recipe.per_agent);
        if names.is_empty() {
            return Self::build_tree(&tree, recipe, &manifest, purpose);
        }
        // What is wrong with the tree as it is written comes first, and any other error is then the parameters'.
        let (plan, report) = check(&fixed, Some(&manifest), purpose);
        report.into_result()?;
        let refusal = |why: &str| {
            let problem = Diagnostic::error(format!("`{}` cannot be given per agent: {why}", names.join("`, `")));
            problem.at(tree.position(tree.main().data().span))
        };
        let mut nodes = plan.nodes.iter().map(|planned| fixed.node(planned.node));
        if nodes.any(|node| node.kind() == Kind::Run && node.name() == tree.main().name()) {
            return Err(refusal("the entry tree runs itself").with_help("add an entry tree that runs this one").into());
        }
        Self::build_tree(&tree, recipe, &manifest, purpose).map_err(|error| {
            let mut report = Report::default();
            report.add(refusal("the tree needs a fixed value below"));
            error.diagnostics().iter().for_each(|problem| report.add(problem.clone()));
            report.into_result().err().unwrap_or(error)
        })
    }

    fn build_tree(tree: &Tree, mut recipe: Recipe<T>, manifest: &Manifest, purpose: Purpose) -> Result<Self, Error>
    where
        T: 'static,
    {
        let (mut plan, mut report) = check(tree, Some(manifest), purpose);

        let prepare = recipe.registry.preparer();
        let (mut calls, mut needs, mut identities) = (Vec::new(), Vec::new(), Vec::new());
        let (mut state_checks, mut tasks_write_keys) = (BTreeMap::new(), false);
        let outlines = (!T::COMPILED.is_empty()).then(|| outline_calls(&plan.uses, manifest));
        for Use { node, task, inputs } in core::mem::take(&mut plan.uses) {
            let spec = task.map(|task| &manifest.tasks()[task]);
            let prepared = task.map(|task| prepare(task, inputs).map_err(|setting| (task, setting)));
            let prepared = prepared.filter(|prepared| prepared.is_ok() || purpose != Purpose::Restore);
            match prepared.unwrap_or_else(|| Ok(Unbound::prepare())) {
                Ok(prepared) => {
                    tasks_write_keys |= spec.is_some_and(|spec| prepared.needs.may_write(spec.kind));
                    state_checks.extend(prepared.state_check.map(|check| (calls.len() as u32, check)));
                    calls.push(prepared.callee);
                    needs.push(Needs { is_sure: spec.is_some_and(|spec| spec.is_sure), ..prepared.needs });
                    identities.push(prepared.identity);
                }
                Err((task, setting)) => {
                    let spec = &manifest.tasks()[task];
                    let setting = spec.settings().get(setting).map_or("", |setting| setting.name());
                    let error =
                        Diagnostic::error(format!("`{}` does not accept this value of `{setting}`", spec.name()));
                    report.add(error.at(tree.node(node).position()));
                }
            }
        }
        drop(prepare);
        let warnings = report.into_result()?;

        let (mut program, costs) = compile(tree, plan, &needs, recipe.limits, recipe.keeps_mailbox);
        recipe.keeps_mailbox = program.mailbox_column != NONE;
        (program.identities, program.state_checks) = (identities, state_checks);
        // A task can write any key by its name.
        program.writes_shared_keys |=
            tasks_write_keys && !recipe.tasks_only_read_shared_keys && !program.keys.shared.is_empty();
        let budget = recipe.budget.unwrap_or(default_budget(costs));
        let mut engine = Engine::new(program, calls, &needs, budget);
        outlines.into_iter().for_each(|calls| engine.find_code(calls));
        Ok(Self {
            budget,
            engine,
            warnings,
            recipe,
            hook: Hook::default(),
            spawned: Arc::default(),
            #[cfg(feature = "debug")]
            refusal: SpinMutex::new(None),
            is_outdated: AtomicBool::new(false),
            successor: SpinMutex::new(None),
            lineage: Arc::default(),
        })
    }

    #[inline(always)]
    pub(crate) fn is_outdated(&self) -> bool {
        self.is_outdated.load(Ordering::Acquire)
    }

    pub(crate) fn successor(&self) -> Option<Successor<T>> {
        self.is_outdated().then(|| self.successor.lock().clone()).flatten()
    }

    pub(crate) fn newest(self: &Arc<Self>) -> Arc<Self> {
        self.successor().map_or_else(|| Arc::clone(self), |(newest, _)| newest)
    }

    /// Whether they are versions of one behavior.
    pub(crate) fn is_kin_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.lineage, &other.lineage)
    }

    #[cfg_attr(not(feature = "debug"), expect(unused_variables, reason = "only the debug link reads it"))]
    pub(crate) fn refuse(&self, why: &dyn core::fmt::Display) {
        #[cfg(feature = "debug")]
        self.refusal.lock().replace(format!("{why}"));
    }

    /// Makes `next` the successor of this version and of all before it. `None` if another thread was first.
    pub(crate) fn publish(self: &Arc<Self>, next: Self) -> Option<Arc<Self>> {
        let mut lineage = self.lineage.lock();
        if self.is_outdated() {
            return None;
        }
        let next = self.adopt(next);
        lineage.retain(|older| older.strong_count() > 0);
        lineage.push(Arc::downgrade(self));
        lineage.iter().filter_map(Weak::upgrade).for_each(|older| older.precede(&next));
        Some(next)
    }

    /// Makes another build a version of this behavior.
    fn adopt(&self, other: Self) -> Arc<Self> {
        let (lineage, hook, spawned) = (Arc::clone(&self.lineage), self.hook.clone(), Arc::clone(&self.spawned));
        Arc::new(Self { lineage, hook, spawned, ..other })
    }

    fn precede(&self, next: &Arc<Self>) {
        let matching = Arc::new(Matching::new(&self.engine.program, &next.engine.program));
        *self.successor.lock() = Some((Arc::clone(next), matching));
        self.is_outdated.store(true, Ordering::Release);
    }

    /// The version of this behavior that `is_wanted`. If none is in use, one is built from `tree`, as an older one than all others.
    #[cfg(feature = "save")]
    pub(crate) fn find_or_build(
        self: &Arc<Self>,
        is_wanted: impl Fn(&Self) -> bool,
        tree: impl FnOnce() -> Tree,
    ) -> Result<Arc<Self>, Error>
    where
        T: 'static,
    {
        let older: Vec<_> = self.lineage.lock().iter().filter_map(Weak::upgrade).collect();
        let newest = self.newest();
        if let Some(same) = core::iter::once(&newest).chain(&older).find(|version| is_wanted(version)) {
            return Ok(Arc::clone(same));
        }
        let built =
            Self::build_tree(&tree(), newest.recipe.clone(), &newest.recipe.registry.manifest(), Purpose::Restore)?;
        let elder = self.adopt(built);
        let mut lineage = self.lineage.lock();
        lineage.retain(|older| older.strong_count() > 0);
        lineage.push(Arc::downgrade(&elder));
        elder.precede(&self.newest());
        Ok(elder)
    }

    /// Moves an agent from `old` into a fresh row of the successor. What cannot go on is returned, to be aborted.
    pub(crate) fn hand_on(
        self: &Arc<Self>,
        (next, matching): &Successor<T>,
        mut old: Row<'_>,
        mut new: Row<'_>,
        tally: Option<&mut Tally>,
    ) -> Option<Leftover<T>> {
        let (program, next) = (&self.engine.program, &next.engine.program);
        let tally = tally.map(|tally| (tally, Belongings::of(old.activity(program))));
        old.activity(program).scaled_clock().into_iter().for_each(|clock| new.set_scaled_clock(clock));
        let has_leftovers = carry([program, next], matching, old.reborrow(), new.reborrow());
        tally.into_iter().for_each(|(tally, before)| tally.count(before, matching, new.activity(next)));
        if !has_leftovers {
            if !new.core.control.has(Control::LEFTOVER) {
                new.renew_claims(next);
            }
            return None;
        }
        let mut store = Store::single(&program.shape);
        if let (Some(own), Some(from)) = (&mut store, old.store) {
            let (own, from) = (own.split(&program.shape, 0), from.split(&program.shape, old.index));
            own.0.copy_from_slice(from.0);
            own.1.copy_from_slice(from.1);
            own.2.iter_mut().zip(from.2).for_each(|(own, from)| own.swap_row(0, &mut **from, old.index));
        }
        Some(Leftover { version: Arc::clone(self), core: *old.core, store })
    }
}

/// The part of an agent that a new version has no place for, until there is a context to abort it with.
pub(crate) struct Leftover<T: Tasks> {
    pub version: Arc<Version<T>>,
    pub core: Core,
    pub store: Option<Box<Store>>,
}

impl<T: Tasks> Leftover<T> {
    /// Its clean-ups work on the keys that the agent has now, which are those of `heir` in `row`, and on its shared blackboard.
    pub(crate) fn abort(
        mut self,
        heir: &Engine<T>,
        row: &mut Row<'_>,
        context: &mut Context<'_, '_, '_, T>,
        trace: &mut impl Trace,
    ) {
        let (engine, mut own) =
            (&self.version.engine, Row { core: &mut self.core, store: self.store.as_deref_mut(), index: 0 });
        let board = row.activity(&heir.program).shared_board().cloned();
        match &board {
            Some(board) => own.link(&engine.program, Link::To(board.clone())),
            None => own.leave_shared_board(),
        }
        let keys = &engine.program.keys;
        let slots = || {
            let own = keys.by_name.iter().filter(|&(_, &slot)| board.is_none() || !keys.keys[slot as usize].is_shared);
            own.filter_map(|(name, &old)| Some((old, *heir.program.keys.by_name.get(name)?)))
        };
        // What it sends to itself is for the heir.
        own.core.control.0 |= Control::LEFTOVER;
        copy_keys(row, &mut own, slots().map(|(old, new)| (new, old)));
        let reset = |own: &mut Row<'_>| engine.reset(own.reborrow(), None, context, &mut Quiet(trace));
        despite_panics(&mut own, reset, |own| {
            copy_keys(own, row, slots());
            move_sent([&engine.program, &heir.program], own, row, |_| 0);
            row.deliver_own_signals(&heir.program);
            row.renew_claims(&heir.program);
        });
    }
}

/// The agent itself is not reset, so the trace hears only of the aborts.
struct Quiet<'a, R>(&'a mut R);

impl<R: Trace> Trace for Quiet<'_, R> {
    const ON: bool = R::ON;

    fn event(&mut self, event: crate::trace::Event<'_>) {
        if !matches!(event.kind, crate::trace::EventKind::Reset) {
            self.0.event(event);
        }
    }
}

impl<T: Tasks> Clone for Recipe<T> {
    fn clone(&self) -> Self {
        Self { tree: self.tree.clone(), registry: self.registry.clone(), per_agent: self.per_agent.clone(), ..*self }
    }
}

impl<T: Tasks> Clone for Leftover<T> {
    fn clone(&self) -> Self {
        Self { version: Arc::clone(&self.version), core: self.core, store: self.store.clone() }
    }
}
