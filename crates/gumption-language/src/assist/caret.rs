//! Works out what is being typed at a caret.

use gumption_script::value::quoting::{is_plain_key, is_plain_name};

use crate::syntax::{LineKind, Role, Syntax};

/// What belongs at a caret.
#[derive(Debug)]
pub(super) enum Slot {
    /// The first word of a line.
    Head,
    /// What must follow a keyword, as after `run`.
    Argument,
    /// A setting's name, a flag or a bare value.
    Item,
    /// The value of the setting with this name.
    Setting(String),
    /// The value of the property with this name.
    Property(String),
    Expression,
    Key,
    Label,
    /// A `use` line's path, whose opening quote may be there already.
    Path {
        is_quoted: bool,
    },
}

/// Where the word that ends at the caret starts, and what it is to be. `None` in a comment or in text.
pub(super) fn slot_at(syntax: &Syntax, caret: usize) -> Option<(usize, Slot)> {
    let line = &syntax.lines()[syntax.line_at(caret)];
    let typed = syntax.text().get(line.range.start..caret).filter(|_| caret <= line.range.end)?;
    let (before, slot) = match typed.split_once('"') {
        Some((keyword, path)) if line.kind == LineKind::Use && !path.contains('"') && !keyword.contains('#') => {
            (&typed[..=keyword.len()], Slot::Path { is_quoted: true })
        }
        _ => word_slot(typed)?,
    };
    Some((line.range.start + before.len(), slot))
}

fn word_slot(typed: &str) -> Option<(&str, Slot)> {
    let is_in_backticks = typed.matches('`').count() % 2 == 1;
    let before_word = |is_plain: fn(&str) -> bool| match typed.rfind('`') {
        Some(backtick) if is_in_backticks => &typed[..backtick],
        _ => typed.trim_end_matches(|c: char| is_plain(c.encode_utf8(&mut [0; 4]))),
    };
    let (before_key, before_name) = (before_word(is_plain_key), before_word(is_plain_name));
    if let Some(before) = before_key.strip_suffix('$') {
        return read_with(before, "$x").map(|_| (before, Slot::Key));
    }
    if let Some(before) = before_name.strip_suffix('@') {
        return read_with(before, "@x").map(|_| (before, Slot::Label));
    }
    Some(match read_with(before_name, "x")? {
        Slot::Expression => (before_key, Slot::Expression),
        slot => (before_name, slot),
    })
}

/// Has the engine read the line so far with a stand-in for the word, and tells what it took that for.
fn read_with(before: &str, word: &str) -> Option<Slot> {
    let open_brackets = before.matches('(').count().saturating_sub(before.matches(')').count());
    let syntax = Syntax::new([before, word, &")".repeat(open_brackets)].concat());
    let line = &syntax.lines()[0];
    let part = line.parts.iter().find(|part| part.range.contains(&before.len()))?;
    let starts_word = part.range.start == before.len() || part.value.start == before.len();
    Some(match part.role {
        Role::Expression => Slot::Expression,
        Role::Argument | Role::Setting | Role::Value if syntax.slice(&part.value).starts_with('(') => Slot::Expression,
        _ if !starts_word => return None,
        Role::Head => Slot::Head,
        Role::Argument if line.kind == LineKind::Use => Slot::Path { is_quoted: false },
        Role::Name | Role::Argument => Slot::Argument,
        Role::Value | Role::Label => Slot::Item,
        Role::Setting => Slot::Setting(syntax.name(part)),
        Role::Property => Slot::Property(syntax.name(part)),
        Role::Title | Role::Comment | Role::Description | Role::Unreadable => return None,
    })
}
