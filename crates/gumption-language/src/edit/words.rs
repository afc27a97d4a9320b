//! One line as words that can be changed, with the spaces between them left as they are.

use std::fmt;

use gumption::{__private::read_line, Value, ValueType};
use gumption_script::{
    diagnostic::Source,
    value::quoting::{Name, unquote},
};

use crate::syntax::{LineKind, Role, read_value};

pub(super) fn kind_of(line: &str) -> LineKind {
    let source = Source::new("", line.into());
    read_line(&source, &source.text, false).0
}

/// A name or a title without its quotes.
pub(super) fn unquoted(word: &str) -> String {
    match word.starts_with(['`', '"']).then(|| unquote(word)) {
        Some(Ok((text, ""))) => text,
        _ => word.into(),
    }
}

#[derive(Clone)]
pub(super) struct Word {
    gap: String,
    pub role: Role,
    /// What stands before the value: `speed=` or `@`.
    lead: String,
    /// As it is written.
    pub value: String,
    /// The setting that it gives, even if it does not name it.
    pub key: Option<String>,
    /// It is a setting's name alone, which means `true`.
    pub is_flag: bool,
}

impl Word {
    pub(super) fn new(role: Role, value: impl ToString) -> Self {
        let lead = if role == Role::Label { "@" } else { "" };
        Self { gap: " ".into(), role, lead: lead.into(), value: value.to_string(), key: None, is_flag: false }
    }

    pub(super) fn setting(key: &str, value: &str) -> Self {
        let (role, lead) = match key.strip_prefix("meta.") {
            Some(name) => (Role::Property, format!("meta.{}=", Name(name))),
            None => (Role::Setting, format!("{}=", Name(key))),
        };
        Self { lead, key: Some(key.into()), ..Self::new(role, value) }
    }

    pub(super) fn flag(key: &str) -> Self {
        Self { key: Some(key.into()), is_flag: true, ..Self::new(Role::Value, key) }
    }

    pub(super) fn text(&self) -> String {
        format!("{}{}", self.lead, self.value)
    }

    /// The value that it gives its setting.
    pub(super) fn given(&self) -> &str {
        if self.is_flag { "true" } else { &self.value }
    }

    pub(super) fn is_readable(&self) -> bool {
        match self.role {
            Role::Unreadable => false,
            Role::Setting | Role::Property | Role::Value | Role::Argument => read_value(&self.value).is_ok(),
            _ => true,
        }
    }
}

#[derive(Clone)]
pub(super) struct Words {
    /// The head is the first, with the indent before it.
    pub all: Vec<Word>,
    /// The comment, with the space before it.
    pub tail: String,
    has_children: bool,
}

impl Words {
    /// After a keyword that is not reserved, `a and b` is an expression only over children.
    pub(super) fn read(line: &str, has_children: bool) -> Self {
        let source =
            Source::new("", if has_children { format!("{line}\n{}_", " ".repeat(line.len())) } else { line.into() });
        let (mut all, mut end) = (Vec::new(), 0);
        for part in read_line(&source, &source.text[..line.len()], true).1 {
            let name = || unquoted(&line[part.name.clone()]);
            let (start, key) = match part.role {
                Role::Comment | Role::Description => break,
                Role::Setting => (part.value.start, Some(name())),
                Role::Property => (part.value.start, Some(format!("meta.{}", name()))),
                Role::Label => (part.range.start + '@'.len_utf8(), None),
                _ => (part.range.start, None),
            };
            let [gap, lead, value] = [end..part.range.start, part.range.start..start, start..part.range.end]
                .map(|range| line[range].to_string());
            all.push(Word { gap, role: part.role, lead, value, key, is_flag: false });
            end = part.range.end;
        }
        Self { all, tail: line[end..].into(), has_children }
    }

    /// Finds the settings that bare words stand for: flags by their names, and the rest in the order of `positional`.
    pub(super) fn named(mut self, settings: &[gumption::SettingSpec], positional: &[String]) -> Self {
        for word in self.all.iter_mut().filter(|word| word.role == Role::Value) {
            let Ok(Value::Text(text)) = read_value(&word.value) else { continue };
            let mut flags = settings.iter().filter(|spec| *spec.value_type() == ValueType::Bool);
            if let Some(flag) = flags.find(|spec| spec.name().eq_ignore_ascii_case(&text)) {
                (word.key, word.is_flag) = (Some(flag.name().into()), true);
            }
        }
        let free: Vec<_> = positional.iter().filter(|key| self.setting(key).is_none()).collect();
        let bare = self.all.iter_mut().filter(|word| word.role == Role::Value && word.key.is_none());
        bare.zip(free).for_each(|(word, key)| word.key = Some(key.clone()));
        self
    }

    pub(super) fn head(&self) -> &str {
        self.all.first().map_or("", |head| &head.value)
    }

    pub(super) fn position(&self, role: Role) -> Option<usize> {
        self.all.iter().position(|word| word.role == role)
    }

    /// A name, a title or a label, without its quotes.
    pub(super) fn note(&self, role: Role) -> Option<String> {
        Some(unquoted(&self.all[self.position(role)?].value))
    }

    /// The word that gives a setting.
    pub(super) fn setting(&self, key: &str) -> Option<usize> {
        let find = |is_same: fn(&str, &str) -> bool| {
            self.all.iter().position(|word| word.key.as_ref().is_some_and(|own| is_same(own, key)))
        };
        find(|own, key| own == key).or_else(|| find(str::eq_ignore_ascii_case))
    }

    pub(super) fn value(&self, key: &str) -> Option<&str> {
        Some(self.all[self.setting(key)?].given())
    }

    /// Puts a word where the one at `index` is, or else after the others of its kind.
    pub(super) fn put(&mut self, index: Option<usize>, word: Word) {
        if let Some(index) = index {
            self.all[index] = Word { gap: self.all[index].gap.clone(), ..word };
            return;
        }
        let follows = |other: &Word| match word.role {
            Role::Title => false,
            Role::Label => other.role == Role::Title,
            _ => matches!(other.role, Role::Label | Role::Title),
        };
        let index = self.all.iter().position(follows).unwrap_or(self.all.len());
        self.all.insert(index, Word { gap: " ".into(), ..word });
    }

    /// Gives a setting a value that is spelt already, and keeps the form that it is written in if that can hold it.
    pub(super) fn set(&mut self, key: &str, value: &str, is_flag: bool) {
        let index = self.setting(key);
        match index.map(|index| &mut self.all[index]) {
            // Bare, text in double quotes would be the title.
            Some(word) if !word.is_flag && (word.role != Role::Value || !value.starts_with('"')) => {
                word.value = value.into();
            }
            _ if is_flag && value == "true" => self.put(index, Word::flag(key)),
            _ => self.put(index, Word::setting(key, value)),
        }
    }

    pub(super) fn remove(&mut self, index: usize) -> Word {
        let word = self.all.remove(index);
        if word.role == Role::Value && !word.is_flag {
            // A later bare value would slide into the gap.
            (index..self.all.len()).for_each(|later| self.spell_out(later));
        }
        word
    }

    pub(super) fn unset(&mut self, key: &str) -> Option<Word> {
        Some(self.remove(self.setting(key)?))
    }

    /// Writes a bare value with its setting's name.
    pub(super) fn spell_out(&mut self, index: usize) {
        if let Word { role: Role::Value, key: Some(key), is_flag: false, value, .. } = &self.all[index] {
            self.put(Some(index), Word::setting(key, value));
        }
    }

    pub(super) fn indented(mut self, indent: &str) -> Self {
        if let Some(head) = self.all.first_mut() {
            head.gap = indent.into();
        }
        self
    }

    /// Whether the engine would find these same words in the line, and the same comment.
    pub(super) fn reads_back(&self) -> bool {
        let again = Self::read(&self.to_string(), self.has_children);
        let unreadable = |words: &Self| words.all.iter().filter(|word| !word.is_readable()).count();
        again.all.iter().map(Word::text).eq(self.all.iter().map(Word::text)) && unreadable(&again) <= unreadable(self)
    }
}

impl fmt::Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.all.iter().try_for_each(|word| write!(f, "{}{}{}", word.gap, word.lead, word.value))?;
        f.write_str(&self.tail)
    }
}
