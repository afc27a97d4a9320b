//! `claim-deadlock`

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};

use gumption_nodes::claim::Claim;
use gumption_script::diagnostic::Lint;

use super::{
    findings::{Finding, Findings},
    model::Model,
};

/// The nested claims that are each followed up, so that a huge tree is still checked quickly.
const MOST_SEARCHES: usize = 200;

pub(super) fn check(model: &Model<'_>, findings: &mut Findings<'_>) {
    let name = |site| model.get(site).map(|claim: &Claim| &*claim.name);
    let is_for =
        |site| model.plan.mentions.iter().filter(move |mention| mention.site == site).map(|mention| mention.slot);
    // By site: the claim that it is, or is under.
    let (mut within, mut nested) = (Vec::<Option<u32>>::with_capacity(model.sites().len()), Vec::new());
    for site in model.sites() {
        let outer = model.parent(site).and_then(|parent| within[parent as usize]);
        within.push(name(site).map(|_| site).or(outer));
        nested.extend(outer.filter(|_| name(site).is_some()).map(|outer| (outer, site)));
    }
    let mut inner_names = BTreeMap::<_, BTreeSet<_>>::new();
    nested.iter().for_each(|&(outer, inner)| _ = inner_names.entry(name(outer)).or_default().insert(name(inner)));

    for &(outer, inner) in nested.iter().take(MOST_SEARCHES) {
        let is_same_value = || {
            let [first, second] = [outer, inner].map(|site| model.node(site).setting("of"));
            first.is_some() != second.is_some()
                || (is_for(outer).eq(is_for(inner)) && (first == second || is_for(outer).count() == 1))
        };
        let (mut seen, mut pending) = (BTreeSet::new(), alloc::vec![name(inner)]);
        while let Some(next) = pending.pop() {
            pending.extend(
                inner_names.get(&next).into_iter().flatten().filter(|&&other| other != next && seen.insert(other)),
            );
        }
        let [first, second] = [outer, inner].map(|site| model.name(site));
        let (reason, cure) = match name(outer) == name(inner) {
            true if is_same_value() => continue,
            true => (
                format!("{second} is inside one for another value"),
                "claim the pair as one place, such as a table for its two forks",
            ),
            false if seen.contains(&name(outer)) => (
                format!("{second} is inside {first} here, and around it elsewhere"),
                "claim them in the same order everywhere",
            ),
            false => continue,
        };
        let reason = format!("{reason}, so two agents can each hold the place that the other needs");
        findings.add(inner, Finding::new(Lint::ClaimDeadlock, reason, cure));
    }
}
