//! A `wait` or a `timeout` that counts from the end of its first tick, or in bare milliseconds.

use alloc::format;

use gumption_script::value::milliseconds;

use super::variant::as_plain;
use crate::{
    api::*,
    timeout::{Timeout, list_expiry},
    wait::{Wait, WaitStep},
};

pub struct ImportedWait {
    pub plain: Wait,
    pub tick_end: bool,
}

pub struct ImportedTimeout {
    pub plain: Timeout,
    pub tick_end: bool,
}

pub struct WaitFromTickEnd(WaitStep);

pub enum TimeoutFromTickEnd {
    Start(Slot<Deadline>, Amount, Spread),
    /// It fails a success that came too late.
    Succeeded(Slot<Deadline>),
}

impl NodeType for ImportedWait {
    type Step = WaitFromTickEnd;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let settings = reader.settings()?;
        let plain = match (settings.given("duration"), settings.number("compat.ms")) {
            (_, None) => Wait::with_settings(reader, &settings)?,
            (Some(_), Some(_)) => return reader.refuse("the duration is given twice"),
            (None, Some(ms)) => match milliseconds(ms).and_then(|duration| whole(&duration.into())) {
                Some(length) => Wait { shortest: Amount::Fixed(length), spread: 0 },
                None => return reader.refuse(format!("`{}` cannot last {ms} milliseconds", reader.keyword())),
            },
        };
        Some(Self { plain, tick_end: settings.flag("compat.tick_end") })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        if !self.tick_end {
            return self.plain.lay_out(layout);
        }
        let step = WaitFromTickEnd(self.plain.step(layout));
        layout.step("start", step).role(Role::Wait);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.plain.may_end(outlook)
    }

    as_plain!();
}

impl NodeType for ImportedTimeout {
    type Step = TimeoutFromTickEnd;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let ImportedWait { plain, tick_end } = ImportedWait::read(reader)?;
        Some(Self { plain: Timeout { limit: plain.shortest, spread: Spread(plain.spread) }, tick_end })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        if !self.tick_end {
            return self.plain.lay_out(layout);
        }
        let (slot, start, [succeeded, expire]) = (layout.state(), layout.here(), layout.labels());
        let timeout = layout.timeout(slot, start, expire);
        layout.step("start", TimeoutFromTickEnd::Start(slot, self.plain.limit, self.plain.spread));
        layout.allow_for(self.plain.spread);
        layout.child(0, [Edge::FAILS, Edge::To(succeeded), Edge::SKIPS]).timeout = Some(timeout);
        layout.place(succeeded);
        layout.step("succeeded", TimeoutFromTickEnd::Succeeded(slot)).holding_time();
        list_expiry(layout, expire);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        self.plain.may_end(outlook) | outlook.after_commit(Ends::FAILURE).when(self.tick_end)
    }

    as_plain!();
}

/// Just past the end of the tick, since they end only past their limit.
fn start_time(machine: &mut impl Machine) -> u64 {
    machine.horizon() + 1
}

impl Step for WaitFromTickEnd {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        self.0.run_from(machine, start_time)
    }

    fn steady(&self, view: &mut impl View) -> Option<Steady> {
        self.0.steady(view)
    }
}

impl Step for TimeoutFromTickEnd {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        match *self {
            Self::Start(slot, limit, spread) => {
                machine.decline_sat_out();
                let deadline = machine.amount(limit)? + spread.draw(machine) + start_time(machine);
                let ceiling = machine.ceiling();
                machine.set(slot, Deadline { deadline, ceiling });
                Ok(Go::Next)
            }
            Self::Succeeded(slot) => Ok((machine.horizon() < machine.get(slot).deadline).into()),
        }
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
