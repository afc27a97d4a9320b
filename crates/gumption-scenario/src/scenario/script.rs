//! Tasks that answer as a scenario says.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
};

use gumption::{
    Behavior, Blackboard, DynamicBinding, Kind, Next, Plain, Progress, Registry, Status, TaskKind, Tick, Tree, Value,
};

use super::{Answer, Cycle, Scenario};
use crate::{
    error::{Error, Result},
    load,
};

/// The context of scripted tasks.
pub(super) struct Script {
    results: BTreeMap<String, Cycle<Answer>>,
    scores: BTreeMap<String, Cycle<f64>>,
    offers: BTreeMap<String, Cycle<Vec<Value>>>,
    /// One count for each name, whatever the nodes and kinds that use it; and one more for its rounds of targets.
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
            let task = Task {
                name: name.into(),
                kind,
                count: *counts.entry((name, kind == TaskKind::Targets)).or_insert(next),
            };
            let binding = load::bind(&mut registry, name);
            match kind {
                TaskKind::Condition | TaskKind::Instant | TaskKind::Action if scenario.random.contains_key(name) => {
                    Self::bind_drawing(binding.dynamic([]).draws(), task, scenario.sure.contains_key(name))
                }
                TaskKind::Condition => {
                    binding.condition(move |script| script.result(&task, None).status == Status::Success)
                }
                TaskKind::Instant if scenario.sure.contains_key(name) => {
                    binding.instant(move |script, board| script.sure(&task, board))
                }
                TaskKind::Instant => {
                    binding.instant(move |script, board| script.result(&task, Some(board)).status == Status::Success)
                }
                TaskKind::Scorer => binding.scorer(move |script| script.score(&task)),
                TaskKind::Targets => binding.targets(move |script, index| script.target(&task, index)),
                // With no entry it is more likely a misspelt keyword, which building reports.
                TaskKind::Composite if !scenario.script.contains_key(name) => {}
                TaskKind::Composite => binding.composite(move |script, _, ()| script.next(&task)),
                _ => _ = binding.action(move |script, tick| script.act(&task, tick)),
            }
        }
        let (results, scores, offers) =
            (take(&mut scenario.script), take(&mut scenario.scores), take(&mut scenario.offers));
        (Self { results, scores, offers, calls: vec![0; counts.len()], mistake: None }, registry)
    }

    /// Binds a task that moves the agent's stream on as the game's would. Only a dynamic binding can draw.
    fn bind_drawing(binding: DynamicBinding<'_, Plain<Self>>, task: Task, is_sure: bool) {
        match task.kind {
            TaskKind::Condition => {
                binding.condition(move |script, _| script.result(&task, None).status == Status::Success)
            }
            TaskKind::Instant if is_sure => binding.instant(move |script, call| {
                script.sure(&task, &mut call.blackboard().expect("an instant has the blackboard"))
            }),
            TaskKind::Instant => binding.instant(move |script, call| {
                script.result(&task, call.blackboard().as_mut()).status == Status::Success
            }),
            _ => binding.action(
                move |script, call, ()| script.act(&task, call.tick().expect("an action has a tick")),
                |_, _, _: &mut ()| {},
            ),
        }
    }

    /// Finds the subtrees' keys that the answers write.
    pub(super) fn find_keys(&mut self, behavior: &Behavior<Plain<Self>>) {
        let mut outputs = BTreeMap::new();
        let answers = self.results.values_mut().flat_map(|answers| &mut answers.items);
        for entry in answers.flat_map(|answer| &mut answer.writes) {
            entry.output = *outputs.entry(entry.key.clone()).or_insert_with(|| behavior.subtree_key(&entry.key));
        }
    }

    /// Fails if a call since the last check had no good answer.
    pub(super) fn check(&mut self) -> Result<()> {
        self.mistake.take().map_or(Ok(()), Err)
    }

    /// Takes the task's next answer, and makes its writes.
    fn result(&mut self, task: &Task, board: Option<&mut Blackboard<'_>>) -> Answer {
        let call = self.count_call(task);
        let Some(answers) = self.results.get(&task.name) else {
            self.mistake.get_or_insert_with(|| missing(task, "script", &self.results, "\"S\""));
            return Status::Failure.into();
        };
        let answer = answers.nth(call).clone();
        let written = answer.check(task.kind, &task.name, &answers.location).and_then(|()| {
            board.into_iter().try_for_each(|board| answer.writes.iter().try_for_each(|entry| entry.write(board)))
        });
        self.mistake = self.mistake.take().or(written.err());
        answer
    }

    /// A sure instant needs no entry.
    fn sure(&mut self, task: &Task, board: &mut Blackboard<'_>) {
        if self.results.contains_key(&task.name) && self.result(task, Some(board)).status == Status::Failure {
            let why = format!("the instant `{}` is `sure`, so it cannot return F", task.name);
            self.mistake.get_or_insert(Error::at(&self.results[&task.name].location, why));
        }
    }

    fn act(&mut self, task: &Task, tick: &mut Tick<'_>) -> Progress {
        let answer = self.result(task, Some(&mut tick.blackboard()));
        if answer.reset {
            tick.request_reset();
        }
        match answer.status {
            Status::Success => Progress::Success,
            Status::Failure => Progress::Failure,
            Status::Running => Progress::Sleep(answer.sleep),
        }
    }

    fn next(&mut self, task: &Task) -> Next {
        let answer = self.result(task, None);
        answer.child.map_or(if answer.status == Status::Success { Next::Success } else { Next::Failure }, Next::Child)
    }

    fn score(&mut self, task: &Task) -> f64 {
        let call = self.count_call(task);
        let Some(scores) = self.scores.get(&task.name) else {
            self.mistake.get_or_insert_with(|| missing(task, "scores", &self.scores, "[0.5]"));
            return 0.0;
        };
        *scores.nth(call)
    }

    fn target(&mut self, task: &Task, index: usize) -> Option<Value> {
        self.calls[task.count] += u64::from(index == 0);
        if !self.offers.contains_key(&task.name) {
            self.mistake.get_or_insert_with(|| missing(task, "targets", &self.offers, r#"["orc", "rat"]"#));
        }
        // An agent from `start` may be half-way through its first round.
        self.offers.get(&task.name)?.nth(self.calls[task.count].saturating_sub(1)).get(index).cloned()
    }

    /// Counts a call, and returns how many came before it.
    fn count_call(&mut self, task: &Task) -> u64 {
        self.calls[task.count] += 1;
        self.calls[task.count] - 1
    }
}

/// An imported task is of the kind that the scenario says, whatever its own file declares.
pub(super) fn tasks<'a>(scenario: &Scenario, tree: &'a Tree) -> BTreeSet<(&'a str, TaskKind)> {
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
