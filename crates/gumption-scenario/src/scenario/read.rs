//! Reads a scenario file.

use std::{collections::BTreeMap, path::Path, rc::Rc, time::Duration};

use gumption::{Save, TaskKind, Value};

use super::{
    Cycle, Expectation, Scenario, TreeSource, answer,
    json::{Field, Json, Object},
    keys::{self, KeyValue},
    signals::GivenSignal,
};
use crate::{
    error::{Error, Result},
    schema::ScenarioFile,
    source::{Location, Source},
    time,
};

const USUAL_BUDGET: u32 = 1_000_000;

impl Scenario {
    pub fn load(path: &Path) -> Result<Self> {
        Self::read(&Source::read(path)?, path.parent().unwrap_or(path)).map_err(|error| match path.extension() {
            Some(ending) if ending.eq_ignore_ascii_case("bt") => {
                Error::new(format!("{} is a tree, not a scenario", path.display()))
                    .help("a scenario is a JSON file that names its tree; `gumption run FILE` runs a tree without one")
            }
            _ => error,
        })
    }

    pub(super) fn read(source: &Rc<Source>, folder: &Path) -> Result<Self> {
        let json = Json::parse(source)?;
        let file = json.object("a scenario", ScenarioFile::FIELDS)?;

        let tree = file.get("tree").ok_or_else(|| json.error("a scenario needs the field `tree`"))?;
        let usual_budget = Cycle { items: vec![USUAL_BUDGET], location: json.location() };
        let usual_seconds = Cycle { items: vec![time::USUAL_DT], location: json.location() };
        Ok(Self {
            tree: tree_source(tree, folder)?,
            main: file.nullable("main", |json| json.read("the name of a tree, in quotes"))?,
            variables: file.optional("variables", |json| json.map(keys::variable))?.unwrap_or_default(),
            parameters: file.optional("parameters", KeyValue::read_all)?.unwrap_or_default(),
            time_scales: file.optional("time_scale", time_scales)?.unwrap_or_default(),
            seconds: file.optional("seconds", |json| cycle(json, seconds))?.unwrap_or(usual_seconds),
            script: file.optional("script", |json| json.map(answer::read_all))?.unwrap_or_default(),
            scores: file.optional("scores", |json| json.map(|json| cycle(json, score)))?.unwrap_or_default(),
            offers: offers(&file)?,
            claims: file.optional("claims", claims)?.unwrap_or_default(),
            start: file.optional("start", start)?,
            blackboard: file.optional("blackboard", KeyValue::read_all)?.unwrap_or_default(),
            writes: file.optional("writes", |json| by_tick(json, KeyValue::read_all))?.unwrap_or_default(),
            signals: file.optional("signals", |json| by_tick(json, signals))?.unwrap_or_default(),
            deliver: file.optional("deliver", |json| json.read("true or false"))?.unwrap_or(true),
            kinds: kinds(&file)?,
            sure: file.optional("sure", |json| json.list(instant))?.unwrap_or_default(),
            random: file.optional("random", |json| json.list(task))?.unwrap_or_default(),
            resets: file.optional("resets", |json| json.list(Json::whole))?.unwrap_or_default(),
            wakes: file.optional("wakes", |json| json.list(Json::whole))?.unwrap_or_default(),
            budget: file.nullable("budget", |json| cycle(json, budget))?.unwrap_or(usual_budget),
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

fn signals(json: Json<'_>) -> Result<Vec<GivenSignal>> {
    json.list(GivenSignal::read_incoming)
}

/// Reads one for the whole run, or those that start at given ticks.
fn time_scales(json: Json<'_>) -> Result<BTreeMap<u64, (f64, Location)>> {
    let scale = |json: Json<'_>| Ok((json.read("a time scale, such as 0.5")?, json.location()));
    if json.is_object() { by_tick(json, scale) } else { Ok([(0, scale(json)?)].into()) }
}

fn claims(json: Json<'_>) -> Result<BTreeMap<String, (Vec<bool>, Location)>> {
    let read = |Field { name, key, value }| {
        let letters: String = value.read("letters, such as \"FFS\"")?;
        if letters.is_empty() || letters.contains(|letter| !matches!(letter, 'S' | 'F')) {
            let error = value.error("a claim needs the letters S and F, and no others");
            return Err(error.help("write S where the agent gets a place, and F where none is free"));
        }
        Ok((name, (letters.chars().map(|letter| letter == 'S').collect(), key.location())))
    };
    json.fields()?.into_iter().map(read).collect()
}

fn instant(json: Json<'_>) -> Result<(String, Location)> {
    Ok((json.read("the name of an instant")?, json.location()))
}

fn task(json: Json<'_>) -> Result<(String, Location)> {
    Ok((json.read("the name of a task")?, json.location()))
}

fn seconds(json: Json<'_>) -> Result<Duration> {
    time::from_seconds(json.read("a number of seconds, such as 0.125")?).map_err(|why| json.error(why))
}

/// Any number will do, so that a scenario can show what a bad score does.
fn score(json: Json<'_>) -> Result<f64> {
    let spelt = json.read::<String>("text").ok().and_then(|text| text.parse().ok());
    spelt.filter(|score: &f64| !score.is_finite()).map_or_else(|| json.read("a score, such as 0.5"), Ok)
}

fn tree_source(json: Json<'_>, folder: &Path) -> Result<TreeSource> {
    if json.is_list() {
        return json.list(|line| Ok(line.read::<String>("a line of a tree, in quotes")? + "\n")).map(TreeSource::Text);
    }
    // A path that was written on Windows should work everywhere.
    Ok(TreeSource::File(folder.join(json.read::<String>("the path of a tree file")?.replace('\\', "/"))))
}

fn start(json: Json<'_>) -> Result<(Save, Location)> {
    let text = serde_json::Value::String(json.read("a saved agent, in quotes")?);
    Ok((serde_json::from_value(text).map_err(|why| json.error(why.to_string()))?, json.location()))
}

/// `targets` is short for `offers` that are always the same.
fn offers(file: &Object<'_>) -> Result<BTreeMap<String, Cycle<Vec<Value>>>> {
    let mut offers = BTreeMap::new();
    for (is_fixed, name) in [(true, "targets"), (false, "offers")] {
        for Field { name, key, value } in file.optional(name, Json::fields)?.unwrap_or_default() {
            let items: Vec<_> = if is_fixed {
                vec![value.list(keys::target)?]
            } else {
                value.list(|round| round.list(keys::target))?
            };
            if items.is_empty() {
                return Err(value.error("this list needs at least one list of targets"));
            }
            if offers.insert(name.clone(), Cycle { items, location: value.location() }).is_some() {
                return Err(key.error(format!("`{name}` is in both `targets` and `offers`")));
            }
        }
    }
    Ok(offers)
}

fn budget(json: Json<'_>) -> Result<u32> {
    match json.whole()? {
        0 => Err(json.error("the budget must be at least 1 step")),
        steps => Ok(steps.try_into().unwrap_or(u32::MAX)),
    }
}

fn kinds(file: &Object<'_>) -> Result<BTreeMap<String, TaskKind>> {
    let mut kinds = BTreeMap::new();
    for (field, kind) in
        [("conditions", TaskKind::Condition), ("instant", TaskKind::Instant), ("sure", TaskKind::Instant)]
    {
        let items: Vec<_> = file.optional(field, |json| json.list(Ok))?.unwrap_or_default();
        for item in items {
            let name: String = item.read("the name of a task")?;
            if kinds.insert(name.clone(), kind).is_some_and(|other| other != kind) {
                return Err(item.error(format!("`{name}` is in both `conditions` and `{field}`")));
            }
        }
    }
    Ok(kinds)
}
