//! What an agent remembers between ticks.

use gumption_nodes::api::LaneIs;

use crate::{limits, program::Pc};

/// The state that every agent has. For a tree of sequences, selectors, tasks and waits it is all there is.
#[derive(Clone, Copy, Default)]
// So that the fast path reads `leaf` and `control` in one load.
#[repr(C)]
pub(crate) struct Core {
    /// All the time handed in.
    pub clock: u64,
    /// How far time has been used. Pending time is what lies between this and the end of the tick.
    pub cursor: u64,
    /// The root lane's time: when its action started, or when its wait ends. After a yield or the end of the root,
    /// how much time was left over.
    pub since: u64,
    /// The root lane's leaf.
    pub leaf: Leaf,
    pub control: Control,
}

impl Core {
    /// For `since`, where the root has not finished by itself. No time that was sat out goes to its next run.
    pub(crate) const WAS_IDLE: u64 = 1;

    pub(crate) fn starting_at(clock: u64) -> Self {
        Self { clock, cursor: clock, ..Self::default() }
    }

    /// Whether its next tick starts from the root, with nothing unusual about it.
    #[inline]
    pub(crate) fn is_at_rest(&self) -> bool {
        self.leaf == Leaf::NONE && self.control == Control(0)
    }

    /// Whether the root has finished, or has yet to start.
    pub(crate) fn is_between_runs(&self) -> bool {
        self.leaf == Leaf::NONE && self.control.pc() == 0
    }

    /// Lets time pass that a tick would only have handed to waits and sleepers.
    pub(crate) fn skip_to(&mut self, clock: u64) {
        (self.clock, self.cursor) = (clock, clock);
    }
}

/// The time of a tick.
#[derive(Clone, Copy)]
pub(crate) struct Now {
    /// The agent's clock at its end.
    pub clock: u64,
    /// The end of the frames that the agent has sat out, or zero.
    pub sat_out: u64,
}

impl Now {
    #[inline(always)]
    pub(crate) fn at(clock: u64) -> Self {
        Self { clock, sat_out: 0 }
    }

    /// Whether time neither overflows, nor has been sat out since `cursor`.
    #[inline(always)]
    pub(crate) fn is_plain_after(self, cursor: u64) -> bool {
        self.clock <= limits::TIME && self.sat_out <= cursor
    }
}

const PC_BITS: u32 = (1 << 24) - 1;

/// The op that a lane is running, with flags.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Leaf(pub u32);

impl Leaf {
    pub(crate) const NONE: Self = Self(0);
    /// No leaf, but a parallel's child that has finished. The lane's time holds its result.
    pub(crate) const DONE: u32 = 1 << 31;
    /// Its branch has forgotten its run, but the abort is still owed.
    pub(crate) const STALE: u32 = 1 << 30;
    /// No leaf, but a branch that was reset and keeps its place. The lane's time holds its site.
    pub(crate) const RESTART: u32 = 1 << 29;
    /// An action whose state was lost in a copy or a save. When it is next reached, it is aborted and starts again.
    pub(crate) const INTERRUPTED: u32 = 1 << 28;
    /// No leaf, but the time of frames that were sat out is on offer to the action that starts next.
    pub(crate) const OFFERS_TIME: u32 = 1 << 27;
    /// An action that has been told of a pause, and not ticked since.
    pub(crate) const PAUSED: u32 = 1 << 26;

    #[inline]
    pub(crate) fn pc(self) -> Pc {
        self.0 & PC_BITS
    }

    #[inline]
    pub(crate) fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.pc() == 0
    }

    /// Whether control can come back to it.
    #[inline]
    pub(crate) fn is_live(self) -> bool {
        !self.is_empty() && !self.has(Self::STALE)
    }
}

impl From<Leaf> for LaneIs {
    #[inline(always)]
    fn from(leaf: Leaf) -> Self {
        match leaf.is_empty() {
            true if leaf.has(Leaf::DONE) => Self::Finished,
            true => Self::Empty,
            false => Self::Running,
        }
    }
}

/// The op at which a tick is suspended, with flags. Zero is the usual case, in which the fast path applies.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Control(pub u32);

impl Control {
    /// A reactive node is trying a child other than its running one. A leaf in the side lane shows that too.
    pub(crate) const PROBING: u32 = 1 << 31;
    /// The machine is at work. It is still set afterwards only if a task panicked.
    pub(crate) const BUSY: u32 = 1 << 30;
    /// A time overflow that the game has not taken. It lives here because any tree can have one.
    pub(crate) const OVERFLOWED: u32 = 1 << 29;
    /// Time handed in now must wait for the next tick, since part of the tree has had its share of this one.
    pub(crate) const HOLDS: u32 = 1 << 28;
    /// A signal is waiting, or is being heard.
    pub(crate) const SIGNALLED: u32 = 1 << 27;
    /// The tree has shared keys, and the agent has a blackboard for them or should have.
    pub(crate) const SHARING: u32 = 1 << 26;
    /// Its crowd keeps what an earlier version of the behavior has yet to abort; or it is that, and is being aborted.
    pub(crate) const LEFTOVER: u32 = 1 << 25;
    /// Its clock is not the game's, and its store says how the two relate.
    pub(crate) const SCALED: u32 = 1 << 24;

    /// The flags that are about the agent and not about its tick.
    pub(crate) const LASTING: u32 = Self::OVERFLOWED | Self::SIGNALLED | Self::SHARING | Self::LEFTOVER | Self::SCALED;
    /// The flags with which a tick needs more than the machine.
    pub(crate) const UNUSUAL: u32 = Self::BUSY | Self::SIGNALLED | Self::SHARING;

    #[inline]
    pub(crate) fn pc(self) -> Pc {
        self.0 & PC_BITS
    }

    #[inline]
    pub(crate) fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    /// Replaces all but the lasting flags.
    #[inline]
    pub(crate) fn set(&mut self, state: u32) {
        self.0 = self.0 & Self::LASTING | state & !Self::LASTING;
    }
}
