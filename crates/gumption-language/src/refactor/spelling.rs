//! Names as a user types them, and as a file must have them.

use gumption::Value;
use gumption_script::value::quoting::{Name, Quoted, is_plain_key, is_plain_name, unquote};

use super::{Result, refuse};
use crate::mention::{Spelling, SymbolKind};

/// The name that was meant, with or without its `$`, `@` or backticks.
pub(super) fn typed_name(kind: SymbolKind, typed: &str) -> Result<String> {
    let (typed, is_key) = (typed.trim(), matches!(kind, SymbolKind::Key | SymbolKind::Parameter));
    let mark = if is_key {
        "$"
    } else if kind == SymbolKind::Label {
        "@"
    } else {
        ""
    };
    let typed = typed.strip_prefix(mark).unwrap_or(typed);
    let name = match typed.starts_with('`').then(|| unquote(typed)) {
        Some(Ok((name, ""))) => name,
        _ => typed.into(),
    };
    match &*name {
        "" => refuse(format!("a {kind} needs a name")),
        _ if name.contains(char::is_control) => refuse("a name is one line of text"),
        _ if is_key && name.starts_with('@') => refuse(format!("the name of a {kind} cannot start with `@`")),
        _ => Ok(name),
    }
}

impl Spelling {
    pub(crate) fn spell(self, name: &str) -> String {
        let is_plain = match self {
            Self::Name => return Name(name).to_string(),
            Self::EntryKey => return Quoted('`', &format!("@{name}")).to_string(),
            Self::Setting => is_plain_name(name) && !name.starts_with("meta."),
            Self::Word => is_plain_name(name) && Value::from_word(name) == Ok(name.into()),
            Self::Key => is_plain_key(name),
        };
        if is_plain { name.into() } else { Quoted('`', name).to_string() }
    }
}

/// The name itself if it is free, and otherwise with the first number that makes it so: `aim_2`.
pub(super) fn fresh(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    std::iter::once(name.to_string()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
