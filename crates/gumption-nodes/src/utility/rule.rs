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
    if score == 0.0 || value == 0.0 {
        return 0.0;
    }
    // Tiny factors must not round an available option down to an unavailable one.
    (score * (value + value * (1.0 - value) * boost)).max(f64::from_bits(1))
}
