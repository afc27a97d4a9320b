//! Tasks that answer as a scenario says.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};

use gumption::{Kind, Plain, Registry, Status, TaskKind, Tree, Value};

use super::{Cycle, Scenario};
use crate::{
    error::{Error, Result},
    load,
};

/// The context of scripted tasks.
pub(super) struct Script {
    results: BTreeMap<String, Cycle<Status>>,
    scores: BTreeMap<String, Cycle<f64>>,
    targets: BTreeMap<String, Vec<Value>>,
    /// One count for each name, whatever the nodes and kinds that use it.
    calls: Vec<u64>,
    /// The first call that the script could not answer. A task cannot stop a tick, so it fails and leaves this.
    mistake: Option<Error>,
}

/// A name, and the index of its count of calls.
struct Task {
    name: String,
    kind: TaskKind,
    count: usize,
}

impl Script {
    /// Takes the answers out of the scenario, and binds every task of the tree to them.
    pub(super) fn bind(scenario: &mut Scenario, tree: &Tree) -> (Self, Registry<Plain<Self>>) {
        let mut registry = Registry::<Plain<Self>>::new();
        let mut counts = BTreeMap::new();
        for (name, kind) in tasks(scenario, tree) {
            let next = counts.len();
            let task = Task { name: name.into(), kind, count: *counts.entry(name).or_insert(next) };
            let binding = load::bind(&mut registry, name);
            match kind {
                TaskKind::Condition => binding.condition(move |script| script.result(&task) == Status::Success),
                TaskKind::Instant => binding.instant(move |script, _| script.result(&task) == Status::Success),
                TaskKind::Scorer => binding.scorer(move |script| script.score(&task)),
                TaskKind::Targets => binding.targets(move |script, index| script.target(&task, index)),
                // A script cannot say what a custom node does, so building reports it.
                TaskKind::Composite => {}
                _ => _ = binding.action(move |script, _| script.result(&task)),
            }
        }
        let (results, scores, targets) =
            (take(&mut scenario.script), take(&mut scenario.scores), take(&mut scenario.targets));
        (Self { results, scores, targets, calls: vec![0; counts.len()], mistake: None }, registry)
    }

    /// Fails if a call since the last check had no good answer.
    pub(super) fn check(&mut self) -> Result<()> {
        self.mistake.take().map_or(Ok(()), Err)
    }

    fn result(&mut self, task: &Task) -> Status {
        let call = self.count_call(task);
        let Some(letters) = self.results.get(&task.name) else {
            self.mistake.get_or_insert_with(|| missing(task, "script", &self.results, "\"S\""));
            return Status::Failure;
        };
        let status = letters.nth(call);
        if status == Status::Running && task.kind != TaskKind::Action {
            self.mistake.get_or_insert_with(|| {
                let message = format!("the {} `{}` cannot return R", task.kind, task.name);
                Error::at(&letters.location, message).help("only an action can be running; write S or F")
            });
        }
        status
    }

    fn score(&mut self, task: &Task) -> f64 {
        let call = self.count_call(task);
        let Some(scores) = self.scores.get(&task.name) else {
            self.mistake.get_or_insert_with(|| missing(task, "scores", &self.scores, "[0.5]"));
            return 0.0;
        };
        scores.nth(call)
    }

    fn target(&mut self, task: &Task, index: usize) -> Option<Value> {
        if !self.targets.contains_key(&task.name) {
            self.mistake.get_or_insert_with(|| missing(task, "targets", &self.targets, r#"["orc", "rat"]"#));
        }
        self.targets.get(&task.name)?.get(index).cloned()
    }

    /// Counts a call, and returns how many came before it.
    fn count_call(&mut self, task: &Task) -> u64 {
        self.calls[task.count] += 1;
        self.calls[task.count] - 1
    }
}

/// An imported task is of the kind that the scenario says, whatever its own file declares.
fn tasks<'a>(scenario: &Scenario, tree: &'a Tree) -> BTreeSet<(&'a str, TaskKind)> {
    let listed = |name| scenario.kinds.get(name).copied().unwrap_or(TaskKind::Action);
    let tasks = tree.nodes().filter_map(|node| match node.task()? {
        (name, kind) if kind != TaskKind::Composite && load::is_imported(node) && node.kind() != Kind::Consider => {
            Some((name, listed(name)))
        }
        written => Some(written),
    });
    tasks.collect()
}

fn missing<T>(task: &Task, field: &str, entries: &BTreeMap<String, T>, example: &str) -> Error {
    let Task { name, kind, .. } = task;
    let kind = if *kind == TaskKind::Targets { "task".into() } else { kind.to_string() };
    let error = Error::new(format!("the {kind} `{name}` was called, but `{field}` has no entry for it"));
    match entries.keys().find(|key| key.trim_end_matches(['?', '!']).eq_ignore_ascii_case(name)) {
        Some(key) => error.help(format!("write \"{name}\", not \"{key}\"")),
        None => error.help(format!("add one, such as \"{name}\": {example}")),
    }
}
