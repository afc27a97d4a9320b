//! Tells a misspelt name from one that is only alike. A warning rests on it, so it is stricter than a suggestion.

use alloc::{string::String, vec::Vec};

use gumption_script::diagnostic::nearest;

/// The searches of one lint, and the names in each, so that a huge tree is still checked quickly.
const MOST_SEARCHES: usize = 200;
const MOST_CANDIDATES: usize = 1000;

#[derive(Default)]
pub(super) struct Slips {
    searches: usize,
}

impl Slips {
    /// The known name that `name` is a slip for.
    pub(super) fn meant<'a>(&mut self, name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        self.searches += 1;
        let written = (self.searches <= MOST_SEARCHES).then(|| words(name))?;
        let is_as_long = |other: &&str| other.len().abs_diff(name.len()) <= 2 && *other != name;
        known.take(MOST_CANDIDATES).filter(is_as_long).find(|other| is_slip(&written, &words(other)))
    }
}

/// Only the words that differ count, so `pos_x` is not near `pos_y`, nor `min_speed` near `max_speed`.
fn is_slip(a: &[String], b: &[String]) -> bool {
    let same_start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[same_start..], &b[same_start..]);
    let same_end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let [a, b] = [a, b].map(|words| words[..words.len() - same_end].concat());
    let [digits_a, digits_b] = [&a, &b].map(|rest| rest.matches(char::is_numeric));
    // `walk` and `talk` are two words, and `goal1` and `goal2` two things.
    a.chars().next() == b.chars().next()
        && digits_a.eq(digits_b)
        && a.chars().count().abs_diff(b.chars().count()) <= 1
        && nearest(&a, [&*b]).is_some()
}

/// In lower case. A word ends at a break, or before a capital that follows a small letter.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let parts = letters.split(|c| !c.is_alphanumeric());
    let words = parts.flat_map(|part| part.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())));
    words.map(|word| word.iter().flat_map(|c| c.to_lowercase()).collect()).collect()
}
