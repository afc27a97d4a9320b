//! `impossible-value` and `unwritten-value`: a `case` or a comparison that waits for a value which never comes.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::{String, ToString},
    vec::Vec,
};

use gumption_nodes::{
    Rule,
    check::Check,
    set::Set,
    switch::{Case, Switch},
};
use gumption_script::{
    diagnostic::{Excerpt, Fix, Lint},
    script::identity,
    value::{Sort, Value},
};

use super::{
    findings::{Finding, Findings},
    model::Model,
    slips::Slips,
    usage::{Access, Usage},
};

/// The values that a message lists.
const MOST_LISTED: usize = 6;

/// All that the tree can put in a key, by [`identity`].
type Values<'a> = BTreeMap<String, &'a Value>;

/// A node's test of a key for one value.
struct Test<'a> {
    site: u32,
    slot: u32,
    value: &'a Value,
    is_case: bool,
}

pub(super) fn check(model: &Model<'_>, usage: &Usage<'_>, findings: &mut Findings<'_>) {
    let (values, mut slips) = (values(model, usage), Slips::default());
    // A tree may well test for a value that only some of its callers give it.
    let (mut served, mut doubts) = (BTreeSet::new(), BTreeMap::new());
    for test in tests(model) {
        let Some(wanted) = identity(test.value).filter(|_| !model.is_in_routine(test.site)) else { continue };
        let is_whole = model.plan.keys.keys[test.slot as usize].value_type.sort() == Some(Sort::Int);
        if is_whole && test.value.sort() == Some(Sort::Float) && wanted.parse::<i64>().is_err() {
            findings.add(test.site, never_whole(model, &test));
            continue;
        }
        let given =
            values[test.slot as usize].as_ref().filter(|given| !given.is_empty() && !given.contains_key(&wanted));
        let question = (model.node(test.site).id(), wanted);
        match given {
            Some(given) => _ = doubts.entry(question).or_insert((test, given)),
            None => _ = served.insert(question),
        }
    }
    for (_, (test, given)) in doubts.iter().filter(|(question, _)| !served.contains(question)) {
        let texts = given.values().filter_map(|value| value.as_text());
        let meant = test.value.as_text().and_then(|text| slips.meant(text, texts));
        if let Some(finding) = never_given(model, usage, test, given, meant) {
            findings.add(test.site, finding);
        }
    }
}

fn never_whole(model: &Model<'_>, test: &Test<'_>) -> Finding {
    let name = Excerpt(&model.plan.keys.keys[test.slot as usize].name);
    let reason = format!("`${name}` is never {}: it holds a whole number", test.value);
    Finding::new(Lint::ImpossibleValue, reason, "mend the value, or the key's type")
}

/// `None` if it is likely that the game gives the key this value.
fn never_given(
    model: &Model<'_>,
    usage: &Usage<'_>,
    test: &Test<'_>,
    given: &Values<'_>,
    meant: Option<&str>,
) -> Option<Finding> {
    let key = &model.plan.keys.keys[test.slot as usize];
    let name = Excerpt(&key.name);
    let (lint, cure) = match meant {
        Some(meant) => (Lint::ImpossibleValue, format!("did you mean \"{}\"?", Excerpt(meant))),
        None if !usage.is_open(test.slot) => (Lint::ImpossibleValue, "set it somewhere, or remove this".into()),
        // XML has no way to say what the game writes.
        None if !test.is_case || key.is_shared || model.tree.data().project.is_open => return None,
        None if !usage.declared.contains(&*key.name) => {
            (Lint::ImpossibleValue, format!("if the game writes it, say so with the line `key ${name}`"))
        }
        // With one value, the tree only starts or clears a key of the game's.
        None if given.len() == 1 => return None,
        None => (Lint::UnwrittenValue, "set it somewhere or remove the case; if the game writes it, allow this".into()),
    };
    let show = |value: &Value| Excerpt(&value.to_string()).to_string();
    let listed: Vec<_> = given.values().take(MOST_LISTED).map(|value| show(value)).collect();
    let more = if given.len() > listed.len() { " and others" } else { "" };
    let reason =
        format!("the tree never gives `${name}` the value {}, only {}{more}", show(test.value), listed.join(", "));
    let fix = test
        .value
        .as_text()
        .zip(meant)
        .map(|(written, meant)| Fix::Respell { written: written.into(), meant: meant.into() });
    Some(Finding::new(lint, reason, cure).with_fixes(fix))
}

/// The cases of each `switch` on a key, and the comparisons of a key with a text.
fn tests<'a>(model: &'a Model<'_>) -> Vec<Test<'a>> {
    let (scripts, mut tests) = (&model.plan.scripts, Vec::new());
    for site in model.sites() {
        let (Rule::Check(Check { script, .. }) | Rule::Set(Set { script, .. }) | Rule::Switch(Switch { script, .. })) =
            *model.rule(site)
        else {
            continue;
        };
        let Some(script) = model.is_resolved(site).then(|| &scripts[script as usize]) else { continue };
        let texts = script.comparisons().into_iter().filter(|(_, value)| value.as_text().is_some());
        tests.extend(texts.map(|(slot, value)| Test { site, slot, value, is_case: false }));
        for site in model.children(site) {
            if let (Some(slot), Rule::Case(Case(Some(value)))) = (script.as_key(), model.rule(site)) {
                tests.push(Test { site, slot, value, is_case: true });
            }
        }
    }
    tests
}

/// By slot. `None` if there is no telling.
fn values<'a>(model: &'a Model<'_>, usage: &Usage<'_>) -> Vec<Option<Values<'a>>> {
    let plan = &model.plan;
    let mut values: Vec<_> = usage.is_exposed.iter().map(|&is_exposed| (!is_exposed).then(Values::new)).collect();
    let initial = (0..).zip(&plan.keys.keys).filter_map(|(slot, key)| Some((slot, Some(key.initial.as_ref()?))));
    let by_tasks = usage.mentions(Access::MayWrite).filter(|write| !matches!(plan.rule(write.site), Rule::Set(_)));
    let unknown = by_tasks.map(|write| write.slot).chain(usage.filled()).map(|slot| (slot, None));
    for (slot, value) in initial.chain(unknown).chain(plan.scripts.iter().flat_map(|script| script.assignments())) {
        match (&mut values[slot as usize], value.and_then(|value| Some((identity(value)?, value)))) {
            (Some(given), Some((identity, value))) => _ = given.insert(identity, value),
            (given, _) => *given = None,
        }
    }
    values
}
