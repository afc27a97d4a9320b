//! `send`

use alloc::sync::Arc;

use gumption_script::value::Sort;

use super::api::*;

pub(super) static SEND: Spec = Spec {
    positional: Some("name"),
    settings: &[
        required("name", ValueType::Text, "The signal."),
        optional("value", ValueType::Any, "What it carries."),
        optional("to", ValueType::Any, "An entity, or `squad`. Default: the agent itself."),
    ],
    live: &["value", "to"],
    ..Spec::new("send", Children::None, Effect::Instant, "Sends a signal, and succeeds.")
};

#[derive(Clone)]
pub struct SendSignal {
    pub name: Arc<str>,
    value: Option<u32>,
    pub to: Address,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Address {
    Sender,
    Squad,
    Script(u32),
}

impl NodeType for SendSignal {
    type Step = Self;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let Some(name) = settings.word("name") else { return reader.refuse("`send` needs a signal's name, as a word") };
        let to = match settings.given("to") {
            None => Address::Sender,
            Some(_) if settings.word("to") == Some("squad") => Address::Squad,
            Some(to) if matches!(to.sort(), None | Some(Sort::Entity)) => Address::Script(reader.script(to)),
            Some(_) => return reader.refuse("`to` must be an entity, or `squad`"),
        };
        Some(Self { name: name.into(), value: settings.given("value").map(|value| reader.script(value)), to })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout.mailbox();
        layout.step("start", self.clone()).role(Role::Instant);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        Ends::SUCCESS | Ends::FAILURE.when(outlook.assuming == Assuming::Anything)
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }
}

impl Step for SendSignal {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.before_instant()?;
        machine.spend()?;
        let value = self.value.map(|script| machine.evaluate(script)).transpose()?;
        let to = match self.to {
            Address::Sender => Recipient::Sender,
            Address::Squad => Recipient::Squad,
            Address::Script(script) => match machine.evaluate(script)? {
                Value::Entity(entity) => Recipient::Entity(entity),
                other => return Err(ScriptError::unexpected(&other, Sort::Entity).into()),
            },
        };
        machine.send(&self.name, value, to);
        Ok(true.into())
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
