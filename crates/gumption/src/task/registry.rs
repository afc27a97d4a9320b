//! Tasks that are bound while the game runs.

use alloc::{boxed::Box, collections::BTreeMap, format, string::String, sync::Arc, vec::Vec};
use core::{fmt, marker::PhantomData};

use gumption_nodes::TaskKind;
use gumption_script::diagnostic::{Diagnostic, Error, nearest};

use super::{
    bound::Bound,
    callee::{Callee, Own, Prepared},
    family::{Family, Lent},
    handler::{Input, are_fixed, bind, read_fixed},
    manifest::Manifest,
    needs::Needs,
    setting::Arguments,
    spec::{TaskSpec, unquoted},
    tasks::Tasks,
};
use crate::{
    program::{Identity, StateCheck},
    tree::{Branch, Node, Tree},
};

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
    subtrees: BTreeMap<String, (TaskSpec, Tree)>,
    additions: Vec<Addition>,
    pub(super) unnamed: usize,
}

/// A branch that goes under the root of a bound subtree, or else under the node with that label.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Addition {
    pub parent: String,
    pub is_first: bool,
    pub branch: Tree,
}

type Hook<F> = Option<Arc<dyn for<'a, 'b, 'c> Fn(&mut Lent<'a, 'b, 'c, F>) + Send + Sync>>;

/// The handlers that an action is given after it has been bound.
pub(super) struct Hooks<F: Family + ?Sized> {
    pub on_abort: Hook<F>,
    pub on_pause: Hook<F>,
}

impl<F: Family + ?Sized> Hooks<F> {
    pub(super) const NONE: Self = Self { on_abort: None, on_pause: None };
}

impl<F: Family + ?Sized> Clone for Hooks<F> {
    fn clone(&self) -> Self {
        Self { on_abort: self.on_abort.clone(), on_pause: self.on_pause.clone() }
    }
}

/// Makes one use of a task from its settings. The error is the index of one that it refuses.
pub(super) type Prepare<F> = Arc<dyn Fn(Vec<Input>, Hooks<F>) -> Result<Box<dyn Bound<F>>, usize> + Send + Sync>;

pub(super) struct Entry<F: Family + ?Sized> {
    pub spec: TaskSpec,
    pub needs: Needs,
    pub prepare: Prepare<F>,
    pub hooks: Hooks<F>,
    pub state_check: Option<StateCheck>,
}

impl<T: Tasks> Registry<T> {
    /// A registry with nothing bound.
    pub fn new() -> Self {
        Self { entries: BTreeMap::new(), subtrees: BTreeMap::new(), additions: Vec::new(), unnamed: 0 }
    }

    /// The children of the [subtree](crate::Binding::subtree) that is bound to this name, to add to.
    pub fn children(&mut self, name: &str) -> Result<Children<'_>, Error> {
        let near = nearest(name, self.subtrees.keys().map(String::as_str)).map(String::from);
        let missing =
            || Diagnostic::error(format!("no subtree is bound to `{name}`")).suggesting(near.as_deref()).into();
        self.subtrees.get_mut(unquoted(name)).map(|(_, tree)| Children(tree)).ok_or_else(missing)
    }

    /// Has each build add these branches, in this order, in place of the last list. So a script can take one away again.
    #[doc(hidden)]
    pub fn set_additions(&mut self, additions: Vec<Addition>) {
        self.additions = additions;
    }

    /// Removes the tasks of this name, and says whether there were any.
    pub fn unbind(&mut self, name: &str) -> bool {
        let tasks =
            TaskKind::ALL.into_iter().filter_map(|kind| self.entries.remove(&(unquoted(name).into(), kind))).count();
        self.subtrees.remove(unquoted(name)).is_some() || tasks > 0
    }

    /// Describes the task bound under this name and kind. A subtree counts as an action.
    pub fn get(&self, name: &str, kind: TaskKind) -> Option<&TaskSpec> {
        let subtree = || self.subtrees.get(unquoted(name)).map(|(spec, _)| spec).filter(|_| kind == TaskKind::Action);
        self.entries.get(&(unquoted(name).into(), kind)).map(|entry| &entry.spec).or_else(subtree)
    }

    /// The tasks of the context's `#[tasks]` block, then those bound here.
    pub fn manifest(&self) -> Manifest {
        let mut tasks = T::specs();
        tasks.extend(
            self.entries.values().map(|entry| &entry.spec).chain(self.subtrees.values().map(|(spec, _)| spec)).cloned(),
        );
        Manifest { tasks }
    }

    pub(super) fn insert(&mut self, entry: Entry<T::Family>) -> &mut Entry<T::Family> {
        if entry.spec.kind.is_leaf() {
            self.subtrees.remove(entry.spec.name());
        }
        self.entries.entry((entry.spec.name().into(), entry.spec.kind)).insert_entry(entry).into_mut()
    }

    /// Binds a task of the crate's own, under any name and with any settings.
    #[cfg(feature = "save")]
    pub(crate) fn bind_raw(&mut self, spec: TaskSpec, needs: Needs, task: impl Bound<T::Family> + 'static) {
        let spec = TaskSpec { ignores_settings: true, bound_as: format!("`{}`", spec.bound_as), ..spec };
        self.insert(Entry {
            spec,
            needs,
            prepare: Arc::new(move |_, _| Ok(task.duplicate())),
            hooks: Hooks::NONE,
            state_check: None,
        });
    }

    pub(super) fn insert_subtree(&mut self, spec: TaskSpec, tree: Tree) {
        self.entries.retain(|(name, kind), _| name != spec.name() || !kind.is_leaf());
        self.subtrees.insert(spec.name().into(), (spec, tree));
    }

    /// The tree with its additions, and with each task that is bound to a subtree turned into a `run` of it.
    pub(crate) fn graft_subtrees(&self, tree: &Tree) -> Result<Tree, Error> {
        let (own, mut tree, mut subtrees) = (T::specs(), tree.clone(), self.subtrees.clone());
        let mut labelled = BTreeMap::new();
        for Addition { parent, is_first, branch } in &self.additions {
            if let Some((_, subtree)) = subtrees.get_mut(parent) {
                subtree.adopt(subtree.main().root().id(), branch, *is_first);
            } else if let Some(node) = *labelled.entry(parent).or_insert_with(|| tree.find(parent).map(Node::id)) {
                tree.adopt(node, branch, *is_first);
            } else {
                let known = self.subtrees.keys().map(String::as_str).chain(tree.nodes().filter_map(Node::label));
                let problem = format!("there is no subtree `{parent}` or node `@{parent}` to add children to");
                return Err(Diagnostic::error(problem).suggesting(nearest(parent, known)).into());
            }
        }
        if !self.additions.is_empty() {
            subtrees.values_mut().map(|(_, subtree)| subtree).chain([&mut tree]).for_each(Tree::find_keywords);
        }
        let subtrees =
            subtrees.iter().filter(|(name, _)| own.iter().all(|spec| spec.name() != *name || !spec.kind.is_leaf()));
        tree.bind_subtrees(subtrees.map(|(name, (_, subtree))| (name.as_str(), subtree)));
        Ok(tree)
    }

    /// A function that prepares a use of the task at an index of [`manifest`](Self::manifest).
    ///
    /// The error is the index of a setting that the task refuses.
    pub(crate) fn preparer(&self) -> impl Fn(usize, Vec<Input>) -> Result<Prepared<T>, usize>
    where
        T: 'static,
    {
        let (own, entries): (_, Vec<_>) = (T::needs(), self.entries.values().collect());
        move |task, inputs| {
            let live = inputs
                .iter()
                .fold(0_u64, |bits, input| bits.rotate_left(1) ^ u64::from(matches!(input, Input::Live(_))));
            let Some(&needs) = own.get(task) else {
                let entry = entries[task - own.len()];
                let callee = Callee::boxed((entry.prepare)(inputs, entry.hooks.clone())?);
                return Ok(Prepared {
                    callee,
                    needs: entry.needs,
                    identity: Identity { binding: Arc::as_ptr(&entry.prepare).addr(), live },
                    state_check: entry.state_check.clone(),
                });
            };
            let read = move |arguments: &mut Arguments<'_>| T::read(task, arguments);
            let callee = if are_fixed(&inputs) {
                Callee::own(read_fixed(&inputs, read)?)
            } else {
                Callee::boxed(bind(Own::<T>(PhantomData), inputs, needs, read)?)
            };
            Ok(Prepared { callee, needs, identity: Identity { binding: task, live }, state_check: None })
        }
    }
}

/// The children of a subtree that is bound to a name.
pub struct Children<'r>(&'r mut Tree);

impl Children<'_> {
    /// Adds a last child.
    pub fn push(&mut self, branch: Branch) {
        self.0.add(self.0.main().root().id(), branch);
    }

    /// Adds a first child.
    pub fn prepend(&mut self, branch: Branch) {
        self.0.prepend(self.0.main().root().id(), branch);
    }
}

impl<T: Tasks> Default for Registry<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Tasks> Clone for Registry<T> {
    fn clone(&self) -> Self {
        let Self { entries, subtrees, additions, unnamed } = self;
        Self { entries: entries.clone(), subtrees: subtrees.clone(), additions: additions.clone(), unnamed: *unnamed }
    }
}

impl<F: Family + ?Sized> Clone for Entry<F> {
    fn clone(&self) -> Self {
        Self {
            spec: self.spec.clone(),
            needs: self.needs,
            prepare: self.prepare.clone(),
            hooks: self.hooks.clone(),
            state_check: self.state_check.clone(),
        }
    }
}

impl<T: Tasks> fmt::Debug for Registry<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries.keys()).entries(self.subtrees.keys()).finish()
    }
}
