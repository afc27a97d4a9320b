//! Marks entity ids in a save, wherever the game's types keep them, so that they can be found again.

use ciborium::Value as Cbor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Save;
use crate::{diagnostic::Error, tree::EntityId};

#[derive(Serialize, Deserialize)]
struct Marked {
    #[serde(rename = "$entity")]
    id: u64,
}

/// In a format for people it is a plain number.
impl Serialize for EntityId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            Marked { id: self.0 }.serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for EntityId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Inside an untagged or flattened type, serde no longer says truly what kind of format it reads.
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Either {
            Plain(u64),
            Marked(Marked),
        }

        if deserializer.is_human_readable() {
            let (Either::Plain(id) | Either::Marked(Marked { id })) = Either::deserialize(deserializer)?;
            return Ok(Self(id));
        }
        Ok(Self(Marked::deserialize(deserializer)?.id))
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
