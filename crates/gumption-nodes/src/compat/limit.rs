//! A `limit` that is skipped once it is reached, or repeats its child's last result.

use gumption_script::value::limiter_count;

use super::variant::{as_plain, one_flag};
use crate::{api::*, limit::Limit};

pub struct ImportedLimit {
    plain: Limit,
    /// How it ends once it is reached. None is as its child last did.
    pub spent: Option<End>,
}

state! {
    struct Tally as "limit" {
        remembered finished: u64,
        remembered last_result: bool,
    }
}

pub enum LimitStep {
    Gate(Slot<Tally>, Amount, Option<End>),
    Count(Slot<Tally>, bool),
}

impl NodeType for ImportedLimit {
    type Step = LimitStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let imported = || limiter_count(settings.number("compat.max_loop")?).try_into().ok().map(Amount::Fixed);
        let count = reader.amount(&settings, "count").or_else(imported);
        let (plain, flags) =
            (Limit::with_count(reader, count), [("compat.skip", Some(End::Skipped)), ("compat.last_result", None)]);
        Some(Self { spent: one_flag(reader, &settings, &flags, Some(End::Failure))?, plain: plain? })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        if self.spent == Some(End::Failure) {
            return self.plain.lay_out(layout);
        }
        let (slot, [failed, succeeded]) = (layout.state(), layout.labels());
        layout.step("start", LimitStep::Gate(slot, self.plain.count, self.spent)).role(Role::Guard);
        layout.child(0, [Edge::To(failed), Edge::To(succeeded), Edge::SKIPS]);
        layout.step_by_result([failed, succeeded], |result| LimitStep::Count(slot, result));
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.plain.child_ends(outlook) | self.spent.map_or(Ends::RESULT, Ends::of)
    }

    as_plain!();
}

impl Step for LimitStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        match *self {
            Self::Gate(slot, count, spent) => {
                let Tally { finished, last_result } = machine.get(slot);
                Ok(if finished < machine.amount(count)? {
                    Go::Next
                } else {
                    Go::End(spent.unwrap_or(last_result.into()))
                })
            }
            Self::Count(slot, result) => {
                machine.update(slot, |tally| (tally.finished, tally.last_result) = (tally.finished + 1, result));
                Ok(result.into())
            }
        }
    }

    fn refresh(&self, machine: &mut impl Machine) {
        let (Self::Gate(slot, ..) | Self::Count(slot, _)) = *self;
        machine.set(slot, Tally::default());
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        let Self::Gate(slot, count, _) = *self else { return None };
        (view.get(slot).finished < view.amount(count).ok()?).then_some(Go::Next.for_good())
    }
}
