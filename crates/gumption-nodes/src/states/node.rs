//! `states`

use alloc::{collections::BTreeMap, format, sync::Arc};

use gumption_script::diagnostic::Excerpt;

use super::{
    chart::{ChartStep, Mode},
    layout,
    parts::{OneState, STATE, States},
};
use crate::api::*;

pub(crate) static STATES: Spec = Spec {
    settings: &[RESUME],
    only_over: Some((&["state", "to"], "every child of `states` is a `state` or a `to` line")),
    ..Spec::new(
        "states",
        Children::Some,
        Effect::Lasts,
        "Is in one state at a time, and follows the lines between them.",
    )
};

impl NodeType for States {
    type Step = ChartStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let mut names = BTreeMap::new();
        for index in 0..reader.children() {
            let Some((_, name)) = reader.child(index).filter(|&(keyword, _)| keyword == STATE.keyword) else {
                continue;
            };
            if names.insert(Arc::from(name), index as u32).is_some() {
                let problem = format!("there is already a state `{}` here", Excerpt(name));
                reader.report(Some(index), Diagnostic::error(problem));
            }
        }
        let resumes = reader.settings()?.flag("resume");
        let Some(&first) = names.values().min() else { return reader.refuse("`states` needs at least one `state`") };
        Some(Self { names: Arc::new(names), first, resumes })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout::list(self, layout);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        let is_state = |&index: &usize| outlook.child_rule::<OneState>(index).is_some();
        let ends = outlook.children().filter(is_state).fold(Ends::NONE, |ends, index| ends | outlook.ends(index));
        let ends = Ends::RUNNING | outlook.after_commit(ends);
        outlook.lead_all(|_| ends);
        outlook.go_on_after(Ends::FINISHED);
        ends
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match (why, run.latest()) {
            (Why::PassedOver(index), Some(state)) if state != index => {
                let is_line = !run.child_rule(index).is::<OneState>();
                let more = if is_line { "did not ask that line" } else { "has taken no line from there to it" };
                let verb = run.ended_when().map_or("is".into(), |when| format!("ended{when}"));
                Reason::Own(format!("{} {verb} in {}, and {more}", run.name(), run.child_name(state)))
            }
            _ => Reason::Usual,
        }
    }

    fn order(&self) -> Order {
        Order::Picked
    }

    fn passes(&self) -> Passes {
        Passes::Unknown
    }

    /// If what ran in its state cannot go on, it enters that state again, or the one that it was leaving for.
    fn carry(&self, carry: &mut Carry<'_>) {
        let is_running = carry.running.is_some();
        carry.update(|old: Mode, new| match is_running {
            // A state that has been reset keeps its place, and is yet to be entered again.
            true => new.current = new.current.filter(|_| old.current.is_some()),
            false if old.is_leaving => (new.returns, new.place) = (true, new.target.or(new.place)),
            false => new.returns |= old.current.is_some(),
        });
    }
}
