//! One entry of a scenario's `expect`, and how a tick differs from it.

use super::{
    KeyValue, Outcome,
    json::Json,
    settings::ExpectedSettings,
    signals::{GivenSignal, SentSignal},
};
use crate::{
    error::{Error, Result},
    schema::{ExpectedTick, to_json},
    source::Location,
};

const STATUSES: [&str; 3] = ["success", "failure", "running"];

/// Items shown of a list, on each side of its first difference.
const SHOWN: usize = 6;

/// What one tick must do. A field that is `None` is not compared.
pub(crate) struct Expectation {
    location: Location,
    status: Option<String>,
    suspended: Option<bool>,
    active: Option<Vec<String>>,
    states: Option<Vec<String>>,
    plan: Option<Vec<String>>,
    calls: Option<Vec<String>>,
    aborts: Option<Vec<String>>,
    events: Option<Vec<String>>,
    settings: Vec<ExpectedSettings>,
    sent: Option<Vec<GivenSignal>>,
    blackboard: Vec<KeyValue>,
}

/// A field's name, what was expected in it, and what it was.
type Difference = (&'static str, String, String);

impl Expectation {
    pub(super) fn read(json: Json<'_>) -> Result<Self> {
        let entry = json.object("an `expect` entry", ExpectedTick::FIELDS)?;
        let list = |name| entry.optional(name, |json| json.list::<String, Vec<_>>(|item| item.read("text in quotes")));
        let calls = list("calls")?;
        Ok(Self {
            location: json.location(),
            status: entry.optional("status", status)?,
            suspended: entry.optional("suspended", |json| json.read("true or false"))?,
            active: list("active")?.map(sorted),
            states: list("states")?.map(sorted),
            plan: list("plan")?,
            // Whoever lists a tick's calls would want to hear of an abort among them.
            aborts: list("aborts")?.map(sorted).or(calls.as_ref().map(|_| Vec::new())),
            calls,
            events: list("events")?,
            settings: entry.optional("settings", ExpectedSettings::read_all)?.unwrap_or_default(),
            sent: entry.optional("sent", |json| json.list(GivenSignal::read_sent))?,
            blackboard: entry.optional("blackboard", KeyValue::read_all)?.unwrap_or_default(),
        })
    }

    /// Fails with the first difference. The lists come first, because they show the cause of a wrong status.
    pub(crate) fn compare(&self, tick: usize, outcome: Outcome) -> Result<()> {
        let difference = (lists_differ("events", &self.events, &outcome.events))
            .or_else(|| lists_differ("calls", &self.calls, &outcome.calls))
            .or_else(|| lists_differ("aborts", &self.aborts, &outcome.aborts))
            .or_else(|| signals_differ(self.sent.as_deref()?, &outcome.sent))
            .or_else(|| lists_differ("states", &self.states, &sorted(outcome.states)))
            .or_else(|| lists_differ("plan", &self.plan, &outcome.plan))
            .or_else(|| values_differ("status", &self.status, &outcome.status))
            .or_else(|| values_differ("suspended", &self.suspended, &outcome.suspended))
            .or_else(|| lists_differ("active", &self.active, &sorted(outcome.active)));
        if let Some((field, expected, actual)) = difference {
            return Err(Error::difference(&self.location, tick, &format!("`{field}`"), expected, actual));
        }
        self.settings.iter().try_for_each(|expected| expected.compare(tick, &outcome.settings))?;
        for KeyValue { key, datum, location, .. } in &self.blackboard {
            let Some(held) = outcome.blackboard.get(key).map(Option::as_ref) else {
                let error = Error::at(location, format!("the tree has no key `${key}`"));
                let known = outcome.blackboard.keys().map(String::as_str);
                return Err(error.suggest_or(key, known, "only the entry tree's keys and global keys can be compared"));
            };
            if !datum.is(held) {
                let [expected, actual] = [datum.plainest(), held].map(|value| to_json(value).to_string());
                return Err(Error::difference(location, tick, &format!("`${key}`"), expected, actual));
            }
        }
        Ok(())
    }
}

fn status(json: Json<'_>) -> Result<String> {
    let word: String = json.read("a status in quotes")?;
    if STATUSES.contains(&&*word) {
        return Ok(word);
    }
    Err(json.error(format!("`{word}` is not a status")).suggest_or(
        &word,
        STATUSES,
        "write success, failure or running",
    ))
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}

fn values_differ<T: PartialEq + ToString>(field: &'static str, expected: &Option<T>, actual: &T) -> Option<Difference> {
    let expected = expected.as_ref().filter(|&expected| expected != actual)?;
    Some((field, expected.to_string(), actual.to_string()))
}

fn lists_differ(field: &'static str, expected: &Option<Vec<String>>, actual: &[String]) -> Option<Difference> {
    let expected = expected.as_ref().filter(|&expected| expected != actual)?;
    let same = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    let quoted = |item: &String| item.as_str().into();
    Some((field, excerpt(expected, same, quoted), excerpt(actual, same, quoted)))
}

fn signals_differ(expected: &[GivenSignal], actual: &[SentSignal]) -> Option<Difference> {
    let same = expected.iter().zip(actual).take_while(|(given, sent)| given.is(sent)).count();
    (same < expected.len().max(actual.len()))
        .then(|| ("sent", excerpt(expected, same, GivenSignal::to_json), excerpt(actual, same, SentSignal::to_json)))
}

/// The items around an index, as JSON that can be pasted into the scenario.
fn excerpt<T>(items: &[T], index: usize, to_json: impl Fn(&T) -> serde_json::Value) -> String {
    let (start, end) = (index.saturating_sub(SHOWN), items.len().min(index + SHOWN));
    let gap = |count: usize| (count > 0).then(|| format!("...{count} more"));
    let shown = items[start..end].iter().map(|item| to_json(item).to_string());
    let parts: Vec<_> = gap(start).into_iter().chain(shown).chain(gap(items.len() - end)).collect();
    format!("[{}]", parts.join(", "))
}
