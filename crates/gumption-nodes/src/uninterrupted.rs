//! `uninterrupted`

use alloc::format;

use super::{api::*, repeat::yield_to};

pub(super) static UNINTERRUPTED: Spec = Spec::new(
    "uninterrupted",
    Children::One,
    Effect::Lasts,
    "Keeps the nodes above it from replacing its child while that runs.",
);

pub struct Uninterrupted;

state! {
    struct Hold as "uninterrupted" {
        run is_inner: bool,
    }
}

state! {
    struct Began as "uninterrupted" {
        scratch began_in: TickNumber,
    }
}

/// With no result it starts, or goes to its `other` to yield.
pub struct HoldStep(Slot<Hold>, Slot<Began>, Ticks, Option<bool>);

impl NodeType for Uninterrupted {
    type Step = HoldStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        reader.settings().map(|_| Self)
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, ticks, start, yields, ended) =
            (layout.state(), layout.ticks(), layout.here(), layout.label(), layout.labels());
        let began = layout.further_state(Began::SPEC.name);
        layout.holds();
        layout.step("start", HoldStep(slot, began, ticks, None)).or(yields).costs(4);
        layout.child(0, by_result(ended)).listener = Some(start);
        layout.step_by_result(ended, |result| HoldStep(slot, began, ticks, Some(result)));
        layout.place(yields);
        yield_to(layout, start);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.lead(0, Ends::result) | Ends::RUNNING
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::step(Shape::Through(0))
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match why {
            Why::PassedOver(_) if run.latest().is_none() => {
                Reason::Own(format!("{} waits a tick, so that the guards above it get their turn", run.name()))
            }
            _ => Reason::Usual,
        }
    }
}

impl Step for HoldStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        if let Some(result) = self.3 {
            self.aborted(machine);
            return Ok(result.into());
        }
        let is_inner = machine.is_inside_hold();
        if !is_inner && machine.has_truce() {
            return Ok(Go::Other);
        }
        let began_in = machine.tick_number(self.2);
        machine.set(self.0, Hold { is_inner });
        machine.set(self.1, Began { began_in });
        Ok(Go::Next)
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }

    fn aborted(&self, machine: &mut impl Machine) {
        if !machine.get(self.0).is_inner && machine.get(self.1).began_in != machine.tick_number(self.2) {
            machine.call_truce();
        }
    }
}
