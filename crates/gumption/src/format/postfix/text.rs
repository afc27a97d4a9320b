//! `.btp`: postfix commands as text, one a line.

use alloc::{format, string::String, sync::Arc, vec::Vec};

use gumption_script::{
    diagnostic::{Diagnostic, Excerpt, Source, nearest},
    value::{
        EntityId, Value,
        quoting::{Quoted, is_plain_name, unquote},
        tokens::ODD_QUOTES,
    },
};

use super::{
    command::{Command, Effect, Op},
    stack::Machine,
    writer,
};
use crate::{
    catalog,
    tree::{Tree, TreeData},
};

/// Whether text is postfix and not `.bt`, which always has a `tree` line and shares some words with it.
pub(crate) fn is_postfix(text: &str) -> bool {
    let words = || text.lines().map(|line| Line(line).word());
    let is_own = |word| op(word).is_some_and(|op| op.word() == word || !catalog::is_reserved(word));
    !words().any(|word| word.eq_ignore_ascii_case("tree")) && words().any(is_own)
}

pub(crate) fn read(source: &Arc<Source>, data: &mut TreeData) -> Result<(), Diagnostic> {
    let mut machine = Machine::new(data);
    for text in source.text.lines().map(str::trim).filter(|text| !Line(text).is_over()) {
        let span = source.span_of(text);
        let command = Line(text).command().map_err(|error| error.at(source.position(span)))?;
        machine.run(command, Some(span))?;
    }
    machine.finish(&source.name)
}

fn op(word: &str) -> Option<Op> {
    let word = if word.eq_ignore_ascii_case("RunBehavior") { "RunBehaviour" } else { word };
    Op::all().find(|op| op.word().eq_ignore_ascii_case(word))
}

/// What is still to be read of a line.
struct Line<'a>(&'a str);

impl<'a> Line<'a> {
    fn is_over(&mut self) -> bool {
        self.0 = self.0.trim_start();
        self.0.is_empty() || self.0.starts_with('#')
    }

    fn word(&mut self) -> &'a str {
        let (text, word) = (self.0.trim_start(), |c: char| !c.is_whitespace() && c != '#');
        self.0 = text.trim_start_matches(word);
        &text[..text.len() - self.0.len()]
    }

    fn quoted(&mut self) -> Result<String, String> {
        let (text, rest) = unquote(self.0).map_err(|(_, why)| format!("cannot be read: {why}"))?;
        self.0 = rest;
        Ok(text)
    }

    fn command(mut self) -> Result<Command<'a>, Diagnostic> {
        let word = self.word();
        let op = op(word).ok_or_else(|| {
            Diagnostic::error(format!("there is no command `{}`", Excerpt(word)))
                .suggesting(nearest(word, Op::all().map(Op::word)))
                .with_help("a line is one command, or a comment that starts with `#`")
        })?;
        self.operands(op).map_err(|why| Diagnostic::error(format!("`{}` {why}", op.word())))
    }

    fn operands(&mut self, op: Op) -> Result<Command<'a>, String> {
        let mut command = Command::new(op, "");
        if op.takes_name() {
            if self.is_over() {
                return Err("needs a name".into());
            }
            if self.0.starts_with('\'') || self.0.starts_with(ODD_QUOTES) {
                return Err("takes text in straight double quotes".into());
            }
            command.name = if self.0.starts_with(['"', '`']) { self.quoted()?.into() } else { self.word().into() };
        }
        if op.takes_count() {
            command.count = self.word().trim_matches('"').parse().map_err(|_| "needs the number of its children")?;
        }
        if op.takes_value() {
            command.value = Some(self.value()?);
        }
        if self.is_over() {
            return Ok(command);
        }
        let help = if op.takes_name() || op.takes_value() { "; text with spaces goes in double quotes" } else { "" };
        Err(format!("has `{}` left over{help}", Excerpt(self.0)))
    }

    fn value(&mut self) -> Result<Value, String> {
        if self.is_over() {
            return Err("needs a value".into());
        }
        match self.0.as_bytes() {
            [b'"', ..] => self.quoted().map(Value::from),
            [b'`', ..] => self.quoted().map(|text| Value::Expression(text.into())),
            [b'$', b'`', ..] => {
                self.0 = &self.0[1..];
                self.quoted().map(|name| Value::Key(name.into()))
            }
            _ => {
                let word = self.word();
                unquoted(word).map_err(|why| format!("cannot read `{}`: {why}", Excerpt(word)))
            }
        }
    }
}

fn unquoted(word: &str) -> Result<Value, String> {
    let inside = |opening| word.strip_prefix(opening)?.strip_suffix(')');
    if let Some(id) = inside("entity(").and_then(|id| id.parse().ok()) {
        return Ok(EntityId(id).into());
    }
    let coordinates = inside("vec(").and_then(|all| all.split(',').map(|c| c.parse().ok()).collect::<Option<Vec<_>>>());
    if let Some(&[x, y, z]) = coordinates.as_deref() {
        return Ok(Value::Vector([x, y, z]));
    }
    match Value::from_word(word)? {
        Value::Text(text) if !is_plain_name(&text) => {
            Err("text goes in double quotes, and an expression in backticks".into())
        }
        value => Ok(value),
    }
}

/// A value as it is written, if it reads back the same.
pub(crate) fn spelling(value: &Value) -> Option<String> {
    let text = match value {
        Value::Expression(text) => format!("{}", Quoted('`', text)),
        Value::Vector([x, y, z]) => format!("vec({x:?},{y:?},{z:?})"),
        Value::Entity(EntityId(id)) => format!("entity({id})"),
        value => format!("{value}"),
    };
    // A range's ends may be text that spells numbers, as a resolved variable's is.
    let expected = match value {
        Value::Range(bounds) => Value::Range(bounds.each_ref().map(Value::unquoted).into()),
        value => value.clone(),
    };
    (Line(&text).value() == Ok(expected)).then_some(text)
}

/// Each of the tree's values must have a [`spelling`].
pub(crate) fn write(tree: &Tree) -> Result<String, Diagnostic> {
    let mut text = String::new();
    for Command { op, name, count, value } in writer::commands(tree)? {
        let name = if is_plain_name(&name) { name.into() } else { format!("{}", Quoted('"', &name)) };
        let operands = [
            op.takes_name().then_some(name),
            op.takes_count().then(|| format!("{count}")),
            value.as_ref().and_then(spelling),
        ];
        text += op.word();
        text.extend(operands.iter().flatten().flat_map(|operand| [" ", operand]));
        text += if op.effect() == Effect::End { "\n\n" } else { "\n" };
    }
    text.pop();
    Ok(text)
}
