//! Matches the settings written on a node to those it takes.

use alloc::{format, string::String, vec::Vec};

use super::{Checker, Purpose, error};
use crate::{
    diagnostic::{Diagnostic, Excerpt},
    tree::{Kind, Node, Setting, SettingSpec, Value, ValueType, catalog},
};

/// What to make of settings that are not `key=value` with a known key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leeway {
    /// A built-in node: both are errors.
    None,
    /// A task: a bare value fills the first setting that has not been given.
    BareValues,
    /// An imported task: unknown keys are only warnings as well.
    UnknownKeys,
}

impl Checker<'_> {
    /// A value for each spec, or `None` if any is wrong or not yet known.
    pub(super) fn check_settings(
        &mut self,
        node: Node<'_>,
        specs: &[SettingSpec],
        leeway: Leeway,
    ) -> Option<Vec<Option<Value>>> {
        let mut given: Vec<Option<&Setting>> = alloc::vec![None; specs.len()];
        let mut complete = true;
        let misindented = self.misindented;
        for setting in node.data().settings.iter().filter(|setting| !is_for_engine(node, setting, misindented)) {
            let index = match &setting.key {
                Some(key) => position_by_name(specs, key),
                None if leeway == Leeway::None => None,
                None => flag_position(specs, &setting.value).or_else(|| given.iter().position(Option::is_none)),
            };
            let problem = match index {
                Some(index) if given[index].replace(setting).is_none() => continue,
                Some(index) => Diagnostic::error(format!("`{}` is given twice", specs[index].name)),
                None => self.unknown_setting(node, specs, setting).error_if(leeway != Leeway::UnknownKeys),
            };
            complete &= !problem.is_error();
            self.report.add(problem.at(node.position_of(setting)));
        }

        // A required setting may be the one that was misspelt, or a `weight` that was passed over.
        let misspelt = !complete || (misindented && node.setting(catalog::WEIGHT.name()).is_some());
        let mut values = Vec::with_capacity(specs.len());
        for (spec, setting) in specs.iter().zip(given) {
            let value = match (setting, &spec.default) {
                (Some(setting), _) => self.check_value(node, spec, setting).map(Some),
                (None, None) if !spec.required => Some(None),
                (None, None) if misspelt => None,
                (None, None) => {
                    self.report.add(missing(node, spec));
                    None
                }
                (None, Some(default)) => spec.value_type.accept(default).map(Some).or_else(|| {
                    self.error(
                        node,
                        format!("the default of `{}` is {default}, but must be {}", spec.name, spec.value_type),
                    );
                    None
                }),
            };
            complete &= value.is_some();
            values.push(value.flatten());
        }
        complete.then_some(values)
    }

    pub(super) fn check_value(&mut self, node: Node<'_>, spec: &SettingSpec, setting: &Setting) -> Option<Value> {
        let value = &setting.value;
        let problem = if let Some(name) = value.variable() {
            if self.purpose == Purpose::Inspect {
                return None;
            }
            Diagnostic::error(format!("the variable `<{name}>` has no value"))
        } else if let Value::Key(key) = value {
            Diagnostic::error(format!("there is no key `${key}`"))
        } else if setting.key.is_none() && flag_position(core::slice::from_ref(spec), value).is_some() {
            return Some(Value::Bool(true));
        } else if let Some(word) = word_as_written(node, setting).filter(|_| spec.value_type == ValueType::Text) {
            return Some(word.into());
        } else if let Some(accepted) = spec.value_type.accept(value) {
            return Some(accepted);
        } else {
            let (name, wanted) = (&spec.name, &spec.value_type);
            let problem =
                Diagnostic::error(format!("`{name}` must be {wanted}, but is {}", Excerpt(&format!("{value}"))));
            match wanted.cure(value) {
                Some(cure) => problem.with_help(cure),
                None => problem,
            }
        };
        self.report.add(problem.at(node.position_of(setting)));
        None
    }

    fn unknown_setting(&self, node: Node<'_>, specs: &[SettingSpec], setting: &Setting) -> Diagnostic {
        let owner =
            catalog::by_kind(node.kind()).filter(|_| node.kind() != Kind::Consider).map_or(node.name(), |b| b.keyword);
        let word = match (&setting.key, &setting.value) {
            (Some(key), _) => &**key,
            (None, Value::Text(word)) => word,
            (None, value) => return Diagnostic::error(format!("`{owner}` has no setting for the value {value}")),
        };
        let everyday = || specs.iter().map(SettingSpec::name).filter(|name| !name.starts_with("compat."));
        let names: Vec<String> = everyday().map(|name| format!("`{name}`")).collect();
        Diagnostic::error(format!("`{owner}` has no setting `{}`", Excerpt(word)))
            .suggesting(self.report.nearest(word, everyday()).filter(|&near| near != word))
            .with_help(match everyday().find(|&name| name == word) {
                Some(name) => format!("give it a value: `{name}=...`"),
                None if names.is_empty() => "it takes no settings".into(),
                None => format!("it takes {}", names.join(", ")),
            })
    }
}

/// Whether a setting is for the node's parent or for the binding, and not for the node itself.
fn is_for_engine(node: Node<'_>, setting: &Setting, misindented: bool) -> bool {
    if setting.is(&catalog::WEIGHT) && node.kind() != Kind::Option {
        // The parent may be a `random` that could not be read.
        let may_draw = |parent: Node<'_>| matches!(parent.kind(), Kind::Random | Kind::Invalid | Kind::Custom);
        return misindented || node.parent().is_some_and(may_draw);
    }
    setting.is(&catalog::LOOSE) && node.kind().task().is_some()
}

/// The unquoted word in the file that a value was read from. As text, `007` must not become `7`.
fn word_as_written<'a>(node: Node<'a>, setting: &Setting) -> Option<&'a str> {
    let word = node.text_of(setting)?.rsplit('=').next()?.trim_start();
    (Value::from_word(word).as_ref() == Ok(&setting.value)).then_some(word)
}

fn position_by_name(specs: &[SettingSpec], key: &str) -> Option<usize> {
    specs
        .iter()
        .position(|spec| spec.name == key)
        .or_else(|| specs.iter().position(|spec| spec.name.eq_ignore_ascii_case(key)))
}

fn flag_position(specs: &[SettingSpec], value: &Value) -> Option<usize> {
    let Value::Text(word) = value else { return None };
    position_by_name(specs, word).filter(|&index| specs[index].value_type == ValueType::Bool)
}

pub(super) fn missing(node: Node<'_>, spec: &SettingSpec) -> Diagnostic {
    let name = &spec.name;
    let problem = error(node, format!("`{}` needs the setting `{name}`, which is {}", node.name(), spec.value_type));
    match node.title() {
        Some(title) if spec.value_type.accept(&title.into()).is_some() => {
            problem.with_help(format!("text alone in quotes is the node's title; write {name}=\"{}\"", Excerpt(title)))
        }
        _ => problem,
    }
}
