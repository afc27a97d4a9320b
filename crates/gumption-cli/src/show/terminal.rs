//! The output streams.

use std::{
    fmt::Display,
    io::{self, Write},
};

use gumption_scenario::schema::escape_controls;
pub(crate) use gumption_scenario::style::*;
use serde::Serialize;

/// Standard output, which drops colours unless it is a terminal that wants them.
pub(crate) fn output() -> impl Write {
    anstream::stdout().lock()
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(crate) fn tell(message: impl Display) {
    _ = writeln!(anstream::stderr().lock(), "{message}");
}

/// `1 tick`, `2 ticks`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// Writes one line of JSON.
pub(crate) fn write_json(output: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    writeln!(output, "{}", escape_controls(&serde_json::to_string(value)?))
}
