//! What is kept for C beside each agent.

use std::ffi::c_void;

use gumption::{EntityId, Handle, Signal};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{api::calls::GumptionStatus, arguments::UserData, event_log::EventLog};

#[derive(Clone)]
pub(crate) struct Extras {
    pub user_data: UserData,
    pub status: GumptionStatus,
    rare: Option<Box<Rare>>,
}

/// What most agents never have.
#[derive(Clone, Default)]
pub(crate) struct Rare {
    /// Of an agent in a crowd, in place of its handle.
    pub entity: Option<EntityId>,
    /// The signal that the game has last taken.
    pub taken: Option<Signal>,
    pub events: Option<EventLog>,
}

impl Extras {
    pub(crate) fn new(user_data: *mut c_void) -> Self {
        Self { user_data: UserData(user_data), status: GumptionStatus::GUMPTION_RUNNING, rare: None }
    }

    pub(crate) fn rare(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }

    /// If it is traced.
    #[inline]
    pub(crate) fn events(&mut self) -> Option<&mut EventLog> {
        self.rare.as_mut()?.events.as_mut()
    }

    pub(crate) fn entity(handle: Handle, extras: &Self) -> EntityId {
        extras.given_entity().unwrap_or(handle.into())
    }

    fn given_entity(&self) -> Option<EntityId> {
        self.rare.as_ref()?.entity
    }
}

/// A pointer means nothing in another run, so only the entity is saved. With none, that is the same as no data.
impl Serialize for Extras {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.given_entity().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Extras {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let entity = Option::deserialize(deserializer)?;
        let rare = entity.is_some().then(|| Box::new(Rare { entity, ..Rare::default() }));
        Ok(Self { rare, ..Self::new(std::ptr::null_mut()) })
    }
}
