//! The most steps that one tick can take: the compiler's own count, times the passes of the loops.

use alloc::vec::Vec;

use gumption_script::diagnostic::NodeId;

use super::{
    ends::Ends,
    flow::{Flow, Outlook},
    model::Model,
};
use crate::{
    check::{Amount, Consideration, Passes, Rule, Source, Style},
    machine::Frames,
    program::{Limits, compile, most_steps},
    status::Status,
    task::Needs,
    tree::Kind,
    utility::Curve,
};

/// A bound on the work of one tick, in the steps of [`Options::budget`](crate::Options::budget).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Steps {
    most: u64,
    unless: Option<NodeId>,
}

impl Steps {
    /// No tick is suspended with this budget, [`unless`](Self::unless) a node has no bound.
    pub fn most(self) -> u64 {
        self.most
    }

    /// The first node that may take more than is counted for it: a recursive call, a custom node, an
    /// option with over 64 targets, a tree in another file, or a loop whose passes are not known.
    pub fn unless(self) -> Option<NodeId> {
        self.unless
    }

    pub(super) fn of(model: Model<'_>) -> Self {
        let (visits, unless) = visits(&model);
        let Model { tree, mut plan, .. } = model;
        for site in 0..plan.nodes.len() {
            let kind_of = |site: usize| tree.node(plan.nodes[site].node).kind();
            let is_in_option = plan.nodes[site].parent.is_some_and(|parent| kind_of(parent as usize) == Kind::Option);
            plan.nodes[site].rule = match (&plan.nodes[site].rule, kind_of(site)) {
                (Rule::Consider(_), _) if !is_in_option => Rule::Fixed(Status::Success),
                (Rule::Unusable, kind) => compilable(kind, is_in_option),
                _ => continue,
            };
        }
        let needs = alloc::vec![Needs::of::<(), bool>(); plan.uses.len() + 1];
        let program = compile(tree, plan, &needs, Limits::USUAL, Frames::column());
        Self { most: most_steps(&program, |site| visits[site as usize]), unless }
    }
}

/// Stands in for a node that is not known, so that the rest can be counted.
fn compilable(kind: Kind, is_in_option: bool) -> Rule {
    match kind {
        Kind::Option => Rule::Option { weight: 1.0, commit: false, keep: false, compensate: true, each: None },
        Kind::Consider if is_in_option => {
            Rule::Consider(Consideration::new(Source::Script(0), None, Curve::Linear).into())
        }
        Kind::Set => Rule::Set { script: 0 },
        _ => Rule::Custom { call: 0, style: Style::Memory },
    }
}

/// By site, how often one tick may run its ops; and the entry's first node for which there is no telling.
fn visits(model: &Model<'_>) -> (Vec<u64>, Option<NodeId>) {
    let first_tick = Flow::supposing(model, Outlook::Anything, |site| match *model.rule(site) {
        Rule::Wait { tick_end: true, .. } => Some(Ends::RUNNING | Ends::FAILURE.when(model.is_live(site))),
        Rule::Chain { keeps_place: true, .. } => Some(Ends::ANY),
        _ => None,
    });
    // By site: whether it may take some of the pending time and leave some.
    let mut is_timed = alloc::vec![false; model.sites().len()];
    for site in model.sites().rev() {
        is_timed[site as usize] =
            matches!(model.plan.rule(site), Rule::Wait { .. } | Rule::Timeout { .. } | Rule::Unusable)
                || model.children(site).any(|child| is_timed[child as usize]);
    }

    let (mut visits, mut unless): (Vec<u64>, _) = (Vec::with_capacity(is_timed.len()), None);
    for site in model.sites() {
        let passes = match *model.plan.rule(site) {
            // Two, for the pass that began in an earlier tick and one more.
            Rule::Repeat { .. } if !first_tick.ends(site + 1).may(Ends::FINISHED) => Some(2),
            Rule::Repeat { passes, .. } => match passes {
                Passes::Counted(Amount::Fixed(count)) => Some(count.max(1)),
                Passes::Yielding { hurries } if hurries || is_timed[site as usize] => {
                    Some(Limits::USUAL.loop_passes.into())
                }
                Passes::Yielding { .. } | Passes::OneEachTick => Some(2),
                Passes::Counted(Amount::Live { .. }) | Passes::Eager => None,
            },
            Rule::Unusable if matches!(model.node(site).kind(), Kind::Set | Kind::Consider) => Some(1),
            Rule::Unusable if model.node(site).kind() == Kind::Option && model.node(site).task().is_none() => Some(1),
            Rule::Call { .. } | Rule::Custom { .. } | Rule::Option { each: Some(_), .. } | Rule::Unusable => None,
            _ => Some(1),
        };
        if passes.is_none() && model.branch(0).contains(&site) {
            unless.get_or_insert(model.node(site).id());
        }
        let above = model.parent(site).map_or(1, |parent| visits[parent as usize]);
        visits.push(above.saturating_mul(passes.unwrap_or(1)));
    }
    (visits, unless)
}
