//! `invert`, `force_success` and `force_failure`, which are only edges.

use super::api::*;

pub(super) static INVERT: Spec =
    Spec::new("invert", Children::One, Effect::Asks, "Swaps its child's success and failure.");
pub(super) static FORCE_SUCCESS: Spec =
    Spec::new("force_success", Children::One, Effect::Asks, "Succeeds when its child finishes.");
pub(super) static FORCE_FAILURE: Spec =
    Spec::new("force_failure", Children::One, Effect::Asks, "Fails when its child finishes.");

/// How the node ends, by how its child does.
pub struct Remap(pub [End; 3]);

impl NodeType for Remap {
    type Step = NoStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        reader.settings()?;
        let is = |spec: &Spec| reader.keyword() == spec.keyword;
        Some(Self([(!is(&FORCE_FAILURE)).into(), is(&FORCE_SUCCESS).into(), End::Skipped]))
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout.child(0, self.0.map(Edge::Ends));
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.lead(0, |end| Ends::of(self.0[end as usize]))
    }

    fn ahead(&self) -> Ahead<'_> {
        Ahead::followed(Shape::Remap(self.0))
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }
}
