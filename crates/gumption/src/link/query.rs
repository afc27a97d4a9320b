//! Reads what was typed into the search box: terms, and then an expression.

use alloc::{format, string::String, vec::Vec};

use gumption_link::message;
use gumption_script::{
    diagnostic::Excerpt,
    value::tokens::{self, Token, is_operator_word},
};

use crate::census::Suspicion;

/// With the expression and the node, each takes a bit of a word.
const MOST_TERMS: usize = 30;

pub(super) struct Query<'a> {
    pub terms: Vec<Term>,
    pub expression: Option<&'a str>,
}

pub(super) enum Term {
    /// The text is in lower case. With no field it may be in any.
    Text(Option<Field>, String),
    Is(Suspicion),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Name,
    Branch,
    Option,
    State,
    Label,
    Subtree,
    Action,
    Fault,
}

const FIELDS: [(&str, Field); 10] = [
    ("name:", Field::Name),
    ("branch:", Field::Branch),
    ("option:", Field::Option),
    ("state:", Field::State),
    ("label:", Field::Label),
    ("@", Field::Label),
    ("subtree:", Field::Subtree),
    ("tree:", Field::Subtree),
    ("action:", Field::Action),
    ("fault:", Field::Fault),
];

impl<'a> Query<'a> {
    pub(super) fn new(text: &'a str) -> Result<Self, String> {
        let words = words(text);
        let with_key = words.iter().position(|(_, word)| word.split('"').next().is_some_and(|bare| bare.contains('$')));
        let terms = with_key.map_or(words.len(), |first| start_of_expression(&words[..=first]));
        if terms > MOST_TERMS {
            return Err(format!("a search may have at most {MOST_TERMS} words"));
        }
        let expression = words.get(terms).map(|&(start, _)| &text[start..]);
        Ok(Self {
            terms: words[..terms].iter().map(|(_, word)| Term::new(word)).collect::<Result<_, _>>()?,
            expression,
        })
    }
}

/// Each with where it starts. Spaces in quotes part nothing.
fn words(text: &str) -> Vec<(usize, &str)> {
    let mut is_quoted = false;
    let words = text.split(|letter: char| {
        is_quoted ^= letter == '"';
        letter.is_whitespace() && !is_quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word)).collect()
}

/// The last word has the first key. Those before it belong to its expression as far as operators join them to it.
fn start_of_expression(words: &[(usize, &str)]) -> usize {
    let is_operator = |(text, token): (&str, Token<'_>)| token == Token::Symbol || is_operator_word(text);
    let is_joined = |left: &str, right: &str| {
        let (last, first) = (tokens::all(left).last(), tokens::all(right).next());
        let wants_left = first.filter(|(text, _)| !["(", "!"].contains(text) && !text.eq_ignore_ascii_case("not"));
        last.filter(|&(text, _)| text != ":" || left == ":").is_some_and(is_operator)
            || wants_left.is_some_and(is_operator)
    };
    (1..words.len()).rfind(|&index| !is_joined(words[index - 1].1, words[index].1)).unwrap_or(0)
}

impl Term {
    fn new(word: &str) -> Result<Self, String> {
        let word = word.to_lowercase();
        if let Some(wanted) = word.strip_prefix("is:") {
            let mut all = Suspicion::ALL.into_iter().zip(message::Suspicion::ALL.map(message::Suspicion::word));
            let known = message::Suspicion::ALL.map(message::Suspicion::word).join("`, `");
            let found = all.find(|&(_, word)| word == wanted).map(|(suspicion, _)| Self::Is(suspicion));
            return found.ok_or_else(|| format!("`is:` takes one of `{known}`, and not `{}`", Excerpt(wanted)));
        }
        let field = FIELDS.into_iter().find_map(|(prefix, field)| Some((Some(field), word.strip_prefix(prefix)?)));
        let (field, text) = field.unwrap_or((None, &word));
        Ok(Self::Text(field, text.replace('"', "")))
    }
}
