//! What there is to say about a node, a task, a setting or a definition.

use gumption::{Builtin, SettingSpec, TaskSpec};

use super::places::description_lines;
use crate::syntax::Syntax;

/// Help on one thing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    /// One line of `.bt` text that stands for it. It may be empty.
    pub code: String,
    /// Markdown. What comes from a tree file is escaped.
    pub text: String,
}

impl Description {
    pub(super) fn new(code: impl Into<String>, text: impl Into<String>) -> Self {
        Self { code: code.into(), text: text.into() }
    }

    /// The words that start a line which is no node.
    pub(super) fn of_word(word: &str) -> Option<Self> {
        Some(match word {
            "tree" => {
                Self::new("tree NAME", "Starts a tree, whose root is indented under it. Parameters follow the name.")
            }
            "use" => Self::new("use \"FILE\"", "Adds another file's trees, for `run` to call."),
            _ => return None,
        })
    }

    pub(super) fn of_builtin(builtin: &Builtin) -> Self {
        let argument = builtin.positional().or(builtin.has_argument().then_some("name"));
        let code =
            argument.iter().fold(builtin.keyword().into(), |code, name| format!("{code} {}", name.to_uppercase()));
        Self::new(code, with_settings(builtin.help(), builtin.settings()))
    }

    pub(super) fn of_task(task: &TaskSpec) -> Self {
        let text = format!("The game's {}. {}", task.kind(), task.doc());
        Self::new(TaskSpec::spell_call(task.kind(), task.name()), with_settings(text.trim_end(), task.settings()))
    }

    pub(super) fn of_setting(spec: &SettingSpec) -> Self {
        Self::new("", setting(spec))
    }

    /// A line, with its `##` description.
    pub(super) fn of_line(syntax: &Syntax, line: usize) -> Self {
        let above = syntax.lines()[description_lines(syntax, line)].iter().flat_map(|line| &line.parts);
        let text: Vec<_> = above.map(|part| escaped(syntax.slice(&part.value))).collect();
        Self::new(syntax.slice(&syntax.lines()[line].code()), text.join("\n"))
    }
}

/// The `compat.` settings are for importers.
pub(super) fn is_everyday(spec: &SettingSpec) -> bool {
    !spec.name().starts_with("compat.")
}

fn with_settings(text: &str, specs: &[SettingSpec]) -> String {
    let list: String =
        specs.iter().filter(|spec| is_everyday(spec)).map(|spec| format!("\n- {}", setting(spec))).collect();
    format!("{text}\n{list}").trim_end().into()
}

fn setting(spec: &SettingSpec) -> String {
    let need = match &spec.default {
        Some(default) => format!(", by default `{default}`"),
        None if spec.required => ", required".into(),
        None => String::new(),
    };
    format!("`{}`: {}{need}. {}", spec.name(), spec.value_type, spec.doc().replace('\n', " ")).trim_end().into()
}

fn escaped(text: &str) -> String {
    let is_markup = |c| "\\`*_[]<>#&~|".contains(c);
    text.chars().flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c])).collect()
}
