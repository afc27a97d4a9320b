use alloc::{format, sync::Arc, vec::Vec};
use core::fmt;

use crate::{
    Agent,
    check::{Checked, Purpose, Use, check},
    diagnostic::{Diagnostic, Error},
    machine::Engine,
    program::{Needs, compile},
    task::{Arguments, Registry, Tasks, Unbound},
    tree::Tree,
};

/// The least default budget, and the default number of passes after which a loop yields.
const USUAL_LIMIT: u32 = 64;

/// A tree and the game's tasks, checked and compiled once.
///
/// It never changes, and is shared by every agent and thread. Clones are cheap.
pub struct Behavior<T: Tasks>(Arc<Built<T>>);

struct Built<T: Tasks> {
    engine: Engine<T>,
    budget: u32,
    warnings: Vec<Diagnostic>,
}

impl<T: Tasks> Behavior<T> {
    /// Builds the tree's entry with the tasks of `T`'s `#[tasks]` block.
    ///
    /// The error lists everything that is wrong: unbound tasks, wrong settings, misplaced nodes.
    pub fn new(tree: &Tree) -> Result<Self, Error> {
        Self::builder(tree).build()
    }

    /// Starts to build a behavior with a registry or other options.
    pub fn builder(tree: &Tree) -> BehaviorBuilder<'_, T> {
        BehaviorBuilder { tree, registry: None, allow_unbound: false, loop_passes: USUAL_LIMIT }
    }

    /// A new agent with the seed 0.
    ///
    /// Agents with one seed make the same draws, so if the tree has random nodes, use
    /// [`spawn_seeded`](Self::spawn_seeded).
    pub fn spawn(&self) -> Agent<T> {
        self.spawn_seeded(0)
    }

    /// A new agent with a random stream of its own. An entity's id makes a good seed.
    pub fn spawn_seeded(&self, seed: u64) -> Agent<T> {
        Agent::new(self.clone(), seed)
    }

    /// The tree it was built from.
    pub fn tree(&self) -> &Tree {
        &self.0.engine.program.tree
    }

    /// What was odd in the tree, though not wrong.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The steps that a tick may take by default: 64, or more if a tick without loops could need more.
    #[inline]
    pub fn budget(&self) -> u32 {
        self.0.budget
    }

    #[inline]
    pub(crate) fn engine(&self) -> &Engine<T> {
        &self.0.engine
    }
}

impl<T: Tasks> Clone for Behavior<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T: Tasks> fmt::Debug for Behavior<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Behavior").field(&self.tree().main().name()).finish()
    }
}

/// The options for building a [`Behavior`].
#[must_use]
pub struct BehaviorBuilder<'a, T: Tasks> {
    tree: &'a Tree,
    registry: Option<&'a Registry<T>>,
    allow_unbound: bool,
    loop_passes: u32,
}

impl<'a, T: Tasks> BehaviorBuilder<'a, T> {
    /// Takes the tasks that `T`'s `#[tasks]` block lacks from this registry.
    pub fn registry(self, registry: &'a Registry<T>) -> Self {
        Self { registry: Some(registry), ..self }
    }

    /// Makes unbound tasks a warning. They fail when they are reached, with that as the reason.
    pub fn allow_unbound(self) -> Self {
        Self { allow_unbound: true, ..self }
    }

    /// The passes in one tick after which a loop with no count yields. The default is 64.
    pub fn loop_passes(self, loop_passes: u32) -> Self {
        Self { loop_passes, ..self }
    }

    /// Checks and compiles the tree's entry, and the subtrees that it runs.
    pub fn build(self) -> Result<Behavior<T>, Error> {
        let empty = Registry::new();
        let registry = self.registry.unwrap_or(&empty);
        let manifest = registry.manifest();
        let Checked { rules, uses, mut report } =
            check(self.tree, Some(&manifest), Purpose::Build { allow_unbound: self.allow_unbound });

        let prepare = registry.preparer();
        let (mut calls, mut needs) = (Vec::with_capacity(uses.len()), Vec::with_capacity(uses.len()));
        for Use { node, task, values } in uses {
            let mut arguments = Arguments { values, taken: 0 };
            match task.map_or_else(|| Ok(Unbound::prepare()), |task| prepare(task, &mut arguments).ok_or(task)) {
                Ok(prepared) => {
                    needs.push(Needs { state: prepared.state, explains: prepared.explains });
                    calls.push(prepared.call);
                }
                Err(task) => {
                    let spec = &manifest.tasks()[task];
                    let setting =
                        spec.settings().get(arguments.taken.saturating_sub(1)).map_or("", |setting| setting.name());
                    let error =
                        Diagnostic::error(format!("`{}` does not accept this value of `{setting}`", spec.name()));
                    report.add(error.at(self.tree.node(node).position()));
                }
            }
        }
        let warnings = report.into_result()?;

        let program = compile(self.tree, &rules, &needs, self.loop_passes);
        let budget = program.most_steps.max(USUAL_LIMIT);
        Ok(Behavior(Arc::new(Built { engine: Engine::new(program, calls), budget, warnings })))
    }
}
