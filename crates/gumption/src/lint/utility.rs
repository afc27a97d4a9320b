//! `never-wins` and `never-displaced`

use alloc::{format, string::String, vec::Vec};

use gumption_nodes::{
    Kind,
    utility::{
        Consider, Curve, Source, Utility, UtilityOption,
        rule::{best, multiply, stays},
    },
};
use gumption_script::diagnostic::Lint;

use super::{
    findings::{Finding, Findings},
    model::Model,
};

/// The least and the most that an option can score, short of a fault.
#[derive(Clone, Copy)]
struct Scores {
    site: u32,
    least: f64,
    most: f64,
}

pub(super) fn check(model: &Model<'_>, findings: &mut Findings<'_>) {
    for site in model.sites() {
        if let Some(&Utility { margin, .. }) = model.get(site) {
            let options: Vec<_> = model.children(site).map(|option| scores(model, option)).collect();
            check_options(model, &options, margin, findings);
        }
    }
}

fn check_options(model: &Model<'_>, options: &[Scores], margin: f64, findings: &mut Findings<'_>) {
    // Only the option with the highest floor can keep every other out.
    let champion = best(options.iter().map(|option| option.least)).map(|(index, _)| options[index]);
    // The most that any of its real rivals scores.
    let mut challenge: Option<f64> = None;
    for option in options.iter().filter(|option| champion.is_none_or(|champion| champion.site != option.site)) {
        let beats =
            |rival: &Scores| rival.least > option.most || (rival.least == option.most && rival.site < option.site);
        let (cause, cure) = match champion.filter(beats) {
            _ if option.most == 0.0 => ("its score is always 0".into(), "raise its weight or its curves, or remove it"),
            Some(rival) => (
                format!(
                    "it scores at most {}, and {} at least {}",
                    rounded(option.most),
                    model.name(rival.site),
                    rounded(rival.least)
                ),
                "it gets a turn only after a failure: change the weights, or use a `selector` for a fallback",
            ),
            None => {
                challenge = Some(option.most.max(challenge.unwrap_or(0.0)));
                continue;
            }
        };
        let reason = format!("{} can never win: {cause}", model.name(option.site));
        findings.add(option.site, Finding::new(Lint::NeverWins, reason, cure));
    }
    if let Some((Scores { site, least, .. }, challenge)) = champion.zip(challenge)
        && stays(least, challenge, true, margin)
    {
        let reason = format!(
            "once chosen, {} is never displaced: it scores at least {}, and no rival's {} leads that by more than {margin}",
            model.name(site),
            rounded(least),
            rounded(challenge)
        );
        let cure = "lower its weight or the margin, or give it a consideration that can fall";
        findings.add(site, Finding::new(Lint::NeverDisplaced, reason, cure));
    }
}

fn rounded(score: f64) -> String {
    format!("{}", libm::round(score * 1e4) / 1e4)
}

fn scores(model: &Model<'_>, site: u32) -> Scores {
    let Some(&UtilityOption { weight, compensates, each, .. }) = model.get(site) else {
        return Scores { site, least: 0.0, most: 1.0 };
    };
    let considerations = model.children(site).filter(|&child| model.node(child).kind() == Kind::Consider);
    let boost = if compensates { 1.0 - 1.0 / considerations.clone().count() as f64 } else { 0.0 };
    // There may be no target.
    let mut scores = Scores { site, least: if each.is_some() { 0.0 } else { weight }, most: weight };
    for child in considerations {
        let [least, most] = match model.get(child) {
            Some(consideration) => values(consideration, fixed_input(model, child, consideration)),
            _ => [0.0, 1.0],
        };
        (scores.least, scores.most) = (multiply(scores.least, least, boost), multiply(scores.most, most, boost));
    }
    scores
}

fn fixed_input(model: &Model<'_>, site: u32, consideration: &Consider) -> Option<f64> {
    let Source::Script(script) = consideration.source else { return None };
    let input = model.plan.scripts[script as usize].run(&mut ()).ok().filter(|_| !model.is_live(site))?.as_number()?;
    Some(consideration.shape.range.map_or(input, |[from, to]| (input - from) / (to - from)))
}

/// The least and the most that a consideration gives. Every curve has those at its ends or its landmarks.
fn values(consideration: &Consider, fixed_input: Option<f64>) -> [f64; 2] {
    let curve = &consideration.shape.curve;
    let mut values = alloc::vec![curve.at(0.0), curve.at(1.0)];
    match (fixed_input, curve) {
        (Some(input), _) => values.fill(curve.at(input)),
        (None, Curve::Bell { midpoint, .. }) => values.push(curve.at(*midpoint)),
        (None, Curve::Points(points)) => values.extend(points.iter().map(|point| point[1])),
        _ => {}
    }
    if values.iter().any(|value| value.is_nan()) {
        return [0.0, 1.0];
    }
    values.into_iter().fold([1.0, 0.0], |[least, most], value| [value.min(least), value.max(most)])
}
