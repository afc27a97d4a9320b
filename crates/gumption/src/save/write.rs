//! Turns agents and values into what a save holds.

use alloc::{
    boxed::Box,
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::any::Any;

use ciborium::Value as Cbor;
use gumption_nodes::{
    Recipient, Status,
    api::{Role, Sleep},
    planning::{Planner, is_same},
};
use gumption_script::{
    diagnostic::Error,
    value::{Object, Value},
};
use serde::Serialize;

use super::{
    document::*,
    fields,
    file::{Save, Subject},
    plans,
};
use crate::{
    codec::Types,
    fault::Fault,
    mailbox::{Signal, Waiting},
    place::Place,
    program::{self, LeafKind, NONE, Pc, Program, ROOT_LANE, Registers, SIDE_LANE, Truce},
    state::{Activity, Answer, Control, Frames, Leaf},
    store::{Cell, FIRST_FRAMED_CELL, FRAME_CELLS, FrameCells, KeyRows, Remarks},
    task::Coroutine,
};

/// Collects the trees and the objects of what it is given, each once.
pub(crate) struct Writer {
    types: Types,
    trees: Vec<SavedTree>,
    objects: Vec<(String, Cbor)>,
    /// These two are by address. An object is held so that its address stays its own.
    tree_indices: BTreeMap<usize, u32>,
    object_data: BTreeMap<usize, (Object, Datum)>,
    /// If it is set, objects are written as their tokens.
    pub(super) token: Option<fn(&Object) -> u64>,
}

impl Writer {
    pub(crate) fn new() -> Self {
        let (trees, objects, tree_indices, object_data) = Default::default();
        Self { types: Types::current(), trees, objects, tree_indices, object_data, token: None }
    }

    pub(crate) fn finish(self, subject: Subject, body: impl Serialize) -> Result<Save, Error> {
        Save::seal(subject, &Document { trees: self.trees, objects: self.objects, body })
    }

    pub(crate) fn tree(&mut self, program: &Program) -> Result<u32, Error> {
        let address = core::ptr::from_ref(program).addr();
        if !self.tree_indices.contains_key(&address) {
            self.trees.push(SavedTree::of(program)?);
            self.tree_indices.insert(address, self.trees.len() as u32 - 1);
        }
        Ok(self.tree_indices[&address])
    }

    pub(crate) fn datum(&mut self, value: &Value) -> Datum {
        match value {
            Value::Object(object) if let Some(token) = self.token => Datum::Token(token(object)),
            Value::Object(object) => self.object(object),
            _ => Datum::token_or_plain(value),
        }
    }

    fn object(&mut self, object: &Object) -> Datum {
        let value = object.as_any();
        let write = || {
            let unknown = || format!("`{}` was not given to `Save::register`", object.type_name());
            let (name, codec) = self.types.by_id(value.type_id()).ok_or_else(unknown)?;
            self.objects.push((name.into(), (codec.write)(value)?));
            Ok(Datum::Object(self.objects.len() as u32 - 1))
        };
        let entry = self.object_data.entry(core::ptr::from_ref(value).addr());
        entry.or_insert_with(|| (object.clone(), { write }().unwrap_or_else(Datum::Unsaved))).1.clone()
    }

    pub(crate) fn agent(&mut self, agent: Activity<'_>) -> Result<SavedAgent, Error> {
        let (program, control) = (agent.program, agent.core.control);
        let fault = agent.store.and_then(|store| Remarks::of(&store.columns)?.fault(agent.index));
        let mailbox = agent.mailbox();
        Ok(SavedAgent {
            tree: self.tree(program)?,
            clock: agent.core.clock,
            level: self.level(agent, 0),
            own: None,
            keys: agent.key_rows().map(|rows| self.own_keys(rows, agent.index)).unwrap_or_default(),
            seed: None,
            time_scale: agent.scaled_clock().map(|clock| (clock.scale.0, clock.fraction)),
            is_signalled: control.has(Control::SIGNALLED),
            shares: agent.link().is_some(),
            has_overflowed: control.has(Control::OVERFLOWED),
            reason: agent.failure().map(|(place, reason)| (place.site, reason.into())),
            fault: fault.map(|(site, cause, said)| Fault::new(Place { program, site }, cause).saying(said).to_string()),
            calls: agent.frames().map(|frames| Box::new(self.calls(agent, frames))),
            waiting: mailbox.iter().flat_map(|mailbox| &mailbox.waiting).map(|it| self.waiting(program, it)).collect(),
            sent: mailbox.iter().flat_map(|mailbox| &mailbox.sent).map(|signal| self.sent(signal)).collect(),
            number: agent.claims().map_or(0, |claims| claims.number),
            has_truce: agent.has_truce(),
        })
    }

    fn waiting(&mut self, program: &Program, waiting: &Waiting) -> (String, Option<Datum>, u64) {
        let value = waiting.value.as_ref().map(|value| self.datum(value));
        (program.keys.signal_name(waiting.signal).into(), value, waiting.at)
    }

    fn sent(&mut self, signal: &Signal) -> SavedSignal {
        SavedSignal {
            name: signal.name().into(),
            value: signal.value().map(|value| self.datum(value)),
            entity: if let Recipient::Entity(entity) = signal.to { Some(entity) } else { None },
            is_for_squad: signal.to == Recipient::Squad,
            site: signal.site,
        }
    }

    fn level(&mut self, agent: Activity<'_>, frame: u32) -> Level {
        let (program, (core, words)) = (agent.program, agent.parts(frame));
        let scratch = agent.scratch(frame);
        let states = program.states.iter().filter_map(|state| fields::write(state, words));
        let scratch_states = program.scratch_states.iter().filter_map(|state| fields::write(state, scratch));
        let lanes = program.all_lanes().filter_map(|lane| self.lane(agent, frame, lane)).collect();
        let plan = |(site, planner, progress): (_, &Planner, _)| {
            (site, plans::write(program, &planner.graph, progress, &mut |value| self.datum(value)))
        };
        let plans = agent.plans(frame).map(plan).collect();
        let state = |&site: &u32| Some((site, agent.state(&self.types, frame, program.site(site).cell)?));
        Level {
            cursor: core.cursor,
            spare: if frame == 0 && core.is_between_runs() { core.since } else { 0 },
            lanes,
            nodes: states.chain(scratch_states).collect(),
            states: program.names().customs.iter().filter_map(state).collect(),
            plans,
            random: word(words, program.registers.random),
            tick: word(scratch, Registers::TICK),
            suspension: suspension(agent, frame).map(Box::new),
        }
    }

    fn lane(&mut self, agent: Activity<'_>, frame: u32, lane: u32) -> Option<SavedLane> {
        let leaf = Some(agent.leaf(frame, lane)).filter(|&leaf| leaf != Leaf::NONE)?;
        let (op, since, restarts) = (agent.program.op(leaf.pc()), agent.since(frame, lane), leaf.has(Leaf::RESTART));
        let (role, (Sleep { wake_at, last_ticked }, cell)) =
            (if restarts { Role::Work } else { op.role }, agent.action(frame, leaf));
        Some(SavedLane {
            child: Some(agent.program.lane(lane).site).filter(|&site| site != NONE),
            is_aside: lane == SIDE_LANE,
            node: (!leaf.is_empty()).then_some(if restarts { since as u32 } else { op.site }),
            has_yielded: !restarts && LeafKind::of(op) == LeafKind::Yield,
            stands_in: !restarts && LeafKind::of(op) == LeafKind::StandIn,
            is_paused: leaf.has(Leaf::PAUSED),
            result: leaf.has(Leaf::DONE).then_some(since != 0),
            is_stale: leaf.has(Leaf::STALE),
            restarts,
            is_interrupted: leaf.has(Leaf::INTERRUPTED),
            offers_time: leaf.has(Leaf::OFFERS_TIME),
            time: if matches!(role, Role::Action { .. } | Role::Wait | Role::Yield) { since } else { 0 },
            frame: if matches!(role, Role::Call(_)) { since as u32 } else { 0 },
            wake_at,
            last_ticked,
            state: agent.state(&self.types, frame, cell),
            remembered: agent.remembered(frame, cell).map(|(name, value)| (name.into(), self.datum(value))).collect(),
        })
    }

    fn own_keys(&mut self, rows: &KeyRows, row: usize) -> Vec<SavedKey> {
        let is_unsent = |slot: usize| rows.unsent.get(row * rows.table.own + slot) == Some(&true);
        let keys = rows.row(row).iter().zip(&rows.table.keys).enumerate();
        keys.filter(|&(slot, (value, key))| {
            rows.written[row * rows.table.own + slot] || !is_same(value.as_ref(), key.initial.as_ref())
        })
        .map(|(slot, (value, _))| SavedKey { is_unsent: is_unsent(slot), ..self.key(rows, slot, value.as_ref()) })
        .collect()
    }

    fn key(&mut self, rows: &KeyRows, slot: usize, value: Option<&Value>) -> SavedKey {
        SavedKey {
            name: key_name(&rows.table, slot),
            value: value.map(|value| self.datum(value)),
            ..SavedKey::default()
        }
    }

    fn frame_keys(&mut self, rows: &KeyRows, row: usize, frame: u32) -> Vec<SavedKey> {
        let (own, addresses) = (rows.table.own, rows.addresses_of(frame));
        let key_at = |address: usize| match address.checked_sub(own) {
            None => (key_name(&rows.table, address), 0),
            Some(cell) => (key_name(&rows.table, own + cell % addresses.len()), (cell / addresses.len()) as u32 + 1),
        };
        let cells = (own..).zip(&rows.cells(row)[addresses.start - own..addresses.end - own]);
        cells
            .filter_map(|(slot, cell)| match *cell {
                Cell::Value(ref value) => (!is_same(value.as_ref(), rows.table.keys[slot].initial.as_ref()))
                    .then(|| self.key(rows, slot, value.as_ref())),
                Cell::Alias(address) => Some(SavedKey { alias: Some(key_at(address)), ..self.key(rows, slot, None) }),
            })
            .collect()
    }

    fn calls(&mut self, agent: Activity<'_>, frames: &Frames) -> Calls {
        let saved = (1..).zip(&frames.records).map(|(frame, record)| {
            (!record.words.is_empty()).then(|| SavedFrame {
                level: self.level(agent, frame),
                own: None,
                keys: agent.key_rows().map(|rows| self.frame_keys(rows, agent.index, frame)).unwrap_or_default(),
                root: agent.program.routines[record.routine as usize].root,
                parent: record.parent,
                depth: record.depth,
                ceiling: record.ceiling,
                holds_time: record.holds_time,
                is_inside_hold: record.is_inside_hold,
                is_committed: record.is_committed,
                comes_back: record.comes_back.map(|ends| ends.0),
                displacer: record.displacer,
                answer: ANSWERS.into_iter().find(|&(answer, _)| Some(answer) == record.answer).map(|(_, saved)| saved),
            })
        });
        Calls { frames: saved.collect(), free: frames.free.clone(), current: frames.current }
    }
}

pub(super) const ANSWERS: [(Answer, SavedAnswer); 5] = [
    (Answer::WantsToCommit, SavedAnswer::WantsToCommit),
    (Answer::Decided(Status::Success), SavedAnswer::Success),
    (Answer::Decided(Status::Failure), SavedAnswer::Failure),
    (Answer::Decided(Status::Running), SavedAnswer::Running),
    (Answer::Emptied, SavedAnswer::Emptied),
];

/// Zero if the tree has no such word.
fn word(words: &[u64], slot: u32) -> u64 {
    words.get(slot as usize).copied().unwrap_or(0)
}

/// A frame that has answered is part of a suspended tick too, and may still owe an abort.
fn suspension(agent: Activity<'_>, frame: u32) -> Option<Suspension> {
    let (program, (core, words)) = (agent.program, agent.parts(frame));
    let (registers, control) = (&program.registers, core.control);
    let (register, scratch) = (|slot| word(words, slot), |slot| word(agent.scratch(frame), slot));
    let position = |pc: u64| program.names().positions.get(pc as usize).cloned();
    let aside = || {
        let child = program.watch(register(registers.aside_watch) as u32).child;
        Some((position(child.into())?, register(registers.aside_time)))
    };
    let is_under_way = |control: Control| control.pc() != 0 || control.has(Control::BUSY);
    (is_under_way(agent.core.control) || is_under_way(control)).then(|| Suspension {
        at: position(control.pc().into()).filter(|_| control.pc() != 0),
        is_probing: control.has(Control::PROBING),
        holds_time: control.has(Control::HOLDS),
        has_panicked: control.has(Control::BUSY),
        is_urgent: register(registers.truce) & Truce::IS_WAIVED != 0 && frame == 0,
        now: scratch(registers.now),
        unwinding: Some(program.lane(scratch(Registers::UNWINDING) as u32).site).filter(|&site| site != NONE),
        boundary: position(scratch(registers.boundary)),
        resume: position(scratch(Registers::RESUME)).filter(|_| scratch(Registers::RESUME) as Pc != 0),
        aside: (!agent.leaf(frame, SIDE_LANE).is_empty()).then(aside).flatten(),
    })
}

impl<'a> Activity<'a> {
    /// One that the next tick will end at once is none.
    pub(super) fn has_truce(self) -> bool {
        let truce = self.parts(0).1.get(self.program.registers.truce as usize);
        truce.is_some_and(|truce| truce & Truce::IS_ON != 0) && (self.is_suspended() || self.holds(0, ROOT_LANE, 0))
    }

    /// If the leaf is an action: its sleep, and the column of its state.
    pub(super) fn action(self, frame: u32, leaf: Leaf) -> (Sleep, u32) {
        match self.program.op(leaf.pc()).role {
            Role::Action { cell, sleep, .. } if !leaf.has(Leaf::RESTART) => {
                (sleep.map(|slot| slot.get(self.parts(frame).1)).unwrap_or_default(), cell)
            }
            _ => (Sleep::default(), NONE),
        }
    }

    fn cell(self, frame: u32, cell: u32) -> Option<&'a dyn Any> {
        let columns = &self.store?.columns;
        let column = columns.get(cell as usize)?;
        Some(match (frame as usize).checked_sub(1) {
            None => column.state(self.index),
            Some(row) => {
                columns[FRAME_CELLS].get::<FrameCells>(self.index)?.0[cell as usize - FIRST_FRAMED_CELL].state(row)
            }
        })
    }

    /// Nothing, unless the cell is a coroutine's.
    pub(super) fn remembered(self, frame: u32, cell: u32) -> impl Iterator<Item = (&'a str, &'a Value)> {
        let coroutine = self.cell(frame, cell).and_then(<dyn Any>::downcast_ref::<Coroutine>);
        coroutine.into_iter().flat_map(|coroutine| &coroutine.remembered).map(|(name, value)| (&**name, value))
    }

    /// `None` if there is nothing to save.
    pub(super) fn state(self, types: &Types, frame: u32, cell: u32) -> Option<State> {
        let (column, state) =
            (self.program.cells.get(cell as usize - self.program.first_cell)?, self.cell(frame, cell)?);
        Some(match types.of_state(column) {
            _ if column.is_coroutine => State::Coroutine,
            _ if size_of_val(state) == 0 => return None,
            Ok(codec) => match (codec.write)(state) {
                Ok(written) if codec.is_optional && written.is_null() => return None,
                written => written.map_or_else(State::Unsaved, State::Saved),
            },
            Err(why) => State::Unsaved(why),
        })
    }
}

impl Types {
    pub(super) fn of_state(&self, cell: &program::Cell) -> Result<crate::codec::Codec, String> {
        let codec = cell.state.codec.or_else(|| Some(self.by_id(cell.state.id)?.1));
        codec.ok_or_else(|| "its state lacks serde's traits, or was not given to `Save::register`".into())
    }
}
