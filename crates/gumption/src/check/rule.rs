//! What each built-in node means, once its settings are checked.

use alloc::{boxed::Box, format, vec::Vec};

use super::{
    Checker, Purpose, error,
    settings::{Leeway, missing},
};
use crate::{
    Status,
    tree::{
        Kind, Node, NodeId, SettingSpec, Subtree, TaskKind, Value,
        catalog::{self, Builtin},
        value::{limiter_count, max_loop, milliseconds},
    },
};

/// A node's meaning. Times are nanoseconds, and a `bool` result is `true` for success.
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// A sequence goes on after `true`, a selector after `false`.
    Chain {
        goes_on: bool,
        style: Style,
        shuffle: bool,
    },
    If {
        style: Style,
    },
    /// Decided as soon as either count is reached.
    Parallel {
        reactive: bool,
        successes: u32,
        failures: u32,
    },
    Random {
        style: Style,
        weights: Box<[f64]>,
    },
    Utility {
        style: Style,
        margin: f64,
        hold: u64,
    },
    Option {
        weight: f64,
        commit: bool,
        compensate: bool,
    },
    /// The node's result, by its child's: failure, then success.
    Map([bool; 2]),
    Repeat {
        passes: Passes,
        until: Option<bool>,
        last_result: bool,
    },
    Timeout {
        limit: u64,
        tick_end: bool,
    },
    Cooldown {
        length: u64,
        after_any: bool,
    },
    Limit {
        count: u64,
    },
    Wait {
        shortest: u64,
        longest: u64,
        tick_end: bool,
    },
    Fixed(Status),
    Run {
        root: NodeId,
    },
    /// `call` is an index into the checked uses.
    Task {
        kind: TaskKind,
        call: u32,
    },
    /// It has an error, or was not reached.
    Unusable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    Memory,
    Reactive,
    /// Reactive, and the running child is aborted only after the other has been ticked.
    Late,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Passes {
    Counted(u64),
    Yielding,
    Eager,
}

/// A built-in node's checked settings, by name.
struct Values<'a> {
    node: Node<'a>,
    specs: &'static [SettingSpec],
    values: Vec<Option<Value>>,
}

impl Values<'_> {
    fn get(&self, name: &str) -> Option<&Value> {
        self.values[self.specs.iter().position(|spec| spec.name == name)?].as_ref()
    }

    fn truth(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| *value == Value::Bool(true))
    }

    fn flag(&self, name: &str) -> bool {
        self.truth(name) == Some(true)
    }

    fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_number()
    }

    fn count(&self, name: &str) -> Option<u64> {
        if let Value::Int(count) = *self.get(name)? { count.try_into().ok() } else { None }
    }

    fn is_word(&self, name: &str, word: &str) -> Option<bool> {
        self.get(name).map(|value| matches!(value, Value::Text(text) if text == word))
    }
}

fn nanos(value: &Value) -> Option<u64> {
    if let Value::Duration(duration) = value { duration.as_nanos().try_into().ok() } else { None }
}

impl Checker<'_> {
    pub(super) fn check_builtin(&mut self, node: Node<'_>, builtin: &Builtin) -> Option<Rule> {
        if builtin.named == node.data().name.is_empty() {
            let needs = if builtin.named { "needs a name" } else { "takes no name" };
            self.error(node, format!("`{}` {needs}", builtin.keyword));
            return None;
        }
        let values = self.check_settings(node, builtin.settings, Leeway::None)?;
        let given = Values { node, specs: builtin.settings, values };
        let tick_end = given.flag("compat.tick_end");
        Some(match node.kind() {
            Kind::Sequence | Kind::Selector => {
                let (goes_on, shuffle) = (node.kind() == Kind::Sequence, given.flag("shuffle"));
                Rule::Chain { goes_on, shuffle, style: self.style(&given, !goes_on && !shuffle)? }
            }
            Kind::If => Rule::If { style: self.style(&given, false)? },
            Kind::Parallel | Kind::Race => self.parallel(&given)?,
            Kind::Random => Rule::Random { weights: self.weights(node)?, style: self.style(&given, false)? },
            Kind::Utility => {
                self.check_option_names(node);
                Rule::Utility {
                    style: self.style(&given, true)?,
                    margin: given.number("margin")?,
                    hold: nanos(given.get("hold")?)?,
                }
            }
            Kind::Option => {
                self.check_option_body(node);
                Rule::Option {
                    weight: given.number("weight")?,
                    commit: given.flag("commit"),
                    compensate: given.flag("compensate"),
                }
            }
            Kind::Invert => Rule::Map([true, false]),
            Kind::ForceSuccess => Rule::Map([true, true]),
            Kind::ForceFailure => Rule::Map([false, false]),
            Kind::Repeat => repeat(&given),
            Kind::Timeout => Rule::Timeout { limit: self.duration(&given)?.0, tick_end },
            Kind::Cooldown => Rule::Cooldown {
                length: nanos(given.get("duration")?)?,
                after_any: given.is_word("after", "any") == Some(true),
            },
            Kind::Limit => Rule::Limit { count: self.limit(&given)? },
            Kind::Wait => {
                let (shortest, longest) = self.duration(&given)?;
                Rule::Wait { shortest, longest, tick_end }
            }
            Kind::Success => Rule::Fixed(Status::Success),
            Kind::Failure => Rule::Fixed(Status::Failure),
            Kind::Running => Rule::Fixed(Status::Running),
            Kind::Run => Rule::Run { root: self.callee(node)? },
            Kind::Consider | Kind::Condition | Kind::Instant | Kind::Action | Kind::Custom | Kind::Invalid => {
                return None;
            }
        })
    }

    fn style(&mut self, given: &Values<'_>, reactive_by_default: bool) -> Option<Style> {
        let (reactive, memory) = (given.truth("reactive"), given.truth("memory"));
        let is_reactive = reactive.or(memory.map(|memory| !memory)).unwrap_or(reactive_by_default);
        let problem = match (is_reactive, given.flag("compat.late")) {
            _ if reactive.is_some() && reactive == memory => "a node is either `reactive` or `memory`",
            (true, true) if !given.flag("shuffle") => return Some(Style::Late),
            (_, true) => "`compat.late` is for reactive nodes that do not shuffle",
            (true, false) => return Some(Style::Reactive),
            (false, false) => return Some(Style::Memory),
        };
        self.error(given.node, problem);
        None
    }

    fn parallel(&mut self, given: &Values<'_>) -> Option<Rule> {
        let reactive = self.style(given, false)? == Style::Reactive;
        if given.node.kind() == Kind::Race {
            return Some(Rule::Parallel { reactive, successes: 1, failures: 1 });
        }
        let children = given.node.children().len() as u64;
        let successes = given.count("success").unwrap_or(children);
        let Some(spare) = children.checked_sub(successes) else {
            self.shape_error(error(
                given.node,
                format!("`success={successes}` is out of reach with {children} children"),
            ));
            return None;
        };
        Some(Rule::Parallel { reactive, successes: successes as u32, failures: spare as u32 + 1 })
    }

    fn weights(&mut self, node: Node<'_>) -> Option<Box<[f64]>> {
        let mut weight = |child: Node<'_>| {
            let setting = child.data().settings.iter().find(|setting| setting.is(&catalog::WEIGHT));
            setting.map_or(Some(1.0), |setting| self.check_value(child, &catalog::WEIGHT, setting)?.as_number())
        };
        let weights: Vec<Option<f64>> = node.children().map(&mut weight).collect();
        let weights: Box<[f64]> = weights.into_iter().collect::<Option<_>>()?;
        if !weights.is_empty() && weights.iter().all(|&weight| weight == 0.0) {
            self.error(node, "every child of this `random` has the weight 0");
        }
        Some(weights)
    }

    fn check_option_names(&mut self, utility: Node<'_>) {
        let mut names = alloc::collections::BTreeSet::new();
        for option in utility.children().filter(|child| child.kind() == Kind::Option && !child.data().name.is_empty()) {
            if !names.insert(option.name()) {
                self.error(option, format!("this `utility` already has an option `{}`", option.name()));
            }
        }
    }

    fn check_option_body(&mut self, option: Node<'_>) {
        let bodies = option.children().filter(|child| child.kind() != Kind::Consider).count();
        let is_countable = option.children().len() > 0
            && option.children().all(|child| !matches!(child.kind(), Kind::Invalid | Kind::Custom));
        if bodies != 1 && is_countable {
            let message = format!("an `option` takes one child besides its considerations, but has {bodies}");
            self.shape_error(error(option, message));
        }
    }

    /// The shortest and the longest length of a wait or a timeout.
    fn duration(&mut self, given: &Values<'_>) -> Option<(u64, u64)> {
        let problem = match (given.get("duration"), given.number("compat.ms")) {
            (Some(Value::Range(bounds)), None) => return nanos(&bounds[0]).zip(nanos(&bounds[1])),
            (Some(duration), None) => return nanos(duration).map(|length| (length, length)),
            (None, Some(ms)) => match milliseconds(ms).and_then(|duration| nanos(&duration.into())) {
                Some(length) => return Some((length, length)),
                None => error(given.node, format!("`{}` cannot last {ms} milliseconds", given.node.name())),
            },
            (Some(_), Some(_)) => error(given.node, "the duration is given twice"),
            (None, None) => missing(given.node, &given.specs[0]),
        };
        self.report.add(problem);
        None
    }

    fn limit(&mut self, given: &Values<'_>) -> Option<u64> {
        let imported = || limiter_count(given.number("compat.max_loop")?).try_into().ok();
        let count = given.count("count").or_else(imported);
        if count.is_none() {
            self.report.add(missing(given.node, &given.specs[0]));
        }
        count
    }

    fn callee(&mut self, node: Node<'_>) -> Option<NodeId> {
        let name = node.name();
        if let Some(callee) = self.subtrees.get(name) {
            return Some(callee.root().id());
        }
        let near = self.report.nearest(name, self.tree.subtrees().map(Subtree::name));
        let is_needed = self.tasks.is_some() || self.purpose != Purpose::Inspect;
        self.report.add(
            error(node, format!("there is no tree `{name}` in this file"))
                .suggesting(near)
                .error_if(is_needed || near.is_some()),
        );
        None
    }
}

fn repeat(given: &Values<'_>) -> Rule {
    let imported = || max_loop(given.number("compat.max_loop")?)?.try_into().ok();
    let endless = if given.flag("compat.eager") { Passes::Eager } else { Passes::Yielding };
    Rule::Repeat {
        passes: given.count("count").or_else(imported).map_or(endless, Passes::Counted),
        until: given.is_word("until", "success"),
        last_result: given.flag("compat.last_result"),
    }
}
