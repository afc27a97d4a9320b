//! Allows for the nodes of imported trees that can be skipped. No other tree pays for those.

use alloc::vec::Vec;

use gumption_nodes::{
    Rule,
    api::End,
    chain::Chain,
    compat::{ImportedChain, ImportedParallel},
    parallel::Parallel,
};

use crate::check::Plan;

/// Gives the nodes above one the variants that count skips. Returns, by site, whether it might be skipped.
pub(super) fn allow_for_skips(plan: &mut Plan) -> Vec<bool> {
    let mut may_skip = alloc::vec![false; plan.nodes.len()];
    for site in (0..plan.nodes.len()).rev() {
        let children = || plan.children(site as u32).map(|child| may_skip[child as usize]);
        let (any, all) = (children().any(|skips| skips), children().all(|skips| skips));
        let rule = &mut plan.rules[site];
        match *rule {
            Rule::Chain(plain) if all => {
                *rule = Rule::ImportedChain(ImportedChain { plain, is_late: false, keeps_place: false })
            }
            Rule::Parallel(plain) if any => {
                *rule = Rule::ImportedParallel(ImportedParallel { plain, waits_for_all: false })
            }
            _ => {}
        }
        may_skip[site] = match rule {
            Rule::ImportedIf(node) if node.plain.with_no_else == End::Skipped => true,
            Rule::ImportedLimit(node) if node.spent == Some(End::Skipped) => true,
            _ if rule.get::<Chain>().is_some() || rule.get::<Parallel>().is_some() => all,
            _ => any,
        };
    }
    may_skip
}
