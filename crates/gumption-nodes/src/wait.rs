//! `wait`

use super::api::*;

pub(super) static WAIT: Spec = Spec {
    positional: Some("duration"),
    settings: &[optional("duration", ValueType::DurationRange, "How long, or a range to draw from.")],
    ..Spec::new("wait", Children::None, Effect::Lasts, "Succeeds when the time has passed.")
};

/// It has no state of its own: its lane's leaf time is when it ends.
#[derive(Clone, Copy)]
pub struct Wait {
    pub shortest: Amount,
    /// How much longer it may be drawn.
    pub spread: u64,
}

pub struct WaitStep(Wait, Option<Draws>);

impl NodeType for Wait {
    type Step = WaitStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        Self::with_settings(reader, &settings)
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let step = self.step(layout);
        layout.step("start", step).role(Role::Wait);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        Ends::RUNNING | outlook.after_commit(Ends::SUCCESS)
    }

    fn explain(&self, why: Why, _: &dyn LastRun) -> Reason {
        if let Why::Ended(End::Success) = why { Reason::own("ended") } else { Reason::Usual }
    }
}

impl Wait {
    pub(super) fn with_settings(reader: &mut dyn Reader, settings: &Settings) -> Option<Self> {
        if settings.given("duration").is_none() {
            reader.report_missing(&settings.specs[0]);
        }
        reader.span(settings, "duration").map(|span| Self { shortest: span.shortest, spread: span.spread.0 })
    }

    pub(super) fn step(self, layout: &mut impl Layout) -> WaitStep {
        WaitStep(self, (self.spread > 0).then(|| layout.draws()))
    }
}

impl WaitStep {
    #[inline(always)]
    pub(super) fn run_from<M: Machine>(&self, machine: &mut M, start: impl FnOnce(&mut M) -> u64) -> Outcome {
        let Self(Wait { shortest, spread }, draws) = *self;
        if machine.commit()? {
            let shortest = machine.amount(shortest).inspect_err(|_| machine.end_leaf())?;
            let extra = draws.map_or(0, |draws| stream::below(machine.random(draws), spread + 1));
            let end = start(machine) + shortest + extra;
            machine.set_leaf_time(end);
            machine.report(Report::Began);
        }
        let end = machine.leaf_time();
        if end > machine.horizon() {
            return machine.keep_running();
        }
        *machine.cursor() = end.max(*machine.cursor());
        machine.end_leaf();
        Ok(true.into())
    }
}

impl Step for WaitStep {
    #[inline(always)]
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        self.run_from(machine, |machine| machine.start_time())
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        Some(Go::Running.until(view.leaf_time()))
    }
}
