//! Colours, and keeping text from files harmless on a terminal.

use std::fmt::{self, Display, Write as _};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const BUSY: Style = AnsiColor::Cyan.on_default();
pub const ALERT: Style = AnsiColor::Yellow.on_default();
pub const CHOICE: Style = AnsiColor::Magenta.on_default();
pub const FRAME: Style = AnsiColor::Blue.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Gives `text` a style. A width in the format string pads the text, not the codes around it.
pub fn paint(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{style}")?;
        text.fmt(f)?;
        write!(f, "{style:#}")
    })
}

/// The columns that unstyled text takes.
pub fn width(text: &str) -> usize {
    text.width()
}

/// Text with its control characters spelt out, so that it cannot act as terminal commands.
pub struct Printable<'a>(pub &'a str);

impl Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\t' => f.write_str("    "),
            c if c.is_control() => write!(f, "{}", c.escape_default()),
            c => f.write_char(c),
        })
    }
}
