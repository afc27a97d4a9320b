//! What a request takes and gives.

use std::time::Duration;

use gumption::{Carryover, Diagnostic, EntityId, Fate, Position, Value};

use crate::{
    failure::{Failure, Result},
    objects::object_number,
};

/// A script's data, copied.
#[derive(Debug, Default)]
pub enum Data {
    /// No value.
    #[default]
    Nil,
    /// A truth value, a number, text, a duration, a vector or an entity.
    Value(Value),
    /// A file's contents.
    Bytes(Vec<u8>),
    /// Items in order.
    List(Vec<Data>),
    /// Items by name.
    Map(Vec<(String, Data)>),
}

impl Data {
    /// How deep a script's data may be, so that a cycle is refused.
    pub const MOST_LEVELS: usize = 64;

    pub(crate) fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    pub(crate) fn map<'a>(items: impl IntoIterator<Item = (&'a str, impl Into<Self>)>) -> Self {
        Self::Map(items.into_iter().map(|(name, item)| (name.into(), item.into())).collect())
    }

    /// A map with the fields of another as well.
    pub(crate) fn with(mut self, more: Self) -> Self {
        if let (Self::Map(own), Self::Map(more)) = (&mut self, more) {
            own.extend(more);
        }
        self
    }

    /// `what` is its name in an error.
    pub(crate) fn read<X: FromData>(self, what: &str) -> Result<X> {
        X::from_data(self).map_err(|(wanted, got)| format!("{what} must be {wanted}, but is {}", got.describe()).into())
    }

    fn describe(&self) -> String {
        match self {
            Self::Nil => "missing".into(),
            &Self::Value(Value::Entity(entity)) if object_number(entity).is_some() => "an object".into(),
            Self::Value(value) => value.to_string(),
            Self::Bytes(_) => "bytes that are not UTF-8 text".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) => "an object".into(),
        }
    }
}

/// A [`Data::Map`] of these fields.
macro_rules! fields {
    ($($name:ident: $item:expr),* $(,)?) => {
        $crate::data::Data::map([$((stringify!($name), $crate::data::Data::from($item))),*])
    };
}
pub(crate) use fields;

impl From<Value> for Data {
    fn from(value: Value) -> Self {
        match value {
            Value::Duration(span) => Self::Value(span.as_secs_f64().into()),
            Value::Range(ends) => Self::list(*ends),
            Value::Entity(entity) if object_number(entity) == Some(0) => Self::Nil,
            Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Text(_) | Value::Vector(_) | Value::Entity(_) => {
                Self::Value(value)
            }
            // One of a Rust game's own.
            Value::Object(_) => Self::Nil,
            written => Self::Value(written.to_string().into()),
        }
    }
}

macro_rules! from_value {
    ($($Plain:ty),+) => {$(
        impl From<$Plain> for Data {
            fn from(plain: $Plain) -> Self {
                Value::from(plain).into()
            }
        }
    )+};
}

from_value!(bool, u32, f64, &str, String, Duration, EntityId);

impl From<usize> for Data {
    fn from(count: usize) -> Self {
        Self::Value(Value::Int(count as i64))
    }
}

impl From<()> for Data {
    fn from((): ()) -> Self {
        Self::Nil
    }
}

impl From<&Value> for Data {
    fn from(value: &Value) -> Self {
        value.clone().into()
    }
}

impl<X: Into<Self>> From<Option<X>> for Data {
    fn from(item: Option<X>) -> Self {
        item.map_or(Self::Nil, Into::into)
    }
}

impl From<&Diagnostic> for Data {
    fn from(problem: &Diagnostic) -> Self {
        let place = problem.position();
        fields! {
            message: problem.message(),
            help: problem.help(),
            severity: format!("{:?}", problem.severity()).to_lowercase(),
            file: place.map(Position::file),
            line: place.map(Position::line),
            column: place.map(Position::column),
        }
    }
}

impl From<Failure> for Data {
    fn from(failure: Failure) -> Self {
        fields! { problems: Self::list(&failure.problems), message: failure.message }
    }
}

impl From<&Carryover> for Data {
    fn from(report: &Carryover) -> Self {
        // A script shares its blackboards again by itself, and an agent that is left with none has a fault.
        let is_lost = |&(fate, what, _): &_| fate != Fate::Kept && what != Carryover::NEEDS_BOARD;
        let line = |(fate, what, _)| format!("{}: {what}", format!("{fate:?}").to_lowercase());
        Self::list(report.items().filter(is_lost).map(line))
    }
}

/// What was wanted, and what came.
type Mismatch = (&'static str, Data);

pub(crate) trait FromData: Sized {
    fn from_data(data: Data) -> std::result::Result<Self, Mismatch>;
}

macro_rules! from_data {
    ($($Wanted:ty, $wanted:literal: $($pattern:pat $(if $guard:expr)? => $result:expr),+;)+) => {$(
        impl FromData for $Wanted {
            fn from_data(data: Data) -> std::result::Result<Self, Mismatch> {
                match data {
                    $($pattern $(if $guard)? => Ok($result),)+
                    other => Err(($wanted, other)),
                }
            }
        }
    )+};
}

from_data! {
    bool, "true or false": Data::Value(Value::Bool(truth)) => truth;
    f64, "a number": Data::Value(Value::Float(number)) => number, Data::Value(Value::Int(number)) => number as f64;
    u64, "a whole number from 0": Data::Value(Value::Int(number @ 0..)) => number as u64,
        Data::Value(Value::Float(number)) if number as u64 as f64 == number => number as u64;
    u32, "a whole number from 0 to 4294967295": Data::Value(Value::Int(number @ 0..=0xffff_ffff)) => number as u32,
        Data::Value(Value::Float(number)) if f64::from(number as u32) == number => number as u32;
    Duration, "a number of seconds from 0": Data::Value(Value::Duration(span)) => span,
        Data::Value(Value::Int(seconds @ 0..)) => Duration::from_secs(seconds as u64),
        Data::Value(Value::Float(seconds)) if seconds >= 0.0 => Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    String, "text": Data::Value(Value::Text(text)) => text.to_string();
    Bytes, "bytes or text": Data::Bytes(bytes) => Bytes(bytes), Data::Value(Value::Text(text)) => Bytes(text.as_bytes().into());
    Value, "a value": Data::Value(value) => value;
    EntityId, "an entity": Data::Value(Value::Entity(entity)) => entity;
    // Lua has one sort of table, so an empty one is either.
    Fields, "an object": Data::Map(fields) => Fields(fields), Data::Nil => Fields(Vec::new()),
        Data::List(ref items) if items.is_empty() => Fields(Vec::new());
}

impl FromData for Data {
    fn from_data(data: Data) -> std::result::Result<Self, Mismatch> {
        Ok(data)
    }
}

impl<X: FromData> FromData for Option<X> {
    fn from_data(data: Data) -> std::result::Result<Self, Mismatch> {
        if let Data::Nil = data { Ok(None) } else { X::from_data(data).map(Some) }
    }
}

impl<X: FromData> FromData for Vec<X> {
    fn from_data(data: Data) -> std::result::Result<Self, Mismatch> {
        match data {
            Data::List(items) => items.into_iter().map(X::from_data).collect(),
            Data::Nil => Ok(Self::new()),
            other => Err(("a list", other)),
        }
    }
}

impl<A: FromData, B: FromData> FromData for (A, B) {
    fn from_data(data: Data) -> std::result::Result<Self, Mismatch> {
        let mut items = Vec::<Data>::from_data(data)?.into_iter();
        Ok((A::from_data(items.next().unwrap_or_default())?, B::from_data(items.next().unwrap_or_default())?))
    }
}

pub(crate) struct Bytes(pub Vec<u8>);

/// A request's arguments, from the first.
pub(crate) struct Arguments(pub std::vec::IntoIter<Data>);

impl Arguments {
    pub(crate) fn take<X: FromData>(&mut self, what: &str) -> Result<X> {
        self.0.next().unwrap_or_default().read(what)
    }
}

/// Options by name.
pub(crate) struct Fields(pub Vec<(String, Data)>);

impl Fields {
    pub(crate) fn take<X: FromData>(&mut self, name: &str) -> Result<X> {
        let index = self.0.iter().position(|(own, _)| own == name);
        index.map(|index| self.0.remove(index).1).unwrap_or_default().read(&format!("`{name}`"))
    }

    pub(crate) fn flag(&mut self, name: &str) -> Result<bool> {
        Ok(self.take::<Option<bool>>(name)?.unwrap_or_default())
    }

    /// Refuses those that nobody has taken, which are misspelt.
    pub(crate) fn finish(self) -> Result<()> {
        self.0.first().map_or(Ok(()), |(name, _)| Err(format!("there is no option `{name}`").into()))
    }
}
