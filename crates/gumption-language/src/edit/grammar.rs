//! The settings that a line can have, by its node, its task and its place.

use gumption::{Kind, SettingSpec, Value, ValueType};
use gumption_nodes::{compat::LOOSE, custom};

use super::{
    file::{Branch, File},
    keywords,
    words::Words,
};
use crate::syntax::Role;

pub(super) struct Grammar {
    /// Without the one that the argument gives.
    pub settings: Vec<SettingSpec>,
    /// How many of the first are a task's settings or a tree's parameters.
    own: usize,
    /// Those that bare values fill, in order.
    positional: Vec<String>,
    /// The setting that the argument gives.
    argument: Option<&'static str>,
}

impl Grammar {
    pub(super) fn new<'a>(file: &File<'a>, branch: &Branch<'a>) -> Self {
        let (builtin, kind) = (file.builtin(branch), branch.node.map(|node| node.kind()));
        let share = file.parent(branch).and_then(|parent| keywords::share(parent.keyword));
        let callee = file.tree.subtrees().find(|tree| branch.keyword == "run" && tree.name() == branch.name());
        let parameters = callee.into_iter().flat_map(|callee| callee.parameters());
        let mut settings: Vec<_> = parameters
            .map(|(name, default)| SettingSpec { required: default.is_none(), default: default.cloned(), ..open(name) })
            .chain(file.task(branch).into_iter().flat_map(|task| task.settings()).cloned())
            .filter(|spec| share.is_none_or(|share| share.name() != spec.name()))
            .collect();
        let own = settings.len();

        let argument = builtin.filter(|builtin| builtin.has_argument()).and_then(|builtin| builtin.positional());
        // The game's own `effect sparks` has no expression.
        let is_built_in = builtin.is_some_and(|builtin| Some(builtin.kind()) == kind);
        let positional = match builtin.and_then(|builtin| builtin.positional()) {
            _ if branch.keyword == "key" => vec!["type".into()],
            Some(name) if argument.is_none() || (is_built_in && builtin.is_some_and(|own| !own.is_reserved())) => {
                vec![name.into()]
            }
            _ => settings.iter().map(|spec| spec.name().into()).collect(),
        };
        let modes: &[_] = if kind == Some(Kind::Custom) { &custom::SETTINGS[..] } else { &[] };
        let given = builtin.map_or(modes, |builtin| builtin.settings()).iter();
        let loose = branch.node.and_then(|node| node.task()).map(|_| &LOOSE);
        settings.extend(given.filter(|spec| Some(spec.name()) != argument).chain(share).chain(loose).cloned());

        if branch.keyword == "key"
            && let Some(initial) = settings.iter_mut().find(|spec| spec.name() == "initial")
        {
            initial.value_type = type_named(branch.node.and_then(|node| node.setting("type")));
        }
        Self { settings, own, positional, argument: argument.filter(|_| is_built_in) }
    }

    pub(super) fn read(&self, words: Words) -> Words {
        words.named(&self.settings, &self.positional)
    }

    /// The word that follows the keyword, or that stands for it in brackets.
    pub(super) fn argument(&self, words: &Words) -> Option<usize> {
        let follows =
            words.all.iter().position(|word| matches!(word.role, Role::Name | Role::Argument | Role::Expression));
        follows.or_else(|| words.setting(self.argument?))
    }

    pub(super) fn spec(&self, name: &str) -> Option<&SettingSpec> {
        let named = self.settings.iter().filter(|spec| spec.name().eq_ignore_ascii_case(name));
        named.min_by_key(|spec| spec.name() != name)
    }

    /// Whether its name alone is written for `true`.
    pub(super) fn is_flag(&self, name: &str) -> bool {
        self.settings[self.own..].iter().any(|spec| spec.name() == name && *spec.value_type() == ValueType::Bool)
    }

    /// Whether it is either `reactive` or `memory`. A planner's `memory` has no opposite, and is a flag like any other.
    pub(super) fn has_mode(&self) -> bool {
        self.is_flag("reactive")
    }
}

/// A setting of which only the name is known.
pub(super) fn open(name: &str) -> SettingSpec {
    let name = name.to_string().into();
    SettingSpec { name, value_type: ValueType::Any, required: false, default: None, doc: "".into() }
}

/// The types of key whose values are typed in a way of their own.
fn type_named(name: Option<&Value>) -> ValueType {
    match name.and_then(Value::as_text).map(str::to_ascii_lowercase).as_deref() {
        Some("text") => ValueType::Text,
        Some("duration") => ValueType::Duration,
        Some("vector") => ValueType::Vector,
        Some("entity") => ValueType::Entity,
        _ => ValueType::Any,
    }
}
