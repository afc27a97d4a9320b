//! `receive` and `await`

use gumption_script::value::Sort;

use super::api::*;

const INTO: SettingSpec = optional("into", KEY, "The key that gets the signal's value.");
const WITHIN: SettingSpec = optional("within", ValueType::DurationRange, "Drop older signals first.");

pub(super) static RECEIVE: Spec = Spec {
    positional: Some("name"),
    settings: &[required("name", ValueType::Text, "The signal."), INTO, WITHIN],
    live: &["within"],
    ..Spec::new("receive", Children::None, Effect::Instant, "Takes the oldest signal of this name, or fails.")
};

pub(super) static AWAIT: Spec = Spec {
    positional: Some("name"),
    settings: &[required("name", ValueType::Any, "The signal, or an expression in brackets."), INTO, WITHIN],
    live: &["within"],
    ..Spec::new("await", Children::None, Effect::Lasts, "Runs until it can take a signal, or an expression is true.")
};

#[derive(Clone, Copy)]
pub struct Receive {
    pub waits: bool,
    pub source: Source,
}

#[derive(Clone, Copy)]
pub enum Source {
    Signal { signal: u32, into: Option<u32>, within: Option<Span> },
    Script(u32),
}

/// Boxed, so that it makes no other op larger.
pub struct ReceiveStep(alloc::boxed::Box<Receive>);

impl NodeType for Receive {
    type Step = ReceiveStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let (settings, waits) = (reader.settings()?, reader.keyword() == AWAIT.keyword);
        let (given, into, within) = (settings.given("name")?, settings.key("into"), reader.span(&settings, "within"));
        let source = match settings.word("name") {
            Some(name) => {
                into.into_iter().for_each(|key| reader.writes(key));
                Source::Signal { signal: reader.signal(name, true), into, within }
            }
            None if !waits => return reader.refuse("`receive` needs a signal's name, as a word"),
            None if into.is_some() || within.is_some() => return reader.refuse("`into` and `within` are for a signal"),
            None if matches!(given.sort(), None | Some(Sort::Bool)) => Source::Script(reader.script(given)),
            None => return reader.refuse("`await` needs a signal's name, or an expression that is true or false"),
        };
        Some(Self { waits, source })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        if let Source::Signal { into, within, .. } = self.source {
            layout.mailbox();
            into.into_iter().for_each(|key| layout.writes(key));
            within.into_iter().for_each(|within| layout.allow_for(within.spread));
        }
        layout.step("start", ReceiveStep((*self).into())).role(if self.waits { Role::Running } else { Role::Guard });
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let fault = Ends::FAILURE.when(outlook.assuming == Assuming::Anything);
        if self.waits { Ends::RUNNING | outlook.after_commit(Ends::SUCCESS | fault) } else { Ends::RESULT }
    }

    fn explain(&self, why: Why, _: &dyn LastRun) -> Reason {
        match (why, self.source) {
            (Why::Ended(End::Failure), _) => Reason::own("had no signal"),
            (Why::Ended(_), Source::Signal { .. }) => Reason::own("took a signal"),
            (Why::Ended(_), Source::Script(_)) => Reason::own("came true"),
            _ => Reason::Usual,
        }
    }
}

impl Source {
    fn take(self, machine: &mut impl Machine) -> Result<bool, ScriptError> {
        match self {
            Self::Script(script) => {
                machine.report(Report::Reading(Some(script)));
                machine.test(script)
            }
            Self::Signal { signal, .. } if !machine.has_signal(signal) => Ok(false),
            Self::Signal { signal, into, within } => {
                let within = match within {
                    Some(within) => Some(machine.amount(within.shortest)? + within.spread.draw(machine)),
                    None => None,
                };
                let Some(value) = machine.take_signal(signal, within) else { return Ok(false) };
                machine.report(Report::Received(value.as_ref()));
                into.map_or(Ok(()), |key| machine.store(key, value)).map(|()| true)
            }
        }
    }
}

impl Step for ReceiveStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        let Receive { waits, source } = *self.0;
        if !waits {
            machine.spend()?;
            return Ok(source.take(machine)?.into());
        }
        if machine.commit()? {
            machine.report(Report::Began);
        }
        match source.take(machine) {
            Ok(false) => machine.keep_running(),
            ended => {
                machine.end_leaf();
                Ok(ended?.into())
            }
        }
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        let is_ready = match self.0.source {
            Source::Signal { signal, .. } => view.has_signal(signal),
            Source::Script(script) => view.test(script).ok()?,
        };
        (!is_ready).then_some((if self.0.waits { Go::Running } else { false.into() }).for_good())
    }

    fn way(&self, _: Bearing) -> Option<Way> {
        let Source::Signal { signal, .. } = self.0.source else { return None };
        Some(Way::to(if self.0.waits { Go::Running } else { false.into() }).needing(Need::NoSignal(signal)))
    }
}
