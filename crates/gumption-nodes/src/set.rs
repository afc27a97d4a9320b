//! `set`, and `effect`, which is one that follows its child.

use alloc::format;

use super::api::*;

pub(super) static SET: Spec = Spec {
    head: Head::Expression,
    positional: Some("expression"),
    settings: &[required("expression", ValueType::Any, "Assignments, with `;` between them.")],
    ..Spec::new("set", Children::None, Effect::Instant, "Writes keys, and succeeds.")
};

pub(super) static EFFECT: Spec = Spec {
    head: Head::Expression,
    positional: Some("expression"),
    settings: &[
        required("expression", ValueType::Any, "Assignments, with `;` between them."),
        flag("expected", "The game will write these keys, so they are assigned only while looking ahead."),
    ],
    ..Spec::new("effect", Children::One, Effect::Instant, "Writes keys when its child succeeds.")
};

#[derive(Clone, Copy)]
pub struct Set {
    pub script: u32,
    pub is_effect: bool,
    pub is_expected: bool,
}

impl NodeType for Set {
    type Step = Self;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let assignments @ Given::Live(script) = settings.given("expression")? else {
            return reader.refuse(format!("`{}` takes assignments, such as `$count = 0`", reader.keyword()));
        };
        let is_effect = reader.keyword() == EFFECT.keyword;
        if is_effect && script.as_key().is_some() {
            return reader.refuse("`effect` takes assignments, such as `$warm = true`");
        }
        script.writes().for_each(|key| reader.writes(key));
        Some(Self { script: reader.script(assignments), is_effect, is_expected: settings.flag("expected") })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        if self.is_effect {
            let succeeded = layout.label();
            layout.child(0, [Edge::FAILS, Edge::To(succeeded), Edge::SKIPS]);
            layout.place(succeeded);
        }
        self.list_assignments(layout);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        if self.is_effect { outlook.lead(0, Ends::of) } else { Ends::SUCCESS }
    }

    fn ahead(&self) -> Ahead<'_> {
        let Self { script, is_expected, .. } = *self;
        Ahead::followed(if self.is_effect { Shape::Effect { script, is_expected } } else { Shape::Set(script) })
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }
}

impl Set {
    pub(super) fn list_assignments(self, layout: &mut impl Layout) {
        let role = if self.is_expected { Role::Work } else { Role::Instant };
        layout.step(if self.is_effect { "succeeded" } else { "start" }, self).role(role);
    }
}

impl Step for Set {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        if self.is_expected {
            return Ok(machine.spend().map(|()| true.into())?);
        }
        machine.before_instant()?;
        machine.spend()?;
        let result = {
            let (scripts, _, mut keys) = machine.scripts();
            scripts[self.script as usize].assign(&mut keys)?
        };
        machine.report(Report::Assigned(self.script));
        Ok(result.into())
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
