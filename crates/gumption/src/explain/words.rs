//! How nodes, times, scores and facts are put into words.

use alloc::{
    format,
    string::{String, ToString},
    sync::Arc,
    vec::Vec,
};

use gumption_nodes::{
    Kind,
    api::{KeyInfo, span_in_words},
};
use gumption_script::value::{Value, quoting::Quoted};

use crate::tree::Node;

/// The facts that one line gives at most.
const MOST_FACTS: usize = 4;

/// One thing that was so.
#[derive(Clone, PartialEq)]
pub(super) struct Fact {
    pub tick: u64,
    pub claim: Arc<str>,
    pub detail: Option<Arc<str>>,
    /// In place of a detail, the facts behind it. They have none behind them.
    behind: Option<Arc<Grounds>>,
    pub weight: Weight,
}

/// How much a fact says about why an agent is where it is, from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// An earlier step is done.
    Progress,
    /// Another way was shut.
    Usual,
    /// A condition has opened this way.
    Guard,
    /// A node has picked this way.
    Choice,
}

impl Fact {
    pub(super) fn new(tick: u64, claim: String) -> Self {
        Self { tick, claim: claim.into(), detail: None, behind: None, weight: Weight::Usual }
    }

    pub(super) fn weighing(self, weight: Weight) -> Self {
        Self { weight, ..self }
    }

    pub(super) fn with(self, detail: Option<Arc<str>>) -> Self {
        Self { detail, ..self }
    }

    pub(super) fn following(self, mut grounds: Grounds) -> Self {
        grounds.facts.iter_mut().for_each(|fact| fact.behind = None);
        Self { behind: Some(grounds.into()), ..self }
    }

    /// As a line of its own.
    pub(super) fn stated(&self, now: u64) -> String {
        let detail = self.detail.as_ref().map(|detail| format!(": {detail}"));
        format!("{}{}{}", self.claim, when(self.tick, now), detail.unwrap_or_default())
    }

    fn mentioned(&self, now: u64) -> String {
        let behind = self.behind.as_ref().and_then(|grounds| grounds.listed(now));
        let detail = behind.as_deref().or(self.detail.as_deref()).map(|detail| format!(" ({detail})"));
        format!("{}{}{}", self.claim, when(self.tick, now), detail.unwrap_or_default())
    }
}

/// The facts that led to something, in order. Of many it keeps the weightiest, and of those the last, which are the nearest.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Grounds {
    facts: Vec<Fact>,
    has_more: bool,
}

impl Grounds {
    pub(super) fn push(&mut self, fact: Fact) {
        if !self.facts.contains(&fact) {
            self.facts.push(fact);
        }
        if self.facts.len() > MOST_FACTS {
            let least = (0..self.facts.len()).min_by_key(|&index| self.facts[index].weight);
            self.facts.remove(least.unwrap_or(0));
            self.has_more = true;
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.has_more |= other.has_more;
        other.facts.iter().for_each(|fact| self.push(fact.clone()));
    }

    /// Keeps the choices only if there is nothing else.
    pub(super) fn without_choices(mut self) -> Self {
        if self.facts.iter().any(|fact| fact.weight != Weight::Choice) {
            self.facts.retain(|fact| fact.weight != Weight::Choice);
        }
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        self.facts.is_empty()
    }

    /// `a, b and c`, unless there are none.
    pub(super) fn listed(&self, now: u64) -> Option<String> {
        let facts: Vec<_> = self.facts.iter().map(|fact| fact.mentioned(now)).collect();
        let (last, others) = facts.split_last()?;
        let all = if others.is_empty() { last.clone() } else { format!("{} and {last}", others.join(", ")) };
        Some(if self.has_more { all + ", among other things" } else { all })
    }

    /// ` because a, b and c`, or nothing.
    pub(super) fn because(&self, now: u64) -> String {
        self.listed(now).map(|facts| format!(" because {facts}")).unwrap_or_default()
    }
}

impl From<Fact> for Grounds {
    fn from(fact: Fact) -> Self {
        Self { facts: alloc::vec![fact], has_more: false }
    }
}

pub(super) fn when(tick: u64, now: u64) -> String {
    if tick == now { String::new() } else { format!(" at tick {tick}") }
}

/// A task or an option by its name. Any other node by its keyword and value, or with no value by its label.
pub(super) fn name(node: Node<'_>) -> String {
    let setting = |keys: &[&str]| {
        keys.iter().find_map(|key| node.setting(key)).map(|value| match value {
            Value::Expression(text) => text.to_string(),
            Value::Text(text) if node.subject().is_some() => text.to_string(),
            value => value.unquoted().to_string(),
        })
    };
    let name = node.name();
    let text = match (node.kind(), node.label()) {
        (Kind::Condition | Kind::Instant | Kind::Action | Kind::Option, _) => name.into(),
        (Kind::Consider, _) => setting(&["input"]).filter(|_| node.task().is_none()).unwrap_or(name.into()),
        (Kind::Check, _) => setting(&["expression"]).unwrap_or(name.into()),
        (Kind::On, _) => format!("on {name}"),
        (Kind::State, _) => node.subject().unwrap_or(name).into(),
        (Kind::Refresh, _) => format!("{name} @{}", node.written_label().unwrap_or_default()),
        (Kind::Run, None) => format!("run {name}"),
        (Kind::Custom, None) => name.into(),
        (Kind::Run | Kind::Custom, Some(label)) => format!("@{label}"),
        (_, label) => match setting(&["expression", "duration", "count", "name", "value", "key"]) {
            Some(head) => format!("{name} {head}"),
            None => label.map_or(name.into(), |label| format!("@{label}")),
        },
    };
    Quoted('`', &text).to_string()
}

/// `$health was 42`
pub(super) fn held(key: &KeyInfo, value: Option<&Value>) -> String {
    let state = match value {
        Some(&Value::Float(number)) => format!("was {}", number as f32),
        Some(Value::Duration(span)) => format!("was {}", span_in_words(span.as_nanos() as u64)),
        Some(Value::Object(_)) => "held an object".to_string(),
        Some(value) => format!("was {value}"),
        None => "had no value".to_string(),
    };
    format!("{} {state}", Value::Key(key.name.clone()))
}
