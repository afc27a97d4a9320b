//! The settings that a tick must give a task.

use std::collections::BTreeMap;

use super::{
    json::{Field, Json},
    keys::KeyValue,
    outcome::keys_to_json,
};
use crate::{
    error::{Error, Result},
    record::Keys,
    schema::to_json,
    source::Location,
};

pub(super) struct ExpectedSettings {
    task: String,
    location: Location,
    calls: Calls,
}

enum Calls {
    /// There is at least one, and all have these.
    Every(Vec<KeyValue>),
    /// One item for each, in order.
    Each(Vec<Vec<KeyValue>>),
}

impl ExpectedSettings {
    pub(super) fn read_all(json: Json<'_>) -> Result<Vec<Self>> {
        let read = |Field { name, key, value }| {
            let calls = if value.is_list() {
                Calls::Each(value.list(KeyValue::read_all)?)
            } else {
                Calls::Every(KeyValue::read_all(value)?)
            };
            Ok(Self { task: name, location: key.location(), calls })
        };
        json.fields()?.into_iter().map(read).collect()
    }

    /// `given` has the calls of each task in the tick.
    pub(super) fn compare(&self, tick: usize, given: &BTreeMap<String, Vec<Keys>>) -> Result<()> {
        let (task, calls) = (&self.task, given.get(&self.task).map_or(&[][..], Vec::as_slice));
        let miscounted = |expected: String| {
            let what = format!("the calls of `{task}`");
            let error = Error::difference(&self.location, tick, &what, expected, calls.len().to_string());
            let others: Vec<_> = given.keys().map(String::as_str).collect();
            let called = if others.is_empty() { "no task".into() } else { format!("`{}`", others.join("`, `")) };
            if calls.is_empty() { error.suggest_or(task, others, format!("this tick called {called}")) } else { error }
        };
        match &self.calls {
            Calls::Every(_) if calls.is_empty() => return Err(miscounted("at least 1".into())),
            Calls::Each(each) if each.len() != calls.len() => return Err(miscounted(each.len().to_string())),
            _ => {}
        }
        for (index, call) in calls.iter().enumerate() {
            let expected = match &self.calls {
                Calls::Every(settings) => settings,
                Calls::Each(each) => &each[index],
            };
            for KeyValue { key, datum, location, .. } in expected {
                let actual = match call.get(key).map(Option::as_ref) {
                    Some(value) if datum.is(value) => continue,
                    Some(value) => to_json(value).to_string(),
                    None => format!("no such setting, but {}", keys_to_json(call)),
                };
                let which = if calls.len() > 1 { format!("call {} of ", index + 1) } else { String::new() };
                let what = format!("the setting `{key}` of {which}`{task}`");
                return Err(Error::difference(location, tick, &what, to_json(datum.plainest()).to_string(), actual));
            }
        }
        Ok(())
    }
}
