//! What the nodes that name a key do with it.

use alloc::{collections::BTreeSet, vec::Vec};

use gumption_nodes::{
    Kind, Rule,
    api::Callee,
    custom::Custom,
    run::Run,
    set::Set,
    task::Task,
    utility::{Consider, Source, UtilityOption},
};
use gumption_script::{
    diagnostic::Position,
    value::{Value, tokens},
};

use super::model::Model;
use crate::{
    check::Mention,
    gather::Gather,
    task::Input,
    tree::{Node, Setting},
};

/// The keys that get a suggestion and an exact place, which each cost a search, or a name in a list.
pub(super) const MOST_EXPLAINED: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Reads,
    MayWrite,
    /// It hands the key to a tree, whose own mentions tell the rest.
    Passes,
}

pub(super) struct Usage<'a> {
    model: &'a Model<'a>,
    /// One for each mention.
    accesses: Vec<Access>,
    /// The names of the keys that the file declares, and of the entry's parameters.
    pub declared: BTreeSet<&'a str>,
    /// By slot: whether it may be read or written where no node names it.
    pub is_exposed: Vec<bool>,
}

impl<'a> Usage<'a> {
    pub(super) fn new(model: &'a Model<'a>) -> Self {
        Self { model, accesses: accesses(model), declared: declared(model), is_exposed: exposed(model) }
    }

    pub(super) fn mentions(&self, access: Access) -> impl Iterator<Item = &'a Mention> {
        let all = self.model.plan.mentions.iter().zip(&self.accesses);
        all.filter(move |&(_, &own)| own == access).map(|(mention, _)| mention)
    }

    /// Whether the game can reach a key. A tree that the entry does not run may be an entry itself.
    pub(super) fn is_open(&self, slot: u32) -> bool {
        let owner = self.model.plan.keys.keys[slot as usize].owner;
        owner.is_none_or(|owner| owner > 0 && self.model.parent(owner).is_none())
    }

    /// The slots that the engine fills: with a computed argument, or with a target.
    pub(super) fn filled(&self) -> Vec<u32> {
        let plan = &self.model.plan;
        let mut slots: Vec<u32> = plan.routines.iter().flat_map(|routine| &routine.parameters).copied().collect();
        for rule in &plan.rules {
            match rule {
                Rule::Run(Run(Callee::InPlace { computed } | Callee::Planned { arguments: computed, .. })) => {
                    slots.extend(computed.iter().map(|&(slot, _)| slot))
                }
                Rule::UtilityOption(UtilityOption { each: Some(each), .. }) => slots.push(each.candidate),
                _ => {}
            }
        }
        slots
    }
}

fn accesses(model: &Model<'_>) -> Vec<Access> {
    let mut accesses = Vec::with_capacity(model.plan.mentions.len());
    for mentions in model.plan.mentions.chunk_by(|a, b| a.site == b.site) {
        let site = mentions[0].site;
        let (node, rule) = (model.node(site), model.plan.rule(site));
        let alone: BTreeSet<&str> = node.settings().filter_map(|(_, value)| lone_key(value)).gather();
        let assigned: BTreeSet<u32> = match *rule {
            // What needs a key's value cannot give it its first.
            Rule::Set(Set { script, .. }) => {
                let script = &model.plan.scripts[script as usize];
                &script.writes().collect::<BTreeSet<_>>() - &script.needs()
            }
            _ => BTreeSet::new(),
        };
        let inputs = inputs(model, site);
        accesses.extend(mentions.iter().map(|Mention { slot, name, .. }| match (rule, node.kind()) {
            (Rule::Set(_), _) if !assigned.contains(slot) => Access::Reads,
            (_, Kind::Set | Kind::Effect) => Access::MayWrite,
            _ if !alone.contains(&**name) => Access::Reads,
            (_, Kind::Receive | Kind::Await) if node.setting("into").and_then(lone_key) == Some(name) => {
                Access::MayWrite
            }
            (Rule::Run(Run(Callee::InPlace { .. })), _) => Access::Passes,
            (Rule::UtilityOption(UtilityOption { each: Some(each), .. }), _) if each.into == *slot => Access::MayWrite,
            _ if inputs.contains(slot) => Access::Reads,
            (_, kind) if kind == Kind::Run || node.task().is_some() => Access::MayWrite,
            _ => Access::Reads,
        }));
    }
    accesses
}

/// The key that a value is, with or without brackets. Only such a one can be written through.
pub(super) fn lone_key(value: &Value) -> Option<&str> {
    match value {
        Value::Key(name) => Some(name),
        Value::Expression(text) => Some(text.trim_matches([' ', '(', ')']).strip_prefix('$')?.trim_matches('`')),
        _ => None,
    }
}

/// The keys that a task is known only to read. With no manifest, any setting may be an output.
fn inputs(model: &Model<'_>, site: u32) -> BTreeSet<u32> {
    let call = match model.plan.rule(site) {
        Rule::Task(Task { call, .. })
        | Rule::Custom(Custom { call, .. })
        | Rule::Consider(Consider { source: Source::Scorer(call), .. }) => Some(*call),
        _ => None,
    };
    let own = call.and_then(|call| model.plan.uses.get(call as usize)).filter(|own| own.node == model.node(site).id());
    let mut seen = BTreeSet::new();
    // A key that is given twice may be both read and written.
    let has_twins = !model.node(site).settings().filter_map(|(_, value)| lone_key(value)).all(|name| seen.insert(name));
    let inputs = own.filter(|_| !has_twins).into_iter().flat_map(|own| &own.inputs);
    inputs.filter_map(|input| if let Input::Live(live) = input { live.script.as_key() } else { None }).gather()
}

/// A tree that was not expanded may use every key that it is remapped to.
fn exposed(model: &Model<'_>) -> Vec<bool> {
    let remaps = |site: &u32| {
        matches!(model.plan.rule(*site), Rule::Unknown(_)) && model.node(*site).has_flag("compat.autoremap")
    };
    let blind_calls: BTreeSet<u32> = model.sites().filter(remaps).gather();
    let keys = model.plan.keys.keys.iter();
    keys.map(|key| blind_calls.range(model.branch(key.owner.unwrap_or(0))).next().is_some()).collect()
}

fn declared<'a>(model: &Model<'a>) -> BTreeSet<&'a str> {
    let keys = model.tree.subtrees().flat_map(|subtree| subtree.keys()).filter_map(|key| lone_key(key.setting("key")?));
    keys.chain(model.tree.main().parameters().map(|(name, _)| name)).collect()
}

/// Where a node first names a key.
pub(super) fn position(node: Node<'_>, name: &str) -> Option<Position> {
    let within = |setting: &Setting| match &setting.value {
        Value::Key(key) if **key == *name => node.position_of(setting),
        Value::Expression(text) => node.position_in(setting, text, tokens::find_key(text, name)?),
        _ => None,
    };
    node.data().settings.iter().find_map(within)
}
