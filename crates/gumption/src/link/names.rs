//! The game's names for its entities, objects and squads.

use core::{any::Any, fmt::Display};

use gumption_script::value::EntityId;

use super::open::DebugLink;
use crate::shared_blackboard::SharedBlackboard;

/// The debugger shows these names in keys, signals, claims, requests and reasons, and keeps them in the recordings that
/// it saves.
///
/// ```no_run
/// # use gumption::{DebugLink, EntityId};
/// struct Path(Vec<[f32; 2]>);
///
/// let link = DebugLink::open()?;
/// link.name(EntityId(24), "Grim Hollow");
/// link.name_objects(|path: &Path| format!("{} steps", path.0.len()));
/// # Ok::<(), std::io::Error>(())
/// ```
impl DebugLink {
    /// Names an entity, from now on. The ticks that are over keep the name that it had.
    pub fn name(&self, entity: impl Into<EntityId>, name: impl Display) {
        self.0.page.names.name_entity(entity.into(), name);
    }

    /// Frees the name of an entity that is gone.
    pub fn forget_name(&self, entity: impl Into<EntityId>) {
        self.name(entity, "");
    }

    /// Says what to call each value of a type: an object in a key, or what a job board's workers reserve.
    ///
    /// `name` is called only while a page is looking, on the game's threads and on the link's.
    pub fn name_objects<O: Any, N: Display>(&self, name: impl Fn(&O) -> N + Send + Sync + 'static) {
        self.0.page.names.name_objects(name);
    }

    /// Names the squad that shares this blackboard, which otherwise goes by its first member.
    pub fn name_squad(&self, board: &SharedBlackboard, name: impl Display) {
        self.0.page.names.name_squad(board, name);
    }
}
