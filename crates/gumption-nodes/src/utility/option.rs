//! `option`, and its targets.

use alloc::{boxed::Box, format};

use super::consider::{CONSIDER, Consider, Factor, Multiply};
use crate::api::*;

pub(crate) static OPTION: Spec = Spec {
    head: Head::Name,
    settings: &[
        optional("each", ValueType::Text, "A task that offers targets. The option is scored once for each."),
        optional("into", KEY, "The key that holds the target."),
        preset("weight", FRACTION, Value::Float(1.0), "Multiplies the considerations."),
        flag("commit", "Score nothing while this option runs."),
        optional("hold", ValueType::DurationRange, "This option's, in place of its node's."),
        flag("keep", "Hold on after a success, for a branch that is one step of many."),
        preset("compensate", ValueType::Bool, Value::Bool(true), "Make up for having many considerations."),
    ],
    targets: Some("each"),
    only_under: Some((&["utility"], "an `option` belongs directly under a `utility`")),
    ..Spec::new("option", Children::Some, Effect::Lasts, "Holds the considerations and the branch of one choice.")
};

/// The targets that the default budget allows for.
const USUAL_TARGETS: u32 = 64;

#[derive(Clone, Copy, Default)]
pub struct UtilityOption {
    pub weight: f64,
    pub commits: bool,
    /// Whether its hold outlasts a success.
    pub keeps_hold: bool,
    pub hold: Option<(u64, Spread)>,
    pub compensates: bool,
    pub each: Option<Each>,
    /// The child that is no consideration.
    pub body: u32,
    pub considerations: u32,
}

/// An option's targets. All but `call` are keys.
#[derive(Clone, Copy)]
pub struct Each {
    call: u32,
    pub into: u32,
    /// The one being scored, which is what `into` means in the option's considerations.
    pub candidate: u32,
    /// The best so far; once the option is tried, the one that it is tried on.
    pub best: u32,
    /// The one that is part of the present choice.
    pub chosen: u32,
}

state! {
    /// Its utility node's state is about it, so what runs in it belongs to it.
    struct Tried as "option" {}
}

state! {
    struct Targets as "targets" {
        /// The candidate's. It comes first, so that considerations can take it as a list of one.
        scratch score: f64,
        scratch weight: f64,
        scratch offered: u64,
        scratch chosen_score: f64,
    }
}

pub struct TargetStep {
    each: Each,
    slot: Slot<Targets>,
    /// The option's, as a list of one.
    score: ScratchList,
    phase: Phase,
}

enum Phase {
    Start,
    /// It goes to its `other` if there is no further target.
    Offer,
    KeepBest,
}

impl NodeType for UtilityOption {
    type Step = TargetStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let children = || (0..reader.children()).map(|index| reader.child(index).map(|(keyword, _)| keyword));
        let is_body = |keyword: &Option<&str>| *keyword != Some(CONSIDER.keyword);
        let (body, bodies) = (children().position(|child| is_body(&child)), children().filter(is_body).count());
        if bodies != 1 && reader.children() > 0 && children().all(|child| child.is_some()) {
            let problem = format!("an `option` takes one child besides its considerations, but has {bodies}");
            reader.report_shape(None, Diagnostic::error(problem));
        }
        let settings = reader.settings()?;
        let each = match (settings.get("each"), settings.key("into")) {
            (None, None) => None,
            (Some(_), Some(into)) => Some(Each::read(reader, into)),
            _ => return reader.refuse("`each=TASK` and `into=$key` go together"),
        };
        Some(Self {
            weight: settings.number("weight")?,
            commits: settings.flag("commit"),
            keeps_hold: settings.flag("keep"),
            hold: reader.span(&settings, "hold").and_then(Span::fixed),
            compensates: settings.flag("compensate"),
            each,
            body: body.unwrap_or(0) as u32,
            considerations: (reader.children() - bodies) as u32,
        })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        layout.state::<Tried>();
        layout.child(self.body as usize, SAME_RESULT);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.lead_all(Ends::result)
    }

    fn explain(&self, _: Why, _: &dyn LastRun) -> Reason {
        Reason::Usual
    }

    fn passes(&self) -> Passes {
        if self.each.is_some() { Passes::Unknown } else { Passes::Once }
    }
}

impl Each {
    fn read(reader: &mut dyn Reader, into: u32) -> Self {
        let key = reader.key(into).clone();
        reader.writes(into);
        let candidate = reader.hidden_key(&key.name, key.value_type);
        let [best, chosen] = ["best target", "chosen target"].map(|name| reader.hidden_key(name, ValueType::Any));
        // With no manifest there is no call, and the considerations are still to be checked.
        Self { call: reader.task().map_or(0, |(_, call)| call), into, candidate, best, chosen }
    }
}

impl UtilityOption {
    pub(super) fn take_targets(&self, layout: &mut impl Layout) -> Option<(Each, Slot<Targets>)> {
        self.each.map(|each| (each, layout.further_state("targets")))
    }

    /// Its considerations, each with its index among its children.
    pub(super) fn factors(&self, layout: &mut impl Layout) -> Box<[(usize, Factor)]> {
        let boost = if self.compensates { 1.0 - 1.0 / f64::from(self.considerations) } else { 0.0 };
        let children = 0..layout.children();
        let factor = |index| {
            let consider = layout.child_rule::<Consider>(index)?;
            Some((index, layout.as_child(index, |layout| consider.factor(layout.site(), boost))))
        };
        children.filter_map(factor).collect()
    }
}

/// Lists the ops that multiply `score`, a list of one, by an option's considerations.
pub(super) fn list_scoring(
    layout: &mut impl Layout,
    factors: &[(usize, Factor)],
    score: ScratchList,
    targets: Option<(Each, Slot<Targets>)>,
) {
    let Some((each, slot)) = targets else { return list_factors(layout, factors, score) };
    let [offer, done] = layout.labels();
    let step = |phase| TargetStep { each, slot, score, phase };
    layout.writes(each.into);
    layout.step("targets", step(Phase::Start));
    layout.place(offer);
    layout.step("offer", step(Phase::Offer)).or(done).costs(0).repeats(offer, done, USUAL_TARGETS);
    list_factors(layout, factors, List { start: slot.0, length: 1 });
    layout.step("scored", step(Phase::KeepBest)).to(offer);
    layout.place(done);
}

fn list_factors(layout: &mut impl Layout, factors: &[(usize, Factor)], score: ScratchList) {
    for (index, factor) in factors {
        layout.as_child(*index, |layout| _ = layout.step("start", Multiply(factor.clone().into(), score)));
    }
}

impl Step for TargetStep {
    fn run(&self, machine: &mut impl Machine) -> Outcome {
        machine.spend()?;
        let (each, targets) = (self.each, machine.get(self.slot));
        match self.phase {
            Phase::Start => {
                // The score holds the weight, or zero if the option has just failed.
                let weight = f64::from_bits(core::mem::take(&mut machine.scratch_list(self.score)[0]));
                machine.set(self.slot, Targets { weight, ..Targets::default() });
            }
            Phase::Offer => {
                let Some(target) = machine.call_targets(each.call, targets.offered as usize) else {
                    return Ok(Go::Other);
                };
                machine.set(self.slot, Targets { score: targets.weight, offered: targets.offered + 1, ..targets });
                machine.report(Report::Offered(&target));
                if let Err(error) = machine.store(each.candidate, Some(target)) {
                    machine.fault(error.into());
                    return Ok(Go::Other);
                }
            }
            Phase::KeepBest => {
                // The bits of scores are in the same order as the scores.
                let score = targets.score.to_bits();
                if score > machine.scratch_list(self.score)[0] && machine.copy(each.candidate, each.best).is_ok() {
                    machine.scratch_list(self.score)[0] = score;
                }
                if machine.are_equal(each.candidate, each.chosen) {
                    machine.set(self.slot, Targets { chosen_score: targets.score, ..targets });
                }
            }
        }
        Ok(Go::Next)
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        None
    }
}
