//! Tasks that answer as the user has set them.

use std::collections::{BTreeMap, BTreeSet};

use gumption::{Cue, Kind, Next, Node, Plain, Question, Registry, Status, TaskKind, Tree, Value};
use serde::Deserialize;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Answer {
    Success,
    Failure,
    Running,
    /// These two are what a custom node can act as.
    Sequence,
    Selector,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct Answers {
    results: BTreeMap<String, Answer>,
    scores: BTreeMap<String, f64>,
}

/// The context of a trial's tasks.
pub(super) struct TrialContext {
    pub answers: Answers,
    pub targets: BTreeMap<String, Vec<Value>>,
    /// What scorers have answered. A trace has only what their curves made of it.
    pub scored: Vec<(String, f64)>,
}

impl TrialContext {
    pub(super) fn new(targets: BTreeMap<String, Vec<Value>>) -> Self {
        Self { answers: Answers::default(), targets, scored: Vec::new() }
    }

    fn is(&self, task: &str, answer: Answer) -> bool {
        self.answers.results.get(task) == Some(&answer)
    }

    fn act(&self, task: &str) -> Status {
        match self.answers.results.get(task) {
            Some(Answer::Success) => Status::Success,
            Some(Answer::Failure) => Status::Failure,
            _ => Status::Running,
        }
    }

    fn score(&mut self, task: &str) -> f64 {
        let score = self.answers.scores.get(task).copied().unwrap_or(0.0);
        self.scored.push((task.into(), score));
        score
    }

    fn pick(&self, task: &str, question: &Question) -> Next {
        match (question.cue, self.is(task, Answer::Selector)) {
            (Cue::Succeeded(child), false) | (Cue::Failed(child), true) if child + 1 < question.children => {
                Next::Child(child + 1)
            }
            (Cue::Succeeded(_), _) => Next::Success,
            (Cue::Failed(_), _) => Next::Failure,
            _ => Next::Child(0),
        }
    }
}

/// The tasks that the entry reaches, once each. As in a scenario, an imported name is of one kind everywhere.
pub(super) fn tasks(tree: &Tree) -> Vec<(String, TaskKind)> {
    let mut unreached: BTreeMap<_, _> = tree.subtrees().map(|subtree| (subtree.name(), subtree.root())).collect();
    let (mut pending, mut tasks, mut seen) = (vec![tree.main().root()], Vec::new(), BTreeSet::new());
    let mut imported = BTreeMap::new();
    while let Some(node) = pending.pop() {
        pending.extend(node.children().rev());
        if node.kind() == Kind::Run {
            pending.extend(unreached.remove(node.name()));
        }
        let Some((name, mut kind)) = node.task() else { continue };
        if is_imported_leaf(node) {
            kind = *imported.entry(name).or_insert(kind);
        }
        if seen.insert((name, kind)) {
            tasks.push((name.into(), kind));
        }
    }
    tasks
}

pub(super) fn is_imported_leaf(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Condition | Kind::Instant | Kind::Action)
        && node.setting("compat.loose") == Some(&Value::Bool(true))
}

pub(super) fn registry(tasks: &[(String, TaskKind)], sure: &BTreeSet<&str>) -> Registry<Plain<TrialContext>> {
    let mut registry = Registry::<Plain<TrialContext>>::new();
    for (name, kind) in tasks.iter().cloned() {
        let binding = registry.bind(&format!("`{name}`")).ignore_settings();
        match kind {
            TaskKind::Condition => binding.condition(move |context| context.is(&name, Answer::Success)),
            TaskKind::Instant if sure.contains(&*name) => binding.instant(|_, _| ()),
            TaskKind::Instant => binding.instant(move |context, _| context.is(&name, Answer::Success)),
            TaskKind::Scorer => binding.scorer(move |context| context.score(&name)),
            TaskKind::Targets => binding.targets(move |context, index| context.targets.get(&name)?.get(index).cloned()),
            TaskKind::Composite => {
                binding.composite(move |context, question, (): &mut ()| context.pick(&name, question))
            }
            _ => _ = binding.action(move |context, _| context.act(&name)),
        }
    }
    registry
}
