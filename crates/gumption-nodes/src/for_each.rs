//! `for`

use super::api::*;

pub(super) static FOR: Spec = Spec {
    positional: Some("key"),
    settings: &[
        required("key", KEY, "The key that holds the target."),
        required("each", ValueType::Text, "A task that offers targets."),
        optional("until", one_of!("success"), "Stop at the first pass that succeeds."),
        RESUME,
    ],
    targets: Some("each"),
    ..Spec::new("for", Children::One, Effect::Instant, "Runs its child once for each target that a task offers.")
};

/// The targets that the default budget allows for.
const USUAL_TARGETS: u32 = 64;

#[derive(Clone, Copy)]
pub struct For {
    call: u32,
    into: u32,
    /// The result after which it goes on, and which it has when no target is left.
    goes_on: bool,
    resumes: bool,
}

state! {
    struct Position as "for" {
        remembered passes: u64,
        /// A pass has begun, and is tied to its target.
        run is_running: bool,
    }
}

pub struct ForStep(For, Slot<Position>, Phase);

enum Phase {
    Start,
    Offer,
    Ended(bool),
}

impl NodeType for For {
    type Step = ForStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let (into, goes_on, resumes) = (settings.key("key")?, settings.get("until").is_none(), settings.flag("resume"));
        reader.writes(into);
        // With no manifest there is no call.
        Some(Self { call: reader.task().map_or(0, |(_, call)| call), into, goes_on, resumes })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, [offer, end], ended) = (layout.state(), layout.labels(), layout.labels());
        layout.writes(self.into);
        layout.step("start", ForStep(*self, slot, Phase::Start)).repeats(offer, end, USUAL_TARGETS);
        layout.place(offer);
        layout.step("offer", ForStep(*self, slot, Phase::Offer));
        layout.child(0, by_result(ended));
        for result in [false, true] {
            layout.place(ended[usize::from(result)]);
            layout.step(AFTER[usize::from(result)], ForStep(*self, slot, Phase::Ended(result))).to(offer);
        }
        layout.place(end);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let (decided, child) = (Ends::of(!self.goes_on), outlook.ends(0).then(Ends::result));
        // A target that does not fit the key is a fault.
        let ends = Ends::of(self.goes_on) | child | Ends::FAILURE.when(outlook.assuming == Assuming::Anything);
        outlook.lead(0, |end| if end.result() == self.goes_on { ends } else { decided });
        ends
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        if_no_child(why, run, "had no target")
    }

    fn passes(&self) -> Passes {
        Passes::Unknown
    }
}

impl Step for ForStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        let (&Self(node, slot, _), passes) = (self, machine.get(self.1).passes);
        let at = |passes| Position { passes, is_running: true };
        let (position, outcome) = match self.2 {
            Phase::Start => (at(if node.resumes { passes } else { 0 }), Ok(Go::Next)),
            Phase::Offer => match machine.call_targets(node.call, passes as usize) {
                Some(target) => {
                    machine.report(Report::Offered(&target));
                    let stored = machine.store(node.into, Some(target));
                    (if stored.is_ok() { at(passes) } else { Position::default() }, stored.map(|()| Go::Next))
                }
                None => (Position::default(), Ok(node.goes_on.into())),
            },
            Phase::Ended(result) if result == node.goes_on => (at(passes + 1), Ok(Go::Next)),
            Phase::Ended(result) => (Position::default(), Ok(result.into())),
        };
        machine.set(slot, position);
        Ok(outcome?)
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
