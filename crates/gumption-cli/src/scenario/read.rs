//! Reads a scenario file.

use std::{collections::BTreeMap, path::Path, time::Duration};

use gumption::{Status, TaskKind, Value};

use super::{
    Cycle, Expectation, LETTERS, Scenario,
    json::{Json, Object},
    keys::{self, KeyValue},
};
use crate::{
    error::Result,
    source::{Location, Source},
    time,
};

const FIELDS: [&str; 17] = [
    "tree",
    "main",
    "variables",
    "seconds",
    "script",
    "scores",
    "conditions",
    "instant",
    "targets",
    "blackboard",
    "writes",
    "signals",
    "resets",
    "budget",
    "seed",
    "settle",
    "expect",
];

const USUAL_BUDGET: u32 = 1_000_000;

impl Scenario {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let json = Json::parse(&source)?;
        let file = json.object("a scenario", &FIELDS)?;

        let tree = file.get("tree").ok_or_else(|| json.error("a scenario needs the field `tree`"))?;
        // A path that was written on Windows should work everywhere.
        let tree = tree.read::<String>("the path of a tree file")?.replace('\\', "/");
        let usual_seconds = Cycle { items: vec![time::USUAL_DT], location: json.location() };
        Ok(Self {
            tree: path.parent().unwrap_or(path).join(tree),
            main: file.nullable("main", |json| json.read("the name of a tree, in quotes"))?,
            variables: file.optional("variables", |json| json.map(variable))?.unwrap_or_default(),
            seconds: file.optional("seconds", |json| cycle(json, seconds))?.unwrap_or(usual_seconds),
            script: file.optional("script", |json| json.map(letters))?.unwrap_or_default(),
            scores: file.optional("scores", |json| json.map(|json| cycle(json, score)))?.unwrap_or_default(),
            targets: file.optional("targets", |json| json.map(|json| json.list(keys::target)))?.unwrap_or_default(),
            blackboard: file.optional("blackboard", KeyValue::read_all)?.unwrap_or_default(),
            writes: file.optional("writes", |json| by_tick(json, KeyValue::read_all))?.unwrap_or_default(),
            signals: file.optional("signals", |json| by_tick(json, |json| json.list(signal)))?.unwrap_or_default(),
            kinds: kinds(&file)?,
            resets: file.optional("resets", |json| json.list(Json::whole))?.unwrap_or_default(),
            budget: file.nullable("budget", budget)?.unwrap_or(USUAL_BUDGET),
            seed: file.nullable("seed", Json::whole)?.unwrap_or_default(),
            settle: file.optional("settle", |json| json.read("true or false"))?.unwrap_or_default(),
            expect: file.optional("expect", |json| json.list(Expectation::read))?,
        })
    }
}

/// Reads a list of numbers, or one alone.
fn cycle<'a, T>(json: Json<'a>, read: fn(Json<'a>) -> Result<T>) -> Result<Cycle<T>> {
    let items = if json.is_list() { json.list(read)? } else { vec![read(json)?] };
    if items.is_empty() {
        return Err(json.error("this list needs at least one number"));
    }
    Ok(Cycle { items, location: json.location() })
}

/// Reads an object whose keys are the numbers of ticks.
fn by_tick<'a, T>(json: Json<'a>, read: fn(Json<'a>) -> Result<T>) -> Result<BTreeMap<u64, T>> {
    let mut entries = BTreeMap::new();
    for field in json.fields()? {
        let tick = field.name.parse().map_err(|_| field.key.error("expected the number of a tick, such as \"3\""))?;
        if entries.insert(tick, read(field.value)?).is_some() {
            return Err(field.key.error(format!("tick {tick} is given twice")));
        }
    }
    Ok(entries)
}

fn signal(json: Json<'_>) -> Result<(String, Location)> {
    Ok((json.read("the name of a signal")?, json.location()))
}

fn seconds(json: Json<'_>) -> Result<Duration> {
    time::from_seconds(json.read("a number of seconds, such as 0.125")?).map_err(|why| json.error(why))
}

/// Any number will do, so that a scenario can show what a bad score does.
fn score(json: Json<'_>) -> Result<f64> {
    json.read("a score, such as 0.5")
}

fn letters(json: Json<'_>) -> Result<Cycle<Status>> {
    let refuse = |message: String| json.error(message).help("write S for success, F for failure and R for running");
    let status = |letter: char| match LETTERS.iter().find(|&&(known, _)| known == letter) {
        Some(&(_, status)) => Ok(status),
        None => Err(refuse(format!("`{letter}` is not a result"))),
    };
    let items: Vec<_> = json.read::<String>("letters, such as \"RRS\"")?.chars().map(status).collect::<Result<_>>()?;
    if items.is_empty() {
        return Err(refuse("a task needs at least one letter".into()));
    }
    Ok(Cycle { items, location: json.location() })
}

pub(super) fn variable(json: Json<'_>) -> Result<Value> {
    const WANTED: &str = "text, a number, true or false";
    (json.read::<String>(WANTED).map(Value::from))
        .or_else(|_| json.read(WANTED).map(Value::Int))
        .or_else(|_| json.read(WANTED).map(Value::Float))
        .or_else(|_| json.read(WANTED).map(Value::Bool))
}

fn budget(json: Json<'_>) -> Result<u32> {
    match json.whole()? {
        0 => Err(json.error("the budget must be at least 1 step")),
        steps => Ok(steps.try_into().unwrap_or(u32::MAX)),
    }
}

fn kinds(file: &Object<'_>) -> Result<BTreeMap<String, TaskKind>> {
    let mut kinds = BTreeMap::new();
    for (field, kind) in [("conditions", TaskKind::Condition), ("instant", TaskKind::Instant)] {
        let items: Vec<_> = file.optional(field, |json| json.list(Ok))?.unwrap_or_default();
        for item in items {
            let name: String = item.read("the name of a task")?;
            if kinds.insert(name.clone(), kind).is_some_and(|other| other != kind) {
                return Err(item.error(format!("`{name}` is in both `conditions` and `instant`")));
            }
        }
    }
    Ok(kinds)
}
