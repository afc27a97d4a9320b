//! Is the [`Reader`] with which a node checks itself.

use alloc::{format, string::String};
use core::any::Any;

use gumption_nodes::{
    Kind, Rule, TaskKind,
    api::{KeyInfo, *},
};
use gumption_script::{
    diagnostic::{Excerpt, NodeId},
    value::Sort,
};

use super::{
    checker::Checker,
    settings::{Leeway, missing},
};
use crate::{
    catalog,
    tree::{
        Node, Setting,
        settings::{is_own, own_specs},
    },
};

struct NodeReader<'c, 'a> {
    checker: &'c mut Checker<'a>,
    node: Node<'a>,
    follow_call: &'c mut dyn FnMut(&mut Checker<'a>) -> Option<Callee>,
}

impl<'a> Checker<'a> {
    /// The node's meaning, unless it has an error.
    pub(super) fn check_node(
        &mut self,
        node: Node<'a>,
        follow_call: &mut dyn FnMut(&mut Self) -> Option<Callee>,
    ) -> Option<Rule> {
        let mut has_children = true;
        if let Some(builtin) = catalog::by_kind(node.kind()) {
            has_children = self.check_children(node, builtin) || node.kind() == Kind::Run;
            let is_named = builtin.spec.head == Head::Name;
            if builtin.spec.head != Head::NameOrValue && is_named == node.data().name.is_empty() {
                self.error(
                    node,
                    format!("`{}` {}", builtin.keyword(), if is_named { "needs a name" } else { "takes no name" }),
                );
                return None;
            }
        } else if node.kind() == Kind::Invalid {
            match node.name() {
                "" if self.tree.data().report.has_errors() => {}
                "" => self.error(node, "this node is invalid"),
                why => self.error(node, why),
            }
        } else if !self.check_task_shape(node) {
            return None;
        }
        let is_compat =
            |key: &str| key.get(.."compat.".len()).is_some_and(|start| start.eq_ignore_ascii_case("compat."));
        let is_imported = node.settings().any(|(key, _)| key.is_some_and(is_compat));
        let reader = &mut NodeReader { checker: self, node, follow_call };
        Rule::read(node.kind(), is_imported, reader).filter(|_| has_children)
    }
}

impl<'a> NodeReader<'_, 'a> {
    fn placed(&self, child: Option<usize>, problem: Diagnostic) -> Diagnostic {
        let node = child.map_or(self.node, |index| self.child_node(index));
        problem.at(node.position()).on(node.id())
    }

    fn child_node(&self, index: usize) -> Node<'a> {
        self.checker.tree.node(self.node.data().children[index])
    }

    fn parent_site(&self) -> Option<u32> {
        self.checker.plan.nodes[self.checker.site as usize].parent
    }
}

fn keyword(node: Node<'_>) -> &'static str {
    catalog::by_kind(node.kind()).map_or("", |builtin| builtin.keyword())
}

fn name(node: Node<'_>) -> &str {
    node.subject().unwrap_or(&node.data().name)
}

impl Reader for NodeReader<'_, '_> {
    fn keyword(&self) -> &'static str {
        keyword(self.node)
    }

    fn children(&self) -> usize {
        self.node.children().len()
    }

    fn child(&self, index: usize) -> Option<(&'static str, &str)> {
        let child = Some(self.child_node(index)).filter(|child| child.kind() != Kind::Invalid)?;
        Some((keyword(child), name(child)))
    }

    fn parent(&self) -> Option<&dyn Any> {
        Some(self.checker.plan.rule(self.parent_site()?).plain())
    }

    fn is_first_with(&mut self, text: String) -> bool {
        self.parent_site().is_none_or(|parent| self.checker.siblings.insert((parent, text)))
    }

    fn settings(&mut self) -> Option<Settings> {
        let (node, specs, builtin) = (self.node, own_specs(self.node), catalog::by_kind(self.node.kind()));
        if node.data().settings.is_empty() && specs.iter().all(|spec| !spec.required && spec.default.is_none()) {
            return Some(Settings { specs, values: alloc::vec::Vec::new() });
        }
        // A later keyword is written as a task is, since a game may have one of its name.
        let leeway =
            if builtin.is_some_and(|builtin| !builtin.is_reserved) { Leeway::BareValues } else { Leeway::None };
        let is_meant = |setting: &Setting| node.task().is_none() || is_own(node, setting);
        let values = self.checker.check_settings(node, specs, leeway, is_meant);

        let may_be_live = |name: &str| {
            let is_positional = |spec: &Spec| spec.head != Head::Value && spec.positional == Some(name);
            builtin.is_some_and(|builtin| is_positional(builtin.spec) || builtin.spec.live.contains(&name))
        };
        let mut is_fixed = true;
        for (spec, given) in specs.iter().zip(values.iter().flatten()) {
            if matches!(given, Some(Given::Live(_))) && !may_be_live(spec.name()) {
                self.checker
                    .error(node, format!("`{}` cannot change while the tree runs, so it cannot read a key", spec.name));
                is_fixed = false;
            }
        }
        let values = values.filter(|_| is_fixed);
        if values.is_none() {
            // What is wrong with its task does not depend on its own settings.
            self.task();
        }
        Some(Settings { specs, values: values? })
    }

    fn child_setting(&mut self, index: usize, spec: &SettingSpec) -> Option<Option<Given>> {
        let child = self.child_node(index);
        let setting = child.data().settings.iter().find(|setting| setting.is(spec));
        setting.map_or(Some(None), |setting| self.checker.check_value(child, spec, setting).map(Some))
    }

    fn report(&mut self, child: Option<usize>, problem: Diagnostic) {
        self.checker.report.add(self.placed(child, problem));
    }

    fn report_shape(&mut self, child: Option<usize>, problem: Diagnostic) {
        self.checker.shape_error(self.placed(child, problem));
    }

    fn report_missing(&mut self, spec: &SettingSpec) {
        self.checker.report.add(missing(self.node, spec));
    }

    fn script(&mut self, given: &Given) -> u32 {
        self.checker.script_of(given.clone())
    }

    fn sort_of_script(&self, script: u32) -> Option<Sort> {
        self.checker.plan.scripts[script as usize].sort
    }

    fn live_setting(&mut self, spec: &SettingSpec) -> u32 {
        self.checker.live_setting(spec)
    }

    fn key(&self, slot: u32) -> &KeyInfo {
        &self.checker.plan.keys.keys[slot as usize]
    }

    fn hidden_key(&mut self, name: &str, value_type: ValueType) -> u32 {
        self.checker.hidden_key(name, value_type)
    }

    fn writes(&mut self, slot: u32) {
        self.checker.traffic.entry(slot).or_default().written.push(ValueType::Any);
    }

    fn name(&self) -> &str {
        name(self.node)
    }

    fn signal(&mut self, name: &str, is_queued: bool) -> u32 {
        self.checker.signal(name, is_queued)
    }

    fn timer(&mut self, name: &str, is_shared: bool) -> Option<Timer> {
        let timer = self.checker.timer(name, is_shared);
        if timer.offset.is_some() != is_shared {
            let problem = format!("the cooldown `{}` is `shared` in one place and not in another", Excerpt(name));
            self.checker.error(self.node, problem);
            return None;
        }
        Some(timer)
    }

    fn shares(&mut self) -> u32 {
        self.checker.claims_key()
    }

    fn labelled(&mut self) -> Option<(&'static str, NodeId)> {
        let Checker { labels, instances, instance, report, .. } = &*self.checker;
        let (subtree, label) = (instances[*instance].subtree.index(), self.node.written_label().unwrap_or(""));
        if let Some(&node) = labels.get(&(subtree, label)) {
            return Some((keyword(self.checker.tree.node(node)), node));
        }
        let others = labels.range((subtree, "")..(subtree + 1, "")).map(|(&(_, label), _)| label);
        let problem = Diagnostic::error(format!("no node of this tree has the label `@{}`", Excerpt(label)));
        self.report(None, problem.correcting(label, report.nearest(label, others)));
        None
    }

    fn has_task(&self) -> bool {
        self.node.task().is_some()
    }

    fn task(&mut self) -> Option<(TaskKind, u32)> {
        self.checker.check_task(self.node)
    }

    fn callee(&mut self) -> Option<Callee> {
        (self.follow_call)(self.checker)
    }
}
