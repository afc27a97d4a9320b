//! Where an agent is in its crowd.

use core::num::NonZeroU32;

use gumption_script::value::EntityId;

/// Agents in a full block: enough that handing one to a thread costs next to nothing.
pub(super) const BLOCK: usize = 1024;

/// Names an agent in its [`Crowd`](crate::Crowd). Once that agent is despawned it names none, for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub struct Handle {
    pub(super) index: u32,
    pub(super) generation: NonZeroU32,
}

impl Handle {
    /// A small number that no other living agent of the crowd has, for indexing the game's own tables.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The handle as one number, which is never zero: for scripts, and for other languages.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.index)
    }

    /// The handle that [`to_bits`](Self::to_bits) gave this number for. `None` if no handle has it.
    pub fn from_bits(bits: u64) -> Option<Self> {
        Some(Self { index: bits as u32, generation: NonZeroU32::new((bits >> 32) as u32)? })
    }
}

/// The entity that an agent is, unless its crowd has been [told otherwise](crate::Crowd::set_entities).
impl From<Handle> for EntityId {
    fn from(handle: Handle) -> Self {
        Self(handle.to_bits())
    }
}
