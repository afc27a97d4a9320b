//! How names, nodes and trees are spelt in `.bt` text.

use core::fmt;

use gumption_nodes::{Kind, TaskKind, api::Head, compat::LOOSE, custom};
use gumption_script::{
    diagnostic::steers_terminal,
    value::{
        Value, ValueType,
        quoting::{Name, OneLine, Quoted, is_plain_name},
        tokens,
    },
};

use super::{
    data::Tree,
    node::{Notes, Setting},
    view::Node,
};
use crate::catalog;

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
            _ => "",
        };
        if catalog::is_reserved(name) {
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
        if let Some(line) = self.unconverted_line() {
            f.write_str(line)?;
            return self.data().notes.as_ref().map_or(Ok(()), |notes| write_notes(f, notes));
        }
        // A later keyword's expression needs no brackets if it names a key.
        let is_bare = |setting: &Setting| {
            let has_key = matches!(&setting.value, Value::Expression(text) if tokens::keys(text).next().is_some());
            has_key && setting.key.as_deref() == Some("expression")
        };
        let has_formula = self.later_keyword().is_some() && self.data().settings.iter().any(is_bare);
        let (kind, name) = if has_formula { (self.kind(), "") } else { self.as_written() };
        let builtin = catalog::by_kind(kind);
        match builtin {
            Some(builtin) if name.is_empty() => f.write_str(builtin.keyword())?,
            Some(builtin) => write!(f, "{} {}", builtin.keyword(), Name(name))?,
            None if kind == Kind::Invalid => f.write_str("???")?,
            // A `for` is written so too, though its task is the one that offers its targets.
            None if kind == Kind::Custom => TaskUse(TaskKind::Composite, name).fmt(f)?,
            None => TaskUse(self.task().map_or(TaskKind::Action, |(_, kind)| kind), name).fmt(f)?,
        }
        let is_flag = |key: &str| {
            // A planner's `memory` is read as a flag, whether the node turns out to be built in or the game's.
            let modes = custom::SETTINGS.iter().filter(|_| kind == Kind::Custom && self.later_keyword().is_some());
            let mut specs = builtin.into_iter().flat_map(|builtin| builtin.settings()).chain(modes).chain([&LOOSE]);
            specs.any(|spec| spec.name == key && spec.value_type == ValueType::Bool)
        };
        let head = builtin
            .filter(|builtin| builtin.spec.head != Head::Nothing)
            .and_then(|builtin| Some((builtin.spec.head, builtin.positional()?)));
        match head.and_then(|(head, key)| Some((head, self.setting(key)?))) {
            Some((Head::Expression, Value::Expression(text))) => write!(f, " {}", OneLine(text))?,
            Some((Head::Expression, value)) => write!(f, " {value}")?,
            // Bare, it would be read as a scorer's name.
            Some((Head::NameOrValue, value)) if value.sort().is_some() => write!(f, " ({value})")?,
            Some((_, value)) => write!(f, " {}", Bare('"', value))?,
            None => {}
        }
        let settings = self.data().settings.iter().map(|setting| (setting.key.as_deref(), &setting.value));
        for (key, value) in settings.filter(|&(key, _)| key.is_none() || key != head.map(|(_, key)| key)) {
            match key {
                Some("type") if self.kind() == Kind::Key => write!(f, " {}", Bare('`', value))?,
                Some(key) if *value == Value::Bool(true) && is_flag(key) => write!(f, " {key}")?,
                Some(key) if builtin.is_none_or(|b| b.positional() != Some(key)) || matches!(value, Value::Text(_)) => {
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

impl<'a> Node<'a> {
    /// What stands in `.bt` text for a node of another format that could not be converted.
    fn unconverted_line(self) -> Option<&'a str> {
        let data = self.data();
        data.settings.first().filter(|_| data.kind == Kind::Invalid && !data.name.is_empty())?.value.as_text()
    }
}

impl Node<'_> {
    /// Its name, or for a test its expression.
    pub(crate) fn brief(self) -> impl fmt::Display {
        fmt::from_fn(move |f| match (self.kind(), self.setting("expression")) {
            (Kind::Check | Kind::Achieve, Some(Value::Expression(text))) => f.write_str(text),
            (Kind::Check | Kind::Achieve, Some(value)) => write!(f, "{value}"),
            _ => f.write_str(self.name()),
        })
    }
}
