//! An `if` that is late, or is skipped when its test fails.

use super::{
    late::{self, LateStep},
    variant::as_plain,
};
use crate::{api::*, if_else::If};

pub struct ImportedIf {
    pub plain: If,
    pub is_late: bool,
}

impl NodeType for ImportedIf {
    type Step = LateStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let is_reactive = reader.is_reactive(&settings, false)?;
        let with_no_else = if settings.flag("compat.skip") { End::Skipped } else { End::Failure };
        Some(Self { plain: If { is_reactive, with_no_else }, is_late: late::read(reader, &settings, is_reactive)? })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let retry = late::start_retry(layout, self.plain.is_reactive, self.is_late);
        for (branch, start) in (1..layout.children()).zip(self.plain.list_test(layout)) {
            layout.place(start);
            if self.is_late && layout.children() == 3 {
                layout.step("displace", LateStep::Displace).holding_time().costs(2);
            }
            layout.child(branch, SAME_END).watch = Some((retry, start));
        }
        late::end_retry(layout, retry);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.plain.may_end(outlook)
    }

    as_plain!();
}
