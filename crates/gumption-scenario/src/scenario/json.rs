//! JSON values that know their place in a file, so that an error can point at the one it is about.

use std::{collections::BTreeSet, fmt, rc::Rc};

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::{
    error::{Error, Result},
    source::{Location, Source},
};

#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    source: &'a Rc<Source>,
    text: &'a str,
}

/// A member of an object.
pub(super) struct Field<'a> {
    pub name: String,
    pub key: Json<'a>,
    pub value: Json<'a>,
}

impl<'a> Json<'a> {
    pub(super) fn parse(source: &'a Rc<Source>) -> Result<Self> {
        let raw: &RawValue = serde_json::from_str(&source.text).map_err(|error| {
            let lines_above = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let cause = error.to_string().replace(&format!(" at line {} column {}", error.line(), error.column()), "");
            let (before, rest) = source.text.split_at(source.text.floor_char_boundary(offset));
            let (offset, cause) = match before.trim_end().strip_suffix(',') {
                Some(before) if rest.starts_with(['}', ']']) => (before.len(), "remove this trailing comma"),
                _ if rest.starts_with("//") || rest.starts_with("/*") => (offset, "JSON has no comments"),
                _ => (offset, &*cause),
            };
            Error::at(&source.at(offset), format!("this is not valid JSON: {cause}"))
        })?;
        Ok(Self { source, text: raw.get() })
    }

    pub(super) fn location(self) -> Location {
        self.source.at(self.text.as_ptr().addr() - self.source.text.as_ptr().addr())
    }

    pub(super) fn error(self, message: impl Into<String>) -> Error {
        Error::at(&self.location(), message)
    }

    /// Reads a `T`, which `wanted` describes for the error.
    pub(super) fn read<T: Deserialize<'a>>(self, wanted: &str) -> Result<T> {
        serde_json::from_str(self.text).map_err(|_| self.error(format!("expected {wanted}")))
    }

    /// Reads a whole number that is not negative. Some writers spell `3` as `3.0`.
    pub(super) fn whole(self) -> Result<u64> {
        let digits = self.text.strip_suffix(".0").unwrap_or(self.text);
        Self { text: digits, ..self }.read("a whole number, 0 or more")
    }

    pub(super) fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    pub(super) fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    /// Reads a list, and each item with `read`.
    pub(super) fn list<T, C: FromIterator<T>>(self, read: impl FnMut(Self) -> Result<T>) -> Result<C> {
        self.read::<Vec<&RawValue>>("a list")?.into_iter().map(|raw| self.part(raw)).map(read).collect()
    }

    /// Reads an object whose keys are the user's own, and each value with `read`.
    pub(super) fn map<T, C: FromIterator<(String, T)>>(self, read: impl Fn(Self) -> Result<T>) -> Result<C> {
        self.fields()?.into_iter().map(|field| Ok((field.name, read(field.value)?))).collect()
    }

    /// An object's fields in file order.
    pub(super) fn fields(self) -> Result<Vec<Field<'a>>> {
        let mut seen = BTreeSet::new();
        let field = |(key, value)| {
            let (key, value) = (self.part(key), self.part(value));
            let name: String = key.read("a name")?;
            if !seen.insert(name.clone()) {
                return Err(key.error(format!("`{name}` is given twice")));
            }
            Ok(Field { name, key, value })
        };
        self.read::<Members<'a>>("an object")?.0.into_iter().map(field).collect()
    }

    /// Reads an object that may have these fields only. `owner` is what the error calls it.
    pub(super) fn object(self, owner: &str, known: &[&str]) -> Result<Object<'a>> {
        let fields = self.fields()?;
        match fields.iter().find(|field| !known.contains(&&*field.name)) {
            Some(Field { name, key, .. }) => {
                let all = format!("its fields are `{}`", known.join("`, `"));
                Err(key.error(format!("{owner} has no field `{name}`")).suggest_or(name, known.iter().copied(), all))
            }
            None => Ok(Object(fields)),
        }
    }

    fn part(self, raw: &'a RawValue) -> Self {
        Self { text: raw.get(), ..self }
    }
}

pub(super) struct Object<'a>(Vec<Field<'a>>);

impl<'a> Object<'a> {
    pub(super) fn get(&self, name: &str) -> Option<Json<'a>> {
        self.0.iter().find(|field| field.name == name).map(|field| field.value)
    }

    /// Reads a field with `read`, if it is there.
    pub(super) fn optional<T>(&self, name: &str, read: impl FnOnce(Json<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// The same for a field where `null` plainly means none. Elsewhere it is more likely a value that got lost.
    pub(super) fn nullable<T>(&self, name: &str, read: impl FnOnce(Json<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(name).filter(|value| value.text != "null").map(read).transpose()
    }
}

/// A map would hide a key that is given twice, and forget where each stands.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<std::result::Result<_, _>>().map(Self)
    }
}
