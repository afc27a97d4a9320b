//! `utility`

use alloc::{boxed::Box, collections::BTreeSet, format, sync::Arc, vec::Vec};

use super::{
    choice::{Candidate, Choice, ChoiceStep, Chooser, Phase, Scores},
    explain,
    option::{OPTION, UtilityOption, list_scoring},
    rule::{HOLD, MARGIN},
    scoring::Scoring,
};
use crate::api::*;

pub(crate) static UTILITY: Spec = Spec {
    settings: &[
        REACTIVE,
        MEMORY,
        preset("margin", FRACTION, Value::Float(MARGIN), "How far another option must lead to take over."),
        preset(
            "hold",
            ValueType::DurationRange,
            Value::Duration(HOLD),
            "How long a choice stays at least, unless it succeeds.",
        ),
        optional("pick", one_of!("best", "weighted"), "`weighted` draws a new choice, by score. Default: best."),
        optional("within", FRACTION, "How near to the best an option must be for that draw. Default: 0.1."),
    ],
    only_over: Some((&["option"], "every child of a `utility` is an `option`")),
    ..Spec::new("utility", Children::Some, Effect::Lasts, "Runs the option with the best score.")
};

/// The most options among which the best is searched for anew after each failure.
const NARROW: usize = 32;

const WITHIN: f64 = 0.1;

pub struct Utility {
    is_reactive: bool,
    pub margin: f64,
    hold: (u64, Spread),
    within: Option<f64>,
}

impl NodeType for Utility {
    type Step = ChoiceStep;

    fn read(reader: &mut dyn Reader) -> Option<Self> {
        let mut names = BTreeSet::new();
        let repeated = (0..reader.children()).filter_map(|index| {
            let (keyword, name) = reader.child(index)?;
            let is_repeated = keyword == OPTION.keyword && !name.is_empty() && !names.insert(name);
            is_repeated.then(|| (index, format!("this `utility` already has an option `{name}`")))
        });
        for (index, problem) in repeated.collect::<Vec<_>>() {
            reader.report(Some(index), Diagnostic::error(problem));
        }
        let settings = reader.settings()?;
        let is_reactive = reader.is_reactive(&settings, true)?;
        let within = match (settings.word("pick") == Some("weighted"), settings.number("within")) {
            (false, Some(_)) => return reader.refuse("`within` goes with `pick=weighted`"),
            (is_weighted, within) => is_weighted.then(|| within.unwrap_or(WITHIN)),
        };
        let hold = reader.span(&settings, "hold")?.fixed()?;
        Some(Self { is_reactive, margin: settings.number("margin")?, hold, within })
    }

    fn lay_out(&self, layout: &mut impl Layout) {
        let (slot, (starts, menu)) = (layout.state::<Choice>(), layout.starts());
        let scored = layout.further_state::<Scores>(Scores::SPEC.name);
        let (scores, [scoring, choose], ends) = (scored.list(starts.len()), layout.labels(), layout.labels());
        let rule = |index| layout.child_rule(index).expect("a checked utility has only options");
        let options: Vec<UtilityOption> = (0..starts.len()).map(rule).collect();
        let candidate = |(index, option): (usize, &UtilityOption)| {
            let hold = option.hold.unwrap_or(self.hold);
            layout.allow_for(hold.1);
            layout.as_child(index, |layout| Candidate {
                hold,
                site: layout.site(),
                weight: option.weight,
                keeps_hold: option.keeps_hold || layout.has_first_rules(),
                targets: option.take_targets(layout),
                factors: option.factors(layout),
            })
        };
        let candidates: Box<[_]> = options.iter().enumerate().map(candidate).collect();
        let scoring_at_once =
            (options.len() <= NARROW && options.iter().all(|option| option.each.is_none())).then(|| {
                let mut scoring = Scoring::default();
                (0..)
                    .zip(&candidates)
                    .for_each(|(index, option)| scoring.add(layout, (index, option.weight), &option.factors));
                scoring
            });
        let wants_memo = self.is_reactive && scoring_at_once.as_ref().is_some_and(Scoring::reads_keys);
        let chooser = Arc::new(Chooser {
            scoring: scoring_at_once,
            memo: wants_memo.then(|| layout.memo()).flatten(),
            slot,
            scored,
            scores,
            margin: self.margin,
            options: candidates,
            ticks: layout.ticks(),
            within: self.within.map(|within| (within, layout.draws())),
            ranking: (options.len() > NARROW).then(|| layout.cache(1 + options.len())),
        });
        let step = |phase| ChoiceStep(Arc::clone(&chooser), phase);

        layout.may_fault();
        layout.step("start", step(Phase::Start)).to(choose).or(scoring);
        let retry = layout.retry(self.is_reactive);
        layout.step("again", step(Phase::Again)).to(choose).or(scoring).menu(menu).role(Role::Guard);
        layout.place(scoring);
        for (index, option) in chooser.options.iter().enumerate() {
            let score = List { start: scores.start + index as u32, length: 1 };
            layout.as_child(index, |layout| list_scoring(layout, &option.factors, score, option.targets));
        }
        layout.place(choose);
        layout.step("choose", step(Phase::Choose)).menu(menu);
        for (index, option) in options.iter().enumerate() {
            let retry = Retry { is_reactive: self.is_reactive && !option.commits, ..retry };
            layout.watched_child(index, by_result(ends), starts[index], retry);
        }
        layout.place(ends[0]);
        // Each option may fail in turn, and a new choice follows.
        layout.step("failed", step(Phase::Failed)).to(choose).or(scoring).costs(2 * scores.length);
        layout.place(ends[1]);
        layout.step("succeeded", step(Phase::Succeeded));
        layout.place(retry.end);
    }

    fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
        outlook.go_on_after(Ends::FAILURE);
        let may_succeed = |outlook: &Outlook<'_>, index| usize::from(outlook.ends(index).may(Ends::SUCCESS));
        let hopeful: usize = outlook.children().map(|index| may_succeed(outlook, index)).sum();
        let (mut ends, mut has_sure_option) = (Ends::NONE, false);
        for index in outlook.children() {
            let another = Ends::SUCCESS.when(hopeful > may_succeed(outlook, index));
            ends |= outlook.lead(index, |end| Ends::result(end) | another);
            let is_always_there =
                |option: &UtilityOption| option.weight > 0.0 && option.each.is_none() && option.considerations == 0;
            has_sure_option |=
                outlook.child_rule(index).is_some_and(is_always_there) && !outlook.ends(index).may(Ends::FAILURE);
        }
        // For an abort to be certain, scores are not consulted.
        ends.without(Ends::FAILURE) | Ends::FAILURE.when(!has_sure_option || outlook.assuming == Assuming::NoCommit)
    }

    fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
        match why {
            Why::Ended(End::Failure) if run.latest().is_some() => {
                Reason::Children(0..run.children(), Some(End::Failure))
            }
            Why::Ended(_) => if_no_child(why, run, "had no option that scored above 0"),
            Why::Entered(option) => {
                explain::win(run, option, self.within.is_some()).map_or(Reason::Nothing, Reason::Own)
            }
            Why::PassedOver(option) => {
                explain::loss(run, option, self.margin, self.hold.0, self.within).map_or(Reason::Nothing, Reason::Own)
            }
        }
    }

    fn order(&self) -> Order {
        Order::Picked
    }

    /// A run that does not go on has been displaced.
    fn carry(&self, carry: &mut Carry<'_>) {
        carry.update(|old: Choice, new| {
            if new.choice.is_none() || (old.trying.is_some() && new.trying.is_none()) {
                new.forget();
            }
        });
    }
}
