//! A `repeat` that yields at other times, or returns its last pass's result.

use gumption_script::value::max_loop;

use super::variant::{as_plain, one_flag};
use crate::{
    api::*,
    repeat::{Repeat, yield_to},
};

pub struct ImportedRepeat {
    plain: Repeat,
    passes: Passes,
}

/// Ends a pass of an eager loop.
pub struct GoRound;

impl NodeType for ImportedRepeat {
    type Step = GoRound;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let flags =
            [("compat.eager", Passes::Eager), ("compat.hurry", Passes::Hurried), ("compat.yield", Passes::OneEachTick)];
        let endless = one_flag(reader, &settings, &flags, Passes::Yielding)?;
        let mut plain = Repeat::with_settings(reader, &settings);
        let imported = || max_loop(settings.number("compat.max_loop")?)?.try_into().ok().map(Amount::Fixed);
        plain.count = plain.count.or_else(imported);
        if settings.flag("compat.last_result") {
            (plain.results, plain.with_no_pass) = ([false, true], plain.until != Some(true));
        }
        let plain = plain.checked(reader)?;
        Some(Self { passes: plain.count.map_or(endless, Passes::Counted), plain })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        match self.passes {
            Passes::Eager | Passes::OneEachTick => {}
            Passes::Hurried => return self.plain.lay_out_yielding(layout, true),
            _ => return self.plain.lay_out(layout),
        }
        let (start, again, is_eager) = (layout.here(), layout.label(), self.passes == Passes::Eager);
        let [failed, succeeded, skipped] = self.plain.edges([again; 2]);
        layout.child(0, [failed, succeeded, if is_eager { skipped } else { Edge::To(again) }]);
        layout.place(again);
        if is_eager {
            layout.step("passed", GoRound).to(start);
        } else {
            yield_to(layout, start);
        }
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.plain.ends(outlook, self.passes)
    }

    fn passes(&self) -> Passes {
        self.passes
    }

    as_plain!();
}

impl Step for GoRound {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        Ok(machine.spend().map(|()| Go::Next)?)
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
