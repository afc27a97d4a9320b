//! What a user has typed to search a list.

use alloc::{string::String, vec::Vec};

pub(super) struct Words(Vec<String>);

impl Words {
    pub(super) fn new(text: &str) -> Self {
        Self(text.split_whitespace().map(str::to_lowercase).collect())
    }

    /// Whether each is in the text, in any case. With no words the text is not made.
    pub(super) fn are_in(&self, text: impl FnOnce() -> String) -> bool {
        self.0.is_empty() || {
            let text = text().to_lowercase();
            self.0.iter().all(|word| is_in(word, &text))
        }
    }

    /// Whether one of them is.
    pub(super) fn any_is_in(&self, text: impl FnOnce() -> String) -> bool {
        !self.0.is_empty() && {
            let text = text().to_lowercase();
            self.0.iter().any(|word| is_in(word, &text))
        }
    }
}

/// A number is not found inside a longer one, so `9,3` is not in `19,3`, nor `#1` in `#12`.
fn is_in(word: &str, text: &str) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (starts, ends) = (word.starts_with(is_digit), word.ends_with(is_digit));
    if !starts && !ends {
        return text.contains(word);
    }
    text.match_indices(word).any(|(at, _)| {
        !(starts && text[..at].ends_with(is_digit) || ends && text[at + word.len()..].starts_with(is_digit))
    })
}
