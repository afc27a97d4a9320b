//! All of an agent but its tree. To reflection it is one value, which is copied, stored and replaced whole.

use std::fmt;

use bevy_ecs::entity::EntityMapper;
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use gumption::{Behavior, Context, Error, FromValue, SharedBlackboard, Status, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{
    actor::Actor,
    entity::{EntityValue, mapped},
    orphans::OrphanSlot,
    pending::Pending,
};

#[derive(Reflect)]
#[reflect(opaque, type_path = false, Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State<T: Actor> {
    pub inner: Option<gumption::Agent<T>>,
    pub status: Option<Status>,
    pub wants_reset: bool,
    /// Its next tick [needs nothing else](Self::needs_only_ticks), so this is all that the loop over the agents reads.
    /// Whatever may change that clears it, and the tick then looks again.
    pub is_ready: bool,
    /// Set from its first tick on an entity until it is stopped.
    pub orphan_slot: Option<Box<OrphanSlot<T>>>,
    /// Once it has started, this has only signals.
    pub pending: Option<Box<Pending>>,
}

/// A state as saves and scenes hold it, so its fields keep their names.
#[derive(Serialize, Deserialize)]
struct Stored {
    start: Pending,
    wants_reset: bool,
}

impl<T: Actor> State<T> {
    pub(crate) fn new(pending: Option<Pending>) -> Self {
        let pending = pending.map(Box::new);
        Self { inner: None, status: None, wants_reset: false, is_ready: false, orphan_slot: None, pending }
    }

    /// One that has done nothing yet, with the same shared blackboard and time scale.
    pub(crate) fn fresh(&self) -> Self {
        let (shared, time_scale) = (self.shared().cloned(), Some(self.time_scale()).filter(|&scale| scale != 1.0));
        Self::new((shared.is_some() || time_scale.is_some()).then(|| Pending {
            shared,
            time_scale,
            ..Pending::default()
        }))
    }

    pub(crate) fn time_scale(&self) -> f64 {
        match &self.inner {
            Some(inner) => inner.time_scale(),
            None => self.pending.as_ref().and_then(|pending| pending.time_scale).unwrap_or(1.0),
        }
    }

    pub(crate) fn pending(&mut self) -> &mut Pending {
        self.is_ready = false;
        self.pending.get_or_insert_default()
    }

    /// For a change that may give it a shared blackboard or freeze it.
    pub(crate) fn inner_mut(&mut self) -> Option<&mut gumption::Agent<T>> {
        self.is_ready = false;
        self.inner.as_mut()
    }

    /// Whether it has started on its entity, shares no blackboard, is not frozen, and has no reset or signals waiting.
    pub(crate) fn needs_only_ticks(&self) -> bool {
        let is_waiting = self.orphan_slot.is_none() || self.wants_reset || self.pending.is_some();
        !is_waiting && self.shared().is_none() && self.time_scale() != 0.0
    }

    #[inline(never)]
    pub(crate) fn shared(&self) -> Option<&SharedBlackboard> {
        match &self.inner {
            Some(inner) => inner.shared_blackboard(),
            None => self.pending.as_ref()?.shared.as_ref(),
        }
    }

    /// Whether it shares a blackboard, and has yet to start on its entity.
    pub(crate) fn is_joining_squad(&self) -> bool {
        self.orphan_slot.is_none() && self.shared().is_some()
    }

    /// A copy holds no places until it is given its blackboard again, and has the number of its original.
    pub(crate) fn take_places(&mut self, number: u64) {
        let Some(inner) = &mut self.inner else { return };
        inner.set_number(number);
        inner.shared_blackboard().cloned().iter().for_each(|board| inner.share(board));
    }

    pub(crate) fn signal(&mut self, name: &str, value: Option<Value>) {
        match &mut self.inner {
            // A reset would empty its queue, and earlier signals must go first.
            Some(inner) if !self.wants_reset && self.pending.is_none() => _ = inner.signal_with(name, value),
            _ => self.pending().queue.push(name, value),
        }
    }

    /// Those that have a value.
    pub(crate) fn keys(&self) -> impl Iterator<Item = (&str, &Value)> {
        let started = self.inner.iter().flat_map(|inner| inner.activity().keys());
        let pending = self.pending.iter().flat_map(|pending| &pending.keys.0);
        started.filter_map(|(key, value)| Some((key, value?))).chain(pending.map(|(key, value)| (&**key, value)))
    }

    /// Starts to run the behavior. Returns what went wrong with its save and its keys.
    pub(crate) fn start(
        &mut self,
        behavior: &Behavior<T>,
        number: u64,
        context: &mut Context<'_, '_, '_, T>,
    ) -> Vec<(log::Level, String)> {
        let Pending { seed, save, shared, keys, signals, time_scale, queue } =
            self.pending.take().map(|pending| *pending).unwrap_or_default();
        if !(signals.is_empty() && queue.is_empty()) {
            // They wait for its tick, which may begin with a reset.
            *self.pending() = Pending { signals, queue, ..Pending::default() };
        }
        let inner = self.inner.insert(behavior.spawn_seeded(seed.unwrap_or(number)));
        shared.iter().for_each(|board| inner.share(board));
        let loading = save.and_then(|save| match inner.load(&save, context) {
            Ok(report) if report.is_whole() => None,
            Ok(report) => Some((log::Level::Warn, format!("a save did not load whole\n{report}"))),
            Err(error) => {
                Some((log::Level::Error, format!("a save did not load, so its agent starts afresh: {error}")))
            }
        });
        let bad_scale = time_scale.and_then(|scale| inner.set_time_scale(scale).err()).map(|error| error.to_string());
        let bad_keys = keys.0.into_iter().filter_map(|(key, value)| {
            // The second has the better words for a parameter that is fixed.
            inner.blackboard().set(&key, value.clone()).or_else(|_| inner.set_parameter(&key, value)).err()
        });
        let refused = bad_keys.map(|error| error.to_string()).chain(bad_scale);
        loading.into_iter().chain(refused.map(|error| (log::Level::Error, error))).collect()
    }

    pub(crate) fn map_entities(&mut self, mapper: &mut impl EntityMapper) -> Result<(), Error> {
        self.inner.iter_mut().try_for_each(|inner| inner.remap_entities(|id| mapped(id, mapper)))?;
        self.pending.iter_mut().try_for_each(|pending| pending.map_entities(mapper))
    }
}

impl<T: Actor> Drop for State<T> {
    fn drop(&mut self) {
        if let (Some(orphan_slot), Some(inner)) = (self.orphan_slot.take(), self.inner.take()) {
            orphan_slot.put(inner);
        }
    }
}

/// The copy is on no entity, so nothing is aborted when it is dropped.
impl<T: Actor> Clone for State<T> {
    fn clone(&self) -> Self {
        Self { inner: self.inner.clone(), is_ready: false, orphan_slot: None, pending: self.pending.clone(), ..*self }
    }
}

impl<T: Actor> Serialize for State<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut start = self.pending.as_deref().cloned().unwrap_or_default();
        if let Some(inner) = &self.inner {
            start.save = Some(inner.save().map_err(serde::ser::Error::custom)?);
            // The save has it too, but is not opened until the agent starts.
            start.time_scale = Some(inner.time_scale()).filter(|&scale| scale != 1.0);
        }
        Stored { start, wants_reset: self.wants_reset }.serialize(serializer)
    }
}

impl<'de, T: Actor> Deserialize<'de> for State<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { start, wants_reset } = Stored::deserialize(deserializer)?;
        let mut state = Self::new(Some(start));
        state.wants_reset = wants_reset;
        Ok(state)
    }
}

impl<T: Actor> fmt::Debug for State<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |value: &Value| {
            let text = EntityValue::from_value(value.clone()).map_or_else(|| value.to_string(), |it| it.to_string());
            fmt::from_fn(move |f| f.write_str(&text))
        };
        let keys =
            fmt::from_fn(|f| f.debug_map().entries(self.keys().map(|(key, value)| (key, shown(value)))).finish());
        f.debug_struct("State").field("status", &self.status).field("keys", &keys).field("inner", &self.inner).finish()
    }
}
