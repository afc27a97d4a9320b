//! Prints a diagnostic with its line underlined.

use alloc::string::{String, ToString};
use core::fmt;

use unicode_width::UnicodeWidthStr;

use super::{
    lint::Severity,
    message::Diagnostic,
    text::{Excerpt, SHOWN, steers_terminal},
};

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colour = match self.severity() {
            Severity::Error => "\x1b[1;31m",
            Severity::Warning => "\x1b[1;33m",
            Severity::Hint => "\x1b[1;36m",
        };
        let [mark, bold, frame, plain] =
            [colour, "\x1b[1m", "\x1b[1;34m", "\x1b[0m"].map(|code| if f.alternate() { code } else { "" });

        write!(f, "{mark}{}", self.severity())?;
        if let Some(lint) = self.lint() {
            write!(f, "[{lint}]")?;
        }
        write!(f, "{plain}{bold}: {}{plain}", printable(self.message()))?;
        let number = self.position().map_or_else(String::new, |position| position.line().to_string());
        let margin = " ".repeat(number.len());
        if let Some(position) = self.position() {
            let [before, marked, after] = position.split_line();
            let before = printable(&tail(before));
            let marked = printable(&Excerpt(marked).to_string());
            let after = printable(&Excerpt(after.trim_end()).to_string());
            let indent = " ".repeat(before.width());
            let carets = "^".repeat(marked.width().max(1));
            write!(f, "\n{margin}{frame}-->{plain} {}", printable(&position.to_string()))?;
            write!(f, "\n{frame}{number} |{plain} {before}{marked}{after}")?;
            write!(f, "\n{margin} {frame}|{plain} {indent}{mark}{carets}{plain}")?;
        }
        if let Some(help) = self.help() {
            write!(f, "\n{margin} {frame}={plain} {bold}help{plain}: {}", printable(help))?;
        }
        Ok(())
    }
}

fn tail(text: &str) -> String {
    match text.char_indices().nth_back(SHOWN) {
        Some((cut, _)) => alloc::format!("...{}", &text[cut..]),
        None => text.into(),
    }
}

/// Keeps text from a file from acting as terminal commands.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => shown.push_str("    "),
            c if steers_terminal(c) => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    shown
}
