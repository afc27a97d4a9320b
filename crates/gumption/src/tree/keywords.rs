//! Keywords that came after version 1 of the format, and so never take a name from a game.
//!
//! Every format reads and writes such a node as it does a task. It becomes the built-in node if it has that node's
//! place and shape, and is a task again if the game turns out to bind its name.

use alloc::{format, string::String, vec::Vec};

use gumption_nodes::{Kind, planning::COST, random::WEIGHT};
use gumption_script::{
    diagnostic::{Excerpt, NodeId},
    value::{SettingSpec, Value, ValueType},
};

use super::{data::Tree, view::Node};
use crate::catalog::{self, Builtin};

impl Tree {
    /// Makes built-in nodes of the tasks that are written as those are.
    pub(crate) fn find_keywords(&mut self) {
        let named: Vec<_> = self.all_nodes().filter_map(|node| Some((node.id(), node.namesake()?))).collect();
        for (id, builtin) in named {
            if misfit(self.node(id), builtin).is_none() {
                let node = &mut self.data_mut().nodes[id.index()];
                (node.kind, node.name) = (builtin.kind(), "".into());
            }
        }
    }

    /// Makes tasks of the nodes with a later keyword for which `is_task` holds, and of their parts.
    #[doc(hidden)]
    pub fn release_keywords(&mut self, is_task: impl Fn(Node<'_>) -> bool) {
        let later = self.all_nodes().filter_map(|node| Some((node.id(), node.later_keyword()?, is_task(node))));
        for (id, builtin, is_task) in later.collect::<Vec<_>>() {
            let node = self.node(id);
            let is_orphan = || misplaced(node, builtin).is_some() && node.parent().and_then(Node::namesake).is_some();
            if is_task || is_orphan() {
                let (kind, name) = node.as_written();
                let (name, node) = (name.into(), &mut self.data_mut().nodes[id.index()]);
                (node.kind, node.name) = (kind, name);
            }
        }
    }

    /// Where a keyword can stand, a parent comes before its children.
    fn all_nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.data().next_id().0).map(|id| self.node(NodeId(id)))
    }
}

impl<'a> Node<'a> {
    /// What it is, if that has a later keyword.
    pub(crate) fn later_keyword(self) -> Option<&'static Builtin> {
        catalog::by_kind(self.kind()).filter(|builtin| !builtin.is_reserved)
    }

    /// Its kind and its name in a file.
    pub(crate) fn as_written(self) -> (Kind, &'a str) {
        match self.later_keyword() {
            Some(builtin) if self.children().len() == 0 => (Kind::Action, builtin.keyword()),
            Some(builtin) => (Kind::Custom, builtin.keyword()),
            None => (self.kind(), &self.data().name),
        }
    }

    /// The built-in node whose keyword this task has for a name.
    fn namesake(self) -> Option<&'static Builtin> {
        matches!(self.kind(), Kind::Action | Kind::Custom).then(|| catalog::by_later_keyword(&self.data().name))?
    }

    /// Why a task that is named like a built-in node is not that node.
    pub(crate) fn why_no_keyword(self) -> Option<String> {
        let builtin = self.namesake()?;
        Some(format!("the built-in `{}` {}", builtin.keyword(), misfit(self, builtin)?))
    }
}

/// What keeps a node from being the built-in one. It follows that one's keyword.
fn misfit(node: Node<'_>, builtin: &Builtin) -> Option<String> {
    let (specs, spec, children) = (builtin.settings(), builtin.spec, node.children().len());
    if spec.only_under.is_some() && builtin.children().contains(&children.min(1)) {
        // Under its own parent it can be nothing else, and the checker says best what is wrong with it.
        return misplaced(node, builtin);
    }
    if !builtin.children().contains(&children) {
        return Some(format!("takes {}", spec.children));
    }
    if spec.takes_label && node.written_label().is_none() {
        return Some("needs a `@label`".into());
    }
    if let Some((parts, _)) = spec.only_over
        && !node.children().any(|child| parts.contains(&child.as_written().1))
    {
        return Some(format!("needs a `{}` under it", parts[0]));
    }
    let mut given = Vec::new();
    let has_cost = node.parent().is_some_and(|parent| parent.kind() == Kind::Achieve);
    for setting in node.data().settings.iter().filter(|own| !(own.is(&WEIGHT) || (has_cost && own.is(&COST)))) {
        let own = match &setting.key {
            Some(_) => specs.iter().find(|spec| setting.is(spec)),
            None if builtin.flag(&setting.value).is_some() => continue,
            None => {
                specs.iter().find(|spec| builtin.positional() == Some(spec.name()) && !given.contains(&spec.name()))
            }
        };
        let fits = |own: &SettingSpec| match setting.value {
            Value::Key(_) | Value::Expression(_) => own.value_type != ValueType::Text,
            Value::Variable(_) => true,
            _ => own.value_type.accept(&setting.value).is_some(),
        };
        let is_formula = matches!(setting.value, Value::Expression(_) | Value::Variable(_));
        match (own, &setting.key) {
            (Some(own), _) if builtin.kind() == Kind::Effect && spec.positional == Some(own.name()) && !is_formula => {
                return Some("takes assignments, such as `$warm = true`".into());
            }
            (Some(own), _) if fits(own) => given.push(own.name()),
            (Some(own), _) => return Some(needs(own)),
            (None, Some(_)) if spec.targets.is_some() => {}
            (None, Some(key)) => return Some(format!("has no setting `{}`", Excerpt(key))),
            (None, None) => return Some("takes no such value".into()),
        }
    }
    let missing = specs.iter().find(|spec| spec.required && !given.contains(&spec.name()));
    missing.map(needs).or_else(|| misplaced(node, builtin))
}

fn needs(spec: &SettingSpec) -> String {
    format!("needs `{}` to be {}", spec.name, spec.value_type)
}

fn misplaced(node: Node<'_>, builtin: &Builtin) -> Option<String> {
    let (wholes, _) = builtin.spec.only_under?;
    let parent = node.parent().and_then(|parent| catalog::by_kind(parent.kind()));
    let is_in_place = parent.is_some_and(|parent| wholes.contains(&parent.keyword()));
    (!is_in_place).then(|| format!("stands only under `{}`", wholes.join("` or `")))
}
