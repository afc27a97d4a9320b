//! Plans and searches in a save. A search is saved as what it began with and how far it has got, and is run again.

use alloc::{collections::BTreeMap, vec::Vec};

use gumption_nodes::{
    api::{Obstacle, Verdict},
    planning::{Entry, Graph, NOWHERE, Occasion, Progress},
};
use gumption_script::value::Value;

use super::document::{Datum, KeyName, SavedOccasion, SavedPlan, key_name};
use crate::{
    gather::Gather,
    program::{Position, Program},
};

/// By [`Verdict`].
const VERDICTS: [&str; 7] = ["false", "true", "fails", "succeeds", "left_out", "out_of_reach", "gave_up"];

/// By move.
fn positions(graph: &Graph) -> Vec<Position> {
    let mut counts = BTreeMap::new();
    let count = |name| *counts.entry(name).and_modify(|count| *count += 1).or_insert(0);
    let names = graph.moves.iter().map(|own| (own.site, own.act.name()));
    names.clone().zip(names.map(count)).map(|((site, name), count)| Position(site, name.into(), count)).collect()
}

/// The keys whose values are in a row in `aside`, and those in `asked_about`.
fn rows(graph: &Graph, progress: &Progress) -> [Vec<u32>; 2] {
    let locals = progress.calls.iter().filter_map(|&call| graph.call(call)).flat_map(|call| &call.locals);
    let asked = progress.answers.iter().flat_map(|&(at, _)| graph.at(at).act.asked_keys());
    [locals.copied().collect(), asked.copied().collect()]
}

pub(super) fn write(
    program: &Program,
    graph: &Graph,
    progress: &Progress,
    datum: &mut dyn FnMut(&Value) -> Datum,
) -> SavedPlan {
    let positions = positions(graph);
    let (position, name) = (
        |&at: &u32| positions[at as usize].clone(),
        |&key: &u32| key_name(&program.keys, graph.keys[key as usize].slot as usize),
    );
    let all: Vec<_> = (0..graph.keys.len() as u32).collect();
    let [locals, asked] = rows(graph, progress);
    let [seen, aside, asked_about] = [(all, &progress.seen), (locals, &progress.aside), (asked, &progress.asked_about)]
        .map(|(keys, values)| {
            keys.iter().zip(values).map(|(key, value)| (name(key), value.as_ref().map(&mut *datum))).collect()
        });
    SavedPlan {
        plan: progress.plan.iter().map(|entry| (position(&entry.at), entry.branch)).collect(),
        position: progress.position,
        calls: progress.calls.iter().map(position).collect(),
        aside,
        left_out: progress.left_out.iter().map(position).collect(),
        done: progress.done.iter().map(position).collect(),
        last_step: progress.last_step.as_ref().map(position),
        detours: progress.detours,
        seen,
        is_stale: progress.is_stale,
        is_doubtful: progress.is_doubtful,
        moved: progress.moved.iter().map(name).collect(),
        promises: progress.promises.iter().map(|(key, step)| (name(key), position(step))).collect(),
        states: progress.states,
        occasion: progress.occasion.map(|Occasion { at, next, is_running, is_review, suspect }| SavedOccasion {
            at: Some(position(&at)),
            next: positions.get(next as usize).cloned(),
            is_running,
            is_review,
            suspect: suspect.as_ref().map(position),
        }),
        answers: progress.answers.iter().map(|(at, answer)| (position(at), *answer)).collect(),
        asked_about,
        refusal: progress.refusal.as_ref().map(|Obstacle { site, verdict, values }| {
            let values = values
                .iter()
                .map(|(slot, value)| (key_name(&program.keys, *slot as usize), value.as_ref().map(&mut *datum)));
            (*site, VERDICTS[*verdict as usize].into(), values.collect())
        }),
        recalled: progress.recalled,
    }
}

/// `None` if it does not fit the graph.
pub(super) fn read(
    program: &Program,
    graph: &Graph,
    saved: SavedPlan,
    value: &mut dyn FnMut(Datum) -> Option<Value>,
) -> Option<Progress> {
    let moves: BTreeMap<_, _> = positions(graph).into_iter().zip(0..).gather();
    let keys: BTreeMap<_, _> =
        graph.keys.iter().map(|key| key_name(&program.keys, key.slot as usize)).zip(0..).gather();
    let (at, key) = (|position: &Position| moves.get(position).copied(), |name: &KeyName| keys.get(name).copied());
    let optional =
        |position: &Option<Position>| position.as_ref().map_or(Some(None), |position| at(position).map(Some));
    let mut seen = alloc::vec![None; if saved.seen.is_empty() { 0 } else { keys.len() }];
    for (name, datum) in saved.seen {
        seen[key(&name)? as usize] = datum.and_then(&mut *value);
    }
    let refusal = match saved.refusal {
        Some((site, verdict, values)) => {
            let known = values
                .into_iter()
                .map(|(name, datum)| Some((*program.names().keys.get(&name)?, datum.and_then(&mut *value))));
            let verdict = Verdict::ALL[VERDICTS.iter().position(|&name| name == verdict)?];
            Some(Obstacle {
                site: program.sites.get(site as usize).map(|_| site)?,
                verdict,
                values: known.collect::<Option<_>>()?,
            })
        }
        None => None,
    };
    let occasion = match saved.occasion {
        Some(SavedOccasion { at: own, next, is_running, is_review, suspect }) => {
            let next = optional(&next)?.unwrap_or(NOWHERE);
            Some(Occasion { at: optional(&own)??, next, is_running, is_review, suspect: optional(&suspect)? })
        }
        None => None,
    };
    let [aside, asked_about] = [saved.aside, saved.asked_about]
        .map(|values| values.into_iter().map(|(_, datum)| datum.and_then(&mut *value)).collect());
    let mut progress = Progress {
        plan: saved
            .plan
            .iter()
            .map(|(position, branch)| Some(Entry { at: at(position)?, branch: *branch }))
            .collect::<Option<_>>()?,
        position: saved.position,
        calls: saved.calls.iter().map(at).collect::<Option<_>>()?,
        aside,
        left_out: saved.left_out.iter().map(at).collect::<Option<_>>()?,
        done: saved.done.iter().map(at).collect::<Option<_>>()?,
        last_step: optional(&saved.last_step)?,
        detours: saved.detours.min(u32::MAX / 2),
        seen,
        is_stale: saved.is_stale,
        is_doubtful: saved.is_doubtful,
        moved: saved.moved.iter().map(key).collect::<Option<_>>()?,
        promises: saved.promises.iter().map(|(name, step)| key(name).zip(at(step))).collect::<Option<_>>()?,
        states: saved.states,
        occasion,
        answers: saved
            .answers
            .iter()
            .map(|(position, answer)| Some((at(position)?, *answer)))
            .collect::<Option<_>>()?,
        asked_about,
        refusal,
        recalled: saved.recalled,
    };
    [&mut progress.left_out, &mut progress.done, &mut progress.moved].into_iter().for_each(|list| list.sort_unstable());
    progress.fits(graph).then_some(progress)
}
