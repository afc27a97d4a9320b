//! `service`

use alloc::format;

use super::api::*;

pub(super) static SERVICE: Spec = Spec {
    positional: Some("duration"),
    settings: &[required("duration", ValueType::DurationRange, "The time from one update to the next.")],
    child_limit: Some(ChildLimit {
        child: 0,
        effect: Effect::Instant,
        rule: "a service's update has only conditions and instants",
    }),
    ..Spec::new(
        "service",
        Children::Two,
        Effect::Instant,
        "Runs its second child, and its first at the start and then at intervals.",
    )
};

pub struct Service {
    interval: Span,
}

state! {
    struct Updated as "service" {
        /// With a range, it is later by as much as was drawn.
        run last_update: u64,
    }
}

pub enum ServiceStep {
    Update(Slot<Updated>, Spread),
    /// It goes to the body, or to its `other` if an update is due.
    Look(Slot<Updated>, Amount),
}

impl NodeType for Service {
    type Step = ServiceStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        Some(Self { interval: reader.span(&settings, "duration")? })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, [stamp, update, body]) = (layout.state(), layout.labels());
        layout.step("start", ServiceStep::Update(slot, self.interval.spread)).to(update);
        layout.allow_for(self.interval.spread);
        let retry = Retry { is_beside: true, ..layout.retry(true) };
        layout.step("again", ServiceStep::Look(slot, self.interval.shortest)).to(body).or(stamp).role(Role::Guard);
        layout.place(stamp);
        layout.step("update", ServiceStep::Update(slot, self.interval.spread));
        layout.place(update);
        layout.child(0, [Edge::To(body); 3]);
        layout.watched_child(1, SAME_END, body, retry);
        layout.place(retry.end);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let body = outlook.lead(1, Ends::of);
        outlook.child(0).goes_on = Ends::FINISHED;
        outlook.lead(0, |_| body)
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::step(Shape::Through(1))
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match (why, run.remark()) {
            (Why::Ended(_), _) => Reason::Children(1..2, None),
            (Why::PassedOver(0), Some((&Remark::TimeLeft(left @ 1..), when))) => {
                Reason::Own(format!("{} had {} to go until its next update{when}", run.name(), span_in_words(left)))
            }
            _ => Reason::Usual,
        }
    }

    fn order(&self) -> Order {
        Order::Picked
    }
}

impl Step for ServiceStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        match *self {
            Self::Update(slot, spread) => {
                let last_update = machine.now() + spread.draw(machine);
                machine.set(slot, Updated { last_update });
                Ok(Go::Next)
            }
            Self::Look(slot, interval) => {
                let left = next_update(machine, slot, interval)?.saturating_sub(machine.now());
                machine.report(Report::TimeLeft(left));
                Ok(if left == 0 { Go::Other } else { Go::Next })
            }
        }
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        Some(self.due(view)).filter(|&due| due > view.now()).map(|due| Go::Next.until(due))
    }

    fn way(&self, _: Bearing) -> Option<Way> {
        let Self::Look(slot, Amount::Fixed(interval)) = *self else { return None };
        Some(Way::to(Go::Next).presuming([slot.is_within("last_update", interval)]))
    }

    fn due(&self, view: &mut impl View) -> u64 {
        let Self::Look(slot, interval) = *self else { return 0 };
        next_update(view, slot, interval).unwrap_or(0)
    }
}

fn next_update(view: &mut impl View, slot: Slot<Updated>, interval: Amount) -> Result<u64, ScriptError> {
    Ok(view.get(slot).last_update.saturating_add(view.amount(interval)?))
}
