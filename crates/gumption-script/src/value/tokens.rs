//! Cuts an expression into tokens.

use alloc::{borrow::Cow, format, string::String};

use super::{
    data::Value,
    quoting::{split_word, unquote},
    word::variable_name,
};
use crate::diagnostic::Excerpt;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'t> {
    Literal(Value),
    Key(Cow<'t, str>),
    Variable(&'t str),
    Word,
    Symbol,
    Mistake(String),
    End,
}

/// What word processors make of quotes.
pub const ODD_QUOTES: [char; 7] = ['‘', '’', '“', '”', '„', '«', '»'];

/// Longer ones first.
const SYMBOLS: [&str; 30] = [
    "==", "!=", "<=", ">=", "&&", "||", "..", "+=", "-=", "*=", "/=", "<", ">", "=", "!", "~", "+", "-", "*", "/", "%",
    "&", "|", "^", "?", ":", "(", ")", ",", ";",
];

pub struct Tokens<'t> {
    rest: &'t str,
    /// Whether the last token ended a value, so that an operator is due and `<` is one.
    pub after_value: bool,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text, after_value: false }
    }

    /// The next token and its text. A mistake takes up the rest.
    pub fn next_token(&mut self) -> (&'t str, Token<'t>) {
        let start = self.rest.trim_start();
        let (token, rest) = self.read(start).unwrap_or_else(|message| (Token::Mistake(message), &start[start.len()..]));
        let text = &start[..start.len() - rest.len()];
        self.rest = rest;
        self.after_value = match token {
            Token::Symbol => text == ")",
            Token::Word => !is_operator_word(text),
            _ => true,
        };
        (text, token)
    }

    fn read(&self, text: &'t str) -> Result<(Token<'t>, &'t str), String> {
        let Some(first) = text.chars().next() else { return Ok((Token::End, text)) };
        let variable = || text.find('>').and_then(|end| Some((variable_name(&text[..=end])?, &text[end + 1..])));
        if first == '<'
            && !self.after_value
            && let Some((name, rest)) = variable()
        {
            return Ok((Token::Variable(name), rest));
        }
        if matches!(first, '"' | '\'') {
            return unquote(text)
                .map(|(text, rest)| (Token::Literal(text.into()), rest))
                .map_err(|(_, why)| why.into());
        }
        if ODD_QUOTES.contains(&first) {
            return Err("text goes in straight quotes".into());
        }
        if text.starts_with("//") {
            return Err("a comment starts with `#`".into());
        }
        if let Some(name) = text.strip_prefix('$') {
            return match split_word(name) {
                ("", _) if name.starts_with('`') => {
                    unquote(name).map(|(name, rest)| (Token::Key(name.into()), rest)).map_err(|(_, why)| why.into())
                }
                ("", _) => Err("a key is written `$name`".into()),
                (name, rest) => Ok((Token::Key(name.into()), rest)),
            };
        }
        if text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit()) {
            let (word, rest) = split_number(text);
            let hex = word.strip_prefix("0x").and_then(|digits| i64::from_str_radix(digits, 16).ok());
            let value = hex.map_or_else(|| Value::from_word(word), |int| Ok(int.into()));
            return value
                .map(|value| (Token::Literal(value), rest))
                .map_err(|why| format!("cannot read `{}`: {why}", Excerpt(word)));
        }
        let mut symbols = SYMBOLS.iter().filter(|symbol| symbol.as_bytes()[0] == text.as_bytes()[0]);
        match (split_word(text), symbols.find_map(|symbol| text.strip_prefix(symbol))) {
            (_, Some(rest)) => Ok((Token::Symbol, rest)),
            (("", _), None) if first == '.' => {
                Err("a key has no fields; write `x($key)` for a vector's, and put a name with a dot in backticks"
                    .into())
            }
            (("", _), None) => Err(format!("`{first}` means nothing in an expression")),
            ((word, rest), None) => Ok((
                Value::from_word(word)
                    .ok()
                    .filter(|value| matches!(value, Value::Bool(_)))
                    .map_or(Token::Word, Token::Literal),
                rest,
            )),
        }
    }
}

pub fn is_operator_word(word: &str) -> bool {
    ["and", "or", "not"].iter().any(|operator| operator.eq_ignore_ascii_case(word))
}

/// Takes digits and letters, a decimal point, and the sign of an exponent.
pub fn split_number(text: &str) -> (&str, &str) {
    let goes_on = |&(at, c): &(usize, char)| match c {
        '.' => !text[at..].starts_with(".."),
        '+' | '-' => text[..at].ends_with(['e', 'E']) && !text.starts_with("0x"),
        c => c.is_alphanumeric(),
    };
    text.split_at(text.char_indices().find(|next| !goes_on(next)).map_or(text.len(), |(at, _)| at))
}

/// The tokens of an expression, each with its text.
pub fn all(expression: &str) -> impl Iterator<Item = (&str, Token<'_>)> {
    let mut tokens = Tokens::new(expression);
    core::iter::from_fn(move || Some(tokens.next_token()).filter(|(_, token)| *token != Token::End))
}

/// The `<variable>`s in an expression, each with its text.
pub fn variables(expression: &str) -> impl Iterator<Item = (&str, &str)> {
    all(expression)
        .filter_map(|(text, token)| if let Token::Variable(name) = token { Some((text, name)) } else { None })
}

/// The names of the `$key`s in an expression.
pub fn keys(expression: &str) -> impl Iterator<Item = Cow<'_, str>> {
    all(expression).filter_map(|(_, token)| if let Token::Key(name) = token { Some(name) } else { None })
}

/// The part of an expression that first names this key.
pub fn find_key<'a>(expression: &'a str, name: &str) -> Option<&'a str> {
    all(expression).find(|(_, token)| matches!(token, Token::Key(key) if key == name)).map(|(part, _)| part)
}
