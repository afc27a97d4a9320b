//! The crowd itself: its agents come and go, and are reached by their handles.

use alloc::{sync::Arc, vec::Vec};
use core::{fmt, num::NonZeroU32, ops::Range};

use gumption_script::value::{EntityId, Value};

use super::{
    block::Block,
    handle::{BLOCK, Handle},
    letter::Letter,
    member::{Aborted, Leaving, Member},
};
use crate::{
    behavior::Behavior,
    blackboard::KeyError,
    panics::despite_panics,
    shared_blackboard::{Link, SharedBlackboard},
    state::{Activity, Control, Core, Row},
    task::Tasks,
    time_scale::{ScaledClock, TimeScale, TimeScaleError},
};

/// Many agents of one [`Behavior`], each with a `D` of the game's own data.
///
/// ```
/// use gumption::{Behavior, Crowd, Status, Tick, Tree};
/// use std::time::Duration;
///
/// struct Ant<'a> { position: &'a mut f32, wind: &'a f32 }
///
/// #[gumption::tasks]
/// impl Ant<'_> {
///     fn march(&mut self, tick: &mut Tick) -> Status {
///         *self.position += self.wind * tick.seconds();
///         Status::Running
///     }
/// }
///
/// let behavior = Behavior::<Ant>::new(&Tree::parse("tree ant\n  march")?)?;
/// let mut ants = Crowd::new(&behavior);
/// let first = ants.spawn(0.0);
///
/// let wind = 2.0;
/// ants.tick(Duration::from_secs(1), |ant, position| {
///     ant.tick(&mut Ant { position, wind: &wind });
/// });
/// let position = ants.despawn(first, |ant, position| ant.abort(&mut Ant { position, wind: &wind }));
/// assert_eq!(position, Some(2.0));
/// # Ok::<(), gumption::Error>(())
/// ```
pub struct Crowd<T: Tasks, D = ()> {
    pub(super) behavior: Behavior<T>,
    pub(super) blocks: Vec<Block<T, D>>,
    /// Slots in use or freed. Blocks past them are only reserved.
    pub(super) slots: usize,
    pub(super) living: usize,
    /// The handle that each freed slot will give out next.
    pub(super) free: Vec<Handle>,
    /// An agent's clock is this one as of its last tick, so skipping it loses no time.
    pub(super) clock: u64,
    /// The clock before the last frame.
    pub(super) frame_start: u64,
    pub(super) budget: Option<u64>,
    /// The slot at which the next frame starts.
    pub(super) first: usize,
    /// The steps of the whole frames that the agent there has had in a row.
    pub(super) lead: u64,
    pub(super) spawned: u64,
    pub(super) frames: u64,
    pub(super) lets_sleep: bool,
    /// For threads, if the agents write shared keys. Empty until it is worked out.
    pub(super) phases: Vec<Phase>,
    pub(super) entity_of: fn(Handle, &D) -> EntityId,
    /// Empty between deliveries.
    pub(super) letters: Vec<Letter>,
    /// It has been ticked, and so is no snapshot. Its agents' claims count on their blackboards.
    pub(super) is_live: bool,
}

/// Runs of slots, in order, no two blocks of which have a shared blackboard in common.
pub(super) type Phase = Vec<Range<usize>>;

impl<T: Tasks, D> Crowd<T, D> {
    /// An empty crowd.
    pub fn new(behavior: &Behavior<T>) -> Self {
        let behavior = Behavior(behavior.0.newest());
        Self {
            behavior,
            blocks: Vec::new(),
            slots: 0,
            living: 0,
            free: Vec::new(),
            clock: 0,
            frame_start: 0,
            budget: None,
            first: 0,
            lead: 0,
            spawned: 0,
            frames: 0,
            lets_sleep: false,
            phases: Vec::new(),
            entity_of: |handle, _| handle.into(),
            letters: Vec::new(),
            is_live: false,
        }
    }

    /// Makes room, so that this many more spawns allocate nothing.
    pub fn reserve(&mut self, additional: usize) {
        let shape = &self.behavior.engine().program.shape;
        let wanted = self.slots + additional.saturating_sub(self.free.len());
        let blocks = wanted.div_ceil(BLOCK).max(self.blocks.len());
        self.blocks.reserve_exact(blocks - self.blocks.len());
        self.blocks.resize_with(blocks, || Block::new(shape));
        for (number, block) in self.blocks.iter_mut().enumerate().skip(self.slots / BLOCK) {
            block.set_capacity(shape, wanted.saturating_sub(number * BLOCK).min(BLOCK));
        }
    }

    /// Adds an agent, whose seed is the number of agents spawned before it.
    pub fn spawn(&mut self, data: D) -> Handle {
        self.spawn_seeded(self.spawned, data)
    }

    /// [`spawn`](Self::spawn), with [values for the entry tree's parameters](crate::Agent::set_parameter).
    /// After an error no agent has been added.
    pub fn spawn_with<'a>(
        &mut self,
        data: D,
        parameters: impl IntoIterator<Item = (&'a str, impl Into<Value>)>,
    ) -> Result<Handle, KeyError> {
        // A reload may have added the parameter.
        self.take_up_newest(None);
        let handle = self.spawn(data);
        let given = self.get_mut(handle).map_or(Ok(()), |(mut member, _)| {
            parameters.into_iter().try_for_each(|(name, value)| member.set_parameter(name, value))
        });
        if given.is_err() {
            self.remove(handle);
            self.spawned -= 1;
        }
        given.map(|()| handle)
    }

    /// Adds an agent with this seed.
    ///
    /// # Panics
    /// If the crowd has 2³² agents already.
    pub fn spawn_seeded(&mut self, seed: u64, data: D) -> Handle {
        let program = &self.behavior.engine().program;
        let handle = self.free.pop().unwrap_or_else(|| {
            let index = self.slots.try_into().expect("a crowd holds at most 2³² agents");
            if self.slots == self.blocks.len() * BLOCK {
                self.blocks.push(Block::new(&program.shape));
            }
            self.blocks[self.slots / BLOCK].add_slot(&program.shape);
            self.slots += 1;
            self.phases.clear();
            Handle { index, generation: NonZeroU32::MIN }
        });
        let (block, slot) = (&mut self.blocks[handle.index() / BLOCK], handle.index() % BLOCK);
        block.occupants[slot] = Some((handle.generation, data));
        block.cores[slot] = Core::starting_at(self.clock);
        block.row(slot).seed(program, seed);
        self.living += 1;
        self.spawned += 1;
        handle
    }

    /// Aborts what an agent runs, removes it, and returns its data. `None` if it was gone already.
    ///
    /// `abort` makes the agent's context and calls [`Leaving::abort`]. A handler that panics does not keep the agent.
    pub fn despawn(&mut self, handle: Handle, abort: impl FnOnce(Leaving<'_, T>, &mut D) -> Aborted) -> Option<D> {
        let (mut abort, mut data) = (Some(abort), None);
        let abort = |this: &mut Self| {
            if let Some((abort, (member, data))) = abort.take().zip(this.get_mut(handle)) {
                abort(Leaving(member), data);
            }
        };
        despite_panics(self, abort, |this| {
            this.deliver_signals();
            data = this.remove(handle);
        });
        data
    }

    /// Unless the game has panicked before it let the agent abort what it runs.
    fn remove(&mut self, handle: Handle) -> Option<D> {
        let core = self.get(handle)?.0.core;
        (core.is_between_runs() && !core.control.has(Control::BUSY | Control::LEFTOVER)).then_some(())?;
        let (block, slot) = (&mut self.blocks[handle.index() / BLOCK], handle.index() % BLOCK);
        block.store.clear_row(&self.behavior.engine().program.shape, slot);
        block.schedule.iter_mut().for_each(|schedule| schedule.set_interval(slot, 1));
        block.links.remove(slot);
        block.backlog.set_sat_out(slot, 0);
        self.living -= 1;
        // A slot that has used up its generations is never given out again.
        self.free.extend(handle.generation.checked_add(1).map(|generation| Handle { generation, ..handle }));
        block.occupants[slot].take().map(|(_, data)| data)
    }

    /// What an agent is doing, and its data.
    pub fn get(&self, handle: Handle) -> Option<(Activity<'_>, &D)> {
        self.at(handle.index()).filter(|&(found, ..)| found == handle).map(|(_, activity, data)| (activity, data))
    }

    /// An agent and its data: to write its keys, signal it, or tick or reset it outside a frame. It wakes if it sleeps.
    pub fn get_mut(&mut self, handle: Handle) -> Option<(Member<'_, T>, &mut D)> {
        self.get(handle)?;
        let (block, slot) = (&mut self.blocks[handle.index() / BLOCK], handle.index() % BLOCK);
        block.wake(slot, self.clock);
        let (_, data) = block.occupants[slot].as_mut()?;
        let row = Row { core: &mut block.cores[slot], store: Some(&mut block.store), index: slot };
        let (engine, budget, backlog) = (self.behavior.engine(), self.behavior.budget(), &mut block.backlog);
        let (clock, frame_start) = (self.clock, self.frame_start);
        let connection = block.links.open(self.behavior.0.hook.live(), &engine.program).member(slot);
        Some((
            Member { engine, row, backlog, connection, handle, clock, frame_start, budget, allowance: u64::MAX },
            data,
        ))
    }

    /// An agent's data alone, which leaves it asleep.
    pub fn data_mut(&mut self, handle: Handle) -> Option<&mut D> {
        let occupant = self.blocks.get_mut(handle.index() / BLOCK)?.occupants.get_mut(handle.index() % BLOCK)?;
        occupant.as_mut().filter(|(generation, _)| *generation == handle.generation).map(|(_, data)| data)
    }

    /// As [`Agent::share`](crate::Agent::share). Says whether the agent is there.
    ///
    /// A sleeper sleeps on unless the blackboard's values give it something to do, so a loaded crowd goes on exactly.
    pub fn share(&mut self, handle: Handle, board: &SharedBlackboard) -> bool {
        let is_there = self.get(handle).is_some();
        if is_there {
            let (block, slot) = (&mut self.blocks[handle.index() / BLOCK], handle.index() % BLOCK);
            block.row(slot).link(&self.behavior.engine().program, Link::To(board.clone()));
            block.enter_claims(&self.behavior.engine().program, slot);
            self.phases.clear();
            block.review_sleep(&self.behavior.engine().program, slot, self.clock);
        }
        is_there
    }

    pub(super) fn go_live(&mut self) {
        if !core::mem::replace(&mut self.is_live, true) {
            self.enter_claims();
        }
    }

    pub(super) fn enter_claims(&mut self) {
        let program = &self.behavior.engine().program;
        for block in
            self.blocks.iter_mut().filter(|block| !program.claims.is_empty() || !block.backlog.leftovers.is_empty())
        {
            (0..block.cores.len()).for_each(|slot| block.enter_claims(program, slot));
        }
    }

    /// Every agent, in the order of their indices.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, Activity<'_>, &D)> {
        (0..self.slots).filter_map(|index| self.at(index))
    }

    pub(super) fn at(&self, index: usize) -> Option<(Handle, Activity<'_>, &D)> {
        let (block, slot) = (self.blocks.get(index / BLOCK)?, index % BLOCK);
        let (generation, data) = block.occupants.get(slot)?.as_ref()?;
        let program = &self.behavior.engine().program;
        let activity = Activity { program, core: &block.cores[slot], store: Some(&block.store), index: slot };
        Some((Handle { index: index as u32, generation: *generation }, activity, data))
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.living
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.living == 0
    }

    /// Limits the steps that all agents together take in a frame. `None`, the default, lifts the limit.
    ///
    /// A frame that runs out stops, and the next goes on from there, so every agent has its turn
    /// equally often. What runs in an agent that had to wait is then handed all the time it missed.
    pub fn set_budget(&mut self, steps: Option<u64>) {
        self.budget = steps;
        if steps.is_none() {
            (self.first, self.lead) = (0, 0);
        }
    }

    /// Lets frames skip each agent for its [idle time](Activity::idle_time), at no cost. It is off by default.
    ///
    /// The tasks get the same calls in the same frames. A sleeper has no turn, though, so what the
    /// game does in that closure is skipped too. [`get_mut`](Self::get_mut) wakes an agent, and so
    /// does a change to its shared blackboard.
    pub fn set_sleeping(&mut self, lets_sleep: bool) {
        self.lets_sleep = lets_sleep;
        if !lets_sleep {
            self.blocks
                .iter_mut()
                .for_each(|block| block.wake_due(&self.behavior.engine().program, self.clock, u64::MAX));
        }
    }

    /// Gives an agent its turn only once in so many frames. Says whether it is there.
    ///
    /// Agents with the same interval are spread evenly over the frames. The default is 1, and 0 counts as 1.
    pub fn set_interval(&mut self, handle: Handle, frames: u8) -> bool {
        let is_there = self.get(handle).is_some();
        if is_there {
            self.blocks[handle.index() / BLOCK].schedule().set_interval(handle.index() % BLOCK, frames);
        }
        is_there
    }

    /// As [`Agent::set_time_scale`](crate::Agent::set_time_scale), from the next frame on. Says whether the agent is there.
    ///
    /// A frozen agent may still have turns, in which its tick does nothing and takes no steps.
    pub fn set_time_scale(&mut self, handle: Handle, scale: f64) -> Result<bool, TimeScaleError> {
        let scale = TimeScale::new(scale)?;
        let Some((agent, _)) = self.get(handle) else { return Ok(false) };
        let old = agent.scaled_clock().unwrap_or(ScaledClock::UNSCALED);
        if scale != old.scale {
            let (block, slot) = (&mut self.blocks[handle.index() / BLOCK], handle.index() % BLOCK);
            block.wake(slot, self.clock);
            block.row(slot).set_scaled_clock(old.rescaled(scale, self.clock));
        }
        Ok(true)
    }

    /// An agent's [time scale](Self::set_time_scale), if it is there.
    pub fn time_scale(&self, handle: Handle) -> Option<f64> {
        self.get(handle).map(|(agent, _)| agent.time_scale())
    }

    /// The behavior its agents follow.
    pub fn behavior(&self) -> &Behavior<T> {
        &self.behavior
    }

    /// Whether an agent has yet to get the aborts that an older version owes it.
    #[doc(hidden)]
    pub fn has_leftovers(&self) -> bool {
        self.blocks.iter().any(|block| !block.backlog.leftovers.is_empty())
    }

    /// The bytes it has allocated, not counting the game's data or what tasks' states allocate themselves.
    pub fn heap_bytes(&self) -> usize {
        let blocks: usize = self.blocks.iter().map(Block::heap_bytes).sum();
        blocks + self.blocks.capacity() * size_of::<Block<T, D>>() + self.free.capacity() * size_of::<Handle>()
    }
}

/// A clone is a snapshot. [`clone_from`](Clone::clone_from) takes one, or rolls back to one, in the room that is there.
impl<T: Tasks, D: Clone> Clone for Crowd<T, D> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(&self.behavior);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let (mut blocks, mut free) = (core::mem::take(&mut self.blocks), core::mem::take(&mut self.free));
        let program = &source.behavior.engine().program;
        if !Arc::ptr_eq(&self.behavior.0, &source.behavior.0) {
            blocks.clear();
        }
        blocks.resize_with(source.blocks.len(), || Block::new(&program.shape));
        blocks.iter_mut().zip(&source.blocks).for_each(|(own, source)| own.copy_from(source));
        free.clone_from(&source.free);
        for block in blocks.iter_mut().filter(|_| program.has_coroutines()) {
            block.interrupt_coroutines(program, source.clock);
        }
        let (is_rollback, letters) = (self.is_live && !source.is_live, core::mem::take(&mut self.letters));
        *self = Self {
            behavior: source.behavior.clone(),
            blocks,
            free,
            phases: Vec::new(),
            letters,
            is_live: false,
            ..*source
        };
        if is_rollback {
            self.go_live();
        }
    }
}

impl<T: Tasks, D> fmt::Debug for Crowd<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("behavior", &self.behavior).field("len", &self.living).finish_non_exhaustive()
    }
}
