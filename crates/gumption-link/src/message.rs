//! What the editor asks of a game, and what the game answers. Both travel as CBOR.

use std::{path::PathBuf, time::Duration};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    board::{JobSearch, SquadSearch},
    http::{Request, Response, Status, malformed},
};

/// The path of every call. A change that either side could misread takes a new number.
pub(crate) const PATH: &str = "link-2";

/// After this long with no [`Call::Look`] the game takes the page for gone: it runs on, and forgets what it was told.
pub const LEASE: Duration = Duration::from_secs(3);

/// How many agents are watched at once, at most. One more takes the place of the one that was selected longest ago.
pub const MOST_WATCHED: usize = 32;

const MOST_MEGABYTES: usize = 1;

/// A request to a game. [`Game`](crate::Game) has a method for each, which says what it does.
#[derive(Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Call {
    Look(Vec<Cursor>),
    Find(Search),
    Tree { behavior: u64 },
    Watch(Option<u64>),
    Unwatch(u64),
    Snapshot(u64),
    Statistics { behavior: u64 },
    Break { behavior: u64, version: u64, breakpoints: Vec<Breakpoint> },
    Mark { behavior: u64, version: u64, marks: Vec<(NodeName, Mark)> },
    Run(Run),
    Reload { behaviors: Vec<u64>, file: PathBuf },
    Jobs(JobSearch),
    Squads(SquadSearch),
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

/// How much of a watched agent's recording the editor has. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// Counts the recordings that the link has begun, from 1.
    pub watch: u64,
    /// Counts the bytes of this one.
    pub offset: u64,
    /// Counts the bytes recorded of the agent's abilities.
    pub ability_offset: u64,
}

/// The game as it is now.
#[derive(Debug, Serialize, Deserialize)]
pub struct GameState {
    /// Those that are attached and still in use.
    pub behaviors: Vec<BehaviorInfo>,
    /// Whether the link holds it. After [`Run::Pause`] that takes up to one more frame.
    pub is_paused: bool,
    /// For how long no agent has ticked. If that is long and the link does not hold it, the game has paused itself.
    pub still_for: Duration,
    /// The tick at which a breakpoint or a step has paused it. The game may have finished its frame since.
    pub stopped_at: Option<AgentTick>,
    /// The breakpoints that were hit on the way to this pause, in order: the first few, if there were many.
    pub hits: Vec<Hit>,
    /// How many there were.
    pub hit_count: usize,
    /// The selected agent. `None` if there is none, as after the lease has run out.
    pub watched: Option<Watched>,
    /// The other agents that are watched, the one that was selected last first.
    pub others: Vec<Watched>,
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
    /// The errors of a reload that it has refused since its last version, from the editor or from the game itself.
    pub refusal: Option<String>,
}

/// An agent that is being recorded for the page.
#[derive(Debug, Serialize, Deserialize)]
pub struct Watched {
    /// As it last was.
    pub agent: AgentInfo,
    /// It has been despawned or dropped.
    pub is_gone: bool,
    /// For the next look.
    pub cursor: Cursor,
    /// Whether `recording` starts a new one, with its header: there was no cursor for it, or the editor has fallen behind.
    pub is_new: bool,
    /// Whole entries of a recording, which go on from the cursor that was given. They never hold its end mark.
    #[serde(with = "serde_bytes")]
    pub recording: Vec<u8>,
    /// Why it cannot be recorded, if it cannot.
    pub error: Option<String>,
    /// Once it has run an ability, as a worker of a job board does.
    pub abilities: Option<Abilities>,
}

/// One recording of all the abilities that a worker has run, one after another, with a gap before each.
#[derive(Debug, Serialize, Deserialize)]
pub struct Abilities {
    /// As in [`Watched`].
    pub is_new: bool,
    /// As in [`Watched`].
    #[serde(with = "serde_bytes")]
    pub recording: Vec<u8>,
    /// Those that have a tick in `recording`. The first may be a longer form of the last one of the look before.
    pub spans: Vec<AbilitySpan>,
}

/// Ticks of one ability that were made in as many ticks of its worker, one in each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AbilitySpan {
    /// The first, in the recording of abilities.
    pub first: u64,
    /// The worker's tick in which that was made.
    pub worker_tick: u64,
    /// How many there are.
    pub count: u64,
    /// The action that ran it, in the worker's tree of those ticks.
    pub node: NodeName,
    /// The id of the ability's behavior.
    pub behavior: u64,
    /// Its request: `build 9,3`.
    pub name: String,
}

/// An agent's state between two ticks, which the game gives without running.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// Who it is.
    pub agent: AgentInfo,
    /// A recording's header and one keyframe, for `ReplaySnapshot::from_bytes`.
    #[serde(with = "serde_bytes")]
    pub state: Vec<u8>,
    /// False if it has ticked since, as one of a large game may have while that runs or has paused itself.
    pub is_current: bool,
    /// The ability that it is running. That one's name is its request.
    pub ability: Option<Box<Snapshot>>,
}

/// Which agents to tell of.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    /// Terms that must all hold, and then an expression over keys if there is one: `retreat is:stuck $health < 0.3`.
    ///
    /// A word, or several in quotes, is looked for in any case in the agent's name (if it has none, `#` and its id), its
    /// fault, and every name on the way to what it or its ability runs. `name:`, `branch:`, `option:`, `state:`,
    /// `label:` or `@`, `subtree:`, `action:` and `fault:` look in one of these. `is:` takes a [`Suspicion::word`].
    pub words: String,
    /// Only those that are running this node, of the newest tree of the behavior with this id.
    pub node: Option<(u64, NodeName)>,
    /// How many to list, at most.
    pub most_listed: usize,
    /// How many to put on the map, at most.
    pub most_mapped: usize,
    /// The least and the greatest corner of the part of the map that is in view. `None` for all of it.
    pub area: Option<[[f32; 2]; 2]>,
}

/// The agents that a [`Search`] found.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Found {
    /// All that have ticked since the page came, and all of a crowd that has.
    pub known: usize,
    /// Those that have the words.
    pub matching: usize,
    /// The first of those, in the order in which they became known, but one whose name is the words comes first.
    /// With `is:`, the worst come first.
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
    /// The options, states, titles, labels and subtrees on the way to that, outermost first.
    pub path: Vec<String>,
    /// What is suspect about it, each with the facts: "in `walk` for 42s".
    pub suspicions: Vec<(Suspicion, String)>,
}

/// A sign that an agent is in trouble.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Suspicion {
    /// One action has run far longer than it usually does.
    Stuck,
    /// It goes back and forth between two options or states.
    Dithering,
    /// It has had a fault.
    Faulting,
    /// Its ticks run out of steps.
    OutOfBudget,
}

impl Suspicion {
    /// Each of them.
    pub const ALL: [Self; 4] = [Self::Stuck, Self::Dithering, Self::Faulting, Self::OutOfBudget];

    /// What follows `is:` in a [`Search`].
    pub fn word(self) -> &'static str {
        ["stuck", "dithering", "faulting", "out-of-budget"][self as usize]
    }
}

/// What all the agents of one behavior are doing, and have done since the page came.
#[derive(Debug, Serialize, Deserialize)]
pub struct CrowdStatistics {
    /// Of the tree that names the nodes. A node's past follows it through reloads.
    pub version: u64,
    /// How many there are now.
    pub agents: usize,
    /// Each node that an agent has been seen in, and each option and state, in document order.
    pub nodes: Vec<NodeShare>,
    /// When each sample was taken, in seconds for which the game has run. There are at most 240, evenly thinned.
    pub times: Vec<f32>,
    /// How many agents are under each suspicion now, in the order of [`Suspicion::ALL`].
    pub suspects: [(Suspicion, usize); 4],
}

/// The agents at or under one node.
#[derive(Debug, Serialize, Deserialize)]
pub struct NodeShare {
    /// In every call of its subtree.
    pub node: NodeName,
    /// How many there are now.
    pub agents: usize,
    /// Their part of all, from 0 to 1, on average over time. This is the node's heat.
    pub share: f32,
    /// If it is an option, a state, or a child of the selector that makes the entry's first choice.
    pub series: Option<Series>,
}

/// A node's part of all agents, over time.
#[derive(Debug, Serialize, Deserialize)]
pub struct Series {
    /// The option's or the state's, or else a title, a label, or `sequence 2`.
    pub name: String,
    /// The node that chooses it. The shares of those with one parent add up to at most 1.
    pub parent: NodeName,
    /// From 0 to 1, for each of [`CrowdStatistics::times`].
    pub shares: Vec<f32>,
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

/// An answer that the page gives in place of a task's. It holds for the selected agent only, and for its abilities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    /// The task is not called, and succeeds or fails. An action that is running gets its abort.
    Result(bool),
    /// The scorer is not called, and gives this number, before `from`, `to` and the curve.
    Score(f64),
}

/// Pauses the game after a tick in which something happens at a node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    /// Where.
    pub node: NodeName,
    /// What.
    pub trigger: Trigger,
    /// Otherwise it holds for the selected agent and its abilities.
    pub any_agent: bool,
    /// An expression over the keys that the node can read, which must be true at that moment. Empty for none.
    pub condition: String,
}

/// A tick of a watched agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentTick {
    /// Its id.
    pub agent: u64,
    /// As its recording numbers it.
    pub tick: u64,
}

/// A breakpoint that was hit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// Who hit it. For a breakpoint in an ability, this is the worker.
    pub agent: AgentInfo,
    /// As that agent's recording numbers it.
    pub tick: u64,
    /// The id of the behavior that has the node.
    pub behavior: u64,
    /// Whether that is the behavior of the agent's ability.
    pub is_in_ability: bool,
    /// In the tree of that tick.
    pub node: NodeName,
    /// What happened there.
    pub trigger: Trigger,
}

/// How one behavior took a saved file. If any refuses it, none has changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reloaded {
    /// Its id.
    pub behavior: u64,
    /// The name of its entry tree.
    pub name: String,
    /// Its errors, if it refused.
    pub refusal: Option<String>,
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

/// How the game is to go on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Run {
    /// Until a breakpoint.
    #[default]
    Free,
    /// To the selected agent's next tick. If the game has made that since it stopped, it does not run.
    Step,
    /// Not at all.
    Pause,
}
