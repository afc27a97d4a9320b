//! Builds a recorded tree, or an edit of it, on tasks that answer from the recording.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};

use gumption_nodes::{Kind, TaskKind, compat::LOOSE};
use gumption_script::{diagnostic::Error, value::Value};

use super::{
    entry::{LEAVES, Rules, Setup},
    keys::call_names,
};
use crate::{
    behavior::Behavior,
    matching::Matching,
    place::Place,
    program::{Limits, Program},
    save::{KeyName, SavedTree},
    task::{Bound, Needs, Progress, Registry, TaskSpec, Tasks},
    tree::{Node, Tree, settings::for_task},
};

pub(super) struct Behaviors<T: Tasks> {
    pub recorded: Behavior<T>,
    pub edit: Option<Edit<T>>,
    pub call_names: BTreeMap<u32, String>,
    tree: SavedTree,
    pub setup: Setup,
}

/// Another tree, which runs in place of the recorded one.
pub(super) struct Edit<T: Tasks> {
    pub behavior: Behavior<T>,
    pub matching: Matching,
    /// By site, for the recorded tree and for this one.
    pub requests: [Vec<Option<Arc<Request>>>; 2],
    /// For each of the two, the children of its custom nodes, by site.
    pub children: [BTreeMap<u32, Vec<u32>>; 2],
}

/// What a node asks of the game. Two nodes with equal requests would get the same answer at the same moment.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Request {
    /// The task with its settings: `chase speed=3`.
    pub text: String,
    kind: TaskKind,
    /// If its settings read keys or parameters: the arguments of the calls around it.
    pub arguments: Option<Vec<String>>,
}

impl<T: Tasks + 'static> Behaviors<T> {
    /// `task` stands in for each of the game's.
    pub(super) fn new(
        setup: Setup,
        tree: SavedTree,
        edited: Option<&Tree>,
        task: &(impl Bound<T::Family> + Clone + 'static),
    ) -> Result<Arc<Self>, Error> {
        let old = tree.read();
        let new = edited.map(|new| with_bound_subtrees(new, &old));
        let registry = registry(&setup, [&old].into_iter().chain(&new), task);
        let build = |tree: &Tree| {
            let (loop_passes, recursion) = (setup.loop_passes, setup.recursion);
            let limits = Limits {
                loop_passes,
                recursion,
                signals: setup.signals.unwrap_or(Limits::USUAL.signals),
                has_first_rules: setup.rules == Rules::First,
            };
            Behavior::builder(tree).registry(&registry).limits(limits).build()
        };
        let recorded = build(&old)?;
        let edit = new.as_ref().map(build).transpose()?.map(|behavior| {
            let programs = [&recorded, &behavior].map(|behavior| &behavior.engine().program);
            let (requests, children) = (programs.map(requests), programs.map(children_of_custom_nodes));
            Edit { matching: Matching::new(programs[0], programs[1]), requests, children, behavior }
        });
        let call_names = call_names(&recorded.engine().program);
        Ok(Arc::new(Self { recorded, edit, call_names, tree, setup }))
    }

    pub(super) fn is_for(&self, setup: &Setup, tree: &SavedTree) -> bool {
        self.tree == *tree && self.setup == *setup
    }

    /// The recorded program, which the recording's sites are of.
    pub(super) fn program(&self) -> &Program {
        &self.recorded.engine().program
    }

    /// These two lead from the recording's names to the program that runs.
    pub(super) fn slot(&self, key: &KeyName) -> Option<u32> {
        let slot = *self.program().names().keys.get(key)?;
        self.edit.as_ref().map_or(Some(slot), |edit| edit.matching.key(slot))
    }

    pub(super) fn site(&self, site: u32) -> Option<u32> {
        self.program().sites.get(site as usize)?;
        self.edit.as_ref().map_or(Some(site), |edit| edit.matching.twin(site))
    }
}

/// Whether a call of such a task acts on the game, and does not only ask it something.
pub(super) fn is_effect(kind: Option<TaskKind>) -> bool {
    matches!(kind, Some(TaskKind::Instant | TaskKind::Action))
}

fn registry<'a, T: Tasks + 'static>(
    setup: &Setup,
    trees: impl Iterator<Item = &'a Tree>,
    task: &(impl Bound<T::Family> + Clone + 'static),
) -> Registry<T> {
    let mut registry = Registry::new();
    let mut bind = |name: &str, kind| {
        let is_sure = kind == TaskKind::Instant && setup.sure.binary_search_by_key(&name, String::as_str).is_ok();
        let spec = TaskSpec { is_sure, ..TaskSpec::new(name, kind, "") };
        let needs = Needs { draws: setup.tasks_draw, ..Needs::of::<(), Result<Progress, String>>() };
        registry.bind_raw(spec, needs, task.clone());
    };
    let mut known = BTreeMap::new();
    for (name, leaf) in &setup.leaves {
        LEAVES.into_iter().filter(|(other, _)| other == leaf).for_each(|(_, kind)| bind(name, kind));
        known.insert(name.as_str(), leaf);
    }
    for node in trees.flat_map(Tree::nodes) {
        let takes_its_kind =
            |name, kind: TaskKind| kind.is_leaf() && node.has_flag(LOOSE.name()) && known.contains_key(name);
        node.task()
            .filter(|&(name, kind)| !takes_its_kind(name, kind))
            .into_iter()
            .for_each(|(name, kind)| bind(name, kind));
    }
    registry
}

/// The game had bound some of the tree's task names to subtrees, and would for the edited tree too.
fn with_bound_subtrees(edited: &Tree, recorded: &Tree) -> Tree {
    let is_missing = |name: &str| edited.subtrees().all(|subtree| subtree.name() != name);
    let bound = recorded.subtrees().filter(|subtree| subtree.data().is_bound && is_missing(subtree.name()));
    let bound: Vec<_> = bound
        .map(|subtree| {
            let mut alone = recorded.clone();
            (alone.data_mut().subtrees, alone.data_mut().main) = (alloc::vec![subtree.data().clone()], 0);
            (subtree.name(), alone)
        })
        .collect();
    let mut edited = edited.clone();
    edited.bind_subtrees(bound.iter().map(|(name, tree)| (*name, tree)));
    edited
}

fn children_of_custom_nodes(program: &Program) -> BTreeMap<u32, Vec<u32>> {
    let custom = (0..).zip(&program.sites).filter(|(_, site)| program.tree.node(site.node).kind() == Kind::Custom);
    custom.map(|(site, _)| (site, program.children(site).collect())).collect()
}

fn requests(program: &Program) -> Vec<Option<Arc<Request>>> {
    let request = |place: Place<'_>| {
        let (node, site) = (place.node(), program.site(place.site));
        let (name, kind) = node.task()?;
        let reads = given(node).any(|(_, value)| matches!(value, Value::Key(_) | Value::Expression(_)));
        let calls = || place.path().into_iter().map(Place::node).filter(|node| node.kind() == Kind::Run);
        let arguments = reads.then(|| calls().map(|call| spelt("", call)).filter(|text| !text.is_empty()).collect());
        Some(Arc::new(Request { text: spelt(name, node), kind: site.task.unwrap_or(kind), arguments }))
    };
    (0..program.sites.len() as u32).map(|site| request(Place { program, site })).collect()
}

/// The settings that are for the task or the subtree, and not for the engine.
fn given(node: Node<'_>) -> impl Iterator<Item = (Option<&str>, &Value)> {
    let settings = for_task(node);
    settings.map(|setting| (setting.key.as_deref(), &setting.value))
}

/// Named settings are sorted, since their order means nothing.
fn spelt(name: &str, node: Node<'_>) -> String {
    let mut settings: Vec<_> = given(node).collect();
    settings.sort_by_key(|&(key, _)| key);
    settings.into_iter().fold(name.to_string(), |text, (key, value)| match key {
        Some(key) => format!("{text} {key}={}", value.unquoted()),
        None => format!("{text} {}", value.unquoted()),
    })
}
