//! A script's objects go through the engine as entities, in a range that a game's own ids stay out of.

use gumption::EntityId;

const FIRST: u64 = 10_000_000_000_000_000_000;
const COUNT: u64 = 1_000_000_000_000;

/// Stands for a context that is no object, and in a save for an object that had no id.
pub(crate) const NOTHING: EntityId = EntityId(FIRST);

/// The entity for the object that a script has numbered so, from 1.
pub fn object_entity(number: u64) -> EntityId {
    EntityId(FIRST + number % COUNT)
}

/// The script's number for it, if the entity is one of its objects. For 0 it has none.
pub fn object_number(entity: EntityId) -> Option<u64> {
    entity.0.checked_sub(FIRST).filter(|&number| number < COUNT)
}

/// Shortens each object's entity in a message.
pub(crate) fn readable(text: &str) -> String {
    let mut parts = text.split('#');
    let mut readable = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let (digits, rest) = part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
        readable += &match digits.parse().ok().map(EntityId).and_then(object_number) {
            Some(number) => format!("object {number}{rest}"),
            None => format!("#{part}"),
        };
    }
    readable
}
