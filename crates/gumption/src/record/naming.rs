//! Asks for the names of what a recorded agent meets, and says each once after a keyframe, or when it changes.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    string::String,
    sync::Arc,
    vec::Vec,
};
use core::mem;

use gumption_nodes::Recipient;
use gumption_script::value::Value;

use super::entry::{Named, Naming};
use crate::{
    names::GameNames,
    note::{Detail, Reply},
    save::object_address,
    state::{Activity, Keys},
    trace::EventKind,
};

pub(super) struct NameLog {
    names: Arc<GameNames>,
    /// Since the last keyframe.
    said: BTreeMap<Named, String>,
    /// In this step.
    met: BTreeSet<Named>,
    news: Vec<Naming>,
}

impl NameLog {
    pub(super) fn new(names: Arc<GameNames>) -> Self {
        Self { names, said: BTreeMap::new(), met: BTreeSet::new(), news: Vec::new() }
    }

    pub(super) fn pass_keyframe(&mut self) {
        (self.said, self.met, self.news) = Default::default();
    }

    /// For the step that has just ended, in which the claims had these answers.
    pub(super) fn finish(&mut self, agent: Activity<'_>, claims: &[(String, Option<Vec<u64>>)]) -> Vec<Naming> {
        self.meet_agent(agent);
        if let Some(board) = agent.shared_board() {
            for &number in claims.iter().flat_map(|(_, holders)| holders).flatten() {
                self.say(Named::Holder(number), self.names.holder(board, number));
            }
        }
        self.met.clear();
        mem::take(&mut self.news)
    }

    pub(super) fn note(&mut self, detail: Detail<'_>) {
        match detail {
            Detail::Before { agent, .. } => self.meet_agent(agent),
            Detail::Replied { reply: Reply::Target(target), .. } => target.into_iter().for_each(|it| self.meet(it)),
            Detail::Replied { reply: Reply::Result { .. }, keys, .. } => self.meet_keys(keys),
            _ => {}
        }
    }

    pub(super) fn event(&mut self, kind: EventKind<'_>) {
        if let EventKind::Sent(signal) = kind {
            signal.value().into_iter().for_each(|value| self.meet(value));
            if let Recipient::Entity(entity) = signal.to() {
                self.meet(&entity.into());
            }
        }
    }

    fn meet_agent(&mut self, agent: Activity<'_>) {
        self.meet_keys(agent.own_keys());
        agent.waiting_signals().filter_map(|(_, value)| value).for_each(|value| self.meet(value));
    }

    fn meet_keys(&mut self, keys: Keys<'_>) {
        (0..).map_while(|slot| keys.get(slot)).filter_map(|(_, value)| value).for_each(|value| self.meet(value));
    }

    fn meet(&mut self, value: &Value) {
        match value {
            &Value::Entity(entity) if self.met.insert(Named::Entity(entity.0)) => {
                // One that the game has forgotten keeps the name that it had.
                let unnamed =
                    || self.names.notation(entity).filter(|_| !self.said.contains_key(&Named::Entity(entity.0)));
                if let Some(name) = self.names.entity(entity).or_else(unnamed) {
                    self.say(Named::Entity(entity.0), Some(name));
                }
            }
            // Asked each time, since a new object may be at the address of one that this step has dropped.
            Value::Object(object) => {
                self.say(Named::Object(object_address(object)), self.names.object(object.as_any()))
            }
            _ => {}
        }
    }

    fn say(&mut self, named: Named, name: Option<String>) {
        if self.said.get(&named) != name.as_ref() {
            match &name {
                Some(name) => self.said.insert(named, name.clone()),
                None => self.said.remove(&named),
            };
            self.news.push((named, name));
        }
    }
}
