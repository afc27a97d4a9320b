//! Marks entity ids in a save, wherever the game's types keep them, so that they can be found again.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::object::EntityId;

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
