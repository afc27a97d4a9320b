//! The schema of scenario files, which the program and the editor write. The manual describes each field.

use std::collections::{BTreeMap, BTreeSet};

use gumption::{EntityId, Status, Value};
use serde_json::{Value as Json, json};

/// How scripts and calls spell each status.
pub const LETTERS: [(char, Status); 3] = [('S', Status::Success), ('F', Status::Failure), ('R', Status::Running)];

/// Values by the names of their keys or variables.
pub type Values = BTreeMap<String, Json>;

/// Declares a JSON object: each field with its type, and how it is written if not just as it is.
macro_rules! object {
    ($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty $(=> $write:ident)?,)+ }) => {
        $(#[$doc])*
        #[derive(Default, PartialEq)]
        pub struct $name {
            $(pub $field: $type,)+
        }

        impl $name {
            /// The names of all its fields, in the order in which they are written.
            pub const FIELDS: &[&str] = &[$(stringify!($field)),+];

            /// Those that are not at their defaults.
            fn given_fields(&self) -> Vec<(&'static str, Json)> {
                let mut fields = Vec::new();
                $(if self.$field != <$type>::default() {
                    fields.push((stringify!($field), json!($($write)?(&self.$field))));
                })+
                fields
            }
        }
    };
}

object! {
    /// A whole file.
    ScenarioFile {
        tree: Json,
        main: Option<String>,
        variables: Values,
        parameters: Values,
        start: Json,
        blackboard: Values,
        sure: BTreeSet<String>,
        random: BTreeSet<String>,
        seconds: Vec<Json> => one_or_all,
        time_scale: Json,
        budget: Vec<Json> => one_or_all,
        conditions: BTreeSet<String>,
        instant: BTreeSet<String>,
        script: BTreeMap<String, Vec<Json>> => script,
        scores: BTreeMap<String, Vec<Json>> => scores,
        targets: BTreeMap<String, Vec<Json>>,
        offers: BTreeMap<String, Vec<Vec<Json>>>,
        claims: BTreeMap<String, String>,
        writes: BTreeMap<usize, Values>,
        signals: BTreeMap<usize, Vec<Json>>,
        deliver: Option<bool>,
        resets: BTreeSet<usize>,
        wakes: BTreeSet<usize>,
        seed: u64,
        settle: bool,
        expect: Vec<ExpectedTick> => expected_ticks,
    }
}

object! {
    /// One entry of `expect`. What is `None` is not compared.
    ExpectedTick {
        status: Option<String>,
        suspended: bool,
        active: Option<Vec<String>>,
        states: Option<Vec<String>>,
        plan: Option<Vec<String>>,
        calls: Option<Vec<String>>,
        aborts: Vec<String>,
        events: Option<Vec<String>>,
        settings: Values,
        sent: Vec<Json>,
        blackboard: Values,
    }
}

impl ScenarioFile {
    /// Scripts the next request for a place of this name.
    pub fn add_claim(&mut self, name: &str, is_free: bool) {
        self.claims.entry(name.into()).or_default().push(letter(is_free.into()));
    }

    /// As a person would write it: a line for each task, each line of the tree and each tick.
    pub fn text(&self) -> String {
        let field = |(name, json): (&str, Json)| {
            let ([open, close], lines): (_, Vec<_>) = match &json {
                Json::Array(items) if ["tree", "expect"].contains(&name) => {
                    (["[", "]"], items.iter().map(line).collect())
                }
                Json::Object(entries) => {
                    let mut entries: Vec<_> = entries.iter().collect();
                    // As text, tick 10 would come before tick 9.
                    entries.sort_by_key(|(key, _)| key.parse::<u64>().ok());
                    let entry = |(key, value)| format!("{}: {}", line(&json!(key)), line(value));
                    (["{", "}"], entries.into_iter().map(entry).collect())
                }
                _ => return format!("  \"{name}\": {}", line(&json)),
            };
            format!("  \"{name}\": {open}\n    {}\n  {close}", lines.join(",\n    "))
        };
        format!("{{\n{}\n}}\n", self.given_fields().into_iter().map(field).collect::<Vec<_>>().join(",\n"))
    }
}

fn line(json: &Json) -> String {
    escape_controls(&json.to_string())
}

/// JSON allows the control characters above U+001F as they are; a terminal does not.
pub fn escape_controls(json: &str) -> String {
    let mut line = String::new();
    for c in json.chars() {
        if c.is_control() { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    line
}

fn expected_ticks(ticks: &[ExpectedTick]) -> Json {
    ticks.iter().map(|tick| tick.given_fields().into_iter().collect::<Json>()).collect()
}

fn script(tasks: &BTreeMap<String, Vec<Json>>) -> Json {
    tasks.iter().map(|(name, answers)| (name, joined(answers))).collect()
}

fn scores(scorers: &BTreeMap<String, Vec<Json>>) -> Json {
    scorers.iter().map(|(name, scores)| (name, one_or_all(scores))).collect()
}

/// A scenario cycles its lists, so one item stands for a list of the same.
fn one_or_all(items: &[Json]) -> Json {
    match items {
        [first, rest @ ..] if rest.iter().all(|item| item == first) => first.clone(),
        _ => items.into(),
    }
}

/// A task's answers, with runs of letters joined.
fn joined(answers: &[Json]) -> Json {
    let mut answers = answers.to_vec();
    answers.dedup_by(|next, run| match (run, next) {
        (Json::String(run), Json::String(letter)) => {
            run.push_str(letter);
            true
        }
        _ => false,
    });
    if let [Json::String(_)] = answers[..] { answers.swap_remove(0) } else { answers.into() }
}

/// The status in [`LETTERS`].
pub fn letter(status: Status) -> char {
    LETTERS[status as usize].0
}

/// An item of `signals`.
pub fn signal(name: &str, value: Option<Json>) -> Json {
    value.map_or_else(|| json!(name), |value| json!({ "name": name, "value": value }))
}

/// What a key holds, as a scenario would write it.
pub fn to_json(held: Option<&Value>) -> Json {
    match held {
        None => json!(null),
        Some(Value::Bool(truth)) => json!(truth),
        Some(Value::Int(int)) => json!(int),
        Some(Value::Float(float)) => json!(float),
        Some(Value::Text(text)) => json!(**text),
        // Widened as it is, 0.1 would print as 0.10000000149011612.
        Some(Value::Vector(vector)) => json!(vector.map(|part| part.to_string().parse::<f64>().ok())),
        Some(Value::Entity(EntityId(id))) => json!({ "entity": id }),
        Some(duration @ Value::Duration(_)) => json!({ "duration": duration.to_string() }),
        Some(other) => json!(other.to_string()),
    }
}
