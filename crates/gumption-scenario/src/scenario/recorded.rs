//! Makes a scenario of a recording.

use std::{collections::BTreeMap, mem, ops::Range, path::Path, time::Duration};

use gumption::{
    NodeId, Recipient, Tree, Value,
    record::{Input, Replay, ReplayedTick},
};
use serde_json::{Value as Json, json};

use super::{Outcome, Scenario, answer::FOREVER, runner::test};
use crate::{
    error::{Error, Result},
    load,
    record::{EntryKind, Record},
    schema::{ExpectedTick, ScenarioFile, letter, signal, to_json},
    source::Source,
};

/// A scenario that has been run, and does what the recording did.
pub struct Draft {
    /// The recording's ticks that it covers.
    pub ticks: Range<u64>,
    pub file: ScenarioFile,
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

/// What each `each=` task has offered. A `for` may drop a round half-way, or with `resume` ask for a target again.
#[derive(Default)]
struct Offers {
    rounds: BTreeMap<String, Vec<Vec<Json>>>,
    begun: BTreeMap<String, usize>,
}

impl Offers {
    /// As in a scenario, a round begins at index 0, and one that a saved agent had begun shares the first.
    fn add(&mut self, task: String, index: usize, target: Option<Json>) {
        let (rounds, begun) = (self.rounds.entry(task.clone()).or_default(), self.begun.entry(task).or_default());
        *begun += usize::from(index == 0);
        rounds.resize((*begun).max(1), Vec::new());
        if let Some((round, target)) = rounds.last_mut().zip(target) {
            round.resize(round.len().max(index + 1), target.clone());
            round[index] = target;
        }
    }
}

impl Draft {
    /// Covers as many of the last of these ticks as it finds a scenario for.
    pub fn of(replay: &mut Replay, mut ticks: Range<u64>) -> Result<Self> {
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
        let mut file = ScenarioFile { tree: tree.to_string().lines().collect(), ..ScenarioFile::default() };
        if is_saved {
            file.start = json!(agent.save()?);
        } else {
            let keys = agent.keys().filter(|(_, held)| held.is_some());
            file.blackboard = keys.map(|(key, held)| (key.into(), objects.json(held))).collect();
        }
        file.sure = replay.sure_instants().map(Into::into).collect();
        let (mut draft, mut offers) = (Self { ticks, file }, Offers::default());
        while replay.next_tick() < draft.ticks.end
            && let Some((record, tick)) = Record::replayed(replay)?
        {
            add_tick(&mut draft.file, &tree, &record, tick, &mut objects, &mut offers);
        }
        draft.file.offers = offers.rounds;
        shorten(&mut draft.file);
        Ok(draft)
    }

    fn holds(&self) -> bool {
        Scenario::read(&Source::of("the scenario", self.file.text()), Path::new("")).and_then(test).is_ok()
    }

    /// Makes it a test of a tree file, in place of the copy of the recorded tree.
    pub fn aim_at(&mut self, path: &str, main: Option<&str>, variables: &[(String, Value)]) {
        (self.file.tree, self.file.main) = (path.into(), main.map(Into::into));
        self.file.variables = variables.iter().map(|(name, value)| (name.clone(), to_json(Some(value)))).collect();
    }
}

fn add_tick(
    file: &mut ScenarioFile,
    tree: &Tree,
    record: &Record,
    tick: ReplayedTick,
    objects: &mut Objects,
    offers: &mut Offers,
) {
    let (number, name) =
        (file.expect.len(), |node: NodeId| tree.node(node).task().map_or("", |(name, _)| name).to_owned());
    file.seconds.push(json!(tick.dt.as_secs_f64()));
    file.budget.push(json!(tick.budget));
    for input in tick.inputs {
        match input {
            Input::Reset(_) => _ = file.resets.insert(number),
            Input::Wake => _ = file.wakes.insert(number),
            Input::Signal(name, value) => {
                let value = value.map(|value| objects.json(Some(&value)));
                file.signals.entry(number).or_default().push(signal(&name, value));
            }
            Input::Write(key, value) => {
                _ = file.writes.entry(number).or_default().insert(key, objects.json(value.as_ref()))
            }
            Input::Score(node, score) => file.scores.entry(name(node)).or_default().push(score_json(score)),
            Input::Child(node, index) => file.script.entry(name(node)).or_default().push(json!(index)),
            Input::Target(node, index, target) => {
                offers.add(name(node), index, target.map(|to| objects.json(Some(&to))))
            }
            Input::Result { node, status, sleep, reset, drew, writes, .. } => {
                file.random.extend(drew.then(|| name(node)));
                let sleep = if sleep == Duration::MAX { FOREVER.into() } else { Value::Duration(sleep).to_string() };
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
                file.script.entry(name(node)).or_default().push(answer);
            }
            _ => {}
        }
    }
    for entry in record.entries.iter().filter(|entry| load::is_imported(tree.node(entry.node))) {
        match entry.what {
            EntryKind::Tested(_) => file.conditions.insert(name(entry.node)),
            EntryKind::Did(_) => file.instant.insert(name(entry.node)),
            _ => continue,
        };
    }
    let mut sent = Vec::new();
    for entry in &record.entries {
        match (&entry.what, tree.node(entry.node).subject()) {
            (EntryKind::Claimed, Some(name)) => file.add_claim(name, true),
            (EntryKind::Refused(_), Some(name)) => file.add_claim(name, false),
            (EntryKind::Sent(signal), _) => {
                sent.push(json!(signal.name()));
                // What came back to it is among the recorded signals.
                file.deliver = file.deliver.or((signal.to() == Recipient::Squad).then_some(false));
            }
            _ => {}
        }
    }
    let Outcome { status, suspended, states, plan, calls, aborts, .. } = Outcome::of(record, tree);
    file.expect.push(ExpectedTick {
        status: Some(status),
        suspended,
        states: (!states.is_empty()).then_some(states),
        plan: (!plan.is_empty()).then_some(plan),
        calls: Some(calls),
        aborts,
        sent,
        ..Default::default()
    });
}

/// Leaves out what a scenario repeats or assumes by itself.
fn shorten(file: &mut ScenarioFile) {
    for (name, mut rounds) in mem::take(&mut file.offers) {
        if is_constant(&rounds) {
            file.targets.insert(name, rounds.swap_remove(0));
        } else {
            file.offers.insert(name, rounds);
        }
    }
    file.script.values_mut().filter(|answers| is_constant(answers)).for_each(|answers| answers.truncate(1));
    file.claims.retain(|_, letters| letters.contains('F'));
    file.claims.values_mut().filter(|letters| !letters.contains('S')).for_each(|letters| letters.truncate(1));
    if !file.expect.iter().any(|tick| tick.suspended) {
        file.budget.clear();
    }
}

fn is_constant<T: PartialEq>(items: &[T]) -> bool {
    items.iter().all(|item| *item == items[0])
}

/// JSON has no number for the distance to nothing.
fn score_json(score: f64) -> Json {
    if score.is_finite() { json!(score) } else { json!(score.to_string()) }
}
