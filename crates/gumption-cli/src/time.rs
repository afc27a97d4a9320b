//! Reads and writes spans of game time.

use std::time::Duration;

/// The time handed to each tick, unless a scenario or the command line says otherwise.
pub(crate) const USUAL_DT: Duration = Duration::from_millis(100);

/// All that an agent's clock can hold.
const LONGEST: Duration = Duration::from_nanos(i64::MAX as u64);

const SECONDS_IN_UNIT: [(&str, f64); 8] =
    [("", 1.0), ("h", 3600.0), ("min", 60.0), ("s", 1.0), ("ms", 1e-3), ("us", 1e-6), ("µs", 1e-6), ("ns", 1e-9)];

/// Rounds to the nearest nanosecond.
pub(crate) fn from_seconds(seconds: f64) -> Result<Duration, &'static str> {
    if seconds < 0.0 {
        return Err("time cannot be negative");
    }
    let duration = Duration::try_from_secs_f64(seconds).ok().filter(|&duration| duration <= LONGEST);
    duration.ok_or("this is too long: the clock cannot pass 292 years")
}

/// Reads `250ms`, `2s` or a bare number of seconds.
pub(crate) fn parse(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = SECONDS_IN_UNIT.iter().find(|(unit, _)| unit.eq_ignore_ascii_case(&text[number.len()..]));
    match (number.trim().parse::<f64>(), unit) {
        (Ok(number), Some((_, seconds))) if !number.is_nan() => from_seconds(number * seconds),
        _ => Err("give seconds, such as 0.25, or a duration in h, min, s, ms, us or ns, such as 250ms"),
    }
}

/// Exact, with no trailing zeros: `187.5ms`.
pub(crate) fn milliseconds(duration: Duration) -> String {
    decimal(duration.as_nanos(), 6) + "ms"
}

/// To the millisecond, with no trailing zeros: `1.25s`.
pub(crate) fn seconds(duration: Duration) -> String {
    decimal((duration.as_micros() + 500) / 1000, 3) + "s"
}

fn decimal(digits: u128, places: usize) -> String {
    let one = 10_u128.pow(places as u32);
    format!("{}.{:0places$}", digits / one, digits % one).trim_end_matches('0').trim_end_matches('.').into()
}
