//! Colours, the output streams, and keeping text from files harmless on them.

use std::{
    fmt::{self, Display, Write as _},
    io::{self, Write},
};

use anstyle::{AnsiColor, Style};
use gumption_scenario::escape_controls;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const BUSY: Style = AnsiColor::Cyan.on_default();
pub(crate) const ALERT: Style = AnsiColor::Yellow.on_default();
pub(crate) const CHOICE: Style = AnsiColor::Magenta.on_default();
pub(crate) const FRAME: Style = AnsiColor::Blue.on_default().bold();
pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();

/// Standard output, which drops colours unless it is a terminal that wants them.
pub(crate) fn output() -> impl Write {
    anstream::stdout().lock()
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub(crate) fn tell(message: impl Display) {
    _ = writeln!(anstream::stderr().lock(), "{message}");
}

/// Gives `text` a style. A width in the format string pads the text, not the codes around it.
pub(crate) fn paint(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{style}")?;
        text.fmt(f)?;
        write!(f, "{style:#}")
    })
}

/// `1 tick`, `2 ticks`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// The columns that unstyled text takes.
pub(crate) fn width(text: &str) -> usize {
    text.width()
}

/// Text with its control characters spelt out, so that it cannot act as terminal commands.
pub(crate) struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\t' => f.write_str("    "),
            c if c.is_control() => write!(f, "{}", c.escape_default()),
            c => f.write_char(c),
        })
    }
}

/// Writes one line of JSON.
pub(crate) fn write_json(output: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    writeln!(output, "{}", escape_controls(&serde_json::to_string(value)?))
}
