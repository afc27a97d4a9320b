//! Spells BehaviorTree.CPP's scripts in the expression language.
//!
//! The operators bind alike in both, and `compat(...)` gives them that library's meaning, so only
//! names, text and assignments are rewritten.

use alloc::{format, string::String, vec::Vec};

use gumption_script::{
    diagnostic::Excerpt,
    value::{Value, quoting::Quoted, tokens::split_number, variable_name},
};

/// What a script comes to.
#[derive(Default)]
pub(super) struct Translation {
    /// Its assignments, as `set` takes them.
    pub assignments: String,
    /// Whether its last statement's value is true, as `check` takes it.
    pub truth: String,
}

#[derive(PartialEq)]
enum Token<'s> {
    Key(&'s str),
    Value(String),
    Symbol(&'s str),
}

use Token::{Key, Symbol};

const ASSIGNMENTS: [&str; 6] = [":=", "+=", "-=", "*=", "/=", "="];
const TESTS: [&str; 8] = ["==", "!=", "<=", ">=", "&&", "||", "<", ">"];
const OTHERS: [&str; 16] = ["..", "!", "~", "+", "-", "*", "/", "%", "&", "|", "^", "?", ":", "(", ")", ";"];

/// The error says what is wrong. What only parsing shows is left for the checker.
pub(super) fn translate(script: &str) -> Result<Translation, String> {
    let (tokens, mut translation) = (tokens(script)?, Translation::default());
    let mut statements = statements(&tokens).into_iter().peekable();
    while let Some(statement) = statements.next() {
        let (key, operator, value) = match statement {
            [Key(name), Symbol(operator), value @ ..] if ASSIGNMENTS.contains(operator) => {
                (key(name), *operator, value)
            }
            // It is worked out for its faults, so that `a and b` is not quietly `b`.
            _ if statements.peek().is_some() => (key("_unused"), "=", statement),
            _ => {
                translation.truth = truth(statement)?;
                continue;
            }
        };
        let value = match (operator.trim_matches([':', '=']), value) {
            (_, []) => return Err(format!("`{operator}` has nothing after it")),
            ("", [_] | [Symbol("-"), Token::Value(_)]) => spell(value)?,
            ("", _) => format!("compat({})", spell(value)?),
            (operator, [_]) => format!("compat({key} {operator} {})", spell(value)?),
            (operator, _) => format!("compat({key} {operator} ({}))", spell(value)?),
        };
        let separator = if translation.assignments.is_empty() { "" } else { "; " };
        translation.assignments += &format!("{separator}{key} = {value}");
        translation.truth = format!("bool({key})");
    }
    if translation.truth.is_empty() { Err("it has no statement".into()) } else { Ok(translation) }
}

/// A statement ends at a `;`, or where an operand follows a value.
fn statements<'t, 's>(tokens: &'t [Token<'s>]) -> Vec<&'t [Token<'s>]> {
    let (mut statements, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, token) in tokens.iter().enumerate() {
        let starts_operand = !matches!(token, Symbol(symbol) if !["(", "!", "~"].contains(symbol));
        let is_end = *token == Symbol(";");
        if is_end || (depth == 0 && starts_operand && tokens[start..at].last().is_some_and(ends_value)) {
            statements.push(&tokens[start..at]);
            start = at + usize::from(is_end);
        }
        depth += i32::from(*token == Symbol("(")) - i32::from(*token == Symbol(")"));
    }
    statements.push(&tokens[start..]);
    statements.retain(|statement| !statement.is_empty());
    statements
}

/// The names in a script, each with whether it is assigned to there.
pub(super) fn names(script: &str) -> Vec<(&str, bool)> {
    let tokens = tokens(script).unwrap_or_default();
    let is_set = |at: usize| matches!(tokens.get(at + 1), Some(Symbol(symbol)) if ASSIGNMENTS.contains(symbol));
    (0..tokens.len())
        .filter_map(|at| if let Key(name) = tokens[at] { Some((name, is_set(at))) } else { None })
        .collect()
}

fn key(name: &str) -> String {
    format!("{}", Value::Key(name.into()))
}

fn truth(expression: &[Token<'_>]) -> Result<String, String> {
    let text = spell(expression)?;
    let mut depth = 0;
    let mut outermost = Vec::new();
    for token in expression {
        match *token {
            Symbol("(") => depth += 1,
            Symbol(")") => depth -= 1,
            Symbol(symbol) if depth == 0 => outermost.push(symbol),
            _ => {}
        }
    }
    let is_test = outermost == ["!"] || (!outermost.contains(&"?") && outermost.iter().any(|own| TESTS.contains(own)));
    Ok(match expression {
        [_] => format!("bool({text})"),
        _ if is_test => format!("compat({text})"),
        _ => format!("bool(compat({text}))"),
    })
}

fn spell(expression: &[Token<'_>]) -> Result<String, String> {
    let (mut text, mut depth, mut after_value, mut joins) = (String::new(), 0_usize, false, true);
    for token in expression {
        let written = match token {
            Key(name) => &key(name),
            Token::Value(written) => written,
            Symbol(symbol) if ASSIGNMENTS.contains(symbol) => {
                return Err(format!("`{symbol}` must follow a name at the start of a statement"));
            }
            &Symbol(symbol) => symbol,
        };
        match written {
            "(" => depth += 1,
            ")" => depth = depth.checked_sub(1).ok_or("a bracket was never opened")?,
            _ => {}
        }
        text += if joins || written == ")" { "" } else { " " };
        text += written;
        joins = written == "(" || (!after_value && matches!(written, "!" | "-" | "~"));
        after_value = ends_value(token);
    }
    if depth > 0 { Err("a bracket is not closed".into()) } else { Ok(text) }
}

fn ends_value(token: &Token<'_>) -> bool {
    !matches!(token, Symbol(symbol) if *symbol != ")")
}

fn tokens(script: &str) -> Result<Vec<Token<'_>>, String> {
    let (mut tokens, mut rest) = (Vec::new(), script.trim_start());
    while !rest.is_empty() {
        let (token, after) = token(rest, tokens.last().is_some_and(ends_value))?;
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(tokens)
}

fn token(text: &str, after_value: bool) -> Result<(Token<'_>, &str), String> {
    let word_end = |from: usize| {
        text[from..].find(|c: char| !c.is_alphanumeric() && c != '_').map_or(text.len(), |length| from + length)
    };
    let first = text.chars().next().unwrap_or_default();
    if let quote @ ('\'' | '"') = first {
        let (quoted, rest) = text[1..].split_once(quote).ok_or("a quote is not closed")?;
        return Ok((Token::Value(format!("{}", Quoted('"', quoted))), rest));
    }
    if first == '<'
        && !after_value
        && let (variable, rest) = text.split_at(text.find('>').map_or(0, |end| end + 1))
    {
        variable_name(variable).ok_or("`<` has nothing before it")?;
        return Ok((Token::Value(variable.into()), rest));
    }
    if text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit()) {
        let (number, rest) = split_number(text);
        return Ok((Token::Value(number.into()), rest));
    }
    match text.split_at(word_end(usize::from(first == '@'))) {
        ("" | "@", _) => {}
        (word, rest) if let Ok(truth @ Value::Bool(_)) = Value::from_word(word) => {
            return Ok((Token::Value(format!("{truth}")), rest));
        }
        (name, rest) => return Ok((Key(name), rest)),
    }
    // `==` comes before `=`, and `+=` before `+`.
    let mut symbols = TESTS.into_iter().chain(ASSIGNMENTS).chain(OTHERS);
    let symbol = symbols.find_map(|symbol| Some((Symbol(symbol), text.strip_prefix(symbol)?)));
    symbol.ok_or_else(|| match first {
        ',' => "a script has no calls, and a number has no comma; write decimals with a point".into(),
        _ => format!("`{}` means nothing in a script", Excerpt(&text[..first.len_utf8()])),
    })
}
