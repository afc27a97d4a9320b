//! The list of a game's tasks, for checking trees without the game.

use alloc::{collections::BTreeSet, vec::Vec};

use gumption_nodes::TaskKind;

use super::{spec::TaskSpec, tasks::Tasks};
use crate::{gather::Gather, tree::Tree};

/// A game's tasks, with their settings and docs.
///
/// The game writes it with [`write`](Self::write), and `gumption check --tasks FILE` reads it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest {
    pub(crate) tasks: Vec<TaskSpec>,
}

impl Manifest {
    /// Leaves only the tasks for which `is_kept` holds.
    #[doc(hidden)]
    pub fn retain(&mut self, is_kept: impl FnMut(&TaskSpec) -> bool) {
        self.tasks.retain(is_kept);
    }

    /// The tasks of a `#[tasks]` block. [`Registry::manifest`](crate::Registry::manifest) adds a registry's.
    pub fn of<T: Tasks>() -> Self {
        Self { tasks: T::specs() }
    }

    /// Every task, in the order of declaration.
    pub fn tasks(&self) -> &[TaskSpec] {
        &self.tasks
    }
}

impl Tree {
    /// This tree as a game with these tasks means it: a later keyword that the game binds is the game's task.
    #[doc(hidden)]
    pub fn for_game(&self, manifest: Option<&Manifest>) -> Self {
        let mut tree = self.clone();
        tree.release_keywords(|node| {
            let kind = if node.children().len() == 0 { TaskKind::Action } else { TaskKind::Composite };
            let mut tasks = manifest.into_iter().flat_map(Manifest::tasks);
            tasks.any(|task| task.name() == node.name() && task.kind == kind)
        });
        tree
    }

    /// Those of [`tasks`](Self::tasks) whose names the manifest lacks.
    pub fn missing_tasks<'a>(&'a self, manifest: &Manifest) -> Vec<(&'a str, TaskKind)> {
        let role = |kind: TaskKind| Some(kind).filter(|kind| !kind.is_leaf());
        let bound: BTreeSet<_> = manifest.tasks.iter().map(|task| (task.name(), role(task.kind))).gather();
        self.tasks().filter(|&(name, kind)| !bound.contains(&(name, role(kind)))).collect()
    }
}
