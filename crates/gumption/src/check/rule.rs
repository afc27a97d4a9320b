//! What each built-in node means, once its settings are checked.

use alloc::{boxed::Box, format, vec::Vec};

use gumption_script::{
    script::{self, Operator, Script},
    value::{SettingSpec, Sort, Value, ValueType, limiter_count, max_loop, milliseconds},
};

use super::{
    Amount, Checker, Passes, Quorum, Rule, Spent, Style, error,
    settings::{Given, Leeway, is_own, missing},
};
use crate::{
    status::Status,
    tree::{
        Kind, Node,
        catalog::{self, Builtin, Head},
    },
};

/// The settings of built-in nodes that may read keys. Every other shapes the program, and must be fixed.
const LIVE: [&str; 4] = ["duration", "count", "expression", "input"];

/// A built-in node's checked settings, by name.
pub(super) struct Values<'a> {
    pub node: Node<'a>,
    specs: &'static [SettingSpec],
    values: Vec<Option<Given>>,
}

impl Values<'_> {
    fn entry(&self, name: &str) -> Option<(&'static SettingSpec, &Given)> {
        self.specs
            .iter()
            .zip(&self.values)
            .find(|(spec, _)| spec.name == name)
            .and_then(|(spec, given)| Some((spec, given.as_ref()?)))
    }

    pub(super) fn given(&self, name: &str) -> Option<&Given> {
        self.entry(name).map(|(_, given)| given)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        self.given(name)?.fixed()
    }

    pub(super) fn slot(&self, name: &str) -> Option<u32> {
        self.count(name)?.try_into().ok()
    }

    fn truth(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| *value == Value::Bool(true))
    }

    pub(super) fn flag(&self, name: &str) -> bool {
        self.truth(name) == Some(true)
    }

    pub(super) fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_number()
    }

    fn count(&self, name: &str) -> Option<u64> {
        if let Value::Int(count) = *self.get(name)? { count.try_into().ok() } else { None }
    }

    fn is_word(&self, name: &str, word: &str) -> Option<bool> {
        self.get(name).map(|value| matches!(value, Value::Text(text) if **text == *word))
    }
}

fn nanos(value: &Value) -> Option<u64> {
    if let Value::Duration(duration) = value { duration.as_nanos().try_into().ok() } else { None }
}

impl<'a> Checker<'a> {
    fn values(&mut self, node: Node<'a>, specs: &'static [SettingSpec]) -> Option<Values<'a>> {
        let values =
            self.check_settings(node, specs, Leeway::None, |setting| node.task().is_none() || is_own(node, setting))?;
        let mut is_fixed = true;
        for (spec, given) in specs.iter().zip(&values) {
            if matches!(given, Some(Given::Live(_))) && !LIVE.contains(&spec.name()) {
                self.error(node, format!("`{}` cannot change while the tree runs, so it cannot read a key", spec.name));
                is_fixed = false;
            }
        }
        is_fixed.then_some(Values { node, specs, values })
    }

    pub(super) fn custom(&mut self, node: Node<'a>) -> Option<Rule> {
        if node.children().len() == 0 {
            self.shape_error(error(node, format!("`{}` takes at least one child, but has 0", node.name())));
        }
        let style = self.values(node, &catalog::COMPOSITE).and_then(|given| self.style(&given, false));
        Some(Rule::Custom { call: self.check_task(node)?.1, style: style? })
    }

    pub(super) fn check_builtin(&mut self, node: Node<'a>, builtin: &Builtin) -> Option<Rule> {
        let is_named = builtin.head == Head::Name;
        if builtin.head != Head::NameOrValue && is_named == node.data().name.is_empty() {
            self.error(
                node,
                format!("`{}` {}", builtin.keyword, if is_named { "needs a name" } else { "takes no name" }),
            );
            return None;
        }
        if matches!(node.kind(), Kind::Run | Kind::Key) {
            return None;
        }
        // What is wrong among its children or with its task does not depend on its own settings.
        let weights = (node.kind() == Kind::Random).then(|| self.weights(node)).flatten();
        match node.kind() {
            Kind::Utility => self.check_option_names(node),
            Kind::Option => self.check_option_body(node),
            Kind::Switch => self.check_defaults(node),
            _ => {}
        }
        let Some(given) = self.values(node, builtin.settings) else {
            self.check_task(node);
            return None;
        };
        let tick_end = given.flag("compat.tick_end");
        Some(match node.kind() {
            Kind::Sequence | Kind::Selector => self.chain(&given)?,
            Kind::If => Rule::If { style: self.style(&given, false)?, skips: given.flag("compat.skip") },
            Kind::Parallel | Kind::Race => self.parallel(&given)?,
            Kind::Random => Rule::Random { style: self.style(&given, false)?, weights: weights? },
            Kind::Utility => Rule::Utility {
                style: self.style(&given, true)?,
                margin: given.number("margin")?,
                hold: nanos(given.get("hold")?)?,
            },
            Kind::Option => self.option(&given)?,
            Kind::Consider => self.consideration(&given)?,
            Kind::Switch => Rule::Switch {
                style: self.style(&given, true)?,
                script: self.script_of(given.given("expression")?.clone()),
            },
            Kind::Case => Rule::Case(Some(self.case(node, given.get("value")?)?)),
            Kind::Default => Rule::Case(None),
            Kind::Every => Rule::Every { length: self.amount(&given, "duration")? },
            Kind::Finally => {
                match ["compat.on_failure", "compat.on_success", "compat.on_abort"].map(|name| given.flag(name)) {
                    [false, false, false] => Rule::Finally { after: [true; 3], after_abort: true },
                    [failure, success, after_abort] => Rule::Finally { after: [failure, success, false], after_abort },
                }
            }
            Kind::Ensure => Rule::Ensure { key: given.slot("key")? },
            Kind::Check => Rule::Check { script: self.script_of(given.given("expression")?.clone()) },
            Kind::Set => self.set(node, given.given("expression")?)?,
            Kind::On => {
                let heard = Script::key(self.signal(node.name()), Some(Sort::Bool));
                Rule::Check { script: self.script_of(Given::Live(heard)) }
            }
            Kind::Invert => Rule::Map([true, false]),
            Kind::ForceSuccess => Rule::Map([true, true]),
            Kind::ForceFailure => Rule::Map([false, false]),
            Kind::Repeat => self.repeat(&given)?,
            Kind::Timeout => Rule::Timeout { limit: self.duration(&given)?.0, tick_end },
            Kind::Cooldown => Rule::Cooldown {
                length: self.amount(&given, "duration")?,
                after_any: given.is_word("after", "any") == Some(true),
            },
            Kind::Limit => self.limit(&given)?,
            Kind::Wait => {
                let (shortest, spread) = self.duration(&given)?;
                Rule::Wait { shortest, spread, tick_end }
            }
            Kind::Success => Rule::Fixed(Status::Success),
            Kind::Failure => Rule::Fixed(Status::Failure),
            Kind::Running => Rule::Fixed(Status::Running),
            Kind::Run | Kind::Key | Kind::Condition | Kind::Instant | Kind::Action | Kind::Custom | Kind::Invalid => {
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

    /// The meaning of whichever of these flags is given, or else `usual`. Two at once are an error.
    fn one_of<T: Copy>(&mut self, given: &Values<'_>, flags: &[(&str, T)], usual: T) -> Option<T> {
        let mut flags = flags.iter().filter(|(name, _)| given.flag(name));
        match (flags.next(), flags.next()) {
            (Some((first, _)), Some((second, _))) => {
                self.error(given.node, format!("`{first}` and `{second}` cannot both hold"));
                None
            }
            (only, _) => Some(only.map_or(usual, |&(_, meaning)| meaning)),
        }
    }

    fn chain(&mut self, given: &Values<'_>) -> Option<Rule> {
        let (goes_on, shuffle) = (given.node.kind() == Kind::Sequence, given.flag("shuffle"));
        let keeps_place = given.flag("compat.keep_place");
        let style = self.style(given, !goes_on && !shuffle)?;
        if keeps_place && (shuffle || style != Style::Memory) {
            self.error(given.node, "`compat.keep_place` is for `memory` nodes that do not shuffle");
            return None;
        }
        Some(Rule::Chain { goes_on, shuffle, style, keeps_place })
    }

    fn parallel(&mut self, given: &Values<'_>) -> Option<Rule> {
        let reactive = self.style(given, false)? == Style::Reactive;
        let children = given.node.children().len() as u64;
        let race = Quorum { needed: [1, 1], children: children as u32, counts_skipped: false, waits_for_all: false };
        if given.node.kind() == Kind::Race {
            return Some(Rule::Parallel { reactive, quorum: race });
        }
        let successes = given.count("success").unwrap_or(children);
        let Some(spare) = children.checked_sub(successes) else {
            self.shape_error(error(
                given.node,
                format!("`success={successes}` is out of reach with {children} children"),
            ));
            return None;
        };
        let (limit, waits_for_all) = (given.count("compat.failures"), given.flag("compat.wait_all"));
        let most_failures = if waits_for_all && given.get("success").is_none() { children } else { spare } + 1;
        let quorum = Quorum {
            needed: [limit.map_or(spare + 1, |limit| limit.min(most_failures)) as u32, successes as u32],
            counts_skipped: given.get("success").is_none() || given.flag("compat.count_skipped"),
            waits_for_all,
            ..race
        };
        Some(Rule::Parallel { reactive, quorum })
    }

    fn weights(&mut self, node: Node<'_>) -> Option<Box<[f64]>> {
        let mut weight = |child: Node<'_>| {
            let setting = child.data().settings.iter().find(|setting| setting.is(&catalog::WEIGHT));
            let Some(setting) = setting else { return Some(1.0) };
            let weight = self.check_value(child, &catalog::WEIGHT, setting)?.fixed().and_then(Value::as_number);
            if weight.is_none() {
                self.error(child, "`weight` cannot change while the tree runs, so it cannot read a key");
            }
            weight
        };
        let weights: Vec<Option<f64>> = node.children().map(&mut weight).collect();
        let weights: Box<[f64]> = weights.into_iter().collect::<Option<_>>()?;
        if !weights.is_empty() && weights.iter().all(|&weight| weight == 0.0) {
            self.error(node, "every child of this `random` has the weight 0");
        }
        Some(weights)
    }

    fn check_defaults(&mut self, switch: Node<'_>) {
        if let Some(second) = switch.children().filter(|child| child.kind() == Kind::Default).nth(1) {
            self.shape_error(error(second, "this `switch` already has a `default`"));
        }
    }

    fn case(&mut self, node: Node<'_>, value: &Value) -> Option<Value> {
        let switch = self.plan.nodes[self.site as usize].parent?;
        let equals = |other: &Value| Operator::Equal.apply(&[value.clone(), other.clone()]);
        let sort = match *self.plan.rule(switch) {
            Rule::Switch { script, .. } => self.plan.scripts[script as usize].sort,
            _ => None,
        };
        let problem = match sort.filter(|sort| equals(&sort.sample()).is_err()) {
            Some(sort) => format!("the `switch` is on {sort}, which is never {value}"),
            None if value.sort().is_none() => format!("a case cannot be {value}"),
            None if script::identity(value).is_some_and(|identity| !self.cases.insert((switch, identity))) => {
                format!("this `switch` already has a case {value}")
            }
            None => return Some(value.clone()),
        };
        self.error(node, problem);
        None
    }

    fn set(&mut self, node: Node<'_>, assignments: &Given) -> Option<Rule> {
        let Given::Live(script) = assignments else {
            self.error(node, "`set` takes assignments, such as `$count = 0`");
            return None;
        };
        for slot in script.writes() {
            self.traffic.entry(slot).or_default().written.push(ValueType::Any);
        }
        Some(Rule::Set { script: self.script_of(assignments.clone()) })
    }

    /// A count, or a duration that is no range.
    fn amount(&mut self, given: &Values<'_>, name: &str) -> Option<Amount> {
        match given.entry(name)? {
            (_, Given::Fixed(value)) => nanos(value).or(given.count(name)).map(Amount::Fixed),
            (spec, live) => {
                Some(Amount::Live { script: self.script_of(live.clone()), setting: self.live_setting(spec) })
            }
        }
    }

    /// The shortest length of a wait or a timeout, and how much longer it may be.
    fn duration(&mut self, given: &Values<'_>) -> Option<(Amount, u64)> {
        let problem = match (given.given("duration"), given.number("compat.ms")) {
            (Some(Given::Fixed(Value::Range(bounds))), None) => {
                let (shortest, longest) = (nanos(&bounds[0])?, nanos(&bounds[1])?);
                return Some((Amount::Fixed(shortest), longest - shortest));
            }
            (Some(_), None) => return Some((self.amount(given, "duration")?, 0)),
            (None, Some(ms)) => match milliseconds(ms).and_then(|duration| nanos(&duration.into())) {
                Some(length) => return Some((Amount::Fixed(length), 0)),
                None => error(given.node, format!("`{}` cannot last {ms} milliseconds", given.node.name())),
            },
            (Some(_), Some(_)) => error(given.node, "the duration is given twice"),
            (None, None) => missing(given.node, &given.specs[0]),
        };
        self.report.add(problem);
        None
    }

    fn limit(&mut self, given: &Values<'_>) -> Option<Rule> {
        let imported = || limiter_count(given.number("compat.max_loop")?).try_into().ok().map(Amount::Fixed);
        let count = self.amount(given, "count").or_else(imported);
        if count.is_none() {
            self.report.add(missing(given.node, &given.specs[0]));
        }
        let flags = [("compat.skip", Spent::Skips), ("compat.last_result", Spent::RepeatsResult)];
        Some(Rule::Limit { spent: self.one_of(given, &flags, Spent::Fails)?, count: count? })
    }

    fn repeat(&mut self, given: &Values<'_>) -> Option<Rule> {
        let imported = || max_loop(given.number("compat.max_loop")?)?.try_into().ok().map(Amount::Fixed);
        let flags = [
            ("compat.eager", Passes::Eager),
            ("compat.hurry", Passes::Yielding { hurries: true }),
            ("compat.yield", Passes::OneEachTick),
        ];
        let endless = self.one_of(given, &flags, Passes::Yielding { hurries: false })?;
        Some(Rule::Repeat {
            passes: self.amount(given, "count").or_else(imported).map_or(endless, Passes::Counted),
            until: given.is_word("until", "success"),
            last_result: given.flag("compat.last_result"),
        })
    }
}
