use alloc::{
    borrow::Cow,
    string::{String, ToString},
    vec::Vec,
};

use gumption_nodes::TaskKind;
use gumption_script::value::SettingSpec;

use super::{outcome::Verdict, setting::Settings};
use crate::tree::spelling::TaskUse;

/// Describes one task.
#[derive(Clone, Debug, PartialEq)]
pub struct TaskSpec {
    /// As it was bound, with the backticks that a keyword needs.
    pub(crate) bound_as: String,
    pub(crate) kind: TaskKind,
    pub(crate) doc: String,
    pub(crate) settings: Vec<SettingSpec>,
    pub(crate) ignores_settings: bool,
    /// It declares no settings, and is handed those that each use has.
    pub(crate) takes_any: bool,
    pub(crate) is_sure: bool,
    pub(crate) origin: Origin,
}

/// The file and the line of a task's code, if those are known.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin(pub Option<(Cow<'static, str>, u32)>);

/// A task stays the same when its code moves.
impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl TaskSpec {
    #[doc(hidden)]
    pub fn new(name: &str, kind: TaskKind, doc: &str) -> Self {
        let (bound_as, doc) = (name.into(), doc.into());
        Self {
            bound_as,
            kind,
            doc,
            settings: Vec::new(),
            ignores_settings: false,
            takes_any: false,
            is_sure: false,
            origin: Origin::default(),
        }
    }

    #[doc(hidden)]
    pub fn defined_at(self, file: &'static str, line: u32) -> Self {
        Self { origin: Origin(Some((file.into(), line))), ..self }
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

    /// How a tree calls a task: `can_see?`, `consider danger`.
    #[doc(hidden)]
    pub fn spell_call(kind: TaskKind, name: &str) -> String {
        TaskUse(kind, name).to_string()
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

    /// The file and the line at which it was written or bound. The path is the compiler's, which Cargo makes relative to
    /// the workspace. It plays no part in comparing tasks.
    pub fn source(&self) -> Option<(&str, u32)> {
        self.origin.0.as_ref().map(|(file, line)| (&**file, *line))
    }

    /// Its settings, in the order in which bare values fill them.
    pub fn settings(&self) -> &[SettingSpec] {
        &self.settings
    }
}

pub(super) fn unquoted(name: &str) -> &str {
    name.strip_prefix('`').and_then(|name| name.strip_suffix('`')).unwrap_or(name)
}
