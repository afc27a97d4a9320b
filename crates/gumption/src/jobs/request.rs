use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::{fmt, time::Duration};

use gumption_script::value::{EntityId, FromValue, Value};

/// Something that the player wants done: a kind, a priority, named data and perhaps a position. Clones are cheap.
///
/// The ability that takes it finds the data in its keys: `with("site", wall)` is its `$site`.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Request(Arc<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    kind: Box<str>,
    priority: i32,
    position: Option<[f32; 3]>,
    data: Vec<(Box<str>, Value)>,
}

impl Request {
    /// A request of this kind, with no data and the priority 0.
    pub fn new(kind: &str) -> Self {
        Self(Arc::new(Details { kind: kind.into(), priority: 0, position: None, data: Vec::new() }))
    }

    /// Gives a key of the ability its value, in place of any given before.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        let data = &mut Arc::make_mut(&mut self.0).data;
        data.retain(|(name, _)| **name != *key);
        data.push((key.into(), value.into()));
        self
    }

    /// Puts it ahead of all requests with a lower priority, whatever they cost.
    pub fn with_priority(mut self, priority: i32) -> Self {
        Arc::make_mut(&mut self.0).priority = priority;
        self
    }

    /// Says where it is, so that a worker with a [position](super::Worker::position) finds the nearest in a queue of any
    /// length. On a flat map, let one coordinate be 0.
    ///
    /// Turn on the `spatial` feature for long queues. Without it, a search measures the distance to each request.
    pub fn with_position(mut self, position: impl Into<[f32; 3]>) -> Self {
        Arc::make_mut(&mut self.0).position = Some(position.into());
        self
    }

    /// Its kind, which says what abilities can serve it.
    pub fn kind(&self) -> &str {
        &self.0.kind
    }

    /// Its priority. The highest is served first.
    pub fn priority(&self) -> i32 {
        self.0.priority
    }

    /// Where it is, if it was given a position.
    pub fn position(&self) -> Option<[f32; 3]> {
        self.0.position
    }

    /// The value for this key, if it has one of type `V`.
    pub fn get<V: FromValue>(&self, key: &str) -> Option<V> {
        self.data().find(|&(name, _)| name == key)?.1.get()
    }

    /// Its keys and their values.
    pub fn data(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.data.iter().map(|(key, value)| (&**key, value))
    }
}

/// Prints as a tree would call it: `build site=3`.
impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind())?;
        self.data().try_for_each(|(key, value)| write!(f, " {key}={value}"))
    }
}

/// Names a posted request. A board counts them up from 1, and never uses one again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct RequestId(pub(super) u64);

impl fmt::Display for RequestId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Where a request on the board stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// It is in the queue.
    Waiting,
    /// This worker is at work on it.
    Taken(EntityId),
    /// It was not possible, and joins the back of the queue when the board's [clock](super::JobBoard::clock) shows this.
    Postponed(Duration),
}
