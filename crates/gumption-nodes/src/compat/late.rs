//! `compat.late`: the running child is set aside while the others are tried, and aborted only once one has replaced it.

use crate::api::*;

pub enum LateStep {
    /// Another child is running.
    Replace,
    /// An `if` has picked its other branch.
    Displace,
}

/// Whether the node is late.
pub(super) fn read(reader: &mut dyn Reader, settings: &Settings, is_reactive: bool) -> Option<bool> {
    let is_late = settings.flag("compat.late");
    if is_late && (!is_reactive || settings.flag("shuffle")) {
        return reader.refuse("`compat.late` is for reactive nodes that do not shuffle");
    }
    Some(is_late)
}

pub(super) fn start_retry(layout: &mut impl Layout, is_reactive: bool, is_late: bool) -> Retry {
    Retry { sets_aside: (is_late && layout.children() > 1).then(|| layout.label()), ..layout.retry(is_reactive) }
}

pub(super) fn end_retry(layout: &mut impl Layout, retry: Retry) {
    if let Some(replace) = retry.sets_aside {
        layout.place(replace);
        layout.step("replace", LateStep::Replace).holding_time().costs(0);
    }
    layout.place(retry.end);
}

impl Step for LateStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.abort_set_aside()?;
        match self {
            Self::Replace => Ok(Go::Running),
            Self::Displace => Ok(machine.spend().map(|()| Go::Next)?),
        }
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
