//! `finally`

use super::api::*;

pub(super) static FINALLY: Spec = Spec {
    child_limit: Some(ChildLimit {
        child: 1,
        effect: Effect::Instant,
        rule: "a clean-up has only conditions and instants",
    }),
    ..Spec::new(
        "finally",
        Children::Two,
        Effect::Instant,
        "Runs its first child, then cleans up with its second, however the first ends.",
    )
};

pub struct Finally {
    /// Whether it cleans up, by how the body ends.
    pub after: [bool; 3],
    pub after_abort: bool,
}

pub enum FinallyStep {
    Open(Slot<CleanUp>),
    Ended(Slot<CleanUp>, End),
    Cleaned(Slot<CleanUp>),
}

impl NodeType for Finally {
    type Step = FinallyStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        reader.settings().map(|_| Self { after: [true; 3], after_abort: true })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, open, ends, [clean_up, cleaned, end]) =
            (layout.state(), layout.here(), layout.labels(), layout.labels());
        let start = |cleans: bool| if cleans { clean_up } else { cleaned };
        layout.visit_on_reset(open, ends[0]);
        // Besides its own clean-up, a tick may run that of an aborted run.
        let (aborted, role) = (start(self.after_abort), Role::CleanUp(slot));
        layout.step("start", FinallyStep::Open(slot)).or(aborted).role(role).costs(3).repeats(aborted, end, 1);
        layout.child(0, ends.map(Edge::To)).listener = Some(open);
        for end in End::ALL.into_iter().take(2 + usize::from(layout.may_skip(0))) {
            layout.place(ends[end as usize]);
            layout.step(AFTER[end as usize], FinallyStep::Ended(slot, end)).to(start(self.after[end as usize]));
        }
        layout.place(clean_up);
        layout.child(1, [Edge::To(cleaned); 3]).cleans_up = Some(slot);
        layout.place(cleaned);
        layout.step("cleaned", FinallyStep::Cleaned(slot));
        layout.place(end);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let body = outlook.lead(0, Ends::of);
        let cleans = |end: End| self.after[end as usize] && body.may(Ends::of(end));
        outlook.child(1).is_entered = self.after_abort || End::ALL.into_iter().any(cleans);
        body
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::step(Shape::Through(0))
    }

    fn explain(&self, why: Why, _: &dyn LastRun) -> Reason {
        if let Why::Ended(_) = why { Reason::Children(0..1, None) } else { Reason::Usual }
    }
}

impl Step for FinallyStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        let (slot, stage, is_owed) = match *self {
            // A run that was left behind is aborted and cleaned up before the next begins.
            Self::Open(slot) => (slot, Stage::Body, machine.get(slot).stage == Stage::Body),
            // So is a branch that the body has left behind, before the clean-up pulls the ground from under it.
            Self::Ended(slot, end) => (slot, Stage::ENDED[end as usize], machine.has_leaf_inside()),
            Self::Cleaned(slot) => (slot, Stage::Outside, false),
        };
        if is_owed {
            machine.settle()?;
        }
        machine.spend()?;
        let before = machine.update(slot, |state| core::mem::replace(&mut state.stage, stage));
        Ok(match self {
            Self::Cleaned(_) => End::of_body(before).map_or_else(|| machine.resume_abort(), Go::End),
            _ => Go::Next,
        })
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
