//! `every`

use alloc::format;

use super::api::*;

pub(super) static EVERY: Spec = Spec {
    positional: Some("duration"),
    settings: &[required("duration", ValueType::DurationRange, "The least time between two askings.")],
    child_limit: Some(ChildLimit { child: 0, effect: Effect::Asks, rule: "`every` is only for conditions" }),
    ..Spec::new(
        "every",
        Children::One,
        Effect::Asks,
        "Asks its conditions only now and then, and repeats their answer in between.",
    )
};

pub struct Every {
    pub length: Span,
}

state! {
    struct LastAnswer as "every" {
        /// When it may ask again, unless it never has.
        remembered due: Option<u64>,
        remembered answer: bool,
    }
}

pub enum EveryStep {
    Gate(Slot<LastAnswer>),
    Keep { slot: Slot<LastAnswer>, length: Span, answer: bool, draws: Draws },
}

impl NodeType for Every {
    type Step = EveryStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        Some(Self { length: reader.span(&settings, "duration")? })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, answered, draws) = (layout.state(), layout.labels(), layout.draws());
        layout.step("start", EveryStep::Gate(slot)).role(Role::Guard);
        layout.child(0, by_result(answered));
        layout.step_by_result(answered, |answer| EveryStep::Keep { slot, length: self.length, answer, draws });
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        // For an abort to be certain, the answer that it repeats may be either.
        outlook.lead(0, Ends::result) | Ends::RESULT.when(outlook.assuming == Assuming::NoCommit)
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match (why, run.ended_when()) {
            (Why::Ended(_), _) if run.latest().is_none() => Reason::EarlierAnswer,
            (Why::PassedOver(_), Some(when)) => Reason::Own(format!("{} repeated its last answer{when}", run.name())),
            _ => Reason::Usual,
        }
    }
}

impl Step for EveryStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        let Self::Keep { slot, length, answer, draws } = *self else {
            return Ok(self.steady(machine).map_or(Go::Next, |steady| steady.go));
        };
        let length = machine.amount(length.shortest)? + length.spread.draw(machine);
        // Agents that start together all ask in their first tick. A longer first gap spreads them out for good.
        let stagger = if machine.get(slot).due.is_none() { stream::below(machine.random(draws), length) } else { 0 };
        machine.set(slot, LastAnswer { due: Some((machine.now() + length).saturating_add(stagger)), answer });
        Ok(answer.into())
    }

    #[inline(always)]
    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        let Self::Gate(slot) = *self else { return None };
        let LastAnswer { due, answer } = view.get(slot);
        due.filter(|&due| due > view.now()).map(|due| Go::from(answer).until(due))
    }

    fn way(&self, bearing: Bearing) -> Option<Way> {
        let (Self::Gate(slot), answer) = (self, bearing.likely == true.into()) else { return None };
        let is_repeated = slot.is_like(LastAnswer { due: None, answer }, &["answer"]);
        Some(Way::to(answer.into()).presuming([slot.is_within("due", 0)]).needing(Need::State(is_repeated)))
    }
}
