//! Writes the pieces of `.bt` text that fixes and completions put in.

use std::path::Path;

use gumption::Value;
use gumption_script::value::quoting::Quoted;

use super::places::description_lines;
use crate::{
    change::TextEdit,
    file::relative,
    mention::Spelling,
    syntax::{LineKind, Syntax},
};

/// Text as a bare value, in backticks if it would be read as anything else.
pub(super) fn word(text: &str) -> String {
    Spelling::Word.spell(text)
}

pub(super) fn key(name: &str) -> String {
    Value::Key(name.into()).to_string()
}

/// The line by which `user` uses a file, and the edit that adds it.
pub(super) fn use_line(syntax: &Syntax, user: &Path, used: &Path) -> Option<(String, TextEdit)> {
    let (text, lines, end) =
        (format!("use {}", Quoted('"', &relative(user, used)?)), syntax.lines(), syntax.line_end());
    let first_tree = syntax.trees().next()?;
    let (at, added) =
        match lines[..first_tree].iter().rfind(|line| matches!(line.kind, LineKind::Use | LineKind::Version)) {
            Some(last) => (last.range.end, format!("{end}{text}")),
            // A comment at the very top is about the file, and stays there.
            None if syntax.with_comments(first_tree) == 0 => {
                (lines[description_lines(syntax, first_tree).start].range.start, format!("{text}{end}{end}"))
            }
            None => (lines[syntax.with_comments(first_tree)].range.start, format!("{text}{end}{end}")),
        };
    Some((text, TextEdit::new(at..at, added)))
}
