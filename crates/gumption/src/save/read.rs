//! Turns what a save holds back into agents and values.

use alloc::{format, string::String, sync::Arc, vec::Vec};
use core::any::Any;

use gumption_nodes::{
    Recipient,
    api::{Ends, Role, Sleep},
    planning::Planning,
};
use gumption_script::{diagnostic::Error, value::Value};
use serde::de::DeserializeOwned;

use super::{
    document::*,
    fields,
    file::{Save, Subject, refuse},
    plans, version_1,
    write::ANSWERS,
};
use crate::{
    blackboard::Blackboard,
    carryover::{Carryover, Fate, describe, describe_key},
    codec::Types,
    mailbox::{Signal, Waiting},
    place::Place,
    program::{LeafKind, NONE, Pc, Position, Program, ROOT_LANE, Registers, SIDE_LANE, Site, Truce},
    shared_blackboard::Link,
    state::{Control, Core, Frame, Frames, Leaf, Row},
    store::{Cell, Column, FRAME_CELLS, FrameCells, KeyRows, Remarks},
    task::{Coroutine, Tasks},
    version::Version,
};

pub(crate) struct Reader {
    types: Types,
    pub(super) trees: Vec<SavedTree>,
    /// Each with why it could not be read, if it could not.
    pub(super) objects: Vec<Result<Value, String>>,
    pub report: Carryover,
    /// How many states and values it has dropped or restarted.
    pub losses: usize,
}

/// Where one level's state goes. The first of `cells` is the column `first_cell`.
struct Target<'a> {
    program: &'a Program,
    core: &'a mut Core,
    words: &'a mut [u64],
    /// Empty unless its tick is suspended.
    scratch: &'a mut [u64],
    cells: &'a mut [Column],
    row: usize,
}

impl Reader {
    pub(crate) fn open<B: DeserializeOwned>(save: &Save, subject: Subject) -> Result<(Self, B), Error> {
        let (Document { trees, objects, body }, types) = (save.open(subject)?, Types::current());
        let read = |(name, saved): &(String, _)| {
            let codec =
                types.by_name(name).ok_or_else(|| format!("no type was given to `Save::register` as `{name}`"))?;
            (codec.read_object)(saved).map_err(|why| format!("it no longer fits `{name}`: {why}"))
        };
        let objects = objects.iter().map(read).collect();
        Ok((Self { types, trees, objects, report: Carryover::default(), losses: 0 }, body))
    }

    /// The version of a behavior that runs one of the saved trees.
    pub(crate) fn version<T: Tasks + 'static>(
        &self,
        of: &Arc<Version<T>>,
        tree: u32,
    ) -> Result<Arc<Version<T>>, Error> {
        let saved = self.trees.get(tree as usize).ok_or_else(misfit)?;
        of.find_or_build(|version| saved.is_of(&version.engine.program), || saved.read())
    }

    /// The error is why there is no value.
    pub(crate) fn value(&self, datum: Datum) -> Result<Value, String> {
        match datum {
            Datum::Object(index) => self.objects.get(index as usize).ok_or("its object is missing")?.clone(),
            plain => plain.into_plain(),
        }
    }

    pub(crate) fn drop(&mut self, what: impl core::fmt::Display, why: impl core::fmt::Display) {
        self.lose(Fate::Dropped, what, why);
    }

    fn lose(&mut self, fate: Fate, what: impl core::fmt::Display, why: impl core::fmt::Display) {
        self.report.add(fate, format!("{what}: {why}"), 1);
        self.losses += 1;
    }

    /// Fills a fresh row of the program that the agent was saved with.
    pub(crate) fn agent(&mut self, program: &Program, mut row: Row<'_>, mut saved: SavedAgent) -> Result<(), Error> {
        let (shares, clock) = (saved.shares, saved.scaled_clock()?);
        self.signals(program, &mut row, &mut saved).ok_or_else(misfit)?;
        row.claims(program).into_iter().for_each(|claims| claims.number = saved.number);
        self.fill(program, row.reborrow(), saved).ok_or_else(misfit)?;
        if shares {
            row.link(program, Link::Missing);
        }
        clock.into_iter().for_each(|clock| row.set_scaled_clock(clock));
        Ok(())
    }

    fn signals(&mut self, program: &Program, row: &mut Row<'_>, saved: &mut SavedAgent) -> Option<()> {
        let mut value_of = |name: &str, datum: Option<Datum>| {
            let value = datum.map(|datum| self.value(datum)).transpose();
            value
                .map_err(|why| self.drop(format_args!("the value of a signal `{}`", name.escape_debug()), why))
                .unwrap_or(None)
        };
        for (name, datum, at) in saved.waiting.drain(..) {
            let (signal, value) = (*program.keys.signals.get(&*name)?, value_of(&name, datum));
            row.enqueue(program, Waiting { signal, value, at });
        }
        for SavedSignal { name, value, entity, is_for_squad, site } in saved.sent.drain(..) {
            let to = entity.map_or(if is_for_squad { Recipient::Squad } else { Recipient::Sender }, Recipient::Entity);
            row.mailbox(program)?.sent.push_back(Signal { value: value_of(&name, value), name: name.into(), to, site });
        }
        Some(())
    }

    fn fill(&mut self, program: &Program, mut row: Row<'_>, mut saved: SavedAgent) -> Option<()> {
        version_1::migrate(&mut saved, program)?;
        let is_suspended = saved.level.suspension.is_some();
        if is_suspended {
            row.keep_scratch(program);
        }
        let (index, ((core, words, columns), scratch)) = (row.index, row.split_with_scratch(program));
        let scratch = if is_suspended { scratch } else { &mut [] };
        scratch.fill(0);
        *core = Core::starting_at(saved.clock);
        (saved.level.cursor <= saved.clock).then_some(())?;
        self.level(
            Target { program, core, words, scratch, cells: &mut columns[program.first_cell..], row: index },
            saved.level,
        )?;
        if let Some(truce) = words.get_mut(program.registers.truce as usize).filter(|_| saved.has_truce) {
            *truce |= Truce::IS_ON;
        }
        core.control.0 |=
            flag(saved.is_signalled, Control::SIGNALLED) | flag(saved.has_overflowed, Control::OVERFLOWED);

        // Neither changes what the agent would do next, so they do not count among the losses that wake a sleeper.
        if saved.shares && !program.keys.shared.is_empty() {
            self.report.add(Fate::Dropped, Carryover::NEEDS_BOARD.into(), 1);
        }
        if let Some(fault) = saved.fault {
            self.report.add(Fate::Dropped, format!("a fault that the game had not taken: {fault}"), 1);
        }
        if let Some(remarks) = Remarks::of_mut(columns)
            && let Some((site, reason)) = saved.reason.filter(|(site, _)| (*site as usize) < program.sites.len())
        {
            *remarks.failure_mut(index) = Some((site, reason.into()));
        }
        if let Some(rows) = Blackboard::of(columns, index, 0).rows {
            self.own_keys(program, rows, index, saved.keys);
        }
        saved.calls.map_or(Some(()), |calls| self.calls(program, (columns, index), *calls, is_suspended))
    }

    fn level(&mut self, mut target: Target<'_>, saved: Level) -> Option<()> {
        let program = target.program;
        (target.core.cursor, target.core.since) = (saved.cursor, saved.spare);
        saved.nodes.into_iter().try_for_each(|node| fields::read(program, [target.words, target.scratch], node))?;
        for (site, state) in saved.states {
            let &Site { call, cell, .. } =
                program.sites.get(site as usize).filter(|site| site.task.is_none() && site.call != NONE)?;
            if let Err(why) = self.state(&mut target, [call, cell], Some(state)) {
                self.drop(format_args!("the state of {}", describe(Place { program, site })), why);
            }
        }
        for (site, plan) in saved.plans {
            let planner = program.planner(site)?;
            // A key whose object is lost is reported, and the plan is then looked through as after any change.
            let progress = plans::read(program, &planner.graph, plan, &mut |datum| self.value(datum).ok())?;
            let planning = target.state(program.site(site).cell)?.downcast_mut()?;
            *planning = Planning::resume(&planner.graph, progress, planner.limit);
        }
        target.set(program.registers.random, saved.random);
        target.set_scratch(Registers::TICK, saved.tick);
        saved.lanes.into_iter().try_for_each(|lane| self.lane(&mut target, lane))?;
        saved.suspension.map_or(Some(()), |suspension| target.suspend(*suspension))
    }

    fn lane(&mut self, target: &mut Target<'_>, saved: SavedLane) -> Option<()> {
        let program = target.program;
        let (pc, since) = match (saved.node, saved.result) {
            (Some(site), _) if saved.restarts => (program.sites.get(site as usize)?.ops.start, site.into()),
            (Some(site), _) => {
                let kind = match (saved.has_yielded, saved.stands_in) {
                    (true, _) => LeafKind::Yield,
                    (_, true) => LeafKind::StandIn,
                    _ => LeafKind::Usual,
                };
                let pc = *program.names().leaves.get(&(site, kind))?;
                (pc, if let Role::Call(_) = program.op(pc).role { saved.frame.into() } else { saved.time })
            }
            (None, result) => (0, result.map_or(0, u64::from)),
        };
        let lane = if saved.is_aside { SIDE_LANE } else { target.lane(saved.child)? };
        let flags = flag(saved.result.is_some(), Leaf::DONE)
            | flag(saved.is_stale, Leaf::STALE)
            | flag(saved.restarts, Leaf::RESTART)
            | flag(saved.is_paused, Leaf::PAUSED)
            | flag(saved.offers_time, Leaf::OFFERS_TIME)
            | flag(saved.is_interrupted, Leaf::INTERRUPTED);
        let mut leaf = Leaf(pc | flags);
        if let (Role::Action { call, cell, sleep }, false) = (program.op(pc).role, saved.restarts) {
            let action = || describe(Place { program, site: program.op(pc).site });
            sleep.inspect(|slot| {
                slot.set(target.words, Sleep { wake_at: saved.wake_at, last_ticked: saved.last_ticked })
            });
            match self.state(target, [call, cell], saved.state) {
                Ok(()) => {}
                Err(why) if saved.is_stale => self.drop(format_args!("the state of {}", action()), why),
                Err(why) => {
                    self.lose(Fate::Restarted, action(), why);
                    leaf.0 |= Leaf::INTERRUPTED;
                }
            }
            for (name, datum) in saved.remembered {
                match (self.value(datum), target.state(cell).and_then(<dyn Any>::downcast_mut::<Coroutine>)) {
                    (Ok(value), Some(coroutine)) => _ = coroutine.remembered.insert(name.into(), value),
                    (value, _) => {
                        let why = value.err().unwrap_or_else(|| "its task is no longer a coroutine".into());
                        self.drop(format_args!("what {} remembered as `{}`", action(), name.escape_debug()), why);
                    }
                }
            }
        }
        match program.lane(lane).slot {
            _ if lane == ROOT_LANE => (target.core.leaf, target.core.since) = (leaf, since),
            slot => *target.words.get_mut(slot as usize..)?.first_chunk_mut()? = [leaf.0.into(), since],
        }
        Some(())
    }

    fn state(&self, target: &mut Target<'_>, [call, cell]: [u32; 2], saved: Option<State>) -> Result<(), String> {
        let (program, index) = (target.program, cell as usize - target.program.first_cell);
        match (saved, target.state(cell)) {
            (None, Some(state)) if size_of_val(state) > 0 => match self.types.of_state(&program.cells[index]) {
                Ok(codec) if codec.is_optional => Ok(()),
                _ => Err("its task had no state when it was saved".into()),
            },
            (None, _) => Ok(()),
            (Some(State::Coroutine), _) => Err("a running coroutine cannot be saved".into()),
            (Some(State::Unsaved(why)), _) => Err(why),
            (Some(State::Saved(_)), None) => Err("its task no longer has a state".into()),
            (Some(State::Saved(saved)), Some(state)) => {
                let codec = self.types.of_state(&program.cells[index])?;
                let read = (codec.read_into)(&saved, state);
                read.and_then(|()| program.state_checks.get(&call).map_or(Ok(()), |check| check(state))).map_err(
                    |why| {
                        target.cells[index].clear_row(target.row);
                        format!("its saved state no longer fits: {why}")
                    },
                )
            }
        }
    }

    /// The key's slot and value. The engine's own keys for a task that has changed are gone, and are not missed.
    fn key(&mut self, program: &Program, saved: &mut SavedKey) -> Option<(u32, Option<Value>)> {
        let slot = *program.names().keys.get(&saved.name)?;
        let value_type = &program.keys.keys[slot as usize].value_type;
        let fit = |value: Value| value_type.fit(&value).ok_or_else(|| format!("it is no longer {value_type}"));
        let value = saved.value.take().map(|datum| self.value(datum).and_then(fit)).transpose();
        Some((slot, value.map_err(|why| self.drop(describe_key(program, slot), why)).unwrap_or(None)))
    }

    fn own_keys(&mut self, program: &Program, rows: &mut KeyRows, row: usize, keys: Vec<SavedKey>) {
        let own = rows.table.own;
        for mut saved in keys {
            let Some((slot, value)) = self.key(program, &mut saved).filter(|&(slot, _)| (slot as usize) < own) else {
                continue;
            };
            (rows.row_mut(row)[slot as usize], rows.written[row * own + slot as usize]) = (value, true);
            if let Some(is_unsent) = rows.unsent.get_mut(row * own + slot as usize).filter(|_| saved.is_unsent) {
                (*is_unsent, rows.has_unsent) = (true, true);
            }
        }
    }

    fn frame_keys(&mut self, program: &Program, rows: &KeyRows, keys: Vec<SavedKey>) -> Vec<(u32, Cell)> {
        let own = rows.table.own;
        let address = |(name, frame): &(KeyName, u32)| {
            let slot = *program.names().keys.get(name)? as usize;
            if *frame == 0 { Some(slot) } else { Some(rows.addresses_of(*frame).start + slot.checked_sub(own)?) }
        };
        let cell = |mut saved: SavedKey| {
            let (slot, value) = self.key(program, &mut saved).filter(|&(slot, _)| slot as usize >= own)?;
            Some((slot, saved.alias.as_ref().and_then(address).map_or(Cell::Value(value), Cell::Alias)))
        };
        keys.into_iter().filter_map(cell).collect()
    }

    fn calls(
        &mut self,
        program: &Program,
        (columns, row): (&mut [Column], usize),
        saved: Calls,
        is_suspended: bool,
    ) -> Option<()> {
        let count = saved.frames.len();
        let is_a_frame = |frame: &u32| *frame as usize <= count;
        (!program.routines.is_empty() && saved.free.iter().chain([&saved.current]).all(is_a_frame)).then_some(())?;
        let mut cells = program.shape.columns[program.cell_columns()].to_vec();
        cells.iter_mut().for_each(|column| (0..count).for_each(|_| column.add_row()));

        let mut records = alloc::vec![Frame::default(); count];
        for (index, (record, mut saved)) in records.iter_mut().zip(saved.frames).enumerate() {
            let keys = saved.as_mut().map(|saved| core::mem::take(&mut saved.keys)).unwrap_or_default();
            let rows = Blackboard::of(columns, row, 0).rows?;
            let keys = self.frame_keys(program, rows, keys);
            rows.start_frame(row, index as u32 + 1, keys.into_iter());
            let Some(saved) = saved else { continue };
            *record = Frame {
                core: Core::default(),
                words: alloc::vec![0; program.shape.frame_words()],
                parent: Some(saved.parent).filter(is_a_frame)?,
                depth: saved.depth,
                routine: program.routines.iter().position(|routine| routine.root == saved.root)? as u32,
                ceiling: saved.ceiling,
                holds_time: saved.holds_time,
                is_inside_hold: saved.is_inside_hold,
                is_committed: saved.is_committed,
                comes_back: saved.comes_back.map(Ends),
                displacer: saved.displacer,
                answer: ANSWERS.into_iter().find(|&(_, answer)| Some(answer) == saved.answer).map(|(answer, _)| answer),
            };
            let Frame { core, words, .. } = record;
            let (words, scratch) = words.split_at_mut(program.shape.words);
            let scratch = if is_suspended { scratch } else { &mut [] };
            self.level(Target { program, core, words, scratch, cells: &mut cells, row: index }, saved.level)?;
        }
        *Frames::of(columns, row) = Frames { records, free: saved.free, current: saved.current };
        *columns[FRAME_CELLS].get_mut(row)? = FrameCells(cells);
        Some(())
    }
}

impl Target<'_> {
    fn state(&mut self, cell: u32) -> Option<&mut dyn Any> {
        self.cells.get_mut(cell as usize - self.program.first_cell)?.state_mut(self.row)
    }

    /// Writes a word, if the program has it.
    fn set(&mut self, slot: u32, value: u64) {
        self.words.get_mut(slot as usize).into_iter().for_each(|word| *word = value);
    }

    fn set_scratch(&mut self, slot: u32, value: u64) {
        self.scratch.get_mut(slot as usize).into_iter().for_each(|word| *word = value);
    }

    /// Zero for no position.
    fn pc(&self, position: Option<&Position>) -> Option<Pc> {
        position.map_or(Some(0), |position| self.program.names().ops.get(position).copied())
    }

    fn lane(&self, child: Option<u32>) -> Option<u32> {
        child.map_or(Some(ROOT_LANE), |site| Some(self.program.sites.get(site as usize)?.scope.lane))
    }

    fn suspend(&mut self, saved: Suspension) -> Option<()> {
        let (program, registers) = (self.program, &self.program.registers);
        let flags = flag(saved.is_probing, Control::PROBING)
            | flag(saved.holds_time, Control::HOLDS)
            | flag(saved.has_panicked, Control::BUSY);
        self.core.control = Control(self.pc(saved.at.as_ref())? | flags);
        self.set_scratch(registers.now, saved.now);
        self.set(registers.truce, if saved.is_urgent { Truce::IS_WAIVED } else { 0 });
        self.set_scratch(Registers::UNWINDING, self.lane(saved.unwinding)?.into());
        self.set_scratch(
            registers.boundary,
            saved.boundary.map_or(Some(NONE), |position| self.pc(Some(&position)))?.into(),
        );
        self.set_scratch(Registers::RESUME, self.pc(saved.resume.as_ref())?.into());
        if let Some((child, time)) = saved.aside {
            let child = self.pc(Some(&child))?;
            self.set(registers.aside_watch, program.watches.iter().position(|watch| watch.child == child)? as u64);
            self.set(registers.aside_time, time);
        }
        Some(())
    }
}

fn flag(is_set: bool, bit: u32) -> u32 {
    if is_set { bit } else { 0 }
}

fn misfit() -> Error {
    refuse("the save does not fit the tree that it holds, as when a task that it was running is now of another kind")
}
