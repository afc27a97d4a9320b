//! A `finally` that cleans up only after some endings.

use super::variant::as_plain;
use crate::{api::*, finally::Finally};

pub struct ImportedFinally {
    plain: Finally,
}

impl NodeType for ImportedFinally {
    type Step = NoStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let plain = match ["compat.on_failure", "compat.on_success", "compat.on_abort"].map(|name| settings.flag(name))
        {
            [false, false, false] => Finally { after: [true; 3], after_abort: true },
            [failure, success, after_abort] => Finally { after: [failure, success, false], after_abort },
        };
        Some(Self { plain })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        self.plain.lay_out(layout);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.plain.may_end(outlook)
    }

    as_plain!();
}
