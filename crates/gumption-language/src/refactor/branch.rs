//! A node with all that is under it, to be written somewhere else.

use std::{ops::Range, path::Path};

use gumption::Value;
use gumption_nodes::compat::LOOSE;

use super::{Result, place, refuse};
use crate::{
    change::TextEdit,
    mention::{Mention, SymbolKind},
    project::Project,
    scope::remaps,
    syntax::{Line, Part, Syntax},
};

pub(super) struct Branch<'a> {
    pub path: &'a Path,
    pub syntax: &'a Syntax,
    /// The line of its top node, and the `tree` line above that.
    pub root: usize,
    pub tree: usize,
    /// With the comments directly above it.
    pub lines: Range<usize>,
    pub mentions: &'a [Mention],
}

impl<'a> Branch<'a> {
    /// Refuses one that may use keys which cannot be seen in it.
    pub(super) fn new(project: &'a Project, path: &'a Path, root: usize) -> Result<Self> {
        let syntax = project.syntax_of(path);
        let Some(&Line { tree: Some(tree), end, .. }) = syntax.lines().get(root).filter(|line| line.node().is_some())
        else {
            return refuse("there is no node of a tree on this line");
        };
        let lines = syntax.with_comments(root)..end;
        let keys = mentions_on(project.mentions(path), &(tree..syntax.lines()[tree].end));
        let is_key = |part: &Part| {
            let text = syntax.value(part);
            keys.iter()
                .any(|key| key.kind == SymbolKind::Key && text.as_ref().and_then(Value::as_text) == Some(&key.name))
        };
        for (index, line) in lines.clone().zip(&syntax.lines()[lines.clone()]) {
            let why = if line.has_mistake {
                "has a mistake: mend that first"
            } else if remaps(syntax, index) {
                "lends its own tree's keys with `compat.autoremap`"
            } else if syntax.has_flag(index, LOOSE.name()) && line.parts.iter().any(is_key) {
                "may name a key without its `$`"
            } else {
                continue;
            };
            return refuse(format!("{} {why}", place(path, index)));
        }
        Ok(Self { path, syntax, root, tree, mentions: mentions_on(project.mentions(path), &lines), lines })
    }

    /// Its bytes, without the last line end.
    pub(super) fn range(&self) -> Range<usize> {
        self.syntax.lines()[self.lines.start].range.start..self.syntax.lines()[self.lines.end - 1].range.end
    }

    /// Its lines after these edits, at `indent` and one `step` more for each level.
    pub(super) fn written(&self, mut edits: Vec<TextEdit>, indent: &str, step: &str) -> Vec<String> {
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let lines = self.syntax.lines();
        let mut depths = vec![0; self.lines.len()];
        for index in self.root + 1..self.lines.end {
            let parent = lines[index].parent.and_then(|parent| parent.checked_sub(self.lines.start));
            depths[index - self.lines.start] = parent.map_or(0, |parent| depths[parent] + 1);
        }
        // A comment is as deep as the node under it.
        for index in self.lines.clone().rev().filter(|&index| lines[index].node().is_none()) {
            depths[index - self.lines.start] = depths[index - self.lines.start + 1];
        }
        let write = |(index, depth)| match edited_line(self.syntax, index, &edits) {
            text if text.is_empty() => text,
            text => format!("{indent}{}{text}", step.repeat(depth)),
        };
        self.lines.clone().zip(depths).map(write).collect()
    }
}

/// A line without its indent, after those of the sorted edits that are in it.
pub(super) fn edited_line(syntax: &Syntax, line: usize, edits: &[TextEdit]) -> String {
    let line = &syntax.lines()[line];
    let range = line.indent().end..line.range.end;
    let own = edits[edits.partition_point(|edit| edit.range.start < range.start)..].iter();
    let moved =
        |edit: &TextEdit| TextEdit::new(edit.range.start - range.start..edit.range.end - range.start, &edit.text);
    let own: Vec<_> = own.take_while(|edit| edit.range.end <= range.end).map(moved).collect();
    TextEdit::apply(&own, syntax.slice(&range))
}

pub(super) fn mentions_on<'a>(mentions: &'a [Mention], lines: &Range<usize>) -> &'a [Mention] {
    let first = |line| mentions.partition_point(|mention| mention.line < line);
    &mentions[first(lines.start)..first(lines.end)]
}

/// The line of a tree's top node.
pub(super) fn root_of(syntax: &Syntax, tree: usize) -> Option<usize> {
    syntax.children(tree).find(|&line| syntax.lines()[line].node() != Some(gumption::Kind::Key))
}

/// What a tree indents each level by.
pub(super) fn indent_step(syntax: &Syntax, tree: usize) -> &str {
    let indent = |line: usize| syntax.slice(&syntax.lines()[line].indent());
    let step = root_of(syntax, tree).and_then(|root| indent(root).strip_prefix(indent(tree)));
    step.filter(|step| !step.is_empty()).unwrap_or("  ")
}

/// Takes out a part, with the space before it.
pub(super) fn without(syntax: &Syntax, part: &Part) -> TextEdit {
    TextEdit::new(syntax.text()[..part.range.start].trim_end().len()..part.range.end, "")
}
