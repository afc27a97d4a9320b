//! Reloads several behaviors together.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::{any::Any, fmt};

use gumption_script::diagnostic::Error;

use crate::{behavior::Behavior, staged::Staged, task::Tasks, tree::Tree, version::Version};

/// New versions of several behaviors, which go live together or not at all.
///
/// One file often has the trees of several behaviors, such as a worker's and its abilities'. Each is built when it is
/// added, and nothing changes until [`commit`](Self::commit).
///
/// ```
/// use gumption::{Behavior, Plain, Reload, Tree};
///
/// let tree = |text| Tree::parse(text);
/// let day = Behavior::<Plain<()>>::new(&tree("tree day\n  wait 1s")?)?;
/// let night = Behavior::<Plain<()>>::new(&tree("tree night\n  wait 1s")?)?;
///
/// let mut reload = Reload::new();
/// reload.add(&day, &tree("tree day\n  wait 5s")?)?;
/// assert!(reload.add(&night, &tree("tree night\n  slepe")?).is_err());
/// drop(reload);
/// assert!(day.spawn().behavior().tree().to_string().contains("wait 1s"));
/// # Ok::<(), gumption::Error>(())
/// ```
#[derive(Default)]
#[must_use = "nothing changes until it is committed"]
pub struct Reload(pub(crate) Vec<Box<dyn Staged>>);

struct Pending<T: Tasks> {
    base: Behavior<T>,
    next: Behavior<T>,
    tree: Tree,
}

impl<T: Tasks + 'static> Behavior<T> {
    pub(crate) fn stage(&self, tree: &Tree) -> Result<Box<dyn Staged>, Error> {
        let base = Self(self.0.newest());
        let mut recipe = base.0.recipe.clone();
        recipe.replace_tree(tree);
        let next = Self(Arc::new(Version::build(recipe).inspect_err(|error| base.0.refuse(error))?));
        Ok(Box::new(Pending { base, next, tree: tree.clone() }))
    }
}

impl Reload {
    /// One with no behaviors yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Builds the version that [`Behavior::reload`] would, and holds it back.
    pub fn add<T: Tasks + 'static>(&mut self, behavior: &Behavior<T>, tree: &Tree) -> Result<(), Error> {
        let staged = behavior.stage(tree)?;
        self.0.retain(|other| of(&**other, behavior).is_none());
        self.0.push(staged);
        Ok(())
    }

    /// What a behavior would become, to try it out. `None` if it has not been added.
    pub fn next<T: Tasks + 'static>(&self, behavior: &Behavior<T>) -> Option<&Behavior<T>> {
        self.0.iter().find_map(|pending| of(&**pending, behavior)).map(|pending| &pending.next)
    }

    /// Makes them live. Agents take them up at their next tick.
    ///
    /// It can fail only for a behavior whose registry has been [updated](Behavior::update) since it was added.
    pub fn commit(self) -> Result<(), Error> {
        self.0.into_iter().try_for_each(Staged::commit)
    }
}

fn of<'a, T: Tasks + 'static>(pending: &'a dyn Staged, behavior: &Behavior<T>) -> Option<&'a Pending<T>> {
    (pending as &dyn Any).downcast_ref::<Pending<T>>().filter(|pending| pending.base.0.is_kin_of(&behavior.0))
}

impl<T: Tasks + 'static> Staged for Pending<T> {
    fn commit(self: Box<Self>) -> Result<(), Error> {
        let Self { mut base, next, tree } = *self;
        // It is built again if the game still has an agent of it, or if another version has come between.
        match Arc::into_inner(next.0).and_then(|next| base.0.publish(next)) {
            Some(next) => next.hook.follow(&next),
            None => base.reload(&tree)?,
        }
        Ok(())
    }
}

impl fmt::Debug for Reload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reload").field("behaviors", &self.0.len()).finish()
    }
}
