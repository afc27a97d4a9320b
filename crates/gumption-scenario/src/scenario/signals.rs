//! The signals that a scenario sends to its agent, and those that it expects of it.

use gumption::{Recipient, Signal, Value};
use serde::{Serialize, Serializer};
use serde_json::json;

use super::{json::Json, keys};
use crate::{datum::Datum, error::Result, schema::to_json, source::Location};

/// An item of `signals` or of `sent`: a name, or an object that says more.
pub(super) struct GivenSignal {
    pub name: String,
    value: Option<Datum>,
    to: Option<Datum>,
    pub location: Location,
}

impl GivenSignal {
    pub(super) fn read_incoming(json: Json<'_>) -> Result<Self> {
        Self::read(json, &["name", "value"])
    }

    pub(super) fn read_sent(json: Json<'_>) -> Result<Self> {
        Self::read(json, &["name", "value", "to"])
    }

    fn read(json: Json<'_>, known: &[&str]) -> Result<Self> {
        let (read_name, location) = (|json: Json<'_>| json.read("the name of a signal"), json.location());
        if !json.is_object() {
            return Ok(Self { name: read_name(json)?, value: None, to: None, location });
        }
        let fields = json.object("a signal", known)?;
        let name = fields.optional("name", read_name)?.ok_or_else(|| json.error("a signal needs the field `name`"))?;
        Ok(Self {
            name,
            value: fields.optional("value", keys::datum)?,
            to: fields.optional("to", recipient)?,
            location,
        })
    }

    pub(super) fn value(&self) -> Option<Value> {
        self.value.as_ref()?.plainest().cloned()
    }

    /// Whether all that it says is true of one that was sent.
    pub(super) fn is(&self, sent: &SentSignal) -> bool {
        self.name == sent.name
            && self.value.as_ref().is_none_or(|value| value.is(sent.value.as_ref()))
            && self.to.as_ref().is_none_or(|to| to.is(Some(&sent.to)))
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        let more = [("value", &self.value), ("to", &self.to)].into_iter();
        let more: Vec<_> =
            more.filter_map(|(field, given)| Some((field, to_json(given.as_ref()?.plainest())))).collect();
        if more.is_empty() { json!(self.name) } else { more.into_iter().chain([("name", json!(self.name))]).collect() }
    }
}

fn recipient(json: Json<'_>) -> Result<Datum> {
    let is_recipient = |datum: &Datum| match datum.plainest() {
        Some(Value::Text(word)) => [SELF, SQUAD].contains(&&**word),
        other => matches!(other, Some(Value::Entity(_) | Value::Int(0..))),
    };
    let wanted = || json.error(r#"expected "self", "squad" or an entity, such as {"entity": 7}"#);
    keys::datum(json).ok().filter(is_recipient).ok_or_else(wanted)
}

const SELF: &str = "self";
const SQUAD: &str = "squad";

/// A signal that the agent has sent.
pub(super) struct SentSignal {
    name: String,
    value: Option<Value>,
    to: Value,
}

impl SentSignal {
    pub(super) fn to_json(&self) -> serde_json::Value {
        let value = self.value.as_ref().map(|value| ("value", to_json(Some(value))));
        [("name", json!(self.name)), ("to", to_json(Some(&self.to)))].into_iter().chain(value).collect()
    }
}

impl From<&Signal> for SentSignal {
    fn from(signal: &Signal) -> Self {
        let to = match signal.to() {
            Recipient::Entity(entity) => entity.into(),
            Recipient::Squad => SQUAD.into(),
            _ => SELF.into(),
        };
        Self { name: signal.name().into(), value: signal.value().cloned(), to }
    }
}

impl Serialize for SentSignal {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
