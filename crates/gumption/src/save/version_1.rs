//! The migration from version 1, which held each node's raw words and the names of the first release's ops.

use alloc::{boxed::Box, collections::BTreeMap, string::String, vec::Vec};

use ciborium::Value as Cbor;
use serde::Deserialize;

use super::document::{Datum, Level, SavedAgent, SavedLane, SavedNode, State, Suspension};
use crate::{
    gather::Gather,
    program::{Position, Program},
};

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldLevel {
    cursor: u64,
    spare: u64,
    lanes: Vec<OldLane>,
    nodes: Vec<(u32, Vec<u64>)>,
    states: Vec<(u32, State)>,
    random: u64,
    tick: u64,
    suspension: Option<OldSuspension>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldLane {
    child: Option<u32>,
    is_parked: bool,
    at: Option<OldOp>,
    is_done: bool,
    is_stale: bool,
    restarts: bool,
    is_interrupted: bool,
    offers_time: bool,
    /// A time, a result, a site or a frame.
    since: u64,
    /// When its action wakes plus one, or zero; and when it was last ticked.
    nap: [u64; 2],
    state: Option<State>,
    remembered: Vec<(String, Datum)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldSuspension {
    at: Option<OldOp>,
    is_probing: bool,
    holds_time: bool,
    has_panicked: bool,
    now: u64,
    unwinding: Option<u32>,
    boundary: Option<OldOp>,
    resume: Option<OldOp>,
    parked: Option<(OldOp, u64)>,
}

/// Its site, its name, and how many of that name come before it there.
#[derive(Deserialize)]
struct OldOp(u32, String, usize);

/// Does nothing to an agent of a later version. `None` if it does not fit the program of its own tree.
pub(super) fn migrate(agent: &mut SavedAgent, program: &Program) -> Option<()> {
    let frames = agent.calls.iter_mut().flat_map(|calls| calls.frames.iter_mut().flatten());
    for (old, new) in frames.map(|frame| (&mut frame.own, &mut frame.level)).chain([(&mut agent.own, &mut agent.level)])
    {
        if let Some(own) = old {
            (*new, *old) = (level(own.deserialized().ok()?, program)?, None);
        }
    }
    Some(())
}

fn level(old: OldLevel, program: &Program) -> Option<Level> {
    let OldLevel { cursor, spare, lanes, nodes, states, random, tick, suspension } = old;
    let position = |op: Option<OldOp>| op.map_or(Some(None), |op| position(op, program).map(Some));
    let suspension = suspension.map(|old| {
        let OldSuspension { is_probing, holds_time, has_panicked, now, unwinding, .. } = old;
        let (at, boundary, resume) = (position(old.at)?, position(old.boundary)?, position(old.resume)?);
        let aside = old.parked.map_or(Some(None), |(child, time)| Some(Some((position(Some(child))??, time))))?;
        Some(Box::new(Suspension {
            is_urgent: false,
            at,
            is_probing,
            holds_time,
            has_panicked,
            now,
            unwinding,
            boundary,
            resume,
            aside,
        }))
    });
    let suspension = suspension.map_or(Some(None), |migrated| migrated.map(Some))?;
    let (lanes, nodes) = (lanes.into_iter().map(lane).collect(), node_states(nodes, program)?);
    Some(Level { cursor, spare, lanes, nodes, states, plans: Vec::new(), random, tick, suspension })
}

fn lane(old: OldLane) -> SavedLane {
    let OldLane { child, is_stale, restarts, is_interrupted, offers_time, since, nap, state, remembered, .. } = old;
    let is = |name: &str| !restarts && old.at.as_ref().is_some_and(|op| op.1 == name);
    SavedLane {
        is_aside: old.is_parked,
        node: old.at.as_ref().map(|op| if restarts { since as u32 } else { op.0 }),
        has_yielded: is("Yield"),
        result: old.is_done.then_some(since != 0),
        time: since,
        frame: if is("Call") { since as u32 } else { 0 },
        wake_at: nap[0].checked_sub(1),
        last_ticked: nap[1],
        ..SavedLane {
            child,
            is_stale,
            restarts,
            is_interrupted,
            offers_time,
            state,
            remembered,
            ..SavedLane::default()
        }
    }
}

fn position(OldOp(site, op, nth): OldOp, program: &Program) -> Option<Position> {
    let names: &[&str] = match &*op {
        "Test" | "Action" | "Wait" | "Check" | "Set" | "Switch" | "IfHas" | "StartCount" | "StartTimeout"
        | "Cooldown" | "Limit" | "Every" | "Open" | "Fork" | "Pick" | "Shuffle" | "Consider" => &["start"],
        "Count" | "InTime" | "Stamp" | "Tally" | "Answer" | "Join" | "EndOption" => &["failed", "succeeded"],
        "Clean" => &["failed", "succeeded", "skipped"],
        "Ask" | "Weigh" => &["start", "again", "failed", "succeeded"],
        "Finish" => &["none", "tree_failed", "tree_succeeded"],
        "StartLoop" => &["called", "start", "next_pass"],
        "Close" => &["fail", "succeed", "skip"],
        "Put" | "FirstShuffled" => &["first", "passed"],
        "Jump" | "Loop" | "NextShuffled" => &["passed"],
        "Fixed" | "Idle" => &["result"],
        "Bump" | "PassOver" => &["skipped"],
        "RunOut" => &["end"],
        "Pass" => &["argument"],
        "Has" => &["provided"],
        "Expire" => &["expired"],
        "Branch" => &["turn"],
        "StartTargets" => &["targets"],
        "KeepBest" => &["scored"],
        // The rest have kept their names.
        _ => &[&op.to_ascii_lowercase()],
    };
    let positions = program.names().positions.iter();
    positions.filter(|position| position.0 == site && names.contains(&&*position.1)).nth(nth).cloned()
}

/// A node's words were those of its states, in the order in which it takes them.
fn node_states(nodes: Vec<(u32, Vec<u64>)>, program: &Program) -> Option<Vec<SavedNode>> {
    let mut words: BTreeMap<_, _> = nodes.into_iter().map(|(site, words)| (site, words.into_iter())).gather();
    let mut nodes = Vec::new();
    let mut names: Vec<_> = program.names().states.keys().collect();
    // An option's targets followed its utility node's own words, and a parallel's skips its turns.
    let rank =
        |name: &str| ["called", "", "turns", "skips", "calling"].iter().position(|&later| later == name).unwrap_or(1);
    names.sort_by_key(|(site, name)| (*site, rank(name)));
    for (site, name) in names {
        let holder = if name == "targets" { program.site(*site).parent } else { *site };
        let Some(words) = words.get_mut(&holder) else { continue };
        let (mut fields, states) = (fields(name, words)?, program.states_named(*site, name.clone()));
        if let Some(list) = states.clone().find_map(|state| state.spec.list) {
            let item = |word| if name == "utility" { float(word) } else { word.into() };
            fields.push((list.name, Cbor::Array(words.take(program.children(*site).count()).map(item).collect())));
        }
        // Only some limits keep their last result.
        fields.retain(|(name, value)| !value.is_null() && states.clone().any(|state| state.spec.has(name)));
        nodes.push(SavedNode(
            *site,
            name.clone(),
            fields.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        ));
    }
    Some(nodes)
}

fn fields(state: &str, words: &mut impl Iterator<Item = u64>) -> Option<Vec<(&'static str, Cbor)>> {
    const HOLD_ENDED: u64 = 1 << 63;
    let less_one = |word: u64| word.checked_sub(1).map_or(Cbor::Null, Cbor::from);
    let mut next = || words.next();
    let numbers: &[&str] = match state {
        "called" | "pass" => &["passes", "began_in", "began_at"],
        "count" => &["passes"],
        "deadline" => &["deadline", "ceiling"],
        "skips" => &["skipped"],
        "place" => &["skipped", "place"],
        "parallel" => &["failures", "successes"],
        "turns" => &["start", "latest"],
        "shuffle" => &["position"],
        "custom" => &["child"],
        "calling" => &["frame"],
        "option" => &[],
        "cooldown" => return Some([("last_used", less_one(next()?))].into()),
        "every" => return Some([("due", less_one(next()?)), ("answer", (next()? != 0).into())].into()),
        "limit" => {
            return next()
                .map(|word| [("finished", (word / 2).into()), ("last_result", (word % 2 == 1).into())].into());
        }
        "clean_up" => {
            let stage = *["outside", "body", "failed", "succeeded", "skipped", "aborted"].get(next()? as usize)?;
            return Some([("stage", stage.into())].into());
        }
        "targets" => {
            let (score, weight, offered, chosen) = (float(next()?), float(next()?), next()?.into(), float(next()?));
            return Some([("score", score), ("weight", weight), ("offered", offered), ("chosen_score", chosen)].into());
        }
        "utility" => {
            let (choice, chosen_at) = (next()?, next()?);
            let chosen_at = if choice == 0 { 0 } else { chosen_at };
            return Some(
                [
                    ("choice", less_one(choice)),
                    ("chosen_at", (chosen_at & !HOLD_ENDED).into()),
                    ("hold_has_ended", (chosen_at & HOLD_ENDED != 0).into()),
                    ("trying", less_one(next()?)),
                    ("tried_at", next()?.into()),
                    ("scored_in", next()?.into()),
                ]
                .into(),
            );
        }
        _ => return None,
    };
    numbers.iter().map(|&name| Some((name, next()?.into()))).collect()
}

fn float(bits: u64) -> Cbor {
    f64::from_bits(bits).into()
}
