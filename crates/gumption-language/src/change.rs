//! What a refactoring comes to.

use std::{collections::BTreeMap, fmt, ops::Range, path::PathBuf};

/// New text for a range of bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    /// In the text before any edit.
    pub range: Range<usize>,
    /// What takes its place.
    pub text: String,
}

impl TextEdit {
    /// Makes one.
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    /// A text after these edits, which are in order and do not overlap.
    pub fn apply(edits: &[Self], text: &str) -> String {
        let (mut edited, mut at) = (String::new(), 0);
        for edit in edits {
            edited.extend([&text[at..edit.range.start], &edit.text]);
            at = edit.range.end;
        }
        edited + &text[at..]
    }
}

/// Edits that belong together, to be applied and undone as one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// Each file's are in order, and do not overlap.
    pub files: BTreeMap<PathBuf, Vec<TextEdit>>,
}

/// Why a refactoring cannot be done, as a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}
