//! `check`, and `on`, which is a check of its signal's key.

use gumption_script::{script::Script, value::Sort};

use super::api::*;

pub(super) static CHECK: Spec = Spec {
    head: Head::Expression,
    positional: Some("expression"),
    settings: &[required("expression", ValueType::Bool, "What must be true.")],
    ..Spec::new("check", Children::None, Effect::Asks, "Succeeds if an expression is true.")
};

pub(super) static ON: Spec = Spec {
    head: Head::Name,
    ..Spec::new("on", Children::None, Effect::Asks, "Succeeds in the tick after the game sends this signal.")
};

#[derive(Clone, Copy)]
pub struct Check {
    pub script: u32,
    pub is_signal: bool,
}

impl NodeType for Check {
    type Step = Self;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let (settings, is_signal) = (reader.settings()?, reader.keyword() == ON.keyword);
        let name = alloc::string::String::from(reader.name());
        let heard = is_signal.then(|| Given::Live(Script::key(reader.signal(&name, false), Some(Sort::Bool))));
        Some(Self { script: reader.script(heard.as_ref().or(settings.given("expression"))?), is_signal })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout.step("start", *self).role(Role::Check(self.script));
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        (outlook.call)(Call::Script(self.script))
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::followed(Shape::Check(self.script))
    }

    fn explain(&self, why: Why, _: &dyn LastRun) -> Reason {
        as_answer(why)
    }
}

impl Step for Check {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        machine.report(Report::Reading((!self.is_signal).then_some(self.script)));
        Ok(machine.test(self.script)?.into())
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        Some(Go::from(view.test(self.script).ok()?).for_good())
    }
}
