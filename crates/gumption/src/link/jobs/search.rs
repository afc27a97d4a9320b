//! Searches the copy of a board, and says of each request where it stands and why.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::cmp::Reverse;

use gumption_link::board::{
    BoardInfo, Excerpt, FailureInfo, Group, JobSearch, MOST_ROWS, RequestInfo, Reservation, Who,
};
use gumption_script::value::EntityId;

use super::copy::{BoardCopy, RequestCopy, ReservationCopy};
use crate::{
    hook::Page,
    jobs::{Request, State},
    link::words::Words,
    names::GameNames,
};

/// Those who are named of the workers that have refused a request.
const MOST_REFUSERS: usize = 3;

/// The answer lacks the names of the boards.
pub(super) fn search(board: &BoardCopy, wanted: &JobSearch, page: &Page) -> BoardInfo {
    let (words, most) = (Words::new(&wanted.words), wanted.most.min(MOST_ROWS));
    let reader = Reader { board, names: &page.names, agents: agent_names(board, page), served: served(board) };

    // Otherwise a search for a number would also find the request that happens to have it as its id.
    let with_ids = wanted.words.contains('#');
    let (mut groups, mut first) = ([0; 3], [const { Vec::new() }; 3]);
    for request in board.requests.iter().filter(|request| words.are_in(|| reader.text(request, with_ids))) {
        let group = reader.group(request);
        groups[group as usize] += 1;
        if wanted.group.is_none_or(|wanted| wanted == group) && first[group as usize].len() < most {
            first[group as usize].push(request);
        }
    }
    let rows = first.iter().flatten().take(most).map(|request| reader.request(request)).collect();
    let count = wanted.group.map_or(groups.iter().sum(), |group| groups[group as usize]);

    let has_words = |held: &&ReservationCopy| {
        words.are_in(|| format!("{} {} {}", held.resource, reader.who(held.worker).name, reader.title(&held.request)))
    };
    let reservations = Excerpt::of(board.reservations.iter().filter(has_words), most, |held| Reservation {
        resource: held.resource.clone(),
        amount: Some(held.amount).filter(|&amount| amount < u32::MAX),
        worker: reader.who(held.worker),
        request: reader.title(&held.request),
    });
    let (name, boards, seconds) = (String::new(), Vec::new(), board.clock.as_secs_f64());
    BoardInfo { name, boards, seconds, groups, requests: Excerpt { rows, count }, reservations }
}

/// Of the workers' agents that the link knows, by id.
fn agent_names(board: &BoardCopy, page: &Page) -> BTreeMap<u64, String> {
    let ids: BTreeSet<_> = board.workers.values().filter_map(|worker| worker.agent).collect();
    let mut names = BTreeMap::new();
    page.agents.each(|agent| names.extend(ids.contains(&agent.id()).then(|| (agent.id(), agent.name().into()))));
    names
}

/// By kind: the workers whose job serves it, each with the last arrival that it has refused, the latest first.
type Served<'a> = BTreeMap<&'a str, Vec<(Reverse<u64>, EntityId)>>;

fn served(board: &BoardCopy) -> Served<'_> {
    let mut served = Served::new();
    for (&id, worker) in &board.workers {
        for kind in worker.job.into_iter().flat_map(|job| &board.kinds[job]) {
            served.entry(kind).or_default().push((Reverse(worker.refused_up_to), id));
        }
    }
    served.values_mut().for_each(|workers| workers.sort_unstable());
    served
}

struct Reader<'a> {
    board: &'a BoardCopy,
    names: &'a GameNames,
    agents: BTreeMap<u64, String>,
    served: Served<'a>,
}

impl Reader<'_> {
    fn who(&self, worker: EntityId) -> Who {
        let agent = self.board.workers.get(&worker).and_then(|worker| worker.agent);
        let (agent, badge) = agent.and_then(|id| Some((id, self.agents.get(&id)?))).unzip();
        let name = self.names.entity(worker).or_else(|| badge.filter(|name| !name.is_empty()).cloned());
        Who { name: name.unwrap_or_else(|| self.names.spell(&worker.into())), agent }
    }

    fn title(&self, request: &Request) -> String {
        self.names.title(request.kind(), request.data())
    }

    fn is_unserved(&self, copy: &RequestCopy) -> bool {
        !self.served.contains_key(copy.request.kind())
    }

    fn refusers(&self, copy: &RequestCopy) -> &[(Reverse<u64>, EntityId)] {
        let workers = self.served.get(copy.request.kind()).filter(|_| copy.state == State::Waiting);
        let workers = workers.map_or(&[][..], Vec::as_slice);
        &workers[..workers.partition_point(|&(Reverse(last), _)| last >= copy.arrival.max(1))]
    }

    fn group(&self, copy: &RequestCopy) -> Group {
        match copy.state {
            State::Taken(_) => Group::Taken,
            _ if copy.failure.is_some() || self.is_unserved(copy) || !self.refusers(copy).is_empty() => Group::Stuck,
            _ => Group::Waiting,
        }
    }

    /// What the words are looked for in.
    fn text(&self, copy: &RequestCopy, with_id: bool) -> String {
        let mut text = self.title(&copy.request);
        let mut add = |part: &str| text.extend(["\n", part]);
        if with_id {
            add(&copy.id.to_string());
        }
        add(state_word(copy.state));
        if let State::Taken(worker) = copy.state {
            add(&self.who(worker).name);
        }
        if let Some(failure) = &copy.failure {
            add(&self.who(failure.worker()).name);
            add(failure.reason().unwrap_or_default());
        }
        if !self.refusers(copy).is_empty() {
            add("refused");
        }
        text
    }

    fn request(&self, copy: &RequestCopy) -> RequestInfo {
        let refusers = self.refusers(copy);
        // By id, since the order of their last searches changes from frame to frame.
        let mut named: Vec<_> = refusers.iter().map(|&(_, worker)| worker).collect();
        if named.len() > MOST_REFUSERS {
            named.select_nth_unstable(MOST_REFUSERS);
            named.truncate(MOST_REFUSERS);
        }
        named.sort_unstable();
        RequestInfo {
            id: copy.id.to_string(),
            title: self.title(&copy.request),
            priority: copy.request.priority(),
            group: self.group(copy),
            state: state_word(copy.state).into(),
            worker: if let State::Taken(worker) = copy.state { Some(self.who(worker)) } else { None },
            back_in: match copy.state {
                State::Postponed(until) => Some(until.saturating_sub(self.board.clock).as_secs_f64()),
                _ => None,
            },
            failure: copy.failure.as_ref().map(|failure| FailureInfo {
                worker: self.who(failure.worker()),
                reason: failure.reason().map(Into::into),
                count: failure.count(),
            }),
            is_unserved: self.is_unserved(copy),
            refused_by: Excerpt {
                rows: named.into_iter().map(|worker| self.who(worker)).collect(),
                count: refusers.len(),
            },
        }
    }
}

fn state_word(state: State) -> &'static str {
    match state {
        State::Waiting => "waiting",
        State::Taken(_) => "taken",
        State::Postponed(_) => "put off",
    }
}
