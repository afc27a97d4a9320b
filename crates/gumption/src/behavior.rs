use alloc::{collections::BTreeSet, sync::Arc};
use core::fmt;

use gumption_script::diagnostic::{Diagnostic, Error};

use crate::{
    machine::Engine,
    program::Limits,
    task::{Registry, Tasks},
    tree::Tree,
    version::{Recipe, Version},
};

/// A tree and the game's tasks, checked and compiled once, and shared by every agent and thread. Clones are cheap.
///
/// Each version of it never changes; [`update`](Self::update) makes the next.
///
/// ```
/// use gumption::{Behavior, Status, Tree};
/// use std::time::Duration;
///
/// struct Dog { barks: u32 }
///
/// #[gumption::tasks]
/// impl Dog {
///     fn bark(&mut self, times: u32) { self.barks += times }
/// }
///
/// let behavior = Behavior::<Dog>::new(&Tree::parse("tree dog\n  bark! times=2")?)?;
/// let mut dog = Dog { barks: 0 };
/// assert_eq!(behavior.spawn().tick(Duration::ZERO, &mut dog), Status::Success);
/// assert_eq!(dog.barks, 2);
///
/// // A misspelt task is found before any agent runs.
/// assert!(Behavior::<Dog>::new(&Tree::parse("tree dog\n  brak! times=2")?).is_err());
/// # Ok::<(), gumption::Error>(())
/// ```
pub struct Behavior<T: Tasks>(pub(crate) Arc<Version<T>>);

impl<T: Tasks + 'static> Behavior<T> {
    /// Builds the tree's entry with the tasks of `T`'s `#[tasks]` block.
    ///
    /// The error lists everything that is wrong: unbound tasks, wrong settings, misplaced nodes.
    pub fn new(tree: &Tree) -> Result<Self, Error> {
        Self::builder(tree).build()
    }

    /// Starts to build a behavior with a registry or other options.
    pub fn builder(tree: &Tree) -> BehaviorBuilder<T> {
        BehaviorBuilder(Recipe {
            keeps_mailbox: false,
            tree: tree.clone(),
            registry: Registry::new(),
            per_agent: BTreeSet::new(),
            allow_unbound: false,
            tasks_only_read_shared_keys: false,
            budget: None,
            limits: Limits::USUAL,
        })
    }

    /// Changes the behavior's registry, and builds a new version, which every agent takes up at its next tick.
    ///
    /// A running action whose node and task are still there goes on; any other gets its one abort.
    /// After an error nothing has changed. `change` is called again if another thread updates the behavior meanwhile.
    ///
    /// ```
    /// use gumption::{Behavior, Branch, Kind, Plain, Registry, Status, Tree};
    ///
    /// let mut registry = Registry::<Plain<()>>::new();
    /// registry.bind("reactions").subtree(Branch::new(Kind::Selector));
    /// let mut behavior = Behavior::builder(&Tree::parse("tree main\n  reactions")?).registry(&registry).build()?;
    /// let mut agent = behavior.spawn();
    /// assert_eq!(agent.tick(Default::default(), &mut ()), Status::Failure);
    ///
    /// behavior.update(|registry| {
    ///     let dance = registry.unnamed(|task| _ = task.action(|_, _| Status::Running));
    ///     registry.children("reactions")?.push(dance);
    ///     Ok(())
    /// })?;
    /// assert_eq!(agent.tick(Default::default(), &mut ()), Status::Running);
    /// # Ok::<(), gumption::Error>(())
    /// ```
    pub fn update(&mut self, mut change: impl FnMut(&mut Registry<T>) -> Result<(), Error>) -> Result<(), Error> {
        self.publish(|recipe| change(&mut recipe.registry))
    }

    /// Builds a new version from another tree, as [`update`](Self::update) does from other tasks.
    ///
    /// A `<variable>` that is left in it keeps the value that it had. The same file, read again, keeps its chosen entry.
    /// A [`Reload`](crate::Reload) does this for several behaviors together.
    pub fn reload(&mut self, tree: &Tree) -> Result<(), Error> {
        self.publish(|recipe| {
            recipe.replace_tree(tree);
            Ok(())
        })
        .inspect_err(|error| self.0.refuse(error))
    }

    fn publish(&mut self, mut change: impl FnMut(&mut Recipe<T>) -> Result<(), Error>) -> Result<(), Error> {
        loop {
            self.0 = self.0.newest();
            let mut recipe = self.0.recipe.clone();
            change(&mut recipe)?;
            if let Some(next) = self.0.publish(Version::build(recipe)?) {
                next.hook.follow(&next);
                self.0 = next;
                return Ok(());
            }
        }
    }
}

impl<T: Tasks> Behavior<T> {
    /// The tree that this version was built from, with the subtrees that are bound to names.
    pub fn tree(&self) -> &Tree {
        &self.0.engine.program.tree
    }

    /// What was odd in the tree, though not wrong.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Whether its steady ticks run code that `#[tasks(compile("..."))]` has made from the same tree.
    ///
    /// A behavior does the same either way. One whose tree has changed since is only slower.
    pub fn is_compiled(&self) -> bool {
        self.engine().is_compiled()
    }

    /// The newest version, if this is not it.
    #[doc(hidden)]
    pub fn successor(&self) -> Option<Self> {
        self.0.successor().map(|(newest, _)| Self(newest))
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
pub struct BehaviorBuilder<T: Tasks>(Recipe<T>);

impl<T: Tasks + 'static> BehaviorBuilder<T> {
    /// Takes the tasks that `T`'s `#[tasks]` block lacks from a copy of this registry.
    pub fn registry(mut self, registry: &Registry<T>) -> Self {
        self.0.registry = registry.clone();
        self
    }

    /// Lets each agent have its own value for these parameters of the entry tree, in place of the default.
    ///
    /// They become keys, which [`Behavior::spawn_with`] fills. The others stay constants, and cost nothing. The build
    /// fails if one is used where only a fixed value may stand. A name that the tree lacks is kept for later reloads.
    pub fn per_agent(mut self, parameters: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.0.per_agent.extend(parameters.into_iter().map(|name| name.as_ref().into()));
        self
    }

    /// Makes unbound tasks a warning. They fail when they are reached, with that as the reason.
    pub fn allow_unbound(mut self) -> Self {
        self.0.allow_unbound = true;
        self
    }

    /// Says that no task writes a shared key, so that threads need not take turns at a shared blackboard which the
    /// tree only reads. For a `#[tasks]` block that never touches the blackboard, this is found out without it.
    pub fn tasks_only_read_shared_keys(mut self) -> Self {
        self.0.tasks_only_read_shared_keys = true;
        self
    }

    /// The steps that a tick may take by default, in place of the number worked out from the tree.
    pub fn budget(mut self, steps: u32) -> Self {
        self.0.budget = Some(steps);
        self
    }

    /// The passes in one tick after which a loop with no count yields. The default is 64.
    pub fn loop_passes(mut self, passes: u32) -> Self {
        self.0.limits.loop_passes = passes;
        self
    }

    /// The recursive calls that may be nested before one fails with a fault. The default is 256.
    ///
    /// A higher limit also allows for more calls at once, as under a `parallel`: four for each level.
    pub fn recursion_limit(mut self, calls: u32) -> Self {
        self.0.limits.recursion = calls;
        self
    }

    /// The signals of one name that may wait for a `receive` or an `await`. The default is 64, and 0 counts as 1.
    ///
    /// One more drops the oldest, and is a fault.
    pub fn signal_limit(mut self, signals: u32) -> Self {
        self.0.limits.signals = signals.max(1);
        self
    }

    #[cfg(feature = "save")]
    pub(crate) fn limits(mut self, limits: Limits) -> Self {
        self.0.limits = limits;
        self
    }

    /// Checks and compiles the tree's entry, and the subtrees that it runs.
    pub fn build(self) -> Result<Behavior<T>, Error> {
        Version::build(self.0).map(Arc::new).map(Behavior)
    }
}
