//! A shared blackboard as a resource.

use std::{cell::Cell, rc::Weak};

use godot::prelude::*;
use gumption::SharedBlackboard;

use crate::{
    directory::{directory, on_main_thread},
    host::Agent,
    save,
    value::{self, Space},
};

/// What the agents of a squad have in common.
///
/// Agents that have the same squad share the keys that their trees declare as `shared`, hear what one of them sends
/// `to=squad`, and compete for its `claim` places and its shared cooldowns. A squad that is set inside a scene is
/// shared by all instances of that scene.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct GumptionSquad {
    pub board: SharedBlackboard,
    /// That of the latest member or vector.
    pub space: Cell<Space>,
}

#[godot_api]
impl GumptionSquad {
    /// What a shared key holds, or null.
    #[func]
    fn get_key(&self, key: GString) -> Variant {
        value::to_variant(self.board.get(&key.to_string()).as_ref(), self.space.get())
    }

    /// Writes a shared key. Null clears it.
    #[func]
    fn set_key(&self, key: GString, value: Variant) {
        if matches!(value.get_type(), VariantType::VECTOR2 | VariantType::VECTOR2I) {
            self.space.set(Space::TwoD);
        }
        match value::from_variant(&value) {
            Some(value) => self.board.set(&key.to_string(), value),
            None => self.board.clear(&key.to_string()),
        }
    }

    /// Gives a signal to every member, for its next tick. The value may be null.
    #[func]
    fn send_signal(&self, name: GString, value: Variant) {
        let (name, value) = (name.to_string(), value::from_variant(&value));
        self.members().iter().filter_map(Weak::upgrade).for_each(|agent| agent.signal(&name, value.clone()));
    }

    /// The actors of its agents, oldest first.
    #[func]
    fn get_actors(&self) -> Array<Gd<Node>> {
        self.members().iter().filter_map(|agent| value::object::<Node>(agent.upgrade()?.host().actor)).collect()
    }

    /// Its keys and cooldowns, for a saved game. Nodes are saved by their paths.
    #[func]
    fn save_state(&self) -> PackedByteArray {
        save::to_bytes(self.board.save(), "GumptionSquad")
    }

    /// Takes up what `save_state` gave. Load its agents first. After an error nothing has changed.
    #[func]
    fn load_state(&self, bytes: PackedByteArray) -> godot::global::Error {
        save::report(save::from_bytes(&bytes).and_then(|save| self.board.load(&save)), "GumptionSquad")
    }
}

impl GumptionSquad {
    fn members(&self) -> Vec<Weak<Agent>> {
        if on_main_thread() { directory().squad(&self.board) } else { Vec::new() }
    }
}
