//! Checks what stands under what.

use alloc::format;

use gumption_nodes::{
    Kind, Rule, TaskKind,
    api::{Callee, ChildLimit, Children, Effect},
    compat::LOOSE,
    run::Run,
};
use gumption_script::diagnostic::{Diagnostic, Fix, Lint};

use super::checker::{Checker, Purpose, error};
use crate::{
    catalog::{self, Builtin},
    tree::{Node, nav2},
};

impl<'a> Checker<'a> {
    pub(super) fn check_children(&mut self, node: Node<'_>, builtin: &Builtin) -> bool {
        let (wanted, count) = (builtin.spec.children, node.children().len());
        let (help, fix) = match (wanted, count) {
            _ if builtin.children().contains(&count) => return true,
            (Children::None, _) => (OUTDENT, Some(Fix::FlattenChildren)),
            (Children::One | Children::NoneOrOne, 2..) => ("put them under a `sequence`", Some(Fix::GroupChildren)),
            _ => (builtin.help(), None),
        };
        self.shape_error(
            error(node, format!("`{}` takes {wanted}, but has {count}", builtin.keyword()))
                .with_help(help)
                .with_fixes(fix),
        );
        false
    }

    /// Some nodes only make sense under certain others.
    pub(super) fn check_place(&mut self, node: Node<'_>) {
        let parent = node.parent().map(Node::kind);
        // A custom node may be a misspelt keyword, which is reported.
        let is_doubtful = parent == Some(Kind::Custom) && (self.report.has_errors() || self.tasks.is_none());
        if is_doubtful || parent == Some(Kind::Invalid) || node.kind() == Kind::Invalid {
            return;
        }
        let [parent, own] = [parent, Some(node.kind())].map(|kind| Some(catalog::by_kind(kind?)?.spec));
        let stray = parent
            .and_then(|parent| parent.only_over)
            .filter(|(parts, _)| own.is_none_or(|own| !parts.contains(&own.keyword)));
        let astray = own
            .and_then(|own| own.only_under)
            .filter(|(wholes, _)| parent.is_none_or(|parent| !wholes.contains(&parent.keyword)));
        if let Some(message) = stray.map(|(_, message)| message).or(astray.map(|(_, message)| message)) {
            self.shape_error(error(node, message));
        }
    }

    /// Some branches may only ask, or must end at once.
    pub(super) fn check_effect(&mut self, node: Node<'_>, rule: Option<&Rule>, limit: ChildLimit) {
        let of_task = |kind| match kind {
            TaskKind::Condition => Effect::Asks,
            TaskKind::Instant => Effect::Instant,
            _ => Effect::Lasts,
        };
        let effect = match (rule, catalog::by_kind(node.kind()), node.task()) {
            (Some(Rule::Task(task)), ..) => of_task(task.kind),
            (Some(Rule::Run(Run(Callee::Recursive { .. }))), ..) => Effect::Lasts,
            (_, Some(builtin), _) => builtin.spec.effect,
            // Its kind will come from the game.
            (.., Some((_, TaskKind::Action))) if node.setting(LOOSE.name()).is_some() => Effect::Asks,
            (.., task) => task.map_or(Effect::Asks, |(_, kind)| of_task(kind)),
        };
        if effect > limit.effect {
            self.shape_error(error(node, format!("`{}` cannot stand here: {}", node.name(), limit.rule)));
        }
    }

    /// Checks the children of a node that is not built in. Says whether its task is worth a look.
    pub(super) fn check_task_shape(&mut self, node: Node<'a>) -> bool {
        let is_bound = self.purpose == Purpose::Restore
            || self.tasks.as_ref().is_some_and(|tasks| tasks.has_composite(node.name()));
        match (node.kind() == Kind::Custom, node.children().len()) {
            (true, _) if !is_bound => {
                self.linted(node, Lint::UnknownTask, |this| this.report_custom(node));
                return false;
            }
            (true, 0) => {
                self.shape_error(error(node, format!("`{}` takes at least one child, but has 0", node.name())))
            }
            (false, 1..) => self.shape_error(task_with_children(node)),
            _ => {}
        }
        true
    }

    fn report_custom(&mut self, node: Node<'a>) {
        let name = node.name();
        let is_imported = node.setting(LOOSE.name()).is_some();
        if !is_imported && self.tasks.as_ref().is_some_and(|tasks| tasks.has(name)) {
            return self.shape_error(task_with_children(node));
        }
        if !self.unknown.insert((name, None)) {
            return;
        }
        if let Some(advice) = nav2::advice(name).filter(|_| is_imported && self.tree.data().project.is_open) {
            let problem = error(node, format!("`{name}` is one of Nav2's nodes, which gumption does not have"));
            return self.shape_error(problem.error_if(self.tasks.is_some()).with_help(advice));
        }
        // Another format's `Cooldown` is the game's own node. In `.bt`, `cooldwon` is a slip.
        let (near, message) = if is_imported {
            (None, format!("`{name}` is a composite or decorator of the game's own"))
        } else {
            let parents =
                Builtin::all().iter().filter(|builtin| builtin.is_reserved && builtin.spec.children != Children::None);
            let near = self.report.nearest(name, parents.map(|builtin| builtin.keyword()));
            (near, format!("`{name}` has children, but is not a built-in composite or decorator"))
        };
        let problem = error(node, message).correcting(name, near).error_if(near.is_some() || self.tasks.is_some());
        let help = node.why_no_keyword().filter(|_| !is_imported);
        self.shape_error(problem.with_help(
            help.unwrap_or_else(|| "the game must bind it as a composite, or rewrite it into built-in nodes".into()),
        ));
    }
}

const OUTDENT: &str = "to run them one after another, line them up under a `sequence`";

fn task_with_children(node: Node<'_>) -> Diagnostic {
    error(node, format!("the task `{}` cannot have children", node.name()))
        .with_help(OUTDENT)
        .with_fixes([Fix::FlattenChildren])
}
