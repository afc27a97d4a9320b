//! A node's line as fields to show. Every word of the line is in one of them.

use gumption::{Kind, SettingSpec, Value, ValueType};
use serde::Serialize;

use super::{
    curve::{self, CurveShape},
    file::{Branch, File},
    grammar::{self, Grammar},
    request::{Field, Result},
    values,
    words::{Word, Words, unquoted},
};
use crate::syntax::{Role, read_value};

pub(super) const TREE_HELP: &str = "A tree of its own, which others can run.";
const MODE_HELP: &str = "Reactive starts from the first child on every tick. Memory goes straight to the running one.";

/// What can be set on one node.
#[derive(Debug, Default, Serialize)]
pub struct Form {
    /// What the node does.
    pub help: String,
    /// Its name or argument, and then its settings.
    pub rows: Vec<Row>,
    /// Its title, label and description.
    pub notes: Vec<Row>,
    /// That of a `consider`.
    pub curve: Option<CurveShape>,
}

/// One field.
#[derive(Debug, Default, Serialize)]
pub struct Row {
    /// What the user knows it as.
    pub label: String,
    /// What it holds, as it would be typed.
    pub value: String,
    /// What to set. A name that only a refactoring changes has none.
    pub field: Option<Field>,
    /// The name that a new value renames everywhere.
    pub renames: Option<Renamed>,
    /// How it is shown.
    pub control: Control,
    /// What it is for.
    pub help: String,
    /// What it is when it is empty, or what it takes.
    pub placeholder: String,
}

/// A name that other lines may use.
#[derive(Debug, Serialize)]
pub struct Renamed {
    /// `tree`, `key`, `parameter`, `state`, `label` or `signal`.
    pub kind: &'static str,
    /// With no sign or quotes.
    pub name: String,
}

/// The kind of a field.
#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Control {
    /// A name or a value.
    #[default]
    Text,
    /// A line of words for people.
    Prose,
    /// Several such lines.
    Paragraph,
    /// `true` or `false`.
    Flag,
    /// A number from 0 to 1.
    Fraction,
    /// One of these values, each with what to show for it.
    Choice(Vec<(String, String)>),
}

impl Row {
    fn new(label: &str, field: impl Into<Option<Field>>, value: impl Into<String>) -> Self {
        Self { label: label.into(), field: field.into(), value: value.into(), ..Self::default() }
    }

    fn renaming(self, kind: &'static str, name: &str) -> Self {
        Self { renames: Some(Renamed { kind, name: name.into() }), ..self }
    }

    fn setting(spec: &SettingSpec, written: Option<&str>) -> Self {
        let value = written.map(|written| values::show(spec.value_type(), written)).unwrap_or_default();
        let needs = if spec.is_required() { "needs " } else { "" };
        let placeholder = match (spec.default(), spec.value_type()) {
            (Some(default), value_type) => values::show(value_type, &default.to_string()),
            (None, ValueType::Vector) => format!("{needs}x, y, z"),
            (None, value_type) => format!("{needs}{value_type}").replace('`', ""),
        };
        let field = Field::Setting(spec.name().into());
        let row = Self { help: spec.doc().into(), placeholder, ..Self::new(spec.name(), field, value) };
        // A flag or a choice that reads a key needs a text field instead.
        let plain = unquoted(&row.value).to_ascii_lowercase();
        match spec.value_type() {
            ValueType::Bool if plain.is_empty() => {
                Self { control: Control::Flag, value: (spec.default() == Some(&true.into())).to_string(), ..row }
            }
            ValueType::Bool if plain.parse::<bool>().is_ok() => Self { control: Control::Flag, value: plain, ..row },
            ValueType::Choice(words) => {
                let none = (String::new(), if spec.is_required() { "choose one" } else { "default" }.into());
                let choices: Vec<_> = [none].into_iter().chain(words.iter().map(|word| choice(word))).collect();
                match choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&row.value)) {
                    Some((word, _)) => Self { value: word.clone(), control: Control::Choice(choices), ..row },
                    None => row,
                }
            }
            ValueType::Float(0.0, 1.0) => Self { control: Control::Fraction, ..row },
            _ => row,
        }
    }
}

/// A word to choose, and what is typed for it.
fn choice(word: &str) -> (String, String) {
    (values::show(&ValueType::Text, &values::text(word)), word.into())
}

/// `value`, `value 2` and so on.
fn counted(label: &str, earlier: usize) -> String {
    if earlier == 0 { label.into() } else { format!("{label} {}", earlier + 1) }
}

impl<'a> File<'a> {
    /// The fields of the node or the tree on a line.
    pub fn form(&self, line: usize) -> Result<Form> {
        let branch = self.branch(line)?;
        let grammar = Grammar::new(self, branch);
        let words = grammar.read(self.words(branch));
        if branch.node.is_some_and(|node| node.kind() == Kind::Invalid) || !words.all.iter().all(Word::is_readable) {
            return Ok(Form {
                rows: vec![Row::new("line", Field::Line, self.lines()[branch.index].trim())],
                ..Form::default()
            });
        }
        let mut rows = Vec::from_iter(self.identity(branch, &grammar, &words));
        match branch.node {
            Some(_) => self.settings(branch, &grammar, &words, &mut rows),
            None => parameters(&words, &mut rows),
        }
        let task_help = self.task(branch).map(|task| task.doc()).filter(|doc| !doc.is_empty());
        let help = task_help.or(self.builtin(branch).map(|builtin| builtin.help()));
        Ok(Form {
            help: if branch.node.is_some() { help.unwrap_or_default() } else { TREE_HELP }.into(),
            rows,
            notes: self.notes(branch, &words),
            curve: branch.node.and_then(|node| CurveShape::of(node, &words)),
        })
    }

    /// Its name, or what follows its keyword.
    fn identity(&self, branch: &Branch<'a>, grammar: &Grammar, words: &Words) -> Option<Row> {
        let (name, argument) = (branch.name(), grammar.argument(words).map(|index| &words.all[index]));
        Some(match (branch.keyword, argument) {
            ("tree", _) => Row::new("name", None, name).renaming("tree", name),
            ("state", _) if branch.node?.subject().is_some() => Row::new("name", None, name).renaming("state", name),
            ("key", Some(word)) if word.value.starts_with('$') => {
                Row::new("key", None, &word.value).renaming("key", name)
            }
            ("to", _) => {
                let mut choices: Vec<_> = self.states_around(branch).iter().map(|state| choice(state.name())).collect();
                let row = Row::setting(grammar.spec("name")?, words.value("name"));
                if !choices.iter().any(|(value, _)| *value == row.value) {
                    choices.push((row.value.clone(), row.value.clone()));
                }
                Row { label: "state".into(), control: Control::Choice(choices), ..row }
            }
            ("refresh", _) => Row::new("clears", Field::Label, format!("@{}", words.note(Role::Label)?)),
            (keyword, Some(word)) => {
                let label = match keyword {
                    "run" => "tree",
                    "on" => "signal",
                    "consider" => "input",
                    "option" => "name",
                    _ => self.builtin(branch)?.positional()?,
                };
                let value = if word.role == Role::Name { unquoted(&word.value) } else { word.value.clone() };
                Row::new(label, Field::Argument, value)
            }
            ("", None) => Row::new("task", Field::Task, name),
            _ => return None,
        })
    }

    fn settings(&self, branch: &Branch<'a>, grammar: &Grammar, words: &Words, rows: &mut Vec<Row>) {
        let Some(node) = branch.node else { return };
        let is_mode = |name: &str| grammar.has_mode() && matches!(name, "reactive" | "memory");
        if grammar.has_mode() {
            let control = Control::Choice(["reactive", "memory"].map(choice).into());
            rows.push(Row { control, help: MODE_HELP.into(), ..Row::new("mode", Field::Mode, "") });
        }
        let has_identity = !rows.is_empty() && matches!(branch.keyword, "state" | "to");
        let is_imported = self.lines().iter().any(|line| line.contains("compat."));
        let is_offered = |name: &str| match name.starts_with("compat.") {
            true => is_imported && node.task().is_none(),
            false => branch.keyword != "consider" || !curve::is_for_others(name, &curve::name_of(node)),
        };
        for spec in
            grammar.settings.iter().filter(|spec| !(is_mode(spec.name()) || has_identity && spec.name() == "name"))
        {
            let written = words.value(spec.name());
            if written.is_some() || is_offered(spec.name()) {
                rows.push(Row::setting(spec, written));
            }
        }

        let mut strays = 0;
        for (index, word) in words.all.iter().enumerate().filter(|&(index, _)| Some(index) != grammar.argument(words)) {
            match &word.key {
                Some(key) if words.setting(key) == Some(index) && grammar.spec(key).is_some() => {}
                Some(key) if words.setting(key) == Some(index) => {
                    rows.push(Row::setting(&grammar::open(key), Some(&word.value)))
                }
                _ if matches!(word.role, Role::Value | Role::Setting | Role::Property) => {
                    let help = "It names no setting of its own. Write `name=value` to give it one, or clear it.".into();
                    rows.push(Row { help, ..Row::new(&counted("value", strays), Field::Word(index), word.text()) });
                    strays += 1;
                }
                _ => {}
            }
        }
        if node.task().is_some() && self.task(branch).is_none() {
            rows.push(Row { placeholder: "name=value".into(), ..Row::new("add setting", Field::More, "") });
        }
        let signal = match branch.keyword {
            "on" => Some(node.name()),
            "send" | "receive" | "await" => node.subject(),
            _ => None,
        };
        rows.extend(signal.map(|name| {
            let help = "Changes every node that sends or takes this signal.".into();
            Row { help, ..Row::new("rename signal", None, name) }.renaming("signal", name)
        }));
    }

    fn notes(&self, branch: &Branch<'a>, words: &Words) -> Vec<Row> {
        let title = Row::new("title", Field::Title, words.note(Role::Title).unwrap_or_default());
        let label = match words.note(Role::Label) {
            _ if branch.keyword == "refresh" => None,
            Some(label) => Some(Row::new("label", Field::Label, &label).renaming("label", &label)),
            None => branch.node.map(|_| Row::new("label", Field::Label, "")),
        };
        let description = branch.node.map_or(branch.subtree.description(), |node| node.description());
        let description = Row::new("description", Field::Description, description.unwrap_or_default());
        let (title, description) =
            (Row { control: Control::Prose, ..title }, Row { control: Control::Paragraph, ..description });
        [Some(title), label, Some(description)].into_iter().flatten().collect()
    }
}

/// The name of the parameter that a word of a `tree` line declares.
pub(super) fn parameter(word: &Word) -> Option<String> {
    match (word.role, read_value(&word.value)) {
        (Role::Setting, _) => word.key.clone(),
        (Role::Value, Ok(Value::Text(name) | Value::Key(name))) => Some(name.to_string()),
        _ => None,
    }
}

fn parameters(words: &Words, rows: &mut Vec<Row>) {
    let declarations =
        words.all.iter().enumerate().filter(|(_, word)| matches!(word.role, Role::Value | Role::Setting));
    for (earlier, (index, word)) in declarations.enumerate() {
        let row = Row::new(&counted("parameter", earlier), Field::Word(index), word.text());
        let Some(name) = parameter(word) else {
            rows.push(row);
            continue;
        };
        let default =
            Row::new(&name, Field::Default(name.clone()), if word.role == Role::Setting { &word.value } else { "" });
        rows.push(Row { value: name.clone(), ..row }.renaming("parameter", &name));
        rows.push(Row { placeholder: "no default".into(), ..default });
    }
    let properties = words.all.iter().filter(|word| word.role == Role::Property);
    rows.extend(
        properties.filter_map(|word| Some(Row::setting(&grammar::open(word.key.as_ref()?), Some(&word.value)))),
    );
    rows.push(Row { placeholder: "name=default".into(), ..Row::new("add parameter", Field::More, "") });
}
