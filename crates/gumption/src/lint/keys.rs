//! `unwritten-key` and `undeclared-key`

use alloc::{collections::BTreeSet, format, vec::Vec};

use super::{
    findings::{Finding, Findings},
    model::Model,
};
use crate::{
    check::{Consideration, Mention, Rule, Source},
    diagnostic::{Excerpt, Lint, MOST_CANDIDATES, Position, nearest},
    task::Input,
    tree::{Kind, Node, Setting, Value, tokens},
};

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Reads,
    MayWrite,
    /// It hands the key to a tree, whose own mentions tell the rest.
    Passes,
}

/// The keys that get a suggestion and an exact place, which each cost a search, or a name in a list.
const MOST_EXPLAINED: usize = 50;

pub(super) fn check(model: &Model<'_>, findings: &mut Findings<'_>) {
    let (mentions, keys) = (&model.plan.mentions, &model.plan.keys.keys);
    let accesses = accesses(model);
    let is_written = written(model, &accesses);
    let reads = || mentions.iter().zip(&accesses).filter(|&(_, &access)| access == Access::Reads).map(|(read, _)| read);

    // A tree may well read a key that only some of its callers give it.
    let identity = |read: &Mention| (model.node(read.site).id(), read.name.clone());
    let served: BTreeSet<_> = reads().filter(|read| is_written[read.slot as usize]).map(identity).collect();
    let declared = declared(model);
    let (mut seen, mut faulty) = (BTreeSet::new(), Vec::new());
    for read in reads().filter(|read| !served.contains(&identity(read))) {
        let key = &keys[read.slot as usize];
        // A tree that the entry does not run may be an entry itself.
        let is_open = key.owner.is_none_or(|owner| owner > 0 && model.parent(owner).is_none());
        let lint = if is_open { Lint::UndeclaredKey } else { Lint::UnwrittenKey };
        if !(is_open && declared.contains(&*key.name)) && findings.wants(read.site, lint) && seen.insert(read.slot) {
            faulty.push((lint, read, &*key.name));
        }
    }

    // XML has no declarations, so all that the game writes would be told one by one.
    let is_xml = model.tree.data().project.is_open;
    let listed: Vec<_> = faulty.extract_if(.., |(lint, ..)| is_xml && *lint == Lint::UndeclaredKey).collect();
    if let Some((_, first, _)) = listed.first() {
        findings.add(first.site, left_to_the_game(listed.iter().map(|&(.., name)| name).collect()));
    }

    let sound_keys = keys.iter().zip(&is_written).filter(|&(_, &is_written)| is_written).map(|(key, _)| &*key.name);
    let known: BTreeSet<&str> = sound_keys.chain(declared).collect();
    for (index, (lint, read, name)) in faulty.into_iter().enumerate() {
        let finding = if index < MOST_EXPLAINED {
            let near = nearest(name, known.iter().copied().take(MOST_CANDIDATES)).filter(|&near| near != name);
            unwritten(lint, name, near).at(position(model.node(read.site), &read.name))
        } else {
            unwritten(lint, name, None)
        };
        findings.add(read.site, finding);
    }
}

fn unwritten(lint: Lint, name: &str, near: Option<&str>) -> Finding {
    let (name, guess) = (Excerpt(name), near.map(|near| format!("did you mean `${near}`? Otherwise, ")));
    let (what, cure) = match lint {
        Lint::UndeclaredKey => {
            ("nothing in the tree writes it", format!("if the game writes it, say so with the line `key ${name}`"))
        }
        _ => {
            ("never written", "pass it as an argument, set it, or declare it `global`: a call has its own keys".into())
        }
    };
    Finding::new(lint, format!("`${name}` is read, but {what}"), guess.unwrap_or_default() + &cure)
}

fn left_to_the_game(names: BTreeSet<&str>) -> Finding {
    let shown: Vec<_> = names.iter().take(MOST_EXPLAINED).map(|name| format!("`{}`", Excerpt(name))).collect();
    let more = if names.len() > shown.len() { format!(" and {} more", names.len() - shown.len()) } else { "".into() };
    let reason = format!("the game must write what the tree only reads: {}{more}", shown.join(", "));
    Finding::new(Lint::UndeclaredKey, reason, "mend any name that is a slip; if the game writes them all, allow this")
}

/// One for each mention.
fn accesses(model: &Model<'_>) -> Vec<Access> {
    let mut accesses = Vec::with_capacity(model.plan.mentions.len());
    for mentions in model.plan.mentions.chunk_by(|a, b| a.site == b.site) {
        let site = mentions[0].site;
        let (node, rule) = (model.node(site), model.plan.rule(site));
        let alone: BTreeSet<&str> = node.settings().filter_map(|(_, value)| lone_key(value)).collect();
        let assigned: BTreeSet<u32> = match *rule {
            // What needs a key's value cannot give it its first.
            Rule::Set { script } => {
                let script = &model.plan.scripts[script as usize];
                &script.writes().collect::<BTreeSet<_>>() - &script.needs()
            }
            _ => BTreeSet::new(),
        };
        let inputs = inputs(model, site);
        accesses.extend(mentions.iter().map(|Mention { slot, name, .. }| match (rule, node.kind()) {
            (Rule::Set { .. }, _) if !assigned.contains(slot) => Access::Reads,
            (_, Kind::Set) => Access::MayWrite,
            _ if !alone.contains(&**name) => Access::Reads,
            (Rule::Run { .. }, _) => Access::Passes,
            (Rule::Option { each: Some(each), .. }, _) if each.into == *slot => Access::MayWrite,
            _ if inputs.contains(slot) => Access::Reads,
            (_, kind) if kind == Kind::Run || node.task().is_some() => Access::MayWrite,
            _ => Access::Reads,
        }));
    }
    accesses
}

/// The key that a value is, with or without brackets. Only such a one can be written through.
fn lone_key(value: &Value) -> Option<&str> {
    match value {
        Value::Key(name) => Some(name),
        Value::Expression(text) => Some(text.trim_matches([' ', '(', ')']).strip_prefix('$')?.trim_matches('`')),
        _ => None,
    }
}

/// The keys that a task is known only to read. With no manifest, any setting may be an output.
fn inputs(model: &Model<'_>, site: u32) -> BTreeSet<u32> {
    let call = match model.plan.rule(site) {
        Rule::Task { call, .. } | Rule::Custom { call, .. } => Some(*call),
        Rule::Consider(consideration) => match **consideration {
            Consideration { source: Source::Scorer { call }, .. } => Some(call),
            _ => None,
        },
        _ => None,
    };
    let own = call.and_then(|call| model.plan.uses.get(call as usize)).filter(|own| own.node == model.node(site).id());
    let mut seen = BTreeSet::new();
    // A key that is given twice may be both read and written.
    let has_twins = !model.node(site).settings().filter_map(|(_, value)| lone_key(value)).all(|name| seen.insert(name));
    let inputs = own.filter(|_| !has_twins).into_iter().flat_map(|own| &own.inputs);
    inputs.filter_map(|input| if let Input::Live(live) = input { live.script.as_key() } else { None }).collect()
}

/// By slot: whether anything in the tree may give it a value.
fn written(model: &Model<'_>, accesses: &[Access]) -> Vec<bool> {
    let plan = &model.plan;
    // A tree that was not expanded may write every key that it is remapped to.
    let remaps =
        |site: &u32| matches!(plan.rule(*site), Rule::Unusable) && model.node(*site).has_flag("compat.autoremap");
    let blind_calls: BTreeSet<u32> = model.sites().filter(remaps).collect();
    let is_exposed = |owner: Option<u32>| blind_calls.range(model.branch(owner.unwrap_or(0))).next().is_some();
    let mut written: Vec<bool> =
        plan.keys.keys.iter().map(|key| key.initial.is_some() || is_exposed(key.owner)).collect();

    let mut write = |slot: u32| written[slot as usize] = true;
    for (mention, _) in plan.mentions.iter().zip(accesses).filter(|&(_, &access)| access == Access::MayWrite) {
        write(mention.slot);
    }
    plan.routines.iter().flat_map(|routine| &routine.parameters).for_each(|&slot| write(slot));
    for planned in &plan.nodes {
        match &planned.rule {
            Rule::Run { computed } => computed.iter().for_each(|&(slot, _)| write(slot)),
            Rule::Option { each: Some(each), .. } => write(each.candidate),
            _ => {}
        }
    }
    written
}

/// The names of the keys that the file declares, and of the entry's parameters.
fn declared<'a>(model: &Model<'a>) -> BTreeSet<&'a str> {
    let keys = model.tree.subtrees().flat_map(|subtree| subtree.keys()).filter_map(|key| lone_key(key.setting("key")?));
    keys.chain(model.tree.main().parameters().map(|(name, _)| name)).collect()
}

/// Where a node first names a key.
fn position(node: Node<'_>, name: &str) -> Option<Position> {
    let within = |setting: &Setting| match &setting.value {
        Value::Key(key) if **key == *name => node.position_of(setting),
        Value::Expression(text) => node.position_in(setting, text, tokens::find_key(text, name)?),
        _ => None,
    };
    node.data().settings.iter().find_map(within)
}
