//! Reads and writes spans of game time.

use std::time::Duration;

use gumption::Value;

/// The time handed to each tick, unless a scenario or the command line says otherwise.
pub const USUAL_DT: Duration = Duration::from_millis(100);

/// All that an agent's clock can hold.
const LONGEST: Duration = Duration::from_nanos(i64::MAX as u64);

/// Rounds to the nearest nanosecond.
pub fn from_seconds(seconds: f64) -> Result<Duration, &'static str> {
    if seconds < 0.0 {
        return Err("time cannot be negative");
    }
    on_the_clock(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn on_the_clock(duration: Duration) -> Result<Duration, &'static str> {
    if duration <= LONGEST { Ok(duration) } else { Err("this is too long: the clock cannot pass 292 years") }
}

/// Reads `250ms`, `2s` or a bare number of seconds.
pub fn parse(text: &str) -> Result<Duration, String> {
    const HOW: &str = "give seconds, such as 0.25, or a duration in h, min, s, ms, us or ns, such as 250ms";
    let duration = match text.parse::<Value>() {
        Ok(Value::Duration(duration)) => on_the_clock(duration),
        Ok(other) => other.as_number().map_or(Err(HOW), from_seconds),
        Err(error) => return Err(format!("{}; {HOW}", error.diagnostics()[0].message())),
    };
    duration.map_err(String::from)
}

/// Exact, with no trailing zeros: `187.5ms`.
pub fn milliseconds(duration: Duration) -> String {
    decimal(duration.as_nanos(), 6) + "ms"
}

/// To the millisecond, with no trailing zeros: `1.25s`.
pub fn seconds(duration: Duration) -> String {
    decimal((duration.as_micros() + 500) / 1000, 3) + "s"
}

/// In the unit that suits it: `24.7s`, `12.5min`, `158h`.
pub fn rounded(duration: Duration) -> String {
    let tenths = |unit: u128| decimal((duration.as_millis() + unit * 50) / (unit * 100), 1);
    match duration.as_secs() {
        0..600 => seconds(duration),
        600..7200 => tenths(60) + "min",
        _ => tenths(3600) + "h",
    }
}

fn decimal(digits: u128, places: usize) -> String {
    let one = 10_u128.pow(places as u32);
    format!("{}.{:0places$}", digits / one, digits % one).trim_end_matches('0').trim_end_matches('.').into()
}
