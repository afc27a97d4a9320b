//! Writes to the key whose name another key holds, which imported trees have.
//!
//! Keys become slots when a behavior is built, so such a write is a `switch` with a case for each key that a tree names.

use alloc::{collections::BTreeSet, format, string::String};

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{Diagnostic, NodeId},
    value::{Value, tokens},
};

use super::{
    data::{IndirectWrite, TreeData},
    node::NodeData,
};
use crate::{gather::Gather, limits};

impl TreeData {
    /// Gives each indirect write the cases that it lacks.
    pub(super) fn complete_indirect_writes(&mut self) {
        if self.project.indirect_writes.is_empty() {
            return;
        }
        let names = self.key_names();
        let writes = core::mem::take(&mut self.project.indirect_writes);
        if writes.len().saturating_mul(2 * names.len()) > limits::NODES as usize {
            let cause = "with a case for each key in each write to a key that another names";
            let problem = format!("the tree is larger than the node limit of {} nodes, {cause}", limits::NODES);
            return self.report.add(Diagnostic::error(problem));
        }
        for IndirectWrite { switch, pieces } in &writes {
            let NodeData { children, span, .. } = &mut self.nodes[switch.index()];
            let (default, span) = (children.pop(), *span);
            let value = |case: &NodeId| self.nodes[case.index()].settings.first()?.value.as_text().map(String::from);
            let known: BTreeSet<String> = self.nodes[switch.index()].children.iter().filter_map(value).gather();
            for name in names.difference(&known) {
                let assignment = pieces.join(&format!("{}", Value::Key(name.as_str().into())));
                let [mut case, mut set] =
                    [Kind::Case, Kind::Set].map(|kind| NodeData { span, ..NodeData::new(kind, "") });
                case.set("value", name.as_str());
                set.set("expression", Value::Expression(assignment.into()));
                let case = self.push(Some(*switch), case);
                self.push(Some(case), set);
            }
            self.nodes[switch.index()].children.extend(default);
        }
        self.project.indirect_writes = writes;
    }

    /// Every key and port that is named, as a tree's own and as the entry's.
    fn key_names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::<String>::new();
        for (node, setting) in self.nodes.iter().flat_map(|node| node.settings.iter().map(move |own| (node, own))) {
            let port = setting.key.as_deref().filter(|key| node.kind == Kind::Run && !key.starts_with("compat."));
            names.extend(port.map(String::from));
            match &setting.value {
                Value::Key(name) => _ = names.insert((**name).into()),
                Value::Expression(text) => names.extend(tokens::keys(text).map(String::from)),
                _ => {}
            }
        }
        let plain = names.iter().map(|name| name.strip_prefix('@').unwrap_or(name));
        plain.flat_map(|name| [name.into(), format!("@{name}")]).gather()
    }
}
