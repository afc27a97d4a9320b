//! `cooldown`

use alloc::format;

use super::api::*;

pub(super) static COOLDOWN: Spec = Spec {
    positional: Some("duration"),
    settings: &[
        required("duration", ValueType::Duration, "The time before the child may run again."),
        optional("after", one_of!("success", "any"), "`any` counts failure and abort too."),
    ],
    ..Spec::new("cooldown", Children::One, Effect::Instant, "Fails for a while after its child succeeds.")
};

pub struct Cooldown {
    pub length: Amount,
    pub after_any: bool,
}

state! {
    struct Cooling as "cooldown" {
        remembered last_used: Option<u64>,
    }
}

pub enum CooldownStep {
    Gate { slot: Slot<Cooling>, length: Amount, after_any: bool },
    Stamp { slot: Slot<Cooling>, result: bool },
}

impl NodeType for Cooldown {
    type Step = CooldownStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        Some(Self { length: reader.amount(&settings, "duration")?, after_any: settings.word("after") == Some("any") })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (&Self { length, after_any }, slot) = (self, layout.state());
        let (gate, [failed, succeeded]) = (layout.here(), layout.labels());
        let start = layout.step("start", CooldownStep::Gate { slot, length, after_any }).role(Role::Guard);
        if after_any {
            // It may hear of two aborts: of the run that was, and of the one that starts.
            start.costs(3);
            layout.child(0, by_result([failed, succeeded])).listener = Some(gate);
            layout.step_by_result([failed, succeeded], |result| CooldownStep::Stamp { slot, result });
        } else {
            layout.child(0, [Edge::FAILS, Edge::To(succeeded), Edge::To(succeeded)]);
            layout.place(succeeded);
            layout.step("succeeded", CooldownStep::Stamp { slot, result: true });
        }
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.lead(0, Ends::result) | Ends::FAILURE
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match run.remark() {
            Some((&Remark::TimeLeft(left @ 1..), _)) => {
                if_no_child(why, run, &format!("had {} left", span_in_words(left)))
            }
            _ => if_no_child(why, run, "had not cooled down"),
        }
    }
}

impl Step for CooldownStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        let now = machine.now();
        match *self {
            Self::Gate { slot, length, after_any } => {
                let (last_used, length) = (machine.get(slot).last_used, machine.amount(length)?);
                if let Some(last_used) = last_used {
                    machine.report(Report::TimeLeft(length.saturating_sub(now - last_used)));
                }
                // An abort that is still owed has not been heard of yet.
                let is_owed = after_any && machine.has_leaf_inside();
                Ok(gate(if is_owed { Some(now) } else { last_used }, length, now).go)
            }
            Self::Stamp { slot, result } => {
                machine.set(slot, Cooling { last_used: Some(now) });
                Ok(result.into())
            }
        }
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        let Self::Gate { slot, length, .. } = *self else { return None };
        Some(gate(view.get(slot).last_used, view.amount(length).ok()?, view.now()))
    }

    fn aborted(&self, machine: &mut impl Machine) {
        let (Self::Gate { slot, .. } | Self::Stamp { slot, .. }) = *self;
        machine.set(slot, Cooling { last_used: Some(machine.now()) });
    }
}

#[inline(always)]
fn gate(last_used: Option<u64>, length: u64, now: u64) -> Steady {
    match last_used.map(|last_used| last_used + length) {
        Some(ready) if ready > now => Go::from(false).until(ready),
        _ => Go::Next.for_good(),
    }
}
