//! What is in a save, as CBOR. A field may be added if it has a default; any other change takes a new version.
//!
//! A node goes by its site: its number in document order, with `run` nodes expanded and each tree that calls itself
//! once more at the end. Times are nanoseconds.

use alloc::{
    borrow::Cow,
    boxed::Box,
    collections::{BTreeMap, BTreeSet},
    string::String,
    vec::Vec,
};
use core::{fmt, time::Duration};

use ciborium::Value as Cbor;
use gumption_nodes::api::KeyTable;
use gumption_script::{
    diagnostic::Diagnostic,
    value::{EntityId, Object, Value},
};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{
    format::is_same_tree,
    program::{Position, Program},
    tree::Tree,
};

pub(crate) fn is_default<V: Default + PartialEq>(value: &V) -> bool {
    *value == V::default()
}

/// The token of one of the game's objects.
pub(crate) fn object_address(object: &Object) -> u64 {
    core::ptr::from_ref(object.as_any()).addr() as u64
}

#[derive(Serialize, Deserialize)]
pub(super) struct Document<B> {
    pub trees: Vec<SavedTree>,
    /// Each once, however many keys hold it, with the name of its type.
    pub objects: Vec<(String, Cbor)>,
    pub body: B,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedTree {
    pub bytecode: Bytes,
    /// The subtrees that were bound to names, and so use the entry's keys.
    pub bound: Vec<String>,
    /// The later keywords that were built-in nodes. Any other was a task of the game's, or did not exist yet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keywords: BTreeSet<String>,
}

impl SavedTree {
    pub(super) fn of(program: &Program) -> Result<Self, Diagnostic> {
        let (tree, nodes) = (&program.tree, program.sites.iter().map(|site| program.tree.node(site.node)));
        let bound = tree.subtrees().filter(|subtree| subtree.data().is_bound);
        Ok(Self {
            bytecode: Bytes(program.names().bytecode.clone()?),
            bound: bound.map(|subtree| subtree.name().into()).collect(),
            keywords: nodes.filter_map(|node| Some(node.later_keyword()?.keyword().into())).collect(),
        })
    }

    pub(crate) fn is_of(&self, program: &Program) -> bool {
        Self::of(program).is_ok_and(|own| {
            is_same_tree(&own.bytecode.0, &self.bytecode.0) && own.bound == self.bound && own.keywords == self.keywords
        })
    }

    pub(crate) fn read(&self) -> Tree {
        let mut tree = Tree::read("the saved tree", &self.bytecode.0);
        tree.data_mut().subtrees.iter_mut().for_each(|subtree| subtree.is_bound = self.bound.contains(&subtree.name));
        tree.release_keywords(|node| !self.keywords.contains(node.name()));
        tree
    }
}

/// A value of a key.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Datum {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Duration(Duration),
    Vector([f32; 3]),
    Entity(EntityId),
    /// An index into the document's objects.
    Object(u32),
    /// Why it was not saved.
    Unsaved(String),
    /// In a recording, an object by its address, which only tells it from the others.
    Token(u64),
}

impl Datum {
    pub(crate) fn token_or_plain(value: &Value) -> Self {
        match *value {
            Value::Bool(truth) => Self::Bool(truth),
            Value::Int(int) => Self::Int(int),
            Value::Float(float) => Self::Float(float),
            Value::Text(ref text) => Self::Text((**text).into()),
            Value::Duration(duration) => Self::Duration(duration),
            Value::Vector(vector) => Self::Vector(vector),
            Value::Entity(entity) => Self::Entity(entity),
            Value::Object(ref object) => Self::Token(object_address(object)),
            _ => Self::Unsaved(alloc::format!("no key can hold {value}")),
        }
    }

    /// The error is why there is no value.
    pub(super) fn into_plain(self) -> Result<Value, String> {
        Ok(match self {
            Self::Bool(truth) => truth.into(),
            Self::Int(int) => int.into(),
            Self::Float(float) => float.into(),
            Self::Text(text) => text.into(),
            Self::Duration(duration) => duration.into(),
            Self::Vector(vector) => vector.into(),
            Self::Entity(entity) => entity.into(),
            Self::Object(_) | Self::Token(_) => return Err("its object is missing".into()),
            Self::Unsaved(why) => return Err(why),
        })
    }
}

/// Gives each field its default where it is missing, and leaves it out where it has that.
macro_rules! sparse {
    ($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub(crate) struct $name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "is_default")] pub $field: $type,)*
        }
    };
}
pub(crate) use sparse;

sparse! {
    struct SavedAgent {
        /// An index into the document's trees.
        tree: u32,
        clock: u64,
        level: Level,
        /// In its place in version 1. See [`version_1`](super::version_1).
        own: Option<Cbor>,
        /// Those that have been written.
        keys: Vec<SavedKey>,
        /// A lone agent's, for a tree that draws nothing yet.
        seed: Option<u64>,
        /// In billionths, with the billionths of a nanosecond that it has yet to be handed.
        time_scale: Option<(u64, u64)>,
        is_signalled: bool,
        shares: bool,
        has_overflowed: bool,
        /// A site, and why its task failed.
        reason: Option<(u32, String)>,
        /// One that the game has not taken, in words.
        fault: Option<String>,
        calls: Option<Box<Calls>>,
        /// The signals in its queue, each with when it came.
        waiting: Vec<(String, Option<Datum>, u64)>,
        sent: Vec<SavedSignal>,
        /// What it is called among those who hold places.
        number: u64,
        has_truce: bool,
    }
}

sparse! {
    /// With no entity and no squad, it is for its sender.
    struct SavedSignal {
        name: String,
        value: Option<Datum>,
        entity: Option<EntityId>,
        is_for_squad: bool,
        site: u32,
    }
}

sparse! {
    /// The state of the entry tree, or of one recursive call.
    struct Level {
        cursor: u64,
        /// The root has finished, and this time was left over.
        spare: u64,
        lanes: Vec<SavedLane>,
        /// The states that are not fresh.
        nodes: Vec<SavedNode>,
        /// Those of custom nodes, by site.
        states: Vec<(u32, State)>,
        /// By the site of the planner.
        plans: Vec<(u32, SavedPlan)>,
        random: u64,
        tick: u64,
        suspension: Option<Box<Suspension>>,
    }
}

/// A key and its value.
pub(crate) type Keyed = (KeyName, Option<Datum>);

sparse! {
    /// As [`Progress`](gumption_nodes::planning::Progress). A move of a plan goes by its node, as an op does.
    struct SavedPlan {
        plan: Vec<(Position, u32)>,
        position: u32,
        calls: Vec<Position>,
        aside: Vec<Keyed>,
        left_out: Vec<Position>,
        done: Vec<Position>,
        last_step: Option<Position>,
        detours: u32,
        seen: Vec<Keyed>,
        is_stale: bool,
        is_doubtful: bool,
        moved: Vec<KeyName>,
        promises: Vec<(KeyName, Position)>,
        states: Option<u64>,
        occasion: Option<SavedOccasion>,
        answers: Vec<(Position, bool)>,
        asked_about: Vec<Keyed>,
        refusal: Option<(u32, String, Vec<Keyed>)>,
        recalled: [u32; 2],
    }
}

sparse! {
    struct SavedOccasion {
        at: Option<Position>,
        next: Option<Position>,
        is_running: bool,
        is_review: bool,
        suspect: Option<Position>,
    }
}

/// A site, the name of one of its states, and the fields of that which are not fresh.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedNode(pub u32, pub Cow<'static, str>, pub BTreeMap<Cow<'static, str>, Cbor>);

sparse! {
    struct Suspension {
        at: Option<Position>,
        is_probing: bool,
        holds_time: bool,
        has_panicked: bool,
        /// An urgent line is aborting its branch.
        is_urgent: bool,
        now: u64,
        /// The child of a parallel that an abort has reached.
        unwinding: Option<u32>,
        /// None is past the end.
        boundary: Option<Position>,
        resume: Option<Position>,
        /// The start of the child that is set aside, and the time from which that goes on.
        aside: Option<(Position, u64)>,
    }
}

sparse! {
    struct SavedLane {
        /// The child of a parallel that it runs.
        child: Option<u32>,
        is_aside: bool,
        /// The node that runs, is owed word of an abort, or starts again.
        node: Option<u32>,
        /// That node has put off its next pass.
        has_yielded: bool,
        /// That node stands in for a branch.
        stands_in: bool,
        /// If its child has finished.
        result: Option<bool>,
        is_stale: bool,
        restarts: bool,
        is_interrupted: bool,
        is_paused: bool,
        offers_time: bool,
        /// When its action started, when its wait ends, or how much a yield left over.
        time: u64,
        /// That of a recursive call.
        frame: u32,
        wake_at: Option<u64>,
        last_ticked: u64,
        state: Option<State>,
        /// By a coroutine.
        remembered: Vec<(String, Datum)>,
    }
}

/// A task's own state.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) enum State {
    Saved(Cbor),
    Coroutine,
    /// Why it was not saved.
    Unsaved(String),
}

/// A key's owner, if it is not the entry tree, and its name.
pub(crate) type KeyName = (Option<u32>, String);

pub(super) fn key_name(table: &KeyTable, slot: usize) -> KeyName {
    let key = &table.keys[slot];
    (key.owner, String::from(&*key.name))
}

sparse! {
    struct SavedKey {
        name: KeyName,
        value: Option<Datum>,
        /// It is shared, and the blackboard has yet to hear of this value.
        is_unsent: bool,
        /// For a parameter of a recursive call: the key that it stands for, and that key's frame.
        alias: Option<(KeyName, u32)>,
    }
}

sparse! {
    /// Frames are numbered from 1.
    struct Calls {
        frames: Vec<Option<SavedFrame>>,
        /// The numbers of those that are not in use, the next to be taken last.
        free: Vec<u32>,
        current: u32,
    }
}

sparse! {
    struct SavedFrame {
        level: Level,
        own: Option<Cbor>,
        keys: Vec<SavedKey>,
        /// The site of its tree's root.
        root: u32,
        parent: u32,
        depth: u32,
        ceiling: u64,
        holds_time: bool,
        is_inside_hold: bool,
        is_committed: bool,
        /// A bit each for failure and success.
        comes_back: Option<u8>,
        displacer: u32,
        answer: Option<SavedAnswer>,
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum SavedAnswer {
    WantsToCommit,
    Success,
    Failure,
    Running,
    Emptied,
}

/// Bytes that serde takes as a whole; in a format for people, as hexadecimal text.
#[derive(PartialEq)]
pub(crate) struct Bytes(pub Vec<u8>);

impl Bytes {
    pub(super) fn serialize_slice<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_bytes(bytes);
        }
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        serializer.serialize_str(&digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect::<String>())
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize_slice(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = Self(Vec::new());
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(visitor)
        } else {
            deserializer.deserialize_byte_buf(visitor)
        }
    }
}

impl de::Visitor<'_> for Bytes {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a gumption save")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.into()))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        let byte = |pair: &[u8]| u8::from_str_radix(core::str::from_utf8(pair).ok()?, 16).ok();
        let bytes = text.as_bytes().chunks(2).map(byte).collect::<Option<_>>();
        bytes.map(Self).ok_or_else(|| E::custom("the save is damaged: it is not hexadecimal"))
    }
}
