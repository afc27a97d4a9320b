//! What the editor asks about a game's job boards and squads, and what the game answers.
//!
//! Values and names are put into words by the game, which alone knows them. The page is handed the answers as they are.

use serde::{Deserialize, Serialize};

/// The most rows of any one list in an answer.
pub const MOST_ROWS: usize = 200;

/// A worker, a holder or a member of a squad.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Who {
    /// If the game gave none, `#` and a number.
    pub name: String,
    /// The id of its agent, if that is known.
    pub agent: Option<u64>,
}

/// The first rows of a list that may be long.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt<R> {
    /// The first.
    pub rows: Vec<R>,
    /// Of the whole list.
    pub count: usize,
}

impl<R> Excerpt<R> {
    /// Counts all the items, and makes rows of the first.
    pub fn of<I>(items: impl IntoIterator<Item = I>, most: usize, row: impl FnMut(I) -> R) -> Self {
        let mut items = items.into_iter().fuse();
        let rows: Vec<_> = items.by_ref().take(most.min(MOST_ROWS)).map(row).collect();
        Self { count: rows.len() + items.count(), rows }
    }
}

/// Which requests and reservations to tell of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JobSearch {
    /// The board's name. If there is no such board, the first is taken.
    pub board: String,
    /// Each word must be in a row's text, in any case. One such as `#12` is also a request's id.
    pub words: String,
    /// `None` for all requests.
    pub group: Option<Group>,
    /// How many of each to list, at most.
    pub most: usize,
}

/// Each request is in one of these, and they are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Group {
    /// Nobody is at work on it, and it has failed, has been refused, or has no worker who could take it.
    Stuck,
    /// A worker is at work on it.
    Taken,
    /// It waits its turn.
    Waiting,
}

/// One job board, as the game last showed it.
#[derive(Debug, Serialize, Deserialize)]
pub struct BoardInfo {
    /// As the game gave it.
    pub name: String,
    /// The names of all the game's boards.
    pub boards: Vec<String>,
    /// Its clock.
    pub seconds: f64,
    /// The requests that have the words, by [`Group`].
    pub groups: [usize; 3],
    /// Those that were searched for.
    pub requests: Excerpt<RequestInfo>,
    /// Those that have the words, by worker.
    pub reservations: Excerpt<Reservation>,
}

/// One request.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestInfo {
    /// As the game prints it: `#12`.
    pub id: String,
    /// Its kind and its data: `build 9,3`.
    pub title: String,
    /// The highest is served first.
    pub priority: i32,
    /// Where it is listed.
    pub group: Group,
    /// `waiting`, `taken` or `put off`.
    pub state: String,
    /// Who has taken it.
    pub worker: Option<Who>,
    /// The seconds until it joins the queue again, if it is put off.
    pub back_in: Option<f64>,
    /// Its last.
    pub failure: Option<FailureInfo>,
    /// No worker has a job that serves it.
    pub is_unserved: bool,
    /// Those who looked for work while it was waiting, and took nothing.
    pub refused_by: Excerpt<Who>,
}

/// The last time that a request's ability failed.
#[derive(Debug, Serialize, Deserialize)]
pub struct FailureInfo {
    /// Who tried.
    pub worker: Who,
    /// A task's reason, or a fault.
    pub reason: Option<String>,
    /// How often the request has failed.
    pub count: u32,
}

/// What one worker holds of one resource.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reservation {
    /// Its name.
    pub resource: String,
    /// `None` for a claim on all of it.
    pub amount: Option<u32>,
    /// Who holds it.
    pub worker: Who,
    /// The title of the request that it is for.
    pub request: String,
}

/// Which squads and waiting signals to tell of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SquadSearch {
    /// Each word must be in a squad's name, or in one of its members, keys or claims, in any case.
    pub words: String,
    /// The id of an agent whose squad and signals come first.
    pub first: Option<u64>,
    /// How many rows each list may have.
    pub most: usize,
}

/// What a [`SquadSearch`] found.
#[derive(Debug, Serialize, Deserialize)]
pub struct SquadsFound {
    /// Whether any agent has a squad or can receive signals, whatever the words.
    pub any: bool,
    /// In the order in which their first members became known.
    pub squads: Excerpt<SquadInfo>,
    /// Those that are not empty.
    pub queues: Excerpt<SignalQueue>,
}

/// The agents that have one shared blackboard.
#[derive(Debug, Serialize, Deserialize)]
pub struct SquadInfo {
    /// The id of its first member.
    pub id: u64,
    /// The game's name for it, or one after its first member.
    pub name: String,
    /// Those that are known.
    pub members: Excerpt<Who>,
    /// By name, each with its value if it has one.
    pub keys: Excerpt<(String, Option<String>)>,
    /// The shared cooldowns that have started, each with the seconds since.
    pub cooldowns: Excerpt<(String, f64)>,
    /// Those of which a place is held.
    pub claims: Excerpt<ClaimInfo>,
}

/// The places of one name and value.
#[derive(Debug, Serialize, Deserialize)]
pub struct ClaimInfo {
    /// As in the tree.
    pub name: String,
    /// The value of `of=`.
    pub of: Option<String>,
    /// How many places there are.
    pub slots: u32,
    /// Who has one.
    pub holders: Excerpt<Who>,
}

/// The signals that wait for one agent.
#[derive(Debug, Serialize, Deserialize)]
pub struct SignalQueue {
    /// Whose it is.
    pub receiver: Who,
    /// Oldest first.
    pub signals: Excerpt<WaitingSignal>,
}

/// A signal that no `receive` or `await` has taken yet.
#[derive(Debug, Serialize, Deserialize)]
pub struct WaitingSignal {
    /// As it was sent.
    pub name: String,
    /// What it carries.
    pub value: Option<String>,
    /// How long it has waited, by its receiver's clock.
    pub seconds: f64,
}
