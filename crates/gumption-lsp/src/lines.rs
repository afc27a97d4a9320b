//! Bytes of a text as the protocol's lines and UTF-16 columns, and back.

use std::{cell::Cell, ops::Range};

use lsp_types::{self as lsp, Position};

pub(crate) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The last answer, from which the next is counted if it is further on in the same line.
    last: Cell<(usize, Position)>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let starts = [0].into_iter().chain((0..bytes.len()).filter(ends_line).map(|end| end + 1)).collect();
        Self { text, starts, last: Cell::default() }
    }

    /// Past the end of a line or of the text, it is that end.
    pub(crate) fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(&start) = self.starts.get(line as usize) else { return self.text.len() };
        let mut units = 0;
        let is_past = |c: char| {
            units += c.len_utf16();
            units > character as usize || matches!(c, '\r' | '\n')
        };
        self.text[start..].find(is_past).map_or(self.text.len(), |length| start + length)
    }

    pub(crate) fn bytes(&self, range: lsp::Range) -> Range<usize> {
        let [start, end] = [range.start, range.end].map(|position| self.offset(position));
        start.min(end)..start.max(end)
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let (from, column) = match self.last.get() {
            (last, position) if (self.starts[line]..=offset).contains(&last) => (last, position.character),
            _ => (self.starts[line], 0),
        };
        let position = Position::new(line as u32, column + units(&self.text[from..offset]));
        self.last.set((offset, position));
        position
    }

    pub(crate) fn range(&self, bytes: &Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    pub(crate) fn edit(&self, edit: &gumption_language::TextEdit) -> lsp::TextEdit {
        lsp::TextEdit::new(self.range(&edit.range), edit.text.clone())
    }
}

/// A text's length in UTF-16.
pub(crate) fn units(text: &str) -> u32 {
    text.encode_utf16().count() as u32
}
