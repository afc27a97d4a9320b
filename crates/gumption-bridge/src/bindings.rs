//! All that a script has bound for one behavior, apart from any context.

use std::{collections::BTreeMap, sync::Arc};

use gumption::{__private::Addition, Registry, TaskKind, TaskSpec, Tasks, Tree};
use gumption_host::{Task, bind, quoted};

use crate::{
    branch,
    data::{Data, Fields},
    declaration::Declaration,
    failure::Result,
    numbers::Numbers,
};

/// A change is made to a copy, which takes the place of the original once the behavior has been built with it.
#[derive(Clone, Default)]
pub(crate) struct Bindings {
    names: BTreeMap<String, Arc<Bound>>,
    additions: BTreeMap<u32, (Addition, Vec<String>)>,
    last_addition: u32,
    tasks: Numbers,
    places: Numbers,
}

enum Bound {
    /// One for each kind, or one with no kind.
    Tasks(Vec<Arc<Declaration>>),
    /// With the names of the tasks that stand in it.
    Subtree(Tree, Vec<String>),
}

/// What stands in a tree's place.
pub(crate) enum Branch {
    Read(Tree),
    Written(Data),
}

impl Bindings {
    /// Each method that binds adds the numbers of its tasks to `numbers`, in the order in which they were given.
    pub(crate) fn bind_task(&mut self, name: &str, fields: Fields, numbers: &mut Vec<u32>) -> Result<Option<TaskKind>> {
        let task = Declaration::read(fields, self.tasks.take(), &self.places)?;
        let is_other_kind = |own: &&Arc<Declaration>| own.kind.zip(task.kind).is_some_and(|(own, new)| own != new);
        let mut tasks: Vec<_> = match self.names.get(name).map(Arc::as_ref) {
            Some(Bound::Tasks(tasks)) => tasks.iter().filter(is_other_kind).cloned().collect(),
            _ => Vec::new(),
        };
        let kind = task.kind;
        numbers.push(task.number.get());
        tasks.push(Arc::new(task));
        self.unbind(name);
        self.names.insert(name.into(), Arc::new(Bound::Tasks(tasks)));
        Ok(kind)
    }

    /// The children that mods have added to an earlier subtree of that name stay.
    pub(crate) fn bind_subtree(&mut self, name: &str, branch: Branch, numbers: &mut Vec<u32>) -> Result<()> {
        self.forget(name);
        let (tree, unnamed) = self.read(name, branch, numbers)?;
        self.names.insert(name.into(), Arc::new(Bound::Subtree(tree, unnamed)));
        Ok(())
    }

    pub(crate) fn unbind(&mut self, name: &str) -> bool {
        let old = self.forget(name);
        if let Some(Bound::Subtree(..)) = old.as_deref() {
            let children = self.additions.iter().filter(|(_, (addition, _))| addition.parent == name);
            children.map(|(&child, _)| child).collect::<Vec<_>>().into_iter().for_each(|child| self.remove(child));
        }
        old.is_some()
    }

    /// Returns the number by which to remove it.
    pub(crate) fn add(&mut self, parent: &str, is_first: bool, branch: Branch, numbers: &mut Vec<u32>) -> Result<u32> {
        let (branch, unnamed) = self.read(parent, branch, numbers)?;
        self.last_addition += 1;
        self.additions.insert(self.last_addition, (Addition { parent: parent.into(), is_first, branch }, unnamed));
        Ok(self.last_addition)
    }

    pub(crate) fn remove(&mut self, child: u32) {
        let (_, unnamed) = self.additions.remove(&child).unzip();
        unnamed.iter().flatten().for_each(|name| _ = self.names.remove(name));
    }

    pub(crate) fn task_numbers(&self) -> impl Iterator<Item = u32> {
        let tasks =
            self.names.values().flat_map(|bound| if let Bound::Tasks(tasks) = &**bound { &tasks[..] } else { &[] });
        tasks.map(|task| task.number.get())
    }

    /// Goes back to an earlier state, but gives no addition's number out twice.
    pub(crate) fn restore(&mut self, old: &Self) {
        *self = Self { last_addition: self.last_addition, ..old.clone() };
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.additions.keys().eq(other.additions.keys())
            && self.names.values().map(Arc::as_ptr).eq(other.names.values().map(Arc::as_ptr))
    }

    /// Brings a registry that has `old` up to date. The tasks that both have stay as they are, so their actions go on.
    pub(crate) fn apply<T: Tasks, S: Task<T>>(
        &self,
        old: &Self,
        registry: &mut Registry<T>,
        make: impl Fn(Arc<Declaration>) -> S,
    ) {
        let lacks = |one: &Self, name: &str, bound| !one.names.get(name).is_some_and(|own| Arc::ptr_eq(own, bound));
        for (name, _) in old.names.iter().filter(|(name, bound)| lacks(self, name, bound)) {
            registry.unbind(name);
        }
        for (name, bound) in self.names.iter().filter(|(name, bound)| lacks(old, name, bound)) {
            match &**bound {
                Bound::Subtree(tree, _) => registry.bind(&quoted(name)).tree(tree),
                Bound::Tasks(tasks) => {
                    for (task, kind) in tasks.iter().flat_map(|task| task.kinds().map(move |kind| (task, kind))) {
                        let binding = task.declare(registry.bind(&quoted(name)));
                        bind(binding, (kind, task.is_sure), Arc::new(make(Arc::clone(task))));
                    }
                }
            }
        }
        registry.set_additions(self.additions.values().map(|(addition, _)| addition.clone()).collect());
    }

    /// Whether a manifest lists this. A task with no kind is there as what the tree uses it for, or else as an action.
    pub(crate) fn lists(&self, task: &TaskSpec, used: &[(&str, TaskKind)]) -> bool {
        let Some(Bound::Tasks(tasks)) = self.names.get(task.name()).map(Arc::as_ref) else { return true };
        let is_unused = || used.iter().all(|&(name, _)| name != task.name());
        tasks.iter().all(|own| own.kind.is_some())
            || used.contains(&(task.name(), task.kind()))
            || (task.kind() == TaskKind::Action && is_unused())
    }

    fn read(&mut self, name: &str, branch: Branch, numbers: &mut Vec<u32>) -> Result<(Tree, Vec<String>)> {
        let mut unnamed = Vec::new();
        let mut bind = |mut fields: Fields| {
            // Saves know a task by its name, which must not depend on what other mods have added.
            let own: String = fields.take("name")?;
            let mut names = std::iter::once(own.clone()).chain((2..).map(|count| format!("{own}#{count}")));
            let name = names.find(|name| !self.names.contains_key(name)).unwrap_or_default();
            unnamed.push(name.clone());
            let kind = fields.take::<Option<String>>("kind")?.unwrap_or("action".into());
            fields.0.push(("kind".into(), kind.into()));
            self.bind_task(&name, fields, numbers).map(|kind| (name, kind.unwrap_or(TaskKind::Action)))
        };
        let tree = match branch {
            Branch::Read(tree) => tree,
            Branch::Written(data) => branch::read(name, data, &mut bind)?,
        };
        Ok((tree, unnamed))
    }

    fn forget(&mut self, name: &str) -> Option<Arc<Bound>> {
        let old = self.names.remove(name)?;
        if let Bound::Subtree(_, unnamed) = &*old {
            unnamed.iter().for_each(|name| _ = self.names.remove(name));
        }
        Some(old)
    }
}
