//! `endless-recursion`

use alloc::{collections::BTreeSet, format, vec::Vec};

use gumption_script::diagnostic::{Excerpt, Lint};

use super::{
    ends::Ends,
    findings::{Finding, Findings},
    flow::{Flow, Outlook},
    model::Model,
};
use crate::{
    check::{Rule, Style},
    status::Status,
};

/// One tree's way out may depend on another's. A longer chain of those is given the benefit of the doubt.
const MOST_ROUNDS: usize = 8;

pub(super) fn check(model: &Model<'_>, usual: &Flow, findings: &mut Findings<'_>) {
    let Some((trapped, flow)) = trapped_trees(model, usual) else { return };
    let last_act_of = last_acts(model);
    for site in model.sites().filter(|&site| flow.reaches(site)) {
        let Some(root) = callee(model, site).filter(|root| trapped.contains(root)) else { continue };
        // Last calls take no depth. With something to do between them, they are a state machine.
        if last_act_of[site as usize] > root || !flow.ends(root).may(Ends::RUNNING) {
            let name = Excerpt(model.node(site).name());
            let reason = format!("this recursion has no way out: every path through `{name}` calls it again");
            let cure = "put the call behind a condition; to go round for ever, use `repeat`";
            findings.add(site, Finding::new(Lint::EndlessRecursion, reason, cure));
        }
    }
}

fn callee(model: &Model<'_>, site: u32) -> Option<u32> {
    if let Rule::Call { target, .. } = *model.rule(site) { Some(target) } else { None }
}

/// The roots that cannot end unless a call of one of them does, and the flow in which those calls never return.
fn trapped_trees(model: &Model<'_>, usual: &Flow) -> Option<(BTreeSet<u32>, Flow)> {
    // To settle down for good is a way out too.
    let settles = |site| match model.rule(site) {
        Rule::Fixed(Status::Running) | Rule::Repeat { .. } => !usual.ends(site).may(Ends::FINISHED),
        _ => false,
    };
    let settlers: BTreeSet<u32> = model.sites().filter(|&site| settles(site)).collect();
    let mut trapped: BTreeSet<u32> = model.sites().filter_map(|site| callee(model, site)).collect();
    trapped.retain(|&root| settlers.range(model.branch(root)).next().is_none());
    for _ in 0..MOST_ROUNDS {
        let suspects = Some(trapped.len()).filter(|&count| count > 0)?;
        let never_returns = |site| callee(model, site).filter(|root| trapped.contains(root)).map(|_| Ends::NONE);
        let flow = Flow::supposing(model, Outlook::Usual, never_returns);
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
        let is_last_act = |&parent: &u32| match *model.rule(parent) {
            Rule::Run { .. } | Rule::Case(_) => true,
            Rule::Chain { style, shuffle: false, keeps_place: false, .. } => {
                model.branch(site).end == model.branch(parent).end && (style == Style::Memory || site == parent + 1)
            }
            Rule::If { style: Style::Memory, .. } => site != parent + 1,
            Rule::Switch { style, .. } | Rule::Random { style, .. } => style == Style::Memory,
            _ => false,
        };
        highest.push(model.parent(site).filter(is_last_act).map_or(site, |parent| highest[parent as usize]));
    }
    highest
}
