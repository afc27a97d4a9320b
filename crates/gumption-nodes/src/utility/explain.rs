//! Why an option won or lost.

use alloc::{format, string::String};

use super::option::UtilityOption;
use crate::api::*;

pub(super) fn win(run: &dyn LastRun, option: usize, draws: bool) -> Option<String> {
    let (Remark::Weighed(scores, weighing), _) = run.remark()? else { return None };
    let (_, own) = weighing.chosen?;
    let best = scores.iter().copied().fold(own, f64::max);
    let verb = match weighing.held {
        None if draws => "was drawn",
        _ if own < best => "stayed the choice",
        _ if run.is_fallback() => "came next",
        _ => "won",
    };
    Some(format!("{} {verb} with a score of {}", run.child_name(option), score_in_words(own, best)))
}

pub(super) fn loss(run: &dyn LastRun, option: usize, margin: f64, hold: u64, within: Option<f64>) -> Option<String> {
    let (Remark::Weighed(scores, weighing), at) = run.remark()? else { return None };
    let own = scores[option];
    let loss = if own == 0.0 {
        unavailable(run, option, &at)
    } else {
        let (winner, best) = weighing.chosen?;
        let own_hold = run.child_rule(winner).downcast_ref().and_then(|winner: &UtilityOption| winner.hold);
        let (winner, hold) = (run.child_name(winner), own_hold.map_or(hold, |hold| hold.0));
        let was_in_draw = within.is_some_and(|within| scores.iter().all(|&score| own >= score - within));
        let scores = format!("scored {} against {}", score_in_words(own, best), score_in_words(best, own));
        match weighing.held {
            Some(held) if own > best + margin => {
                let [held, hold] = [held, hold].map(span_in_words);
                format!("{scores}{at}, but {winner} had been held for only {held} of {hold}")
            }
            None if was_in_draw => format!("{scores}{at}, and {winner} was drawn"),
            Some(_) if own >= best => format!("{scores}{at}, within the margin of {margin}"),
            _ if own == best => format!("{scores}{at}, and {winner} comes first"),
            _ => format!("{scores} for {winner}{at}"),
        }
    };
    let committed = weighing.chosen.filter(|_| run.is_remark_old());
    let since = committed.map(|(winner, _)| format!(", and nothing is scored while {} runs", run.child_name(winner)));
    Some(format!("{} {loss}{}", run.subject(option), since.unwrap_or_default()))
}

/// Why an option counted as zero.
fn unavailable(run: &dyn LastRun, option: usize, at: &str) -> String {
    if let Some((score, because)) = run.failure_since_remark(option) {
        return format!("was chosen with a score of {}, but failed{at}{because}", score_in_words(score, 0.0));
    }
    if run.child_rule(option).downcast_ref().is_some_and(|option: &UtilityOption| option.each.is_some()) {
        return format!("had no target that scored above 0{at}");
    }
    match run.zero_under(option) {
        Some(consideration) => format!("scored 0{at}, since {consideration} gave 0"),
        None => format!("scored 0{at}"),
    }
}
