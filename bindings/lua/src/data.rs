//! Copies data between Lua and the engine.

use std::{rc::Weak, time::Duration};

use gumption::EntityId;
use gumption_bridge::{Data, Runtime, object_entity, object_number};
use mlua::{Error, IntoLua, Lua, Result, Table, UserData, Value};

/// Keeps one of the engine's things for as long as Lua keeps this.
pub(crate) struct Handle(pub u32, pub Weak<Runtime>);

impl UserData for Handle {}

impl Drop for Handle {
    fn drop(&mut self) {
        self.1.upgrade().inspect(|runtime| runtime.release(self.0));
    }
}

/// The metatables of the tables that are values, and the script's objects by their numbers.
#[derive(Clone)]
pub(crate) struct Classes {
    vector: Table,
    entity: Table,
    duration: Table,
    reference: Table,
    objects: Table,
}

impl Classes {
    pub(crate) fn new(values: &Table, objects: &Table) -> Result<Self> {
        Ok(Self {
            vector: values.get("Vector")?,
            entity: values.get("Entity")?,
            duration: values.get("Duration")?,
            reference: objects.get("Reference")?,
            objects: objects.get("by_number")?,
        })
    }

    pub(crate) fn read(&self, value: Value, level: usize) -> Result<Data> {
        Ok(Data::Value(match value {
            Value::Nil => return Ok(Data::Nil),
            Value::Boolean(truth) => truth.into(),
            Value::Integer(number) => number.into(),
            Value::Number(number) => number.into(),
            Value::String(text) => match text.to_str() {
                Ok(text) => (*text).into(),
                Err(_) => return Ok(Data::Bytes(text.as_bytes().to_vec())),
            },
            Value::UserData(handle) if handle.is::<Handle>() => handle.borrow::<Handle>()?.0.into(),
            Value::Table(table) => return self.read_table(&table, level),
            other => return Err(Error::runtime(format!("gumption cannot take this {} here", other.type_name()))),
        }))
    }

    fn read_table(&self, table: &Table, level: usize) -> Result<Data> {
        let class = table.metatable();
        let is = |other: &Table| class.as_ref() == Some(other);
        let value = if is(&self.reference) {
            object_entity(table.raw_get(1)?).into()
        } else if is(&self.vector) {
            [table.raw_get("x")?, table.raw_get("y")?, table.raw_get::<f32>("z")?].into()
        } else if is(&self.entity) {
            EntityId(table.raw_get::<u64>("high")? << 32 | table.raw_get::<u64>("low")?).into()
        } else if is(&self.duration) {
            Duration::try_from_secs_f64(table.raw_get("seconds")?).unwrap_or(Duration::MAX).into()
        } else if level == Data::MOST_LEVELS {
            return Err(Error::runtime(format!("gumption takes no data that is more than {level} levels deep")));
        } else if table.raw_len() > 0 || table.is_empty() {
            let items = (1..=table.raw_len()).map(|index| self.read(table.raw_get(index)?, level + 1));
            return items.collect::<Result<_>>().map(Data::List);
        } else {
            let pairs = table.pairs().map(|pair| pair.and_then(|(name, item)| Ok((name, self.read(item, level + 1)?))));
            return pairs.collect::<Result<_>>().map(Data::Map);
        };
        Ok(Data::Value(value))
    }

    pub(crate) fn write(&self, lua: &Lua, data: Data) -> Result<Value> {
        let table = match data {
            Data::Value(value) => return self.write_value(lua, value),
            Data::Nil => return Ok(Value::Nil),
            Data::Bytes(bytes) => return lua.create_string(bytes).map(Value::String),
            Data::List(items) => {
                let list = lua.create_table_with_capacity(items.len(), 0)?;
                (1..).zip(items).try_for_each(|(index, item)| list.raw_set(index, self.write(lua, item)?))?;
                list
            }
            Data::Map(pairs) => {
                let map = lua.create_table_with_capacity(0, pairs.len())?;
                pairs.into_iter().try_for_each(|(name, item)| map.raw_set(name, self.write(lua, item)?))?;
                map
            }
        };
        Ok(Value::Table(table))
    }

    fn write_value(&self, lua: &Lua, value: gumption::Value) -> Result<Value> {
        let (table, class) = match value {
            gumption::Value::Bool(truth) => return truth.into_lua(lua),
            gumption::Value::Int(number) => return number.into_lua(lua),
            gumption::Value::Float(number) => return number.into_lua(lua),
            gumption::Value::Text(text) => return (*text).into_lua(lua),
            gumption::Value::Vector(parts) => {
                (lua.create_table_from(["x", "y", "z"].into_iter().zip(parts))?, &self.vector)
            }
            gumption::Value::Duration(span) => {
                (lua.create_table_from([("seconds", span.as_secs_f64())])?, &self.duration)
            }
            gumption::Value::Entity(entity @ EntityId(id)) => match object_number(entity) {
                Some(number) => return self.objects.raw_get(number),
                // LuaJIT's numbers cannot hold every id, so the halves are what counts.
                None => {
                    (lua.create_table_from([("id", id), ("high", id >> 32), ("low", id & 0xffff_ffff)])?, &self.entity)
                }
            },
            _ => return Ok(Value::Nil),
        };
        table.set_metatable(Some(class.clone()))?;
        Ok(Value::Table(table))
    }
}
