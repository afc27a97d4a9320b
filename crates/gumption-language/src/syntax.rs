//! A text as lines and their parts, as the engine's own reader cuts them. Any text has a syntax, however broken.

use std::ops::Range;

pub use gumption::__private::{LineKind, Part, Role, read_value};
use gumption::{__private::read_line, Builtin, Kind, Manifest, Position, Tree, Value};
use gumption_script::{diagnostic::Source, value::quoting::unquote};

/// The lines of a text.
pub struct Syntax {
    text: String,
    lines: Vec<Line>,
}

/// One line. Lines are counted from 0.
#[derive(Clone, Debug)]
pub struct Line {
    /// Its bytes, without its line end.
    pub range: Range<usize>,
    /// What it is. A node has the kind that the engine gives it, and one with a mistake the kind that was meant.
    pub kind: LineKind,
    /// In order. They cover all but the white space.
    pub parts: Vec<Part>,
    /// The node or `tree` line that a node is under.
    pub parent: Option<usize>,
    /// The `tree` line that it is, or the last above it.
    pub tree: Option<usize>,
    /// The line after the last node under it, or else after itself.
    pub end: usize,
    /// The engine cannot read the node on it.
    pub has_mistake: bool,
}

impl Line {
    /// The kind of its node, if it has one.
    pub fn node(&self) -> Option<Kind> {
        if let LineKind::Node(kind) = self.kind { Some(kind) } else { None }
    }

    /// Its built-in node, if it has one.
    pub fn builtin(&self) -> Option<&'static Builtin> {
        Builtin::all().get(self.node()? as usize)
    }

    /// Its first part with this role.
    pub fn part(&self, role: Role) -> Option<&Part> {
        self.parts.iter().find(|part| part.role == role)
    }

    /// The white space in front of it.
    pub fn indent(&self) -> Range<usize> {
        self.range.start..self.parts.first().map_or(self.range.end, |part| part.range.start)
    }

    /// From its first word to its last, without a comment.
    pub fn code(&self) -> Range<usize> {
        let (start, last) = (self.indent().end, self.parts.iter().rfind(|part| part.role != Role::Comment));
        start..last.map_or(start, |part| part.range.end)
    }
}

impl Syntax {
    /// Reads a text.
    pub fn new(text: impl Into<String>) -> Self {
        Self::for_game(text, None)
    }

    /// Reads a text as a game means it, which may have a task of its own called `send` or `plan`.
    pub fn for_game(text: impl Into<String>, manifest: Option<&Manifest>) -> Self {
        let text = text.into();
        let mut syntax = Self { lines: read_lines(&text), text };
        syntax.nest();
        syntax.find_keywords(manifest);
        syntax
    }

    /// The text, as it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Never empty. A text that ends with a line end has a blank last line.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The text in a range.
    pub fn slice(&self, range: &Range<usize>) -> &str {
        &self.text[range.clone()]
    }

    /// The text's first line end, for new lines.
    pub fn line_end(&self) -> &str {
        self.lines.get(1).map_or("\n", |second| &self.text[self.lines[0].range.end..second.range.start])
    }

    /// The line that a byte is in.
    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.range.start <= offset).saturating_sub(1)
    }

    /// The byte at a line and a column of characters, both from 0. Past an end, it is that end.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let Some(Line { range, .. }) = self.lines.get(line) else { return self.text.len() };
        self.slice(range).char_indices().nth(column).map_or(range.end, |(at, _)| range.start + at)
    }

    /// The bytes of a position that the engine gave for this text.
    pub fn range_of(&self, position: &Position) -> Range<usize> {
        let (line, column) = position.end();
        self.offset(position.line() - 1, position.column() - 1)..self.offset(line - 1, column - 1)
    }

    /// The lines directly under a line, `key` lines included.
    pub fn children(&self, line: usize) -> impl Iterator<Item = usize> {
        (line + 1..self.lines[line].end).filter(move |&child| self.lines[child].parent == Some(line))
    }

    /// The `tree` lines.
    pub fn trees(&self) -> impl Iterator<Item = usize> {
        (0..self.lines.len()).filter(|&line| self.lines[line].kind == LineKind::Tree)
    }

    /// The `tree` line of the tree that agents start in.
    pub fn entry(&self) -> Option<usize> {
        self.trees().find(|&tree| self.name_on(tree).is_some_and(|name| name == "main")).or(self.trees().next())
    }

    /// A part's name, out of its backticks.
    pub fn name(&self, part: &Part) -> String {
        let name = self.slice(&part.name);
        name.starts_with(['`', '"']).then(|| unquote(name).ok()).flatten().map_or_else(|| name.into(), |(name, _)| name)
    }

    /// The name that follows a line's keyword, as in `run patrol`.
    pub fn name_on(&self, line: usize) -> Option<String> {
        self.lines[line].part(Role::Name).map(|part| self.name(part))
    }

    /// A part's value, if it has one that can be read.
    pub fn value(&self, part: &Part) -> Option<Value> {
        match part.role {
            Role::Expression => Some(Value::Expression(self.slice(&part.value).into())),
            Role::Description => Some(self.slice(&part.value).into()),
            _ => read_value(self.slice(&part.value)).ok(),
        }
    }

    /// A line's `name=value` setting, in any letter case.
    pub fn setting(&self, line: usize, name: &str) -> Option<&Part> {
        let mut settings = self.lines[line].parts.iter().filter(|part| part.role == Role::Setting);
        settings.find(|part| self.name(part).eq_ignore_ascii_case(name))
    }

    /// Whether a line has a flag, as a word or as `name=true`.
    pub fn has_flag(&self, line: usize, name: &str) -> bool {
        let is_true = |part| self.value(part).is_some_and(|value| value.unquoted() == Value::Bool(true));
        let is_word = |part: &Part| part.role == Role::Value && self.is_word(part, name);
        self.setting(line, name).is_some_and(is_true) || self.lines[line].parts.iter().any(is_word)
    }

    pub(crate) fn is_word(&self, part: &Part, word: &str) -> bool {
        self.value(part).as_ref().and_then(Value::as_text).is_some_and(|own| own.eq_ignore_ascii_case(word))
    }

    /// The first of the comments and descriptions directly above a line, or else the line.
    pub fn with_comments(&self, line: usize) -> usize {
        let is_comment = |line: &Line| matches!(line.kind, LineKind::Comment | LineKind::Description);
        self.lines[..line].iter().rposition(|line| !is_comment(line)).map_or(0, |code| code + 1)
    }

    fn nest(&mut self) {
        // The lines that a later one can be under, with the widths of their indents.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut tree = None;
        for index in 0..self.lines.len() {
            let (kind, width) = (self.lines[index].kind, self.slice(&self.lines[index].indent()).chars().count());
            if kind == LineKind::Tree {
                (tree, open) = (Some(index), vec![(index, width)]);
            } else if let LineKind::Node(kind) = kind {
                // However it is indented, a node is in the tree above it, and so is a `key` line.
                let above = open.iter().rposition(|&(_, own)| own < width).filter(|_| kind != Kind::Key);
                open.truncate(above.map_or(usize::from(tree.is_some()), |above| above + 1));
                self.lines[index].parent = open.last().map(|&(line, _)| line);
                open.extend((kind != Kind::Key).then_some((index, width)));
            }
            self.lines[index].tree = tree;
        }
        for index in (0..self.lines.len()).rev() {
            let Some(parent) = self.lines[index].parent else { continue };
            self.lines[parent].end = self.lines[parent].end.max(self.lines[index].end);
            if self.lines[parent].kind == LineKind::Node(Kind::Action) {
                self.lines[parent].kind = LineKind::Node(Kind::Custom);
            }
        }
    }

    /// Only the engine can tell whether a later keyword has its place and shape.
    fn find_keywords(&mut self, manifest: Option<&Manifest>) {
        let tree = Tree::read("", self.text.as_bytes()).for_game(manifest);
        let mut kinds = vec![None; self.lines.len()];
        for node in tree.subtrees().flat_map(|subtree| subtree.keys().chain(subtree.root().descendants())) {
            if let Some(kind) = node.position().and_then(|position| kinds.get_mut(position.line() - 1)) {
                *kind = Some(node.kind());
            }
        }
        for (line, kind) in self.lines.iter_mut().zip(kinds).filter(|(line, _)| line.node().is_some()) {
            line.has_mistake = kind == Some(Kind::Invalid) || line.part(Role::Unreadable).is_some();
            let head = line.part(Role::Head).map_or("", |head| &self.text[head.range.clone()]);
            let meant = || Builtin::all().iter().find(|builtin| builtin.keyword() == head).map(Builtin::kind);
            if let Some(kind) = kind.filter(|&kind| kind != Kind::Invalid).or_else(meant) {
                line.kind = LineKind::Node(kind);
            }
        }
    }
}

fn read_lines(text: &str) -> Vec<Line> {
    // The reader looks ahead by `\n`, and a lone `\r` ends a line too. Every byte keeps its place.
    let source = Source::new("", text.replace("\r\n", " \n").replace('\r', "\n"));
    let mut start = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut lines, mut is_in_tree) = (Vec::new(), false);
    for line in source.text[start..].split('\n') {
        let (kind, parts) = read_line(&source, line, is_in_tree);
        is_in_tree |= kind == LineKind::Tree;
        let range = start..start + text[start..start + line.len()].trim_end_matches('\r').len();
        lines.push(Line { range, kind, parts, parent: None, tree: None, end: lines.len() + 1, has_mistake: false });
        start += line.len() + 1;
    }
    lines
}
