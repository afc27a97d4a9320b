//! An action's coroutine or object, which the script keeps under a number.

use std::{cell::RefCell, collections::BTreeMap, sync::LazyLock, time::Duration};

use gumption::{EntityId, Value};
use serde::{Deserialize, Serialize};

use crate::{
    data::{Data, Fields},
    numbers::{Number, Numbers},
    objects::NOTHING,
};

static NUMBERS: LazyLock<Numbers> = LazyLock::new(Numbers::default);

thread_local! {
    /// The states of objects, by run. Serde has no other way in or out of a save.
    static STATES: RefCell<Option<BTreeMap<u32, State>>> = const { RefCell::new(None) };
}

/// With the action's elapsed time at its last call.
pub(crate) struct Run(pub Number, pub Option<Duration>);

type State = BTreeMap<String, Field>;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Field {
    Undefined,
    /// JavaScript's, which comes and goes as an empty list.
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    Duration(Duration),
    Vector([f32; 3]),
    Entity(EntityId),
}

impl Run {
    pub(crate) fn new() -> Self {
        Self(NUMBERS.take(), None)
    }
}

impl gumption_host::Run for Run {
    type Saved = State;

    fn save(&self) -> Option<State> {
        STATES.with_borrow(|states| states.as_ref()?.get(&self.0.get()).cloned())
    }

    fn is_blank(&self) -> bool {
        self.save().is_some_and(|state| state.is_empty())
    }

    fn load(state: State) -> Option<Self> {
        let run = state.values().all(|field| *field != Field::Entity(NOTHING)).then(Self::new)?;
        STATES.with_borrow_mut(|states| states.as_mut().map(|states| states.insert(run.0.get(), state)))?;
        Some(run)
    }
}

/// Saves or hashes with these states, or loads and returns those that were found.
pub(crate) fn with_states<R>(states: Vec<(u32, Fields)>, operation: impl FnOnce() -> R) -> (R, Data) {
    let plain = |(run, Fields(fields)): (u32, Fields)| {
        Some((run, fields.into_iter().map(|(name, data)| Some((name, field(data)?))).collect::<Option<_>>()?))
    };
    let outer = STATES.replace(Some(states.into_iter().filter_map(plain).collect()));
    let result = operation();
    let found = STATES.replace(outer).into_iter().flatten();
    (result, Data::list(found.map(|(run, state)| Data::list([run.into(), fields(state)]))))
}

/// A state that the load in progress has found, for an abort that comes before the load is over.
pub(crate) fn loaded(run: u32) -> Data {
    STATES.with_borrow(|states| states.as_ref()?.get(&run).cloned()).map(fields).into()
}

fn fields(state: State) -> Data {
    Data::Map(state.into_iter().map(|(name, field)| (name, data(field))).collect())
}

fn field(data: Data) -> Option<Field> {
    let value = match data {
        Data::Value(value) => value,
        Data::Nil => return Some(Field::Undefined),
        Data::List(_) => return Some(Field::Null),
        _ => return None,
    };
    Some(match value {
        Value::Bool(truth) => Field::Bool(truth),
        Value::Int(number) => Field::Int(number),
        Value::Float(number) => Field::Float(number),
        Value::Text(text) => Field::Text(text.to_string()),
        Value::Duration(span) => Field::Duration(span),
        Value::Vector(vector) => Field::Vector(vector),
        Value::Entity(entity) => Field::Entity(entity),
        _ => return None,
    })
}

fn data(field: Field) -> Data {
    Data::Value(match field {
        Field::Undefined => return Data::Nil,
        Field::Null => return Data::List(Vec::new()),
        Field::Bool(truth) => truth.into(),
        Field::Int(number) => number.into(),
        Field::Float(number) => number.into(),
        Field::Text(text) => text.into(),
        Field::Duration(span) => span.into(),
        Field::Vector(vector) => vector.into(),
        Field::Entity(entity) => entity.into(),
    })
}
