//! Changes to a file's lines. Each names lines by where they stood at the start, so no change upsets another.

use std::{collections::BTreeMap, ops::Range};

use super::{
    file::{Branch, File},
    request::Side,
};

/// A file after an edit.
#[derive(Clone, Debug)]
pub struct Edited {
    /// Without their line ends.
    pub lines: Vec<Line>,
    /// The line to select, if the selection is to change.
    pub focus: Option<usize>,
    /// Where something was added or moved to, by a line of the old text.
    pub place: Option<(usize, Side)>,
    /// What to tell the user of a change that no node shows.
    pub note: Option<String>,
}

impl Edited {
    /// With `\n` for every line end.
    pub fn text(&self) -> String {
        self.lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n")
    }
}

/// A line that knows where it came from, so that it can keep its line end and its fold.
#[derive(Clone, Debug)]
pub struct Line {
    /// With its indent.
    pub text: String,
    /// Its number before the edit, unless it is new.
    pub from: Option<usize>,
    /// It is new, or its text is.
    pub is_changed: bool,
    is_focus: bool,
}

impl Line {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), from: None, is_changed: true, is_focus: false }
    }

    pub(super) fn focused(self, is_focus: bool) -> Self {
        Self { is_focus, ..self }
    }

    /// With `to` in place of the indent `from`.
    pub(super) fn shifted(mut self, from: &str, to: &str) -> Self {
        if from != to && self.text.starts_with(from) && !self.text.trim().is_empty() {
            self.text.replace_range(..from.len(), to);
            self.is_changed = true;
        }
        self
    }
}

pub(super) struct Rewrite {
    /// `None` where a line has been taken out.
    old: Vec<Option<Line>>,
    /// What comes before each old line.
    new: BTreeMap<usize, Vec<Line>>,
    pub place: Option<(usize, Side)>,
    pub note: Option<String>,
}

impl Rewrite {
    pub(super) fn new(file: &File<'_>) -> Self {
        let line = |(text, from)| Some(Line { from: Some(from), is_changed: false, ..Line::new(text) });
        Self {
            old: file.lines().iter().copied().zip(1..).map(line).collect(),
            new: BTreeMap::new(),
            place: None,
            note: None,
        }
    }

    pub(super) fn set(&mut self, index: usize, text: impl ToString) {
        if let Some(line) = &mut self.old[index] {
            (line.text, line.is_changed) = (text.to_string(), true);
        }
    }

    pub(super) fn focus(&mut self, index: usize) {
        if let Some(line) = &mut self.old[index] {
            line.is_focus = true;
        }
    }

    pub(super) fn put(&mut self, index: usize, lines: impl IntoIterator<Item = Line>) {
        self.new.entry(index).or_default().extend(lines);
    }

    pub(super) fn take(&mut self, range: Range<usize>) -> Vec<Line> {
        self.old[range].iter_mut().filter_map(Option::take).collect()
    }

    /// Takes out what is left of a branch, and gives it another indent.
    pub(super) fn take_branch<'a>(&mut self, file: &File<'a>, branch: &Branch<'a>, indent: &str) -> Vec<Line> {
        let own = file.extent(branch).filter(|&index| !file.is_directive(index));
        own.filter_map(|index| self.old[index].take())
            .map(|line| line.shifted(file.indent(branch.index), indent))
            .collect()
    }

    pub(super) fn finish(mut self) -> Edited {
        let mut lines = Vec::with_capacity(self.old.len());
        for (index, line) in self.old.into_iter().chain([None]).enumerate() {
            lines.extend(self.new.remove(&index).into_iter().flatten().chain(line));
        }
        let focus = lines.iter().position(|line| line.is_focus).map(|index| index + 1);
        Edited { lines, focus, place: self.place, note: self.note }
    }
}
