//! Makes a scenario of a recording.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    path::Path,
    time::Duration,
};

use gumption::{
    NodeId, Tree, Value,
    record::{Input, Replay, ReplayedTick},
};
use serde_json::{Map, Value as Json, json};

use super::{Outcome, Runner, Scenario, answer::FOREVER, outcome::letter};
use crate::{
    datum::to_json,
    error::{Error, Result},
    load,
    record::{Record, What},
    show::terminal,
    source::Source,
    watch::Watch,
};

/// A scenario that has been run, and does what the recording did.
pub(crate) struct Draft {
    /// The recording's ticks that it covers.
    pub ticks: Range<u64>,
    fields: Vec<(&'static str, Json)>,
}

/// The inputs of a stretch of ticks, sorted as a scenario has them. Ticks count from the stretch's first.
#[derive(Default)]
struct Inputs {
    seconds: Vec<Json>,
    budgets: Vec<Json>,
    script: BTreeMap<String, Vec<Json>>,
    scores: BTreeMap<String, Vec<Json>>,
    /// The last round of each is still open.
    offers: BTreeMap<String, Vec<Vec<Json>>>,
    writes: BTreeMap<usize, Map<String, Json>>,
    signals: BTreeMap<usize, Vec<String>>,
    resets: BTreeSet<usize>,
    wakes: BTreeSet<usize>,
    conditions: BTreeSet<String>,
    instants: BTreeSet<String>,
    expect: Vec<Json>,
    is_ever_suspended: bool,
}

/// Numbers a replay's objects in the order in which they come.
#[derive(Default)]
struct Objects(Vec<Value>);

impl Objects {
    fn json(&mut self, held: Option<&Value>) -> Json {
        let Some(object @ Value::Object(_)) = held else { return to_json(held) };
        let index = self.0.iter().rposition(|known| known == object).unwrap_or_else(|| {
            self.0.push(object.clone());
            self.0.len() - 1
        });
        json!({ "object": index + 1 })
    }
}

impl Draft {
    /// Covers as many of the last of these ticks as it finds a scenario for.
    pub(crate) fn of(replay: &mut Replay, mut ticks: Range<u64>) -> Result<Self> {
        replay.seek(ticks.start)?;
        while replay.next_tick() < ticks.end
            && let Some(tick) = replay.step(())?
        {
            if tick.inputs.iter().any(|input| matches!(input, Input::Gap | Input::Idle(_) | Input::Reset(Some(_)))) {
                ticks.start = tick.number + 1;
            }
        }
        while !ticks.is_empty() {
            // A new agent is easier to read than a saved one, and will often do.
            for is_saved in [false, true] {
                let draft = Self::write(replay, ticks.clone(), is_saved)?;
                if draft.holds() {
                    return Ok(draft);
                }
            }
            ticks.start += (ticks.end - ticks.start).div_ceil(2);
        }
        Err(Error::new(format!("no scenario does what tick {} of the recording did", ticks.end - 1))
            .note("note", "a scenario has no gaps, frames that were sat out, resets of one node, or abort handlers that write keys")
            .help("--until ends it at another tick, and `replay --tree` holds a tree to any recording"))
    }

    fn write(replay: &mut Replay, ticks: Range<u64>, is_saved: bool) -> Result<Self> {
        replay.seek(ticks.start)?;
        let (tree, agent, mut objects) = (replay.tree().clone(), replay.activity(), Objects::default());
        let start = if is_saved {
            ("start", json!(agent.save()?))
        } else {
            let keys = agent.keys().filter(|(_, held)| held.is_some());
            ("blackboard", keys.map(|(key, held)| (key, objects.json(held))).collect())
        };
        let (sure, mut inputs) = (("sure", replay.sure_instants().collect()), Inputs::default());
        while replay.next_tick() < ticks.end
            && let Some((record, tick)) = Record::replayed(replay)?
        {
            inputs.add(&tree, &record, tick, &mut objects);
        }
        let mut fields = vec![("tree", tree.to_string().lines().collect()), start, sure];
        fields.extend(inputs.into_fields());
        let is_empty = |json: &Json| json.is_null() || *json == json!({}) || *json == json!([]);
        fields.retain(|(_, json)| !is_empty(json));
        Ok(Self { ticks, fields })
    }

    fn holds(&self) -> bool {
        let run = || {
            let mut scenario = Scenario::read(&Source::of("the scenario", self.text()), Path::new(""))?;
            let expectations = scenario.expect.take().unwrap_or_default();
            let mut runner = Runner::new(scenario)?;
            expectations.iter().enumerate().try_for_each(|(tick, expectation)| {
                expectation.compare(tick, Outcome::of(&runner.tick(&mut Watch::default())?, runner.tree()))
            })
        };
        run().is_ok()
    }

    /// Makes it a test of a tree file, in place of the copy of the recorded tree.
    pub(crate) fn aim_at(&mut self, path: &str, main: Option<&str>, variables: &[(String, Value)]) {
        let variables = variables.iter().map(|(name, value)| (name, to_json(Some(value))));
        let fields = [
            Some(("tree", json!(path))),
            main.map(|main| ("main", json!(main))),
            (variables.len() > 0).then(|| ("variables", variables.collect())),
        ];
        self.fields.splice(..1, fields.into_iter().flatten());
    }

    /// A line for each task, each line of the tree and each tick.
    pub(crate) fn text(&self) -> String {
        let field = |(name, json): &(&str, Json)| {
            let (brackets, lines): (_, Vec<_>) = match json {
                Json::Array(items) if ["tree", "expect"].contains(name) => {
                    (["[", "]"], items.iter().map(terminal::json).collect())
                }
                Json::Object(entries) => {
                    let entry = |(key, value)| format!("{}: {}", terminal::json(key), terminal::json(value));
                    (["{", "}"], entries.iter().map(entry).collect())
                }
                _ => return format!("  \"{name}\": {}", terminal::json(json)),
            };
            format!("  \"{name}\": {}\n    {}\n  {}", brackets[0], lines.join(",\n    "), brackets[1])
        };
        format!("{{\n{}\n}}\n", self.fields.iter().map(field).collect::<Vec<_>>().join(",\n"))
    }
}

impl Inputs {
    fn add(&mut self, tree: &Tree, record: &Record, tick: ReplayedTick, objects: &mut Objects) {
        let (number, name) =
            (self.expect.len(), |node: NodeId| tree.node(node).task().map_or("", |(name, _)| name).to_owned());
        self.seconds.push(json!(tick.dt.as_secs_f64()));
        self.budgets.push(json!(tick.budget));
        for input in tick.inputs {
            match input {
                Input::Reset(_) => _ = self.resets.insert(number),
                Input::Wake => _ = self.wakes.insert(number),
                Input::Signal(signal) => self.signals.entry(number).or_default().push(signal),
                Input::Write(key, value) => {
                    _ = self.writes.entry(number).or_default().insert(key, objects.json(value.as_ref()))
                }
                Input::Score(node, score) => self.scores.entry(name(node)).or_default().push(score_json(score)),
                Input::Child(node, index) => self.script.entry(name(node)).or_default().push(json!(index)),
                Input::Target(node, target) => {
                    let rounds = self.offers.entry(name(node)).or_insert_with(|| vec![Vec::new()]);
                    match (target, rounds.last_mut()) {
                        (Some(target), Some(round)) => round.push(objects.json(Some(&target))),
                        _ => rounds.push(Vec::new()),
                    }
                }
                Input::Result { node, status, sleep, reset, writes, .. } => {
                    let sleep =
                        if sleep == Duration::MAX { FOREVER.into() } else { Value::Duration(sleep).to_string() };
                    let more = [
                        (sleep != "0s").then(|| ("sleep", json!(sleep))),
                        reset.then_some(("reset", json!(true))),
                        (!writes.is_empty()).then(|| {
                            ("writes", writes.iter().map(|(key, held)| (key, objects.json(held.as_ref()))).collect())
                        }),
                    ];
                    let result = json!(letter(status));
                    let answer = match more {
                        [None, None, None] => result,
                        more => more.into_iter().flatten().chain([("result", result)]).collect(),
                    };
                    self.script.entry(name(node)).or_default().push(answer);
                }
                _ => {}
            }
        }
        for entry in record.entries.iter().filter(|entry| load::is_imported(tree.node(entry.node))) {
            match entry.what {
                What::Tested(_) => self.conditions.insert(name(entry.node)),
                What::Did(_) => self.instants.insert(name(entry.node)),
                _ => continue,
            };
        }
        let Outcome { status, suspended, calls, aborts, .. } = Outcome::of(record, tree);
        let more =
            [suspended.then_some(("suspended", json!(true))), (!aborts.is_empty()).then(|| ("aborts", json!(aborts)))];
        self.expect
            .push(more.into_iter().flatten().chain([("status", json!(status)), ("calls", json!(calls))]).collect());
        self.is_ever_suspended |= suspended;
    }

    fn into_fields(self) -> [(&'static str, Json); 13] {
        let (mut targets, mut offers) = (Map::new(), Map::new());
        for (name, mut rounds) in self.offers {
            if rounds.len() > 1 {
                rounds.pop_if(|open| open.is_empty());
            }
            match &rounds[..] {
                [first, rest @ ..] if rest.iter().all(|round| round == first) => targets.insert(name, json!(first)),
                _ => offers.insert(name, json!(rounds)),
            };
        }
        [
            ("seconds", one_or_all(self.seconds)),
            ("budget", if self.is_ever_suspended { one_or_all(self.budgets) } else { Json::Null }),
            ("conditions", json!(self.conditions)),
            ("instant", json!(self.instants)),
            ("script", self.script.into_iter().map(|(name, answers)| (name, script(answers))).collect()),
            ("scores", self.scores.into_iter().map(|(name, scores)| (name, one_or_all(scores))).collect()),
            ("targets", targets.into()),
            ("offers", offers.into()),
            ("writes", json!(self.writes)),
            ("signals", json!(self.signals)),
            ("resets", json!(self.resets)),
            ("wakes", json!(self.wakes)),
            ("expect", self.expect.into()),
        ]
    }
}

/// JSON has no number for the distance to nothing.
fn score_json(score: f64) -> Json {
    if score.is_finite() { json!(score) } else { json!(score.to_string()) }
}

fn one_or_all(mut items: Vec<Json>) -> Json {
    if !items.is_empty() && items.iter().all(|item| *item == items[0]) { items.swap_remove(0) } else { items.into() }
}

/// Runs of letters are joined.
fn script(mut answers: Vec<Json>) -> Json {
    if answers.iter().all(|answer| *answer == answers[0]) {
        answers.truncate(1);
    }
    answers.dedup_by(|next, run| match (run, next) {
        (Json::String(run), Json::String(letter)) => {
            run.push_str(letter);
            true
        }
        _ => false,
    });
    if let [Json::String(_)] = answers[..] { answers.swap_remove(0) } else { answers.into() }
}
