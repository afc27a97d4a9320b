//! The choice rule, which the `utility` node and the selector share.

use core::time::Duration;

/// How far another option of a utility choice must lead to take over, unless set.
pub const MARGIN: f64 = 0.1;

/// How long a choice stays at least, unless set.
pub const HOLD: Duration = Duration::from_millis(250);

/// The highest positive score and its index, the first on a tie.
#[inline]
pub fn best(scores: impl Iterator<Item = f64>) -> Option<(usize, f64)> {
    scores.enumerate().reduce(|best, next| if next.1 > best.1 { next } else { best }).filter(|&(_, score)| score > 0.0)
}

/// Whether the current choice, which scores `own`, stays against the `best` score.
#[inline]
pub fn stays(own: f64, best: f64, hold_has_passed: bool, margin: f64) -> bool {
    own > 0.0 && !(hold_has_passed && best > own + margin)
}

/// Multiplies a score by a consideration's value. `boost` is 1 - 1/n for n compensated considerations.
#[inline]
pub fn multiply(score: f64, value: f64, boost: f64) -> f64 {
    product(score, boosted(value, boost))
}

#[inline(always)]
pub(super) fn boosted(value: f64, boost: f64) -> f64 {
    value + value * (1.0 - value) * boost
}

/// Tiny factors must not round an available option down to an unavailable one. It has no branch, since whether a score
/// is zero is hard to predict.
#[inline(always)]
pub(super) fn product(score: f64, factor: f64) -> f64 {
    let lesser = |a: f64, b: f64| if a < b { a } else { b };
    let (product, least) = (score * factor, lesser(lesser(score, factor), f64::from_bits(1)));
    (if product > least { product } else { least }) + 0.0
}
