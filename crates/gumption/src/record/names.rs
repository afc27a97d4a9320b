//! The game's names for entities, objects and the holders of claims, as a recording keeps them.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    sync::Arc,
};

use gumption_script::value::Value;

use super::{
    entry::{Named, Naming},
    recording::Part,
};
use crate::save::Tokens;

/// With more than this, the names of entities are forgotten at a keyframe, after which those in use come again.
const MOST_KEPT: usize = 4096;

/// What a game called its entities and objects at one tick. See [`Replay::names`](super::Replay::names).
///
/// Only a recording from the debugger has any. Clones are cheap.
#[derive(Clone, Debug, Default)]
pub struct Names(Arc<BTreeMap<Named, Arc<str>>>);

impl Names {
    /// The name of an entity, or of the placeholder for an object, that is in a replay's keys or signals.
    pub fn of(&self, value: &Value) -> Option<&str> {
        self.get(match value {
            Value::Entity(entity) => Named::Entity(entity.0),
            Value::Object(object) => Named::Object(Tokens::of(object)),
            _ => return None,
        })
    }

    /// A line of an [`Explanation`](crate::Explanation) or a fault, with names in place of numbers.
    pub fn in_line(&self, line: &str) -> String {
        let entity = |id| self.get(Named::Entity(id));
        let line = replace(line, ["(entity(", "))"], |id| entity(id).map(Into::into));
        let line = replace(&line, ["sent to entity ", ","], |id| Some(format!("sent to {},", entity(id)?)));
        match line.rsplit_once(": held by ") {
            Some((start, holders)) => {
                let holders = replace(holders, ["#", ""], |number| self.get(Named::Holder(number)).map(Into::into));
                format!("{start}: held by {holders}")
            }
            None => line,
        }
    }

    fn get(&self, named: Named) -> Option<&str> {
        self.0.get(&named).map(|name| &**name)
    }

    /// As they are after a tick.
    pub(super) fn after(mut self, parts: &[Part]) -> Self {
        for part in parts {
            match part {
                // The reasons from before still need their names, but an object's address may be another's by now.
                Part::Keyframe(_) => {
                    let has_room = self.0.len() <= MOST_KEPT;
                    Arc::make_mut(&mut self.0).retain(|named, _| has_room && !matches!(named, Named::Object(_)));
                }
                Part::Step(step) => self = self.with(&step.names),
            }
        }
        self
    }

    pub(super) fn with(mut self, namings: &[Naming]) -> Self {
        for (named, name) in namings {
            match name {
                Some(name) => Arc::make_mut(&mut self.0).insert(*named, name.as_str().into()),
                None => Arc::make_mut(&mut self.0).remove(named),
            };
        }
        self
    }
}

/// Replaces each number that stands between two marks, marks and all, if it has a replacement.
fn replace(text: &str, [opening, closing]: [&str; 2], replacement: impl Fn(u64) -> Option<String>) -> String {
    let replaced = |part: &str| {
        let (number, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        Some(replacement(number.parse().ok()?)? + rest.strip_prefix(closing)?)
    };
    let mut parts = text.split(opening);
    let start = parts.next().unwrap_or_default().to_string();
    parts.fold(start, |text, part| text + &replaced(part).unwrap_or_else(|| format!("{opening}{part}")))
}
