//! Bare numbers, as other people's formats mean them.

use core::time::Duration;

use crate::limits;

/// Behavior3's loop count: rounded up, and no limit if it is not positive or is endless.
pub fn max_loop(count: f64) -> Option<i64> {
    (count > 0.0 && count < 1e18).then(|| count as i64 + i64::from((count as i64 as f64) < count))
}

/// The count of Behavior3's `Limiter`, for which one that is not positive means never.
pub fn limiter_count(count: f64) -> i64 {
    max_loop(count).unwrap_or(if count > 0.0 { i64::MAX } else { 0 })
}

/// A bare number of milliseconds, unless it is negative or past the limit.
pub fn milliseconds(ms: f64) -> Option<Duration> {
    let nanos = ms * 1e6 + 0.5;
    (ms >= 0.0 && nanos < limits::TIME as f64).then(|| Duration::from_nanos(nanos as u64))
}
