//! The link's copy of some agents: a crowd's block, or lone agents of one version of a behavior.

use alloc::{borrow::ToOwned, boxed::Box, string::String, sync::Arc, vec::Vec};
use core::{
    any::Any,
    sync::atomic::{AtomicBool, AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed},
};
use std::sync::{Mutex, MutexGuard};

use super::{
    flags::{BADGE, COPY, Flags, PART},
    lock::lock,
    version::AnyVersion,
};
use crate::{
    census::{Durations, Fingerprints, Layout, Trail},
    program::Program,
    state::{Activity, Core},
    store::{Column, FRAME_CELLS, Shape, Store},
};

/// As many as a crowd's block has.
pub(super) const SLOTS: usize = 1024;

pub(crate) struct Mirror {
    /// The id of its agents' behavior.
    pub behavior: u64,
    /// Otherwise it is a crowd's.
    pub(super) is_for_lone_agents: bool,
    slots: Box<[Slot; SLOTS]>,
    /// The address of its agents' program, or zero while it has no copies.
    program: AtomicUsize,
    /// The frames that its crowd has begun.
    pub(super) frames: AtomicU32,
    /// Its crowd is to copy the block after the next frame.
    pub(super) is_asked: AtomicBool,
    /// One more than the slot of a sleeper that its crowd is to wake.
    pub(super) to_wake: AtomicUsize,
    pub(super) has_parts: AtomicBool,
    /// Its own agents, and those of all the link's mirrors.
    pub(super) agents: AtomicUsize,
    population: Arc<AtomicUsize>,
    contents: Mutex<Contents>,
}

/// What a tick reads and writes with no lock.
#[derive(Default)]
pub(super) struct Slot {
    /// Zero while it is vacant.
    pub id: AtomicU64,
    pub fingerprint: AtomicU32,
    /// Those outside a crowd's frames.
    pub ticks: AtomicU32,
    pub wants: AtomicU16,
}

#[derive(Default)]
pub(super) struct Contents {
    /// By slot.
    pub records: Vec<Option<Record>>,
    /// The slots that lone agents have left.
    free: Vec<usize>,
    pub copies: Option<Copies>,
}

/// What is known of one agent besides its state.
#[derive(Default)]
pub(super) struct Record {
    pub trail: Trail,
    /// It has been seen or described since the page came.
    pub is_known: bool,
    /// Its ticks when its state was last copied.
    pub copied_at: Option<u32>,
    pub name: String,
    pub position: Option<[f32; 2]>,
    /// The id of the agent that it is a part of.
    pub whole: Option<u64>,
    /// What the debugger keeps of its ticks.
    pub traced: Option<Arc<dyn Any + Send + Sync>>,
}

pub(super) struct Copies {
    version: Arc<dyn AnyVersion>,
    layout: Layout,
    durations: Durations,
    cores: Vec<Core>,
    store: Store,
}

/// One agent, as the link last saw it.
pub(crate) struct Seen<'a> {
    pub mirror: &'a Mirror,
    pub slot: usize,
    record: &'a Record,
    copies: &'a Copies,
}

/// A store that takes only the engine's part of the rows that are copied to it, so that no task's state is cloned.
pub(crate) fn engine_store(program: &Program) -> Store {
    let is_plan = |column: usize| program.planners.iter().any(|&site| program.site(site).cell as usize == column);
    let is_tasks = |column: usize| match column {
        FRAME_CELLS if !program.routines.is_empty() => program.planners.is_empty(),
        _ => program.cell_columns().contains(&column) && !is_plan(column),
    };
    let columns = program.shape.columns.iter().enumerate();
    let columns = columns.map(|(index, column)| if is_tasks(index) { Column::of::<()>() } else { column.clone() });
    Store::new(&Shape { columns: columns.collect(), ..program.shape })
}

impl Mirror {
    pub(super) fn new(behavior: u64, is_for_lone_agents: bool, population: Arc<AtomicUsize>) -> Self {
        let (program, frames, is_asked, to_wake, has_parts, agents, contents) = Default::default();
        let slots = Box::new(core::array::from_fn(|_| Slot::default()));
        Self {
            behavior,
            is_for_lone_agents,
            slots,
            program,
            frames,
            is_asked,
            to_wake,
            has_parts,
            agents,
            population,
            contents,
        }
    }

    #[inline(always)]
    pub(super) fn slot(&self, slot: usize) -> &Slot {
        &self.slots[slot % SLOTS]
    }

    #[inline(always)]
    pub(super) fn slots(&self) -> &[Slot] {
        &*self.slots
    }

    #[inline(always)]
    pub(super) fn is_of(&self, program: &Program) -> bool {
        self.program.load(Relaxed) == core::ptr::from_ref(program).addr()
    }

    /// It tells one link's mirrors from another's.
    pub(super) fn population(&self) -> &Arc<AtomicUsize> {
        &self.population
    }

    pub(super) fn is_closed(&self) -> bool {
        self.program.load(Relaxed) == 0
    }

    #[inline]
    pub(super) fn contents(&self) -> MutexGuard<'_, Contents> {
        lock(&self.contents)
    }

    #[inline(always)]
    pub(super) fn ticks(&self, slot: usize) -> u32 {
        self.frames.load(Relaxed).wrapping_add(self.slot(slot).ticks.load(Relaxed))
    }

    /// Forgets its agents' state, and starts on another version, or with `None` closes.
    pub(super) fn restart(&self, version: Option<Arc<dyn AnyVersion>>) {
        let contents = &mut *self.contents();
        for (record, slot) in contents.records.iter_mut().zip(&*self.slots) {
            slot.forget();
            if let Some(record) = record {
                (record.trail, record.copied_at) = Default::default();
                record.is_known &= version.is_some();
            }
        }
        let address = version.as_ref().map_or(0, |version| core::ptr::from_ref(version.program()).addr());
        contents.copies = version.map(|version| {
            let program = version.program();
            let (layout, durations, store) = (Layout::new(program), Durations::new(program), engine_store(program));
            Copies { version, layout, durations, cores: Vec::new(), store }
        });
        self.program.store(address, Relaxed);
        self.is_asked.store(true, Relaxed);
    }

    /// Gives an agent this slot, or any that is free, and returns which.
    pub(super) fn insert(&self, slot: Option<usize>, (id, wants, record): (u64, Flags, Record)) -> usize {
        let contents = &mut *self.contents();
        let slot = slot.or_else(|| contents.free.pop()).unwrap_or(contents.records.len());
        contents.records.resize_with(contents.records.len().max(slot + 1), || None);
        contents.records[slot] = Some(Record { trail: Trail::default(), copied_at: None, ..record });
        self.slot(slot).id.store(id, Relaxed);
        self.slot(slot).wants.store(wants, Relaxed);
        self.slot(slot).forget();
        self.has_parts.fetch_or(wants & PART != 0, Relaxed);
        self.agents.fetch_add(1, Relaxed);
        self.population.fetch_add(1, Relaxed);
        slot
    }

    /// Returns the agent's id, its flags and its record.
    pub(super) fn remove(&self, slot: usize) -> Option<(u64, Flags, Record)> {
        let contents = &mut *self.contents();
        let record = contents.records.get_mut(slot)?.take()?;
        if let Some(copies) = contents.copies.as_mut().filter(|_| record.copied_at.is_some()) {
            copies.store.clear_row(&copies.version.program().shape, slot);
        }
        contents.free.extend(self.is_for_lone_agents.then_some(slot));
        self.agents.fetch_sub(1, Relaxed);
        self.population.fetch_sub(1, Relaxed);
        Some((self.slot(slot).id.swap(0, Relaxed), self.slot(slot).wants.swap(0, Relaxed), record))
    }

    pub(super) fn with_record<V>(&self, slot: usize, change: impl FnOnce(&mut Record) -> V) -> Option<V> {
        self.contents().records.get_mut(slot)?.as_mut().map(change)
    }

    /// After a tick outside a crowd's frame.
    #[inline(always)]
    pub(super) fn update(&self, slot: usize, agent: Activity<'_>, flags: Flags) {
        let fingerprint = Fingerprints::new(agent.program).of(agent.core, agent.store, agent.index);
        if flags & COPY != 0 || self.slot(slot).fingerprint.load(Relaxed) != fingerprint {
            self.slot(slot).fingerprint.store(fingerprint, Relaxed);
            self.take_in(slot, agent, flags & COPY != 0);
        }
    }

    #[inline(never)]
    fn take_in(&self, slot: usize, agent: Activity<'_>, is_copied: bool) {
        let (contents, ticks) = (&mut *self.contents(), self.ticks(slot));
        if !self.is_of(agent.program) {
            return;
        }
        contents.follow(slot, agent, (agent.core.clock, ticks));
        if is_copied && let (Some(Some(record)), Some(copies)) = (contents.records.get_mut(slot), &mut contents.copies)
        {
            self.slot(slot).wants.fetch_and(!COPY, Relaxed);
            record.note_copy(agent, ticks);
            copies.cores.resize(copies.cores.len().max(slot + 1), Core::default());
            copies.cores[slot] = *agent.core;
            match agent.store {
                Some(store) => copies.store.copy_row(&agent.program.shape, slot, store, agent.index),
                None => copies.store.add_rows_up_to(&agent.program.shape, slot),
            }
        }
    }

    /// Has its agents copy their state, or describe themselves, when they next can.
    pub(crate) fn ask(&self, what: Flags) {
        self.is_asked.fetch_or(what & COPY != 0, Relaxed);
        if self.is_for_lone_agents || what != COPY {
            (0..SLOTS).for_each(|slot| self.set(slot, what));
        }
    }

    /// Whether it has been asked for copies that would differ from those it has, and has yet to get them.
    pub(crate) fn owes_copies(&self) -> bool {
        let mut owes = false;
        self.each(|agent| {
            let is_asked =
                if self.is_for_lone_agents { self.flags(agent.slot) & COPY != 0 } else { self.is_asked.load(Relaxed) };
            owes |= is_asked && !agent.is_current();
        });
        owes
    }

    #[inline(always)]
    pub(crate) fn flags(&self, slot: usize) -> Flags {
        self.slot(slot).wants.load(Relaxed)
    }

    pub(crate) fn set(&self, slot: usize, flags: Flags) {
        self.slot(slot).wants.fetch_or(flags, Relaxed);
    }

    pub(crate) fn clear(&self, slot: usize, flags: Flags) {
        self.slot(slot).wants.fetch_and(!flags, Relaxed);
    }

    pub(crate) fn wake(&self, slot: usize) {
        self.to_wake.store(slot + 1, Relaxed);
    }

    pub(crate) fn id(&self, slot: usize) -> u64 {
        self.slot(slot).id.load(Relaxed)
    }

    pub(crate) fn name(&self, slot: usize) -> String {
        self.with_record(slot, |record| record.name.clone()).unwrap_or_default()
    }

    /// Whether any of its agents may be a part of another.
    pub(crate) fn has_parts(&self) -> bool {
        self.has_parts.load(Relaxed)
    }

    /// What the debugger keeps of an agent's ticks.
    pub(crate) fn traced<V: Any + Send + Sync>(&self, slot: usize, make: impl FnOnce() -> V) -> Option<Arc<V>> {
        self.with_record(slot, |record| Arc::clone(record.traced.get_or_insert_with(|| Arc::new(make()))))?
            .downcast()
            .ok()
    }

    /// Drops that, for the agents in these slots that have none of these flags.
    pub(crate) fn drop_traced(&self, slots: core::ops::Range<usize>, unless: Flags) {
        let mut contents = self.contents();
        let records = contents.records.iter_mut().zip(&*self.slots).take(slots.end).skip(slots.start);
        let unwanted = records.filter(|(_, slot)| slot.wants.load(Relaxed) & unless == 0);
        let traced: Vec<_> = unwanted.filter_map(|(record, _)| record.as_mut()?.traced.take()).collect();
        // The game need not wait while they are freed.
        drop(contents);
        drop(traced);
    }

    /// Its version, and how long actions have taken in it.
    pub(crate) fn durations(&self) -> Option<(Arc<dyn AnyVersion>, Durations)> {
        self.contents().copies.as_ref().map(|copies| (Arc::clone(&copies.version), copies.durations.clone()))
    }

    /// Shows each agent that is known. Their game waits if it has news of them meanwhile.
    pub(crate) fn each(&self, mut visit: impl FnMut(&Seen<'_>)) {
        let contents = self.contents();
        (0..contents.records.len()).filter_map(|slot| self.seen(&contents, slot)).for_each(|agent| visit(&agent));
    }

    /// Shows the agent in a slot, if it is the one with this id.
    pub(crate) fn get<V>(&self, slot: usize, id: u64, visit: impl FnOnce(&Seen<'_>) -> V) -> Option<V> {
        self.seen(&self.contents(), slot).filter(|agent| agent.id() == id).map(|agent| visit(&agent))
    }

    fn seen<'a>(&'a self, contents: &'a Contents, slot: usize) -> Option<Seen<'a>> {
        let record = contents.records.get(slot)?.as_ref().filter(|record| record.is_known)?;
        Some(Seen { mirror: self, slot, record, copies: contents.copies.as_ref()? })
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        self.population.fetch_sub(self.agents.load(Relaxed), Relaxed);
    }
}

impl Slot {
    /// Only its agent's thread writes the count.
    #[inline(always)]
    pub(super) fn count_tick(&self) {
        self.ticks.store(self.ticks.load(Relaxed).wrapping_add(1), Relaxed);
    }

    fn forget(&self) {
        self.fingerprint.store(0, Relaxed);
        self.wants.fetch_or(BADGE | COPY, Relaxed);
    }
}

impl Record {
    pub(super) fn note_copy(&mut self, agent: Activity<'_>, ticks: u32) {
        self.copied_at = Some(ticks);
        self.trail.look_for_fault(agent);
    }
}

impl Contents {
    /// `now` is the agent's clock and its ticks.
    #[inline(always)]
    pub(super) fn follow(&mut self, slot: usize, agent: Activity<'_>, now: (u64, u32)) {
        if let (Some(Some(record)), Some(copies)) = (self.records.get_mut(slot), &mut self.copies) {
            record.trail.follow(agent, now, &copies.layout, &mut copies.durations);
            record.is_known = true;
        }
    }

    pub(super) fn copy_block(&mut self, cores: &[Core], store: &Store) {
        if let Some((copies, last)) = self.copies.as_mut().zip(cores.len().checked_sub(1)) {
            // The columns that take no copy need their rows too.
            copies.store.add_rows_up_to(&copies.version.program().shape, last);
            cores.clone_into(&mut copies.cores);
            copies.store.copy_from(store);
        }
    }
}

impl<'a> Seen<'a> {
    pub(crate) fn id(&self) -> u64 {
        self.mirror.id(self.slot)
    }

    /// Empty if the game has given none.
    pub(crate) fn name(&self) -> &'a str {
        &self.record.name
    }

    pub(crate) fn position(&self) -> Option<[f32; 2]> {
        self.record.position
    }

    /// The id of the agent that it is a part of.
    pub(crate) fn whole(&self) -> Option<u64> {
        self.record.whole
    }

    pub(crate) fn trail(&self) -> &'a Trail {
        &self.record.trail
    }

    pub(crate) fn version(&self) -> &'a Arc<dyn AnyVersion> {
        &self.copies.version
    }

    /// The last copy of its state, with no task's own.
    pub(crate) fn activity(&self) -> Option<Activity<'a>> {
        let Copies { version, cores, store, .. } = self.copies;
        self.record.copied_at?;
        Some(Activity { program: version.program(), core: &cores[self.slot], store: Some(store), index: self.slot })
    }

    /// Whether it has not ticked since that was made.
    pub(crate) fn is_current(&self) -> bool {
        self.record.copied_at == Some(self.mirror.ticks(self.slot))
    }
}
