//! Finds and changes the entity ids of a live agent, wherever a save would find them.

use alloc::vec::Vec;
use core::any::Any;

use ciborium::Value as Cbor;
use gumption_nodes::{Recipient, planning::Planning};
use gumption_script::{
    diagnostic::Error,
    value::{EntityId, Object, Value},
};

use super::{entity::remap, file::refuse};
use crate::{
    agent::Agent,
    codec::{Codec, Types},
    mailbox::Mailbox,
    program::Program,
    shared_blackboard::SharedBlackboard,
    state::Activity,
    store::{Column, FRAME_CELLS, FrameCells, KeyRows},
    task::{Coroutine, Tasks},
};

impl<T: Tasks> Agent<T> {
    /// Changes every [`EntityId`] in its keys and signals, and in the objects and the tasks' states that a save would hold.
    ///
    /// It calls no task, and leaves a shared blackboard as it is.
    pub fn remap_entities(&mut self, mut map: impl FnMut(EntityId) -> EntityId) -> Result<(), Error> {
        let frames = self.activity().frames().map_or(0, |frames| frames.records.len());
        let (program, Some(store)) = (&self.behavior.engine().program, &mut self.store) else { return Ok(()) };
        let mut mapper = Mapper { types: Types::current(), map: &mut map, objects: Vec::new() };
        if let Some(rows) = KeyRows::of_mut(&mut store.columns) {
            rows.own_values_mut(0).try_for_each(|value| mapper.value(value))?;
        }
        if let Some(mailbox) =
            store.columns.get_mut(program.mailbox_column as usize).and_then(|column| column.mailbox_mut(0))
        {
            mapper.mailbox(mailbox)?;
        }
        mapper.states(program, store.columns.get_mut(program.first_cell..).unwrap_or_default(), 0)?;
        if let Some(FrameCells(columns)) = store.columns.get_mut(FRAME_CELLS).and_then(|column| column.get_mut(0)) {
            (0..frames).try_for_each(|frame| mapper.states(program, columns, frame))?;
        }
        let (engine, mut row) = self.parts();
        row.renew_claims(&engine.program);
        Ok(())
    }
}

impl Activity<'_> {
    /// Visits each [`EntityId`] in its keys, signals and plans, for a script that must keep what they stand for.
    #[doc(hidden)]
    pub fn visit_entities(self, mut visit: impl FnMut(EntityId)) {
        let Some(rows) = self.key_rows() else { return };
        let mut visit = |value: Option<&Value>| {
            if let Some(&Value::Entity(entity)) = value {
                visit(entity);
            }
        };
        let addresses = 0..rows.table.own + rows.cells(self.index).len();
        addresses.for_each(|address| visit(rows.read(self.index, address)));
        self.waiting_signals().for_each(|(_, value)| visit(value));
        for frame in 0..=self.frames().map_or(0, |frames| frames.records.len() as u32) {
            self.plans(frame).flat_map(|(.., progress)| progress.values()).for_each(|value| visit(Some(value)));
        }
    }
}

impl SharedBlackboard {
    /// Clears every key that holds an entity which is gone.
    #[doc(hidden)]
    pub fn forget_entities(&self, mut is_gone: impl FnMut(EntityId) -> bool) {
        for entry in self.0.values.lock().values_mut() {
            if matches!(entry.value, Some(Value::Entity(entity)) if is_gone(entity)) {
                self.change(entry, None);
            }
        }
    }
}

struct Mapper<'a> {
    types: Types,
    map: &'a mut dyn FnMut(EntityId) -> EntityId,
    /// Those that were replaced, so that keys that held one object still do.
    objects: Vec<(Object, Value)>,
}

impl Mapper<'_> {
    fn value(&mut self, value: &mut Value) -> Result<(), Error> {
        match value {
            Value::Entity(id) => *id = (self.map)(*id),
            Value::Object(object) => {
                if let Some((_, new)) = self.objects.iter().find(|(old, _)| old == object) {
                    *value = new.clone();
                } else if let Some((_, codec)) = self.types.by_id(object.as_any().type_id())
                    && let Some(data) = self.changed(codec, object.as_any())?
                {
                    let new = (codec.read_object)(&data).map_err(refuse)?;
                    self.objects.push((object.clone(), new.clone()));
                    *value = new;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn mailbox(&mut self, Mailbox { waiting, sent }: &mut Mailbox) -> Result<(), Error> {
        for signal in &mut *sent {
            if let Recipient::Entity(entity) = &mut signal.to {
                *entity = (self.map)(*entity);
            }
        }
        let values =
            waiting.iter_mut().map(|waiting| &mut waiting.value).chain(sent.iter_mut().map(|signal| &mut signal.value));
        values.flatten().try_for_each(|value| self.value(value))
    }

    fn states(&mut self, program: &Program, columns: &mut [Column], row: usize) -> Result<(), Error> {
        for (&site, planner) in program.planners.iter().filter_map(|site| Some((site, program.planner(*site)?))) {
            let column = columns.get_mut(program.site(site).cell as usize - program.first_cell);
            let Some(planning) = column.and_then(|column| column.get_mut::<Planning>(row)) else { continue };
            if let Some(mut progress) = planning.progress().cloned() {
                progress.values_mut().try_for_each(|value| self.value(value))?;
                *planning = Planning::resume(&planner.graph, progress, planner.limit);
            }
        }
        for (cell, column) in program.cells.iter().zip(columns) {
            if let Some(coroutine) = column.get_mut::<Coroutine>(row) {
                coroutine.remembered.values_mut().try_for_each(|value| self.value(value))?;
            } else if let Ok(codec) = self.types.of_state(cell)
                && let Some(state) = column.state_mut(row)
                && let Some(data) = self.changed(codec, state)?
            {
                (codec.read_into)(&data, state).map_err(refuse)?;
            }
        }
        Ok(())
    }

    /// Its saved form with the new ids, unless that is the same, or it cannot be saved.
    fn changed(&mut self, codec: Codec, value: &dyn Any) -> Result<Option<Cbor>, Error> {
        let (Ok(mut data), mut is_changed) = ((codec.write)(value), false) else { return Ok(None) };
        remap(&mut data, &mut |old| {
            let new = (self.map)(old);
            is_changed |= new != old;
            new
        })?;
        Ok(is_changed.then_some(data))
    }
}
