//! Gathers the entities and objects that a recorded agent meets in a step, and then asks for their names. Each name is
//! said once after a keyframe, and again when it changes.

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

const MOST_UNNAMED: usize = 16;
/// The keys are gone through after each task, so most of what is met is among the last few.
const RECENT: usize = 16;

pub(super) struct NameLog {
    names: Arc<GameNames>,
    /// Since the last keyframe.
    said: BTreeMap<Named, String>,
    /// In this step.
    met: Vec<Value>,
    /// Holders to ask for again. The link takes a moment to learn their names, and a reason may be given long after.
    unnamed: BTreeSet<u64>,
}

impl NameLog {
    pub(super) fn new(names: Arc<GameNames>) -> Self {
        Self { names, said: BTreeMap::new(), met: Vec::new(), unnamed: BTreeSet::new() }
    }

    pub(super) fn pass_keyframe(&mut self) {
        self.said.clear();
    }

    /// The names that are new in a step, in which the claims had these answers.
    pub(super) fn finish(&mut self, agent: Activity<'_>, claims: &[(String, Option<Vec<u64>>)]) -> Vec<Naming> {
        let mut names = BTreeMap::new();
        for value in self.met.drain(..) {
            match value {
                Value::Entity(entity) => {
                    // One that the game has forgotten keeps the name that it had.
                    let named = Named::Entity(entity.0);
                    let name = || self.names.entity(entity).or_else(|| self.said.get(&named).cloned());
                    names.entry(named).or_insert_with(|| name().or_else(|| self.names.notation(entity)));
                }
                Value::Object(object) => {
                    let name = || self.names.object(object.as_any());
                    names.entry(Named::Object(object_address(&object))).or_insert_with(name);
                }
                _ => {}
            }
        }
        if let Some(board) = agent.shared_board() {
            let refused_by = claims.iter().flat_map(|(_, holders)| holders).flatten().copied();
            for number in mem::take(&mut self.unnamed).into_iter().chain(refused_by) {
                let name = self.names.holder(board, number);
                if name.is_none() && self.unnamed.len() < MOST_UNNAMED {
                    self.unnamed.insert(number);
                }
                names.insert(Named::Holder(number), name);
            }
        }
        names.into_iter().filter(|(named, name)| self.say(*named, name.as_ref())).collect()
    }

    /// Says whether that is news.
    fn say(&mut self, named: Named, name: Option<&String>) -> bool {
        let is_news = self.said.get(&named) != name;
        match name {
            Some(name) if is_news => _ = self.said.insert(named, name.clone()),
            Some(_) => {}
            None => _ = self.said.remove(&named),
        }
        is_news
    }

    pub(super) fn note(&mut self, detail: Detail<'_>) {
        match detail {
            Detail::Before { agent, .. } => {
                self.met.clear();
                self.meet_agent(agent);
            }
            Detail::After { agent, .. } => self.meet_agent(agent),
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

    pub(super) fn meet_agent(&mut self, agent: Activity<'_>) {
        self.meet_keys(agent.own_keys());
        agent.waiting_signals().filter_map(|(_, value)| value).for_each(|value| self.meet(value));
    }

    fn meet_keys(&mut self, keys: Keys<'_>) {
        (0..).map_while(|slot| keys.get(slot)).filter_map(|(_, value)| value).for_each(|value| self.meet(value));
    }

    fn meet(&mut self, value: &Value) {
        if matches!(value, Value::Entity(_) | Value::Object(_))
            && !self.met.iter().rev().take(RECENT).any(|met| met == value)
        {
            self.met.push(value.clone());
        }
    }
}
