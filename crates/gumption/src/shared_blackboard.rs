//! Keys that several agents have in common.
//!
//! An agent reads its own copies, which are refreshed before its tick, so that a read takes no lock.
//! A write goes to the copy and to the blackboard.

use alloc::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};
use core::{
    fmt,
    hash::{Hash, Hasher},
    sync::atomic::{AtomicUsize, Ordering},
};

use gumption_script::value::{FromValue, Value};
use spin::mutex::SpinMutex;

use crate::claims::Holders;

/// The entry that holds the blackboard's own clock, in nanoseconds.
const CLOCK: &str = "clock of shared cooldowns";

/// The entry that gives a tree with a claim a shared key, and so a blackboard.
pub(crate) const HAS_CLAIMS: &str = "has claims";
/// Followed by a cooldown's name, the entry that holds when that last began.
pub(crate) const COOLDOWN: &str = "shared cooldown ";

static VERSIONS: AtomicUsize = AtomicUsize::new(1);

/// Counts the changes to all shared blackboards, so that a crowd can tell at a glance that there has been none.
pub(crate) fn shared_writes() -> usize {
    VERSIONS.load(Ordering::Relaxed)
}

#[cfg(feature = "debug")]
type Named<V> = alloc::vec::Vec<(alloc::string::String, V)>;

/// An agent's tie to a shared blackboard.
#[derive(Clone)]
pub(crate) enum Link {
    To(SharedBlackboard),
    /// It had one when it was saved, and the game has yet to give it again.
    Missing,
}

/// Holds the keys that trees declare as `shared`, for all the agents that it is given to.
///
/// Keys go by name, so agents of different behaviors can share one. Clones are the same blackboard.
///
/// ```
/// use gumption::{Behavior, Plain, SharedBlackboard, Status, Tree};
/// use std::time::Duration;
///
/// let scout = Tree::parse("tree scout\n  key $alarm bool shared\n  set $alarm = true")?;
/// let guard = Tree::parse("tree guard\n  key $alarm bool shared\n  check $alarm")?;
/// let squad = SharedBlackboard::new();
/// for tree in [scout, guard] {
///     let mut agent = Behavior::<Plain<()>>::new(&tree)?.spawn();
///     agent.share(&squad);
///     assert_eq!(agent.tick(Duration::ZERO, &mut ()), Status::Success);
/// }
/// assert_eq!(squad.get("alarm"), Some(true));
/// # Ok::<(), gumption::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct SharedBlackboard(pub(crate) Arc<Contents>);

#[derive(Default)]
pub(crate) struct Contents {
    /// Names these contents. No other contents, of any blackboard, have had it.
    version: AtomicUsize,
    pub values: SpinMutex<BTreeMap<Arc<str>, Entry>>,
    pub holders: SpinMutex<Holders>,
}

#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub value: Option<Value>,
    /// Until it is, the first tree that declares an initial value gives it one.
    pub is_written: bool,
}

impl SharedBlackboard {
    /// An empty blackboard.
    pub fn new() -> Self {
        Self::default()
    }

    /// A key's value, if it has one of type `V`.
    pub fn get<V: FromValue>(&self, key: &str) -> Option<V> {
        let value = self.0.values.lock().get(key)?.value.clone()?;
        V::from_value(V::value_type().fit(&value)?)
    }

    /// Writes a key. An agent whose tree declares it with another type sees it as having no value.
    pub fn set(&self, key: &str, value: impl Into<Value>) {
        self.write(key, Some(value.into()));
    }

    /// Takes a key's value away.
    pub fn clear(&self, key: &str) {
        self.write(key, None);
    }

    /// Another blackboard with the same values, to [restore](Self::restore) when its agents are rolled back.
    pub fn snapshot(&self) -> Self {
        let copy = Self::new();
        copy.restore(self);
        copy
    }

    /// Takes the values of another blackboard, in place of all its own.
    pub fn restore(&self, snapshot: &Self) {
        let locked = snapshot.0.values.lock();
        let (values, version) = (locked.clone(), snapshot.version());
        drop(locked);
        let mut own = self.0.values.lock();
        *own = values;
        self.0.version.store(version, Ordering::Release);
    }

    /// The keys that have been written, by name.
    #[cfg(feature = "save")]
    pub(crate) fn entries(&self) -> alloc::vec::Vec<(Arc<str>, Option<Value>)> {
        let values = self.0.values.lock();
        let written = values.iter().filter(|(_, entry)| entry.is_written);
        written.map(|(key, entry)| (Arc::clone(key), entry.value.clone())).collect()
    }

    /// The keys that trees and the game know by name, and how long ago each shared cooldown began.
    #[cfg(feature = "debug")]
    pub(crate) fn keys_and_cooldowns(&self) -> (Named<Option<Value>>, Named<core::time::Duration>) {
        let (values, mut keys, mut cooldowns) = (self.0.values.lock().clone(), Named::new(), Named::new());
        let time = |entry: &Entry| entry.value.as_ref()?.get::<i64>();
        let now = values.get(CLOCK).and_then(time).unwrap_or(0);
        for (key, entry) in values.iter().filter(|(key, _)| ![CLOCK, HAS_CLAIMS].contains(&&***key)) {
            let age = |began| core::time::Duration::from_nanos(now.saturating_sub(began).try_into().unwrap_or(0));
            match key.strip_prefix(COOLDOWN) {
                Some(name) => cooldowns.extend(time(entry).map(|began| (name.into(), age(began)))),
                None => keys.push(((**key).into(), entry.value.clone())),
            }
        }
        (keys, cooldowns)
    }

    pub(crate) fn write(&self, key: &str, value: Option<Value>) {
        let mut values = self.0.values.lock();
        match values.get_mut(key) {
            Some(entry) => self.change(entry, value),
            None => self.change(values.entry(key.into()).or_default(), value),
        }
    }

    /// Moves its clock on to this time, unless it is past that, and returns it. Nobody is woken by that.
    pub(crate) fn advance(&self, time: i64) -> i64 {
        let mut values = self.0.values.lock();
        let Some(Entry { value: Some(Value::Int(clock)), .. }) = values.get_mut(CLOCK) else {
            values.insert(CLOCK.into(), Entry { value: Some(Value::Int(time)), is_written: true });
            return time;
        };
        *clock = time.max(*clock);
        *clock
    }

    pub(crate) fn change(&self, entry: &mut Entry, value: Option<Value>) {
        if entry.value != value {
            self.0.version.store(VERSIONS.fetch_add(1, Ordering::Relaxed), Ordering::Release);
        }
        *entry = Entry { value, is_written: true };
    }

    pub(crate) fn watch(&self, seen: usize) -> BoardWatch {
        BoardWatch { board: Arc::downgrade(&self.0), seen }
    }

    /// Tells it from every other that exists now.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn version(&self) -> usize {
        self.0.version.load(Ordering::Acquire)
    }
}

/// Tells when a blackboard has changed, without keeping it alive.
#[derive(Clone)]
pub(crate) struct BoardWatch {
    board: Weak<Contents>,
    seen: usize,
}

impl BoardWatch {
    pub(crate) fn is_of(&self, board: &SharedBlackboard) -> bool {
        self.board.as_ptr() == Arc::as_ptr(&board.0)
    }

    /// Whether it has changed since this was last asked. `None` once the blackboard is gone.
    pub(crate) fn has_changed(&mut self) -> Option<bool> {
        let version = SharedBlackboard(self.board.upgrade()?).version();
        Some(core::mem::replace(&mut self.seen, version) != version)
    }
}

/// Two are equal if they are the same blackboard.
impl PartialEq for SharedBlackboard {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedBlackboard {}

/// By which blackboard it is, so it differs from run to run.
impl Hash for SharedBlackboard {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.address().hash(hasher);
    }
}

impl fmt::Debug for SharedBlackboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.0.values.lock().clone();
        let known = values.iter().filter(|(_, entry)| entry.is_written || entry.value.is_some());
        f.debug_map().entries(known.map(|(key, entry)| (key, &entry.value))).finish()
    }
}
