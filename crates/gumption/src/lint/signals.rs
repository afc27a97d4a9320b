//! `unheard-signal` and `outgoing-signal`, and `lost-signal` for a `receive`.

use alloc::format;

use gumption_nodes::{
    Kind, TaskKind,
    api::Ends,
    chain::Chain,
    if_else::If,
    receive::{Receive, Source},
    send::{Address, SendSignal},
};
use gumption_script::diagnostic::{Excerpt, Fix, Lint};

use super::{
    findings::{Finding, Findings},
    flow::Flow,
    model::Model,
    slips::Slips,
};

/// The nodes above a `receive` that are looked at.
const MOST_ANCESTORS: usize = 16;

pub(super) fn check(model: &Model<'_>, usual: &Flow, findings: &mut Findings<'_>) {
    let listens = |site| matches!(model.kind(site), Kind::On | Kind::Receive | Kind::Await | Kind::Run);
    let knows_listeners = model.sites().all(|site| !listens(site) || model.is_resolved(site));
    let mut slips = Slips::default();
    for site in model.sites() {
        let finding = match (model.get::<SendSignal>(site), model.get::<Receive>(site)) {
            (Some(send), _) if knows_listeners => unheard(model, send, &mut slips),
            (_, Some(&Receive { waits: false, source: Source::Signal { into, .. } })) => {
                wasted(model, usual, site, into)
            }
            _ => None,
        };
        finding.into_iter().for_each(|finding| findings.add(site, finding));
    }
}

fn unheard(model: &Model<'_>, send: &SendSignal, slips: &mut Slips) -> Option<Finding> {
    let heard = Some(&model.plan.keys.signals).filter(|heard| !heard.contains_key(&send.name))?;
    let (name, meant) = (Excerpt(&send.name), slips.meant(&send.name, heard.keys().map(|name| &**name)));
    let reason = format!("nothing in this tree listens for `{name}`");
    Some(match meant {
        Some(meant) => Finding::new(Lint::UnheardSignal, reason, format!("did you mean `{}`?", Excerpt(meant)))
            .with_fixes([Fix::Respell { written: (*send.name).into(), meant: meant.into() }]),
        None if send.to == Address::Sender => {
            let cure = format!("add a `receive {name}`; with no `to=`, a signal goes to the agent that sends it");
            Finding::new(Lint::UnheardSignal, reason, cure)
        }
        None => {
            Finding::new(Lint::OutgoingSignal, reason, format!("add a `receive {name}`, unless it is for another tree"))
        }
    })
}

/// Follows a success of the `receive` upwards, for as long as that is what lets control go on.
fn wasted(model: &Model<'_>, usual: &Flow, receive: u32, into: Option<u32>) -> Option<Finding> {
    let (name, mut child) = (model.name(receive), receive);
    for _ in 0..MOST_ANCESTORS {
        let parent = model.parent(child)?;
        let mut later = model.children(parent).skip_while(|&other| other <= child);
        let is_reactive = match (model.get(parent), model.get(parent)) {
            (Some(&Chain { goes_on: true, is_reactive, shuffles: false, .. }), _) => is_reactive,
            (_, Some(&If { is_reactive, .. })) if child == parent + 1 => is_reactive,
            _ if model.runs_in_place(parent) => false,
            _ => return None,
        };
        if is_reactive && let Some(next) = later.clone().find(|&next| usual.ends(next).may(Ends::RUNNING)) {
            let reason =
                format!("{name} is asked again in the next tick, when it fails and cuts {} short", model.name(next));
            return Some(Finding::new(Lint::LostSignal, reason, "put the two in a memory `sequence`"));
        }
        // A test of the signal's own value can only come after it.
        let reads_value = |&guard: &u32| {
            let mentions = &model.plan.mentions[model.plan.mentions.partition_point(|mention| mention.site < guard)..];
            mentions
                .iter()
                .take_while(|mention| model.branch(guard).contains(&mention.site))
                .any(|it| Some(it.slot) == into)
        };
        if let Some(next) = later.find(|next| !is_guard(model, *next) || !reads_value(next)) {
            let reason = format!("{name} takes a signal that is lost if {} after it fails", model.name(next));
            let is_lost = is_guard(model, next) && model.kind(parent) == Kind::Sequence;
            return is_lost.then(|| Finding::new(Lint::LostSignal, reason, "put the guard before the `receive`"));
        }
        child = parent;
    }
    None
}

/// Whether a branch can refuse before it has done anything.
fn is_guard(model: &Model<'_>, site: u32) -> bool {
    let opens =
        |site| matches!(model.kind(site), Kind::Sequence | Kind::Invert | Kind::Every) || model.runs_in_place(site);
    model.branch(site).find(|&site| !opens(site)).is_some_and(|first| {
        matches!(model.kind(first), Kind::Check | Kind::On | Kind::Receive | Kind::Cooldown | Kind::Limit | Kind::Claim)
            || model.task_kind(first) == Some(TaskKind::Condition)
    })
}
