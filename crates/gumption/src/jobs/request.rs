use alloc::{boxed::Box, collections::BTreeMap, sync::Arc, vec::Vec};
use core::{fmt, slice, time::Duration};

use gumption_script::value::{EntityId, FromValue, Value};

/// Something that the player wants done: a kind, a priority, named data and perhaps a position. Clones are cheap.
///
/// The ability that takes it finds the data in its keys: `with("site", wall)` is its `$site`.
#[derive(Clone, PartialEq)]
#[must_use]
pub struct Request {
    shape: Arc<Shape>,
    /// One for each of the shape's keys.
    values: Values,
    priority: i32,
    /// Zero unless the shape has a position.
    coordinates: [f32; 3],
}

/// What many requests have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    kind: Box<str>,
    keys: Vec<Box<str>>,
    has_position: bool,
}

/// Most requests name one thing, and that needs no allocation.
#[derive(Clone, PartialEq)]
enum Values {
    None,
    One(Value),
    Many(Arc<[Value]>),
}

impl Values {
    #[inline]
    fn as_slice(&self) -> &[Value] {
        match self {
            Self::None => &[],
            Self::One(value) => slice::from_ref(value),
            Self::Many(values) => values,
        }
    }
}

/// The shapes that a board has seen. They are few, since it accepts only its abilities' kinds and keys.
#[derive(Clone, Default)]
pub(crate) struct Shapes(BTreeMap<Arc<Shape>, Sample>);

impl Shapes {
    /// Has a request share its kind and keys with all others like it.
    pub(super) fn intern(&mut self, request: &mut Request) {
        match self.0.get_key_value(&request.shape) {
            Some((shape, _)) if Arc::ptr_eq(shape, &request.shape) => {}
            Some((shape, _)) => request.shape = shape.clone(),
            None => _ = self.0.insert(request.shape.clone(), Sample::of(request)),
        }
    }

    #[cfg(feature = "debug")]
    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn samples(&self) -> impl Iterator<Item = &Sample> + Clone {
        self.0.values()
    }
}

/// The first request of a shape, to try edited abilities with. It leaves out objects, which it must not keep alive.
#[derive(Clone)]
pub(crate) struct Sample {
    shape: Arc<Shape>,
    values: Vec<Option<Value>>,
}

impl Sample {
    fn of(request: &Request) -> Self {
        let values = request.data().map(|(_, value)| (!matches!(value, Value::Object(_))).then(|| value.clone()));
        Self { shape: request.shape.clone(), values: values.collect() }
    }

    /// One whose values are not known.
    pub(super) fn of_keys<'a>(kind: &str, keys: impl Iterator<Item = &'a str>) -> Self {
        let shape = Shape { kind: kind.into(), keys: keys.map(Into::into).collect(), has_position: false };
        Self { values: shape.keys.iter().map(|_| None).collect(), shape: shape.into() }
    }

    pub(super) fn kind(&self) -> &str {
        &self.shape.kind
    }

    pub(super) fn data(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        self.shape.keys.iter().map(|key| &**key).zip(self.values.iter().map(Option::as_ref))
    }
}

impl Request {
    /// A request of this kind, with no data and the priority 0.
    pub fn new(kind: &str) -> Self {
        let shape = Arc::new(Shape { kind: kind.into(), keys: Vec::new(), has_position: false });
        Self { shape, values: Values::None, priority: 0, coordinates: [0.0; 3] }
    }

    /// Gives a key of the ability its value, in place of any given before.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        let others = || self.data().filter(|&(name, _)| name != key).map(|(_, value)| value);
        let values = match others().next() {
            None => Values::One(value.into()),
            Some(_) => Values::Many(others().cloned().chain([value.into()]).collect()),
        };
        let keys = &mut Arc::make_mut(&mut self.shape).keys;
        keys.retain(|name| **name != *key);
        keys.push(key.into());
        Self { values, ..self }
    }

    /// Puts it ahead of all requests with a lower priority, whatever they cost.
    pub fn with_priority(mut self, priority: i32) -> Self {
        self.priority = priority;
        self
    }

    /// Says where it is, so that a worker with a [position](super::Worker::position) finds the nearest in a queue of any
    /// length. On a flat map, let one coordinate be 0.
    ///
    /// Without the default feature `spatial`, a search measures the distance to each request.
    pub fn with_position(mut self, position: impl Into<[f32; 3]>) -> Self {
        if !self.shape.has_position {
            Arc::make_mut(&mut self.shape).has_position = true;
        }
        self.coordinates = position.into();
        self
    }

    /// Its kind, which says what abilities can serve it.
    pub fn kind(&self) -> &str {
        &self.shape.kind
    }

    /// Its priority. The highest is served first.
    pub fn priority(&self) -> i32 {
        self.priority
    }

    /// Where it is, if it was given a position.
    pub fn position(&self) -> Option<[f32; 3]> {
        self.shape.has_position.then_some(self.coordinates)
    }

    /// The position of a request that is known to have one.
    pub(super) fn coordinates(&self) -> [f32; 3] {
        self.coordinates
    }

    /// The value for this key, if it has one of type `V`.
    pub fn get<V: FromValue>(&self, key: &str) -> Option<V> {
        let index = self.shape.keys.iter().position(|name| **name == *key)?;
        self.values.as_slice()[index].get()
    }

    /// Its keys and their values.
    pub fn data(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.shape.keys.iter().map(|key| &**key).zip(self.values.as_slice())
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("kind", &self.kind())
            .field("priority", &self.priority)
            .field("position", &self.position())
            .field("data", &self.data().collect::<Vec<_>>())
            .finish()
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
