//! A save as bytes: its header, its document and its checksum.

use alloc::{format, string::String, vec::Vec};
use core::fmt;
use std::{fs, io, path::Path};

use gumption_script::diagnostic::{Diagnostic, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};

use super::{
    document::{Bytes, Document},
    hash::Digest,
};
use crate::{codec, file::replace_file, tree::Tree};

const MAGIC: &[u8] = b"\x89BTS";
const VERSION: u16 = 2;

/// The magic, the version and the subject.
const HEADER: usize = 7;

/// What a save is of. The numbers are in files.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    Agent = 1,
    Crowd = 2,
    Selector = 3,
    SharedBlackboard = 4,
    JobBoard = 5,
    Data = 6,
}

fn subject_name(number: u8) -> &'static str {
    let names = ["an agent", "a crowd", "a selector", "a shared board", "a job board", "a game's own data"];
    names.get(usize::from(number).wrapping_sub(1)).copied().unwrap_or("something unknown")
}

/// The state of an agent, a crowd, a selector, a shared blackboard or a job board, for a save game.
///
/// It holds the tree too, so it loads after that has been edited. Keep it in a file of its own, or in the game's
/// data: it has serde's traits. Its checksum finds damage, but is no defence against forgery.
///
/// ```
/// use gumption::{Agent, Behavior, Plain, Status, Tree};
/// use std::time::Duration;
///
/// let behavior = Behavior::<Plain<()>>::new(&Tree::parse("tree nap\n  wait 3s")?)?;
/// let mut agent = behavior.spawn();
/// agent.tick(Duration::from_secs(2), &mut ());
///
/// let (mut loaded, report) = Agent::from_save(&behavior, &agent.save()?)?;
/// assert!(report.is_whole());
/// assert_eq!(loaded.tick(Duration::from_secs(1), &mut ()), Status::Success);
/// # Ok::<(), gumption::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Save(pub(super) Vec<u8>);

impl Save {
    /// Lets saves and hashes in this process hold an `S`: as an object on a blackboard, or as a registry task's state.
    ///
    /// `name` stands for the type in saves, so keep it when the type is renamed. The states of `#[tasks]` need no
    /// call, nor do numbers, `bool`, `String`, `Duration` and `EntityId`.
    pub fn register<S: Serialize + DeserializeOwned + Send + Sync + 'static>(name: &str) {
        codec::register::<S>(name, false);
    }

    /// As [`register`](Self::register), for an action's state that is left out of a save while it is written as null.
    /// So a script's plain action and one in Rust that has no state go on from each other's saves.
    #[doc(hidden)]
    pub fn register_optional<S: Serialize + DeserializeOwned + Send + Sync + 'static>(name: &str) {
        codec::register::<S>(name, true);
    }

    /// A save of the game's own data, which may hold other saves: a whole game in one file, under one checksum.
    pub fn from_data(data: &impl Serialize) -> Result<Self, Error> {
        Self::seal(Subject::Data, data)
    }

    /// What [`from_data`](Self::from_data) was given.
    pub fn data<D: DeserializeOwned>(&self) -> Result<D, Error> {
        self.open(Subject::Data)
    }

    /// Checks that these bytes are a whole save, of a version that this release reads.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let bytes = bytes.into();
        let sealed = bytes.split_last_chunk().filter(|(content, _)| content.len() >= HEADER);
        let version =
            bytes.get(MAGIC.len()..).and_then(<[u8]>::first_chunk).map(|&version| u16::from_le_bytes(version));
        match (version, sealed) {
            _ if !bytes.starts_with(MAGIC) => Err(refuse("this is not a gumption save")),
            (Some(version), _) if version > VERSION => Err(refuse(format!(
                "the save is in version {version} of the format, and this gumption reads up to version {VERSION}"
            ))),
            (_, Some((content, &checksum))) if Digest::of(content) == u64::from_le_bytes(checksum) => Ok(Self(bytes)),
            _ => Err(refuse("the save is damaged or cut short: its checksum is wrong")),
        }
    }

    /// What [`from_bytes`](Self::from_bytes) reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Reads a file that [`write`](Self::write) wrote.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = fs::read(path).map_err(|error| refuse(format!("cannot read {}: {error}", path.display())))?;
        Self::from_bytes(bytes)
            .map_err(|error| refuse(format!("{}: {}", path.display(), error.diagnostics()[0].message())))
    }

    /// Writes a file beside `path` and renames it, so that a crash leaves the old file whole.
    pub fn write(&self, path: impl AsRef<Path>) -> io::Result<()> {
        replace_file(path.as_ref(), &self.0)
    }

    /// The tree that the saved agent or crowd ran, less the subtrees that it could not reach.
    pub fn tree(&self) -> Option<Tree> {
        Some(self.decode::<Document<serde::de::IgnoredAny>>().ok()?.trees.first()?.read())
    }

    pub(super) fn seal(subject: Subject, document: &impl Serialize) -> Result<Self, Error> {
        Self::after([MAGIC, &VERSION.to_le_bytes(), &[subject as u8]].concat(), document)
    }

    /// One of the same version and subject.
    pub(super) fn with_document(&self, document: &impl Serialize) -> Result<Self, Error> {
        Self::after(self.0[..HEADER].into(), document)
    }

    fn after(mut bytes: Vec<u8>, document: &impl Serialize) -> Result<Self, Error> {
        ciborium::into_writer(document, &mut bytes).map_err(|error| match error {
            ciborium::ser::Error::Value(why) => refuse(format!("the game's data cannot be saved: {why}")),
            ciborium::ser::Error::Io(why) => refuse(format!("cannot save: {why}")),
        })?;
        bytes.extend(Digest::of(&bytes).to_le_bytes());
        Ok(Self(bytes))
    }

    pub(super) fn open<D: DeserializeOwned>(&self, subject: Subject) -> Result<D, Error> {
        match self.0[HEADER - 1] {
            found if found == subject as u8 => self.decode(),
            found => Err(refuse(format!(
                "this is the save of {}, not of {}",
                subject_name(found),
                subject_name(subject as u8)
            ))),
        }
    }

    pub(super) fn decode<D: DeserializeOwned>(&self) -> Result<D, Error> {
        ciborium::from_reader(&self.0[HEADER..]).map_err(|error| match error {
            ciborium::de::Error::Semantic(_, why) => refuse(format!("the save does not fit the game's types: {why}")),
            other => refuse(format!("the save cannot be read: {other}")),
        })
    }
}

pub(crate) fn refuse(why: impl Into<String>) -> Error {
    Diagnostic::error(why).into()
}

/// As bytes; in a format for people, such as JSON, as hexadecimal text.
impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Bytes::serialize_slice(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Bytes(bytes) = Bytes::deserialize(deserializer)?;
        Self::from_bytes(bytes).map_err(|error| serde::de::Error::custom(error.diagnostics()[0].message()))
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Save({}, {} bytes)", subject_name(self.0[HEADER - 1]), self.0.len())
    }
}
