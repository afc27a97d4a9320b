use alloc::{boxed::Box, sync::Arc};
use core::{fmt, sync::atomic::Ordering, time::Duration};

use gumption_nodes::Status;
use gumption_script::{diagnostic::NodeId, value::Value};

use crate::{
    behavior::Behavior,
    blackboard::{Blackboard, KeyError},
    carryover::{Carryover, Tally},
    fault::Fault,
    hook::{AgentLink, Badge, Connection},
    machine::{Engine, Unsteady},
    mailbox::Signal,
    options::Options,
    parameters::set_parameter,
    place::Place,
    shared_blackboard::SharedBlackboard,
    state::{Activity, Control, Core, Now, Row},
    store::Store,
    task::{Context, Tasks},
    time_scale::{ScaledClock, TimeScale, TimeScaleError},
    trace::Trace,
};

/// One character's progress through a [`Behavior`].
///
/// End it with [`despawn`](Self::despawn). A plain drop frees everything, but cannot run abort
/// handlers, which need the game's context. A clone calls nothing, and goes on exactly as the original
/// does, except that a running coroutine is aborted and starts again in it. So a clone is a snapshot, and
/// [`clone_from`](Clone::clone_from) takes one or rolls back to one in the room that is there.
///
/// ```
/// use gumption::{Behavior, Plain, Status, Tree};
/// use std::time::Duration;
///
/// let mut agent = Behavior::<Plain<()>>::new(&Tree::parse("tree nap\n  wait 3s")?)?.spawn();
/// let snapshot = agent.clone();
/// assert_eq!(agent.tick(Duration::from_secs(2), &mut ()), Status::Running);
/// assert_eq!(agent.tick(Duration::from_secs(2), &mut ()), Status::Success);
///
/// agent.clone_from(&snapshot);
/// assert_eq!(agent.tick(Duration::from_secs(2), &mut ()), Status::Running);
/// agent.despawn(&mut ());
/// # Ok::<(), gumption::Error>(())
/// ```
pub struct Agent<T: Tasks> {
    pub(crate) behavior: Behavior<T>,
    pub(crate) core: Core,
    /// Only for trees that need more than the core.
    pub(crate) store: Option<Box<Store>>,
    /// For a reload that adds the first node that draws. Only a tree with one has a stream.
    pub(crate) seed: u64,
    pub(crate) link: AgentLink,
}

impl<T: Tasks> Behavior<T> {
    /// A new agent, whose seed is the number of agents that this method has spawned before, from any version or clone.
    pub fn spawn(&self) -> Agent<T> {
        self.spawn_seeded(self.next_seed())
    }

    /// [`spawn`](Self::spawn), with [values for the entry tree's parameters](Agent::set_parameter).
    ///
    /// ```
    /// use gumption::{Behavior, Plain, Status, Tree};
    /// use std::time::Duration;
    ///
    /// let tree = Tree::parse("tree soldier reaction=2s\n  wait $reaction")?;
    /// let behavior = Behavior::<Plain<()>>::builder(&tree).per_agent(["reaction"]).build()?;
    /// let mut rookie = behavior.spawn();
    /// let mut veteran = behavior.spawn_with([("reaction", Duration::from_millis(500))])?;
    /// assert_eq!(rookie.tick(Duration::from_secs(1), &mut ()), Status::Running);
    /// assert_eq!(veteran.tick(Duration::from_secs(1), &mut ()), Status::Success);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn spawn_with<'a>(
        &self,
        parameters: impl IntoIterator<Item = (&'a str, impl Into<Value>)>,
    ) -> Result<Agent<T>, KeyError> {
        let mut agent = self.spawn();
        parameters.into_iter().try_for_each(|(name, value)| agent.set_parameter(name, value))?;
        Ok(agent)
    }

    pub(crate) fn next_seed(&self) -> u64 {
        self.0.spawned.fetch_add(1, Ordering::Relaxed) as u64
    }

    /// A new agent with this seed for its random stream. An entity's id makes a good one, and is rolled back with the game.
    pub fn spawn_seeded(&self, seed: u64) -> Agent<T> {
        Agent::new(Self(self.0.newest()), seed)
    }
}

impl<T: Tasks> Agent<T> {
    pub(crate) fn new(behavior: Behavior<T>, seed: u64) -> Self {
        let store = Store::single(&behavior.engine().program.shape);
        let mut agent = Self { behavior, core: Core::default(), store, seed, link: AgentLink::default() };
        let (engine, mut row) = agent.parts();
        row.seed(&engine.program, seed);
        agent
    }

    /// Even a tree that needs no store keeps its shared blackboard and its time scale there.
    pub(crate) fn make_store(&mut self) {
        self.store.get_or_insert_with(|| Box::new(Store::new(&self.behavior.engine().program.shape)));
    }

    #[inline(always)]
    pub(crate) fn parts(&mut self) -> (&Engine<T>, Row<'_>) {
        (self.behavior.engine(), Row { core: &mut self.core, store: self.store.as_deref_mut(), index: 0 })
    }

    #[inline(always)]
    fn parts_with_connection(&mut self) -> (Connection<'_>, &Engine<T>, Row<'_>) {
        let row = Row { core: &mut self.core, store: self.store.as_deref_mut(), index: 0 };
        let engine = self.behavior.engine();
        (self.link.connection(self.behavior.0.hook.live(), &engine.program), engine, row)
    }

    /// Hands the agent `dt` of game time and lets it decide.
    ///
    /// After the root finishes, the next tick starts it again. If the budget runs out, the result is
    /// running, the agent [is suspended](Self::is_suspended), and the next tick goes on from there.
    /// A [frozen](Self::set_time_scale) agent does nothing, and the result is running.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tick(&mut self, dt: Duration, context: &mut Context<'_, '_, '_, T>) -> Status {
        self.tick_with(dt, context, Options::new())
    }

    /// [`tick`](Self::tick) with a budget or a trace.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn tick_with<R: Trace>(
        &mut self,
        dt: Duration,
        context: &mut Context<'_, '_, '_, T>,
        options: Options<R>,
    ) -> Status {
        // Apart, so that lending the trace does not keep the budget in memory.
        let Options { budget, mut trace } = options;
        if self.behavior.0.is_outdated() && !self.activity().is_frozen() {
            self.take_up_newest(context, &mut trace, None);
        }
        let clock = later(self.core.clock, dt);
        if self.behavior.0.hook.live().is_on() {
            core::hint::cold_path();
            return self.tick_debugged(clock, context, budget, &mut trace);
        }
        let (engine, row) = self.parts();
        match engine.start::<R>(row, clock, context, budget.map_or(u64::MAX, u64::from)) {
            Ok(_) => Status::Running,
            Err(unsteady) => self.finish_tick(clock, unsteady, context, budget, &mut trace),
        }
    }

    #[inline(always)]
    fn finish_tick(
        &mut self,
        clock: u64,
        unsteady: Unsteady,
        context: &mut Context<'_, '_, '_, T>,
        budget: Option<u32>,
        trace: &mut impl Trace,
    ) -> Status {
        let budget = budget.unwrap_or(self.behavior.budget());
        if self.core.control.has(Control::SCALED) {
            return self.tick_unusual(clock, context, Some(budget), trace);
        }
        let (engine, row) = self.parts();
        engine.finish(row, Now::at(clock), unsteady, context, budget, trace).0
    }

    /// While a debugger is looking.
    #[inline(never)]
    fn tick_debugged<R: Trace>(
        &mut self,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        budget: Option<u32>,
        trace: &mut R,
    ) -> Status {
        let (engine, live) = (self.behavior.engine(), self.behavior.0.hook.live());
        let is_scaled = self.core.control.has(Control::SCALED);
        let tick = (!is_scaled).then(|| self.link.begin_plain_tick(live, &engine.program)).flatten();
        let Some(tick) = tick else {
            // It would borrow the agent until the end.
            #[cfg(feature = "debug")]
            drop(tick);
            return self.tick_unusual(clock, context, budget, trace);
        };
        let mut row = Row { core: &mut self.core, store: self.store.as_deref_mut(), index: 0 };
        let status = match engine.start::<R>(row.reborrow(), clock, context, budget.map_or(u64::MAX, u64::from)) {
            Ok(_) => Status::Running,
            Err(unsteady) => {
                engine.finish(row, Now::at(clock), unsteady, context, budget.unwrap_or(self.behavior.budget()), trace).0
            }
        };
        if tick.end(&engine.program, &self.core, self.store.as_deref()) {
            self.report_activity();
        }
        status
    }

    #[cold]
    #[inline(never)]
    fn report_activity(&mut self) {
        let (connection, engine, row) = self.parts_with_connection();
        connection.report_activity(row.activity(&engine.program));
    }

    /// For an agent with a time scale, or one that a debugger wants more of.
    #[cold]
    #[inline(never)]
    fn tick_unusual(
        &mut self,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        budget: Option<u32>,
        trace: &mut impl Trace,
    ) -> Status {
        let budget = budget.unwrap_or(self.behavior.budget());
        if let Some(scaled) = self.activity().scaled_clock() {
            return self.tick_scaled(scaled, clock, context, budget, trace);
        }
        let (connection, engine, row) = self.parts_with_connection();
        connection.tick(engine, row, Now::at(clock), context, budget, trace).0
    }

    /// `clock` is where its clock would be with no scale.
    #[cold]
    fn tick_scaled(
        &mut self,
        scaled: ScaledClock,
        clock: u64,
        context: &mut Context<'_, '_, '_, T>,
        budget: u32,
        trace: &mut impl Trace,
    ) -> Status {
        // It has no crowd to keep the game's clock, so that counts from its own in each tick.
        let scaled = ScaledClock { game: self.core.clock, ..scaled };
        let (connection, engine, row) = self.parts_with_connection();
        tick_scaled(engine, (row, connection), scaled, Now::at(clock), context, budget, trace).0
    }

    /// Makes its time pass this much faster than the `dt` that it is unsteady: 0.5 is slow motion, and the default is 1.
    ///
    /// At 0 it is frozen. A tick then calls nothing, signals wait, and no time is paid back afterwards. The scale is
    /// kept to nine decimal places. One that is negative, NaN, infinite or above a billion is refused.
    ///
    /// ```
    /// use gumption::{Behavior, Plain, Status, Tree};
    /// use std::time::Duration;
    ///
    /// let mut agent = Behavior::<Plain<()>>::new(&Tree::parse("tree nap\n  wait 1s")?)?.spawn();
    /// agent.set_time_scale(0.5)?;
    /// assert_eq!(agent.tick(Duration::from_secs(1), &mut ()), Status::Running);
    /// assert_eq!(agent.tick(Duration::from_secs(1), &mut ()), Status::Success);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_time_scale(&mut self, scale: f64) -> Result<(), TimeScaleError> {
        let (scale, clock) = (TimeScale::new(scale)?, self.core.clock);
        if scale == TimeScale::NORMAL {
            self.core.control.0 &= !Control::SCALED;
        } else if self.activity().scaled_clock().is_none_or(|old| old.scale != scale) {
            self.make_store();
            self.parts().1.set_scaled_clock(ScaledClock::UNSCALED.rescaled(scale, clock));
        }
        Ok(())
    }

    /// Its [time scale](Self::set_time_scale).
    #[inline]
    pub fn time_scale(&self) -> f64 {
        self.activity().time_scale()
    }

    /// Gives a parameter of the entry tree, or any other of its keys, a value for this agent.
    ///
    /// A parameter that has a default must have been made [per agent](crate::BehaviorBuilder::per_agent).
    pub fn set_parameter(&mut self, name: &str, value: impl Into<Value>) -> Result<(), KeyError> {
        let (engine, row) = self.parts();
        set_parameter(&engine.program, row, name, value.into())
    }

    /// Gives the debugger the agent's name and position. Call it as often as they may change.
    ///
    /// `badge` is called only when a page has asked, and never in a build without the `debug` feature.
    #[inline]
    pub fn describe(&mut self, badge: impl FnOnce() -> Badge) {
        if self.behavior.0.hook.live().is_on() && self.link.may_need_badge() {
            core::hint::cold_path();
            let (connection, engine, row) = self.parts_with_connection();
            connection.describe(badge);
            connection.report_unticked(row.activity(&engine.program));
        }
    }

    /// Becomes another agent, though not to the debugger. Returns what it was.
    pub(crate) fn replace(&mut self, other: Self) -> Self {
        let link = core::mem::take(&mut self.link);
        core::mem::replace(self, Self { link, ..other })
    }

    /// Moves to the newest version of its behavior now, as its next tick would, and says what became of its state.
    pub fn catch_up(&mut self, context: &mut Context<'_, '_, '_, T>) -> Carryover {
        let (old, mut tally) = (self.behavior.clone(), Tally::default());
        self.take_up_newest(context, &mut (), Some(&mut tally));
        tally.report(&old.engine().program)
    }

    #[cold]
    fn take_up_newest(
        &mut self,
        context: &mut Context<'_, '_, '_, T>,
        trace: &mut impl Trace,
        tally: Option<&mut Tally>,
    ) {
        let Some(successor) = self.behavior.0.successor() else { return };
        let mut heir = Self::new(Behavior(successor.0.clone()), self.seed);
        if self.activity().link().is_some() || self.core.control.has(Control::SCALED) {
            heir.make_store();
        }
        let leftover = self.behavior.0.clone().hand_on(&successor, self.parts().1, heir.parts().1, tally);
        self.replace(heir);
        let (engine, mut row) = self.parts();
        leftover.into_iter().for_each(|leftover| leftover.abort(engine, &mut row, context, trace));
    }

    /// Aborts what runs and clears all execution state: pending time, cooldowns, limits, utility
    /// choices and a suspended tick. The blackboard stays, and the random stream goes on.
    pub fn reset(&mut self, context: &mut Context<'_, '_, '_, T>) {
        self.reset_with(None, context, Options::new());
    }

    /// Resets one node's branch, wherever `run` has put it. It starts afresh when it is next
    /// reached, and the nodes above it keep their place.
    pub fn reset_node(&mut self, node: NodeId, context: &mut Context<'_, '_, '_, T>) {
        self.reset_with(Some(node), context, Options::new());
    }

    /// [`reset`](Self::reset), or given a node [`reset_node`](Self::reset_node), with a trace.
    pub fn reset_with(
        &mut self,
        node: Option<NodeId>,
        context: &mut Context<'_, '_, '_, T>,
        mut options: Options<impl Trace>,
    ) {
        let (connection, engine, row) = self.parts_with_connection();
        connection.reset(engine, row, node, context, &mut options.trace);
    }

    /// Tells its running actions of a pause, as a `pause` node above its root would. Call it before you stop ticking
    /// the agent, or freeze it, if they have something to stop.
    pub fn pause(&mut self, context: &mut Context<'_, '_, '_, T>) {
        let (engine, row) = self.parts();
        engine.pause(row, context);
    }

    /// Aborts what runs, and drops the agent.
    pub fn despawn(mut self, context: &mut Context<'_, '_, '_, T>) {
        self.reset(context);
    }

    /// Its blackboard.
    pub fn blackboard(&mut self) -> Blackboard<'_> {
        self.parts().1.into_board()
    }

    /// Puts its `shared` keys and cooldowns, and its claims, on this blackboard, which other agents may have too.
    ///
    /// It keeps the blackboard through every reload, also while its tree has no such key.
    pub fn share(&mut self, board: &SharedBlackboard) {
        self.make_store();
        let (engine, mut row) = self.parts();
        row.join(&engine.program, board);
    }

    /// Changes the number by which explanations name it as the holder of a place. At first that is its seed.
    pub fn set_number(&mut self, number: u64) {
        let (engine, mut row) = self.parts();
        row.claims(&engine.program).into_iter().for_each(|claims| claims.number = number);
        row.renew_claims(&engine.program);
    }

    /// The blackboard that it [shares](Self::share). Agents that have the same one must not tick at the same time.
    #[inline]
    pub fn shared_blackboard(&self) -> Option<&SharedBlackboard> {
        self.activity().shared_board()
    }

    /// Wakes the agent, and makes `on NAME` true during its next whole tick. If its tree has a `receive` or an `await`
    /// for the name, the signal also waits until that takes it. Says whether the tree has any such node.
    pub fn signal(&mut self, name: &str) -> bool {
        self.signal_with(name, None)
    }

    /// [`signal`](Self::signal), with a value for `into=`.
    ///
    /// ```
    /// use gumption::{Behavior, Plain, Tree, Value};
    ///
    /// let tree = Tree::parse("tree main\n  await hit into=$damage")?;
    /// let mut agent = Behavior::<Plain<()>>::new(&tree)?.spawn();
    /// agent.signal_with("hit", Value::from(12));
    /// agent.tick(Default::default(), &mut ());
    /// assert_eq!(agent.blackboard().get("damage"), Some(12));
    /// # Ok::<(), gumption::Error>(())
    /// ```
    pub fn signal_with(&mut self, name: &str, value: impl Into<Option<Value>>) -> bool {
        let (clock, (engine, mut row)) = (self.core.clock, self.parts());
        let is_heard = row.signal(&engine.program, name, value.into(), clock);
        if self.behavior.0.hook.live().is_on() {
            // The page shows what waits for it, and it may not tick again before a pause.
            self.report_activity();
        }
        is_heard
    }

    /// Takes the oldest signal that it has sent to others, for the game to deliver. Ask after each tick and reset.
    #[inline]
    pub fn take_sent(&mut self) -> Option<Signal> {
        self.store.as_ref()?;
        let (engine, mut row) = self.parts();
        row.take_sent(&engine.program)
    }

    /// Gives it a fault for a signal that it has sent to an entity with no agent.
    pub fn report_undelivered(&mut self, signal: &Signal) {
        let (engine, mut row) = self.parts();
        row.report_undelivered(&engine.program, signal);
    }

    /// Says, for an agent that shares no blackboard, whether each request for a place of a name gets one. A name's
    /// answers start again after their end, and a name with none always gets a place.
    #[doc(hidden)]
    pub fn script_claims<'a>(&mut self, answers: impl IntoIterator<Item = (&'a str, bool)>) {
        let (engine, mut row) = self.parts();
        if let Some(claims) = row.claims(&engine.program) {
            let answer = |(name, is_free): (&str, bool)| (name.into(), (!is_free).then(Default::default));
            (claims.recorded, claims.repeats) = (answers.into_iter().map(answer).collect(), true);
        }
    }

    /// Makes its sleeping actions due at the next tick.
    pub fn wake(&mut self) {
        let (engine, mut row) = self.parts();
        row.wake(&engine.program);
    }

    /// Whether the last tick ran out of steps before it was decided.
    pub fn is_suspended(&self) -> bool {
        self.activity().is_suspended()
    }

    /// The actions, waits and `running` nodes that have started and not ended, in document order.
    pub fn active(&self) -> impl Iterator<Item = Place<'_>> {
        self.activity().active()
    }

    /// The last task that gave a reason for failing, and the reason. A reset clears it.
    pub fn failure(&self) -> Option<(Place<'_>, &str)> {
        self.activity().failure()
    }

    /// Takes a fault that the agent has kept. It keeps the first until then; a trace shows them all.
    #[inline]
    pub fn take_fault(&mut self) -> Option<Fault> {
        // A game asks after every tick, and most agents have nowhere to keep one.
        if self.store.is_none() && !self.core.control.has(Control::OVERFLOWED) {
            return None;
        }
        let (engine, mut row) = self.parts();
        row.take_fault(&engine.program).inspect(|fault| self.parts_with_connection().0.report_fault(fault))
    }

    /// The version of its behavior that it last ticked with.
    pub fn behavior(&self) -> &Behavior<T> {
        &self.behavior
    }

    /// What it is doing, how long it can go unticked, and what its keys hold.
    pub fn activity(&self) -> Activity<'_> {
        Activity { program: &self.behavior.engine().program, core: &self.core, store: self.store.as_deref(), index: 0 }
    }
}

/// A whole tick of an agent with a time scale, alone or in a crowd. The clock of `game` is the game's, and
/// its `sat_out` the agent's own. Returns the result and the steps left.
#[inline(never)]
pub(crate) fn tick_scaled<T: Tasks, R: Trace>(
    engine: &Engine<T>,
    (row, connection): (Row<'_>, Connection<'_>),
    scaled: ScaledClock,
    game: Now,
    context: &mut Context<'_, '_, '_, T>,
    budget: u32,
    trace: &mut R,
) -> (Status, u32) {
    if scaled.scale == TimeScale::FROZEN {
        connection.report_activity(row.activity(&engine.program));
        return (Status::Running, budget);
    }
    row.tick_scaled(scaled, game.clock, |mut row, clock| {
        let now = Now { clock, ..game };
        if connection.is_wanted() {
            return connection.tick(engine, row, now, context, budget, trace);
        }
        match engine.start::<R>(row.reborrow(), clock, context, budget.into()) {
            Ok(steps) => (Status::Running, budget - steps as u32),
            Err(unsteady) => engine.finish(row, now, unsteady, context, budget, trace),
        }
    })
}

/// The clock after `dt`. Past the time limit the exact figure does not matter.
#[inline]
pub(crate) fn later(clock: u64, dt: Duration) -> u64 {
    clock.saturating_add(dt.as_nanos().try_into().unwrap_or(u64::MAX))
}

impl<T: Tasks> Agent<T> {
    fn interrupt_coroutines(&mut self) {
        let (engine, mut row) = self.parts();
        if engine.program.has_coroutines() {
            row.interrupt_coroutines(&engine.program);
        }
    }
}

impl<T: Tasks> Clone for Agent<T> {
    fn clone(&self) -> Self {
        let (behavior, store) = (self.behavior.clone(), self.store.clone());
        let mut copy = Self { behavior, store, link: AgentLink::default(), ..*self };
        copy.interrupt_coroutines();
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let is_rollback = self.activity().has_lease() && !source.activity().has_lease();
        if !Arc::ptr_eq(&self.behavior.0, &source.behavior.0) || self.store.is_some() != source.store.is_some() {
            self.replace(source.clone());
        } else {
            (self.core, self.seed) = (source.core, source.seed);
            self.store.iter_mut().zip(&source.store).for_each(|(own, source)| own.copy_from(source));
            self.interrupt_coroutines();
        }
        if is_rollback {
            let (engine, mut row) = self.parts();
            row.enter_claims(&engine.program);
        }
    }
}

impl<T: Tasks> fmt::Debug for Agent<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("active", &self.activity()).field("suspended", &self.is_suspended()).finish()
    }
}
