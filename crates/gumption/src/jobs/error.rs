use alloc::{format, string::String, vec::Vec};
use core::fmt;

/// A job or a request was refused. The board is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JobError(pub(super) String);

impl JobError {
    /// For a name that is none of those `known`, which it lists.
    pub(super) fn unknown<'a>(complaint: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let mut known: Vec<_> = known.into_iter().map(|name| format!("`{name}`")).collect();
        known.sort();
        known.dedup();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        Self(format!("{complaint} `{name}` (known: {known})"))
    }
}

impl fmt::Display for JobError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for JobError {}
