use alloc::{string::String, sync::Arc, vec::Vec};
use core::fmt;

/// The text of a file, kept so that errors and faults can show its lines.
pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: Vec<u32>,
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Source {
    pub fn new(name: &str, text: String) -> Arc<Self> {
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = core::iter::once(0).chain(breaks).collect();
        Arc::new(Self { name: name.into(), text, line_starts })
    }

    /// Where `part`, a slice of this source's text, stands in it.
    pub fn span_of(&self, part: &str) -> Span {
        let start = (part.as_ptr().addr() - self.text.as_ptr().addr()) as u32;
        Span { start, end: start + part.len() as u32 }
    }
}

impl Source {
    pub fn position(self: &Arc<Self>, span: Span) -> Position {
        Position { source: Arc::clone(self), span }
    }
}

/// A place in a file. It prints as `file:line:column`.
#[derive(Clone)]
pub struct Position {
    source: Arc<Source>,
    span: Span,
}

impl Position {
    /// The file's name, as it was given.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.source.line_starts.partition_point(|&start| start <= self.span.start)
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.split_line()[0].chars().count() + 1
    }

    /// The line and column just past its end.
    #[doc(hidden)]
    pub fn end(&self) -> (usize, usize) {
        let end = self.source.position(Span { start: self.span.end, ..self.span });
        (end.line(), end.column())
    }

    #[doc(hidden)]
    pub fn span(&self) -> Span {
        self.span
    }

    /// The line in three parts: before, in and after the span.
    #[doc(hidden)]
    pub fn split_line(&self) -> [&str; 3] {
        let Source { text, line_starts, .. } = &*self.source;
        let line = self.line();
        let line_start = line_starts[line - 1] as usize;
        let line_end = line_starts.get(line).map_or(text.len(), |&next| next as usize - 1);
        let start = self.span.start as usize;
        let end = line_end.min(self.span.end as usize);
        [&text[line_start..start], &text[start..end], &text[end..line_end]]
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && Arc::ptr_eq(&self.source, &other.source)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line(), self.column())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
