//! What a node's ops do at run time, and what the machine offers them. Times are nanoseconds.
//!
//! A tick can be suspended at any op, which is then run again. So an op first does what may stop the machine, and
//! changes nothing until that is through.

use alloc::sync::Arc;
use core::any::Any;

use gumption_script::{
    script::{Script, ScriptError, Slots},
    value::{EntityId, Value},
};

use super::{
    ahead::{Findings, Obstacle},
    fault_cause::FaultCause,
    go::{Go, Steady},
    keys::KeyTable,
    question::{Cue, Next},
    state::{Holding, List, ScratchList, Slot, State, TickNumber},
    status::Status,
    stream,
    way::{Bearing, Way},
};

/// The ops of one kind of node.
pub trait Step: Any + Send + Sync {
    /// Whether the op after one of these is mostly another, so that it pays to go straight there.
    const COMES_IN_ROWS: bool = false;

    fn run(&self, machine: &mut impl Machine) -> Outcome;

    /// Where `run` would go, if it would change nothing and call no task, and until when that holds as long as no key
    /// is written. The steady tick passes ops by this, and an agent sleeps by it.
    fn steady(&self, view: &mut impl View) -> Option<Steady>;

    /// A quicker form of `steady`, for an op that many ticks go through.
    fn way(&self, _: Bearing) -> Option<Way> {
        None
    }

    /// For an op whose way says so. Returns whether control has come back to the running child.
    fn pass(&self, _: &mut impl Weigher, _memo: &mut u64) -> bool {
        false
    }

    /// Does what `pass` has left out on the word of its memo, if it has passed in this tick. The interpreter comes next.
    fn complete_pass(&self, _: &mut impl Weigher) {}

    /// For an op that starts a watch: when its node next acts by the clock alone. A turn ends no later than that.
    fn due(&self, _: &mut impl View) -> u64 {
        u64::MAX
    }

    /// For its node's first op: a `refresh` names the node.
    fn refresh(&self, _: &mut impl Machine) {}

    /// A branch that has this op as its listener has been aborted.
    fn aborted(&self, _: &mut impl Machine) {}
}

pub enum NoStep {}

impl Step for NoStep {
    fn run(&self, _: &mut impl Machine) -> Outcome {
        match *self {}
    }

    fn steady(&self, _: &mut impl View) -> Option<Steady> {
        match *self {}
    }
}

/// Why the machine leaves an op before its end.
#[derive(Clone, Copy)]
pub enum Stop {
    Decided(Status),
    OutOfSteps,
    /// An abort has gone off to run a clean-up, after which the op is run again.
    Jumped,
    /// Another frame must go on. The agent's frames say which, so that this fits in a byte.
    Switch,
    /// An action has asked for a reset.
    Reset,
}

pub type Flow<T = ()> = Result<T, Stop>;

pub type Outcome = Result<Go, Halt>;

pub enum Halt {
    Stop(Stop),
    /// It fails the node.
    Fault(FaultCause),
}

impl From<Stop> for Halt {
    #[inline(always)]
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<ScriptError> for Halt {
    #[inline(always)]
    fn from(error: ScriptError) -> Self {
        Self::Fault(error.into())
    }
}

/// A count or a time.
#[derive(Clone, Copy, PartialEq)]
pub enum Amount {
    Fixed(u64),
    /// `setting` is its entry in the table of settings.
    Live {
        script: u32,
        setting: u32,
    },
}

/// A duration, which may be drawn from a range.
#[derive(Clone, Copy)]
pub struct Span {
    pub shortest: Amount,
    pub spread: Spread,
}

impl Span {
    /// Unless it reads keys.
    pub fn fixed(self) -> Option<(u64, Spread)> {
        if let Amount::Fixed(shortest) = self.shortest { Some((shortest, self.spread)) } else { None }
    }
}

/// How much longer than its shortest a duration may be drawn. A node that has one must ask its layout to allow for it.
#[derive(Clone, Copy, Default)]
pub struct Spread(pub u64);

impl Spread {
    #[inline(always)]
    pub fn draw(self, machine: &mut impl Machine) -> u64 {
        if self.0 == 0 { 0 } else { stream::below(machine.random(Draws(())), self.0 + 1) }
    }
}

/// Who a signal is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recipient {
    /// The agent that sent it.
    Sender,
    /// The agent of this entity.
    Entity(EntityId),
    /// Every agent that shares the sender's blackboard, and the sender.
    Squad,
}

/// What a `claim` node competes for.
#[derive(Clone)]
pub struct Places {
    pub slot: Slot<Holding>,
    pub name: Arc<str>,
    /// The key that holds the value which they are for.
    pub of: Option<u32>,
    pub count: u32,
}

/// Shows that the agent has a random stream.
#[derive(Clone, Copy)]
pub struct Draws(pub ());

/// Shows that the agent counts its ticks.
#[derive(Clone, Copy)]
pub struct Ticks(pub ());

#[derive(Clone, Copy, PartialEq)]
pub enum LaneIs {
    Empty,
    Running,
    Finished,
}

/// What an op tells the traces.
#[derive(Clone, Copy)]
pub enum Report<'a> {
    Began,
    Yielded,
    Scored(f64),
    Offered(&'a Value),
    Picked(usize),
    Chosen {
        site: u32,
        score: f64,
    },
    /// It is about to go by the keys of this script.
    Reading(Option<u32>),
    /// It has made the assignments of this script.
    Assigned(u32),
    /// It has written this key.
    Stored(u32),
    TimeLeft(u64),
    /// A signal with this value is taken.
    Received(Option<&'a Value>),
    /// A state is entered.
    Entered,
    /// A state has been left by a line before its branch finished.
    Left,
    /// The line at a site is taken: for the result of the branch at another, or after so long in the state.
    Moved {
        line: u32,
        branch: Option<u32>,
        waited: Option<u64>,
    },
    Planned(&'a Findings),
    /// A plan goes on to the node at `next`, after the one at `site` has ended so. That ends those above it which it leaves.
    Passed {
        site: u32,
        result: bool,
        /// The node has had no op to say so itself.
        is_unreported: bool,
        next: u32,
    },
    /// With `is_repeat`, the scores are those of its last weighing, but for the option that won there and has failed.
    Weighed {
        scores: ScratchList,
        is_repeat: bool,
        weighing: Weighing,
    },
}

/// One decision of a utility node.
#[derive(Clone, Copy)]
pub struct Weighing {
    pub chosen: Option<(usize, f64)>,
    /// If the choice stayed as it was, for how long it had been the choice.
    pub held: Option<u64>,
}

/// An agent's clock, states and keys.
pub trait Readings {
    fn now(&self) -> u64;
    fn get<S: State>(&self, slot: Slot<S>) -> S;
    fn scripts(&mut self) -> (&[Script], &KeyTable, impl Slots);
}

/// An agent at one op, for reading.
pub trait View: Readings {
    /// The time past which nothing here may go: the end of the tick, or the first deadline around the op.
    fn horizon(&self) -> u64;
    /// Whether a signal waits in the queue.
    fn has_signal(&self, signal: u32) -> bool;
    /// The time that the lane keeps for its leaf.
    fn leaf_time(&self) -> u64;
    fn lane(&self, lane: u32) -> LaneIs;
    /// Whether the child that the open watch is for must not be interrupted.
    fn is_held(&self) -> bool;
    /// What the agent keeps for the op's planner, and its keys.
    fn cell_and_keys<S: Any>(&self) -> Option<(&S, impl Slots)>;

    #[inline(always)]
    fn test(&mut self, script: u32) -> Result<bool, ScriptError> {
        let (scripts, _, mut keys) = self.scripts();
        scripts[script as usize].test(&mut keys)
    }

    fn evaluate(&mut self, script: u32) -> Result<Value, ScriptError> {
        let (scripts, _, mut keys) = self.scripts();
        scripts[script as usize].run(&mut keys)
    }

    fn has(&mut self, key: u32) -> bool {
        self.scripts().2.load(key).is_some()
    }

    fn are_equal(&mut self, key: u32, other: u32) -> bool {
        let keys = self.scripts().2;
        keys.load(key) == keys.load(other)
    }

    #[inline(always)]
    fn amount(&mut self, amount: Amount) -> Result<u64, ScriptError> {
        let (script, setting) = match amount {
            Amount::Fixed(amount) => return Ok(amount),
            Amount::Live { script, setting } => (script, setting),
        };
        let value = self.evaluate(script)?;
        match self.scripts().1.fit_setting(setting, &value)? {
            Value::Duration(duration) => Ok(duration.as_nanos() as u64),
            Value::Int(count) => Ok(count as u64),
            other => Err(ScriptError::SettingMismatch(setting, other.sort())),
        }
    }
}

/// As much of an agent in the middle of a tick as it takes to weigh options. The steady tick has no more.
pub trait Weigher: Readings {
    fn set<S: State>(&mut self, slot: Slot<S>, state: S);
    fn scratch_list(&mut self, list: ScratchList) -> &mut [u64];
    /// The values of the keys that every agent has, by slot, and a list.
    fn keys_and_list(&mut self, list: ScratchList) -> (&[Option<Value>], &mut [u64]);
    fn tick_number(&mut self, ticks: Ticks) -> TickNumber;
    fn report(&mut self, report: Report<'_>);
    /// Notes a fault that fails no node.
    fn fault_at(&mut self, site: u32, cause: FaultCause);
    /// `None` if the scorer could not be called.
    fn call_scorer(&mut self, site: u32, call: u32) -> Option<f64>;

    #[inline(always)]
    fn update<S: State, V>(&mut self, slot: Slot<S>, change: impl FnOnce(&mut S) -> V) -> V {
        let mut state = self.get(slot);
        let value = change(&mut state);
        self.set(slot, state);
        value
    }
}

/// An agent at one op, in the middle of a tick.
pub trait Machine: View + Weigher {
    /// Takes one step of the budget. Every op does, or commits, so that no tree can hang a frame.
    fn spend(&mut self) -> Flow;
    /// Takes the steps of ops that are then run in one go, if it has them and no trace must see each.
    fn spend_at_once(&mut self, steps: u32) -> bool;

    fn list(&mut self, list: List) -> &mut [u64];
    fn scratch_lists(&mut self, lists: [ScratchList; 2]) -> [&mut [u64]; 2];
    fn random(&mut self, draws: Draws) -> &mut u64;
    /// Notes a fault that does not fail the node.
    fn fault(&mut self, cause: FaultCause);

    fn store(&mut self, key: u32, value: Option<Value>) -> Result<(), ScriptError> {
        self.scripts().2.store(key, value)?;
        self.report(Report::Stored(key));
        Ok(())
    }

    fn copy(&mut self, from: u32, to: u32) -> Result<(), ScriptError> {
        let value = self.scripts().2.load(from).cloned();
        self.store(to, value)
    }

    /// How far time has been used. Pending time is what lies between this and the [horizon](View::horizon).
    fn cursor(&mut self) -> &mut u64;
    /// The first deadline around the op.
    fn ceiling(&mut self) -> u64;
    /// The time from which a node that starts now counts.
    fn start_time(&mut self) -> u64;
    /// Drops the time of frames that the agent has sat out.
    fn skip_sat_out(&mut self);
    /// The same, if that time is on offer to the next action.
    fn decline_sat_out(&mut self);

    /// Takes all pending time.
    #[inline(always)]
    fn keep_running(&mut self) -> Outcome {
        *self.cursor() = self.horizon();
        Ok(Go::Running)
    }

    /// Makes the op its lane's leaf, aborting any other, and takes a step. Says whether it starts now.
    fn commit(&mut self) -> Flow<bool>;
    fn set_leaf_time(&mut self, time: u64);
    fn is_leaf(&mut self) -> bool;
    /// The op is its lane's leaf no longer.
    fn end_leaf(&mut self);
    /// The same after a yield, whose leaf time was how much was left over.
    fn end_yield(&mut self);
    /// Delivers the aborts that the lane owes.
    fn settle(&mut self) -> Flow;
    /// Whether the lane's leaf, running or owed its abort, is under the node.
    fn has_leaf_inside(&mut self) -> bool;
    /// Aborts what runs under the node.
    fn abort_children(&mut self) -> Flow;
    /// If this entry of the op's menu is running, its run ends, so that it starts afresh.
    fn forget_run(&mut self, entry: usize);
    /// Delivers an abort that is owed or certain.
    fn before_instant(&mut self) -> Flow;
    /// After a clean-up that an abort has run, goes back to that abort.
    fn resume_abort(&mut self) -> Go;
    /// Aborts the branch that the node has set aside, if it has.
    fn abort_set_aside(&mut self) -> Flow;

    /// Aborts what runs under the child that the open watch is for, but for that child itself. After an urgent abort
    /// there is no truce. Traces name the node at the site `by`.
    fn abort_watched(&mut self, by: u32, is_urgent: bool) -> Flow;

    /// Whether the node is under one that holds.
    fn is_inside_hold(&mut self) -> bool;
    /// Whether no node may start to hold, so that guards get their turn. A tick that begins with none holding ends that.
    fn has_truce(&mut self) -> bool;
    fn call_truce(&mut self);

    /// Puts the op's `other` in a lane as its leaf, so that a commit there tells the next lane of a pause.
    fn stand_in_for_next(&mut self, lane: u32);
    /// Moves on all times in a lane, so that nothing there gets the time for which it has stood still.
    fn stand_still(&mut self, lane: u32, time: u64);

    /// The value of the oldest such signal, after dropping those that are older than `within`.
    fn take_signal(&mut self, signal: u32, within: Option<u64>) -> Option<Option<Value>>;
    fn send(&mut self, name: &Arc<str>, value: Option<Value>, to: Recipient);
    /// Says whether it got one.
    fn take_place(&mut self, places: &Places) -> bool;
    fn leave_place(&mut self, places: &Places);
    /// Clears what the node at a site remembers.
    fn refresh(&mut self, site: u32);

    /// What the agent keeps for the op's planner.
    fn cell<S: Any>(&mut self) -> &mut S;
    fn is_traced(&self) -> bool;
    /// The site of the lane's leaf.
    fn leaf_site(&self) -> u32;
    /// To the first op of the node at a site, or to its last.
    fn go_to(&mut self, site: u32, is_last: bool) -> Go;
    /// Whether the first op of the node at a site would let control through.
    fn lets_through(&mut self, site: u32) -> bool;
    /// Asks the condition at a site, with each of the values in the key that `slot` names for its index.
    fn test_supposing(
        &mut self,
        site: u32,
        call: u32,
        slot: &dyn Fn(usize) -> u32,
        values: &mut [Option<Value>],
    ) -> bool;
    /// Says why the op's planner has no plan, where a task would say why it failed.
    fn give_reason(&mut self, obstacle: &Obstacle);

    /// Heads for a lane's running leaf; if it has none, for the op's next.
    fn enter_lane(&mut self, lane: u32) -> Go;
    /// The op's lane has finished. With no result it starts again in its next turn.
    fn end_lane(&mut self, result: Option<bool>);

    /// Calls a condition or an instant.
    fn call_test(&mut self, call: u32) -> bool;
    /// Commits to the op's action, and ticks it.
    fn call_action(&mut self) -> Flow<Go>;
    fn call_targets(&mut self, call: u32, index: usize) -> Option<Value>;
    fn call_composite(&mut self, call: u32, cue: Cue, children: usize) -> Next;
    /// Runs a recursive call. The op is run again each time that its frame answers.
    fn call_tree(&mut self, call: u32) -> Outcome;
    /// The entry tree or a frame's tree has finished.
    fn end_tree(&mut self, result: bool) -> Outcome;
    /// Delivers a frame's aborts, and hands control back.
    fn abandon_frame(&mut self) -> Outcome;
}

/// What takes control from op to op.
pub trait Runner<'a, Code>: Machine {
    fn follow(&mut self, outcome: Outcome) -> Flow;
    /// Moves to the op that control has come to, unless the machine has something to do first.
    fn next_op(&mut self) -> Option<&'a Code>;
}
