//! The lines of a file that have names.

use std::ops::Range;

use gumption::{Kind, Value};

use super::{highlight::Style, spell};
use crate::syntax::{LineKind, Role, Syntax};

/// A tree, a key, a state, an option, or a node with a label or a title.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    /// Never blank.
    pub name: String,
    /// `Tree`, `Key`, `State`, `Word` for an option, `Label`, or `Text` for a title.
    pub style: Style,
    /// Its line, without a comment.
    pub code: Range<usize>,
    /// Where its name stands.
    pub name_range: Range<usize>,
    /// It, with all under it.
    pub range: Range<usize>,
    /// How many headings it is under.
    pub depth: usize,
}

/// The headings, in order.
pub fn outline(syntax: &Syntax) -> Vec<Heading> {
    // The ends of the headings that the line is under.
    let (mut headings, mut open) = (Vec::new(), Vec::new());
    for (index, line) in syntax.lines().iter().enumerate() {
        let Some((style, name, name_range)) = name(syntax, index).filter(|(_, name, _)| !name.trim().is_empty()) else {
            continue;
        };
        open.truncate(open.partition_point(|&end| end > index));
        let range = line.code().start..syntax.lines()[line.end - 1].range.end;
        headings.push(Heading { name, style, code: line.code(), name_range, range, depth: open.len() });
        open.push(line.end);
    }
    headings
}

fn name(syntax: &Syntax, index: usize) -> Option<(Style, String, Range<usize>)> {
    let line = &syntax.lines()[index];
    let named = |style, role| line.part(role).map(|part| (style, syntax.name(part), part.name.clone()));
    let text = |style, part: &crate::syntax::Part| {
        let value = syntax.value(part)?;
        Some((style, value.as_text().unwrap_or(syntax.slice(&part.value)).into(), part.value.clone()))
    };
    let own = match line.kind {
        LineKind::Tree => named(Style::Tree, Role::Name),
        LineKind::Node(Kind::Option) => named(Style::Word, Role::Name),
        LineKind::Node(Kind::State) => {
            let bare = line.parts.iter().find(|part| part.role == Role::Value && !syntax.is_word(part, "sealed"));
            text(Style::State, syntax.setting(index, "name").or(bare)?)
        }
        LineKind::Node(Kind::Key) => {
            let part = line.part(Role::Argument)?;
            let Value::Key(name) = syntax.value(part)? else { return None };
            Some((Style::Key, spell::key(&name), part.value.clone()))
        }
        LineKind::Node(Kind::Refresh) => None,
        _ => line.part(Role::Label).map(|part| (Style::Label, format!("@{}", syntax.name(part)), part.range.clone())),
    };
    own.or_else(|| text(Style::Text, line.part(Role::Title)?))
}
