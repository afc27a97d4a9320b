//! `unwritten-key` and `undeclared-key`

use alloc::{collections::BTreeSet, format, vec::Vec};

use gumption_script::diagnostic::{Excerpt, Fix, Lint, MOST_CANDIDATES, nearest};

use super::{
    findings::{Finding, Findings},
    model::Model,
    usage::{Access, MOST_EXPLAINED, Usage, position},
};
use crate::{check::Mention, gather::Gather};

pub(super) fn check(model: &Model<'_>, usage: &Usage<'_>, findings: &mut Findings<'_>) {
    let (keys, declared, is_written) = (&model.plan.keys.keys, &usage.declared, written(model, usage));
    let reads = || usage.mentions(Access::Reads);

    // A tree may well read a key that only some of its callers give it.
    let identity = |read: &Mention| (model.node(read.site).id(), read.name.clone());
    let served: BTreeSet<_> = reads().filter(|read| is_written[read.slot as usize]).map(identity).collect();
    let (mut seen, mut faulty) = (BTreeSet::new(), Vec::new());
    for read in reads().filter(|read| !served.contains(&identity(read))) {
        let key = &keys[read.slot as usize];
        let is_open = usage.is_open(read.slot);
        let lint = if is_open { Lint::UndeclaredKey } else { Lint::UnwrittenKey };
        if !(is_open && declared.contains(&*key.name)) && findings.wants(read.site, lint) && seen.insert(read.slot) {
            faulty.push((lint, read, &*key.name));
        }
    }

    // XML has no declarations, so all that the game writes would be told one by one.
    let is_xml = model.tree.data().project.is_open;
    let listed: Vec<_> = faulty.extract_if(.., |(lint, ..)| is_xml && *lint == Lint::UndeclaredKey).collect();
    if let Some((_, first, _)) = listed.first() {
        findings.add(first.site, left_to_the_game(listed.iter().map(|&(.., name)| name).gather()));
    }

    let sound_keys = keys.iter().zip(&is_written).filter(|&(_, &is_written)| is_written).map(|(key, _)| &*key.name);
    let known: BTreeSet<&str> = sound_keys.chain(declared.iter().copied()).gather();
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
    let respell = near.map(|near| Fix::RespellKey { written: name.into(), meant: near.into() });
    let fixes =
        respell.into_iter().chain([Fix::DeclareKey { name: name.into(), is_global: lint != Lint::UndeclaredKey }]);
    let (name, guess) = (Excerpt(name), near.map(|near| format!("did you mean `${near}`? Otherwise, ")));
    let (what, cure) = match lint {
        Lint::UndeclaredKey => {
            ("nothing in the tree writes it", format!("if the game writes it, say so with the line `key ${name}`"))
        }
        _ => {
            ("never written", "pass it as an argument, set it, or declare it `global`: a call has its own keys".into())
        }
    };
    Finding::new(lint, format!("`${name}` is read, but {what}"), guess.unwrap_or_default() + &cure).with_fixes(fixes)
}

fn left_to_the_game(names: BTreeSet<&str>) -> Finding {
    let shown: Vec<_> = names.iter().take(MOST_EXPLAINED).map(|name| format!("`{}`", Excerpt(name))).collect();
    let more = if names.len() > shown.len() { format!(" and {} more", names.len() - shown.len()) } else { "".into() };
    let reason = format!("the game must write what the tree only reads: {}{more}", shown.join(", "));
    Finding::new(Lint::UndeclaredKey, reason, "mend any name that is a slip; if the game writes them all, allow this")
}

/// By slot: whether anything in the tree may give it a value.
fn written(model: &Model<'_>, usage: &Usage<'_>) -> Vec<bool> {
    let keys = model.plan.keys.keys.iter().zip(&usage.is_exposed);
    let mut written: Vec<bool> = keys.map(|(key, &is_exposed)| is_exposed || key.initial.is_some()).collect();
    for slot in usage.mentions(Access::MayWrite).map(|mention| mention.slot).chain(usage.filled()) {
        written[slot as usize] = true;
    }
    written
}
