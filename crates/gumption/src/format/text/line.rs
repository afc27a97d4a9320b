//! Reads one line of a `.bt` file into a node.

use alloc::{borrow::Cow, format, string::String, vec::Vec};

use gumption_nodes::{Kind, api::Head, compat::LOOSE, custom};
use gumption_script::{
    diagnostic::Source,
    value::{SettingSpec, Value, ValueType, tokens::is_operator_word},
};

use super::{
    part::{Part, Role},
    words::{Mistake, Word, Words},
};
use crate::{
    catalog::{self, Builtin},
    tree::{NodeData, Setting},
};

pub(super) struct Line<'a> {
    source: &'a Source,
    words: Words<'a>,
    pub node: NodeData,
    pub mistakes: Vec<Mistake<'a>>,
    /// Where its parts stand, if that was asked for.
    pub parts: Option<Vec<Part>>,
}

impl<'a> Line<'a> {
    /// Reads a node's line, whose first word is `head`.
    pub(super) fn node(source: &'a Source, head: Word<'a>, words: Words<'a>, lists_parts: bool) -> Self {
        let (text, rest) = (head.text, words.0);
        let mut line = Self::new(source, text, words, lists_parts);
        let read = line.head(head);
        let task = line.finish(read);
        let builtin = catalog::by_later_keyword(text).filter(|builtin| builtin.spec.head == Head::Expression);
        let Some(builtin) = builtin.filter(|&builtin| Words(rest).has_formula(builtin) && !task.is_plain_task(text))
        else {
            return task;
        };
        let mut line = Self::new(source, text, Words(rest), lists_parts);
        line.node.kind = builtin.kind();
        let read = line.after_keyword(builtin, text);
        line.finish(read)
    }

    /// Whether a line that starts with a later keyword reads well as a game's own task, as it did before there was one.
    fn is_plain_task(&self, head: &str) -> bool {
        let is_word =
            |setting: &Setting| setting.key.is_none() && setting.value.as_text().is_some_and(is_operator_word);
        let is_sign = |setting: &Setting| matches!(setting.key.as_deref(), Some("-" | "/"));
        let joins = self.node.settings.iter().any(is_word) && self.has_children(head);
        self.mistakes.is_empty() && !joins && !self.node.settings.iter().any(is_sign)
    }

    fn has_children(&self, head: &str) -> bool {
        let (before, after) = self.source.text.split_at(self.source.span_of(head).start as usize);
        let next = after.lines().skip(1).find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
        next.is_some_and(|line| line.len() - line.trim_start().len() > before.rsplit('\n').next().map_or(0, str::len))
    }

    /// Reads a `tree` line, whose name and notes end up in `node`.
    pub(super) fn header(source: &'a Source, head: Word<'a>, words: Words<'a>, lists_parts: bool) -> Self {
        let mut line = Self::new(source, head.text, words, lists_parts);
        let read = line.name_after(head.text);
        line.finish(read)
    }

    fn new(source: &'a Source, head: &'a str, words: Words<'a>, lists_parts: bool) -> Self {
        let node = NodeData { span: Some(source.span_of(head)), ..NodeData::new(Kind::Invalid, "") };
        let mut line = Self { source, words, node, mistakes: Vec::new(), parts: lists_parts.then(Vec::new) };
        line.list(Role::Head, head, head.strip_suffix(['?', '!']).unwrap_or(head), "");
        line
    }

    /// Notes the part that starts with `first`. It has an empty name or value where it has none.
    fn list(&mut self, role: Role, first: &'a str, name: &'a str, value: &'a str) {
        if let Some(parts) = &mut self.parts {
            parts.push(Part::new(self.source, role, first, name, value));
        }
    }

    /// Reads the rest of the line, going on past mistakes so that all are found.
    fn finish(mut self, head: Result<(), Mistake<'a>>) -> Self {
        self.mistakes.extend(head.err());
        while let Some(word) = self.words.next().transpose() {
            let read = word.and_then(|word| self.item(word));
            self.mistakes.extend(read.err());
        }
        self.node.settings.shrink_to_fit();
        self
    }

    fn head(&mut self, mut word: Word<'a>) -> Result<(), Mistake<'a>> {
        let text = word.text;
        if let Some(builtin) = catalog::by_reserved_word(text) {
            self.node.kind = builtin.kind();
            return self.after_keyword(builtin, text);
        }
        self.node.kind = if word.strip_mark('?') {
            Kind::Condition
        } else if word.strip_mark('!') {
            Kind::Instant
        } else {
            Kind::Action
        };
        if word.quoted.is_none() && catalog::is_reserved(word.bare) {
            let (name, mark) = text.split_at(word.bare.len());
            return Err(Mistake::new(text, format!("`{name}` is a keyword, and cannot stand here"))
                .with_help(format!("to call a task of that name, put it in backticks: `{name}`{mark}"))
                .meaning(format!("`{name}`{mark}")));
        }
        self.node.name = word.name()?.into();
        Ok(())
    }

    fn after_keyword(&mut self, builtin: &Builtin, keyword: &'a str) -> Result<(), Mistake<'a>> {
        let missing = |what| Mistake::new(keyword, format!("`{keyword}` needs {what}"));
        let (text, value) = match builtin.spec.head {
            Head::Nothing => return Ok(()),
            Head::Name => return self.name_after(keyword),
            Head::NameOrValue if !self.words.0.trim_start().starts_with(['$', '(', '<']) => {
                return self.name_after(keyword);
            }
            Head::Value | Head::NameOrValue => {
                let word = self
                    .words
                    .next()?
                    .ok_or_else(|| missing(if builtin.kind() == Kind::Case { "a value" } else { "a `$key`" }))?;
                self.list(Role::Argument, word.text, "", word.text);
                (word.text, word.value()?)
            }
            Head::Expression => {
                while let Some(flag) = self.words.flag_of(builtin) {
                    self.item(flag)?;
                }
                match self.words.expression()? {
                    "" => return Err(missing("an expression")),
                    text => {
                        self.list(Role::Expression, text, "", text);
                        (text, Value::Expression(text.into()))
                    }
                }
            }
        };
        self.node.settings.push(Setting {
            key: builtin.positional().map(Cow::Borrowed),
            value,
            span: Some(self.source.span_of(text)),
        });
        Ok(())
    }

    fn name_after(&mut self, keyword: &'a str) -> Result<(), Mistake<'a>> {
        let missing = || Mistake::new(keyword, format!("`{keyword}` needs a name"));
        let word = self.words.next()?.ok_or_else(missing)?;
        if self.words.equals() {
            self.words.next()?;
            return Err(missing());
        }
        self.node.span = Some(self.source.span_of(word.text));
        self.list(Role::Name, word.text, word.text, "");
        self.node.name = word.name()?.into();
        Ok(())
    }

    fn item(&mut self, mut word: Word<'a>) -> Result<(), Mistake<'a>> {
        let text = word.text;
        if self.words.equals() {
            let value = self.words.next()?.ok_or_else(|| Mistake::new(text, format!("`{text}=` has no value")))?;
            if self.words.equals() {
                self.words.next()?;
                return Err(Mistake::new(text, format!("`{text}=` has no value")));
            }
            let mut span = self.source.span_of(text);
            span.end = self.source.span_of(value.text).end;
            let is_property = word.strip("meta.");
            match text.strip_prefix("meta.") {
                Some(name) => self.list(Role::Property, text, name, value.text),
                None => self.list(Role::Setting, text, text, value.text),
            }
            let (key, value) = (word.name()?, if is_property { value.value() } else { self.setting_value(value) }?);
            if is_property {
                self.node.notes_mut().properties.push((key, value));
            } else {
                self.node.settings.push(Setting { key: Some(self.spelling_of(key)), value, span: Some(span) });
            }
        } else if word.is_title() {
            self.list(Role::Title, text, "", text);
            if self.node.notes_mut().title.replace(word.text_in_quotes()?).is_some() {
                return Err(Mistake::new(text, "the node has a title already")
                    .with_help("give text to a setting as key=\"text\""));
            }
        } else if word.strip("@") {
            self.list(Role::Label, text, &text[1..], "");
            if self.node.notes_mut().label.replace(word.name()?).is_some() {
                return Err(Mistake::new(text, "the node has a label already"));
            }
        } else {
            self.list(Role::Value, text, "", text);
            let (key, value) = self.name_bare_value(self.setting_value(word)?);
            self.node.settings.push(Setting { key, value, span: Some(self.source.span_of(text)) });
        }
        Ok(())
    }

    /// A task's `007` is text, which serves as a number too. As a number it would lose its zeros in any other format.
    fn setting_value(&self, word: Word<'a>) -> Result<Value, Mistake<'a>> {
        let is_task = matches!(self.node.kind, Kind::Condition | Kind::Instant | Kind::Action);
        let is_padded =
            word.text.len() > 1 && word.text.starts_with('0') && word.text.bytes().all(|c| c.is_ascii_digit());
        if is_task && is_padded { Ok(word.text.into()) } else { word.value() }
    }

    /// Finds the setting that a flag word or a bare value stands for, where the catalog knows.
    fn name_bare_value(&self, value: Value) -> (Option<Cow<'static, str>>, Value) {
        let Value::Text(word) = &value else {
            let positional = catalog::by_kind(self.node.kind)
                .filter(|builtin| builtin.spec.head == Head::Nothing)
                .and_then(|builtin| builtin.positional());
            let free = |key: &&str| self.node.settings.iter().take(16).all(|given| given.key.as_deref() != Some(key));
            return (positional.filter(free).map(Cow::Borrowed), value);
        };
        match self.known_setting(word).filter(|spec| spec.value_type == ValueType::Bool) {
            Some(flag) => (Some(flag.name.clone()), Value::Bool(true)),
            None if self.node.kind == Kind::Key => (Some("type".into()), value),
            None => (None, value),
        }
    }

    /// A key in the catalog's letter case, where the catalog knows it.
    fn spelling_of(&self, key: String) -> Cow<'static, str> {
        self.known_setting(&key).map_or(key.into(), |spec| spec.name.clone())
    }

    fn known_setting(&self, name: &str) -> Option<&'static SettingSpec> {
        let specs = catalog::settings_of(self.node.kind);
        specs.iter().chain([&LOOSE]).find(|spec| spec.name.eq_ignore_ascii_case(name))
    }
}

/// A task's line has turned out to have children, so `reactive` and `memory` on it are flags.
pub(super) fn make_custom(node: &mut NodeData) {
    node.kind = Kind::Custom;
    for setting in node.settings.iter_mut().filter(|setting| setting.key.is_none()) {
        let is_named =
            |flag: &&SettingSpec| setting.value.as_text().is_some_and(|word| flag.name.eq_ignore_ascii_case(word));
        if let Some(flag) = custom::SETTINGS.iter().find(is_named) {
            (setting.key, setting.value) = (Some(flag.name.clone()), true.into());
        }
    }
}
