//! The most steps that one tick can take: the compiler's own count, times the passes of the loops.

use alloc::vec::Vec;

use gumption_nodes::{
    Kind, Rule,
    api::{Amount, Assuming, Ends, Passes},
    fixed::Fixed,
    set::Set,
    timeout::Timeout,
    utility::{Consider, Curve, Source, UtilityOption},
    wait::Wait,
};
use gumption_script::diagnostic::NodeId;

use super::{flow::Flow, model::Model};
use crate::{check::Plan, compile::compile, program::Limits, task::Needs, tree::Tree};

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
    /// option with over 64 targets, a tree in another file, a `states`, or a loop whose passes are not known.
    pub fn unless(self) -> Option<NodeId> {
        self.unless
    }

    pub(super) fn of(model: Model<'_>) -> Self {
        let (visits, unless) = visits(&model);
        let Model { tree, mut plan, .. } = model;
        (0..plan.nodes.len() as u32).for_each(|site| make_compilable(tree, &mut plan, site));
        let needs = alloc::vec![Needs::of::<(), bool>(); plan.uses.len() + 1];
        let (program, costs) = compile(tree, plan, &needs, Limits::USUAL, false);
        let steps =
            program.ops.iter().zip(costs).map(|(op, cost)| visits[op.site as usize].saturating_mul(cost.into()));
        Self { most: steps.fold(1, u64::saturating_add), unless }
    }
}

/// Stands in for a node that is not known, so that the rest can be counted.
fn make_compilable(tree: &Tree, plan: &mut Plan, site: u32) {
    let kind = |site: u32| tree.node(plan.nodes[site as usize].node).kind();
    let is_in_option = plan.nodes[site as usize].parent.is_some_and(|parent| kind(parent) == Kind::Option);
    let body = plan.children(site).position(|child| kind(child) != Kind::Consider).unwrap_or(0) as u32;
    plan.rules[site as usize] = match (plan.rule(site), kind(site)) {
        (Rule::Consider(_), _) if !is_in_option => Rule::Fixed(Fixed(Some(true))),
        (Rule::Unknown(_), Kind::Option) => Rule::UtilityOption(UtilityOption { body, ..UtilityOption::default() }),
        (Rule::Unknown(_), Kind::Consider) if is_in_option => {
            Rule::Consider(Consider::new(Source::Script(0), None, Curve::Linear))
        }
        (Rule::Unknown(_), Kind::Set) => Rule::Set(Set { script: 0, is_effect: false, is_expected: false }),
        _ => return,
    };
}

/// By site, how often one tick may run its ops; and the entry's first node for which there is no telling.
fn visits(model: &Model<'_>) -> (Vec<u64>, Option<NodeId>) {
    let first_tick = Flow::supposing(model, Assuming::Anything, |site| match model.get::<Wait>(site) {
        Some(_) if model.counts_from_tick_end(site) => Some(Ends::RUNNING | Ends::FAILURE.when(model.is_live(site))),
        _ => model.keeps_place(site).then_some(Ends::ANY),
    });
    // By site: whether it may take some of the pending time and leave some.
    let mut is_timed = alloc::vec![false; model.sites().len()];
    for site in model.sites().rev() {
        let rule = model.plan.rule(site);
        is_timed[site as usize] = rule.get::<Wait>().is_some()
            || rule.get::<Timeout>().is_some()
            || matches!(rule, Rule::Unknown(_))
            || model.children(site).any(|child| is_timed[child as usize]);
    }

    let (mut visits, mut unless): (Vec<u64>, _) = (Vec::with_capacity(is_timed.len()), None);
    for site in model.sites() {
        let (node, most) = (model.node(site), Limits::USUAL.loop_passes.into());
        let passes = match model.plan.rule(site).passes() {
            // Two, for the pass that began in an earlier tick and one more.
            passes if passes.is_loop() && !first_tick.ends(site + 1).may(Ends::FINISHED) => Some(2),
            Passes::Once => Some(1),
            Passes::Counted(Amount::Fixed(count)) => Some(count.max(1)),
            Passes::Hurried => Some(most),
            Passes::Yielding if is_timed[site as usize] => Some(most),
            Passes::Yielding | Passes::OneEachTick => Some(2),
            Passes::Unknown if matches!(node.kind(), Kind::Set | Kind::Consider) => Some(1),
            Passes::Unknown if node.kind() == Kind::Option && node.task().is_none() => Some(1),
            Passes::Counted(Amount::Live { .. }) | Passes::Eager | Passes::Unknown => None,
        };
        if passes.is_none() && model.branch(0).contains(&site) {
            unless.get_or_insert(model.node(site).id());
        }
        let above = model.parent(site).map_or(1, |parent| visits[parent as usize]);
        visits.push(above.saturating_mul(passes.unwrap_or(1)));
    }
    (visits, unless)
}
