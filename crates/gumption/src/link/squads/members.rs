//! Who shares which blackboard, and for whom signals wait.

use alloc::{string::String, sync::Arc, vec::Vec};
use std::collections::{HashMap, HashSet};

use gumption_link::board::Who;
use gumption_script::value::Value;

use crate::{hook::Roster, shared_blackboard::SharedBlackboard, state::Activity};

#[derive(Default)]
pub(super) struct Members {
    /// In the order of their first members.
    pub squads: Vec<Squad>,
    /// By their receivers' ids. None is empty.
    pub queues: Vec<Queue>,
    /// Whether any agent has a squad or a queue, empty or not.
    pub any: bool,
    names: HashMap<u64, String>,
}

pub(super) struct Squad {
    pub board: SharedBlackboard,
    /// By id.
    pub members: Vec<Member>,
}

/// An ability counts as its worker.
pub(super) struct Member {
    pub id: u64,
    /// By which the blackboard knows it as a holder, if its tree has a claim.
    pub number: Option<u64>,
    /// The names of the places that it held when it was copied, each with its value.
    pub places: Vec<(Arc<str>, Option<Value>)>,
}

pub(super) struct Queue {
    pub receiver: u64,
    /// Each with the nanoseconds for which it has waited.
    pub signals: Vec<(String, Option<Value>, u64)>,
}

impl Members {
    pub(super) fn of(roster: &Roster) -> Self {
        let (mut all, mut squads, mut wholes) = (Self::default(), HashMap::new(), HashSet::new());
        roster.each(|agent| {
            let Some(activity) = agent.activity() else { return };
            let (id, board, signals) =
                (agent.whole().unwrap_or(agent.id()), activity.shared_board(), waiting(activity));
            all.any |= board.is_some() || !activity.program.keys.queued.is_empty();
            match agent.whole() {
                _ if board.is_none() && signals.is_empty() => return,
                Some(whole) => _ = wholes.insert(whole),
                None => _ = all.names.insert(id, agent.name().into()),
            }
            all.queues.extend((!signals.is_empty()).then_some(Queue { receiver: id, signals }));
            if let Some(board) = board {
                let squad = squads
                    .entry(board.address())
                    .or_insert_with(|| Squad { board: board.clone(), members: Vec::new() });
                let number = activity.claims().map(|claims| claims.number);
                squad.members.push(Member { id, number, places: activity.places() });
            }
        });
        if !wholes.is_empty() {
            roster.each(|agent| {
                all.names.extend(wholes.contains(&agent.id()).then(|| (agent.id(), agent.name().into())))
            });
        }
        all.squads.extend(squads.into_values());
        all.squads.iter_mut().for_each(|squad| squad.members.sort_by_key(|member| member.id));
        all.squads.sort_by_key(|squad| (squad.members[0].id, squad.board.address()));
        all.queues.sort_by_key(|queue| queue.receiver);
        all
    }

    /// Empty if the game has given none.
    pub(super) fn name(&self, id: u64) -> &str {
        self.names.get(&id).map_or("", String::as_str)
    }

    pub(super) fn who(&self, id: u64) -> Who {
        let name = Some(self.name(id)).filter(|name| !name.is_empty());
        Who { name: name.map_or_else(|| alloc::format!("#{id}"), Into::into), agent: Some(id) }
    }
}

fn waiting(agent: Activity<'_>) -> Vec<(String, Option<Value>, u64)> {
    let waiting = agent.mailbox().into_iter().flat_map(|mailbox| &mailbox.waiting);
    let name = |signal| agent.program.keys.signal_name(signal).into();
    waiting.map(|it| (name(it.signal), it.value.clone(), agent.core.clock.saturating_sub(it.at))).collect()
}
