//! `if`, which is only edges.

use super::api::*;

pub(super) static IF: Spec = Spec {
    settings: &[REACTIVE, MEMORY],
    ..Spec::new(
        "if",
        Children::TwoOrThree,
        Effect::Asks,
        "Runs its second child if the first succeeds, else its third.",
    )
};

pub struct If {
    pub is_reactive: bool,
    /// How it ends when its test fails and there is no third child.
    pub with_no_else: End,
}

impl NodeType for If {
    type Step = NoStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        Some(Self { is_reactive: reader.is_reactive(&settings, false)?, with_no_else: End::Failure })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let retry = layout.retry(self.is_reactive);
        let starts = self.list_test(layout);
        (1..layout.children()).for_each(|branch| layout.watched_child(branch, SAME_END, starts[branch - 1], retry));
        layout.place(retry.end);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let mut by_test = [Ends::of(self.with_no_else), Ends::NONE, Ends::SKIPPED];
        for (branch, passed) in outlook.children().skip(1).zip([true, false]) {
            by_test[usize::from(passed)] = outlook.lead(branch, Ends::of);
            outlook.child(branch).is_entered = outlook.ends(0).may(Ends::of(passed));
            outlook.child(branch).comes_after = Ends::of(passed);
        }
        outlook.child(0).goes_on = Ends::RESULT;
        outlook.lead(0, |end| by_test[end as usize])
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead { shape: Shape::If, is_step: self.is_reactive }
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match why {
            Why::Ended(_) => Reason::Children(0..run.children(), None),
            Why::Entered(child) => Reason::Children(0..child.min(1), None),
            Why::PassedOver(_) => Reason::Usual,
        }
    }

    fn order(&self) -> Order {
        Order::TestFirst
    }
}

impl If {
    /// Returns where the branches start.
    pub(super) fn list_test(&self, layout: &mut impl Layout) -> [Label; 2] {
        let [then, otherwise] = layout.labels();
        let failed = if layout.children() == 3 { Edge::To(otherwise) } else { Edge::Ends(self.with_no_else) };
        layout.child(0, [failed, Edge::To(then), Edge::SKIPS]);
        [then, otherwise]
    }
}
