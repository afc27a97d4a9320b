//! `timeout`

use super::{api::*, wait::Wait};

pub(super) static TIMEOUT: Spec = Spec {
    positional: Some("duration"),
    settings: &[optional("duration", ValueType::DurationRange, "The time allowed.")],
    ..Spec::new("timeout", Children::One, Effect::Lasts, "Aborts its child and fails when time is up.")
};

pub struct Timeout {
    pub limit: Amount,
    pub spread: Spread,
}

pub enum TimeoutStep {
    Start(Slot<Deadline>, Amount, Spread),
    Expire,
}

impl NodeType for Timeout {
    type Step = TimeoutStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        Wait::read(reader).map(|wait| Self { limit: wait.shortest, spread: Spread(wait.spread) })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, start, expire) = (layout.state(), layout.here(), layout.label());
        let timeout = layout.timeout(slot, start, expire);
        layout.step("start", TimeoutStep::Start(slot, self.limit, self.spread));
        layout.allow_for(self.spread);
        layout.child(0, SAME_END).timeout = Some(timeout);
        list_expiry(layout, expire);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let child = outlook.lead(0, Ends::of);
        child | outlook.after_commit(Ends::FAILURE).when(child.may(Ends::RUNNING))
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::step(Shape::Through(0))
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match why {
            Why::Ended(End::Failure) if run.child_end(0) != Some(End::Failure) => Reason::own("ran out"),
            _ => Reason::Usual,
        }
    }
}

pub(super) fn list_expiry(layout: &mut impl Layout, expire: Label) {
    layout.place(expire);
    layout.step("expired", TimeoutStep::Expire).holding_time().costs(2);
}

impl Step for TimeoutStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        let Self::Start(slot, limit, spread) = *self else {
            machine.abort_children()?;
            machine.spend()?;
            return Ok(false.into());
        };
        machine.spend()?;
        machine.decline_sat_out();
        let deadline = machine.amount(limit)? + spread.draw(machine) + machine.start_time();
        let ceiling = machine.ceiling().min(deadline);
        machine.set(slot, Deadline { deadline, ceiling });
        Ok(Go::Next)
    }

    // The machine watches the deadline.
    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
