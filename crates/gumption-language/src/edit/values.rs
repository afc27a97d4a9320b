//! Between a value as a user types it and as a line spells it.

use gumption::{EntityId, Value, ValueType};
use gumption_script::value::{
    quoting::{Quoted, is_plain_name},
    tokens::{self, Token, is_operator_word},
};

use super::{request::Result, words::unquoted};
use crate::syntax::read_value;

/// What was typed, as one word: with the quotes, brackets or unit that it needs. Whether it is in range is for the
/// checker to say.
pub(super) fn spell(value_type: &ValueType, typed: &str) -> Result<String> {
    let is_open = *value_type == ValueType::Any;
    let read = read_value(typed);
    let shorthand = match value_type {
        ValueType::Vector => vector(typed),
        ValueType::Entity => entity(typed.strip_prefix('#').unwrap_or(typed)),
        ValueType::Duration | ValueType::DurationRange => duration(typed, "s"),
        ValueType::Output(_) if !typed.starts_with(['$', '(', '<', '"']) => Some(key(typed)),
        ValueType::Any => {
            let vector = || vector(typed).filter(|_| typed.contains(','));
            vector().or_else(|| entity(typed.strip_prefix('#')?)).or_else(|| duration(typed, ""))
        }
        _ => None,
    };
    if let Some(spelt) = shorthand {
        return Ok(spelt);
    }
    let is_text = matches!(value_type, ValueType::Text | ValueType::Choice(_));
    match read {
        Ok(Value::Key(_) | Value::Expression(_) | Value::Variable(_)) => Ok(typed.into()),
        Ok(_) if !is_text || typed.starts_with(['"', '`']) => Ok(typed.into()),
        _ if is_text => Ok(text(typed)),
        _ if is_formula(typed) => Ok(format!("({typed})")),
        Err(_) if is_open && typed.starts_with(char::is_alphabetic) => Ok(text(typed)),
        _ if !is_open => Err(format!("It takes {value_type}, or an expression.")),
        read => Err(format!("{}. Put text in quotes.", sentence(&read.err().unwrap_or_default()))),
    }
}

/// The plainest text that [`spell`] makes this same value of.
pub(super) fn show(value_type: &ValueType, written: &str) -> String {
    let plain = match (value_type, read_value(written)) {
        (ValueType::Text | ValueType::Choice(_), Ok(Value::Text(text))) => Some(text.to_string()),
        (ValueType::Vector, Ok(Value::Expression(text))) => {
            text.strip_prefix("vec(").and_then(|parts| parts.strip_suffix(')')).map(String::from)
        }
        _ => None,
    };
    let is_typable = |plain: &String| !plain.is_empty() && plain == plain.trim() && !plain.contains(char::is_control);
    let is_same =
        |plain: &String| spell(value_type, plain).is_ok_and(|again| read_value(&again) == read_value(written));
    plain.filter(is_typable).filter(is_same).unwrap_or_else(|| written.into())
}

/// Exactly this text, in quotes unless it reads the same without.
pub(super) fn text(text: &str) -> String {
    let is_word = is_plain_name(text) && read_value(text) == Ok(text.into());
    if is_word { text.into() } else { Quoted('"', text).to_string() }
}

/// The key of this name, which may have its `$` and its backticks.
pub(super) fn key(name: &str) -> String {
    Value::Key(unquoted(name.strip_prefix('$').unwrap_or(name)).into()).to_string()
}

/// A value that stands alone, where double quotes would make it the title.
pub(super) fn bare(spelt: &str) -> String {
    if spelt.starts_with('"') { Quoted('`', &unquoted(spelt)).to_string() } else { spelt.into() }
}

/// Why some text is no expression, if its tokens tell.
pub(super) fn mistake_in(expression: &str) -> Option<String> {
    tokens::all(expression)
        .find_map(|(_, token)| if let Token::Mistake(why) = token { Some(sentence(&why)) } else { None })
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Whether it computes something, as `$speed * 2` does and `go home` and `0,5` do not.
fn is_formula(typed: &str) -> bool {
    let tokens: Vec<_> = tokens::all(typed).collect();
    let is_call = |index: usize| tokens.get(index + 1).is_some_and(|&(next, _)| next == "(");
    let is_prose = |(index, (text, token)): (usize, &(&str, Token<'_>))| {
        *token == Token::Word && !is_operator_word(text) && !is_call(index)
    };
    let has_operator = tokens.iter().any(|(text, token)| *token == Token::Symbol && !matches!(*text, "," | ".."));
    let has_key = tokens.iter().any(|(_, token)| matches!(token, Token::Key(_)));
    (has_key || (has_operator && !tokens.iter().enumerate().any(is_prose))) && read_value(&format!("({typed})")).is_ok()
}

/// `1, 0, 2`, `(1, 0, 2)`, `[1 0 2]` or `$x, 0, $z`.
fn vector(typed: &str) -> Option<String> {
    let within = |open, close| typed.strip_prefix(open)?.strip_suffix(close);
    let inner = within('(', ')').or_else(|| within('[', ']')).unwrap_or(typed);
    let parts: Vec<_> = match inner.contains([',', ';']) {
        true => inner.split([',', ';']).map(str::trim).collect(),
        false => inner.split_whitespace().collect(),
    };
    let is_coordinate = |part: &&str| {
        matches!(read_value(part), Ok(Value::Int(_) | Value::Float(_) | Value::Key(_) | Value::Variable(_)))
    };
    (parts.len() == 3 && parts.iter().all(is_coordinate)).then(|| format!("(vec({}))", parts.join(", ")))
}

fn entity(number: &str) -> Option<String> {
    Some(Value::Entity(EntityId(number.parse().ok()?)).to_string())
}

/// `2 s`, `1s .. 3s` or `1..3 s`. A bound with no unit has that of the last, or else `usual`.
fn duration(typed: &str, usual: &str) -> Option<String> {
    let split = |bound: &str| {
        let number = bound.trim().trim_end_matches(char::is_alphabetic);
        (number.trim_end().to_string(), bound.trim()[number.len()..].to_string())
    };
    let bounds: Vec<_> = typed.split("..").map(split).collect();
    let last = bounds.last().map(|(_, unit)| &**unit).filter(|unit| !unit.is_empty()).unwrap_or(usual);
    let spell = |(number, unit): &(String, String)| match read_value(number) {
        Ok(Value::Int(_) | Value::Float(_)) => Some(format!("{number}{}", if unit.is_empty() { last } else { unit })),
        Ok(Value::Variable(_)) if unit.is_empty() => Some(number.clone()),
        _ => None,
    };
    let spelt = bounds.iter().map(spell).collect::<Option<Vec<_>>>()?.join("..");
    matches!(read_value(&spelt), Ok(Value::Duration(_) | Value::Range(_))).then_some(spelt)
}
