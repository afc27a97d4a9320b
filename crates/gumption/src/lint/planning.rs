//! `unreachable-goal`, `unmet-check` and `unforeseen-effect`

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};

use gumption_nodes::{
    Rule,
    api::{ScriptError, Slots, Value},
    check::Check,
    planning::{Act, Planner},
    set::Set,
};
use gumption_script::{
    diagnostic::{Excerpt, Lint},
    script::Script,
};

use super::{
    findings::{Finding, Findings},
    model::Model,
    usage::{Access, Usage},
};
use crate::{check::Standing, gather::Gather};

/// The most sets of values on which one test is tried.
const MOST_SAMPLES: usize = 1024;

/// What some assignments can do to a key.
#[derive(Default)]
struct Reach<'a> {
    values: Vec<&'a Value>,
    rises: bool,
    falls: bool,
    is_unknown: bool,
}

/// By slot.
type Reaches<'a> = BTreeMap<u32, Reach<'a>>;

pub(super) fn check(model: &Model<'_>, usage: &Usage<'_>, findings: &mut Findings<'_>) {
    let planners = model.sites().filter_map(|site| Some((site, model.plan.rule(site).get::<Planner>()?)));
    let planners: Vec<_> = planners.filter(|(_, planner)| !planner.graph.moves.is_empty()).collect();
    if planners.is_empty() {
        return;
    }
    let mut in_tree = reaches(model, model.sites());
    let by_tasks = usage.mentions(Access::MayWrite).filter(|write| assignments(model, write.site).is_none());
    by_tasks
        .map(|write| write.slot)
        .chain(usage.filled())
        .for_each(|slot| in_tree.entry(slot).or_default().is_unknown = true);

    for (site, Planner { goal, graph, .. }) in planners {
        let foreseen = graph.moves.iter().filter(|own| matches!(own.act, Act::Set(_) | Act::Effect { .. }));
        let foreseen: BTreeSet<u32> = foreseen.map(|own| own.site).gather();
        let read =
            graph.moves.iter().flat_map(|own| own.act.inputs()).map(|key| graph.keys[key as usize].slot).gather();
        check_effects(model, site, (&foreseen, &read), findings);

        // A node that is not known may write anything.
        let is_known = |site| model.is_resolved(site) || model.node(site).task().is_some();
        if let Some((goal, _)) = goal.as_ref().filter(|_| model.branch(site).all(is_known)) {
            let (goal, effects) = (&model.plan.scripts[*goal as usize], reaches(model, foreseen.iter().copied()));
            let is_touched = goal.inputs().any(|slot| effects.contains_key(&slot));
            if !is_touched || !may_hold(model, goal, |slot| effects.get(&slot)) {
                let cure =
                    "give a child an `effect` that brings it nearer; where the game writes the key, an `expected` one";
                findings
                    .add(site, Finding::new(Lint::UnreachableGoal, "no effect can make this goal true".into(), cure));
            }
        }
        for own in graph.moves.iter().filter(|own| own.must_succeed() && model.is_resolved(own.site)) {
            let Rule::Check(Check { script, is_signal: false }) = *model.plan.rule(own.site) else { continue };
            let (script, nothing) = (&model.plan.scripts[script as usize], Reach::default());
            // A key with no first value is the game's to write.
            let reach = |slot| {
                model.plan.keys.keys[slot as usize].initial.as_ref().map(|_| in_tree.get(&slot).unwrap_or(&nothing))
            };
            if !script.is_constant() && !may_hold(model, script, reach) {
                let reason = "this check starts false, and nothing in the tree can make it true".into();
                let cure = "add the `effect` that is missing; if the game writes the key, allow this";
                findings.add(own.site, Finding::new(Lint::UnmetCheck, reason, cure));
            }
        }
    }
}

fn assignments<'a>(model: &'a Model<'_>, site: u32) -> Option<&'a Script> {
    model.plan.rule(site).get::<Set>().map(|set| &model.plan.scripts[set.script as usize])
}

/// An effect around the step can say for it what happens to a key.
fn check_effects(
    model: &Model<'_>,
    planner: u32,
    (foreseen, read): (&BTreeSet<u32>, &BTreeSet<u32>),
    findings: &mut Findings<'_>,
) {
    for site in model.branch(planner).filter(|site| !foreseen.contains(site)) {
        let Some(script) = assignments(model, site) else { continue };
        let above = || {
            core::iter::successors(model.parent(site), |&site| model.parent(site)).take_while(|&site| site > planner)
        };
        let is_told = |slot: u32| {
            let mut effects =
                above().filter(|site| foreseen.contains(site)).filter_map(|site| assignments(model, site));
            effects.any(|effect| effect.writes().any(|written| written == slot))
        };
        let step = above().filter(|&site| model.plan.nodes[site as usize].standing == Standing::Item(planner)).last();
        if let Some((slot, step)) = script.writes().find(|slot| read.contains(slot) && !is_told(*slot)).zip(step) {
            let (key, step) = (Excerpt(&model.plan.keys.keys[slot as usize].name), model.name(step));
            let reason = format!("looking ahead takes {step} as one step, and does not see that this writes `${key}`");
            let cure = format!("put {step} under an `effect ... expected` that says what comes of it");
            findings.add(site, Finding::new(Lint::UnforeseenEffect, reason, cure));
        }
    }
}

fn reaches<'a>(model: &'a Model<'_>, sites: impl Iterator<Item = u32>) -> Reaches<'a> {
    let mut reaches = Reaches::new();
    for script in sites.filter_map(|site| assignments(model, site)) {
        let mut increments = script.increments().into_iter().peekable();
        for (slot, value) in script.assignments() {
            let reach = reaches.entry(slot).or_default();
            match value.ok_or_else(|| increments.next_if(|&(own, _)| own == slot)) {
                Ok(value) => reach.values.push(value),
                Err(Some((_, by))) => (reach.rises, reach.falls) = (reach.rises || by > 0.0, reach.falls || by < 0.0),
                Err(None) => reach.is_unknown = true,
            }
        }
    }
    reaches
}

/// Whether a test may be true for values that its keys can reach. A key with no reach may hold anything.
///
/// A test that only compares keys with fixed values can change only at those, so it is tried around them.
fn may_hold<'a>(model: &Model<'_>, test: &Script, reach: impl Fn(u32) -> Option<&'a Reach<'a>>) -> bool {
    let Some(bounds) = test.bounds() else { return true };
    let samples = |slot: u32| {
        let own = bounds.iter().filter(|&&(own, _)| own == slot).map(|&(_, value)| value);
        let near =
            own.clone().filter_map(Value::as_number).flat_map(|bound| [bound.next_down(), bound, bound.next_up()]);
        let mut any: Vec<_> =
            own.cloned().chain(near.map(Value::Float)).chain([false.into(), true.into(), "\0".into()]).collect();
        let initial = model.plan.keys.keys[slot as usize].initial.as_ref();
        let is_known = |reach: &&Reach<'_>| !reach.is_unknown && (initial.is_some() || !(reach.rises || reach.falls));
        if let Some(reach) = reach(slot).filter(is_known) {
            let starts = || reach.values.iter().copied().chain(initial);
            let leads_to = |to: f64| {
                starts().filter_map(Value::as_number).any(|from| if to > from { reach.rises } else { reach.falls })
            };
            any.retain(|value| value.as_number().is_some_and(leads_to));
            any.extend(starts().cloned());
        } else if bounds.iter().any(|&(own, value)| {
            own == slot && !matches!(value, Value::Int(_) | Value::Float(_) | Value::Bool(_) | Value::Text(_))
        }) {
            return None;
        }
        Some((slot, any))
    };
    let slots: BTreeSet<u32> = test.inputs().gather();
    let Some(samples) = slots.into_iter().map(samples).collect::<Option<Vec<_>>>() else { return true };
    let count = samples.iter().map(|(_, values)| values.len()).fold(1, usize::saturating_mul);
    count > MOST_SAMPLES || (0..count).any(|number| test.test(&mut Sample(&samples, number)) == Ok(true))
}

/// Each key's values, and a number whose digits pick one of each.
struct Sample<'a>(&'a [(u32, Vec<Value>)], usize);

impl Slots for Sample<'_> {
    fn load(&self, slot: u32) -> Option<&Value> {
        let place = self.0.iter().position(|&(own, _)| own == slot)?;
        let number = self.0[..place].iter().fold(self.1, |number, (_, values)| number / values.len());
        self.0[place].1.get(number % self.0[place].1.len())
    }

    fn store(&mut self, slot: u32, _: Option<Value>) -> Result<(), ScriptError> {
        Err(ScriptError::Unset(slot))
    }
}
