//! Names and text in quotes, written and read.

use alloc::string::String;
use core::fmt::{self, Write};

use crate::diagnostic::steers_terminal;

/// Whether a character can be part of a name that is not in backticks.
pub(super) fn is_name_char(c: char) -> bool {
    match c {
        '_' | '.' | '-' | '/' => true,
        // Typographic and full-width punctuation and invisible marks, which look like syntax or like nothing.
        '\u{2000}'..='\u{206f}' | '\u{feff}'..='\u{ff20}' | '\u{ad}' | '\u{fffd}' => c.is_alphanumeric(),
        _ if c.is_ascii() => c.is_alphanumeric(),
        _ => !c.is_whitespace() && !c.is_control(),
    }
}

pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with("//") && name.chars().all(is_name_char)
}

/// Text between a pair of these marks, with escapes.
pub struct Quoted<'a>(pub char, pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self(mark, text) = self;
        f.write_char(mark)?;
        for c in text.chars() {
            match c {
                c if c == mark || c == '\\' => write!(f, "\\{c}")?,
                c if steers_terminal(c) => write!(f, "{}", c.escape_default())?,
                c => f.write_char(c)?,
            }
        }
        f.write_char(mark)
    }
}

/// The text inside the quotes that `from` opens with, and what follows them; or what is wrong, and where.
pub fn unquote(from: &str) -> Result<(String, &str), (&str, &'static str)> {
    let mut chars = from.chars();
    let mark = chars.next();
    let mut text = String::new();
    loop {
        let at = chars.as_str();
        match chars.next() {
            None => return Err((from, "this quote is not closed on its line")),
            close if close == mark => return Ok((text, chars.as_str())),
            Some('\\') => {
                text.push(escape(&mut chars).ok_or_else(|| (&at[..at.len() - chars.as_str().len()], "unknown escape"))?)
            }
            Some(c) => text.push(c),
        }
    }
}

fn escape(chars: &mut core::str::Chars<'_>) -> Option<char> {
    match chars.next()? {
        c @ ('\\' | '"' | '\'' | '`') => Some(c),
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'u' => {
            let (hex, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
            *chars = rest.chars();
            char::from_u32(u32::from_str_radix(hex, 16).ok()?)
        }
        _ => None,
    }
}

/// An expression, with a space for each line break in it.
pub struct OneLine<'a>(pub &'a str);

impl fmt::Display for OneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\n' | '\r' => f.write_char(' '),
            c if c != '\t' && steers_terminal(c) => write!(f, "{}", c.escape_default()),
            c => f.write_char(c),
        })
    }
}

/// A name, in backticks if it needs them.
pub struct Name<'a>(pub &'a str);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if is_plain_name(self.0) { f.write_str(self.0) } else { Quoted('`', self.0).fmt(f) }
    }
}

/// Whether a key can be written with no backticks. Unlike a task's name it has no `-` or `.`, which are operators.
pub fn is_plain_key(name: &str) -> bool {
    !name.is_empty() && split_word(name).1.is_empty()
}

pub(super) fn split_word(text: &str) -> (&str, &str) {
    let ends = |c: char| !is_name_char(c) || matches!(c, '-' | '.' | '/');
    text.split_at(text.find(ends).unwrap_or(text.len()))
}
