//! `set`

use super::api::*;

pub(super) static SET: Spec = Spec {
    head: Head::Expression,
    positional: Some("expression"),
    settings: &[required("expression", ValueType::Any, "Assignments, with `;` between them.")],
    ..Spec::new("set", Children::None, Effect::Instant, "Writes keys, and succeeds.")
};

#[derive(Clone, Copy)]
pub struct Set {
    pub script: u32,
}

impl NodeType for Set {
    type Step = Self;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let assignments @ Given::Live(script) = settings.given("expression")? else {
            return reader.refuse("`set` takes assignments, such as `$count = 0`");
        };
        script.writes().for_each(|key| reader.writes(key));
        Some(Self { script: reader.script(assignments) })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout.step("start", *self).role(Role::Instant);
    }

    fn may_end(&self, _: &mut Outlook<'_>) -> Ends {
        Ends::SUCCESS
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }
}

impl Step for Set {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.before_instant()?;
        machine.spend()?;
        let (scripts, _, mut keys) = machine.scripts();
        Ok(scripts[self.script as usize].assign(&mut keys)?.into())
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
