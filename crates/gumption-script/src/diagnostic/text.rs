//! Shows text from a file, which may be very long or hold control characters.

use core::fmt;

/// Characters shown of each part of a line. Minified JSON is one very long line.
pub(super) const SHOWN: usize = 60;

/// Prints the start of a text that may be very long.
pub struct Excerpt<'a>(pub &'a str);

impl fmt::Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(SHOWN) {
            Some((cut, _)) => write!(f, "{}...", &self.0[..cut]),
            None => f.write_str(self.0),
        }
    }
}

/// Control characters, and those that break a line or reorder the text around them.
pub fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
