//! One node, as plain data.

use alloc::{borrow::Cow, boxed::Box, string::String, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{NodeId, Span},
    value::{SettingSpec, Value},
};

#[derive(Clone, Debug)]
pub(crate) struct NodeData {
    pub kind: Kind,
    /// The task, tree, option or custom type; for an invalid node, what is wrong. Else empty.
    pub name: Box<str>,
    pub settings: Vec<Setting>,
    /// Boxed because most nodes have none.
    pub notes: Option<Box<Notes>>,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// `None` for a task's bare value, whose name only the task knows.
    pub key: Option<Cow<'static, str>>,
    pub value: Value,
    pub span: Option<Span>,
}

impl Setting {
    /// Whether its key names this spec, in any letter case.
    pub(crate) fn is(&self, spec: &SettingSpec) -> bool {
        self.key.as_ref().is_some_and(|key| key.eq_ignore_ascii_case(&spec.name))
    }
}

/// What people write about a node or a tree. None of it changes what the tree does.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Notes {
    pub label: Option<String>,
    pub title: Option<String>,
    pub description: Option<String>,
    pub properties: Vec<(String, Value)>,
}

impl Notes {
    pub(crate) fn properties(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.properties.iter().map(|(key, value)| (key.as_str(), value))
    }

    pub(crate) fn set_property(&mut self, key: &str, value: Value) {
        self.properties.retain(|(name, _)| name != key);
        self.properties.push((key.into(), value));
    }
}

impl NodeData {
    pub(crate) fn new(kind: Kind, name: &str) -> Self {
        Self {
            kind,
            name: name.into(),
            settings: Vec::new(),
            notes: None,
            parent: None,
            children: Vec::new(),
            span: None,
        }
    }

    pub(crate) fn notes_mut(&mut self) -> &mut Notes {
        self.notes.get_or_insert_default()
    }

    /// Gives a setting, in place of any of that name.
    pub(crate) fn set(&mut self, key: impl Into<Cow<'static, str>>, value: impl Into<Value>) {
        let key = Some(key.into());
        self.settings.retain(|setting| setting.key != key);
        self.settings.push(Setting { key, value: value.into(), span: None });
    }
}
