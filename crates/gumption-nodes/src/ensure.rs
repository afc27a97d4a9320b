//! `ensure`

use alloc::format;

use super::{api::*, fixed::Fixed};

pub(super) static ENSURE: Spec = Spec {
    head: Head::Value,
    positional: Some("key"),
    settings: &[required("key", KEY, "The key that must hold a value.")],
    ..Spec::new(
        "ensure",
        Children::OneOrTwo,
        Effect::Instant,
        "Runs its last child unless the key has a value that the first finds valid.",
    )
};

pub struct Ensure {
    key: u32,
}

pub enum EnsureStep {
    /// It goes to its `other` if the key has no value.
    Look(u32),
    Clear(u32),
    Provided(u32),
}

impl NodeType for Ensure {
    type Step = EnsureStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        Some(Self { key: reader.settings()?.key("key")? })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let ([clear, provided], provider) = (layout.labels(), layout.children() - 1);
        layout.writes(self.key);
        layout.step("start", EnsureStep::Look(self.key)).or(clear).role(Role::Guard);
        if provider == 0 {
            layout.step("result", Fixed(Some(true))).role(Role::Guard);
        } else {
            layout.child(0, [Edge::To(clear), Edge::SUCCEEDS, Edge::SUCCEEDS]);
        }
        layout.place(clear);
        layout.step("clear", EnsureStep::Clear(self.key));
        layout.child(provider, [Edge::To(provided); 3]);
        layout.place(provided);
        layout.step("provided", EnsureStep::Provided(self.key));
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let provider = outlook.children().len() - 1;
        let provided = outlook.lead(provider, |_| Ends::RESULT);
        let found = match provider {
            0 => Ends::SUCCESS,
            _ => outlook.lead(0, |end| if end.result() { Ends::SUCCESS } else { provided }),
        };
        provided | found | outlook.after_commit(Ends::RESULT)
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match why {
            Why::Entered(1) if run.child_end(0).is_some() => Reason::Children(0..1, None),
            Why::Entered(child) if child + 1 == run.children() => Reason::Own(format!("{} found no value", run.name())),
            Why::Ended(End::Failure) if run.latest().is_some() => Reason::Nothing,
            _ => if_no_child(why, run, "found a value"),
        }
    }
}

impl Step for EnsureStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        Ok(match *self {
            Self::Look(key) => look(machine, key),
            Self::Clear(key) => machine.store(key, None).map(|()| Go::Next)?,
            Self::Provided(key) => machine.has(key).into(),
        })
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        if let Self::Look(key) = *self { Some(look(view, key).for_good()) } else { None }
    }
}

fn look(view: &mut impl View, key: u32) -> Go {
    if view.has(key) { Go::Next } else { Go::Other }
}
