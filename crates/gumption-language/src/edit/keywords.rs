//! What each keyword needs around it. A line that is no built-in node has the keyword `tree`, or none.

use gumption::{Builtin, SettingSpec, ValueType};
use gumption_nodes::{SPECS, api::Spec, planning::COST, random::WEIGHT};

pub(super) const TASK: &str = "";
/// A state has at most one of each.
pub(super) const HOOKS: [&str; 3] = ["enter", "exit", "leave"];

pub(super) fn builtin(keyword: &str) -> Option<&'static Builtin> {
    Builtin::all().iter().find(|builtin| builtin.keyword() == keyword)
}

/// The node that this word stands for wherever it is.
pub(super) fn reserved(word: &str) -> Option<&'static Builtin> {
    builtin(&word.to_ascii_lowercase()).filter(|builtin| builtin.is_reserved())
}

pub(super) fn spec(keyword: &str) -> Option<&'static Spec> {
    SPECS.iter().map(|&(_, spec)| spec).find(|spec| spec.keyword == keyword)
}

/// The only parents of a node that is a part of another, as an `option` is of a `utility`.
pub(super) fn wholes(keyword: &str) -> Option<&'static [&'static str]> {
    Some(spec(keyword)?.only_under?.0)
}

pub(super) fn goes_under(keyword: &str, wholes: &[&str]) -> String {
    format!("`{keyword}` goes under `{}`.", wholes.join("` or `"))
}

pub(super) fn is_part(keyword: &str) -> bool {
    wholes(keyword).is_some()
}

/// The only children of a node that is made of parts.
pub(super) fn parts(keyword: &str) -> Option<&'static [&'static str]> {
    Some(spec(keyword)?.only_over?.0)
}

/// Whether it comes ahead of the branch or the states that it belongs to.
pub(super) fn comes_ahead(keyword: &str) -> bool {
    matches!(keyword, "key" | "consider" | "to") || HOOKS.contains(&keyword)
}

/// The setting that any child of this node can have. It belongs to the place, and not to the child.
pub(super) fn share(parent: &str) -> Option<&'static SettingSpec> {
    match parent {
        "random" => Some(&WEIGHT),
        "achieve" => Some(&COST),
        _ => None,
    }
}

/// The line that a new node starts as.
pub(super) fn starter(keyword: &str) -> String {
    let is_needed =
        |builtin: &Builtin, spec: &SettingSpec| spec.is_required() && builtin.positional() == Some(spec.name());
    let needed = builtin(keyword).and_then(|builtin| builtin.settings().iter().find(|spec| is_needed(builtin, spec)));
    let rest = match keyword {
        "option" | "run" => "name",
        "consider" => "$input",
        "wait" => "1s",
        "timeout" | "cooldown" => "5s",
        "every" => "250ms",
        "limit" => "1",
        "switch" => "$state",
        "case" => "0",
        "ensure" => "$target",
        "check" | "achieve" => "true",
        "set" => "$count = 0",
        "effect" => "$done = true",
        "on" | "receive" | "await" | "send" => "signal",
        "key" => "$name",
        "state" => "idle",
        "for" => "$target each=targets",
        "refresh" => "@label",
        "claim" => "place",
        _ => match needed.map(SettingSpec::value_type) {
            Some(ValueType::Duration | ValueType::DurationRange) => "1s",
            Some(_) => "name",
            None => return keyword.into(),
        },
    };
    format!("{keyword} {rest}")
}

/// The children that it starts with. A keyword that is not reserved means its node only in that node's shape.
pub(super) fn first_children(keyword: &str) -> &'static [&'static str] {
    match keyword {
        "states" => &["state idle"],
        "pause" => &["failure", "success"],
        "service" => &["success", "success"],
        _ if builtin(keyword).is_some_and(|builtin| !builtin.is_reserved() && !builtin.children().contains(&0)) => {
            &["success"]
        }
        _ => &[],
    }
}

/// The name if it is free, or else its first numbered form that is.
pub(super) fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(name, |(stem, _)| stem);
    let mut names = std::iter::once(name.into()).chain((2_usize..).map(|number| format!("{stem}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
