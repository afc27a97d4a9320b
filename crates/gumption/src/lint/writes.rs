//! `unread-key` and `shadowed-key`: writes that do not reach the reader that they were meant for.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    vec::Vec,
};
use core::iter::successors;

use gumption_nodes::Rule;
use gumption_script::diagnostic::{Excerpt, Fix, Lint};

use super::{
    findings::{Finding, Findings},
    model::Model,
    slips::Slips,
    usage::{Access, MOST_EXPLAINED, Usage, lone_key, position},
};
use crate::{check::Mention, gather::Gather};

/// The callers above a tree in which a key of the same name is looked for.
const MOST_CALLERS: usize = 32;

/// What the nodes do with one key.
#[derive(Clone, Copy, Default)]
struct Uses<'a> {
    first: Option<&'a Mention>,
    mentions: usize,
    may_be_read: bool,
    may_be_written: bool,
    is_passed: bool,
}

pub(super) fn check(model: &Model<'_>, usage: &Usage<'_>, findings: &mut Findings<'_>) {
    let (keys, uses, scopes) = (&model.plan.keys.keys, uses(model, usage), Scopes::new(model));
    let is_declared = |slot: u32| usage.is_open(slot) && usage.declared.contains(&*keys[slot as usize].name);
    // By owner, the names that are taken to be spelt rightly.
    let mut sound: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (slot, key) in (0..).zip(keys) {
        if uses[slot as usize].may_be_read || is_declared(slot) {
            sound.entry(key.owner).or_default().push(&key.name);
        }
    }

    let (mut slips, mut told) = (Slips::default(), BTreeSet::new());
    for first in uses.iter().filter(|own| own.may_be_written).filter_map(|own| own.first) {
        let (own, key, node) = (uses[first.slot as usize], &keys[first.slot as usize], model.node(first.site));
        if told.contains(&(node.id(), &first.name)) {
            continue;
        }
        let finding = if let Some(call) = scopes.hidden_from(first, &uses) {
            let caller = call.map_or("the entry tree".into(), |call| format!("`{}`", Excerpt(model.node(call).name())));
            shadowed(&key.name, &caller)
        } else if own.may_be_read || is_declared(first.slot) {
            continue;
        } else {
            let sound = sound.entry(key.owner).or_default();
            let meant = slips.meant(&key.name, sound.iter().copied());
            // The game may read its keys, and a caller need not want a result.
            if meant.is_none() && (usage.is_open(first.slot) || own.is_passed) {
                sound.push(&key.name);
                continue;
            }
            unread(&key.name, meant, usage.is_open(first.slot))
        };
        if findings.wants(first.site, finding.lint) {
            told.insert((node.id(), &first.name));
            let place = (told.len() <= MOST_EXPLAINED).then(|| position(node, &first.name)).flatten();
            findings.add(first.site, finding.at(place));
        }
    }
}

fn shadowed(name: &str, caller: &str) -> Finding {
    let fixes = [true, false].map(|is_global| Fix::DeclareKey { name: name.into(), is_global });
    let name = Excerpt(name);
    Finding::new(
        Lint::ShadowedKey,
        format!("this `${name}` is the call's own key, and not the `${name}` that {caller} reads"),
        format!("pass it as an argument, or declare it `global`; if two keys are meant, add the line `key ${name}`"),
    )
    .with_fixes(fixes)
}

fn unread(name: &str, meant: Option<&str>, is_open: bool) -> Finding {
    let respell = meant.map(|meant| Fix::RespellKey { written: name.into(), meant: meant.into() });
    let fixes = respell.into_iter().chain([Fix::DeclareKey { name: name.into(), is_global: !is_open }]);
    let (name, guess) = (Excerpt(name), meant.map(|meant| format!("did you mean `${meant}`? Otherwise, ")));
    let cure = match is_open {
        true => format!("if the game reads it, say so with the line `key ${name}`"),
        false => "remove it, or declare it `global`: a call has its own keys".into(),
    };
    Finding::new(Lint::UnreadKey, format!("`${name}` is set, but never read"), guess.unwrap_or_default() + &cure)
        .with_fixes(fixes)
}

/// By slot.
fn uses<'a>(model: &'a Model<'_>, usage: &Usage<'_>) -> Vec<Uses<'a>> {
    let mut uses: Vec<_> =
        usage.is_exposed.iter().map(|&may_be_read| Uses { may_be_read, ..Uses::default() }).collect();
    for mention in &model.plan.mentions {
        let own = &mut uses[mention.slot as usize];
        own.first.get_or_insert(mention);
        own.mentions += 1;
        match model.plan.rule(mention.site) {
            Rule::Set(_) => {}
            _ if model.runs_in_place(mention.site) => own.is_passed = true,
            _ => own.may_be_read = true,
        }
    }
    let inputs = model.plan.scripts.iter().flat_map(|script| script.inputs());
    inputs.for_each(|slot| uses[slot as usize].may_be_read = true);
    usage.mentions(Access::MayWrite).for_each(|mention| uses[mention.slot as usize].may_be_written = true);
    uses
}

/// The names that each call knows. A call goes by the site of its `run`, and the entry tree by none.
struct Scopes<'a> {
    model: &'a Model<'a>,
    /// By site.
    calls: Vec<Option<u32>>,
    slots: BTreeMap<(Option<u32>, &'a str), u32>,
    /// The name of each tree with that of each of its parameters and `key` lines.
    declared: BTreeSet<(&'a str, &'a str)>,
}

impl<'a> Scopes<'a> {
    fn new(model: &'a Model<'a>) -> Self {
        let mut calls: Vec<Option<u32>> = Vec::with_capacity(model.sites().len());
        for site in model.sites() {
            let is_call = |parent| model.runs_in_place(parent);
            calls.push(model.parent(site).and_then(|up| if is_call(up) { Some(up) } else { calls[up as usize] }));
        }
        let in_entry = model.plan.mentions.iter().filter(|mention| model.branch(0).contains(&mention.site));
        let slots = in_entry.map(|mention| ((calls[mention.site as usize], &*mention.name), mention.slot)).gather();
        let declared = model.tree.subtrees().flat_map(|subtree| {
            let keys = subtree.keys().filter_map(|key| lone_key(key.setting("key")?));
            keys.chain(subtree.parameters().map(|(name, _)| name)).map(move |name| (subtree.name(), name))
        });
        Self { model, calls, slots, declared: declared.collect() }
    }

    /// The caller whose key of the same name this mention was probably meant for.
    fn hidden_from(&self, mention: &Mention, uses: &[Uses<'_>]) -> Option<Option<u32>> {
        let (model, name, own) = (self.model, &*mention.name, uses[mention.slot as usize]);
        let call = self.calls[mention.site as usize].filter(|call| model.branch(0).contains(call))?;
        let is_own = model.plan.keys.keys[mention.slot as usize].owner == Some(call);
        if !is_own || self.declared.contains(&(model.node(call).name(), name)) {
            return None;
        }
        // Two trees that each write and read a key have only chosen the same name. In XML that is the custom.
        let is_meant = |theirs: Uses<'_>| {
            let is_doubtful = !model.tree.data().project.is_open && (own.mentions == 1 || !theirs.may_be_written);
            theirs.may_be_read && (is_doubtful || !(own.may_be_read || own.is_passed))
        };
        let callers = successors(Some(Some(call)), |call| call.map(|call| self.calls[call as usize])).skip(1);
        callers
            .take(MOST_CALLERS)
            .find(|&caller| self.slots.get(&(caller, name)).is_some_and(|&slot| is_meant(uses[slot as usize])))
    }
}
