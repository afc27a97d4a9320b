//! A crowd's unit of storage and of work for one thread.

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::{hint::cold_path, num::NonZeroU32, ops::Range};

use super::{
    backlog::Backlog,
    handle::{BLOCK, Handle},
    member::Member,
    schedule::Schedule,
};
use crate::{
    blackboard::Blackboard,
    carryover::Tally,
    hook::{AgentLinks, Live},
    machine::Engine,
    program::Program,
    shared_blackboard::shared_writes,
    state::{Activity, Control, Core, Row},
    store::{KeyRows, Shape, Store},
    task::Tasks,
    version::{Successor, Version},
};

/// An agent never moves, so that handles need no table and frames go in handle order.
pub(super) struct Block<T: Tasks, D> {
    pub cores: Vec<Core>,
    pub occupants: Vec<Option<(NonZeroU32, D)>>,
    pub store: Store,
    pub backlog: Backlog<T>,
    /// Only once an agent sleeps or has an interval.
    pub schedule: Option<Box<Schedule>>,
    pub links: AgentLinks,
}

/// What is the same for every agent in a frame.
pub(super) struct Round<'a, T: Tasks> {
    pub engine: &'a Engine<T>,
    pub live: Live<'a>,
    pub clock: u64,
    /// The clock before it.
    pub frame_start: u64,
    /// If the tree has shared keys: the count of changes to shared blackboards before it.
    pub shared_writes: Option<usize>,
    /// The agent that has its turn first, whatever its interval.
    pub resumed: Option<usize>,
    pub budget: u32,
    /// The frame's number.
    pub frame: u64,
    pub lets_sleep: bool,
}

/// How far a frame has got.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub allowance: u64,
    pub turns: usize,
}

impl<T: Tasks, D> Block<T, D> {
    pub(super) fn new(shape: &Shape) -> Self {
        Self {
            cores: Vec::new(),
            occupants: Vec::new(),
            store: Store::new(shape),
            backlog: Backlog::new(),
            schedule: None,
            links: AgentLinks::default(),
        }
    }

    pub(super) fn set_capacity(&mut self, shape: &Shape, agents: usize) {
        self.cores.reserve_exact(agents.saturating_sub(self.cores.len()));
        self.occupants.reserve_exact(agents.saturating_sub(self.occupants.len()));
        self.store.set_capacity(shape, agents);
    }

    pub(super) fn add_slot(&mut self, shape: &Shape) {
        if self.cores.len() == self.cores.capacity() {
            self.set_capacity(shape, (self.cores.len() * 2).clamp(4, BLOCK));
        }
        self.cores.push(Core::default());
        self.occupants.push(None);
        self.store.add_row(shape);
    }

    /// The bytes allocated for agents, without the game's data.
    pub(super) fn heap_bytes(&self) -> usize {
        let occupant = size_of::<Option<(NonZeroU32, D)>>() - size_of::<D>();
        self.cores.capacity() * size_of::<Core>()
            + self.occupants.capacity() * occupant
            + self.store.heap_bytes()
            + self.backlog.bytes()
            + self.schedule.as_ref().map_or(0, |schedule| schedule.bytes())
    }

    pub(super) fn row(&mut self, slot: usize) -> Row<'_> {
        Row { core: &mut self.cores[slot], store: Some(&mut self.store), index: slot }
    }

    pub(super) fn enter_claims(&mut self, program: &Program, slot: usize) {
        self.backlog
            .enter_claims(program, Row { core: &mut self.cores[slot], store: Some(&mut self.store), index: slot });
    }

    pub(super) fn schedule(&mut self) -> &mut Schedule {
        self.schedule.get_or_insert_with(|| Box::new(Schedule::new()))
    }

    /// Wakes an agent if it sleeps. Its waits have used all the time up to `clock`, as if it had been ticked.
    pub(super) fn wake(&mut self, slot: usize, clock: u64) {
        if self.schedule.as_mut().is_some_and(|schedule| schedule.wake(slot)) {
            self.row(slot).skip_to(clock);
        }
    }

    /// Wakes a sleeper if a new shared blackboard has changed when it is due, and otherwise watches that for it.
    pub(super) fn review_sleep(&mut self, program: &Program, slot: usize, clock: u64) {
        let Some(schedule) = &mut self.schedule else { return };
        let Some(until) = schedule.sleeps_until(slot) else { return };
        let agent = Activity { program, core: &self.cores[slot], store: Some(&self.store), index: slot };
        if agent.wake_time_in_crowd() == Some(until) {
            schedule.put_to_sleep(slot, until, agent.key_rows().and_then(|rows| rows.seen(slot)));
        } else {
            self.wake(slot, clock);
        }
    }

    /// In a copy. Their agents cannot sleep on, but other sleepers must, or they would use up a budget.
    pub(super) fn interrupt_coroutines(&mut self, program: &Program, clock: u64) {
        for slot in 0..self.cores.len() {
            self.row(slot).interrupt_coroutines(program);
            let is_asleep = self.schedule.as_ref().is_some_and(|schedule| schedule.sleeps_until(slot).is_some());
            if is_asleep && self.row(slot).activity(program).wake_time(false).is_none() {
                self.wake(slot, clock);
            }
        }
    }

    /// Wakes those that are due in the frame from `earlier` to `clock`.
    pub(super) fn wake_due(&mut self, program: &Program, earlier: u64, clock: u64) {
        let Some(schedule) = &mut self.schedule else { return };
        schedule.wake_due(clock, |slot, is_due| {
            let core = &mut self.cores[slot];
            let wakes = is_due || Activity { program, core, store: Some(&self.store), index: slot }.has_news();
            if wakes {
                Row { core, store: Some(&mut self.store), index: slot }.skip_to(earlier);
            }
            wakes
        });
    }

    /// The next agent that is due, in a tree with shared keys. One that sleeps is, if an earlier agent has changed its blackboard.
    fn next_sharer(&mut self, slots: Range<usize>, round: &Round<'_, T>) -> Option<Range<usize>> {
        let schedule = self.schedule.as_mut()?;
        let due = if round.shared_writes == Some(shared_writes()) {
            schedule.next_due(slots, round.frame)
        } else {
            slots.into_iter().find(|&slot| {
                let (program, core) = (&round.engine.program, &mut self.cores[slot]);
                let is_asleep = schedule.sleeps_until(slot).is_some();
                if is_asleep && (Activity { program, core, store: Some(&self.store), index: slot }).has_news() {
                    schedule.wake(slot);
                    Row { core, store: Some(&mut self.store), index: slot }.skip_to(round.frame_start);
                }
                schedule.next_due(slot..slot + 1, round.frame).is_some()
            })
        };
        due.map(|slot| slot..slot + 1)
    }

    /// The next agents that are due, one after another.
    #[inline]
    fn next_run(&mut self, number: usize, slots: Range<usize>, round: &Round<'_, T>) -> Option<Range<usize>> {
        let run = match &self.schedule {
            None => Some(slots),
            Some(_) if round.resumed == Some(number * BLOCK + slots.start) => {
                Some(slots.start..slots.end.min(slots.start + 1))
            }
            Some(_) if round.shared_writes.is_some() => self.next_sharer(slots, round),
            Some(schedule) => schedule.next_run(slots, round.frame),
        };
        run.filter(|run| !run.is_empty())
    }

    /// Tells a debugger that a frame begins. `clock` is the one before it.
    pub(super) fn show_frame_start(&mut self, program: &Program, live: Live<'_>, clock: u64) {
        if let Some(slot) = self.links.open(live, program).begin_frame().filter(|&slot| slot < self.cores.len()) {
            self.wake(slot, clock);
        }
    }

    pub(super) fn show_frame_end(&mut self, program: &Program, live: Live<'_>, clock: u64) {
        let state = (program, &self.cores[..], &self.store);
        self.links.open(live, program).end_frame(state, clock, |slot| self.occupants[slot].is_some());
    }

    pub(super) fn key_rows(&mut self) -> Option<&mut KeyRows> {
        Blackboard::of(&mut self.store.columns, 0, 0).rows
    }

    /// Moves every agent to a new version. Aborts wait for each one's turn.
    pub(super) fn take_up(
        &mut self,
        number: usize,
        version: &Arc<Version<T>>,
        successor: &Successor<T>,
        clock: u64,
        mut tally: Option<&mut Tally>,
    ) {
        let (program, mut store) = (&successor.0.engine.program, Store::new(&successor.0.engine.program.shape));
        store.set_capacity(&program.shape, self.cores.capacity());
        for slot in 0..self.cores.len() {
            store.add_row(&program.shape);
            let Some((generation, _)) = self.occupants[slot] else { continue };
            self.wake(slot, clock);
            let mut core = Core::default();
            let mut row = Row { core: &mut core, store: Some(&mut store), index: slot };
            // A tree that drew nothing has kept no seeds. This is the agent's own, unless its slot has had another.
            row.seed(program, u64::from(generation.get() - 1) << 32 | (number * BLOCK + slot) as u64);
            if let Some(leftover) = version.hand_on(successor, self.row(slot), row, tally.as_deref_mut()) {
                self.backlog.leftovers.push((slot, leftover));
                core.control.0 |= Control::LEFTOVER;
            }
            self.cores[slot] = core;
        }
        self.backlog.leftovers.sort_by_key(|&(slot, _)| core::cmp::Reverse(slot));
        self.store = store;
    }

    /// Gives each agent in `slots` that is due its turn. Returns the slot in whose turn the allowance ran out, if it did.
    ///
    /// It is never inlined, so that the game's closure has one caller and is.
    #[inline(never)]
    pub(super) fn take_turns(
        &mut self,
        number: usize,
        mut slots: Range<usize>,
        round: &Round<'_, T>,
        progress: &mut Progress,
        turn: &mut impl FnMut(&mut Member<'_, T>, &mut D),
    ) -> Option<usize> {
        let &Round { engine, live, clock, frame_start, budget, lets_sleep, .. } = round;
        while let Some(run) = self.next_run(number, slots.clone(), round) {
            // The same bound for both, so that the loop has one counter.
            let (cores, occupants) = (&mut self.cores[..run.end], &mut self.occupants[..run.end]);
            let (mut allowance, mut slot, mut vacant) = (progress.allowance, run.start, 0);
            let link = self.links.open(live, &engine.program);
            let _turns = link.begin_turns();
            while slot < run.end && allowance > 0 {
                if let Some((generation, data)) = &mut occupants[slot] {
                    let handle = Handle { index: (number * BLOCK + slot) as u32, generation: *generation };
                    let row = Row { core: &mut cores[slot], store: Some(&mut self.store), index: slot };
                    let (backlog, connection) = (&mut self.backlog, link.turn(slot));
                    let mut member =
                        Member { engine, row, backlog, connection, handle, clock, frame_start, budget, allowance };
                    turn(&mut member, data);
                    allowance = member.allowance;
                } else {
                    cold_path();
                    vacant += 1;
                }
                slot += 1;
            }
            link.end_turns(run.start..slot, &engine.program, cores, &self.store);
            *progress = Progress { allowance, turns: progress.turns + slot - run.start - vacant };
            let last = (allowance == 0).then(|| slot - 1);
            if lets_sleep {
                self.let_sleep(engine, run.start..slot, clock);
            }
            if last.is_some() {
                return last;
            }
            slots.start = run.end;
        }
        None
    }

    /// Puts to sleep those that have just been ticked and have nothing to do for a while.
    fn let_sleep(&mut self, engine: &Engine<T>, slots: Range<usize>, clock: u64) {
        let (program, may_sleep) = (&engine.program, |core: &Core| !engine.is_busy(core));
        for slot in slots.filter(|&slot| may_sleep(&self.cores[slot]) && self.occupants[slot].is_some()) {
            let activity = Activity { program, core: &self.cores[slot], store: Some(&self.store), index: slot };
            if activity.core.clock == activity.clock_at(clock)
                && let Some(until) = activity.wake_time_in_crowd()
            {
                let board = activity.key_rows().and_then(|rows| rows.seen(slot));
                self.schedule.get_or_insert_with(|| Box::new(Schedule::new())).put_to_sleep(slot, until, board);
            }
        }
    }
}

impl<T: Tasks, D: Clone> Block<T, D> {
    /// Becomes a copy of a block of the same version, in the room that it has.
    pub(super) fn copy_from(&mut self, Self { cores, occupants, store, backlog, schedule, links: _ }: &Self) {
        let generation = |occupants: &[Option<(NonZeroU32, D)>], slot: usize| Some(occupants.get(slot)?.as_ref()?.0);
        self.links.retain(self.cores.len(), |slot| generation(&self.occupants, slot) == generation(occupants, slot));
        self.cores.clone_from(cores);
        self.occupants.clone_from(occupants);
        self.store.copy_from(store);
        self.backlog.copy_from(backlog);
        self.schedule.clone_from(schedule);
    }
}
