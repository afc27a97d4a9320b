//! Reads one line of a `.bt` file into a node.

use alloc::{borrow::Cow, format, string::String, vec::Vec};

use super::words::{Mistake, Word, Words};
use crate::{
    diagnostic::Source,
    tree::{Kind, NodeData, Setting, SettingSpec, Value, ValueType, catalog},
};

pub(super) struct Line<'a> {
    source: &'a Source,
    words: Words<'a>,
    pub node: NodeData,
    pub mistakes: Vec<Mistake<'a>>,
}

impl<'a> Line<'a> {
    /// Reads a node's line, whose first word is `head`.
    pub(super) fn node(source: &'a Source, head: Word<'a>, words: Words<'a>) -> Self {
        let mut line = Self::new(source, &head, words);
        let read = line.head(head);
        line.finish(read)
    }

    /// Reads a `tree` line, whose name and notes end up in `node`.
    pub(super) fn header(source: &'a Source, head: Word<'a>, words: Words<'a>) -> Self {
        let mut line = Self::new(source, &head, words);
        let read = line.name_after(head.text);
        line.finish(read)
    }

    fn new(source: &'a Source, head: &Word<'a>, words: Words<'a>) -> Self {
        let node = NodeData { span: Some(source.span_of(head.text)), ..NodeData::new(Kind::Invalid, "") };
        Self { source, words, node, mistakes: Vec::new() }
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
        if let Some(builtin) = catalog::by_keyword(text) {
            self.node.kind = builtin.kind;
            return if builtin.named { self.name_after(text) } else { Ok(()) };
        }
        self.node.kind = if word.strip_mark('?') {
            Kind::Condition
        } else if word.strip_mark('!') {
            Kind::Instant
        } else {
            Kind::Action
        };
        if word.quoted.is_none() && catalog::is_keyword(word.bare) {
            let (name, mark) = text.split_at(word.bare.len());
            return Err(Mistake::new(text, format!("`{name}` is a keyword, and cannot stand here"))
                .with_help(format!("to call a task of that name, put it in backticks: `{name}`{mark}")));
        }
        self.node.name = word.name()?.into();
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
            let (key, value) = (word.name()?, value.value()?);
            if is_property {
                self.node.notes_mut().properties.push((key, value));
            } else {
                self.node.settings.push(Setting { key: Some(self.spelling_of(key)), value, span: Some(span) });
            }
        } else if word.is_title() {
            if self.node.notes_mut().title.replace(word.text_in_quotes()?).is_some() {
                return Err(Mistake::new(text, "the node has a title already")
                    .with_help("give text to a setting as key=\"text\""));
            }
        } else if word.strip("@") {
            if self.node.notes_mut().label.replace(word.name()?).is_some() {
                return Err(Mistake::new(text, "the node has a label already"));
            }
        } else {
            let (key, value) = self.name_bare_value(word.value()?);
            self.node.settings.push(Setting { key, value, span: Some(self.source.span_of(text)) });
        }
        Ok(())
    }

    /// Finds the setting that a flag word or a bare value stands for, where the catalog knows.
    fn name_bare_value(&self, value: Value) -> (Option<Cow<'static, str>>, Value) {
        let Value::Text(word) = &value else {
            let positional = catalog::by_kind(self.node.kind).and_then(|builtin| builtin.positional);
            let free = |key: &&str| self.node.settings.iter().take(16).all(|given| given.key.as_deref() != Some(key));
            return (positional.filter(free).map(Cow::Borrowed), value);
        };
        match self.known_setting(word).filter(|spec| spec.value_type == ValueType::Bool) {
            Some(flag) => (Some(flag.name.clone()), Value::Bool(true)),
            None => (None, value),
        }
    }

    /// A key in the catalog's letter case, where the catalog knows it.
    fn spelling_of(&self, key: String) -> Cow<'static, str> {
        self.known_setting(&key).map_or(key.into(), |spec| spec.name.clone())
    }

    fn known_setting(&self, name: &str) -> Option<&'static SettingSpec> {
        let specs = match catalog::by_kind(self.node.kind) {
            Some(builtin) if self.node.kind.task().is_none() => builtin.settings,
            _ => core::slice::from_ref(&catalog::LOOSE),
        };
        specs.iter().find(|spec| spec.name.eq_ignore_ascii_case(name))
    }
}
