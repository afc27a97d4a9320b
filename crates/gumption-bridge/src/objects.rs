//! A script's objects go through the engine as entities, in a range that a game's own ids stay out of.

use gumption::EntityId;

const FIRST: u64 = 10_000_000_000_000_000_000;
const COUNT: u64 = 1_000_000_000_000;

/// In a save, stands for an object that had no id or has not been found.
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
    let (mut readable, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let end = rest[start..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |length| start + length);
        readable += &match rest[start..end].parse().ok().map(EntityId).and_then(object_number) {
            Some(number) => {
                format!("{}object {number}", rest[..start].trim_end_matches('#').trim_end_matches("entity "))
            }
            None => rest[..end].into(),
        };
        rest = &rest[end..];
    }
    readable + rest
}
