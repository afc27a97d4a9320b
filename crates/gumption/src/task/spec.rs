use alloc::{string::String, vec::Vec};

use gumption_nodes::TaskKind;
use gumption_script::value::SettingSpec;

use super::{outcome::Verdict, setting::Settings};

/// Describes one task.
#[derive(Clone, Debug, PartialEq)]
pub struct TaskSpec {
    /// As it was bound, with the backticks that a keyword needs.
    pub(crate) bound_as: String,
    pub(crate) kind: TaskKind,
    pub(crate) doc: String,
    pub(crate) settings: Vec<SettingSpec>,
    pub(crate) ignores_settings: bool,
    pub(crate) is_sure: bool,
}

impl TaskSpec {
    #[doc(hidden)]
    pub fn new(name: &str, kind: TaskKind, doc: &str) -> Self {
        let (bound_as, doc) = (name.into(), doc.into());
        Self { bound_as, kind, doc, settings: Vec::new(), ignores_settings: false, is_sure: false }
    }

    /// For an instant that returns a `V`.
    #[doc(hidden)]
    pub fn returning<V: Verdict>(self) -> Self {
        Self { is_sure: V::IS_SURE, ..self }
    }

    #[doc(hidden)]
    pub fn with(mut self, settings: impl Settings) -> Self {
        settings.declare(&mut self.settings);
        self
    }

    /// The name that trees call it by.
    pub fn name(&self) -> &str {
        unquoted(&self.bound_as)
    }

    /// The part it plays.
    pub fn kind(&self) -> TaskKind {
        self.kind
    }

    /// Whether it is an instant that returns nothing, and so cannot fail.
    #[doc(hidden)]
    pub fn is_sure(&self) -> bool {
        self.is_sure
    }

    /// What it does.
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// Its settings, in the order in which bare values fill them.
    pub fn settings(&self) -> &[SettingSpec] {
        &self.settings
    }
}

pub(super) fn unquoted(name: &str) -> &str {
    name.strip_prefix('`').and_then(|name| name.strip_suffix('`')).unwrap_or(name)
}
