//! `limit`

use super::api::*;

pub(super) static LIMIT: Spec = Spec {
    positional: Some("count"),
    settings: &[optional("count", COUNT, "How often the child may finish.")],
    ..Spec::new("limit", Children::One, Effect::Instant, "Fails once its child has finished so many times.")
};

pub struct Limit {
    pub count: Amount,
}

state! {
    struct Tally as "limit" {
        remembered finished: u64,
    }
}

pub enum LimitStep {
    Gate(Slot<Tally>, Amount),
    Count(Slot<Tally>, bool),
}

impl NodeType for Limit {
    type Step = LimitStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let count = reader.amount(&settings, "count");
        Self::with_count(reader, count)
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, [failed, succeeded]) = (layout.state(), layout.labels());
        layout.step("start", LimitStep::Gate(slot, self.count)).role(Role::Guard);
        layout.child(0, [Edge::To(failed), Edge::To(succeeded), Edge::SKIPS]);
        layout.step_by_result([failed, succeeded], |result| LimitStep::Count(slot, result));
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.child_ends(outlook) | Ends::FAILURE
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::step(Shape::Gate)
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        if_no_child(why, run, "was used up")
    }
}

impl Limit {
    pub(super) fn with_count(reader: &mut dyn Reader, count: Option<Amount>) -> Option<Self> {
        if count.is_none() {
            reader.report_missing(&LIMIT.settings[0]);
        }
        Some(Self { count: count? })
    }

    pub(super) fn child_ends(&self, outlook: &mut Outlook<'_>) -> Ends {
        // For an abort to be certain, any limit may go either way.
        let is_entered = self.count != Amount::Fixed(0) || outlook.assuming == Assuming::NoCommit;
        outlook.child(0).is_entered = is_entered;
        outlook.lead(0, Ends::of).when(is_entered)
    }
}

impl Step for LimitStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        match *self {
            Self::Gate(slot, count) => Ok(gate(machine, slot, count)?),
            Self::Count(slot, result) => {
                machine.update(slot, |tally| tally.finished += 1);
                Ok(result.into())
            }
        }
    }

    fn refresh(&self, machine: &mut impl Machine) {
        let (Self::Gate(slot, _) | Self::Count(slot, _)) = *self;
        machine.set(slot, Tally::default());
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        let Self::Gate(slot, count) = *self else { return None };
        gate(view, slot, count).ok().map(Go::for_good)
    }
}

fn gate(view: &mut impl View, slot: Slot<Tally>, count: Amount) -> Result<Go, ScriptError> {
    Ok(if view.get(slot).finished < view.amount(count)? { Go::Next } else { false.into() })
}
