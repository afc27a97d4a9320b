//! The interpreter. It neither recurses nor allocates, and can stop between any two steps.
//!
//! [`steady`] handles the tick in which nothing changes, and hands anything else to [`Machine`].
//! Every op first does what may run out of steps, in a way that is safe to repeat, and only then
//! changes anything. So a suspended tick is just the op to run again.

mod abort;
mod ops;
mod reset;
mod state;
mod steady;
mod tracing;
mod utility;
mod watch;

use alloc::boxed::Box;

pub use state::Activity;
pub(crate) use state::{Core, Row};
pub(crate) use steady::Engine;

use self::state::{Leaf, Pause};
use crate::{
    EventKind, Fault, FaultKind, Status, Trace, limits,
    program::{Code, NONE, Op, PARKED_LANE, Pc, Program, ROOT_LANE, START},
    store::Column,
    task::{Memory, Tick},
};

/// The game, as the machine sees it: tasks by number, with the context already in hand.
trait Game {
    fn test(&mut self, call: u32, memory: &mut Memory<'_>) -> bool;
    fn score(&mut self, call: u32) -> f64;
    fn act(&mut self, call: u32, tick: &mut Tick, memory: &mut Memory<'_>) -> Status;
    fn abort(&mut self, call: u32, memory: &mut Memory<'_>);
}

/// Why the machine stopped.
enum Stop {
    Decided(Status),
    OutOfSteps,
}

type Flow<T = ()> = Result<T, Stop>;

/// One agent, for the length of one call.
struct Machine<'a, G, R> {
    program: &'a Program,
    game: G,
    trace: &'a mut R,
    core: &'a mut Core,
    words: &'a mut [u64],
    columns: &'a mut [Box<dyn Column>],
    row: usize,

    pc: Pc,
    /// The time at which this tick ends: the clock, less any time that is held for the next.
    now: u64,
    steps: u32,
    /// The watch being tried, if any. Only one can be, since whatever it tries starts afresh.
    watch: u32,
    /// That watch's `child`, kept at hand for the test before each op.
    fence: Pc,
}

impl<'a, G: Game, R: Trace> Machine<'a, G, R> {
    #[inline(always)]
    fn new(program: &'a Program, row: Row<'a>, game: G, trace: &'a mut R, steps: u32) -> Self {
        let Row { core, store, index } = row;
        let width = program.shape.words;
        let (words, columns): (&mut [u64], &mut [_]) = match store {
            Some(store) => (&mut store.words[index * width..][..width], &mut store.columns),
            None => (&mut [], &mut []),
        };
        let now = core.clock;
        Self { program, game, trace, core, words, columns, row: index, pc: START, now, steps, watch: NONE, fence: NONE }
    }

    /// Sets up a fresh tick or the rest of a suspended one, with the clock moved on to `clock`.
    #[inline(always)]
    fn begin(&mut self, clock: u64) -> Flow {
        if clock > limits::TIME {
            return self.overflow();
        }
        if self.core.pause.has(Pause::BUSY) {
            // A task panicked half-way through a tick, which cannot be made whole.
            self.reset();
        }
        let pause = self.core.pause;
        let handed = clock - self.core.clock;
        (self.core.clock, self.now) = (clock, clock);
        if pause.pc() == 0 {
            self.count_tick();
            self.enter_lane(ROOT_LANE, START);
            return Ok(());
        }
        self.pc = pause.pc();
        if let Some(&mut now) = self.register(self.program.registers.now) {
            self.now = if holds_time(self.program.op(self.pc)) { now } else { now + handed };
        }
        self.recover_watch(pause.has(Pause::PROBING));
        Ok(())
    }

    #[cold]
    fn overflow(&mut self) -> Flow {
        self.reset();
        self.core.pause.0 |= Pause::OVERFLOWED;
        if R::ON {
            self.emit(0, EventKind::Fault(&Fault::new(self.place(0), FaultKind::TimeOverflow)));
        }
        Err(Stop::Decided(Status::Failure))
    }

    #[inline(always)]
    fn count_tick(&mut self) {
        if let Some(tick) = self.register(self.program.registers.tick) {
            *tick += 1;
        }
    }

    /// Runs ops until the tick is decided or suspended, unless `start` has stopped it already.
    #[inline(always)]
    fn run(&mut self, start: Flow) -> Status {
        self.core.pause.set(Pause::BUSY);
        let mut flow = start;
        while flow.is_ok() {
            flow = self.step();
        }
        if let Err(Stop::Decided(status)) = flow {
            self.core.pause.set(0);
            self.core.cursor = self.now;
            return status;
        }
        let is_probing = self.watch != NONE && self.leaf(PARKED_LANE).is_empty();
        self.core.pause.set(if is_probing { self.pc | Pause::PROBING } else { self.pc });
        let now = self.now;
        if let Some(saved) = self.register(self.program.registers.now) {
            *saved = now;
        }
        self.emit(self.program.op(self.pc).site, EventKind::Suspended);
        Status::Running
    }

    #[inline(always)]
    fn spend(&mut self) -> Flow {
        self.steps = self.steps.checked_sub(1).ok_or(Stop::OutOfSteps)?;
        Ok(())
    }

    /// Leaves the op's node with a result.
    #[inline(always)]
    fn exit(&mut self, op: &Op, result: bool) {
        self.trace_exit(op.site, result);
        self.pc = op.exits[usize::from(result)];
    }

    /// The time past which nothing at this op may go: the end of the tick, or a timeout's deadline.
    #[inline(always)]
    fn horizon(&self, op: &Op) -> u64 {
        match self.program.timeouts.get(op.timeout as usize) {
            Some(timeout) => self.now.min(self.words[timeout.slot as usize + 1]),
            None => self.now,
        }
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
                | Code::Gather { .. }
                | Code::Close { .. }
                | Code::InTime { .. }
                | Code::Expire
                | Code::Replace
        )
}
