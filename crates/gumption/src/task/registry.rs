//! Tasks that are bound while the game runs.

use alloc::{boxed::Box, collections::BTreeMap, string::String, sync::Arc};
use core::fmt;

use super::{
    Arguments, Binding, Callee, Family, Lent, Manifest, Prepared, TaskSpec, Tasks, callee::Bound, manifest::unquoted,
};
use crate::tree::TaskKind;

/// Tasks bound by name at run time: for mods, plugins and scripting.
///
/// It stands behind the context's `#[tasks]` block, for the names that the block lacks.
///
/// ```
/// use gumption::{Behavior, Plain, Registry, Setting, Status, Tree};
/// use std::time::Duration;
///
/// #[derive(Default)]
/// struct Cart { position: f32, braked: bool }
///
/// let mut registry = Registry::<Plain<Cart>>::new();
/// registry.bind("arrived").condition(|cart| cart.position >= 3.0);
/// registry
///     .bind("roll")
///     .with(Setting::<f32>::new("speed").default(1.0))
///     .action(|cart, tick, speed| {
///         cart.position += speed * tick.seconds();
///         Status::Running
///     })
///     .on_abort(|cart| cart.braked = true);
///
/// let tree = Tree::parse("tree cart\n  selector\n    arrived?\n    roll speed=3")?;
/// let mut agent = Behavior::builder(&tree).registry(&registry).build()?.spawn();
/// let mut cart = Cart::default();
/// assert_eq!(agent.tick(Duration::from_secs(1), &mut cart), Status::Running);
/// assert_eq!(agent.tick(Duration::from_secs(1), &mut cart), Status::Success);
/// assert!(cart.braked);
/// # Ok::<(), gumption::Error>(())
/// ```
pub struct Registry<T: Tasks> {
    entries: BTreeMap<(String, TaskKind), Entry<T::Family>>,
}

pub(super) type AbortHandler<F> = Arc<dyn for<'a, 'b, 'c> Fn(&mut Lent<'a, 'b, 'c, F>) + Send + Sync>;

/// Makes one use of a task from its settings.
pub(super) type Prepare<F> =
    Arc<dyn Fn(&mut Arguments, Option<&AbortHandler<F>>) -> Option<Prepared<Box<dyn Bound<F>>>> + Send + Sync>;

pub(super) struct Entry<F: Family + ?Sized> {
    pub spec: TaskSpec,
    pub prepare: Prepare<F>,
    pub on_abort: Option<AbortHandler<F>>,
}

impl<T: Tasks> Registry<T> {
    /// A registry with nothing bound.
    pub fn new() -> Self {
        Self { entries: BTreeMap::new() }
    }

    /// Starts to bind a name. The new task replaces any of the same name and kind.
    ///
    /// A name that is a keyword goes in backticks, here as in a tree: ``"`wait`"``.
    /// Behaviors that are already built keep the tasks they were built with.
    pub fn bind(&mut self, name: &str) -> Binding<'_, T> {
        Binding::new(self, name)
    }

    /// Removes the tasks of this name, and says whether there were any.
    pub fn unbind(&mut self, name: &str) -> bool {
        TaskKind::ALL.into_iter().filter_map(|kind| self.entries.remove(&(unquoted(name).into(), kind))).count() > 0
    }

    /// Describes the task bound under this name and kind.
    pub fn get(&self, name: &str, kind: TaskKind) -> Option<&TaskSpec> {
        self.entries.get(&(unquoted(name).into(), kind)).map(|entry| &entry.spec)
    }

    /// The tasks of the context's `#[tasks]` block, then those bound here.
    pub fn manifest(&self) -> Manifest {
        let mut tasks = T::specs();
        tasks.extend(self.entries.values().map(|entry| entry.spec.clone()));
        Manifest { tasks }
    }

    pub(super) fn insert(&mut self, entry: Entry<T::Family>) -> &mut Entry<T::Family> {
        self.entries.entry((entry.spec.name().into(), entry.spec.kind)).insert_entry(entry).into_mut()
    }

    /// A function that prepares a use of the task at an index of [`manifest`](Self::manifest).
    pub(crate) fn preparer(&self) -> impl Fn(usize, &mut Arguments) -> Option<Prepared<Callee<T>>> {
        let own = T::specs().len();
        let entries: alloc::vec::Vec<_> = self.entries.values().collect();
        move |task, arguments| match task.checked_sub(own).map(|index| entries[index]) {
            Some(entry) => Some((entry.prepare)(arguments, entry.on_abort.as_ref())?.map(Callee::bound)),
            None => Some(T::prepare(task, arguments)?.map(Callee::own)),
        }
    }
}

impl<T: Tasks> Default for Registry<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Tasks> Clone for Registry<T> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone() }
    }
}

impl<F: Family + ?Sized> Clone for Entry<F> {
    fn clone(&self) -> Self {
        Self { spec: self.spec.clone(), prepare: self.prepare.clone(), on_abort: self.on_abort.clone() }
    }
}

impl<T: Tasks> fmt::Debug for Registry<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.keys()).finish()
    }
}
