//! The interpreter. It neither recurses nor allocates, and can stop between any two steps.
//!
//! [`steady`] handles the tick in which nothing changes, and hands anything else to [`Machine`].
//! Every op first does what may run out of steps, in a way that is safe to repeat, and only then
//! changes anything. So a suspended tick is just the op to run again.

mod abort;
mod activity;
mod carry;
mod carry_frames;
mod data;
mod driver;
mod dynamic;
mod engine;
mod forced;
mod frames;
mod idle;
mod inspect;
mod instant;
mod lanes;
mod note;
mod ops;
mod own_work;
mod reset;
mod row;
mod sat_out;
mod shortcut;
mod state;
mod steady;
mod tracing;
mod utility;
mod watch;

use alloc::boxed::Box;

pub use activity::Activity;
pub(crate) use carry::{carry, copy_keys};
pub(crate) use engine::Engine;
#[cfg(feature = "debug")]
pub(crate) use forced::Forced;
pub(crate) use frames::Frames;
#[cfg(feature = "save")]
pub(crate) use frames::{Answer, Frame};
pub(crate) use inspect::{Keys, Locus, Mark};
pub(crate) use lanes::Lanes;
pub use note::Note;
pub(crate) use note::{Call, Detail, Reply, Weighing};
pub(crate) use row::Row;
pub(crate) use state::{Core, Leaf, Now, Pause};
pub(crate) use steady::Snag;

use gumption_script::value::Value;

use self::{lanes::State, row::Parts};
use crate::{
    check::End,
    program::{Code, NONE, Op, PARKED_LANE, Pc, Program, ROOT_LANE, START},
    status::Status,
    store::Column,
    task::{Memory, Next, Question, Reported, TickData},
    trace::{EventKind, Trace},
};

/// The game, as the machine sees it: tasks by number, with the context already in hand.
trait Game {
    fn test(&mut self, call: u32, memory: &mut Memory<'_>) -> bool;
    fn score(&mut self, call: u32, memory: &mut Memory<'_>) -> Option<f64>;
    fn offer(&mut self, call: u32, index: usize, memory: &mut Memory<'_>) -> Option<Value>;
    fn ask(&mut self, call: u32, question: &Question, memory: &mut Memory<'_>) -> Next;
    fn act(&mut self, call: u32, tick_data: &mut TickData, memory: &mut Memory<'_>) -> Status;
    fn abort(&mut self, call: u32, memory: &mut Memory<'_>);
}

/// Why an op did not run to its end.
#[derive(Clone, Copy)]
enum Stop {
    Decided(Status),
    OutOfSteps,
    /// An abort has gone off to run a clean-up, after which the op is run again.
    Jumped,
    /// Another frame must go on.
    Switch(u32),
    /// An action has asked for a reset.
    Reset,
}

type Flow<T = ()> = Result<T, Stop>;

/// One agent, or one of its frames, for as long as control stays there.
struct Machine<'a, G, R> {
    program: &'a Program,
    game: &'a mut G,
    trace: &'a mut R,
    core: &'a mut Core,
    words: &'a mut [u64],
    columns: &'a mut [Box<dyn Column>],
    row: usize,

    pc: Pc,
    /// The time at which this tick ends: the clock, less any time that is held for the next.
    now: u64,
    /// As in [`Now`].
    sat_out: u64,
    steps: u32,
    /// The watch being tried, if any. Only one can be, since whatever it tries starts afresh.
    watch: u32,
    /// That watch's `child`, kept at hand for the test before each op.
    fence: Pc,
    /// A reset is running a clean-up.
    is_resetting: bool,

    /// The recursive call that this is, or zero. The rest is what that has from its callers.
    frame: u32,
    agent: Option<&'a State<'a>>,
    ceiling: u64,
    holds_time: bool,
    /// Its callers have yet to commit to it.
    must_ask: bool,
}

impl<'a, G: Game, R: Trace> Machine<'a, G, R> {
    #[inline(always)]
    fn new(
        program: &'a Program,
        (core, words, columns): Parts<'a>,
        row: usize,
        game: &'a mut G,
        trace: &'a mut R,
        steps: u32,
    ) -> Self {
        let (now, ceiling) = (core.clock, u64::MAX);
        Self {
            program,
            game,
            trace,
            core,
            words,
            columns,
            row,
            pc: START,
            now,
            sat_out: 0,
            steps,
            watch: NONE,
            fence: NONE,
            is_resetting: false,
            frame: 0,
            agent: None,
            ceiling,
            holds_time: false,
            must_ask: false,
        }
    }

    /// Sets up a fresh tick or the rest of a suspended one, with the clock moved on to `clock`.
    #[inline(always)]
    fn begin(&mut self, clock: u64) -> Flow {
        let handed = clock - self.core.clock;
        (self.core.clock, self.now) = (clock, clock);
        if self.core.pause.pc() == 0 {
            self.count_tick();
            if !self.core.leaf.is_live() {
                self.start_afresh(self.program.op(START));
            }
            self.enter_lane(ROOT_LANE, START);
            return Ok(());
        }
        self.continue_tick(handed)
    }

    fn continue_tick(&mut self, handed: u64) -> Flow {
        let joins = if self.core.pause.has(Pause::HOLDS) { 0 } else { handed };
        if let Some(now) = self.register(self.program.registers.now) {
            *now += joins;
        }
        self.resume();
        if self.sat_out > self.core.clock - handed {
            self.sit_out_in_mid_tick(self.program.op(self.pc));
        }
        match if self.program.routines.is_empty() { 0 } else { self.frames().current } {
            0 => Ok(()),
            frame => Err(Stop::Switch(frame)),
        }
    }

    /// Goes back to where this was suspended. A frame that was not goes to its running leaf.
    fn resume(&mut self) {
        if let Some(&mut now) = self.register(self.program.registers.now) {
            self.now = now;
        }
        self.pc = self.core.pause.pc();
        if self.pc == 0 {
            self.enter_lane(ROOT_LANE, START);
        } else if self.interrupted_op().is_none() {
            self.recover_watch(self.core.pause.has(Pause::PROBING));
        }
    }

    /// The op whose abort is running a clean-up, if one is.
    fn interrupted_op(&mut self) -> Option<Pc> {
        self.register(self.program.registers.resume).map(|pc| *pc as Pc).filter(|&pc| pc != 0)
    }

    #[inline(always)]
    fn count_tick(&mut self) {
        if let Some(tick) = self.register(self.program.registers.tick) {
            *tick += 1;
        }
    }

    /// Runs ops until the tick is decided or suspended, unless `start` has stopped it already.
    #[inline(never)]
    fn run(&mut self, start: Flow) -> Stop {
        self.core.pause.set(Pause::BUSY);
        let stop = match start {
            Ok(()) | Err(Stop::Jumped) => loop {
                match self.step() {
                    Ok(()) | Err(Stop::Jumped) => {}
                    Err(stop) => break stop,
                }
            },
            Err(stop) => stop,
        };
        if let Stop::Decided(status) = stop {
            self.core.pause.set(0);
            if self.frame == 0 {
                if status != Status::Running {
                    (self.core.leaf, self.core.since) = (Leaf::NONE, self.now - self.core.cursor);
                }
                self.core.cursor = self.now;
            }
            return stop;
        }
        self.suspend();
        if let Stop::OutOfSteps = stop {
            self.emit(self.program.op(self.pc).site, EventKind::Suspended);
        }
        stop
    }

    fn suspend(&mut self) {
        let is_probing = self.watch != NONE && self.leaf(PARKED_LANE).is_empty();
        let holds = self.holds_time || holds_time(self.program.op(self.interrupted_op().unwrap_or(self.pc)));
        self.core
            .pause
            .set(self.pc | if is_probing { Pause::PROBING } else { 0 } | if holds { Pause::HOLDS } else { 0 });
        let now = self.now;
        if let Some(saved) = self.register(self.program.registers.now) {
            *saved = now;
        }
    }

    /// Calls into the game. Returns its result, and whether it gave a reason.
    #[inline(always)]
    fn with_memory<V>(&mut self, site: u32, cell: u32, call: impl FnOnce(&mut G, &mut Memory<'_>) -> V) -> (V, bool) {
        self.note_call(site);
        let lanes = Lanes { program: self.program, own: (self.core, self.words), agent: self.agent };
        let mut memory = Memory { lanes: Some(&lanes), ..Memory::new(self.columns, self.row, self.frame, site, cell) };
        let (value, reported) = (call(self.game, &mut memory), memory.reported);
        if let Reported::Fault(cause) = reported {
            self.trace_fault(site, cause);
        }
        (value, matches!(reported, Reported::Reason))
    }

    #[inline(always)]
    fn spend(&mut self) -> Flow {
        if self.steps == 0 {
            core::hint::cold_path();
            return Err(Stop::OutOfSteps);
        }
        self.steps -= 1;
        Ok(())
    }

    /// Leaves the op's node with a result.
    #[inline(always)]
    fn exit(&mut self, op: &Op, result: bool) {
        self.trace_exit(op.site, result.into());
        self.pc = op.exits[usize::from(result)];
    }

    /// [`exit`](Self::exit), for an op that can skip its node.
    fn leave(&mut self, op: &Op, end: End) {
        self.trace_exit(op.site, end);
        self.pc = [op.exits[0], op.exits[1], op.next][end as usize];
    }

    /// The time past which nothing at this op may go: the end of the tick, or a timeout's deadline.
    #[inline(always)]
    fn horizon(&self, op: &Op) -> u64 {
        self.now.min(self.ceiling(op))
    }

    /// The first deadline of the timeouts around an op.
    #[inline(always)]
    fn ceiling(&self, op: &Op) -> u64 {
        self.program
            .timeouts
            .get(op.timeout as usize)
            .map_or(self.ceiling, |timeout| self.words[timeout.slot as usize + 1])
    }

    #[inline(always)]
    fn word(&mut self, slot: u32) -> &mut u64 {
        &mut self.words[slot as usize]
    }

    /// A node's words.
    #[inline(always)]
    fn words<const N: usize>(&mut self, slot: u32) -> &mut [u64; N] {
        self.words[slot as usize..].first_chunk_mut().expect("a node's words are in the row")
    }

    /// A register, if the tree has it.
    #[inline(always)]
    fn register(&mut self, slot: u32) -> Option<&mut u64> {
        self.words.get_mut(slot as usize)
    }

    #[inline(always)]
    fn leaf(&self, lane: u32) -> Leaf {
        if lane == ROOT_LANE {
            return self.core.leaf;
        }
        self.words.get(self.program.lane(lane).slot as usize).map_or(Leaf::NONE, |&word| Leaf(word as u32))
    }

    #[inline(always)]
    fn set_leaf(&mut self, lane: u32, leaf: Leaf) {
        if lane == ROOT_LANE {
            self.core.leaf = leaf;
        } else {
            *self.word(self.program.lane(lane).slot) = leaf.0.into();
        }
    }

    /// When the lane's action started, or when its wait ends.
    #[inline(always)]
    fn since(&mut self, lane: u32) -> &mut u64 {
        if lane == ROOT_LANE { &mut self.core.since } else { self.word(self.program.lane(lane).slot + 1) }
    }
}

/// Whether time handed in while suspended here must wait for the next tick, since part of the
/// tree has already had its share of this one.
fn holds_time(op: &Op) -> bool {
    let is_inside = op.lane != ROOT_LANE || op.timeout != NONE;
    is_inside
        || matches!(
            op.code,
            Code::Branch { .. }
                | Code::Judge { .. }
                | Code::Gather { .. }
                | Code::Close { .. }
                | Code::InTime { .. }
                | Code::Expire
                | Code::Replace
                | Code::Displace
        )
}
