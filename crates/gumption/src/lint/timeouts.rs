//! `wait-too-long`

use alloc::{format, vec::Vec};
use core::time::Duration;

use gumption_nodes::{api::Amount, chain::Chain, timeout::Timeout, wait::Wait};
use gumption_script::{diagnostic::Lint, value::Value};

use super::{
    findings::{Finding, Findings},
    model::Model,
};

/// The tightest timeout above a site.
#[derive(Clone, Copy)]
struct Deadline {
    limit: u64,
    /// The most of that which can be left when the site starts.
    left: u64,
    /// It counts from the end of a tick, so what is done within that tick is free.
    tick_end: bool,
}

pub(super) fn check(model: &Model<'_>, findings: &mut Findings<'_>) {
    let least = least_times(model);
    let mut deadlines: Vec<Option<Deadline>> = alloc::vec![None; least.len()];
    for site in model.sites() {
        let mut deadline = deadlines[site as usize];
        let tick_end = model.counts_from_tick_end(site);
        match (model.get(site), model.get(site)) {
            (Some(&Timeout { limit: Amount::Fixed(shortest), spread }), _)
                if let limit = shortest + spread.0
                    && deadline.is_none_or(|outer| limit < outer.left) =>
            {
                deadline = Some(Deadline { limit, left: limit, tick_end });
            }
            (_, Some(&Wait { shortest: Amount::Fixed(shortest), .. })) => {
                let is_missed = |deadline: &Deadline| {
                    shortest + u64::from(tick_end) > deadline.left && (tick_end || !deadline.tick_end)
                };
                deadline.filter(is_missed).into_iter().for_each(|missed| findings.add(site, finding(shortest, missed)));
            }
            _ => {}
        }
        for child in model.children(site) {
            deadlines[child as usize] = deadline;
            if is_in_turn(model, site)
                && let Some(own) = deadline.filter(|own| !own.tick_end)
            {
                // Only the first wait that overruns is to blame.
                deadline = own.left.checked_sub(least[child as usize]).map(|left| Deadline { left, ..own });
            }
        }
    }
}

/// Whether each child starts only after the one before it has taken its time and succeeded.
fn is_in_turn(model: &Model<'_>, site: u32) -> bool {
    let is_plain_sequence =
        matches!(model.get(site), Some(Chain { goes_on: true, is_reactive: false, shuffles: false, resumes: false }));
    model.runs_in_place(site) || (is_plain_sequence && !model.keeps_place(site))
}

/// By site: the least time that it takes to succeed.
fn least_times(model: &Model<'_>) -> Vec<u64> {
    let mut least = alloc::vec![0; model.sites().len()];
    for site in model.sites().rev() {
        least[site as usize] = match model.get(site) {
            Some(&Wait { shortest: Amount::Fixed(shortest), .. }) => shortest,
            _ if is_in_turn(model, site) => {
                model.children(site).map(|child| least[child as usize]).fold(0, u64::saturating_add)
            }
            _ => 0,
        };
    }
    least
}

fn finding(shortest: u64, Deadline { limit, left, .. }: Deadline) -> Finding {
    let [wait, whole, rest] = [shortest, limit, left].map(|nanos| Value::from(Duration::from_nanos(nanos)));
    let earlier = if left < limit { format!(", of which earlier waits leave {rest}") } else { "".into() };
    let reason = format!("this wait of {wait} cannot end within its timeout of {whole}{earlier}");
    Finding::new(Lint::WaitTooLong, reason, "shorten the wait, or lengthen the timeout")
}
