//! `success`, `failure` and `running`

use super::api::*;

pub(super) static SUCCESS: Spec = Spec::new("success", Children::None, Effect::Asks, "Succeeds at once.");
pub(super) static FAILURE: Spec = Spec::new("failure", Children::None, Effect::Asks, "Fails at once.");
pub(super) static RUNNING: Spec = Spec::new("running", Children::None, Effect::Lasts, "Runs until it is displaced.");

/// Its result. None is running.
#[derive(Clone, Copy)]
pub struct Fixed(pub Option<bool>);

impl NodeType for Fixed {
    type Step = Self;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        reader.settings()?;
        Some(Self((reader.keyword() != RUNNING.keyword).then(|| reader.keyword() == SUCCESS.keyword)))
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout.step("result", *self).role(if self.0.is_some() { Role::Guard } else { Role::Running });
    }

    fn may_end(&self, _: &mut Outlook<'_>) -> Ends {
        self.0.map_or(Ends::RUNNING, Ends::of)
    }

    fn ahead(&self) -> Ahead<'_> {
        self.0.map_or(Ahead::step(Shape::Opaque), |result| Ahead::followed(Shape::Fixed(result)))
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }
}

impl Step for Fixed {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        if let Some(result) = self.0 {
            machine.spend()?;
            return Ok(result.into());
        }
        if machine.commit()? {
            machine.report(Report::Began);
        }
        machine.keep_running()
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        Some(self.0.map_or(Go::Running, Go::from).for_good())
    }

    fn way(&self, _: Bearing) -> Option<Way> {
        Some(Way::to(self.0.map_or(Go::Running, Go::from)))
    }
}
