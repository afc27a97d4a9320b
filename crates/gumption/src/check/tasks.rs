//! Checks each use of a task against the game's manifest.

use alloc::{format, vec::Vec};

use gumption_nodes::{Kind, TaskKind, api::Given, compat::LOOSE};
use gumption_script::{
    diagnostic::{Diagnostic, Fix, Lint},
    value::{SettingSpec, ValueType, quoting::Name},
};

use super::{
    checker::{Checker, Purpose, error},
    plan::Use,
    settings::Leeway,
};
use crate::{
    catalog::{self, Builtin},
    task::{Input, LiveInput, TaskSpec},
    tree::{
        Node, Setting,
        settings::{for_task, is_own},
        spelling::TaskUse,
    },
};

impl<'a> Checker<'a> {
    pub(super) fn check_task_names(&mut self) {
        let Some(tasks) = &self.tasks else { return };
        for (index, spec) in tasks.specs.iter().enumerate() {
            let name = spec.name();
            if catalog::is_reserved(&spec.bound_as) {
                let written = TaskUse(spec.kind, name);
                let error = Diagnostic::error(format!("a task is bound as `{name}`, which is a keyword"));
                self.report.add(error.with_help(format!(
                    "rename it, or quote it: bind it as \"`{name}`\" and write {written} in trees"
                )));
            } else if tasks.find(name, spec.kind) != Some(index) {
                self.report.add(Diagnostic::warning(format!(
                    "the {} `{name}` is bound twice, and the first is used",
                    spec.kind
                )));
            }
        }
    }

    /// The kind of the task that the node calls, and the index of this use.
    pub(super) fn check_task(&mut self, node: Node<'a>) -> Option<(TaskKind, u32)> {
        let (name, written) = node.task()?;
        if self.purpose != Purpose::Restore {
            return self.check_use(node, name, written);
        }
        let report = core::mem::take(&mut self.report);
        let found = self.check_use(node, name, written).unwrap_or_else(|| {
            self.check_unknown_settings(node);
            self.add_use(written, Use { node: node.id(), task: None, inputs: Vec::new() })
        });
        self.report = report;
        Some(found)
    }

    fn check_use(&mut self, node: Node<'a>, name: &'a str, written: TaskKind) -> Option<(TaskKind, u32)> {
        if name.is_empty() {
            self.error(node, format!("this {written} has no name"));
            return None;
        }
        let Some(tasks) = &self.tasks else {
            self.check_unknown_settings(node);
            return None;
        };
        let Some(index) = tasks.find(name, written) else {
            self.check_unknown_settings(node);
            self.linted(node, Lint::UnknownTask, |this| this.report_unbound(node, name, written));
            return Some(self.add_use(written, Use { node: node.id(), task: None, inputs: Vec::new() }));
        };
        let spec = &tasks.specs[index];
        let is_loose = node.has_flag(LOOSE.name());
        let may_differ = is_loose && spec.kind.is_leaf() && written.is_leaf();
        if spec.kind != written && !may_differ {
            let problem = error(node, format!("`{name}` is bound as {}, but is used as {}", a(spec.kind), a(written)));
            let problem =
                problem.with_help(format!("write `{}`", TaskUse(spec.kind, name))).with_fixes(call(node, spec));
            self.linted(node, Lint::WrongKind, |this| this.report.add(problem));
            return None;
        }
        let leeway = if is_loose { Leeway::UnknownKeys } else { Leeway::BareValues };
        let mut inputs = Vec::with_capacity(spec.settings.len());
        if spec.ignores_settings && spec.settings.is_empty() {
            let scripts = self.check_unknown_settings(node);
            self.plan.ignored_settings.extend((!scripts.is_empty()).then_some((self.site, scripts)));
        } else {
            let written = spec.takes_any.then(|| settings_as_written(node));
            let settings = written.as_ref().unwrap_or(&spec.settings);
            let check = |this: &mut Self| this.check_settings(node, settings, leeway, |own| !is_own(node, own));
            let given = self.linted(node, Lint::WrongSetting, check).unwrap_or_else(|| {
                self.check_unknown_settings(node);
                None
            })?;
            inputs.extend(
                given.into_iter().zip(settings).map(|(given, setting)| self.input(given, setting, spec.kind, is_loose)),
            );
        }
        Some(self.add_use(spec.kind, Use { node: node.id(), task: Some(index), inputs }))
    }

    fn input(&mut self, given: Option<Given>, spec: &SettingSpec, kind: TaskKind, is_loose: bool) -> Input {
        match given {
            None => Input::Fixed(None),
            Some(Given::Fixed(value)) => Input::Fixed(Some(value)),
            Some(Given::Live(script)) => Input::Live(LiveInput {
                script,
                setting: self.live_setting(spec),
                fallback: (!spec.required).then(|| spec.default.clone()),
                stash: (kind == TaskKind::Action).then(|| self.hidden_key(&spec.name, ValueType::Any)),
                is_loose,
            }),
        }
    }

    fn report_unbound(&mut self, node: Node<'a>, name: &'a str, kind: TaskKind) {
        if let Some(tasks) = &self.tasks
            && self.unknown.insert((name, Some(kind)))
        {
            let leaves = Builtin::all().iter().filter(|_| kind == TaskKind::Action).map(|builtin| builtin.keyword());
            let near = self.report.nearest(name, tasks.specs.iter().map(TaskSpec::name).chain(leaves));
            let near = near.filter(|&near| near != name);
            let problem = error(node, format!("the {kind} `{name}` is not bound"));
            let problem = match near.and_then(|near| call(node, &tasks.specs[tasks.find(near, kind)?])) {
                Some(fix) => problem.suggesting(near).with_fixes([fix]),
                None => problem.correcting(name, near),
            };
            let problem = if self.subtrees.contains_key(name) {
                let run = is_leaf(node).then(|| Fix::Replace(format!("run {}", Name(name))));
                problem.with_help(format!("to run the tree, write `run {name}`")).with_fixes(run)
            } else {
                node.why_no_keyword().into_iter().fold(problem, Diagnostic::with_help)
            };
            self.report.add(problem.error_if(self.purpose != Purpose::Build { allow_unbound: true }));
        }
    }

    fn add_use(&mut self, kind: TaskKind, task_use: Use) -> (TaskKind, u32) {
        self.plan.uses.push(task_use);
        (kind, self.plan.uses.len() as u32 - 1)
    }
}

/// Declares just the settings that a node has. A bare value is called by its number.
fn settings_as_written(node: Node<'_>) -> Vec<SettingSpec> {
    let spec = |(number, setting): (usize, &Setting)| SettingSpec {
        name: setting.key.as_deref().map_or_else(|| format!("#{number}"), Into::into).into(),
        value_type: ValueType::Any,
        required: false,
        default: None,
        doc: "".into(),
    };
    (1..).zip(for_task(node)).map(spec).collect()
}

/// Whether the node's first word is its task.
fn is_leaf(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Condition | Kind::Instant | Kind::Action)
}

/// Has a leaf call this task, with the mark of its kind.
fn call(node: Node<'_>, task: &TaskSpec) -> Option<Fix> {
    (is_leaf(node) && task.kind.is_leaf()).then(|| Fix::Replace(format!("{}", TaskUse(task.kind, task.name()))))
}

fn a(kind: TaskKind) -> alloc::string::String {
    match kind {
        TaskKind::Targets => "targets".into(),
        TaskKind::Action | TaskKind::Instant => format!("an {kind}"),
        _ => format!("a {kind}"),
    }
}
