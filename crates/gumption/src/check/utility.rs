//! Checks options and their considerations.

use alloc::{boxed::Box, collections::BTreeSet, format};

use gumption_script::value::{Sort, Value, ValueType};

use super::{Checker, Consideration, Each, Rule, Source, error, rule::Values, settings::Given};
use crate::{
    tree::{Kind, Node},
    utility::Curve,
};

impl<'a> Checker<'a> {
    pub(super) fn check_option_names(&mut self, utility: Node<'_>) {
        let mut names = BTreeSet::new();
        for option in utility.children().filter(|child| child.kind() == Kind::Option && !child.data().name.is_empty()) {
            if !names.insert(option.name()) {
                self.error(option, format!("this `utility` already has an option `{}`", option.name()));
            }
        }
    }

    pub(super) fn check_option_body(&mut self, option: Node<'_>) {
        let bodies = option.children().filter(|child| child.kind() != Kind::Consider).count();
        let is_countable = option.children().len() > 0 && option.children().all(|child| child.kind() != Kind::Invalid);
        if bodies != 1 && is_countable {
            self.shape_error(error(
                option,
                format!("an `option` takes one child besides its considerations, but has {bodies}"),
            ));
        }
    }

    pub(super) fn option(&mut self, given: &Values<'a>) -> Option<Rule> {
        let option = given.node;
        let each = match (given.get("each"), given.slot("into")) {
            (None, None) => None,
            (Some(_), Some(into)) => {
                let key = self.plan.keys.keys[into as usize].clone();
                self.traffic.entry(into).or_default().written.push(ValueType::Any);
                let candidate = self.hidden_key(&key.name, key.value_type);
                let [best, chosen] = ["best target", "chosen target"].map(|name| self.hidden_key(name, ValueType::Any));
                // With no manifest there is no call, and the considerations are still to be checked.
                Some(Each { call: self.check_task(option).map_or(0, |(_, call)| call), into, candidate, best, chosen })
            }
            _ => {
                self.error(option, "`each=TASK` and `into=$key` go together");
                return None;
            }
        };
        Some(Rule::Option {
            weight: given.number("weight")?,
            commit: given.flag("commit"),
            keep: given.flag("keep"),
            compensate: given.flag("compensate"),
            each,
        })
    }

    pub(super) fn consideration(&mut self, given: &Values<'a>) -> Option<Rule> {
        let node = given.node;
        let (curve, range) = (self.curve(given), [given.number("from"), given.number("to")]);
        let range = range.iter().any(Option::is_some).then(|| [range[0].unwrap_or(0.0), range[1].unwrap_or(1.0)]);
        if range.is_some_and(|[from, to]| from == to || !(to - from).is_finite()) {
            self.error(node, "`from` and `to` must differ, by less than the largest number");
        }
        let source = match (node.task(), given.given("input")) {
            (Some(_), None) => Source::Scorer { call: self.check_task(node).map_or(0, |(_, call)| call) },
            (None, Some(input)) => {
                let input =
                    if let Given::Fixed(value) = input { Given::Fixed(value.unquoted()) } else { input.clone() };
                if !matches!(input.sort(), None | Some(Sort::Bool | Sort::Int | Sort::Float | Sort::Duration)) {
                    self.error(node, "a consideration's input must be a number, a duration, or `true` or `false`");
                }
                Source::Script(self.script_of(input))
            }
            _ => {
                self.error(node, "`consider` takes either a scorer's name or a `$key`");
                return None;
            }
        };
        Some(Rule::Consider(Box::new(Consideration::new(source, range, curve?))))
    }

    fn curve(&mut self, given: &Values<'_>) -> Option<Curve> {
        let text = |name: &str| given.get(name).and_then(Value::as_text);
        let Some((name, curve, takes)) = Curve::from_settings(text, |name| given.number(name)) else {
            let problem =
                error(given.node, "`points` must be `input:score` pairs from 0 to 1, in rising order of input");
            self.report.add(problem.with_help("write points=\"0:0 0.5:1 1:0\""));
            return None;
        };
        for stray in ["exponent", "steepness", "midpoint", "width", "points"] {
            if given.get(stray).is_some() && !takes.contains(&stray) {
                self.error(given.node, format!("a {name} curve has no `{stray}`"));
            }
        }
        Some(curve)
    }
}
