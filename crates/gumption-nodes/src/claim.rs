//! `claim`

use alloc::{format, string::String, sync::Arc, vec::Vec};

use super::api::*;

pub(super) static CLAIM: Spec = Spec {
    positional: Some("name"),
    settings: &[
        required("name", ValueType::Text, "What the places are called on the shared blackboard."),
        preset("slots", ValueType::Int(1, u32::MAX as i64), Value::Int(1), "How many agents may have one at once."),
        optional("of", ValueType::Any, "A value, for each of which there are so many."),
    ],
    live: &["of"],
    ..Spec::new(
        "claim",
        Children::One,
        Effect::Instant,
        "Runs its child while holding a place, or fails if none is free.",
    )
};

pub struct Claim {
    pub name: Arc<str>,
    pub count: u32,
    /// The script of the value, and the key that keeps it for the run.
    pub of: Option<(u32, u32)>,
    shared: u32,
}

pub struct ClaimStep {
    places: Arc<Places>,
    of: Option<u32>,
    /// With none, it starts.
    result: Option<bool>,
}

impl NodeType for Claim {
    type Step = ClaimStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let Some(name) = settings.word("name") else { return reader.refuse("`claim` needs a name, as a word") };
        let of = settings.given("of").map(|of| (reader.script(of), reader.hidden_key("claimed", ValueType::Any)));
        Some(Self { name: name.into(), count: settings.whole("slots")? as u32, of, shared: reader.shares() })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, start, ended) = (layout.state(), layout.here(), layout.labels());
        let places =
            Arc::new(Places { slot, name: Arc::clone(&self.name), of: self.of.map(|of| of.1), count: self.count });
        let step = |result| ClaimStep { places: Arc::clone(&places), of: self.of.map(|of| of.0), result };
        layout.claims(&places);
        layout.writes(self.shared);
        layout.step("start", step(None)).costs(3);
        layout.child(0, by_result(ended)).listener = Some(start);
        layout.step_by_result(ended, |result| step(Some(result)));
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.lead(0, Ends::result) | Ends::FAILURE
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::step(Shape::Through(0))
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        let (Why::Ended(_), Some((Remark::Refused(holders), _))) = (why, run.remark()) else { return Reason::Usual };
        let mut names: Vec<String> = holders.iter().map(|number| format!("#{number}")).collect();
        let Some(last) = names.pop() else { return Reason::own("had no place") };
        let all = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
        Reason::Own(format!("had no place: held by {all}"))
    }
}

impl Step for ClaimStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        // What still uses the place is aborted before that is given back.
        if machine.has_leaf_inside() || (self.result.is_none() && machine.get(self.places.slot).is_held) {
            machine.settle()?;
        }
        machine.spend()?;
        if let Some(result) = self.result {
            self.aborted(machine);
            return Ok(result.into());
        }
        if let Some((script, key)) = self.of.zip(self.places.of) {
            let value = machine.evaluate(script)?;
            machine.store(key, Some(value))?;
        }
        let is_held = machine.take_place(&self.places);
        machine.set(self.places.slot, Holding { is_held });
        Ok(if is_held { Go::Next } else { false.into() })
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }

    fn aborted(&self, machine: &mut impl Machine) {
        if machine.update(self.places.slot, |holding| core::mem::take(&mut holding.is_held)) {
            machine.leave_place(&self.places);
        }
    }
}
