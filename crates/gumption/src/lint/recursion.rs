//! `endless-recursion`

use alloc::{collections::BTreeSet, format, vec::Vec};

use gumption_nodes::{
    Rule,
    api::{Assuming, Callee, Ends},
    chain::Chain,
    fixed::Fixed,
    if_else::If,
    run::Run,
};
use gumption_script::diagnostic::{Excerpt, Lint};

use super::{
    findings::{Finding, Findings},
    flow::Flow,
    model::Model,
};
use crate::gather::Gather;

/// One tree's way out may depend on another's. A longer chain of those is given the benefit of the doubt.
const MOST_ROUNDS: usize = 8;

pub(super) fn check(model: &Model<'_>, usual: &Flow, findings: &mut Findings<'_>) {
    let Some((trapped, flow)) = trapped_trees(model, usual) else { return };
    let last_act_of = last_acts(model);
    for site in model.sites().filter(|&site| flow.reaches(site)) {
        let Some(root) = callee(model, site).filter(|root| trapped.contains(root)) else { continue };
        // Last calls take no depth. With something to do between them, they are a state machine.
        if last_act_of[site as usize] > root || model.is_planned(site) || !flow.ends(root).may(Ends::RUNNING) {
            let name = Excerpt(model.node(site).name());
            let reason = format!("this recursion has no way out: every path through `{name}` calls it again");
            let cure = "put the call behind a condition; to go round for ever, use `repeat`";
            findings.add(site, Finding::new(Lint::EndlessRecursion, reason, cure));
        }
    }
}

fn callee(model: &Model<'_>, site: u32) -> Option<u32> {
    match *model.get(site)? {
        Run(Callee::Recursive { target, .. }) => Some(target),
        Run(Callee::Planned { holder, .. }) if holder != site => Some(holder + 1),
        Run(_) => None,
    }
}

/// The roots that cannot end unless a call of one of them does, and the flow in which those calls never return.
fn trapped_trees(model: &Model<'_>, usual: &Flow) -> Option<(BTreeSet<u32>, Flow)> {
    // To settle down for good is a way out too.
    let may_settle = |rule: &Rule| matches!(rule, Rule::Fixed(Fixed(None))) || rule.passes().is_loop();
    let settles = |site| may_settle(model.rule(site)) && !usual.ends(site).may(Ends::FINISHED);
    let settlers: BTreeSet<u32> = model.sites().filter(|&site| settles(site)).gather();
    let mut trapped: BTreeSet<u32> = model.sites().filter_map(|site| callee(model, site)).gather();
    trapped.retain(|&root| settlers.range(model.branch(root)).next().is_none());
    for _ in 0..MOST_ROUNDS {
        let suspects = Some(trapped.len()).filter(|&count| count > 0)?;
        let never_returns = |site| callee(model, site).filter(|root| trapped.contains(root)).map(|_| Ends::NONE);
        // Looking ahead takes a step to succeed.
        let is_step =
            |site| model.parent(site).is_some_and(|up| model.is_planned(up)) && model.plan.rule(site).ahead().is_step;
        let suppose = |site| never_returns(site).or(is_step(site).then_some(Ends::SUCCESS | Ends::RUNNING));
        let flow = Flow::supposing(model, Assuming::Usual, suppose);
        trapped.retain(|&root| !flow.ends(root).may(Ends::FINISHED));
        if trapped.len() == suspects {
            return Some((trapped, flow));
        }
    }
    None
}

/// By site: the highest site that it leaves nothing more to do or to watch.
fn last_acts(model: &Model<'_>) -> Vec<u32> {
    let mut highest: Vec<u32> = Vec::with_capacity(model.sites().len());
    for site in model.sites() {
        let is_last_act = |&parent: &u32| match (model.rule(parent), model.get(parent), model.get(parent)) {
            (Rule::Run(_) | Rule::Case(_), ..) => true,
            (Rule::Switch(switch), ..) => !switch.is_reactive,
            (Rule::Random(random), ..) => !random.is_reactive,
            (_, Some(&Chain { is_reactive, shuffles: false, .. }), _) if !model.keeps_place(parent) => {
                model.branch(site).end == model.branch(parent).end && (!is_reactive || site == parent + 1)
            }
            (.., Some(If { is_reactive: false, .. })) => site != parent + 1,
            _ => false,
        };
        highest.push(model.parent(site).filter(is_last_act).map_or(site, |parent| highest[parent as usize]));
    }
    highest
}
