//! Whom each setting of a node is for: the node, its parent or its task.

use gumption_nodes::{
    Kind,
    compat::{LOOSE, RUN},
    custom,
    planning::COST,
    random::WEIGHT,
};
use gumption_script::value::{SettingSpec, Value};

use super::{node::Setting, view::Node};
use crate::catalog;

/// Whether a setting's value depends on keys or parameters.
pub(crate) fn reads_keys(setting: &Setting) -> bool {
    matches!(setting.value, Value::Key(_) | Value::Expression(_))
}

/// Whether a setting is for the node's parent or for the binding, and not for the node itself.
pub(crate) fn is_for_engine(node: Node<'_>, setting: &Setting) -> bool {
    if setting.is(&WEIGHT) && node.kind() != Kind::Option {
        return node.parent().is_some_and(|parent| parent.kind() == Kind::Random);
    }
    if setting.is(&COST) && node.parent().is_some_and(|parent| parent.kind() == Kind::Achieve) {
        return true;
    }
    if node.kind() == Kind::Run {
        return RUN.iter().any(|flag| setting.is(flag));
    }
    setting.is(&LOOSE) && node.task().is_some()
}

/// Whether a setting of a node that calls a task is the node's own, and not the task's.
pub(crate) fn is_own(node: Node<'_>, setting: &Setting) -> bool {
    own_specs(node).iter().any(|spec| setting.is(spec)) || (setting.key.is_none() && node.later_keyword().is_some())
}

pub(crate) fn own_specs(node: Node<'_>) -> &'static [SettingSpec] {
    if node.kind() == Kind::Custom { &custom::SETTINGS } else { catalog::settings_of(node.kind()) }
}

/// Whether a setting is handed to the node's task, or to the subtree that it runs.
pub(crate) fn is_for_task(node: Node<'_>, setting: &Setting) -> bool {
    !is_own(node, setting) && !is_for_engine(node, setting)
}

/// The settings that [are for its task](is_for_task), as they are written.
pub(crate) fn for_task(node: Node<'_>) -> impl Iterator<Item = &Setting> {
    node.data().settings.iter().filter(move |setting| is_for_task(node, setting))
}
