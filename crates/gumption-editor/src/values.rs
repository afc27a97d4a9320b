//! Values as a user types them.

use std::time::Duration;

use gumption::{Blackboard, EntityId, Value};
use gumption_scenario::schema::to_json;
use serde_json::json;

use crate::error::{Error, Result};

/// What some text may mean, the plainest first: `7` is a number, unless its key holds an entity or text.
fn readings(text: &str) -> Vec<Value> {
    let text = text.trim();
    if let Some(quoted) = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        return vec![quoted.into()];
    }
    let coordinate = |part: &str| part.trim().parse().ok().filter(|part: &f32| part.is_finite());
    let vector = text.split(',').map(coordinate).collect::<Option<Vec<_>>>().and_then(|parts| parts.try_into().ok());
    let is_plain =
        |value: &Value| matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Duration(_));
    let entity = text.trim_start_matches('#').parse().ok().map(|id| EntityId(id).into());
    [text.parse().ok().filter(is_plain), vector.map(Value::Vector), entity, Some(text.into())]
        .into_iter()
        .flatten()
        .collect()
}

/// Text that [`readings`] takes back.
pub(crate) fn spell(value: &Value) -> String {
    match value {
        Value::Vector([x, y, z]) => format!("{x}, {y}, {z}"),
        Value::Entity(EntityId(id)) => format!("#{id}"),
        // A replay has only a placeholder for it, whose type would mislead.
        Value::Object(_) => "an object".into(),
        other => other.to_string(),
    }
}

/// The plainest reading, where no key says which is meant.
pub(crate) fn plain(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| readings(text).swap_remove(0))
}

/// A time with its unit, or a number of seconds.
pub(crate) fn duration(text: &str) -> Option<Duration> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    match format!("{}{unit}", number.trim_end()).parse() {
        Ok(Value::Duration(duration)) => Some(duration),
        _ => Duration::try_from_secs_f64(text.parse().ok()?).ok(),
    }
}

pub(crate) fn list(text: &str) -> Vec<Value> {
    text.split(',').filter_map(plain).collect()
}

/// Writes the first reading that the key can hold, and returns it as JSON.
pub(crate) fn write(board: &mut Blackboard<'_>, key: &str, text: &str) -> Result<serde_json::Value> {
    let written = if text.trim().is_empty() {
        board.clear(key).map(|()| json!(null))
    } else {
        let mut set = |value: &Value| board.set(key, value.clone()).map(|()| to_json(Some(value)));
        let readings = readings(text);
        set(&readings[0]).or_else(|refusal| readings[1..].iter().find_map(|other| set(other).ok()).ok_or(refusal))
    };
    written.map_err(|refusal| Error::new(refusal.to_string()))
}
