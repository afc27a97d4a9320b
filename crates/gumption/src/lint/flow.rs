//! Works out how each node may end, and which of its children it may enter.
//!
//! It errs only towards "may". Any task may have any result and any key any value, so whatever it
//! rules out stays ruled out through every write, signal and reset of the game's.

use alloc::vec::Vec;

use gumption_nodes::{
    Kind, TaskKind,
    api::{Assuming, Call, Ends},
};

use super::model::Model;

pub(super) struct Flow {
    /// By site.
    ends: Vec<Ends>,
    /// By site: whether the root may lead to it.
    is_reached: Vec<bool>,
}

impl Flow {
    pub(super) fn new(model: &Model<'_>, assuming: Assuming) -> Self {
        Self::supposing(model, assuming, |_| None)
    }

    /// The flow if the sites for which `suppose` has ends had only those, and entered no child.
    pub(super) fn supposing(model: &Model<'_>, assuming: Assuming, suppose: impl Fn(u32) -> Option<Ends>) -> Self {
        let call = |site, call| match call {
            Call::Script(script) if !model.is_live(site) => {
                model.plan.scripts[script as usize].test(&mut ()).map_or(Ends::RESULT, Ends::of)
            }
            Call::Script(_) => Ends::RESULT,
            Call::Task(call) => {
                let is_brief = matches!(model.task_kind(site), Some(TaskKind::Condition | TaskKind::Instant))
                    && (assuming == Assuming::Usual || model.is_bound(call));
                Ends::RESULT | Ends::RUNNING.when(!is_brief)
            }
            Call::Recursive => Ends::RESULT | Ends::RUNNING,
        };
        let may_fault = |site| assuming == Assuming::Anything && model.is_live(site);
        // A planner may take any child of a selector, whatever those before it do.
        let is_choice = |site| model.is_planned(site) && model.kind(site) == Kind::Selector;
        let more = |site| Ends::FAILURE.when(may_fault(site)) | (Ends::RESULT | Ends::RUNNING).when(is_choice(site));
        let revise = |site, ends| suppose(site).unwrap_or(ends | more(site));
        let forecasts = model.plan.forecasts(assuming, &|site| model.rule(site), &call, &revise);

        let mut is_reached: Vec<bool> = Vec::with_capacity(forecasts.len());
        for (site, forecast) in model.sites().zip(&forecasts) {
            let enters = |parent: u32| {
                is_reached[parent as usize] && (forecast.is_entered || is_choice(parent)) && suppose(parent).is_none()
            };
            is_reached.push(model.parent(site).is_none_or(enters));
        }
        Self { ends: forecasts.iter().map(|forecast| forecast.ends).collect(), is_reached }
    }

    pub(super) fn ends(&self, site: u32) -> Ends {
        self.ends[site as usize]
    }

    pub(super) fn reaches(&self, site: u32) -> bool {
        self.is_reached[site as usize]
    }
}
