//! What the editor asks of a game, and what the game answers. Both travel as CBOR.

use std::{path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::http::{Request, Response, Status, malformed};

/// The path of every call. A change that either side could misread takes a new number.
pub(crate) const PATH: &str = "link-1";

/// After this long with no [`Call::Look`] the game takes the page for gone: it runs on, and forgets what it was told.
pub const LEASE: Duration = Duration::from_secs(3);

const MOST_MEGABYTES: usize = 1;

/// A request to a game. [`Game`](crate::Game) has a method for each, which says what it does.
#[derive(Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Call {
    Look(Cursor),
    Find(Search),
    Tree { behavior: u64 },
    Watch(Option<u64>),
    Mark { behavior: u64, version: u64, marks: Vec<(NodeName, Mark)> },
    Run(Run),
    Reload { behavior: u64, file: PathBuf },
}

impl Call {
    /// Reads the call in a request.
    pub fn read(request: &Request<'_>) -> Result<Self, Response> {
        if request.method != "POST" || request.path != PATH {
            let cause = "the game was built with another version of gumption than the editor";
            return Err(Response::refusal(Status::NotFound, cause));
        }
        decode(&request.body(MOST_MEGABYTES)?).map_err(malformed)
    }
}

/// The response that carries an answer.
pub fn answer(answer: &impl Serialize) -> Response {
    Response { status: Status::Ok, media_type: "application/cbor", body: encode(answer) }
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Only a path that is not Unicode can fail, and the other side then refuses what is cut short.
    _ = ciborium::into_writer(message, &mut bytes);
    bytes
}

pub(crate) fn decode<M: DeserializeOwned>(bytes: &[u8]) -> Result<M, String> {
    ciborium::from_reader(bytes).map_err(|cause| cause.to_string())
}

/// How much of the watched agent's recording the editor has. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// Counts the agents that have been watched, from 1.
    pub watch: u64,
    /// Counts the bytes recorded of this one.
    pub offset: u64,
}

/// The game as it is now.
#[derive(Debug, Serialize, Deserialize)]
pub struct GameState {
    /// Those that are attached and still in use.
    pub behaviors: Vec<BehaviorInfo>,
    /// Whether it is held.
    pub is_paused: bool,
    /// The breakpoint that holds it, if one does.
    pub stop: Option<Stop>,
    /// `None` if no agent is watched, as after the lease has run out.
    pub watched: Option<Watched>,
    /// How the game itself shows an entity.
    #[serde(default)]
    pub entities: EntityNotation,
}

/// How an entity's id is shown to people.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum EntityNotation {
    /// As the number that it is.
    #[default]
    Number,
    /// As Bevy's index and generation: `12v0`.
    Bevy,
}

impl EntityNotation {
    /// `None` if the number is all there is to show.
    pub fn show(self, id: u64) -> Option<String> {
        // Bevy keeps the index inverted, so that no id is zero.
        let (index, generation) = (!(id as u32), id >> 32);
        (matches!(self, Self::Bevy) && index != u32::MAX).then(|| format!("{index}v{generation}"))
    }
}

/// One attached behavior.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BehaviorInfo {
    /// It stays the same over reloads.
    pub id: u64,
    /// The name of its entry tree.
    pub name: String,
    /// Counts its reloads and updates.
    pub version: u64,
    /// The files that it was read from, as the game named them, with the entry's first. Those that exist are canonical.
    pub files: Vec<String>,
}

/// The agent that is being recorded.
#[derive(Debug, Serialize, Deserialize)]
pub struct Watched {
    /// As it last was.
    pub agent: AgentInfo,
    /// It has been despawned or dropped.
    pub is_gone: bool,
    /// For the next look.
    pub cursor: Cursor,
    /// Whether `recording` starts a new one, with its header: another agent, or the editor has fallen behind.
    pub is_new: bool,
    /// Whole entries of a recording, which go on from the cursor that was given. They never hold its end mark.
    #[serde(with = "serde_bytes")]
    pub recording: Vec<u8>,
    /// Why it cannot be recorded, if it cannot.
    pub error: Option<String>,
}

/// Which agents to tell of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Search {
    /// Each word must be in the agent's name (if it has none, `#` and its id), its behavior's name or what it is doing, in any case.
    pub words: String,
    /// How many to list, at most.
    pub most_listed: usize,
    /// How many to put on the map, at most.
    pub most_mapped: usize,
    /// The least and the greatest corner of the part of the map that is in view. `None` for all of it.
    pub area: Option<[[f32; 2]; 2]>,
}

/// The agents that a [`Search`] found. The game tells of a few thousand more after each, and of these first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Found {
    /// All that the game has told of so far.
    pub known: usize,
    /// Those that have the words.
    pub matching: usize,
    /// The first of those, in the order in which they became known, but one whose name is the words comes first.
    pub listed: Vec<AgentInfo>,
    /// An even sample of those that are in the area.
    pub mapped: Vec<AgentInfo>,
    /// The least and the greatest corner of all positions.
    pub bounds: Option<[[f32; 2]; 2]>,
}

/// One agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentInfo {
    /// Never given out twice by one link.
    pub id: u64,
    /// The id of its behavior.
    pub behavior: u64,
    /// Empty if the game gave none.
    pub name: String,
    /// Finite, with y upwards.
    pub position: Option<[f32; 2]>,
    /// The name of its first running leaf, or nothing.
    pub doing: String,
}

/// A behavior's newest tree.
#[derive(Debug, Serialize, Deserialize)]
pub struct GameTree {
    /// As in [`BehaviorInfo`].
    pub version: u64,
    /// As a recording holds it.
    #[serde(with = "serde_bytes")]
    pub bytecode: Vec<u8>,
    /// The game's tasks for it, as a manifest's JSON.
    pub manifest: String,
}

/// A node of a [`GameTree`], in every call of its subtree.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeName {
    /// The subtree's name.
    pub tree: String,
    /// Its number there in document order. The root has 0.
    pub index: usize,
}

/// What the page has put on a node. It holds for the watched agent only.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    /// Pause after a tick in which this happens.
    Break(Trigger),
    /// The task is not called, and succeeds or fails. An action that is running gets its abort.
    Result(bool),
    /// The scorer is not called, and gives this number, before `from`, `to` and the curve.
    Score(f64),
}

/// What a breakpoint waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trigger {
    /// A condition is asked. Any other node gets an action, a wait or an instant going, and was not running.
    Start,
    /// The node succeeds.
    Success,
    /// The node fails.
    Failure,
    /// What runs at or under the node is aborted from outside it.
    Abort,
}

/// A breakpoint that was hit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    /// As the recording numbers it.
    pub tick: u64,
    /// In the tree of that tick.
    pub node: NodeName,
    /// What happened there.
    pub trigger: Trigger,
}

/// How the game is to go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Run {
    /// Until a breakpoint.
    #[default]
    Free,
    /// For one tick of the watched agent.
    Step,
    /// Not at all.
    Pause,
}
