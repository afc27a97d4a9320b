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
use gumption_script::{
    diagnostic::Error,
    value::{Object, Value},
};
use serde::Serialize;

use super::{Save, Subject, document::*};
use crate::{
    blackboard::{Cell, KeyRows},
    codec::Types,
    fault::Fault,
    machine::{Activity, Answer, Frames, Leaf, Pause},
    place::Place,
    program::{Code, NONE, PARKED_LANE, Pc, Program, WordUse},
    status::Status,
    store::{FIRST_FRAMED_CELL, FRAME_CELLS, FrameCells, REMARKS, Remarks},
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
        Save::seal(subject as u8, &Document { trees: self.trees, objects: self.objects, body })
    }

    pub(crate) fn tree(&mut self, program: &Program) -> Result<u32, Error> {
        let address = core::ptr::from_ref(program).addr();
        if !self.tree_indices.contains_key(&address) {
            self.tree_indices.insert(address, self.trees.len() as u32);
            let bytecode = Bytes(program.atlas().bytecode.clone()?);
            self.trees.push(SavedTree { bytecode, bound: SavedTree::bound_in(program) });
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
        let (program, pause) = (agent.program, agent.core.pause);
        let remarks = agent.store.and_then(|store| store.columns.get(REMARKS)?.get::<Remarks>(agent.index));
        let fault = remarks.and_then(|remarks| remarks.fault);
        Ok(SavedAgent {
            tree: self.tree(program)?,
            clock: agent.core.clock,
            own: self.level(agent, 0),
            keys: agent.key_rows().map(|rows| self.own_keys(rows, agent.index)).unwrap_or_default(),
            seed: None,
            is_signalled: pause.has(Pause::SIGNALLED),
            shares: agent.link().is_some(),
            has_overflowed: pause.has(Pause::OVERFLOWED),
            reason: agent.failure().map(|(place, reason)| (place.site, reason.into())),
            fault: fault.map(|(site, cause)| Fault::new(Place { program, site }, cause).to_string()),
            calls: agent.frames().map(|frames| Box::new(self.calls(agent, frames))),
        })
    }

    fn level(&mut self, agent: Activity<'_>, frame: u32) -> Level {
        let (program, atlas, (core, words)) = (agent.program, agent.program.atlas(), agent.parts(frame));
        let register = |slot: u32| words.get(slot as usize).copied().unwrap_or(0);
        let node = |(site, own): (u32, &core::ops::Range<usize>)| {
            let own = own.clone().map(|slot| if atlas.uses[slot] == WordUse::Lane { 0 } else { words[slot] });
            own.clone().any(|word| word != 0).then(|| (site, own.collect()))
        };
        let lanes = (0..program.lanes.len() as u32).filter_map(|lane| self.lane(agent, frame, lane)).collect();
        let state = |&(site, cell): &(u32, u32)| Some((site, agent.state(&self.types, frame, cell)?));
        let sites = if words.is_empty() { &[] } else { &atlas.own_words[..] };
        Level {
            cursor: core.cursor,
            spare: if frame == 0 && core.is_between_runs() { core.since } else { 0 },
            lanes,
            nodes: (0..).zip(sites).filter_map(node).collect(),
            states: atlas.custom_cells.iter().filter_map(state).collect(),
            random: register(program.registers.random),
            tick: register(program.registers.tick),
            suspension: suspension(agent, frame).map(Box::new),
        }
    }

    fn lane(&mut self, agent: Activity<'_>, frame: u32, lane: u32) -> Option<SavedLane> {
        let leaf = Some(agent.leaf(frame, lane)).filter(|&leaf| leaf != Leaf::NONE)?;
        let (atlas, (nap, cell)) = (agent.program.atlas(), agent.action(frame, leaf));
        Some(SavedLane {
            child: Some(agent.program.lane(lane).site).filter(|&site| site != NONE),
            is_parked: lane == PARKED_LANE,
            at: (!leaf.is_empty()).then(|| atlas.spots[leaf.pc() as usize].clone()),
            is_done: leaf.has(Leaf::DONE),
            is_stale: leaf.has(Leaf::STALE),
            restarts: leaf.has(Leaf::RESTART),
            is_interrupted: leaf.has(Leaf::INTERRUPTED),
            offers_time: leaf.has(Leaf::OFFERS_TIME),
            since: agent.since(frame, lane),
            nap,
            state: agent.state(&self.types, frame, cell),
            remembered: agent.remembered(frame, cell).map(|(name, value)| (name.into(), self.datum(value))).collect(),
        })
    }

    fn own_keys(&mut self, rows: &KeyRows, row: usize) -> Vec<SavedKey> {
        let is_unsent = |slot: usize| rows.unsent.get(row * rows.table.own + slot) == Some(&true);
        let keys = rows.row(row).iter().zip(&rows.table.keys).enumerate();
        keys.filter(|&(slot, (value, key))| rows.written[row * rows.table.own + slot] || !is_same(value, &key.initial))
            .map(|(slot, (value, _))| SavedKey { is_unsent: is_unsent(slot), ..self.key(rows, slot, value.as_ref()) })
            .collect()
    }

    fn key(&mut self, rows: &KeyRows, slot: usize, value: Option<&Value>) -> SavedKey {
        SavedKey { name: key_name(rows, slot), value: value.map(|value| self.datum(value)), ..SavedKey::default() }
    }

    fn frame_keys(&mut self, rows: &KeyRows, row: usize, frame: u32) -> Vec<SavedKey> {
        let (own, addresses) = (rows.table.own, rows.addresses_of(frame));
        let key_at = |address: usize| match address.checked_sub(own) {
            None => (key_name(rows, address), 0),
            Some(cell) => (key_name(rows, own + cell % addresses.len()), (cell / addresses.len()) as u32 + 1),
        };
        let cells = (own..).zip(&rows.cells(row)[addresses.start - own..addresses.end - own]);
        cells
            .filter_map(|(slot, cell)| match *cell {
                Cell::Value(ref value) => {
                    (!is_same(value, &rows.table.keys[slot].initial)).then(|| self.key(rows, slot, value.as_ref()))
                }
                Cell::Alias(address) => Some(SavedKey { alias: Some(key_at(address)), ..self.key(rows, slot, None) }),
            })
            .collect()
    }

    fn calls(&mut self, agent: Activity<'_>, frames: &Frames) -> Calls {
        let saved = (1..).zip(&frames.records).map(|(frame, record)| {
            (!record.words.is_empty()).then(|| SavedFrame {
                own: self.level(agent, frame),
                keys: agent.key_rows().map(|rows| self.frame_keys(rows, agent.index, frame)).unwrap_or_default(),
                root: agent.program.routines[record.routine as usize].root,
                parent: record.parent,
                depth: record.depth,
                ceiling: record.ceiling,
                holds_time: record.holds_time,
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

/// Unlike `==`, it tells 0 from -0, as a hash does.
fn is_same(a: &Option<Value>, b: &Option<Value>) -> bool {
    match (a, b) {
        (Some(Value::Float(a)), Some(Value::Float(b))) => a.to_bits() == b.to_bits(),
        (Some(Value::Vector(a)), Some(Value::Vector(b))) => a.map(f32::to_bits) == b.map(f32::to_bits),
        _ => a == b,
    }
}

fn key_name(rows: &KeyRows, slot: usize) -> KeyName {
    let key = &rows.table.keys[slot];
    (key.owner, key.name.to_string())
}

/// A frame that has answered is part of a suspended tick too, and may still owe an abort.
fn suspension(agent: Activity<'_>, frame: u32) -> Option<Suspension> {
    let (program, (core, words)) = (agent.program, agent.parts(frame));
    let (atlas, registers, pause) = (program.atlas(), &program.registers, core.pause);
    let register = |slot: u32| words.get(slot as usize).copied().unwrap_or(0);
    let spot = |pc: u64| atlas.spots.get(pc as usize).cloned();
    let parked = || {
        let child = program.watch(register(registers.parked) as u32).child;
        Some((spot(child.into())?, register(registers.parked + 1)))
    };
    let is_under_way = |pause: Pause| pause.pc() != 0 || pause.has(Pause::BUSY);
    (is_under_way(agent.core.pause) || is_under_way(pause)).then(|| Suspension {
        at: spot(pause.pc().into()).filter(|_| pause.pc() != 0),
        is_probing: pause.has(Pause::PROBING),
        holds_time: pause.has(Pause::HOLDS),
        has_panicked: pause.has(Pause::BUSY),
        now: register(registers.now),
        unwinding: Some(program.lane(register(registers.unwinding) as u32).site).filter(|&site| site != NONE),
        boundary: spot(register(registers.boundary)),
        resume: spot(register(registers.resume)).filter(|_| register(registers.resume) as Pc != 0),
        parked: (!agent.leaf(frame, PARKED_LANE).is_empty()).then(parked).flatten(),
    })
}

impl<'a> Activity<'a> {
    /// If the leaf is an action: the words of its sleep, and the column of its state.
    pub(super) fn action(self, frame: u32, leaf: Leaf) -> ([u64; 2], u32) {
        match self.program.op(leaf.pc()).code {
            Code::Action { cell, nap, .. } if !leaf.has(Leaf::RESTART) => {
                let words = self.parts(frame).1.get(nap as usize..).and_then(<[u64]>::first_chunk);
                (words.copied().unwrap_or_default(), cell)
            }
            _ => ([0; 2], NONE),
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
        let (needs, state) =
            (self.program.cells.get(cell as usize - self.program.first_cell)?, self.cell(frame, cell)?);
        Some(match types.of_state(needs) {
            _ if needs.is_coroutine => State::Coroutine,
            _ if size_of_val(state) == 0 => return None,
            Ok(codec) => (codec.write)(state).map_or_else(State::Unsaved, State::Saved),
            Err(why) => State::Unsaved(why),
        })
    }
}

impl Types {
    pub(super) fn of_state(&self, needs: &crate::task::Needs) -> Result<crate::codec::Codec, String> {
        let codec = needs.state.and_then(|state| state.codec.or_else(|| Some(self.by_id(state.id)?.1)));
        codec.ok_or_else(|| "its state lacks serde's traits, or was not given to `Save::register`".into())
    }
}
