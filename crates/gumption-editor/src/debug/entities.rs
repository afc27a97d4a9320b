//! Shows the entities in a view as the game does. A replay knows them only as numbers.

use gumption_link::message::EntityNotation;

/// Among keys, a value that is an entity is `#7`.
pub(super) fn show_in_keys(notation: EntityNotation, keys: &mut [(String, Option<String>)]) {
    for value in keys.iter_mut().filter_map(|(_, value)| value.as_mut()) {
        if let Some(shown) = value.strip_prefix('#').and_then(|id| notation.show(id.parse().ok()?)) {
            *value = shown;
        }
    }
}

/// In an explanation it is `(entity(7))`, as in a tree.
pub(super) fn show_in_line(notation: EntityNotation, line: &str) -> String {
    const OPENING: &str = "(entity(";
    let show = |part: &str| {
        let (id, rest) = part.split_once("))")?;
        Some(notation.show(id.parse().ok()?)? + rest)
    };
    let mut parts = line.split(OPENING);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |line, part| line + &show(part).unwrap_or_else(|| format!("{OPENING}{part}")))
}
