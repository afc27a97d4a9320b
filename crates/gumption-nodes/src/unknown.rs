//! A node that has an error, or waits for a variable or a manifest. Only the lints look at a tree that has one.

use super::{api::*, custom::Custom};

pub struct Unknown;

impl NodeType for Unknown {
    type Step = NoStep;

    fn read(_: &mut dyn Reader) -> Option<Self> {
        Some(Self)
    }

    /// For counting steps, it is a node that may go to any child.
    fn lay_out(&self, layout: &mut impl Layout) {
        Custom { call: 0, is_reactive: false }.lay_out(layout);
    }

    fn may_end(&self, _: &mut Outlook<'_>) -> Ends {
        Ends::ANY
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Nothing
    }

    fn passes(&self) -> Passes {
        Passes::Unknown
    }
}
