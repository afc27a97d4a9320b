//! What a lone agent and a crowd's block keep of the link.

use alloc::sync::Arc;
use core::{ops::Range, sync::atomic::Ordering::Relaxed};
use std::sync::MutexGuard;

use super::{
    connection::Connection,
    current::{self, Turn},
    debugger::{Attached, Live},
    flags::{ALONE, BADGE, COPY, SMALL, STILL, STOPPING, TRACED},
    mirror::{Contents, Mirror, Slot},
};
use crate::{
    census::Fingerprints,
    program::Program,
    state::{Activity, Core},
    store::Store,
};

/// A lone agent's slot in a mirror. It has none until a page has looked.
#[derive(Default)]
pub(crate) struct AgentLink(Option<(Arc<Mirror>, usize)>);

/// The mirror of a crowd's block.
#[derive(Default)]
pub(crate) struct AgentLinks(Option<Arc<Mirror>>);

/// The same, while a page is looking.
#[derive(Clone, Copy)]
pub(crate) struct BlockLink<'a>(Option<(&'a Attached, &'a Mirror)>);

impl AgentLink {
    #[inline(always)]
    pub(crate) fn connection<'a>(&'a mut self, live: Live<'a>, program: &Program) -> Connection<'a> {
        let Some(attached) = live.0 else { return Connection::NONE };
        if !self.0.as_ref().is_some_and(|(mirror, _)| mirror.is_of(program)) && !self.join(attached, program) {
            return Connection::NONE;
        }
        self.0.as_ref().map_or(Connection::NONE, |(mirror, slot)| Connection::new(attached, mirror, *slot, ALONE))
    }

    /// False if it is plain that the page has not asked for the agent's badge.
    #[inline(always)]
    pub(crate) fn may_need_badge(&self) -> bool {
        self.0.as_ref().is_none_or(|(mirror, slot)| mirror.flags(*slot) & BADGE != 0)
    }

    /// Begins a tick, if all that the page wants of it is to hear whether the agent moves on. Nearly all are such.
    #[inline(always)]
    pub(crate) fn begin_plain_tick(&self, live: Live<'_>, program: &Program) -> Option<PlainTick<'_>> {
        let (attached, (mirror, slot)) = live.0.zip(self.0.as_ref())?;
        let flags = attached.page.flags() | mirror.flags(*slot);
        (flags & (TRACED | COPY | STILL | STOPPING) == 0 && mirror.is_of(program)).then(|| {
            let slot = mirror.slot(*slot);
            slot.count_tick();
            PlainTick { slot, _turn: Turn::of(slot.id.load(Relaxed)) }
        })
    }

    #[cold]
    fn join(&mut self, attached: &Attached, program: &Program) -> bool {
        let Some(version) = attached.debugger.version_of(program) else { return false };
        self.0 = Some(attached.page.agents.seat(self.0.take(), attached.id, version));
        attached.page.check_size();
        true
    }
}

/// A lone agent's tick that the link only counts.
pub(crate) struct PlainTick<'a> {
    slot: &'a Slot,
    _turn: Turn,
}

impl PlainTick<'_> {
    /// Says whether the agent has moved on, and so must report.
    #[inline(always)]
    pub(crate) fn end(self, program: &Program, core: &Core, store: Option<&Store>) -> bool {
        self.slot.fingerprint.load(Relaxed) != Fingerprints::new(program).of(core, store, 0)
    }
}

impl Drop for AgentLink {
    #[inline]
    fn drop(&mut self) {
        if let Some((mirror, slot)) = &self.0 {
            mirror.remove(*slot);
        }
    }
}

impl AgentLinks {
    #[inline(always)]
    pub(crate) fn open<'a>(&'a mut self, live: Live<'a>, program: &Program) -> BlockLink<'a> {
        let Some(attached) = live.0 else { return BlockLink(None) };
        if !self.0.as_ref().is_some_and(|mirror| mirror.is_of(program)) {
            self.join(attached, program);
        }
        BlockLink(self.0.as_deref().filter(|mirror| mirror.is_of(program)).map(|mirror| (attached, mirror)))
    }

    #[cold]
    fn join(&mut self, attached: &Attached, program: &Program) {
        let mirror = self.0.get_or_insert_with(|| attached.page.agents.add_block(attached.id));
        mirror.restart(attached.debugger.version_of(program));
    }

    pub(crate) fn retain(&mut self, slots: usize, is_kept: impl Fn(usize) -> bool) {
        if self.0.is_some() {
            (0..slots).filter(|&slot| !is_kept(slot)).for_each(|slot| self.remove(slot));
        }
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        self.0.as_ref().map(|mirror| mirror.remove(slot));
    }
}

impl<'a> BlockLink<'a> {
    /// Returns the slot of a sleeper whose action the page has forced, which would not hear of that.
    #[inline]
    pub(crate) fn begin_frame(self) -> Option<usize> {
        let (attached, mirror) = self.0?;
        attached.page.note_tick();
        mirror.frames.fetch_add(1, Relaxed);
        mirror.to_wake.swap(0, Relaxed).checked_sub(1)
    }

    /// For some turns in a row. When it is dropped, the turn is again that of the agent which had it.
    #[inline(always)]
    pub(crate) fn begin_turns(self) -> impl Sized + use<> {
        self.0.map(|_| Turn::unchanged())
    }

    /// For an agent's turn in a frame.
    #[inline(always)]
    pub(crate) fn turn(self, slot: usize) -> Connection<'a> {
        let Some((attached, mirror)) = self.0 else { return Connection::NONE };
        current::set(id(attached, mirror, slot));
        Connection::new(attached, mirror, slot, 0)
    }

    /// For an agent that is lent to the game between frames.
    #[inline]
    pub(crate) fn member(self, slot: usize) -> Connection<'a> {
        let Some((attached, mirror)) = self.0 else { return Connection::NONE };
        id(attached, mirror, slot);
        Connection::new(attached, mirror, slot, ALONE)
    }

    /// After the turns of these slots: tells the mirror of those that have moved on.
    #[inline(always)]
    pub(crate) fn end_turns(self, slots: Range<usize>, program: &Program, cores: &[Core], store: &Store) {
        if let Some((_, mirror)) = self.0 {
            follow(mirror, slots, program, cores, store);
        }
    }

    /// Copies the block, if the page wants that. `clock` is the crowd's.
    #[inline]
    pub(crate) fn end_frame(
        self,
        (program, cores, store): (&Program, &[Core], &Store),
        clock: u64,
        is_occupied: impl Fn(usize) -> bool,
    ) {
        let Some((attached, mirror)) = self.0 else { return };
        if !mirror.is_asked.load(Relaxed) && attached.page.flags() & (COPY | SMALL) == 0 {
            return;
        }
        let slots = || (0..cores.len()).filter(|&slot| is_occupied(slot));
        slots().for_each(|slot| _ = id(attached, mirror, slot));
        let contents = &mut *mirror.contents();
        if mirror.is_of(program) {
            mirror.is_asked.store(false, Relaxed);
            contents.copy_block(cores, store);
            let fingerprints = Fingerprints::new(program);
            for slot in slots() {
                let (agent, ticks) =
                    (Activity { program, core: &cores[slot], store: Some(store), index: slot }, mirror.ticks(slot));
                mirror.slot(slot).fingerprint.store(fingerprints.of(agent.core, agent.store, slot), Relaxed);
                contents.follow(slot, agent, (agent.clock_at(clock), ticks));
                contents.records[slot].iter_mut().for_each(|record| record.note_copy(agent, ticks));
            }
        }
    }
}

/// It lists the agent if that is new.
#[inline(always)]
fn id(attached: &Attached, mirror: &Mirror, slot: usize) -> u64 {
    #[cold]
    fn admit(attached: &Attached, mirror: &Mirror, slot: usize) -> u64 {
        attached.page.agents.admit(mirror, slot);
        attached.page.check_size();
        mirror.id(slot)
    }
    let id = mirror.slot(slot).id.load(Relaxed);
    if id == 0 { admit(attached, mirror, slot) } else { id }
}

#[inline(never)]
fn follow(mirror: &Mirror, slots: Range<usize>, program: &Program, cores: &[Core], store: &Store) {
    let (fingerprints, mut contents) = (Fingerprints::new(program), None);
    for ((index, core), slot) in (slots.start..).zip(&cores[slots.clone()]).zip(&mirror.slots()[slots]) {
        let fingerprint = fingerprints.of(core, Some(store), index);
        if slot.fingerprint.load(Relaxed) != fingerprint {
            slot.fingerprint.store(fingerprint, Relaxed);
            move_on(mirror, &mut contents, Activity { program, core, store: Some(store), index });
        }
    }
}

/// It takes the lock once for all that have moved on.
#[inline(never)]
fn move_on<'a>(mirror: &'a Mirror, contents: &mut Option<MutexGuard<'a, Contents>>, agent: Activity<'_>) {
    let now = (agent.core.clock, mirror.ticks(agent.index));
    contents.get_or_insert_with(|| mirror.contents()).follow(agent.index, agent, now);
}
