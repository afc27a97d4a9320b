//! One answer of a scripted task: a letter, or an object that says more.

use std::time::Duration;

use gumption::{Status, TaskKind};

use super::{Cycle, KeyValue, json::Json};
use crate::{
    error::{Error, Result},
    schema::LETTERS,
    source::Location,
    time,
};

const FIELDS: [&str; 4] = ["result", "sleep", "reset", "writes"];

/// The `sleep` that only a wake or a signal ends.
pub(super) const FOREVER: &str = "forever";

#[derive(Clone)]
pub(crate) struct Answer {
    pub status: Status,
    pub sleep: Duration,
    pub reset: bool,
    pub writes: Vec<KeyValue>,
    /// The child that a custom node names, in place of a result.
    pub child: Option<usize>,
}

impl From<Status> for Answer {
    fn from(status: Status) -> Self {
        Self { status, sleep: Duration::ZERO, reset: false, writes: Vec::new(), child: None }
    }
}

impl Answer {
    /// Fails if a task of this kind cannot give it.
    pub(super) fn check(&self, kind: TaskKind, name: &str, location: &Location) -> Result<()> {
        let (what, help) = match kind {
            TaskKind::Composite if self.child.is_some() => return Ok(()),
            _ if self.child.is_some() => ("name a child", "only a custom node can"),
            TaskKind::Action => return Ok(()),
            _ if self.status == Status::Running => ("return R", "only an action can be running; write S or F"),
            _ if self.reset => ("ask for a reset", "only an action can"),
            _ if kind != TaskKind::Instant && !self.writes.is_empty() => ("write keys", "an instant or an action can"),
            _ => return Ok(()),
        };
        Err(Error::at(location, format!("the {kind} `{name}` cannot {what}")).help(help))
    }
}

/// Reads letters, or a list of letters, objects and children's indices.
pub(super) fn read_all(json: Json<'_>) -> Result<Cycle<Answer>> {
    let items = if json.is_list() { json.list::<_, Vec<_>>(item)?.concat() } else { letters(json)? };
    if items.is_empty() {
        return Err(not_letters(json, "a task needs at least one letter".into()));
    }
    Ok(Cycle { items, location: json.location() })
}

fn item(json: Json<'_>) -> Result<Vec<Answer>> {
    if let Ok(child) = json.read("an index") {
        return Ok(vec![Answer { child: Some(child), ..Status::Running.into() }]);
    }
    if !json.is_object() {
        return letters(json);
    }
    let fields = json.object("an answer", &FIELDS)?;
    let result = fields.get("result").ok_or_else(|| json.error("an answer needs the field `result`"))?;
    let [Answer { status, .. }] = letters(result)?[..] else { return Err(result.error("expected one letter")) };
    if let Some(sleep) = fields.get("sleep").filter(|_| status != Status::Running) {
        return Err(sleep.error("only an action whose result is R can sleep"));
    }
    Ok(vec![Answer {
        sleep: fields.optional("sleep", sleep)?.unwrap_or_default(),
        reset: fields.optional("reset", |json| json.read("true or false"))?.unwrap_or_default(),
        writes: fields.optional("writes", KeyValue::read_all)?.unwrap_or_default(),
        ..status.into()
    }])
}

fn sleep(json: Json<'_>) -> Result<Duration> {
    match &*json.read::<String>("a duration in quotes, such as \"2s\", or \"forever\"")? {
        FOREVER => Ok(Duration::MAX),
        text => time::parse(text).map_err(|why| json.error(why)),
    }
}

fn letters(json: Json<'_>) -> Result<Vec<Answer>> {
    let answer = |letter: char| match LETTERS.iter().find(|&&(known, _)| known == letter) {
        Some(&(_, status)) => Ok(status.into()),
        None => Err(not_letters(json, format!("`{letter}` is not a result"))),
    };
    json.read::<String>("letters, such as \"RRS\"")?.chars().map(answer).collect()
}

fn not_letters(json: Json<'_>, message: String) -> Error {
    json.error(message).help("write S for success, F for failure and R for running")
}
