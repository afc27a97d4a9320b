//! A piece of a line, as editors see it.

use core::ops::Range;

use gumption_script::diagnostic::Source;

/// A word of a line, or a few that belong together. Its ranges are bytes of the whole text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// What it is to its line.
    pub role: Role,
    /// All of it.
    pub range: Range<usize>,
    /// Its name with any backticks, but without `?`, `!`, `@` or `meta.`. Empty if it has none.
    pub name: Range<usize>,
    /// Its value with any quotes or brackets. Empty if it has none.
    pub value: Range<usize>,
}

/// What a [`Part`] is to its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The first word: a keyword, or a task with its mark.
    Head,
    /// The name after `tree`, `run`, `option`, `on` or `consider`.
    Name,
    /// The value after `key`, `case`, `ensure`, `consider`, `use` or `gumption`.
    Argument,
    /// The expression with no brackets after `check`, `set`, `switch`, `effect` or `achieve`.
    Expression,
    /// `range=4`
    Setting,
    /// A flag or a bare value: `reactive`, `2s`, and `patrol` in `state patrol`.
    Value,
    /// `"Go after the intruder"`
    Title,
    /// `@hunt`
    Label,
    /// `meta.colour=red`
    Property,
    /// From `#` to the end of the line.
    Comment,
    /// A `##` line, whose value is its text.
    Description,
    /// What is half written, such as `range=` or an open quote.
    Unreadable,
}

impl Part {
    /// It goes from `first` to the end of that or of `value`. All three are slices of the source, unless empty.
    pub(super) fn new(source: &Source, role: Role, first: &str, name: &str, value: &str) -> Self {
        let place = |text: &str| {
            let span = (!text.is_empty()).then(|| source.span_of(text))?;
            Some(span.start as usize..span.end as usize)
        };
        let first = place(first).unwrap_or_default();
        let value = place(value).unwrap_or(first.end..first.end);
        let name = place(name).unwrap_or(first.start..first.start);
        Self { role, range: first.start..value.end.max(first.end), name, value }
    }
}
