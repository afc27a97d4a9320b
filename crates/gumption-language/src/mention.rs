//! The names in one file: where each stands, and what it names.

use std::{fmt, ops::Range};

use gumption::{Builtin, Kind, Value};
use gumption_nodes::{compat::RUN, planning::COST, random::WEIGHT};
use gumption_script::value::{
    ValueType,
    tokens::{self, Token},
};

use crate::syntax::{LineKind, Part, Role, Syntax};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymbolKind {
    /// `tree patrol`, `run patrol`
    Tree,
    /// `$health`
    Key,
    /// `tree travel speed=2`, `$speed`, `run travel speed=3`
    Parameter,
    /// `state chase`, `to chase`
    State,
    /// `@reload`
    Label,
    /// `on hit`, and after `send`, `receive` and `await`
    Signal,
    /// `claim door`
    Claim,
    /// `cooldown 2s name=shout`
    Cooldown,
    /// One of the game's tasks.
    Task,
    /// `use "other.bt"`
    File,
}

impl fmt::Display for SymbolKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A name in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// What it names. A parameter is a [`Key`](SymbolKind::Key) in the body of its tree.
    pub kind: SymbolKind,
    /// Without `$`, `@` or quotes.
    pub name: String,
    /// The name with any quotes, but without `$` or `@`.
    pub range: Range<usize>,
    /// Its line.
    pub line: usize,
    /// It brings the name into being, as `tree`, `key` and `state` do.
    pub is_definition: bool,
    pub(crate) spelling: Spelling,
}

/// The rule by which a name is written in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    Name,
    /// Before `=`.
    Setting,
    /// A value, which must not be read as a number.
    Word,
    /// After `$`.
    Key,
    /// ``$`@name` ``, which imported trees have for the entry's key.
    EntryKey,
}

pub(crate) fn find(syntax: &Syntax) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for (index, line) in syntax.lines().iter().enumerate() {
        let mut finder = Finder { syntax, line: index, mentions: &mut mentions };
        for part in &line.parts {
            match line.kind {
                LineKind::Use if part.role == Role::Argument => finder.word(SymbolKind::File, part, false),
                LineKind::Tree => finder.in_header(part),
                LineKind::Node(kind) => finder.in_node(kind, part),
                _ => {}
            }
        }
    }
    mentions
}

struct Finder<'a> {
    syntax: &'a Syntax,
    line: usize,
    mentions: &'a mut Vec<Mention>,
}

impl Finder<'_> {
    fn in_header(&mut self, part: &Part) {
        match (part.role, self.syntax.value(part)) {
            (Role::Name, _) => self.name(SymbolKind::Tree, part, true, Spelling::Name),
            (Role::Setting, _) => self.name(SymbolKind::Parameter, part, true, Spelling::Setting),
            (Role::Value, Some(Value::Key(name))) => {
                self.add(SymbolKind::Parameter, &name, part.value.start + 1..part.value.end, true, Spelling::Key);
            }
            (Role::Value, _) => self.word(SymbolKind::Parameter, part, true),
            _ => {}
        }
    }

    fn in_node(&mut self, kind: Kind, part: &Part) {
        let (syntax, line) = (self.syntax, self.line);
        let is_setting = |name| part.role == Role::Setting && syntax.name(part).eq_ignore_ascii_case(name);
        let builtin = syntax.lines()[line].builtin();
        let is_flag = || builtin.into_iter().flat_map(flags).any(|flag| syntax.is_word(part, flag));
        let is_subject = is_setting("name") || (part.role == Role::Value && !is_flag());
        match (kind, part.role) {
            (Kind::Condition | Kind::Instant | Kind::Action | Kind::Custom, Role::Head)
            | (Kind::Consider, Role::Name) => {
                self.name(SymbolKind::Task, part, false, Spelling::Name);
            }
            (Kind::Option | Kind::For, _) if is_setting("each") => self.word(SymbolKind::Task, part, false),
            (Kind::Run, Role::Name) => self.name(SymbolKind::Tree, part, false, Spelling::Name),
            (Kind::Run, Role::Setting) if is_argument(syntax, line, part) => {
                self.name(SymbolKind::Parameter, part, false, Spelling::Setting);
            }
            (Kind::On, Role::Name) => self.name(SymbolKind::Signal, part, false, Spelling::Name),
            (_, Role::Label) => self.name(SymbolKind::Label, part, kind != Kind::Refresh, Spelling::Name),
            (Kind::State | Kind::To, _) if is_subject => self.word(SymbolKind::State, part, kind == Kind::State),
            (Kind::Send | Kind::Receive | Kind::Await, _) if is_subject => self.word(SymbolKind::Signal, part, false),
            (Kind::Claim, _) if is_subject => self.word(SymbolKind::Claim, part, false),
            (Kind::Cooldown, _) if is_setting("name") => self.word(SymbolKind::Cooldown, part, false),
            _ => {}
        }
        if matches!(part.role, Role::Argument | Role::Expression | Role::Setting | Role::Value) {
            self.keys(part, kind == Kind::Key && part.role == Role::Argument);
        }
    }

    fn keys(&mut self, part: &Part, is_definition: bool) {
        let (text, value) = (self.syntax.text(), self.syntax.slice(&part.value));
        if part.role != Role::Expression && !value.starts_with(['$', '(']) {
            return;
        }
        for (written, token) in tokens::all(value) {
            let Token::Key(name) = token else { continue };
            let start = written.as_ptr().addr() - text.as_ptr().addr();
            let (name, spelling) =
                name.strip_prefix('@').map_or((&*name, Spelling::Key), |own| (own, Spelling::EntryKey));
            self.add(SymbolKind::Key, name, start + 1..start + written.len(), is_definition, spelling);
        }
    }

    fn name(&mut self, kind: SymbolKind, part: &Part, is_definition: bool, spelling: Spelling) {
        self.add(kind, &self.syntax.name(part), part.name.clone(), is_definition, spelling);
    }

    /// Where text is wanted, `3` and `true` are text too.
    fn word(&mut self, kind: SymbolKind, part: &Part, is_definition: bool) {
        let name = match self.syntax.value(part) {
            Some(Value::Text(name)) => name.to_string(),
            Some(Value::Int(_) | Value::Float(_) | Value::Bool(_) | Value::Duration(_))
                if matches!(kind, SymbolKind::State | SymbolKind::Claim | SymbolKind::Cooldown) =>
            {
                self.syntax.slice(&part.value).into()
            }
            _ => return,
        };
        self.add(kind, &name, part.value.clone(), is_definition, Spelling::Word);
    }

    fn add(&mut self, kind: SymbolKind, name: &str, range: Range<usize>, is_definition: bool, spelling: Spelling) {
        if !name.is_empty() {
            self.mentions.push(Mention { kind, name: name.into(), range, line: self.line, is_definition, spelling });
        }
    }
}

/// The words that are flags on a node's line.
pub(crate) fn flags(builtin: &Builtin) -> impl Iterator<Item = &'static str> + use<> {
    let settings = builtin.settings().iter();
    settings.filter(|spec| spec.value_type == ValueType::Bool).map(|spec| spec.name())
}

/// The setting that a line's parent takes from it: `weight` under `random`, and `cost` under `achieve`.
pub(crate) fn parents_setting(syntax: &Syntax, line: usize) -> Option<&'static str> {
    match syntax.lines()[syntax.lines()[line].parent?].node()? {
        Kind::Random => Some(WEIGHT.name()),
        Kind::Achieve => Some(COST.name()),
        _ => None,
    }
}

/// Whether a part of a `run` line is for the tree that it runs.
pub(crate) fn is_argument(syntax: &Syntax, line: usize, part: &Part) -> bool {
    match part.role {
        Role::Setting => {
            let name = syntax.name(part);
            let is_named = |own: &str| own.eq_ignore_ascii_case(&name);
            !parents_setting(syntax, line).is_some_and(is_named) && !RUN.iter().any(|flag| is_named(flag.name()))
        }
        Role::Value => !RUN.iter().any(|flag| syntax.is_word(part, flag.name())),
        _ => false,
    }
}
