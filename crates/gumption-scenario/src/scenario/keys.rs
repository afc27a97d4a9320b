//! The blackboard values in a scenario.

use std::{cell::RefCell, collections::BTreeMap, sync::Arc};

use gumption::{Blackboard, EntityId, Output, Value};

use super::json::Json;
use crate::{
    datum::Datum,
    error::{Error, Result},
    source::Location,
};

/// A key, and the value that it is given or is expected to hold.
#[derive(Clone)]
pub(crate) struct KeyValue {
    pub key: String,
    pub datum: Datum,
    pub location: Location,
    /// If it is a key that the game cannot name: a subtree's, or a shared cooldown's.
    pub output: Option<Output<Value>>,
}

impl KeyValue {
    pub(super) fn read_all(json: Json<'_>) -> Result<Vec<Self>> {
        let fields = json.fields()?.into_iter();
        fields
            .map(|field| {
                let key = field.name.strip_prefix('$').unwrap_or(&field.name).into();
                Ok(Self { key, datum: datum(field.value)?, location: field.key.location(), output: None })
            })
            .collect()
    }

    pub(super) fn write(&self, board: &mut Blackboard<'_>) -> Result<()> {
        match self.output {
            Some(output) => self.datum.write_with(|value| board.write(output, value)),
            None => self.datum.write(board, &self.key),
        }
        .map_err(|error| Error::at(&self.location, error.to_string()))
    }
}

pub(super) fn variable(json: Json<'_>) -> Result<Value> {
    const WANTED: &str = "text, a number, true or false";
    (json.read::<String>(WANTED).map(Value::from))
        .or_else(|_| json.read(WANTED).map(Value::Int))
        .or_else(|_| json.read(WANTED).map(Value::Float))
        .or_else(|_| json.read(WANTED).map(Value::Bool))
}

pub(super) fn target(json: Json<'_>) -> Result<Value> {
    datum(json)?.plainest().cloned().ok_or_else(|| json.error("a target cannot be null"))
}

pub(super) fn datum(json: Json<'_>) -> Result<Datum> {
    if json.read::<()>("null").is_ok() {
        return Ok(Datum::default());
    }
    if json.is_list() {
        let vector: [f32; 3] = json.read("a vector of three numbers")?;
        let is_finite = vector.iter().all(|part| part.is_finite());
        return if is_finite { Ok(Datum::of(vector.into())) } else { Err(json.error("this vector is too long")) };
    }
    let Ok(fields) = json.fields() else { return variable(json).map(Datum::of) };
    let value = match &fields[..] {
        [field] if field.name == "entity" => Some(EntityId(field.value.whole()?).into()),
        [field] if field.name == "duration" => {
            field.value.read::<String>("text")?.parse().ok().filter(|value| matches!(value, Value::Duration(_)))
        }
        [field] if field.name == "object" => Some(object(field.value.whole()?)),
        _ => None,
    };
    value.map(Datum::of).ok_or_else(|| json.error(r#"expected {"entity": 7} or {"duration": "2s"} or {"object": 1}"#))
}

/// An object equals only its own clones, so each number's is made once.
fn object(number: u64) -> Value {
    thread_local!(static OBJECTS: RefCell<BTreeMap<u64, Value>> = RefCell::default());
    OBJECTS.with_borrow_mut(|objects| objects.entry(number).or_insert_with(|| Arc::new(number).into()).clone())
}
