//! Has another program play scenarios through a binding, with tasks in its own language, and judges what it saw.
//!
//! The program gets two more arguments: a file to read and a file to write. Each has a line of JSON for each scenario,
//! a `Setup` in the first and a `Played` in the second. So a player needs to know nothing of a scenario's file.

use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::{self, Command, ExitCode},
    time::Duration,
};

use gumption::{Status, TaskKind, Tree, Value};
use serde::{Deserialize, Serialize};

use super::{Answer, Cycle, KeyValue, Outcome, Scenario, TreeSource, find, script};
use crate::{
    error::{Error, Result},
    record::{Entry, EntryKind, Record},
    schema::{LETTERS, letter, to_json},
    suite::Summary,
};

#[derive(Serialize)]
struct Setup {
    /// One of these two has the tree.
    file: Option<PathBuf>,
    text: Option<String>,
    main: Option<String>,
    seed: u64,
    settle: bool,
    tasks: Vec<Task>,
    blackboard: Vec<Key>,
    ticks: Vec<TickSetup>,
}

/// Its n-th call gives `results[n % len]` or `scores[n % len]`. Tasks of one name count their calls together.
#[derive(Serialize)]
struct Task {
    name: String,
    kind: String,
    is_sure: bool,
    results: String,
    scores: Vec<f64>,
}

#[derive(Serialize)]
struct Key {
    name: String,
    value: serde_json::Value,
    /// For languages whose JSON has only one type of number.
    is_whole: bool,
}

/// In the order in which they happen.
#[derive(Serialize)]
struct TickSetup {
    reset: bool,
    signals: Vec<String>,
    seconds: f64,
    budget: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Played {
    Ticks(Vec<PlayedTick>),
    Error(String),
}

#[derive(Deserialize)]
struct PlayedTick {
    /// S, F or R.
    status: char,
    suspended: bool,
    /// The names of the running actions.
    active: Vec<String>,
    states: Vec<String>,
    blackboard: BTreeMap<String, serde_json::Value>,
    events: Vec<Event>,
}

/// One call, as the task itself saw it.
#[derive(Deserialize)]
struct Event {
    /// `test`, `do`, `start`, `tick`, `abort`, `pause` or `score`.
    what: String,
    task: String,
    #[serde(default)]
    seconds: f64,
    result: Option<char>,
}

/// The whole of a program that is started as `PROGRAM PATH... -- PLAYER ARGUMENT...`.
pub fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let paths: Vec<_> = arguments.by_ref().take_while(|argument| argument != "--").map(PathBuf::from).collect();
    let (Some(player), false) = (arguments.next(), paths.is_empty()) else {
        eprintln!("Give the scenarios' files or folders, then `--` and the command that plays them.");
        return ExitCode::from(2);
    };
    match run(&paths, (player, arguments.collect()), &mut anstream::stdout()) {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => {}
        Err(cause) => eprintln!("The scenarios could not be played: {cause}"),
    }
    ExitCode::FAILURE
}

fn run(paths: &[PathBuf], player: (OsString, Vec<OsString>), output: &mut impl Write) -> io::Result<bool> {
    let mut setups = String::new();
    let mut prepare = |path: &Path| {
        let scenario = Scenario::load(path)?;
        let (tree, setup) = set_up(&scenario)?;
        setups += &(serde_json::to_string(&setup).map_err(|cause| Error::new(cause.to_string()))? + "\n");
        Ok((scenario, tree))
    };
    let found = find(paths).into_iter();
    let prepared: Vec<_> = found.map(|(path, found)| (found.and_then(|()| prepare(&path)), path)).collect();
    let played = play(&setups, player)?;
    let (mut lines, mut summary) = (played.lines(), Summary::default());
    for (prepared, path) in prepared {
        summary.add(&path, prepared.and_then(|(scenario, tree)| judge(&scenario, &tree, lines.next())), output)?;
    }
    summary.mistake().iter().try_for_each(|mistake| writeln!(output, "{mistake}"))?;
    writeln!(output, "{summary}")?;
    Ok(summary.is_success())
}

fn play(setups: &str, (program, arguments): (OsString, Vec<OsString>)) -> io::Result<String> {
    let folder = env::temp_dir().join(format!("gumption-scenarios-{}", process::id()));
    fs::create_dir(&folder)?;
    let files = ["setups", "played"].map(|name| folder.join(name));
    let played = fs::write(&files[0], setups)
        .and_then(|()| Command::new(program).args(arguments).args(&files).stdout(io::stderr()).status())
        // A player that has crashed fails the scenarios that it has not come to.
        .map(|_| fs::read_to_string(&files[1]).unwrap_or_default());
    fs::remove_dir_all(&folder)?;
    played
}

fn set_up(scenario: &Scenario) -> Result<(Tree, Setup)> {
    if let Some(field) = beyond_players(scenario) {
        return Err(Error::new(format!("a scenario with {field} cannot be played through a binding")));
    }
    let ticks = scenario.ticks().filter(|&ticks| ticks > 0);
    let ticks = ticks.ok_or_else(|| Error::new("the scenario expects nothing"))?;
    let (mut tree, file, text) = match &scenario.tree {
        TreeSource::File(path) => (Tree::load(path)?, path.canonicalize().ok(), None),
        TreeSource::Text(text) => (Tree::parse(text)?, None, Some(text.clone())),
    };
    tree.release_keywords(|node| scenario.script.contains_key(node.name()));
    let task = |(name, kind): (&str, TaskKind)| Task {
        name: name.into(),
        kind: kind.to_string(),
        is_sure: kind == TaskKind::Instant && scenario.sure.contains_key(name),
        results: items(scenario.script.get(name)).iter().map(|answer| letter(answer.status)).collect(),
        scores: items(scenario.scores.get(name)).into(),
    };
    let key = |KeyValue { key, datum, .. }: &KeyValue| Key {
        name: key.clone(),
        value: to_json(datum.plainest()),
        is_whole: matches!(datum.plainest(), Some(Value::Int(_))),
    };
    let tick = |tick| TickSetup {
        reset: scenario.resets.contains(&tick),
        signals: scenario.signals.get(&tick).into_iter().flatten().map(|signal| signal.name.clone()).collect(),
        seconds: scenario.seconds.nth(tick).as_secs_f64(),
        budget: *scenario.budget.nth(tick),
    };
    let setup = Setup {
        file,
        text,
        main: scenario.main.clone(),
        seed: scenario.seed,
        settle: scenario.settle,
        tasks: script::tasks(scenario, &tree).into_iter().map(task).collect(),
        blackboard: scenario.blackboard.iter().map(key).collect(),
        ticks: (0..ticks).map(tick).collect(),
    };
    Ok((tree, setup))
}

fn items<T>(cycle: Option<&Cycle<T>>) -> &[T] {
    cycle.map_or(&[], |cycle| &cycle.items)
}

/// Leaving out what a player is not told would quietly make it another scenario.
fn beyond_players(scenario: &Scenario) -> Option<&'static str> {
    let is_letter =
        |answer: &Answer| answer.sleep.is_zero() && !answer.reset && answer.writes.is_empty() && answer.child.is_none();
    let fields = [
        ("`variables`", scenario.variables.is_empty()),
        ("`parameters`", scenario.parameters.is_empty()),
        ("`time_scale`", scenario.time_scales.is_empty()),
        ("`targets`", scenario.offers.is_empty()),
        ("`claims`", scenario.claims.is_empty()),
        ("`start`", scenario.start.is_none()),
        ("`writes`", scenario.writes.is_empty()),
        ("`random`", scenario.random.is_empty()),
        ("`wakes`", scenario.wakes.is_empty()),
        ("a signal's value", scenario.signals.values().flatten().all(|signal| signal.value().is_none())),
        ("answers other than letters", scenario.script.values().flat_map(|answers| &answers.items).all(is_letter)),
    ];
    fields.into_iter().find(|(_, is_absent)| !is_absent).map(|(field, _)| field)
}

fn judge(scenario: &Scenario, tree: &Tree, line: Option<&str>) -> Result<()> {
    let line = line.ok_or_else(|| Error::new("the player stopped before the end of this scenario"))?;
    let ticks = match serde_json::from_str(line).map_err(|cause| Error::new(format!("the player wrote {cause}")))? {
        Played::Ticks(ticks) if Some(ticks.len() as u64) == scenario.ticks() => ticks,
        Played::Ticks(ticks) => return Err(Error::new(format!("the player made {} ticks", ticks.len()))),
        Played::Error(message) => return Err(Error::new(message)),
    };
    for (tick, (expectation, played)) in scenario.expect.iter().flatten().zip(ticks).enumerate() {
        let outcome =
            outcome(played, tree).ok_or_else(|| Error::new(format!("the player's tick {tick} is garbled")))?;
        expectation.compare(tick, outcome)?;
    }
    Ok(())
}

fn outcome(played: PlayedTick, tree: &Tree) -> Option<Outcome> {
    let status = |letter| LETTERS.iter().find(|&&(known, _)| known == letter).map(|&(_, status): &(_, Status)| status);
    let mut record = Record::default();
    for Event { what, task, seconds, result } in played.events {
        let (dt, result) = (Duration::try_from_secs_f64(seconds).ok()?, result.and_then(status));
        let what = match &*what {
            "test" => EntryKind::Tested(result?),
            "do" => EntryKind::Did(result?),
            "start" | "tick" => EntryKind::Ticked { first: what == "start", dt, status: result? },
            "abort" => EntryKind::Aborted { by: None },
            "pause" => EntryKind::Paused,
            "score" => EntryKind::Scored(0.0),
            _ => return None,
        };
        let node = tree.nodes().find(|node| node.task().is_some_and(|(name, _)| name == task))?.id();
        record.entries.push(Entry { node, what, settings: Vec::new() });
    }
    (record.status, record.suspended, record.states) = (status(played.status)?, played.suspended, played.states);
    record.keys = played.blackboard.into_iter().map(|(key, json)| (key, value(&json))).collect();
    Some(Outcome { active: played.active, ..Outcome::of(&record, tree) })
}

fn value(json: &serde_json::Value) -> Option<Value> {
    let number = || json.as_i64().map(Value::Int).or(json.as_f64().map(Value::Float));
    json.as_bool().map(Value::Bool).or_else(number).or(json.as_str().map(Value::from))
}
