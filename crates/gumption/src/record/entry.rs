//! What is in a recording after its header. A field may be added if it has a default; any other change takes a new
//! version.
//!
//! Each entry is its length, the same with every bit flipped, that many bytes of CBOR, and their checksum. The flipped
//! length tells a damaged entry from one that is cut short. Nodes and keys are named as in a save, and times are
//! nanoseconds.

use alloc::{format, string::String, vec::Vec};

use gumption_nodes::{Status, TaskKind};
use serde::{Deserialize, Serialize};

use crate::{
    program::Position,
    save::{Datum, Digest, KeyName, Save, is_default, sparse},
    state::Activity,
    trace::{Event, EventKind},
};

#[derive(Serialize, Deserialize)]
pub(super) enum Entry {
    Keyframe(Keyframe),
    Step(Step),
    End,
}

/// All that a replay needs in order to start here.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Keyframe {
    /// The number of the next tick.
    pub tick: u64,
    /// Whether the steps before it lead to this state.
    pub follows: bool,
    /// Without the states of tasks, and with tokens for objects.
    pub agent: Save,
    pub setup: Setup,
    /// Only one that no step follows has any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub names: Vec<Naming>,
}

/// What a behavior was built from, besides its tree.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Setup {
    /// The kinds of the leaves, which an imported tree does not say.
    pub leaves: Vec<(String, Leaf)>,
    pub loop_passes: u32,
    pub recursion: u32,
    /// The instants that cannot fail.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sure: Vec<String>,
    #[serde(default)]
    pub rules: Rules,
    /// The limit on waiting signals, if the tree has a queue.
    #[serde(default, skip_serializing_if = "is_default")]
    pub signals: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tasks_draw: bool,
}

/// The rules of execution that a recording was made under, and so is replayed under.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Rules {
    /// See [`Limits::has_first_rules`](crate::program::Limits::has_first_rules).
    #[default]
    First,
    Second,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Leaf {
    Condition,
    Instant,
    Action,
}

pub(super) const LEAVES: [(Leaf, TaskKind); 3] =
    [(Leaf::Condition, TaskKind::Condition), (Leaf::Instant, TaskKind::Instant), (Leaf::Action, TaskKind::Action)];

sparse! {
    /// A tick or a reset, after what the game had done to the agent since the last.
    struct Step {
        /// Time that passed with no tick, as for a crowd's sleepers.
        idle: u64,
        woke: bool,
        signals: Vec<String>,
        /// Those that joined its queue, each with when it came.
        queued: Vec<(String, Option<Datum>, u64)>,
        writes: Vec<Write>,
        /// Its time, and the budget that it was given. A reset has none.
        tick: Option<(u64, u32)>,
        /// The end of the frames that a crowd's agent has sat out.
        sat_out: u64,
        /// The branch that a reset is for.
        site: u32,
        answers: Vec<Answer>,
        /// If it was refused a place: each that it asked for, and for those refused, who held them.
        claims: Vec<(String, Option<Vec<u64>>)>,
        /// These three are what came of it, for a replay to be held to. A result of none is running.
        result: Option<bool>,
        suspended: bool,
        active: Vec<u32>,
        /// Version 1 has none, and goes by the budget.
        stop: Option<Stop>,
        /// The game's names that are new since the last keyframe.
        names: Vec<Naming>,
    }
}

/// With no name, it has lost the one that it had.
pub(super) type Naming = (Named, Option<String>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Named {
    Entity(u64),
    /// By its token.
    Object(u64),
    /// An agent that holds a claim, by its number.
    Holder(u64),
}

sparse! {
    /// How far a suspended tick had got, in terms that do not depend on what a step costs.
    struct Stop {
        /// The built-in nodes that had ended or been aborted in this call, which tells one pass of a loop from the next.
        ended: u32,
        /// These two go through the agent and each of its recursive calls.
        positions: Vec<Position>,
        leaves: Vec<u32>,
    }
}

impl Stop {
    pub(super) fn of(agent: Activity<'_>, ended: u32) -> Self {
        let (program, mut stop) = (agent.program, Self { ended, ..Self::default() });
        for frame in agent.frame_numbers() {
            let pc = agent.parts(frame).0.control.pc();
            stop.positions.extend(program.names().positions.get(pc as usize).filter(|_| pc != 0).cloned());
            let leaves = program.all_lanes().map(|lane| agent.leaf(frame, lane)).filter(|leaf| !leaf.is_empty());
            stop.leaves.extend(leaves.map(|leaf| program.op(leaf.pc()).site));
        }
        stop
    }

    /// Whether an event counts towards `ended`.
    pub(super) fn counts(event: &Event<'_>) -> bool {
        matches!(event.kind, EventKind::Finished(_) | EventKind::Left | EventKind::Skipped | EventKind::Aborted { .. })
    }
}

pub(super) type Write = (KeyName, Option<Datum>);

/// A site, and what its task said.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Answer(pub u32, pub Response);

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) enum Response {
    /// These three are nearly all that is ever said.
    S,
    F,
    R,
    Result(Outcome),
    /// A scorer's own number, before `from`, `to` and the curve. None if it could not be called.
    Score(Option<f64>),
    Target(Option<Datum>),
    Child(usize),
    /// A pause's too.
    Aborted(Vec<Write>),
}

sparse! {
    struct Outcome {
        result: Option<bool>,
        reason: Option<String>,
        sleep: u64,
        reset: bool,
        /// The random stream, if the task has drawn from it.
        stream: Option<u64>,
        writes: Vec<Write>,
    }
}

pub(super) fn result_of(status: Status) -> Option<bool> {
    (status != Status::Running).then_some(status == Status::Success)
}

impl From<Outcome> for Response {
    fn from(outcome: Outcome) -> Self {
        match outcome.result {
            result if outcome != (Outcome { result, ..Outcome::default() }) => Self::Result(outcome),
            Some(true) => Self::S,
            Some(false) => Self::F,
            None => Self::R,
        }
    }
}

impl Response {
    /// If it is the answer of a condition, an instant or an action, or a custom node's last.
    pub(super) fn status(&self) -> Option<Status> {
        match self {
            Self::S => Some(Status::Success),
            Self::F => Some(Status::Failure),
            Self::R => Some(Status::Running),
            Self::Result(outcome) => Some(outcome.result.map_or(Status::Running, Status::from)),
            _ => None,
        }
    }

    pub(super) fn writes(&self) -> &[Write] {
        match self {
            Self::Result(Outcome { writes, .. }) | Self::Aborted(writes) => writes,
            _ => &[],
        }
    }
}

impl Entry {
    pub(super) fn write(&self, bytes: &mut Vec<u8>) {
        let start = bytes.len() + 8;
        bytes.resize(start, 0);
        ciborium::into_writer(self, &mut *bytes).expect("an entry is plain data, and a vector takes any bytes");
        let length = (bytes.len() - start) as u32;
        bytes[start - 8..start].copy_from_slice([length, !length].map(u32::to_le_bytes).as_flattened());
        bytes.extend(Digest::of(&bytes[start..]).to_le_bytes());
    }

    /// Takes an entry off the front. `None` if there is no whole one; the error is what is wrong with it.
    pub(super) fn read(bytes: &mut &[u8]) -> Result<Option<Self>, String> {
        let Some((&[a, b, c, d, flipped @ ..], rest)) = bytes.split_first_chunk::<8>() else { return Ok(None) };
        let length = u32::from_le_bytes([a, b, c, d]);
        if length != !u32::from_le_bytes(flipped) {
            return Err("an entry's length is wrong".into());
        }
        let Some((payload, rest)) = rest.split_at_checked(length as usize) else { return Ok(None) };
        let Some((&checksum, rest)) = rest.split_first_chunk() else { return Ok(None) };
        if Digest::of(payload) != u64::from_le_bytes(checksum) {
            return Err("an entry's checksum is wrong".into());
        }
        *bytes = rest;
        ciborium::from_reader(payload).map(Some).map_err(|why| format!("an entry cannot be read: {why}"))
    }
}
