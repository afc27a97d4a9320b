//! `refresh`

use alloc::format;

use gumption_script::diagnostic::NodeId;

use super::{api::*, cooldown::COOLDOWN, limit::LIMIT};

pub(super) static REFRESH: Spec = Spec {
    takes_label: true,
    ..Spec::new("refresh", Children::None, Effect::Instant, "Clears the cooldown or the limit with this label.")
};

pub struct Refresh(NodeId);

/// The site that it clears.
pub struct RefreshStep(u32);

impl NodeType for Refresh {
    type Step = RefreshStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        reader.settings()?;
        match reader.labelled()? {
            (keyword, node) if [COOLDOWN.keyword, LIMIT.keyword].contains(&keyword) => Some(Self(node)),
            _ => reader.refuse(format!("only a `{}` or a `{}` can be refreshed", COOLDOWN.keyword, LIMIT.keyword)),
        }
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let step = RefreshStep(layout.site_of(self.0));
        layout.step("start", step).role(Role::Instant);
    }

    fn may_end(&self, _: &mut Outlook<'_>) -> Ends {
        Ends::SUCCESS
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }
}

impl Step for RefreshStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.before_instant()?;
        machine.spend()?;
        machine.refresh(self.0);
        Ok(true.into())
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
