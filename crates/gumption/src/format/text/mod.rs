//! The `.bt` format: one node a line, children indented under their parent.

mod line;
mod outline;
mod part;
mod parts;
mod reformat;
mod words;

use alloc::{format, string::String, sync::Arc, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::{
    diagnostic::{Diagnostic, Fix, NodeId, Source},
    value::Value,
};

use self::{
    line::Line,
    outline::Outline,
    words::{Mistake, Word, Words, description},
};
pub use self::{
    part::{Part, Role},
    parts::{LineKind, read_line, read_value},
};
use super::errors::room_for_node;
use crate::tree::{NodeData, SubtreeData, TreeData, UseLine};

const VERSION: i64 = 1;

pub(super) fn read(source: &Arc<Source>, data: &mut TreeData) -> Result<(), Diagnostic> {
    let mut reader = Reader { source, data, outline: None, header: None, keys: Vec::new(), description: Vec::new() };
    for line in source.text.lines() {
        reader.line(line)?;
    }
    reader.close_tree();
    if data.subtrees.is_empty() {
        return Err(Diagnostic::error(format!("{} has no tree", source.name))
            .with_help("start with a line `tree main`, and indent its root under it"));
    }
    data.main = data.subtrees.iter().position(|subtree| subtree.name == "main").unwrap_or(0);
    Ok(())
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    data: &'a mut TreeData,
    /// `None` before the first `tree` line.
    outline: Option<Outline<'a>>,
    /// The `tree` line whose root is still to come.
    header: Option<NodeData>,
    /// The `key` lines under it.
    keys: Vec<NodeId>,
    /// The `##` lines directly above.
    description: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: &'a str) -> Result<(), Diagnostic> {
        let content = line.trim_start();
        let indent = &line[..line.len() - content.len()];
        if let Some(text) = description(content) {
            self.description.push(text);
            return Ok(());
        }
        let description = core::mem::take(&mut self.description);
        let description = (!description.is_empty()).then(|| description.join("\n"));

        let mut words = Words(content);
        let head = match words.next() {
            Ok(None) => return Ok(()),
            Ok(Some(head)) => head,
            // A comment in the wrong style is no node, and must not count as its parent's child.
            Err(mistake) if content.starts_with("//") => {
                self.report(mistake);
                return Ok(());
            }
            Err(mistake) => {
                let span = Some(self.source.span_of(mistake.text));
                self.report(mistake);
                return self.add_node(indent, content, NodeData { span, ..NodeData::new(Kind::Invalid, "") });
            }
        };
        if self.outline.is_none() && head.is_keyword("gumption") {
            return self.version(&head, words);
        }
        if head.is_keyword("use") {
            self.use_line(&head, words);
            return Ok(());
        }
        if head.is_keyword("tree") {
            let line = Line::header(self.source, head, words, false);
            self.open_tree(indent, line, description);
            return Ok(());
        }
        let (text, is_key) = (head.text, head.is_keyword("key"));
        let Line { mut node, mut mistakes, .. } = Line::node(self.source, head, words, false);
        let cause = node.settings.iter().find(|setting| setting.key.as_deref() == Some("compat.error"));
        if let Some(why) = cause.and_then(|setting| setting.value.as_text()) {
            let help = "this node could not be converted, so write the line anew, without `compat.error`";
            mistakes.push(Mistake::new(text, why).with_help(help));
        }
        if description.is_some() {
            node.notes_mut().description = description;
        }
        if !mistakes.is_empty() {
            (node.kind, node.name) = (Kind::Invalid, "".into());
        }
        mistakes.into_iter().for_each(|mistake| self.report(mistake));
        if is_key && self.header.is_some() {
            room_for_node(self.data)?;
            self.keys.push(self.data.push(None, node));
            return Ok(());
        }
        if is_key && self.outline.is_some() {
            self.report(Mistake::new(text, "a `key` line goes between its `tree` line and the root"));
            return Ok(());
        }
        self.add_node(indent, text, node)
    }

    fn use_line(&mut self, head: &Word<'a>, mut words: Words<'a>) {
        let file = words.next().ok().flatten().filter(|word| word.is_title() && matches!(words.next(), Ok(None)));
        match file.map(|word| (self.source.span_of(word.text), word.text_in_quotes())) {
            Some((span, Ok(path))) => self.data.uses.push(UseLine::new(path, Some(span))),
            _ => self.report(
                Mistake::new(head.text, "`use` takes a file's path in quotes").with_help("write `use \"other.bt\"`"),
            ),
        }
    }

    fn version(&self, head: &Word<'a>, mut words: Words<'a>) -> Result<(), Diagnostic> {
        let number = words.next().ok().flatten().and_then(|word| word.value().ok());
        let message = match (number, words.next()) {
            (Some(Value::Int(VERSION)), Ok(None)) => return Ok(()),
            (Some(Value::Int(newer)), _) if newer > VERSION => {
                format!("the file is in version {newer} of the format, and this gumption reads version {VERSION}")
            }
            _ => format!("the version line reads `gumption {VERSION}`"),
        };
        Err(self.diagnostic(Mistake::new(head.text, message)))
    }

    fn open_tree(&mut self, indent: &'a str, line: Line<'a>, description: Option<String>) {
        self.close_tree();
        let Line { mut node, mistakes, .. } = line;
        mistakes.into_iter().for_each(|mistake| self.report(mistake));
        for setting in &node.settings {
            // A bare name is a parameter with no default.
            match (&setting.key, &setting.value) {
                (Some(_), _) | (None, Value::Text(_) | Value::Key(_)) => {}
                _ => {
                    let error = Diagnostic::error("a parameter is written `name` or `name=default`");
                    self.data.report.add(error.at(setting.span.map(|span| self.source.position(span))));
                }
            }
        }
        node.notes_mut().description = description;
        self.header = Some(node);
        self.outline = Some(Outline::new(indent));
    }

    fn close_tree(&mut self) {
        if let Some(header) = &self.header {
            let span = header.span;
            let error = Diagnostic::error(format!("tree `{}` has no root", header.name));
            self.data
                .report
                .add(error.at(span.map(|span| self.source.position(span))).with_help("indent a node under it"));
            self.add_root(NodeData { span, ..NodeData::new(Kind::Invalid, "") });
        }
    }

    fn add_root(&mut self, node: NodeData) {
        let root = self.data.push(None, node);
        if let Some(NodeData { name, notes, span, settings, .. }) = self.header.take() {
            let parameters = settings.into_iter().filter_map(|setting| match (setting.key, setting.value) {
                (Some(name), default) => Some((name.into(), Some(default))),
                (None, Value::Text(name) | Value::Key(name)) => Some(((*name).into(), None)),
                _ => None,
            });
            self.data.subtrees.push(SubtreeData {
                parameters: parameters.collect(),
                keys: core::mem::take(&mut self.keys),
                notes: *notes.unwrap_or_default(),
                span,
                ..SubtreeData::new(&name, root)
            });
        }
    }

    fn add_node(&mut self, indent: &'a str, text: &'a str, node: NodeData) -> Result<(), Diagnostic> {
        room_for_node(self.data).map_err(|error| error.at(self.source.position(self.source.span_of(text))))?;
        let Some(outline) = &mut self.outline else {
            let mistake = Mistake::new(text, "this node is in no tree");
            return Err(self.diagnostic(mistake.with_help("put a line `tree main` above it, and indent it under that")));
        };
        let (parent, mistake) = outline.place(self.data.next_id(), indent, text);
        match parent {
            Some(parent) => {
                let above = &mut self.data.nodes[parent.index()];
                if above.kind == Kind::Action && mistake.is_none() {
                    line::make_custom(above);
                }
                self.data.push(Some(parent), node);
            }
            None => self.add_root(node),
        }
        if let (Some(mistake), Some(subtree)) = (mistake, self.data.subtrees.last_mut()) {
            subtree.misindented = true;
            self.report(mistake);
        }
        Ok(())
    }

    fn diagnostic(&self, mistake: Mistake<'_>) -> Diagnostic {
        let error = Diagnostic::error(mistake.message)
            .at(self.source.position(self.source.span_of(mistake.text)))
            .with_fixes(mistake.meant.map(Fix::Replace));
        match mistake.help {
            Some(help) => error.with_help(help),
            None => error,
        }
    }

    fn report(&mut self, mistake: Mistake<'_>) {
        let diagnostic = self.diagnostic(mistake);
        self.data.report.add(diagnostic);
    }
}
