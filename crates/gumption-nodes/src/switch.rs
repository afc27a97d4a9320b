//! `switch`, `case` and `default`

use alloc::{boxed::Box, format};

use gumption_script::script::{Operator, identity};

use super::{api::*, random::list_choice};

pub(super) static SWITCH: Spec = Spec {
    head: Head::Expression,
    positional: Some("expression"),
    settings: &[required("expression", ValueType::Any, "The value to find a case for."), REACTIVE, MEMORY],
    only_over: Some((&["case", "default"], "every child of a `switch` is a `case` or a `default`")),
    ..Spec::new("switch", Children::Some, Effect::Asks, "Runs the case that has an expression's value.")
};

pub(super) static CASE: Spec = Spec {
    head: Head::Value,
    positional: Some("value"),
    settings: &[required("value", ValueType::Any, "The value for which the child runs.")],
    only_under: DEFAULT.only_under,
    ..Spec::new("case", Children::One, Effect::Asks, "Holds the branch for one value.")
};

pub(super) static DEFAULT: Spec = Spec {
    only_under: Some((&["switch"], "a `case` or a `default` belongs directly under a `switch`")),
    ..Spec::new("default", Children::One, Effect::Asks, "Holds the branch for any other value.")
};

pub struct Switch {
    pub is_reactive: bool,
    pub script: u32,
    has_default: bool,
}

/// Its value, unless it is the default.
#[derive(Clone)]
pub struct Case(pub Option<Value>);

pub struct FindCase {
    script: u32,
    cases: Box<[Option<Value>]>,
}

impl NodeType for Switch {
    type Step = FindCase;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let is_default = |&index: &usize| reader.child(index).is_some_and(|(keyword, _)| keyword == DEFAULT.keyword);
        let mut defaults = (0..reader.children()).filter(is_default);
        let (has_default, second) = (defaults.next().is_some(), defaults.next());
        if second.is_some() {
            reader.report_shape(second, Diagnostic::error("this `switch` already has a `default`"));
        }
        let settings = reader.settings()?;
        let is_reactive = reader.is_reactive(&settings, true)?;
        Some(Self { is_reactive, script: reader.script(settings.given("expression")?), has_default })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let cases = (0..layout.children()).map(|index| layout.child_rule::<Case>(index)?.0).collect();
        list_choice(layout, self.is_reactive, FindCase { script: self.script, cases }, Role::Guard);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        // A value that no case can be compared with is a fault, even with a default.
        outlook.lead_all(Ends::result) | Ends::FAILURE.when(!self.has_default || outlook.assuming == Assuming::Anything)
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::followed(Shape::Switch(self.script))
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match why {
            Why::Entered(child) if run.remark().is_some() => {
                Reason::Own(format!("{} went to {}", run.name(), run.child_name(child)))
            }
            _ => if_no_child(why, run, "had no such case"),
        }
    }

    fn order(&self) -> Order {
        Order::Picked
    }
}

impl NodeType for Case {
    type Step = NoStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let Some(value) = settings.get("value") else { return Some(Self(None)) };
        let sort = reader.parent()?.downcast_ref().and_then(|switch: &Switch| reader.sort_of_script(switch.script));
        match sort.filter(|sort| Operator::Equal.apply(&[value.clone(), sort.sample()]).is_err()) {
            Some(sort) => reader.refuse(format!("the `switch` is on {sort}, which is never {value}")),
            None if value.sort().is_none() => reader.refuse(format!("a case cannot be {value}")),
            None if identity(value).is_some_and(|identity| !reader.is_first_with(identity)) => {
                reader.refuse(format!("this `switch` already has a case {value}"))
            }
            None => Some(Self(Some(value.clone()))),
        }
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout.child(0, SAME_RESULT);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.lead(0, Ends::result)
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::followed(Shape::Case(self.0.as_ref()))
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }
}

impl FindCase {
    fn find(&self, view: &mut impl View) -> Result<Go, ScriptError> {
        Ok(find_case(&self.cases, view.evaluate(self.script)?)?.map_or(false.into(), Go::pick))
    }
}

/// The case with the value, or else the default. It is a fault if the value cannot be compared with any case.
pub(super) fn find_case(cases: &[Option<Value>], value: Value) -> Result<Option<usize>, ScriptError> {
    let (mut operands, mut comparison) = ([value, Value::Bool(false)], None);
    for (index, case) in cases.iter().enumerate().filter_map(|(index, case)| Some((index, case.clone()?))) {
        operands[1] = case;
        match Operator::Equal.apply(&operands) {
            Ok(Value::Bool(true)) => return Ok(Some(index)),
            Ok(_) => comparison = Some(Ok(())),
            Err(error) => drop(comparison.get_or_insert(Err(error))),
        }
    }
    comparison.unwrap_or(Ok(()))?;
    Ok(cases.iter().position(Option::is_none))
}

impl Step for FindCase {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        machine.report(Report::Reading(Some(self.script)));
        Ok(self.find(machine)?)
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        self.find(view).ok().map(Go::for_good)
    }
}
