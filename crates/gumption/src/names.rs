//! What a game has told its debug link to call things.

use alloc::{
    format,
    string::{String, ToString},
    sync::{Arc, Weak},
};
use core::{
    any::{Any, TypeId},
    fmt::Display,
};
use std::{
    collections::HashMap,
    sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
};

use gumption_link::message::EntityNotation;
use gumption_script::value::{EntityId, Value};

use crate::shared_blackboard::{Contents, SharedBlackboard};

/// The most characters of a name that are kept.
const LONGEST: usize = 200;

type ObjectNamer = Arc<dyn Fn(&dyn Any) -> Option<String> + Send + Sync>;

/// By the address of a shared blackboard and an agent's number there.
pub(crate) type HolderNames = HashMap<(usize, u64), String>;

/// The game's threads and the link's both read it. None of the game's code runs under a lock.
#[derive(Default)]
pub(crate) struct GameNames(RwLock<Tables>);

#[derive(Default)]
struct Tables {
    entities: HashMap<EntityId, String>,
    notation: EntityNotation,
    objects: HashMap<TypeId, ObjectNamer>,
    /// By address, which the pointer keeps from being used again.
    squads: HashMap<usize, (Weak<Contents>, String)>,
    holders: Arc<HolderNames>,
}

impl GameNames {
    fn read(&self) -> RwLockReadGuard<'_, Tables> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Tables> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn name_entity(&self, entity: EntityId, name: impl Display) {
        match kept(name) {
            Some(name) => self.write().entities.insert(entity, name),
            None => self.write().entities.remove(&entity),
        };
    }

    pub(crate) fn name_objects<O: Any, N: Display>(&self, name: impl Fn(&O) -> N + Send + Sync + 'static) {
        let namer = move |object: &dyn Any| kept(name(object.downcast_ref()?));
        self.write().objects.insert(TypeId::of::<O>(), Arc::new(namer));
    }

    pub(crate) fn name_squad(&self, board: &SharedBlackboard, name: impl Display) {
        let (name, squads) = (kept(name), &mut self.write().squads);
        if squads.len() == squads.capacity() {
            squads.retain(|_, (board, _)| board.strong_count() > 0);
        }
        match name {
            Some(name) => squads.insert(board.address(), (Arc::downgrade(&board.0), name)),
            None => squads.remove(&board.address()),
        };
    }

    pub(crate) fn set_notation(&self, notation: EntityNotation) {
        self.write().notation = notation;
    }

    pub(crate) fn set_holders(&self, holders: HolderNames) {
        let old = core::mem::replace(&mut self.write().holders, Arc::new(holders));
        // There may be many, so they are freed once the lock is given up.
        drop(old);
    }

    pub(crate) fn entity(&self, entity: EntityId) -> Option<String> {
        self.read().entities.get(&entity).cloned()
    }

    /// How the game itself prints an entity that has no name, if that is not as a number.
    pub(crate) fn notation(&self, entity: EntityId) -> Option<String> {
        self.read().notation.show(entity.0)
    }

    pub(crate) fn object(&self, object: &dyn Any) -> Option<String> {
        let namer = self.read().objects.get(&object.type_id()).cloned()?;
        namer(object)
    }

    pub(crate) fn squad(&self, board: &SharedBlackboard) -> Option<String> {
        self.read().squads.get(&board.address()).map(|(_, name)| name.clone())
    }

    pub(crate) fn holder(&self, board: &SharedBlackboard, number: u64) -> Option<String> {
        self.read().holders.get(&(board.address(), number)).cloned()
    }

    /// A value as the page shows it in a list.
    pub(crate) fn spell(&self, value: &Value) -> String {
        match *value {
            Value::Entity(entity) => {
                self.entity(entity).or_else(|| self.notation(entity)).unwrap_or_else(|| format!("#{}", entity.0))
            }
            Value::Object(ref object) => self.object(object.as_any()).unwrap_or_else(|| "an object".into()),
            Value::Vector([x, y, 0.0]) => format!("{x},{y}"),
            Value::Vector([x, y, z]) => format!("{x},{y},{z}"),
            _ => kept(value).unwrap_or_default(),
        }
    }

    /// As a tree would call it: `build 9,3`, or with several values `haul from=Mill to=Barn`.
    pub(crate) fn title<'a>(&self, name: &str, data: impl Iterator<Item = (&'a str, &'a Value)>) -> String {
        let mut data = data.peekable();
        match (data.next(), data.peek()) {
            (Some((_, only)), None) => format!("{name} {}", self.spell(only)),
            (first, _) => first
                .into_iter()
                .chain(data)
                .fold(name.into(), |title, (key, value)| format!("{title} {key}={}", self.spell(value))),
        }
    }
}

/// `None` for an empty one.
fn kept(name: impl Display) -> Option<String> {
    let mut name = name.to_string();
    if let Some((end, _)) = name.char_indices().nth(LONGEST) {
        name.replace_range(end.., "…");
    }
    (!name.is_empty()).then_some(name)
}
