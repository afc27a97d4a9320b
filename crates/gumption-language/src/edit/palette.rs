//! The nodes that can be added.

use std::{collections::HashSet, path::Path};

use gumption::{Builtin, Kind, Manifest, TaskKind, TaskSpec, Value};
use gumption_script::value::quoting::Name;

use super::{
    file::{File, split_lines},
    form::TREE_HELP,
    keywords::{self, free_name},
    request::NewNode,
    words::{Words, kind_of},
};
use crate::{
    file::{name_for_main, relative},
    project::Project,
    syntax::{LineKind, Role},
};

/// Something to add.
#[derive(Debug)]
pub struct Entry {
    /// What the palette shows.
    pub label: String,
    /// What is added.
    pub node: NewNode,
    /// What it reads as. A `tree` or a `use` line is no node.
    pub kind: Option<Kind>,
    /// What it does.
    pub help: String,
    /// The heading that it is listed under.
    pub group: &'static str,
    /// Whether other nodes can be wrapped in it.
    pub wraps: bool,
}

/// A file of the project that this one does not use yet.
#[derive(Debug)]
pub struct Neighbour {
    /// As a `use` line would name it.
    pub path: String,
    /// The names of its trees.
    pub trees: Vec<String>,
}

impl Entry {
    fn new(line: &str, kind: Option<Kind>, help: impl Into<String>, group: &'static str) -> Self {
        Self { label: line.into(), node: line.into(), kind, help: help.into(), group, wraps: false }
    }

    fn task(name: &str, kind: TaskKind, help: &str) -> Self {
        let (line, wraps) = (spell_task(name, kind), kind == TaskKind::Composite);
        let entry = |kind| Self { wraps, ..Self::new(&line, Some(kind), help, "Your game") };
        match kind {
            TaskKind::Condition => entry(Kind::Condition),
            TaskKind::Instant => entry(Kind::Instant),
            TaskKind::Scorer => entry(Kind::Consider),
            TaskKind::Composite => entry(Kind::Custom),
            TaskKind::Targets => Self { label: format!("option each={name}"), ..entry(Kind::Option) },
            _ => entry(Kind::Action),
        }
    }

    fn builtin(builtin: &Builtin) -> Self {
        let (keyword, most_children) = (builtin.keyword(), *builtin.children().end());
        let group = match keyword {
            "utility" | "option" | "consider" => "Utility",
            "states" | "state" | "to" | "enter" | "exit" | "leave" => "States",
            "plan" | "achieve" | "effect" => "Planning",
            "key" => "Trees",
            _ if most_children > 1 || keywords::is_part(keyword) => "Composites",
            _ if most_children == 1 => "Decorators",
            _ => "Leaves",
        };
        let wraps = most_children > 0 && (group != "States" || keyword == "states");
        Self {
            label: keyword.into(),
            wraps,
            ..Self::new(&keywords::starter(keyword), Some(builtin.kind()), builtin.help(), group)
        }
    }
}

/// How a line calls a task.
pub(super) fn spell_task(name: &str, kind: TaskKind) -> String {
    let call = TaskSpec::spell_call(kind, name);
    if kind == TaskKind::Targets { format!("option name {call} into=$target") } else { call }
}

/// The files that one could use without closing a circle, and does not use yet.
pub fn neighbours(project: &Project, path: &Path) -> Vec<Neighbour> {
    let (used, users) = (project.with_used(path), project.with_users(path));
    let neighbour = |other: &Path| {
        // A whole project's syntax is not needed for these few lines.
        let may_be_tree =
            |line: &&str| line.trim_start().get(..4).is_some_and(|word| word.eq_ignore_ascii_case("tree"));
        let headings =
            split_lines(project.text(other)?).filter(may_be_tree).filter(|line| kind_of(line) == LineKind::Tree);
        let names = headings.filter_map(|line| Words::read(line, false).note(Role::Name));
        let trees = names.map(|name| if name == "main" { name_for_main(other) } else { name }).collect();
        Some(Neighbour { path: relative(path, other)?, trees })
    };
    project.paths().filter(|other| !used.contains(other) && !users.contains(other)).filter_map(neighbour).collect()
}

/// What any file can have: the game's tasks and the built-in nodes.
pub fn catalog(manifest: Option<&Manifest>) -> Vec<Entry> {
    let tasks =
        manifest.map_or(&[][..], Manifest::tasks).iter().map(|task| Entry::task(task.name(), task.kind(), task.doc()));
    tasks.chain(Builtin::all().iter().map(Entry::builtin)).collect()
}

impl File<'_> {
    /// What this file can have besides the [`catalog`]: tasks that only it names, trees, and its neighbours.
    pub fn entries(&self, neighbours: &[Neighbour]) -> Vec<Entry> {
        let mut known: HashSet<_> = self.known_tasks().iter().map(|task| task.name()).collect();
        let tasks = self.branches().filter_map(|branch| branch.node?.task()).filter(|(name, _)| known.insert(name));
        let mut entries: Vec<_> = tasks
            .map(|(name, kind)| Entry::task(name, kind, &format!("Your game's {kind}, known only from this file.")))
            .collect();

        let trees: Vec<_> = self.tree.subtrees().filter(|tree| tree.position().is_some()).collect();
        let is_taken = |name: &str| trees.iter().any(|tree| tree.name() == name);
        let line = format!("tree {}", free_name(&format!("tree_{}", trees.len() + 1), is_taken));
        entries.push(Entry { label: "tree".into(), ..Entry::new(&line, None, TREE_HELP, "Trees") });
        let run = |name: &str, help, group| Entry::new(&format!("run {}", Name(name)), Some(Kind::Run), help, group);
        for tree in &trees {
            let entry = run(tree.name(), format!("Runs the tree {}.", tree.name()), "Trees");
            entries
                .push(Entry { label: tree.title().map_or(entry.label, |title| format!("run \"{title}\"")), ..entry });
        }
        if neighbours.is_empty() {
            entries.push(Entry::new(
                "use",
                None,
                "Lets this file run the trees of another. None is left to use.",
                "Other files",
            ));
        }
        for Neighbour { path, trees } in neighbours {
            let help = format!("Lets this file run the trees of {path}.");
            entries.push(Entry::new(&format!("use {}", Value::from(&**path)), None, help, "Other files"));
            for name in trees.iter().filter(|name| !is_taken(name)) {
                let mut entry =
                    run(name, format!("Runs the tree {name} of {path}, and adds the `use` line."), "Other files");
                entry.node.needs = Some(path.clone());
                entries.push(entry);
            }
        }
        entries
    }
}
