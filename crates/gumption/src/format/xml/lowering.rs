//! An element on its way to being nodes, and the means of making them.

use alloc::{collections::BTreeSet, format, string::String, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{ALLOW, Excerpt, NodeId, Span},
    value::{DECIMAL_POINT, Value, has_decimal_comma},
};

use super::{
    markup::{Attribute, Document, Element, task_kind},
    ports::{self, AUTOREMAP},
};
use crate::{
    format::unconverted,
    tree::{NodeData, Setting, TreeData},
};

pub(super) const LATE: &[&str] = &["reactive", "compat.late"];

pub(super) struct File<'a> {
    pub document: &'a Document<'a>,
    /// The trees that a tag of their name calls.
    pub bare_trees: BTreeSet<&'a str>,
    /// The names that it uses as blackboard entries, and so are no enums.
    pub entries: BTreeSet<&'a str>,
}

/// Why an element cannot be used. It is an error only for the trees that reach it.
pub(super) struct Refusal(pub Span, pub String);

pub(super) type Lowered<T = NodeId> = Result<T, Refusal>;

/// A whole number in a port.
pub(super) enum Whole {
    Fixed(i64),
    /// A key or a variable.
    Later(Value),
}

pub(super) struct Lowering<'a, 'd> {
    pub file: &'a File<'a>,
    pub element: &'a Element<'a>,
    /// Its type: the tag, or the `ID` of a tag that only gives a kind.
    pub name: &'a str,
    pub span: Span,
    pub tree: &'d str,
    pub data: &'d mut TreeData,
}

impl<'a, 'd> Lowering<'a, 'd> {
    pub(super) fn new(file: &'a File<'a>, element: &'a Element<'a>, tree: &'d str, data: &'d mut TreeData) -> Self {
        let (name, span) = match task_kind(element).and(element.get("ID")) {
            Some(id) => (id.text(), id.span),
            None => (element.tag, file.document.source.span_of(element.tag)),
        };
        Self { file, element, name, span, tree, data }
    }

    pub(super) fn invalid(&mut self, Refusal(span, why): Refusal, children: Vec<NodeId>) -> NodeId {
        let bad = self.element.attributes.iter().find(|own| own.span == span);
        let bad_value = |keyword, setting, rest| Some(unconverted::with_bad_value(keyword, setting, bad?.text(), rest));
        let line = match (self.name, bad.map(|port| port.name)) {
            ("Repeat", Some("num_cycles")) => bad_value("repeat", "count", " until=failure compat.last_result"),
            (_, Some("num_attempts")) => bad_value("repeat", "count", " until=success compat.last_result"),
            ("Sleep", Some("msec")) => bad_value("wait", "duration", ""),
            ("Timeout", Some("msec")) => bad_value("timeout", "duration", ""),
            _ => None,
        };
        // A bad condition stands over its element's own node.
        let condition = bad.filter(|own| own.name.starts_with('_'));
        let ports = condition.into_iter().chain(self.ports().filter(|_| condition.is_none()));
        let ports = ports.map(|port| (port.name, port.text().into()));
        let line = line.unwrap_or_else(|| unconverted::as_written(&why, self.name, ports));
        self.data.push_over(unconverted::with_line(&why, Some(span), line), children)
    }

    /// The attributes that are not the library's or an editor's.
    pub(super) fn ports(&self) -> impl Iterator<Item = &'a Attribute<'a>> + use<'a> {
        let is_port = |name: &str| !name.starts_with('_') && name != "name" && name != "ID";
        let id = self.element.get("ID").filter(|_| self.name != self.element.tag || self.is("SubTree"));
        let id = id.map(|id| id.name);
        self.element.attributes.iter().filter(move |own| is_port(own.name) && Some(own.name) != id)
    }

    pub(super) fn subtree(&mut self, name: &str) -> Lowered {
        let autoremap = AUTOREMAP.into_iter().try_fold(false, |any, port| Ok(any || self.flag(port, false)?))?;
        let is_version_3 = self.file.document.is_version_3;
        let names_keys = is_version_3 && !self.is("SubTreePlus");
        let is_shared = names_keys && self.flag("__shared_blackboard", false)?;
        let mut node = self.node(Kind::Run, name, &[]);
        for port in self.ports().filter(|port| !names_keys || !port.text().is_empty()) {
            let value = match port.literal() {
                _ if !is_version_3 => ports::argument(port.name, &port.value),
                text if names_keys && text.unquoted().as_text().is_some() => Value::Key(port.text().into()),
                other => other,
            };
            if !is_shared {
                node.settings.push(port.setting(value));
            } else if value != Value::Key(port.name.into()) {
                self.warn(&format!(
                    "shares its caller's blackboard, so its port `{}` has no effect",
                    Excerpt(port.name)
                ));
            }
        }
        node.set("compat.ports", true);
        if autoremap {
            node.set("compat.autoremap", true);
        }
        if autoremap && is_version_3 {
            node.set("compat.remap_all", true);
        }
        Ok(self.data.push(None, node))
    }

    pub(super) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub(super) fn node(&self, kind: Kind, name: &str, flags: &[&'static str]) -> NodeData {
        let mut node = NodeData { span: Some(self.span), ..NodeData::new(kind, name) };
        flags.iter().for_each(|&flag| node.set(flag, true));
        node
    }

    pub(super) fn add(&mut self, kind: Kind, flags: &[&'static str], children: &[NodeId]) -> NodeId {
        self.data.push_over(self.node(kind, "", flags), children.into())
    }

    pub(super) fn fixed(&mut self, succeeds: bool) -> NodeId {
        self.add(if succeeds { Kind::Success } else { Kind::Failure }, &[], &[])
    }

    /// A `check` or a `set`, which stands at `span`.
    pub(super) fn expression(&mut self, kind: Kind, text: &str, span: Span) -> NodeId {
        let mut node = NodeData { span: Some(span), ..NodeData::new(kind, "") };
        node.set("expression", Value::Expression(text.into()));
        self.data.push(None, node)
    }

    /// Gives a node a setting, before its flags.
    pub(super) fn set(&mut self, node: NodeId, key: &'static str, value: impl Into<Value>, span: Option<Span>) {
        self.data.nodes[node.index()].settings.insert(0, Setting { key: Some(key.into()), value: value.into(), span });
    }

    /// Adds to the lints that a node allows.
    pub(super) fn allow(&mut self, node: NodeId, lints: &str) {
        let notes = self.data.nodes[node.index()].notes_mut();
        let before = notes.properties().find(|&(key, _)| key == ALLOW).and_then(|(_, before)| before.as_text());
        let all = before.map_or_else(|| lints.into(), |before| format!("{before} {lints}"));
        notes.set_property(ALLOW, all.into());
    }

    /// Names what a group of nodes was made from.
    pub(super) fn titled(&mut self, node: NodeId) -> NodeId {
        self.data.nodes[node.index()].notes_mut().title = Some(self.name.into());
        node
    }

    pub(super) fn warn(&mut self, predicate: &str) {
        let warning = self.file.document.error_at(self.span, format!("this `{}` {predicate}", Excerpt(self.name)));
        self.data.report.add(warning.error_if(false));
    }

    pub(super) fn refuse<T>(&self, predicate: &str) -> Lowered<T> {
        Err(Refusal(self.span, format!("`{}` {predicate}", Excerpt(self.name))))
    }

    pub(super) fn require(&self, port: &str) -> Lowered<&'a Attribute<'a>> {
        self.element.get(port).map_or_else(|| self.refuse(&format!("needs a value for `{port}`")), Ok)
    }

    pub(super) fn flag(&self, port: &str, default: bool) -> Lowered<bool> {
        let Some(port) = self.element.get(port) else { return Ok(default) };
        match port.port().unquoted() {
            Value::Bool(truth) => Ok(truth),
            Value::Int(int @ (0 | 1)) => Ok(int == 1),
            _ => Err(port.expected("`true` or `false`")),
        }
    }
}

impl Attribute<'_> {
    pub(super) fn whole(&self) -> Lowered<Whole> {
        match self.port().unquoted() {
            Value::Int(int) => Ok(Whole::Fixed(int)),
            Value::Float(float) if float as i64 as f64 == float => Ok(Whole::Fixed(float as i64)),
            later @ (Value::Key(_) | Value::Variable(_)) => Ok(Whole::Later(later)),
            _ => Err(self.expected("a whole number")),
        }
    }

    pub(super) fn expected(&self, wanted: &str) -> Refusal {
        let why = format!("`{}` must be {wanted}, but is `{}`", self.name, Excerpt(self.text()));
        Refusal(self.span, if has_decimal_comma(self.text()) { format!("{why}: {DECIMAL_POINT}") } else { why })
    }
}
