//! Finds the entity ids in a save by their marks, wherever the game's types keep them.

use ciborium::Value as Cbor;
use gumption_script::{diagnostic::Error, value::EntityId};

use super::file::Save;

impl Save {
    /// Changes every [`EntityId`] in the save: in keys, objects, states, a job board, the game's data and saves in it.
    pub fn remap_entities(&mut self, mut map: impl FnMut(EntityId) -> EntityId) -> Result<(), Error> {
        let mut document = self.decode()?;
        remap(&mut document, &mut map)?;
        *self = self.with_document(&document)?;
        Ok(())
    }
}

pub(super) fn remap(document: &mut Cbor, map: &mut dyn FnMut(EntityId) -> EntityId) -> Result<(), Error> {
    let mut pending = alloc::vec![document];
    while let Some(value) = pending.pop() {
        match value {
            Cbor::Array(items) => pending.extend(items),
            Cbor::Tag(_, inner) => pending.push(inner),
            Cbor::Map(fields) => {
                for (key, value) in fields {
                    match value.as_integer().and_then(|id| id.try_into().ok()) {
                        Some(id) if key.as_text() == Some("$entity") => *value = map(EntityId(id)).0.into(),
                        _ => pending.extend([key, value]),
                    }
                }
            }
            Cbor::Bytes(bytes) => {
                if let Ok(mut inner) = Save::from_bytes(&**bytes) {
                    inner.remap_entities(&mut *map)?;
                    *bytes = inner.0;
                }
            }
            _ => {}
        }
    }
    Ok(())
}
