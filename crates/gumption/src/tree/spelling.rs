//! How names, nodes and trees are spelt in `.bt` text.

use alloc::string::String;
use core::fmt::{self, Write};

use super::{
    Kind, Node, Notes, TaskKind, Tree, Value, ValueType,
    catalog::{self, Head},
};
use crate::diagnostic::steers_terminal;

/// Whether a character can be part of a name that is not in backticks.
pub(super) fn is_name_char(c: char) -> bool {
    match c {
        '_' | '.' | '-' | '/' => true,
        // Typographic and full-width punctuation and invisible marks, which look like syntax or like nothing.
        '\u{2000}'..='\u{206f}' | '\u{feff}'..='\u{ff20}' | '\u{ad}' | '\u{fffd}' => c.is_alphanumeric(),
        _ if c.is_ascii() => c.is_alphanumeric(),
        _ => !c.is_whitespace() && !c.is_control(),
    }
}

pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with("//") && name.chars().all(is_name_char)
}

/// Text between a pair of these marks, with escapes.
pub(crate) struct Quoted<'a>(pub char, pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self(mark, text) = self;
        f.write_char(mark)?;
        for c in text.chars() {
            match c {
                c if c == mark || c == '\\' => write!(f, "\\{c}")?,
                c if steers_terminal(c) => write!(f, "{}", c.escape_default())?,
                c => f.write_char(c)?,
            }
        }
        f.write_char(mark)
    }
}

/// The text inside the quotes that `from` opens with, and what follows them; or what is wrong, and where.
pub(crate) fn unquote(from: &str) -> Result<(String, &str), (&str, &'static str)> {
    let mut chars = from.chars();
    let mark = chars.next();
    let mut text = String::new();
    loop {
        let at = chars.as_str();
        match chars.next() {
            None => return Err((from, "this quote is not closed on its line")),
            close if close == mark => return Ok((text, chars.as_str())),
            Some('\\') => {
                text.push(escape(&mut chars).ok_or_else(|| (&at[..at.len() - chars.as_str().len()], "unknown escape"))?)
            }
            Some(c) => text.push(c),
        }
    }
}

fn escape(chars: &mut core::str::Chars<'_>) -> Option<char> {
    match chars.next()? {
        c @ ('\\' | '"' | '\'' | '`') => Some(c),
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'u' => {
            let (hex, rest) = chars.as_str().strip_prefix('{')?.split_once('}')?;
            *chars = rest.chars();
            char::from_u32(u32::from_str_radix(hex, 16).ok()?)
        }
        _ => None,
    }
}

/// An expression, with a space for each line break in it.
pub(super) struct OneLine<'a>(pub &'a str);

impl fmt::Display for OneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '\n' | '\r' => f.write_char(' '),
            c if c != '\t' && steers_terminal(c) => write!(f, "{}", c.escape_default()),
            c => f.write_char(c),
        })
    }
}

/// A name, in backticks if it needs them.
pub(crate) struct Name<'a>(pub &'a str);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if is_plain_name(self.0) { f.write_str(self.0) } else { Quoted('`', self.0).fmt(f) }
    }
}

/// A setting's key, in backticks also if it would be read as a property's.
struct Key<'a>(&'a str);

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.starts_with("meta.") { Quoted('`', self.0).fmt(f) } else { Name(self.0).fmt(f) }
    }
}

/// A use of a task: `can_see?`, `consider danger`.
pub(crate) struct TaskUse<'a>(pub TaskKind, pub &'a str);

impl fmt::Display for TaskUse<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self(kind, name) = self;
        let mark = match kind {
            TaskKind::Scorer => return write!(f, "consider {}", Name(name)),
            TaskKind::Condition => "?",
            TaskKind::Instant => "!",
            TaskKind::Targets => return write!(f, "each={}", Name(name)),
            TaskKind::Action | TaskKind::Composite => "",
        };
        if catalog::is_keyword(name) {
            write!(f, "{}{mark}", Quoted('`', name))
        } else {
            write!(f, "{}{mark}", Name(name))
        }
    }
}

/// A value. Text goes between a pair of these marks, unless it reads the same without them.
struct Bare<'a>(char, &'a Value);

impl fmt::Display for Bare<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self(mark, value) = self;
        match value {
            Value::Text(text) if is_plain_name(text) && Value::from_word(text).as_ref() == Ok(value) => {
                f.write_str(text)
            }
            Value::Text(text) => Quoted(mark, text).fmt(f),
            value => value.fmt(f),
        }
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &*self.data().name;
        let builtin = catalog::by_kind(self.kind());
        match builtin {
            Some(builtin) if name.is_empty() => f.write_str(builtin.keyword)?,
            Some(builtin) => write!(f, "{} {}", builtin.keyword, Name(name))?,
            None if self.kind() == Kind::Invalid => f.write_str("???")?,
            None => TaskUse(self.task().map_or(TaskKind::Action, |(_, kind)| kind), name).fmt(f)?,
        }
        let is_flag = |key: &str| {
            let mut specs = builtin.into_iter().flat_map(|builtin| builtin.settings).chain([&catalog::LOOSE]);
            specs.any(|spec| spec.name == key && spec.value_type == ValueType::Bool)
        };
        let head = builtin
            .filter(|builtin| builtin.head != Head::Nothing)
            .and_then(|builtin| Some((builtin.head, builtin.positional?)));
        match head.and_then(|(head, key)| Some((head, self.setting(key)?))) {
            Some((Head::Expression, Value::Expression(text))) => write!(f, " {}", OneLine(text))?,
            Some((Head::Expression, value)) => write!(f, " {value}")?,
            // Bare, it would be read as a scorer's name.
            Some((Head::NameOrValue, value)) if value.sort().is_some() => write!(f, " ({value})")?,
            Some((_, value)) => write!(f, " {}", Bare('"', value))?,
            None => {}
        }
        for (key, value) in self.settings().filter(|&(key, _)| key.is_none() || key != head.map(|(_, key)| key)) {
            match key {
                Some("type") if self.kind() == Kind::Key => write!(f, " {}", Bare('`', value))?,
                Some(key) if *value == Value::Bool(true) && is_flag(key) => write!(f, " {key}")?,
                Some(key) if builtin.is_none_or(|b| b.positional != Some(key)) || matches!(value, Value::Text(_)) => {
                    write!(f, " {}={}", Key(key), Bare('"', value))?;
                }
                // Alone in double quotes, text would be the title.
                _ => write!(f, " {}", Bare('`', value))?,
            }
        }
        self.data().notes.as_ref().map_or(Ok(()), |notes| write_notes(f, notes))
    }
}

fn write_notes(f: &mut fmt::Formatter<'_>, notes: &Notes) -> fmt::Result {
    for (key, value) in notes.properties() {
        write!(f, " meta.{}={}", Name(key), Bare('"', value))?;
    }
    if let Some(label) = &notes.label {
        write!(f, " @{}", Name(label))?;
    }
    notes.title.as_ref().map_or(Ok(()), |title| write!(f, " {}", Quoted('"', title)))
}

fn write_description(f: &mut fmt::Formatter<'_>, indent: &str, description: Option<&str>) -> fmt::Result {
    let plain = description.unwrap_or_default().replace(|c| steers_terminal(c) && !matches!(c, '\t' | '\n'), " ");
    // Space at the end of a line or of the whole would not be read back.
    plain.trim_end().lines().map(str::trim_end).try_for_each(|line| match line {
        "" => writeln!(f, "{indent}##"),
        line => writeln!(f, "{indent}## {line}"),
    })
}

/// Prints the tree as `.bt` text, the entry first.
impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for path in self.uses() {
            writeln!(f, "use {}", Quoted('"', path))?;
        }
        let others = self.subtrees().filter(|subtree| !subtree.is_main());
        for (index, subtree) in core::iter::once(self.main()).chain(others).enumerate() {
            if index > 0 {
                writeln!(f)?;
            }
            write_description(f, "", subtree.description())?;
            write!(f, "tree {}", Name(subtree.name()))?;
            for (name, default) in subtree.parameters() {
                match default {
                    Some(default) => write!(f, " {}={}", Key(name), Bare('"', default))?,
                    None => write!(f, " {}", Bare('`', &name.into()))?,
                }
            }
            write_notes(f, &subtree.data().notes)?;
            writeln!(f)?;
            let mut pending: alloc::vec::Vec<_> =
                subtree.keys().chain([subtree.root()]).map(|node| (node, 1)).collect();
            pending.reverse();
            while let Some((node, depth)) = pending.pop() {
                let indent = "  ".repeat(depth);
                write_description(f, &indent, node.description())?;
                writeln!(f, "{indent}{node}")?;
                pending.extend(node.children().rev().map(|child| (child, depth + 1)));
            }
        }
        Ok(())
    }
}
