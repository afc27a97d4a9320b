//! JSON values that know where they stand in their file.

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::fmt;

use gumption_script::{
    diagnostic::{Diagnostic, Source, Span},
    value::Value,
};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::limits;

/// A value that is read one level at a time, so nesting costs no stack.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    source: &'a Arc<Source>,
    text: &'a str,
}

/// An object's fields, in file order.
pub(crate) struct Object<'a> {
    pub json: Json<'a>,
    pub fields: Vec<(String, Json<'a>)>,
}

impl<'a> Json<'a> {
    pub(crate) fn parse(source: &'a Arc<Source>) -> Result<Self, Diagnostic> {
        let file = Self { source, text: &source.text };
        file.read::<&RawValue>().map(|raw| file.part(raw)).map_err(|error| {
            let text = &source.text;
            let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let (before, rest) = text.split_at(text.floor_char_boundary(line_start + error.column().saturating_sub(1)));
            let message = format!("{error}");
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let (before, cause) = match before.trim_end().strip_suffix(',') {
                _ if error.is_eof() => (before, "the file ends too soon"),
                Some(before) if rest.starts_with(['}', ']']) => (before, "remove this trailing comma"),
                _ if rest.starts_with("//") || rest.starts_with("/*") => (before, "JSON has no comments"),
                _ => (before, cause),
            };
            let start = before.len() as u32;
            Diagnostic::error(format!("this is not valid JSON: {cause}"))
                .at(source.position(Span { start, end: start }))
        })
    }

    fn part(self, raw: &'a RawValue) -> Self {
        Self { text: raw.get(), ..self }
    }

    fn read<T: Deserialize<'a>>(self) -> serde_json::Result<T> {
        serde_json::from_str(self.text)
    }

    /// Reads this as a `T`, which `what` describes for the error.
    pub(crate) fn expect<T: Deserialize<'a>>(self, what: &str) -> Result<T, Diagnostic> {
        self.read().map_err(|_| self.error(format!("expected {what} here")))
    }

    pub(crate) fn span(self) -> Span {
        self.source.span_of(self.text)
    }

    pub(crate) fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.position(self.span()))
    }

    pub(crate) fn warning(self, message: impl Into<String>) -> Diagnostic {
        self.error(message).error_if(false)
    }

    pub(crate) fn is_null(self) -> bool {
        self.text == "null"
    }

    fn is_empty(self, open: char, close: char) -> bool {
        self.text.strip_prefix(open).is_some_and(|rest| rest.trim_start().starts_with(close))
    }

    pub(crate) fn object(self) -> Result<Object<'a>, Diagnostic> {
        // Lua and PHP write an empty object as an empty list.
        let Fields(fields) = if self.is_empty('[', ']') { Fields(Vec::new()) } else { self.expect("an object")? };
        Ok(Object { json: self, fields: fields.into_iter().map(|(key, raw)| (key, self.part(raw))).collect() })
    }

    pub(crate) fn list(self) -> Result<Vec<Self>, Diagnostic> {
        let items: Vec<&RawValue> = if self.is_empty('{', '}') { Vec::new() } else { self.expect("a list")? };
        Ok(items.into_iter().map(|raw| self.part(raw)).collect())
    }

    pub(crate) fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    /// This object and all that are nested in lists called `key`, in file order, each with the index of its parent.
    ///
    /// It takes one pass, where reading level by level would take one for each.
    pub(crate) fn flatten(self, key: &str) -> Result<Vec<(Object<'a>, Option<usize>)>, Diagnostic> {
        let (mut objects, mut open, mut is_in_list) = (Vec::<(Object<'_>, _)>::new(), None, true);
        let mut rest = self;
        loop {
            match (open, rest.text.chars().next()) {
                (_, Some('{')) if is_in_list && objects.len() < limits::NODES as usize => {
                    objects.push((Object { json: Self { text: &rest.text[..1], ..rest }, fields: Vec::new() }, open));
                    (open, is_in_list) = (Some(objects.len() - 1), false);
                }
                (_, Some('{')) if is_in_list => {
                    return Err(rest.take()?.error(super::errors::too_many_nodes().message()));
                }
                (_, Some(']')) => is_in_list = false,
                (Some(index), Some('}')) if objects[index].1.is_none() => return Ok(objects),
                (Some(index), Some('}')) => (open, is_in_list) = (objects[index].1, true),
                (Some(index), _) if !is_in_list => {
                    let name = rest.take()?.text()?;
                    is_in_list = name == key && rest.text.starts_with('[');
                    if !is_in_list {
                        objects[index].0.fields.push((name, rest.take()?));
                        continue;
                    }
                }
                _ => return Err(rest.take()?.error("expected an object here")),
            }
            rest.skip(1);
        }
    }

    /// Moves past some bytes, and the separators after them. The file is known to be valid.
    fn skip(&mut self, bytes: usize) {
        self.text = self.text[bytes..].trim_start_matches([' ', '\t', '\n', '\r', ',', ':']);
    }

    /// Moves past the value that the text starts with.
    fn take(&mut self) -> Result<Self, Diagnostic> {
        let raw = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(self.text));
        let value = self.part(raw.map_err(|_| self.error("expected a value here"))?);
        self.skip(value.text.len());
        Ok(value)
    }

    /// A string, or a number as it is written.
    pub(crate) fn text(self) -> Result<String, Diagnostic> {
        if self.text.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            Ok(self.text.into())
        } else {
            self.expect("text")
        }
    }

    /// Lists, objects and `null` have no value of their own, and are kept as their text.
    pub(crate) fn value(self) -> Value {
        match self.text.as_bytes().first() {
            Some(b'"') => self.read::<String>().map(Value::from).ok(),
            _ => Value::from_word(self.text).ok().filter(|value| !matches!(value, Value::Range(_))),
        }
        .unwrap_or_else(|| self.text.into())
    }
}

impl<'a> Object<'a> {
    /// A field that is there and not `null`. Of two with one name the last counts, as in JavaScript.
    pub(crate) fn get(&self, key: &str) -> Option<Json<'a>> {
        self.fields.iter().rfind(|(name, _)| name == key).map(|&(_, json)| json).filter(|json| !json.is_null())
    }

    pub(crate) fn require(&self, key: &str) -> Result<Json<'a>, Diagnostic> {
        self.get(key).ok_or_else(|| self.json.error(format!("this object has no `{key}`")))
    }

    /// A field's text, unless it is missing or empty.
    pub(crate) fn text(&self, key: &str) -> Result<Option<String>, Diagnostic> {
        Ok(self.get(key).map(Json::text).transpose()?.filter(|text| !text.is_empty()))
    }

    /// A field's items; none if it is missing.
    pub(crate) fn list(&self, key: &str) -> Result<Vec<Json<'a>>, Diagnostic> {
        self.get(key).map_or(Ok(Vec::new()), Json::list)
    }

    /// A field's own fields; none if it is missing.
    pub(crate) fn entries(&self, key: &str) -> Result<Vec<(String, Json<'a>)>, Diagnostic> {
        self.get(key).map_or(Ok(Vec::new()), |json| Ok(json.object()?.fields))
    }
}

struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
