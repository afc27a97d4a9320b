//! Turns one element into nodes: a task, a call of a subtree, or what a built-in node comes to.

use alloc::{boxed::Box, format, vec::Vec};

use gumption_nodes::{Kind, TaskKind, compat::LOOSE};
use gumption_script::diagnostic::{Excerpt, FOREIGN_ALLOW, NodeId};

use super::{
    builtins,
    lowering::{Lowered, Lowering},
    markup::{description, task_kind},
};
use crate::tree::Notes;

impl Lowering<'_, '_> {
    pub(super) fn lower(mut self, children: Vec<NodeId>) -> NodeId {
        let node = self.own_node(&children).unwrap_or_else(|refusal| self.invalid(refusal, children));
        let title = self.element.get("name").map(|title| title.text()).filter(|&title| title != self.name);
        let own = &mut self.data.nodes[node.index()].notes;
        let notes = *own.take().unwrap_or_default();
        let notes =
            Notes { title: title.map(Into::into).or(notes.title), description: description(self.element), ..notes };
        *own = (notes != Notes::default()).then(|| Box::new(notes));
        let node = self.with_conditions(node);
        if let Some(lints) = self.element.get(FOREIGN_ALLOW) {
            self.allow(node, lints.text());
        }
        node
    }

    fn own_node(&mut self, children: &[NodeId]) -> Lowered {
        let written = task_kind(self.element);
        if written.is_some() && self.element.get("ID").is_none() {
            return self.refuse("needs an `ID`");
        }
        if let Some(node) = builtins::lower(self, children) {
            return node.inspect(|&node| self.warn_of_unread_ports(node));
        }
        if children.is_empty() && self.name != self.tree && self.file.bare_trees.contains(self.name) {
            return self.subtree(self.name);
        }
        let kind = match written.or(self.data.project.tasks.get(self.name).copied()) {
            _ if !children.is_empty() => Kind::Custom,
            Some(TaskKind::Composite) => return self.refuse("is a control or a decorator, but has no child"),
            Some(TaskKind::Condition) => Kind::Condition,
            _ => Kind::Action,
        };
        let mut node = self.node(kind, self.name, &[]);
        node.settings.extend(self.ports().map(|port| port.setting(port.port())));
        node.set(LOOSE.name.clone(), true);
        Ok(self.data.push_over(node, children.into()))
    }

    /// A misspelt port of a built-in would leave its default in force.
    fn warn_of_unread_ports(&mut self, node: NodeId) {
        let takes_any = self.data.nodes[node.index()].kind == Kind::Run;
        for port in self.ports().filter(|port| !takes_any && !port.is_read.get() && !port.text().is_empty()) {
            let problem = format!("`{}` has no port `{}`, so that has no effect", self.name, Excerpt(port.name));
            self.data.report.add(self.file.document.error(port.name, problem).error_if(false));
        }
    }
}
