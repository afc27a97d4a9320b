//! Tells an editor where the parts of a line stand, however broken the line is.

use alloc::{string::String, vec::Vec};

use gumption_nodes::Kind;
use gumption_script::{diagnostic::Source, value::Value};

use super::{
    line::Line,
    part::{Part, Role},
    words::{Words, description},
};

/// What a line of `.bt` text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// It has only white space.
    Blank,
    /// `# text`
    Comment,
    /// `## text`
    Description,
    /// `gumption 1`
    Version,
    /// `use "other.bt"`
    Use,
    /// `tree guard`
    Tree,
    /// A node or a `key` line.
    Node(Kind),
}

/// Reads `line`, a slice of the source, by itself. So a later keyword is still an action, unless an expression follows
/// it. The parts are in order, and cover all but the white space between them.
pub fn read_line(source: &Source, line: &str, is_in_tree: bool) -> (LineKind, Vec<Part>) {
    let content = line.trim();
    let only = |role, value| alloc::vec![Part::new(source, role, content, "", value)];
    if let Some(text) = description(content) {
        return (LineKind::Description, only(Role::Description, text));
    }
    let mut words = Words(content);
    let (kind, parts) = match words.next() {
        Ok(None) if content.is_empty() => return (LineKind::Blank, Vec::new()),
        Ok(None) => return (LineKind::Comment, only(Role::Comment, "")),
        Err(_) if content.starts_with("//") => return (LineKind::Comment, only(Role::Unreadable, "")),
        Err(_) => (LineKind::Node(Kind::Invalid), None),
        Ok(Some(head)) if head.is_keyword("use") || (!is_in_tree && head.is_keyword("gumption")) => {
            let argument =
                words.next().ok().flatten().map(|word| Part::new(source, Role::Argument, word.text, "", word.text));
            let parts = [Part::new(source, Role::Head, head.text, head.text, "")].into_iter().chain(argument);
            (if head.is_keyword("use") { LineKind::Use } else { LineKind::Version }, Some(parts.collect()))
        }
        Ok(Some(head)) if head.is_keyword("tree") => (LineKind::Tree, Line::header(source, head, words, true).parts),
        Ok(Some(head)) => {
            let Line { node, parts, .. } = Line::node(source, head, words, true);
            (LineKind::Node(node.kind), parts)
        }
    };
    (kind, fill_gaps(source, content, parts.unwrap_or_default()))
}

/// Adds what the reader passed over: the comment, and what it could not read.
fn fill_gaps(source: &Source, content: &str, mut parts: Vec<Part>) -> Vec<Part> {
    let span = source.span_of(content);
    let (mut at, read) = (span.start as usize, parts.len());
    let add = |parts: &mut Vec<Part>, role, text: &str| {
        parts.extend((!text.trim().is_empty()).then(|| Part::new(source, role, text.trim(), "", "")));
    };
    for index in 0..read {
        let gap = &source.text[at..parts[index].range.start];
        at = parts[index].range.end;
        add(&mut parts, Role::Unreadable, gap);
    }
    let rest = &source.text[at..span.end as usize];
    // After an open quote, a `#` is text.
    let comment = rest.find(['#', '"', '`']).filter(|&at| rest[at..].starts_with('#')).unwrap_or(rest.len());
    add(&mut parts, Role::Unreadable, &rest[..comment]);
    add(&mut parts, Role::Comment, &rest[comment..]);
    parts.sort_by_key(|part| part.range.start);
    parts
}

/// Reads a value as it stands after a setting's `=`. The error says why it is none.
pub fn read_value(text: &str) -> Result<Value, String> {
    let mut words = Words(text);
    let word = words.next().map_err(|mistake| mistake.message)?.ok_or("there is no value")?;
    if !words.0.trim().is_empty() {
        return Err("this is more than one value".into());
    }
    word.value().map_err(|mistake| mistake.message)
}
