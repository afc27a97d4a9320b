//! What a call gives its tree's parameters, and how that is written in their place.

use std::collections::BTreeMap;

use gumption::{Kind, Manifest, Value};
use gumption_script::value::{
    quoting::Quoted,
    tokens::{self, Token},
};

use super::{Result, refuse};
use crate::{
    change::TextEdit,
    mention::{Mention, Spelling, SymbolKind, flags, is_argument},
    syntax::{Part, Role, Syntax},
};

/// What a `$name` of the called tree is to become.
pub(super) enum Argument {
    Key(String),
    /// A value, and how it was written.
    Fixed(Value, String),
}

/// Matches the parts of a `run` line to the parameters on a `tree` line, as the engine does.
pub(super) fn of_call(
    (syntax, run): (&Syntax, usize),
    (callee, header): (&Syntax, &[Mention]),
) -> Result<BTreeMap<String, Argument>> {
    let parameters: Vec<_> = header.iter().filter(|mention| mention.kind == SymbolKind::Parameter).collect();
    let mut given: Vec<Option<&Part>> = vec![None; parameters.len()];
    for part in syntax.lines()[run].parts.iter().filter(|part| is_argument(syntax, run, part)) {
        let name = syntax.name(part);
        let index = match part.role {
            Role::Setting => (parameters.iter().position(|own| own.name == name))
                .or_else(|| parameters.iter().position(|own| own.name.eq_ignore_ascii_case(&name))),
            _ => given.iter().position(Option::is_none),
        };
        if index.is_none_or(|index| given[index].replace(part).is_some()) {
            return refuse(format!("`{}` is for no parameter: mend that first", syntax.slice(&part.range)));
        }
    }
    let argument = |(parameter, given): (&&Mention, Option<&Part>)| {
        let name = &parameter.name;
        let default = || callee.lines()[parameter.line].parts.iter().find(|part| part.name == parameter.range);
        let part = given.map(|part| (syntax, part)).or_else(|| Some((callee, default()?)));
        let Some((value, written)) =
            part.and_then(|(syntax, part)| Some((syntax.value(part)?, syntax.slice(&part.value))))
        else {
            return refuse(format!("the call gives no value for `{name}`: mend that first"));
        };
        Ok((name.clone(), Argument::new(name, value, written)?))
    };
    parameters.iter().zip(given).map(argument).collect()
}

impl Argument {
    fn new(parameter: &str, value: Value, written: &str) -> Result<Self> {
        let formula = match &value {
            Value::Key(key) => return Ok(Self::Key(key.to_string())),
            Value::Expression(formula) if tokens::keys(formula).next().is_some() => formula,
            _ => return Ok(Self::Fixed(value, written.into())),
        };
        let words: Vec<_> = tokens::all(formula).filter(|(text, _)| !matches!(*text, "(" | ")")).collect();
        match &words[..] {
            [(_, Token::Key(key))] => Ok(Self::Key(key.to_string())),
            _ => refuse(format!(
                "`{parameter}` is computed once, when the call starts, and inlined it would be at each use: \
                 `set` a key to it, and pass that"
            )),
        }
    }

    /// Writes it in the place of a `$name`.
    pub(super) fn replacing(&self, syntax: &Syntax, key: &Mention, manifest: Option<&Manifest>) -> TextEdit {
        let (range, line) = (key.range.start - 1..key.range.end, &syntax.lines()[key.line]);
        let (value, written) = match self {
            Self::Key(name) => return TextEdit::new(key.range.clone(), Spelling::Key.spell(name)),
            Self::Fixed(value, written) => (value, written),
        };
        // A task that wants text takes a number as it is written, and a parameter has only the number.
        let spelt = if matches!(value, Value::Int(_) | Value::Float(_) | Value::Bool(_)) {
            value.to_string()
        } else {
            written.clone()
        };
        let literal = if let Value::Text(text) = value { Quoted('"', text).to_string() } else { spelt.clone() };
        let is_flag = |word: &str| {
            let head = line.part(Role::Head).map(|head| syntax.name(head));
            let tasks =
                manifest.into_iter().flat_map(Manifest::tasks).filter(|task| Some(task.name()) == head.as_deref());
            let settings = tasks.flat_map(|task| task.settings()).map(|spec| spec.name());
            settings
                .chain(line.builtin().into_iter().flat_map(flags).map(|flag| -> &str { flag }))
                .any(|name| name.eq_ignore_ascii_case(word))
        };
        let role = line.parts.iter().find(|part| part.value == range).map_or(Role::Expression, |part| part.role);
        let text = match (role, value) {
            (Role::Expression, _) if literal.starts_with('-') => format!("({literal})"),
            (Role::Expression, _) => literal,
            (_, Value::Expression(_)) => spelt,
            // Bare, it would be a scorer's name or a flag.
            (Role::Argument, _) if line.node() == Some(Kind::Consider) => format!("({literal})"),
            (Role::Value, Value::Text(text)) if is_flag(text) => format!("({literal})"),
            (Role::Value, Value::Text(text)) => Spelling::Word.spell(text),
            (_, Value::Text(text)) if Spelling::Word.spell(text) != **text => literal,
            (_, Value::Text(text)) => text.to_string(),
            _ => spelt,
        };
        TextEdit::new(range, text)
    }
}
