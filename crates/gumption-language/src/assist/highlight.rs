//! Says what each word of a text is, for colouring it.

use std::{collections::BTreeMap, ops::Range};

use gumption::{Kind, Value};
use gumption_script::value::tokens::{self, Token};
use serde::Serialize;

use super::places::tokens_in;
use crate::{
    mention::{self, SymbolKind, flags},
    syntax::{Line, LineKind, Part, Role, Syntax},
};

/// What a piece of text is. It is serialized as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// A built-in node, `tree`, `use`, and `and`, `or` and `not`.
    Keyword,
    /// One of the game's tasks, with its mark.
    Task,
    /// A tree's name.
    Tree,
    /// A state's name.
    State,
    /// A signal's name.
    Signal,
    /// `$health`
    Key,
    /// A parameter on a `tree` or `run` line.
    Parameter,
    /// The name of a setting or a property, or a flag.
    Setting,
    /// `@hunt`
    Label,
    /// A number, a duration or a range.
    Number,
    /// Text in quotes.
    Text,
    /// Any other word that is a value or a name.
    Word,
    /// `<rest>`
    Variable,
    /// `min` in an expression.
    Function,
    /// `+` in an expression.
    Operator,
    /// `# text`
    Comment,
    /// `## text`
    Description,
}

/// A piece of one line, and what it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Highlight {
    /// Never empty.
    pub range: Range<usize>,
    /// What it is.
    pub style: Style,
}

/// The pieces in order. They do not overlap, and leave out white space, brackets and what cannot be read.
pub fn highlight(syntax: &Syntax) -> Vec<Highlight> {
    let names = mention::find(syntax).into_iter().filter_map(|own| Some((own.range.start, style_of(own.kind)?)));
    let mut painter = Painter { syntax, names: names.collect(), found: Vec::new() };
    for line in syntax.lines() {
        line.parts.iter().for_each(|part| painter.part(line, part));
    }
    painter.found
}

/// `None` where the way it is written says enough.
fn style_of(kind: SymbolKind) -> Option<Style> {
    match kind {
        SymbolKind::Tree => Some(Style::Tree),
        SymbolKind::Parameter => Some(Style::Parameter),
        SymbolKind::State => Some(Style::State),
        SymbolKind::Signal => Some(Style::Signal),
        SymbolKind::Task => Some(Style::Task),
        _ => None,
    }
}

struct Painter<'a> {
    syntax: &'a Syntax,
    /// By where they start.
    names: BTreeMap<usize, Style>,
    found: Vec<Highlight>,
}

impl Painter<'_> {
    fn part(&mut self, line: &Line, part: &Part) {
        let whole = part.range.clone();
        let is_flag = || line.builtin().into_iter().flat_map(flags).any(|flag| self.syntax.is_word(part, flag));
        match part.role {
            Role::Head if line.builtin().is_some() || line.node().is_none() => self.add(whole, Style::Keyword),
            Role::Head if line.kind != LineKind::Node(Kind::Invalid) => self.add(whole, Style::Task),
            Role::Name => self.name(whole, Style::Word),
            Role::Value if is_flag() => self.add(whole, Style::Setting),
            Role::Value | Role::Argument | Role::Expression => self.value(part),
            Role::Setting | Role::Property => {
                self.name(whole.start..part.name.end, Style::Setting);
                self.value(part);
            }
            Role::Title => self.add(whole, Style::Text),
            Role::Label => self.add(whole, Style::Label),
            Role::Comment => self.add(whole, Style::Comment),
            Role::Description => self.add(whole, Style::Description),
            Role::Head | Role::Unreadable => {}
        }
    }

    fn value(&mut self, part: &Part) {
        let style = match self.syntax.value(part) {
            Some(Value::Expression(_)) => return self.expression(&part.value),
            Some(Value::Key(_)) => Style::Key,
            Some(Value::Variable(_)) => Style::Variable,
            Some(Value::Text(_)) if self.syntax.slice(&part.value).starts_with(['"', '`']) => Style::Text,
            Some(Value::Text(_) | Value::Bool(_)) => Style::Word,
            Some(_) => Style::Number,
            None => return,
        };
        self.name(part.value.clone(), style);
    }

    fn expression(&mut self, range: &Range<usize>) {
        for (range, token) in tokens_in(self.syntax, range) {
            let style = match (token, self.syntax.slice(&range)) {
                (Token::Key(_), _) => Style::Key,
                (Token::Variable(_), _) => Style::Variable,
                (Token::Literal(Value::Text(_)), _) => Style::Text,
                (Token::Literal(Value::Bool(_)), _) => Style::Word,
                (Token::Literal(_), _) => Style::Number,
                (Token::Word, word) if tokens::is_operator_word(word) => Style::Keyword,
                (Token::Word, _) if self.syntax.text()[range.end..].trim_start_matches(' ').starts_with('(') => {
                    Style::Function
                }
                (Token::Word, _) => Style::Word,
                (Token::Symbol, "(" | ")" | "," | ";") | (Token::Mistake(_) | Token::End, _) => continue,
                (Token::Symbol, _) => Style::Operator,
            };
            self.add(range, style);
        }
    }

    fn name(&mut self, range: Range<usize>, otherwise: Style) {
        self.add(range.clone(), self.names.get(&range.start).copied().unwrap_or(otherwise));
    }

    fn add(&mut self, range: Range<usize>, style: Style) {
        self.found.extend((!range.is_empty()).then_some(Highlight { range, style }));
    }
}
